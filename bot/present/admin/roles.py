"""Why a role will not do as a prize, or cannot be pinged or handed out just now."""

from enum import Enum, auto

from bot.present.language import Language, marked


class Trouble(Enum):
    MODERATES = auto()
    MANAGED = auto()
    ABOVE_ADMIN = auto()
    GONE = auto()
    BOT_MAY_NOT_MANAGE = auto()
    ABOVE_BOT = auto()
    NOT_MENTIONABLE = auto()


_TROUBLES = {
    Trouble.MODERATES: marked(
        "{role} carries moderating powers, so I won't hand it out. Choose a plain role."
    ),
    Trouble.MANAGED: marked(
        "{role} belongs to an app or to Discord, so it can't be given. Choose a plain role."
    ),
    Trouble.ABOVE_ADMIN: marked(
        "You couldn't hand out {role} yourself. That needs Manage Roles, "
        "and a higher role of your own."
    ),
    Trouble.GONE: marked(
        "A role in the settings has been deleted. Choose another, or @everyone for none."
    ),
    Trouble.BOT_MAY_NOT_MANAGE: marked(
        "**Manage Roles**: I can't give {role} to champions. "
        "Allow it for my role in Server Settings, Roles."
    ),
    Trouble.ABOVE_BOT: marked(
        "I can't give {role} to champions until my own role is above it. "
        "Drag mine up in Server Settings, Roles."
    ),
    Trouble.NOT_MENTIONABLE: marked(
        "I can't ping {role}. In Server Settings, Roles, allow anyone to mention it."
    ),
}


def refused(t: Language, trouble: Trouble, role: int) -> str:
    return f"{_explained(t, trouble, role)} {t('Nothing was changed.')}"


def warnings(t: Language, troubles: list[tuple[Trouble, int]]) -> list[str]:
    return [f"⚠️ {_explained(t, trouble, role)}" for trouble, role in troubles]


def _explained(t: Language, trouble: Trouble, role: int) -> str:
    return t(_TROUBLES[trouble], role=f"<@&{role}>")
