"""A contest of so many turns each, with sudden death for those level at the end."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from scorer import rulings
from scorer.actions import Action
from scorer.game import Handler
from scorer.refusals import Illegal
from scorer.scene import Fact
from scorer.state import Draft, State
from scorer.values.spheres import Colour
from scorer.wording import listed


@dataclass(frozen=True)
class Rounds:
    #: The turns that each contender has left. Counting them by player lets the host move the turn or the players.
    left: Mapping[str, int]
    best: Callable[[list[int]], int] = max
    tie_break: bool = False
    #: For a turn of several rolls: the holes that were filled after each roll so far.
    rolls: tuple[frozenset[Colour], ...] = ()


def start_rounds(draft: Draft[Any], best: Callable[[list[int]], int] = max) -> Rounds:
    return Rounds(dict.fromkeys(draft.players, draft.options.number("rounds")), best)


def end_turn(draft: Draft[Rounds], points: int) -> None:
    name = draft.player
    draft.scores[name] += points
    draft.own = replace(draft.own, left={**draft.own.left, name: draft.own.left[name] - 1})
    _next_turn(draft)


def _next_turn(draft: Draft[Rounds]) -> None:
    left = draft.own.left
    contenders = [name for name in draft.players if name in left]
    draft.own = replace(draft.own, rolls=())
    if any(left.values()):
        draft.turn = max(contenders, key=left.__getitem__)
        return
    leaders = draft.leaders(draft.own.best, contenders)
    if len(leaders) == 1:
        draft.finish(leaders, f"{leaders[0]} wins with {draft.scores[leaders[0]]}!")
        return
    draft.own, draft.turn = replace(draft.own, left=dict.fromkeys(leaders, 1), tie_break=True), leaders[0]
    draft.say("note", f"{listed(leaders)} are level on {draft.scores[leaders[0]]}. Each goes once more.")


def round_fact(state: State[Rounds]) -> Fact:
    rounds = state.options.number("rounds")
    number = min(rounds, rounds + 1 - max(state.own.left.values(), default=0))
    return Fact("round", "Round", "Tie-break" if state.own.tie_break else f"{number} of {rounds}")


def _set_turn(draft: Draft[Rounds], action: Action) -> None:
    """A turn of several rolls goes to the new player as far as it has got."""
    rulings.set_turn(draft, action)
    if not draft.own.left.get(draft.player):
        raise Illegal(f"{draft.player} has no turn left")


def _join(draft: Draft[Rounds], action: Action) -> None:
    if draft.own.tie_break:
        raise Illegal("nobody can join during a tie-break")
    rulings.join(draft, action)
    draft.own = replace(draft.own, left={**draft.own.left, draft.players[-1]: max(draft.own.left.values())})


def _leave(draft: Draft[Rounds], action: Action) -> None:
    turn = draft.turn
    rulings.leave(draft, action)
    draft.own = replace(draft.own, left={name: n for name, n in draft.own.left.items() if name not in draft.out})
    if draft.own.tie_break and len(draft.own.left) == 1:
        draft.finish(tuple(draft.own.left))
    elif turn in draft.out and not draft.over:
        _next_turn(draft)


ROUND_RULINGS: Mapping[str, Handler[Rounds]] = {
    "turn": _set_turn,
    "score": rulings.set_score,
    "join": _join,
    "leave": _leave,
}
