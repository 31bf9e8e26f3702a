"""What a round says when the first right answer wins it."""

from bot.game.events import RoundEnded, Scored
from bot.game.rules.rounds import goes_on, stays_open
from bot.game.scoring import prize
from bot.game.state import DIRECT_MESSAGES, Ending, Find, Game, Phase
from bot.present.language import Language, marked
from bot.present.markdown import code
from bot.present.play import buttons, feedback, phrases
from bot.present.reply import Reply, fits
from bot.present.solutions import step_by_step
from solver.tutoring.restricted import solutions_with

_FINDERS_SHOWN = 10
_ENDINGS = {
    Ending.SOLVED: marked("Solved."),
    Ending.TIME: marked("Time ran out."),
    Ending.GAVE_UP: marked("Given up."),
    Ending.STOPPED: marked("Stopped."),
    Ending.REPLACED: marked("Replaced by a new roll."),
}
_UNSOLVED = {
    Ending.TIME: marked("⏰ **Time's up** on {puzzle}."),
    Ending.GAVE_UP: marked("🏳️ **Given up** on {puzzle}."),
    Ending.STOPPED: marked("⏹️ **Stopped** on {puzzle}."),
    Ending.REPLACED: marked("⏭️ **Moving on** from {puzzle}."),
}


class RoundWords:
    def worth(self, t: Language, game: Game) -> str:
        """On the roll: what it earns."""
        if game.guild == DIRECT_MESSAGES:
            return t("practice, no points")
        if not game.round.deal.for_points:
            return t("set by hand, no points")
        return self._points(t, game)

    def _points(self, t: Language, game: Game) -> str:
        round_ = game.round
        # The prize would give away the level, and with it whether the roll can be solved.
        if round_.deal.blind:
            return ""
        return phrases.points(t, prize(round_, round_.win.at if round_.win else round_.touched))

    def progress(self, t: Language, game: Game) -> list[str]:
        """On the roll: a line for each winner, and one for all who solved it later."""
        round_ = game.round
        winners = [find for find in round_.finds if find.won][:_FINDERS_SHOWN]
        lines = [
            f"🏆 **{phrases.who(t, game, find.player)}** · "
            + phrases.duration(t, round_.time_of(find))
            for find in winners
        ]
        others = [phrases.who(t, game, find.player) for find in round_.finds if not find.won]
        if len(others) > _FINDERS_SHOWN:
            others = [*others[:_FINDERS_SHOWN], "…"]
        if others:
            lines.append(t("✅ Also solved it: {names}", names=", ".join(others)))
        return lines

    def how_to_answer(self, t: Language, game: Game, *, reads_chat: bool) -> str:
        if game.mode.private:
            return t("Your clock is running. Press **Keypad** to solve it by taps.")
        if reads_chat or game.guild == DIRECT_MESSAGES:
            return t("Press **Keypad**, or type your answer here, with `x` for × and `/` for ÷.")
        return t("Press **Keypad**, use `/jamaica answer`, or @mention me.")

    def deadline(self, t: Language, game: Game) -> str:
        if game.round.closes is None:
            return t("No deadline: this roll waits for whoever comes by.")
        return t("Ends {when}.", when=phrases.countdown(game.round.closes))

    def ending(self, t: Language, game: Game) -> str:
        """On the roll: how its round ended."""
        assert game.round.ending is not None
        return t(_ENDINGS[game.round.ending])

    def after_hint(self, t: Language, game: Game, player: int) -> list[str]:
        """Under a hint: what it has changed."""
        if not game.round.deal.for_points:
            return []
        worth = phrases.points(t, prize(game.round, game.round.hints[-1]))
        return [t("-# The round is now worth {points}.", points=worth)]

    def to_finder(self, t: Language, scored: Scored) -> str | None:
        """What a player is told with their ✅. None if an announcement does for that."""
        game, find = scored.game, scored.find
        if scored.in_chat:
            return feedback.overheard(t) if game.mode.puzzles.shared else ""
        if game.mode.scoring.announces_find(scored):
            return None
        time = phrases.duration(t, game.round.time_of(find))
        lines = [t("**Solved** in {time}", time=time) + _earned(t, scored)]
        lines.append(phrases.working(t, game, find))
        if game.round.hides(find):
            lines.append(t("-# The others see how you did it when the roll closes."))
        return "\n".join(lines)

    def find(self, t: Language, scored: Scored) -> Reply:
        """The announcement of a scoring answer."""
        game, find = scored.game, scored.find
        if not find.won:
            name = phrases.who(t, game, find.player)
            headline = t("✅ **{name}** found a new solution", name=name)
            return Reply(f"{headline}{_earned(t, scored)}\n{phrases.working(t, game, find)}")
        return _win(t, scored)

    def end(self, t: Language, ended: RoundEnded) -> Reply:
        """The announcement of the round's end. Unless somebody solved it, that shows a solution."""
        game = ended.game
        assert game.round.ending is not None
        headline = t(_UNSOLVED[game.round.ending], puzzle=code(game.round.deal.puzzle))
        if game.round.win:
            return Reply(headline)
        return Reply(f"{headline}\n{_easiest(t, game)}", buttons=buttons.after_round(t, game))


def _earned(t: Language, scored: Scored) -> str:
    """The end of a headline, which is empty for an answer that earned no points."""
    counts = scored.game.round.deal.for_points and scored.earned
    return f" · **+{phrases.points(t, scored.earned)}**" if counts else ""


def _win(t: Language, scored: Scored) -> Reply:
    """It is edited until the roll closes, so all but its headline is made from the round."""
    game, find, round_ = scored.game, scored.find, scored.game.round
    name, time = phrases.who(t, game, find.player), phrases.duration(t, round_.time_of(find))
    lines = [t("🏆 **{name}** wins in {time}", name=name, time=time) + _earned(t, scored)]
    if round_.hides(find):
        lines.append(t("🔒 The solution is shown when the roll closes."))
    else:
        lines.append(phrases.working(t, game, find))
    if scored.in_chat:
        lines += feedback.remarks(t, scored)
    else:
        lines[0] = f"✅ {lines[0]}"  # There is no message of the player's to put the mark on.
    later = [other for other in round_.finds if other != find]
    last_lines = _still_open(t, game)
    # Solutions can be long, as their players spelled them. If so many do not fit, show fewer.
    for most in range(_FINDERS_SHOWN, -1, -1):
        solvers = [_later_solver(t, game, other) for other in later[:most]]
        if len(later) > most:
            solvers.append(phrases.more_people(t, len(later) - most))
        text = "\n".join([*lines, *solvers, *last_lines])
        if fits(text):
            break
    choices = buttons.after_round(t, game)
    if round_.is_open and stays_open(game):
        # On a phone, the roll's own buttons have scrolled out of sight by now.
        choices = (buttons.keypad(t, game), *choices)
    if game.phase is Phase.OPEN and scored.alone and goes_on(game):
        choices += (buttons.next_roll(t),)
    return Reply(text, buttons=choices)


def _later_solver(t: Language, game: Game, find: Find) -> str:
    name = phrases.listed(t, game, find.player)
    time = phrases.duration(t, game.round.time_of(find))
    how = "🔒" if game.round.hides(find) else phrases.working(t, game, find)
    if find.won:
        return t("🏆 **{name}** shares the win, in {time}", name=name, time=time) + f" · {how}"
    return f"✅ **{name}** · {time} · {how}"


def _still_open(t: Language, game: Game) -> list[str]:
    round_ = game.round
    if not round_.is_open or game.is_solitary:
        return []
    if not stays_open(game):
        seconds = round_.deal.grace // 1000
        return [t("-# Others have {seconds} s to solve it too.", seconds=seconds)]
    # Later rolls may be showing by now, so it says which one it means.
    line = t(
        "⏳ {puzzle} is still open, and closes {when}. Any solution not shown here counts.",
        puzzle=code(round_.deal.puzzle),
        when=phrases.countdown(round_.closes or 0),
    )
    return [line]


def _easiest(t: Language, game: Game) -> str:
    deal = game.round.deal
    solutions = solutions_with(deal.puzzle, deal.rules, deal.operators)
    if not solutions:
        return t("The roll is impossible.")
    solution = code(f"{solutions[0]} = {deal.puzzle.target}")
    # Two sentences, or Japanese, which has no plurals, would call the only one the easiest.
    if deal.solutions == 1:
        easiest = t("The only solution: {solution}", solution=solution)
    else:
        easiest = t("The easiest of {n} solutions: {solution}", n=deal.solutions, solution=solution)
    return f"{easiest}\n{step_by_step(t, solutions[0])}"
