"""Holding a USB camera's exposure and white balance, so that a sleeve over the table does not change its colours."""

from enum import Enum, auto
from typing import Protocol

import cv2

from vision.frames import Frame

#: Video4Linux's values for the exposure mode.
MANUAL, AUTOMATIC = 1, 3
SETTLE_S = 1.5
_TAKE_EFFECT_S = 0.4
#: Many cameras do not report what their automatic mode chose, and jump to some other exposure when held.
_MAX_JUMP = 1.3
#: The readers undo smaller changes. Past this, as when the evening lights come on, the camera must adapt again.
_MAX_DRIFT = 1.8
DRIFT_S = 8.0


class Controls(Protocol):
    def get(self, control: int, /) -> float: ...

    def set(self, control: int, value: float, /) -> bool: ...


class _Step(Enum):
    SETTLING = auto()
    CHECKING = auto()
    HELD = auto()
    LEFT_AUTOMATIC = auto()


class ExposureLock:
    """Lets the camera find the light, then holds it. Every step waits on frames, so none holds up the picture."""

    def __init__(self, camera: Controls) -> None:
        self._camera = camera
        self._step = _Step.SETTLING
        self._since: float | None = None
        self._held_level = 1.0
        self.release()  # A driver remembers the last program's settings.

    def follow(self, frame: Frame) -> None:
        if self._since is None:
            self._since = frame.t
        waited_s = frame.t - self._since
        level = float(frame.picture[::24, ::24].mean()) + 1
        change = max(level / self._held_level, self._held_level / level)
        if self._step is _Step.SETTLING and waited_s >= SETTLE_S:
            self._held_level = level
            self._hold()
            self._step, self._since = _Step.CHECKING, frame.t
        elif self._step is _Step.CHECKING and waited_s >= _TAKE_EFFECT_S:
            if change > _MAX_JUMP:
                self.release()
            self._step = _Step.LEFT_AUTOMATIC if change > _MAX_JUMP else _Step.HELD
        elif self._step is _Step.HELD and change <= _MAX_DRIFT:
            self._since = frame.t
        elif self._step is _Step.HELD and waited_s >= DRIFT_S:
            self.release()
            self._step, self._since = _Step.SETTLING, frame.t

    def release(self) -> None:
        self._camera.set(cv2.CAP_PROP_AUTO_EXPOSURE, AUTOMATIC)
        self._camera.set(cv2.CAP_PROP_AUTO_WB, 1)
        self._camera.set(cv2.CAP_PROP_AUTOFOCUS, 1)

    def _hold(self) -> None:
        for mode, manual, control in (
            (cv2.CAP_PROP_AUTO_EXPOSURE, MANUAL, cv2.CAP_PROP_EXPOSURE),
            (cv2.CAP_PROP_AUTO_WB, 0, cv2.CAP_PROP_WB_TEMPERATURE),
            (cv2.CAP_PROP_AUTOFOCUS, 0, cv2.CAP_PROP_FOCUS),
        ):
            value = self._camera.get(control)
            if value >= 0 and self._camera.set(mode, manual):  # A control that the camera lacks reads -1.
                self._camera.set(control, value)
