"""Declaring commands, whose words are in `bot.present.about.commands`, and buttons."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypeAlias, TypeVar

from discord import app_commands

from bot.present.about.commands import COMMANDS, OPTIONS

Command: TypeAlias = app_commands.Command[Any, ..., None]
#: Takes the `Ask`, then the arguments that the button carries, as text.
Press: TypeAlias = Callable[..., Awaitable[None]]

T = TypeVar("T")


def command(name: str) -> Callable[[Any], Command]:
    def declare(callback: Any) -> Command:
        declared: Command = app_commands.Command(
            name=name, description=COMMANDS[name], callback=callback
        )
        options = [option.name for option in declared.parameters]
        words = {option: OPTIONS.get(f"{name} {option}") or OPTIONS[option] for option in options}
        return app_commands.describe(**words)(declared)

    return declare


def choices(**options: Mapping[Any, str]) -> Callable[[T], T]:
    """For each option, its values and their labels."""
    return app_commands.choices(
        **{
            option: [app_commands.Choice(name=label, value=str(v)) for v, label in labels.items()]
            for option, labels in options.items()
        }
    )
