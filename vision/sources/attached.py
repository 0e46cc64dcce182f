"""The cameras that are plugged into this computer."""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

#: A Pi's codecs and raw sensor ports pose as video devices, and give no pictures.
_NOT_CAMERAS = re.compile(r"bcm2835-(codec|isp)|rpivid|rpi-hevc|pispbe|rp1-cfe|unicam", re.IGNORECASE)
_INDEXES_TO_TRY = 4


@dataclass(frozen=True)
class Attached:
    #: What `open_source` and `--camera` take.
    spec: str
    name: str


def attached_cameras(root: Path = Path("/")) -> list[Attached]:
    """On Linux no camera is opened, so one that is in use is listed too."""
    if sys.platform == "linux":
        return [*_video_devices(root), *_ribbon_cameras()]
    return _by_trying_indexes()


def stable_spec(spec: str, root: Path = Path("/")) -> str:
    """A USB camera's name that survives a replug or a reboot, which its number does not; or the spec as it is."""
    match = re.fullmatch(r"(?:/dev/video)?([0-9]+)", spec)
    if match:
        # Two cameras of one model may share one name, which leaves the socket's name for the other.
        for folder in ("by-id", "by-path"):
            for link in sorted((root / "dev/v4l" / folder).glob("*")):
                if link.resolve().name == f"video{match[1]}":
                    return f"/dev/v4l/{folder}/{link.name}"
    return spec


def _video_devices(root: Path) -> list[Attached]:
    found = []
    for node in sorted((root / "sys/class/video4linux").glob("video*"), key=lambda node: (len(node.name), node.name)):
        try:
            name, index = ((node / part).read_text(errors="replace").strip() for part in ("name", "index"))
        except OSError:  # Unplugged just now.
            continue
        if index == "0" and not _NOT_CAMERAS.search(name):  # A webcam's second device holds only metadata.
            found.append(Attached(stable_spec(f"/dev/{node.name}", root), name.partition(":")[0]))
    return found


def _ribbon_cameras() -> list[Attached]:
    from vision.sources.pi import pi_program

    program = pi_program()
    if program is None:
        return []
    try:
        listing = subprocess.run([program, "--list-cameras"], capture_output=True, timeout=10, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return []
    text = (listing.stdout + listing.stderr).decode(errors="replace")
    cameras = re.findall(r"^(\d) : (\S+)(.*)", text, re.MULTILINE)
    return [Attached(f"pi:{n}", f"Pi camera ({model})") for n, model, rest in cameras if "usb" not in rest]


def _by_trying_indexes() -> list[Attached]:
    import cv2

    from vision.sources.capture import open_capture

    found = []
    for index in range(_INDEXES_TO_TRY):
        if capture := open_capture(index, cv2.CAP_ANY):
            capture.release()
            found.append(Attached(str(index), f"Camera {index + 1}"))
    return found
