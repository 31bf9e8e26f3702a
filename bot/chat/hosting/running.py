"""Running the bot until it is told to stop."""

import asyncio
import contextlib
import logging
import signal
from collections.abc import Iterator
from random import SystemRandom

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket

from bot.chat.client import Jamaica
from bot.chat.outgoing.lanes import OUTAGE
from bot.config import Config
from bot.present.console import running as words
from bot.present.language import Language
from bot.present.reply import Problem
from bot.store.database import Database

log = logging.getLogger(__name__)

#: discord.py waits out an ordinary rate limit, and raises this status only for a ban.
_BANNED = 429


async def run_bot(t: Language, config: Config, token: str, db: Database) -> None:
    """Returns after SIGTERM or Ctrl-C. Raises `Problem` if Discord will not have the bot."""
    configure_library(config)
    serving = asyncio.create_task(_serve(t, config, token, db))
    for number in (signal.SIGTERM, signal.SIGINT):
        # Windows has no such handlers; there Ctrl-C cancels this task, and with it `serving`.
        with contextlib.suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(number, _stop, serving)
    with contextlib.suppress(asyncio.CancelledError):
        await serving
    log.info("Stopped")


def _stop(serving: asyncio.Task[None]) -> None:
    if not serving.cancelling():
        serving.cancel()


def configure_library(config: Config) -> None:
    if config.api_url:
        discord.http.Route.BASE = config.api_url
    if config.gateway_url:
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(config.gateway_url)
    # The bot has no voice, so its libraries are not missed.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


async def _serve(t: Language, config: Config, token: str, db: Database) -> None:
    """Start again after a ban, and without the Message Content intent if Discord refuses that."""
    with explained(t):
        reads_chat, ran = True, False
        while not ran:
            try:
                ran = await _session(t, config, token, db, reads_chat=reads_chat)
            except discord.PrivilegedIntentsRequired:
                if not reads_chat:
                    raise
                log.warning("%s", words.content_intent_off(t))
                reads_chat = False


@contextlib.contextmanager
def explained(t: Language) -> Iterator[None]:
    """Turn a failure to reach Discord into a `Problem` that tells the host what to do."""
    try:
        yield
    except discord.LoginFailure:
        raise Problem(words.token_rejected(t)) from None
    except discord.ConnectionClosed as error:
        raise Problem(words.gateway_closed(t, error.code)) from None
    except aiohttp.ClientConnectorCertificateError as error:
        raise Problem(words.no_certificates(t, error.certificate_error)) from None
    except (discord.HTTPException, discord.GatewayNotFound, *OUTAGE) as error:
        if getattr(error, "status", None) == _BANNED:
            raise Problem(words.banned(t)) from None
        raise Problem(words.unreachable(t, error)) from None


async def _session(
    t: Language, config: Config, token: str, db: Database, *, reads_chat: bool
) -> bool:
    """False if a ban kept it from starting, and has now run out."""
    bot = Jamaica(config, db, SystemRandom(), reads_chat=reads_chat)
    async with bot, contextlib.AsyncExitStack() as extras:
        if port := config.health_port:
            from bot.chat.hosting import health

            try:
                extras.push_async_callback((await health.serve(bot)).cleanup)
            except OSError as error:
                raise Problem(words.cannot_listen(t, config.health_host, port, error)) from None
        try:
            # While it reconnects, discord.py would swallow the cancellation that stops the bot.
            await asyncio.shield(bot.start(token))
        except discord.HTTPException as error:
            if error.status != _BANNED:
                raise
            # Exiting would have a supervisor start the bot again at once, which prolongs a ban.
            await asyncio.sleep(bot.gate.pacer.paused_for)
            return False
    return True
