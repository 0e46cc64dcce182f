"""Stand-ins for a rig at the lowest layer: a pseudo-terminal, and the readings of colour sensors."""

import os
import sys

import pytest

from firmware_bridge.protocol import Colours, Presence, encode
from scorer.values.spheres import HOLES

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")

#: Invented, but of the right order for a TCS34725 at 50 ms and 4x. None is the vacant hole, lit by the room.
LOOKS = {
    None: (260, 240, 170, 700),
    "white": (3600, 3900, 3300, 11200),
    "red": (2300, 620, 560, 3400),
    "orange": (3200, 1500, 760, 5600),
    "yellow": (3700, 3300, 1200, 8500),
    "green": (620, 1500, 800, 3000),
    "blue": (480, 900, 1700, 3200),
    "purple": (900, 680, 1100, 2700),
    "black": (70, 75, 70, 220),
}


def presence(marks):
    return Presence(0, tuple({"1": True, "0": False, "?": None}[mark] for mark in marks))


def colours(order=HOLES, **holes):
    """`order` names the hole on each channel. A hole that is given as "?" has a faulty sensor."""
    return Colours(0, tuple(None if holes.get(hole) == "?" else LOOKS[holes.get(hole)] for hole in order))


class Socket:
    """A pseudo-terminal under a name of our own, as udev would give a USB port."""

    def __init__(self, path):
        import tty

        self.path = path
        self.master, self.slave = os.openpty()
        tty.setraw(self.slave)
        path.symlink_to(os.ttyname(self.slave))

    def send(self, what):
        os.write(self.master, what if isinstance(what, bytes) else encode(what))

    def unplug(self):
        if self.path.is_symlink():
            self.path.unlink()
            os.close(self.master)
            os.close(self.slave)
