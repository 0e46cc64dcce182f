"""`tableside cameras`."""

from dataclasses import asdict

import click

from tableside.output import json_option, print_json
from vision.sources.attached import attached_cameras


@click.command()
@json_option
def command(as_json: bool) -> None:
    """List the attached cameras, each with what to give --camera."""
    cameras = attached_cameras()
    for camera in cameras:
        if as_json:
            print_json(asdict(camera))
        else:
            click.echo(f"{camera.name}: --camera {camera.spec}")
    if not cameras:
        click.echo("No camera is attached. Plug one in, or give --camera the address of a network camera.", err=True)
