"""`tableside check`: how often the camera is right, asks, and is silently wrong on labelled pictures."""

import sys
from pathlib import Path

import click

from scorer.values.errors import TablesideError
from tableside.labelled import Tally, check_set
from tableside.output import json_option, print_json


@click.command()
@click.argument("folders", metavar="FOLDER...", nargs=-1, required=True, type=click.Path(path_type=Path))
@json_option
def command(folders: tuple[Path, ...], as_json: bool) -> None:
    """Measure the reader on every labelled set (a folder with a truth.json) in or under these folders."""
    tally, sets = Tally(), []
    for folder in folders:
        if not (found := sorted(folder.rglob("truth.json"))):
            raise TablesideError(
                f"{folder}: {'there is no truth.json in or under it' if folder.is_dir() else 'no such folder'}"
            )
        sets += found
    with click.progressbar(sets, label="Checking", file=sys.stderr, hidden=not sys.stderr.isatty()) as progress:
        for truth in progress:
            check_set(truth, tally)
    if as_json:
        print_json({"sets": len(sets), "figures": tally.figures(), "misses": tally.misses})
        return
    figures = (
        f"{name} {figure['count']}/{figure['of']}" if "of" in figure else f"{name} {figure['mean']:.3f}"
        for name, figure in tally.figures().items()
    )
    click.echo("\n".join([*tally.misses, ", ".join(figures) or "no pictures are labelled"]))
