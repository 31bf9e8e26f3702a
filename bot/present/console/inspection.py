"""What `doctor --online` has learnt from Discord, and what to click about each problem."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from bot.present.admin.diagnosis import Lack
from bot.present.console.running import content_intent_off
from bot.present.language import Language, marked
from bot.present.markdown import escape

#: Seconds by which the host's clock may be off without a word being said.
_CLOCK_TOLERANCE = 30
#: With fewer connections than this left for each shard, a few restarts would use them up.
_FEW_STARTS = 20
_SERVERS_LISTED = 50


class Commands(Enum):
    CURRENT = auto()
    NONE = auto()
    OUT_OF_DATE = auto()
    TWICE = auto()
    LEFT_IN_DEV_GUILD = auto()
    NOT_IN_DEV_GUILD = auto()


class Server(NamedTuple):
    name: str
    id: int
    lacks: set[Lack]


class Application(NamedTuple):
    """Its settings in the Developer Portal."""

    id: int
    name: str
    invite: str
    reads_chat: bool
    guild_install: bool
    user_install: bool
    #: Add App, on the bot's profile, would not add the bot with the permissions that it needs.
    link_falls_short: bool
    #: With this switch on, an invite link does not add the bot.
    needs_code_grant: bool
    #: Discord sends commands to a web address, and not to the bot.
    endpoint_set: bool


class Inspection(NamedTuple):
    app: Application
    commands: Commands
    #: In seconds; below zero if the host's clock is behind Discord's. None if that is unknown.
    clock_ahead: int | None
    starts_left: int
    starts_a_day: int
    shards: int
    servers: list[Server]


_COMMANDS = {
    Commands.CURRENT: marked("Discord has the current slash commands."),
    Commands.NONE: marked(
        "Discord has no slash commands yet. Start the bot, which registers them."
    ),
    Commands.OUT_OF_DATE: marked(
        "Discord's slash commands are out of date. Restart the bot, which registers them."
    ),
    Commands.TWICE: marked(
        "The slash commands show twice in the server DEV_GUILD_ID, since they are also registered "
        "everywhere. Empty DEV_GUILD_ID, remove the bot from that server, and invite it again."
    ),
    Commands.LEFT_IN_DEV_GUILD: marked(
        "The slash commands show twice in the server that used to be DEV_GUILD_ID. Remove the bot "
        "from that server, and invite it again."
    ),
    Commands.NOT_IN_DEV_GUILD: marked(
        "The bot is not in the server DEV_GUILD_ID. Invite it there, or empty DEV_GUILD_ID."
    ),
}
_PERMISSIONS = {
    Lack.VIEW: marked("View Channels"),
    Lack.SEND: marked("Send Messages"),
    Lack.SEND_IN_THREADS: marked("Send Messages in Threads"),
    Lack.HISTORY: marked("Read Message History"),
    Lack.REACT: marked("Add Reactions"),
    Lack.ATTACH: marked("Attach Files"),
}


def findings(t: Language, seen: Inspection) -> Iterator[tuple[str, bool]]:
    """Each sentence, and whether it says that all is well."""
    yield t("Discord accepts the token, for the app {name}.", name=escape(seen.app.name)), True
    if seen.app.reads_chat:
        yield t("The Message Content intent is on."), True
    else:
        yield content_intent_off(t), False
    yield _installs(t, seen.app), seen.app.guild_install
    yield from ((text, False) for text in portal_problems(t, seen.app))
    yield t(_COMMANDS[seen.commands]), seen.commands is Commands.CURRENT
    yield _clock(t, seen.clock_ahead)
    yield _starts(t, seen)
    yield from _servers(t, seen)


def portal_problems(t: Language, app: Application) -> Iterator[str]:
    """Those that `jamaica setup` leaves to the host, as another program may rely on them."""
    if app.needs_code_grant:
        yield t(
            "The invite link cannot add the bot to a server. In the Developer Portal, under Bot, "
            "turn off Requires OAuth2 Code Grant."
        )
    if app.endpoint_set:
        yield t(
            "Discord sends commands to a web address, so the bot never gets them. In the Developer "
            "Portal, under General Information, empty Interactions Endpoint URL."
        )


def _installs(t: Language, app: Application) -> str:
    if not app.guild_install:
        return t(
            "The app cannot be added to servers. In the Developer Portal, under Installation, "
            "tick Guild Install."
        )
    if app.user_install:
        return t("The app can be added to servers, and to users' own accounts.")
    return t(
        "The app can be added to servers. To let users add it to their own accounts, for dice "
        "odds, tick User Install under Installation in the Developer Portal."
    )


def _clock(t: Language, ahead: int | None) -> tuple[str, bool]:
    if ahead is None:
        text = t(
            "Discord's replies have no date. "
            "Have the proxy at DISCORD_API_URL pass on the Date header."
        )
        return text, False
    if abs(ahead) <= _CLOCK_TOLERANCE:
        return t("This computer's clock agrees with Discord's."), True
    text = t(
        "This computer's clock is {seconds:,} s off. The bot goes by Discord's, but the log's "
        "times are wrong. In the computer's date and time settings, turn on automatic time.",
        seconds=abs(ahead),
    )
    return text, False


def _starts(t: Language, seen: Inspection) -> tuple[str, bool]:
    text = t(
        "{left:,} of today's {total:,} connections are left.",
        left=seen.starts_left,
        total=seen.starts_a_day,
    )
    if seen.starts_left >= min(_FEW_STARTS * seen.shards, seen.starts_a_day // 2):
        return text, True
    advice = t("With none, Discord resets the token. Stop whatever keeps restarting the bot.")
    return f"{text} {advice}", False


def _servers(t: Language, seen: Inspection) -> Iterator[tuple[str, bool]]:
    if not seen.servers:
        yield t("The bot is in no server. To invite it, open {link}", link=seen.app.invite), False
        return
    wanting = [server for server in seen.servers if server.lacks]
    for server in wanting[:_SERVERS_LISTED]:
        text = t(
            "In {server} ({id}), the bot lacks: {permissions}. Allow that under Server Settings, "
            "Roles, the bot's role, Permissions.",
            server=escape(server.name),
            id=server.id,
            permissions=", ".join(
                t(name) for lack, name in _PERMISSIONS.items() if lack in server.lacks
            ),
        )
        yield text, False
    if len(wanting) > _SERVERS_LISTED:
        yield t("…and {servers} more", servers=len(wanting) - _SERVERS_LISTED), False
    text = t(
        "The bot's role has all it needs in {count:,} of {total:,} servers. A channel can still "
        "deny it: `/jamaica-admin check` shows that.",
        count=len(seen.servers) - len(wanting),
        total=len(seen.servers),
    )
    yield text, True
