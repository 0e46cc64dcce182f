"""A real table and a rig under it, on a clock that the test turns."""

from livetable.sensors.fusion import FusedScoreboard
from livetable.sensors.sensing import Sensing
from livetable.sensors.teaching import Teaching, Wire, save_teaching, teaching_path
from livetable.store import Store
from livetable.table import Table
from livetable.views import HOST, WALL
from scorer.values.spheres import HOLES
from tests.firmware_bridge.rigs import LOOKS

TAUGHT = Teaching(True, {hole: Wire(channel, samples=LOOKS) for channel, hole in enumerate(HOLES)})


class Wired:
    """A rig with no port between."""

    def __init__(self):
        self.trouble, self._sent = None, []

    def send(self, message):
        self._sent.append(message)

    def poll(self, t):
        sent, self._sent = self._sent, []
        return sent

    def close(self):
        pass


class Bar:
    def __init__(self, data, rig=None, teaching=TAUGHT):
        self.t, self.rig = 0.0, rig or Wired()
        self.send = getattr(self.rig, "send", None)
        if teaching:
            save_teaching(teaching_path(data), teaching)
        self.table = Table(Store.open(data))
        self.fused = FusedScoreboard(self.table, lambda: self.t)
        self.sensing = Sensing(self.fused, self.rig, teaching_path(data), clock=lambda: self.t)
        self.start("free-play")

    def start(self, game, players=("Ann",), **options):
        self.table.start(HOST, {"game": game, "players": list(players), "options": options})

    def hold(self, state, seconds=1.0):
        """The rig repeats this ten times a second. None is silence."""
        for _ in range(round(seconds * 10)):
            self.t = round(self.t + 0.1, 3)
            if state is not None:
                self.send(state)
            self.sensing.step()

    @property
    def wall(self):
        return self.table.snapshot(WALL)

    @property
    def status(self):
        return self.wall.troubles.get("sensors")

    @property
    def throws(self):
        """The holes of every throw that counted, oldest first."""
        entries = [entry for entry in self.table.entries(HOST, limit=99) if entry.is_play]
        return [{hole: sphere for hole, sphere in e.action.get("holes", {}).items() if sphere} for e in entries[::-1]]

    def answer(self, **holes):
        self.table.confirm(HOST, self.wall.pending.play, {"do": "throw", "holes": holes})

    def close(self):
        self.rig.close()
        self.table.close()
