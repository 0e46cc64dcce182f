import itertools
import json

import cv2
import numpy as np
import pytest

from livetable.boards.yano.board import BOARD
from scorer.values.spheres import HOLES, SPHERES, Colour
from tableside.demo.yano_rolling import CIRCLE, HOLE_PLACES
from tests.vision.yano_table import SAMPLES, bumped, calibrated_board, filled, layout, lit, shadowed, stage
from vision.pictures import load_picture
from vision.yano import outputs as out
from vision.yano.judging import judge_with_outlines
from vision.yano.naming import best_naming, joint_chances
from vision.yano.reader import NOT_THIS_TABLE, TOO_DARK, YanoReader

THROW = layout(
    red="red",
    black="white",
    orange="yellow",
    blue="purple",
    white=(7, 2),
    yellow=(-2.4, 0),
    green=(0, 8),
    purple=(-13, 5),
)
HELD = {"red": "red", "white": "black", "yellow": "orange", "purple": "blue"}
LIGHTS = {
    "plain": (1, 1, 1),
    "dim and warm": (0.3, 0.42, 0.55, 3),
    "blue": (1.1, 0.8, 0.62),
    "green": (0.7, 1.05, 0.75),
}
TROUBLES = {
    "shadow": shadowed,
    "bump": bumped,
    "knocked askew": lambda picture: bumped(picture, 11, 0.92, -70, 30),
    "table turned by one hole": lambda picture: bumped(picture, 60, right=0, down=0),
    "blur": lambda picture: cv2.GaussianBlur(picture, (0, 0), 2.2),
    "half size": lambda picture: cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
    "triple size": lambda picture: cv2.resize(picture, None, fx=3, fy=3),
    "wider sensor mode": lambda picture: cv2.copyMakeBorder(picture, 0, 0, 160, 160, cv2.BORDER_REPLICATE),
    "all at once": lambda picture: cv2.GaussianBlur(bumped(lit(shadowed(picture), 0.45, 0.5, 0.7, 3)), (0, 0), 1.2),
}


@pytest.mark.parametrize("light", LIGHTS.values(), ids=LIGHTS)
def test_all_56_pairs_of_sphere_and_hole(light):
    for turn in range(8):
        spheres = [SPHERES[(k + turn) % 8] for k in range(8)]
        lying = dict(zip(spheres, [*HOLE_PLACES.values(), np.array([7.5, 1.0])], strict=True))
        reading = calibrated_board().read(lit(stage().picture(lying), *light))
        assert (reading.holes, reading.strays, reading.sure) == (
            dict(zip(HOLES, spheres, strict=False)),
            spheres[7:],
            True,
        )


@pytest.mark.parametrize("trouble", TROUBLES.values(), ids=TROUBLES)
def test_a_throw_is_read_through_trouble(trouble):
    reading = calibrated_board().read(trouble(stage().picture(THROW)))
    assert (filled(reading.holes), reading.sure) == (HELD, True)
    assert (reading.strays, reading.outside) == (["green", "white", "yellow"], ["purple"])


def test_a_shadow_makes_no_black_sphere():
    reading = calibrated_board().read(shadowed(stage().picture({})))
    assert (reading.spheres, reading.sure) == ((), True)


def test_a_sphere_on_the_line_is_where_its_centre_is():
    reading = calibrated_board().read(
        stage().picture(layout(red=(CIRCLE - 0.45, 0), blue=(0, -CIRCLE - 0.45), green=(-CIRCLE, 0)))
    )
    assert "red" in reading.strays and "blue" in reading.outside
    assert [sphere.colour for sphere in reading.spheres if sphere.on_line] == ["green"]


def test_a_hand_over_the_holes_blocks_and_one_on_the_rim_does_not():
    over, resting = (
        calibrated_board().read(stage().picture(THROW, np.array(palm))) for palm in ((2.0, 3.0), (4.0, 22.0))
    )
    assert (over.blocked, over.sure) == (True, False)
    assert (resting.blocked, resting.sure, filled(resting.holes)) == (False, True, HELD)


def test_a_second_red_makes_its_hole_a_question():
    picture, spare = stage().picture(THROW), stage().picture(layout(red=(6, -6)))
    picture[225:290, 550:615] = spare[225:290, 550:615]
    assert Colour.RED in calibrated_board().read(picture).doubts


def test_a_beer_mat_over_a_hole_is_never_read_as_vacant():
    picture = stage().picture(THROW)
    for radius, ink in ((48, (225, 235, 238)), (40, (60, 120, 30)), (30, (225, 235, 238))):
        cv2.circle(picture, (480, 270), radius, ink, -1, cv2.LINE_AA)
    assert not calibrated_board().read(picture).sure


def test_a_calibration_is_never_applied_to_a_picture_that_it_does_not_fit():
    noise = np.random.default_rng(1).integers(0, 255, (720, 960, 3), np.uint8)
    mirrored, half_gone = stage().picture(THROW)[:, ::-1], bumped(stage().picture(THROW), 0, right=420)
    for picture in (load_picture(SAMPLES / "key.jpg"), noise, half_gone, np.full((40, 60, 3), 128, np.uint8), mirrored):
        reading = calibrated_board().read(np.ascontiguousarray(picture))
        assert not reading.sure
        assert reading.trouble == NOT_THIS_TABLE


def test_darkness_is_named():
    assert calibrated_board().read(lit(stage().picture(THROW), 0.06, 0.06, 0.06, 2)).trouble == TOO_DARK


def test_a_path_traced_table_under_a_tilted_camera():
    sampled = BOARD.load(BOARD.calibrate(load_picture(SAMPLES / "empty.jpg"), load_picture(SAMPLES / "key.jpg")))
    assert sampled.reader.profile.rim is not None
    for name, want in json.loads((SAMPLES / "truth.json").read_text())["frames"].items():
        got = sampled.read(load_picture(SAMPLES / name)).to_json()
        for key in ("blocked",) if want["blocked"] else ("blocked", "holes", "strays", "outside"):
            assert got[key] == want[key], name


def test_the_crop_shows_the_table_and_nothing_beside_it():
    picture = stage().picture(THROW)
    picture[:, :110] = picture[:, -110:] = picture[:60, :220] = (255, 0, 255)
    cropped = calibrated_board().crop(picture)
    assert not (cropped == (255, 0, 255)).all(2).any()
    assert min(cropped.shape[:2]) > 580


def test_joint_naming_equals_trying_every_way():
    rng = np.random.default_rng(5)
    for count in (1, 3, 4):
        weights = rng.random((count, 9)) ** 6
        ways = [w for w in itertools.product(range(9), repeat=count) if all(w.count(name) < 2 for name in range(8))]
        worth = np.array([weights[np.arange(count), way].prod() for way in ways])
        expected = [np.bincount(np.array(ways)[:, k], worth, 9) / worth.sum() for k in range(count)]
        assert np.allclose(joint_chances(weights), expected)
        assert tuple(best_naming(weights)) == ways[worth.argmax()]


@pytest.mark.parametrize(("in_play", "doubts"), [(SPHERES, {"blue": {"black", None}}), (SPHERES[:7], {})])
def test_a_loose_sphere_in_front_of_a_hole_may_hide_one_that_is_missing(in_play, doubts):
    reader = calibrated_board().reader
    places = np.vstack([reader.seats[:5], reader.seats[5] + (0, 6), reader.seats[6], reader.seats[0] + (0, 60)])
    answers = np.zeros((8, out.JUDGE_CHANNELS))
    names = [0, 1, 2, 3, 4, 5, 6]
    answers[:7, out.LOOK] = reader._specimens.looks[names]
    answers[np.arange(7), out.NAME.start + np.array(names)] = 30
    answers[np.arange(8), [out.HOLED] * 5 + [out.LOOSE, out.HOLED, out.NONE]] = 12
    heat, holes = np.array([3.0] * 7 + [-8]), np.array([*range(7), -1])
    reading, _, _ = reader.interpret(places, holes, answers, heat, np.ones(7), in_play)
    assert reading.doubts == doubts


def test_a_sphere_that_the_judge_doubts_in_the_key_photo_is_allowed_for(monkeypatch):
    def doubting(*asked):
        answers = judge_with_outlines(*asked)
        answers[:, out.NONE] = answers[:, [out.LOOSE, out.HOLED]].max(1)
        return answers

    usual = calibrated_board().reader
    stack = usual.layers(usual.align(picture := stage().picture(THROW), usual.unmoved(picture)).view)
    before = usual.judge(stack, usual.seats[:1])[0, out.NONE]
    monkeypatch.setattr("vision.yano.specimens.judge_with_outlines", doubting)
    assert YanoReader(usual.profile).judge(stack, usual.seats[:1])[0, out.NONE] < before - 2
