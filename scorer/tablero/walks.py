"""One glass's walk: steps, jumps and bounces."""

from collections.abc import Iterable
from dataclasses import dataclass

from scorer.values.squares import SIZE, SQUARES, Position, Square

# The search visits some 30,000 partial walks for a ten, so it numbers the squares and keeps sets of them as bits.
_NUMBER = {square: number for number, square in enumerate(SQUARES)}
_OFF_BOARD = -1
_HEADINGS = ((0, 1), (1, 0), (0, -1), (-1, 0))
_STANDING = len(_HEADINGS)
#: Straight on comes first, so that the walk found for an outcome is one that a person might have made.
_CHOICES = (*(tuple((heading + turn) % 4 for turn in (0, 1, 3, 2)) for heading in range(4)), (0, 1, 2, 3))


def _neighbour(number: int, heading: tuple[int, int]) -> int:
    file, rank = number // SIZE + heading[0], number % SIZE + heading[1]
    return file * SIZE + rank if 0 <= file < SIZE and 0 <= rank < SIZE else _OFF_BOARD


_NEXT = tuple(tuple(_neighbour(number, heading) for heading in _HEADINGS) for number in range(SIZE * SIZE))


@dataclass(frozen=True, slots=True)
class Walk:
    #: Every square that the glass stands on, from its start to its end.
    path: tuple[Square, ...]
    #: The full glasses that it jumps.
    drunk: frozenset[Square]

    @property
    def start(self) -> Square:
        return self.path[0]

    @property
    def end(self) -> Square:
        return self.path[-1]

    def leaves(self, position: Position) -> Position:
        return position.drunk(self.drunk).moved(self.start, self.end)


def walks(position: Position, start: Square, steps: int, end: Square | None = None) -> list[Walk]:
    """One walk for each distinct outcome of moving that glass so many steps, or only those that stop on `end`."""
    search = _Search(position, start, end)
    origin = _NUMBER[start]
    if search.fewest_steps[origin] <= steps:
        search.extend((origin,), _STANDING, steps, 1 << origin, 0, bouncing=False)
    return [
        Walk(tuple(SQUARES[number] for number in path), frozenset(s for s in position.full if drunk >> _NUMBER[s] & 1))
        for (_, drunk), path in search.found.items()
    ]


def _bits(squares: Iterable[Square]) -> int:
    return sum(1 << _NUMBER[square] for square in squares)


def _fewest_steps(end: Square | None, stride: int) -> list[int]:
    """For each square, a lower bound on the steps from there to the end."""
    if end is None:
        return [0] * len(SQUARES)
    file, rank = divmod(_NUMBER[end], SIZE)
    return [-(-(abs(f - file) + abs(r - rank)) // stride) for f in range(SIZE) for r in range(SIZE)]


class _Search:
    def __init__(self, position: Position, start: Square, end: Square | None) -> None:
        self.others = _bits(position.squares - {start})
        self.full = _bits(position.full)
        self.may_jump = start in position.empty
        self.fewest_steps = _fewest_steps(end, stride=2 if self.may_jump else 1)
        self.found: dict[tuple[int, int], tuple[int, ...]] = {}

    def extend(self, path: tuple[int, ...], heading: int, left: int, stood: int, drunk: int, bouncing: bool) -> None:
        here = path[-1]
        if not left:
            self.found.setdefault((here, drunk), path)
            return
        around = _NEXT[here]
        for choice in _CHOICES[heading]:
            there, jumped = around[choice], 0
            if there == _OFF_BOARD:
                continue
            if self.others >> there & 1:
                jumped, there = 1 << there, _NEXT[there][choice]
                if not self.may_jump or there == _OFF_BOARD or self.others >> there & 1:
                    continue
            if self.fewest_steps[there] >= left:
                continue
            bounce = bouncing if choice == heading else choice == heading ^ 2 and around[heading] == _OFF_BOARD
            if bounce or not stood >> there & 1:
                self.extend((*path, there), choice, left - 1, stood | 1 << there, drunk | jumped & self.full, bounce)
