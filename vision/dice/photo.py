"""Reads the dice in any photograph, with no calibration and no idea of their size."""

from dataclasses import dataclass

import numpy as np

from calibration.types import Picture
from vision.dice.faces import Face, read_faces
from vision.dice.finder import find_spots
from vision.pictures import shrink

MOST_SIDE_PX = 1600
#: Pips cannot be counted on a smaller die. Each scale that is searched is this much larger than the last.
LEAST_EDGE_PX, SCALE_STEP = 15.0, 1.5
MOST_SPOTS = 80
#: Dice that lie together are of a size, to within this factor.
SIZE_SPREAD = 2.0


@dataclass(frozen=True)
class DiceReading:
    #: The top faces, ascending.
    dice: list[int]
    sure: bool


def read_dice(picture: Picture) -> DiceReading:
    """Never sure that there are none, nor of a die that the picture's edge cuts."""
    picture = shrink(picture, MOST_SIDE_PX)
    faces = find_faces(picture)
    height, width = picture.shape[:2]
    whole = all(min(f.spot.x, f.spot.y, width - f.spot.x, height - f.spot.y) > 0.5 * f.spot.edge for f in faces)
    dice = sorted(face.value for face in faces if face.die >= 0.5)
    return DiceReading(dice, bool(dice) and whole and all(face.clear for face in faces))


def find_faces(picture: Picture) -> list[Face]:
    spots, edge = [], LEAST_EDGE_PX
    while edge < min(picture.shape[:2]):
        spots += find_spots(picture, edge)
        edge *= SCALE_STEP
    faces = read_faces(picture, sorted(spots, key=lambda spot: -spot.heat)[:MOST_SPOTS])
    if not faces:
        return []
    usual = max(faces, key=lambda face: face.die * face.chance * face.spot.heat).spot.edge
    return [face for face in faces if face.clear or abs(np.log(face.spot.edge / usual)) < np.log(SIZE_SPREAD)]
