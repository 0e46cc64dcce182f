"""Telling a frozen camera from a still table. A sensor's noise makes every true frame differ from the last."""

from dataclasses import dataclass

import numpy as np

from calibration.types import Picture
from vision.frames import Frame, FrameSource, SourceError

#: Leaves a second to reach the wall within the three that are promised.
FROZEN_S = 2.0


@dataclass(frozen=True)
class SuspectFrame(Frame):
    """Exactly the picture that its stream has been sending for too long."""


class _Repeats:
    def __init__(self) -> None:
        self._sample: Picture | None = None
        self._since = 0.0

    def lasted_s(self, frame: Frame) -> float | None:
        """How long this picture has been coming, or None for a new one."""
        sample = frame.picture[::7, ::7]  # An odd step does not fall in with the blocks of a JPEG.
        if self._sample is not None and np.array_equal(sample, self._sample):
            return frame.t - self._since
        self._sample, self._since = sample.copy(), frame.t
        return None


class WithoutRepeats:
    """For an attached camera. Repeats are held back, or spheres frozen in mid-roll would seem to have come to rest."""

    def __init__(self, source: FrameSource, name: str) -> None:
        self._source, self._name, self._repeats = source, name, _Repeats()

    def read(self) -> Frame | None:
        while (frame := self._source.read()) is not None:
            lasted_s = self._repeats.lasted_s(frame)
            if lasted_s is None:
                break
            if lasted_s >= FROZEN_S:
                blank = frame.picture.std(axis=(0, 1)).max() < 1
                cause = "is blank; is the lens covered, or the light off?" if blank else "has frozen; check its cable"
                raise SourceError(f"{self._name}: the picture {cause}")
        return frame

    def close(self) -> None:
        self._source.close()


class MarkingRepeats:
    """For a stream, whose compression can smooth the noise away: repeats are passed on, and marked if they last."""

    def __init__(self, source: FrameSource, suspect_after_s: float) -> None:
        self._source, self._suspect_after_s, self._repeats = source, suspect_after_s, _Repeats()

    def read(self) -> Frame | None:
        frame = self._source.read()
        if frame is not None and (self._repeats.lasted_s(frame) or 0) >= self._suspect_after_s:
            return SuspectFrame(frame.picture, frame.t)
        return frame

    def close(self) -> None:
        self._source.close()
