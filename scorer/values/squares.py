"""Tablero's squares, and the glasses that stand on them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeAlias

#: "a1" to "g7": a file's letter and a rank's number. Rank 1 is the first player's.
Square: TypeAlias = str
Dice: TypeAlias = tuple[int, int]

SIZE = 7
GLASSES = 7
FILES = "abcdefg"
#: a1, a2 ... g7, which is also their alphabetical order.
SQUARES: tuple[Square, ...] = tuple(f"{file}{rank}" for file in FILES for rank in range(1, SIZE + 1))
MIDDLE: Square = "d4"
#: A glass counts as full from this level: the liquid's height over the glass's inner height.
FULL_FROM = 0.18
#: The level of a proper pour.
POUR_LEVEL = 0.5


def square_at(file: int, rank: int) -> Square:
    """The square with these coordinates, both counted from 0."""
    return SQUARES[file * SIZE + rank]


def coordinates(square: Square) -> tuple[int, int]:
    """A square's file and rank, both counted from 0."""
    return FILES.index(square[0]), int(square[1]) - 1


def from_other_end(square: Square) -> Square:
    """The same square's name after a half turn of the board."""
    file, rank = coordinates(square)
    return square_at(SIZE - 1 - file, SIZE - 1 - rank)


@dataclass(frozen=True, slots=True)
class Position:
    """Where the glasses stand. Its text form gives the full ones in capitals: "A7 B7 C7 d4 E1 F1 G1"."""

    full: frozenset[Square]
    empty: frozenset[Square]

    @classmethod
    def of(cls, full: Iterable[Square], empty: Iterable[Square]) -> "Position":
        return cls(frozenset(full), frozenset(empty))

    @classmethod
    def from_text(cls, text: str) -> "Position":
        words = text.split()
        return cls.of((word.lower() for word in words if word.isupper()), (word for word in words if word.islower()))

    @classmethod
    def from_levels(cls, levels: Mapping[Square, float]) -> "Position":
        full = frozenset(square for square, level in levels.items() if level >= FULL_FROM)
        return cls(full, frozenset(levels) - full)

    @property
    def squares(self) -> frozenset[Square]:
        return self.full | self.empty

    def filled(self, squares: Iterable[Square]) -> "Position":
        chosen = frozenset(squares)
        return Position(self.full | chosen, self.empty - chosen)

    def drunk(self, squares: Iterable[Square]) -> "Position":
        chosen = frozenset(squares)
        return Position(self.full - chosen, self.empty | chosen)

    def moved(self, start: Square, end: Square) -> "Position":
        if start in self.full:
            return Position(self.full - {start} | {end}, self.empty)
        return Position(self.full, self.empty - {start} | {end})

    def from_other_end(self) -> "Position":
        return Position.of(map(from_other_end, self.full), map(from_other_end, self.empty))

    def to_json(self) -> dict[Square, str]:
        """The `glasses` of a line in a match file."""
        return {square: "full" if square in self.full else "empty" for square in sorted(self.squares)}

    def __str__(self) -> str:
        return " ".join(square.upper() if square in self.full else square for square in sorted(self.squares))


SETUP = Position.from_text("A7 B7 C7 d4 E1 F1 G1")


class Due(StrEnum):
    """What the game is waiting for. Each value is the name of the action that supplies it."""

    QUEEN = "queen"
    FIRST = "first"
    ROLL = "roll"
    MOVE = "move"
    ARRANGE = "arrange"


@dataclass(frozen=True)
class PlayExpected:
    """What the game tells the referee. It gives away the Queen's Number falling, so no page may show it."""

    due: Due
    #: The board as the game has it.
    position: Position = SETUP
    #: The latest roll, which is the one to move by when a move is due.
    dice: Dice | None = None
    #: The roller may still toast the Queen.
    toast: bool = False
    #: The last move left the Queen untoasted, and treason may still be called.
    treason: bool = False
    #: The first player sits at the end that the camera takes for rank 7.
    swapped: bool = False
    #: The `formation` option, which says what wins a round.
    formation: str = "seven"
    #: How many rolls of any kind have counted.
    rolls: int = 0
    #: Their names, for questions.
    players: tuple[str, ...] = field(default=("the first player", "the second"), compare=False)

    @property
    def progress(self) -> tuple[int, ...]:
        """Grows with each play, so it falls only when one is taken back."""
        return self.rolls, self.due != Due.MOVE, self.due != Due.ARRANGE, not self.toast, not self.treason
