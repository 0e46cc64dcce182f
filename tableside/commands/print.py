"""`tableside print`. Each board's kit is the `command` of a module in `tableside.kits`."""

import importlib
import pkgutil

import click

from tableside import kits


class _Kits(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(kits.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{kits.__name__}.{cmd_name.replace('-', '_')}").command
        return command


@click.group("print", cls=_Kits)
def command() -> None:
    """Make a PDF of a board, tiles and cards, to print at true size."""
