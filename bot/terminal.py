"""The second front end: the same game, on the same service, for one player at a terminal."""

import asyncio
import concurrent.futures
import contextlib
import secrets
import sys
import threading
import zlib
from collections.abc import Iterator
from dataclasses import replace

from rich.console import Console
from rich.text import Text

from bot.game import actions, events
from bot.game.events import Refusal, Why
from bot.game.modes import mode_of
from bot.game.state import TERMINAL, Game, Phase, Place, Player, Request
from bot.game.step import due
from bot.present.console import terminal as words
from bot.present.language import Language
from bot.present.markdown import plain
from bot.present.play import announcements, feedback, rolls
from bot.present.play.boards import leaderboard
from bot.present.puzzle.solutions import PAGE, solutions
from bot.present.reply import Problem
from bot.service.games import Games, Outcome
from bot.service.looking import look
from bot.service.starting import Visit, start
from bot.store import boards
from bot.store import games as stored_games
from bot.store.database import StoreError

#: Longer lines are cut here; the judge refuses far shorter ones.
_MAX_LINE = 10_000


class Terminal:
    def __init__(self, t: Language, games: Games, name: str, request: Request) -> None:
        self._t = t
        self._games = games
        self._request = request
        self._player = Player(zlib.crc32(name.encode(errors="replace")) + 1, name)
        # A channel of its own, so that two terminals can share a database.
        self._place = Place(secrets.randbits(62))
        self._console = Console(soft_wrap=True, highlight=False)
        self._game: Game | None = None

    async def play(self) -> None:
        """Until `quit` or the end of input."""
        # Playing alone, there is nobody for a grace period to wait for.
        await self._games.guilds.change(TERMINAL, grace=0)
        try:
            first = await start(self._games, self._visit(), self._request)
        except Refusal as refusal:
            raise Problem(plain(words.refusal(self._t, refusal, self._request))) from None
        try:
            self._say(words.welcome(self._t))
            self._show(first)
            lines = _input_lines()
            while (line := await self._next_line(lines)) is not None:
                command = words.command(self._t, line)
                if command == "quit":
                    break
                await self._handle(command, line)
        finally:
            with contextlib.suppress(StoreError):
                await self._games.discard(self._place)

    @property
    def game(self) -> Game:
        assert self._game is not None
        return self._game

    def _visit(self) -> Visit:
        now = self._games.now()
        return Visit(secrets.randbits(62), TERMINAL, self._place.id, self._player, now)

    async def _next_line(self, lines: asyncio.Queue[str | None]) -> str | None:
        """The game's clock runs while this waits."""
        while True:
            when = due(self.game)
            wait = None if when is None else max(when - self._games.now(), 0) / 1000
            if self.game.phase is not Phase.BETWEEN:
                if sys.stdin.isatty():
                    self._console.print("> ", end="")
                with contextlib.suppress(TimeoutError):
                    return await asyncio.wait_for(lines.get(), wait)
                self._say("")
            elif wait:
                await asyncio.sleep(wait)
            self._show(await self._games.tick(self._place))

    async def _handle(self, command: str | None, line: str) -> None:
        try:
            await self._obey(command, line)
        except Refusal as refusal:
            self._say(words.refusal(self._t, refusal, self._request))
        except StoreError:
            self._say(str(feedback.not_stored(self._t)))

    async def _obey(self, command: str | None, line: str) -> None:
        visit = self._visit()
        action: actions.Action
        match command:
            case "help":
                return self._say(words.welcome(self._t))
            case "scores":
                return await self._show_scores(visit)
            case "solutions":
                return await self._show_solutions(visit)
            case "" if self.game.phase is Phase.OPEN:
                # As `roll` would, a stray Enter must not replace a hunt that has gone quiet.
                return self._say(words.roll(self._t, self.game, visit.at))
            case "" | "roll":
                fresh = replace(self._request, dice=None, target=None)
                return self._show(await start(self._games, visit, fresh))
            case "hint":
                action = actions.Hint(visit.player, visit.at)
            case "giveup":
                action = actions.GiveUp(visit.player, visit.at)
            case "stop":
                action = actions.Stop(visit.player, visit.at)
            case _ if self.game.round.gave_up:
                raise Refusal(Why.ROUND_OVER)
            case _:
                action = actions.Answer(
                    visit.player, visit.at, text=line, source=visit.id, direct=True
                )
        return self._show(await self._games.act(self._place, action))

    async def _show_solutions(self, visit: Visit) -> None:
        game, deal = self.game, self.game.round.deal
        peek = await look(self._games, visit, deal.puzzle)
        past = stored_games.PastRound(game.id, game.round.number, deal.puzzle, deal.rules)
        finders = await stored_games.finders(self._games.db, past)
        for page in range(-(-deal.solutions // PAGE)):
            self._say(solutions(self._t, deal.puzzle, deal.rules, finders, page).text)
        if peek.sat_out:
            self._say(words.looked(self._t))

    async def _show_scores(self, visit: Visit) -> None:
        settings = await self._games.guilds.settings(TERMINAL)
        ranking = boards.Ranking(TERMINAL, settings.season, settings.day_of(visit.at))
        board = await boards.board(self._games.db, ranking, visit.player.id)
        if board.lines:
            self._say(leaderboard(self._t, ranking, board, visit.player.name, past=False).text)
        else:
            self._say(words.no_scores(self._t))

    def _show(self, outcome: Outcome) -> None:
        self._game = self._games.game_at(self._place) or self._game
        for event in outcome.events:
            for text in self._texts(event):
                self._say(text)
        ended = any(isinstance(e, events.RoundEnded | events.GameEnded) for e in outcome.events)
        if ended and self.game.phase is Phase.OVER:
            self._say(words.what_next(self._t))

    def _texts(self, event: events.Event) -> Iterator[str]:
        t = self._t
        if isinstance(event, events.Rolled | events.ShownAgain):
            yield words.roll(t, event.game, self._games.now())
        elif isinstance(event, events.Scored):
            yield announcements.find_told(t, event.game, event.find).text
            if not mode_of(event.game).race:
                yield rolls.tally(t, event.game)
        elif note := feedback.feedback(t, event):
            yield str(note)
        elif reply := announcements.announcement(t, event):
            yield reply.text

    def _say(self, markdown: str) -> None:
        text = Text(plain(markdown))
        text.highlight_regex(f"(?m)^{feedback.RIGHT}.*", "bold green")
        text.highlight_regex(f"(?m)^{feedback.WRONG}.*", "red")
        text.highlight_regex(r"(?m)^[\d ]+→ \d+$", "bold")
        self._console.print(text)


def _input_lines() -> asyncio.Queue[str | None]:
    """Standard input's lines, then None. A daemon reads them, since a read cannot be cancelled."""
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[str | None] = asyncio.Queue(maxsize=100)

    def read() -> None:
        def put(line: str | None) -> None:
            asyncio.run_coroutine_threadsafe(lines.put(line), loop).result()

        with contextlib.suppress(RuntimeError, concurrent.futures.CancelledError):
            with contextlib.suppress(OSError, ValueError):
                while line := sys.stdin.readline(_MAX_LINE):
                    put(line.strip().removeprefix("\ufeff"))
            put(None)

    threading.Thread(target=read, daemon=True).start()
    return lines
