"""What the whole channel is told when something happens."""

from collections.abc import Sequence
from typing import assert_never

from bot.game.events import Scored
from bot.game.modes import Contest, Length
from bot.game.play.rounds import goes_on, is_deserted
from bot.game.state import DIRECT_MESSAGES, Ending, Game, Phase
from bot.present.language import Language, marked
from bot.present.markdown import code
from bot.present.play import buttons, phrases, rolls, standings
from bot.present.play.modes import party, party_results, practice
from bot.present.puzzle.solutions import step_by_step
from bot.present.reply import Reply
from solver import Level, solve

_MISSED_SHOWN = 12
_UNSOLVED = {
    Ending.TIME: marked("⏰ **Time's up** on {puzzle}."),
    Ending.GAVE_UP: marked("🏳️ **Given up** on {puzzle}."),
    Ending.STOPPED: marked("⏹️ **Stopped** on {puzzle}."),
    Ending.REPLACED: marked("⏭️ **Moving on** from {puzzle}."),
}


def _earned(t: Language, scored: Scored) -> str:
    """The end of a headline, which is empty for an answer that earned no points."""
    counts = scored.game.round.deal.scoring and scored.earned
    return f" · **+{phrases.points(t, scored.earned)}**" if counts else ""


def win(t: Language, scored: Scored, remarks: Sequence[str] = ()) -> Reply:
    game, find = scored.game, scored.find
    round_ = game.round
    name, time = phrases.who(t, game, find.player), phrases.duration(t, round_.time_of(find))
    if find is round_.win:
        headline = t("🏆 **{name}** wins in {time}", name=name, time=time)
    else:
        headline = t("🏆 **{name}** shares the win, in {time}", name=name, time=time)
    lines = [headline + _earned(t, scored), phrases.working(t, game, find), *remarks]
    has_others = game.guild != DIRECT_MESSAGES and not game.mode.private
    if find is round_.win and game.phase is Phase.OPEN and has_others:
        grace = round_.deal.grace // 1000
        lines.append(t("-# Others have {seconds} s to find a different solution.", seconds=grace))
    choices = buttons.after_round(t, game)
    more_rounds = game.mode.length is not Length.ONE_ROUND
    if more_rounds and game.phase is Phase.OPEN and scored.alone and goes_on(game):
        choices += (buttons.next_roll(t),)
    return Reply("\n".join(lines), buttons=choices)


def find_told(t: Language, scored: Scored) -> Reply:
    """A scoring answer that the channel did not see being typed."""
    game, find = scored.game, scored.find
    if find.won:
        news = win(t, scored)
        return Reply(f"✅ {news.text}", buttons=news.buttons)
    headline = t("✅ **{name}** found a new solution", name=phrases.who(t, game, find.player))
    return Reply(f"{headline}{_earned(t, scored)}\n{phrases.working(t, game, find)}")


def round_ended(t: Language, game: Game, moved_to: Level | None) -> Reply | None:
    """None when the win has been announced, and there is nothing to add."""
    if game.mode.teaches:
        return practice.lesson(t, game, moved_to)
    match game.mode.contest:
        case Contest.RACE:
            return _race_ended(t, game)
        case Contest.HUNT:
            return _hunt_ended(t, game)
        case Contest.SEALED:
            return party.reveal(t, game) if game.round.finds else _unsolved(t, game)
    assert_never(game.mode.contest)


def _race_ended(t: Language, game: Game) -> Reply | None:
    round_ = game.round
    if not round_.win:
        return _unsolved(t, game)
    if round_.ending is Ending.STOPPED and game.mode.length is Length.ONE_ROUND:
        return Reply(t(_UNSOLVED[Ending.STOPPED], puzzle=code(round_.deal.puzzle)))
    return None


def _unsolved(t: Language, game: Game) -> Reply:
    assert game.round.ending is not None
    headline = t(_UNSOLVED[game.round.ending], puzzle=code(game.round.deal.puzzle))
    return Reply(f"{headline}\n{_easiest(t, game)}", buttons=buttons.after_round(t, game))


def _easiest(t: Language, game: Game) -> str:
    puzzle, rules = game.round.deal.puzzle, game.round.deal.rules
    solutions = solve(puzzle, rules)
    if not solutions:
        return t("The roll is impossible.")
    easiest = t.plural(
        "The only solution: {solution}",
        "The easiest of {n} solutions: {solution}",
        len(solutions),
        solution=code(f"{solutions[0]} = {puzzle.target}"),
    )
    return f"{easiest}\n{step_by_step(t, solutions[0])}"


def _hunt_ended(t: Language, game: Game) -> Reply:
    deal = game.round.deal
    headline = t("🔎 **The hunt is over** on {puzzle}.", puzzle=code(deal.puzzle))
    lines = [f"{headline} {rolls.tally(t, game)}", *standings.podium(t, game)]
    found = {find.key for find in game.round.finds}
    missed = [solution for solution in solve(deal.puzzle, deal.rules) if solution.key not in found]
    if missed:
        lines += [t("Nobody found:"), *map(code, missed[:_MISSED_SHOWN])]
    if len(missed) > _MISSED_SHOWN:
        lines.append(t("…and {count} more", count=len(missed) - _MISSED_SHOWN))
    return Reply("\n".join(lines), buttons=buttons.after_round(t, game))


def game_ended(t: Language, game: Game) -> Reply:
    early = game.round.number < game.request.rounds and is_deserted(game)
    footnotes = [t("-# It ended early, since nobody was answering.")] if early else []
    if game.mode.contest is Contest.SEALED:
        return party_results.podium(t, game, footnotes)
    lines = [standings.result(t, game), *standings.podium(t, game), *footnotes]
    return Reply("\n".join(lines), buttons=buttons.again(t, game))
