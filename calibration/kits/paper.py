"""Paper, and how a drawing larger than a sheet is spread over several. All lengths are millimetres."""

import math
from dataclasses import dataclass

#: Width and height. "sheet" puts each large drawing on one page of its own size, for a print shop, and the rest on A4.
PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4), "sheet": (210.0, 297.0)}
#: Home printers leave up to 6 mm blank, and the marks for trimming need the rest.
MARGIN_MM = 10.0
#: The bottom margin, which holds the scale bar and the credit.
FOOT_MM = 24.0
OVERLAP_MM = 10.0


@dataclass(frozen=True)
class Tile:
    row: int
    column: int
    #: Where the lower left corner of this page's window lies in the drawing.
    x_mm: float
    y_mm: float

    @property
    def name(self) -> str:
        return f"row {self.row + 1}, column {self.column + 1}"


@dataclass(frozen=True)
class Tiling:
    page_mm: tuple[float, float]
    rows: int
    columns: int
    #: From the top left, row by row. Each lies over the one to its left and the one above.
    tiles: tuple[Tile, ...]

    @property
    def window_mm(self) -> tuple[float, float]:
        return window_of(self.page_mm)


def window_of(page_mm: tuple[float, float]) -> tuple[float, float]:
    """The part of a page that is drawn on. Its lower left corner is at (MARGIN_MM, FOOT_MM)."""
    return page_mm[0] - 2 * MARGIN_MM, page_mm[1] - MARGIN_MM - FOOT_MM


def tile(width_mm: float, height_mm: float, paper: str) -> Tiling:
    """Upright or sideways, whichever takes fewer pages, with the drawing centred on them."""
    upright = PAPERS[paper]
    if paper == "sheet":
        page = (max(upright[0], width_mm + 2 * MARGIN_MM), height_mm + MARGIN_MM + FOOT_MM)
        return _tile_on(page, width_mm, height_mm)
    choices = (_tile_on(page, width_mm, height_mm) for page in (upright, (upright[1], upright[0])))
    return min(choices, key=lambda tiling: len(tiling.tiles))


def _tile_on(page_mm: tuple[float, float], width_mm: float, height_mm: float) -> Tiling:
    across, down = window_of(page_mm)
    xs, ys = _starts(width_mm, across), _starts(height_mm, down)[::-1]
    tiles = tuple(Tile(row, column, x, y) for row, y in enumerate(ys) for column, x in enumerate(xs))
    return Tiling(page_mm, len(ys), len(xs), tiles)


def _starts(length_mm: float, window_mm: float) -> list[float]:
    step_mm = window_mm - OVERLAP_MM
    count = max(1, math.ceil((length_mm - OVERLAP_MM) / step_mm - 1e-9))
    spare_mm = count * step_mm + OVERLAP_MM - length_mm
    return [n * step_mm - spare_mm / 2 for n in range(count)]
