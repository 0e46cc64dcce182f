"""Filmed Tablero games through `tableside watch --game`: `python -m benchmarks.tablero_watch FOLDER...`.

Nobody puts that match right, so a game is followed only as far as its first wrong or missing action.
`python -m training.simulation.tablero` writes such folders. It exits 1 if a target is missed.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import click

from benchmarks.tablero_games import HANDS_FREE
from benchmarks.tablero_players import HEADER, words

_COLUMNS = ("turns", "followed", "hands-free", "asked", "wrongly guessed", "silently wrong", "unfinished")


def _tableside(*arguments: object) -> str:
    done = subprocess.run([sys.executable, "-m", "tableside", *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        raise click.ClickException(done.stderr.strip())
    return done.stdout


def watched(folder: Path) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as scratch:
        calibration, players = Path(scratch, "calibration.json"), ",".join(HEADER["players"])
        _tableside("calibrate", "tablero", folder / "empty.jpg", folder / "key.jpg", "-o", calibration)
        game = "--game", "tablero", "--players", players
        lines = _tableside("watch", "--calibration", calibration, folder / "game.mp4", *game, "--json")
    return [json.loads(line) for line in lines.splitlines()]


def _actions(events: Sequence[Mapping[str, Any]]) -> Iterator[tuple[str, bool]]:
    """Each action that counted, and whether a question came before it."""
    asked = False
    for event in events:
        if event["event"] == "action":
            yield words(event["action"]), asked
        asked = event["event"] == "question" or (asked and event["event"] != "action")


def tally(truth: Mapping[str, Any], events: Sequence[Mapping[str, Any]]) -> Counter[str]:
    """How many turns went each way. The opening always has one question, so it counts only if it goes wrong."""
    true = [(words(each["action"]), each["turn"]) for each in truth["actions"]]
    outcomes: dict[int, str] = {}
    for expected, counted in zip_longest(true, _actions(events)):
        (wanted, turn), (said, asked) = expected or ("", true[-1][1]), counted or ("", False)
        if said != wanted:
            outcomes[turn] = "wrongly guessed" if asked else "silently wrong" if said else "unfinished"
            break
        if turn:
            outcomes[turn] = "asked" if asked else outcomes.get(turn, "hands-free")
    return Counter(outcomes.values()) + Counter(turns=len(truth["turns"]) - 1, followed=len(outcomes))


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folders: tuple[Path, ...]) -> None:
    total, video_s, began = Counter[str](), 0.0, time.monotonic()
    click.echo(f"{'':14}" + "".join(f"{column:>17}" for column in _COLUMNS))
    for folder in folders:
        truth = json.loads((folder / "truth.json").read_text())
        total.update(counts := tally(truth, watched(folder)))
        video_s += truth["seconds"]
        click.echo(f"{folder.name:14}" + "".join(f"{counts[column]:17}" for column in _COLUMNS))
    click.echo(f"{'ALL':14}" + "".join(f"{total[column]:17}" for column in _COLUMNS))
    click.echo(f"{video_s:.0f} s of video took {time.monotonic() - began:.0f} s, with calibrating.")
    sys.exit(total["hands-free"] < HANDS_FREE * total["followed"] or total["silently wrong"] > 0)


if __name__ == "__main__":
    main()
