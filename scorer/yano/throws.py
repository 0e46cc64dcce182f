"""A throw, and reading one from an action."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from scorer.actions import Action, as_word
from scorer.refusals import Malformed
from scorer.values.spheres import HOLES, SPHERES, Colour


@dataclass(frozen=True, slots=True)
class Throw:
    #: The sphere in each filled hole.
    holes: Mapping[Colour, Colour]
    strays: tuple[Colour, ...] = ()

    @property
    def at_home(self) -> tuple[Colour, ...]:
        """The spheres that are in their own holes."""
        return tuple(hole for hole in HOLES if self.holes.get(hole) is hole)

    @property
    def black_hole(self) -> Colour | None:
        """The hole that holds black."""
        return next((hole for hole, sphere in self.holes.items() if sphere is Colour.BLACK), None)


def read_throw(action: Action, in_play: Collection[Colour] = SPHERES) -> Throw:
    given = {as_word(hole, "a hole", HOLES): sphere for hole, sphere in action.map("holes").items()}
    holes = {hole: as_word(given[hole], "a sphere", SPHERES) for hole in HOLES if given.get(hole) is not None}
    strays = [as_word(sphere, "a sphere", SPHERES) for sphere in action.items("strays")]
    named = [*holes.values(), *strays]
    for sphere in SPHERES:
        if named.count(sphere) > 1:
            raise Malformed(f"the {sphere} sphere is named twice, and there is only one")
    action.used["holes"] = {hole.value: sphere.value for hole, sphere in holes.items()}
    action.used["strays"] = [sphere.value for sphere in strays]
    return Throw(
        {hole: sphere for hole, sphere in holes.items() if sphere in in_play},
        tuple(sphere for sphere in strays if sphere in in_play),
    )
