"""One throw while it is open: the looks at its latest rest, their vote, and the question that it may need."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from livetable.calls import Call, Photo, Stage
from scorer.values.spheres import HOLES, SPHERES, Colour, ThrowExpected
from vision.yano.reading import Sighting, YanoReading
from vision.yano.settling import SAME_PLACE

WAS_THAT_A_THROW = "Was that a throw?"
LEFT_LYING = "Some spheres were still lying there. Was that a throw?"
FROZE = "The picture froze while the spheres were rolling. Is this what was thrown?"
OTHERS_THROWN = "Other spheres were thrown as well. Is this all that counts?"
_MOST_LOOKS = 3
#: In sphere widths. Spheres that were put down together lie within this of each other, and thrown ones scatter.
_HEAP = 5.0

Photographer = Callable[[], Photo] | None


def lies_among(sphere: Sighting, others: Iterable[Sighting]) -> bool:
    return any(other.colour == sphere.colour and math.dist(other.at, sphere.at) < SAME_PLACE for other in others)


def inside(spheres: Iterable[Sighting]) -> list[Sighting]:
    return [sphere for sphere in spheres if sphere.inside]


def colours(spheres: Iterable[Sighting]) -> set[Colour]:
    return {sphere.colour for sphere in spheres}


@dataclass(frozen=True)
class OpenThrow:
    play: str
    wanted: ThrowExpected
    looks: tuple[YanoReading, ...]
    photo: Photographer
    #: A doubt about the throw as a whole, which no later roll removes.
    suspicion: str | None = None
    #: The spheres that have arrived during it, and those of them that were not seen to roll.
    thrown: frozenset[Colour] = frozenset(SPHERES)
    placed: frozenset[Colour] = frozenset()
    #: Spheres that lay inside the circle before it began, and should have been picked up.
    left_lying: tuple[Sighting, ...] = ()
    #: It began with what the gathering hand dropped or shoved.
    dropped: bool = False
    #: Spheres that were holed before a re-roll, and have been seen nowhere since.
    lost: tuple[Sighting, ...] = ()
    #: Spheres out of play that came while the last throw did not count yet. Its outcome may bring them into play.
    others: frozenset[Colour] = frozenset()
    #: Its latest spheres were seen in a picture that had frozen as they rolled.
    stalled: bool = False

    def now_wanted(self, wanted: ThrowExpected) -> "OpenThrow":
        back = self.others & wanted.in_play
        return replace(self, wanted=wanted, thrown=self.thrown | back, others=self.others - back)

    @cached_property
    def reading(self) -> YanoReading:
        """The looks' vote. A hole is sure only if they all agree on it and at least half are sure of it."""
        best = max(reversed(self.looks), key=lambda look: sum(look.holes == other.holes for other in self.looks))
        doubts = {}
        for hole in HOLES:
            split = any(look.holes[hole] != best.holes[hole] for look in self.looks)
            if split or 2 * sum(hole in look.doubts for look in self.looks) > len(self.looks):
                doubts[hole] = frozenset().union(*(look.evidence[hole] for look in self.looks))
        unseen = self.wanted.in_play - colours(best.spheres)
        for sphere in self.lost:
            if sphere.hole and sphere.colour in unseen and not best.holes[sphere.hole]:
                doubts[sphere.hole] = doubts.get(sphere.hole, frozenset()) | {sphere.colour, None}
        return replace(best, doubts=doubts)

    @property
    def complete(self) -> bool:
        """Whether nothing more may be rolled."""
        return not self.wanted.rerolls or self.wanted.in_play <= colours(inside(self.reading.spheres))

    @property
    def on_line(self) -> list[Sighting]:
        return [sphere for sphere in self.reading.spheres if sphere.on_line]

    @property
    def may_be_outside(self) -> bool:
        """Whether a sphere is on the line, from where the players may roll it again."""
        return self.wanted.rerolls and bool(self.on_line)

    @property
    def may_go_on(self) -> bool:
        """Whether the players may yet roll a sphere again."""
        return not self.complete or self.may_be_outside

    @property
    def confirmed(self) -> bool:
        unanimous = all(look.sure for look in self.looks) and self.reading.sure
        return len(self.looks) >= (2 if unanimous else _MOST_LOOKS)

    @property
    def slight(self) -> bool:
        """Whether it is too little of a throw to ask about once it is picked up: a dropped sphere, or a heap."""
        spheres, due = self.reading.spheres, len(self.wanted.in_play) - max(map(len, self.wanted.keepable), default=0)
        too_few = len(self.thrown) < due if self.dropped else 2 * len(self.thrown) < due
        if too_few or (self.wanted.rerolls and not inside(spheres)):
            return True
        if self.stalled or any(sphere.hole for sphere in spheres):
            return False
        heaped = len(spheres) > 3 and all(math.dist(a.at, b.at) < _HEAP for a in spheres for b in spheres)
        # A hovering hand can hide the whole roll of a lone sphere, so that one is asked about.
        put_down = len(self.wanted.in_play) > 1 and bool(self.placed) and colours(inside(spheres)) <= self.placed
        return put_down or (heaped and len(inside(spheres)) < len(spheres))

    def call(self, stage: Stage, t: float, *, event: str | None, suspicion: str | None = None) -> Call:
        reading = self.reading
        suspicion = self.suspicion or suspicion or self._oddity(reading)
        position = reading.position()
        return Call(
            self.play,
            stage,
            t,
            action={"do": "throw", "holes": position["holes"], "strays": position["strays"]},
            question=suspicion or _hole_question(reading),
            doubtful=tuple(hole.value for hole in reading.doubts),
            event=event,
            seen=position,
            evidence=None if suspicion else reading.evidence,
            photo=self.photo,
        )

    def _oddity(self, reading: YanoReading) -> str | None:
        if not inside(reading.spheres) or 2 * len(reading.spheres) < len(self.wanted.in_play):
            return WAS_THAT_A_THROW
        placed = [sphere for sphere in inside(reading.spheres) if sphere.colour in self.placed]
        if self.dropped or any(sphere.hole for sphere in placed) or 2 * len(placed) > len(inside(reading.spheres)):
            return WAS_THAT_A_THROW
        if not self.wanted.keepable and any(lies_among(sphere, reading.spheres) for sphere in self.left_lying):
            return LEFT_LYING
        if len(self.others) > 1:
            return OTHERS_THROWN
        on_line = self.on_line
        if on_line and (self.wanted.strays_count or (self.wanted.rerolls and len(self.wanted.in_play) == 1)):
            return f"Is {on_line[0].colour} {'inside' if on_line[0].inside else 'outside'} the circle?"
        return None


def _hole_question(reading: YanoReading) -> str | None:
    """One question, however many holes are in doubt, that "yes" answers with the best guess."""
    guesses = [f"{reading.holes[hole] or 'nothing'} in the {hole} hole" for hole in reading.doubts]
    if len(guesses) > 2:
        return "Is this what was thrown?"
    return f"Is that {' and '.join(guesses)}?" if guesses else None
