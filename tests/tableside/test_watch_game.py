"""`tableside watch --game`: a video through the rules, with nobody at the phones."""

import json
from random import Random
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from livetable.boards import board_named
from livetable.calls import Call, Cue, Stage
from livetable.matchfile import read_match
from scorer.catalogue import all_games
from tableside import calibrated, unattended
from tableside.cli import tableside
from tableside.commands import watch
from tableside.demo.answering import some_throw
from tableside.demo.studio import Studio, virtual_table
from tests.scorer.transcript import throw
from vision.frames import Frame, SourceError


class ScriptedWatcher:
    """Makes one call a frame, as `script(t, expectation)` says."""

    def __init__(self, script):
        self.script = script

    def see(self, picture, t, expectation):
        return [call] if (call := self.script(t, expectation)) else []

    def finish(self):
        return []


def play(game, script, seconds=30, **options):
    with unattended.unattended_match({"game": game, "players": ["Ann", "Bo"], "options": options}) as match:
        events = list(match.watch(ScriptedWatcher(script), (Frame(None, t) for t in range(1, seconds))))
        return events, [json.loads(line) for line in match.table.export().splitlines()[1:]]


def at(*calls):
    return lambda t, expectation: next((call for call in calls if call.t == t), None)


@pytest.mark.parametrize("game", [about.name for about in all_games() if about.board == "yano"])
def test_no_game_waits_for_a_person(game):
    rng, called = Random(1), []

    def script(t, expectation):
        assert expectation.wanted is not None
        called.append(t)
        return Call(str(t), Stage.FINAL, t, {"do": "throw", **some_throw(expectation.wanted, rng)})

    events, actions = play(game, script, seconds=5)
    assert sum(action["do"] == "throw" for action in actions) == len(called) == 4
    assert [event["action"]["do"] for event in events] == [action["do"] for action in actions]


def test_defaults_take_turns_and_tell_the_truth():
    one = at(Call("1", Stage.FINAL, 1, throw("red blue")))
    assert [action["do"] for action in play("seven-purses", one)[1]] == ["ante", "throw", "pass", "ante"]
    assert play("doubting-thoat", one, order_roll=False)[1][1:] == [{"do": "claim", "value": 12}, {"do": "accept"}]


def test_a_question_is_printed_and_gets_its_best_guess_and_so_does_an_amendment():
    events, actions = play(
        "free-play",
        at(Call("1", Stage.FINAL, 1, throw("red"), "Red?", event="throw"), Call("1", Stage.AMENDED, 2, throw("blue"))),
    )
    assert [event["event"] for event in events] == ["throw", "question", "action", "amend", "question"]
    assert (events[1]["text"], events[1]["alarm"]) == ("Red?", False)
    assert [action["holes"] for action in actions] == [{"blue": "blue"}]


def test_an_alarm_may_lift_and_holds_nothing_up_for_long():
    wrong = {"do": "roll", "dice": [2, 3]}
    events, actions = play(
        "tablero",
        at(
            Call("1", Stage.FINAL, 1, wrong),
            Call("1", Stage.WITHDRAWN, 3),
            Call("2", Stage.FINAL, 4, wrong),
            Call("3", Stage.FINAL, 5, {"do": "queen", "dice": [4, 5]}),
        ),
    )
    assert [(event["t"], event.get("alarm")) for event in events] == [(1, True), (4, True), (5, None)]
    assert [action["do"] for action in actions] == ["queen"]


@pytest.fixture
def run(monkeypatch, tmp_path):
    """The command on a video of one throw, which is cut off if it is called `cut`."""

    def frames_for(watcher, source):
        if source != "absent":
            yield Frame(None, 1)
        if source != "whole":
            raise SourceError(f"{source}: it cannot be read")

    watcher = ScriptedWatcher(at(Call("1", Stage.FINAL, 1, throw("red"))))
    opened = SimpleNamespace(name="yano", title="Yano"), SimpleNamespace(watcher=lambda: watcher)
    monkeypatch.setattr(watch, "open_calibration", lambda path: opened)
    monkeypatch.setattr(watch, "frames_for", frames_for)
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(tableside, f"watch --calibration c.json {line}", catch_exceptions=False)


@pytest.mark.parametrize(("video", "exit_code"), [("whole", 0), ("cut", 1)])
def test_the_match_file_holds_the_options_and_what_was_scored(run, tmp_path, video, exit_code):
    options = "--option black=null --option rounds=2 --option centre=boost"
    assert run(f"{video} --game high-score --players 'Zoë, Bo' {options} --match m.jsonl").exit_code == exit_code
    match = read_match((tmp_path / "m.jsonl").read_bytes())
    assert (match.state.scores, match.header.options["rounds"]) == ({"Zoë": 2, "Bo": 0}, 2)


@pytest.mark.parametrize(
    ("line", "exit_code", "words"),
    [
        ("whole --match m.jsonl", 2, "go with --game"),
        ("whole --game cut", 2, "needs --players"),
        ("whole --game cut --players A,B --option x", 2, "KEY=VALUE"),
        ("whole --game cut --players A,B --option x=1", 1, "no option"),
        ("whole --game tablero --players A,B", 1, "another board"),
        ("whole --game cut --players A,B --match c.json", 1, "another name"),
        ("whole --game cut --players A,B --match no/m.jsonl", 1, "folder"),
        ("absent --game cut --players A,B --match m.jsonl", 1, "absent: it cannot be read"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(run, tmp_path, line, exit_code, words):
    result = run(line)
    assert (result.exit_code, words in result.stderr, list(tmp_path.iterdir())) == (exit_code, True, [])


def test_tiles_are_laid_by_the_real_watcher():
    studio = Studio("tri-bones", virtual_table("tri-bones", 1))
    watcher = board_named("tri-bones").load(studio.calibration).watcher()
    with unattended.unattended_match({"game": "tri-bones", "players": ["Ann", "Bo"]}) as match:

        def frames():
            for _ in range(2):
                yield from (studio.frame(0.3) for _ in range(4))
                studio.play(match.table.expectation())
                while studio.busy:
                    yield studio.frame(0.3)
            yield from (studio.frame(0.3) for _ in range(4))

        events = [event for event in match.watch(watcher, frames()) if event["event"] == "action"]
    assert [(event["by"], event["action"]["do"]) for event in events] == [("camera", "start"), ("camera", "lay")]


@pytest.mark.parametrize(("cue", "warned"), [(Cue.LOST, True), (Cue.READY, False)])
def test_a_video_of_another_table_gets_a_warning(monkeypatch, capsys, cue, warned):
    monkeypatch.setattr(calibrated, "frames", lambda *_: iter([Frame(None, 0.0)] * 3))
    assert len(list(calibrated.frames_for(SimpleNamespace(cue=cue), "night.mp4"))) == 3
    assert ("most of night.mp4 does not show the table" in capsys.readouterr().err) == warned
