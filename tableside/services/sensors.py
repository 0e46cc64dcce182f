"""Listens to the sensor rig, if there is one."""

from collections.abc import Iterator
from contextlib import contextmanager

from livetable.sensors.fusion import FusedScoreboard
from livetable.sensors.listener import open_rig
from livetable.sensors.sensing import Sensing
from livetable.sensors.teaching import teaching_path
from tableside.wiring import Wiring


@contextmanager
def service(wiring: Wiring) -> Iterator[None]:
    if wiring.demo or not wiring.settings.serial:
        yield
        return
    scoreboard = wiring.site.find(FusedScoreboard) or FusedScoreboard(wiring.table)
    rig = open_rig(wiring.settings.serial)
    sensing = Sensing(scoreboard, rig, teaching_path(wiring.data), wiring.site.streams.changed)
    wiring.site.provide(sensing)
    sensing.start()
    try:
        yield
    finally:
        sensing.stop()
