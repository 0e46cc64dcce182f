"""Naming what a colour sensor sees, from the samples that the same sensor was taught."""

import math
from collections.abc import Mapping

from firmware_bridge.protocol import Counts
from livetable.sensors.holes import ANYTHING, Maybe
from scorer.values.spheres import Colour

#: Added to every count, so that the noise of a dark reading is not taken for a hue.
_DARK_COUNTS = 30
# How far a reading may stray from its sample, in natural logs of hue and of brightness. These are reasoned, not
# measured: a sphere shades its sensor and is lit by the sensor's own lamp, while a vacant hole sees the room.
_SPHERE_SPREAD = (0.12, 0.35)
_VACANT_SPREAD = (0.30, 0.70)
#: In spreads: beyond this a sample is no match, and within this of the best it is a rival.
_NO_MATCH, _RIVAL = 1.6, 0.6
#: In spreads: what noise and flicker alone can do.
_NOISE = 0.45


def match(counts: Counts, samples: Mapping[Colour | None, Counts]) -> Maybe:
    distances = {
        name: _distance(counts, sample, _SPHERE_SPREAD if name else _VACANT_SPREAD) for name, sample in samples.items()
    }
    best = min(distances.values())
    if best > _NO_MATCH:
        return ANYTHING
    return frozenset(name for name, distance in distances.items() if distance <= best + _RIVAL)


def alike(one: Counts, other: Counts) -> bool:
    """Whether two readings could be of the same thing, lying still."""
    return _distance(one, other, _SPHERE_SPREAD) <= _NOISE


def looks_filled(counts: Counts, vacant: Counts) -> bool:
    """For a sensor that knows no sphere yet."""
    return _distance(counts, vacant, _VACANT_SPREAD) > _NOISE


def _distance(one: Counts, other: Counts, spread: tuple[float, float]) -> float:
    *colours, clear = (math.log((a + _DARK_COUNTS) / (b + _DARK_COUNTS)) for a, b in zip(one, other, strict=True))
    level = sum(colours) / 3
    hue = math.hypot(*(change - level for change in colours))
    return math.hypot(hue / spread[0], clear / spread[1])
