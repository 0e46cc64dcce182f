"""`tableside replay`."""

from pathlib import Path

import click

from livetable.matchfile import LARGEST_FILE_BYTES, LineError, read_match
from scorer.wording import listed
from tableside.output import Result, json_option, report_each


def _standing(file: str) -> Result:
    with Path(file).open("rb") as stream:
        data = stream.read(LARGEST_FILE_BYTES + 1)
    try:
        return read_match(data).state.standing()
    except LineError as error:
        return {"error": error.reason, "line": error.line}


def _describe(result: Result) -> str:
    scores = ", ".join(f"{name} {n}{' (out)' if name in result['out'] else ''}" for name, n in result["scores"].items())
    if result["over"]:
        return f"{scores}. Won by {listed(result['winners']) or 'nobody'}."
    return f"{scores}. {result['turn']} is next." if result["turn"] else f"{scores}. Still being played."


@click.command()
@click.argument("matches", nargs=-1, required=True, metavar="MATCH...")
@json_option
def command(matches: tuple[str, ...], as_json: bool) -> None:
    """Play match files through the rules, and print the standing after each."""
    report_each(matches, _standing, _describe, as_json=as_json)
