"""Reads pictures of one calibrated Yano table: line up, relight, find, judge, and name the spheres together."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from calibration.transforms import scaling, transform_points
from calibration.types import Array, Picture, Point
from calibration.yano.profile import YanoProfile
from scorer.values.spheres import HOLES, SPHERES, Colour
from vision.yano import outputs as out
from vision.yano.alignment import FITS, Alignment, FieldAligner
from vision.yano.finder import Found, finder_network, in_cells
from vision.yano.judging import judge_network, judge_with_outlines, name_odds
from vision.yano.light import layers, light_gain
from vision.yano.reading import Sighting, YanoReading
from vision.yano.specimens import Specimens, learn_specimens
from vision.yano.view import ViewWindow
from vision.yano.weighing import SEAT_REACH_PX, Candidates, weigh

NOT_THIS_TABLE = "The camera cannot see the table as it was calibrated. Put it back, or calibrate again."
TOO_DARK = "It is too dark for the camera to read the table."
#: The level that the brightest hundredth of the field must reach. Below it, colours are mostly noise.
DARKEST_LEVEL = 28
_CELLS_A_SPHERE = (out.SPHERE_PX / out.CELL_PX) ** 2
#: So much hand inside the circle blocks it, in squares of a sphere's width. Less does if a sphere is missing.
_BLOCKING_AREA = 3.5
_HIDING_AREA = 0.6
#: Whatever fills a picture of somewhere else looks like a hand, but a real one leaves some of the table in place.
_FITS_UNDER_A_HAND = 0.3
#: Below this agreement the fit may be a few degrees out: a round table with full, unringed holes shows little else.
_EXACT_FROM = 0.55
_LINE_SLACK_PX = 0.12 * out.SPHERE_PX
_AROUND_PX = round(2 * out.SPHERE_PX)
#: In sphere widths: a loose sphere this near a hole's seat hides much of any sphere that is in it.
_IN_FRONT = 0.7
_ANYTHING = frozenset({*SPHERES, None})
#: Below this confidence the patches are judged again, turned three more ways.
_SECOND_LOOK_BELOW = 0.999


@dataclass(frozen=True)
class Glimpse:
    """A quick look at a frame in mid-play. Places are in sphere widths from the centre hole."""

    #: The spheres that no hand is touching.
    free: Array
    hand_inside: bool


class YanoReader:
    def __init__(self, profile: YanoProfile) -> None:
        self.profile = profile
        self.window = window = ViewWindow(profile.empty, profile.bounds, profile.sphere_px)
        self.holes, self.seats, self.circle = map(window.places, (profile.holes, profile.seats, profile.circle))
        self.inside = window.mask(self.circle)
        self._aligner = FieldAligner(window, self.holes, self.circle)
        self._footing = window.from_photo @ profile.footing @ window.to_photo
        self._finder, self._judge = finder_network(), judge_network()

    def straightened(self, picture: Picture) -> Picture:
        return self.profile.lens.undistort(picture) if self.profile.lens else picture

    def unmoved(self, picture: Picture) -> Array:
        """The homography from the view to a picture of any size, if nothing has moved since calibration."""
        (height, width), (was_high, was_wide) = picture.shape[:2], self.profile.empty.shape[:2]
        # A camera's modes of another shape crop its sensor about the middle, most often at the sides.
        zoom = height / was_high if (width >= height) == (was_wide >= was_high) else width / was_high
        resized = scaling(zoom)
        resized[:2, 2] += (np.array([width, height]) - zoom * np.array([was_wide, was_high])) / 2
        placed: Array = resized @ self.window.to_photo
        return placed

    def in_picture(self, places: Array, picture: Picture, to_picture: Array | None = None) -> Array:
        """Places of the view, in a picture as the camera gave it."""
        points = transform_points(places, self.unmoved(picture) if to_picture is None else to_picture)
        lens = self.profile.lens
        return lens.for_size(picture.shape[1], picture.shape[0]).distort_points(points) if lens else points

    def read(self, picture: Picture, in_play: Collection[Colour] = SPHERES, guess: Array | None = None) -> YanoReading:
        """`guess` is the `to_picture` of an earlier reading, from which a moved camera is quicker to follow."""
        picture = self.straightened(picture)
        aligned = self._aligner.align(picture, self.unmoved(picture) if guess is None else guess)
        stack = self.layers(aligned.view)
        found = Found(self._finder, stack)
        shown = self.window.shown(aligned.to_picture, picture)
        reading = self._spheres(stack, found, shown, in_play)
        if aligned.agreement < _EXACT_FROM:
            reading = replace(reading, doubts={**self._near_misses(reading), **reading.doubts})
        missing = not set(in_play) <= {sphere.colour for sphere in reading.spheres}
        blocked = self._hand_area(found) > (_HIDING_AREA if missing else _BLOCKING_AREA)
        if np.percentile(aligned.view[::3, ::3][self.inside[::3, ::3] > 0].max(1), 99) < DARKEST_LEVEL:
            return YanoReading(trouble=TOO_DARK, doubts=dict.fromkeys(HOLES, _ANYTHING))
        fits = aligned.agreement >= _FITS_UNDER_A_HAND if blocked else aligned.fits
        if not fits or shown[self.inside > 0].mean() < 0.95:
            return YanoReading(blocked=blocked, trouble=NOT_THIS_TABLE, doubts=dict.fromkeys(HOLES, _ANYTHING))
        return replace(reading, blocked=blocked, to_picture=aligned.to_picture if aligned.fits else guess)

    def _near_misses(self, reading: YanoReading) -> dict[Colour, frozenset[Colour | None]]:
        """Vacant holes with a sphere so near that it would be in them if the picture were lined up a little wrongly."""
        return {hole: frozenset({colour, None}) for hole, colour in self._beside_vacant_holes(reading, 1)}

    def _beside_vacant_holes(self, reading: YanoReading, widths: float) -> list[tuple[Colour, Colour]]:
        """Each such hole, and the loose sphere that lies so near its seat."""
        seats = dict(zip(HOLES, map(self._measured, self.seats), strict=True))
        return [
            (hole, sphere.colour)
            for hole, held in reading.holes.items()
            for sphere in reading.spheres
            if held is None and sphere.hole is None and math.dist(sphere.at, seats[hole]) < widths
        ]

    def layers(self, view: Picture) -> Array:
        return layers(view, light_gain(view, self.window.empty), self.window.empty)

    def glimpse(self, picture: Picture, guess: Array) -> Glimpse:
        aligned = self._aligner.align(self.straightened(picture), guess, search=False)
        found = Found(self._finder, self.layers(aligned.view))
        hand_inside = self._hand_area(found) > _BLOCKING_AREA
        if aligned.agreement < FITS:  # The camera is shaking, and everything would seem to have moved.
            return Glimpse(np.zeros((0, 2)), hand_inside)
        near_hand = cv2.dilate((found.hand > 0.5).astype(np.uint8), np.ones((7, 7), np.uint8))
        clear = cv2.resize(1 - near_hand, self.window.size, interpolation=cv2.INTER_NEAREST)
        free = found.spheres(0.5, self.window.table & clear).places
        return Glimpse((free - self.holes[0]) / out.SPHERE_PX, hand_inside)

    def _hand_area(self, found: Found) -> float:
        """Only parts of something hand-sized count, so that a speck taken for skin does not stop the game."""
        _, parts, sizes, _ = cv2.connectedComponentsWithStats((found.hand > 0.7).astype(np.uint8))
        large = sizes[:, cv2.CC_STAT_AREA] > 3 * _CELLS_A_SPHERE
        return float((large[parts.astype(int)] & (parts > 0) & (in_cells(self.inside) > 0)).sum() / _CELLS_A_SPHERE)

    @cached_property
    def _specimens(self) -> Specimens:
        return learn_specimens(self.profile, self.window, self._judge)

    def align(self, picture: Picture, guess: Array, *, search: bool = True) -> Alignment:
        """`picture` is straightened."""
        return self._aligner.align(picture, guess, search=search)

    def find(self, stack: Array) -> Found:
        return Found(self._finder, stack)

    def judge(self, stack: Array, places: Array, turns: tuple[int, ...] = (0,)) -> Array:
        answers = judge_with_outlines(self._judge, stack, places, turns)
        answers[:, out.NONE] -= np.exp(self.names(answers)) @ self._specimens.owed
        return answers

    def names(self, answers: Array) -> Array:
        return name_odds(answers, self._specimens.looks)

    def brightness(self, stack: Array, places: Array) -> Array:
        """How bright each place is now, as a share of how bright it was at calibration."""
        corners = np.maximum(np.round(places - out.SPHERE_PX), 0).astype(int)
        around = np.array([stack[y : y + _AROUND_PX : 2, x : x + _AROUND_PX : 2].mean((0, 1)) for x, y in corners])
        shares: Array = (around[:, :3].sum(1) + 1) / (around[:, 3:6].sum(1) + 1)
        return shares

    def interpret(
        self, places: Array, holes: Array, answers: Array, heat: Array, brightness: Array, in_play: Collection[Colour]
    ) -> tuple[YanoReading, list[int], float]:
        """The reading that the `candidates` add up to, the index of each of its spheres, and its confidence."""
        from_seat = np.linalg.norm(places - self.seats[holes], axis=1)
        contrasts = self._specimens.contrasts * brightness[:, None]
        verdict = weigh(Candidates(places, holes, from_seat, heat, answers, self.names(answers), contrasts), in_play)
        spheres = tuple(self._sighting(places[k], colour, hole) for k, colour, hole in verdict.spheres)
        indices = [k for k, _, _ in verdict.spheres]
        decoys = tuple(self._measured(at) for k, at in enumerate(places) if heat[k] > -2 and k not in indices)
        reading = YanoReading(spheres, decoys=decoys)
        doubts = {**self._hidden_holes(reading, in_play), **verdict.doubts}
        return replace(reading, doubts=doubts), indices, verdict.confidence

    def _hidden_holes(
        self, reading: YanoReading, in_play: Collection[Colour]
    ) -> dict[Colour, frozenset[Colour | None]]:
        """Holes that seem vacant, where a loose sphere may be in front of one that is missing."""
        missing = set(in_play) - {sphere.colour for sphere in reading.spheres}
        if not 0 < len(missing) <= len(in_play) / 2:
            return {}
        return {hole: frozenset({*missing, None}) for hole, _ in self._beside_vacant_holes(reading, _IN_FRONT)}

    def _spheres(self, stack: Array, found: Found, shown: Array, in_play: Collection[Colour]) -> YanoReading:
        places, holes = self.candidates(found.spheres(0.08, self.window.table & shown).places)
        heat, brightness = found.answers_at(places)[:, out.SPHERE_HEAT], self.brightness(stack, self.seats)
        answers = self.judge(stack, places)
        reading, _, confidence = self.interpret(places, holes, answers, heat, brightness, in_play)
        if confidence < _SECOND_LOOK_BELOW:
            answers = (answers + 3 * self.judge(stack, places, (1, 2, 3))) / 4
            reading, _, _ = self.interpret(places, holes, answers, heat, brightness, in_play)
        if set(in_play) <= {sphere.colour for sphere in reading.spheres}:
            return reading
        covered = zip(HOLES, found.answers_at(self.seats)[:, out.COVER], strict=True)
        hidden = {hole: _ANYTHING for hole, cover in covered if cover > 0 and reading.holes[hole] is None}
        return replace(reading, doubts={**reading.doubts, **hidden})

    def candidates(self, peaks: Array) -> tuple[Array, Array]:
        """Every hole is judged, at its sphere if the finder saw one; then the peaks that are at no hole."""
        places, loose = self.seats.copy(), np.ones(len(peaks), bool)
        for number, seat in enumerate(self.seats if len(peaks) else ()):
            apart = np.linalg.norm(peaks - seat, axis=1)
            if apart.min() < SEAT_REACH_PX:
                places[number], loose[apart.argmin()] = peaks[apart.argmin()], False
        return np.vstack([places, peaks[loose]]), np.append(np.arange(len(HOLES)), np.full(loose.sum(), -1))

    def _sighting(self, place: Array, colour: Colour, hole: Colour | None) -> Sighting:
        foot = transform_points(place, self._footing)[0].tolist()
        depth = cv2.pointPolygonTest(self.circle.astype(np.float32), foot, measureDist=True)
        inside, on_line = depth >= 0 or hole is not None, abs(depth) < _LINE_SLACK_PX
        return Sighting(colour, self._measured(place), hole, inside, on_line, depth / out.SPHERE_PX)

    def _measured(self, place: Array) -> Point:
        x, y = ((place - self.holes[0]) / out.SPHERE_PX).tolist()
        return x, y
