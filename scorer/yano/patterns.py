"""The patterns that a throw can show."""

from dataclasses import dataclass
from itertools import pairwise

from scorer.options import Option, Options
from scorer.values.spheres import HOLES, RING, VALUES, Colour
from scorer.yano.throws import Throw

RUNS = Option(
    "runs", "A run's values", "any", {"any": "Rise or fall by any steps", "consecutive": "Go in steps of 1"}, rare=True
)


@dataclass(frozen=True)
class Pattern:
    title: str
    points: int


DOUBLE = Pattern("Double", 1)
RUN = Pattern("Run", 2)
DOUBLE_DOUBLE = Pattern("Double-double", 3)
TRIAD = Pattern("Triad", 5)
BRILLIANT = Pattern("Brilliant", 8)
QUAD = Pattern("Quad", 10)
UNNATURAL = Pattern("Unnatural", 20)
NATURAL = Pattern("Natural", 50)
PATTERNS = (DOUBLE, RUN, DOUBLE_DOUBLE, TRIAD, BRILLIANT, QUAD, UNNATURAL, NATURAL)

_BY_SPHERES_AT_HOME = {1: DOUBLE, 2: DOUBLE_DOUBLE, 3: TRIAD, 4: QUAD, 5: QUAD, 6: QUAD, 7: NATURAL}
#: Every longer run holds a run of three, so these are all that need looking at.
_NEIGHBOURS = tuple(tuple(RING[(first + step) % len(RING)] for step in range(3)) for first in range(len(RING)))


def patterns_of(throw: Throw, options: Options) -> tuple[Pattern, ...]:
    """Best first."""
    at_home = throw.at_home
    runs = [holes for holes in _NEIGHBOURS if _is_run(throw, holes, options["runs"] == "consecutive")]
    found = [_BY_SPHERES_AT_HOME[len(at_home)]] if at_home else []
    if runs:
        found.append(RUN)
    if any(set(holes) <= set(at_home) for holes in runs):
        found.append(BRILLIANT)
    if len(throw.holes) == len(HOLES) and throw.black_hole is None and not at_home:
        found.append(UNNATURAL)
    return tuple(sorted(found, key=lambda pattern: -pattern.points))


def _is_run(throw: Throw, holes: tuple[Colour, ...], consecutive: bool) -> bool:
    spheres = [throw.holes.get(hole, Colour.BLACK) for hole in holes]
    if Colour.BLACK in spheres:
        return False
    steps = {VALUES[after] - VALUES[before] for before, after in pairwise(spheres)}
    return steps in ({1}, {-1}) if consecutive else min(steps) > 0 or max(steps) < 0
