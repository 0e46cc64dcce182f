"""The shapes that win a round, and the arrangements that may open the next."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import TypeAlias

from scorer.values.squares import GLASSES, MIDDLE, SIZE, Position, Square, coordinates, square_at

Shape: TypeAlias = list[tuple[int, int]]

#: One placing of each shape, glass by glass from end to end. It counts wherever it fits and whichever way it points.
SHAPES: Mapping[str, str] = {
    "line": "a4 b4 c4 d4 e4 f4 g4",
    "diagonal": "a1 b2 c3 d4 e5 f6 g7",
    "short chevron": "a1 b2 c3 d4 e3 f2 g1",
    "long chevron": "a1 b3 c5 d7 e5 f3 g1",
}
FEWEST_EMPTIES = 5

_LAST = SIZE - 1
_SYMMETRIES: tuple[Callable[[int, int], tuple[int, int]], ...] = (
    lambda file, rank: (_LAST - file, _LAST - rank),
    lambda file, rank: (file, _LAST - rank),
    lambda file, rank: (_LAST - file, rank),
    lambda file, rank: (rank, file),
    lambda file, rank: (_LAST - rank, _LAST - file),
)


def formation(position: Position, rule: str) -> str | None:
    """The name of the winning shape that the glasses make under that value of the `formation` option."""
    if rule == "seven-empty" and position.full:
        return None
    return placings().get(position.empty if rule == "empties" else position.squares)


def examples(rule: str) -> dict[str, tuple[Square, ...]]:
    """The smallest winning form of each shape, to show the players."""
    glasses = slice(1, -1) if rule == "empties" else slice(None)
    return {name: tuple(text.split()[glasses]) for name, text in SHAPES.items()}


def arrangement_fault(position: Position) -> str | None:
    """Why a round may not open with these seven glasses, or None if it may."""
    if position.empty != {MIDDLE}:
        return f"the one empty glass goes on {MIDDLE}, and the other six are full"
    spots = {coordinates(square) for square in position.squares}
    if not any({image(*spot) for spot in spots} == spots for image in _SYMMETRIES):
        return "the glasses must look the same after a half turn, or in a mirror through the middle of the board"
    if shape := formation(position, "seven"):
        return f"a round cannot open with the glasses already in a {shape}"
    return None


@cache
def placings() -> Mapping[frozenset[Square], str]:
    """Every winning set of squares. Those of fewer than seven can match only under the `empties` rule."""
    found = {}
    for name, text in SHAPES.items():
        whole = [coordinates(square) for square in text.split()]
        parts = [whole, whole[1:-1]] if "chevron" in name else [whole[:n] for n in range(FEWEST_EMPTIES, GLASSES + 1)]
        for shape in parts:
            for _ in range(4):
                shape = [(rank, _LAST - file) for file, rank in shape]
                found.update(dict.fromkeys(_slid(shape), name))
    return found


def _slid(shape: Shape) -> Iterator[frozenset[Square]]:
    files, ranks = zip(*shape, strict=True)
    for right in range(-min(files), SIZE - max(files)):
        for up in range(-min(ranks), SIZE - max(ranks)):
            yield frozenset(square_at(file + right, rank + up) for file, rank in shape)
