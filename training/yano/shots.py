"""Photographs a random table: a camera and a room's lamps, throws, and the troubles of a night in a bar."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from calibration.types import Array, Picture
from training.rendering.lights import coloured_spots, flicker_bands
from training.rendering.paints import cloud, hsv, linear, pick, ring
from training.rendering.webcams import Webcam, as_video
from training.yano import litter, props
from training.yano.tables import RandomYanoTable, brush_on, random_table
from training.yano.tracer import Ball, Bulb, Lamp, Surface, TracerCamera, TracerScene, trace

TROUBLES = (
    *("dim", "tint", "shadow", "flicker", "spots", "wash"),
    *("clutter", "litter", "dice", "hand", "rim-hand", "bumped", "blurred", "video"),
)
#: The number of a ball that is not of the set.
FOREIGN = 8
_LEANING_SHARE = 0.25


@dataclass(frozen=True)
class Lying:
    """A sphere, by its number in the scorer's order or FOREIGN, and the number of its hole or -1."""

    sphere: int
    at: Array
    hole: int


@dataclass(frozen=True)
class YanoShot:
    picture: Picture
    camera: TracerCamera
    hand: Array
    #: Everything foreign that hides the field, hands included.
    cover: Array
    #: Where on the table clutter lies that might pass for a sphere.
    decoys: list[Array]


def _unit(vector: Array) -> Array:
    return vector / float(np.linalg.norm(vector))


def _lamp(rng: Generator, colour: Array, lowest: float, highest: float, distance: float) -> Lamp:
    up, around = np.radians(rng.uniform(lowest, highest)), rng.uniform(0, 7)
    at = distance * np.array([np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)])
    return Lamp(at, colour, pick(rng, rng.uniform(0.04, 0.15), rng.uniform(0.1, 0.5)), 1)


def _whitish(rng: Generator, spread: float) -> Array:
    warmth = rng.normal(0.3 * spread, spread)
    return np.asarray(np.exp(np.array([-warmth, rng.normal(0, spread / 3), warmth * 0.7])))


def _neon(rng: Generator, power: float, distance: float) -> Lamp:
    colour = linear(hsv(rng, (0, 360), (0.45, 0.9), (1, 1))) * power
    return replace(_lamp(rng, colour, 15, 55, distance), shaded=0)


def _bulbs(rng: Generator) -> list[Bulb]:
    """A fitting over the table with a ring or a row of bulbs, as over a snooker table."""
    places = ring(np.zeros(2), rng.uniform(0.25, 0.9), pick(rng, 2, 3, 4, 4, 4, 6)) * (1, pick(rng, 1, 1, 0.6, 0))
    places = places @ cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), 1)[:, :2] + rng.normal(0, 0.25, 2)
    power = rng.uniform(0.4, 3)
    return [Bulb(_unit(np.append(at, 1)), power) for at in places]


class YanoStudio:
    """One table under one camera. With no `size`, the picture is only as large as the table."""

    def __init__(self, rng: Generator, size: tuple[int, int] | None = None) -> None:
        self.rng = rng
        self.table: RandomYanoTable = random_table(rng)
        self.webcam = Webcam.random(rng)
        self.camera, self.size = self._mount(size)
        self.lamps = [_lamp(rng, _whitish(rng, 0.12), 35, 90, rng.uniform(45, 130))]
        self.lamps += [_lamp(rng, _whitish(rng, 0.2) * rng.uniform(0.1, 0.8), 25, 80, 120)][: rng.integers(2)]
        self.lamps += [_neon(rng, rng.uniform(0.1, 0.6), 90)] if rng.random() < 0.2 else []
        self.sky = _whitish(rng, 0.15) * pick(rng, rng.uniform(0.08, 0.4), rng.uniform(0.3, 1.3))
        #: Each sphere then has an exposure and a colour cast of its own, as under patchy light or in a composite.
        self.patchy = rng.random() < 0.25
        self._cast = _whitish(rng, 0.1) * rng.uniform(0.9, 1.6) if self.patchy else np.ones(3)
        self.bulbs = _bulbs(rng) if rng.random() < 0.35 else []

    def _mount(self, size: tuple[int, int] | None) -> tuple[TracerCamera, tuple[int, int]]:
        rng, extent = self.rng, self.table.extent
        tilt, roll = np.radians(pick(rng, rng.uniform(0, 15), rng.uniform(0, 40))), rng.normal(0, 0.1)
        px = rng.uniform(0.6, 0.98) * size[1] / 2 / extent if size else rng.uniform(9.5, 14)
        px = max(px, 9.5)
        focal = rng.uniform(750, 1400) if size else px * rng.uniform(55, 120)
        ahead = np.array([0, -np.sin(tilt), -np.cos(tilt)])
        right = _unit(np.array([-np.cos(roll), 0, 0]) + np.sin(roll) * np.array([0, np.cos(tilt), -np.sin(tilt)]))
        aim = np.array([rng.uniform(-0.5, 0.5), rng.uniform(-0.06, 0.06), 0]) * extent
        axes = np.array([right, np.cross(ahead, right), ahead])
        camera = TracerCamera(aim - ahead * focal / px, axes, focal, np.zeros(2), pick(rng, 0, rng.uniform(0, 0.25)))
        if size:
            return replace(camera, centre=np.array(size) / 2), size
        edge = camera.project(np.column_stack([ring(np.zeros(2), self.table.rim.outer + 1), np.zeros(72)]))[0]
        width, height = np.ptp(edge, axis=0).astype(int).tolist()
        return replace(camera, centre=-edge.min(0)), (width, height)

    def key(self) -> list[Lying]:
        holed = [Lying(k, self._seat(k), k) for k in range(7)]
        return [*holed, Lying(7, self._free_place(holed, self.table.circle - 1.5), -1)]

    def throw(self, spheres: Collection[int]) -> list[Lying]:
        rng, lying = self.rng, list[Lying]()
        luck, own = rng.uniform(0.1, 0.8), pick(rng, 0.1, 0.1, 0.6)
        for sphere in spheres:
            vacant = [k for k in range(7) if all(other.hole != k for other in lying)]
            if vacant and rng.random() < luck:
                hole = sphere if sphere in vacant and rng.random() < own else pick(rng, *vacant)
                lying.append(Lying(sphere, self._seat(hole), hole))
            else:
                lying.append(Lying(sphere, np.full(3, 999.0), -1))
        for k, loose in enumerate(lying):
            if loose.hole < 0:
                limit = pick(rng, self.table.circle, self.table.circle, self.table.rim.inner - 1)
                leaning = self._against_holed(lying) if rng.random() < _LEANING_SHARE else None
                lying[k] = replace(loose, at=self._free_place(lying, limit) if leaning is None else leaning)
        return lying

    def _seat(self, number: int) -> Array:
        hole = self.table.holes[number]
        play = 0 if hole.cup else max(0, hole.radius - 1) * self.rng.uniform(0, 1)
        return np.append(pick(self.rng, *ring(hole.at, play)), self.table.seat)

    def _against_holed(self, lying: list[Lying]) -> Array | None:
        """A holed sphere stops others, which then hide a part of it. None if there is no room by the one chosen."""
        holed = [each.at for each in lying if each.hole >= 0]
        if not holed:
            return None
        apart = np.sqrt(4 - (1 - self.table.seat) ** 2) + self.rng.uniform(0.01, 0.1)
        at = np.append(pick(self.rng, *ring(pick(self.rng, *holed), apart)), 1)
        return at if self._is_free(at, lying) else None

    def _is_free(self, at: Array, lying: list[Lying]) -> bool:
        apart = all(np.linalg.norm(at - other.at) >= 2 for other in lying)
        return apart and all(np.hypot(*(at - hole.at)[:2]) > hole.radius + 0.05 for hole in self.table.holes)

    def _free_place(self, lying: list[Lying], limit: float) -> Array:
        """Loose spheres end up against each other, on the lips of holes and along the rim more often than by chance."""
        rng, table = self.rng, self.table
        while True:
            at = pick(
                rng,
                *rng.uniform(-1.3, 1.3, (4, 2)) * limit,
                pick(rng, *ring(pick(rng, *lying).at, rng.uniform(1.75, 2.3))),
                pick(rng, *ring(pick(rng, *table.holes).at, table.holes[0].radius + rng.uniform(0.05, 1))),
            )
            if limit > table.circle and rng.random() < 0.3:
                at = at * (limit - 0.01) / table.from_centre(at)
            at = np.append(at, 1)
            inside = table.from_centre(at) < limit if limit > table.circle else np.hypot(*at[:2]) < limit
            if inside and self._is_free(at, lying):
                return at

    def shoot(self, lying: list[Lying], troubles: Collection[str] = ()) -> YanoShot:
        rng, table = self.rng, self.table
        camera = self._bumped() if "bumped" in troubles else self.camera
        lamps, sky = self._lights(troubles)
        field, decoys = self._littered(lying) if "clutter" in troubles else (table.field, [])
        layers, hand = self._above(camera, lying, troubles)
        balls = [self._ball(each) for each in lying]
        solids = litter.scattered(rng, table, [each.at for each in lying], troubles)
        scene = TracerScene(
            camera, table.rim, sky, table.sheen, field, table.room, lamps, table.holes, balls, solids, self.bulbs
        )
        light, cover = trace(scene, self._shade(layers, troubles))
        daylight = sky + sum(lamp.colour * _unit(lamp.at)[2] for lamp in lamps)
        for colour, alpha in layers:
            lit = cv2.transform(cv2.pow(np.maximum(colour, 0) / 255, 2.0), np.diag(daylight * rng.uniform(0.7, 1.3)))
            light, cover = cv2.blendLinear(lit, light, alpha, 1 - alpha), np.maximum(cover, alpha > 0.7)
        light, spots = self._disco(light, camera, lying, troubles)
        decoys = [*decoys, *spots, *(solid.at for solid in solids)]
        return YanoShot(self._develop(light, daylight, troubles), camera, hand, cover, decoys)

    def _disco(
        self, light: Array, camera: TracerCamera, lying: list[Lying], troubles: Collection[str]
    ) -> tuple[Array, list[Array]]:
        """The light with a mirror ball's spots and washes of colour in it, and where some of the spots fell."""
        rng, spots = self.rng, []
        for trouble, count, radii in (("wash", 2, (4, 12)), ("spots", 14, (0.4, 1.8))):
            if trouble in troubles:
                aims = np.array([each.at for each in lying] + [hole.at for hole in self.table.holes])
                near = rng.permutation(aims)[: count // 2] + rng.normal(0, 0.6, (count // 2, 3))
                places = np.vstack([near, rng.uniform(-0.8, 0.8, near.shape) * self.table.rim.inner]) * (1, 1, 0)
                seen, px = camera.project(places)
                light = light * coloured_spots(rng, self.size, seen, px.mean() * rng.uniform(*radii))
                spots = list(places[::3])
        return light, spots

    def _ball(self, lying: Lying) -> Ball:
        rng = self.rng
        if lying.sphere == FOREIGN:
            colours = np.array([sphere.colour for sphere in self.table.spheres])
            ball = replace(self.table.spheres[1], colour=litter.foreign_colour(rng, colours), glass=0)
        else:
            ball = self.table.spheres[lying.sphere]
        ball = replace(ball, at=lying.at, axis=_unit(rng.normal(size=3)))
        if not self.patchy:
            return replace(ball, gain=np.exp(rng.normal(0, 0.05) + rng.normal(0, 0.015, 3)))
        gain = self._cast * _whitish(rng, 0.08) * np.exp(rng.normal(0, 0.3))
        return replace(ball, colour=ball.colour ** rng.uniform(0.85, 1.25), gain=gain, veil=rng.uniform(0, 0.17) ** 2)

    def _bumped(self) -> TracerCamera:
        turn = cv2.Rodrigues(self.rng.normal(0, (0.013, 0.013, 0.035)))[0]
        return replace(self.camera, axes=turn @ self.camera.axes, eye=self.camera.eye + self.rng.normal(0, 0.5, 3))

    def _lights(self, troubles: Collection[str]) -> tuple[list[Lamp], Array]:
        rng = self.rng
        lamps = [replace(lamp, colour=lamp.colour * rng.uniform(0.85, 1.15)) for lamp in self.lamps]
        if "dim" in troubles and rng.random() < 0.3:  # Daylight has gone, and another lamp is on.
            lamps[0] = _lamp(rng, _whitish(rng, 0.25), 35, 90, rng.uniform(45, 130))
        if "tint" not in troubles:
            return lamps, self.sky
        if rng.random() < 0.65:
            return [*lamps, _neon(rng, rng.uniform(0.3, 2.4), rng.uniform(45, 110))], self.sky
        cast = _whitish(rng, 0.3)
        return [replace(lamp, colour=lamp.colour * cast) for lamp in lamps], self.sky * cast

    def _clear_of(self, lying: list[Lying], radius: float) -> Array | None:
        """A place for clutter that touches no hole and no sphere."""
        taken = np.array([each.at[:2] for each in lying] + [hole.at[:2] for hole in self.table.holes])
        for at in self.rng.uniform(-1, 1, (30, 2)) * self.table.rim.inner:
            if np.linalg.norm(taken - at, axis=1).min() > radius + 1.3:
                return np.append(at, 0)
        return None

    def _littered(self, lying: list[Lying]) -> tuple[Surface, list[Array]]:
        rng, radius_mm = self.rng, self.table.sphere_mm / 2
        field, decoys = replace(self.table.field, texture=self.table.field.texture.copy()), []
        if rng.random() < 0.25:
            props.draw_spill(rng, field.texture)
        for draw, size_mm, most in ((props.draw_mat, 48, 2), (props.draw_cap, 13, 9)):
            for radius in rng.uniform(0.75, 1.2, rng.integers(most)) * size_mm / radius_mm:
                if (at := self._clear_of(lying, radius)) is not None:
                    draw(rng, brush_on(field, alpha=255), at[:2], radius)
                    decoys.append(at)
        return field, decoys

    def _above(
        self, camera: TracerCamera, lying: list[Lying], troubles: Collection[str]
    ) -> tuple[list[tuple[Array, Array]], Array]:
        """Glasses and hands as layers of colour and opacity, and the hands' mask."""
        rng, table, layers = self.rng, self.table, []
        radius = rng.uniform(20, 40) * 2 / table.sphere_mm
        if "clutter" in troubles and rng.random() < 0.8 and (at := self._clear_of(lying, radius * 1.2)) is not None:
            (foot, mouth), (px, _) = camera.project(np.array([at, at + np.array([0, 0, radius * rng.uniform(1, 2.5)])]))
            layers.append(props.glass_layer(rng, self.size, foot, mouth - foot, radius * px))
        hands = np.zeros(self.size[::-1], np.float32)
        for kind in (kind for kind in ("hand", "rim-hand") if kind in troubles):
            width = min(11, rng.uniform(75, 125) * 2 / table.sphere_mm)
            out = (
                table.circle * rng.uniform(0, 0.8) if kind == "hand" else max(table.rim.inner, table.circle + 2 * width)
            )
            (centre, palm), (px, _) = camera.project(np.array([(0, 0, 0), (*pick(rng, *ring(np.zeros(2), out)), 0)]))
            inward = np.arctan2(*(centre - palm)[::-1]) + rng.normal(0, 1.2 if kind == "hand" else 0.3)
            layers.append(props.random_hand(rng, self.size, palm, inward, width * px))
            hands = np.maximum(hands, layers[-1][1])
        return layers, hands

    def _shade(self, layers: list[tuple[Array, Array]], troubles: Collection[str]) -> Array:
        rng, (width, height) = self.rng, self.size
        small = (width // 4, height // 4)
        casters = [(cv2.resize(alpha, small), rng.uniform(0.5, 3), 6) for _, alpha in layers]
        if "shadow" in troubles:
            if rng.random() < 0.4:  # An arm that is itself out of the picture.
                middle = np.array(small) * rng.uniform(0.25, 0.75, 2)
                caster = props.random_hand(rng, small, middle, rng.uniform(0, 7), rng.uniform(12, 45))[1]
            else:
                caster = (cloud(rng, small[::-1], *rng.uniform(30, 120, 2)) > rng.uniform(-0.3, 0.6)).astype(np.float32)
            casters.append((caster, rng.uniform(0.6, 7), 0))
        shade = np.ones(small[::-1], np.float32)
        for caster, softness, reach in casters:
            moved = cv2.warpAffine(caster, np.column_stack([np.eye(2), rng.normal(0, reach, 2)]), small)
            shade *= 1 - rng.uniform(0.55, 1) * cv2.GaussianBlur(moved, (0, 0), softness)
        return cv2.resize(shade, self.size)

    def _develop(self, light: Array, daylight: Array, troubles: Collection[str]) -> Picture:
        rng = self.rng
        usual = self.sky + sum(lamp.colour * _unit(lamp.at)[2] for lamp in self.lamps)
        balance = (usual.mean() / usual) ** 0.6 * (usual / daylight) ** rng.uniform(0, 0.6)
        # Automatic exposure lifts a dark table and holds back a pale one, though never wholly.
        paleness = float(linear(self.table.field.texture[::16, ::16, :3]).mean())
        gain = balance * self.webcam.target / usual.mean() * (0.16 / max(paleness, 0.06)) ** 0.4
        gain *= np.exp(rng.normal(0, 0.08) + rng.normal(0, 0.025, 3))
        noise = 1.0
        if "dim" in troubles:
            dimming = rng.uniform(0.12, 0.7)
            gain, noise = gain * dimming * _whitish(rng, 0.15), rng.uniform(1, 4)
        if "flicker" in troubles:
            light = light * flicker_bands(rng, len(light))
        blur, smear = (rng.uniform(0.5, 1.9), pick(rng, 0, 0, 3, 5)) if "blurred" in troubles else (0, 0)
        picture = self.webcam.develop(rng, light, gain, noise=noise, blur_px=blur, smear_px=smear)
        return as_video(rng, picture) if "video" in troubles else picture
