"""What a command takes from the process that it runs in."""

import os
from pathlib import Path

from bot.config import Settings, SettingsError, load_settings
from bot.present.console.configuration import bad_settings
from bot.present.language import Language
from bot.present.reply import Problem


def settings(t: Language) -> Settings:
    """The settings in the environment and the working directory's `.env`, or a `Problem`."""
    try:
        return load_settings(os.environ, Path.cwd())
    except SettingsError as error:
        raise Problem(bad_settings(t, error)) from None
