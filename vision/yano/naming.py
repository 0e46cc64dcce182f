"""Names all the candidates together, since each sphere exists once."""

import numpy as np

from calibration.types import Array

_SETS = np.arange(256)
_BITS = 1 << np.arange(8)
#: For each sphere and each set of spheres: whether the set has it, and the set with it added or taken away.
_HAS = (_SETS & _BITS[:, None]) > 0
_TOGGLED = _SETS ^ _BITS[:, None]


def joint_chances(weights: Array) -> Array:
    """Each candidate's chance of being each sphere, or (last) none, summed over every way of naming them all.

    `weights` has the same shape, and says how well each would suit that candidate alone.
    """
    before = [np.eye(1, 256)[0]]  # By the set of spheres that the earlier candidates have taken.
    for row in weights[:-1]:
        total = row[8] * before[-1] + (row[:8, None] * before[-1][_TOGGLED] * _HAS).sum(0)
        before.append(total / total.max())
    chances, after = np.zeros_like(weights), np.ones(256)
    for k in reversed(range(len(weights))):
        ways = np.vstack([weights[k, :8, None] * after[_TOGGLED] * ~_HAS, weights[k, 8] * after])
        chances[k] = ways @ before[k]
        after = ways.sum(0) / ways.sum(0).max()
    normalised: Array = chances / chances.sum(1, keepdims=True)
    return normalised


def best_naming(weights: Array) -> list[int]:
    """The likeliest way of naming them all: a sphere's number for each candidate, or 8 for none."""
    logs, total, choices = np.log(weights), np.where(_SETS == 0, 0.0, -np.inf), []
    for row in logs:
        options = np.vstack([np.where(_HAS, total[_TOGGLED] + row[:8, None], -np.inf), total + row[8]])
        choices.append(options.argmax(0))
        total = options.max(0)
    taken, names = int(total.argmax()), []
    for choice in reversed(choices):
        names.append(int(choice[taken]))
        taken &= ~(1 << names[-1])
    return names[::-1]
