"""Draws a fit and a reading over a picture, and crops a picture to its table."""

import cv2
import numpy as np

from calibration.types import Array, Picture
from scorer.values.spheres import HOLES, SPHERES
from vision.yano.outputs import SPHERE_PX
from vision.yano.reader import YanoReader
from vision.yano.reading import YanoReading

_INKS = dict(
    zip(
        SPHERES,
        [
            (255,) * 3,
            (50, 50, 240),
            (20, 140, 255),
            (30, 230, 255),
            (80, 210, 60),
            (255, 140, 50),
            (240, 90, 190),
            (90,) * 3,
        ],
        strict=True,
    )
)
_GUIDE = (176, 208, 95)
_ALARM = (112, 138, 255)


def draw(reader: YanoReader, picture: Picture, reading: YanoReading | None = None) -> Picture:
    """With no reading, the holes are named. With one, the spheres are, and a hole in doubt gets a question mark."""
    canvas = picture.copy()

    def placed(places: Array) -> Array:
        return reader.in_picture(places, picture, reading.to_picture if reading else None)

    ends = placed(reader.holes[0] + np.array([(0, 0), (SPHERE_PX, 0)]))
    pen = _Pen(canvas, float(np.linalg.norm(ends[1] - ends[0])))
    pen.outline(placed(reader.circle))
    if reading is None:
        if reader.profile.rim is not None:
            pen.outline(placed(reader.window.places(reader.profile.rim)))
        for hole, at in zip(HOLES, placed(reader.holes), strict=True):
            pen.ring(at, 0.7, _INKS[hole], hole)
    elif reading.blocked or reading.trouble:
        pen.label(ends[0], "cannot read" if reading.trouble else "hand in the way", _ALARM)
    else:
        for sphere in reading.spheres:
            at = placed(reader.holes[0] + np.array(sphere.at) * SPHERE_PX)[0]
            pen.ring(at, 0.72 if sphere.hole else 0.58, _INKS[sphere.colour], sphere.colour, bold=bool(sphere.hole))
        for hole, at in zip(HOLES, placed(reader.seats), strict=True):
            if hole in reading.doubts:
                pen.ring(at, 1.0, _ALARM, "", bold=True)
                pen.label(at - (0, 1.1 * pen.sphere_px), "?", _ALARM)
    return canvas


def crop(reader: YanoReader, picture: Picture, to_picture: Array | None = None) -> Picture:
    """The table's box, with everything beyond the table blacked out."""
    bounds = reader.window.places(reader.profile.bounds)
    outline = np.round(reader.in_picture(bounds, picture, to_picture)).astype(np.int32)
    table = cv2.fillPoly(np.zeros(picture.shape[:2], np.uint8), [outline], 1)
    x, y, width, height = cv2.boundingRect(table)
    box = np.s_[y : y + max(1, height), x : x + max(1, width)]
    return cv2.bitwise_and(picture[box], picture[box], mask=table[box])


class _Pen:
    """Every stroke has a dark edge, so that it shows on any table."""

    def __init__(self, canvas: Picture, sphere_px: float) -> None:
        self._canvas, self.sphere_px = canvas, sphere_px
        self._width = max(1, round(sphere_px / 24))

    def outline(self, points: Array) -> None:
        for ink, extra in (((0, 0, 0), 2), (_GUIDE, 0)):
            cv2.polylines(
                self._canvas, [np.round(points).astype(np.int32)], True, ink, self._width + extra, cv2.LINE_AA
            )

    def ring(self, at: Array, radius: float, ink: tuple[int, ...], name: str, *, bold: bool = False) -> None:
        centre, width = np.round(at).astype(int).tolist(), self._width * (2 if bold else 1)
        for colour, extra in (((0, 0, 0), 2), (ink, 0)):
            cv2.circle(self._canvas, centre, round(radius * self.sphere_px), colour, width + extra, cv2.LINE_AA)
        if name:
            self.label(at + np.array([0, (radius + 0.4) * self.sphere_px]), name, (255, 255, 255))

    def label(self, at: Array, text: str, ink: tuple[int, ...]) -> None:
        size = max(0.38, self.sphere_px / 75)
        (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, size, 1)
        x, y = round(at[0] - width / 2), round(at[1] + height / 3)
        cv2.rectangle(self._canvas, (x - 2, y - height), (x + width + 1, y + 3), (20, 20, 20), -1)
        cv2.putText(self._canvas, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, size, ink, 1, cv2.LINE_AA)
