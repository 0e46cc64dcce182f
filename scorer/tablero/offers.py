"""What a phone's board needs in order to offer a move, an arrangement, a toast or treason."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from scorer.actions import Line
from scorer.tablero.formations import arrangement_fault
from scorer.tablero.plays import Play, splits
from scorer.tablero.walks import Walk, walks
from scorer.values.squares import MIDDLE, SETUP, SQUARES, Dice, Position, Square, from_other_end

#: Chooses one item at random. The rules have no chance of their own.
Pick: TypeAlias = Callable[[Sequence[Any]], Any]
_TRIES = 50


def onward(position: Position, dice: Dice, start: Square, taken: int = 0) -> list[tuple[Walk, bool]]:
    """Where a glass can go, each walk with whether it completes the play. `taken` is any die already used."""
    options = [split[1:] for split in splits(dice)[1:] if split[0] == taken] if taken else splits(dice)
    return [(walk, len(split) == 1) for split in options for walk in walks(position, start, split[0])]


def some_play(position: Position, dice: Dice, pick: Pick) -> Play | None:
    """A legal play at random, at far less cost than listing them all."""
    for _ in range(_TRIES):
        split, play = pick(splits(dice)), Play((), position)
        for steps in split:
            start = pick(sorted(play.after.squares - {walk.end for walk in play.walks}))
            if choices := walks(play.after, start, steps):
                walk = pick(choices)
                play = Play((*play.walks, walk), walk.leaves(play.after))
        if len(play.walks) == len(split):
            return play
    return None


def some_arrangement(pick: Pick) -> Position:
    half = {pick(SQUARES[: SQUARES.index(MIDDLE)]) for _ in range(3)}
    position = Position.of(half | {from_other_end(square) for square in half}, [MIDDLE])
    return SETUP if len(half) < 3 or arrangement_fault(position) else position


@dataclass(frozen=True)
class MoveOffer:
    position: Position
    dice: Dice

    def example(self, pick: Pick) -> Line | None:
        play = some_play(self.position, self.dice, pick)
        return {"do": "move", "glasses": play.after.to_json()} if play else None


@dataclass(frozen=True)
class ArrangeOffer:
    def example(self, pick: Pick) -> Line | None:
        return {"do": "arrange", "glasses": some_arrangement(pick).to_json()}


@dataclass(frozen=True)
class GlassOffer:
    """A toast or treason, each of which names one glass."""

    do: str
    field: str
    glasses: tuple[Square, ...]
    #: Whether the rules would take it now. No page may show this, since it would remind the players.
    allowed: bool

    def example(self, pick: Pick) -> Line | None:
        return {"do": self.do, self.field: pick(self.glasses)} if self.allowed else None
