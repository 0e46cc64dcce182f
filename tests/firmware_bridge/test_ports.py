import errno
import os
from contextlib import closing

import pytest
import serial

from firmware_bridge import ports
from firmware_bridge.link import SerialLink
from firmware_bridge.ports import open_port
from firmware_bridge.rig import RigError
from tests.firmware_bridge.rigs import Socket, posix, presence
from tests.waiting import until

pytestmark = posix


@pytest.fixture
def usb(tmp_path, monkeypatch):
    """Plugs in a pseudo-terminal. These are the only USB ports that a search sees."""
    plugged = {}

    def plug(name, identity):
        socket = Socket(tmp_path / name)
        plugged[socket] = identity
        return socket

    monkeypatch.setattr(ports, "usb_ports", lambda: {str(s.path): i for s, i in plugged.items() if s.path.exists()})
    monkeypatch.setattr(ports, "usb_identity", lambda name: ports.usb_ports().get(name))
    yield plug
    for socket in plugged:
        socket.unplug()


def test_auto_finds_the_rig_by_a_valid_line_and_lets_the_others_go(usb):
    with closing(SerialLink("auto")) as link:
        assert (link.poll(0), link.trouble) == ([], "no rig is plugged in; check its USB cable")
        till, rig = usb("ttyUSB0", "till"), usb("ttyUSB1", "uno")
        link.poll(1)
        till.send(b"$GPGGA,1*4B\r\nTOTAL 4.50\r\n")
        rig.send(presence("0100000"))
        assert until(lambda: link.poll(2)) == [presence("0100000")]
        open_port(str(till.path)).close()
        os.set_blocking(till.master, False)
        with pytest.raises(BlockingIOError):  # Nothing was written to a stranger.
            os.read(till.master, 1)


@pytest.mark.parametrize("spec", ["auto", "ttyUSB0", "tty*"])
def test_a_rig_that_is_replugged_under_another_name_is_found(usb, tmp_path, spec):
    rig = usb("ttyUSB0", "uno")
    with closing(SerialLink(spec if spec == "auto" else str(tmp_path / spec))) as link:
        link.poll(0)
        rig.send(presence("0000000"))
        until(lambda: link.poll(0))
        rig.unplug()
        until(lambda: link.poll(1) == [] and link.trouble)
        rig = usb("ttyUSB7", "uno")
        link.poll(2)
        rig.send(presence("1000000"))
        assert (until(lambda: link.poll(2)), link.trouble) == ([presence("1000000")], None)


def test_a_port_that_stays_silent_is_reopened_which_resets_the_board(usb, monkeypatch):
    rig, opened, real = usb("ttyUSB0", "uno"), [], serial.Serial
    monkeypatch.setattr(serial, "Serial", lambda *a, **k: opened.append(t) or real(*a, **k))
    with closing(SerialLink(str(rig.path))) as link:
        for t in range(12):
            link.poll(t)
    assert opened == [0, 9]


def test_errors_name_the_cure(usb, tmp_path, monkeypatch):
    name = str(usb("ttyUSB0", "uno").path)
    (tmp_path / "notes.txt").touch()
    with closing(open_port(name)), pytest.raises(RigError, match=r"busy.*serial monitor"):
        open_port(name)
    with pytest.raises(RigError, match="gone: there is no such port"):
        open_port(str(tmp_path / "gone"))
    with pytest.raises(RigError, match="cannot be used as a serial port"):
        open_port(str(tmp_path / "notes.txt"))

    def refuse(*_):  # File modes would not stop a test that runs as root.
        raise PermissionError(errno.EACCES, "Permission denied")

    with monkeypatch.context() as patch, pytest.raises(RigError, match="dialout"):
        patch.setattr(os, "open", refuse)
        open_port(name)
