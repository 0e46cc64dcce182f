"""`tableside demo`."""

import os
import sys
import tempfile
import threading
import webbrowser
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tableside.serving import local_url, serve_until_stopped, server_options
from tableside.settings import load_settings

if TYPE_CHECKING:
    from tableside.wiring import Wiring


@click.command()
@server_options
@click.option("--no-browser", is_flag=True, help="Do not open the demo's page.")
def command(no_browser: bool, **flags: object) -> None:
    """Run the whole product on a virtual table, with no hardware.

    Its matches are thrown away when it stops. With --data they are kept apart, in DIR/demo.
    """

    def greet(wiring: "Wiring") -> None:
        page = f"{local_url(wiring)}/demo"
        click.echo(f"The demo is at {page}\n  From a phone: {wiring.site.address()}")
        click.echo(f"  Host's PIN: {wiring.new_pin}\nCtrl+C stops it.")
        if not no_browser and _has_desktop():
            threading.Thread(target=webbrowser.open, args=(page,), daemon=True).start()

    real = load_settings(flags)
    with ExitStack() as stack:
        scratch = tempfile.TemporaryDirectory(prefix="tableside-demo-", ignore_cleanup_errors=True)
        folder = Path(stack.enter_context(scratch))
        data = real.data / "demo" if flags["data"] else folder
        settings = replace(real, data=data, camera=None, calibration=None, lens=None, serial=None, mqtt=None)
        serve_until_stopped(settings, greet, demo=True)


def _has_desktop() -> bool:
    """Without one, Python would open a text browser in this very terminal."""
    displayed = sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    return displayed and sys.stdout.isatty()
