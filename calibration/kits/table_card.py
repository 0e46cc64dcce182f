"""The card that stands on the table and tells players how to join."""

import segno
from reportlab.pdfgen.canvas import Canvas

from calibration.kits.cards import Card, cutting_line, draw_card
from calibration.kits.kit import Kit

_CODE_MM = 52.0
_STEPS = (
    "Put your phone on the bar's Wi-Fi.",
    "Scan the code on the wall screen. There is no app and no account.",
    "Pick a game and say who is playing.",
    "Play. The wall keeps the score and says what comes next.",
    "A wrong call? Fix it or undo it on your phone.",
)


def add_table_card(kit: Kit, title: str, address: str | None = None) -> None:
    """One page that folds into a tent. The code to join changes every night, so only the address can be printed."""
    width, height = kit.window_mm
    note = f"No wall screen in sight? This card's code opens {address}; ask for tonight's code." if address else ""
    card = Card(title, "The screen keeps the score and teaches the rules.", _STEPS, note, numbered=True)
    with kit.page("Table card: cut out, and fold across the middle") as canvas:
        for _ in range(2):
            cutting_line(canvas, (0, 0, width, height / 2))
            draw_card(canvas, card, (4, 4, width - 8 - (_CODE_MM if address else 0), height / 2 - 12), type_mm=6.5)
            if address:
                _draw_code(canvas, address, width - _CODE_MM - 6, height / 4 - _CODE_MM / 2)
            canvas.translate(width, height)
            canvas.rotate(180)


def _draw_code(canvas: Canvas, text: str, x: float, y: float) -> None:
    rows = segno.make_qr(text).matrix
    module_mm = _CODE_MM / (len(rows) + 4)
    squares = canvas.beginPath()  # One path, so that no hairline shows between neighbours.
    for row, darks in enumerate(reversed(rows), 2):
        for column, dark in enumerate(darks, 2):
            if dark:
                squares.rect(x + column * module_mm, y + row * module_mm, module_mm, module_mm)
    canvas.setFillGray(0)
    canvas.drawPath(squares, stroke=0, fill=1)
