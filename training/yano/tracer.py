"""The ray tracer's scene, and the bridge to `tracer.c`, which is compiled at first use."""

import ctypes
import functools
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from calibration.types import Array

MOST_BALLS = 16


@dataclass(frozen=True)
class Camera:
    eye: Array
    #: Rows: the picture's right and down, and straight ahead.
    axes: Array
    focal: float
    centre: Array
    barrel: float

    def project(self, points: Array) -> tuple[Array, Array]:
        """Where points of the table appear, and the pixels that one sphere radius spans there."""
        local = (np.reshape(points, (-1, 3)) - self.eye) @ self.axes.T
        ideal = bent = local[:, :2] / local[:, 2:]
        for _ in range(12):
            wider = 1 + self.barrel * (bent**2).sum(1, keepdims=True)
            bent = (bent + ideal / wider) / 2
        return bent * self.focal + self.centre, self.focal / local[:, 2] / wider[:, 0] ** 1.5


@dataclass(frozen=True)
class Rim:
    #: Fewer than three is round.
    sides: int
    turn: float
    inner: float
    outer: float
    #: Zero for a field with no rim.
    height: float
    #: Multiplies the grain of the surface around the table.
    colour: Array


@dataclass(frozen=True)
class Lamp:
    at: Array
    colour: Array
    #: Its apparent radius in radians, which softens shadows and widens highlights.
    size: float
    #: 1 if people can stand between it and the table.
    shaded: float


@dataclass(frozen=True)
class Hole:
    at: Array
    colour: Array
    floor: Array
    radius: float
    depth: float
    cup: bool


@dataclass(frozen=True)
class Ball:
    at: Array
    colour: Array
    gain: Array
    axis: Array
    gloss: float
    rough: float
    glass: float
    spot: float
    stripe: float
    swirl: float
    veil: float


@dataclass(frozen=True)
class Surface:
    """A square BGRA texture, whose alpha marks clutter, and how far it reaches from the field's centre."""

    texture: Array
    reach: float


@dataclass(frozen=True)
class Scene:
    camera: Camera
    rim: Rim
    sky: Array
    sheen: float
    field: Surface
    room: Surface
    lamps: Sequence[Lamp]
    holes: Sequence[Hole]
    balls: Sequence[Ball]


def trace(scene: Scene, shade: Array) -> tuple[Array, Array]:
    """Linear light and the clutter's mask, at the size of `shade`."""
    counts = (len(scene.lamps), len(scene.balls), len(scene.holes))
    head = (*astuple(scene.camera), *astuple(scene.rim), scene.sky, scene.sheen, scene.field.reach, scene.room.reach)
    parts = (_slots(scene.lamps, 4, 8), _slots(scene.holes, 7, 12), _slots(scene.balls, MOST_BALLS, 19))
    packed = _floats((*head, *counts, *parts))
    shade = np.ascontiguousarray(shade, np.float32)
    height, width = shade.shape
    light, cover = np.empty((height, width, 3), np.float32), np.empty((height, width), np.float32)
    field, room = scene.field.texture, scene.room.texture
    arguments = (packed, field, len(field), room, len(room), shade, width, height, light, cover)
    _library().render(*(a.ctypes.data_as(ctypes.c_void_p) if isinstance(a, np.ndarray) else a for a in arguments))
    return light, cover


def _floats(values: Sequence[Any]) -> Array:
    return np.concatenate([np.ravel(value) for value in values]).astype(np.float32)


def _slots(things: Sequence[Any], slots: int, floats_each: int) -> Array:
    packed = np.zeros((slots, floats_each), np.float32)
    for row, thing in enumerate(things):
        packed[row] = _floats(tuple(vars(thing).values()))
    return packed


@functools.cache
def _library() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        built = Path(folder, "tracer.so")
        flags = ["-O3", "-march=native", "-ffast-math", "-shared", "-fPIC"]
        subprocess.run(["cc", *flags, Path(__file__).with_suffix(".c"), "-o", built, "-lm"], check=True)
        return ctypes.CDLL(str(built))
