"""`tableside check` on videos, on zip files, and on a board that it cannot read."""

import json
import shutil

import cv2
import pytest
from click.testing import CliRunner

from calibration.document import save_document
from livetable.boards import board_named
from tableside.cli import tableside
from tableside.demo.tablero_scene import TableroPainter, TableroScene
from training.simulation.video import write_video
from training.simulation.yano.filming import NightCamera
from training.simulation.yano.night import NightPlan, YanoNight
from vision.pictures import save_picture


def check(path):
    return CliRunner().invoke(tableside, ["check", str(path), "--json"], catch_exceptions=False)


def label(folder, **truth):
    (folder / "truth.json").write_text(json.dumps(truth))


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    """A throw of Apt's Eye as a clip that is cropped and shrunk, its label, and the table's calibration."""
    folder = tmp_path_factory.mktemp("table")
    night = YanoNight(NightPlan(seed=5, throws=1, game="apts-eye", habits=("plain",), fps=10, widescreen=True))
    camera, board, (throw,) = NightCamera(night), board_named("yano"), night.throws
    save_document(folder / "calibration.json", document := board.calibrate(camera.empty(), camera.key()))
    crop = board.load(document).crop
    write_video(
        folder / "clip.mp4", (cv2.resize(crop(each), (512, 512)) for each, _ in camera.frames(0, throw.rest + 1)), 10
    )
    return folder, {"throws": [{"holes": throw.holes}], "rerolls": False, "size": night.studio.size}


def test_a_cropped_clip_in_a_zip_file_is_replayed_under_its_games_rules(filmed, tmp_path):
    folder, clip = filmed
    label(folder, board="yano", clips={"clip.mp4": clip})
    report = json.loads(check(shutil.make_archive(tmp_path / "report", "zip", folder)).stdout)
    assert report["figures"] == {"clips right": {"count": 1, "of": 1}, "clips asked": {"count": 0, "of": 1}}


def test_a_wrong_call_in_a_night_is_listed_under_the_zip_files_name(filmed, tmp_path):
    folder, clip = filmed
    throws = [{"start": 1, "rest": 4, "habit": "plain", "holes": {"white": "white", "red": "red", "blue": "blue"}}]
    label(folder, board="yano", nights={"clip.mp4": {**clip, "throws": throws}})
    packed = shutil.make_archive(tmp_path / "report", "zip", folder)
    report = json.loads(check(packed).stdout)
    assert report["figures"]["throws silently wrong"] == {"count": 1, "of": 1}
    assert [miss.startswith(f"{packed}/clip.mp4 at 1 s [plain]: silently wrong") for miss in report["misses"]] == [True]


def test_a_clip_with_no_label_is_replayed_and_not_scored(filmed):
    folder, clip = filmed
    label(folder, board="yano", clips={"clip.mp4": {key: clip[key] for key in clip if key != "throws"}})
    report = json.loads(check(folder).stdout)
    assert report["figures"] == {}
    held = [f"{hole}={sphere}" for hole, sphere in clip["throws"][0]["holes"].items() if sphere]
    assert held and all(each in report["unlabelled"][0] for each in held)


@pytest.mark.parametrize("wrong", [{"crop": [0, 0, 9000, 10]}, {"size": [10**6, 10**6]}, {"in_play": ["mauve"]}])
def test_a_bad_label_is_named(filmed, wrong):
    folder, clip = filmed
    label(folder, board="yano", clips={"clip.mp4": clip | wrong})
    result = check(folder)
    assert (result.exit_code, "truth.json: the label of clip.mp4 cannot be read" in result.stderr) == (1, True)


def test_a_file_that_is_no_zip_is_named(filmed):
    result = check(filmed[0] / "clip.mp4")
    assert (result.exit_code, "clip.mp4: it is neither a folder nor a zip" in result.stderr) == (1, True)


def test_a_bare_tablero_board_that_is_read_as_blocked_counts_as_wrong(tmp_path):
    painter = TableroPainter(1)
    save_document(tmp_path / "calibration.json", board_named("tablero").calibrate(painter.paint(TableroScene()), None))
    save_picture(tmp_path / "bare.jpg", painter.paint(TableroScene()))
    save_picture(tmp_path / "hand.jpg", painter.paint(TableroScene(hand=(3.5, 3.5))))
    bare = {"blocked": False, "glasses": {}, "dice": []}
    label(tmp_path, board="tablero", frames={"bare.jpg": bare, "hand.jpg": bare})
    report = json.loads(check(tmp_path).stdout)
    assert report["figures"]["right"] == report["figures"]["squares right"] == {"count": 1, "of": 2}
    assert ["hand.jpg" in miss for miss in report["misses"]] == [True]
