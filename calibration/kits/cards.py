"""Text in a kit: a page of instructions, and cards to cut out."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from reportlab.lib.colors import HexColor
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph

from calibration.kits.kit import Kit

RUST = HexColor("#a63d17")
_PADDING_MM = 6.0


@dataclass(frozen=True)
class Card:
    """Plain text: nothing in it is taken for markup."""

    title: str
    lead: str = ""
    points: Sequence[str] = ()
    small_print: str = ""
    numbered: bool = False


def add_instructions(kit: Kit, card: Card) -> None:
    with kit.page(card.title) as canvas:
        draw_card(canvas, card, (0, 0, *kit.window_mm), type_mm=4.2)


def add_cards(kit: Kit, caption: str, cards: Sequence[Card], columns: int = 2, rows: int = 2) -> None:
    width, height = kit.window_mm[0] / columns, kit.window_mm[1] / rows
    for first in range(0, len(cards), columns * rows):
        with kit.page(caption) as canvas:
            for n, card in enumerate(cards[first : first + columns * rows]):
                box = (n % columns * width, (rows - 1 - n // columns) * height, width, height)
                cutting_line(canvas, box)
                draw_card(canvas, card, box)


def cutting_line(canvas: Canvas, box: tuple[float, float, float, float]) -> None:
    canvas.saveState()
    canvas.setStrokeGray(0.7)
    canvas.rect(*box)
    canvas.restoreState()


def draw_card(canvas: Canvas, card: Card, box: tuple[float, float, float, float], type_mm: float = 3.9) -> float:
    """Set the card from the top of a box (x, y, width, height), as large as fits. Gives the y where it ends."""
    x, y, width, height = box
    while True:
        paragraphs = _paragraphs(card, type_mm)
        heights = [each.wrap(width - 2 * _PADDING_MM, height)[1] + type_mm / 2 for each in paragraphs]
        if sum(heights) <= height - 2 * _PADDING_MM:
            break
        type_mm *= 0.96
    top = y + height - _PADDING_MM
    for paragraph, tall in zip(paragraphs, heights, strict=True):
        top -= tall
        paragraph.drawOn(canvas, x + _PADDING_MM, top + type_mm / 2)
    return top


def _paragraphs(card: Card, type_mm: float) -> list[Paragraph]:
    def style(font: str, scale: float = 1) -> ParagraphStyle:
        size = type_mm * scale
        return ParagraphStyle(font, fontName=font, fontSize=size, leading=size * 1.25, bulletFontSize=size)

    title, point = style("Times-Bold", 1.9), style("Helvetica")
    title.textColor = point.bulletColor = RUST
    point.leftIndent = type_mm * (1.8 if card.numbered else 1)
    paragraphs = [Paragraph(escape(card.title), title), Paragraph(escape(card.lead), style("Times-Italic", 1.15))]
    for n, text in enumerate(card.points, 1):
        paragraphs.append(Paragraph(escape(text), point, bulletText=f"{n}." if card.numbered else "•"))
    return [*paragraphs, Paragraph(escape(card.small_print), style("Helvetica", 0.75))]
