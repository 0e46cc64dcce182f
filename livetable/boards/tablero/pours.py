"""What pouring says: a toast, treason, a short pour, or a glass that the game has filled and the players have not."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from livetable.boards.tablero.caller import NO_NOTICE, unnamed_call
from livetable.boards.tablero.history import LAG_S, BoardHistory, SeenBoard
from livetable.boards.tablero.moves import ALARM_S
from livetable.boards.tablero.outcomes import outcomes_onto, position_seen
from livetable.calls import Call, Stage
from scorer.values.squares import GLASSES, Due, PlayExpected, Position, Square
from scorer.wording import listed

#: Seven tenths of a proper pour, which is three times the reader's error below it.
SHORT_LEVEL = 0.35
#: A glass that comes back this much fuller or emptier has been poured afresh.
REPOURED_LEVEL = 0.12
#: Less than this, and a lifted glass was only being thought about.
DRINKING_S = 3.0
#: For this long, a glass that is short may still be being filled.
POURING_S = 1.5


@dataclass(frozen=True)
class Toast:
    glass: Square
    sure: bool


def toast_in(history: BoardHistory, wanted: PlayExpected, until: float) -> Toast | None:
    """A glass that was filled after the roll and before the move."""
    if not wanted.toast or wanted.dice is None:
        return None
    before, boards = wanted.position, [each for each in history.between(-math.inf, until) if not each.excused]
    if len(before.empty) == 1:
        return _refill(before, boards)
    for number, board in enumerate(boards):
        seen = board.position
        if len(seen.squares) != GLASSES or board.lasted_s < LAG_S:
            continue
        for glass in sorted(before.empty):
            if seen == before.filled([glass]) and _stays_full(glass, board, boards[number + 1 :]):
                return Toast(glass, sure=True)
        if seen.squares == before.squares:
            continue
        if seen in outcomes_onto(before, wanted.dice, seen.squares):
            return None
        if len(seen.full) > len(before.full) and board.belief.sure:
            for glass in sorted(before.empty):
                if seen in outcomes_onto(before.filled([glass]), wanted.dice, seen.squares):
                    return Toast(glass, sure=False)
    return None


def _stays_full(glass: Square, board: SeenBoard, later: Sequence[SeenBoard]) -> bool:
    """The bottle that fills one glass can make another look full for a moment."""
    unmoved = list(takewhile(lambda each: each.position.squares == board.position.squares, later))
    last = [board, *unmoved][-1]
    if glass in board.belief.doubtful or last.position != board.position:
        return False
    if following := later[len(unmoved) :]:
        return glass not in following[0].position.empty
    return last.plain_s >= LAG_S or last.lasted_s >= POURING_S


def _refill(before: Position, boards: Sequence[SeenBoard]) -> Toast | None:
    """With six full: a glass that was seen emptied, or that left and came back, and is full again where it stood."""
    levels: dict[Square, float] = {}
    #: Each glass that has read as empty, and whether it did so clearly.
    emptied: dict[Square, bool] = {}
    away_s: dict[Square, float] = {}
    for board, ended in zip(boards, [*(each.since for each in boards[1:]), math.inf], strict=False):
        seen, lasted_s = board.position, ended - board.since
        drunk = [glass for glass, seconds in away_s.items() if seconds >= DRINKING_S]
        if len(seen.squares) <= GLASSES and seen.squares - before.squares and board.lasted_s >= LAG_S:
            # The move has begun, and the refill, if there was one, was hidden.
            return next((Toast(glass, sure=False) for glass in (*filter(emptied.get, emptied), *drunk)), None)
        if not (before.full <= seen.full and before.empty <= seen.empty):
            if before.squares <= seen.squares and lasted_s >= LAG_S:
                emptied |= {glass: emptied.get(glass) or glass in board.clear for glass in before.full & seen.empty}
            elif len(gone := before.squares - seen.squares) == 1:
                away_s |= {glass: away_s.get(glass, 0.0) + lasted_s for glass in gone & before.full}
        elif not levels:  # Until now, the last turn's pouring may have been going on.
            levels, emptied, away_s = board.belief.glasses, {}, {}
        elif emptied:
            glass = max(sorted(emptied), key=emptied.__getitem__)
            return Toast(glass, sure=emptied[glass] or glass in drunk)
        elif drunk:
            return Toast(drunk[0], sure=abs(board.belief.glasses[drunk[0]] - levels[drunk[0]]) >= REPOURED_LEVEL)
    return None


def filled_for_treason(board: SeenBoard, wanted: PlayExpected) -> frozenset[Square]:
    """The glasses that have been filled where they stood, while treason may be called."""
    before, seen = wanted.position, board.position
    in_place = seen.squares == before.squares and seen.empty and seen.empty < before.empty
    lasted = board.lasted_s >= LAG_S and not board.excused
    return before.empty - seen.empty if wanted.treason and in_place and lasted else frozenset()


def judge_treason(history: BoardHistory, wanted: PlayExpected, next_roll_at: float) -> Call | str | None:
    """None if no glass has been filled. The next roll waits while they are filled one by one."""
    board = next((each for each in reversed(history.boards) if filled_for_treason(each, wanted)), None)
    if board is None:
        return None
    filled = filled_for_treason(board, wanted)
    unfilled = sorted(wanted.position.empty - filled)
    played_on = board.until - next_roll_at >= ALARM_S or not history.now.position.squares <= board.position.squares
    dry_bottle, unclear = len(unfilled) > 1, not filled.isdisjoint(board.belief.doubtful)
    still_pouring = dry_bottle or (unclear and board is history.now and board.lasted_s < ALARM_S)
    if still_pouring and not played_on:
        return NO_NOTICE
    # One glass may have been filled in an unseen toast, unless it was clearly empty after the move.
    was_empty = any(filled <= each.clear & position_seen(each.uncorrected).empty for each in history.boards)
    sure = (len(filled) > 1 or was_empty) and not dry_bottle and not unclear
    question = None if sure else "Was that treason?"
    return unnamed_call(Stage.FINAL, {"do": "treason", "spare": unfilled[-1]}, question)


def pour_notice(history: BoardHistory, wanted: PlayExpected) -> str | None:
    """Any pour that is short, or that the game has counted and the table has yet to see."""
    belief = history.now.uncorrected
    seen, levels = position_seen(belief), belief.glasses
    fresh = seen.full if wanted.due in (Due.QUEEN, Due.FIRST, Due.ARRANGE) else history.poured & seen.full
    if short := sorted(square for square in fresh - belief.covered if levels[square] < SHORT_LEVEL):
        return f"A short pour on {listed(short)}: top it up to half." if history.now.lasted_s >= POURING_S else None
    if wanted.due == Due.ARRANGE or seen.squares != wanted.position.squares:
        return None
    if owed := sorted((wanted.position.full - seen.full).difference(belief.doubtful)):
        return None if wanted.toast else f"Fill {listed(owed)} to half."
    extra = sorted((seen.full - wanted.position.full).difference(belief.doubtful))
    return f"The game has {listed(extra)} as empty." if extra and not (wanted.treason or wanted.toast) else None
