"""One use of a command, button or form, and the reply to it."""

import logging

import discord
from discord.app_commands import CommandNotFound, CommandSignatureMismatch

from bot.chat.clock import stamp
from bot.chat.interactions.registering import with_command_links
from bot.chat.interactions.responding import Interaction as Interaction
from bot.chat.interactions.responding import Responder
from bot.chat.outgoing.editor import language_of
from bot.chat.outgoing.notes import is_public_hint
from bot.chat.outgoing.pacer import Claim, Priority
from bot.chat.outgoing.queues import OUTAGE
from bot.chat.permissions import invite_link, is_shut_out_of
from bot.chat.servers import server_locale
from bot.game.events import Event, Hinted, RoundEnded, Scored
from bot.game.outbox import Showing, is_news
from bot.game.refusals import Refusal, Why
from bot.game.settings import GuildSettings
from bot.game.state import DIRECT_MESSAGES, Player
from bot.present.admin.diagnosis import Lack, not_a_member
from bot.present.language import Language, language
from bot.present.play import feedback, refusals, rolls
from bot.present.play.announcements import announcement, hint
from bot.present.play.views import view
from bot.present.reply import Problem, Reply
from bot.service.caller import Caller
from bot.service.engine.deciding import Outcome
from bot.store.database import StoreError

log = logging.getLogger(__name__)

#: Discord's code for a response that comes after its three seconds.
_UNKNOWN_INTERACTION = 10_062


class Context(Responder):
    def __init__(self, interaction: Interaction) -> None:
        super().__init__(interaction)
        self.games = self.bot.games
        #: The language of private replies.
        self.t = with_command_links(self.bot, language(interaction.locale.value))
        chosen_locale = server_locale(interaction.guild, interaction.guild_locale)
        self.caller = Caller(
            id=interaction.id,
            guild=interaction.guild_id or DIRECT_MESSAGES,
            channel=interaction.channel_id or 0,
            player=Player(interaction.user.id, interaction.user.display_name),
            at=stamp(interaction.id),
            locale=chosen_locale or interaction.locale.value,
            moderator=interaction.permissions.manage_messages,
        )
        # An interaction shows the bot's permissions as they are now, so forget older refusals.
        self.bot.sender.permissions_changed([self.caller.channel])

    @classmethod
    def of(cls, interaction: Interaction) -> "Context":
        """The same one each time, so that the error handler knows what has been sent already."""
        if "context" not in interaction.extras:
            interaction.extras["context"] = cls(interaction)
        ctx: Context = interaction.extras["context"]
        return ctx

    async def settings(self) -> GuildSettings:
        return await self.games.guilds.settings(self.caller.guild)

    async def public_language(self) -> Language:
        return language((await self.settings()).language or self.caller.locale)

    async def lacks_for_play(self) -> set[Lack]:
        """Like `lacks`, but this also notices a private thread that the bot is not in.

        Raises `Problem` in a server that has installed the commands without the bot.
        """
        if self.interaction.guild_id and self.bot.get_guild(self.interaction.guild_id) is None:
            raise Problem(not_a_member(self.t, invite_link(self.interaction.application_id)))
        claim = Claim(Priority.RESULT, self.caller.guild)
        with self.bot.gate.on_behalf_of(claim):
            shut_out = await is_shut_out_of(self.bot, self.interaction.channel)
        return self.lacks() | ({Lack.THREAD} if shut_out else set())

    async def tell(self, outcome: Outcome) -> None:
        """Show all that the user's action led to.

        An interaction needs one reply, but an action can have several events: a new roll can end
        the round before it, for instance. One event is chosen for the reply. The outbox posts the
        others, before or after it, in the order in which they happened.
        """
        if hinted := next(filter(is_public_hint, outcome.events), None):
            await self._tell_hint(outcome, hinted)
            return
        events, chosen = outcome.events, self._choose_reply(outcome)
        index, reply = chosen or (len(events), None)
        post = next(
            (post for post in outcome.posts if reply and post.content is events[index]), None
        )
        if reply and post and not reply.private:
            if not await self.bot.announcer.show_with_reply(
                outcome, post, lambda: self.reply(reply, at_most_once=True)
            ):
                await self.whisper(feedback.held_up(self.t))
        else:
            self.bot.announcer.show(outcome)
            await self.close_private_roll(outcome)
            if reply:
                await self.reply_about(events[index], reply)
            # Otherwise the user has moved a game along, and its timer brings the next roll.
            elif not await self.acknowledge_silently():
                await self.whisper(feedback.roll_coming(self.t))
        # A hidden game has no posts, so anything else that it has to say follows in private.
        for event in events[index + 1 :]:
            if event.game.is_hidden and is_news(event):
                await self.reply_about(event, announcement(self.t, event))
        await self.add_postscripts(outcome)

    def _choose_reply(self, outcome: Outcome) -> tuple[int, Reply] | None:
        """The game that the user opened, or else the first event with anything to say."""
        numbered = list(enumerate(outcome.events))
        opened = [(index, event) for index, event in numbered if isinstance(event, Showing)]
        for index, event in opened or numbered:
            told = view(self.t, event, direct=True)
            if personal := told.feedback or told.note:
                return index, Reply(str(personal), private=True)
            if is_news(event):
                t = self.t if event.game.is_hidden else language_of(event.game, outcome.settings)
                return index, announcement(t, event, reads_chat=self.bot.reads_chat)
        return None

    async def _tell_hint(self, outcome: Outcome, hinted: Hinted) -> None:
        """It goes in the round's notes. An edit is easily missed, so the asker then gets a copy."""
        self.bot.announcer.show(outcome)
        if not await self.bot.notes.reply_with_hint(hinted, outcome.settings, self.reply):
            await self.whisper(hint(self.t, hinted.game, hinted.player))

    async def reply_about(self, event: Event, reply: Reply) -> None:
        """Reply in private. If that shows a hidden game's roll, its round's end will edit it."""
        message = await self.reply(reply)
        if message and event.game.is_hidden and isinstance(event, Showing):
            self.bot.editor.note_private_roll(
                event.game, message, self.interaction.followup, self.t
            )

    async def close_private_roll(self, outcome: Outcome) -> None:
        """A press that ends a hidden round can edit the roll that it is on, however old that is."""
        for event in outcome.events:
            if isinstance(event, RoundEnded) and event.game.is_hidden:
                await self.rewrite_private(rolls.roll(self.t, event.game, picture=False))

    async def add_postscripts(self, outcome: Outcome) -> None:
        for event in outcome.events:
            if isinstance(event, Scored) and (text := view(self.t, event, direct=True).postscript):
                await self.whisper(text)

    async def fail(self, error: BaseException) -> None:
        """Tell the user, in private, why it did not work."""
        if isinstance(error, discord.NotFound) and error.code == _UNKNOWN_INTERACTION:
            # Nobody can be told any more. Trying to would only slow a bot that is already behind.
            log.warning("A reply came too late for Discord, in channel %s", self.caller.channel)
            return
        if isinstance(error, Problem):
            text = str(error)
        elif isinstance(error, Refusal):
            text = refusals.refusal(self.t, error)
        elif isinstance(error, CommandNotFound | CommandSignatureMismatch):
            # Their Discord still lists the commands of an earlier release.
            text = refusals.no_such_command(self.t)
        elif isinstance(error, StoreError):
            log.error("The database failed", exc_info=error)
            text = str(feedback.not_stored(self.t))
        else:
            log.error("A command or button failed", exc_info=error)
            text = refusals.unexpected(self.t)
        if self.expired:
            return
        try:
            if isinstance(error, Refusal) and error.why is Why.ROUND_OVER and error.mode.private:
                await self.rewrite_private()
            await self.whisper(text)
        except (discord.HTTPException, *OUTAGE) as failure:
            log.warning("Could not tell a user of a failure: %r", failure)
