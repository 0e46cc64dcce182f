"""A Pi as the rig for another computer: its pins' state goes out on a serial port, as the sketch would send it."""

from contextlib import suppress

import serial

from firmware_bridge.ports import open_port
from firmware_bridge.protocol import PROTOCOL, Hello, encode
from firmware_bridge.rig import Rig, RigError

_RETRY_S = 1.0


class Relay:
    def __init__(self, rig: Rig, port_name: str) -> None:
        self._rig, self._name = rig, port_name
        self._port: serial.Serial | None = None
        self._open_at = float("-inf")
        self._port_trouble: str | None = None

    @property
    def trouble(self) -> str | None:
        return self._rig.trouble or self._port_trouble

    def step(self, t: float) -> None:
        messages = self._rig.poll(t)
        try:
            if self._port is None and t >= self._open_at:
                self._open_at = t + _RETRY_S
                self._port, self._port_trouble = open_port(self._name), None
                messages.insert(0, Hello(PROTOCOL, "pi"))
            if self._port is not None and messages:
                self._port.write(b"".join(map(encode, messages)))
        except RigError as error:
            self._port_trouble = str(error)
        except OSError:
            self._port_trouble = f"{self._name}: nothing is listening; check the cable to the other computer"
            self._close_port()

    def close(self) -> None:
        self._close_port()
        self._rig.close()

    def _close_port(self) -> None:
        port, self._port = self._port, None
        if port is not None:
            with suppress(Exception):  # Old lines must not reach a later listener, and a port that has gone refuses.
                port.reset_output_buffer()
            with suppress(OSError):
                port.close()
