"""The options after the `?` of a PostgreSQL URL.

Providers write them for libpq, Prisma, JDBC or SQLAlchemy. asyncpg knows some of libpq's, and would
send all the others to the server as settings, which the server would refuse.
"""

import os
import re
from dataclasses import dataclass
from urllib.parse import parse_qsl

from bot.store.engine.errors import BadOption, BadUrl
from bot.store.engine.migrate import quoted

MAX_OPTIONS = 32
CONNECT_TIMEOUT = 10
MAX_CONNECT_TIMEOUT = 3600
_MAX_NAME_BYTES = 63

_TLS_DETAILS = {"sslcert", "sslkey", "sslpassword", "sslrootcert", "sslcrl"} | {
    f"ssl_{end}_protocol_version" for end in ("min", "max")
}
_FOR_ASYNCPG = _TLS_DETAILS | {
    *("host", "port", "dbname", "database", "user", "password", "passfile", "service"),
    *("sslnegotiation", "target_session_attrs", "krbsrvname", "gsslib"),
}
#: Options of other clients. Some poolers would drop them in silence, so they are never sent.
_FOR_OTHERS = {
    *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count", "hostaddr"),
    *("tcp_user_timeout", "load_balance_hosts", "fallback_application_name", "require_auth"),
    *("requirepeer", "sslsni", "sslcompression", "uselibpqcompat", "supa", "workaround"),
    *("connection_limit", "pool_timeout", "socket_timeout"),
}

#: From the weakest to the strictest.
_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
_SWITCH = {"true": True, "1": True, "false": False, "0": False}
_SPELLINGS = {mode: mode for mode in _MODES} | {"no-verify": "require"}
_ON_OR_OFF = {word: "require" if on else "disable" for word, on in _SWITCH.items()}
#: For each option that bears on TLS, the least `sslmode` that each of its values asks for.
_DEMANDS: dict[str, dict[str, str] | dict[str, str | None]] = {
    "sslmode": _SPELLINGS,
    "ssl": _SPELLINGS | _ON_OR_OFF,
    "requiressl": {"1": "require", "0": None},
    "sslaccept": {"strict": "verify-full", "accept_invalid_certs": None},
    # asyncpg can do neither of these, but whoever requires them does not want plain text.
    "channel_binding": {"require": "require", "prefer": None, "disable": None},
    "gssencmode": {"require": "require", "prefer": None, "disable": None},
}
_SEARCH_PATH_FLAG = re.compile(r"(?:^|\s)(?:-c\s*|--)search_path=((?:\\.|\S)+)")


@dataclass(frozen=True)
class Options:
    for_asyncpg: dict[str, str]
    #: The rest, which are offered to the server as settings.
    for_server: dict[str, str]
    ignored: tuple[str, ...]
    connect_timeout: int
    #: Whether the URL says that there is a pooler.
    pooled: bool
    #: Whether to verify the server against the system's root certificates.
    system_roots: bool
    #: The schema to create if it is missing.
    schema: str | None
    search_path: str | None


def read_options(query: str) -> Options:
    pairs = _pairs(query)
    given = dict(pairs)
    ignored = [name for name in given if name in _FOR_OTHERS]
    for name in ("channel_binding", "gssencmode"):
        if given.get(name, "disable") != "disable":
            ignored.append(name)
    if given.get("sslaccept") == "accept_invalid_certs":
        ignored.append("sslaccept")
    for_asyncpg = {name: value for name, value in given.items() if name in _FOR_ASYNCPG}
    system_roots = _uses_system_roots(given)
    if mode := _sslmode([*pairs, ("sslmode", "verify-full")] if system_roots else pairs):
        for_asyncpg["sslmode"] = mode

    rest = {n: v for n, v in given.items() if n not in {*_FOR_ASYNCPG, *_FOR_OTHERS, *_DEMANDS}}
    timeout, pooled = _take_timeout(rest), _take_pooled(rest)
    schema, search_path = rest.pop("schema", None), _take_search_path(rest)
    if schema and len(schema.encode(errors="replace")) > _MAX_NAME_BYTES:
        raise BadOption("schema")
    for name in rest:
        # Ignoring a misspelt `sslmode` would send the password in plain text.
        if re.search("ssl|tls", name, re.IGNORECASE):
            raise BadOption(name)
    return Options(
        for_asyncpg=for_asyncpg,
        for_server=rest,
        ignored=tuple(ignored),
        connect_timeout=timeout,
        pooled=pooled,
        system_roots=system_roots,
        schema=schema,
        search_path=quoted(schema) if schema else search_path,
    )


def _pairs(query: str) -> list[tuple[str, str]]:
    try:
        pairs = parse_qsl(query.strip("&"), strict_parsing=True, max_num_fields=MAX_OPTIONS)
    except ValueError:
        raise BadUrl("postgres") from None
    for name, value in pairs:
        if not re.fullmatch(rf"[\w.-]{{1,{_MAX_NAME_BYTES}}}", name, re.ASCII):
            raise BadUrl("postgres")
        if "\0" in value:
            raise BadOption(name)
    return pairs


def _sslmode(pairs: list[tuple[str, str]]) -> str | None:
    """The strictest mode that any option asks for."""
    modes = []
    for name, value in pairs:
        if name in _DEMANDS:
            if value.lower() not in _DEMANDS[name]:
                raise BadOption(name)
            if mode := _DEMANDS[name][value.lower()]:
                modes.append(mode)
    # A mode that we add to the URL would override this variable, which may be stricter.
    if modes and "sslmode" not in dict(pairs) and os.environ.get("PGSSLMODE") in _MODES:
        modes.append(os.environ["PGSSLMODE"])
    return max(modes, key=_MODES.index, default=None)


def _uses_system_roots(given: dict[str, str]) -> bool:
    default = "system" if given.get("sslaccept") == "strict" else None
    if given.get("sslrootcert", default) != "system":
        return False
    # asyncpg would pass over these when it uses the system's roots.
    for name in given:
        if name in _TLS_DETAILS and name != "sslrootcert":
            raise BadOption(name)
    return True


def _take_timeout(rest: dict[str, str]) -> int:
    text = rest.pop("connect_timeout", str(CONNECT_TIMEOUT))
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise BadOption("connect_timeout")
    # To libpq, zero means no limit.
    return min(int(text) or MAX_CONNECT_TIMEOUT, MAX_CONNECT_TIMEOUT)


def _take_pooled(rest: dict[str, str]) -> bool:
    pooled = _SWITCH.get(rest.pop("pgbouncer", "false").lower())
    if pooled is None:
        raise BadOption("pgbouncer")
    # Other clients are told of a pooler by turning their prepared statements off.
    for name in ("statement_cache_size", "prepared_statement_cache_size", "prepareThreshold"):
        if rest.get(name) == "0":
            del rest[name]
            pooled = True
    return pooled


def _take_search_path(rest: dict[str, str]) -> str | None:
    """Jamaica sets this itself, since PgBouncer refuses it as a setting."""
    path = None
    if flags := _SEARCH_PATH_FLAG.findall(rest.get("options", "")):
        path = re.sub(r"\\(.)", r"\1", flags[-1])
        if others := _SEARCH_PATH_FLAG.sub("", rest.pop("options")).strip():
            rest["options"] = others
    return rest.pop("search_path", rest.pop("currentSchema", path))
