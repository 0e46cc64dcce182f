"""A table, the people round it, and a stand-in for its camera."""

from livetable.calls import Call, Photo, Stage
from livetable.store import Store
from livetable.table import Table
from livetable.views import WALL, Viewer
from tests.scorer.transcript import throw

ANN, BO, STRANGER = Viewer("ann's phone"), Viewer("bo's phone"), Viewer("a stranger's phone")


class Bar:
    """Its clock is set by hand, and its table can be restarted."""

    def __init__(self, folder):
        self.folder, self.now = folder, 1_800_000_000.0
        self.open()

    def open(self):
        self.table = Table(Store.open(self.folder, lambda: self.now), lambda: self.now)
        return self.table

    def restart(self):
        self.table.close()
        return self.open()


def start(table, game="high-score", players="Ann Bo", who=ANN, **options):
    return table.start(who, {"game": game, "players": players.split(), "options": options})


def call(table, play, holes="", stage=Stage.FINAL, **fields):
    table.hear(Call(play, stage, 0.0, throw(holes), photo=lambda: Photo(play.encode(), b"overlay"), **fields))


def scores(table):
    return tuple(table.snapshot(WALL).standing["scores"].values())
