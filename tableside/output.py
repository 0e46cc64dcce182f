"""How commands report: JSON lines or sentences on standard output, failures and progress on standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import click

from scorer.values.errors import TablesideError

T = TypeVar("T")
Result = Mapping[str, Any]

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def print_json(result: Result) -> None:
    click.echo(json.dumps(result, separators=(",", ":")))


def with_progress(items: Sequence[T], what: str) -> Iterable[T]:
    """Show a bar while a person is watching standard error and the results are not scrolling past on it."""
    if len(items) < 2 or not sys.stderr.isatty() or sys.stdout.isatty():
        return items
    from rich.console import Console
    from rich.progress import Progress

    def tracked() -> Iterable[T]:
        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
            yield from progress.track(items, description=what)

    return tracked()


def report_each(
    files: Sequence[str], work: Callable[[str], Result], describe: Callable[[Result], str], *, as_json: bool
) -> None:
    """One result a file. A bad file, which raises or gives an `error`, is reported in its place and makes exit 1."""
    failed = False
    for file in with_progress(files, "Reading"):
        try:
            result = {"file": file, **work(file)}
        except TablesideError as error:
            result = {"file": file, "error": str(error).removeprefix(f"{file}: ")}
        except OSError as error:
            result = {"file": file, "error": error.strerror or str(error)}
        if "error" in result:
            failed = True
            line = f"line {result['line']}: " if "line" in result else ""
            click.echo(f"Error: {file}: {line}{result['error']}", err=True)
        if as_json:
            print_json(result)
        elif "error" not in result:
            click.echo(f"{file}: {describe(result)}")
    if failed:
        raise SystemExit(1)
