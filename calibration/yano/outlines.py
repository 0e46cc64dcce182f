"""Traces the circle and the rim around the holes, as closed paths through an unrolled picture."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.document import CalibrationError
from calibration.types import Array, Picture
from calibration.yano.holes import field_axes

_ANGLES = np.linspace(0, 2 * np.pi, 240, endpoint=False)
_WAYS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], 1)
#: The least contrast, as a difference of log levels, that counts as a line and as an edge.
_LINE_CONTRAST = 0.07
_EDGE_CONTRAST = 0.1


@dataclass(frozen=True)
class _Loop:
    points: Array
    radius: float
    #: The share of its visible length that has the contrast, and its median contrast.
    support: float
    contrast: float
    visible: float


class _Unrolled:
    """The picture by angle (rows) and by the logarithm of distance from the holes, in hole spacings (columns)."""

    def __init__(self, picture: Picture, holes: Array, nearest: float, furthest: float, step: float) -> None:
        self.radii = np.exp(np.arange(np.log(nearest), np.log(furthest), step))
        ways = _WAYS @ field_axes(holes).T
        self.points = (holes.mean(0) + ways[:, None] * self.radii[None, :, None]).astype(np.float32)
        self.visible = ((self.points > 1) & (self.points < np.array(picture.shape[1::-1]) - 2)).all(2)
        smooth = cv2.GaussianBlur(picture.astype(np.float32), (0, 0), 0.5 + np.linalg.norm(ways[0]) / 200)
        unrolled = cv2.remap(smooth, self.points, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        self.levels = np.log(unrolled + 16)

    def beside(self, columns: int) -> Array:
        return self.levels[:, np.clip(np.arange(len(self.radii)) + columns, 0, len(self.radii) - 1)]

    def loops(self, contrast: Array, least: float, stride: int, count: int) -> Iterator[_Loop]:
        """The best closed paths, best first, each moving at most `stride` columns a row."""
        reward = np.where(self.visible, np.minimum(contrast / least, 1) + 0.4 * np.tanh(contrast / least / 5), 0.45)
        rows, columns = np.arange(len(_ANGLES)), np.arange(len(self.radii))
        for _ in range(count):
            path = _best_path(reward, stride)
            seen = self.visible[rows, path]
            found = contrast[rows, path][seen]
            if seen.any():
                radius = float(np.median(self.radii[path]))
                yield _Loop(self.points[rows, path], radius, (found > least).mean(), np.median(found), seen.mean())
            reward[np.abs(columns - path[:, None]) <= 5] = 0


def _best_path(reward: Array, stride: int) -> Array:
    """Dynamic programming over two laps, of which the middle is kept, so that the ends meet."""
    rows, columns = reward.shape
    moves = np.arange(-stride, stride + 1)
    sources = np.clip(np.arange(columns) + moves[:, None], 0, columns - 1)
    toll = 0.12 / stride * np.abs(moves)[:, None] ** 1.5
    total, came = np.zeros(columns), []
    for row in range(2 * rows):
        options = total[sources] - toll
        came.append(sources[options.argmax(0), np.arange(columns)])
        total = options.max(0) + reward[row % rows]
    path = [int(total.argmax())]
    for step in came[:0:-1]:
        path.append(step[path[-1]])
    return np.roll(path[::-1][rows // 2 : rows // 2 + rows], rows // 2)


def trace_circle(empty: Picture, holes: Array) -> Array:
    """The innermost clear line that closes round the holes and is nearly an ellipse, dark or light."""
    unrolled = _Unrolled(empty, holes, 1.2, 5.5, 0.006)
    loops = []
    for sign in (1, -1):
        sides = [[sign * (unrolled.beside(w * way) - unrolled.levels).mean(2) for way in (1, -1)] for w in (3, 5, 8)]
        ridge = np.max(np.min(sides, axis=1), axis=0)
        loops += list(unrolled.loops(np.maximum(ridge, 0), _LINE_CONTRAST, 1, 4))
    circles = [loop for loop in loops if loop.support > 0.72 and loop.visible > 0.5 and _is_round(loop.points, holes)]
    if not circles:
        raise CalibrationError("found the seven holes but no circle round them; draw it bolder, or mark it by hand")
    clear = [loop for loop in circles if loop.contrast > min(0.2, 0.4 * max(each.contrast for each in circles))]
    innermost = min(loop.radius for loop in clear)
    # A sharpening camera puts a pale halo beside a dark line, so the boldest of close neighbours is the line.
    circle = max((loop for loop in clear if loop.radius < 1.1 * innermost), key=lambda loop: loop.contrast)
    if circle.visible < 0.97:
        raise CalibrationError("the circle runs out of the picture; move the camera back until all of it shows")
    return _smoothed(circle.points)[::4]


def _is_round(points: Array, holes: Array) -> bool:
    ellipse = ellipse_through(points, 360)
    size = np.linalg.norm(ellipse - ellipse.mean(0), axis=1).mean()
    miss = np.linalg.norm(points[:, None] - ellipse, axis=2).min(1)
    return bool(np.percentile(miss, 85) < 0.04 * size and np.linalg.norm(ellipse.mean(0) - holes[0]) < 0.35 * size)


def ellipse_through(points: Array, count: int = 60) -> Array:
    centre, widths, degrees = cv2.fitEllipseDirect(points.astype(np.float32))
    angles, turn = np.linspace(0, 2 * np.pi, count, endpoint=False), cv2.getRotationMatrix2D((0, 0), -degrees, 1)
    outline: Array = centre + (np.stack([np.cos(angles), np.sin(angles)], 1) * widths / 2) @ turn[:, :2].T
    return outline


def _smoothed(points: Array) -> Array:
    """Keeps a freehand circle's shape and drops the steps of the path."""
    waves = np.fft.rfft(points, axis=0)
    waves[11:] = 0
    return np.fft.irfft(waves, len(points), axis=0)


def trace_rim(empty: Picture, holes: Array, circle: Array) -> Array | None:
    """The boldest edge that closes round the circle, if it is convex and stands out from the table's grain."""
    on_field = np.linalg.solve(field_axes(holes), (circle - holes.mean(0)).T)
    reach = np.interp(_ANGLES, np.arctan2(*on_field[::-1]), np.hypot(*on_field), period=2 * np.pi)
    unrolled = _Unrolled(empty, holes, reach.min() * 1.1, reach.max() * 3.5, 0.008)
    edge = np.linalg.norm(unrolled.beside(2) - unrolled.beside(-2), axis=2) / np.sqrt(3)
    edge[unrolled.radii < 1.15 * reach[:, None]] = 0
    least = max(_EDGE_CONTRAST, 2.5 * float(np.median(edge[unrolled.visible])))
    for loop in unrolled.loops(edge, least, stride=4, count=1):
        hull = cv2.convexHull(loop.points)
        convex = cv2.contourArea(loop.points) > 0.93 * cv2.contourArea(hull)
        if convex and loop.support > 0.8 and loop.visible > 0.6 and loop.contrast > 1.7 * least:
            return cv2.approxPolyDP(hull, 1.0, closed=True).reshape(-1, 2).astype(float)
    return None
