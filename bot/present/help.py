"""For a newcomer: how to play, and what the bot says when it joins a server or is spoken to."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import assert_never

from bot.game.modes import DEFAULT_ROUNDS, PARTY, ROLL
from bot.game.settings import GuildSettings
from bot.game.state import Game, Phase, Request
from bot.present import presses
from bot.present.admin.settings import HERE, Change, ShowSetting
from bot.present.language import Language, marked
from bot.present.markdown import code
from bot.present.play import buttons
from bot.present.play.invitations import still_gathering
from bot.present.play.phrases import rules_in_force
from bot.present.reply import Button, Reply
from solver import Puzzle

#: With x, since Discord would turn the text between two asterisks into italics.
_PUZZLE, _ANSWER = Puzzle((1, 3, 3, 4, 6), 25), "3x6+4+3x1"


class Topic(StrEnum):
    START = "start"
    ROUND = "round"
    GAMES = "games"
    MORE = "more"


_LABELS = {
    Topic.START: marked("First steps"),
    Topic.ROUND: marked("Hints and points"),
    Topic.GAMES: marked("Other games"),
    Topic.MORE: marked("Scores and more"),
}


@dataclass(frozen=True)
class HelpPage(presses.Press):
    code = "helppage"
    topic: Topic
    #: Help was opened from a game whose answers are not to be typed in chat.
    sealed: bool


def how_to_play(t: Language, settings: GuildSettings, page: HelpPage, *, in_chat: bool) -> Reply:
    """`in_chat`: the player can answer by typing in the channel."""
    match page.topic:
        case Topic.START:
            lines = _first_steps(t, settings, in_chat=in_chat)
        case Topic.ROUND:
            lines = _hints_and_points(t, settings, in_chat=in_chat)
        case Topic.GAMES:
            lines = _other_games(t, settings)
        case Topic.MORE:
            lines = _scores_and_more(t)
        case _:
            assert_never(page.topic)
    title = t("How to play") if page.topic is Topic.START else t(_LABELS[page.topic])
    others = tuple(
        Button(t(label), HelpPage(topic, page.sealed))
        for topic, label in _LABELS.items()
        if topic is not page.topic
    )
    return Reply("\n".join([f"### {title}", *lines]), buttons=others, private=True)


def _first_steps(t: Language, settings: GuildSettings, *, in_chat: bool) -> list[str]:
    typing = (
        marked("-# Or type it in chat, with `x` for × and `/` for ÷.")
        if in_chat
        else marked("-# Or press **Answer** and type it, with `x` for × and `/` for ÷.")
    )
    return [
        t("🎲 `/jamaica roll` gives five dice and a target."),
        t("🎯 Make the target from **all five dice**, each used once, with + − × ÷."),
        t("-# For {puzzle}, one answer is {answer}.", puzzle=code(_PUZZLE), answer=code(_ANSWER)),
        f"-# {rules_in_force(t, settings.rules())}",
        t("👆 Press **Keypad** on a roll, then tap a number, a sign and a number."),
        t(typing),
    ]


def _hints_and_points(t: Language, settings: GuildSettings, *, in_chat: bool) -> list[str]:
    lines = [t("🏆 The first right answer earns 2 to 5 points: more for a harder roll.")]
    if settings.grace:
        lines.append(
            t(
                "🐢 No hurry: a won `/jamaica roll` stays open until its time is up. You still "
                "earn a point, unless your solution has been shown already."
            )
        )
    lines.append(t("💡 Stuck? Press **Hint**, which makes the prize smaller, or **Give up**."))
    if in_chat:
        lines += [
            t("💬 In chat, `hint` and `skip` do the same, and `again` starts another game."),
            t("-# ✅ scored · ❌ wrong · 🔁 already found · ⏰ too late · 👀 sitting out"),
        ]
    lines.append(
        t("-# Also `/jamaica answer`, `/jamaica hint`, `/jamaica solutions` and `/jamaica stop`")
    )
    return lines


def _other_games(t: Language, settings: GuildSettings) -> list[str]:
    reminder = t("-# Press **Remind me** on the day's card to be told of the next.")
    return [
        t("📅 `/jamaica daily` one puzzle a day"),
        *([reminder] if settings.announce_daily else []),
        t("🎉 `/jamaica party` everybody can score"),
        t("🎓 `/jamaica practice` alone, with free hints"),
        t("🏁 `/jamaica match` a race, or a duel"),
        t("♾️ `/jamaica endless` roll after roll"),
        t("🔎 `/jamaica hunt` find every solution"),
        t("📚 `/jamaica homework` puzzles for a class, with a report"),
        t("-# For a lesson at the teacher's pace: `/jamaica party paced:True`"),
    ]


def _scores_and_more(t: Language) -> list[str]:
    return [
        t("🥇 `/jamaica leaderboard` the best players"),
        t("📈 `/jamaica stats` your points and times"),
        t("🔒 `/jamaica privacy` see or delete your data"),
        t("🧮 `/jamaica odds` can a roll be solved?"),
        t("📊 `/prob` exact odds for any dice"),
        t("🎲 `/d7` a fair 7-sided die"),
        t("-# For admins: `/jamaica-admin settings` and `/jamaica-admin check`"),
    ]


def hello(t: Language) -> Reply:
    lines = [
        t(
            "👋 Hello! I'm **Jamaica**, a maths game. I roll five dice and a target, and you "
            "make the target with + − × ÷. Try it here, or use `/jamaica roll` in any channel."
        ),
        t("-# The buttons with ⚙️ are for admins."),
    ]
    set_up = (
        Button(t("⚙️ Language"), ShowSetting("language"), row=1),
        Button(t("⚙️ Time zone"), ShowSetting("time_zone"), row=1),
        Button(t("⚙️ Daily puzzle here"), Change("daily_channel", HERE), row=1),
    )
    return Reply("\n".join(lines), buttons=(*_ways_in(t), *set_up))


def pointer(t: Language, game: Game | None) -> Reply:
    """For a mention that is not an answer. `game` is the channel's latest."""
    if game is None or game.phase is Phase.OVER:
        return Reply(
            t("🎲 Fancy a game? `/jamaica help` lists all that I do."), buttons=_ways_in(t)
        )
    if game.phase is Phase.WAITING and game.mode.opening.has_members:
        text = still_gathering(t, game)
    elif game.phase is not Phase.OPEN:
        text = t("🎲 A roll is coming. `/jamaica help` says how to play.")
    else:
        puzzle = code(game.round.deal.puzzle)
        text = t("🎲 The open roll is {puzzle}. Press **Keypad** on it to play.", puzzle=puzzle)
    return Reply(text, buttons=(buttons.how_to_play(t),))


def _ways_in(t: Language) -> tuple[Button, ...]:
    party = Request(PARTY, rounds=DEFAULT_ROUNDS)
    return (
        Button(t("Roll the dice"), presses.PlayAgain.of(Request(ROLL)), "primary", row=0),
        Button(t("Start a party"), presses.PlayAgain.of(party), row=0),
        replace(buttons.how_to_play(t), row=0),
    )
