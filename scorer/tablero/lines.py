"""Reading Tablero's dice and glasses from a line of a match file."""

from collections.abc import Mapping

from scorer.actions import Action, as_number, as_word
from scorer.refusals import Illegal, Malformed, Refusal
from scorer.values.squares import GLASSES, SQUARES, Dice, Position, Square


def dice_of(action: Action) -> Dice:
    dice = action.items("dice")
    if len(dice) != 2:
        raise Malformed(f"a roll is two dice, not {len(dice)}")
    return as_number(dice[0], "a die", 1, 6), as_number(dice[1], "a die", 1, 6)


def glasses_of(action: Action) -> Position:
    """However many there are."""
    states = {
        as_word(square, "a square (a1 to g7)", SQUARES): as_word(state, f"the glass on {square}", ("full", "empty"))
        for square, state in action.map("glasses").items()
    }
    full = {square for square, state in states.items() if state == "full"}
    return Position.of(full, states.keys() - full)


def position_of(action: Action) -> Position:
    position = glasses_of(action)
    if len(position.squares) != GLASSES:
        raise Malformed(f"the board needs {GLASSES} glasses, and has {len(position.squares)}")
    if not position.empty:
        raise Illegal("all seven glasses are full, and one must always be empty")
    return position


def levels_of(action: Action) -> Mapping[Square, float]:
    """The camera's measurements, given in percent. No action is refused over them."""
    try:
        return {square: as_number(level, "a level", 0, 100) / 100 for square, level in action.map("levels").items()}
    except Refusal:
        action.used.pop("levels", None)
        return {}
