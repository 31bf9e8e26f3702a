"""Why a request was not carried out, and what to do instead."""

from bot.game.refusals import Refusal, Why
from bot.present.language import Language, marked
from bot.present.markdown import escape
from bot.present.play import phrases
from bot.present.play.mode_words import WORDS

_REFUSALS = {
    Why.NO_GAME: marked("No game is running here. Start one with `/jamaica roll`."),
    Why.CHALLENGE_PENDING: marked(
        "A challenge here is waiting for a reply, and ends {when}. Try again then."
    ),
    Why.CHALLENGE_OVER: marked("That challenge is closed. Make another with `/jamaica match`."),
    Why.NOT_CHALLENGED: marked(
        "Only the challenged player can do that. Start your own duel with `/jamaica match`."
    ),
    Why.BAD_OPPONENT: marked(
        "A duel needs another person in this server. Leave out `opponent` for an open match."
    ),
    Why.NOT_YOUR_REMATCH: marked(
        "Only that duel's two players can ask for a rematch. Start your own with `/jamaica match`."
    ),
    Why.OPPONENT_LEFT: marked(
        "Your opponent has left this server. Challenge somebody else with `/jamaica match`."
    ),
    Why.CANNOT_ACCEPT_NOW: marked(
        "Another game is running here. Accept when it is over: the challenge ends {when}."
    ),
    Why.IN_LOBBY: marked("Players are gathering here, with no roll yet. Press **Join** to play."),
    Why.NOT_YOURS_TO_START: marked(
        "Only whoever opened this game can start it early. Otherwise it starts by itself."
    ),
    Why.PARTY_FULL: marked(
        "This game is full, with {number} players. Start another in a different channel."
    ),
    Why.PARTY_OVER: marked("That game is over. `/jamaica help` shows how to start one."),
    Why.PARTY_UNDER_WAY: marked("That game has started. Press **Join** on its roll to play."),
    Why.NEXT_ROUND_SOON: marked("A game is running here, and its next roll is seconds away."),
    Why.PACED: marked(
        "This party goes at the pace of **{name}**. Only they or a moderator can move it on."
    ),
    Why.LONGEST_ROUND: marked("A round can last {number} minutes at most."),
    Why.OTHER_GAME_RUNNING: marked(
        "Another game is running here, so yours hasn't started. "
        "Join in, ask whoever started it to use `/jamaica stop`, or play in another channel."
    ),
    Why.OTHER_GAME_QUEUED: marked(
        "Another game is about to start here, so yours won't. Join in, or play in another channel."
    ),
    Why.SPECTATOR: marked("Only the two players of this duel can do that. Enjoy the show!"),
    Why.NOT_YOURS_TO_STOP: marked(
        "Only whoever started this game, or somebody who can manage messages, can stop it. "
        "To sit out a roll, press **Give up** on it."
    ),
    Why.ALREADY_SOLVED: marked("Hints stop once a solution has been found. Look for another!"),
    Why.ALREADY_SCORED: marked("You've already solved this roll."),
    Why.ALREADY_DONE: marked("You've solved this one. Wait here for the next roll."),
    Why.OTHERS_STILL_SOLVING: marked(
        "Others are still solving this roll. The next one can come when they are done."
    ),
    Why.NO_HINTS: marked("This roll has no hints. If you're stuck, press **Give up**."),
    Why.HINT_NOT_YET: marked("Hints lower everybody's prize, so the next one opens {when}."),
    Why.UNSOLVABLE: marked("That puzzle has no solution. Try other dice or another target."),
    Why.NEEDS_FRACTIONS: marked(
        "That puzzle has no solution in whole numbers. Set `fractions` to True to play it."
    ),
    Why.NO_SUCH_ROLL: marked(
        "No solvable roll fits all of that. Leave out the difficulty, the dice or the target."
    ),
    Why.TOO_FEW_OPERATORS: marked(
        "Too few puzzles can be solved with only those operators. "
        "Allow another operator, or leave out the difficulty."
    ),
    Why.TOO_FEW_SOLUTIONS: marked(
        "A hunt needs a roll with at least {number} solutions. Try other dice or another target."
    ),
    Why.WOULD_SPOIL: marked(
        "That puzzle is being played for points in this server. Choose another, or wait."
    ),
    Why.NO_ROLL_YET: marked(
        "Nothing has been rolled here yet. Give `dice` and `target`, or `/jamaica roll`."
    ),
    Why.DAILY_ALREADY_SEEN: marked(
        "You have already had your go at today's puzzle. The next one opens {when}."
    ),
    Why.ALREADY_SHARED: marked("You've already shared that result."),
    Why.BARRED: marked("An admin has barred you from playing in this server. Ask them about it."),
    Why.NOT_A_TEACHER: marked(
        "Only somebody who can manage messages here can set homework. "
        "For puzzles of your own, try `/jamaica practice`."
    ),
    Why.NOT_YOUR_CLASS: marked(
        "Only whoever set this, or a moderator of its channel, can do that. "
        "Press **Report** to see your own results."
    ),
    Why.HOMEWORK_CLOSED: marked(
        "That homework has closed. Press **Report** on its card to see how you did."
    ),
    Why.HOMEWORK_FULL: marked(
        "That homework is full, with {number} pupils. Ask your teacher to set another."
    ),
    Why.REPORT_GONE: marked("That is no longer stored. A report is deleted 90 days after the end."),
    Why.SERVERS_ONLY: marked("That works only in a server. Here, try `/jamaica practice`."),
    Why.NO_SUCH_SEASON: marked("This server is in season {number}. Choose that or an earlier one."),
    Why.BAD_CORRECTION: marked(
        "**{name}** has {total}. Give a change other than 0 that doesn't take them below zero."
    ),
    Why.OUT_OF_DATE: marked("That button no longer works. Use the command again."),
    Why.BUSY: marked("Too much is happening here at once. Try again in a moment."),
    Why.CATCHING_UP: marked("Some answers here are still to be read. Try again in a moment."),
}


def refusal(t: Language, refused: Refusal) -> str:
    words = WORDS[refused.mode]
    by_mode = {Why.ROUND_OVER: words.over, Why.NO_MORE_HINTS: words.no_more_hints}
    return t(
        by_mode.get(refused.why) or _REFUSALS[refused.why],
        when=phrases.countdown(refused.until),
        number=refused.number,
        total=phrases.points(t, refused.number),
        name=escape(refused.name) or t("a former player"),
    )


def unexpected(t: Language) -> str:
    return t("Something went wrong on my side. Try again; if it goes on, tell the bot's host.")


def one_at_a_time(t: Language) -> str:
    return t("Big calculations go one at a time. Try again in a few seconds.")


def no_such_command(t: Language) -> str:
    return t("That command has changed or is gone. Reload Discord, and try again.")
