"""How requests travel to Discord: through the host's proxy, and within a time limit."""

import asyncio
import base64
import time
import urllib.request
from functools import cached_property, partial
from typing import Any

import aiohttp
import discord
from aiohttp.connector import Connection
from yarl import URL

from bot.chat.outgoing.queues import ATTEMPT

#: Seconds between two sweeps of the rate limits that are no longer in use.
_SWEEP_EVERY = 60


class BadProxy(ValueError):
    """HTTPS_PROXY is not the address of an HTTP proxy."""


class ProxyRefused(aiohttp.ClientError):
    """Replaces aiohttp's own error, which holds the proxy's password and would be logged."""

    def __init__(self, status: int) -> None:
        super().__init__(f"the proxy at HTTPS_PROXY answered {status}")
        self.status = status


class ProxyConnector(aiohttp.TCPConnector):
    """Connects through HTTPS_PROXY, except to the hosts in NO_PROXY.

    Every request of a client passes here, those for interactions and the gateway included.
    The libraries' own settings will not do. discord.py's `proxy` cannot tell one host from another,
    and aiohttp's `trust_env` does not apply HTTPS_PROXY to a websocket.
    """

    def __init__(self) -> None:
        super().__init__(limit=0)

    @cached_property
    def _settings(self) -> dict[str, str]:
        return urllib.request.getproxies_environment()

    def _proxy_for(self, url: URL) -> URL | None:
        address = self._settings.get("https", "").strip()
        host = f"{url.host}:{url.port}"
        if not address or urllib.request.proxy_bypass_environment(host, self._settings):  # type: ignore[attr-defined]
            return None
        try:
            proxy = URL(address if "://" in address else f"http://{address}")
        except ValueError:
            raise BadProxy from None
        # With a `/`, `?` or `#` in the password, its first part would be taken for the port.
        stray = proxy.path != "/" or proxy.query_string or proxy.fragment
        if proxy.scheme not in ("http", "https") or not proxy.host or stray:
            raise BadProxy
        return proxy

    async def connect(self, req: aiohttp.ClientRequest, *args: Any, **kwargs: Any) -> Connection:
        if proxy := self._proxy_for(req.url):
            # The password goes in a header, since aiohttp quotes the proxy's URL in its errors.
            login = _login_header(proxy)
            req.update_proxy(proxy.with_user(None), None, login)
            if not req.is_ssl():
                # There is no tunnel to open: the proxy reads the request itself.
                req.headers.update(login)
        try:
            return await super().connect(req, *args, **kwargs)
        except aiohttp.ClientHttpProxyError as error:
            raise ProxyRefused(error.status) from None


def _login_header(proxy: URL) -> dict[str, str]:
    if not (proxy.user or proxy.password):
        return {}
    login = f"{proxy.user or ''}:{proxy.password or ''}".encode()
    return {"Proxy-Authorization": f"Basic {base64.b64encode(login).decode()}"}


def limit_request_time(client: discord.Client) -> None:
    """discord.py has no setting for this, and would wait five minutes for a silent server.

    aiohttp's own timeout is turned off, because it would also count the wait at the pacer. A
    middleware runs only after that wait.
    """
    client.http.request = partial(  # type: ignore[method-assign]
        client.http.request, timeout=aiohttp.ClientTimeout(), middlewares=[_within_time_limit]
    )


async def _within_time_limit(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    async with asyncio.timeout(ATTEMPT):
        response = await send(request)
        await response.read()
        return response


def sweep_rate_limits_seldom(client: discord.Client) -> None:
    """discord.py looks through every channel's rate limits whenever another channel is first used.

    With thousands of channels in play, that would take longer than the request itself.
    """
    sweep, swept = client.http._try_clear_expired_ratelimits, time.monotonic()

    def sweep_if_due() -> None:
        nonlocal swept
        if time.monotonic() - swept > _SWEEP_EVERY:
            swept = time.monotonic()
            sweep()

    client.http._try_clear_expired_ratelimits = sweep_if_due  # type: ignore[method-assign]
