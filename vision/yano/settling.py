"""Follows a Yano table through time: finds it, has its patches read, and says when there is something to report."""

import math
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from calibration.transforms import transform_points
from calibration.types import Array, Picture
from scorer.values.spheres import HOLES, SPHERES, Colour
from vision.yano.alignment import GOOD
from vision.yano.lookback import Lookback
from vision.yano.looking import LookPlanner
from vision.yano.movement import FieldMovement
from vision.yano.outputs import SPHERE_PX
from vision.yano.patches import Box, boxes_around
from vision.yano.reader import YanoReader
from vision.yano.reading import YanoReading
from vision.yano.reporting import Reporter, Rest
from vision.yano.tracking import SphereTracker, Track

__all__ = ["SAME_PLACE", "Rest", "Settler", "same_places"]

#: In sphere widths: less is the same place.
SAME_PLACE = 0.3
#: Frames are passed over for this long, and for longer while the table is being cleared or nothing happens.
_STEP_S, _GATHERING_STEP_S, _IDLE_STEP_S = 0.12, 0.19, 0.25
#: While spheres are being gathered, the table is read only this often.
_GATHERING_S, _GATHERING_LOOK_S = 1.2, 0.5
#: Before a throw is final its spheres must have rested this long: in a live picture, in one that may have stalled,
#: and on a lip or on the circle's line.
_STEADY_S, _STALE_STEADY_S, _WAVERING_S = 0.42, 0.7, 2.5
#: In sphere widths from a vacant hole's seat.
_LIP = 0.72
#: In sphere widths: a hand this near may hide a place, or shade it.
_SHADED = 1.5
#: News waits this long for a circle that is never calm.
_PATIENCE_S = 1.2
_RETRY_S = 0.5
#: In pixels of the view: more than the networks are trained to allow for.
_MOST_DRIFT_PX = 1.0
#: A shadow's edge can pull an alignment astray, so a new one is checked again this often, for this long.
_RECHECK_S, _ON_TRIAL_S = 3.0, 60.0


class Settler:
    def __init__(self, reader: YanoReader) -> None:
        self._reader, self._tracker, self._lookback = reader, SphereTracker(reader), Lookback()
        self._reporter = Reporter(self._tracker, self._lookback)
        self._following: tuple[FieldMovement, LookPlanner] | None = None
        self._shape: tuple[int, ...] = ()
        self._to_picture: Array | None = None
        self._in_play: Collection[Colour] = ()
        #: The frame in which the latest sphere was found.
        self._picture: Picture | None = None
        # The first two are on the source's clock, and the rest on the stillness's.
        self._next_at = self._sought_at = -math.inf
        self._clock = 0.0
        self._looked_at = self._news_at = self._glimpsed_at = self._aligned_at = self._trusted_from = -math.inf
        self._moving_at: float | None = None
        self._owes_report = self._looked_since = self._blocked = False
        #: The picture has been frozen, and has not shown since that nothing was rolled meanwhile.
        self._unwatched = False
        #: Spheres that were read in a frozen picture, and were no longer there when it returned at that time.
        self._rolled_on: dict[Track, float] = {}

    def wants(self, t: float) -> bool:
        """Whether a frame of this time would be looked at, so that a source need not finish decoding the others."""
        return t >= self._next_at

    @property
    def moving(self) -> bool:
        """Whether a hand or a sphere has come into a bare circle since the last report."""
        return self._moving_at is not None

    def thawed(self) -> None:
        """The picture was frozen, and is live again."""
        self._unwatched = True

    def see(self, picture: Picture, t: float, in_play: Collection[Colour], *, again: bool = False) -> Rest | None:
        """`again` asks for a report as soon as the spheres are steady, even if nothing has changed."""
        if not self.wants(t):
            return None
        self._next_at, straight = t + _STEP_S, self._reader.straightened(picture)
        self._owes_report, self._in_play = self._owes_report or in_play != self._in_play, in_play
        if picture.shape != self._shape:
            self._shape, self._following, self._to_picture, self._sought_at = picture.shape, None, None, -math.inf
        if self._following is None:
            return self._seek_table(picture, straight, t)
        movement, planner = self._following
        was_frozen = movement.frozen
        if not movement.see(straight, t):
            self._reporter.stalled_at = self._clock
            return None
        self._clock = movement.stillness.clock
        self._lookback.add(movement.now)
        if was_frozen and not movement.frozen:
            self._rolled_on = dict.fromkeys(self._stirred(movement), self._clock)
        self._unwatched = self._unwatched and self._may_have_rolled(movement)
        gathering = movement.now.reaching and self._clock - self._reporter.taken_at < _GATHERING_S + _GATHERING_LOOK_S
        if movement.stillness.quiet_s > 0.5 and not again and not gathering:
            self._next_at = t + _IDLE_STEP_S
        elif gathering or (movement.now.reaching and not again and not self._missing):
            self._next_at = t + _GATHERING_STEP_S
        if not gathering or self._clock - self._looked_at >= _GATHERING_LOOK_S:
            boxes, wanted = planner.plan(self._reporter.reading.doubts, self._missing)
            if not self._is_lined_up(movement, straight, boxes):
                return None if self._following else self._seek_table(picture, straight, t)
            if boxes:
                self._look(planner, picture, straight, boxes, wanted)
        self._notice_play(movement, straight)
        return self._report(movement, planner, t, again)

    @property
    def _missing(self) -> bool:
        names = [SPHERES[track.name] for track in self._tracker.spheres if track.name is not None]
        return len(names) < len(SPHERES) and not set(self._in_play) <= set(names)

    def _seek_table(self, picture: Picture, straight: Picture, t: float) -> Rest | None:
        if t - self._sought_at < _RETRY_S:
            return None
        guess, self._sought_at = self._reader.unmoved(straight) if self._to_picture is None else self._to_picture, t
        if (aligned := self._reader.align(straight, guess, search=False)).agreement >= GOOD and aligned.fits:
            movement = self._follow(straight, aligned.to_picture)
            if not movement.too_dark and movement.shows_circle(straight):
                return None
        reading, self._following = self._reader.read(picture, self._in_play, self._to_picture), None
        if reading.trouble or reading.to_picture is None:
            self._owes_report, self._moving_at = True, None
            return Rest(reading, t, False, lambda: False, lambda: reading.blocked)
        self._follow(straight, reading.to_picture)
        return None

    def _follow(self, picture: Picture, to_picture: Array) -> FieldMovement:
        movement = FieldMovement(self._reader, picture, to_picture, self._clock)
        self._trusted_from = self._clock + _ON_TRIAL_S if self._clock else self._trusted_from
        self._following, self._to_picture = (movement, LookPlanner(movement, self._tracker)), to_picture
        return movement

    def _is_lined_up(self, movement: FieldMovement, picture: Picture, boxes: list[Box]) -> bool:
        """A bump that no shift explains changes the whole picture. Then the table is followed afresh, or sought."""
        bumped = movement.stillness.steadier.bumped
        if (boxes or bumped) and movement.too_dark:
            self._following = None
            return False
        waited_s = self._clock - self._aligned_at
        recheck = self._clock < self._trusted_from and waited_s >= _RECHECK_S and not movement.now.reaching
        due = recheck or (bumped and (boxes or waited_s >= _RETRY_S))
        if not due and boxes != [(0, 0, *self._reader.window.size)]:
            return True
        self._aligned_at = self._clock
        guess = self._to_picture = movement.to_picture
        aligned = self._reader.align(picture, guess, search=False)
        drift = transform_points(self._reader.circle, np.linalg.inv(guess) @ aligned.to_picture) - self._reader.circle
        if not aligned.fits and (bumped or not movement.now.reaching):
            self._following = None
        elif aligned.fits and np.abs(drift).max() > _MOST_DRIFT_PX:
            self._follow(picture, aligned.to_picture)
        return self._following is not None and self._following[0] is movement

    def _look(
        self, planner: LookPlanner, picture: Picture, straight: Picture, boxes: list[Box], wanted: list[Track]
    ) -> None:
        before = self._tracker.spheres
        planner.look(straight, boxes, wanted)
        self._reporter.note()
        self._looked_at, self._looked_since, after = self._clock, True, self._tracker.spheres
        if after != before:
            self._news_at = self._clock
        if set(after) - set(before):
            self._picture = picture

    def _notice_play(self, movement: FieldMovement, picture: Picture) -> None:
        """Bets close when play starts, which a spot of light must not pass for."""
        if self.moving or self._clock - self._glimpsed_at < 0.35 or movement.count_inside(movement.now.moving) < 0.6:
            return
        lying = [
            sphere for sphere in self._reporter.reading.spheres if sphere.inside and sphere.colour in self._in_play
        ]
        if self._clock - self._reporter.taken_at > _GATHERING_S and all(sphere.hole for sphere in lying):
            self._glimpsed_at = self._clock
            largest = max(movement.groups(movement.now.moving), key=len)
            patch = movement.patch(picture, boxes_around([largest.mean(0)], self._reader.window.size, 40)[0])
            known = [track.place for track in self._tracker.spheres]
            rolling = any(all(math.dist(at, place) > SPHERE_PX / 2 for place in known) for at in patch.peaks(0.4))
            if rolling or patch.hands().sum() > 32:
                self._moving_at = self._clock

    def _report(self, movement: FieldMovement, planner: LookPlanner, t: float, again: bool) -> Rest | None:
        reporter, stillness = self._reporter, movement.stillness
        if not self._tracker.ready:
            return None
        if reporter.has_news and (taken := reporter.taken()):
            began = min(track.left_at or 0 for track in taken)
            if earlier := reporter.before_taking(began):
                return self._rest(movement, t, earlier, began)
            unfinished = reporter.was_rolling(self._in_play, began)
            return replace(self._rest(movement, t, self._tracker.tracks, began), in_mid_roll=unfinished)
        steady = again and not reporter.has_news and self._is_steady(movement, planner)
        unsettled = bool(reporter.reading.doubts or reporter.unaccounted)
        news = reporter.has_news or self._owes_report or (self._looked_since and unsettled)
        hand_left = not movement.now.reaching and (self._blocked or self._clock - (self._moving_at or math.inf) > 0.5)
        if steady or news or hand_left:
            calm = movement.count_inside(planner.unread() & (1 - stillness.arms)) < 0.4
            waited = self._clock - max(self._news_at, self._moving_at or -math.inf) > _PATIENCE_S * (1 if news else 4)
            if steady or calm or waited or (news and not self._missing and not self._stirred(movement)):
                return self._rest(movement, t, self._tracker.tracks, self._clock, steady=steady)
        elif movement.now.reaching and planner.hand_at == self._clock and self._missing and not self._blocked:
            self._blocked, self._moving_at = True, None
            return Rest(replace(reporter.reading, blocked=True), t, False, lambda: False, lambda: True, steady=False)
        return None

    def _rest(
        self, movement: FieldMovement, t: float, tracks: list[Track], clock: float, *, steady: bool = False
    ) -> Rest:
        rest, picture = self._reporter.report(tracks, self._in_play, t, clock), self._picture
        self._picture = self._moving_at = None
        self._owes_report = self._looked_since = self._blocked = False
        reading = replace(rest.reading, to_picture=movement.to_picture)
        if self._unwatched and rest.disturbed:
            rest, self._unwatched = replace(rest, unwatched=True), False
        stale = any(each.evidence.last_at < self._rolled_on.get(each, -math.inf) for each in self._reporter.spheres)
        return replace(rest, reading=reading, steady=steady, in_mid_roll=movement.frozen or stale, picture=picture)

    def _may_have_rolled(self, movement: FieldMovement) -> bool:
        """Not if the spheres that could be rolled again still lie as reported. With one in hand, all of them must."""
        spheres, missing = self._reporter.spheres, self._missing
        telling = (track for track, sphere in spheres.items() if missing or sphere.on_line or not sphere.inside)
        return self._reporter.has_news or any(movement.has_changed(track.place) for track in telling)

    def _stirred(self, movement: FieldMovement) -> list[Track]:
        """The spheres that are believed to be at rest, and may have been struck or have crept on."""
        arms = movement.stillness.arms
        clear = (e for e in self._tracker.spheres if not e.hidden and not movement.around(arms, e.place).any())
        return [track for track in clear if movement.has_changed(track.place)]

    def _is_steady(self, movement: FieldMovement, planner: LookPlanner) -> bool:
        reading, stillness = self._reporter.reading, movement.stillness
        if reading.doubts and movement.now.reaching and self._hand_may_explain_doubts(movement):
            return False
        vacant = [seat for seat, hole in zip(self._reader.seats, HOLES, strict=True) if not reading.holes[hole]]
        steady_s = _STEADY_S if stillness.is_live else _STALE_STEADY_S
        for track, sphere in self._reporter.spheres.items():
            on_lip = not sphere.hole and any(math.dist(seat, track.place) < _LIP * SPHERE_PX for seat in vacant)
            if self._clock - track.since < (_WAVERING_S if on_lip or sphere.on_line else steady_s):
                return False
        if self._missing:  # It may still be rolling, or come back off the rim.
            rolling = (stillness.changed & (1 - stillness.still_for(steady_s))).any()
            if self._clock - self._news_at < (4 * _PATIENCE_S if rolling else _PATIENCE_S):
                return False
        return not self._stirred(movement) and not planner.owed(reading.doubts)

    def _hand_may_explain_doubts(self, movement: FieldMovement) -> bool:
        """Whether a hand is by a hole in doubt, or may hide a sphere that such a hole could hold."""
        doubts = self._reporter.reading.doubts
        rivals = {colour for held in doubts.values() for colour in held}
        places = [seat for seat, hole in zip(self._reader.seats, HOLES, strict=True) if hole in doubts]
        places += [track.place for track, sphere in self._reporter.spheres.items() if sphere.colour in rivals]
        return self._missing or any(movement.around(movement.stillness.arms, at, _SHADED).any() for at in places)


def same_places(a: YanoReading, b: YanoReading) -> bool:
    """Whether spheres lie in the same places in both, whatever their colours."""
    return len(a.spheres) == len(b.spheres) and all(
        any(math.dist(one.at, other.at) < SAME_PLACE for other in b.spheres) for one in a.spheres
    )
