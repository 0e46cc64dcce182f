"""The referee with one sphere in play, whose roll and gathering are easily missed."""

import pytest

from livetable.boards.yano.referee import UNSEEN_GATHERING
from livetable.boards.yano.throw import OTHERS_THROWN, WAS_THAT_A_THROW
from livetable.calls import Expectation
from scorer.values.spheres import ThrowExpected
from tests.livetable.boards.yano.table import ALL_IN, GREEN_ALONE, Table, field, on_the_lip


@pytest.mark.parametrize(("tapped", "question"), [(False, None), (True, WAS_THAT_A_THROW)])
def test_the_cameras_own_score_is_not_taken_for_a_throw_that_was_tapped_in(tapped, question):
    table, wanted = Table(in_play=GREEN_ALONE), ThrowExpected(GREEN_ALONE)
    table.rest(field("red:green"), rolled=True)
    table.handle("")
    table.expect(Expectation("yano", wanted, "1", table.throws[0].play))
    if tapped:
        table.expect(Expectation("yano", wanted, "2", table.throws[0].play))
    table.settle(field("blue:green"))
    assert table.questions == [None, question]


def test_a_lone_sphere_back_in_the_same_hole_is_asked_about_if_its_roll_was_missed():
    table = Table(in_play=GREEN_ALONE)
    table.roll("red:green")
    table.handle("")
    table.settle(field("red:green"))
    assert table.questions == [None, WAS_THAT_A_THROW]


def test_a_throw_of_other_spheres_straight_after_the_gathering_is_not_lost():
    table = Table(in_play=GREEN_ALONE)
    table.rest(field("red:green"), rolled=True)
    table.t += 2
    table.rest(field(ALL_IN), rolled=True, hand=True)
    table.expect(Expectation("yano", ThrowExpected(), "1", table.throws[0].play))
    table.settle(field(ALL_IN), disturbed=False)
    table.handle("")
    assert table.questions == [None, None]
    assert table.throws[1].action["holes"]["red"] == "blue"


@pytest.mark.parametrize(("answered", "question"), [(False, OTHERS_THROWN), (True, None)])
def test_behind_a_question_a_throw_of_more_spheres_is_not_scored_by_one_of_them(answered, question):
    table = Table(in_play=GREEN_ALONE)
    table.handle("red:green")
    table.handle("")
    if answered:
        table.expect(Expectation("yano", ThrowExpected(GREEN_ALONE), "1", table.throws[0].play))
    table.roll(ALL_IN)
    assert table.questions == [WAS_THAT_A_THROW, question]


@pytest.mark.parametrize(
    ("rolled", "hand", "questions"),
    [(True, True, [None, None]), (True, False, [UNSEEN_GATHERING, None]), (False, True, [None, WAS_THAT_A_THROW])],
)
def test_a_miss_that_is_not_yet_final_is_not_overwritten_by_the_next_throw(rolled, hand, questions):
    table = Table(in_play=GREEN_ALONE)
    table.rest(field("green"), rolled=True)
    table.t += 2
    table.settle(field("red:green"), rolled=rolled, hand=hand)
    assert [throw.action["holes"]["red"] for throw in table.throws] == [None, "green"]
    assert table.questions == questions


def test_a_lone_sphere_that_drops_off_a_lip_before_the_call_is_one_throw():
    table = Table(in_play=GREEN_ALONE)
    table.rest(on_the_lip(field("red:green")), rolled=True)
    table.t += 2
    table.settle(field("red:green"))
    assert [(throw.action["holes"]["red"], throw.question) for throw in table.throws] == [("green", None)]


def test_a_lone_sphere_that_is_rolled_again_from_outside_is_one_throw():
    table = Table(in_play=GREEN_ALONE)
    table.roll("-green")
    table.t += 2
    table.roll("red:green")
    assert [(throw.action["holes"]["red"], throw.question) for throw in table.throws] == [("green", None)]


@pytest.mark.parametrize(("rolled", "question"), [(False, WAS_THAT_A_THROW), (True, None)])
def test_a_lone_sphere_is_not_lost_after_a_bet_or_a_new_match(rolled, question):
    table = Table(in_play=GREEN_ALONE)
    table.expect(Expectation("yano", ThrowExpected(GREEN_ALONE), "1"))
    table.settle(field("red:green"), rolled=rolled)
    assert table.questions == [question]


def test_a_lone_sphere_that_is_first_seen_under_a_hand_is_asked_about():
    table = Table(in_play=GREEN_ALONE)
    table.handle("green")
    table.handle("")
    assert table.questions == [WAS_THAT_A_THROW]
