import json
import random
import shutil
import threading
from contextlib import closing
from pathlib import Path

import pytest

from firmware_bridge.protocol import Colours
from livetable.sensors.colours import match
from livetable.sensors.lesson import LessonError, weaknesses
from livetable.sensors.teaching import Teaching, Wire, load_teaching, teaching_path
from scorer.values.errors import TablesideError
from scorer.values.spheres import HOLES, SPHERES, Colour
from tests.firmware_bridge.rigs import LOOKS, Socket, colours, posix, presence
from tests.livetable.sensors.bar import TAUGHT, Bar

SAMPLE = Path(__file__).parents[2] / "formats" / "sensors-1.json"
MUDDLED = [HOLES[n] for n in (3, 0, 6, 1, 5, 2, 4)]


@pytest.fixture
def bar(tmp_path):
    with closing(Bar(tmp_path, teaching=None)) as bar:
        yield bar


def follow_lesson(bar, state_of, until_step=99):
    bar.hold(state_of({}))
    bar.sensing.begin_lesson()
    while (step := bar.sensing.view.step) and step.number < until_step:
        bar.hold(state_of(step.holes))
        if step.kind != "drop":
            bar.sensing.next_step(step.number)
            bar.sensing.next_step(step.number)  # A double tap.
        assert bar.sensing.view.step != step


def test_a_colour_rig_wired_in_any_order_scores_once_taught(bar, tmp_path):
    bar.hold(colours(MUDDLED))
    assert "not been taught" in bar.status
    follow_lesson(bar, lambda holes: colours(MUDDLED, **holes))
    for holes in ({"white": "black"}, {}, {"red": "orange", "purple": "black"}, {}):
        bar.hold(colours(MUDDLED, **holes))
    assert (bar.throws, bar.status) == ([{"red": "orange", "purple": "black"}], None)
    assert load_teaching(teaching_path(tmp_path)).wires[Colour.WHITE] == Wire(1, samples=LOOKS)


def test_presence_learns_each_switchs_polarity_too(bar):
    def state_of(holes):
        return presence("".join(str(int((hole in holes) != (hole == "red"))) for hole in MUDDLED))

    follow_lesson(bar, state_of)
    for holes in (HOLES, [], ["red", "blue"]):
        bar.hold(state_of(holes))
    assert (bar.wall.pending.doubtful, bar.wall.pending.waiting) == (("red", "blue"), 0)


def test_a_step_that_was_not_followed_is_refused_and_stopping_keeps_nothing(bar, tmp_path):
    follow_lesson(bar, lambda holes: colours(**holes), until_step=9)
    with pytest.raises(LessonError, match="nothing has changed"):
        bar.sensing.next_step(9)
    bar.hold(colours(red="?"), 0.2)
    with pytest.raises(LessonError, match="no steady reading"):
        bar.sensing.next_step(9)
    bar.sensing.end_lesson()
    assert not teaching_path(tmp_path).exists()


def test_every_sphere_is_named_through_noise_and_a_vacant_hole_through_changes_of_light():
    dice = random.Random(3)
    for name in (*SPHERES, None):
        for _ in range(50):
            light = dice.uniform(0.9, 1.1) if name else dice.uniform(0.6, 2)
            counts = tuple(round(count * light * dice.gauss(1, 0.02)) for count in LOOKS[name])
            assert match(counts, LOOKS) == {name}


def test_look_alikes_and_strangers_are_left_in_doubt():
    samples = LOOKS | {"orange": (2400, 680, 570, 3600)}
    assert match(LOOKS["red"], samples) == {"red", "orange"}
    assert match((9000, 100, 9000, 18000), samples) == {*SPHERES, None}
    taught = Teaching(True, TAUGHT.wires | {Colour.BLUE: Wire(5, samples=samples)})
    assert weaknesses(taught) == ["In the blue hole, red and orange are hard to tell apart, and will be asked about."]


def test_the_stored_sample_opens():
    seen = load_teaching(SAMPLE).read(Colours(0, (None, LOOKS["green"], *[None] * 5)))
    assert seen.known == {"white": {"green"}}


def test_any_damage_is_a_clear_error_or_a_teaching_that_works(tmp_path):
    dice, text, path = random.Random(9), SAMPLE.read_text(), tmp_path / "sensors.json"
    words = ["null", "-1", "1e999", '"x"', "[]", "{}", "true", "7", "0.5"]
    numbers = [at for at, letter in enumerate(text) if letter == "1" and text[at - 1] in " ["]
    for _ in range(150):
        at = dice.choice(numbers)
        damaged = text[:at] + dice.choice(words) + text[at:].lstrip("0123456789")
        path.write_text(damaged if dice.random() < 0.8 else text[: dice.randrange(len(text) - 2)])
        try:
            teaching = load_teaching(path)
        except TablesideError as error:
            assert "teach the sensors again" in str(error)
        else:
            assert teaching.read(colours()).known.keys() == json.loads(text)["holes"].keys()


def test_a_cut_off_file_scores_nothing_and_can_be_taught_over(tmp_path):
    teaching_path(tmp_path).parent.mkdir()
    shutil.copy(SAMPLE, teaching_path(tmp_path)).write_text(SAMPLE.read_text()[:40])
    with closing(Bar(tmp_path, teaching=None)) as bar:
        bar.hold(presence("0000000"))
        bar.hold(presence("1000000"))
        assert ("cut off" in bar.status, bar.wall.pending) == (True, None)
        follow_lesson(bar, lambda holes: colours(**holes))
        assert bar.status is None


@posix
def test_the_page_teaches_a_rig_on_a_phone(serve, screens, tmp_path):
    socket, filled, done = Socket(tmp_path / "ttyUSB0"), set(), threading.Event()

    def rig():
        while not done.wait(0.05):
            socket.send(presence("".join(str(int(hole in filled)) for hole in MUDDLED)))

    server, thread = serve(serial=str(socket.path)), threading.Thread(target=rig, daemon=True)
    thread.start()
    try:
        page = screens.host(server)
        page.goto(f"{server.url}/sensors")
        page.get_by_role("button", name="Teach the sensors").click()
        page.get_by_text("Take every sphere off").wait_for()
        page.wait_for_timeout(1000)  # As long as it takes to clear a table: the readings must have been steady.
        page.get_by_role("button", name="Next").click()
        for hole in HOLES[:2]:
            page.get_by_text(f"Drop the {hole} sphere").wait_for()
            filled.add(hole)
        for hole in HOLES[2:]:
            page.get_by_text(f"Drop the {hole} sphere").wait_for()
            page.get_by_role("button", name="no working sensor").click()
        page.locator("[data-hole=red]", has_text="A sphere").wait_for()
        assert "no sensor in the orange, yellow, green, blue and purple holes" in page.inner_text("main")
        screens.audit(page)
    finally:
        done.set()
        thread.join()
        socket.unplug()
