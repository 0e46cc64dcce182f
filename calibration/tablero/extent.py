"""Which of a lattice's lines are the board's inner ones.

The outline's corners pass for crossings from close by. Over most of a square, only inner ones survive a half turn.
"""

import cv2
import numpy as np

from calibration.tablero.lattice import LEAST_FOUND
from calibration.types import Array, Picture

INNER = 6
CELL_PX = 32
#: An inner line is at least this symmetric, beside the best few. The T of a ruled outline reaches about two thirds.
LEAST_SYMMETRY = 0.83


def inner_lines(picture: Picture, places: Array, pixels: Array) -> list[Array]:
    """Along each of the lattice's axes, the run of lines that lie inside the board."""
    first, counts = places.min(axis=0) - 1, np.ptp(places, axis=0) + 3
    warp = cv2.findHomography((places - first + 0.5) * CELL_PX - 0.5, pixels, cv2.LMEDS)[0]
    if warp is None:
        return [np.arange(0)] * 2
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    view = cv2.warpPerspective(picture, warp, (counts * CELL_PX).tolist(), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    grey = cv2.GaussianBlur(np.log(view.astype(np.float32) + 20).mean(axis=2), (0, 0), CELL_PX / 20)
    grey -= cv2.GaussianBlur(grey, (0, 0), CELL_PX / 9)  # Broad grain and glare are not symmetric.
    cells = grey.reshape(counts[1], CELL_PX, counts[0], CELL_PX).transpose(2, 0, 1, 3)[..., 3:-3, 3:-3]
    middle = np.rint(np.median(places - first, axis=0)).astype(int)
    spans = []
    for axis, lines in enumerate((cells, cells.swapaxes(0, 1))):
        across = middle[1 - axis]
        spans.append(first[axis] + _run(_symmetry(lines[:, max(across - 2, 0) : across + 3])))
    return spans


def inner_crossings(places: Array, pixels: Array, spans: list[Array]) -> tuple[Array, Array] | None:
    """The board's places, from 1 to 6, and pixels of its inner crossings; None if the board is not 7x7."""
    # Ruled lines that run on past the grid make crossings of its outline too.
    if any(len(span) not in (INNER, INNER + 2) for span in spans):
        return None
    places = places - [span[(len(span) - INNER) // 2] - 1 for span in spans]
    inner = ((places >= 1) & (places <= INNER)).all(axis=1)
    if inner.sum() < LEAST_FOUND:
        return None
    places, pixels = places[inner].astype(float), pixels[inner]
    # Seen from above, files and ranks turn anticlockwise, and a picture's rows count downwards.
    if np.linalg.det(np.linalg.lstsq(places - places.mean(axis=0), pixels - pixels.mean(axis=0))[0]) > 0:
        places = places[:, ::-1]
    return places, pixels


def _symmetry(lines: Array) -> Array:
    """For each line, the contrast of its crossings that a half turn keeps, as a share of all their contrast."""
    # Every other crossing of a chequer is alike. Averaging them takes out the grain.
    means = np.stack([lines[:, parity::2].mean(axis=1) for parity in (0, 1)], axis=1)
    means -= means.mean(axis=(2, 3), keepdims=True)
    energy = (means**2).sum(axis=(1, 2, 3))
    return np.asarray((means * means[..., ::-1, ::-1]).sum(axis=(1, 2, 3)) / (energy + 0.02 * np.median(energy) + 1e-9))


def _run(symmetry: Array) -> Array:
    """The best six lines in a row, and any beside them that are as good."""
    if len(symmetry) < INNER:
        return np.arange(0)
    low = int(np.convolve(symmetry, np.ones(INNER), "valid").argmax())
    high, usual = low + INNER, np.median(symmetry[low : low + INNER])
    if symmetry[low:high].min() < usual / 4:
        return np.arange(0)
    while low > 0 and symmetry[low - 1] > LEAST_SYMMETRY * usual:
        low -= 1
    while high < len(symmetry) and symmetry[high] > LEAST_SYMMETRY * usual:
        high += 1
    return np.arange(low, high)
