"""Which patches of a Yano table to read in each frame: those that have changed and come to rest, and those in doubt."""

import math
from collections.abc import Collection

import cv2
import numpy as np

from calibration.types import Array, Picture
from scorer.values.spheres import HOLES, SPHERES, Colour
from vision.evidence import MOST_LOOKS
from vision.yano.movement import SPHERE_AREA, FieldMovement
from vision.yano.patches import Box, area_of, boxes_around
from vision.yano.tracking import STILL_S, SphereTracker, Track

#: Spheres that stop while others still roll wait this long, so that they are read together.
_BATCH_S = 0.6
#: What touches an arm is read once it has been still for longer than a busy hand ever is.
_ARM_STILL_S = 0.6
#: A place that never goes still, under a strobe or on a shaking table, is read after this long all the same.
_RESTLESS_S = 1.5
_LOOK_AGAIN_S, _SEARCH_AGAIN_S = 0.25, 0.7
#: In a noisy picture the whole circle is read this often, until this long after the last movement.
_NOISY_LOOK_S, _NOISY_FOR_S = 0.45, 6.0
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class LookPlanner:
    def __init__(self, movement: FieldMovement, tracker: SphereTracker) -> None:
        self._movement, self._tracker = movement, tracker
        self._looked_at = np.full(movement.inside.shape, -math.inf)
        self._searched_at = movement.stillness.clock
        #: When a look last found a hand over the circle.
        self.hand_at = -math.inf

    def unread(self) -> Array:
        """The places that have changed, and that no look has taken in since they last moved."""
        stillness = self._movement.stillness
        return np.asarray(stillness.changed & (stillness.moved_at + STILL_S > self._looked_at))

    def owed(self, doubted: Collection[Colour]) -> list[Track]:
        """The tracks that want another look. A holed sphere gets two, and a doubt more for all that it may involve."""
        owed = []
        for track in self._tracker.tracks:
            looks = 0 if track.name is None else 3 if doubted else 2 if track.hole >= 0 else 1
            looks = MOST_LOOKS if track.hole >= 0 and HOLES[track.hole] in doubted else looks
            if len(track.evidence) < looks and not track.hidden and track.tried_at <= track.evidence.last_at + 0.5:
                owed.append(track)
        return owed

    def plan(self, doubted: Collection[Colour], missing: bool) -> tuple[list[Box], list[Track]]:
        """The boxes to search, and the tracks to judge again. `missing` says that a sphere in play is not found."""
        movement, clock, size = self._movement, self._movement.stillness.clock, self._movement.reader.window.size
        if not self._tracker.ready:
            return [(0, 0, *size)], []
        wait_s = STILL_S if doubted else _LOOK_AGAIN_S
        wanted = [track for track in self.owed(doubted) if clock - track.tried_at >= wait_s]
        wanted += [e for e in self._tracker.tracks if e.hidden and movement.moved_at(e.place) + STILL_S > e.tried_at]
        wanted += [track for track in self._tracker.spheres if self._may_have_been_taken(track)]
        wanted = [track for track in wanted if self._is_clear(track)]
        groups = movement.groups(self._due()) if cv2.countNonZero(movement.stillness.changed) else []
        if self._should_sweep():
            self._searched_at = clock
            wanted += [track for track in self._tracker.tracks[: len(HOLES)] if self._is_clear(track)]
            groups.append(movement.reader.circle)
        elif missing and self._should_search():
            self._searched_at = clock
            wanted += [track for track in self._tracker.tracks[: len(HOLES)] if track.name is None]
            groups.append(movement.reader.seats)
        boxes = boxes_around([*groups, *(track.place for track in wanted)], size)
        return [(0, 0, *size)] if sum(map(area_of, boxes)) > 0.7 * size[0] * size[1] else boxes, wanted

    def look(self, picture: Picture, boxes: list[Box], wanted: list[Track]) -> None:
        movement = self._movement
        for box in boxes:
            patch = movement.patch(picture, box)
            self._tracker.look(patch, movement, wanted)
            self._looked_at[movement.from_patch(patch, np.ones_like(patch.hands())) > 0] = movement.stillness.clock
            if patch.hands().any() and movement.count_inside(movement.from_patch(patch, patch.hands())) > 2:
                self.hand_at = movement.stillness.clock

    def _is_clear(self, track: Track) -> bool:
        movement, stillness = self._movement, self._movement.stillness
        still = movement.moved_at(track.place) <= stillness.clock - STILL_S
        return still and not movement.around(stillness.arms, track.place).any()

    def _may_have_been_taken(self, track: Track) -> bool:
        """A holed sphere that is black, or of its hole's colour, can be picked up and leave the picture as it was."""
        camouflaged = track.hole >= 0 and track.name in (track.hole, SPHERES.index(Colour.BLACK))
        return camouflaged and self._movement.moved_at(track.place) > track.tried_at

    def _due(self) -> Array:
        movement, stillness, unread = self._movement, self._movement.stillness, self.unread()
        if cv2.countNonZero(unread) < 3:
            return np.zeros_like(unread)
        stirring = cv2.dilate(stillness.table - stillness.still_for(STILL_S), _NEIGHBOURS)
        due = unread & (1 - stirring) & (stillness.still_for(_ARM_STILL_S) | (1 - stillness.arms))
        due = cv2.morphologyEx(due, cv2.MORPH_OPEN, _NEIGHBOURS[:2, :2])
        waited = np.maximum(stillness.unchanged_at, self._looked_at)
        restless = (waited < stillness.clock - _RESTLESS_S) & unread & movement.inside
        if cv2.countNonZero(restless) > SPHERE_AREA:
            return np.asarray(due | restless)
        rolling = movement.count_inside(stirring & stillness.changed & (1 - stillness.arms)) > 0.2
        hand_coming = stillness.arms.any()
        if rolling and not hand_coming and not cv2.countNonZero(due & stillness.still_for(_BATCH_S)):
            return np.zeros_like(due)
        return np.asarray(due)

    def _should_sweep(self) -> bool:
        stillness = self._movement.stillness
        due = stillness.clock - self._searched_at >= _NOISY_LOOK_S and not self._movement.now.reaching
        return stillness.is_noisy and due and stillness.clock - stillness.last_moved_at < _NOISY_FOR_S

    def _should_search(self) -> bool:
        """A faint sphere can drop into a dark hole without changing the picture much, so the holes get a look."""
        movement, stillness = self._movement, self._movement.stillness
        last = max((track.since for track in self._tracker.spheres), default=-math.inf)
        if stillness.clock - last < 0.4 or movement.now.reaching:
            return False
        if last <= self._searched_at:
            return self._searched_at + _SEARCH_AGAIN_S <= stillness.clock < last + 3 * _SEARCH_AGAIN_S
        return stillness.clock - last > 1.5 or not cv2.countNonZero(stillness.changed & (1 - stillness.still_for(0.25)))
