"""What one picture of a Tablero board shows, and how far it can be trusted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from calibration.types import Point
from scorer.values.squares import FULL_FROM, GLASSES

#: How likely a square's presence, and a glass's fullness, must be to pass without a question.
SURE_PRESENT = 0.85
SURE_FULL = 0.85
#: Even a clear picture can mislead, so no state is ever ruled out.
LEAST_CHANCE = 1e-4


@dataclass(frozen=True)
class SquareSeen:
    #: The probability that a glass stands here.
    present: float
    #: The probability that it is full, given that one does.
    full: float = 0.0
    #: The liquid's height over the glass's inner height.
    level: float = 0.0

    def chance(self, state: str | None) -> float:
        """The probability of "full", "empty" or None (no glass). Never zero."""
        if state is None:
            return max(1 - self.present, LEAST_CHANCE)
        return max(self.present * (self.full if state == "full" else 1 - self.full), LEAST_CHANCE)

    @property
    def clear(self) -> bool:
        if self.present < 0.5:
            return 1 - self.present >= SURE_PRESENT
        return self.present >= SURE_PRESENT and self.chance(_state(self.level)) >= SURE_FULL * self.present


@dataclass(frozen=True)
class DieSeen:
    value: int
    chance: float
    #: In squares from the outer corner of a1, along the files and the ranks. It may lie off the board.
    place: Point


@dataclass(frozen=True)
class TableroReading:
    #: All 49 squares, or none when the picture does not fit.
    squares: Mapping[str, SquareSeen] = field(default_factory=dict)
    dice_seen: tuple[DieSeen, ...] = ()
    blocked: bool = False
    #: False when the calibrated board cannot be found in the picture.
    fits: bool = True
    #: Why it does not fit, as a sentence for the wall.
    trouble: str | None = None
    #: Whether a face was unclear, or something may or may not have been a die.
    dice_doubt: bool = False
    #: Where the outer corners of a1, g1, g7 and a7 lay in this picture.
    corners: tuple[Point, ...] = ()

    @property
    def glasses(self) -> dict[str, float]:
        return {square: seen.level for square, seen in sorted(self.squares.items()) if seen.present >= 0.5}

    @property
    def position(self) -> dict[str, str]:
        return {square: _state(level) for square, level in self.glasses.items()}

    @property
    def doubtful(self) -> tuple[str, ...]:
        return tuple(square for square, seen in sorted(self.squares.items()) if not seen.clear)

    @property
    def sure(self) -> bool:
        return self.fits and not self.blocked and len(self.glasses) == GLASSES and not self.doubtful

    @property
    def dice(self) -> list[int]:
        return sorted(die.value for die in self.dice_seen)

    @property
    def dice_sure(self) -> bool:
        return self.fits and not self.blocked and not self.dice_doubt and len(self.dice_seen) in (0, 2)

    def to_json(self) -> dict[str, Any]:
        return {
            "blocked": self.blocked,
            "sure": self.sure,
            "glasses": {square: round(level, 2) for square, level in self.glasses.items()},
            "dice": self.dice,
            "dice_sure": self.dice_sure,
            **({"trouble": self.trouble} if self.trouble else {}),
        }


def _state(level: float) -> str:
    return "full" if round(level, 2) >= FULL_FROM else "empty"
