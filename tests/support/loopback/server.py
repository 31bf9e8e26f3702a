"""A Discord on loopback, for what simcord cannot show: races, kills, rate limits and load.

    async with Discord(rate_limits=True) as discord:
        channel = discord.add_guild().channels[0]
        ann = discord.player("Ann")
        bot = await discord.bot(tmp_path).start()          # python -m bot run

        roll = ann.command(channel, "jamaica roll", dice="22456", target=23)
        await until(lambda: roll.reply)
        await bot.kill()
        answer = ann.say(channel, "4*(6-2)+2+5")           # only the history has it
        await bot.start()
        await until(lambda: "✅" in answer.reactions)

| To | Use | In |
| --- | --- | --- |
| act | `say`, `edit`, `delete`, `command`, `press`, `submit`, `dm`, `earlier` | players.py |
| see | `channel.posts()`, `message.reactions`, `interaction.reply` | world.py |
| wait | `await until(condition)` | waiting.py |
| audit | `discord.calls("add_reaction", status=429)`, each with its time | http.py, rest.py |
| break REST | `discord.spoil("create_message", status=502, applied=True)` | faults.py |
| throttle | `discord.limits.enabled`, `.rules` | limits.py |
| break the socket | `discord.gateway.reconnect()`, `.invalidate()`, `.failures` | gateway.py |
| go through a proxy | `async with Proxy(discord) as proxy` | proxy.py |
| run a bot | `start`, `stop`, `kill`, `log`, `cpu_seconds`, `memory_bytes` | process.py |
| start it quickly | nothing: the wire tests fork their bots where they can | forking.py |

It runs on the caller's event loop, so do not block that while a bot is waiting for an answer.
It keeps every message and call. It has no public threads and no IDENTIFY limit, and it checks
components only for deprecated forms: simcord does the rest.
"""

import os

from aiohttp import web

from tests.support.loopback import payloads
from tests.support.loopback.api import BASE, Api
from tests.support.loopback.faults import Fault
from tests.support.loopback.gateway import GUILDS, Gateway
from tests.support.loopback.limits import RateLimits
from tests.support.loopback.players import Player
from tests.support.loopback.process import JAMAICA, BotProcess
from tests.support.loopback.rest import ROUTES, Rest
from tests.support.loopback.world import ADMIN, EVERYONE, Permission, User, World


class Discord:
    """On the way out it kills its bots, and raises if one asked for a route that it lacks."""

    def __init__(self, *, rate_limits=False, message_content=True, tls=None):
        """`tls` is an `SSLContext` with a certificate for 127.0.0.1."""
        self._tls = tls
        self.world = World()
        self.world.message_content = message_content
        self.gateway = Gateway(self.world)
        self.limits = RateLimits(rate_limits)
        self._rest = Rest(self.world, self.gateway)
        self._api = Api(self.world, self._rest, self.limits)
        self._bots = []
        #: The ports that requests have come from, the gateway's included.
        self.peers = set()

    async def __aenter__(self):
        app = web.Application(client_max_size=10 * 2**20, middlewares=[self._note_peer])
        app.add_routes([web.get("/gateway{slash:/?}", self.gateway.serve), *self._api.routes()])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        self.port = 0
        await self.listen()
        secure = "s" if self._tls else ""
        self.api_url = f"http{secure}://127.0.0.1:{self.port}{BASE}"
        self.gateway.url = f"ws{secure}://127.0.0.1:{self.port}/gateway"
        # A client in this process must not go through the machine's proxy. A `BotProcess` inherits
        # no variables in any case.
        proxies = [name for name in os.environ if name.lower().endswith("_proxy")]
        self._proxies = {name: os.environ.pop(name) for name in proxies}
        return self

    @web.middleware
    async def _note_peer(self, request, handler):
        if request.transport:
            self.peers.add(request.transport.get_extra_info("peername")[1])
        return await handler(request)

    async def listen(self):
        self._site = web.TCPSite(
            self._runner, "127.0.0.1", self.port, backlog=1024, ssl_context=self._tls
        )
        await self._site.start()
        self.port = self._runner.addresses[0][1]

    async def stop_listening(self):
        """New connections are refused, as with no network, until `listen`."""
        await self._site.stop()

    async def __aexit__(self, kind, error, traceback):
        os.environ.update(self._proxies)
        for bot in self._bots:
            await bot.kill()
            if error:
                error.add_note(f"The end of a bot's log:\n{bot.log[-3000:]}")
        self._api.close()
        self.gateway.close()
        await self._runner.cleanup()
        if self._api.errors:
            raise ExceptionGroup("the loopback Discord could not serve", self._api.errors)

    def add_guild(self, *, channels=1, roles=0, emoji=0):
        """Invite the bot to a new guild. The nth one, from 0, is on shard n % count (up to 16)."""
        guild = self.world.add_guild(channels, roles, emoji)
        if self.gateway.sessions:
            self.gateway.publish(guild, "GUILD_CREATE", payloads.guild(self.world, guild), GUILDS)
        return guild

    def add_guild_without_bot(self):
        """It has installed only the commands: they arrive, but no chat does and posts get 50001."""
        guild = self.world.add_guild(1, 0, 0)
        del self.world.guilds[guild.id]
        return guild

    def remove_guild(self, guild):
        """Kick the bot out."""
        del self.world.guilds[guild.id]
        self.world.commands.pop(guild.id, None)
        for channel in guild.channels:
            channel.denied |= Permission.VIEW_CHANNEL
        self.gateway.publish(guild, "GUILD_DELETE", {"id": str(guild.id)}, GUILDS)

    def invite_again(self, guild):
        self.world.guilds[guild.id] = guild
        for channel in guild.channels:
            channel.denied &= ~Permission.VIEW_CHANNEL
        self.gateway.publish(guild, "GUILD_CREATE", payloads.guild(self.world, guild), GUILDS)

    def set_available(self, guild, available):
        """Begin or end an outage of one guild."""
        guild.available = available
        if available:
            event, data = "GUILD_CREATE", payloads.guild(self.world, guild)
        else:
            event, data = "GUILD_DELETE", {"id": str(guild.id)}
        self.gateway.publish(guild, event, data | {"unavailable": not available}, GUILDS)

    def private_thread(self, channel):
        """One that the bot has not been added to."""
        thread = self.world.add_channel(channel.guild)
        thread.parent, thread.joined = channel, False
        return thread

    def player(self, name, *, admin=False, locale="en-US", nick=None):
        """Somebody who is in every guild. An `admin` can manage messages and the server."""
        permissions = ADMIN if admin else EVERYONE
        user = User(self.world.snowflake(), name, locale=locale, permissions=permissions, nick=nick)
        self.world.users[user.id] = user
        return Player(self.world, self.gateway, user)

    def bot(self, directory, program=JAMAICA, **environment):
        """A process, not yet started. `program` is Python's arguments: `JAMAICA` or `FLOOR`."""
        settings = {
            "DISCORD_TOKEN": self.world.token,
            "DISCORD_API_URL": self.api_url,
            "DISCORD_GATEWAY_URL": self.gateway.url,
        }
        self._bots.append(BotProcess(self.gateway, directory, program, settings | environment))
        return self._bots[-1]

    def spoil(self, route=None, **how):
        """Inject a `Fault` and return it. Setting its `times` to 0 ends it."""
        self._api.faults.append(Fault(route, **how))
        return self._api.faults[-1]

    def forget(self):
        """Let go of the messages, interactions and calls so far, in a run too long to keep them."""
        self._api.calls.clear()
        self._rest.nonces.clear()
        self.world.interactions.clear()
        for channel in self.world.channels.values():
            channel.messages.clear()
            channel.as_posted.clear()

    def forget_nonces(self):
        """As Discord does after a few minutes."""
        self._rest.nonces.clear()

    def calls(self, route=None, *, status=None):
        """The bot's requests so far, refused ones included, in order of arrival."""
        assert route in (None, *ROUTES), f"no route is called {route}"
        calls = (call for call in self._api.calls if route in (None, call.route))
        return [call for call in calls if status in (None, call.status)]
