"""The whole command tree, and the routing of presses."""

import discord
from discord import app_commands
from discord.app_commands import AppCommandContext, AppInstallationType

from bot.chat.base import BaseBot

# Importing a file is what declares its commands and buttons.
from bot.chat.commands import (  # noqa: F401
    about,
    admin,
    daily,
    dice,
    moderation,
    parties,
    playing,
    scores,
    settings,
    solutions,
    starting,
)
from bot.chat.commands.wiring.ask import Ask, Interaction
from bot.chat.commands.wiring.declaring import DECLARED, HANDLERS, Command, Parent
from bot.chat.recent import Recent
from bot.game.refusals import Refusal, Why
from bot.present.about.commands import COMMANDS
from bot.present.presses import code_in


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
        """Discord may deliver an interaction twice; only the first is acted on."""
        if interaction.id in self._seen:
            return False
        self._seen[interaction.id] = None
        return True

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError) -> None:
        await Ask.of(interaction).fail(getattr(error, "original", error))

    async def press(self, interaction: Interaction) -> None:
        """Route a button or a submitted form by its custom id, which is all the state it has."""
        if not await self.interaction_check(interaction):
            return
        ask = Ask.of(interaction)
        try:
            await _handle(ask, interaction.custom_id or "")
        except Exception as error:
            await ask.fail(error)
        # Afterwards, so that it cannot delay the response.
        await parties.note_sign_of_life(ask)


async def _handle(ask: Ask, custom_id: str) -> None:
    try:
        kind, handler = HANDLERS[code_in(custom_id)]
        press = kind.read(custom_id)
    except (KeyError, ValueError):
        raise Refusal(Why.OUT_OF_DATE) from None
    await handler(ask, press)
