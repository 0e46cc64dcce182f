"""Things on the table that are none of the set's spheres."""

from functools import cache

import numpy as np
import pytest

from livetable.boards.yano.board import BOARD
from scorer.values.spheres import HOLES, SPHERES, Colour
from tests.needs import program
from training.yano.shots import YanoStudio
from vision.yano import outputs as out
from vision.yano.weighing import Candidates, weigh

RED = SPHERES.index(Colour.RED)
VACANT = (out.NONE, np.full(8, 0.01))


def like(sphere, others=1e-6):
    names = np.full(8, others)
    names[sphere] = 1 - 8 * others
    return names


def weighed(holes=None, loose=(), covered=(), doubt=0, in_play=SPHERES):
    """`holes` and `loose` give each ball's chances of the eight names."""
    rows = [(out.HOLED, holes[k]) if k in (holes or {}) else VACANT for k in range(7)]
    rows += [(out.LOOSE, names) for names in loose]
    kinds, count = np.array([kind for kind, _ in rows]), len(rows)
    answers = np.zeros((count, out.JUDGE_CHANNELS))
    answers[:, out.NONE] = doubt
    answers[np.arange(count), kinds] = 12
    answers[:, out.CLUTTER] = [6 if k in covered else -6 for k in range(count)]
    at_hole = np.where(np.arange(count) < 7, np.arange(count), -1)
    heat, names = np.where(kinds == out.NONE, -8, 3), np.log([names for _, names in rows])
    candidates = Candidates(
        np.zeros((count, 2)), at_hole, 50.0 * (at_hole < 0), heat, answers, names, np.full((7, 8), 60)
    )
    return weigh(candidates, in_play)


@pytest.mark.parametrize(("in_play", "found"), [([Colour.RED], 1), (SPHERES, 0)])
def test_a_doubtful_look_is_enough_for_the_only_sphere_in_play(in_play, found):
    assert len(weighed(loose=[like(RED)], doubt=13.3, in_play=in_play).spheres) == found


def test_five_red_balls_are_not_five_colours():
    reddish = like(RED)
    reddish[SPHERES.index(Colour.ORANGE)] = 1e-3
    verdict = weighed(loose=[reddish] * 5)
    assert [colour for _, colour, _ in verdict.spheres] == [Colour.RED]
    assert len(verdict.strangers) == 4


def test_a_foreign_ball_does_not_stand_in_for_a_missing_sphere():
    verdict = weighed(loose=[*map(like, range(7)), np.full(8, 1e-4)])
    assert (len(verdict.spheres), verdict.strangers, verdict.doubts) == (7, [14], {})


def test_a_foreign_ball_casts_no_doubt_on_the_holed_sphere_that_it_is_least_unlike():
    verdict = weighed({0: like(RED)}, [*(like(k) for k in range(8) if k != RED), like(RED) * 0.01])
    assert (len(verdict.spheres), verdict.doubts) == (8, {})


def test_a_sphere_that_is_hard_to_name_is_still_named_by_elimination():
    verdict = weighed(loose=[*map(like, range(7)), like(RED, others=2e-3)])
    assert (len(verdict.spheres), verdict.strangers) == (8, [])


@pytest.mark.parametrize("others", [0, 7, 8])
def test_a_foreign_ball_in_a_hole_is_a_doubt(others):
    verdict = weighed({2: np.full(8, 1e-4)}, [like(k) for k in range(others)])
    assert list(verdict.doubts) == [HOLES[2]]
    assert {None, *SPHERES[others:]} <= verdict.doubts[HOLES[2]]
    assert all(hole is None for _, _, hole in verdict.spheres)


def test_clutter_over_a_hole_is_a_doubt_only_while_a_sphere_is_missing():
    assert weighed(loose=[like(k) for k in range(7)], covered=[3]).doubts == {HOLES[3]: {None, SPHERES[7]}}
    assert weighed(loose=[like(k) for k in range(8)], covered=[3]).doubts == {}


@pytest.mark.parametrize(("dice", "spheres"), [(0, 1), (3, 0)])
def test_a_doubtful_sphere_among_dice_is_one_more_die(dice, spheres):
    count = 8 + dice
    answers, at_hole = np.zeros((count, out.JUDGE_CHANNELS)), np.append(np.arange(7), [-1] * (1 + dice))
    answers[:, out.NONE], answers[:, out.CLUTTER] = 12, -6
    answers[7, out.PRESENCE] = (0, 2, -9)
    heat, names = np.where(at_hole < 0, 3, -8), np.log([like(RED)] * count)
    seen = Candidates(np.zeros((count, 2)), at_hole, 50.0 * (at_hole < 0), heat, answers, names, np.full((7, 8), 60))
    assert len(weigh(seen, SPHERES).spheres) == spheres


@cache
def traced_table():
    """One that no network was trained on."""
    program("cc")
    studio = YanoStudio(np.random.default_rng(3_000_001), (800, 600))
    empty, key = studio.shoot([]).picture, studio.shoot(studio.key()).picture
    return studio, BOARD.load(BOARD.calibrate(empty, key))


@pytest.mark.parametrize("seed", range(3))
def test_a_roll_of_dice_shows_no_spheres(seed):
    studio, board = traced_table()
    studio.rng = np.random.default_rng(seed)
    shot = studio.shoot([], ["dice"])
    assert len(shot.decoys) > 4
    assert board.read(shot.picture).spheres == ()


def test_a_throw_is_read_among_litter_and_disco_lights():
    studio, board = traced_table()
    for seed in range(2):
        studio.rng = np.random.default_rng(seed)
        lying = studio.throw(range(8))
        reading = board.read(studio.shoot(lying, ["litter", "spots", "wash", "video"]).picture)
        want = {(SPHERES[each.sphere], HOLES[each.hole] if each.hole >= 0 else None) for each in lying}
        assert {(sphere.colour, sphere.hole) for sphere in reading.spheres} == want
