"""The real tracker, referee and table, on frames from the glass tracer."""

import math
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.tablero_players import words
from calibration.transforms import transform_points
from livetable.boards import board_named
from livetable.calls import Cue
from livetable.store import Store
from livetable.table import Table
from livetable.views import HOST, WALL
from training.simulation.arms import HandPose
from training.simulation.tablero.filming import GameCamera
from training.simulation.tablero.game import GamePlan, TableroGame
from training.simulation.tablero.things import ShotGlass, TableDie, Tabletop
from vision.tablero.tracking.board import BoardTracker
from vision.tablero.tracking.dice import DieTracker

BOARD = board_named("tablero")
FRAME_S = 0.1
HERE, NEARBY = ((2.4, 2.3), (3.2, 1.7)), ((2.0, 2.7), (3.6, 2.2))


def studio_of(seed):
    camera = GameCamera(game := TableroGame(GamePlan(seed, turns=0)))
    return camera, BOARD.load(BOARD.calibrate(camera.empty(), camera.key())), game.frames[0].glasses


@pytest.fixture(scope="module")
def studio():
    return studio_of(3)


class Shoot:
    """Ann is to roll. A hand fidgets by the board in every frame, so that the picture is never still."""

    def __init__(self, table, studio):
        self.camera, calibrated, glasses = studio
        self.table, self.watcher, self.top, self.t = table, calibrated.watcher(), Tabletop(glasses), 0.0
        self.nudge = (0, 0)
        table.start(HOST, {"game": "tablero", "players": ["Ann", "Bo"]})
        table.act(HOST, {"do": "queen", "dice": [4, 5]})
        table.act(HOST, {"do": "first", "dice": [6, 1]})
        self.film(0.3)

    def film(self, seconds, hand=None, restless=False, **changes):
        self.top = replace(self.top, **changes)
        for _ in range(round(seconds / FRAME_S)):
            hands = [HandPose(1, False, (2 + 0.2 * math.sin(9 * self.t), 6.3), -math.pi / 2, 1.4, "open")]
            aside = 0.4 * math.sin(15 * self.t) * restless
            hands += (
                [HandPose(0, False, (hand[0] - 3.5 + aside, hand[1] - 4), math.pi / 2, 1.4, "open")] if hand else []
            )
            self.picture = self.camera.shoot(replace(self.top, hands=tuple(hands)), self.t)
            self.see(np.roll(self.picture, self.nudge, (0, 1)))

    def see(self, picture):
        self.t += FRAME_S
        for call in self.watcher.see(picture, self.t, self.table.expectation()):
            self.table.hear(call)

    def tumble(self, places, shorts=(2.0, 1.2, 0.6, 0.25)):
        for face, short in enumerate(shorts, 3):
            self.film(FRAME_S, dice=tuple(TableDie((x - short, y), face, short / 4) for x, y in places))

    def throw(self, faces, places, seconds=0.6):
        self.tumble(places)
        self.film(seconds, dice=tuple(map(TableDie, places, faces)))

    def moved(self, start, end):
        """Places are the middles of squares."""
        return tuple(
            replace(each, place=end) if math.dist(each.place, start) < 0.5 else each for each in self.top.glasses
        )

    def move(self, start, end, seconds=1.1):
        self.film(0.2, hand=start)
        self.film(0.2, hand=end, glasses=self.moved(start, end))
        self.film(seconds)

    @property
    def log(self):
        return ", ".join(words(entry.action) for entry in self.table.entries(WALL)[::-1][2:])


@pytest.fixture
def shoot(tmp_path, studio):
    with closing(Table(Store.open(tmp_path))) as table:
        yield Shoot(table, studio)


def test_both_faces_changing_within_a_square_of_the_last_dice_are_a_roll(shoot):
    shoot.throw((3, 4), HERE)
    shoot.throw((1, 2), NEARBY)
    assert shoot.log == "roll 3 4, roll 1 2"


def test_the_same_faces_again_with_no_pick_up_seen_end_the_move_and_are_a_roll(shoot):
    shoot.throw((1, 2), HERE)
    shoot.move((6.5, 0.5), (6.5, 3.5))
    assert shoot.watcher.cue == Cue.PROVISIONAL
    shoot.throw((1, 2), NEARBY, 0.7)
    assert shoot.log == "roll 1 2, move A7 B7 C7 d4 E1 F1 G4, roll 1 2"


def test_a_die_that_lands_out_of_sight_while_a_move_is_open_is_said_to_be_hidden(shoot):
    shoot.throw((1, 2), HERE)
    shoot.move((6.5, 0.5), (6.5, 3.5))
    shoot.throw((5,), NEARBY[:1], 1.6)
    assert shoot.log == "roll 1 2, move A7 B7 C7 d4 E1 F1 G4"
    assert "only one die" in shoot.watcher.notice


def test_red_dice_on_a_red_board_are_found(tmp_path):
    with closing(Table(Store.open(tmp_path))) as table:
        shoot = Shoot(table, studio_of(1008))
        shoot.throw((6, 1), ((0.25, 0.55), (0.05, 1.58)), 1.5)
        assert shoot.watcher._belief.roll.legible
        assert sorted(shoot.watcher._belief.roll.faces) == [1, 6]


def test_dice_that_come_out_from_under_a_hand_are_no_roll(shoot):
    shoot.film(0.4, hand=(2.8, 2))
    shoot.film(0.2, hand=(2.8, 2), dice=tuple(map(TableDie, HERE, (1, 2))))
    shoot.film(1)
    assert (shoot.log, shoot.table.snapshot(WALL).pending) == ("", None)


def test_dice_that_are_hidden_and_seem_to_tumble_back_to_their_own_places_are_no_roll(shoot):
    shoot.throw((1, 2), HERE)
    shoot.film(0.4, hand=(2.8, 2))
    shoot.throw((1, 2), HERE, 1.5)
    assert (shoot.log, shoot.table.snapshot(WALL).pending) == ("roll 1 2", None)


def test_dice_under_the_hand_that_moves_are_picked_up_when_it_leaves(shoot):
    shoot.throw((1, 2), HERE)
    shoot.film(0.3, hand=(2.8, 2), dice=())
    shoot.film(1, hand=(2.8, 2), restless=True)
    shoot.top = replace(shoot.top, glasses=shoot.moved((6.5, 0.5), (6.5, 3.5)))
    shoot.film(0.3, hand=(2.8, 2), restless=True)
    shoot.film(2.5)
    assert shoot.log == "roll 1 2, move A7 B7 C7 d4 E1 F1 G4"


def test_a_stream_that_stalls_in_mid_roll_scores_only_the_dice_that_stop(shoot):
    shoot.tumble(HERE, (2.0, 1.2))
    for _ in range(8):
        shoot.see(shoot.picture)
    shoot.tumble(HERE, (0.7, 0.3))
    shoot.film(0.6, dice=tuple(map(TableDie, HERE, (1, 2))))
    assert shoot.log == "roll 1 2"


def test_a_glass_is_believed_in_while_a_hand_covers_it_and_a_bump_changes_nothing(shoot, monkeypatch):
    shoot.throw((1, 2), HERE)
    shoot.nudge = (14, -20)
    shoot.film(1.2)
    shoot.move((6.5, 0.5), (6.5, 3.5))
    beliefs, see = [], BoardTracker.see
    monkeypatch.setattr(BoardTracker, "see", lambda *frame: beliefs.append(see(*frame)) or beliefs[-1])
    shoot.film(1, hand=(6.5, 3.5))
    belief = next(filter(None, reversed(beliefs)))
    assert ("g4" in belief.covered, belief.position["g4"], shoot.log) == (True, "full", "roll 1 2")
    assert words(shoot.table.snapshot(WALL).pending.action) == "move A7 B7 C7 d4 E1 F1 G4"


def test_a_roll_that_was_missed_is_found_in_the_kept_frames(shoot, monkeypatch):
    monkeypatch.setattr(DieTracker, "see", lambda *_: None)
    shoot.throw((1, 2), HERE, 1.1)
    shoot.film(0.2, dice=())
    shoot.move((6.5, 0.5), (6.5, 3.5), 2.5)
    assert (shoot.log, shoot.table.snapshot(WALL).pending.stage) == ("roll 1 2", "provisional")


def test_a_pour_on_the_queens_number_is_a_toast(shoot):
    *others, last = shoot.top.glasses
    shoot.throw((4, 5), HERE)
    for glass in ((), (ShotGlass(last.place, 0.0),), (ShotGlass(last.place, 0.5),)):
        shoot.film(0.2, hand=last.place)
        shoot.film(0.8, glasses=(*others, *glass))
    assert shoot.log == "roll 4 5, toast g1"


@pytest.mark.parametrize(("first_face", "log"), [(5, "roll 1 2"), (1, ""), (2, "")])
def test_a_die_that_turns_over_was_thrown_and_one_that_slides_was_not(shoot, monkeypatch, first_face, log):
    monkeypatch.setattr(DieTracker, "_tumbled_at", lambda *_: None)
    (x, y), other = HERE[0], TableDie(HERE[1], 2)
    shoot.film(0.3, dice=(TableDie((x - 0.4, y), first_face), other))
    shoot.film(1, dice=(TableDie((x, y), 1), other))
    assert shoot.log == log


def test_two_dice_that_roll_side_by_side_are_not_taken_for_a_hand(tmp_path):
    with closing(Table(Store.open(tmp_path))) as table:
        shoot = Shoot(table, studio_of(118))  # Pale dice on a strong green, which stand out the most.
        shoot.throw((5, 6), ((8.6, 1.2), (8.6, 1.85)))
        assert shoot.log == "roll 5 6"


def test_a_die_that_is_put_down_does_not_pass_for_the_tumble_of_the_one_before(shoot):
    first, second = TableDie((2.4, 2.3), 1), TableDie((4.2, 2.3), 2)
    shoot.film(0.1, dice=(first, second))
    shoot.film(0.5, dice=(first,))  # Fingers hide the second again.
    shoot.film(1, dice=(first, second))
    assert not shoot.watcher._belief.roll.thrown


def test_what_stirs_at_the_very_edge_of_the_table_is_no_tumble(shoot):
    """The fingertips of a hand that is out of view are as small as dice."""
    movement = shoot.watcher._tracker._lined_up.movement
    rows, columns = np.nonzero(movement.stillness.table)
    loose = []
    for column in (columns.max() - 1, columns.max() - 12):
        row = np.median(rows[columns == column])
        x, y = transform_points(np.array([[column, row]]), movement.from_small)[0].round().astype(int).tolist()
        shoot.see(cv2.circle(shoot.picture.copy(), (x, y), round(movement.die_px / 2), (255, 0, 255), -1))
        loose.append(bool(movement.moments[-1].loose[:, column - 1 :].any()))
        shoot.see(shoot.picture)
    assert loose == [False, True]
