"""The rig's lines: `$BODY*HH`, where HH is the XOR of the body's bytes."""

import re
from dataclasses import dataclass
from functools import reduce
from operator import xor
from typing import TypeAlias

BAUD = 115200
PROTOCOL = 1
CHANNELS = 7
#: The longest true line, of seven saturated colour sensors, has 179 bytes.
MAX_LINE_BYTES = 256
_FULL_SCALE = 65535
_LINE = re.compile(rb"\$([^$*\x00-\x1f\x7f-\xff]{1,%d})\*([0-9A-Fa-f]{2})" % MAX_LINE_BYTES)
_PRESENCE = {"1": True, "0": False, "?": None}

#: Raw counts: red, green, blue, clear.
Counts: TypeAlias = tuple[int, int, int, int]


@dataclass(frozen=True)
class Hello:
    protocol: int
    version: str


@dataclass(frozen=True)
class Presence:
    number: int
    #: Whether each channel is filled, or None for a faulty sensor.
    channels: tuple[bool | None, ...]


@dataclass(frozen=True)
class Colours:
    number: int
    channels: tuple[Counts | None, ...]


State: TypeAlias = Presence | Colours
Message: TypeAlias = Hello | State


def encode(message: Message) -> bytes:
    if isinstance(message, Hello):
        body = f"TSH,{message.protocol},{message.version}"
    elif isinstance(message, Presence):
        body = f"TSP,{message.number}," + "".join("?" if on is None else str(int(on)) for on in message.channels)
    else:
        readings = ("?" if counts is None else ":".join(map(str, counts)) for counts in message.channels)
        body = f"TSC,{message.number}," + ",".join(readings)
    return b"$%s*%02X\r\n" % (body.encode("ascii"), reduce(xor, body.encode("ascii")))


class LineReader:
    """Finds the valid lines in any bytes, however they are cut up, and keeps no more than one line's worth."""

    def __init__(self) -> None:
        self._pending = b""

    def feed(self, data: bytes) -> list[Message]:
        data, messages, used = self._pending + data, [], 0
        for line in _LINE.finditer(data):
            used = line.end()
            if reduce(xor, line[1]) == int(line[2], 16) and (message := _parse(line[1].decode("ascii"))):
                messages.append(message)
        self._pending = data[max(used, len(data) - MAX_LINE_BYTES - 3) :]
        return messages


def _parse(body: str) -> Message | None:
    try:
        kind, number, rest = body.split(",", 2)
        if kind == "TSH":
            return Hello(_whole(number, 255), rest)
        if kind == "TSP" and len(rest) == CHANNELS:
            return Presence(_whole(number, 255), tuple(_PRESENCE[mark] for mark in rest))
        if kind == "TSC" and rest.count(",") == CHANNELS - 1:
            return Colours(_whole(number, 255), tuple(_counts(reading) for reading in rest.split(",")))
    except (ValueError, KeyError):
        pass  # One garbled line in 256 has a checksum that fits.
    return None


def _counts(reading: str) -> Counts | None:
    if reading == "?":
        return None
    red, green, blue, clear = (_whole(part, _FULL_SCALE) for part in reading.split(":"))
    return red, green, blue, clear


def _whole(text: str, most: int) -> int:
    if not text.isdigit() or int(text) > most:
        raise ValueError(text)
    return int(text)
