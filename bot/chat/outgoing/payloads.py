"""A `Reply` as the arguments of discord.py's sending methods."""

import io
from math import inf
from typing import Any

import discord

from bot.present.reply import MAX_TEXT, Button, Choice, Menu, Reply

_IN_A_ROW = 5
_ROW, _BUTTON = discord.ComponentType.action_row.value, discord.ComponentType.button.value
_STYLES = {style.name: style.value for style in discord.ButtonStyle}


def sending(reply: Reply, *, files: bool) -> dict[str, Any]:
    """Make these afresh for each attempt: sending uses the files up."""
    arguments: dict[str, Any] = {"content": reply.text[:MAX_TEXT]}
    if reply.pings or reply.role_pings:
        arguments["allowed_mentions"] = discord.AllowedMentions(
            everyone=False,
            replied_user=False,
            users=[discord.Object(user) for user in reply.pings] or False,
            roles=[discord.Object(role) for role in reply.role_pings] or False,
        )
    if reply.buttons or reply.menus:
        arguments["view"] = _Controls(reply)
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


class _Controls:
    """Stands in for a `discord.ui.View`, which is slow to make and to turn into JSON.

    It only writes its controls' JSON. It says that it is finished, so that discord.py does not keep
    it: presses are routed by custom id.
    """

    __discord_ui_view__ = True
    timeout = None

    def __init__(self, reply: Reply) -> None:
        self._reply = reply

    def is_finished(self) -> bool:
        return True

    def is_dispatchable(self) -> bool:
        return False

    def has_components_v2(self) -> bool:
        return False

    def to_components(self) -> list[dict[str, Any]]:
        rows = [[_menu(menu)] for menu in self._reply.menus] + _rows(self._reply.buttons)
        return [{"type": _ROW, "components": row} for row in rows]


def _rows(buttons: tuple[Button, ...]) -> list[list[dict[str, Any]]]:
    groups: dict[float, list[dict[str, Any]]] = {}
    for button in buttons:
        groups.setdefault(inf if button.row is None else button.row, []).append(_button(button))
    return [
        group[start : start + _IN_A_ROW]
        for _, group in sorted(groups.items())
        for start in range(0, len(group), _IN_A_ROW)
    ]


def _button(button: Button) -> dict[str, Any]:
    return {
        "type": _BUTTON,
        "style": _STYLES[button.style],
        "label": button.label,
        "custom_id": button.press.custom_id,
        "disabled": button.disabled,
    }


def _menu(menu: Menu) -> dict[str, Any]:
    common = {"custom_id": menu.press.custom_id, "placeholder": menu.prompt}
    match menu.choices:
        case "channels":
            kinds = [discord.ChannelType.text.value, discord.ChannelType.news.value]
            own = {"type": discord.ComponentType.channel_select.value, "channel_types": kinds}
            return common | own
        case "roles":
            return common | {"type": discord.ComponentType.role_select.value}
        case choices:
            options = list(map(_choice, choices))
            return common | {"type": discord.ComponentType.string_select.value, "options": options}


def _choice(choice: Choice) -> dict[str, Any]:
    option = {"label": choice.label, "value": choice.value, "default": choice.chosen}
    return option | ({"description": choice.detail} if choice.detail else {})
