"""The board's own coordinates: squares from the outer corner of a1, x along the files, y along the ranks, z up."""

import numpy as np

from calibration.types import Array, Point
from scorer.values.squares import SIZE, SQUARES, coordinates

SIDE = SIZE
#: The squares whose outer corners a person can tap, anticlockwise from above.
MARK_NAMES = ("a1", "g1", "g7", "a7")
OUTLINE = ((0.0, 0.0), (7.0, 0.0), (7.0, 7.0), (0.0, 7.0))
#: The key photo's glasses and their levels.
SETUP = {"a7": 0.5, "b7": 0.5, "c7": 0.5, "d4": 0.0, "e1": 0.5, "f1": 0.5, "g1": 0.5}


def square_centre(square: str) -> Point:
    file, rank = coordinates(square)
    return file + 0.5, rank + 0.5


def centres() -> Array:
    """The centres of `SQUARES`, in order."""
    return np.array([square_centre(square) for square in SQUARES])


def crossings(first: int = 0, last: int = SIDE) -> Array:
    """Where the grid's lines `first` to `last` cross."""
    return np.array([(x, y) for x in range(first, last + 1) for y in range(first, last + 1)], float)


def outline(margin: float = 0.0) -> Array:
    """The grid's corners, pushed out by `margin` squares."""
    corners = np.array(OUTLINE)
    return np.asarray(corners + np.sign(corners - SIDE / 2) * margin)


def raised(places: Array, height: float = 0.0) -> Array:
    """Places on the board as points in space."""
    return np.column_stack([places, np.full(len(places), height)])
