import cv2
import numpy as np

from vision.motion import MotionSensor

LEFT, RIGHT = np.zeros((2, 240, 320), np.uint8)
LEFT[:, :160] = RIGHT[:, 160:] = 1


def table(ball_x, gain=1.0, noise=2.0, rng=np.random.default_rng(0)):  # noqa: B008 - every frame needs new noise.
    picture = np.full((240, 320, 3), (70, 130, 50), np.uint8)
    cv2.circle(picture, (round(ball_x * 16), 120 * 16), 10 * 16, (60, 60, 200), -1, cv2.LINE_AA, 4)
    return np.clip(picture * np.float32(gain) + rng.normal(0, noise, picture.shape), 0, 255).astype(np.uint8)


def seen(pictures):
    sensor = MotionSensor((LEFT, RIGHT), 20 / 320)
    return [sensor.see(picture) for picture in pictures][1:]


def test_only_the_zone_that_moved_says_so_even_for_red_on_green():
    assert seen(map(table, (60, 60, 68, 68))) == [(False, False), (True, False), (False, False)]


def test_the_slowest_roll_is_noticed_in_the_end():
    assert (True, False) in seen(table(60 + step / 4) for step in range(20))


def test_light_and_noise_are_not_movement():
    assert set(seen(table(60, gain) for gain in (1, 0.8, 1.2, (1.2, 0.9, 0.8), 1))) == {(False, False)}
    assert set(seen(table(60, 0.15, noise=5) for _ in range(30))) == {(False, False)}
