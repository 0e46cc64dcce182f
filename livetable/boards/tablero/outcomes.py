"""Settling what a picture leaves in doubt, from the last position and the plays that the roll allows."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

from scorer.tablero.plays import on_the_way, plays_onto
from scorer.tablero.state import LOSING_TOTALS
from scorer.values.squares import GLASSES, Dice, Position, Square
from vision.tablero.reading import TableroReading

#: How often a finished move is illegal. It is set high, so that a slip is not explained away as a misreading.
ILLEGAL_ODDS = 0.02
#: Each glass that an outcome moves makes it this much less likely, since there are many more such outcomes.
MOVED_ODDS = 0.2
SURE_SHARE = 0.95
#: The chance of being full that is left to a glass whose reading is doubted.
_SUSPECT_FULL = 0.6
#: These bound the work on a very poor picture.
_LEAST_PRESENT = 0.02
_MOST_SQUARES = 10
_MOST_LAYOUTS = 12
#: The same boards are explained at every frame, and one search can take a tenth of a second.
_REMEMBERED = 512


@dataclass(frozen=True)
class Guess:
    position: Position
    #: A legal play leads there, or nothing has changed.
    explained: bool
    #: Empty when the guess is sure.
    doubtful: tuple[Square, ...] = ()


def position_seen(reading: TableroReading) -> Position:
    full = {square for square, state in reading.position.items() if state == "full"}
    return Position.of(full, reading.position.keys() - full)


@lru_cache(maxsize=_REMEMBERED)
def outcomes_onto(before: Position, dice: Dice, squares: frozenset[Square]) -> frozenset[Position]:
    """The legal outcomes that have their glasses on these squares. They differ in what has been drunk."""
    return frozenset(play.after for play in plays_onto(before, dice, squares))


@lru_cache(maxsize=_REMEMBERED)
def may_come_right(before: Position, dice: Dice, after: Position) -> bool:
    """The walking is not yet over, or only the emptying of a jumped glass is still to come."""
    if len(after.full) > len(before.full):
        return False
    return bool(outcomes_onto(before, dice, after.squares)) or on_the_way(before, dice, after.squares)


def could_follow(before: Position, after: Position) -> bool:
    """Whether any roll at all leads from one to the other."""
    return any(is_legal(before, (one, other), after) for one in range(1, 7) for other in range(one, 7))


def is_legal(before: Position, dice: Dice, after: Position) -> bool:
    return sum(dice) not in LOSING_TOTALS and bool(outcomes_onto(before, dice, after.squares))


def likeliest(reading: TableroReading, before: Position, dice: Dice) -> Guess:
    """The board that best fits both the picture and the rules. Failing any, it is the picture at face value."""
    seen = position_seen(reading)
    if reading.sure:
        return Guess(seen, seen == before or seen in outcomes_onto(before, dice, seen.squares))
    if len(seen.squares) < GLASSES and not reading.doubtful:
        return Guess(seen, explained=False)
    outcomes = {before}.union(*(outcomes_onto(before, dice, squares) for squares in _layouts(reading)))
    weights = {outcome: _weight(reading, before, outcome) for outcome in sorted(outcomes, key=str)}
    if seen not in outcomes:
        # A spare glass says nothing against the other seven, so it is weighed as if one of them were not there.
        spares = sorted(reading.squares[square].present for square in seen.squares)[:-GLASSES]
        discount = math.prod(max(1 - present, 1e-4) / present for present in spares)
        # Each glass at a level that no play explains would be a slip of its own.
        slips = min((len(each.full ^ seen.full) for each in outcomes if each.squares == seen.squares), default=1)
        weights[seen] = _weight(reading, before, seen) * ILLEGAL_ODDS**slips * discount
    best = max(weights, key=weights.__getitem__)
    overridden = best.full ^ seen.full | best.empty ^ seen.empty
    sure = weights[best] >= SURE_SHARE * sum(weights.values()) and overridden <= set(reading.doubtful)
    doubtful = () if sure and best in outcomes else tuple(sorted(overridden.union(reading.doubtful)))
    return Guess(best, best in outcomes, doubtful)


def doubting_pours(reading: TableroReading, before: Position) -> TableroReading:
    """No glass fills on its way. So if more read as full after a move than before it, those that moved are doubted."""
    seen = position_seen(reading)
    if len(seen.full) <= len(before.full) or len(seen.squares) != GLASSES:
        return reading
    doubts = {square: replace(reading.squares[square], full=_SUSPECT_FULL) for square in seen.full - before.squares}
    return replace(reading, squares={**reading.squares, **doubts})


def _layouts(reading: TableroReading) -> list[frozenset[Square]]:
    """The likeliest sets of seven squares."""
    odds = {
        square: seen.present / seen.chance(None)
        for square, seen in reading.squares.items()
        if seen.present >= _LEAST_PRESENT
    }

    def joint(squares: Iterable[Square]) -> float:
        return math.prod(odds[square] for square in squares)

    pool = sorted(odds, key=odds.__getitem__, reverse=True)[:_MOST_SQUARES]
    layouts = sorted(combinations(pool, GLASSES), key=joint, reverse=True)[:_MOST_LAYOUTS]
    return [frozenset(layout) for layout in layouts if joint(layout) >= joint(layouts[0]) * ILLEGAL_ODDS / 10]


def _weight(reading: TableroReading, before: Position, after: Position) -> float:
    states = after.to_json()
    fit = math.prod(seen.chance(states.get(square)) for square, seen in reading.squares.items())
    return fit * MOVED_ODDS ** min(2, len(before.squares - after.squares))
