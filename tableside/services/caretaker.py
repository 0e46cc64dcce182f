"""Expires photos and makes backups."""

from collections.abc import Iterator
from contextlib import contextmanager

from livetable.caretaker import Caretaker
from tableside.wiring import Wiring


@contextmanager
def service(wiring: Wiring) -> Iterator[None]:
    limits = wiring.settings.photo_days, wiring.settings.photo_megabytes
    caretaker = Caretaker(wiring.table, wiring.mounts, *limits, wiring.site.streams.changed)
    wiring.site.provide(caretaker)
    caretaker.start()
    try:
        yield
    finally:
        caretaker.stop()
