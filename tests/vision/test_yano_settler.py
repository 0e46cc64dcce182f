"""When the settler takes a Yano table to be at rest: what counts as evidence, and what a hand delays."""

from dataclasses import replace

import numpy as np
import pytest

from calibration.transforms import shifting
from scorer.values.spheres import Colour
from tableside.demo.yano_rolling import HOLE_PLACES
from tests.vision.yano_table import calibrated_board, filled, layout, stage
from vision.yano.settling import Settler

STEP_S = 0.125
#: The red hole is the furthest from the thrower, whose arm reaches in over the green one.
LYING = layout(blue="red", white="orange")
OVER_RED, SHORT_OF_THE_HOLES = HOLE_PLACES[Colour.RED] + (0, 3), np.array([0.0, 13.0])


class Camera:
    def __init__(self):
        self.settler, self.t = Settler(calibrated_board().reader), 0.0
        self.show({}, 0.5)

    def see(self, pictures):
        """The rests that these frames give."""
        rests = []
        for picture in pictures:
            self.t += STEP_S
            rests.append(self.settler.see(picture, self.t, set(LYING), again=True))
        return [rest for rest in rests if rest]

    def land(self, hand=None):
        """The spheres stop dead, which is taken for a stall until the picture has been live for a while."""
        return self.show(LYING, 3.5, hand)

    def show(self, spheres, seconds, hand=None):
        return self.see(stage().picture(spheres, hand) for _ in range(round(seconds / STEP_S)))


def steady_holes(rests):
    return next((filled(rest.reading.holes) for rest in rests if rest.steady and rest.reading.spheres), None)


@pytest.fixture
def red_in_doubt(monkeypatch):
    reader = calibrated_board().reader
    interpret = reader.interpret

    def doubting(*evidence):
        reading, *others = interpret(*evidence)
        doubts = {Colour.RED: frozenset({Colour.BLUE, None})} if reading.holes[Colour.RED] else {}
        return replace(reading, doubts=doubts), *others

    monkeypatch.setattr(reader, "interpret", doubting)


def test_a_repeated_frame_is_no_evidence_of_rest():
    camera = Camera()
    assert steady_holes(camera.see([stage().picture(LYING)] * 9)) is None
    assert steady_holes(camera.land()) == {"red": "blue", "orange": "white"}


def test_a_sphere_under_a_hand_keeps_its_hole():
    camera = Camera()
    camera.land()
    rests = camera.show(LYING, 2, OVER_RED) + camera.show(LYING, 1)
    assert {(rest.reading.holes[Colour.RED], rest.disturbed) for rest in rests} == {(Colour.BLUE, False)}


def test_spheres_come_to_rest_beside_a_hand():
    camera = Camera()
    assert steady_holes(camera.land(SHORT_OF_THE_HOLES)) == {"red": "blue", "orange": "white"}


@pytest.mark.usefixtures("red_in_doubt")
@pytest.mark.parametrize(("hand", "waits"), [(OVER_RED, True), (SHORT_OF_THE_HOLES, False)], ids=["over", "elsewhere"])
def test_a_hand_delays_a_doubtful_hole_only_if_it_covers_it(hand, waits):
    camera = Camera()
    camera.land()
    camera.show(LYING, 0.25, hand)
    assert (steady_holes(camera.show(LYING, 2, hand)) is None) == waits
    assert steady_holes(camera.show(LYING, 1.5))


def test_an_alignment_that_went_astray_is_put_right(monkeypatch):
    camera, reader = Camera(), calibrated_board().reader
    true = reader.align(stage().picture({}), camera.settler._to_picture, search=False)
    astray = replace(true, to_picture=true.to_picture @ shifting(np.array([5.0, 4.0])))
    with monkeypatch.context() as shadow:
        shadow.setattr(reader, "align", lambda *_, **__: astray)
        camera.settler._follow(stage().picture({}), astray.to_picture)
        camera.show({}, 1)
    camera.show({}, 3.5)
    assert steady_holes(camera.land()) == {"red": "blue", "orange": "white"}


@pytest.mark.parametrize("sphere", ["red", "black"])
def test_a_sphere_that_may_look_like_its_hole_is_judged_again_after_a_hand_has_been_over_it(sphere):
    camera, own = Camera(), layout(**{sphere: "red"})
    camera.show(own, 3.5)
    (track,) = camera.settler._tracker.spheres
    camera.show(own, 0.25, OVER_RED)
    passed_at = camera.settler._clock
    camera.show(own, 1)
    assert track.evidence.last_at > passed_at


def test_the_picture_catching_up_after_a_freeze_is_not_taken_for_another_stall():
    camera = Camera()
    camera.show({}, 1)
    frozen = camera.see([stage().picture(layout(blue=(3, 2), white=(-3, 2)))] * 24)
    assert frozen[-1].in_mid_roll
    thawed = camera.show(LYING, 0.5)
    assert (filled(thawed[-1].reading.holes), thawed[-1].in_mid_roll) == ({"red": "blue", "orange": "white"}, False)


def test_slow_spheres_that_stop_in_a_picture_of_exact_repeats_may_be_in_mid_roll():
    camera = Camera()
    camera.show({}, 1)
    for step in range(8):
        picture = stage().picture(layout(blue=(3 + 0.3 * step, 2), white=(-3, 2 + 0.3 * step)))
        camera.see([picture])
    rests = camera.see([picture] * 30)
    assert {rest.in_mid_roll for rest in rests} == {True}


def test_several_spheres_that_stop_all_at_once_in_a_compressed_picture_may_be_in_mid_roll():
    camera, places = Camera(), {"blue": (3, 2), "white": (-3, 2), "green": (3, -6), "red": (-3, -6), "black": (8, -2)}
    camera.show({}, 1)
    for step in range(5):
        picture = stage().picture(layout(**{sphere: (x, y + 0.4 * step) for sphere, (x, y) in places.items()}))
        camera.see([picture])
    resent = [picture.copy() for _ in range(30)]
    for number, each in enumerate(resent):
        each[number % 8 :: 8, ::3] ^= 1
    assert any(rest.in_mid_roll for rest in camera.see(resent))
