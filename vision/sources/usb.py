"""A USB camera."""

import os
import sys
import time
from pathlib import Path

import cv2

from vision.frames import Frame, SourceError
from vision.sources.capture import open_capture
from vision.sources.exposure import ExposureLock
from vision.sources.spec import describe

WIDTH_PX, HEIGHT_PX, FPS = 1280, 720, 30


class UsbCamera:
    def __init__(self, spec: str) -> None:
        self._name = describe(spec)
        linux = sys.platform == "linux"
        capture = open_capture(int(spec) if spec.isdigit() else spec, cv2.CAP_V4L2 if linux else cv2.CAP_ANY)
        if capture is None:
            raise SourceError(f"{self._name}: {_why_not(spec) if linux else _ELSEWHERE}")
        # In this order: uncompressed pictures of this size crawl over USB 2, and a width alone is ignored.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, WIDTH_PX)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT_PX)
        capture.set(cv2.CAP_PROP_FPS, FPS)
        self._capture = capture
        self._exposure = ExposureLock(capture) if linux else None  # The controls' values are Video4Linux's.

    def read(self) -> Frame:
        for _ in range(2):  # One torn frame is common on a long cable, and is no reason to reopen.
            try:
                ok, picture = self._capture.read()
            except cv2.error:
                continue
            if ok and picture is not None and picture.size:
                frame = Frame(picture, time.monotonic())
                if self._exposure:
                    self._exposure.follow(frame)
                return frame
        raise SourceError(f"{self._name}: it has stopped sending pictures; check its cable")

    def close(self) -> None:
        if self._exposure:
            self._exposure.release()
        self._capture.release()


_ELSEWHERE = "it will not open; check its cable, close other programs that use it, and allow access to the camera"


def _why_not(spec: str) -> str:
    device = Path(f"/dev/video{spec}" if spec.isdigit() else spec)
    if not device.exists():
        return "it is not plugged in"
    if not os.access(device, os.R_OK | os.W_OK):
        return "this user may not use it; run `sudo usermod -aG video $USER` and log in again"
    return "it will not open; close any other program that uses it, or pick another with `tableside cameras`"
