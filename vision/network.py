"""Runs a small trained network that ships in the package."""

import threading
from importlib import resources

import cv2
import numpy as np

from calibration.types import Array


class Network:
    """An ONNX file with one input and one output, loaded at first use and safe to share between threads.

    It runs on `cv2.dnn`. ONNX Runtime is twice as quick, but its official builds send telemetry by default.
    """

    def __init__(self, package: str, name: str) -> None:
        self._file = resources.files(package) / name
        self._net: cv2.dnn.Net | None = None
        self._lock = threading.Lock()

    def __call__(self, batch: Array) -> Array:
        with self._lock:
            if self._net is None:
                # From bytes, because OpenCV cannot open every path on Windows.
                self._net = cv2.dnn.readNetFromONNX(np.frombuffer(self._file.read_bytes(), np.uint8))
            self._net.setInput(np.ascontiguousarray(batch, np.float32))
            return np.array(self._net.forward())
