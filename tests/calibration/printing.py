"""A kit as it comes off the printer, and its tiles as a person joins them."""

from contextlib import closing

import numpy as np
import pypdfium2

from calibration.kits.paper import FOOT_MM, MARGIN_MM


def page_texts(pdf):
    with closing(pypdfium2.PdfDocument(pdf)) as document:
        return [" ".join(page.get_textpage().get_text_bounded().split()) for page in document]


def rasterise(pdf, page, px_per_mm):
    """One page, counted from 0, in OpenCV's colours."""
    with closing(pypdfium2.PdfDocument(pdf)) as document:
        scale = px_per_mm * 25.4 / 72 * (1 - 1e-6)  # The size is rounded up, which would stretch the page a pixel.
        return document[page].render(scale=scale).to_numpy()[..., :3].copy()


def joined(pdf, first_page, tiling, size_mm, px_per_mm):
    """A poster of that size: each page is trimmed to its window and laid over the ones before."""
    across, down = (round(length * px_per_mm) for length in tiling.window_mm)
    width, height = (round(length * px_per_mm) for length in size_mm)
    left, top = round(MARGIN_MM * px_per_mm), round((tiling.page_mm[1] - FOOT_MM) * px_per_mm) - down
    table = np.zeros((height + 2 * down, width + 2 * across, 3), np.uint8)
    for n, tile in enumerate(tiling.tiles):
        x, y = across + round(tile.x_mm * px_per_mm), height - round(tile.y_mm * px_per_mm)
        page = rasterise(pdf, first_page + n, px_per_mm)
        table[y : y + down, x : x + across] = page[top : top + down, left : left + across]
    return table[down : down + height, across : across + width]
