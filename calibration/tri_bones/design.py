"""The face of a printed tile as shapes, in millimetres from its centre, with y downwards and its marker at the top.

Printed tiles must read for ever, so the sizes and places here are fixed.
"""

import re
from functools import cache
from math import cos, radians, sin, sqrt
from typing import NamedTuple

import cv2
import numpy as np

from calibration.types import Array
from scorer.values.tri_bones_set import FACES
from scorer.values.tri_bones_symbols import DRAWINGS

EDGE_MM = 90.0
INRADIUS_MM = EDGE_MM / (2 * sqrt(3))
CORNERS_MM = np.array([(0, -2 * INRADIUS_MM), (EDGE_MM / 2, INRADIUS_MM), (-EDGE_MM / 2, INRADIUS_MM)])
#: How far the base is turned, clockwise, to become each side of a face.
SIDE_TURNS_DEG = (120, 240, 0)

#: Each symbol stands in an arch on its edge, so that two that match join into one shape.
ARCH_RADIUS_MM = 10.75
SYMBOL_CENTRE_MM = (0.0, INRADIUS_MM - 12.0)
SYMBOL_MM_PER_UNIT = 0.2

#: An ArUco marker of 4x4 bits and a border. Standing on its point, it is the largest that fits beside the arches.
MARKER_DICTIONARY = cv2.aruco.DICT_4X4_100
MARKER_CELLS = 6
MARKER_MM = 17.4
MARKER_CENTRE_MM = (0.0, -25.5)

WHITE = "#ffffff"
BLACK = "#000000"
CARVING = "#d8c9a8"
CURVE_STEPS = 10


class Shape(NamedTuple):
    points: Array
    colour: str
    #: A line of this width with round ends, or a filled polygon if 0.
    width_mm: float = 0


def turned(points: Array, degrees: float) -> Array:
    """Clockwise about the origin."""
    c, s = cos(radians(degrees)), sin(radians(degrees))
    result: Array = np.asarray(points, float) @ np.array([[c, s], [-s, c]])
    return result


def on_marker(cells: Array) -> Array:
    """Where points of the marker lie on the tile, given in its cells from its top left corner."""
    return np.asarray(turned((np.asarray(cells) / MARKER_CELLS - 0.5) * MARKER_MM, 45) + MARKER_CENTRE_MM)


def on_symbol(units: Array, side: int) -> Array:
    """Where points of a symbol's drawing lie on the tile."""
    return turned(np.asarray(units) * SYMBOL_MM_PER_UNIT + SYMBOL_CENTRE_MM, SIDE_TURNS_DEG[side])


@cache
def marker_bits(number: int) -> Array:
    """True where a cell is white."""
    dictionary = cv2.aruco.getPredefinedDictionary(MARKER_DICTIONARY)
    return np.asarray(cv2.aruco.generateImageMarker(dictionary, number, MARKER_CELLS) > 0)


def tile_shapes(number: int) -> list[Shape]:
    """Everything that is printed on this tile, bottom layer first."""
    arches = [shape for side, name in enumerate(FACES[number]) for shape in arch_shapes(name, side)]
    return [*arches, *_carvings(), *_marker_shapes(number)]


@cache
def arch_shapes(name: str, side: int) -> tuple[Shape, ...]:
    symbol = DRAWINGS[name]
    dome = _circle(SYMBOL_CENTRE_MM, ARCH_RADIUS_MM, np.linspace(180, 360, 37))
    arch = np.vstack([(-ARCH_RADIUS_MM, INRADIUS_MM), dome, (ARCH_RADIUS_MM, INRADIUS_MM)])
    drawing = [
        Shape(on_symbol(line, side), WHITE if stroke.white else symbol.colour, stroke.width * SYMBOL_MM_PER_UNIT)
        for stroke in symbol.strokes
        for line in _flattened(stroke.path)
    ]
    return (Shape(turned(arch, SIDE_TURNS_DEG[side]), symbol.colour), *drawing)


def _circle(centre: tuple[float, float], radius: float, degrees: Array) -> Array:
    angles = np.radians(degrees)
    return np.asarray(np.column_stack([np.cos(angles), np.sin(angles)]) * radius + centre)


def _carvings() -> list[Shape]:
    """The ring-and-dot of old bone gaming pieces, in the two corners that have no marker."""
    all_round = np.linspace(0, 360, 41)
    shapes = []
    for degrees in (120, 240):
        for centre, radius, width in ((-28, 6.2, 0.7), (-28, 3.8, 0.7), (-28, 1.6, 0), (-38, 1.3, 0), (-42.3, 0.8, 0)):
            shapes.append(Shape(turned(_circle((0, centre), radius, all_round), degrees), CARVING, width))
    return shapes


def _marker_shapes(number: int) -> list[Shape]:
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    overlapping = square * 1.02 - 0.01  # Or viewers would show hairlines between white cells.
    whites = [Shape(on_marker(overlapping + at[::-1]), WHITE) for at in np.argwhere(marker_bits(number))]
    return [Shape(on_marker(square * MARKER_CELLS), BLACK), *whites]


def _flattened(path: str) -> list[Array]:
    """An SVG path as polylines."""
    lines: list[list[Array]] = []
    for command, numbers in re.findall(r"([MLQC])([^A-Z]+)", path):
        points = np.array(re.split(r"[ ,]+", numbers.strip()), float).reshape(-1, 2)
        if command == "M":
            lines.append([points[0]])
        elif command == "L":
            lines[-1].append(points[0])
        else:
            lines[-1].extend(_bezier(np.vstack([lines[-1][-1], points])))
    return [np.array(line) for line in lines]


def _bezier(controls: Array) -> Array:
    t = np.linspace(0, 1, CURVE_STEPS + 1)[1:, None, None]
    points: Array = controls[None]
    while points.shape[1] > 1:
        points = points[:, :-1] * (1 - t) + points[:, 1:] * t
    return points[:, 0]
