"""Loaded into each bot process, so that one that ignores its settings cannot reach Discord."""

import socket

_look_up = socket.getaddrinfo


def _fenced(host, *args, **kwargs):
    if "discord" in str(host).lower():
        raise RuntimeError(f"the bot tried to leave the loopback Discord for {host}")
    return _look_up(host, *args, **kwargs)


socket.getaddrinfo = _fenced
