"""Per-region stillness on a painted table: what counts as movement, and which frames count as time."""

import cv2
import numpy as np
import pytest

from vision.steadying import Steadier
from vision.stillness import Stillness

STEP_S = 0.1
LEFT, RIGHT = (100, 120), (220, 120)


class Camera:
    def __init__(self):
        self.rng, self.t = np.random.default_rng(0), 0.0
        self.table = np.full((240, 320, 3), 90, np.uint8)
        for centre in self.rng.integers(30, 290, (40, 2)).tolist():
            cv2.circle(self.table, centre, 14, (140, 150, 130), 4)
        steadier = Steadier(self.table, (20, 20, 280, 200), thing_px=20)
        self.stillness = Stillness(steadier, np.ones(steadier.size[::-1], np.uint8))
        self.stillness.accept(self.stillness.table)

    def picture(self, *things):
        picture = self.table.copy()
        for at in things:
            cv2.circle(picture, at, 10, (30, 30, 230), -1)
        return picture

    def see(self, picture, noise=1.5):
        self.t += STEP_S
        self.last = np.clip(picture + self.rng.normal(0, noise, picture.shape), 0, 255).astype(np.uint8)
        return self.stillness.see(self.last, self.t)

    def at(self, small, place):
        return small[(place[1] - 20) // 4, (place[0] - 20) // 4]


def shaken(picture, step):
    return np.roll(picture, ((-2, 2), (2, 0), (0, -2))[step % 3], (0, 1))


def flickering(picture, step):
    return picture * (1 + 0.2 * np.sin(np.arange(240) / 15 + 2 * step))[:, None, None]


def washed(picture, step):
    glow = np.exp(-(((np.arange(320) - 30 * step) / 70) ** 2))
    return picture * (1 + glow[:, None] * (0.5, 0, 0.2))


@pytest.mark.parametrize("trouble", [shaken, flickering, washed])
def test_shaking_and_moving_light_are_not_movement_and_do_not_hide_it(trouble):
    camera = Camera()
    for step in range(10):
        camera.see(trouble(camera.picture(), step))
    assert camera.stillness.still_for(0.8).all()
    camera.see(trouble(camera.picture(LEFT), 10))
    assert camera.at(camera.stillness.moved, LEFT)


def test_one_place_comes_to_rest_while_another_keeps_moving():
    camera = Camera()
    for step in range(8):
        camera.see(camera.picture(LEFT, (RIGHT[0], RIGHT[1] + 15 * (step % 2))))
    still = camera.stillness.still_for(0.5)
    assert (camera.at(still, LEFT), camera.at(still, RIGHT)) == (1, 0)


def test_what_only_passed_over_a_place_leaves_it_unchanged():
    camera = Camera()
    camera.see(camera.picture(LEFT))
    camera.see(camera.picture(RIGHT))
    changed = camera.stillness.changed
    assert (camera.at(changed, LEFT), camera.at(changed, RIGHT)) == (0, 1)


def test_a_repeated_frame_is_no_evidence_of_rest():
    camera = Camera()
    camera.see(camera.picture())
    camera.see(camera.picture(LEFT))
    assert not any(camera.see(camera.last, noise=0) for _ in range(9))
    assert not camera.at(camera.stillness.still_for(STEP_S), LEFT)
    assert all(camera.see(camera.picture(LEFT)) for _ in range(3))
    assert camera.at(camera.stillness.still_for(STEP_S), LEFT)


@pytest.mark.parametrize(("noise", "fresh"), [(0, False), (4, True)])
def test_a_picture_that_goes_on_having_fresh_noise_has_not_stalled(noise, fresh):
    camera = Camera()
    for _ in range(2):
        camera.see(camera.picture(LEFT), noise)
    for _ in range(5):
        camera.t += STEP_S
        picture = np.clip(camera.picture(LEFT) + camera.rng.normal(0, noise, (240, 320, 3)), 0, 255).astype(np.uint8)
        seen = camera.stillness.see(picture, camera.t, hold_s=2)
    assert seen == fresh
