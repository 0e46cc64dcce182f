"""A Tablero board at true size, and a page that shows the setup and the winning shapes."""

from collections.abc import Mapping, Sequence

from reportlab.lib.colors import HexColor, white
from reportlab.pdfgen.canvas import Canvas

from calibration.kits.cards import RUST, Card, add_instructions
from calibration.kits.kit import Kit
from calibration.kits.paper import Tiling
from scorer.values.squares import FILES, SETUP, SIZE, SQUARES, Position, Square, coordinates

BORDER_MM = 14.0
#: Both are pale and neither is amber, so that lager and stout show against every square.
_LIGHT, _DARK = HexColor("#f7f5ef"), HexColor("#a9c2bd")
_INK = HexColor("#23312f")


def board_side_mm(square_mm: float) -> float:
    return SIZE * square_mm + 2 * BORDER_MM


def add_board(kit: Kit, square_mm: float) -> Tiling:
    side_mm = board_side_mm(square_mm)
    return kit.poster("The board", side_mm, side_mm, lambda canvas: _draw_board(canvas, square_mm))


def add_steps(kit: Kit, square_mm: float) -> None:
    steps = [
        "Trim the board's pages along their dashed lines, and glue them in order onto stiff card or plywood.",
        "Cover it with matt clear film or varnish, since there will be spills. Gloss would dazzle the camera.",
        f"Find seven alike clear shot glasses, no more than {square_mm - 5:g} mm across, two dice and two bottles.",
        "Fix the camera at an end or a side, looking down at 45 to 70 degrees, with room round the board for dice.",
        "Turn the board so that rank 1 is nearest the camera, or on the left of its picture.",
        "Calibrate from two pictures: the bare board, then the setup with six glasses half full.",
    ]
    lead = f"The board is {board_side_mm(square_mm):g} mm across, with squares of {square_mm:g} mm."
    add_instructions(kit, Card("Making a Tablero board", lead, steps, numbered=True))


def add_shapes(kit: Kit, shapes: Mapping[str, Sequence[Square]]) -> None:
    diagrams = {"The setup: the white glass is empty": SETUP}
    diagrams |= {f"Wins: a {name}": Position.of(squares, ()) for name, squares in shapes.items()}
    width, height = kit.window_mm[0] / 2, kit.window_mm[1] / 3
    square_mm = (height - 16) / SIZE
    with kit.page("The setup and the winning shapes") as canvas:
        for n, (caption, position) in enumerate(diagrams.items()):
            canvas.saveState()
            canvas.translate(n % 2 * width + (width - SIZE * square_mm) / 2, (2 - n // 2) * height + 2)
            _draw_diagram(canvas, square_mm, caption, position)
            canvas.restoreState()
        canvas.setFont("Helvetica", 4.5)
        for n, line in enumerate(("A shape counts wherever it fits,", "and whichever way it points.")):
            canvas.drawCentredString(1.5 * width, height / 2 - 6 * n, line)


def _draw_board(canvas: Canvas, square_mm: float) -> None:
    """Nothing is printed on the squares, where the camera would have to look past it."""
    canvas.translate(BORDER_MM, BORDER_MM)
    _draw_squares(canvas, square_mm)
    canvas.setFillColor(_INK)
    canvas.setFont("Helvetica-Bold", 6)
    across_mm = SIZE * square_mm
    for turned in (False, True):
        for n in range(SIZE):
            along_mm, index = (n + 0.5) * square_mm, SIZE - 1 - n if turned else n
            canvas.drawCentredString(along_mm, -9, FILES[index])
            canvas.drawCentredString(-BORDER_MM / 2, along_mm - 2, str(index + 1))
        canvas.translate(across_mm, across_mm)
        canvas.rotate(180)


def _draw_squares(canvas: Canvas, square_mm: float) -> None:
    canvas.setStrokeColor(_INK)
    canvas.setLineWidth(square_mm / 60)
    for file, rank in map(coordinates, SQUARES):
        canvas.setFillColor(_LIGHT if (file + rank) % 2 else _DARK)
        canvas.rect(file * square_mm, rank * square_mm, square_mm, square_mm, stroke=0, fill=1)
    lines = [n * square_mm for n in range(SIZE + 1)]
    canvas.setLineCap(2)
    canvas.grid(lines, lines)


def _draw_diagram(canvas: Canvas, square_mm: float, caption: str, position: Position) -> None:
    _draw_squares(canvas, square_mm)
    for square in sorted(position.squares):
        file, rank = coordinates(square)
        canvas.setFillColor(RUST if square in position.full else white)
        canvas.circle((file + 0.5) * square_mm, (rank + 0.5) * square_mm, 0.36 * square_mm, fill=1)
    canvas.setFillColor(_INK)
    canvas.setFont("Helvetica-Bold", 4)
    canvas.drawString(0, SIZE * square_mm + 3, caption)
