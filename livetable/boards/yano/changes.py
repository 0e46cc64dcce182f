"""How the spheres differ between two readings, and what that says of the players: gathering, or a new throw."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace

from livetable.boards.yano.throw import OpenThrow, colours, inside, lies_among
from scorer.values.spheres import Colour, ThrowExpected
from vision.yano.reading import Sighting, YanoReading
from vision.yano.settling import SAME_PLACE, Rest, same_places

#: Nobody picks spheres up and has them at rest again in less time than this.
QUICKEST_THROW_S = 2.0
#: In sphere widths. Players may take a sphere this near the line for an outside one, and roll it again.
_NEAR_THE_LINE = 0.35
#: In sphere widths: no further than from a lip into its hole.
_CREEP = 1.2
#: Spheres that left from beside a hand were picked up, not struck, if they are not back in the circle by then.
_PICKED_UP_S = 1.5
#: A re-roll can set every sphere rolling. If no hand was seen, a table that looks bare is given this much longer.
_SCATTERED_S = 3.0


def only(reading: YanoReading, in_play: Collection[Colour]) -> YanoReading:
    """Once every sphere in play is found, it does not matter which of the others a hole may hold."""
    spheres = tuple(sphere for sphere in reading.spheres if sphere.colour in in_play)
    doubts = reading.doubts.items()
    mattering = {hole: held for hole, held in doubts if len(spheres) < len(in_play) or not held.isdisjoint(in_play)}
    return replace(reading, spheres=spheres, doubts=mattering)


def absent_from(other: Collection[Sighting], spheres: Collection[Sighting]) -> list[Sighting]:
    return [sphere for sphere in spheres if not lies_among(sphere, other)]


def in_the_way(spheres: Collection[Sighting], wanted: ThrowExpected) -> list[Sighting]:
    """The spheres inside the circle that the game does not let stay for the next roll."""
    lying = [sphere for sphere in inside(spheres) if sphere.colour in wanted.in_play]
    return min(([s for s in lying if s.hole not in kept] for kept in wanted.keepable), key=len, default=lying)


def crept(was: YanoReading, arrived: Collection[Sighting]) -> bool:
    """Whether each of these spheres lay loose, close to where it is now."""
    loose = {sphere.colour: sphere.at for sphere in was.spheres if sphere.hole is None}
    return all(each.colour in loose and math.dist(loose[each.colour], each.at) < _CREEP for each in arrived)


def fell_in(was: YanoReading, now: YanoReading) -> bool:
    """Whether one of several spheres has gone from a lip into its hole, and all the others lie as they did."""
    arrived = absent_from(was.spheres, now.spheres)
    alone = len(arrived) == 1 and len(now.spheres) == len(was.spheres) > 2
    return alone and arrived[0].hole is not None and crept(was, arrived)


def uncovered(before: YanoReading, arrived: Collection[Sighting]) -> bool:
    """Whether a sphere that was missed has turned up in a hole that could have been hiding it."""
    return any(each.hole and each.colour in before.doubts.get(each.hole, ()) for each in arrived)


def may_be_rolled_again(throw: OpenThrow, gone: Collection[Sighting]) -> bool:
    """Whether all that has left a throw lay so near the line that the players may have taken it for outside."""
    near = all(each.hole is None and each.depth <= _NEAR_THE_LINE for each in gone)
    return throw.wanted.rerolls and near and 0 < len(gone) < len(inside(throw.reading.spheres))


def is_replaced(throw: OpenThrow, gone: Collection[Sighting], arrived: Collection[Sighting]) -> bool:
    """Whether more of a throw has left its place than a re-roll is likely to move."""
    lay = inside(throw.reading.spheres)
    if throw.slight or 3 * len(gone) <= 2 * len(lay):
        return False
    none_to_roll_again = throw.wanted.in_play <= colours(lay)
    return len(lay) > 2 or any(each.hole for each in gone) or (none_to_roll_again and not crept(throw.reading, arrived))


def may_be_a_throw(before: YanoReading, rest: Rest, spent: Collection[Sighting], wanted: ThrowExpected) -> bool:
    """With no throw open. `spent` are spheres that have been accounted for, and may only have been hidden since."""
    now = rest.reading
    if same_places(before, now):  # Only holed spheres can come to rest just where they were.
        return bool(now.spheres) and not now.strays and not now.outside and rest.disturbed and rest.rolled()
    arrived = absent_from(before.spheres, now.spheres)
    if not arrived or not rest.disturbed:
        return False
    if not absent_from(spent, arrived):  # A lone sphere often finds the same hole, and its roll is easily missed.
        alone = len(wanted.in_play) == 1 and not before.spheres and arrived[0].hole is not None
        return rest.rolled() or (alone and not rest.reached_in())
    if not inside(arrived):  # Swept to the rim or parked there, unless they were rolled over a clear field.
        return not in_the_way(before.spheres, wanted) and rest.rolled()
    if colours(inside(now.spheres)) - colours(inside(before.spheres)):
        return True
    if len(inside(now.spheres)) < len(inside(before.spheres)) and len(inside(arrived)) < 3:
        return len(now.spheres) == len(before.spheres) and rest.rolled() and len(arrived) > len(now.spheres) / 2
    filled = any(held not in (None, before.holes[hole]) for hole, held in now.holes.items())
    return (filled and len(now.spheres) >= len(before.spheres)) or rest.rolled()


@dataclass
class Gathering:
    """Tells an open throw's spheres being picked up from their being struck by a re-roll."""

    #: Those that have left from beside a hand, and when a second one did.
    taken: frozenset[Colour] = frozenset()
    since: float | None = None
    #: A sphere was still rolling when it began.
    in_mid_roll: bool = False
    #: The picture has been unreadable or frozen since the throw was last seen, so it may have been rolled again.
    unwatched: bool = False
    #: A sphere from outside the circle has been picked up, while the others lay.
    reroll_in_hand: bool = False
    #: All that lay inside has gone, but may only be hidden by the hand, or have been taken for outside.
    maybe_hidden: bool = False
    #: A re-roll is due, and only a few have gone. It can strike those while its hand hides them, so it is waited for.
    may_be_struck: bool = False

    def is_over(self, t: float) -> bool:
        return self.since is not None and t - self.since >= _PICKED_UP_S + _SCATTERED_S * self.may_be_struck

    def may_be_next_throw(self, throw: OpenThrow, now: YanoReading, arrived: Collection[Sighting]) -> bool:
        """While a re-roll was waited for: one that seemed picked up is back in a hole, or only kept ones lie still."""
        if not arrived or not self.may_be_struck or self.since is None:
            return False
        loose_left = any(each.hole is None and lies_among(each, now.spheres) for each in inside(throw.reading.spheres))
        back_holed = any(each.hole and each.colour in self.taken for each in arrived)
        return back_holed or (bool(throw.wanted.keepable) and not loose_left)

    def see(self, throw: OpenThrow, before: YanoReading, rest: Rest) -> bool:
        """Whether the throw has surely been gathered. `before` is the reading before this rest's."""
        thrown, now, lay = throw.reading, rest.reading.spheres, inside(throw.reading.spheres)
        gone = absent_from(now, lay)
        may_reroll = throw.wanted.rerolls and len(throw.wanted.in_play) > 1  # A lone one on the line is asked about.
        firm = [sphere for sphere in lay if sphere.depth > _NEAR_THE_LINE or not may_reroll]
        just_gone = colours(each for each in absent_from(now, firm) if lies_among(each, before.spheres))
        self.taken = (self.taken & colours(gone)) | (just_gone if just_gone and rest.reached_in() else set())
        rolled_in, vanished = _rolled_in(thrown, rest.reading), self.taken - colours(inside(now))
        # Where holed spheres may be kept, one loose sphere can be all that there is to gather.
        loose, away = colours(each for each in firm if each.hole is None), colours(gone) - colours(now)
        enough = len(vanished) > 1 or (vanished & away and (len(away) > 1 or (throw.wanted.keepable and loose <= away)))
        self.since = (self.since or rest.t) if enough and not rolled_in else None
        reroll_due = throw.may_go_on and may_reroll
        still_to_go = any(each.hole is None or not throw.wanted.keepable for each in inside(now))
        only_a_few = not any(each.hole for each in gone) or (self.reroll_in_hand and 2 * len(gone) < len(lay))
        self.may_be_struck = reroll_due and still_to_go and only_a_few
        if firm and not now:
            self.since = rest.t + _SCATTERED_S
            self.maybe_hidden = bool(self.taken) and self.reroll_in_hand and len(lay) == 1
            return not self.maybe_hidden and (bool(self.taken) or not self.reroll_in_hand)
        if not firm and not inside(now) and not throw.slight:
            self.maybe_hidden = True
        if vanished and not rolled_in and len(vanished) >= min(len(firm), max(3, len(firm) / 2)):
            self.since = self.since or rest.t
            return len(vanished) > 2 or not self.may_be_struck
        thrown_again = 3 * len(gone) > 2 * len(lay) and len(absent_from(thrown.spheres, now)) >= len(gone)
        return thrown_again and bool(self.taken) and (len(gone) > 4 or not rolled_in) and rest.rolled()

    def is_under_way(self, thrown: YanoReading, rest: Rest) -> bool:
        """Whether what has changed may be the gathering's doing, and so is no part of the throw."""
        now, lay = rest.reading.spheres, inside(thrown.spheres)
        if _rolled_in(thrown, rest.reading) or self.taken <= colours(inside(now)):
            return False
        rollable = [each for each in thrown.spheres if each.hole is None and each.depth <= _NEAR_THE_LINE]
        if len(now) <= len(thrown.spheres) and thrown.holes == rest.reading.holes and not absent_from(now, rollable):
            return True  # Nothing has been rolled again, so the strays are being shoved aside.
        # If every sphere is back on the table and half have not moved, the rest were struck by a re-roll.
        return not (len(now) >= len(thrown.spheres) and 2 * len(absent_from(now, lay)) <= len(lay) and rest.rolled())


def _rolled_in(thrown: YanoReading, now: YanoReading) -> bool:
    """A sphere that lies just where one of the throw did has only been given another name."""
    lay = inside(thrown.spheres)
    others = (each for each in inside(now.spheres) if each.colour not in colours(lay))
    return any(all(math.dist(each.at, was.at) >= SAME_PLACE for was in lay) for each in others)
