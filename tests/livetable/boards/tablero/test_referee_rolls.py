"""Tablero's referee: which dice are a roll, and what a doubtful or missed one was."""

from dataclasses import replace

import pytest

from tests.livetable.boards.tablero.table import HALF, WHOLE, TableroBar, at, die
from vision.tablero.reading import SquareSeen
from vision.tablero.tracking.belief import RollSeen


def test_the_opening_is_read_and_whose_die_is_whose_is_asked(table):
    bar = TableroBar(table, opened=False)
    bar.throw(4, 5)
    bar.throw(2, None)
    assert (bar.log, bar.pending) == ("queen 4 5", None)
    bar.roll = RollSeen(bar.roll.at, (die(2), die(6)))
    bar.show()
    assert bar.pending.question == "Did Ann roll the 2, and Bo the 6?"
    bar.answer("confirm")
    assert bar.headline == "Bo to roll"


def test_the_same_faces_again_with_the_pick_up_unseen_are_a_roll(bar):
    bar.throw(1, 2)
    bar.show(WHOLE)
    bar.throw(1, 2)
    assert (bar.log, bar.pending) == ("roll 1 2, move, roll 1 2", None)


def test_dice_that_are_pushed_aside_neither_roll_nor_end_the_move(bar):
    bar.throw(2, 4)
    bar.show(HALF)
    bar.throw(2, 4, thrown=False, seconds=6)
    assert (bar.log, bar.pending.stage) == ("roll 2 4", "provisional")


def test_dice_that_are_put_down_for_the_next_player_end_the_move_and_are_no_roll(bar):
    bar.throw(1, 2)
    bar.show(WHOLE)
    bar.throw(5, 3, thrown=False)
    assert (bar.log, bar.pending) == ("roll 1 2, move", None)
    bar.throw(2, 2)
    assert (bar.log, bar.pending) == ("roll 1 2, move, roll 2 2", None)


def test_dice_that_were_not_seen_to_tumble_count_once_a_move_bears_them_out_and_are_else_asked(bar):
    bar.throw(1, 2, thrown=False)
    assert (bar.log, bar.pending) == ("", None)
    bar.show(WHOLE)
    bar.pick_up()
    bar.throw(3, 4, thrown=False, seconds=5)
    assert (bar.log, bar.pending.question) == ("roll 1 2, move", "Was that a roll of 3 and 4?")
    bar.answer("dismiss")
    bar.show()
    assert bar.pending is None


def test_an_unclear_die_is_settled_by_the_move_that_follows(bar):
    bar.throw(1, {2: 0.4, 3: 0.6})
    assert (bar.log, bar.pending) == ("", None)
    assert "cannot read the dice" in bar.referee.notice
    bar.show(WHOLE)
    bar.pick_up()
    assert (bar.log, bar.pending) == ("roll 1 2, move", None)


def test_unclear_dice_are_asked_about_and_play_goes_on_behind_the_question(bar):
    bar.throw(1, {2: 0.6, 4: 0.4}, seconds=5)
    assert bar.pending.question == "Do the dice show 1 and 2?"
    bar.show("A7 B7 C7 d4 E4 F1 G1")
    bar.throw(1, 3)
    bar.show("A3 B7 C7 d4 E4 F1 G1")
    bar.pick_up()
    assert bar.log == ""
    bar.answer("confirm")
    bar.show()
    assert bar.log == "roll 1 2, move, roll 1 3, move"


def test_a_die_that_lands_behind_a_glass_while_a_move_is_open_is_said_to_be_hidden(bar):
    bar.throw(1, 2)
    bar.show(WHOLE)
    bar.throw(3, None, seconds=6)
    assert (bar.log, bar.pending) == ("roll 1 2, move", None)
    assert "only one die" in bar.referee.notice
    bar.show("A3 B7 C7 d4 E3 F1 G2", seconds=3)
    assert "Was it 1 and 3, and the move from a7 to a3?" in bar.pending.question


def test_a_move_with_no_roll_is_looked_back_on(bar):
    bar.in_kept_frames = RollSeen(0, (die(2), die(1)), thrown=False)
    bar.show(WHOLE)
    assert (bar.log, bar.pending.stage) == ("roll 1 2", "provisional")


@pytest.mark.parametrize("next_roll_first", [False, True])
def test_failing_that_one_question_gives_the_likeliest_roll_and_move(bar, next_roll_first):
    bar.show(WHOLE, covered="d4" * next_roll_first, seconds=3)
    if next_roll_first:
        bar.throw(2, 2)
    assert (
        bar.pending.question == "The camera missed the roll. Was it 1 and 2, and the move from e1 and g1 to e3 and g2?"
    )
    bar.answer("confirm")
    if not next_roll_first:
        bar.throw(2, 2)
    assert (bar.log, bar.pending, bar.alarms) == ("roll 1 2, move, roll 2 2", None, 0)


def test_one_die_that_was_glimpsed_between_two_rolls_is_asked_about(bar):
    bar.throw(5, None, thrown=False)
    bar.throw(3, 3)
    assert (bar.log, bar.pending.stage) == ("", "question")


def test_a_roll_that_later_frames_read_otherwise_is_asked_about_and_amended(bar):
    bar.throw(5, 2, seconds=0.25)
    bar.roll = RollSeen(bar.roll.at, (die(1), die(2)))
    bar.show()
    assert "Do the dice show 1 and 2?" in bar.pending.question
    bar.answer("confirm")
    bar.pick_up(WHOLE)
    assert (bar.position, bar.pending) == (at(WHOLE), None)


@pytest.mark.parametrize(
    ("glasses", "doubts"), [(WHOLE, {"e3": SquareSeen(0.8, 0.99, 0.5)}), ("A7 B7 C7 d4 E3 F1", None)]
)
def test_a_missed_roll_is_spoken_of_though_the_move_is_unclear(bar, glasses, doubts):
    bar.show(glasses, doubts=doubts, seconds=7)
    assert "saw no roll" in bar.referee.notice


def test_a_missed_roll_is_asked_about_though_a_hand_rests_on_the_board(bar):
    bar.show(WHOLE, covered="a1 b1 c1", seconds=7)
    assert "missed the roll" in bar.pending.question


def test_a_roll_that_is_missed_while_a_move_is_open_raises_no_alarm(bar):
    bar.tap("roll", dice=[1, 2])
    bar.show(WHOLE, seconds=5)
    bar.show("A3 B7 C7 d4 E3 F1 G2", seconds=5)
    assert bar.pending.question == "Did the last move end like this?"
    bar.answer("confirm")
    bar.show()
    assert (bar.position, bar.alarms) == (at(WHOLE), 0)
    assert "missed the roll" in bar.pending.question


def test_a_question_never_offers_a_move_that_its_roll_rules_out(bar):
    bar.throw(3, 4, thrown=False, seconds=0.5)
    bar.show("A3 B7 C7 d4 E1 F1 G1", seconds=10)
    assert bar.pending.question == "Was that a roll of 3 and 4?"


def test_the_rolls_behind_a_question_are_counted(bar):
    bar.throw(1, {2: 0.6, 4: 0.4}, seconds=5)
    bar.throw(3, 4)
    bar.throw(5, 6)
    assert bar.referee.notice == "2 more rolls wait for the answer."


def test_a_question_outlasts_a_loss_of_sight(bar):
    bar.throw(1, {2: 0.6, 4: 0.4}, seconds=5)
    assert bar.referee.lose_sight(bar.t) == []
    bar.roll = None
    bar.show(WHOLE)
    assert "lost sight" in bar.referee.notice
    bar.throw(3, 4)
    bar.answer("confirm")
    bar.throw(1, 3)
    assert bar.log == "roll 1 2, move, roll 3 4, roll 1 3"


@pytest.mark.parametrize("tapped", [False, True])
def test_a_roll_that_is_made_again_after_a_loss_of_sight_counts_once(bar, tapped):
    bar.throw(1, {2: 0.6, 4: 0.4}, seconds=5)
    bar.referee.lose_sight(bar.t)
    bar.roll = None
    bar.show()
    bar.throw(3, 4)
    if tapped:
        bar.tap("roll", dice=[3, 4])
    else:
        bar.answer("dismiss")
    bar.show(seconds=8)
    assert bar.log == "roll 3 4"


def test_dice_that_were_put_down_and_picked_up_again_are_not_asked_about(bar):
    bar.throw(5, 3, thrown=False, seconds=1)
    bar.roll = replace(bar.roll, picked_up=True)
    bar.pick_up(seconds=6)
    assert bar.pending is None
    bar.throw(2, 2)
    assert (bar.log, bar.pending) == ("roll 2 2", None)


@pytest.mark.parametrize(("opened", "dice"), [(True, (3, 4)), (False, (4, 5))])
def test_dice_that_no_move_will_settle_are_asked_about_though_they_were_picked_up(table, opened, dice):
    bar = TableroBar(table, opened=opened)
    bar.throw(*dice, thrown=False, seconds=1)
    bar.roll = replace(bar.roll, picked_up=True)
    bar.pick_up(seconds=6)
    assert bar.pending.question == "Was that a roll of {} and {}?".format(*dice)


def test_a_roll_that_is_undone_and_played_all_the_same_is_the_best_guess(bar):
    bar.throw(5, 5)
    bar.undo()
    bar.show("A7 B7 C7 f6 E1 F1 G1")
    bar.pick_up(seconds=4)
    assert (bar.log, bar.pending.stage, bar.pending.action["dice"]) == ("", "question", [5, 5])
