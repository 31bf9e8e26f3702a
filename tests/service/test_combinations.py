"""Every mode that can be declared can be played, shown and stored, through restarts."""

from collections import Counter
from contextlib import suppress
from itertools import product
from random import Random

import pytest

from bot.game import events
from bot.game.modes import (
    MODES,
    Assigned,
    Dealt,
    ForLearner,
    InChannel,
    Mode,
    OfTheDay,
    OneRound,
    Private,
    SetRounds,
    UntilStopped,
    by_name,
)
from bot.game.openings import AtOnce, Challenge, Lobby, PacedLobby
from bot.game.outbox import Showing, is_news
from bot.game.refusals import Refusal
from bot.game.scoring import Homework, Hunt, Lesson, OpenRace, Race, Sealed
from bot.game.state import Phase, Pressed, Request
from bot.present import presses
from bot.present.language import language
from bot.present.play.announcements import announcement
from bot.present.play.mode_words import WORDS, ModeWords
from bot.present.play.views import edits, view
from bot.present.reply import fits
from bot.service import invitations, pacing, playing
from bot.service.starting import start
from bot.store.drivers.connect import open_database
from tests.support.club import Club
from tests.support.table import ALICE, BOB, CAROL, DAY, SECOND, right, wrong

#: `Assigned` and `Homework` go only with each other, and have tests of their own.
PARTS = {
    "puzzles": [Dealt(), OfTheDay(), ForLearner()],
    "opening": [AtOnce(), Challenge(), Lobby(), PacedLobby()],
    "scoring": [Race(), OpenRace(), Hunt(), Sealed(), Lesson()],
    "audience": [InChannel(), Private(1), Private(9)],
    "length": [
        OneRound(),
        OneRound(replaceable=True),
        SetRounds(deciders=1, deserted_after=2),
        UntilStopped(rests_after=2, replaceable=True),
        UntilStopped(deserted_after=2),
    ],
}
MOVES = 24


def declarable():
    for parts in product(*PARTS.values()):
        name = "-".join(type(part).__name__ for part in parts)
        name += "-replaceable" * parts[-1].replaceable
        with suppress(ValueError):
            mode = Mode(name=name, **dict(zip(PARTS, parts, strict=True)))
            # Slot 1 is the daily puzzle's.
            if (mode.slot == 1) == isinstance(mode.puzzles, OfTheDay):
                yield mode


COMBINATIONS = list(declarable())


def test_each_choice_of_each_part_is_in_some_combination():
    for part, choices in PARTS.items():
        assert {getattr(mode, part) for mode in COMBINATIONS} == set(choices)


@pytest.mark.parametrize(
    ("parts", "flaw"),
    [
        ({"scoring": Sealed()}, "a lobby or challenge must name them"),
        ({"opening": Lobby(), "audience": Private(3)}, "nobody can be invited"),
        ({"puzzles": ForLearner()}, "must be private"),
        ({"puzzles": ForLearner(), "scoring": Hunt(), "audience": Private(3)}, "no winner"),
        ({"puzzles": OfTheDay(), "audience": Private(1), "length": SetRounds()}, "one round"),
        ({"scoring": OpenRace(), "opening": Challenge()}, "free to answer"),
        ({"scoring": OpenRace(), "length": SetRounds()}, "podium"),
        ({"length": UntilStopped()}, "for ever"),
        ({"opening": Challenge(), "length": OneRound(replaceable=True)}, "anybody may join"),
        ({"scoring": Homework(), "audience": Private(4)}, "only a homework set"),
        ({"puzzles": Assigned(), "scoring": Homework()}, "private game of one round"),
        ({"opening": PacedLobby()}, "must be sealed"),
        ({"audience": Private(0)}, "numbered from 1"),
    ],
)
def test_a_combination_that_cannot_work_is_refused_where_it_is_declared(parts, flaw):
    with pytest.raises(ValueError, match=flaw):
        Mode(name="new", **parts)


@pytest.mark.parametrize("other", [Mode(name="roll"), Mode(name="new", audience=Private(2))])
def test_two_modes_cannot_share_a_name_or_a_slot(other):
    with pytest.raises(ValueError, match="of its own"):
        by_name(*MODES.values(), other)


class Session:
    """Three players in one game of the mode, and all that they were told."""

    def __init__(self, club, mode, rng):
        self.club, self.mode, self.rng = club, mode, rng
        teams = rng.choice((0, 2)) if mode.opening.has_members else 0
        self.request = Request(mode, rounds=3, teams=teams)
        self.place = club.caller(ALICE).place(mode.slot)
        self.happened, self.buttons = [], []

    @property
    def game(self):
        return self.club.games.game_at(self.place)

    def note(self, happened):
        t = language("en")
        for event in happened:
            self.happened.append(event)
            view(t, event, direct=self.rng.random() < 0.5)
            replies = [edit.word() for edit in edits(t, event, reads_chat=True)]
            replies += [announcement(t, event)] if is_news(event) else []
            assert all(reply.text and fits(reply.text) for reply in replies)
            self.buttons += [button.press for reply in replies for button in reply.buttons]

    async def do(self, use_case, player, *arguments):
        outcome = await use_case(self.club.games, self.club.caller(player), *arguments)
        self.note(await self.club.deliver(outcome))

    async def begin(self):
        if isinstance(self.mode.puzzles, OfTheDay):
            await self.club.open_daily(ALICE)
            return
        opponents = [] if self.mode.opening.open_to_all else [BOB]
        await self.do(start, ALICE, self.request, *opponents)
        await self.restart()
        if opponents:
            self.note(await self.club.accept(BOB))
        if self.mode.opening.has_members:
            await self.do(invitations.join, BOB, self.game.id)
            await self.do(invitations.begin, ALICE, self.game.id)

    async def restart(self):
        before = list(self.club.games.live())
        self.club = await self.club.restarted()
        assert list(self.club.games.live()) == before

    async def next_round(self):
        """As its players would bring it: by waiting, or in private by the button that it offers."""
        if self.mode.private:
            assert presses.PlayAgain.of(self.request) in self.buttons
            await self.do(start, ALICE, self.request)
        elif self.mode.opening.paced:
            await self.do(pacing.go_on, ALICE, self.game)
            return  # After the last round, this brings the podium.
        else:
            self.note(await self.club.tick(self.mode.length.pause // SECOND))
        assert self.game.phase is Phase.OPEN

    async def solve(self, player, solution=0):
        text = right(self.game, solution % self.game.round.deal.solutions)
        await self.do(playing.answer, player, text, Pressed(self.mode.slot, self.game.round_id))

    async def move(self):
        rng, club = self.rng, self.club
        player = ALICE if self.mode.private else rng.choice((ALICE, BOB, CAROL))
        pressed = Pressed(self.mode.slot, self.game.round_id)
        club.wait(rng.choice((1, 5)))
        match rng.choice(["solve"] * 3 + ["chat", "miss", "hint", "give up", "wait", "restart"]):
            case "solve":
                await self.solve(player, rng.randrange(5))
            case "chat":
                self.note(await club.act(club.answer(player, right(self.game)), self.place))
                await self.do(playing.answer, player, wrong(self.game), pressed)
            case "miss":
                await self.do(playing.answer, player, wrong(self.game), pressed)
            case "hint":
                await self.do(playing.hint, player, pressed)
            case "give up":
                await self.do(playing.give_up, player, pressed)
            case "wait":
                self.note(await club.tick(rng.choice((15, 100))))
            case "restart":
                # A chat answer that earned nothing is not stored until the next write.
                self.club = await club.restarted()

    def of_kind(self, kind):
        return [event for event in self.happened if isinstance(event, kind)]


@pytest.mark.parametrize("mode", COMBINATIONS, ids=lambda mode: mode.name)
async def test_any_mode_that_can_be_declared_plays_through_restarts(mode, sqlite_url, monkeypatch):
    monkeypatch.setitem(MODES, mode.name, mode)
    monkeypatch.setitem(WORDS, mode, ModeWords())
    db = await open_database(sqlite_url)
    try:
        session = Session(Club(db), mode, Random(mode.name))
        await session.begin()
        await session.restart()
        await session.solve(ALICE)
        for _ in range(MOVES):
            if session.game is None or session.game.phase is Phase.OVER:
                break
            if session.game.phase is Phase.BETWEEN:
                await session.next_round()
            with suppress(Refusal):
                await session.move()
        await check_ending(session)
        await check_books(session, db)
    finally:
        await db.close()


async def check_ending(session):
    """Left alone, the game ends or rests, and each of its rounds was shown and ended once."""
    for _ in range(12):
        if session.game and session.game.phase is not Phase.OVER:
            session.note(await session.club.tick(8 * DAY // SECOND))
    rests = session.game and session.game.round.closes is None
    assert rests or session.game is None or session.game.phase is Phase.OVER
    ended = Counter(event.game.round_id for event in session.of_kind(events.RoundEnded))
    assert set(ended.values()) <= {1}
    if not isinstance(session.mode.puzzles, OfTheDay):
        assert set(ended) <= {event.game.round_id for event in session.of_kind(Showing)}
    assert len(session.of_kind(events.GameEnded)) == (session.mode.ends_on_a_podium and not rests)


async def check_books(session, db):
    scored = session.of_kind(events.Scored)
    bonuses = [
        bonus
        for event in session.of_kind(events.RoundEnded)
        for find in event.game.round.finds
        for bonus in find.bonuses
    ]
    earned = sum(event.earned for event in scored) + len(bonuses)
    assert scored
    assert sum((await session.club.board()).values()) == earned * session.mode.scoring.competitive
    assert await db.fetch("SELECT count(*) FROM finds") == [(len(scored),)]
    assert await db.fetch("SELECT * FROM damaged_games") == []
    assert await db.fetch("SELECT * FROM outbox") == []
