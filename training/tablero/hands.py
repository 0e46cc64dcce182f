"""Random hands and arms, as limbs for the tracer. Lengths are in squares."""

from typing import Any

import numpy as np
from numpy.random import Generator

from calibration.types import Array, Point
from training.tablero.surfaces import any_colour


def random_hand(rng: Generator, palm: Point, heading: float) -> Array:
    """A hand with its palm over a place, its fingers pointing along `heading` (radians), open or curled."""
    u = rng.uniform
    skin = np.array([0.42, 0.58, 1]) ** u(0.7, 1.7) * np.exp(u(-2.6, -0.25))
    sleeve = any_colour(rng) * u(0.2, 1)
    cuff, rise = -rng.choice([u(1, 2), u(2, 5)]), u(0, 0.3)
    limbs: list[tuple[Any, ...]] = [
        ((-0.8, 0, 0), (cuff, 0, -cuff * rise), 0.44, 0.44 - 0.05 * cuff, skin),
        ((cuff - 0.5, 0, -cuff * rise), (-12, u(-2, 2), min(12 * rise, 2)), 0.6 - 0.04 * cuff, 0.95, sleeve),
    ]
    curl, fan = rng.choice([u(0, 0.3), u(0, 1.2)]), u(0, 0.22)
    for finger, length in enumerate((0.48, 0.58, 0.62, 0.56, 0.5)):
        side = finger - 1.5
        joint = np.array([0.65, side * 0.33, 0] if finger < 4 else [-0.1, 0.75, -0.1])
        limbs.append(((-0.7, side * 0.1, 0), tuple(joint), 0.36, 0.23, skin))
        splay = side * fan + (0.4 if finger == 4 else 0)
        for knuckle in range(1, 4 if finger < 4 else 3):
            droop = curl * knuckle * u(0.6, 1)
            run = np.array([np.cos(splay) * np.cos(droop), np.sin(splay) * np.cos(droop), -np.sin(droop)])
            end = joint + run * length * (1.1 - 0.15 * knuckle)
            limbs.append((tuple(joint), tuple(end), 0.19 - 0.015 * knuckle, 0.175 - 0.015 * knuckle, skin))
            joint = end
    size, hand = u(0.8, 1.25), rng.choice([-1, 1])
    cos, sin = np.cos(heading), np.sin(heading)
    pose = size * np.array([[cos, -sin * hand, 0], [sin, cos * hand, 0], [0, 0, 1]])
    origin = np.array([*palm, u(0.5, 2)])
    rows = [
        np.r_[origin + pose @ start, pose @ np.subtract(end, start), size * first, size * (last - first), colour]
        for start, end, first, last, colour in limbs
    ]
    return np.array(rows)
