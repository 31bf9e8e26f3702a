"""What a party's members are told in private, and the message that ends each round."""

from bot.game.events import Scored
from bot.game.play import party
from bot.game.play.sides import team_of
from bot.game.state import NOBODY, Bonus, Find, Game, Phase
from bot.present import presses
from bot.present.language import Language
from bot.present.markdown import code
from bot.present.play import buttons, phrases, standings
from bot.present.reply import Button, Reply, fits
from solver import solve

#: With more solvers than this, the end of a round shows counts and the fastest few.
_ALL_SHOWN = 25
_FASTEST_SHOWN, _SOLUTIONS_COUNTED = 10, 5
#: The most names on a roll: of those who are done, and of all the teams together.
_DONE_SHOWN, _TEAM_NAMES_SHOWN = 15, 16
_BONUS_MARKS = {Bonus.FASTEST: "⚡", Bonus.UNIQUE: "✨"}


def joined(t: Language, game: Game, player: int) -> str:
    if game.phase is Phase.WAITING:
        return t("🎉 You're in. When the dice come, press **Answer** to answer in private.")
    if game.phase is Phase.OPEN and player not in party.done(game.round):
        welcome = t("🎉 You're in. Press **Answer** on the roll to answer in private.")
    else:
        welcome = t("🎉 You're in for the next roll.")
    if team := team_of(game, player):
        return f"{welcome} {t('Your team: {team}', team=standings.team_name(t, team))}"
    return welcome


def left(t: Language) -> str:
    return t(
        "👀 You're only watching, so nobody will wait for you. Press **Join** to play after all."
    )


def teams(t: Language, game: Game, most: int) -> list[str]:
    """A line for each team, with at most that many names in all."""
    drawn = [side for side in game.sides if side.team and side.players]
    return [
        f"**{standings.team_name(t, team.team)}** · "
        + phrases.names(t, game, team.players, most // len(drawn))
        for team in drawn
    ]


def solved(t: Language, scored: Scored) -> str:
    """For the solver alone, who may be too far down the standings to see themselves there."""
    game, find = scored.game, scored.find
    line = t(
        "Right, in {time} · **+{points}**",
        time=phrases.duration(t, game.round.time_of(find)),
        points=phrases.points(t, scored.earned),
    )
    if member := game.members.get(find.player):
        total = t("You have {points} in this party.", points=phrases.points(t, member.points))
        line += f"\n{total}"
        if team := team_of(game, find.player):
            line += f" {standings.team_name(t, team)}"
    return line


def solved_in_chat(t: Language) -> str:
    return t("Right, for 1 point. Next time press **Answer**: it's private, and worth more.")


def progress(t: Language, game: Game) -> list[str]:
    """For the roll's message: the teams in the first round, and who is done.

    Those are named in order of joining, which does not give away who was fastest.
    """
    lines = teams(t, game, _TEAM_NAMES_SHOWN) if game.round.number == 1 else []
    here, finished = party.present(game), party.done(game.round)
    if done := [player for player in game.members if player in here and player in finished]:
        names = phrases.names(t, game, done, _DONE_SHOWN)
        lines.append(
            t("**{done} of {count} done:** {names}", done=len(done), count=len(here), names=names)
        )
    return lines


def reveal(t: Language, game: Game) -> Reply:
    """The end of a round that somebody solved: every solver if that fits, or else a summary."""
    finds = sorted((find for find in game.round.finds if find.player != NOBODY), key=lambda f: f.at)
    top, bottom = _headline(t, game, finds), [*_not_found(t, game), *_legend(t, finds)]
    choices = (buttons.solutions(t, game),)
    if len(finds) <= _ALL_SHOWN:
        text = "\n".join([top, *_by_solution(t, game, finds), *bottom])
        if fits(text):
            return Reply(text, buttons=choices)
    text = "\n".join([top, *_fastest(t, game, finds), *_counts(t, finds), *bottom])
    full_list = Button(t("Full list"), presses.SolversPage(*game.aim, 0))
    return Reply(text, buttons=(full_list, *choices))


def _headline(t: Language, game: Game, finds: list[Find]) -> str:
    return t.plural(
        "🎉 **{solved} of {count} solved** {puzzle}",
        "🎉 **{solved} of {count} solved** {puzzle}, in {n} different ways",
        len({find.key for find in finds}) or 1,
        solved=len(finds),
        count=len(party.present(game).union(find.player for find in finds)),
        puzzle=code(game.round.deal.puzzle),
    )


def _grouped(finds: list[Find]) -> list[list[Find]]:
    """By solution, in the order in which each was first given."""
    groups: dict[str, list[Find]] = {}
    for find in finds:
        groups.setdefault(find.key, []).append(find)
    return list(groups.values())


def _solver(t: Language, game: Game, find: Find) -> str:
    time = phrases.duration(t, game.round.time_of(find))
    marks = "".join(_BONUS_MARKS[bonus] for bonus in find.bonuses)
    return f"**{phrases.listed(t, game, find.player)}** {time} {marks}".rstrip()


def _by_solution(t: Language, game: Game, finds: list[Find]) -> list[str]:
    return [
        f"{code(same[0].expression)} " + ", ".join(_solver(t, game, find) for find in same)
        for same in _grouped(finds)
    ]


def _fastest(t: Language, game: Game, finds: list[Find]) -> list[str]:
    return [
        f"{phrases.rank_mark(rank)} {_solver(t, game, find)} {code(find.expression)}"
        for rank, find in enumerate(finds[:_FASTEST_SHOWN], 1)
    ]


def _counts(t: Language, finds: list[Find]) -> list[str]:
    popular = sorted(_grouped(finds), key=len, reverse=True)[:_SOLUTIONS_COUNTED]
    counts = [
        f"{code(same[0].expression)} · {phrases.player_count(t, len(same))}" for same in popular
    ]
    return [t("Given most often:"), *counts]


def _not_found(t: Language, game: Game) -> list[str]:
    deal, given = game.round.deal, {find.key for find in game.round.finds}
    missed = [each for each in solve(deal.puzzle, deal.rules) if each.key not in given]
    if not missed:
        return [t("Together you found every solution!")] if len(given) > 1 else []
    return [t("Nobody thought of {solution}", solution=code(missed[0]))]


def _legend(t: Language, finds: list[Find]) -> list[str]:
    earned = {bonus for find in finds for bonus in find.bonuses}
    meanings = {Bonus.FASTEST: t("fastest, +1"), Bonus.UNIQUE: t("a solution of their own, +1")}
    parts = [f"{_BONUS_MARKS[bonus]} {meanings[bonus]}" for bonus in Bonus if bonus in earned]
    return [f"-# {' · '.join(parts)}"] if parts else []
