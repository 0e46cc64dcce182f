"""Telling a roll from dice that were only knocked, pushed aside or hidden for a while."""

import math

from vision.tablero.dice import EDGE_SQUARES
from vision.tablero.tracking.belief import UNSEEN_DIE, RollSeen
from vision.tablero.tracking.dice import DieTrack, DieTracker

#: The second die of a throw stops within this time of the first.
_TOGETHER_S = 1.0
#: No second throw follows this soon, so a die that comes into view by then belongs to the first.
_REVEALED_S = 2.5
#: What is less likely to be a die is a glint or a knuckle. Alone and not seen to tumble, it takes more.
_LEAST_DIE, _PLAINLY_A_DIE = 0.5, 0.8
#: Fewer than one die in a thousand is thrown to within this many edges of where one lay, with the same face up.
_SAME_PLACE = 0.35


class RollSpotter:
    def __init__(self, tracker: DieTracker) -> None:
        self._tracker = tracker
        self.roll: RollSeen | None = None
        self.dice_up_at: float | None = None
        #: The dice of the latest roll, and every die that is accounted for: those, and any that were knocked since.
        self._rolled: list[DieTrack] = []
        self._old: list[DieTrack] = []
        #: What passes for a die and is in no roll, such as a glint in a glass. It is ignored for as long as it lasts.
        self._glints: list[DieTrack] = []
        #: The only new die in the last frame, and the last one whose fellow was searched for.
        self._lone: DieTrack | None = None
        self._sought_for: DieTrack | None = None
        self._begun_at: float | None = None

    def begin(self, clock: float) -> None:
        """Whatever lies there now is no roll."""
        self._begun_at = clock

    def see(self, clock: float) -> None:
        tracks = self._tracker.tracks
        lying = [track for track in tracks if track.in_view and track.stopped and track.die >= _LEAST_DIE]
        self._glints = [track for track in self._glints if track in tracks]
        lying = [track for track in lying if track not in self._glints]
        self._old += [each for each in lying if each not in self._old and self._lay_there_before(each)]
        new = sorted((track for track in lying if track not in self._old), key=lambda track: -track.die)
        if len(new) > 1 and (stale := [each for each in new if _came_long_before(each, new[0])]):
            self._glints += stale
        elif len(new) > 1:
            self._start_roll(new[:2], lying)
        elif new:
            self._one_new(new[0], clock, lying)
        elif self._lone and not self._lone.in_view and self._lone not in self._old:
            self._alone(self._lone, lying)
        self._lone = new[0] if len(new) == 1 else None
        if self.roll and self._rolled:
            self.roll = _roll_of(self._rolled, self.roll.at)
        if any(track.in_view and track.die >= _LEAST_DIE for track in [*self._old, *new]):
            self.dice_up_at = None
        elif self._old:
            self.dice_up_at = max(self.dice_up_at or clock, *(track.lay_until for track in self._old))

    def _lay_there_before(self, track: DieTrack) -> bool:
        """A cuff or a glass that passes over a die can look like its tumble, so its place counts for more."""
        if self._begun_at is not None and track.since <= self._begun_at:
            return True
        alike = (old for old in self._old if old.value == track.value)
        return any(math.dist(old.place, track.place) < _SAME_PLACE * EDGE_SQUARES for old in alike)

    def _one_new(self, die: DieTrack, clock: float, lying: list[DieTrack]) -> None:
        first = self._rolled[0] if len(self._rolled) == 1 else None
        if first and (first.in_view or die.since - first.since < _REVEALED_S):
            self._rolled.append(die)
            self._old.append(die)
        elif glint := _stand_in_for(die, self._rolled):
            self._rolled, self._old = (
                [die if each is glint else each for each in dice] for dice in (self._rolled, self._old)
            )
            self._glints.append(glint)
        elif die is not self._sought_for and clock - die.since >= _TOGETHER_S / 2:
            self._sought_for = die
            self._tracker.seek_missing_die(die.since - _TOGETHER_S)
        elif clock - die.since >= _TOGETHER_S and not any(track.wants_a_look for track in self._tracker.tracks):
            self._alone(die, lying)

    def _alone(self, die: DieTrack, lying: list[DieTrack]) -> None:
        """No second die came with it. It is half a roll if the old dice have gone, and otherwise it was knocked."""
        others = [track for track in self._old if track.in_view]
        left = [track for track in self._old if track.in_view or track.seen_at > die.since]
        if not left or (die.tumbled and all(track.die < _PLAINLY_A_DIE for track in left)):  # Those were glints.
            if die.tumbled or die.die >= _PLAINLY_A_DIE:
                self._start_roll([die], lying)
        elif others and not die.tumbled:
            self._old = [*others, die]

    def _start_roll(self, dice: list[DieTrack], lying: list[DieTrack]) -> None:
        self._rolled, self._old = list(dice), list(dice)
        self._glints += [track for track in lying if track not in dice]
        self.roll = _roll_of(dice, min(track.since for track in dice))
        self._tracker.forget_all_but(dice)


def _came_long_before(doubtful: DieTrack, die: DieTrack) -> bool:
    return doubtful.die < _PLAINLY_A_DIE and die.since - doubtful.since > _REVEALED_S


def _stand_in_for(die: DieTrack, rolled: list[DieTrack]) -> DieTrack | None:
    """What was taken for the second die of a throw, if this is the true one and has stopped since."""
    together = any(abs(die.since - each.since) < _TOGETHER_S for each in rolled)
    return next((each for each in rolled if together and each.die < _PLAINLY_A_DIE <= die.die), None)


def _roll_of(dice: list[DieTrack], at: float) -> RollSeen:
    chances = [track.chances for track in sorted(dice, key=lambda track: track.place[1])] + [UNSEEN_DIE]
    thrown, lie = any(track.tumbled for track in dice), any(track.in_view for track in dice)
    return RollSeen(at, (chances[0], chances[1]), thrown, picked_up=not lie)
