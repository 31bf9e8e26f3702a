"""What a round says when its answers are private, and everybody who solves it scores."""

from bot.game.events import RoundEnded, Scored
from bot.game.scoring import SEALED_POINTS
from bot.game.standings import finds_that_count, team_of
from bot.game.state import Bonus, Find, Game
from bot.present import presses
from bot.present.language import Language
from bot.present.markdown import code
from bot.present.play import buttons, phrases, standings
from bot.present.play.scoring.race import RoundWords
from bot.present.reply import Button, Reply, fits
from solver.tutoring.restricted import solutions_with

#: With more solvers than this, the end of a round shows counts and the fastest few.
_ALL_SHOWN = 25
_FASTEST_SHOWN, _SOLUTIONS_COUNTED = 10, 5
#: The most names of those who are done, on a roll.
_DONE_SHOWN = 15
_BONUS_MARKS = {Bonus.FASTEST: "⚡", Bonus.UNIQUE: "✨"}


class SealedWords(RoundWords):
    def _points(self, t: Language, game: Game) -> str:
        return t("{points} each", points=phrases.points(t, SEALED_POINTS[game.round.deal.level]))

    def progress(self, t: Language, game: Game) -> list[str]:
        """Who is done, in order of joining, which does not give away who was fastest."""
        here = _waited_for(game)
        finished = here & game.round.done
        done = [player for player in game.members or game.names if player in finished]
        if game.round.ending or not done:
            return []
        names = phrases.names(t, game, done, _DONE_SHOWN)
        return [
            t("**{done} of {count} done:** {names}", done=len(done), count=len(here), names=names)
        ]

    def how_to_answer(self, t: Language, game: Game, *, reads_chat: bool) -> str:
        return t("Press **Keypad** or **Answer**, and only you will see your answer.")

    def after_hint(self, t: Language, game: Game, player: int) -> list[str]:
        no_bonus = t("-# A right answer still earns its points, but no bonus.")
        return [] if player in game.round.out else [no_bonus]

    def to_finder(self, t: Language, scored: Scored) -> str:
        if not scored.in_chat:
            return _solved(t, scored)
        return t("Right, for 1 point. Next time press **Keypad**: it's private, and worth more.")

    def end(self, t: Language, ended: RoundEnded) -> Reply:
        return _reveal(t, ended.game) if ended.game.round.finds else super().end(t, ended)


def _waited_for(game: Game) -> set[int]:
    return game.mode.opening.taking_part(game, game.round.started)


def _solved(t: Language, scored: Scored) -> str:
    """For the solver alone, who may be too far down the standings to see themselves there."""
    game, find = scored.game, scored.find
    line = t(
        "Right, in {time} · **+{points}**",
        time=phrases.duration(t, game.round.time_of(find)),
        points=phrases.points(t, scored.earned),
    )
    line += f"\n{phrases.working(t, game, find)}"
    if member := game.members.get(find.player):
        total = t("You have {points} in this party.", points=phrases.points(t, member.points))
        line += f"\n{total}"
        if team := team_of(game, find.player):
            line += f" {standings.team_name(t, team)}"
    return line


def _reveal(t: Language, game: Game) -> Reply:
    """The end of a round that somebody solved: every solver if that fits, or else a summary."""
    finds = sorted(finds_that_count(game), key=lambda find: find.at)
    top, bottom = _headline(t, game, finds), [*_not_found(t, game), *_legend(t, finds)]
    choices = (buttons.solutions(t, game),)
    if len(finds) <= _ALL_SHOWN:
        text = "\n".join([top, *_by_solution(t, game, finds), *bottom])
        if fits(text):
            return Reply(text, buttons=choices)
    text = "\n".join([top, *_fastest(t, game, finds), *_counts(t, finds), *bottom])
    full_list = Button(t("Full list"), presses.SolversPage(*game.round_id, 0))
    return Reply(text, buttons=(full_list, *choices))


def _headline(t: Language, game: Game, finds: list[Find]) -> str:
    return t.plural(
        "🎉 **{solved} of {count} solved** {puzzle}",
        "🎉 **{solved} of {count} solved** {puzzle}, in {n} different ways",
        len({find.key for find in finds}) or 1,
        solved=len(finds),
        count=len(_waited_for(game).union(find.player for find in finds)),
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
    every = solutions_with(deal.puzzle, deal.rules, deal.operators)
    missed = [each for each in every if each.key not in given]
    if not missed:
        return [t("Together you found every solution!")] if len(given) == deal.solutions > 1 else []
    return [t("Nobody thought of {solution}", solution=code(missed[0]))]


def _legend(t: Language, finds: list[Find]) -> list[str]:
    earned = {bonus for find in finds for bonus in find.bonuses}
    meanings = {Bonus.FASTEST: t("fastest, +1"), Bonus.UNIQUE: t("a solution of their own, +1")}
    parts = [f"{_BONUS_MARKS[bonus]} {meanings[bonus]}" for bonus in Bonus if bonus in earned]
    return [f"-# {' · '.join(parts)}"] if parts else []
