"""Weighs what the networks say of each candidate into what each hole holds, and how far that can be trusted."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from calibration.types import Array
from scorer.values.spheres import HOLES, SPHERES, Colour
from vision.yano import outputs as out
from vision.yano.finder import chance
from vision.yano.judging import log_shares
from vision.yano.naming import best_naming, joint_chances

#: A sphere further than this from a hole's seat is not in it. The judge is taught the same distance.
SEAT_REACH_PX = 0.42 * out.SPHERE_PX
#: A hole is sure from this chance, and anything above the second may be in it. Set on tables drawn for tuning.
_SURE_FROM = 0.95
_POSSIBLE_FROM = 0.004
#: How the two networks' log-odds of a sphere add up. Set on tables drawn for tuning.
_JUDGE_WEIGHT, _FINDER_WEIGHT, _PRESENCE_BIAS = 0.8, 0.9, -2.4
#: A sphere in play is usually on the table, so one that is unaccounted for casts doubt on the vacant holes.
_IN_PLAY_ODDS = 25.0
#: The networks are never trusted beyond these, so that what is known of the other spheres can overrule them.
_LEAST_NAME = 3e-5
_LEAST_PRESENCE = 1e-4
#: A name this unlikely in itself was forced by elimination, as when a spare sphere is on the table.
_FORCED_BELOW = 0.01
#: A candidate this surely a sphere, for which no name is left, may be the true one of its colour.
_SPARE_FROM = 0.99
#: A sphere that changes its hole by fewer levels than this may be overlooked, at these odds.
_FAINT_LEVELS = 9.0
_OVERLOOKED_ODDS = 0.03
_NONE = len(SPHERES)


@dataclass(frozen=True)
class Candidates:
    places: Array
    #: The number of the hole that each is at, or -1. The first seven are the holes, in order.
    holes: Array
    from_seat_px: Array
    #: The finder's logit of a sphere there.
    heat: Array
    answers: Array
    #: The log-probability of each of the eight names.
    names: Array
    #: For each hole and sphere, by how many levels the hole would change in this light if that sphere sat in it.
    contrasts: Array


@dataclass(frozen=True)
class Verdict:
    #: For each candidate that is a sphere: its index, its colour and its hole.
    spheres: list[tuple[int, Colour, Colour | None]]
    doubts: dict[Colour, frozenset[Colour | None]]
    #: The lowest chance that any hole is read rightly.
    confidence: float


def weigh(candidates: Candidates, in_play: Collection[Colour]) -> Verdict:
    presence = _presence(candidates)
    names = np.exp(candidates.names) + _LEAST_NAME
    there = presence[:, out.LOOSE] + presence[:, out.HOLED]
    thrown = 2 * (there > 0.5).sum() >= len(in_play)  # Otherwise they are in someone's hand.
    odds = np.array([_IN_PLAY_ODDS if thrown and sphere in in_play else 1.0 for sphere in SPHERES])
    holed = presence[:, out.HOLED] / there
    spheres_there = there[:, None] * names
    spheres_there[: len(HOLES)] += presence[: len(HOLES), out.NONE, None] * _overlooked(candidates.contrasts)
    weights = np.column_stack([spheres_there * odds, presence[:, out.NONE]])
    chances, naming = joint_chances(weights), best_naming(weights)

    spare = {int(names[k].argmax()) for k, name in enumerate(naming) if name == _NONE and there[k] > _SPARE_FROM}

    spheres, doubts, confidence = [], {}, 1.0
    for k, name in enumerate(naming):
        hole = HOLES[candidates.holes[k]] if candidates.holes[k] >= 0 else None
        held = name if hole and holed[k] > 0.5 else _NONE
        if name != _NONE:
            spheres.append((k, SPHERES[name], None if held == _NONE else hole))
        if hole is None:
            continue
        together, alone = _contents(chances[k, :_NONE] * holed[k]), _contents(names[k] * presence[k, out.HOLED])
        sureness = min(together[held], alone[held] / _FORCED_BELOW, 0.5 if held in spare else 1.0)
        confidence = min(confidence, float(sureness))
        if sureness < _SURE_FROM:
            possible = {
                held,
                _NONE if held in spare else held,
                int(alone.argmax()),
                *np.flatnonzero(together > _POSSIBLE_FROM).tolist(),
            }
            doubts[hole] = frozenset((*SPHERES, None)[each] for each in possible)
    return Verdict(spheres, doubts, confidence)


def _overlooked(contrasts: Array) -> Array:
    """The odds that a hole which looks vacant holds each sphere: matte black in a dark hole can show nothing at all."""
    return _OVERLOOKED_ODDS * chance(_FAINT_LEVELS - contrasts)


def _contents(spheres: Array) -> Array:
    """A hole's chances of each sphere, with that of being vacant added."""
    return np.append(spheres, max(0.0, 1 - spheres.sum()))


def _presence(candidates: Candidates) -> Array:
    """Each candidate's chances of being nothing, a loose sphere or a holed one."""
    scores = log_shares(candidates.answers[:, out.PRESENCE]).astype(float)
    judged = np.logaddexp(scores[:, out.LOOSE], scores[:, out.HOLED]) - scores[:, out.NONE]
    there = _JUDGE_WEIGHT * judged + _FINDER_WEIGHT * candidates.heat + _PRESENCE_BIAS
    # Holed spheres are seen within 2.5 px of where the key photo showed them, and loose ones no nearer than 4.5 px.
    nearness = np.clip(3 * (3.6 - candidates.from_seat_px), -9, 9)
    holed = chance(nearness + (scores[:, out.HOLED] - scores[:, out.LOOSE]) / 2) * (candidates.holes >= 0)
    none = np.clip(chance(-there), _LEAST_PRESENCE, 1 - 1e-7)
    return np.column_stack([none, (1 - none) * (1 - holed), (1 - none) * holed])
