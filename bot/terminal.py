"""The second front end: the same game, on the same service, for one player at a terminal."""

import asyncio
import concurrent.futures
import contextlib
import secrets
import shutil
import sys
import threading
import zlib
from dataclasses import replace
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from bot.game.events import Event, Rolled, Scored, ShownAgain
from bot.game.outbox import is_news
from bot.game.refusals import Refusal, Why
from bot.game.results import AskedPuzzle
from bot.game.rules.timing import due
from bot.game.state import TERMINAL, Game, Phase, Player, Pressed, Request
from bot.present.boards import leaderboard
from bot.present.console import terminal as words
from bot.present.console.configuration import not_in_encoding
from bot.present.console.wrapping import wrapped
from bot.present.language import Language
from bot.present.markdown import plain
from bot.present.play import feedback
from bot.present.play.announcements import announcement
from bot.present.play.feedback import Mark
from bot.present.play.scoring.hunt import tally
from bot.present.play.views import view
from bot.present.reply import Problem
from bot.present.solutions import page_count, solutions
from bot.present.stats import stats
from bot.service import playing, scores
from bot.service.caller import Caller
from bot.service.engine.deciding import Outcome
from bot.service.engine.games import Games
from bot.service.solutions import list_solutions
from bot.service.starting import start
from bot.store.database import StoreError

#: Longer lines are cut here; the judge refuses far shorter ones.
_MAX_LINE = 10_000
#: Random ids of this many bits fit the database's signed 64-bit integers.
_ID_BITS = 62
_COLOURS = {Mark.RIGHT: "bold green", Mark.WRONG: "red"}


class Terminal:
    def __init__(self, t: Language, games: Games, name: str, request: Request) -> None:
        self._t = t
        self._games = games
        self._request = request
        # The same name is always the same player. The id 0 is kept for nobody.
        self._player = Player(zlib.crc32(name.encode(errors="replace")) + 1, name)
        # A channel of its own, so that two terminals can share a database.
        self._channel = secrets.randbits(_ID_BITS)
        self._place = self._visit().place(request.mode.slot)
        self._console = Console(soft_wrap=True, highlight=False)
        self._game: Game | None = None

    async def play(self) -> None:
        """Until `quit` or the end of input."""
        # Playing alone, there is nobody for a grace period to wait for.
        await self._games.guilds.change(TERMINAL, self._games.now(), grace=0)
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

    def _visit(self) -> Caller:
        now = self._games.now()
        return Caller(secrets.randbits(_ID_BITS), TERMINAL, self._channel, self._player, now)

    async def _next_line(self, lines: asyncio.Queue[str | None]) -> str | None:
        """Wait for a line, and tick the game whenever it falls due. None at the end of input."""
        while True:
            when = due(self.game)
            wait = None if when is None else max(when - self._games.now(), 0) / 1000
            # Between rounds nothing is read, so that a line typed early goes to the next round.
            if self.game.phase is not Phase.BETWEEN or self.game.mode.private:
                if sys.stdin.isatty():
                    self._console.print("> ", end="")
                with contextlib.suppress(TimeoutError):
                    return await asyncio.wait_for(lines.get(), wait)
                self._say("")
            elif wait:
                await asyncio.sleep(wait)
            self._show(await self._games.tick(self._place))

    async def _handle(self, command: str | None, line: str) -> None:
        if "\N{REPLACEMENT CHARACTER}" in line:  # It stands for bytes that could not be decoded.
            self._say(not_in_encoding(self._t, sys.stdin.encoding))
            return
        try:
            await self._obey(command, line)
        except Refusal as refusal:
            self._say(words.refusal(self._t, refusal, self._request))
        except StoreError:
            self._say(str(feedback.not_stored(self._t)))

    async def _obey(self, command: str | None, line: str) -> None:
        games, caller = self._games, self._visit()
        pressed = Pressed(self._place.slot, self.game.round_id)
        match command:
            case "help":
                self._say(words.welcome(self._t))
            case "scores":
                await self._show_scores(caller)
            case "solutions":
                await self._show_solutions(caller)
            case "" if self.game.phase is Phase.OPEN:
                # Only show it again. Asking for a roll would replace one that has gone quiet.
                self._show_roll(self.game)
            case "" | "roll":
                fresh = replace(self._request, dice=None, target=None)
                self._show(await start(games, caller, fresh))
            case "hint":
                self._show(await playing.hint(games, caller, pressed))
            case "giveup":
                self._show(await playing.give_up(games, caller, pressed))
            case "stop":
                self._show(await playing.stop(games, caller, pressed))
            case _ if self.game.round.gave_up:
                # With nobody else playing, this is plainer than "you're sitting this roll out".
                raise Refusal(Why.ROUND_OVER)
            case _:
                self._show(await playing.answer(games, caller, line, pressed))

    async def _show_solutions(self, caller: Caller) -> None:
        deal = self.game.round.deal
        asked = AskedPuzzle(deal.puzzle, deal.rules, self.game.round_id)
        listing = await list_solutions(self._games, caller, asked)
        for page in range(page_count(listing)):
            self._say(solutions(self._t, listing, page).text)
        if listing.sat_out:
            self._say(words.looked(self._t))

    async def _show_scores(self, caller: Caller) -> None:
        t = self._t
        if not self._request.mode.scoring.competitive:
            figures = await scores.stats(self._games, caller, self._player.id)
            name = self._player.name
            self._say(stats(t, name, figures).text if figures.practice else words.no_practice(t))
        else:
            report = await scores.leaderboard(self._games, caller)
            self._say(leaderboard(t, report).text if report.board.lines else words.no_scores(t))

    def _show(self, outcome: Outcome) -> None:
        before = self._game
        self._game = self._games.game_at(self._place) or before
        for event in outcome.events:
            self._print(event)
        if before and before.phase is not Phase.OVER and self.game.phase is Phase.OVER:
            self._say(words.what_next(self._t))

    def _print(self, event: Event) -> None:
        t, game, scored = self._t, event.game, isinstance(event, Scored)
        told = view(t, event, direct=True)
        if told.feedback:
            self._say(str(told.feedback), _COLOURS.get(told.feedback.mark, ""))
        if isinstance(event, Rolled | ShownAgain):
            self._show_roll(game)
        elif is_news(event):
            self._say(announcement(t, event).text, _COLOURS[Mark.RIGHT] if scored else "")
        if told.postscript:
            self._say(told.postscript)
        # On Discord the roll's own message keeps this count.
        if scored and not game.mode.scoring.once_a_round:
            self._say(tally(t, game))

    def _show_roll(self, game: Game) -> None:
        roll = words.roll(self._t, game, self._games.now(), _columns(sys.stdout))
        text = Text(fitted_to(sys.stdout, plain(roll)))
        text.highlight_words([str(game.round.deal.puzzle)], "bold")
        self._console.print(text)

    def _say(self, markdown: str, first_line_style: str = "") -> None:
        first, newline, rest = (
            fitted_to(sys.stdout, part) for part in plain(markdown).partition("\n")
        )
        self._console.print(Text.assemble((first, first_line_style), newline, rest))


def fitted_to(stream: TextIO, text: str) -> str:
    """The text in lines that fit the terminal."""

    def width(part: str) -> int:
        # As it will be written: a console without UTF-8 gets `[OK]` for ✅.
        written = part.encode(stream.encoding, stream.errors or "replace")
        return cell_len(written.decode(stream.encoding))

    return wrapped(text, _columns(stream), width)


def _columns(stream: TextIO) -> int:
    """Asked each time, since a window can be resized. A pipe or a file has no limit."""
    # One is kept spare, because terminals disagree about the width of an emoji.
    return shutil.get_terminal_size().columns - 1 if stream.isatty() else sys.maxsize


def _input_lines() -> asyncio.Queue[str | None]:
    """Standard input's lines, then None. A daemon reads them, since a read cannot be cancelled."""
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[str | None] = asyncio.Queue(maxsize=100)

    def read() -> None:
        def put(line: str | None) -> None:
            asyncio.run_coroutine_threadsafe(lines.put(line), loop).result()

        # The outer errors mean that the game has ended, and the inner ones that the input has.
        with contextlib.suppress(RuntimeError, concurrent.futures.CancelledError):
            with contextlib.suppress(OSError, ValueError):
                while line := sys.stdin.readline(_MAX_LINE):
                    put(line.strip().removeprefix("\ufeff"))
            put(None)

    threading.Thread(target=read, daemon=True).start()
    return lines
