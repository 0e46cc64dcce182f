"""Makes the picture of the wall in docs/tri-bones.md."""

from random import Random

import cv2

from benchmarks.screenshots import IMAGES, studio
from livetable.views import HOST
from scorer.tri_bones.lines import tile_line
from scorer.values.tiles import TilesExpected
from tableside.demo.tri_bones_players import Players

TILES_LAID = 19


def main() -> None:
    players = Players(Random(4), has_room=lambda cell: -2 <= cell.y <= 1)
    with studio() as scene:
        scene.start("tri-bones", 3)
        while isinstance(wanted := scene.table.expectation().wanted, TilesExpected) and len(wanted.layout) < TILES_LAID:
            choice = players.choose(wanted)
            scene.table.act(HOST, tile_line(wanted.layout, *choice) if choice else {"do": "pass"})
        cv2.imwrite(str(IMAGES / "tri-bones-wall.jpg"), scene.wall(), [cv2.IMWRITE_JPEG_QUALITY, 85])


if __name__ == "__main__":
    main()
