"""The whole command tree, and the routing of presses."""

import logging

import discord
from discord import app_commands
from discord.app_commands import AppCommandContext, AppInstallationType

from bot.chat.base_client import BaseBot

# Importing a file is what declares its commands and buttons.
from bot.chat.commands import (
    about,  # noqa: F401
    admin,
    classwork,  # noqa: F401
    daily,  # noqa: F401
    dice,  # noqa: F401
    keypad,  # noqa: F401
    moderation,  # noqa: F401
    playing,
    scores,  # noqa: F401
    settings,  # noqa: F401
    solutions,  # noqa: F401
    starting,  # noqa: F401
)
from bot.chat.interactions.context import Context, Interaction
from bot.chat.interactions.declaring import DECLARED, HANDLERS, Command, Parent
from bot.chat.interactions.responding import has_expired
from bot.game.refusals import Refusal, Why
from bot.present.descriptions import COMMANDS
from bot.present.presses import Tap, code_in
from bot.recent import Recent
from bot.service.invitations import note_sign_of_life
from bot.service.scores import note_name
from bot.store.database import StoreError

log = logging.getLogger(__name__)


def top_level() -> list[Command | app_commands.Group]:
    in_servers = AppInstallationType(guild=True, user=False)
    game = app_commands.Group(
        name=Parent.GAME.value,
        description=COMMANDS[Parent.GAME],
        allowed_installs=in_servers,
        allowed_contexts=AppCommandContext(guild=True, dm_channel=True, private_channel=False),
    )
    manage = app_commands.Group(
        name=Parent.ADMIN.value,
        description=COMMANDS[Parent.ADMIN],
        allowed_installs=in_servers,
        allowed_contexts=AppCommandContext(guild=True, dm_channel=False, private_channel=False),
        default_permissions=discord.Permissions(manage_guild=True),
    )
    for group in (game, manage):
        for command in DECLARED[Parent(group.name)]:
            group.add_command(command)
    return [game, manage, *DECLARED[None]]


class Tree(app_commands.CommandTree[BaseBot]):
    def __init__(self, client: BaseBot) -> None:
        super().__init__(client)
        for command in top_level():
            self.add_command(command)
        self._seen: Recent[int, None] = Recent(5_000)

    async def interaction_check(self, interaction: Interaction) -> bool:
        """Whether to act on it. Discord may deliver an interaction twice, or too late.

        The user of one that is too late has been told that it failed, and may have tried again.
        A bot that is closing leaves chat to the next process, and a command must not overtake that.
        """
        if self.client.winding_down or interaction.id in self._seen:
            return False
        self._seen[interaction.id] = None
        if not has_expired(interaction):
            return True
        # In case it is the bot's clock that is wrong, which would make every interaction look old.
        self.client.clock.doubt()
        return playing.may_be_an_answer(interaction)

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError) -> None:
        await Context.of(interaction).fail(getattr(error, "original", error))

    async def press(self, interaction: Interaction) -> None:
        """Route a button or a submitted form by its custom id, which is all the state it has."""
        if not await self.interaction_check(interaction):
            return
        ctx, custom_id = Context(interaction), interaction.custom_id or ""
        try:
            await _handle(ctx, custom_id)
        except Exception as error:
            await ctx.fail(error)
        # A tap on a keypad must not reach the database. Opening the keypad has noted its user.
        if code_in(custom_id) != Tap.code:
            await note_user(ctx, pressed=True)


async def note_user(ctx: Context, *, pressed: bool = False) -> None:
    """Keep the user's name on the boards current. A press also shows a party that they are there.

    This comes after the response, so that it cannot delay it.
    """
    if ctx.expired:
        return
    try:
        if pressed:
            ctx.bot.announcer.show(await note_sign_of_life(ctx.games, ctx.caller))
        else:
            await admin.warn_of_failed_card(ctx)
        await note_name(ctx.games, ctx.caller.guild, ctx.caller.player)
    except StoreError as error:
        log.warning("Could not note a user in channel %s: %r", ctx.caller.channel, error)


async def _handle(ctx: Context, custom_id: str) -> None:
    try:
        kind, handler = HANDLERS[code_in(custom_id)]
        press = kind.read(custom_id)
    except (KeyError, ValueError):
        raise Refusal(Why.OUT_OF_DATE) from None
    await handler(ctx, press)
