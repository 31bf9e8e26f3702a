"""Fitting a file of any size into messages: as it is, zipped, or in several zipped parts."""

import asyncio
import io
import zipfile
from collections.abc import Callable, Sequence
from pathlib import PurePath
from typing import TypeVar

#: Discord takes 10 MiB in one message, and the file is not all of the message.
MAX_BYTES = 10 * 2**20 - 2**16

Piece = TypeVar("Piece")


async def pack(
    name: str, pieces: Sequence[Piece], join: Callable[[Sequence[Piece]], bytes]
) -> list[tuple[str, bytes]]:
    """The name and contents of each file to send, one to a message.

    `join` makes a whole file out of any run of the pieces, so each part can be opened by itself.
    """
    return await asyncio.to_thread(_pack, PurePath(name), pieces, join)


def _pack(
    name: PurePath, pieces: Sequence[Piece], join: Callable[[Sequence[Piece]], bytes]
) -> list[tuple[str, bytes]]:
    if len(whole := join(pieces)) <= MAX_BYTES:
        return [(name.name, whole)]
    files, per_part = [_zipped(name, whole)], len(pieces)
    while per_part > 1 and any(len(data) > MAX_BYTES for _, data in files):
        per_part = (per_part + 1) // 2
        parts = (pieces[start : start + per_part] for start in range(0, len(pieces), per_part))
        files = [
            _zipped(name.with_stem(f"{name.stem}-part-{number}"), join(part))
            for number, part in enumerate(parts, 1)
        ]
    return files


def _zipped(name: PurePath, data: bytes) -> tuple[str, bytes]:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        writer.writestr(name.name, data)
    return f"{name.stem}.zip", archive.getvalue()
