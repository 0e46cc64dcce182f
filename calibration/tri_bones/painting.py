"""A tile's face as a picture, for the reader to compare with and for the virtual table to lay."""

from collections.abc import Iterable

import cv2
import numpy as np

from calibration.tri_bones.design import Shape
from calibration.types import Array, Picture

#: A painting is a square of this width about the tile's centre.
CANVAS_MM = 108
#: OpenCV fills up to half a pixel too wide, so shapes are painted this finely and then shrunk.
FINE_PX_PER_MM = 8
_SHIFT = 4


def canvas_from_tile(px_per_mm: float) -> Array:
    """The 3x3 matrix from millimetres on the tile to pixels of a painting."""
    middle = (round(CANVAS_MM * px_per_mm) - 1) / 2
    return np.array([[px_per_mm, 0, middle], [0, px_per_mm, middle], [0, 0, 1]])


def paint(shapes: Iterable[Shape], px_per_mm: float) -> Picture:
    """These shapes on white paper."""
    fine = np.full((CANVAS_MM * FINE_PX_PER_MM,) * 2 + (3,), 255, np.uint8)
    middle = canvas_from_tile(FINE_PX_PER_MM)[0, 2]
    for shape in shapes:
        points = np.rint((shape.points * FINE_PX_PER_MM + middle) * (1 << _SHIFT)).astype(np.int32)
        colour = tuple(bytes.fromhex(shape.colour[1:]))[::-1]
        if shape.width_mm:
            cv2.polylines(fine, [points], False, colour, round(shape.width_mm * FINE_PX_PER_MM), shift=_SHIFT)
        else:
            cv2.fillPoly(fine, [points], colour, shift=_SHIFT)
    return cv2.resize(fine, (round(CANVAS_MM * px_per_mm),) * 2, interpolation=cv2.INTER_AREA)
