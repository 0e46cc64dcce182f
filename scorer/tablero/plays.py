"""What a roll allows: one glass by the total, or two glasses by a die each."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from typing import TypeAlias

from scorer.tablero.walks import Walk, walks
from scorer.values.squares import Dice, Position, Square

#: The steps of each glass that moves, in the order in which they move.
Split: TypeAlias = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Play:
    walks: tuple[Walk, ...]
    after: Position

    @property
    def drunk(self) -> tuple[Square, ...]:
        """Where each glass stood when it was drunk."""
        return tuple(square for walk in self.walks for square in sorted(walk.drunk))


def splits(dice: Dice) -> list[Split]:
    return [(sum(dice),), *dict.fromkeys(permutations(dice))]


def plays(position: Position, dice: Dice) -> Iterator[Play]:
    """Every legal play, lazily: there can be thousands. Several may leave the same position."""
    for split in reversed(splits(dice)):
        for start in sorted(position.squares):
            for first in walks(position, start, split[0]):
                between = first.leaves(position)
                if len(split) == 1:
                    yield Play((first,), between)
                    continue
                for other in sorted(between.squares - {first.end}):
                    yield from (Play((first, then), then.leaves(between)) for then in walks(between, other, split[1]))


def can_play(position: Position, dice: Dice) -> bool:
    return next(plays(position, dice), None) is not None


def plays_onto(position: Position, dice: Dice, squares: frozenset[Square]) -> Iterator[Play]:
    """The legal plays that leave the glasses on these squares, whichever of them are drunk."""
    for split in splits(dice):
        yield from _split_onto(position, split, squares)


def find_play(position: Position, dice: Dice, after: Position) -> Play | None:
    """A play that leads there. Before and after need not fix the path, so it is one of those that would do."""
    return next((play for play in plays_onto(position, dice, after.squares) if play.after == after), None)


def on_the_way(position: Position, dice: Dice, squares: frozenset[Square]) -> bool:
    """Whether glasses on these squares could be a play that is not yet finished."""
    unfinished: list[Split] = [(steps,) for steps in range(sum(dice))]
    unfinished += [(first, steps) for first, second in splits(dice)[1:] for steps in range(1, second)]
    return any(next(_split_onto(position, split, squares), None) for split in unfinished)


def _split_onto(position: Position, split: Split, squares: frozenset[Square]) -> Iterator[Play]:
    if len(squares) != len(position.squares):
        return
    for starts in permutations(sorted(position.squares), len(split)):
        staying = position.squares.difference(starts)
        if staying <= squares:
            for ends in permutations(sorted(squares - staying)):
                yield from _joining(position, list(zip(starts, split, ends, strict=True)))


def _joining(position: Position, legs: list[tuple[Square, int, Square]]) -> Iterator[Play]:
    """The plays in which each glass in turn goes from its start, by its steps, to its end."""
    if not legs:
        yield Play((), position)
        return
    start, steps, end = legs[0]
    if end == start or end not in position.squares:
        for walk in walks(position, start, steps, end):
            for rest in _joining(walk.leaves(position), legs[1:]):
                yield Play((walk, *rest.walks), rest.after)
