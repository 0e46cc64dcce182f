"""Carries the table's changes to the open streams."""

import logging
import threading

from livetable.table import Table
from livetable.views import WALL
from web.streams import Streams

log = logging.getLogger(__name__)
#: Also how soon a change that comes only with time is shown, such as a disputed throw leaving the wall.
LOOK_S = 0.5


class Relay:
    def __init__(self, table: Table, streams: Streams) -> None:
        self._table, self._streams = table, streams
        self._lock = threading.Lock()
        self._version = -1
        self._published: object = None

    def catch_up(self) -> None:
        """Pages follow cues and provisional throws too. The feed has one event for each change of the match."""
        with self._lock:
            snap = self._table.snapshot(WALL)
            if snap.version == self._version:
                return
            self._version = snap.version
            change = (snap.standing, snap.match and (snap.match.id, snap.match.announcement.id))
            if change != self._published:
                self._published = change
                self._streams.publish(snap.standing)
            self._streams.changed()

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set() and not self._table.closed:
            try:
                self.catch_up()
            except Exception:
                log.exception("The screens could not be brought up to date")
                stop.wait(LOOK_S)
            self._table.wait(self._version, LOOK_S)
