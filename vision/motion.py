"""Whether anything is moving, judged on a small copy of each frame."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.types import Array, Picture

#: The smallest thing that matters is shrunk to this many pixels across.
_THING_PX = 5.0
#: On this scale a change of light is an offset. The 40 keeps the noise of dark pixels from being magnified.
_LOG = np.round(125 * np.log((np.arange(256) + 40) / 40)).astype(np.uint8)
#: Changes wider than this many small pixels are light: a flash, a dimmer, the bands of a flickering lamp.
_LIGHT_PX = 13
#: The least change that counts, in `_LOG` steps (about 1% of brightness each).
_LEAST_CHANGE = 7.0
#: In a noisy picture it is this multiple of the change that four pixels in five stay under, up to a limit.
_NOISE_MULTIPLE = 4.0
_MOST_CHANGE = 45.0
#: A pixel may change by this share of the contrast around it, since a creeping or refocusing picture does that.
_EDGE_SHARE = 0.2
#: Noise strikes lone pixels, so a change counts only where this many of a 3x3 block share it.
_TOGETHER = 3
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class MotionSensor:
    """Watches zones of the picture, each a mask of any size with the picture's shape.

    `thing` is the width of the smallest thing that matters, as a share of the picture's width. Each zone is compared
    with how it looked when it last moved, not with the frame before, so the slowest roll is noticed in the end.
    """

    def __init__(self, zones: Sequence[Array], thing: float) -> None:
        masks = [(zone > 0).astype(np.uint8) for zone in zones]
        height, width = masks[0].shape
        x, y, w, h = cv2.boundingRect(np.maximum.reduce(masks))
        self._box = (x / width, y / height, (x + w) / width, (y + h) / height)
        scale = min(1.0, _THING_PX / (thing * width))
        self._size = (max(8, round(w * scale)), max(8, round(h * scale)))
        self._zones = [cv2.resize(m[y : y + h, x : x + w], self._size, interpolation=cv2.INTER_NEAREST) for m in masks]
        self._anchor: Array | None = None
        self._slack: Array = np.zeros(0, np.uint8)
        self._levelled: Array = np.zeros(0, np.uint8)

    def see(self, picture: Picture) -> tuple[bool, ...]:
        """For each zone, whether it has moved. The first frame counts as movement."""
        small = self._shrink(picture)
        if self._anchor is None:
            self._set_anchor(small)
            return (True,) * len(self._zones)
        changed = self._changed(small, self._anchor)
        moved = tuple(cv2.countNonZero(cv2.bitwise_and(changed, zone)) > 0 for zone in self._zones)
        if any(moved):
            # A zone that is still keeps its old look, levelled to today's light so that no seam forms around it.
            for zone, has_moved in zip(self._zones, moved, strict=True):
                if not has_moved:
                    cv2.copyTo(self._levelled, zone, small)
            self._set_anchor(small)
        return moved

    def _shrink(self, picture: Picture) -> Array:
        height, width = picture.shape[:2]
        left, top, right, bottom = self._box
        part = picture[round(top * height) : round(bottom * height), round(left * width) : round(right * width)]
        # Sampling at twice the size and then averaging costs a tenth of averaging every pixel.
        double = cv2.resize(part, (2 * self._size[0], 2 * self._size[1]), interpolation=cv2.INTER_LINEAR)
        return cv2.LUT(cv2.resize(double, self._size, interpolation=cv2.INTER_AREA), _LOG)

    def _set_anchor(self, small: Array) -> None:
        self._anchor = small
        blue, green, red = cv2.split(cv2.morphologyEx(small, cv2.MORPH_GRADIENT, _NEIGHBOURS))
        self._slack = cv2.convertScaleAbs(cv2.max(cv2.max(blue, green), red), alpha=_EDGE_SHARE)

    def _changed(self, small: Array, anchor: Array) -> Array:
        light = cv2.blur(cv2.subtract(small, anchor, dtype=cv2.CV_16S), (_LIGHT_PX, _LIGHT_PX))
        self._levelled = cv2.add(anchor, light, dtype=cv2.CV_8U)
        blue, green, red = cv2.split(cv2.absdiff(small, self._levelled))
        change = cv2.max(cv2.max(blue, green), red)
        usual = np.sort(change[::3, ::3], axis=None)
        least = min(max(_LEAST_CHANGE, _NOISE_MULTIPLE * float(usual[len(usual) * 4 // 5])), _MOST_CHANGE)
        _, changed = cv2.threshold(cv2.subtract(change, self._slack), least, 1, cv2.THRESH_BINARY)
        return cv2.threshold(cv2.boxFilter(changed, -1, (3, 3), normalize=False), _TOGETHER - 1, 1, cv2.THRESH_BINARY)[
            1
        ]
