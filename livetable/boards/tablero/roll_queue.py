"""The rolls that the camera has seen and the game has yet to count."""

import math
from dataclasses import replace

from livetable.boards.tablero.history import LAG_S, BoardHistory
from scorer.tablero.state import LOSING_TOTALS
from scorer.values.squares import Dice
from vision.tablero.tracking.belief import Belief, RollSeen

#: A camera's stream can be this far behind a tap.
_BEHIND_S = 3.0
#: No move comes into view sooner than this after its own roll.
_QUICKEST_MOVE_S = 1.2
#: A die of a roll that was undone, if a move follows all the same: the best guess, and too weak to go unasked.
_UNDONE_CHANCE = 0.35


class RollQueue:
    def __init__(self) -> None:
        #: Oldest first.
        self.waiting: list[RollSeen] = []
        #: When the dice were picked up, while they are.
        self.dice_up_at: float | None = None
        #: When the dice of the last roll that counted were first picked up.
        self.picked_up_at = math.inf
        #: The newest roll and the newest pick-up that have been taken note of.
        self._latest: RollSeen | None = None
        self._latest_up_at: float | None = None
        #: The faces of a roll that was tapped in before the camera saw it, and when.
        self._tapped: tuple[list[int], float] | None = None
        self._dice_in_view = False
        #: The roll that was undone last, until another counts.
        self._undone: Dice | None = None

    @property
    def next_at(self) -> float:
        return self.waiting[0].at if self.waiting else math.inf

    @property
    def still_lie(self) -> bool:
        """Whether the dice of the last roll that counted are untouched, so that no roll can have been missed."""
        return self._dice_in_view and self.picked_up_at == math.inf

    def see(self, belief: Belief, *, playing: bool) -> None:
        """A roll that is made in a pause does not count."""
        self._dice_in_view = len(belief.dice_seen) > 1
        if belief.dice_up_at != self._latest_up_at:
            self.dice_up_at = self._latest_up_at = belief.dice_up_at
            if belief.dice_up_at is not None:
                self.picked_up_at = min(self.picked_up_at, belief.dice_up_at)
        roll, latest, self._latest = belief.roll, self._latest, belief.roll
        if roll and latest and roll.at == latest.at:
            self.waiting = [roll if each.at == roll.at else each for each in self.waiting]
        elif roll and playing and not self._was_tapped_in(roll):
            self.waiting.append(roll)

    def count(self, rolls: int, dice: Dice | None, history: BoardHistory, *, to_move: bool) -> RollSeen | None:
        """The game has counted so many more rolls, the last of them `dice`. Gives that one, if the camera saw it.

        With `to_move`, a move follows that roll, so it is not one that the next roll followed with none between.
        """
        if rolls <= 0:
            return None
        self._undone = None
        faces = [sorted(roll.faces) for roll in self.waiting]
        if sorted(dice or ()) in faces[rolls - 1 :]:
            *passed, first = self.waiting[: faces.index(sorted(dice or ()), rolls - 1) + 2 - rolls]
            if all(_may_be_no_roll(each, first, history) for each in passed):
                del self.waiting[: len(passed)]  # They were glints, or dice that were only put down.
        while to_move and len(self.waiting) > rolls:
            if not _is_passed_over(self.waiting[rolls - 1], self.waiting[rolls], dice, history):
                break
            del self.waiting[rolls - 1]
        seen, self.waiting = self.waiting[:rolls], self.waiting[rolls:]
        self.picked_up_at = math.inf if self.waiting or self.dice_up_at is None else self.dice_up_at
        if len(seen) == rolls:
            self._tapped = None
            return seen[-1]
        self._tapped = sorted(dice or ()), history.now.until
        return None

    def put_first(self, roll: RollSeen | None, after: float) -> None:
        """A roll that was missed, and made some time after that one. With None, its dice were not seen."""
        if roll is None and self._undone and sum(self._undone) not in LOSING_TOTALS:
            others = (1 - _UNDONE_CHANCE) / 5
            one, other = (tuple(_UNDONE_CHANCE if n == face else others for n in range(1, 7)) for face in self._undone)
            roll = RollSeen(after, (one, other), thrown=False)
        self.waiting.insert(0, replace(roll or RollSeen(after), at=after - LAG_S))

    def drop_first(self) -> None:
        del self.waiting[:1]

    def forget(self, undone: Dice | None = None) -> None:
        """What the dice have done so far neither counts nor ends a move."""
        self.waiting, self.dice_up_at, self._tapped, self._undone = [], None, None, undone

    def caught_up(self) -> None:
        """The camera has seen the move itself, so a roll that was tapped in is not still to come into view."""
        self._tapped = None

    def drop_put_down_before(self, clock: float) -> None:
        """Dice that were put down in the course of a move were no roll."""
        self.waiting = [roll for roll in self.waiting if roll.thrown or roll.at >= clock - LAG_S]

    def drop_before(self, walked_at: float) -> None:
        """The players have vouched for a move that was made then, so no roll from before it is still to count."""
        self.waiting = [roll for roll in self.waiting if roll.at >= walked_at - _QUICKEST_MOVE_S]

    def drop_put_down(self, history: BoardHistory, last: Dice | None) -> None:
        """Nor were dice that were put down and thrown again with no move between, unless they may lose the turn."""

        def came_to_nothing(roll: RollSeen, following: RollSeen) -> bool:
            lost = (
                sum(roll.faces) in LOSING_TOTALS and sorted(roll.faces) != sorted(last or ())
            ) or roll.dice_found < 2
            return not roll.thrown and _is_unmoved(history, roll, following) and not lost

        pairs = zip(self.waiting, self.waiting[1:], strict=False)
        self.waiting = [roll for roll, following in pairs if not came_to_nothing(roll, following)] + self.waiting[-1:]

    def _was_tapped_in(self, roll: RollSeen) -> bool:
        if self._tapped is None:
            return False
        (faces, tapped_at), self._tapped = self._tapped, None
        same = sorted(roll.faces) == faces or not roll.legible
        return roll.at <= tapped_at or (same and (roll.at <= tapped_at + _BEHIND_S or not roll.thrown))


def _may_be_no_roll(roll: RollSeen, following: RollSeen, history: BoardHistory) -> bool:
    unplayed = _is_unmoved(history, roll, following) or not history.at(roll.at).whole
    return unplayed and not (roll.thrown and roll.dice_found == 2)


def _is_unmoved(history: BoardHistory, roll: RollSeen, following: RollSeen) -> bool:
    return history.at(roll.at).position.squares == history.at(following.at).position.squares


def _is_passed_over(roll: RollSeen, following: RollSeen, dice: Dice | None, history: BoardHistory) -> bool:
    """A glass may have gone out and back, so a throw of those very faces is not passed over."""
    is_the_one = roll.thrown and sorted(roll.faces) == sorted(dice or ())
    return not is_the_one and _is_unmoved(history, roll, following)
