"""Finding and opening serial ports."""

import errno
import glob
import os
import sys
from collections.abc import Hashable

import serial
from serial.tools import list_ports

from firmware_bridge.protocol import BAUD
from firmware_bridge.rig import RigError


def usb_ports() -> dict[str, Hashable]:
    """Each USB serial port, with what identifies its device under any name."""
    return {port.device: (port.vid, port.pid, port.serial_number) for port in list_ports.comports() if port.vid}


def usb_identity(name: str) -> Hashable:
    """None for a port that is not on USB."""
    device = os.path.realpath(name) if os.name == "posix" else name
    return None if device.startswith("/dev/pts/") else usb_ports().get(device)


class PortSearch:
    """The ports where a rig may be. One that was found on a named USB port is followed if that name changes."""

    def __init__(self, spec: str) -> None:
        self.spec = spec
        self._identity: Hashable = None

    @property
    def named(self) -> bool:
        return self.spec.lower() != "auto" and "*" not in self.spec

    def candidates(self) -> list[str]:
        if "*" in self.spec:
            return sorted(glob.glob(self.spec))  # noqa: PTH207 - pathlib takes no absolute pattern.
        if not self.named:
            return list(usb_ports())
        if self._identity is None:
            return [self.spec]
        return [name for name, identity in usb_ports().items() if identity == self._identity] or [self.spec]

    def found_on(self, name: str) -> None:
        if self.named:
            self._identity = usb_identity(name) or self._identity


def open_port(name: str) -> serial.Serial:
    try:
        return serial.Serial(name, BAUD, timeout=0, write_timeout=1, exclusive=True)
    except Exception as error:  # pyserial lets termios.error through, which is no OSError.
        raise RigError(f"{name}: {_cure(error)}") from error


def _cure(error: Exception) -> str:
    number = getattr(error, "errno", None)
    if number in (errno.EBUSY, errno.EAGAIN) or (sys.platform == "win32" and "PermissionError" in str(error)):
        return "the port is busy; close the Arduino serial monitor or the other Tableside that is using it"
    if number in (errno.EACCES, errno.EPERM):
        return "this user may not open the port; run `sudo usermod -aG dialout $USER` and log in again"
    if number in (errno.ENOENT, errno.ENODEV, errno.ENXIO) or "FileNotFoundError" in str(error):
        return "there is no such port; plug the rig in, or try --serial auto"
    return "it cannot be used as a serial port; check the name, or try --serial auto"
