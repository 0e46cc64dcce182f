"""Picks a regular grid out of all the points that look like crossings."""

from collections.abc import Iterator
from itertools import combinations, product

import cv2
import numpy as np

from calibration.types import Array

SEEDS = 40
#: How far from where its neighbours put it a crossing may lie, in squares.
TOLERANCE = 0.13
#: Glare or a stain may hide a few of the 36.
LEAST_FOUND = 27

Lattice = dict[tuple[int, int], int]


def largest_lattice(points: Array) -> tuple[Array, Array]:
    """Whole-number coordinates and pixels of the largest regular grid among the points. Both may be empty."""
    best: Lattice = {}
    for seed in range(min(SEEDS, len(points))):
        if len(best) >= LEAST_FOUND and seed in best.values():
            continue
        for cell in _cells(points, seed):
            best = max(best, _grown(points, cell), key=len)
    places, pixels = np.array(list(best), int).reshape(-1, 2), points[list(best.values())]
    return (_squared(places), pixels) if best else (places, pixels)


def _cells(points: Array, seed: int) -> Iterator[Lattice]:
    """Parallelograms of near neighbours with a corner at the seed."""
    ways = points - points[seed]
    lengths = np.linalg.norm(ways, axis=1)
    for one, other in combinations(np.argsort(lengths)[1:7], 2):
        short, long = sorted(lengths[[one, other]])
        if long > 2.2 * short or abs(ways[one] @ ways[other]) > 0.65 * short * long:
            continue
        misses = np.linalg.norm(ways - ways[one] - ways[other], axis=1)
        if misses.min() < TOLERANCE * short:
            yield {(0, 0): seed, (1, 0): int(one), (0, 1): int(other), (1, 1): int(misses.argmin())}


def _grown(points: Array, lattice: Lattice) -> Lattice:
    for _ in range(12):
        known = np.array(list(lattice), float)
        warp = cv2.findHomography(known, points[list(lattice.values())])[0]
        if warp is None or abs(np.linalg.det(warp)) < 1e-9:
            break
        rim = {(x + dx, y + dy) for x, y in lattice for dx, dy in product((-1, 0, 1), repeat=2)} - set(lattice)
        places = cv2.perspectiveTransform(points[None], np.linalg.inv(warp))[0].clip(-99, 99)
        misses = np.linalg.norm(places - np.rint(places), axis=1)
        found = {
            (round(places[k, 0]), round(places[k, 1])): int(k) for k in np.argsort(-misses) if misses[k] < TOLERANCE
        }
        if not rim & set(found):
            break
        lattice = lattice | {place: found[place] for place in rim & set(found)}
    return lattice


def _squared(places: Array) -> Array:
    """A lattice grown along a diagonal is sheared: choose the axes in which it is most compact."""
    shears = [
        np.array(m)
        for m in ([[1, 0], [0, 1]], [[1, 1], [0, 1]], [[1, -1], [0, 1]], [[1, 0], [1, 1]], [[1, 0], [-1, 1]])
    ]
    return np.asarray(min((places @ shear for shear in shears), key=lambda sheared: sheared.var(axis=0).sum()))
