"""The stillness of a Yano table, in the places of its view."""

import math
from functools import cached_property

import cv2
import numpy as np

from calibration.transforms import scaling, shifting, transform_points
from calibration.types import Array, Picture
from vision.steadying import THING_PX, Steadier
from vision.stillness import Stillness
from vision.yano import outputs as out
from vision.yano.light import coarse_light_gain
from vision.yano.patches import Box, Patch
from vision.yano.reader import DARKEST_LEVEL, YanoReader

#: The area of one sphere in the stillness's maps.
SPHERE_AREA = math.pi / 4 * THING_PX**2
#: When a sphere stops dead in one frame and nothing else moves, the stream has probably stalled. At a hole it may
#: have dropped in, so that is doubted for as long as a stall usually lasts, and otherwise for longer.
_STALL_S, _FROZEN_S = 0.9, 2.0
#: In spheres' areas: what one slow sphere stirs at the least, and what takes three. Several never stop all at once.
_ONE_ROLLING, _SEVERAL_ROLLING = 0.5, 9.0


class FieldMovement:
    def __init__(self, reader: YanoReader, picture: Picture, to_picture: Array, clock: float) -> None:
        """`picture` is straightened, and `to_picture` leads from the view to it."""
        self.reader, self._to_first = reader, to_picture
        outline = transform_points(reader.window.places(reader.profile.bounds), to_picture)
        limit = np.array(picture.shape[1::-1])
        low = np.clip(outline.min(0), 0, limit - 32).astype(int)
        (x, y), (width, height) = low.tolist(), (np.clip(outline.max(0), low + 32, limit) - low).astype(int).tolist()
        ends = transform_points(reader.holes[0] + np.array([(0, 0), (out.SPHERE_PX, 0)]), to_picture)
        steadier = Steadier(picture, (x, y, width, height), math.dist(*ends))
        self.to_small: Array = np.linalg.inv(steadier.to_first) @ to_picture
        self._to_view, self._rows, self._size = np.linalg.inv(self.to_small), self.to_small.tolist(), steadier.size
        self.stillness = Stillness(steadier, self._small(reader.window.table), clock)
        #: The circle, with half a sphere to spare.
        self.inside: Array = cv2.dilate(self._small(reader.inside), np.ones((5, 5), np.uint8))
        self.empty_cells = cv2.resize(reader.window.empty, None, None, 0.25, 0.25, cv2.INTER_AREA)
        self.now = KeptFrame(self)
        #: The picture stopped dead in mid-roll, and has not moved since.
        self.frozen = False
        #: The last movement was the picture beginning, or catching up after a stall, which is no sign of another.
        self._jumped = True

    @property
    def to_picture(self) -> Array:
        return np.asarray(shifting(self.stillness.steadier.shift) @ self._to_first)

    def see(self, picture: Picture, t: float) -> bool:
        """Whether the frame is fresh."""
        hold_s, was_stalled = self._hold_s(), self.stillness.is_stalled or self.frozen
        if fresh := self.stillness.see(picture, t, hold_s):
            stopped_dead = hold_s == _FROZEN_S and self.stillness.quiet_s > 0
            self.now, self.frozen = KeptFrame(self), stopped_dead and not self.stillness.is_plainly_live
            self._jumped = was_stalled if self.stillness.quiet_s == 0 else self._jumped
        return fresh

    def count_inside(self, small: Array) -> float:
        """How much of a mask lies inside the circle, in spheres' areas."""
        return cv2.countNonZero(cv2.bitwise_and(small, self.inside)) / SPHERE_AREA

    @property
    def too_dark(self) -> bool:
        small = self.stillness.steadier.double[::2, ::2]
        return bool(np.count_nonzero(small[self.inside > 0] >= DARKEST_LEVEL) < 0.01 * cv2.countNonZero(self.inside))

    def shows_circle(self, picture: Picture) -> bool:
        circle = transform_points(self.reader.circle, self.to_picture)
        return bool((circle >= 0).all() and (circle < picture.shape[1::-1]).all())

    def around(self, small: Array, place: Array, widths: float = 0.2) -> Array:
        """The part of one of the stillness's maps that lies within so many sphere widths of a place."""
        (u, v), reach = place.tolist(), round(widths * THING_PX)
        x, y, w = (a * u + b * v + c for a, b, c in self._rows)
        x, y = min(max(0, round(x / w)), self._size[0] - 1), min(max(0, round(y / w)), self._size[1] - 1)
        return small[max(0, y - reach) : y + reach + 1, max(0, x - reach) : x + reach + 1]

    def has_changed(self, place: Array) -> bool:
        return cv2.countNonZero(self.around(self.stillness.changed, place, 0.4)) > 2

    def moved_at(self, place: Array) -> float:
        """Most of a sphere's face must have been still, so that a neighbour's movement does not count for it."""
        face = np.sort(self.around(self.stillness.moved_at, place, 0.4), axis=None)
        return float(face[len(face) * 5 // 6])

    def groups(self, small: Array) -> list[Array]:
        """The outline, in the view, of each patch of a mask."""
        outlines = cv2.findContours(small, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        return [transform_points(outline, self._to_view) for outline in outlines]

    def patch(self, picture: Picture, box: Box) -> Patch:
        """`picture` must be the newest frame."""
        return Patch(self.reader, picture, self.to_picture, self.now.gain, box)

    def from_patch(self, patch: Patch, cells: Array) -> Array:
        """A mask of a patch's cells, within its core, as a map of the stillness."""
        left, top, right, bottom = (np.array(patch.core) - np.tile(patch.corner, 2)) // out.CELL_PX
        core = np.zeros_like(cells)
        core[top:bottom, left:right] = cells[top:bottom, left:right]
        return self._small(core, shifting(patch.corner) @ scaling(out.CELL_PX))

    def _hold_s(self) -> float:
        stillness = self.stillness
        if stillness.steadier.bumped or (self._jumped and not stillness.is_stalled):
            return 0.0
        rolling = self.count_inside(self.now.moving & (1 - stillness.arms))
        if self.frozen or (rolling > (_ONE_ROLLING if stillness.is_stalled else _SEVERAL_ROLLING)):
            return _FROZEN_S
        sudden: Array = stillness.sudden & self.inside
        if (count := cv2.countNonZero(sudden)) < 0.75 * SPHERE_AREA:
            return 0.0
        at_holes = sum(cv2.countNonZero(self.around(sudden, seat, 1)) for seat in self.reader.seats)
        return _FROZEN_S if count - at_holes >= 0.75 * SPHERE_AREA else _STALL_S

    def _small(self, mask: Array, to_view: Array | None = None) -> Array:
        to_small = self.to_small if to_view is None else self.to_small @ to_view
        return cv2.warpPerspective(mask, to_small, self._size, flags=cv2.INTER_NEAREST)


class KeptFrame:
    """What is kept of one fresh frame, to look back on."""

    def __init__(self, movement: FieldMovement) -> None:
        stillness, self.movement = movement.stillness, movement
        self.clock, self._double, self.large = stillness.clock, stillness.steadier.double, stillness.large
        #: What is on its way, or so it seems: anywhere, and inside the circle.
        self.stirring: Array = stillness.changed & stillness.moved
        self.moving: Array = self.stirring & movement.inside
        #: An arm, or something as large, lies over the circle.
        self.reaching = movement.count_inside(stillness.arms) > 4

    @cached_property
    def gain(self) -> Array:
        movement, flags = self.movement, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        small, size = cv2.resize(self._double, None, None, 0.5, 0.5, cv2.INTER_AREA), movement.empty_cells.shape[1::-1]
        to_small = movement.to_small @ scaling(out.CELL_PX)
        cells = cv2.warpPerspective(small, to_small, size, None, flags, cv2.BORDER_REPLICATE)
        return coarse_light_gain(cells, movement.empty_cells)

    def patch(self, box: Box) -> Patch:
        """Blurred, but good enough to find hands and spheres in."""
        return Patch(self.movement.reader, self._double, scaling(2) @ self.movement.to_small, self.gain, box)
