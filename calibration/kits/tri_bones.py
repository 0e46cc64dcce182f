"""A Tri-bones set at true size, in rows of three that share their cutting lines."""

from collections.abc import Iterable

import numpy as np
from reportlab.lib.colors import HexColor
from reportlab.pdfgen.canvas import Canvas

from calibration.kits.cards import RUST, Card, draw_card
from calibration.kits.kit import Kit
from calibration.tri_bones.design import CORNERS_MM, EDGE_MM, INRADIUS_MM, Shape, arch_shapes, tile_shapes
from scorer.values.tiles import KORAYA, REMUSIAN
from scorer.values.tri_bones_set import FACES, SYMBOLS

ROWS = 3
TILES_A_PAGE = 3 * ROWS
_ROW_MM = 3 * INRADIUS_MM
_FAINT = HexColor("#a8997a")
#: Each cutting line runs on past the tiles, to lay a ruler against.
_OVERRUN_MM = 4
_CAPTIONS = {KORAYA: "Koraya: wild", REMUSIAN: "Remusian: dead"}


def place_on_page(number: int, window_mm: tuple[float, float]) -> tuple[float, float, bool]:
    """A tile's centre in the page's window, with y upwards, and whether it is printed upside down."""
    row, column = divmod(number % TILES_A_PAGE, 3)
    inverted = (row + column) % 2 == 1
    top = (window_mm[1] + ROWS * _ROW_MM) / 2 - row * _ROW_MM
    return window_mm[0] / 2 + (column - 1) * EDGE_MM / 2, top - INRADIUS_MM * (1 if inverted else 2), inverted


def add_steps(kit: Kit, tiles: int) -> None:
    remusians = sum(REMUSIAN in face for face in FACES[:tiles])
    counted = "one Remusian" if remusians == 1 else f"{remusians} Remusians"
    steps = [
        "Print on one side only, so that the backs stay plain. Use matt paper: gloss dazzles the camera.",
        "Glue the sheets onto plain, stiff card, so that no symbol shows through from behind.",
        "Cut along the grey lines with a knife and a steel rule, and keep the tiles in a bag.",
        "Leave the black diamonds clean. They tell the camera which tile is which.",
        "Hang the camera over the table, leaning 30 degrees at most, and calibrate from one photo of the bare table.",
        f"Start the game with the number of tiles set to {tiles}. To grow the set later, print a larger one and "
        "add its higher numbers.",
    ]
    lead = f"{tiles} tiles, {EDGE_MM:g} mm along each edge. They include the Koraya and {counted}."
    width, height = kit.window_mm
    with kit.page("Making a Tri-bones set") as canvas:
        below = draw_card(
            canvas, Card("Making a Tri-bones set", lead, steps, numbered=True), (0, 0, width, height), 4.2
        )
        for n, name in enumerate((*SYMBOLS, KORAYA, REMUSIAN)):
            _draw_legend(canvas, name, width * (n % 4 + 0.5) / 4, below - 42 - 47 * (n // 4))


def add_tiles(kit: Kit, tiles: int) -> None:
    for first in range(0, tiles, TILES_A_PAGE):
        numbers = range(first, min(tiles, first + TILES_A_PAGE))
        caption = f"Tiles {first + 1} to {numbers[-1] + 1}" if len(numbers) > 1 else f"Tile {first + 1}"
        with kit.page(f"{caption} of {tiles}") as canvas:
            for number in numbers:
                x, y, inverted = place_on_page(number, kit.window_mm)
                canvas.saveState()
                canvas.translate(x, y)
                canvas.rotate(180 * inverted)
                _draw_face(canvas, number)
                _draw_cutting_lines(canvas)
                canvas.restoreState()


def _draw_face(canvas: Canvas, number: int) -> None:
    _draw_shapes(canvas, tile_shapes(number))
    canvas.setFillColor(_FAINT)
    canvas.setFont("Times-Bold", 2.8)
    canvas.drawCentredString(0, 40.2, str(number + 1))


def _draw_cutting_lines(canvas: Canvas) -> None:
    canvas.setStrokeGray(0.55)
    canvas.setLineWidth(0.15)
    corners = CORNERS_MM * (1, -1)
    for start, end in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        beyond = (end - start) * _OVERRUN_MM / EDGE_MM
        canvas.line(*(start - beyond), *(end + beyond))


def _draw_legend(canvas: Canvas, name: str, x: float, y: float) -> None:
    canvas.saveState()
    canvas.translate(x, y)
    canvas.setFillColor(RUST)
    canvas.setFont("Times-Bold", 4.6)
    canvas.drawCentredString(0, -6, _CAPTIONS.get(name, name.title()))
    canvas.scale(1.4, 1.4)
    canvas.translate(0, INRADIUS_MM)
    _draw_shapes(canvas, arch_shapes(name, side=2))
    canvas.restoreState()


def _draw_shapes(canvas: Canvas, shapes: Iterable[Shape]) -> None:
    canvas.setLineCap(1)
    canvas.setLineJoin(1)
    for shape in shapes:
        first, *rest = (shape.points * (1, -1)).round(2).tolist()
        path = canvas.beginPath()
        path.moveTo(*first)
        for point in rest:
            path.lineTo(*point)
        canvas.setFillColor(HexColor(shape.colour))
        canvas.setStrokeColor(HexColor(shape.colour))
        canvas.setLineWidth(shape.width_mm)
        canvas.drawPath(path, stroke=int(shape.width_mm > 0), fill=int(shape.width_mm == 0))
