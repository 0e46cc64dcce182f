"""Sensors that never change while the table does."""

from collections import Counter
from collections.abc import Iterable

from livetable.sensors.holes import Holes, Maybe, differs
from scorer.values.spheres import Colour

#: Once may be a sphere left behind, or the camera's mistake.
_STRIKES = 2


class StuckSensors:
    """A sensor is stuck once it has been caught out twice without changing, and is trusted again when it changes."""

    def __init__(self) -> None:
        self._strikes: Counter[Colour] = Counter()
        self._last: dict[Colour, Maybe] = {}

    @property
    def holes(self) -> frozenset[Colour]:
        return frozenset(hole for hole, strikes in self._strikes.items() if strikes >= _STRIKES)

    def follow(self, holes: Holes) -> None:
        for hole, maybe in holes.known.items():
            if differs(self._last.get(hole), maybe):
                del self._strikes[hole]
            self._last[hole] = maybe

    def caught_out(self, holes: Iterable[Colour]) -> None:
        self._strikes.update(holes)
