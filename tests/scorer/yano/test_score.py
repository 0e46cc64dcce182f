import random

import pytest

from scorer.actions import Action
from scorer.values.spheres import ThrowExpected
from scorer.yano.score import Scoring, possible_scores
from scorer.yano.throws import read_throw
from tableside.demo.answering import some_throw
from tests.scorer.transcript import NATURAL, play, said, throw


@pytest.mark.parametrize(
    ("holes", "options", "score"),
    [
        ("", {}, 0),
        ("blue>red green black>white", {}, 13),
        (NATURAL, {}, 50),
        ("black>blue", {"black": "free"}, 5),
        ("black>white", {"black": "free"}, 10),
        ("white>yellow red", {"white": "multiplier"}, 32),
        ("white red blue>green", {"white": "multiplier", "centre": "multiply"}, 700),
        ("white red", {"centre": "multiply"}, 20),
        ("purple>white blue", {"centre": "multiply"}, 0),
        ("black>white blue", {"centre": "multiply", "black": "free"}, 20),
        ("red>white blue>red green", {"centre": "boost", "boost": 3}, 24),
        ("white blue", {"centre": "boost"}, 30),
        ("red", {"vacant_penalty": 2}, -10),
    ],
)
def test_the_score_of_a_throw(holes, options, score):
    assert play("free-play", "Ann", holes, **options).state.scores == {"Ann": score}


def test_the_arithmetic_is_spelled_out():
    match = play("free-play", "Ann", throw("yellow>white green", "red black"), centre="multiply", stray_penalty=1)
    assert [(term.label, term.figure) for term in match.scene.board.terms] == [
        ("Green in its own hole, doubled", "8"),
        ("Yellow in the centre multiplies the ring", "× 3"),
        ("2 strays at 1", "−2"),
    ]
    assert said(match) == "Ann throws 22."
    assert match.scene.wanted.strays_count


@pytest.mark.parametrize(
    ("holes", "runs", "patterns"),
    [
        ("blue>red", "any", ()),
        ("white", "any", ("Double",)),
        ("red>blue yellow>purple white>red", "any", ("Run",)),
        ("red>blue yellow>purple white>red", "consecutive", ()),
        ("green>red yellow>orange orange>yellow", "consecutive", ("Run",)),
        ("black>purple red orange", "any", ("Double-double",)),
        ("green blue purple", "any", ("Triad",)),
        ("purple red orange white>yellow", "any", ("Brilliant", "Triad", "Run")),
        ("white red yellow blue", "any", ("Quad",)),
        (
            "red>white white>red blue>orange orange>yellow purple>green yellow>blue green>purple",
            "consecutive",
            ("Unnatural",),
        ),
        ("red>white white>red blue>orange orange>yellow black>green yellow>blue green>purple", "consecutive", ()),
        (NATURAL, "any", ("Natural", "Brilliant", "Run")),
    ],
)
def test_patterns(holes, runs, patterns):
    assert play("free-play", "Ann", holes, runs=runs).scene.board.patterns == patterns


def test_possible_scores_leave_out_what_no_throw_makes():
    plain = possible_scores(Scoring())
    assert plain[:3] == (0, 1, 2)
    assert plain[-2:] == (49, 50)
    assert possible_scores(Scoring(vacant_penalty=100, stray_penalty=1))[0] == -708
    assert 401 not in possible_scores(Scoring(white="multiplier"))


@pytest.mark.parametrize("scoring", [Scoring("free", "multiplier", "boost", 7, 3, 2), Scoring(centre="multiply")])
def test_every_thrown_score_is_possible(scoring):
    rng, possible = random.Random(1), set(possible_scores(scoring))
    throws = (read_throw(Action({"do": "throw", **some_throw(ThrowExpected(), rng)})) for _ in range(500))
    assert {scoring.score(each).total for each in throws} <= possible
