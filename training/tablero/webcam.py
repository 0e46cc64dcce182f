"""Random lamps, and what a cheap camera makes of the light."""

import functools
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from calibration.types import Array, Picture
from training.tablero.surfaces import any_colour, noise
from training.tablero.tracer import Lighting


def random_lighting(rng: Generator) -> Lighting:
    """One main lamp or window, up to two more that may be coloured, and the room. Together they give about 1."""
    u, lamps = rng.uniform, []
    for index in range(rng.integers(1, 4)):
        up, around = np.radians(u(25 if index else 32, 88)), u(0, 2 * np.pi)
        colour = np.exp(np.array([-1, 0, 0.6]) * rng.normal(0, 0.2))
        if index and rng.random() < 0.5:
            colour = any_colour(rng)
        towards = np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)
        lamps.append(np.r_[towards, colour / colour.max() * (u(0.1, 0.8) if index else 1), np.exp(u(-2.8, -0.6))])
    rows = np.array(lamps)
    sky = np.exp(u(-2.6, 0.2) + rng.normal(0, 0.12, 3))
    total = float((rows[:, 2] @ rows[:, 3:6] + sky).mean())
    rows[:, 3:6] /= total
    return Lighting(sky / total, sky / total * u(0.2, 1.6), rows, rng.choice([0, u(0, 3)]))


@dataclass(frozen=True)
class Webcam:
    blur_px: float
    sharpening: float
    #: The noise at mid grey, in levels of 255.
    noise: float
    gamma: float
    saturation: float
    quality: int

    @classmethod
    def random(cls, rng: Generator) -> "Webcam":
        u = rng.uniform
        sharpening = rng.choice([0, u(0, 0.9)])
        return cls(u(0.3, 0.8), sharpening, u(0.6, 3), u(1.8, 2.5), u(0.8, 1.25), int(rng.integers(65, 95)))

    def develop(self, rng: Generator, light: Array, gains: Array, noisier: float = 1.0) -> Picture:
        """A JPEG-worn picture of linear light. `gains` holds the exposure and the colour cast."""
        colour = (self.saturation * np.eye(3) + (1 - self.saturation) / 3) * gains
        light = cv2.GaussianBlur(cv2.transform(light, colour), (0, 0), self.blur_px)
        roots = cv2.convertScaleAbs(cv2.sqrt(cv2.max(light, (0.0, 0.0, 0.0))), alpha=255)
        picture = cv2.LUT(roots, np.rint(255 * (np.arange(256) / 255) ** (2 / self.gamma)).astype(np.uint8))
        x, y = rng.integers(0, 128, 2)
        speckle = _speckle()[y : y + light.shape[0], x : x + light.shape[1]]
        picture = cv2.addWeighted(picture, 1, speckle, self.noise * noisier / 24, -self.noise * noisier * 128 / 24)
        if self.sharpening:
            soft = cv2.GaussianBlur(picture, (0, 0), 1.2)
            picture = cv2.addWeighted(picture, 1 + self.sharpening, soft, -self.sharpening, 0)
        packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, self.quality])[1]
        return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))


def uneven(rng: Generator, light: Array, strength: float) -> Array:
    """Under a pool of light or a broad shadow."""
    field = np.exp(
        strength * (noise(rng, 12, 4, 4)[..., None] + 0.25 * np.dstack([noise(rng, 12, 6, 6) for _ in "bgr"]))
    )
    return np.asarray(light * cv2.resize(field.astype(np.float32), light.shape[1::-1]))


@functools.cache
def _speckle() -> Array:
    """Sensor noise round 128 with a spread of 24, partly shared between channels and between neighbours."""
    rng = np.random.default_rng(0)
    raw = rng.standard_normal((1500, 1500, 3), np.float32) + rng.standard_normal((1500, 1500, 1), np.float32)
    soft = cv2.GaussianBlur(raw, (0, 0), 0.5)
    return np.asarray(np.clip(128.5 + 24 * soft / soft.std(), 0, 255).astype(np.uint8))
