"""What the sensors say of the seven holes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from livetable.calls import Evidence
from scorer.values.spheres import HOLES, SPHERES, Colour
from scorer.wording import listed

#: Everything that one hole may hold, with None for vacant.
Maybe: TypeAlias = frozenset[Colour | None]
VACANT: Maybe = frozenset({None})
FILLED: Maybe = frozenset(SPHERES)
ANYTHING: Maybe = VACANT | FILLED


@dataclass(frozen=True)
class Holes:
    #: A hole whose sensor is faulty or distrusted is left out.
    known: Mapping[Colour, Maybe]

    @property
    def faulty(self) -> tuple[Colour, ...]:
        return tuple(hole for hole in HOLES if hole not in self.known)

    @property
    def occupied(self) -> dict[Colour, Maybe]:
        """The holes that hold something, or may."""
        return {hole: self.known[hole] for hole in HOLES if self.known.get(hole, VACANT) != VACANT}

    @property
    def evidence(self) -> Evidence:
        return {hole: self.known.get(hole, ANYTHING) for hole in HOLES}

    def without(self, holes: Iterable[Colour]) -> "Holes":
        ignored = set(holes)
        return Holes({hole: maybe for hole, maybe in self.known.items() if hole not in ignored})


def differs(before: Maybe | None, after: Maybe | None) -> bool:
    """Whether something happened in a hole. A reading that only gains or loses a runner-up is no event."""
    if before is None or after is None:
        return before is not after
    return (before == VACANT) != (after == VACANT) or before.isdisjoint(after)


def holes_named(holes: Iterable[Colour]) -> str:
    """As in "the red and green holes"."""
    among = set(holes)
    return f"the {listed([hole.value for hole in HOLES if hole in among])} hole{'s' if len(among) > 1 else ''}"
