"""How to play, in one screen."""

from bot.game.settings import GuildSettings
from bot.present.language import Language, marked
from bot.present.markdown import code
from bot.present.play.phrases import rules_in_force
from bot.present.reply import Reply
from solver import Puzzle

#: With x, since Discord would turn the text between two asterisks into italics.
_PUZZLE, _ANSWER = Puzzle((1, 3, 3, 4, 6), 25), "3x6+4+3x1"


def how_to_play(t: Language, settings: GuildSettings, *, reads_chat: bool) -> Reply:
    example = (
        marked("For {puzzle}, type {answer} in chat.")
        if reads_chat
        else marked("For {puzzle}, press **Answer** and type {answer}.")
    )
    lines = [
        t("## How to play Jamaica"),
        t("Make the target from **all five dice**, each used once, with + − × ÷ and brackets."),
        t(example, puzzle=code(_PUZZLE), answer=code(_ANSWER)),
        t("`x` or `*` multiplies, and `/` divides."),
        rules_in_force(t, settings.rules()),
        t("The first right answer earns 2 to 5 points. A different one just after it earns 1."),
        t("✅ scored · ❌ wrong · 🔁 already found · ⏰ too late · 👀 sitting out"),
        "",
        t("`/jamaica roll` one round · `hint` · `solutions` · `stop`"),
        t("`/jamaica match` several rounds, or a duel"),
        t("`/jamaica endless` roll after roll"),
        t("`/jamaica hunt` find every solution"),
        t("`/jamaica daily` one private puzzle a day"),
        t("`/jamaica leaderboard` · `stats` · `odds` · `privacy`"),
        t("`/prob` exact dice odds · `/d7` a fair 7-sided die"),
    ]
    return Reply("\n".join(lines), private=True)
