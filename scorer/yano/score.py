"""The score of a throw under the house rules, with its arithmetic, and every score that can be made."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from scorer.options import Option, Options
from scorer.values.spheres import CENTRE, HOLES, RING, SPHERES, VALUES, Colour
from scorer.wording import counted
from scorer.yano.field import Term
from scorer.yano.throws import Throw

SCORE_OPTIONS = (
    Option("black", "The black sphere is worth", "null", {"null": "Nothing", "free": "Its hole's value"}, rare=True),
    Option(
        "white",
        "The white sphere",
        "ten",
        {"ten": "Is worth 10", "multiplier": "Multiplies its hole by 10, or from the centre the ring by 100"},
        rare=True,
    ),
    Option(
        "centre",
        "A sphere in the centre",
        "none",
        {"none": "Counts like any other", "multiply": "Multiplies the ring", "boost": "Boosts the hole of its colour"},
        rare=True,
    ),
    Option("boost", "Times that a boosted hole counts", 2, rare=True),
    Option("vacant_penalty", "Penalty for each vacant hole", 0, least=0, rare=True),
    Option("stray_penalty", "Penalty for each stray sphere", 0, least=0, rare=True),
)


@dataclass(frozen=True, slots=True)
class Sum:
    total: int
    terms: tuple[Term, ...] = ()


def where(hole: Colour, sphere: Colour) -> str:
    place = "the centre" if hole is CENTRE else "its own hole" if hole is sphere else hole.value
    return f"{sphere.title()} in {place}"


@dataclass(frozen=True)
class Scoring:
    black: str = "null"
    white: str = "ten"
    centre: str = "none"
    boost: int = 2
    vacant_penalty: int = 0
    stray_penalty: int = 0

    @classmethod
    def of(cls, options: Options) -> "Scoring":
        words = (str(options["black"]), str(options["white"]), str(options["centre"]))
        return cls(*words, options.number("boost"), options.number("vacant_penalty"), options.number("stray_penalty"))

    def worth(self, hole: Colour, sphere: Colour) -> tuple[int, str]:
        """What one holed sphere is worth, and why if that is not its plain value."""
        if sphere is Colour.BLACK and self.black == "free":
            return VALUES[hole], ", as its hole"
        if sphere is Colour.WHITE and self.white == "multiplier" and hole is not CENTRE:
            return 10 * VALUES[hole], f", 10 × {VALUES[hole]}"
        return (2 * VALUES[sphere], ", doubled") if sphere is hole else (VALUES[sphere], "")

    def ring_factor(self, centre: Colour | None) -> int | None:
        """What the sphere in the centre multiplies the ring by, in place of being counted."""
        if centre is Colour.WHITE and self.white == "multiplier":
            return 100
        if self.centre == "multiply" and centre is not None and centre is not Colour.BLACK:
            return VALUES[centre]
        return None

    def times_counted(self, centre: Colour | None) -> Mapping[Colour, int]:
        if (factor := self.ring_factor(centre)) is not None:
            return {CENTRE: 0} | dict.fromkeys(RING, factor)
        return {hole: self.boost if self.centre == "boost" and hole is centre and hole in RING else 1 for hole in HOLES}

    def term(self, hole: Colour, sphere: Colour, times: int = 1) -> Term:
        worth, why = self.worth(hole, sphere)
        boosted = f", boosted × {times}" if times != 1 else ""
        return Term(where(hole, sphere) + why + boosted, str(worth * times), hole, sphere)

    def score(self, throw: Throw, penalty_sign: int = -1) -> Sum:
        centre = throw.holes.get(CENTRE)
        times, factor = self.times_counted(centre), self.ring_factor(centre)
        total = sum(times[hole] * self.worth(hole, sphere)[0] for hole, sphere in throw.holes.items())
        if centre is not None and factor is not None:
            terms = [self.term(hole, sphere) for hole, sphere in throw.holes.items() if hole is not CENTRE]
            terms.append(Term(f"{where(CENTRE, centre)} multiplies the ring", f"× {factor}", CENTRE, centre))
        else:
            terms = [self.term(hole, sphere, times[hole]) for hole, sphere in throw.holes.items()]
        for count, each, what in (
            (len(HOLES) - len(throw.holes), self.vacant_penalty, "vacant hole"),
            (len(throw.strays), self.stray_penalty, "stray"),
        ):
            if penalty := penalty_sign * count * each:
                total += penalty
                terms.append(Term(f"{counted(count, what)} at {each}", f"{penalty:+}".replace("-", "−")))
        return Sum(total, tuple(terms))


def plain_sum(throw: Throw, holes: Iterable[Colour]) -> Sum:
    """Some filled holes, with no house rules."""
    plain, pairs = Scoring(), [(hole, throw.holes[hole]) for hole in holes]
    return Sum(sum(plain.worth(*pair)[0] for pair in pairs), tuple(plain.term(*pair) for pair in pairs))


@lru_cache(maxsize=8)
def possible_scores(scoring: Scoring) -> tuple[int, ...]:
    """Ascending. Filling hole after hole and keeping only the distinct sums spares trying 394,353 fields."""
    scores: set[int] = set()
    for centre in (None, *SPHERES):
        times = scoring.times_counted(centre)
        start = 0 if centre is None else times[CENTRE] * scoring.worth(CENTRE, centre)[0]
        sums = {frozenset(() if centre is None else (centre,)): {start}}
        for hole in RING:
            worths = {sphere: times[hole] * scoring.worth(hole, sphere)[0] for sphere in SPHERES}
            sums = _with_another_hole(sums, worths)
        by_count: dict[int, set[int]] = defaultdict(set)
        for holed, totals in sums.items():
            by_count[len(holed)] |= totals
        for count, totals in by_count.items():
            for strays in range(len(SPHERES) - count + 1):
                penalty = (len(HOLES) - count) * scoring.vacant_penalty + strays * scoring.stray_penalty
                scores.update(total - penalty for total in totals)
    return tuple(sorted(scores))


def _with_another_hole(
    sums: Mapping[frozenset[Colour], set[int]], worths: Mapping[Colour, int]
) -> dict[frozenset[Colour], set[int]]:
    grown: dict[frozenset[Colour], set[int]] = defaultdict(set)
    for holed, totals in sums.items():
        grown[holed] |= totals
        for sphere in worths.keys() - holed:
            grown[holed | {sphere}].update(total + worths[sphere] for total in totals)
    return grown
