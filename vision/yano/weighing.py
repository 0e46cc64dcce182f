"""Weighs what the networks say of each candidate into what each hole holds, and how far that can be trusted."""

from collections.abc import Collection
from dataclasses import dataclass, field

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
#: With one sphere in play there are no others to show that it has been thrown, so this chance of it is enough.
_LONE_FROM = 0.25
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
#: The odds of a ball that is not of the set, and of one that looks just like a sphere of it, as a second red does.
_STRANGER_ODDS, _TWIN_ODDS = 0.1, 0.002
#: Where one stranger or a few dice have been found, others are this much likelier.
_COMPANY_ODDS = 30.0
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
    #: The log-probability of each of the eight names. What they leave of 1 is the chance of a stranger.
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
    #: The index of each candidate that is a ball, and none of the set's.
    strangers: list[int] = field(default_factory=list)


def weigh(candidates: Candidates, in_play: Collection[Colour]) -> Verdict:
    presence, names = _presence(candidates), np.exp(candidates.names) + _LEAST_NAME
    holed = presence[:, out.HOLED] / (presence[:, out.LOOSE] + presence[:, out.HOLED])
    chances, naming, strange = _named_together(candidates, presence, names, in_play)
    strangers = [k for k, name in enumerate(naming) if name == _NONE and strange[k] > 0.5]
    # A stranger that looks like one of the set may be the true one of its colour.
    spare = {int(names[k].argmax()) for k in strangers if strange[k] > _SPARE_FROM and names[k].max() > 0.5}

    spheres, doubts, confidence = [], {}, 1.0
    for k, name in enumerate(naming):
        hole = HOLES[candidates.holes[k]] if candidates.holes[k] >= 0 else None
        held = name if hole and holed[k] > 0.5 else _NONE
        if name != _NONE:
            spheres.append((k, SPHERES[name], None if held == _NONE else hole))
        if hole is None:
            continue
        together, alone = _contents(chances[k, :_NONE] * holed[k]), _contents(names[k] * presence[k, out.HOLED])
        stranger_in_it = chances[k, _NONE] * strange[k] * holed[k]
        sureness = min(together[held], alone[held] / _FORCED_BELOW, 1 - stranger_in_it, 0.5 if held in spare else 1.0)
        confidence = min(confidence, float(sureness))
        if sureness < _SURE_FROM:
            possible = {held, int(alone.argmax()), *np.flatnonzero(together > _POSSIBLE_FROM).tolist()}
            possible |= {_NONE} if held in spare else set()
            possible |= {int(names[k].argmax()), *_unplaced(naming, in_play)} if k in strangers else set()
            doubts[hole] = frozenset((*SPHERES, None)[each] for each in possible)
    return Verdict(spheres, doubts, confidence, strangers)


def _named_together(
    candidates: Candidates, presence: Array, names: Array, in_play: Collection[Colour]
) -> tuple[Array, list[int], Array]:
    """Each candidate's chances, its likeliest name, and the chance that it is a stranger if it gets no name."""
    there, nothing = presence[:, out.LOOSE] + presence[:, out.HOLED], presence[:, out.NONE]
    found = there > (_LONE_FROM if len(in_play) == 1 else 0.5)
    thrown = 2 * found.sum() >= len(in_play)  # Otherwise they are in someone's hand.
    odds = np.array([_IN_PLAY_ODDS if thrown and sphere in in_play else 1.0 for sphere in SPHERES])
    if not thrown and ((candidates.heat > 0) & (there < 1 - _SPARE_FROM)).sum() > (there > 0.5).sum():
        odds = odds / _COMPANY_ODDS  # Most of what looks like a sphere is plainly none: dice have been rolled.
    spheres = there[:, None] * names
    spheres[: len(HOLES)] += nothing[: len(HOLES), None] * _overlooked(candidates)
    strangers = there * (_STRANGER_ODDS * np.maximum(1 - names.sum(1), 0) + _TWIN_ODDS)
    naming = best_naming(np.column_stack([spheres * odds, nothing + strangers]))
    if ((np.array(naming) == _NONE) & (there > _SPARE_FROM)).any():
        strangers = np.minimum(strangers * _COMPANY_ODDS, there)
        naming = best_naming(np.column_stack([spheres * odds, nothing + strangers]))
    chances = joint_chances(np.column_stack([spheres * odds, nothing + strangers]))
    return chances, naming, np.where(there > _SPARE_FROM, there, strangers / (nothing + strangers))


def _unplaced(naming: list[int], in_play: Collection[Colour]) -> set[int]:
    return {SPHERES.index(sphere) for sphere in in_play} - set(naming)


def _overlooked(candidates: Candidates) -> Array:
    """The odds that a hole which shows no sphere holds each one.

    Matte black in a dark hole can show nothing at all, and whatever lies over a hole can hide any sphere.
    """
    covered = chance(candidates.answers[: len(HOLES), out.CLUTTER, None])
    odds: Array = _OVERLOOKED_ODDS * np.maximum(chance(_FAINT_LEVELS - candidates.contrasts), covered * (covered > 0.5))
    return odds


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
