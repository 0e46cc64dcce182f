"""How spheres roll on the virtual Yano table. Lengths are radii from the centre hole; y runs to the thrower."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.random import Generator

from calibration.types import Array
from scorer.values.spheres import HOLES, Colour

CIRCLE = 11.0
RIM = 17.0
_SPACING = 4.6
_TURNS = np.arange(6) * np.pi / 3 - np.pi / 2
HOLE_PLACES: Mapping[Colour, Array] = dict(
    zip(HOLES, np.vstack([(0, 0), _SPACING * np.stack([np.cos(_TURNS), np.sin(_TURNS)], 1)]), strict=True)
)
STEP_S = 1 / 60
_BRAKING = 11.0
#: The field is slightly dished, as a good one is, so that most spheres end near the holes.
_DISH = 1.0
_FALLS_BELOW_SPEED = 13.0
_LIP = 1.35
_BOUNCE = 0.6

#: Where each sphere on the table is.
Layout = Mapping[Colour, Array]


def holes_of(layout: Layout) -> dict[Colour, Colour]:
    return {h: s for h, hole in HOLE_PLACES.items() for s, at in layout.items() if np.allclose(at, hole, atol=0.05)}


def outside_of(layout: Layout) -> list[Colour]:
    return [sphere for sphere, at in layout.items() if np.hypot(*at) > CIRCLE]


def roll(rng: Generator, lying: Layout, thrown: Sequence[Colour]) -> list[Layout]:
    """Every step of a roll from the near rim, among the spheres that lie there, until all are at rest."""
    names = [*lying, *thrown]
    starts = [(2.1 * (k % 4 - 1.5), RIM - 1.3 - 2.1 * (k // 4)) for k in rng.permutation(8)[: len(thrown)]]
    places = np.array([*lying.values(), *starts], float)
    aims = rng.normal(0, 4, (len(thrown), 2)) - starts
    speeds, paces = np.zeros_like(places), rng.uniform(13, rng.uniform(19, 27), (len(thrown), 1))
    speeds[len(lying) :] = aims / np.linalg.norm(aims, axis=1, keepdims=True) * paces
    holed = np.array([name in holes_of(lying).values() for name in names])
    steps: list[Layout] = []
    while speeds.any() and len(steps) < 6 / STEP_S:
        steps.append(dict(zip(names, places.copy(), strict=True)))
        _slow(places, speeds)
        places += speeds * STEP_S
        _collide(places, speeds, holed)
        _drop(places, speeds, holed)
    return [*steps, dict(zip(names, places, strict=True))]


def _slow(places: Array, speeds: Array) -> None:
    rolling = speeds.any(axis=1)
    speeds[rolling] -= np.clip(places[rolling] * _DISH, -6, 6) * STEP_S
    pace = np.linalg.norm(speeds, axis=1, keepdims=True)
    speeds *= np.maximum(0, 1 - _BRAKING * STEP_S / np.maximum(pace, 1e-9))


def _collide(places: Array, speeds: Array, holed: Array) -> None:
    apart = np.linalg.norm(places[:, None] - places, axis=2)
    for a, b in zip(*np.nonzero(np.triu(apart < 2, 1)), strict=True):
        normal = (places[b] - places[a]) / max(apart[a, b], 1e-6)
        closing = max(0.0, float((speeds[a] - speeds[b]) @ normal))
        for sphere, other, way in ((a, b, -1), (b, a, 1)):
            share = 0 if holed[sphere] else 1 if holed[other] else 0.5
            places[sphere] += way * share * (2 - apart[a, b]) * normal
            speeds[sphere] += way * share * (1 + _BOUNCE) * closing * normal
    for k in np.flatnonzero(np.linalg.norm(places, axis=1) > RIM - 1):
        normal = places[k] / np.linalg.norm(places[k])
        places[k] = normal * (RIM - 1)
        speeds[k] -= (1 + _BOUNCE) * max(0.0, float(speeds[k] @ normal)) * normal


def _drop(places: Array, speeds: Array, holed: Array) -> None:
    for hole in HOLE_PLACES.values():
        apart = np.linalg.norm(places - hole, axis=1)
        k = int(apart.argmin())
        if apart[k] < _LIP and not holed[k] and np.hypot(*speeds[k]) < _FALLS_BELOW_SPEED:
            places[k], speeds[k], holed[k] = hole, 0, True
