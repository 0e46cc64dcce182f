"""What the pages need to draw a game of Tri-bones and to ask for its plays."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from scorer.actions import Line
from scorer.tri_bones.laying import open_cells, plays, unlaid
from scorer.tri_bones.lines import tile_line
from scorer.values.tiles import KORAYA, ORIGIN, REMUSIAN, Cell, Kind, Layout, Side, Sides, kind_of
from scorer.values.tri_bones_set import FACES, SYMBOLS
from scorer.values.tri_bones_symbols import DRAWINGS, Symbol

Pick: TypeAlias = Callable[[Sequence[Any]], Any]
#: How many edges above its centre a cell's top is, by whether it points up.
_TO_TOP = {True: 3**-0.5, False: 3**-0.5 / 2}


@dataclass(frozen=True)
class LayoutView:
    layout: Layout
    bag: int
    #: How many tiles of each kind are on the table.
    laid: Mapping[Kind, int]
    #: False for a carved set, whose tiles are only counted.
    drawn: bool
    #: The tiles of this turn, or else the latest.
    fresh: tuple[Cell, ...] = ()
    #: More tiles may be laid, so the open edges matter.
    growing: bool = True
    #: A tile that the rules will not take.
    refused: tuple[Cell, Sides] | None = None

    @property
    def open(self) -> dict[Cell, dict[Side, str]]:
        """The cells that can take a tile, with the symbols that it would meet."""
        return open_cells(self.layout) if self.growing else {}

    @property
    def drawings(self) -> Mapping[str, Symbol]:
        return DRAWINGS

    def box(self, least_width: float, least_height: float, open_share: float) -> tuple[float, float, float, float]:
        """Left, top, width and height in tile edges, with y downwards. Open cells count at this share of their size."""
        whole = [ORIGIN, *self.layout, *(self.refused[:1] if self.refused else ())]
        cells = dict.fromkeys(self.open, open_share) | dict.fromkeys(whole, 1.0)
        left = min(cell.centre[0] - share / 2 for cell, share in cells.items())
        right = max(cell.centre[0] + share / 2 for cell, share in cells.items())
        top = max(cell.centre[1] + share * _TO_TOP[cell.points_up] for cell, share in cells.items())
        bottom = min(cell.centre[1] - share * _TO_TOP[not cell.points_up] for cell, share in cells.items())
        width, height = max(right - left + 0.2, least_width), max(top - bottom + 0.2, least_height)
        return (left + right - width) / 2, -(top + bottom + height) / 2, width, height


@dataclass(frozen=True)
class TileWanted:
    """The data of the prompts for the first tile and for each one after it."""

    layout: Layout
    beads: int

    @property
    def symbols(self) -> tuple[str, ...]:
        """The printed set's, and any others that this match has used."""
        used = (symbol for sides in self.layout.values() for symbol in sides if symbol not in (KORAYA, REMUSIAN))
        return (*dict.fromkeys([*SYMBOLS, *used]), KORAYA, REMUSIAN)

    def example(self, pick: Pick) -> Line | None:
        if not self.layout:
            return tile_line({}, ORIGIN, Sides(*pick(FACES)))
        koraya_free = all(sides.kind is not Kind.KORAYA for sides in self.layout.values())
        faces = [face for face in unlaid(self.layout, FACES) if koraya_free or kind_of(face) is not Kind.KORAYA]
        options = plays(self.layout, [pick(faces) for _ in range(5)], self.beads) if faces else []
        return tile_line(self.layout, *pick(options)[1:]) if options else None


@dataclass(frozen=True)
class KindWanted:
    """With a carved set, the kinds of tile that may be put down now."""

    verb: str
    kinds: tuple[Kind, ...]

    def example(self, pick: Pick) -> Line | None:
        return {"do": self.verb, "kind": str(pick((*self.kinds, Kind.PLAIN, Kind.PLAIN)))}


@dataclass(frozen=True)
class RevealWanted:
    """The players who still hold tiles, and how many."""

    hands: Mapping[str, int]

    def example(self, pick: Pick) -> Line | None:
        return {"do": "reveal", "remusians": {name: pick((0, 0, 0, 1)) for name in self.hands}}
