"""`tableside firmware`."""

from pathlib import Path

import click

from firmware_bridge.sketch import LEVELS, RIGS, sketch_text
from scorer.values.errors import TablesideError


@click.command()
@click.argument("folder", default="holes", type=click.Path(file_okay=False, path_type=Path))
@click.option("--rig", type=click.Choice(RIGS, case_sensitive=False), default="presence", show_default=True)
@click.option(
    "--filled",
    type=click.Choice(LEVELS, case_sensitive=False),
    default="low",
    show_default=True,
    help="What a presence sensor's pin reads while a sphere is in its hole.",
)
@click.option("--force", is_flag=True, help="Replace a sketch that has been edited.")
def command(folder: Path, rig: str, filled: str, force: bool) -> None:
    """Write the sensor rig's Arduino sketch into FOLDER (by default, `holes`)."""
    sketch = folder / f"{folder.resolve().name}.ino"  # The Arduino IDE wants the two to have one name.
    ours = {sketch_text(kind, level) for kind in RIGS for level in LEVELS}
    if sketch.exists() and not force and sketch.read_text(encoding="utf-8", errors="replace") not in ours:
        raise TablesideError(f"{sketch}: it is there already and has been edited; name another folder, or use --force")
    folder.mkdir(parents=True, exist_ok=True)
    sketch.write_text(sketch_text(rig, filled), encoding="utf-8")
    click.echo(f"Wrote {sketch} for a {rig} rig. Upload it with the Arduino IDE, then run `tableside sensors`.")
