"""One use of a command, button or form, and the reply to it."""

import logging
from functools import partial

import discord

from bot.chat.clock import stamp
from bot.chat.commands.wiring.responding import ALREADY_ANSWERED, Responder
from bot.chat.commands.wiring.responding import Interaction as Interaction
from bot.chat.locales import server_locale
from bot.chat.outgoing.lanes import OUTAGE
from bot.chat.outgoing.pacer import Claim, Priority
from bot.chat.outgoing.stage import channel_of, tellings_of
from bot.chat.permissions import is_shut_out_of
from bot.game.refusals import Refusal
from bot.game.settings import GuildSettings
from bot.game.state import DIRECT_MESSAGES, Player
from bot.present.admin.diagnosis import Lack
from bot.present.language import Language, language
from bot.present.play import feedback, refusals
from bot.present.play.telling import Telling
from bot.present.reply import Problem, Reply
from bot.service.engine.outcome import Outcome
from bot.service.visit import Visit
from bot.store.database import StoreError

log = logging.getLogger(__name__)


class Ask(Responder):
    def __init__(self, interaction: Interaction) -> None:
        super().__init__(interaction)
        self.games = self.bot.games
        #: The language of private replies.
        self.t = language(interaction.locale.value)
        chosen_locale = server_locale(interaction.guild, interaction.guild_locale)
        self.visit = Visit(
            id=interaction.id,
            guild=interaction.guild_id or DIRECT_MESSAGES,
            channel=interaction.channel_id or 0,
            player=Player(interaction.user.id, interaction.user.display_name),
            at=stamp(interaction.id),
            locale=chosen_locale or interaction.locale.value,
            moderator=interaction.permissions.manage_messages,
        )
        # An interaction shows the bot's permissions as they are now, so forget older refusals.
        self.bot.sender.permissions_changed([self.visit.channel])

    @classmethod
    def of(cls, interaction: Interaction) -> "Ask":
        """The same one each time, so that the error handler knows what has been sent already."""
        if "ask" not in interaction.extras:
            interaction.extras["ask"] = cls(interaction)
        ask: Ask = interaction.extras["ask"]
        return ask

    async def settings(self) -> GuildSettings:
        return await self.games.guilds.settings(self.visit.guild)

    async def public_language(self) -> Language:
        return language((await self.settings()).language or self.visit.locale)

    async def lacks_for_play(self) -> set[Lack]:
        """Like `lacks`, but this also notices a private thread that the bot is not in."""
        claim = Claim(Priority.RESULT, self.visit.guild)
        with self.bot.gate.on_behalf_of(claim):
            shut_out = await is_shut_out_of(self.bot, self.interaction.channel)
        return self.lacks() | ({Lack.THREAD} if shut_out else set())

    async def tell(self, outcome: Outcome) -> None:
        """Show all that the asker's action led to.

        An interaction needs one reply, but an action can have several events: a new roll can end
        the round before it, for instance. One event is chosen for the reply, and the others are
        posted in the channel, before or after it, in the order in which they happened.
        """
        stage, tellings = self.bot.stage, tellings_of(outcome, self.t)
        stage.refresh(tellings)
        if ended := [each for each in tellings if each.ends_round and each.game.mode.private]:
            await self.rewrite_private(stage.roll_now(ended[0]))
        chosen = self._choose_reply(tellings)
        if chosen is None:
            # There is nothing to show: the asker moved a game along, and its timer brings the roll.
            if not await self.acknowledge_silently():
                await self.whisper(feedback.roll_coming(self.t))
            return
        index, reply = chosen
        for earlier in tellings[:index]:
            stage.announce(earlier)
        try:
            await self._reply_or_post(tellings[index], reply)
        finally:
            for later in tellings[index + 1 :]:
                stage.announce(later)
        await self.add_postscripts(tellings)

    async def add_postscripts(self, tellings: list[Telling]) -> None:
        for postscript in filter(None, (telling.postscript for telling in tellings)):
            await self.whisper(postscript)

    def _choose_reply(self, tellings: list[Telling]) -> tuple[int, Reply] | None:
        """The game that the asker opened, or else the first event with anything to say."""
        opening = [index for index, telling in enumerate(tellings) if telling.opens]
        for index in opening or range(len(tellings)):
            telling = tellings[index]
            if personal := telling.feedback or telling.aside:
                return index, Reply(str(personal), private=True)
            if message := self.bot.stage.message(telling):
                return index, message
        return None

    async def _reply_or_post(self, telling: Telling, reply: Reply) -> None:
        stage, began = self.bot.stage, self.bot.clock.now()
        try:
            stage.posted(telling, await self.reply(reply))
        except (discord.HTTPException, *OUTAGE) as error:
            if reply.private or getattr(error, "code", None) == ALREADY_ANSWERED:
                raise
            # The game has moved on all the same, so the channel must still hear of it.
            log.warning("Could not reply to a command, so posting instead: %r", error)
            channel, posted = channel_of(telling.game), partial(stage.posted, telling)
            self.bot.sender.post(channel, reply, then=posted, maybe_posted_since=began)

    async def fail(self, error: BaseException) -> None:
        """Tell the asker, in private, why it did not work."""
        if isinstance(error, Problem):
            text = str(error)
        elif isinstance(error, Refusal):
            text = refusals.refusal(self.t, error)
        elif isinstance(error, StoreError):
            log.error("The database failed", exc_info=error)
            text = str(feedback.not_stored(self.t, error))
        else:
            log.error("A command or button failed", exc_info=error)
            text = refusals.unexpected(self.t)
        try:
            await self.whisper(text)
        except (discord.HTTPException, *OUTAGE) as failure:
            log.warning("Could not tell a user of a failure: %r", failure)
