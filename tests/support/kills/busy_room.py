"""Players who carry on whatever happens to the bot, and remember what they are owed.

They know only what Discord shows them. `plays.py` says what they play.
"""

import asyncio
import re
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count, takewhile

from bot.present import presses
from solver import Rules, judge
from tests.support.loopback.rest import FIRST_RESPONSE
from tests.support.loopback.waiting import until
from tests.support.puzzles import puzzle_in
from tests.support.taps import enter

#: Seconds after which a game that has not moved on counts as stuck.
PATIENCE = 120
#: Seconds that a player watches the bot "thinking" before they try again.
_THINKING = 10
_TRY_AGAIN = re.compile("⚠️|Try again in a moment|Something went wrong")


@dataclass(eq=False)
class RightAnswer:
    """One that the rules say must score, once it has reached the bot."""

    #: The game and the number of its round.
    round: tuple[int, int]
    player: int
    puzzle: str
    #: In homework or a paced party: a message with the Report button.
    report: object = None
    #: If it was typed in chat, from where the bot must read it back.
    message: object = None
    #: If it was given in private: whether the bot has replied to it.
    confirmed: bool = False

    @property
    def is_owed(self):
        return self.confirmed or self.message is not None


def presses_on(message, kind):
    """What the message's buttons of one kind ask for."""
    ids = (part.get("custom_id", "") for row in message.components for part in row["components"])
    return [kind.read(each) for each in ids if presses.code_in(each) == kind.code]


def round_of(message):
    """The round that a message's buttons are about, if any."""
    named = presses_on(message, presses.OpenKeypad) + presses_on(message, presses.Solutions)
    return (named[0].game, named[0].number) if named else None


def is_roll(message):
    return message.content.startswith("# ") and round_of(message) is not None


def is_result(message):
    """A win, or the end of a round that nobody won."""
    return not is_roll(message) and bool(presses_on(message, presses.Solutions))


def is_podium(message):
    again = presses_on(message, presses.PlayAgain) + presses_on(message, presses.Rematch)
    is_last = bool(again) or list(message.buttons) == ["Report"]
    return is_last and round_of(message) is None and not is_greeting(message)


def is_greeting(message):
    return message.content.startswith("👋")


def homework_of(message):
    """The set whose card it is, if it is one."""
    return next((start.assignment for start in presses_on(message, presses.DoHomework)), None)


def invitation_of(message):
    """The game that a lobby or a challenge invites to, if it is one."""
    named = presses_on(message, presses.Begin) + presses_on(message, presses.Accept)
    return named[0].game if named else None


class BusyRoom:
    """A server in which one thing is played again and again."""

    def __init__(self, discord, name, rng):
        self._discord, self.name, self.rng = discord, name, rng
        self.players = [discord.player(f"P{n}", admin=True) for n in range(5)]
        self._newcomers = count()
        #: Each is in a server of its own, and play is in the last.
        self.channels = []
        self.move_to_new_server()
        self.answers: list[RightAnswer] = []
        #: For each homework set or paced party, oldest first: a message with its Report button.
        self.reports = []
        #: The game under way is to be the last.
        self.closing = False
        self._waiting_for = set()
        self._unmarked = []

    @property
    def channel(self):
        return self.channels[-1]

    def move_to_new_server(self):
        self.channels.append(self._discord.add_guild().channels[0])

    def newcomer(self):
        return self._discord.player(f"New {next(self._newcomers)}")

    def ticked(self):
        messages = (each for channel in self.channels for each in channel.messages.values())
        return [message for message in messages if "✅" in message.reactions]

    def under_way(self):
        """What a kill would interrupt now: a move that lacks its reply, its ✅ or its message."""
        self._unmarked = [each for each in self._unmarked if "✅" not in each.reactions]
        return self._waiting_for | ({self.name} if self._unmarked else set())

    @contextmanager
    def waiting_for(self, subject):
        self._waiting_for = self._waiting_for | {subject}
        try:
            yield
        finally:
            self._waiting_for = self._waiting_for - {subject}

    async def pause(self, longest):
        await asyncio.sleep(self.rng.uniform(0.002, longest))

    # Answers

    async def type_answer(self, player, roll, solution):
        """In chat, after a wrong answer and before a copy, neither of which may score."""
        await self._say(self.rng.choice(self.players), f"{solution} + 1")
        message = await self._say(player, solution)
        self._note_answer(player, roll).message = message
        self._unmarked.append(message)
        await self._say(self.rng.choice(self.players), solution)

    async def answer_in_private(self, player, roll, solution, *, by_command=True):
        """By keypad, form or command. Only the first two name their roll."""
        ways = [self._tap_out, self._fill_in, self._fill_in] + [self._send] * 2 * by_command
        await self.pause(0.1)
        answer = self._note_answer(player, roll)
        await self.rng.choice(ways)(player, roll, solution)
        answer.confirmed = True

    def _note_answer(self, player, roll):
        puzzle, report = str(puzzle_in(roll.content)), next(reversed(self.reports), None)
        self.answers.append(RightAnswer(round_of(roll), player.id, puzzle, report))
        return self.answers[-1]

    async def _send(self, player, roll, solution):
        await self.ask("jamaica answer", player, expression=solution)

    async def _fill_in(self, player, roll, solution):
        opened = await self._press(player, roll, roll.buttons["Answer"])
        assert opened.modal, f"{self.name}: no form came, but {opened.reply.content!r}"
        await self._insist(lambda: player.submit(opened, solution))

    async def _tap_out(self, player, roll, solution):
        puzzle = puzzle_in(roll.content)
        _, keys = enter(judge(solution, puzzle, Rules()).expression, puzzle, Rules())
        with self.waiting_for("keypad"):
            keypad = await self.press(player, roll, "Keypad")
            for key in keys:
                taps = [tap for tap in presses_on(keypad, presses.Tap) if tap.key == key]
                assert taps, f"{self.name}: the keypad has no {key}: {keypad.content!r}"
                keypad = (await self._press(player, keypad, taps[0].custom_id)).reply

    async def _say(self, player, text):
        await self.pause(0.04)
        return player.say(self.channel, text)

    # Commands and buttons

    async def ask(self, command, player=None, **options):
        player = player or self.players[0]
        return (await self._insist(lambda: player.command(self.channel, command, **options))).reply

    async def press(self, player, message, label):
        return (await self._press(player, message, message.buttons[label])).reply

    async def _press(self, player, message, custom_id):
        return await self._insist(lambda: player.press_id(message, custom_id))

    async def _insist(self, act):
        """Do it again and again, until a bot that is up and able to store it replies."""
        give_up_at = time.monotonic() + PATIENCE
        while time.monotonic() < give_up_at:
            link = await until(self._link, PATIENCE)
            with self.waiting_for(self.name):
                asked = act()
                await self._outcome_of(asked, link)
            if asked.modal or (asked.reply and not _TRY_AGAIN.search(asked.reply.content)):
                return asked
            await asyncio.sleep(0.1)
        raise self._stuck(f"a reply to {asked.data}")

    async def _outcome_of(self, asked, link):
        def is_over():
            has_failed = not asked.acknowledged_at and time.time() > asked.sent_at + FIRST_RESPONSE
            return asked.modal or asked.reply or has_failed or self._link() is not link

        with suppress(TimeoutError):
            await until(is_over, _THINKING)

    def _link(self):
        sessions = self._discord.gateway.connected()
        return next((s.connection for s in sessions if s.serves(self.channel.guild)), None)

    # The bot's messages

    def now(self):
        """An id that is lower than that of any later message, interaction or game."""
        return self._discord.world.snowflake()

    async def post(self, what, since, fits):
        """Wait for a public message that fits. It is returned as it first read."""
        looked_at = set()

        def find():
            posts = reversed(self.channel.as_posted)
            unseen = list(takewhile(lambda post: post not in looked_at, posts))
            looked_at.update(unseen)
            return next((post for post in unseen if post.id > since and fits(post)), None)

        try:
            return await until(find, PATIENCE)
        except TimeoutError:
            raise self._stuck(what) from None

    def _stuck(self, what):
        return AssertionError(
            f"a game is stuck: {self.name} in {self.channel.id} waited for {what}"
        )
