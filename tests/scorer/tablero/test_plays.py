"""Steps, jumps and bounces, checked by example and against a walker that tries every list of directions."""

import random
from itertools import permutations, product

import pytest

from scorer.tablero.faults import move_fault
from scorer.tablero.plays import find_play, on_the_way, plays
from scorer.tablero.walks import walks
from scorer.values.squares import SETUP, SQUARES, Position, coordinates, square_at

at = Position.from_text
BOARD = set(product(range(7), repeat=2))


def follow(glasses, start, directions):
    """The end and the glasses after one walk, or None where the rules stop it. `glasses` maps (x, y) to fullness."""
    glasses = dict(glasses)
    full = glasses.pop(start)
    (x, y), stood, last, retracing = start, [start], None, False
    for dx, dy in directions:
        if last == (-dx, -dy) and (x - dx, y - dy) not in BOARD:
            retracing = True
        elif last != (dx, dy):
            retracing = False
        x, y, last = x + dx, y + dy, (dx, dy)
        if (x, y) in glasses and not full:
            glasses[x, y] = False
            x, y = x + dx, y + dy
        if (x, y) not in BOARD or (x, y) in glasses or ((x, y) in stood and not retracing):
            return None
        stood.append((x, y))
    return (x, y), frozenset({**glasses, (x, y): full}.items())


def every_walk(glasses, start, steps):
    lists = product([(0, 1), (0, -1), (1, 0), (-1, 0)], repeat=steps)
    return {follow(glasses, start, directions) for directions in lists} - {None}


def as_glasses(position):
    return {coordinates(square): square in position.full for square in position.squares}


def as_position(items):
    return Position.from_levels({square_at(*spot): float(full) for spot, full in items})


def every_outcome(position, dice):
    glasses = as_glasses(position)
    ends = {after for start in glasses for _, after in every_walk(glasses, start, sum(dice))}
    for (first, second), start in product(set(permutations(dice)), glasses):
        for end, between in every_walk(glasses, start, first):
            for other in set(dict(between)) - {end}:
                ends |= {after for _, after in every_walk(dict(between), other, second)}
    return {as_position(after) for after in ends}


def crowded(rng):
    """Glasses close together and often by an edge, where jumps and bounces meet."""
    file, rank = rng.randrange(4), rng.randrange(4)
    squares = rng.sample([square_at(file + x, rank + y) for x in range(4) for y in range(4)], 7)
    empties = rng.randint(1, 6)
    return Position.of(squares[empties:], squares[:empties])


@pytest.mark.parametrize("seed", range(8))
def test_plays_agree_with_trying_every_list_of_directions(seed):
    rng = random.Random(seed)
    position, dice = crowded(rng), [(1, 1), (1, 2), (2, 2), (3, 1), (2, 3)][seed % 5]
    legal = every_outcome(position, dice)
    assert {play.after for play in plays(position, dice)} == legal
    for after in rng.sample(sorted(legal, key=str), 30):
        assert find_play(position, dice, after).after == after
        nudged = after.moved(rng.choice(sorted(after.squares)), rng.choice(sorted(set(SQUARES) - after.squares)))
        for other in (nudged, after.drunk(sorted(after.full)[:1]), after.filled(sorted(after.empty)[:1])):
            assert (find_play(position, dice, other) is not None) == (other in legal)


@pytest.mark.parametrize("seed", range(4))
def test_long_walks_agree_with_trying_every_list_of_directions(seed):
    position = crowded(random.Random(100 + seed))
    start = min(position.empty if seed else position.full)
    legal = {as_position(after) for _, after in every_walk(as_glasses(position), coordinates(start), 8)}
    assert {walk.leaves(position) for walk in walks(position, start, 8)} == legal
    free = set(SQUARES) - position.squares | {start}
    assert {walk.leaves(position) for end in free for walk in walks(position, start, 8, end)} == legal


def test_a_bounce_needs_the_glass_to_be_heading_at_the_edge():
    assert walks(at("D2"), "d2", 2, "d2")[0].path == ("d2", "d1", "d2")
    assert not walks(at("D1"), "d1", 2, "d1")
    assert not walks(at("D4"), "d4", 2, "d4")


def test_a_jump_is_one_step_and_may_bounce_back_over_the_same_glass():
    [walk] = walks(at("d3 D2"), "d3", 2, "d3")
    assert (walk.path, walk.drunk) == (("d3", "d1", "d3"), {"d2"})
    assert not walks(at("D3 D2"), "d3", 1, "d1")
    assert not walks(at("d4 D3 D2"), "d4", 1, "d1")


def test_half_a_move_is_on_the_way_and_too_long_a_move_is_not():
    assert on_the_way(SETUP, (2, 3), SETUP.moved("e1", "e3").squares)
    assert on_the_way(SETUP, (2, 3), SETUP.moved("e1", "e3").moved("g1", "g2").squares)
    assert not on_the_way(SETUP, (2, 3), SETUP.moved("e1", "e7").squares)
    assert not on_the_way(SETUP, (2, 3), SETUP.moved("e1", "e5").moved("g1", "g2").squares)


@pytest.mark.parametrize(
    ("after", "why"),
    [
        ("A7 B7 C7 d4 E4 E3 G1", "a glass has to move"),
        ("A7 B7 C7 d4 E4 E3", "needs 7 glasses, and has 6"),
        ("A6 B6 C6 d4 E4 E3 G1", "a7, b7 and c7 have all moved"),
        ("A7 B7 C7 D4 E4 E3 G3", "has been filled"),
        ("A7 B7 C7 d4 E4 E3 G6", "no play goes from g1 to g6"),
        ("A7 B7 C7 d4 E4 E3 g3", "g3 should be full"),
        ("A7 B7 C7 g4 E4 E3 G1", "e4 should be empty"),
        ("A7 B7 C7 d4 B4 E3 G1", "a full glass cannot jump"),
    ],
)
def test_a_refusal_says_why(after, why):
    before = at("A7 B7 C7 d4 E4 E3 G1")
    assert find_play(before, (1, 1), at(after)) is None
    assert why in move_fault(before, (1, 1), at(after))
