"""Rests that could mean two things: a re-roll or the next throw, a stall or a rest, placed or uncovered."""

from dataclasses import replace

import pytest

from livetable.boards.yano.referee import (
    CUT_SHORT,
    INSIDE_ROLLED,
    MAYBE_TWO,
    UNSEEN_GATHERING,
)
from livetable.boards.yano.throw import FROZE, LEFT_LYING, WAS_THAT_A_THROW
from livetable.calls import Expectation
from scorer.values.spheres import Colour, ThrowExpected
from tests.livetable.boards.yano.table import ALL_IN, BLACK_OUT, MISS, Table, field
from vision.yano.reading import YanoReading
from vision.yano.settling import Rest

NEXT = "yellow:red white blue orange yellow purple black green"


def holes(call):
    return {hole: held for hole, held in call.action["holes"].items() if held}


@pytest.mark.parametrize("first", [ALL_IN, BLACK_OUT])
def test_a_gathering_that_a_freeze_hid_does_not_let_the_next_throw_overwrite_the_last(first):
    table = Table()
    table.rest(field(first), rolled=True)
    table.t += 3
    table.roll(NEXT, shift=1)
    assert [holes(throw) for throw in table.throws] == [{"red": "blue", "green": "green"}, {"yellow": "red"}]
    assert table.questions == [UNSEEN_GATHERING, None]


def test_a_re_roll_that_empties_the_holes_unseen_is_asked_about():
    table = Table()
    table.roll(BLACK_OUT)
    table.rest(field(BLACK_OUT.removesuffix(" -black")))
    table.t += 3
    table.roll(NEXT, shift=1)
    assert table.questions == [MAYBE_TWO]


def test_a_lone_sphere_in_another_hole_is_the_next_throw_though_no_hand_was_seen():
    table = Table(in_play=frozenset({Colour.GREEN}))
    table.roll("red:green")
    table.t += 3
    table.roll("blue:green")
    assert [holes(throw) for throw in table.throws] == [{"red": "green"}, {"blue": "green"}]


def test_a_throw_of_more_spheres_than_the_last_is_not_lost_behind_it():
    table = Table(in_play=frozenset({Colour.BLACK}))
    table.roll("black")
    table.expect(Expectation("yano", ThrowExpected(), "2", "0"))
    table.roll(ALL_IN)
    assert table.questions == [None, LEFT_LYING]


def test_a_sphere_that_turns_up_in_a_hole_that_a_hand_was_hiding_was_not_put_there():
    seven = "green:green white red orange yellow purple black"
    hiding = {Colour.RED: frozenset({Colour.BLUE, None})}
    for doubts, question in ((hiding, None), ({}, WAS_THAT_A_THROW)):
        table = Table()
        table.roll(seven)
        table.rest(field(seven, doubts=doubts), disturbed=False)
        table.handle(ALL_IN)
        assert table.questions == [question]


def test_a_lone_sphere_that_was_not_seen_to_roll_is_doubted_only_beside_a_hand():
    for hand, question in ((False, None), (True, WAS_THAT_A_THROW)):
        table = Table(in_play=frozenset({Colour.GREEN}))
        table.settle(field("red:green"), hand=hand)
        assert table.questions == [question]


def test_where_holed_spheres_are_kept_picking_up_the_only_loose_one_ends_the_throw():
    for keepable, throws in (((frozenset(),), 1), ((), 0)):
        table = Table(keepable=keepable)
        table.roll("red:blue green:green white -red -orange -yellow -purple -black")
        table.handle("red:blue green:green")
        table.t += 2
        table.expect(Expectation("yano", ThrowExpected(keepable=keepable)))
        assert len(table.throws) == throws


def test_spheres_that_only_seemed_to_rest_in_a_stalled_picture_were_not_gathered():
    for rolled_on, holes in ((True, ["blue"]), (False, [None, "blue"])):
        table = Table()
        table.rest(field(MISS), rolled=True)
        gone = Rest(field("red:blue"), table.t + 0.5, True, lambda: True, lambda: True, rolled_on=rolled_on)
        table.calls += table.referee.rested(gone)
        table.roll(ALL_IN, shift=1)
        assert [throw.action["holes"]["red"] for throw in table.throws] == holes


def test_a_hole_that_can_hold_only_a_sphere_out_of_play_is_no_question():
    for other, sure in ((Colour.BLUE, True), (Colour.GREEN, False)):
        table = Table(in_play=frozenset({Colour.GREEN}))
        table.settle(field("green", doubts={Colour.RED: frozenset({other, None})}), rolled=True)
        assert [throw.sure for throw in table.throws] == [sure]


def test_a_re_roll_that_sets_every_sphere_rolling_does_not_end_the_throw():
    for bare_s, holes in ((2, ["white"]), (5, ["blue", "white"])):
        table = Table()
        table.roll("red:blue -green -white -red -orange -yellow -purple -black")
        table.rest(field("red:blue"))
        table.rest(field(""))
        table.t += bare_s
        table.expect(Expectation("yano", ThrowExpected()))
        table.roll("red:white green blue red orange yellow purple black", shift=1)
        assert [throw.action["holes"]["red"] for throw in table.throws] == holes


def test_without_re_rolls_picking_up_a_sphere_by_the_line_ends_the_throw():
    table, lying = Table(rerolls=False), field("green -red -orange -yellow -purple -black -blue")
    green, *outside = lying.spheres
    table.rest(replace(lying, spheres=(replace(green, depth=0.2), *outside)), rolled=True)
    table.rest(replace(lying, spheres=tuple(outside)), hand=True)
    assert len(table.throws) == 1


def test_a_lone_sphere_that_is_picked_up_from_the_line_is_asked_about():
    table, lying = Table(in_play=frozenset({Colour.GREEN})), field("green")
    table.rest(replace(lying, spheres=(replace(lying.spheres[0], depth=0.05, on_line=True),)), rolled=True)
    table.handle("")
    assert table.questions == ["Is green inside the circle?"]


def test_a_throw_that_was_seen_once_and_went_with_no_hand_near_may_have_been_a_frozen_roll():
    for hand, question in ((False, UNSEEN_GATHERING), (True, None)):
        table = Table()
        table.rest(field(MISS), rolled=True)
        table.t += 2
        table.roll(ALL_IN, shift=1, hand=hand)
        assert table.questions == [question, None]


def test_a_sphere_on_the_line_is_given_time_to_be_rolled_again():
    table, lying = Table(), field(ALL_IN)
    *firm, black = lying.spheres
    lying = replace(lying, spheres=(*firm, replace(black, depth=0.05, on_line=True)))
    table.settle(lying, rolled=True)
    assert table.throws == []
    table.settle(lying, disturbed=False)
    assert table.questions == [None]


def test_a_sphere_that_is_back_in_its_place_was_not_gathered():
    table = Table(keepable=(frozenset(),))
    table.roll("red:blue green:green white -red -orange -yellow -purple -black")
    table.handle("red:blue green:green -red")
    table.rest(field("red:blue green:green white"))
    table.t += 2
    table.expect(Expectation("yano", ThrowExpected(keepable=(frozenset(),))))
    assert table.throws == []


def test_a_sphere_that_is_misnamed_during_the_gathering_is_no_re_roll():
    table = Table()
    table.roll(BLACK_OUT)
    table.handle("red:blue green:green white red orange yellow")
    table.handle("red:black red")
    assert [holes(throw) for throw in table.throws] == [{"red": "blue", "green": "green"}]


def test_a_sphere_that_left_beside_a_hand_and_rolled_out_of_the_circle_was_struck():
    table = Table()
    table.roll(BLACK_OUT)
    table.handle("green:green white red orange yellow purple")
    table.roll("-blue green:green white red orange yellow purple -black")
    table.handle("")
    assert [holes(throw) for throw in table.throws] == [{"green": "green"}]


def test_a_jolt_that_rolls_the_strays_does_not_score_the_holes_again_unasked():
    table = Table()
    table.roll(ALL_IN)
    table.t += 5
    table.roll(ALL_IN, shift=1)
    assert table.questions == [None, LEFT_LYING]


@pytest.mark.parametrize(("found", "question"), [("", "Is that nothing in the red hole?"), ("-blue", None)])
def test_a_holed_sphere_that_was_lost_before_a_re_roll_leaves_its_hole_in_doubt(found, question):
    table, others = Table(), "green:green white red orange yellow purple"
    table.roll(BLACK_OUT)
    table.rest(field(others))
    table.roll(f"{others} black")
    table.rest(field(f"{others} black {found}"), disturbed=bool(found))
    table.handle("")
    assert table.questions == [question]


@pytest.mark.parametrize(
    ("bare_s", "back", "questions"),
    [(1, False, [UNSEEN_GATHERING, None]), (1, True, [None]), (5, False, [None, None])],
    ids=["thrown at once", "only hidden", "left bare"],
)
def test_the_one_sphere_inside_may_only_be_hidden_by_the_hand_that_collects_a_re_roll(bare_s, back, questions):
    table = Table()
    table.roll("red -green -white -blue -orange -yellow -purple -black")
    table.rest(field("red -green"))
    table.handle("")
    table.t += bare_s
    table.expect(Expectation("yano", ThrowExpected()))
    table.roll(ALL_IN, shift=0 if back else 1)
    assert table.questions == questions


def test_loose_spheres_under_the_hand_that_fetches_a_re_roll_have_not_been_gathered():
    table = Table()
    table.roll(BLACK_OUT)
    table.handle("red:blue green:green white red orange")
    table.t += 3
    table.expect(Expectation("yano", ThrowExpected()))
    table.roll("red:blue green:green white red orange yellow purple blue:black")
    assert [call.action["holes"]["blue"] for call in table.throws] == ["black"]
    assert table.questions == [None]


def test_loose_spheres_that_were_picked_up_with_the_re_roll_and_land_in_holes_are_asked_about():
    table = Table()
    table.roll(BLACK_OUT)
    table.handle("red:blue green:green white red orange")
    table.roll("red:blue green:green white red orange yellow:yellow purple:purple black")
    assert table.questions == [INSIDE_ROLLED]


def test_a_camera_that_stops_while_a_re_roll_is_waited_for_asks():
    table = Table()
    table.roll(BLACK_OUT)
    table.handle("red:blue green:green white red orange")
    assert [call.question for call in table.referee.interrupted(table.t)] == [CUT_SHORT]


def test_a_re_roll_that_strikes_hidden_spheres_is_waited_for_where_holed_ones_may_be_kept():
    wanted = Expectation("yano", ThrowExpected(keepable=(frozenset(),)))
    table = Table(keepable=wanted.wanted.keepable)
    table.roll("red:blue green:green white red orange -yellow -purple -black")
    table.handle("red:blue green:green white")
    table.t += 2
    table.expect(wanted)
    assert table.throws == []


def test_a_sphere_that_seems_to_stop_and_goes_on_beside_a_hand_does_not_end_the_throw():
    table, near_the_line = Table(), replace(field("orange").spheres[0], depth=0.2)
    for text, how in (
        ("-white -red -blue -green", {"rolled": True}),
        ("green", {"rolled": True}),
        ("", {"hand": True}),
    ):
        table.rest(YanoReading((near_the_line, *field(text).spheres)), **how)
    assert table.throws == []


def test_a_throw_with_nothing_plainly_inside_is_asked_about_if_all_are_rolled_again():
    table, near_the_line = Table(), replace(field("orange").spheres[0], depth=0.2)
    table.rest(YanoReading((near_the_line, *field("-white -red -blue -green -yellow").spheres)), rolled=True)
    table.handle("")
    table.roll(ALL_IN, shift=1)
    assert table.questions == [UNSEEN_GATHERING, None]


def test_spheres_that_froze_in_a_bunch_are_asked_about_if_they_are_gone_when_the_picture_returns():
    spread = field(MISS.replace("red", "-red")).spheres
    bunch = YanoReading(tuple(replace(each, at=(each.at[0] / 4, each.at[1] / 4)) for each in spread))
    for in_mid_roll, questions in ((True, [FROZE]), (False, [])):
        table = Table()
        table.calls += table.referee.rested(Rest(bunch, 2, True, lambda: True, lambda: False, in_mid_roll=in_mid_roll))
        table.t = 2
        table.handle("")
        assert table.questions == questions


def test_a_roll_that_leaves_only_the_kept_spheres_in_place_may_be_the_next_throw():
    table = Table(keepable=(frozenset(),))
    table.roll("-white red -orange blue:yellow green blue purple yellow:black")
    table.handle("blue:yellow yellow:black purple blue")
    table.roll("blue:yellow yellow:black red:orange white green red purple blue", shift=1)
    assert table.questions == [INSIDE_ROLLED]


def test_strays_that_are_shoved_out_of_the_circle_are_still_strays():
    table = Table()
    table.roll(BLACK_OUT)
    table.roll(BLACK_OUT.replace("white red", "-white -red"), hand=True)
    table.handle("")
    assert table.throws[0].seen["outside"] == ["black"]


@pytest.mark.parametrize(
    ("frozen", "freeze_s", "questions"),
    [(BLACK_OUT, 8, [FROZE, None]), (MISS.replace("black", "-black"), 8, [FROZE]), (BLACK_OUT, 0, [None])],
)
def test_a_long_freeze_in_mid_roll_may_have_hidden_the_gathering_and_another_throw(frozen, freeze_s, questions):
    table = Table()
    table.calls += table.referee.rested(Rest(field(frozen), 2, True, lambda: True, lambda: False, in_mid_roll=True))
    table.t = 2 + freeze_s
    table.roll("blue:white yellow:red orange yellow green blue purple black", shift=1)
    assert table.questions == questions


def test_a_re_roll_that_is_in_hand_may_strike_a_holed_sphere_out_unseen():
    table = Table()
    table.roll(BLACK_OUT)
    table.settle(field(BLACK_OUT.replace("-black", "")))
    table.handle("green:green white red orange yellow")
    table.t += 2
    table.expect(Expectation("yano", ThrowExpected()))
    table.roll("green:green white red orange yellow -blue -purple black")
    table.handle("")
    assert [(holes(throw), throw.question) for throw in table.throws] == [({"green": "green"}, None)]
