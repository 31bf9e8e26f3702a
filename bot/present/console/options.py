"""Refusing a command-line option that is out of range."""

from bot.present.language import Language
from bot.present.reply import Problem


def require_range(t: Language, option: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        raise Problem(
            t(
                "{option} must be a whole number from {least} to {most:,}.",
                option=option,
                least=least,
                most=most,
            )
        )
