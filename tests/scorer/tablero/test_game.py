"""Tablero as transcripts of play. The Queen's Number is 9 and Ann begins."""

import random

import pytest

from scorer.engine import scene_of
from scorer.refusals import Illegal, Malformed, Refusal
from scorer.tablero.formations import arrangement_fault
from scorer.tablero.game import GAME
from scorer.tablero.offers import some_arrangement
from scorer.values.squares import SETUP, Position
from tests.scorer.transcript import do, play, said

THREE_EMPTY = "A7 B7 C7 e2 e3 f4 G1"
NEARLY_A_LINE = "A4 B4 C4 d4 E4 F4 G1"
LINE = "A4 B4 C4 d4 E4 F4 G4"


def glasses(verb, text, **fields):
    return do(verb, glasses=Position.from_text(str(text)).to_json(), **fields)


def roll(one, other):
    return do("roll", dice=[one, other])


def game(*lines, board=SETUP, **options):
    opening = do("queen", dice=[4, 5]), do("first", dice=[6, 1]), glasses("ruling", board, kind="board")
    return play("tablero", "Ann Bo", *opening, *lines, **options)


def standing(match):
    return match.state.turn, *match.state.scores.values()


def scene(match):
    return scene_of(GAME, match.state)


def test_the_opening_rolls_are_repeated_until_they_count():
    match = play("tablero", "Ann Bo", do("queen", dice=[6, 6]))
    with pytest.raises(Illegal, match="Queen's Number has to be rolled"):
        match.act(do("first", dice=[1, 2]))
    match.act(do("queen", dice=[1, 1]))
    match.act(do("first", dice=[3, 3]))
    assert standing(match) == (None, 13, 13)
    match.act(do("first", dice=[3, 4]))
    assert standing(match) == ("Bo", 13, 13)


@pytest.mark.parametrize("dice", [(3, 4), (5, 6), (6, 6)])
def test_seven_eleven_and_twelve_lose_the_turn(dice):
    match = game(roll(*dice))
    assert scene(match).headline == "Bo to roll"


def test_doubles_roll_again_and_a_jumped_glass_is_drunk_by_a_second():
    match = game(do("second", player="Ann", name="Cy"), roll(1, 1), board="A7 B7 C7 d4 E4 F1 G1")
    match.act(glasses("move", "A7 B7 C7 g4 e4 F1 G1"))
    assert said(match) == "Ann moves d4 to g4. Cy drinks the jumped glass for Ann. Doubles: Ann rolls again."
    board = scene(match).board
    assert (board.paths, board.drunk, board.sides[0].drunk) == ((("d4", "f4", "g4"),), ("e4",), 1)


def test_an_unchanged_board_is_a_move_only_if_a_bounce_explains_it():
    assert standing(game(roll(2, 4), glasses("move", SETUP))) == ("Bo", 13, 13)
    with pytest.raises(Illegal, match="a glass has to move"):
        game(roll(1, 1), glasses("move", SETUP))


@pytest.mark.parametrize(
    ("board", "glass", "pours", "after", "full"),
    [
        (THREE_EMPTY, "e2", (13, 13), (13, 12), 5),
        (THREE_EMPTY, "e2", (2, 0), (1, 0), 5),
        (THREE_EMPTY, "e2", (0, 0), (0, 0), 4),
        (SETUP, "E1", (13, 13), (13, 12), 6),
        (SETUP, None, (13, 13), (13, 13), 6),
    ],
)
def test_who_pours_the_toast(board, glass, pours, after, full):
    bottles = [do("ruling", kind="score", player=name, score=n) for name, n in zip(("Ann", "Bo"), pours, strict=True)]
    match = game(*bottles, roll(4, 5), do("toast", glass=glass), board=board)
    assert (standing(match), len(match.state.own.position.full)) == (("Ann", *after), full)
    with pytest.raises(Illegal, match="no toast is due"):
        match.act(do("toast", glass=glass))


@pytest.mark.parametrize(("board", "glass"), [(THREE_EMPTY, "a7"), (THREE_EMPTY, None), (SETUP, "d4"), (SETUP, "a1")])
def test_a_toast_must_name_the_right_kind_of_glass(board, glass):
    with pytest.raises(Illegal, match="toast takes"):
        game(roll(4, 5), do("toast", glass=glass), board=board)


def test_treason_fills_the_other_empty_glasses_in_order_while_the_pours_last():
    untoasted = roll(4, 5), glasses("move", "A2 B7 C7 g2 e3 f4 G1")
    assert standing(game(*untoasted, do("treason", spare="e3"), board=THREE_EMPTY)) == ("Bo", 11, 13)
    match = game(*untoasted, do("treason", spare="e3"), board=THREE_EMPTY, supply=4)
    assert (standing(match), match.state.own.position.empty) == (("Bo", 0, 1), {"e3", "g2"})
    for between in (roll(3, 4), do("treason", spare="f4")):
        with pytest.raises(Illegal, match="no treason"):
            game(*untoasted, between, do("treason", spare="e3"), board=THREE_EMPTY)


def test_nothing_shown_tells_that_the_queens_number_fell_unless_the_house_wants_it():
    def shown(queen, **options):
        match = play("tablero", "Ann Bo", do("queen", dice=queen), do("first", dice=[2, 1]), roll(4, 5), **options)
        return said(match), scene(match).headline, scene(match).hint, [each.label for each in scene(match).prompts]

    assert shown([4, 5]) == shown([4, 4])
    assert "Queen's Number" in shown([4, 5], queen_hint=True)[2]


def test_a_round_is_won_the_loser_pours_six_and_rolls_first():
    match = game(roll(1, 2), glasses("move", LINE), board=NEARLY_A_LINE)
    assert standing(match) == ("Ann", 13, 7)
    assert [(side.rounds, side.drunk) for side in scene(match).board.sides] == [(1, 6), (0, 0)]
    with pytest.raises(Illegal, match="already in a line"):
        match.act(glasses("arrange", LINE))
    match.act(glasses("arrange", SETUP))
    assert scene(match).headline == "Bo to roll"


def test_a_winning_move_cannot_be_treason():
    with pytest.raises(Illegal, match="no treason"):
        game(roll(4, 5), glasses("move", LINE), do("treason", spare="d4"), board=NEARLY_A_LINE)


def test_a_loser_who_cannot_pour_six_is_out_and_pours_nothing():
    match = game(roll(1, 2), glasses("move", LINE), board=NEARLY_A_LINE, supply=8)
    assert (standing(match), match.state.out, match.state.winners) == ((None, 5, 5), ("Bo",), ("Ann",))


def test_conceding():
    assert play("tablero", "Ann Bo", do("concede", player="Bo")).state.winners == ("Ann",)


def test_swapping_ends_renames_the_squares():
    match = game(do("swap-ends"), board=THREE_EMPTY)
    assert (str(scene(match).wanted.position), scene(match).wanted.swapped) == ("A7 b4 c5 c6 E1 F1 G1", True)


def test_an_overruled_move_stands_and_may_win():
    match = game(roll(1, 1), glasses("ruling", LINE, kind="move"))
    assert (scene(match).headline, scene(match).board.winning[0]) == ("Ann to arrange", "a4")


def test_measured_levels_are_drawn_and_senseless_ones_are_ignored():
    def level(levels):
        match = game(do("roll", dice=[1, 2], levels=levels))
        return {glass.square: glass.level for glass in scene(match).board.glasses}["e1"]

    assert [level({"e1": 31}), level({"e1": 2}), level("lots"), level({"e1": 1e9})] == [0.31, 0.5, 0.5, 0.5]


@pytest.mark.parametrize(
    ("line", "why"),
    [
        (do("roll", dice=[1]), "two dice"),
        (do("roll", dice=[0, 7]), "at least 1"),
        (do("move", glasses={"h8": "full"}), "a1 to g7"),
        (do("move", glasses={"a1": "half"}), "full or empty"),
        (do("move", glasses={"a1": "full", "A1": "full"}), "twice"),
        (glasses("move", "A1 b2"), "needs 7 glasses"),
        (glasses("move", "A1 A2 A3 A4 A5 A6 B1"), "always be empty"),
    ],
)
def test_nonsense_is_refused_with_its_cause(line, why):
    with pytest.raises(Refusal, match=why):
        game(roll(1, 2), line)


def test_a_bottle_must_hold_the_setup():
    with pytest.raises(Malformed, match="at least 3"):
        play("tablero", "Ann Bo", supply=2)


def test_offered_arrangements_are_legal_and_varied():
    rng = random.Random(1)
    arrangements = {some_arrangement(rng.choice) for _ in range(50)}
    assert len(arrangements) > 30
    assert not any(map(arrangement_fault, arrangements))
