from random import Random

import pytest

from benchmarks.tri_bones_mix import TIPSY, blocked_share, ends_blocked
from scorer.values.tiles import Kind, kind_of
from scorer.values.tri_bones_set import FACES, LARGEST, SMALLEST
from scorer.values.tri_bones_symbols import DRAWINGS


def test_every_size_of_set_has_one_koraya_and_a_remusian():
    assert len(FACES) == LARGEST
    for size in range(SMALLEST, LARGEST + 1):
        kinds = [kind_of(face) for face in FACES[:size]]
        assert (kinds.count(Kind.KORAYA), Kind.REMUSIAN in kinds) == (1, True)


def test_no_two_tiles_are_alike_however_they_are_turned():
    assert len({face[turn:] + face[:turn] for face in FACES for turn in range(3)}) == 3 * len(FACES)


def test_every_symbol_has_a_drawing_and_a_colour_of_its_own():
    assert {symbol for face in FACES for symbol in face} == set(DRAWINGS)
    assert len({symbol.colour for symbol in DRAWINGS.values()}) == len(DRAWINGS)


@pytest.mark.parametrize(("size", "players"), [(20, 2), (20, 3), (40, 2)])
def test_fewer_than_one_game_in_ten_ends_blocked(size, players):
    assert blocked_share(FACES[:size], players, 60, TIPSY, "test") < 0.1


def test_the_simulation_notices_a_set_that_blocks():
    unmatched = [(f"a{n}", f"b{n}", f"c{n}") for n in range(20)]
    assert ends_blocked(unmatched, 2, Random(0), overlooks=0)
