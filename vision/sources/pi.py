"""A Raspberry Pi's ribbon camera, which OpenCV cannot open: `rpicam-vid` runs as a child and sends JPEG files."""

import os
import re
import select
import shutil
import subprocess
import time
from urllib.parse import parse_qsl

import cv2
import numpy as np

from vision.frames import Frame, SourceError
from vision.sources.spec import PI_SPEC

FIRST_FRAME_S = 8.0
NEXT_FRAME_S = 3.0
_ARGUMENTS = "-t 0 -n --codec mjpeg -q 85 --width 1280 --height 720 --framerate 20 --flush -o -"
#: What may follow `pi?`, to hold the exposure, colour and focus.
_SETTINGS = ("shutter", "gain", "awbgains", "lens-position", "rotation")
_START, _END = b"\xff\xd8", b"\xff\xd9"
_MAX_JPEG_BYTES = 8_000_000


def pi_program() -> str | None:
    return shutil.which("rpicam-vid") or shutil.which("libcamera-vid")


class PiCamera:
    def __init__(self, spec: str) -> None:
        program = pi_program()
        if program is None:
            raise SourceError("the Pi camera: rpicam-vid is missing; run `sudo apt install rpicam-apps`")
        command = [program, *_ARGUMENTS.split(), *_settings(spec)]
        self._child = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0
        )
        assert self._child.stdout is not None
        self._pipe = self._child.stdout
        self._pending = bytearray()
        self._patience_s = FIRST_FRAME_S

    def read(self) -> Frame:
        deadline = time.monotonic() + self._patience_s
        self._patience_s = NEXT_FRAME_S
        while True:
            jpeg = self._newest_jpeg()
            picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
            if picture is not None:
                return Frame(picture, time.monotonic())
            left_s = deadline - time.monotonic()
            ready = left_s > 0 and select.select([self._pipe], [], [], left_s)[0]
            chunk = os.read(self._pipe.fileno(), 1 << 20) if ready else b""
            if not chunk:
                raise SourceError(
                    "the Pi camera: it sends no pictures; check its ribbon, and that nothing else uses it"
                )
            self._pending += chunk

    def close(self) -> None:
        self._child.kill()
        self._child.wait()
        self._pipe.close()

    def _newest_jpeg(self) -> bytes:
        end = self._pending.rfind(_END)
        if end < 0:
            del self._pending[:-_MAX_JPEG_BYTES]
            return b""
        start = self._pending.rfind(_START, 0, end)
        jpeg = bytes(self._pending[start : end + 2]) if start >= 0 else b""
        del self._pending[: end + 2]
        return jpeg


def _settings(spec: str) -> list[str]:
    match = PI_SPEC.fullmatch(spec)
    number, query = match.groups() if match else (None, None)
    arguments = ["--camera", number] if number else []
    for name, value in parse_qsl(query or "", keep_blank_values=True):
        if name not in _SETTINGS or not re.fullmatch(r"[0-9.,]+", value):
            raise SourceError(f"the Pi camera: its settings are numbers for {', '.join(_SETTINGS)}, like pi?gain=2")
        arguments += [f"--{name}", value]
    return arguments
