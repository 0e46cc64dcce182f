import json
import queue
import signal
import subprocess
import sys
import threading
from functools import partial

from click.testing import CliRunner

from firmware_bridge.protocol import Hello
from livetable.sensors.events import RigEvents
from livetable.sensors.listener import Listener
from tableside.cli import tableside
from tests.firmware_bridge.rigs import Socket, colours, posix, presence
from tests.livetable.sensors.bar import TAUGHT, Wired
from tests.waiting import until

UP, DOWN = {"event": "link", "up": True}, {"event": "link", "up": False}


def holes(*filled, faulty=(), **more):
    return {"event": "holes", "filled": list(filled), "faulty": list(faulty), **more}


def events_of(*script, teaching=None):
    """The script is pairs of a line, or None for silence, and for how many twentieths of a second it repeats."""
    rig = Wired()
    events, lines, said = RigEvents(Listener(rig, teaching)), [line for line, n in script for _ in range(n)], []
    for tick, line in enumerate(lines):
        if line:
            rig.send(line)
        said += events.step(tick / 20)
    return said


def test_only_states_that_hold_are_events_and_silence_is_down():
    empty, red = presence("0000000"), presence("010010?")
    script = [(None, 60), (Hello(1, "1"), 1), (empty, 9), (red, 4), (empty, 9), (red, 1), (None, 50), (red, 9)]
    seen = holes("red", "green", faulty=["purple"])
    assert events_of(*script) == [UP, holes(), seen, DOWN, UP, seen]


def test_a_colour_rig_names_its_spheres_once_taught():
    script = [(colours(), 9), (colours(red="blue", green="?"), 9)]
    assert events_of(*script) == [UP, holes(), holes("red", faulty=["green"])]
    assert events_of(*script, teaching=TAUGHT)[-1] == holes("red", faulty=["green"], spheres={"red": "blue"})


@posix
def test_the_command_flushes_events_as_they_happen_until_interrupted(tmp_path):
    socket, lines = Socket(tmp_path / "ttyUSB0"), queue.Queue()
    command = [sys.executable, "-m", "tableside", "sensors", "--serial", socket.path, "--json", "--data", tmp_path]
    # Tests that are run in the background would pass on their shell's deafness to Ctrl+C.
    hearing = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, preexec_fn=hearing) as child:
        reader = threading.Thread(target=lambda: [lines.put(json.loads(line)) for line in child.stdout])
        reader.start()
        try:
            until(lambda: socket.send(presence("0100000")) or lines.qsize() == 2, 60)
            socket.unplug()
            assert [lines.get(timeout=20) for _ in range(3)] == [UP, holes("red"), DOWN]
            assert child.poll() is None
            child.send_signal(signal.SIGINT)
            assert child.wait(20) == 0
        finally:
            child.kill()
            reader.join()


def test_a_port_that_is_not_there_is_one_line(tmp_path):
    result = CliRunner().invoke(tableside, ["sensors", "--serial", str(tmp_path / "gone"), "--data", str(tmp_path)])
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "gone: there is no such port" in result.stderr


def test_the_sketch_is_written_out_but_never_over_an_edited_one(tmp_path):
    sketch = tmp_path / "my-rig" / "my-rig.ino"

    def write(*flags):
        return CliRunner().invoke(tableside, ["firmware", str(sketch.parent), *flags]).exit_code

    assert (write(), write("--rig", "Colour")) == (0, 0)
    assert "#define RIG COLOUR\n" in sketch.read_text()
    sketch.write_text("// mine")
    assert (write(), sketch.read_text()) == (1, "// mine")
    assert write("--force") == 0
