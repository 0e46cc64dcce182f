"""The first network: where in a view there are spheres, holes, hands and clutter."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.types import Array
from vision.network import Network
from vision.yano import outputs as out
from vision.yano.light import FINDER_MIX, network_input

#: Under a tilted camera, a sphere behind another still has its centre further from it than this.
_LEAST_APART_PX = 0.45 * out.SPHERE_PX


def finder_network() -> Network:
    return Network("vision.yano", "finder.onnx")


def chance(logits: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(logits / 2)


@dataclass(frozen=True)
class Peaks:
    """Strongest first."""

    places: Array
    strengths: Array
    #: Everything that the finder says of each one's cell.
    answers: Array


class Found:
    def __init__(self, network: Network, layers: Array) -> None:
        self._cells = network(network_input(layers[None], FINDER_MIX))[0]
        self.hand: Array = chance(self._cells[out.HAND])
        self.cover: Array = chance(self._cells[out.COVER])

    def spheres(self, least: float, within: Array | None = None) -> Peaks:
        return self._peaks(out.SPHERE_HEAT, out.SPHERE_OFFSET, least, within, most=18)

    def holes(self) -> Peaks:
        return self._peaks(out.HOLE_HEAT, out.HOLE_OFFSET, 0.15, None, most=14)

    def answers_at(self, places: Array) -> Array:
        limit = np.array(self._cells.shape[:0:-1]) - 1
        columns, rows = np.clip((places + 0.5) // out.CELL_PX, 0, limit).astype(int).T
        return np.asarray(self._cells[:, rows, columns].T)

    def _peaks(self, channel: int, offsets: slice, least: float, within: Array | None, most: int) -> Peaks:
        heat = chance(self._cells[channel])
        if within is not None:
            heat = heat * in_cells(within)
        rows, columns = np.nonzero((heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8))) & (heat > least))
        answers, strengths = self._cells[:, rows, columns].T, heat[rows, columns]
        places = (np.column_stack([columns, rows]) + answers[:, offsets] + 0.5) * out.CELL_PX - 0.5
        kept: list[int] = []
        for k in np.argsort(-strengths):
            if len(kept) < most and (np.linalg.norm(places[kept] - places[k], axis=1) > _LEAST_APART_PX).all():
                kept.append(k)
        return Peaks(places[kept], strengths[kept], answers[kept])


def in_cells(mask: Array) -> Array:
    """A mask of the view, at the size of the finder's answers."""
    return mask[out.CELL_PX // 2 :: out.CELL_PX, out.CELL_PX // 2 :: out.CELL_PX]
