"""Finds where a board's lines cross. Chequered or ruled, a crossing looks the same after a half turn."""

import cv2
import numpy as np

from calibration.types import Array, Picture

MOST_JUNCTIONS = 250
#: How much of a crossing's contrast may change in a half turn. A T or an L changes about half.
MOST_ASYMMETRY = 0.3
#: Beside the 25th strongest, which on any board is a true crossing, a point fainter than this is grain.
FAINTEST = 0.25


def find_junctions(picture: Picture, radius_px: int) -> Array:
    """Likely crossings, strongest first, judged on discs of this radius."""
    grey = cv2.GaussianBlur(np.log(picture.astype(np.float32) + 20).mean(axis=2), (0, 0), radius_px / 4)
    asymmetry = _asymmetry(grey, radius_px)
    # A plain line is symmetric too, but has edges in one direction only.
    score = _cornerness(grey, radius_px) * np.maximum(MOST_ASYMMETRY - asymmetry, 0)
    tops = cv2.dilate(score, np.ones((3 * radius_px | 1,) * 2))
    rows, columns = np.nonzero((score >= tops) & (score > 0))
    inside = (np.minimum(rows, len(grey) - 1 - rows) > 1) & (np.minimum(columns, grey.shape[1] - 1 - columns) > 1)
    rows, columns = rows[inside], columns[inside]
    order = np.argsort(-score[rows, columns])[:MOST_JUNCTIONS]
    scores = score[rows, columns][order]
    order = order[scores >= FAINTEST * scores[:25].min(initial=np.inf)]
    rows, columns = rows[order], columns[order]
    across = parabola_top(*(-asymmetry[rows, columns + step] for step in (-1, 0, 1)))
    down = parabola_top(*(-asymmetry[rows + step, columns] for step in (-1, 0, 1)))
    return np.column_stack([columns + across, rows + down])


def parabola_top(before: Array, at: Array, after: Array) -> Array:
    """Where a peak lies between three evenly spaced samples, from -1 to 1."""
    return np.asarray(np.clip((after - before) / np.maximum(2 * (2 * at - before - after), 1e-9), -1, 1))


def _cornerness(grey: Array, radius: int) -> Array:
    """The strength of the edges in their weakest direction, less a share of the strongest."""
    dx, dy = cv2.Sobel(grey, -1, 1, 0), cv2.Sobel(grey, -1, 0, 1)
    xx, xy, yy = (cv2.GaussianBlur(product, (0, 0), 0.45 * radius) for product in (dx * dx, dx * dy, dy * dy))
    mean, spread = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    return np.asarray(np.sqrt(np.maximum(mean - spread - 0.1 * (mean + spread), 0)))


def _asymmetry(grey: Array, radius: int) -> Array:
    """For each pixel, the share of its surroundings' variance that a half turn does not keep."""
    padded = np.pad(grey, radius, mode="edge")
    odd, total, squares = (np.zeros_like(grey) for _ in range(3))
    rings = [
        (ring * radius, np.pi * k / count) for ring, count in ((0.35, 4), (0.68, 8), (1, 12)) for k in range(count)
    ]
    for reach, angle in rings:
        dx, dy = round(reach * np.cos(angle)), round(reach * np.sin(angle))
        one, other = (padded[radius + s * dy :, radius + s * dx :][: len(grey), : grey.shape[1]] for s in (1, -1))
        cv2.accumulateSquare(one - other, odd)
        even = one + other
        total += even
        cv2.accumulateSquare(even, squares)
    return np.asarray((odd + 1e-3) / (odd + np.maximum(squares - total**2 / len(rings), 0) + 1e-3))
