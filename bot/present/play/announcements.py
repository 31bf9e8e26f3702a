"""What the whole channel is told when something happens."""

from bot.game import events
from bot.game.events import Event
from bot.game.modes import DESERTED_AFTER, idle_rounds, mode_of
from bot.game.play.rounds import won_alone
from bot.game.state import Ending, Find, Game, Phase
from bot.present.language import Language, marked
from bot.present.markdown import code, escape
from bot.present.play import buttons, phrases, rolls
from bot.present.reply import Reply
from solver import solve

_MISSED_SHOWN = 12
_UNSOLVED = {
    Ending.TIME: marked("⏰ **Time's up** on {puzzle}."),
    Ending.GAVE_UP: marked("🏳️ **Given up** on {puzzle}."),
    Ending.STOPPED: marked("⏹️ **Stopped** on {puzzle}."),
    Ending.REPLACED: marked("⏭️ **Moving on** from {puzzle}."),
}


def announcement(t: Language, event: Event) -> Reply | None:
    """None when the roll's own message, or a mark on the answer, says it all."""
    match event:
        case events.Challenged(game):
            return _challenge(t, game)
        case events.CalledOff(game, by):
            return _called_off(t, game, by)
        case events.Scored(game, find) if find.won:
            return _win(t, game, find)
        case events.Hinted(game):
            return rolls.hint(t, game)
        case events.RoundEnded(game):
            return _round_ended(t, game) if mode_of(game).race else _hunt_ended(t, game)
        case events.GameEnded(game):
            return _game_ended(t, game)
    return None


def _challenge(t: Language, game: Game) -> Reply:
    one, other = (phrases.who(t, game, seat) for seat in game.seats)
    text = t.plural(
        "⚔️ **{one}** challenges **{other}** to a duel of {n} round.",
        "⚔️ **{one}** challenges **{other}** to a duel of {n} rounds.",
        game.request.rounds,
        one=one,
        other=other,
    )
    offer = t("-# The offer ends {when}.", when=phrases.countdown(game.wakes))
    return Reply(f"{text}\n{offer}", buttons=buttons.challenge(t, game))


def _called_off(t: Language, game: Game, by: str | None) -> Reply:
    if by is not None:
        return Reply(t("**{name}** called off the duel.", name=escape(by)))
    name = phrases.who(t, game, game.seats[-1])
    return Reply(t("**{name}** didn't accept in time, so the duel is off.", name=name))


def _earned(t: Language, game: Game, find: Find) -> str:
    return f" · **+{phrases.points(t, find.points)}**" if game.round.deal.scoring else ""


def _win(t: Language, game: Game, find: Find) -> Reply:
    round_ = game.round
    name, time = phrases.who(t, game, find.player), phrases.duration(t, round_.time_of(find))
    if find is round_.win:
        headline = t("🏆 **{name}** wins in {time}", name=name, time=time)
    else:
        headline = t("🏆 **{name}** shares the win, in {time}", name=name, time=time)
    lines = [headline + _earned(t, game, find), phrases.working(t, game, find)]
    if find is round_.win and game.phase is Phase.OPEN and game.guild:
        grace = round_.deal.grace // 1000
        lines.append(t("-# Others have {seconds} s to find a different solution.", seconds=grace))
    choices = buttons.after_round(t, game)
    if mode_of(game).goes_on and game.phase is Phase.OPEN and won_alone(game, find.at):
        choices += (buttons.next_roll(t),)
    return Reply("\n".join(lines), buttons=choices)


def find_told(t: Language, game: Game, find: Find) -> Reply:
    """A scoring answer that the channel did not see being typed."""
    if find.won:
        win = _win(t, game, find)
        return Reply(f"✅ {win.text}", buttons=win.buttons)
    headline = t("✅ **{name}** found a new solution", name=phrases.who(t, game, find.player))
    return Reply(f"{headline}{_earned(t, game, find)}\n{phrases.working(t, game, find)}")


def _round_ended(t: Language, game: Game) -> Reply | None:
    round_, between = game.round, game.phase is Phase.BETWEEN
    assert round_.ending is not None
    lines = []
    if not round_.win and round_.ending in _UNSOLVED:
        lines.append(t(_UNSOLVED[round_.ending], puzzle=code(round_.deal.puzzle)))
        lines.append(_easiest(t, game))
    elif round_.ending is Ending.STOPPED and not mode_of(game).goes_on:
        lines.append(t(_UNSOLVED[Ending.STOPPED], puzzle=code(round_.deal.puzzle)))
    if between and game.standings:
        scores = phrases.standings(t, game)
        lines.append(t("After round {number}: {scores}", number=round_.number, scores=scores))
    if not lines:
        return None
    choices = () if round_.win else buttons.after_round(t, game)
    return Reply("\n".join(lines), buttons=choices, private=bool(game.daily))


def _easiest(t: Language, game: Game) -> str:
    puzzle, rules = game.round.deal.puzzle, game.round.deal.rules
    solutions = solve(puzzle, rules)
    if not solutions:
        return t("The roll is impossible.")
    return t.plural(
        "The only solution: {solution}",
        "The easiest of {n} solutions: {solution}",
        len(solutions),
        solution=code(f"{solutions[0]} = {puzzle.target}"),
    )


def _hunt_ended(t: Language, game: Game) -> Reply:
    deal = game.round.deal
    headline = t("🔎 **The hunt is over** on {puzzle}.", puzzle=code(deal.puzzle))
    lines = [f"{headline} {rolls.tally(t, game)}", *phrases.podium(t, game)]
    found = {find.key for find in game.round.finds}
    missed = [solution for solution in solve(deal.puzzle, deal.rules) if solution.key not in found]
    if missed:
        lines += [t("Nobody found:"), *map(code, missed[:_MISSED_SHOWN])]
    if len(missed) > _MISSED_SHOWN:
        lines.append(t("…and {count} more", count=len(missed) - _MISSED_SHOWN))
    return Reply("\n".join(lines), buttons=buttons.after_round(t, game))


def _game_ended(t: Language, game: Game) -> Reply:
    rounds = game.round.number
    if not mode_of(game).standings:
        lines = [
            t.plural(
                "♾️ **Endless play is over**, after {n} round.",
                "♾️ **Endless play is over**, after {n} rounds.",
                rounds,
            )
        ]
    else:
        lines = [_result(t, game), *phrases.podium(t, game)]
        if rounds < game.request.rounds and idle_rounds(game) >= DESERTED_AFTER:
            lines.append(t("-# It ended early, since nobody was answering."))
    return Reply("\n".join(lines), buttons=() if game.seats else (buttons.again(t, game.request),))


def _result(t: Language, game: Game) -> str:
    best = max(game.standings.values(), default=0)
    leaders = [player for player, score in game.standings.items() if score == best]
    if not leaders:
        return t("🏁 **The match is over.** Nobody scored.")
    if len(leaders) > 1:
        return t("🏁 **The match is over**, and it's a draw.")
    name = phrases.who(t, game, leaders[0])
    if game.seats:
        return t("⚔️ **{name} wins the duel!**", name=name)
    return t("🏁 **{name} wins the match!**", name=name)
