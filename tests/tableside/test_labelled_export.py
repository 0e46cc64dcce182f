import io
import json
import zipfile
from contextlib import closing
from functools import partial

import numpy as np
import pytest
from click.testing import CliRunner

from benchmarks.tri_bones_tables import TileScene
from calibration.document import save_document
from livetable.boards import board_named
from livetable.calls import Call, Photo, Stage
from livetable.records import photos
from livetable.records.labelled import find_cases
from livetable.views import HOST
from scorer.tri_bones.lines import tile_line, tiles_json
from scorer.values.spheres import SPHERES
from scorer.values.squares import SETUP
from tableside.cli import tableside
from tableside.demo.tablero_scene import Die, TableroPainter, TableroScene
from tableside.demo.tri_bones_stage import TiltedCamera
from tableside.demo.yano_rolling import HOLE_PLACES
from tableside.demo.yano_stage import YanoPainter as YanoStage
from tests.livetable.records.nights import begin, bluff
from tests.livetable.table.setting import Bar
from tests.scorer.transcript import do, throw
from tests.tableside.test_doctor import yano
from tests.waiting import until
from tests.web.test_history import download
from vision.pictures import encode_jpeg, save_picture


@pytest.fixture
def table(tmp_path):
    with closing(Bar(tmp_path / "data").table) as table:
        yield table


def hear(table, calibrated_board, picture, line, question=None):
    """The photo is smaller than a real one, so that it must be enlarged again too."""
    play, jpeg = f"play {table.version}", encode_jpeg(calibrated_board.crop(picture), max_side_px=600)
    table.hear(Call(play, Stage.FINAL, 0.0, line, question, photo=lambda: Photo(jpeg, jpeg)))
    return play


def export_and_check(table, folder):
    exported = CliRunner().invoke(tableside, ["export", "labelled", str(folder), "--data", str(table.store.folder)])
    assert exported.exit_code == 0, exported.output
    (truth,) = folder.rglob("truth.json")
    checked = CliRunner().invoke(tableside, ["check", str(folder), "--json"], catch_exceptions=False)
    return truth.parent, json.loads(truth.read_text())["frames"], json.loads(checked.stdout)


def test_confirmed_and_corrected_throws_read_back(table, tmp_path):
    stage, document = YanoStage(1), yano()[1]
    calibrated_board = board_named("yano").load(document)
    photos.note_calibration(table.store, "yano", json.dumps(document).encode())

    def lying(text):
        loose = {sphere: np.array([3.0 * place - 10.5, 12.0]) for place, sphere in enumerate(SPHERES)}
        return stage.picture(loose | {sphere: HOLE_PLACES[hole] for hole, sphere in throw(text)["holes"].items()})

    begin(table, "free-play", ["Ann"])
    hear(table, calibrated_board, lying("red"), throw("red"))
    table.confirm(HOST, hear(table, calibrated_board, lying("blue>red"), throw("blue>red"), "Is it?"))
    table.confirm(HOST, hear(table, calibrated_board, lying("green"), throw(""), "Is it?"), throw("green"))
    hear(table, calibrated_board, lying("yellow>blue"), throw("orange>blue"))
    table.correct(HOST, 4, throw("yellow>blue"))
    hear(table, calibrated_board, lying("red>white"), throw("red>white"))
    table.correct(HOST, 6, throw("orange>white"))  # The players and the camera disagree.
    bluff(table)
    table.correct(HOST, 1, throw("white"))

    folder, frames, checked = export_and_check(table, tmp_path / "out")
    assert [label["verdict"] for label in frames.values()] == ["confirmed", "corrected", "corrected", "corrected"]
    assert checked["figures"]["right"] == {"count": 3, "of": 4}
    assert ["00001-0006.jpg" in miss for miss in checked["misses"]] == [True]
    (folder / "calibration.json").unlink()  # Now the two calibration photos must do.
    again = CliRunner().invoke(tableside, ["check", str(folder), "--json"], catch_exceptions=False)
    assert json.loads(again.stdout)["figures"]["right"] == {"count": 3, "of": 4}


def test_tablero_labels_are_in_the_cameras_squares_after_ends_are_swapped(table, tmp_path):
    painter, board = TableroPainter(seed=0), board_named("tablero")
    document = board.calibrate(painter.calibration_photos()[0], None)
    photos.note_calibration(table.store, "tablero", json.dumps(document).encode())
    position = SETUP.moved("d4", "c3")
    glasses = {square: 0.5 * (square in position.full) for square in position.squares}
    picture = painter.paint(TableroScene(glasses=glasses, dice=(Die(2, (2.5, 4.5)), Die(4, (4.5, 3.5)))))
    begin(table, "tablero", ["Ann", "Bo"])
    table.act(HOST, do("ruling", kind="board", glasses=position.to_json()))
    table.act(HOST, do("swap-ends"))
    table.confirm(HOST, hear(table, board.load(document), picture, do("queen", dice=[4, 2]), "Is it?"))

    _, frames, checked = export_and_check(table, tmp_path / "out")
    assert [(label["glasses"], label["dice"]) for label in frames.values()] == [(glasses, [2, 4])]
    assert (checked["figures"]["right"], checked["figures"]["dice right"]) == ({"count": 1, "of": 1},) * 2


def test_tiles_are_labelled_with_the_layout_so_far_and_read_back(table, tmp_path):
    scene, board = TileScene(TiltedCamera((960, 540), 600), np.random.default_rng(1)), board_named("tri-bones")
    document = board.calibrate(scene.bare, None, marks={"top-left": (90, 20), "bottom-left": (60, 539)})
    photos.note_calibration(table.store, "tri-bones", json.dumps(document).encode())
    scene.fill(4)
    begin(table, "tri-bones", ["Ann", "Bo"])
    table.act(HOST, do("ruling", kind="score", player="Ann", score=5))
    first, second, third = (
        tile_line(dict(list(scene.layout.items())[:laid]), *tile)
        for laid, tile in enumerate(scene.layout.items())
        if laid < 3
    )
    camera = partial(hear, table, board.load(document), scene.picture())
    table.confirm(HOST, camera(first, "Is it?"))
    camera(second)
    table.overrule(HOST, camera({**third, "sides": dict.fromkeys(third["sides"], "ox")}, "Is it?"))

    folder, frames, checked = export_and_check(table, tmp_path / "out")
    assert [len(label["tiles"]) for label in frames.values()] == [1, 3]
    assert checked["figures"]["right"] == {"count": 1, "of": 2}
    assert ["no ox–ox–ox" in miss for miss in checked["misses"]] == [True]

    (folder / "calibration.json").unlink()  # A set made by hand has the empty photo, and labels every tile.
    save_picture(folder / "empty.jpg", scene.bare)
    save_picture(folder / "all.jpg", scene.picture())
    for tiles, right in ((tiles_json(scene.layout), 1), (tiles_json(scene.layout)[:3], 0)):
        (folder / "truth.json").write_text(json.dumps({"board": "tri-bones", "frames": {"all.jpg": {"tiles": tiles}}}))
        again = CliRunner().invoke(tableside, ["check", str(folder), "--json"], catch_exceptions=False)
        assert json.loads(again.stdout)["figures"]["right"] == {"count": right, "of": 1}


def test_the_host_downloads_the_same_from_a_server_that_noted_its_calibration(serve, tmp_path):
    picture, document = yano()
    save_document(tmp_path / "given.json", document)
    server = serve(calibration=tmp_path / "given.json")
    until(lambda: server.table.store.rows("SELECT 1 FROM calibrations"))
    server.start("free-play", ["Ann"])
    server.table.confirm(HOST, hear(server.table, board_named("yano").load(document), picture, throw("red"), "Is it?"))
    with zipfile.ZipFile(io.BytesIO(download(server, "/history/labelled.zip"))) as packed:
        assert list(json.loads(packed.read("yano-1/truth.json"))["frames"]) == ["00001-0001.jpg"]
        assert json.loads(packed.read("yano-1/calibration.json"))["holes"] == document["holes"]


def test_a_roll_whose_photo_shows_its_move_made_is_left_out(table):
    painter, board = TableroPainter(seed=0), board_named("tablero")
    picture = painter.calibration_photos()[0]
    photos.note_calibration(table.store, "tablero", json.dumps(document := board.calibrate(picture, None)).encode())
    begin(table, "tablero", ["Ann", "Bo"])
    for verb, position in (("queen", SETUP), ("first", SETUP.moved("d4", "c3"))):
        line = do(verb, dice=[4, 2], levels=dict.fromkeys(position.squares, 50))
        table.confirm(HOST, hear(table, board.load(document), picture, line, "Is it?"))
    with table.store.reading() as db:
        cases = find_cases(db)
    assert (len(cases), cases.left_out.total()) == (1, 1)
