"""How an unattended game's events are set against its truth."""

import pytest

from benchmarks.tablero_watch import tally

QUESTION = {"event": "question"}


def roll(*dice):
    return {"event": "action", "action": {"do": "roll", "dice": dice}}


TRUTH = {"turns": range(4), "actions": [{"turn": turn, **roll(turn + 1, 6)} for turn in range(4)]}


@pytest.mark.parametrize(
    ("rest", "counts"),
    [
        ([roll(3, 6), roll(4, 6)], {"followed": 3, "hands-free": 3}),
        ([QUESTION, roll(3, 6), roll(4, 6)], {"followed": 3, "hands-free": 2, "asked": 1}),
        ([QUESTION, roll(1, 1), roll(4, 6)], {"followed": 2, "hands-free": 1, "wrongly guessed": 1}),
        ([roll(1, 1), roll(4, 6)], {"followed": 2, "hands-free": 1, "silently wrong": 1}),
        ([roll(3, 6), roll(4, 6), roll(1, 1)], {"followed": 3, "hands-free": 2, "silently wrong": 1}),
        ([], {"followed": 2, "hands-free": 1, "unfinished": 1}),
    ],
)
def test_a_game_is_followed_as_far_as_its_first_fault(rest, counts):
    assert tally(TRUTH, [QUESTION, roll(1, 6), roll(2, 6), *rest]) == {"turns": 3, **counts}
