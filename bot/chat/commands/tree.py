"""The whole command tree: its translation, keeping Discord's copy current, and routing presses."""

import hashlib
import json
import logging

import discord
from discord import app_commands
from discord.app_commands import AppCommandContext, AppInstallationType
from discord.app_commands import TranslationContextLocation as Location

from bot.chat.base import BaseBot
from bot.chat.commands import about, admin, daily, dice, playing, scores, solutions, starting
from bot.chat.commands.ask import Ask, Interaction
from bot.chat.commands.declaring import Command
from bot.chat.recent import Recent
from bot.present.about.commands import COMMANDS
from bot.present.language import language
from bot.present.play import feedback
from bot.present.reply import Problem
from bot.store import meta

log = logging.getLogger(__name__)

_BUTTONS = {
    action: press
    for cog in (starting, playing, solutions, daily, scores, about, admin)
    for action, press in cog.BUTTONS.items()
}
_NAMES = (Location.command_name, Location.group_name, Location.parameter_name)


def top_level() -> list[Command | app_commands.Group]:
    in_servers = AppInstallationType(guild=True, user=False)
    game = app_commands.Group(
        name="jamaica",
        description=COMMANDS["jamaica"],
        allowed_installs=in_servers,
        allowed_contexts=AppCommandContext(guild=True, dm_channel=True, private_channel=False),
    )
    for command in (
        *(starting.roll, playing.answer, playing.hint, solutions.solutions, playing.stop),
        *(starting.match, starting.endless, starting.hunt, daily.daily),
        *(scores.leaderboard, scores.stats, dice.odds, about.privacy, about.help_),
    ):
        game.add_command(command)
    manage = app_commands.Group(
        name="jamaica-admin",
        description=COMMANDS["jamaica-admin"],
        allowed_installs=in_servers,
        allowed_contexts=AppCommandContext(guild=True, dm_channel=False, private_channel=False),
        default_permissions=discord.Permissions(manage_guild=True),
    )
    for command in (admin.settings, admin.check, admin.points, admin.season, admin.export):
        manage.add_command(command)
    return [game, manage, dice.prob, dice.d7]


class Translator(app_commands.Translator):
    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        t = language(locale.value)
        if t.code == "en":
            return None
        return t.name(string.message) if context.location in _NAMES else t(string.message)


class Tree(app_commands.CommandTree[BaseBot]):
    def __init__(self, client: BaseBot) -> None:
        # The groups narrow these; /prob and /d7 work anywhere, for whoever installs the app.
        super().__init__(
            client,
            allowed_installs=AppInstallationType(guild=True, user=True),
            allowed_contexts=AppCommandContext(guild=True, dm_channel=True, private_channel=True),
        )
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
        action, *carried = (interaction.custom_id or "").split(":")
        try:
            if action not in _BUTTONS:
                raise Problem(feedback.button_gone(ask.t))
            await _BUTTONS[action](ask, *carried)
        except Exception as error:
            await ask.fail(error)

    async def sync_if_changed(self) -> None:
        """Discord limits how often commands are registered, so a restart must not repeat it."""
        translator = Translator()
        await self.set_translator(translator)
        guild_id = self.client.config.dev_guild_id
        guild = discord.Object(guild_id) if guild_id else None
        if guild:
            self.copy_global_to(guild=guild)
        payload = [await each.get_translated_payload(self, translator) for each in top_level()]
        digest = hashlib.sha256(json.dumps(payload, sort_keys=True).encode()).hexdigest()
        name = f"commands of {self.client.application_id} in {guild_id or 'every server'}"
        if await meta.get(self.client.db, name) != digest:
            await self.sync(guild=guild)
            await self.client.db.write([meta.put(name, digest)])
            log.info("Registered the slash commands in %s", guild_id or "every server")
