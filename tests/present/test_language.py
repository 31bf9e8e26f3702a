import pytest

from bot.cli.console import language_code
from bot.present.language import LANGUAGES, language, spoken


@pytest.fixture
def regions(monkeypatch):
    for code in ("pt", "pt-BR", "zh-TW"):
        monkeypatch.setitem(LANGUAGES, code, code)


@pytest.mark.parametrize(
    ("locale", "code"),
    [
        ("pt-BR", "pt-BR"),
        ("pt_br.UTF-8", "pt-BR"),
        ("pt-PT", "pt"),
        ("zh_TW@radical", "zh-TW"),
        ("zh-CN", None),
        ("ja_JP.UTF-8", "ja"),
        ("en-GB", "en"),
        ("C.UTF-8", None),
    ],
)
def test_a_locale_is_matched_with_its_region_first(regions, locale, code):
    assert spoken(locale) == code
    assert language_code({"LANG": locale}, "utf-8") == (code or "en")


def test_a_language_that_is_not_spoken_gets_english():
    assert language("zh-TW").code == "en"
