"""`tableside print`. Each board's kit is the `command` of a module in `tableside.kits`."""

import click

from tableside import kits
from tableside.lazy import LazyCommands


@click.group("print", cls=LazyCommands, package=kits)
def command() -> None:
    """Make a PDF of a board, tiles and cards, to print at true size."""
