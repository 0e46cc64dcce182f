"""The Arduino sketch, set up for one kind of rig."""

import re
from importlib import resources

RIGS = ("presence", "colour")
LEVELS = ("low", "high")


def sketch_text(rig: str = "presence", filled: str = "low") -> str:
    """`filled` is the level of a presence sensor's pin while a sphere is in its hole."""
    text = resources.files("firmware_bridge").joinpath("holes/holes.ino").read_text(encoding="utf-8")
    for name, value in (("RIG", rig), ("FILLED_LEVEL", filled)):
        text = re.sub(rf"(?m)^(#define {name}) \w+", rf"\1 {value.upper()}", text, count=1)
    return text
