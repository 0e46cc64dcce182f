"""What a roll was. Where the dice leave that in doubt, the move that follows is evidence too."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from livetable.boards.tablero.caller import NO_NOTICE, unnamed_call
from livetable.boards.tablero.history import LAG_S, BoardHistory
from livetable.boards.tablero.moves import is_pushed_aside
from livetable.boards.tablero.outcomes import ILLEGAL_ODDS, is_legal, may_come_right
from livetable.calls import Call, Stage
from scorer.tablero.state import LOSING_TOTALS
from scorer.values.squares import GLASSES, Dice, Due, PlayExpected, Position
from scorer.wording import listed
from vision.tablero.tracking.belief import RollSeen

#: A doubtful roll is asked about when the players have done nothing about it for this long, or have left their move.
_IDLE_S, _LEFT_ALONE_S = 4.0, 2.5
#: How often a board that is left alone for a moment is only part of a move.
_UNFINISHED_ODDS = 0.3
#: One wrong roll costs as much trust as ten questions.
_SURE_SHARE = 0.9
#: Rolls that the dice make less likely than this are not tried against the move.
_LEAST_CHANCE = 1e-4
#: A thrown die that is read at 0.8 is right over nine times in ten, so its chances are raised to this power.
_SHARPER = 1.5

DO_THEY_SHOW = "Do the dice show {} and {}?"
ONE_DIE = "The camera sees only one die. Play on, or tap the roll in."
UNCLEAR = "The camera cannot read the dice. Play on, or tap the roll in."


def judge_roll(wanted: PlayExpected, history: BoardHistory, rolls: Sequence[RollSeen]) -> Call | str:
    """Of the first of the rolls, which is the one that is due."""
    roll, following = rolls[0], rolls[1].at if len(rolls) > 1 else math.inf
    if wanted.due == Due.FIRST:
        return _one_die_each(roll, wanted)
    if roll.thrown and roll.legible:
        return _said(wanted, roll.faces, None)
    before, boards = wanted.position, history.between(roll.at, following)
    after = next((each for each in reversed(boards) if len(each.position.squares) == GLASSES), boards[-1])
    squares = after.position.squares
    moved = len(squares) == GLASSES and squares != before.squares and wanted.due == Due.ROLL
    if following < math.inf or (moved and after.lasted_s >= LAG_S):
        dice_up_at = after.belief.dice_up_at
        finished = following < math.inf or (dice_up_at is not None and dice_up_at >= after.since - LAG_S)
        call = _by_what_followed(roll, wanted, after.position if moved else None, finished=finished)
        if call.question is None or finished or after.left_alone_for(_LEFT_ALONE_S):
            return call
    if roll.dice_found == 1:
        return ONE_DIE
    move_would_tell = wanted.due == Due.ROLL and sum(roll.faces) not in LOSING_TOTALS
    handed_over = roll.picked_up and not roll.thrown and move_would_tell
    if is_pushed_aside(roll, wanted) or not roll.dice_found or handed_over:
        return NO_NOTICE
    if len(boards) == 1 and min(after.plain_s, after.until - roll.at) >= _IDLE_S:
        return _said(wanted, roll.faces, _question(roll, roll.faces))
    return NO_NOTICE if roll.legible else UNCLEAR


def _chances(roll: RollSeen) -> dict[Dice, float]:
    chances: dict[Dice, float] = defaultdict(float)
    for (one, chance), (other, other_chance) in product(*(enumerate(die, 1) for die in roll.dice)):
        chances[min(one, other), max(one, other)] += (chance * other_chance) ** (_SHARPER if roll.thrown else 1)
    return {dice: chance for dice, chance in chances.items() if chance >= _LEAST_CHANCE}


def _fit(before: Position, dice: Dice, after: Position | None, finished: bool) -> float:
    """How well a roll explains the board that followed it, which is None if no glass moved."""
    if sum(dice) in LOSING_TOTALS or after is None:
        return 1.0 if sum(dice) in LOSING_TOTALS and after is None else ILLEGAL_ODDS
    if is_legal(before, dice, after):
        return 1 - sum(dice) / 100  # Of rolls that fit equally, the least is the likeliest.
    return _UNFINISHED_ODDS if not finished and may_come_right(before, dice, after) else ILLEGAL_ODDS


def _by_what_followed(roll: RollSeen, wanted: PlayExpected, position: Position | None, *, finished: bool) -> Call:
    before = wanted.position
    if wanted.due != Due.ROLL:
        return _said(wanted, roll.faces, _question(roll, roll.faces))
    weights = {dice: chance * _fit(before, dice, position, finished) for dice, chance in _chances(roll).items()}
    dice = max(weights, key=weights.__getitem__)
    borne_out = is_legal(before, dice, position) if position else roll.thrown and sum(dice) in LOSING_TOTALS
    if borne_out and weights[dice] >= _SURE_SHARE * sum(weights.values()):
        return _said(wanted, dice, None)
    if position is None or not borne_out:
        return _said(wanted, dice, _question(roll, dice))
    left = listed(sorted(before.squares - position.squares))
    reached = listed(sorted(position.squares - before.squares))
    missed = "The camera missed the roll" if not roll.dice_found else "The camera is not sure of the roll"
    return _said(wanted, dice, f"{missed}. Was it {dice[0]} and {dice[1]}, and the move from {left} to {reached}?")


def _question(roll: RollSeen, dice: Dice) -> str:
    return (DO_THEY_SHOW if roll.thrown else "Was that a roll of {} and {}?").format(*dice)


def _said(wanted: PlayExpected, dice: Dice, question: str | None) -> Call:
    return unnamed_call(Stage.FINAL, {"do": wanted.due.value, "dice": sorted(dice)}, question)


def _one_die_each(roll: RollSeen, wanted: PlayExpected) -> Call | str:
    if roll.dice_found < 2 or is_pushed_aside(roll, wanted):
        return NO_NOTICE
    one, other = roll.faces[::-1] if wanted.swapped else roll.faces
    first, second = wanted.players
    # The nearer die is only a guess at whose it is.
    question: str | None = f"Did {first} roll the {one}, and {second} the {other}?"
    if one == other:
        question = None if roll.thrown and roll.legible else _question(roll, (one, other))
    return unnamed_call(Stage.FINAL, {"do": "first", "dice": [one, other]}, question)
