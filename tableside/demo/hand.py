"""A flat, shaded hand and arm, to lay over the picture of a virtual table."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.types import Array, Picture, Point

Shade = tuple[float, float, float]
#: Each finger's knuckle (along and across the hand), direction and length, in palm widths and radians. Thumb first.
_FINGERS = (
    (-0.2, 0.36, 0.75, 0.72),
    (0.45, 0.37, 0.16, 0.85),
    (0.5, 0.12, 0.03, 0.95),
    (0.47, -0.13, -0.1, 0.88),
    (0.38, -0.37, -0.27, 0.7),
)
#: Shading is worked out with the palm this wide, however large the picture is.
_PALM_PX = 60.0


@dataclass(frozen=True)
class Hand:
    palm: Point
    #: The way that the fingers point, in radians.
    heading: float
    width_px: float
    skin: Shade = (125, 155, 205)
    sleeve: Shade = (95, 60, 50)
    #: Where the sleeve begins, in palm widths behind the palm.
    cuff: float = 1.6
    #: How far each finger is stretched out, from about 0.2 in a fist to 1.
    fingers: tuple[float, ...] = (1, 1, 1, 1, 1)
    spread: float = 1.0
    left: bool = False
    #: The angle between hand and arm.
    wrist: float = 0.0


def hand_layer(hand: Hand, size: tuple[int, int]) -> tuple[Array, Array]:
    """The hand's colours as floats up to 255, and its opacity, for a picture of this width and height."""
    scale = min(1.0, _PALM_PX / hand.width_px)
    shape = (round(size[1] * scale), round(size[0] * scale))
    height, skin = np.zeros(shape, np.float32), np.zeros(shape, np.uint8)
    for start, end, radius, sleeved in _limbs(hand):
        for inward in np.linspace(0, 0.9, 5):  # Nested strokes build a rounded limb, and a crease where two meet.
            ends = [tuple(np.round(point * scale * 8).astype(int).tolist()) for point in (start, end)]
            width = max(1, round(2 * radius * (1 - inward) * scale))
            stroke = cv2.line(np.zeros(shape, np.uint8), ends[0], ends[1], 1, width, shift=3)
            height[(stroke > 0) & (height < 0.3 + inward)] = 0.3 + inward
            if inward == 0:
                skin[stroke > 0] = not sleeved
    shading = 0.5 + 0.5 * np.sqrt(cv2.GaussianBlur(height, (0, 0), 1.0) / 1.2)
    paint = np.array([hand.sleeve, hand.skin], np.float32)[cv2.dilate(skin, np.ones((3, 3), np.uint8)).astype(int)]
    alpha = cv2.GaussianBlur((height > 0).astype(np.float32), (0, 0), 0.6)
    return cv2.resize(paint * shading[..., None], size), np.clip(2 * cv2.resize(alpha, size) - 0.5, 0, 1)


def draw_hand(picture: Picture, hand: Hand) -> Picture:
    colour, alpha = hand_layer(hand, (picture.shape[1], picture.shape[0]))
    return cv2.blendLinear(cv2.convertScaleAbs(colour), picture, alpha, 1 - alpha)


def _limbs(hand: Hand) -> list[tuple[Array, Array, float, bool]]:
    """Each as start, end, radius and whether it is sleeve."""
    side = -1 if hand.left else 1

    def toward(angle: float) -> Array:
        return np.asarray(hand.width_px * np.array([np.cos(hand.heading + angle), np.sin(hand.heading + angle)]))

    def at(along: float, across: float) -> Array:
        point: Array = np.array(hand.palm) + along * toward(0) + across * side * toward(np.pi / 2)
        return point

    wrist, back = at(-0.55, 0), -toward(hand.wrist)
    limbs = [(wrist, wrist + 1.2 * back, 0.33, False), (wrist + 1.3 * back, wrist + 14 * back, 0.41, False)]
    limbs += [(at(-0.3, across / 2), at(0.25, across), 0.3, False) for across in (-0.2, 0, 0.2)]
    for (along, across, angle, length), stretch in zip(_FINGERS, hand.fingers, strict=True):
        knuckle = at(along, across)
        limbs.append((knuckle, knuckle + length * stretch * toward(side * angle * hand.spread), 0.115, False))
    limbs.append((wrist + hand.cuff * back, wrist + 14 * back, 0.5, True))
    return [(start, end, radius * hand.width_px, sleeved) for start, end, radius, sleeved in limbs]
