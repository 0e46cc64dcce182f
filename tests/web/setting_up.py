"""An owner's thumb on the set-up pages."""

from contextlib import contextmanager

import numpy as np

ON_SCREEN = """([x, y]) => {
    const at = new DOMPoint(x, y).matrixTransform(document.getElementById("stage").getScreenCTM());
    return [at.x, at.y];
}"""


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.tap()


def arrive(screens, server, **options):
    """From the first page of a table that has never been calibrated."""
    page = screens.stranger(server, has_touch=True, **options)
    press(page, "Set up the table")
    page.get_by_label("PIN").fill(server.pin)
    press(page, "Continue")
    page.get_by_role("heading", name="Yano").wait_for()
    return page


class Thumb:
    """Real touches, at places given in the photo's pixels."""

    def __init__(self, page):
        page.wait_for_selector("#prompt:not(:empty)")
        self._page, self._session = page, page.context.new_cdp_session(page)
        self.at = None

    def tap(self, place):
        with self.dragging(place, place):
            pass

    @contextmanager
    def dragging(self, start, end):
        start, self.at = (self._page.evaluate(ON_SCREEN, [float(x), float(y)]) for x, y in (start, end))
        self._touch("touchStart", start)
        if start != self.at:
            self._touch("touchMove", np.add(start, 30))  # A browser holds back the first few pixels of a move.
            self._touch("touchMove", self.at)
        yield
        if start != self.at:
            self._hold_still()
        self._touch("touchEnd")

    def _hold_still(self):
        """A finger that lifts while moving is a fling, and the browser spends the next tap on stopping it."""
        self._page.wait_for_timeout(300)

    def spread(self):
        """Two fingers zoom in on the middle."""
        stage = self._page.locator("#stage")
        box, before = stage.bounding_box(), stage.get_attribute("viewBox")
        middle = np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])
        for kind, apart in (("touchStart", 30), ("touchMove", 70)):
            self._touch(kind, middle - apart, middle + apart)
        self._hold_still()
        self._touch("touchEnd")
        self._page.wait_for_selector(f'#stage:not([viewBox="{before}"])')

    def places(self):
        return [mark.get_attribute("transform").partition("scale")[0] for mark in self._page.locator(".mark").all()]

    def _touch(self, kind, *points):
        touches = [{"x": float(x), "y": float(y), "id": finger} for finger, (x, y) in enumerate(points)]
        self._session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
