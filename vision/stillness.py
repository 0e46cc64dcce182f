"""Where on a table things move, and for how long each place has been still. It serves every board."""

from collections import deque

import cv2
import numpy as np

from calibration.types import Array, Picture
from vision.steadying import THING_PX, Steadier

#: The least change that counts, in steps of about 1% of brightness.
_LEAST_CHANGE = 7.0
#: In a noisy picture it is this multiple of the change that three pixels in five stay under, up to a limit.
_NOISE_MULTIPLE = 3.5
_MOST_CHANGE = 26.0
#: Where noise raises the least change above this, a faint thing can come or go without showing as a change.
_NOISY_FROM = 15.0
#: A pixel may change by this share of the contrast around it, since a creeping or refocusing picture does that.
_EDGE_SHARE = 0.16
#: Noise strikes lone pixels, so a change counts only where this many of a 3x3 block share it.
_TOGETHER = 3
_NEIGHBOURS = np.ones((3, 3), np.uint8)
#: A gap in the frames is no evidence of rest, so one frame counts for at most this long.
_LONGEST_STEP_S = 0.3
#: Some sources have no noise, and then a still table repeats exactly. Just after movement, it is more likely a stall.
_REPEATS_DOUBTED_S = 1.2
_JUST_MOVED_S = 0.3
#: A sensor's noise changes the mean pixel by more than this from frame to frame.
_LIVE_LEVELS = 0.25
#: A codec renews a stalled picture that much in a key frame, but not in this many frames running.
_PLAINLY_LIVE_FRAMES = 4
#: A source seldom repeats if this share of its latest still frames differed from the one before.
_REMEMBERED_FRAMES, _USUALLY_RENEWED = 30, 0.85
#: A patch of change with this many times the area of the smallest thing may be a hand.
_LARGE_THINGS = 14


class Stillness:
    """Every map is of the steadier's small copy, and every time is on `clock`, which only fresh frames advance.

    A place has *moved* if it differs from how it looked when it last moved, so the slowest roll is noticed in the
    end. It has *changed* if it differs from how it looked when it was last read, so a place that a hand or a spot of
    light has passed over need not be read again.
    """

    def __init__(
        self, steadier: Steadier, table: Array, clock: float = 0.0, large_things: float = _LARGE_THINGS
    ) -> None:
        """`table` is a mask of the places that matter. All of them count as changed until they are accepted."""
        self.steadier, self.table, self.clock = steadier, table, clock
        self._edge = table - cv2.erode(table, np.ones((5, 5), np.uint8), borderValue=0)
        self._anchor, self._read = steadier.detail.copy(), steadier.detail.copy()
        self._unread = table.copy()
        self._t: float | None = None
        self._large_px = large_things * THING_PX**2
        self.moved, self.changed = table.copy(), table.copy()
        self.moved_at, self.unchanged_at = np.full((2, *table.shape), clock, float)
        self.last_moved_at = clock
        #: The parts of the change that are hand-sized or more, and those of them that reach in from the table's edge.
        self.large, self.arms = np.zeros((2, *table.shape), np.uint8)
        #: What came into view at speed in the last frame that had any movement.
        self.sudden: Array = np.zeros_like(table)
        #: For how long nothing at all has moved, on the source's clock.
        self.quiet_s = 0.0
        #: The newest frame has noise of its own. Compression can smooth that away, and then a stall looks like rest.
        self.is_live = True
        self._live_frames = 0
        #: Nothing but exact repeats has come since the last movement, from a source whose still frames seldom repeat.
        self.is_stalled = False
        self._renewals: deque[bool] = deque(maxlen=_REMEMBERED_FRAMES)
        self._usual_least = _LEAST_CHANGE
        self._set_slack()

    @property
    def is_noisy(self) -> bool:
        return self._usual_least > _NOISY_FROM

    @property
    def is_plainly_live(self) -> bool:
        """Whether a picture in which nothing moves has had fresh noise for too long to be a stall."""
        return self._live_frames >= _PLAINLY_LIVE_FRAMES

    def see(self, picture: Picture, t: float, hold_s: float = 0.0) -> bool:
        """Whether the frame is fresh. If nothing has moved, it is not until that has lasted `hold_s`."""
        step_s, self._t = 0.0 if self._t is None else t - self._t, t
        before = self.steadier.double
        self.steadier.see(picture)
        detail = self.steadier.detail
        moved, least = self._differing(detail, self._anchor)
        renewed = cv2.norm(before[::4], self.steadier.double[::4], cv2.NORM_L1) / before[::4].size
        # A codec goes on sharpening a picture that has stopped, which stirs a few pixels.
        if renewed and cv2.countNonZero(moved) > 1 + (hold_s > 0) * cv2.countNonZero(self.sudden) / 8:
            self.quiet_s, self.is_live, self._live_frames, self.is_stalled = 0.0, True, 0, False
        else:
            self._note_renewal(renewed)
            self.quiet_s += step_s
            just_moved = self.clock - self.last_moved_at < _JUST_MOVED_S and self.quiet_s < _REPEATS_DOUBTED_S
            if (self.quiet_s < hold_s and not self.is_plainly_live) or (just_moved and renewed == 0):
                return False
        self.clock += min(step_s, _LONGEST_STEP_S)
        self.moved, self._usual_least = moved, 0.7 * self._usual_least + 0.3 * least
        if not self.quiet_s:
            self._follow(detail, least)
        elif hold_s:
            self.changed = self._differing(detail, self._read, least)[0] | self._unread
        self.unchanged_at[self.changed == 0] = self.clock
        return True

    def still_for(self, seconds: float) -> Array:
        return np.asarray((self.moved_at <= self.clock - seconds).view(np.uint8) & self.table)

    def accept(self, places: Array) -> None:
        """These places have been read as they look now."""
        cv2.copyTo(self.steadier.detail, places, self._read)
        self._unread[places > 0] = self.changed[places > 0] = 0
        self._set_slack()
        self._group()

    def _note_renewal(self, levels: float) -> None:
        self.is_live = levels > _LIVE_LEVELS
        self._live_frames = self._live_frames + 1 if self.is_live else 0
        seldom_repeats = sum(self._renewals) > _USUALLY_RENEWED * max(len(self._renewals), 3)
        self.is_stalled = levels == 0 and (self.is_stalled or (self.quiet_s == 0 and seldom_repeats))
        if not self.is_stalled:
            self._renewals.append(levels > 0)

    def _follow(self, detail: Array, least: float) -> None:
        around = cv2.dilate(self.moved, _NEIGHBOURS)
        cv2.copyTo(detail, around, self._anchor)
        self.moved_at[around > 0] = self.last_moved_at = self.clock
        was_clear: Array = cv2.erode(1 - self.changed, _NEIGHBOURS)
        self.changed = self._differing(detail, self._read, least)[0] | self._unread
        self.sudden = self.changed & self.moved & was_clear
        self._group()

    def _group(self) -> None:
        joined = cv2.dilate(self.changed, _NEIGHBOURS)
        if cv2.countNonZero(joined) <= self._large_px:
            self.large = self.arms = np.zeros_like(joined)
            return
        count, parts, stats, _ = cv2.connectedComponentsWithStats(joined)
        large = stats[:, cv2.CC_STAT_AREA] > self._large_px
        large[0] = False
        at_edge = np.bincount(parts[self._edge > 0], minlength=count) > 0
        kinds = (large + 2 * (large & at_edge)).astype(np.uint8).take(parts.astype(np.intp))
        self.large, self.arms = kinds & 1, kinds >> 1

    def _set_slack(self) -> None:
        self._contrast = _largest_channel(cv2.morphologyEx(self._read, cv2.MORPH_GRADIENT, _NEIGHBOURS))

    def _differing(self, now: Array, then: Array, least: float | None = None) -> tuple[Array, float]:
        signed = cv2.addWeighted(now, 1, then, -1, 128)
        # Mains flicker under a rolling shutter lies in whole rows.
        rows = cv2.resize(cv2.reduce(signed, 1, cv2.REDUCE_AVG), now.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        change = _largest_channel(cv2.absdiff(signed, rows))
        if least is None:
            usual = np.sort(change[::3, ::3], axis=None, kind="stable")
            least = min(max(_LEAST_CHANGE, _NOISE_MULTIPLE * float(usual[len(usual) * 3 // 5])), _MOST_CHANGE)
        share = max(_EDGE_SHARE, min(self.steadier.looseness, 0.5))
        beyond = cv2.threshold(cv2.addWeighted(change, 1, self._contrast, -share, 0), least, 1, cv2.THRESH_BINARY)[1]
        together = cv2.boxFilter(beyond, -1, (3, 3), normalize=False)
        return cv2.threshold(together, _TOGETHER - 1, 1, cv2.THRESH_BINARY)[1] & self.table, least


def _largest_channel(picture: Array) -> Array:
    blue, green, red = cv2.split(picture)
    return cv2.max(cv2.max(blue, green), red)
