"""A calibration file as the commands use it, with no server: opened, and set to watch a source."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from calibration.document import CalibrationError, load_document
from livetable.boards import Board, CalibratedBoard, Sparing, Watcher, board_named
from livetable.calls import Call, Cue, Expectation, Stage
from scorer.values.errors import TablesideError
from vision.frames import Frame
from vision.sources import frames

calibration_option = click.option(
    "--calibration", required=True, type=click.Path(path_type=Path), help="A file made by `tableside calibrate`."
)


def open_calibration(path: Path) -> tuple[Board, CalibratedBoard]:
    document = load_document(path)
    try:
        board = board_named(document["board"])
        return board, board.load(document)
    except TablesideError as error:
        raise CalibrationError(f"{path}: {error}") from error


def frames_for(watcher: Watcher, source: str) -> Iterator[Frame]:
    """A video's frames that the watcher would pass over are not even turned into pictures."""
    shown = lost = 0
    for frame in frames(source, watcher.wants if isinstance(watcher, Sparing) else None):
        yield frame
        shown, lost = shown + 1, lost + (watcher.cue is Cue.LOST)
    if 2 * lost > shown:
        click.echo(f"Warning: most of {source} does not show the table of this calibration.", err=True)


def event_of(call: Call) -> dict[str, Any] | None:
    """As `tableside watch` prints it, or None for a call that it leaves out."""
    name = "amend" if call.stage is Stage.AMENDED else call.event
    if name is None:
        return None
    asked = {"question": call.question} if call.question else {}
    return {"event": name, "t": round(call.t, 2), "sure": call.sure, **call.seen, **asked}


def calls_in(board: Board, calibrated_board: CalibratedBoard, source: str) -> Iterator[Call]:
    watcher, expectation = calibrated_board.watcher(), Expectation(board.name, board.free_watch)
    for frame in frames_for(watcher, source):
        yield from watcher.see(frame.picture, frame.t, expectation)
    yield from watcher.finish()
