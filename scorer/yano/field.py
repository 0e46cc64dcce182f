"""What the drawing of a Yano field takes."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from scorer.values.spheres import SPHERES, Colour


@dataclass(frozen=True, slots=True)
class Term:
    """One line of a throw's arithmetic, such as "Red in its own hole, doubled" and "2"."""

    label: str
    figure: str
    hole: Colour | None = None
    sphere: Colour | None = None


@dataclass(frozen=True, slots=True)
class FieldView:
    """The latest throw, if there is one to show, and how the field stands for the next."""

    thrown: bool = False
    player: str | None = None
    #: Filled holes only.
    holes: Mapping[Colour, Colour] = field(default_factory=dict)
    strays: tuple[Colour, ...] = ()
    terms: tuple[Term, ...] = ()
    #: What the throw is worth in this game, or None where throws have no number.
    total: int | None = None
    #: The titles of every pattern that it shows, best first.
    patterns: tuple[str, ...] = ()
    in_play: tuple[Colour, ...] = SPHERES
    #: Holes to light up, such as the Eye or the triangle to keep.
    marked: tuple[Colour, ...] = ()
    #: A throw lies on the table that this viewer may not see.
    hidden: bool = False
