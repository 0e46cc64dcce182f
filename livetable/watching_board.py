"""One mounted board under watch: frames to its watcher, and the watcher's word to the scoreboard."""

import threading

from calibration.types import Picture
from livetable.boards import Mount, Reading, Watcher
from livetable.calls import Call, Cue, Expectation, Scoreboard, Stage
from vision.frames import Frame

#: Large enough for half a wall screen, and light enough to poll over a bar's Wi-Fi.
_VIEW_SIDE_PX = 960
_AT_REST = (Cue.PROVISIONAL, Cue.CLEAR)


class WatchedBoard:
    def __init__(self, mount: Mount, scoreboard: Scoreboard) -> None:
        self._mount, self._scoreboard = mount, scoreboard
        # Pages draw on threads of their own, and a mount's network serves one caller at a time.
        self._mount_lock = threading.Lock()
        self._watcher: Watcher | None = None
        self._open_call: Call | None = None
        self._cue: Cue | None = None
        self._reading: Reading | None = None
        self._views: dict[bool, tuple[Frame, bytes]] = {}

    def see(self, frame: Frame, expectation: Expectation) -> None:
        with self._mount_lock:
            watcher = self._watcher = self._watcher or self._mount.watcher()
            calls = watcher.see(frame.picture, frame.t, expectation)
            if calls or watcher.cue is not self._cue:
                self._cue, self._reading = watcher.cue, None
        self._tell(calls)
        self._scoreboard.show_cue(watcher.cue, watcher.notice)

    def interrupt(self) -> None:
        """The pictures have stopped. The next watcher will not call what it finds lying there."""
        watcher, self._watcher = self._watcher, None
        if watcher is not None:
            with self._mount_lock:
                calls = watcher.finish()
            self._tell(calls)
            if self._open_call and self._open_call.stage is Stage.STARTED:
                self.abandon()

    def abandon(self) -> None:
        """Drop the watcher without its last word, and take back the play that it left open."""
        call, self._open_call, self._watcher = self._open_call, None, None
        if call is not None:
            self._scoreboard.hear(Call(call.play, Stage.WITHDRAWN, call.t))

    def view_jpeg(self, frame: Frame, *, overlay: bool) -> bytes:
        """Drawn once a frame, however many pages ask."""
        from vision.pictures import encode_jpeg

        with self._mount_lock:
            drawn = self._views.get(overlay)
            if drawn is None or drawn[0] is not frame:
                picture = self._with_overlay(frame.picture) if overlay else frame.picture
                drawn = self._views[overlay] = frame, encode_jpeg(self._mount.crop(picture), 80, _VIEW_SIDE_PX)
            return drawn[1]

    def _with_overlay(self, picture: Picture) -> Picture:
        if self._reading is None and self._cue in _AT_REST:
            self._reading = self._mount.read(picture)
        return self._mount.overlay(picture, self._reading)

    def _tell(self, calls: list[Call]) -> None:
        for call in calls:
            self._open_call = call if call.stage in (Stage.STARTED, Stage.PROVISIONAL) else None
            self._scoreboard.hear(call)
