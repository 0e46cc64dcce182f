"""Turns the rests of a Yano table into throws. Pure: time, readings and the names of plays are passed in.

A still picture is not a throw. What makes one is the change since the last rest, and how it came about.
"""

from collections.abc import Iterator
from dataclasses import replace

from livetable.boards.open_call import OpenCall
from livetable.boards.yano.amending import CalledThrow
from livetable.boards.yano.changes import (
    QUICKEST_THROW_S,
    Gathering,
    absent_from,
    in_the_way,
    is_replaced,
    may_be_a_throw,
    only,
    uncovered,
)
from livetable.boards.yano.throw import FROZE, OpenThrow, Photographer, colours, inside, lies_among
from livetable.calls import Call, Cue, Expectation, Stage
from scorer.values.spheres import ThrowExpected
from vision.yano.reading import Sighting, YanoReading
from vision.yano.settling import Rest, same_places

CUT_SHORT = "The camera stopped before the throw was over. Does it stand?"
STILL_ROLLING = "A sphere was still rolling when they were picked up. Is this what was thrown?"
UNSEEN_GATHERING = "The camera did not see this throw picked up. Does it stand?"
MAYBE_TWO = "The spheres left their holes. Was that all one throw?"
INSIDE_ROLLED = "A sphere from inside the circle may have been rolled again. Does it stand?"
KEPT_TOO_MANY = "More spheres were left on the field than may be kept."
#: A sphere or two that lay this long before all the others came were not thrown with them.
_APART_S = 4.0
#: Players have this long to pick up or add to what is hardly a throw, or to re-roll a sphere that is on the line.
_UNDECIDED_S = 6.0


class YanoReferee:
    def __init__(self, plays: Iterator[str] | None = None) -> None:
        self._open = OpenCall(plays)
        self._wanted: ThrowExpected | None = None
        #: The last clear look, of every sphere. None until there has been one: what lay there is no throw.
        self._lying: YanoReading | None = None
        #: Spheres that are already accounted for, so that one which is hidden and seen again is nothing new.
        self._spent: tuple[Sighting, ...] = ()
        self._throw: OpenThrow | None = None
        self._arrived_at, self._gathering = 0.0, Gathering()
        #: The throw that was called last, for as long as it lies untouched.
        self._called: CalledThrow | None = None
        #: When the table last became bare.
        self._bare_at = 0.0
        self._revision = self._revision_at_rest = ""
        #: The play that was made final last, until the table has scored or dismissed it.
        self._unsettled: str | None = None
        self._unreadable: YanoReading | None = None
        self._warning: str | None = None

    @property
    def wants_another_look(self) -> bool:
        return self._throw is not None and self._throw.complete and self._unreadable is None

    @property
    def cue(self) -> Cue:
        if self._unreadable:
            return Cue.LOST if self._unreadable.trouble else Cue.BLOCKED
        if self._throw and not self._throw.complete:
            return Cue.PROVISIONAL
        if self._open or self._lying is None:
            return Cue.READING
        return Cue.CLEAR if in_the_way(self._lying.spheres, self._wanted or ThrowExpected()) else Cue.READY

    @property
    def notice(self) -> str | None:
        if self._unreadable:
            return self._unreadable.trouble
        if self._throw and (unseen := self._throw.wanted.in_play - colours(self._throw.reading.spheres)):
            return f"The camera cannot see {' or '.join(sorted(unseen))}." if len(unseen) <= 2 else None
        return self._warning

    def expect(self, expectation: Expectation, t: float) -> list[Call]:
        """Call before anything else in each frame."""
        self._wanted = expectation.wanted if isinstance(expectation.wanted, ThrowExpected) else None
        self._revision = expectation.revision
        if self._unsettled and self._unsettled == expectation.settled:  # This change of the match is no tap.
            self._unsettled, self._revision_at_rest = None, expectation.revision
        if self._open.is_settled(expectation):
            self._lying = self._lying if self._throw else None  # It was tapped in while it rolled.
            self._close()
        elif self._throw and self._wanted and self._wanted != self._throw.wanted:
            self._throw = self._throw.now_wanted(self._wanted)  # A sphere may have been given up for lost.
        if self._wanted is None:
            return self._withdraw(t)
        return self._picked_up(t) if self._gathering.is_over(t) else []

    def moved(self, t: float) -> list[Call]:
        return [self._open.call(Stage.STARTED, t)] if self._wanted and self.cue is Cue.READY else []

    def rested(self, rest: Rest, photo: Photographer = None) -> list[Call]:
        if self._throw and self._throw.may_go_on and (rest.unwatched or rest.reading.trouble):
            self._gathering.unwatched = True
        self._unreadable = rest.reading if rest.reading.blocked or rest.reading.trouble else None
        if self._unreadable:
            return [] if self._throw else self._open.withdraw(rest.t)
        before, self._lying = self._lying, rest.reading
        tapped, self._revision_at_rest = self._revision != self._revision_at_rest, self._revision
        self._bare_at = rest.t if before and before.spheres and not rest.reading.spheres else self._bare_at
        if (amendment := self._amend(before or YanoReading(), rest, photo)) is not None:
            return [*self._open.withdraw(rest.t), *amendment]
        if before is not None and (wanted := self._wanted):
            came = absent_from(before.spheres, rest.reading.spheres)
            before, rest = only(before, wanted.in_play), replace(rest, reading=only(rest.reading, wanted.in_play))
            if self._throw:
                return self._with_others(came, self._follow(self._throw, before, rest, photo))
            # Spheres that came from nowhere landed while the picture was frozen, and may have been tapped in since.
            # But a bet changes the match too, and one sphere's roll is easily missed, so that is asked about.
            maybe_tapped = tapped and bool(rest.reading.spheres) and not before.spheres
            if not maybe_tapped or len(wanted.in_play) <= 2 or rest.rolled() or rest.reached_in():
                return self._with_others(came, self._begin(wanted, before, rest, photo, maybe_tapped=maybe_tapped))
        self._spent = rest.reading.spheres
        return self._withdraw(rest.t)

    def interrupted(self, t: float) -> list[Call]:
        self._lying = self._called = None
        gathered = self._gathering.since and self._gathering.taken and not self._gathering.may_be_struck
        if self._throw is None or self._throw.slight or gathered:
            return self._picked_up(t) if self._throw else self._withdraw(t)
        return self._finalise(t, CUT_SHORT if self._throw.may_go_on else None)

    def _with_others(self, came: list[Sighting], calls: list[Call]) -> list[Call]:
        """Until the last throw counts, the game cannot say which spheres this one should have."""
        if self._throw and self._unsettled:
            others = [sphere for sphere in came if sphere.colour not in self._throw.wanted.in_play]
            if inside(others):
                self._throw = replace(self._throw, others=self._throw.others | colours(others))
        return calls

    def _amend(self, before: YanoReading, rest: Rest, photo: Photographer) -> list[Call] | None:
        """None unless this rest is still the throw that was called."""
        called = self._called
        if called is None or not called.owns(before, rest, self._bare_at):
            self._called = None
            return None
        if (amended := called.amended(rest, photo)) is None:
            return []
        self._called, self._spent = amended, amended.throw.reading.spheres
        if called.scores_as(amended.throw.reading):
            return []
        return [amended.throw.call(Stage.AMENDED, rest.t, event="amend")]

    def _begin(
        self, wanted: ThrowExpected, before: YanoReading, rest: Rest, photo: Photographer, *, maybe_tapped: bool = False
    ) -> list[Call]:
        """No throw is open. Is this one?"""
        now = rest.reading.spheres
        if not may_be_a_throw(before, rest, self._spent, wanted):
            self._warning = self._warning if now else None
            return self._withdraw(rest.t)
        left = in_the_way([sphere for sphere in now if lies_among(sphere, inside(before.spheres))], wanted)
        # Gathered and thrown again with no pause: a sphere can well land in the same hole twice.
        all_were_there = len(before.spheres) == len(now)
        jolted = 1 < len(left) == sum(sphere.hole is not None for sphere in before.spheres)  # Only strays have moved.
        by_chance = all(sphere.hole for sphere in left) and (2 * len(left) < len(now) or len(now) == 1) and not jolted
        if all_were_there and by_chance:
            left = []
        self._warning = KEPT_TOO_MANY if left and wanted.keepable else None
        thrown = frozenset(colours(absent_from(before.spheres, now) or now))
        # One sphere is easily missed as it rolls. Several are not.
        missed = len(wanted.in_play) <= 2 and not maybe_tapped and bool(absent_from(self._spent, now))
        placed = frozenset() if rest.rolled() or (missed and not rest.reached_in()) else thrown
        dropped = (len(thrown) <= 2 or bool(left)) and rest.dropped()
        throw = OpenThrow(self._open.play, wanted, (rest.reading,), photo, None, thrown, placed, tuple(left), dropped)
        self._throw, self._arrived_at = replace(throw, stalled=rest.in_mid_roll), rest.t
        return [self._throw.call(Stage.PROVISIONAL, rest.t, event="rest")]

    def _follow(self, throw: OpenThrow, before: YanoReading, rest: Rest, photo: Photographer) -> list[Call]:
        """A throw is open. Is this the same rest, a re-roll, the gathering, or already the next throw?"""
        was, now = throw.reading, rest.reading
        if throw.slight and not now.spheres:
            return self._withdraw(rest.t)
        if rest.rolled_on:
            return self._rolled_again(throw, before, rest, photo)
        gone, arrived = absent_from(now.spheres, inside(was.spheres)), absent_from(was.spheres, now.spheres)
        swapped = rest.disturbed and len(was.spheres) > 1 and was.holes != now.holes and now.sure
        wavers = not rest.disturbed and same_places(was, before) and bool(gone or inside(arrived))
        if wavers or (same_places(was, now) and not swapped):
            self._gathering = Gathering()
            return self._vote(replace(throw, stalled=throw.stalled and rest.in_mid_roll), rest, photo)
        if self._gathering.may_be_next_throw(throw, now, arrived):
            throw = replace(throw, suspicion=INSIDE_ROLLED)
        if not gone:
            self._gathering = replace(self._gathering, taken=frozenset(), since=None, maybe_hidden=False)
        if arrived and self._gathering.maybe_hidden:
            return [*self._finalise(rest.t, UNSEEN_GATHERING), *self._begin(throw.wanted, before, rest, photo)]
        self._gathering.in_mid_roll |= bool(gone) and rest.in_mid_roll and rest.reached_in()
        if gone and self._gathering.see(throw, before, rest):
            return [*self._picked_up(rest.t), *self._begin(throw.wanted, was, rest, photo)]
        if gone and self._gathering.is_under_way(was, rest):
            return []
        if not arrived:  # A sphere is in the thrower's hand, or is still rolling.
            self._gathering.reroll_in_hand |= not gone and len(now.spheres) < len(was.spheres)
            return self._vote(throw, rest, photo) if throw.complete and not gone else []
        # A frozen picture can hide a whole gathering, and then the next throw looks like a hard re-roll.
        replaced = rest.t - self._arrived_at > QUICKEST_THROW_S and is_replaced(throw, gone, arrived)
        unholed = sum(sphere.hole is not None for sphere in gone) > 1
        if replaced and throw.stalled:
            if unholed:
                return [*self._finalise(rest.t), *self._begin(throw.wanted, was, rest, photo)]
            throw = replace(throw, suspicion=FROZE)
        elif replaced:
            in_hand = self._gathering.reroll_in_hand or len(was.spheres) < len(throw.wanted.in_play)
            if throw.complete or self._gathering.unwatched or not in_hand:
                plain = throw.complete and not self._gathering.unwatched and (len(throw.looks) > 1 or rest.reached_in())
                ended = self._finalise(rest.t, None if plain else UNSEEN_GATHERING)
                return [*ended, *self._begin(throw.wanted, was, rest, photo)]
            if not rest.struck and unholed:
                throw = replace(throw, suspicion=MAYBE_TWO)
        return self._rolled_again(throw, before, rest, photo)

    def _rolled_again(self, throw: OpenThrow, before: YanoReading, rest: Rest, photo: Photographer) -> list[Call]:
        was, now = throw.reading, rest.reading
        come = colours(arrived := absent_from((*before.spheres, *was.spheres), now.spheres))
        matters = any(sphere.hole for sphere in arrived) or not inside(now.spheres)
        by_hand = matters and not (uncovered(before, arrived) and not throw.placed)
        by_hand = by_hand and not rest.rolled() and rest.reached_in()
        if throw.slight and 2 * len(come) > len(throw.wanted.in_play):  # Only now comes the throw itself.
            apart = throw.dropped or rest.t - self._arrived_at > _APART_S
            holed = (sphere for sphere in was.spheres if sphere.hole and apart)
            throw = replace(throw, left_lying=(*throw.left_lying, *holed), dropped=False)
        placed = throw.placed | come if by_hand else throw.placed - come
        earlier = () if throw.slight else (*throw.lost, *was.spheres)
        lost = tuple(sphere for sphere in earlier if sphere.hole and sphere.colour not in colours(now.spheres))
        throw = replace(throw, looks=(now,), photo=photo, thrown=throw.thrown | come, placed=placed, lost=lost)
        self._throw, self._gathering, self._arrived_at = replace(throw, stalled=rest.in_mid_roll), Gathering(), rest.t
        changed = was.holes != now.holes or was.strays != now.strays
        return [self._throw.call(Stage.PROVISIONAL, rest.t, event="rest" if changed else None)]

    def _vote(self, throw: OpenThrow, rest: Rest, photo: Photographer) -> list[Call]:
        # A reading holds the evidence of those before it, so an unsure one has no vote beside a later sure one.
        earlier = [look for look in throw.looks[-2:] if look.sure or not rest.reading.sure]
        self._throw = voted = replace(throw, looks=(*earlier, rest.reading), photo=throw.photo or photo)
        if voted.complete and voted.confirmed and rest.steady:
            if voted.slight and voted.left_lying and (voted.dropped or not voted.placed):
                return self._withdraw(rest.t)  # A sphere was dropped among those of the last throw.
            undecided = (voted.slight and not voted.left_lying) or voted.may_be_outside
            if not undecided or rest.t - self._arrived_at >= _UNDECIDED_S:
                self._throw = replace(voted, suspicion=FROZE if rest.in_mid_roll else voted.suspicion, stalled=False)
                self._called = CalledThrow(self._throw, rest.t)
                return self._finalise(rest.t)
        old, new = (each.call(Stage.PROVISIONAL, rest.t, event=None) for each in (throw, voted))
        return [new] if (old.action, old.question) != (new.action, new.question) else []

    def _picked_up(self, t: float) -> list[Call]:
        if self._throw and self._throw.slight:
            return self._withdraw(t)
        if self._gathering.unwatched:
            return self._finalise(t, UNSEEN_GATHERING)
        return self._finalise(t, STILL_ROLLING if self._gathering.in_mid_roll else None)

    def _finalise(self, t: float, suspicion: str | None = None) -> list[Call]:
        suspicion = suspicion or (FROZE if self._throw and self._throw.stalled else None)
        calls = [self._throw.call(Stage.FINAL, t, event="throw", suspicion=suspicion)] if self._throw else []
        self._unsettled = self._throw.play if self._throw else self._unsettled
        self._close()
        return calls

    def _close(self) -> None:
        self._spent, self._throw = (self._throw.reading.spheres if self._throw else self._spent), None
        self._gathering = Gathering()
        self._open.close()

    def _withdraw(self, t: float) -> list[Call]:
        calls = self._open.withdraw(t)
        self._close()
        return calls
