"""The `tableside` command."""

import importlib
import pkgutil
import sys
from typing import Any

import click

from scorer.values.errors import TablesideError
from tableside import commands


class LazyCommands(click.Group):
    """Imports only the command that is run, so that `replay` does not wait for OpenCV nor `watch` for Flask."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name.replace('-', '_')}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TablesideError as error:
            raise click.ClickException(" ".join(str(error).split())) from error
        except BrokenPipeError:
            raise  # click ends quietly when the reader of our output has gone.
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}") from error


@click.group(cls=LazyCommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tableside")
def tableside() -> None:
    """Watch a game table through a webcam and keep the score on a wall screen."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # A name that the terminal cannot show must not end the command.
            stream.reconfigure(errors="backslashreplace")
    tableside(prog_name="tableside")
