"""`tableside relay`."""

import time
from contextlib import closing, suppress

import click

from firmware_bridge.relay import Relay
from firmware_bridge.rig import POLL_S
from livetable.sensors.listener import open_rig


@click.command()
@click.option("--to", "port", required=True, metavar="PORT", help="The serial port that leads to the other computer.")
@click.option("--pins", default="gpio", show_default=True, help="Seven pins and their level, as for --serial gpio:...")
def command(port: str, pins: str) -> None:
    """Make this Raspberry Pi the sensor rig of another computer, until interrupted."""
    spec = pins if pins.lower().startswith("gpio") else f"gpio:{pins}"
    with closing(Relay(open_rig(spec), port)) as relay, suppress(KeyboardInterrupt):
        noted = None
        while True:
            relay.step(time.monotonic())
            note = relay.trouble or f"Sending the holes to {port}; Ctrl-C stops."
            if note != noted:
                noted = note
                click.echo(note, err=True)
            time.sleep(POLL_S)
