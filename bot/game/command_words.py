"""The words that a player can type in place of an answer, in the terminal game and in chat."""

import unicodedata

#: Each command's other spellings, as `squeezed` leaves them. Japanese comes in kanji, in kana, in
#: Latin letters from a keyboard that is not converting, and as what a converting one makes of the
#: English word.
_SPELLINGS = {
    "hint": "ひんと hinto ひんt",
    "solutions": "解き方 解きかた とき方 ときかた tokikata",
    "giveup": "skip ぎぶあっぷ ぎゔあっぷ すきっぷ gibuappu ぎゔぇうp sきp",
    "again": "ふる 振る もう一度 もう1度 もういちど もう一回 もう1回 もういっかい furu あがいn",
    "roll": "ろーる ろll ろっl",
    "stop": "すとっぷ sutoppu sとp",
    "scores": "leaderboard 得点 とくてん すこあ tokuten sこれs",
    "help": "遊び方 遊びかた あそび方 あそびかた へるぷ asobikata へlp",
    "quit": "exit q おわり 終わり 終り おわる 終わる 終了 しゅうりょう やめる owari くいt",
}
_COMMANDS = {word: name for name, words in _SPELLINGS.items() for word in (name, *words.split())}
_TO_HIRAGANA = {code: code - ord("ァ") + ord("ぁ") for code in range(ord("ァ"), ord("ヶ") + 1)}


def command_in(text: str) -> str | None:
    """The English name of the command that is the whole of the text.

    >>> command_in("ﾋﾝﾄ"), command_in("ときかた"), command_in("Ｇｉｖｅ ｕｐ！")
    ('hint', 'solutions', 'giveup')
    """
    return _COMMANDS.get(squeezed(text))


def squeezed(text: str) -> str:
    """In lower case and hiragana, with no spaces, nothing invisible and no flourish at its end."""
    usual = unicodedata.normalize("NFKC", text).casefold().translate(_TO_HIRAGANA)
    seen = (
        each
        for each in "".join(usual.replace("・", " ").split())
        if unicodedata.category(each) != "Cf"
    )
    return "".join(seen).rstrip(".。!ー〜~")
