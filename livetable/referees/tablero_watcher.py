"""Watching a Tablero board: the costly reader runs only when the table has come to rest."""

from collections.abc import Callable

from calibration.types import Picture
from livetable.calls import Call, Cue, Expectation, Photo
from livetable.referees.tablero import TableroReferee
from livetable.referees.tablero_caller import Look
from livetable.referees.tablero_commentary import FREE_WATCH, Commentary
from vision.motion import MotionSensor
from vision.tablero.reading import TableroReading

#: Longer than a hand's pause between two steps of a glass, and short enough to catch a roll before its move.
SETTLE_S = 0.35
#: A doubtful picture is read again, as flicker and noise differ from frame to frame.
MOST_READS = 3
RETRY_S = 0.2
#: A change of light is not motion, so a board that was lost or hidden is looked for again unprompted.
SEARCH_S = 2.0


class TableroWatcher:
    def __init__(
        self,
        read: Callable[[Picture], TableroReading],
        motion: MotionSensor,
        photo: Callable[[Picture, TableroReading], Photo],
    ) -> None:
        self._read, self._motion, self._photo = read, motion, photo
        self._referee, self._commentary = TableroReferee(), Commentary()
        self._t = 0.0
        self._read_at: float | None = 0.0
        self._doubtful: list[tuple[TableroReading, Picture]] = []
        self._unusable: TableroReading | None = None

    @property
    def cue(self) -> Cue:
        if self._unusable:
            return Cue.BLOCKED if self._unusable.fits else Cue.LOST
        return self._referee.cue if self._read_at is None else Cue.READING

    @property
    def notice(self) -> str | None:
        return self._unusable.trouble if self._unusable else self._referee.notice

    def see(self, picture: Picture, t: float, expectation: Expectation) -> list[Call]:
        look, self._t = None, t
        if any(self._motion.see(picture)):
            self._read_at, self._doubtful = t + SETTLE_S, []
            if self._unusable and self._unusable.fits:
                self._unusable = None
        elif self._read_at is not None and t >= self._read_at:
            look = self._look(picture, t)
            if self.cue is Cue.LOST:
                return self._referee.lose_sight(t)
        if expectation.wanted == FREE_WATCH:
            return self._commentary.see(look.reading, t) if look else []
        return self._referee.consider(t, expectation, look)

    def finish(self) -> list[Call]:
        """Only the dice or a tap end a move, so a provisional one stays open for the players to tap Done."""
        self._read_at, self._doubtful = 0.0, []
        return self._referee.lose_sight(self._t)

    def _look(self, picture: Picture, t: float) -> Look | None:
        reading = self._read(picture)
        self._unusable = None if reading.fits and not reading.blocked else reading
        if self._unusable:
            self._read_at, self._doubtful = t + SEARCH_S, []
            return None
        self._doubtful.append((reading, picture))
        if _doubts(reading) and len(self._doubtful) < MOST_READS:
            self._read_at = t + RETRY_S
            return None
        clearest, frame = min(self._doubtful, key=lambda read: _doubts(read[0]))
        self._read_at, self._doubtful = None, []
        return Look(clearest, lambda: self._photo(frame, clearest))


def _doubts(reading: TableroReading) -> int:
    return len(reading.doubtful) + reading.dice_doubt
