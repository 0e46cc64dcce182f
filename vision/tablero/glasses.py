"""Asks the network about every square: whether a glass stands there, how full it is, and whether a hand is over it."""

import numpy as np

from calibration.tablero.camera import Camera
from calibration.tablero.grid import centres
from calibration.types import Array, Picture
from scorer.values.squares import FULL_FROM, SQUARES
from vision.network import Network
from vision.tablero.patches import (
    FULL,
    HAND,
    LEVEL,
    PATCH_SIZE,
    PRESENT,
    cut,
    network_input,
    softened,
    square_warps,
    steepness,
)
from vision.tablero.reading import SquareSeen

#: A square gets a second look, in the mirror, from these log odds of a glass or a hand. At most so many do.
SECOND_LOOK_ODDS, SECOND_LOOKS = -4.0, 16
#: The board is blocked when one square is this likely hidden, or all together add up to this.
HIDDEN_SQUARE, HIDDEN_IN_ALL = 0.8, 1.5

_NETWORK = Network("vision.tablero", "squares.onnx")


def read_squares(picture: Picture, empty: Picture, camera: Camera) -> tuple[dict[str, SquareSeen], bool]:
    """Each square, and whether the board is blocked, from a frame and the empty photo as `relight` gives them."""
    warps = square_warps(camera, centres())
    seen, bare = (cut(softened(p, camera), warps, PATCH_SIZE) for p in (picture, empty))
    planes = network_input(seen, bare, steepness(camera, centres()))
    outputs = _NETWORK(planes)
    interest = outputs[:, [PRESENT, HAND]].max(axis=1)
    again = [k for k in np.argsort(-interest)[:SECOND_LOOKS] if interest[k] > SECOND_LOOK_ODDS]
    if again:
        outputs[again] = (outputs[again] + _NETWORK(planes[again, :, :, ::-1])) / 2
    chances = 1 / (1 + np.exp(-np.clip(outputs, -30, 30)))
    squares = {square: _square(chances[k], outputs[k, LEVEL]) for k, square in enumerate(SQUARES)}
    hidden = chances[:, HAND]
    return squares, bool(hidden.max() > HIDDEN_SQUARE or hidden[hidden > 0.3].sum() > HIDDEN_IN_ALL)


def _square(chances: Array, level: float) -> SquareSeen:
    """The level is kept on the side of the threshold that the network thinks likelier."""
    low, high = (FULL_FROM, 1.0) if chances[FULL] >= 0.5 else (0.0, FULL_FROM - 0.01)
    return SquareSeen(float(chances[PRESENT]), float(chances[FULL]), float(np.clip(level, low, high)))
