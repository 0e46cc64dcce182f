"""Tablero's referee: beliefs in, calls out.

It keeps the rolls that the game has yet to count and the boards since the game last agreed with the table, and
explains them afresh by the rules at every frame. So the table may run ahead of the game, or the game ahead of it.
"""

import math
from collections.abc import Callable
from dataclasses import replace

from livetable.boards.tablero.amending import ScoredMove, ScoredRoll
from livetable.boards.tablero.arranging import is_glint, judge_arrangement
from livetable.boards.tablero.caller import NO_NOTICE, TableroCaller, named, unnamed_call, verb_of
from livetable.boards.tablero.history import LONGEST_SILENCE_S, BoardHistory, SeenBoard
from livetable.boards.tablero.moves import (
    ALARM_S,
    ASK_S,
    CANNOT_FOLLOW,
    MoveJudge,
    glasses_call,
    is_pushed_aside,
)
from livetable.boards.tablero.outcomes import Guess, could_follow, is_legal, position_seen
from livetable.boards.tablero.pours import judge_treason, pour_notice, toast_in
from livetable.boards.tablero.roll_queue import RollQueue
from livetable.boards.tablero.rolls import judge_roll
from livetable.calls import Call, Cue, Expectation, Photo, Stage
from scorer.values.squares import GLASSES, Dice, Due, PlayExpected, Position, from_other_end
from vision.tablero.tracking.belief import Belief, RollSeen

#: Searches the kept frames between two times for a roll.
LookBack = Callable[[float, float], RollSeen | None]

NO_ROLL_SEEN = "The glasses have moved, and the camera saw no roll. Tap it in."
LOST_SIGHT = "The camera lost sight of the board for a while. After answering, check whose turn it is."


class TableroReferee:
    def __init__(self, look_back: LookBack = lambda since, until: None) -> None:
        self.notice: str | None = None
        self._look_back, self._caller = look_back, TableroCaller()
        self._history, self._rolls = BoardHistory(), RollQueue()
        self._expectation = Expectation()
        #: What the game last wanted, which a pause does not change.
        self._wanted: PlayExpected | None = None
        self._belief: Belief | None = None
        self._photo: Callable[[], Photo] | None = None
        #: The camera's own last move and roll, which it may amend.
        self._scored: ScoredMove | None = None
        self._scored_roll: ScoredRoll | None = None
        #: A question that was open when sight was lost. Nothing is called until it is answered.
        self._held: Call | None = None

    @property
    def cue(self) -> Cue:
        return Cue.PROVISIONAL if self._caller.open and self._caller.open.stage == Stage.PROVISIONAL else Cue.READY

    def see(
        self, t: float, expectation: Expectation, belief: Belief | None, photo: Callable[[], Photo] | None = None
    ) -> list[Call]:
        """With no belief, it only catches up with the game."""
        if belief is None and expectation == self._expectation:
            return []
        calls = self._follow(expectation, t)
        playing = isinstance(expectation.wanted, PlayExpected)
        held = self._held is not None and self._held is self._caller.open
        if belief is not None:
            self._belief, self._photo = belief, photo
            self._history.add(_as_seated(belief, self._wanted))
            self._rolls.see(belief, playing=playing)
        if held or not playing or self._wanted is None or self._belief is None:
            self.notice = LOST_SIGHT if held else None
            return calls
        return calls + self._amendments(self._wanted, t) + self._call(self._wanted, t)

    def lose_sight(self, t: float) -> list[Call]:
        """Play may go on by taps meanwhile, so what is found afterwards is judged on its own."""
        self._history, self._rolls, self._belief, self._scored = BoardHistory(), RollQueue(), None, None
        # An alarm could not be lifted by putting the glasses back. A legal move stays up for a tap on Done.
        told = self._caller.open
        if told and told.stage == Stage.FINAL and told.question:
            if verb_of(told) in ("move", "arrange"):
                return self._caller.withdraw(t)
            self._held = told
        return []

    def _follow(self, expectation: Expectation, t: float) -> list[Call]:
        calls, last = self._caller.follow(expectation, t), self._expectation
        self._expectation, settled = expectation, self._caller.settled
        if settled and expectation.revision == last.revision:
            self._history.excuse()
            of_the_queue = settled[1].stage == Stage.FINAL and settled[1] is not self._held
            if of_the_queue and self._wanted and _denies_a_roll(settled[1], self._wanted):
                self._rolls.drop_first()
        before, wanted = self._wanted, expectation.wanted
        if isinstance(wanted, PlayExpected) and (wanted != before or expectation.match != last.match):
            self._wanted = wanted
            if before is None or expectation.match != last.match or wanted.progress < before.progress:
                self._begin_afresh()
                self._history.excuse()
                self._rolls.forget(_undone_roll(before, wanted))
            elif wanted.swapped != before.swapped:
                self._begin_afresh()
            elif self._history.boards:
                self._game_moved_on(before, wanted)
        return calls

    def _begin_afresh(self) -> None:
        self._history, self._scored = BoardHistory(), None
        if self._belief:
            self._history.add(_as_seated(self._belief, self._wanted))

    def _game_moved_on(self, before: PlayExpected, wanted: PlayExpected) -> None:
        history, settled = self._history, self._caller.settled
        # A question from before sight was lost is about none of the rolls seen since, unless it was thrown again.
        unseen = settled and settled[1] is self._held and not self._is_next(wanted.dice, before.position)
        counted = wanted.rolls - before.rolls - bool(unseen)
        if roll := self._rolls.count(counted, wanted.dice, history, to_move=wanted.due == Due.MOVE):
            as_read = {"do": "roll", "dice": sorted(roll.faces)}
            self._scored_roll = ScoredRoll(settled[0], roll) if settled and settled[1].action == as_read else None
            history.start_at(board := history.at(roll.at))
            if board.position.squares == wanted.position.squares:  # Then a level that differs is misread.
                history.correct(wanted.position)
        moved = before.due in (Due.MOVE, Due.ARRANGE) and wanted.due != before.due
        if moved or wanted.position.squares != before.position.squares:
            self._scored = None
            if settled and before.dice and settled[1].action == {"do": "move", "glasses": wanted.position.to_json()}:
                self._scored = ScoredMove(settled[0], before.position, before.dice)
                self._rolls.caught_up()
            elif before.due == Due.MOVE:
                self._rolls.drop_before(history.walked_at(wanted.position.squares))
        if wanted.due == Due.ARRANGE:
            history.drop_corrections()
            history.start_at(history.at(self._rolls.next_at))
        elif moved or before.toast > wanted.toast or wanted.position != before.position:
            history.agree_with(wanted.position, self._rolls.next_at)
            self._rolls.drop_put_down_before(history.boards[0].since)

    def _is_next(self, dice: Dice | None, position: Position) -> bool:
        """Whether the first roll that waits shows these dice, and was made in this position."""
        roll = next(iter(self._rolls.waiting), None)
        if roll is None or sorted(roll.faces) != sorted(dice or ()):
            return False
        return self._history.at(roll.at).position.squares == position.squares

    def _call(self, wanted: PlayExpected, t: float) -> list[Call]:
        said, self.notice = self._judge(wanted), pour_notice(self._history, wanted)
        if not isinstance(said, Call):
            self.notice = said or self.notice
            return self._caller.withdraw(t)
        board = self._history.showing((said.action or {}).get("glasses"))
        is_roll = "dice" in (said.action or {})
        behind = len(self._rolls.waiting) - is_roll
        in_view = board is self._history.now and not (is_roll and behind)
        calls = self._caller.tell(said, t, board.belief, self._photo if in_view else None)
        if self._caller.open is None and verb_of(said) == "move":  # The players have dismissed it.
            self.notice = CANNOT_FOLLOW
        elif self._caller.open and said.question and said.stage == Stage.FINAL:
            waits = f"{behind} more {'roll waits' if behind == 1 else 'rolls wait'} for the answer."
            self.notice = waits if behind > 0 else None
        return calls

    def _judge(self, wanted: PlayExpected) -> Call | str:
        history, rolls = self._history, self._rolls
        rolls.drop_put_down(history, wanted.dice)
        if wanted.due == Due.ARRANGE:
            rolls.waiting = [roll for roll in rolls.waiting if not is_glint(roll, history)]
            return judge_arrangement(history, rolls.waiting)
        if wanted.due == Due.MOVE and wanted.dice:
            if toast := toast_in(history, wanted, rolls.next_at):
                question = None if toast.sure else "Was that a toast to the Queen?"
                return unnamed_call(Stage.FINAL, {"do": "toast", "glass": toast.glass}, question)
            return MoveJudge(wanted, wanted.dice, history, rolls.waiting).judge(rolls.dice_up_at)
        if (treason := judge_treason(history, wanted, rolls.next_at)) is not None:
            return treason
        if wanted.due == Due.ROLL:
            self._find_missed_roll(wanted)
        return judge_roll(wanted, history, rolls.waiting) if rolls.waiting else self._out_of_turn(wanted)

    def _find_missed_roll(self, wanted: PlayExpected) -> None:
        """Glasses have moved before any roll that was seen: look back for it, or else leave the dice open."""
        first, board = self._history.boards[0], self._history.at(self._rolls.next_at)
        if first.position.squares != wanted.position.squares or not _has_moved(board, wanted.position):
            return
        if not self._rolls.waiting and (not board.left_alone_for(ASK_S) or self._rolls.still_lie):
            return
        seen_roll = next(iter(self._rolls.waiting), None)
        if seen_roll and board.since >= seen_roll.at and is_legal(wanted.position, seen_roll.faces, board.position):
            return
        if could_follow(wanted.position, board.position):
            picked_up = self._rolls.picked_up_at < math.inf
            found = self._look_back(max(self._rolls.picked_up_at if picked_up else 0.0, first.since), board.since)
            if found and not picked_up and is_pushed_aside(found, wanted):  # They may be the last roll's, unseen.
                found = None
            self._rolls.put_first(found, first.since)

    def _out_of_turn(self, wanted: PlayExpected) -> Call | str:
        now = self._history.now
        if wanted.due != Due.ROLL:
            return "Set the glasses as shown." if _has_moved(now, wanted.position) else NO_NOTICE
        if _has_moved(now, wanted.position) and now.longest_plain_s >= ALARM_S:
            return glasses_call(Stage.FINAL, Due.MOVE, Guess(now.position, explained=False))
        seen = now.uncorrected
        differs = seen.sure and position_seen(seen).squares != wanted.position.squares and now.plain_s >= ALARM_S
        if differs:
            return "Set the glasses as shown."
        moved = now.position.squares - wanted.position.squares and len(now.position.squares) <= GLASSES
        return NO_ROLL_SEEN if moved and now.lasted_s >= LONGEST_SILENCE_S else NO_NOTICE

    def _amendments(self, wanted: PlayExpected, t: float) -> list[Call]:
        now, roll, move = self._history.now, self._scored_roll, self._scored
        if roll and (amendment := roll.amendment(now.belief.roll)):
            self._scored_roll = None
            return [named(amendment, roll.play, t, now.belief, self._photo)]
        if move and (amendment := move.amendment(wanted, now, self._rolls)):
            now.excused = True
            return [named(amendment, move.play, t, now.belief, self._photo)]
        return []


def _undone_roll(before: PlayExpected | None, wanted: PlayExpected) -> Dice | None:
    return before.dice if before and before.rolls == wanted.rolls + 1 else None


def _denies_a_roll(dismissed: Call, wanted: PlayExpected) -> bool:
    """A no to a roll does, and so does a no to an arrangement or a move that nothing but a roll spoke for."""
    action = dismissed.action or {}
    return "dice" in action or wanted.due == Due.ARRANGE or action.get("glasses") == wanted.position.to_json()


def _has_moved(board: SeenBoard, position: Position) -> bool:
    astray = board.position.squares ^ position.squares
    clear = len(board.position.squares) == GLASSES and astray.isdisjoint(board.belief.doubtful)
    return bool(astray) and clear and not board.excused


def _as_seated(belief: Belief, wanted: PlayExpected | None) -> Belief:
    if wanted is None or not wanted.swapped:
        return belief
    squares = {from_other_end(square): seen for square, seen in belief.squares.items()}
    return replace(belief, squares=squares, covered=frozenset(map(from_other_end, belief.covered)))
