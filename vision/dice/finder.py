"""Where a picture may hold dice, at one scale."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.types import Array, Picture
from vision.network import Network

#: The network finds dice whose edge is within about 40% of this.
FINDER_EDGE_PX = 11.5
STRIDE_PX = 4
#: A spot is worth a closer look from the first of these, and the finder has no doubt of it from the second.
LEAST_HEAT, FULL_HEAT = 0.25, 0.7

_NETWORK = Network("vision.dice", "finder.onnx")


@dataclass(frozen=True)
class Spot:
    """The middle of what may be a die, and its edge, in pixels."""

    x: float
    y: float
    edge: float
    heat: float = 1.0

    @property
    def belief(self) -> float:
        return min((self.heat - LEAST_HEAT) / (FULL_HEAT - LEAST_HEAT), 1.0)


def finder_input(pictures: Array) -> Array:
    """Logarithms of the levels, so that a die in the shade looks much like one under the lamp."""
    curve = (np.log(np.arange(256) + 24) * 1.6 - 7.5).astype(np.float32)
    return np.asarray(curve[pictures.transpose(0, 3, 1, 2)])


def find_spots(picture: Picture, edge_px: float, least_heat: float = LEAST_HEAT) -> list[Spot]:
    """Likely dice with an edge of about `edge_px`, likeliest first."""
    size = np.array(picture.shape[1::-1])
    small = np.maximum(np.rint(size * FINDER_EDGE_PX / edge_px / STRIDE_PX), 2).astype(int) * STRIDE_PX
    shrunk = cv2.resize(picture, small.tolist(), interpolation=cv2.INTER_AREA if edge_px > 17 else cv2.INTER_LINEAR)
    odds, growth = _NETWORK(finder_input(shrunk[None]))[0]
    heat = 1 / (1 + np.exp(-np.clip(odds, -30, 30)))
    padded, spots = np.pad(heat, 1), []
    for row, column in np.argwhere((heat >= cv2.dilate(heat, np.ones((3, 3)))) & (heat > least_heat)):
        near = padded[row : row + 3, column : column + 3]
        cell = np.array(
            [column + near.sum(axis=0) @ (-1, 0, 1) / near.sum(), row + near.sum(axis=1) @ (-1, 0, 1) / near.sum()]
        )
        x, y = (cell * STRIDE_PX + 0.5) * size / small - 0.5
        spots.append(Spot(x, y, edge_px * float(np.exp(growth[row, column])), float(heat[row, column])))
    return sorted(spots, key=lambda spot: -spot.heat)
