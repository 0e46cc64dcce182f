"""Lets the host calibrate from a browser."""

from collections.abc import Iterator
from contextlib import contextmanager

from livetable.setup.wizard import Wizard
from livetable.views import WALL
from livetable.watching import Watching
from tableside.wiring import Wiring


@contextmanager
def service(wiring: Wiring) -> Iterator[None]:
    if watching := wiring.site.find(Watching):  # The demo has no camera to offer.
        wizard = Wizard(
            wiring.mounts, watching, lambda: wiring.table.snapshot(WALL).may_see_table, wiring.settings.lens
        )
        wiring.site.provide(wizard)
    yield
