"""The files that make a Raspberry Pi start the server and the wall at power on."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from string import Template

from scorer.values.errors import TablesideError

UNIT = "tableside.service"
KIOSK = "kiosk.sh"
AUTOSTART = "tableside-wall.desktop"
INSTALLER = "install.sh"
#: Cameras, serial ports and pins, where the system has such groups.
DEVICE_GROUPS = ("video", "dialout", "gpio")
_MODEL = Path("/proc/device-tree/model")


@dataclass(frozen=True)
class Plan:
    """Every path in it is absolute."""

    folder: Path
    user: str
    groups: Sequence[str]
    command: Sequence[str]
    #: The server, as this computer's own browser reaches it.
    url: str
    port: int


class _Form(Template):
    delimiter = "@"  # A dollar belongs to the shell.


def is_raspberry_pi() -> bool:
    try:
        return _MODEL.read_bytes().startswith(b"Raspberry Pi")
    except OSError:
        return False


def _unit_word(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%").replace("$", "$$") + '"'


def _desktop_word(word: str) -> str:
    """Escaped once as an argument, and its backslashes again as a value of the file."""
    argument = "".join(f"\\{letter}" if letter in '"`$\\' else letter for letter in word)
    return '"' + argument.replace("\\", "\\\\").replace("%", "%%") + '"'


def write_files(plan: Plan) -> list[Path]:
    if not all(word.isprintable() for word in (*plan.command, str(plan.folder), plan.url, plan.user)):
        raise TablesideError("a service cannot use a folder or host with a line break or the like in its name")
    blanks = {
        "user": plan.user,
        "groups": " ".join(plan.groups),
        "command": " ".join(map(_unit_word, plan.command)),
        "capabilities": "CAP_NET_BIND_SERVICE" if plan.port < 1024 else "",
        "url": shlex.quote(plan.url),
        "kiosk": _desktop_word(str(plan.folder / KIOSK)),
    }
    plan.folder.mkdir(parents=True, exist_ok=True)
    written = [plan.folder / name for name in (UNIT, KIOSK, AUTOSTART, INSTALLER)]
    for path in written:
        form = resources.files(__package__).joinpath("appliance_forms", f"{path.name}.in").read_text(encoding="utf-8")
        path.write_text(_Form(form).substitute(blanks), encoding="utf-8", newline="\n")
        path.chmod(0o755 if path.suffix == ".sh" else 0o644)
    return written
