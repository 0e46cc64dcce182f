"""The broker's address, and each table's topics."""

from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit

from scorer.actions import LONGEST_NAME
from scorer.values.errors import TablesideError

ROOT = "tableside"
LEAVES = ("status", "state", "event")
_PORTS = {"mqtt": 1883, "mqtts": 8883}


class VenueError(TablesideError):
    """The table cannot join a venue as it is set up."""


@dataclass(frozen=True)
class Broker:
    host: str
    port: int
    tls: bool = False
    user: str | None = field(default=None, repr=False)
    password: str | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def read_broker(url: str) -> Broker:
    """The error never repeats the address, which may hold a password."""
    wrong = VenueError("the broker's address must be like mqtt://HOST:PORT, with any password percent-encoded")
    try:
        parts = urlsplit(url if "://" in url else f"mqtt://{url}")
        port = _PORTS[parts.scheme] if parts.port is None else parts.port
        host = (parts.hostname or "").encode("idna").decode()
    except (ValueError, KeyError):
        raise wrong from None
    if parts.scheme not in _PORTS or not host or not port or parts.path.strip("/") or parts.query or parts.fragment:
        raise wrong
    user, password = (text and unquote(text) for text in (parts.username, parts.password))
    return Broker(host, port, parts.scheme == "mqtts", user, password)


def check_table_name(name: str | None) -> str:
    if not name:
        raise VenueError("a table on a broker needs a name of its own; give it one with --name")
    if len(name) > LONGEST_NAME:
        raise VenueError(f"a table's name may have at most {LONGEST_NAME} characters")
    return name


def topic(table: str, leaf: str) -> str:
    """A name is one level of the topic, whatever is in it."""
    level = (c if c.isprintable() and c not in "/+#%" else quote(c, safe="", errors="replace") for c in table)
    return f"{ROOT}/{''.join(level)}/{leaf}"


def read_topic(text: str) -> tuple[str, str] | None:
    """The table's name and the leaf."""
    match text.split("/"):
        case [root, level, leaf] if root == ROOT and leaf in LEAVES and 0 < len(unquote(level)) <= LONGEST_NAME:
            return unquote(level), leaf
    return None
