"""The hidden hands of the demo's Tri-bones players, kept in step with a match that visitors may also tap into."""

from collections.abc import Callable
from random import Random

from scorer.tri_bones.laying import plays, unlaid
from scorer.values.tiles import HAND, ORIGIN, Cell, Face, Kind, Sides, TilesExpected, kind_of
from scorer.values.tri_bones_set import FACES


class Players:
    def __init__(self, rng: Random, has_room: Callable[[Cell], bool]) -> None:
        self._rng, self._has_room = rng, has_room
        self.hands: dict[str, list[Face]] = {}

    def choose(self, wanted: TilesExpected) -> tuple[Cell, Sides] | None:
        """The tile to put down next, or None to pass."""
        faces = FACES[: wanted.tiles]
        if not wanted.layout:
            self.hands = {}
            return ORIGIN, Sides(*self._rng.choice([face for face in faces if kind_of(face) is Kind.PLAIN]))
        if any(sides.kind is Kind.KORAYA for sides in wanted.layout.values()):
            faces = tuple(face for face in faces if kind_of(face) is not Kind.KORAYA)
        hand = self._hand(wanted, unlaid(wanted.layout, faces))
        options = [(cell, sides) for _, cell, sides in plays(wanted.layout, hand, wanted.beads or 0)]
        options = [option for option in options if self._has_room(option[0])]
        return self._rng.choice(options) if options else None

    def _hand(self, wanted: TilesExpected, free: list[Face]) -> list[Face]:
        """Tiles are drawn only when their turn comes, which the hidden hands make no different."""
        self.hands = {name: [face for face in hand if face in free] for name, hand in self.hands.items()}
        bag = [face for face in free if not any(face in hand for hand in self.hands.values())]
        hand = self.hands.setdefault(wanted.player or "", [])
        hand[:] = (hand + self._rng.sample(bag, len(bag)))[: wanted.hand or HAND]
        return hand
