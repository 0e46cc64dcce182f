"""Tablero from painted frames, through the real calibration, reader and referee."""

import json
import random
from contextlib import closing

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from calibration.document import save_document
from livetable.boards import board_named
from livetable.camera.watched_board import WatchedBoard
from livetable.store import Store
from livetable.table import Table
from livetable.views import HOST, WALL
from scorer.tablero.walks import Walk
from scorer.values.squares import SETUP, Position
from tableside.cli import tableside
from tableside.demo.tablero import VirtualTablero
from tableside.demo.tablero_acting import Acting
from tableside.demo.tablero_scene import TableroPainter, TableroScene
from vision.frames import Frame

FRAME_S = 0.125
BOARD = board_named("tablero")


@pytest.fixture(scope="module")
def calibration():
    return BOARD.calibrate(*TableroPainter(seed=1).calibration_photos())


class TableroFilm(Acting):
    """Acts from the standard setup, and gives each frame of what has been acted once."""

    def __init__(self):
        super().__init__(TableroScene(dict.fromkeys(SETUP.full, 0.5) | {"d4": 0.0}), 0.0, random.Random(1))
        self.painter, self.painted, self.t = TableroPainter(seed=1), (None, None), 0.0
        self.rest()

    def move(self, start, end, jumping=()):
        self.walk(Walk((start, end), frozenset(jumping)))
        self.rest()

    def frames(self):
        while self.t < self.end_t:
            self.t += FRAME_S
            if (scene := self.scene_at(self.t)) is not self.painted[0]:
                self.painted = scene, self.painter.paint(scene)
            yield Frame(self.painted[1], self.t)


def test_a_round_from_frames_to_the_wall(server, screens, calibration):
    server.start("tablero", ["Ann", "Bo"])
    wall, film, camera = screens.wall(server), TableroFilm(), WatchedBoard(BOARD.load(calibration), server.table)

    def wall_says(words, where="#headline"):
        for frame in film.frames():
            camera.see(frame, server.table.expectation())
        expect(wall.locator(where)).to_contain_text(words)

    def provisionally(words):
        wall_says(words, ".ticker")
        assert server.table.snapshot(WALL).pending.stage == "provisional"

    film.roll((4, 5))
    film.roll((6, 1))
    wall_says("Did Ann roll the 6")
    server.table.confirm(HOST, server.table.snapshot(WALL).pending.play)

    # A pause in mid-move, on a board that one glass could also have reached by the total.
    film.roll((2, 2))
    film.move("e1", "e3")
    film.rest(5)
    provisionally("Ann moves e1 to e3")
    film.move("g1", "g3")
    film.pick_up_dice()
    wall_says("Ann moves e1 to e3 and g1 to g3", ".ticker")

    film.roll((1, 1))
    film.move("e3", "e4")
    film.move("d4", "f4", jumping=["e4"])
    film.pick_up_dice()
    wall_says("Ann drinks the jumped glass", ".ticker")

    film.roll((4, 5))
    film.fill("e4", 0.7)
    film.rest()
    wall_says("Ann toasts the Queen! Bo fills the glass on e4.", ".ticker")
    assert float(wall.locator("[data-square=e4]").get_attribute("data-level")) == pytest.approx(0.7, abs=0.1)

    film.move("f1", "f2")
    film.move("g3", "g4")
    film.pick_up_dice()
    film.rest(3)
    wall_says("play goes from f1 and g3 to f2 and g4", "#hint")
    wall_says("Last good board", "#stage")
    film.move("g4", "g3")
    film.move("f2", "d4")
    provisionally("Ann moves f1 to d4")

    film.roll((1, 3))
    wall_says("Bo to move")
    film.move("g3", "g4")
    film.move("a7", "a4")
    film.roll((3, 3))
    film.move("b7", "b4")
    film.move("c7", "c4")
    film.pick_up_dice()
    wall_says("A line! Ann wins the round", ".ticker")

    film.set_out(Position.from_text("A2 C1 B6 d4 G6 E7 F2"))
    film.roll((2, 6))
    wall_says("Bo to move")
    assert server.state()["scores"] == {"Ann": 13, "Bo": 6}
    verbs = [entry.action["do"] for entry in server.table.entries(WALL)][::-1]
    assert " ".join(verbs) == "queen first roll move roll move roll toast move roll move roll move arrange roll"


def test_watch_prints_rolls_and_positions(tmp_path, calibration):
    film = TableroFilm()
    film.roll((5, 2))
    film.roll((5, 2))
    film.move("e1", "e3")
    video = cv2.VideoWriter(str(tmp_path / "play.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 1 / FRAME_S, (1280, 720))
    noise = np.random.default_rng(1).integers(0, 6, (730, 1280, 3), np.uint8)
    for number, frame in enumerate(film.frames()):
        video.write(cv2.add(frame.picture, noise[number % 10 :][:720]))
    video.release()
    save_document(tmp_path / "board.json", calibration)

    arguments = ["watch", "--calibration", str(tmp_path / "board.json"), str(tmp_path / "play.avi"), "--json"]
    result = CliRunner().invoke(tableside, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    events = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(event["event"], event["sure"], event.get("dice")) for event in events] == [
        ("position", True, None),
        ("roll", True, [2, 5]),
        ("roll", True, [2, 5]),
        ("position", True, None),
    ]
    assert Position.from_levels(events[-1]["glasses"]) == SETUP.moved("e1", "e3")


def test_the_virtual_players_win_a_round_with_no_help(tmp_path, calibration):
    with closing(Table(Store.open(tmp_path))) as table:
        table.start(HOST, {"game": "tablero", "players": ["Ann", "Bo"], "options": {"supply": 6}})
        table.act(HOST, {"do": "queen", "dice": [4, 4]})
        table.act(HOST, {"do": "first", "dice": [2, 1]})
        virtual, camera = VirtualTablero(seed=1), WatchedBoard(BOARD.load(calibration), table)
        for t in np.arange(0, 200, FRAME_S):
            camera.see(Frame(virtual.picture(t), t), table.expectation())
            if table.snapshot(WALL).match.over:
                break
            if t > 1 and not virtual.busy(t):
                assert table.snapshot(WALL).pending is None
                virtual.play(table.expectation(), t)
        assert table.snapshot(WALL).match.winners
