"""`tableside sensors`."""

import time
from collections.abc import Mapping
from contextlib import closing, suppress
from typing import Any

import click

from firmware_bridge.link import SerialLink
from firmware_bridge.rig import POLL_S
from livetable.sensors.events import RigEvents
from livetable.sensors.listener import Listener, open_rig
from livetable.sensors.teaching import load_teaching, teaching_path
from scorer.values.errors import TablesideError
from scorer.values.spheres import HOLES
from tableside.output import json_option, print_json
from tableside.settings import load_settings, settings_options

_GUESSING = "This colour rig is untaught: a hole counts as filled when it differs from how it was at the start."


@click.command()
@click.option("--serial", metavar="PORT", help="The rig's port, `auto`, or `gpio` for a Pi's pins. [default: auto]")
@click.option("--wait", is_flag=True, help="Wait for a named port that cannot be opened yet.")
@settings_options
@json_option
def command(wait: bool, as_json: bool, **flags: object) -> None:
    """Show what the sensor rig says of the holes, live, until interrupted."""
    settings = load_settings(flags)
    teaching = load_teaching(teaching_path(settings.data))
    with closing(open_rig(settings.serial or "auto")) as rig, suppress(KeyboardInterrupt):
        listener = Listener(rig, teaching)
        events, noted = RigEvents(listener), None
        wait = wait or (isinstance(rig, SerialLink) and rig.searches)
        while True:
            now = time.monotonic()
            for event in events.step(now):
                print_json(event) if as_json else click.echo(_describe(event))
            if rig.trouble and not wait:
                raise TablesideError(rig.trouble)
            wait = True  # What has been opened once is waited for.
            note = listener.trouble(now) or (_GUESSING if events.guessing else None)
            if note and note != noted:
                click.echo(note, err=True)
            noted = note
            time.sleep(POLL_S)


def _describe(event: Mapping[str, Any]) -> str:
    if event["event"] == "link":
        return "The rig is speaking. Drop a sphere in a hole; Ctrl-C stops." if event["up"] else "The rig is lost."
    marks = dict.fromkeys(event["filled"], "FILLED") | dict.fromkeys(event["faulty"], "faulty")
    marks |= {hole: sphere.upper() for hole, sphere in event.get("spheres", {}).items()}
    return " ".join(f"{hole}:{marks.get(hole, '-'):<6}" for hole in HOLES).rstrip()
