import re
from pathlib import Path

import pytest
from discord.app_commands import Group

from bot.chat.commands.tree import top_level

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_command_reference_lists_exactly_the_real_commands_and_options():
    real = {
        f"/{command.qualified_name}": " ".join(
            f"**`{option.name}`**" if option.required else f"`{option.name}`"
            for option in command.parameters
        )
        for top in top_level()
        for command in (top.commands if isinstance(top, Group) else [top])
    }
    page = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(/[^`]+)` \|([^|]*)\|", page, re.MULTILINE)
    assert {command: options.strip() for command, options in rows} == real


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_between_pages_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    targets = [(page.parent / path if path else page, anchor) for path, anchor in links]
    broken = [
        (target, anchor)
        for target, anchor in targets
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken
