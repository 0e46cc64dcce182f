"""Why no legal play leads to a position, in words for the players."""

from collections.abc import Iterable

from scorer.tablero.plays import plays_onto
from scorer.values.squares import GLASSES, Dice, Position, Square
from scorer.wording import listed


def move_fault(before: Position, dice: Dice, after: Position) -> str:
    """The likeliest slip, for a position that `find_play` cannot reach."""
    if len(after.squares) != GLASSES:
        return f"the board needs {GLASSES} glasses, and has {len(after.squares)}"
    if len(after.full) > len(before.full):
        return "a glass has been filled, and a move only empties them"
    outcomes = [play.after for play in plays_onto(before, dice, after.squares)]
    if outcomes:
        return _drinking_fault(min(outcomes, key=lambda outcome: len(outcome.full ^ after.full)), after)
    left, reached = before.squares - after.squares, after.squares - before.squares
    allowed = f"one glass {sum(dice)} steps, or two glasses {dice[0]} and {dice[1]}"
    if not left:
        return f"a glass has to move: the roll takes {allowed}"
    if len(left) > 2:
        return f"the glasses on {_named(left)} have all moved, and a roll moves one or two"
    hint = "; a full glass cannot jump" if any(_hops(before, start, end) for start in left for end in reached) else ""
    return f"no play goes from {_named(left)} to {_named(reached)}: the roll takes {allowed}{hint}"


def _named(squares: Iterable[Square]) -> str:
    return listed(sorted(squares))


def _drinking_fault(nearest: Position, after: Position) -> str:
    unjumped, undrunk = nearest.full - after.full, after.full - nearest.full
    if unjumped and undrunk:
        return f"that play would leave {_named(unjumped)} full and {_named(undrunk)} empty"
    if undrunk:
        return f"{_named(undrunk)} should be empty: a full glass that is jumped is emptied"
    return f"{_named(unjumped)} should be full: only a glass that is jumped is emptied"


def _hops(before: Position, start: Square, end: Square) -> bool:
    """Whether a full glass has another in its way, going straight from there to there."""
    low, high = sorted((start, end))
    in_line = (square for square in before.squares if any(low[n] == square[n] == high[n] for n in (0, 1)))
    return start in before.full and any(low < square < high for square in in_line)
