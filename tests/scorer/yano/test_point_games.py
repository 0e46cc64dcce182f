import pytest

from scorer.refusals import Illegal
from scorer.values.spheres import Colour
from tests.scorer.transcript import NATURAL, do, play, said, throw

TRIANGLE = "red yellow blue"
EYE = "black>white"


def test_high_score_ties_are_broken_among_the_tied_alone():
    match = play("high-score", "Ann Bo Cy", "red", "red", "red>blue", rounds=1, vacant_penalty=1)
    assert said(match) == "Cy throws -5. Ann and Bo are level on -4. Each goes once more."
    match = play("high-score", "Ann Bo Cy", "red", "red", "red>blue", "", "", "", "red", rounds=1, vacant_penalty=1)
    assert match.state.scores == {"Ann": -18, "Bo": -15, "Cy": -5}
    assert match.state.winners == ("Bo",)


def test_low_score_adds_the_penalties():
    state = play("low-score", "Ann Bo", "", "red purple", rounds=1).state
    assert (state.scores, state.winners) == ({"Ann": 35, "Bo": 27}, ("Bo",))


def test_patterns_pays_only_the_best():
    assert play("patterns", "Ann Bo", NATURAL, "blue>red").state.scores == {"Ann": 50, "Bo": 0}


def test_ending_names_a_winner_only_where_the_game_does():
    assert play("high-score", "Ann Bo", "red", do("end")).state.winners == ()
    assert play("free-play", "Ann Bo Cy", "red", "orange>red", do("end")).state.winners == ("Ann", "Bo")


def test_the_highest_tie_for_order_is_settled_wholly_first():
    match = play("apts-eye", "Ann Bo Cy Di", "red", "blue", "red>blue", "blue>red")
    assert match.scene.headline == "Bo rolls for order"
    for holes, turn in [("", "Di"), ("", "Bo"), ("", "Di"), ("red", "Ann"), ("", "Cy"), ("white", "Di")]:
        match.act(throw(holes))
        assert match.state.turn == turn
    assert match.state.players == ("Di", "Bo", "Cy", "Ann")
    assert set(match.state.scores.values()) == {0}


def test_apts_eye_needs_the_exact_target():
    match = play("apts-eye", "Ann Bo", "white", "purple>white", "blue>white", target=12, order_roll=False)
    assert (match.state.scores["Ann"], match.state.turn) == (10, "Bo")
    assert not match.scene.wanted.rerolls
    match = play("apts-eye", "Ann Bo", "white", "orange>white", target=12, order_roll=False)
    assert match.state.winners == ("Ann",)


def test_two_eyes_running_put_a_player_out():
    assert play("apts-eye", "Ann Bo", EYE, "", "purple>white", EYE, order_roll=False).state.out == ()
    state = play("apts-eye", "Ann Bo", "white", EYE, "", EYE, order_roll=False).state
    assert (state.scores["Ann"], state.out, state.winners) == (0, ("Ann",), ("Bo",))


@pytest.mark.parametrize("throws", [("white", "", "white"), ("white", EYE, "", EYE)])
def test_the_last_one_pays(throws):
    state = play("apts-eye", "Ann Bo Cy", *throws, target=10, ending="last-pays", order_roll=False).state
    assert (state.out, state.winners) == (("Bo",), ("Ann", "Cy"))


def test_a_flier_needs_the_same_triangle_on_the_roll_before():
    match = play("flier", "Ann", f"{TRIANGLE} white", "orange green purple white")
    assert not match.state.over
    assert play("flier", "Ann", TRIANGLE, f"{TRIANGLE} black>white").state.scores == {"Ann": 18 + 25}


def test_the_fifth_roll_pays_the_better_triangle_or_nothing():
    assert play("flier", "Ann", "", "", "", "", NATURAL).state.scores == {"Ann": 18}
    state = play("flier", "Ann", "", "", "", TRIANGLE, "white").state
    assert (state.scores, state.over) == ({"Ann": 0}, True)


def test_flier_says_what_may_be_kept():
    scene = play("flier", "Ann", "green red yellow white").scene
    assert scene.wanted.keepable == ({Colour.RED, Colour.YELLOW}, {Colour.GREEN})
    assert scene.hint == "Keep what is in red and yellow, or else in green. Roll the rest."
    assert play("flier", "Ann", "white").scene.wanted.keepable == (frozenset(),)


def test_flier_orders_by_the_hole_of_black():
    assert play("flier", "Ann Bo", NATURAL, "black>red").state.turn == "Bo"


def test_night_of_rounds_moves_on_a_hit_or_each_round():
    match = play("night-of-rounds", "Ann Bo", "", "", "red>blue", do("end"))
    assert (match.state.scores, match.state.winners) == ({"Ann": 2, "Bo": 0}, ("Bo",))
    assert play("night-of-rounds", "Ann Bo", "", "", "", advance="round").state.scores == {"Ann": 1, "Bo": 1}


def test_night_of_rounds_ends_when_no_higher_score_is_possible():
    match = play("night-of-rounds", "Ann Bo", *["", "red"] * 51, advance="round")
    assert match.state.winners == ("Ann", "Bo")
    assert "No higher score" in said(match)


def test_cut_puts_out_whoever_is_handed_black_alone():
    removals = [f"black>{hole}" for hole in NATURAL.split()]
    match = play("cut", "Ann Bo Cy", "black>red", "black>red red>blue")
    assert Colour.RED not in match.scene.wanted.in_play
    assert match.scene.board.holes == {"red": "black"}
    state = play("cut", "Ann Bo Cy", *removals).state
    assert (state.scores, state.out, state.turn) == ({"Ann": 3, "Bo": 2, "Cy": 2}, ("Bo",), "Cy")
    assert play("cut", "Ann Bo Cy", *removals, *removals).state.winners == ("Cy",)


def test_green_mans_revenge():
    assert play("green-mans-revenge", "Ann Bo", "green", "blue>green", "green", limit=2).state.winners == ("Ann",)
    match = play("green-mans-revenge", "Ann Bo", *["green"] * 12, do("concede", player="Ann"), limit=0)
    assert (match.state.scores, match.state.winners) == ({"Ann": 6, "Bo": 6}, ("Bo",))


def test_the_third_ten_wins_and_nothing_follows():
    match = play("three-tens", "Ann Bo", "blue", "blue", "white", "white>red")
    assert (match.state.scores, match.state.winners) == ({"Ann": 1, "Bo": 2}, ("Bo",))
    with pytest.raises(Illegal, match="over"):
        match.act(do("end"))
