"""What the camera believes of a Tablero table, from all the frames so far."""

from dataclasses import dataclass

from scorer.values.squares import Dice, Square
from vision.dice.faces import SURE_VALUE
from vision.tablero.reading import TableroReading

#: The chance of each face from one to six.
FaceChances = tuple[float, ...]
UNSEEN_DIE: FaceChances = (1 / 6,) * 6


@dataclass(frozen=True)
class RollSeen:
    """Dice that have come to lie anew. Later frames may show the same roll better."""

    #: When the first die stopped, which tells one roll from another.
    at: float
    #: The die nearer the camera's rank 1 comes first.
    dice: tuple[FaceChances, FaceChances] = (UNSEEN_DIE, UNSEEN_DIE)
    #: False if neither was seen to tumble, so that they may only have been put down.
    thrown: bool = True
    #: Neither die is in view any more.
    picked_up: bool = False

    @property
    def faces(self) -> Dice:
        one, other = (die.index(max(die)) + 1 for die in self.dice)
        return one, other

    @property
    def legible(self) -> bool:
        return all(max(die) >= SURE_VALUE for die in self.dice)

    @property
    def dice_found(self) -> int:
        return sum(die != UNSEEN_DIE for die in self.dice)


@dataclass(frozen=True)
class Belief(TableroReading):
    """A reading in which each square is as it was last seen. Its times are in seconds of fresh frames."""

    clock: float = 0.0
    #: Squares that a hand is over, or has been over since they were last seen.
    covered: frozenset[Square] = frozenset()
    #: The latest roll. Dice that lay there when watching began are none.
    roll: RollSeen | None = None
    #: When the dice were picked up, or None while one lies in view.
    dice_up_at: float | None = None
