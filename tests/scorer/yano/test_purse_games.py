import pytest

from scorer.refusals import Illegal
from tests.scorer.transcript import NATURAL, do, play, said

ANTE, PASS = do("ante", purse="blue"), do("pass")
OPENING = "black>red"


def bet(player, on, stake):
    return do("bet", player=player, on=on, stake=stake)


@pytest.mark.parametrize(
    ("claim", "answer", "scores", "turn"),
    [
        (2, do("accept"), (10, 10), "Bo"),
        (2, do("doubt", value=2), (10, 9), "Ann"),
        (7, do("accept"), (10, 9), "Ann"),
        (7, do("doubt"), (9, 10), "Bo"),
        (7, do("doubt", value=3), (9, 10), "Bo"),
        (7, do("doubt", value=2), (8, 11), "Bo"),
    ],
)
def test_who_pays_in_doubting_thoat(claim, answer, scores, turn):
    state = play("doubting-thoat", "Ann Bo", "red", do("claim", value=claim), answer, order_roll=False).state
    assert (tuple(state.scores.values()), state.turn) == (scores, turn)


def test_the_last_thoat_takes_the_purse_with_what_a_talker_lost():
    lines = ("red", do("spoke", player="Cy"), do("claim", value=0), do("doubt", value=2))
    state = play("doubting-thoat", "Ann Bo Cy", *lines, funds=1, order_roll=False).state
    assert (state.scores, state.out, state.winners) == ({"Ann": 0, "Bo": 3, "Cy": 0}, ("Cy", "Ann"), ("Bo",))


@pytest.mark.parametrize(
    ("holes", "table", "points"),
    [
        ("red>green white blue", "rule", 7),
        ("purple red", "rule", 0),
        ("black>white", "rule", 3),
        ("black>purple", "printed", 1),
        ("white>purple", "rule", 2),
        ("white>purple", "printed", 0),
    ],
)
def test_the_jeddaks_fives(holes, table, points):
    assert play("hands-of-the-jeddak", "Ann Bo", holes, table=table).state.scores["Ann"] == 20 + points


def test_a_hand_that_cannot_pay_in_full_gives_up_the_seat():
    match = play("hands-of-the-jeddak", "Ann Bo Cy", "blue", "", funds=2)
    assert (match.state.out, said(match)) == ((), "An empty hand! Bo owes the next drinks.")
    match = play("hands-of-the-jeddak", "Ann Bo Cy", "white", funds=2)
    assert (match.state.scores, match.state.turn) == ({"Ann": 4, "Bo": 0, "Cy": 2}, "Ann")
    assert match.scene.badges == {"Ann": ("Right Hand",), "Cy": ("Left Hand",)}


def test_seven_purses_pay_only_what_they_hold():
    state = play("seven-purses", "Ann Bo", ANTE, "red blue black>green", PASS, purse=0).state
    assert (state.scores["Ann"], state.purses["green"], state.purses["blue"], state.turn) == (9, 1, 0, "Bo")


def test_a_natural_takes_every_purse_and_the_house_can_win():
    assert play("seven-purses", "Ann Bo", ANTE, NATURAL).state.scores == {"Ann": 80, "Bo": 10}
    state = play("seven-purses", "Ann Bo", ANTE, "", ANTE, "black>red", funds=1).state
    assert (state.over, state.winners, state.out) == (True, (), ("Ann", "Bo"))


def test_the_warrior_is_settled_in_order():
    state = play("invisible-warrior", "Ann Bo Cy", OPENING, "black>red orange blue white").state
    # The ante, 3 for black, 2 to Bo for orange, 3 for the vacant blue seat, and the purse of 7 to red.
    assert (state.scores, state.purses) == ({"Ann": 23, "Bo": 20, "Cy": 17}, {"purse": 0})


def test_settling_stops_at_the_last_player():
    state = play("invisible-warrior", "Ann Bo", OPENING, "black>red blue", funds=1).state
    assert (state.scores, state.winners) == ({"Ann": 0, "Bo": 2}, ("Bo",))


def test_a_newcomer_plays_in_seat_order_and_the_warrior_may_move():
    lines = (OPENING, "black>red", do("join", player="Di", seat="red"), PASS, PASS)
    assert play("invisible-warrior", "Ann Bo Cy", *lines, funds=1).state.turn == "Di"
    match = play("invisible-warrior", "Ann Bo Cy", *lines[:2], do("warrior", seat="yellow"), funds=1)
    assert match.scene.badges == {"Cy": ("Warrior",)}


def test_passing_when_all_are_broke_puts_a_player_out():
    assert play("invisible-warrior", "Ann Bo", OPENING, "", "", PASS, funds=1).state.winners == ("Bo",)


def test_below_and_above_pays_its_odds():
    lines = ("red", bet("Ann", "equal", 2), bet("Ann", "equal", 1), bet("Bo", "above", 20), "orange>red")
    state = play("below-and-above", "Ann Bo", *lines).state
    assert (state.scores, state.out, state.over, state.turn) == ({"Ann": 35, "Bo": 0}, ("Bo",), False, None)


def test_ending_returns_open_stakes():
    assert play("below-and-above", "Ann Bo", "red", bet("Ann", "below", 5), do("end")).state.winners == ("Ann", "Bo")


@pytest.mark.parametrize(
    ("game", "lines", "why"),
    [
        ("doubting-thoat", [do("claim", value=1)], "Ann must first roll for the order"),
        ("doubting-thoat", ["blue", "red", "", "", ""], "Ann must claim"),
        ("doubting-thoat", ["blue", "red", "", "", do("accept")], "Ann must claim"),
        ("doubting-thoat", ["blue", "red", "", "", do("spoke", player="Bo")], "Bo may speak"),
        ("doubting-thoat", ["blue", "red", "", do("spoke", player="Cy")], "only between"),
        ("seven-purses", [""], "must ante"),
        ("seven-purses", [PASS], "once before passing"),
        ("seven-purses", [ANTE, ANTE], "must throw"),
        ("seven-purses", [ANTE, "", ANTE, PASS], "must throw"),
        ("invisible-warrior", [PASS], "find the Warrior"),
        ("invisible-warrior", [do("join", player="Di", seat="blue")], "find the Warrior"),
        ("invisible-warrior", [OPENING, do("join", player="Di", seat="red")], "Ann has the red seat"),
        ("invisible-warrior", [OPENING, do("join", player="Bo", seat="blue")], "already played"),
        ("invisible-warrior", [OPENING, do("warrior", seat="orange")], "only when that seat is vacant"),
        ("below-and-above", [bet("Ann", "above", 1)], "first mark"),
        ("below-and-above", ["", bet("Ann", "above", 15), bet("Ann", "below", 6)], "only 5 units"),
        ("below-and-above", ["", bet("Zed", "above", 1)], "nobody called 'Zed'"),
        ("cut", [PASS], "no 'pass' in Cut"),
    ],
)
def test_refusals_give_the_reason_in_the_games_words(game, lines, why):
    play(game, "Ann Bo Cy", *lines[:-1])
    with pytest.raises(Illegal, match=why):
        play(game, "Ann Bo Cy", *lines)
