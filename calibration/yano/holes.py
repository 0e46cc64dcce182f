"""Picks the seven holes out of everything that looks like one, and names them."""

import itertools
from dataclasses import dataclass

import numpy as np

from calibration.types import Array

#: A hole may miss its place in a regular hexagon by this share of the spacing: drills wander, and cameras tilt.
_SLACK = 0.3
_TURNS = np.arange(6) * np.pi / 3
_REGULAR = np.vstack([(0, 0), np.stack([np.cos(_TURNS), np.sin(_TURNS)], 1)])
#: The twelve ways of laying the ring's colours round six places.
_ORDERS = [np.array([0, *(1 + (start + way * np.arange(6)) % 6)]) for start in range(6) for way in (1, -1)]


@dataclass(frozen=True)
class Hexagon:
    #: Indexes of the candidates that fill the centre and then the ring, in turn. -1 where none does.
    members: Array
    score: float

    @property
    def found(self) -> int:
        return int((self.members >= 0).sum())


def best_hexagon(places: Array, strengths: Array, least_spacing: float) -> Hexagon:
    """The candidates that best form a centre with six around it, as a tilted camera may see them."""
    best = Hexagon(np.array([*range(len(places)), *[-1] * 7][:7]) if len(places) < 3 else np.full(7, -1), 0.0)
    between = [(a + b) / 2 for a, b in itertools.combinations(places[:8], 2)]  # In case the centre is the one missed.
    for centre in [*places, *between]:
        spokes = places - centre
        lengths = np.linalg.norm(spokes, axis=1)
        nearest = [k for k in np.argsort(lengths) if lengths[k] > least_spacing][:6]
        for a, b in itertools.combinations(spokes[nearest], 2):
            basis = np.column_stack([a, (2 * b - a) / np.sqrt(3)])
            if np.linalg.cond(basis) < 1.9:
                hexagon = _match(np.linalg.solve(basis, spokes.T).T, strengths)
                best = max(best, hexagon, key=lambda each: each.score)
    return best


def _match(places: Array, strengths: Array) -> Hexagon:
    apart = np.linalg.norm(_REGULAR[:, None] - places, axis=2)
    nearest, miss = apart.argmin(1), apart.min(1)
    hit = miss < _SLACK
    return Hexagon(np.where(hit, nearest, -1), float((0.5 + strengths[nearest] - miss)[hit].sum()))


def field_axes(holes: Array) -> Array:
    """The 2x2 map from a regular hexagon of unit spacing to the holes, centre first and then the ring in turn."""
    return np.asarray(np.linalg.lstsq(_REGULAR, holes - holes.mean(0), rcond=None)[0].T)


def irregularity(holes: Array) -> float:
    """How far the worst hole is from its place in a hexagon, as a share of the spacing."""
    axes = field_axes(holes)
    if not np.linalg.cond(axes) < 3:
        return np.inf
    return float(np.linalg.norm(np.linalg.solve(axes, (holes - holes.mean(0)).T).T - _REGULAR, axis=1).max())


def name_holes(evidence: Array) -> Array:
    """For each colour, the place that has it, given the log-probability of each colour at each place."""
    return max(_ORDERS, key=lambda order: float(evidence[order, np.arange(7)].sum()))
