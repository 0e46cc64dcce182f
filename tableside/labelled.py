"""Measures the readers on a labelled set: a folder of pictures and videos with a `truth.json`."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from livetable.boards import BOARD_NAMES, Board, CalibratedBoard, board_named
from livetable.boards.tri_bones.changes import compare
from livetable.calls import Call, Stage
from scorer.values.errors import TablesideError
from scorer.values.squares import FULL_FROM
from scorer.values.tiles import Cell, Sides
from scorer.wording import counted
from tableside.calibrated import open_calibration
from tableside.describing import describe_seen
from tableside.labelled_videos import replay_video
from tableside.night_scoring import called_throws, filled_holes, judge_night
from vision.pictures import load_picture
from vision.tri_bones.reading import TileSeen

Seen = Mapping[str, Any]


@dataclass
class Tally:
    """For each figure, what each picture adds to it: yes or no, or an error's size."""

    samples: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    misses: list[str] = field(default_factory=list)
    #: What was called in each clip that has no label to hold it against.
    unlabelled: list[str] = field(default_factory=list)

    def figures(self) -> dict[str, Any]:
        return {
            name: {"count": sum(values), "of": len(values)}
            if isinstance(values[0], bool)
            else {"mean": sum(values) / len(values)}
            for name, values in self.samples.items()
        }

    def judge(self, where: str, want: object, got: object, *, sure: bool) -> None:
        for name, value in (("right", got == want), ("asked", not sure), ("silently wrong", sure and got != want)):
            self.samples[name].append(value)
        if got != want:
            self.misses.append(f"{where}: {'SURE of' if sure else 'guessed'} {got}, should be {want}")


def check_set(truth_file: Path, tally: Tally, progress: Callable[[float], None] = lambda done: None) -> None:
    """A table that cannot be calibrated counts as wrong in every picture, so that it cannot flatter the figures."""
    trouble = "it is not a list of labels"
    try:
        truth, folder = json.loads(truth_file.read_bytes()), truth_file.parent
        kinds = ("frames", "clips", "nights")
        labelled = [(kind, name, label) for kind in kinds for name, label in truth.get(kind, {}).items()]
        if truth["board"] not in (checked := _COMPARISONS if truth.get("frames") else BOARD_NAMES):
            raise TablesideError(f"{folder}: labels for {truth['board']} cannot be checked; {', '.join(checked)} can")
        calibrated = None if truth["board"] == "dice" else _calibrated(folder, truth["board"], tally)
        for done, (kind, name, label) in enumerate(labelled):
            trouble = f"the label of {name} cannot be read"
            if kind == "frames":
                _check_picture(tally, truth["board"], calibrated, folder / name, label)
            else:
                reached = partial(_tell_progress, progress, done, len(labelled), label)
                calls = list(replay_video(*calibrated, folder / name, label, reached)) if calibrated else []
                (_check_clip if kind == "clips" else _check_night)(tally, str(folder / name), label, calls)
            progress((done + 1) / len(labelled))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise TablesideError(f"{truth_file}: {trouble} ({cause})") from error


def _tell_progress(progress: Callable[[float], None], done: int, of: int, label: Seen, t: float) -> None:
    last_rest = max((throw.get("rest", 0) for throw in label.get("throws", ())), default=0)
    progress((done + (min(1, t / last_rest) if last_rest else 0)) / of)


def _check_picture(
    tally: Tally, board: str, calibrated: tuple[Board, CalibratedBoard] | None, file: Path, want: Seen
) -> None:
    picture = load_picture(file)
    got: Seen = calibrated[1].read(picture).to_json() if calibrated else {}
    if board == "dice":
        from vision.dice.photo import read_dice

        reading = read_dice(picture)
        got = {"dice": list(reading.dice), "sure": reading.sure}
    if want.get("blocked"):
        tally.samples["hand caught"].append(bool(got.get("blocked")))
        tally.misses += [] if got.get("blocked") else [f"{file}: a hand was missed"]
    else:
        # Tiles are called with the arm that laid them still in view, so those that it leaves clear are compared.
        unread = got.get("blocked") and "tiles" not in got
        _COMPARISONS[board](tally, str(file), want, {} if unread else got)


def _check_clip(tally: Tally, where: str, label: Seen, calls: list[Call]) -> None:
    if "throws" not in label:
        heard = [describe_seen({**call.seen, "sure": call.sure}) for call in calls if call.stage is Stage.FINAL]
        tally.unlabelled.append(f"{where}: {' / '.join(heard) or 'no play was called'}")
        return
    called, want = called_throws(calls), [filled_holes(throw) for throw in label["throws"]]
    got, sure = [throw.holes for throw in called], all(throw.sure for throw in called)
    tally.samples["clips right"].append(got == want)
    tally.samples["clips asked"].append(not sure)
    tally.misses += [] if got == want else [f"{where}: {'saw' if sure else 'asked about'} {got}, should be {want}"]


def _check_night(tally: Tally, where: str, label: Seen, calls: list[Call]) -> None:
    """The figures have names of their own, since a throw that is asked about is not a picture that is."""
    for verdict in judge_night(label["throws"], called_throws(calls)):
        for figure, value in verdict.figures.items():
            tally.samples[f"throws {figure}"].append(value)
        if verdict.faults:
            habit = f" [{verdict.throw['habit']}]" if "habit" in verdict.throw else ""
            tally.misses.append(f"{where} at {verdict.throw['start']:.0f} s{habit}: {verdict}")


def _calibrated(folder: Path, name: str, tally: Tally) -> tuple[Board, CalibratedBoard] | None:
    if (folder / "calibration.json").exists():
        return open_calibration(folder / "calibration.json")
    board, empty = board_named(name), load_picture(folder / "empty.jpg")
    key = load_picture(folder / "key.jpg") if board.key_advice else None
    try:
        return board, board.load(board.calibrate(empty, key))
    except TablesideError as error:
        tally.misses.append(f"{folder}: not calibrated: {error}")
        return None


def _filled(seen: Seen) -> dict[str, str] | None:
    return filled_holes(seen) if "holes" in seen else None


def _yano(tally: Tally, where: str, want: Seen, got: Seen) -> None:
    tally.judge(where, _filled(want), _filled(got), sure=bool(got.get("sure")))
    if labelled := [key for key in ("strays", "outside") if key in want]:
        tally.samples["loose spheres right"].append(all(got.get(key) == sorted(want[key]) for key in labelled))


def _tablero(tally: Tally, where: str, want: Seen, got: Seen) -> None:
    def position(glasses: Seen) -> dict[str, str]:
        return {square: "full" if level >= FULL_FROM else "empty" for square, level in sorted(glasses.items())}

    # No reading at all, as of a board taken for blocked, is not a reading of a bare board.
    read, seen = "glasses" in got, got.get("glasses", {})
    tally.judge(where, position(want["glasses"]), position(seen) if read else None, sure=bool(got.get("sure")))
    tally.samples["squares right"].append(read and seen.keys() == want["glasses"].keys())
    for square, level in want["glasses"].items() if want.get("levels", True) else ():
        if square in seen and level >= FULL_FROM:
            tally.samples["fill error"].append(float(abs(seen[square] - level)))
    if "dice" in want and (want["dice"] or got.get("dice")):
        tally.samples["dice right"].append(got.get("dice") == want["dice"])


def _tri_bones(tally: Tally, where: str, want: Seen, got: Seen) -> None:
    """A photo does not show which tile came first, so the reading is laid over the label by its symbols."""
    labelled, read = (
        {Cell(*tile["cell"]): Sides(**tile["sides"]) for tile in each.get("tiles", ())} for each in (want, got)
    )
    changes = compare(labelled, {cell: TileSeen(0, sides) for cell, sides in read.items()})
    wrong = [f"no {sides.title}" for sides in changes.missing.values()]
    if want.get("whole", True):
        wrong += [f"an extra {tile.sides.title}" for tile in changes.new.values()]
    right = f"the {counted(len(labelled), 'tile')} of its label"
    tally.judge(where, right, ", ".join(wrong) or (right if "tiles" in got else None), sure=bool(got.get("sure")))


def _dice(tally: Tally, where: str, want: Seen, got: Seen) -> None:
    tally.judge(where, want["dice"], got["dice"], sure=got["sure"])


_COMPARISONS: dict[str, Callable[[Tally, str, Seen, Seen], None]] = {
    "yano": _yano,
    "tablero": _tablero,
    "tri-bones": _tri_bones,
    "dice": _dice,
}
