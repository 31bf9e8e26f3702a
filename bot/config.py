"""The config: what the host sets in the environment or in `.env`."""

import codecs
import io
import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from urllib.parse import urlsplit

from dotenv.parser import parse_stream

DEFAULT_DATABASE_URL = "sqlite:///jamaica.db"
DEFAULT_HEALTH_HOST = "127.0.0.1"
DEFAULT_REQUESTS_PER_SECOND = 50
LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")
MAX_FILE_BYTES = 1_000_000
MAX_SHARDS = 100_000
MAX_GUILD_ID = 2**63 - 1
MAX_PORT = 65_535
MAX_REQUESTS_PER_SECOND = 100_000


@dataclass(frozen=True, slots=True)
class Config:
    token: str | None = field(default=None, repr=False)
    database_url: str = field(default=DEFAULT_DATABASE_URL, repr=False)
    dev_guild_id: int | None = None
    log_level: int = logging.INFO
    api_url: str | None = None
    gateway_url: str | None = None
    shard_count: int | None = None
    shard_ids: tuple[int, ...] | None = None
    health_port: int | None = None
    health_host: str = DEFAULT_HEALTH_HOST
    #: For the whole bot, over all its processes.
    requests_per_second: int = DEFAULT_REQUESTS_PER_SECOND

    @property
    def share(self) -> float:
        """This process's part of the bot's shards."""
        return len(self.shard_ids) / self.shard_count if self.shard_ids and self.shard_count else 1


class Fault(Enum):
    FILE_UNREADABLE = auto()
    FILE_TOO_BIG = auto()
    FILE_MISNAMED = auto()
    LINE = auto()
    ENCODING = auto()
    TOKEN = auto()
    DATABASE_URL = auto()
    GUILD_ID = auto()
    LOG_LEVEL = auto()
    HTTP_URL = auto()
    WEBSOCKET_URL = auto()
    NUMBER = auto()
    HOST = auto()
    SHARD_IDS = auto()
    SHARD_IDS_ALONE = auto()
    SHARD_IDS_TOO_HIGH = auto()


class ConfigError(ValueError):
    """A mistake in the variable or file called `name`.

    The faulty value is left out, so that it is never printed: any line may hold a pasted secret.
    """

    def __init__(self, fault: Fault, name: str, *, line: int = 0, most: int = 0) -> None:
        super().__init__(f"{name}: {fault.name}")
        self.fault, self.name, self.line, self.most = fault, name, line, most


def load_config(environ: Mapping[str, str], directory: Path) -> Config:
    """The environment wins over `.env` in `directory`. An empty value means the default."""
    values = _Values({**_read_file(directory / ".env"), **environ})
    token = values.token("DISCORD_TOKEN")
    # Notepad adds ".txt" when saving and Explorer hides it, so the host cannot see the mistake.
    misnamed = directory / ".env.txt"
    if token is None and misnamed.is_file() and not (directory / ".env").exists():
        raise ConfigError(Fault.FILE_MISNAMED, str(misnamed))
    shard_count = values.number("SHARD_COUNT", MAX_SHARDS)
    return Config(
        token=token,
        database_url=values.database_url("DATABASE_URL") or DEFAULT_DATABASE_URL,
        dev_guild_id=values.number("DEV_GUILD_ID", MAX_GUILD_ID, Fault.GUILD_ID),
        log_level=values.log_level("LOG_LEVEL"),
        api_url=values.url("DISCORD_API_URL", ("http", "https"), Fault.HTTP_URL),
        gateway_url=values.url("DISCORD_GATEWAY_URL", ("ws", "wss"), Fault.WEBSOCKET_URL),
        shard_count=shard_count,
        shard_ids=values.shard_ids("SHARD_IDS", shard_count),
        health_port=values.number("HEALTH_PORT", MAX_PORT),
        health_host=values.hostname("HEALTH_HOST") or DEFAULT_HEALTH_HOST,
        requests_per_second=values.number("DISCORD_REQUESTS_PER_SECOND", MAX_REQUESTS_PER_SECOND)
        or DEFAULT_REQUESTS_PER_SECOND,
    )


# Word processors curl quotes, and not always the right way round.
_QUOTES = "\"'“”„‘’「」"
_IN_QUOTES = re.compile(f"[{_QUOTES}](.*)[{_QUOTES}]")
_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff]")


class _Values:
    """Reads each kind of value. A variable that is unset or empty gives None."""

    def __init__(self, raw: Mapping[str, str]) -> None:
        self._raw = raw

    def text(self, name: str) -> str | None:
        value = _INVISIBLE.sub("", self._raw.get(name, "")).strip()
        if "\ufffd" in value:
            raise ConfigError(Fault.ENCODING, name)
        # `docker run --env-file` and cmd.exe's `set` leave the quotes on.
        quoted = _IN_QUOTES.fullmatch(value)
        return (quoted[1].strip() if quoted else value) or None

    def matching(self, name: str, pattern: str, fault: Fault) -> str | None:
        value = self.text(name)
        if value is None:
            return None
        if not (match := re.fullmatch(pattern, value, re.IGNORECASE)):
            raise ConfigError(fault, name)
        return match[1]

    def token(self, name: str) -> str | None:
        return self.matching(name, r"(?:Bot\s+)?((?a:[\w.+/=-])+)", Fault.TOKEN)

    def database_url(self, name: str) -> str | None:
        url = r"((?:sqlite|(?:jdbc:)?postgres(?:ql)?)\b\S*://.*)"
        return self.matching(name, url, Fault.DATABASE_URL)

    def hostname(self, name: str) -> str | None:
        ipv6 = r"[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*"
        return self.matching(name, rf"\[?({ipv6}|(?a:[\w.-])+)\]?", Fault.HOST)

    def log_level(self, name: str) -> int:
        level = self.matching(name, f"({'|'.join(LOG_LEVELS)}|WARN)", Fault.LOG_LEVEL)
        return logging.getLevelNamesMapping().get((level or "").upper(), logging.INFO)

    def number(self, name: str, most: int, fault: Fault = Fault.NUMBER) -> int | None:
        value = self.text(name)
        if value is None:
            return None
        if not re.fullmatch(r"\d{1,20}", value) or not 1 <= int(value) <= most:
            raise ConfigError(fault, name, most=most)
        return int(value)

    def url(self, name: str, schemes: tuple[str, ...], fault: Fault) -> str | None:
        value = self.matching(name, r"(\S+)", fault)
        if value is not None and not _is_url(value, schemes):
            raise ConfigError(fault, name)
        return value

    def shard_ids(self, name: str, count: int | None) -> tuple[int, ...] | None:
        value = self.text(name)
        if value is None:
            return None
        if count is None:
            raise ConfigError(Fault.SHARD_IDS_ALONE, name)
        ids: set[int] = set()
        for part in re.split("[,，、]", value):
            span = re.fullmatch(r"\s*(\d{1,9})\s*(?:[-–−]\s*(\d{1,9})\s*)?", part)
            if not span:
                raise ConfigError(Fault.SHARD_IDS, name)
            first, last = int(span[1]), int(span[2] or span[1])
            if first > last:
                raise ConfigError(Fault.SHARD_IDS, name)
            if last >= count:
                raise ConfigError(Fault.SHARD_IDS_TOO_HIGH, name, most=count - 1)
            ids.update(range(first, last + 1))
        return tuple(sorted(ids))


def _is_url(text: str, schemes: tuple[str, ...]) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in schemes and bool(url.hostname) and url.port != 0
    except ValueError:
        return False


def _read_bytes(path: Path) -> bytes:
    """A file that is not there is read as empty."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        return b""
    except OSError:
        if path.is_dir():  # Some people call their virtual environment `.env`.
            return b""
        raise ConfigError(Fault.FILE_UNREADABLE, str(path)) from None
    if len(data) > MAX_FILE_BYTES:
        raise ConfigError(Fault.FILE_TOO_BIG, str(path), most=MAX_FILE_BYTES)
    return data


def _read_file(path: Path) -> dict[str, str]:
    lines = re.split(r"\r*\n|\r", _INVISIBLE.sub("", _decode(_read_bytes(path))))
    values = {}
    # Use dotenv's parser directly. `dotenv_values` would skip a broken line instead of failing, and
    # would expand `${...}` inside a password.
    for name, value, original, broken in parse_stream(io.StringIO("\n".join(map(_tidy, lines)))):
        if broken or (name and (value is None or not re.fullmatch(r"[\w.-]+", name, re.ASCII))):
            # The parser counts an entry as starting at the blank lines before it.
            blank_lines = original.string.removesuffix(original.string.lstrip()).count("\n")
            raise ConfigError(Fault.LINE, str(path), line=original.line + blank_lines)
        # Skip empty values, so that `DISCORD_TOKEN=` left over from .env.example does not undo a
        # token pasted above it.
        if name and value:
            values[name.upper()] = value
    return values


def _decode(data: bytes) -> str:
    """The text of a UTF-8 or UTF-16 file.

    Bytes that cannot be decoded become U+FFFD. That is harmless in a comment, and `_Values.text`
    refuses it in a value.
    """
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if data.startswith(b"\0"):
        return data.decode("utf-16-be", "replace")
    # Windows PowerShell's `>>` appends UTF-16 to a file of any encoding. That part begins one byte
    # before the first zero byte, since an ASCII character is followed by a zero in UTF-16-LE.
    wide = data.index(b"\0") - 1 if b"\0" in data else len(data)
    return data[:wide].decode("utf-8", "replace") + data[wide:].decode("utf-16-le", "replace")


_ASSIGNMENT = re.compile(r"\s*(?:export\s+|set\s+|\$env:)?(\w+)\s*[=＝](.*)", re.IGNORECASE)
_QUOTED_VALUE = re.compile(rf"\s*[{_QUOTES}](.*?)[{_QUOTES}]\s*(?:\s#.*)?")


def _tidy(line: str) -> str:
    """Rewrite a shell's assignment (`export`, `set`, `$env:`) in dotenv's own syntax.

    A quoted value is put in single quotes and escaped, so that a Windows path keeps its
    backslashes.
    """
    if not (assignment := _ASSIGNMENT.fullmatch(line)):
        return line
    name, value = assignment.groups()
    if quoted := _QUOTED_VALUE.fullmatch(value):
        value = "'" + re.sub(r"[\\']", r"\\\g<0>", quoted[1]) + "'"
    return f"{name}={value}"
