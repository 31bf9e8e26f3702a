"""What the whole channel is told when something happens."""

from bot.game.modes import Contest, Length
from bot.game.play.rounds import is_deserted, won_alone
from bot.game.state import DIRECT_MESSAGES, Ending, Find, Game, Phase
from bot.present.language import Language, marked
from bot.present.markdown import code, escape
from bot.present.play import buttons, phrases, rolls, standings
from bot.present.reply import Reply
from solver import solve

_MISSED_SHOWN = 12
_UNSOLVED = {
    Ending.TIME: marked("⏰ **Time's up** on {puzzle}."),
    Ending.GAVE_UP: marked("🏳️ **Given up** on {puzzle}."),
    Ending.STOPPED: marked("⏹️ **Stopped** on {puzzle}."),
    Ending.REPLACED: marked("⏭️ **Moving on** from {puzzle}."),
}


def challenge(t: Language, game: Game) -> Reply:
    offer = t("-# The offer ends {when}.", when=phrases.countdown(game.wakes))
    return Reply(f"{challenge_closed(t, game).text}\n{offer}", buttons=buttons.challenge(t, game))


def challenge_closed(t: Language, game: Game) -> Reply:
    """What the challenge's message says once it has had its reply."""
    text = t.plural(
        "⚔️ **{one}** challenges **{other}** to a duel of {n} round.",
        "⚔️ **{one}** challenges **{other}** to a duel of {n} rounds.",
        game.request.rounds,
        one=phrases.who(t, game, game.starter),
        other=_challenged(t, game),
    )
    return Reply(text)


def _challenged(t: Language, game: Game) -> str:
    others = (side for side in game.sides if game.starter not in side.players)
    return ", ".join(standings.side_name(t, game, side) for side in others)


def called_off(t: Language, game: Game, by: str | None) -> Reply:
    if by is not None:
        return Reply(t("**{name}** called off the duel.", name=escape(by)))
    name = _challenged(t, game)
    return Reply(t("**{name}** didn't accept in time, so the duel is off.", name=name))


def _earned(t: Language, game: Game, find: Find) -> str:
    return f" · **+{phrases.points(t, find.points)}**" if game.round.deal.scoring else ""


def win(t: Language, game: Game, find: Find) -> Reply:
    round_ = game.round
    name, time = phrases.who(t, game, find.player), phrases.duration(t, round_.time_of(find))
    if find is round_.win:
        headline = t("🏆 **{name}** wins in {time}", name=name, time=time)
    else:
        headline = t("🏆 **{name}** shares the win, in {time}", name=name, time=time)
    lines = [headline + _earned(t, game, find), phrases.working(t, game, find)]
    if find is round_.win and game.phase is Phase.OPEN and game.guild != DIRECT_MESSAGES:
        grace = round_.deal.grace // 1000
        lines.append(t("-# Others have {seconds} s to find a different solution.", seconds=grace))
    choices = buttons.after_round(t, game)
    more_rounds = game.mode.length is not Length.ONE_ROUND
    if more_rounds and game.phase is Phase.OPEN and won_alone(game, find.at):
        choices += (buttons.next_roll(t),)
    return Reply("\n".join(lines), buttons=choices)


def find_told(t: Language, game: Game, find: Find) -> Reply:
    """A scoring answer that the channel did not see being typed."""
    if find.won:
        news = win(t, game, find)
        return Reply(f"✅ {news.text}", buttons=news.buttons)
    headline = t("✅ **{name}** found a new solution", name=phrases.who(t, game, find.player))
    return Reply(f"{headline}{_earned(t, game, find)}\n{phrases.working(t, game, find)}")


def round_ended(t: Language, game: Game) -> Reply | None:
    """None when the win has been announced, and there is nothing to add."""
    match game.mode.contest:
        case Contest.RACE:
            return _race_ended(t, game)
        case Contest.HUNT:
            return _hunt_ended(t, game)


def _race_ended(t: Language, game: Game) -> Reply | None:
    round_, between = game.round, game.phase is Phase.BETWEEN
    assert round_.ending is not None
    lines = []
    if not round_.win and round_.ending in _UNSOLVED:
        lines.append(t(_UNSOLVED[round_.ending], puzzle=code(round_.deal.puzzle)))
        lines.append(_easiest(t, game))
    elif round_.ending is Ending.STOPPED and game.mode.length is Length.ONE_ROUND:
        lines.append(t(_UNSOLVED[Ending.STOPPED], puzzle=code(round_.deal.puzzle)))
    if between and any(side.points for side in game.sides):
        scores = standings.on_one_line(t, game)
        lines.append(t("After round {number}: {scores}", number=round_.number, scores=scores))
    if not lines:
        return None
    choices = () if round_.win else buttons.after_round(t, game)
    return Reply("\n".join(lines), buttons=choices)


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
    lines = [f"{headline} {rolls.tally(t, game)}", *standings.podium(t, game)]
    found = {find.key for find in game.round.finds}
    missed = [solution for solution in solve(deal.puzzle, deal.rules) if solution.key not in found]
    if missed:
        lines += [t("Nobody found:"), *map(code, missed[:_MISSED_SHOWN])]
    if len(missed) > _MISSED_SHOWN:
        lines.append(t("…and {count} more", count=len(missed) - _MISSED_SHOWN))
    return Reply("\n".join(lines), buttons=buttons.after_round(t, game))


def game_ended(t: Language, game: Game) -> Reply:
    rounds = game.round.number
    if not game.mode.keeps_standings:
        lines = [
            t.plural(
                "♾️ **Endless play is over**, after {n} round.",
                "♾️ **Endless play is over**, after {n} rounds.",
                rounds,
            )
        ]
    else:
        lines = [standings.result(t, game), *standings.podium(t, game)]
        if rounds < game.request.rounds and is_deserted(game):
            lines.append(t("-# It ended early, since nobody was answering."))
    return Reply("\n".join(lines), buttons=buttons.again(t, game))
