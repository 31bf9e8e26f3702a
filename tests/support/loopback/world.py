"""What exists on the loopback Discord. All times are `time.time()`, as in a snowflake."""

import time
from dataclasses import dataclass, field
from enum import IntFlag

EPOCH_MS = 1_420_070_400_000
# In 2019, and a multiple of every shard count up to 16.
_FIRST_GUILD_MS = 720_720 * 200_000


class Permission(IntFlag):
    ADD_REACTIONS = 1 << 6
    VIEW_CHANNEL = 1 << 10
    SEND_MESSAGES = 1 << 11
    MANAGE_MESSAGES = 1 << 13
    MANAGE_GUILD = 1 << 5
    EMBED_LINKS = 1 << 14
    ATTACH_FILES = 1 << 15
    READ_HISTORY = 1 << 16
    CONNECT = 1 << 20
    SEND_IN_THREADS = 1 << 38


ADMIN = Permission(sum(Permission))
#: What @everyone, and so the bot, may do.
EVERYONE = ADMIN & ~(Permission.MANAGE_MESSAGES | Permission.MANAGE_GUILD)


class Snowflakes:
    """Ids that hold the millisecond in which they were made, and never repeat."""

    def __init__(self):
        self._count = 0

    def __call__(self, at=None):
        self._count += 1
        milliseconds = int((time.time() if at is None else at) * 1000) - EPOCH_MS
        return milliseconds << 22 | self._count % (1 << 22)


@dataclass(eq=False, slots=True)
class User:
    id: int
    name: str
    bot: bool = False
    locale: str = "en-US"
    permissions: Permission = EVERYONE
    #: Their name in every guild.
    nick: str | None = None


@dataclass(eq=False, slots=True)
class Guild:
    id: int
    name: str
    role_ids: list[int]
    emoji_ids: list[int]
    channels: list["Channel"] = field(default_factory=list, repr=False)
    community: bool = False
    #: What the bot's roles allow.
    granted: Permission = EVERYONE
    #: False during an outage, in which its events are not sent.
    available: bool = True

    def shard(self, count):
        return (self.id >> 22) % count


@dataclass(eq=False, slots=True)
class Channel:
    """A guild's text channel, or a DM with `recipient`.

    `denied` is what the bot lacks here. Set it before the bot connects.
    """

    id: int
    guild: Guild | None
    recipient: User | None = None
    denied: Permission = field(default_factory=lambda: Permission(0))
    messages: dict[int, "Message"] = field(default_factory=dict, repr=False)
    #: A copy of each public message of the bot's as it first read, whatever became of it later.
    as_posted: list["Message"] = field(default_factory=list, repr=False)
    voice: bool = False
    #: For a private thread: its channel, and whether the bot has been added to it.
    parent: "Channel | None" = field(default=None, repr=False)
    joined: bool = True

    def posts(self, containing=""):
        """The bot's public messages here, oldest first, as they now read."""
        posts = (m for m in self.messages.values() if m.author.bot and not m.private)
        return [message for message in posts if containing in message.content]


@dataclass(eq=False, slots=True)
class Message:
    id: int
    channel: Channel = field(repr=False)
    author: User
    content: str = ""
    sent_at: float = field(default_factory=time.time)
    edited_at: float | None = None
    #: The bot's reactions, each with the moment it arrived.
    reactions: dict[str, float] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict, repr=False)
    components: list[dict] = field(default_factory=list, repr=False)
    embeds: list[dict] = field(default_factory=list, repr=False)
    reply_to: int | None = None
    private: bool = False
    #: A deferred response that has not been filled in yet.
    loading: bool = False
    #: Fields that are added to its JSON, or replace others there.
    raw: dict = field(default_factory=dict, repr=False)

    @property
    def buttons(self):
        """Each button's `custom_id`, by its label."""
        parts = (part for row in self.components for part in row.get("components", ()))
        return {part.get("label"): part["custom_id"] for part in parts if "custom_id" in part}


@dataclass(eq=False, slots=True)
class Interaction:
    """A command, a press or a form, and what the bot made of it."""

    id: int
    type: int
    data: dict
    user: User
    channel: Channel = field(repr=False)
    #: The message whose button was pressed.
    source: Message | None = field(default=None, repr=False)
    sent_at: float = field(default_factory=time.time)
    acknowledged_at: float | None = None
    original: Message | None = None
    followups: list[Message] = field(default_factory=list)
    modal: dict | None = None

    @property
    def token(self):
        return f"token-{self.id}"

    @property
    def reply(self):
        """The first message that the player sees in return, or None while there is none."""
        shown = [self.original, *self.followups]
        return next((message for message in shown if message and not message.loading), None)


class World:
    def __init__(self):
        self.snowflake = Snowflakes()
        self.bot = User(self.snowflake(), "Jamaica", bot=True)
        self.token = "loopback.only.token"
        #: The Message Content switch in the Developer Portal.
        self.message_content = True
        #: The application's other flags. A verified bot cannot set its own intents.
        self.other_flags, self.verified = 0, False
        #: The Public Bot switch there, and the Installation page, in Discord's JSON.
        self.public = True
        self.install_types = {"0": {}}
        self.install_params = self.custom_install_url = None
        #: How many connections are left today.
        self.starts_left = 1_000
        #: Seconds until that count starts afresh.
        self.starts_reset_after = 0
        #: The Requires OAuth2 Code Grant switch.
        self.code_grant = False
        self.users: dict[int, User] = {}
        self.guilds: dict[int, Guild] = {}
        self.channels: dict[int, Channel] = {}
        self.interactions: dict[str, Interaction] = {}
        #: The synced commands of each guild; under None, the global ones.
        self.commands: dict[int | None, list[dict]] = {}
        self._guilds_made = 0

    @property
    def user_install(self):
        """The User Install switch."""
        return "1" in self.install_types

    @user_install.setter
    def user_install(self, on):
        self.install_types.pop("1", None)
        if on:
            self.install_types["1"] = {}

    def add_guild(self, channels, roles, emoji):
        # A millisecond apart, so that the nth guild is on shard n % count.
        id = (_FIRST_GUILD_MS + self._guilds_made) << 22
        self._guilds_made += 1
        role_ids, emoji_ids = ([self.snowflake() for _ in range(n)] for n in (roles, emoji))
        guild = self.guilds[id] = Guild(id, f"Guild {self._guilds_made}", role_ids, emoji_ids)
        guild.channels = [self.add_channel(guild) for _ in range(channels)]
        return guild

    def add_channel(self, guild, recipient=None):
        channel = Channel(self.snowflake(), guild, recipient)
        self.channels[channel.id] = channel
        return channel

    def direct_channel(self, user):
        known = (channel for channel in self.channels.values() if channel.recipient is user)
        return next(known, None) or self.add_channel(None, user)

    def has_bot(self, channel):
        """False in a guild that has removed the bot, or that has only its commands."""
        return channel.guild is None or channel.guild.id in self.guilds

    def add_message(self, channel, author, at=None, **fields):
        message = Message(self.snowflake(at), channel, author, **fields)
        channel.messages[message.id] = message
        return message
