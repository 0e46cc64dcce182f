"""Watches the real table."""

from collections.abc import Iterator
from contextlib import contextmanager

from livetable.sensors.fusion import FusedScoreboard
from livetable.watching import Watching
from tableside.wiring import Wiring
from web.routes.camera import CameraView


@contextmanager
def service(wiring: Wiring) -> Iterator[None]:
    if wiring.demo:
        yield
        return
    scoreboard = FusedScoreboard(wiring.table)
    watching = Watching(scoreboard, wiring.mounts)
    for part in (scoreboard, watching, CameraView(watching.view_jpeg)):
        wiring.site.provide(part)
    watching.start()
    try:
        yield
    finally:
        watching.stop()
