"""Watches the demo's virtual table, and sets its players going."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from livetable.stations import Supplied
from livetable.watching import Watching
from tableside.wiring import Wiring
from web.routes.camera import CameraView
from web.routes.demo import Demo


@contextmanager
def service(wiring: Wiring) -> Iterator[None]:
    if not wiring.demo:
        yield
        return
    from tableside.demo.director import Director  # It draws with OpenCV, which a table of taps never loads.

    director = Director(wiring.table)
    watching = Watching(wiring.table, Supplied(director.mount, director.source))
    wiring.site.provide(CameraView(watching.view_jpeg))
    wiring.site.provide(Demo(director.roll, director.resume, lambda: director.automatic, director.play))
    with ExitStack() as stack:
        watching.start()
        stack.callback(watching.stop)
        director.start()
        stack.callback(director.stop)
        yield
