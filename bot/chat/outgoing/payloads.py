"""A `Reply` as the arguments of discord.py's sending methods."""

import io
from typing import Any

import discord

from bot.present.reply import MAX_TEXT, Button, Reply


def sending(reply: Reply, *, files: bool) -> dict[str, Any]:
    """Make these afresh for each attempt: sending uses the files up."""
    arguments: dict[str, Any] = {"content": reply.text[:MAX_TEXT]}
    if reply.pings or reply.role_pings:
        users, roles = (
            [discord.Object(id_) for id_ in ids] for ids in (reply.pings, reply.role_pings)
        )
        arguments["allowed_mentions"] = discord.AllowedMentions(
            everyone=False, replied_user=False, users=users or False, roles=roles or False
        )
    if reply.buttons:
        arguments["view"] = _view(reply.buttons)
    if files and reply.files:
        arguments["files"] = [
            discord.File(io.BytesIO(file.data), file.name, description=file.alt or None)
            for file in reply.files
        ]
    return arguments


def editing(reply: Reply, *, files: bool = False) -> dict[str, Any]:
    """Without `files`, the message keeps those that it has."""
    arguments = {"view": None} | sending(reply, files=files)
    if "files" in arguments:
        arguments["attachments"] = arguments.pop("files")
    return arguments


def _view(buttons: tuple[Button, ...]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for button in buttons:
        view.add_item(
            discord.ui.Button(
                label=button.label,
                style=discord.ButtonStyle[button.style],
                custom_id=button.press.custom_id,
                disabled=button.disabled,
            )
        )
    # Presses are routed by their custom id, so discord.py is to keep nothing in memory.
    view.stop()
    return view
