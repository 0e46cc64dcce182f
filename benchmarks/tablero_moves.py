"""How long Tablero takes to check a move, at worst: `python -m benchmarks.tablero_moves`."""

import random
import time
from collections.abc import Iterator
from itertools import combinations_with_replacement

from rich.progress import track

from scorer.tablero.faults import move_fault
from scorer.tablero.plays import find_play
from scorer.values.squares import GLASSES, SQUARES, Dice, Position, square_at

LIMIT_S = 0.3
BOARDS = 60
ROLLS = [(a, b) for a, b in combinations_with_replacement(range(1, 7), 2) if a + b not in (7, 11, 12)]


def boards(rng: random.Random) -> Iterator[Position]:
    """Scattered glasses, and glasses crowded in the middle, where empty ones have the most walks."""
    middle = [square_at(file, rank) for file in range(1, 6) for rank in range(1, 6)]
    for number in range(BOARDS):
        squares = rng.sample(middle if number % 2 else SQUARES, GLASSES)
        empties = rng.randint(1, GLASSES)
        yield Position.of(squares[empties:], squares[:empties])


def claims(rng: random.Random, before: Position) -> Iterator[Position]:
    """Unchanged squares cost the most, since any glass or pair might have bounced back, and so do refusals."""
    yield before
    yield before.drunk(before.full)
    yield before.filled([min(before.empty)]).drunk(sorted(before.full)[:1])
    after = before
    for start in rng.sample(sorted(before.squares), 2):
        after = after.moved(start, rng.choice(sorted(set(SQUARES) - after.squares)))
        yield after


def check_s(before: Position, dice: Dice, after: Position) -> float:
    began = time.process_time()
    if find_play(before, dice, after) is None:
        move_fault(before, dice, after)
    return time.process_time() - began


def main() -> None:
    rng = random.Random(5)
    cases = [(before, dice, after) for before in boards(rng) for after in claims(rng, before) for dice in ROLLS]
    times = sorted((check_s(*case), str(case[0]), case[1]) for case in track(cases, "Checking", transient=True))
    worst, board, dice = times[-1]
    print(f"{len(times)} moves checked, with the reason for each refusal, in CPU time")
    print(f"median {times[len(times) // 2][0] * 1000:.1f} ms, worst {worst * 1000:.0f} ms ({board}, {dice})")
    if worst >= LIMIT_S:
        raise SystemExit(f"the worst is over the limit of {LIMIT_S} s")


if __name__ == "__main__":
    main()
