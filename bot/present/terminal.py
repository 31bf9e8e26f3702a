"""The words of the terminal game that differ from Discord's."""

from bot.game.state import Game
from bot.present import phrases, rolls
from bot.present.language import Language
from bot.present.terminal_dice import draw


def welcome(t: Language) -> str:
    return t(
        "Make the target from all five dice, each used once. "
        "Type an answer, or: hint, solutions, giveup, roll, scores, help, quit."
    )


def roll(t: Language, game: Game) -> str:
    deal = game.round.deal
    limit = t("You have {time}.", time=phrases.duration(t, deal.duration))
    return "\n".join(["", draw(deal.puzzle), f"**{deal.puzzle}**", *rolls.terms(t, game), limit])


def what_next(t: Language) -> str:
    return t("Press Enter to play again, or type: solutions, scores, quit.")


def round_is_over(t: Language) -> str:
    return t("No round is open. Press Enter for the next.")


def no_hint(t: Language) -> str:
    return t("There are no more hints for this roll. If you're stuck, type: giveup")


def by_hand_is_one_roll(t: Language) -> str:
    return t("--dice and --target set one roll or a hunt, not a match.")


def out_of_range(t: Language, option: str, least: int, most: int) -> str:
    return t("{option} must be from {least} to {most}.", option=option, least=least, most=most)


def no_scores(t: Language) -> str:
    return t("No points yet. Solve a roll that wasn't set by hand to earn some.")
