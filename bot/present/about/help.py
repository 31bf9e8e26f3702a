"""How to play, on one phone screen."""

from bot.game.settings import GuildSettings
from bot.present.language import Language, marked
from bot.present.markdown import code
from bot.present.play.phrases import rules_in_force
from bot.present.reply import Reply
from solver import Puzzle

#: With x, since Discord would turn the text between two asterisks into italics.
_PUZZLE, _ANSWER = Puzzle((1, 3, 3, 4, 6), 25), "3x6+4+3x1"


def how_to_play(t: Language, settings: GuildSettings, *, in_chat: bool) -> Reply:
    """`in_chat`: the player can answer by typing in the channel."""
    example = (
        marked("For {puzzle}, type {answer} in chat.")
        if in_chat
        else marked("For {puzzle}, press **Answer** and type {answer}.")
    )
    lines = [
        t("### How to play Jamaica"),
        t("🎉 `/jamaica party` everybody can score"),
        t("🎲 `/jamaica roll` the first to solve it wins"),
        t("📅 `/jamaica daily` one puzzle a day"),
        "",
        t("Make the target from **all five dice**, each used once, with + − × ÷ and brackets."),
        t(example, puzzle=code(_PUZZLE), answer=code(_ANSWER)),
        f"{t('`x` multiplies and `/` divides.')} {rules_in_force(t, settings.rules())}",
        t("-# ✅ scored · ❌ wrong · 🔁 already found · ⏰ too late · 👀 sitting out"),
        t(
            "-# Also `practice` `match` `endless` `hunt` `answer` `hint` `solutions` `stop` "
            "`leaderboard` `stats` `odds` `privacy`, and `/prob` `/d7`"
        ),
    ]
    return Reply("\n".join(lines), private=True)
