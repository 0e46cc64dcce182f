"""When a move is over, and what it was.

A legal board does not make a move finished, since half a move, or none, is often a legal outcome too. So a move is
provisional until the dice are picked up or rolled, or it wins the round.
"""

import math
from collections.abc import Sequence

from livetable.boards.tablero.caller import NO_NOTICE, unnamed_call
from livetable.boards.tablero.history import LAG_S, BoardHistory, SeenBoard
from livetable.boards.tablero.outcomes import Guess, could_follow, may_come_right, outcomes_onto
from livetable.calls import Call, Stage
from scorer.tablero.formations import formation
from scorer.tablero.walks import walks
from scorer.values.squares import GLASSES, Dice, Due, PlayExpected, Position
from scorer.wording import listed
from vision.tablero.tracking.belief import RollSeen

#: With the dice up and hands off the board, a move is over after the first of these times. It takes the second if
#: a die may be left over or a second drink may follow, and the third if a jumped glass may be waiting to be drunk.
OVER_S, GOING_ON_S, DRINK_S = 0.5, 1.3, 5.0
#: A board is asked about when it has been in plain view for the first of these, and raises an alarm after the second.
ASK_S, ALARM_S = 1.0, 3.0
#: A glass that was seen this shortly before a roll landed still stood there. Otherwise it is waited for a little.
_SEEN_BEFORE_S, _COVERED_PATIENCE_S = 2.0, 1.5

PUT_IT_RIGHT = "Put it right, or let it stand"
CANNOT_FOLLOW = "The camera cannot follow this move. Tap it in."
UNMOVED = "Nothing has moved. If a glass bounced back to its square, tap Done."


def glasses_call(stage: Stage, due: Due, guess: Guess) -> Call:
    action = {"do": due.value, "glasses": guess.position.to_json()}
    if guess.doubtful:
        return unnamed_call(stage, action, "Is this how the glasses stand?", guess.doubtful)
    return unnamed_call(stage, action, None if guess.explained else PUT_IT_RIGHT)


def is_pushed_aside(roll: RollSeen, wanted: PlayExpected) -> bool:
    """The last roll's dice, moved and not thrown."""
    return not roll.thrown and sorted(roll.faces) == sorted(wanted.dice or ())


class MoveJudge:
    """Explains the boards since a roll by that roll. `rolls` are those that have been seen since."""

    def __init__(self, wanted: PlayExpected, dice: Dice, history: BoardHistory, rolls: Sequence[RollSeen]) -> None:
        self._wanted, self._before, self._dice, self._history = wanted, wanted.position, dice, history
        self._rolls = [roll for roll in rolls if not is_pushed_aside(roll, wanted)]

    def judge(self, dice_up_at: float | None) -> Call | str:
        closing = next((roll for roll in self._rolls if roll.thrown or self._was_played(roll)), None)
        boards = self._history.between(-math.inf, closing.at if closing else math.inf)
        if ended := self._won(boards) or self._before_treason(boards):
            return self._final(ended)
        if closing:
            return self._closed_by(closing)
        return self._in_progress(self._rolls[-1].at if self._rolls else dice_up_at)

    def _guess(self, board: SeenBoard) -> Guess:
        return board.guess(self._before, self._dice, may_pour=bool(self._wanted.toast))

    def _made(self, board: SeenBoard) -> Guess | None:
        """The move that a board shows, if it shows a legal one."""
        guess = self._guess(board)
        possible = {*board.belief.glasses, *board.belief.doubtful}
        fits = guess.explained and (board.whole or guess.position.squares <= possible)
        return guess if fits and guess.position != self._before else None

    def _final(self, guess: Guess) -> Call:
        return glasses_call(Stage.FINAL, Due.MOVE, guess)

    def _in_progress(self, dice_up_at: float | None) -> Call | str:
        now = self._history.now
        board = next((each for each in reversed(self._history.boards) if each.whole or self._made(each)), now)
        dice_up = dice_up_at is not None and dice_up_at >= self._walked_at(board) - LAG_S
        waited_s = now.until - max(now.since, dice_up_at or 0.0)
        if made := self._made(board):
            wait_s = self._wait_s(made.position)
            over = dice_up and board is now and waited_s >= wait_s and now.plain_s >= min(wait_s, GOING_ON_S)
            return glasses_call(Stage.FINAL if over else Stage.PROVISIONAL, Due.MOVE, made)
        guess = self._guess(now)
        if guess.position == self._before:
            return UNMOVED if dice_up and self._glass_left(self._history.boards) else NO_NOTICE
        if now.whole and not may_come_right(self._before, self._dice, guess.position):
            return self._followed_unseen(now) or self._fault(now, guess)
        if not dice_up:
            return NO_NOTICE
        return self._unfinished(now, guess, waited_s)

    def _followed_unseen(self, now: SeenBoard) -> Call | None:
        """With no dice in view, a legal board and then another move mean that a roll was missed between them."""
        if now.belief.dice_seen or now.excused or now.longest_plain_s < ASK_S:
            return None
        stood = (self._made(board) for board in reversed(self._history.boards) if board.longest_plain_s >= ASK_S)
        if (made := next(filter(None, stood), None)) and could_follow(made.position, now.position):
            action = {"do": "move", "glasses": made.position.to_json()}
            return unnamed_call(Stage.FINAL, action, "Did the last move end like this?")
        return None

    def _closed_by(self, roll: RollSeen) -> Call | str:
        """The move is the first legal board from the time of the next roll on, since a drink can outlast the roll."""
        following = next((each.at for each in self._rolls if each.at > roll.at and each.thrown), math.inf)
        boards = self._history.between(roll.at, following)
        for board in boards:
            seen = board.glasses_seen_after(roll.at - _SEEN_BEFORE_S) or board.until >= roll.at + _COVERED_PATIENCE_S
            if seen and board is boards[0] and self._guess(board).position == self._before:
                return self._unchanged(roll)
            if guess := (self._made(board) if seen else None) or self._drink_under_way(board):
                return self._final(guess)
        last, earlier = boards[-1], self._history.between(-math.inf, roll.at)[::-1]
        made = next(filter(None, map(self._made, earlier)), None)
        moved_again = last.since >= roll.at and last.whole and not self._made(last)
        if made and moved_again and may_come_right(made.position, roll.faces, last.position):
            return self._final(made)
        at_roll = next((board for board in earlier if board.whole), last)
        shown = last if at_roll.position == self._before else at_roll
        if following < math.inf and not shown.excused and len(shown.belief.glasses) == GLASSES:
            return self._final(self._guess(shown))
        return self._unfinished(last, self._guess(last), last.until - max(last.since, roll.at))

    def _was_played(self, roll: RollSeen) -> bool:
        """Whether dice that were not seen to tumble were rolled all the same, since another move has followed."""
        now = self._history.now
        return bool(self._made(self._history.at(roll.at))) and now.whole and not self._guess(now).explained

    def _unchanged(self, roll: RollSeen) -> Call:
        action = {"do": "move", "glasses": self._before.to_json()}
        if self._before not in outcomes_onto(self._before, self._dice, self._before.squares):
            return unnamed_call(Stage.FINAL, action, "The dice were rolled again. Was there a move?")
        sure = self._glass_left(self._history.between(-math.inf, roll.at))
        return unnamed_call(Stage.FINAL, action, None if sure else "Did a glass go out and back to its square?")

    def _glass_left(self, boards: Sequence[SeenBoard]) -> bool:
        return any(self._before.squares - board.position.squares for board in boards[1:])

    def _unfinished(self, board: SeenBoard, guess: Guess, waited_s: float) -> Call | str:
        """The dice say that the move is over, and the glasses do not."""
        if len(guess.position.squares) < GLASSES:
            lacking = f"The camera sees {len(guess.position.squares)} glasses. Put them all back to finish the move."
            return lacking if waited_s >= ALARM_S else NO_NOTICE
        if (owed := self._drinks_possible(guess.position)) and waited_s < ALARM_S + DRINK_S:
            glasses = sorted(guess.position.full - owed[0].full)
            why = "is empty, since it was" if len(glasses) == 1 else "are empty, since they were"
            return f"The move is not over until {listed(glasses)} {why} jumped."
        return self._fault(board, guess) if waited_s >= ASK_S else NO_NOTICE

    def _fault(self, board: SeenBoard, guess: Guess) -> Call | str:
        if board.excused:
            return CANNOT_FOLLOW
        return self._final(guess) if board.longest_plain_s >= ALARM_S else NO_NOTICE

    def _walked_at(self, board: SeenBoard) -> float:
        """When the glasses came to be on this board's squares, whatever has been drunk since."""
        since, squares = board.since, board.position.squares
        for earlier in reversed(self._history.boards[: self._history.boards.index(board)]):
            if not squares - self._before.squares <= earlier.position.squares <= squares:
                break
            since = earlier.since
        return since

    def _wait_s(self, after: Position) -> float:
        if self._drinks_possible(after):
            return DRINK_S if len(after.full) == len(self._before.full) else GOING_ON_S
        left, reached = self._before.squares - after.squares, after.squares - self._before.squares
        one_die = len(left) == 1 and any(walks(self._before, min(left), die, min(reached)) for die in self._dice)
        return GOING_ON_S if one_die else OVER_S

    def _drinks_possible(self, after: Position) -> list[Position]:
        """The legal outcomes that only more drinking would make of it, those with the least first."""
        drier = (each for each in outcomes_onto(self._before, self._dice, after.squares) if each.full < after.full)
        return sorted(drier, key=lambda each: (-len(each.full), str(each)))

    def _drink_under_way(self, board: SeenBoard) -> Guess | None:
        """The walking is done, and the one glass that is away can only come back empty."""
        seen = board.position
        if len(seen.squares) != GLASSES - 1 or seen.squares <= self._before.squares or board.lasted_s < ASK_S:
            return None
        ends = [
            after
            for glass in self._before.full - seen.squares
            if (after := Position(seen.full, seen.empty | {glass})) in self._drinks_possible(after.filled([glass]))
        ]
        certain = len(ends) == 1 and not self._drinks_possible(ends[0]) and not board.belief.doubtful
        return Guess(ends[0], explained=True) if certain else None

    def _won(self, boards: Sequence[SeenBoard]) -> Guess | None:
        """The winner leaves the dice where they lie, and goes on to drink what is left."""
        for board in reversed(boards):
            seen = board.position
            if not board.whole or seen.squares == self._before.squares:
                continue
            made = self._made(board)
            owed = [] if made else self._drinks_possible(seen)
            guess = made or (Guess(owed[0], explained=True) if owed else None)
            if guess and formation(guess.position, self._wanted.formation):
                later = boards[boards.index(board) + 1 :]
                following = next((each for each in later if len(each.position.squares) != GLASSES - 1), None)
                gone_on = following is not None and not self._moves_instead(following.position, seen)
                wait_s = DRINK_S if owed else max(self._wait_s(guess.position), ASK_S)
                return guess if gone_on or board.longest_plain_s >= wait_s else None
        return None

    def _moves_instead(self, position: Position, won: Position) -> bool:
        """A glass has only touched the winning square, and has gone back or on."""
        elsewhere = len(position.squares) == GLASSES and position.squares != won.squares
        return position == self._before or (elsewhere and may_come_right(self._before, self._dice, position))

    def _before_treason(self, boards: Sequence[SeenBoard]) -> Guess | None:
        """A pour after a move with no toast is the price of treason, so that move is over."""
        made: Guess | None = None
        for board in boards if self._wanted.toast else ():
            seen = board.position
            if made and seen.squares == made.position.squares and (poured := seen.full - made.position.full):
                if poured.isdisjoint(board.belief.doubtful) and board.lasted_s >= LAG_S:
                    return made
            elif board.whole:
                made = self._made(board)
        return None
