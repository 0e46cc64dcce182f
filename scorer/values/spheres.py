"""Yano's spheres and holes."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum


class Colour(StrEnum):
    """Names a sphere, or the hole of that colour. There is no black hole."""

    WHITE = "white"
    RED = "red"
    ORANGE = "orange"
    YELLOW = "yellow"
    GREEN = "green"
    BLUE = "blue"
    PURPLE = "purple"
    BLACK = "black"


SPHERES = tuple(Colour)
HOLES = SPHERES[:7]
CENTRE = Colour.WHITE
RING = HOLES[1:]
VALUES: Mapping[Colour, int] = dict(zip(SPHERES, (10, 1, 2, 3, 4, 5, 0, 0), strict=True))


@dataclass(frozen=True)
class ThrowExpected:
    """What a game tells the referee about the throw that it is waiting for."""

    in_play: frozenset[Colour] = frozenset(SPHERES)
    #: False where the first rest is final, wherever the spheres lie.
    rerolls: bool = True
    #: Each set of holes whose spheres may stay on the field from the roll before.
    keepable: tuple[frozenset[Colour], ...] = ()
    #: True where strays change the score, so that a sphere on the circle's line is worth a question.
    strays_count: bool = False
