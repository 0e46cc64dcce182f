"""Faults of the link, on a pseudo-terminal, through pyserial to the match."""

import random
import select
from contextlib import closing

import pytest

from firmware_bridge.link import SerialLink
from firmware_bridge.protocol import Hello, encode
from tests.firmware_bridge.rigs import Socket, colours, posix
from tests.livetable.sensors.bar import Bar

pytestmark = posix
CLEAR, THROW, PHANTOM = colours(), {"red": "red", "blue": "white"}, encode(colours(green="green"))


class Cabled(Bar):
    def __init__(self, folder):
        self.socket = Socket(folder / "ttyUSB0")
        super().__init__(folder / "data", SerialLink(str(folder / "ttyUSB*")))
        self.send = self._send
        self.hold(None, 0.1)

    def _send(self, what):
        self.socket.send(what)
        select.select([self.socket.slave], [], [], 5)  # The kernel passes it on in its own time.

    def replug(self):
        self.socket.unplug()
        self.hold(None, 1)
        assert "USB cable" in self.status
        self.socket = Socket(self.socket.path.with_name(self.socket.path.name + "1"))
        self.hold(None, 1)

    def close(self):
        super().close()
        self.socket.unplug()


def reset(bar):
    bar.hold(b"\xf0\x00\xff", 0.1)
    bar.hold(None, 1.5)
    bar.hold(Hello(1, "1.0"), 0.1)


def silence(bar):
    bar.hold(None, 3)
    assert "silent" in bar.status


FAULTS = {
    "reset": reset,
    "noise": lambda bar: bar.hold(random.Random(1).randbytes(500), 1),
    "half lines": lambda bar: bar.hold(PHANTOM[:-6], 1),
    "bad checksums": lambda bar: bar.hold(PHANTOM.replace(b"TSC,0", b"TSC,1"), 1),
    "endless line": lambda bar: bar.hold(b"$TSC," + b"1" * 2000, 3),
    "silence": silence,
    "replugging": Cabled.replug,
}


@pytest.fixture
def bar(tmp_path):
    with closing(Cabled(tmp_path)) as bar:
        yield bar


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_no_throw_is_lost_or_doubled_wherever_the_fault_falls(bar, fault):
    for state in (CLEAR, colours(**THROW), colours(**THROW), CLEAR, CLEAR, colours(**THROW), CLEAR):
        bar.hold(state)
        fault(bar)
    bar.hold(CLEAR)
    assert (bar.throws, bar.wall.pending, bar.status) == ([THROW, THROW], None, None)


def test_silence_is_unknown_and_never_vacant(bar):
    bar.hold(CLEAR)
    bar.hold(colours(**THROW))
    bar.hold(None, 6)
    assert (bar.throws, bar.wall.pending.stage, bar.wall.cue) == ([], "provisional", None)
    bar.hold(colours(green="green"))
    assert "dropped out" in bar.wall.pending.question
    bar.hold(CLEAR)
    assert (bar.throws, bar.wall.pending.waiting) == ([], 1)


def test_what_lies_there_at_the_start_is_not_a_throw(bar):
    bar.hold(colours(**THROW))
    assert bar.wall.cue == "clear"
    bar.hold(CLEAR)
    assert (bar.throws, bar.wall.pending) == ([], None)


def test_a_newer_protocol_is_not_guessed_at(bar):
    bar.hold(Hello(2, "9"), 0.1)
    for state in (CLEAR, colours(**THROW), CLEAR):
        bar.hold(state)
    assert (bar.throws, "protocol 2" in bar.status) == ([], True)
