"""Lets the health page, and `tableside doctor`, ask the running server about itself."""

from collections.abc import Iterator
from contextlib import contextmanager

from livetable.checkup.findings import Checkup
from tableside import folder
from tableside.wiring import Wiring


@contextmanager
def service(wiring: Wiring) -> Iterator[None]:
    from tableside.doctor import examine_server

    wiring.site.provide(Checkup(lambda: list(examine_server(wiring))))
    with folder.advertising(wiring.data, wiring.settings.host, wiring.port):
        yield
