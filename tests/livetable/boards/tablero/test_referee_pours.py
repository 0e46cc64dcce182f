"""Tablero's referee: toasts, treason and short pours."""

import pytest

from scorer.values.squares import SETUP
from tests.livetable.boards.tablero.table import THREE_EMPTY, TableroBar, at, full_to
from vision.tablero.reading import SquareSeen


def test_a_toast_is_seen_from_the_level_and_a_short_pour_is_warned_of(table):
    bar = TableroBar(table, THREE_EMPTY)
    bar.throw(4, 5)
    assert (bar.pending, bar.referee.notice) == (None, None)
    bar.show("A7 B7 C7 e3 f4 G1")
    bar.show(THREE_EMPTY, doubts={"e2": full_to(0.25)}, seconds=1)
    assert bar.referee.notice is None
    bar.show(THREE_EMPTY, doubts={"e2": full_to(0.25)})
    assert (bar.log, bar.referee.notice) == ("roll 4 5, toast e2", "A short pour on e2: top it up to half.")
    bar.show(THREE_EMPTY, doubts={"e2": full_to(0.48)})
    assert bar.referee.notice is None
    bar.undo()
    assert bar.log == "roll 4 5"


def test_with_six_full_a_toast_is_a_glass_emptied_and_filled_again(bar):
    bar.throw(4, 5)
    bar.show("A7 B7 C7 d4 E1 G1")
    bar.show(SETUP)
    assert (bar.log, bar.pending) == ("roll 4 5", None)
    bar.show("A7 B7 C7 d4 E1 G1", seconds=0.5)
    bar.show("A7 B7 C7 d4 E1 f1 G1")
    bar.show(SETUP)
    assert bar.log == "roll 4 5, toast f1"


def test_a_glass_that_was_long_away_need_not_be_clearly_empty_before_its_refill(bar):
    bar.throw(4, 5)
    bar.show("A7 B7 C7 d4 E1 G1", seconds=4)
    bar.show(SETUP, seconds=1, doubts={"f1": SquareSeen(0.999, 0.3, 0.1)})
    bar.show(SETUP)
    assert bar.log == "roll 4 5, toast f1"


def test_a_glass_that_is_long_away_and_comes_back_as_full_may_have_been_a_toast(bar):
    bar.throw(4, 5)
    bar.show("A7 B7 C7 d4 E1 G1", seconds=5)
    bar.show(SETUP)
    assert bar.pending.question == "Was that a toast to the Queen?"


def test_a_toast_whose_refill_was_hidden_is_asked_about_when_the_move_begins(bar):
    bar.throw(4, 5)
    bar.show("A7 B7 C7 d4 E1 G1", seconds=5)
    bar.show("A2 B7 C7 d4 E1 F5 G1")
    assert (bar.log, bar.pending.question) == ("roll 4 5", "Was that a toast to the Queen?")


@pytest.mark.parametrize(("unclear", "asked"), [("e3", False), ("f4", True)])
def test_an_unclear_level_does_not_hide_treason(table, unclear, asked):
    bar = TableroBar(table, THREE_EMPTY)
    bar.throw(4, 5)
    bar.show("A2 B7 C7 g2 e3 f4 G1")
    bar.pick_up()
    doubts = {"e3": SquareSeen(0.999, 0.3, 0.1), "f4": SquareSeen(0.999, 0.7, 0.4)}
    bar.show("A2 B7 C7 G2 e3 F4 G1", doubts={unclear: doubts[unclear]})
    if asked:
        assert bar.pending is None  # It may still be being filled.
        bar.show(doubts={unclear: doubts[unclear]})
        assert bar.pending.question == "Was that treason?"
        bar.answer("confirm")
    assert bar.log == "roll 4 5, move, treason e3"


def test_a_pour_on_any_other_number_is_an_alarm(table):
    bar = TableroBar(table, THREE_EMPTY)
    bar.throw(1, 2)
    bar.show("A7 B7 C7 E2 e3 f4 G1", seconds=4)
    assert "has been filled" in bar.pending.refusal


@pytest.mark.parametrize("tapped", [True, False])
def test_treason_is_tapped_or_seen_from_the_refills(table, tapped):
    bar = TableroBar(table, THREE_EMPTY)
    bar.throw(4, 5)
    bar.show("A2 B7 C7 g2 e3 f4 G1")
    if tapped:
        bar.answer("confirm")
        bar.tap("treason", spare="e3")
        assert bar.referee.notice == "Fill f4 and g2 to half."
    bar.show("A2 B7 C7 g2 e3 F4 G1")
    assert bar.pending is None
    bar.show("A2 B7 C7 G2 e3 F4 G1")
    assert (bar.log, bar.referee.notice) == ("roll 4 5, move, treason e3", None)


@pytest.mark.parametrize("was_clear", [True, False])
def test_one_pour_after_the_move_is_treason_if_the_glass_was_clearly_empty(table, was_clear):
    bar = TableroBar(table, "A7 B7 C7 E2 e3 f4 G1")
    bar.throw(4, 5)
    bar.show("A2 B7 C7 G2 e3 f4 G1", doubts={} if was_clear else {"f4": SquareSeen(0.999, 0.3, 0.1)})
    bar.show("A2 B7 C7 G2 e3 F4 G1")
    assert bar.log == "roll 4 5, move" + ", treason e3" * was_clear
    assert was_clear or bar.pending.question == "Was that treason?"


def test_an_empty_glass_that_reads_as_full_on_its_new_square_is_empty(table):
    bar = TableroBar(table, THREE_EMPTY)
    bar.throw(1, 2)
    bar.show("A7 B7 C7 B2 e3 f4 G1")
    bar.pick_up()
    assert (bar.log, bar.pending, bar.position) == ("roll 1 2, move", None, at("A7 B7 C7 b2 e3 f4 G1"))
    assert bar.referee.notice == "The game has b2 as empty."


def test_several_unclear_levels_that_no_play_explains_are_misreadings(table):
    bar, after = TableroBar(table, THREE_EMPTY), "A6 B7 C5 e2 e3 f4 G1"
    bar.throw(1, 2)
    bar.pick_up(after, doubts=dict.fromkeys(["a6", "c5"], SquareSeen(0.999, 0.2, 0.1)), seconds=7)
    assert (bar.log, bar.pending, bar.position) == ("roll 1 2, move", None, at(after))


def test_glasses_that_are_filled_where_they_stand_during_a_move_are_an_alarm(table):
    bar = TableroBar(table, THREE_EMPTY)
    bar.throw(1, 2)
    bar.pick_up("A4 B7 C7 E2 E3 f4 G1", seconds=10)
    assert (bar.log, bar.pending.can_overrule) == ("roll 1 2", True)


@pytest.mark.parametrize("pouring", ["A7 B7 C7 E2 E3 f4 G1", "A7 B7 C7 e2 f4 G1"])
def test_a_glass_that_looks_full_while_the_bottle_passes_is_not_the_toast(table, pouring):
    bar = TableroBar(table, THREE_EMPTY)
    bar.throw(4, 5)
    bar.show("A7 B7 C7 E2 e3 f4 G1", covered="e3", seconds=1)
    bar.show(pouring, covered="e3", seconds=1)
    bar.show("A7 B7 C7 e2 E3 f4 G1")
    assert bar.log == "roll 4 5, toast e3"
