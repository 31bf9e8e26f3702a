"""The way of a REST call: recorded, authorised, rate-limited, perhaps spoilt, and answered."""

import asyncio
from contextlib import suppress
from functools import partial

from aiohttp import web

from tests.support.loopback.http import Ban, Refusal, read_call, respond
from tests.support.loopback.limits import too_many
from tests.support.loopback.rest import ROUTES

BASE = "/api/v10"


class Api:
    def __init__(self, world, rest, limits):
        self._world, self._rest, self._limits = world, rest, limits
        self._closing = asyncio.Event()
        self.calls = []
        self.faults = []
        #: What the harness could not serve. It is raised on the way out, not left as a mere 500.
        self.errors = []

    def routes(self):
        known = [
            web.route(method, BASE + path, partial(self._serve, name))
            for name, (method, path) in ROUTES.items()
        ]
        return [*known, web.route("*", "/{path:.*}", self._unknown)]

    def close(self):
        """Let go of the calls that a fault is holding."""
        self._closing.set()

    async def _unknown(self, request):
        self.errors.append(NotImplementedError(f"{request.method} {request.path}"))
        return respond(404, {"code": 0, "message": "404: Not Found"}, {})

    async def _serve(self, route, request):
        try:
            call = await read_call(route, request)
        except ConnectionError:
            return web.Response(status=400)  # The bot was killed in mid-sentence.
        self.calls.append(call)
        headers = {}
        try:
            # An interaction's token is its own authority, and exempt from the bot's limits.
            if "token" not in call.params and route != "address":
                if request.headers.get("Authorization") != f"Bot {self._world.token}":
                    raise Refusal(401, 0, "401: Unauthorized")
                headers = self._limits.admit(route, call.channel_id)
            body = await self._perform(call, request)
            status = 204 if body is None else 200
        except Refusal as refusal:
            status, body, headers = refusal.status, refusal.body, headers | refusal.headers
        except Ban as ban:
            call.status = 429
            return web.Response(
                status=429,
                text="<html>Error 1015</html>",
                content_type="text/html",
                headers={"Retry-After": str(ban.seconds)},
            )
        except Exception as error:
            self.errors.append(error)
            raise
        if request.transport and not request.transport.is_closing():
            call.status = status
        return respond(status, body, headers)

    async def _perform(self, call, request):
        handle = partial(getattr(self._rest, call.route), call)
        fault = next((fault for fault in self.faults if fault.strikes(call)), None)
        if fault is None:
            return handle()
        fault.times -= 1
        body = handle() if fault.applied else None
        with suppress(TimeoutError):
            await asyncio.wait_for(self._closing.wait(), fault.delay)
        if fault.cut:
            if request.transport:
                request.transport.abort()
            return None
        if fault.ban:
            raise Ban(fault.retry_after)
        if fault.status == 429:
            raise too_many(fault.retry_after, scope=fault.scope)
        if fault.status:
            raise Refusal(fault.status, fault.code, "Injected fault")
        return body if fault.applied else handle()
