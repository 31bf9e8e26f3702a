"""The names of the difficulty levels."""

from bot.present.language import Language, marked
from solver import Level

LEVELS = {
    Level.EASY: marked("Easy"),
    Level.MEDIUM: marked("Medium"),
    Level.HARD: marked("Hard"),
    Level.EXPERT: marked("Expert"),
}


def level_name(t: Language, level: Level) -> str:
    return t(LEVELS[level])
