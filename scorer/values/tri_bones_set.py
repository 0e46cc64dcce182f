"""The printed Tri-bones set. A tile's number is its marker, and a set of N tiles is the first N of them.

Tiles that have been printed must read for ever, so no face here may change. `benchmarks.tri_bones_mix` chose them.
"""

from scorer.values.tiles import Face

SMALLEST = 20
LARGEST = 100
USUAL = 40

#: The plain symbols, in the order in which growing sets take them up.
SYMBOLS = ("deer", "tree", "elf", "warg", "flower", "orc", "ox", "fruit", "caracal", "grass")

_FACES = """
grass/flower/koraya elf/ox/remusian fruit/caracal/ox warg/grass/flower tree/elf/orc deer/fruit/orc warg/orc/deer
elf/fruit/grass caracal/tree/flower caracal/warg/flower ox/orc/deer tree/ox/warg warg/deer/orc caracal/ox/flower
grass/tree/ox fruit/elf/caracal elf/deer/grass caracal/tree/warg tree/deer/orc grass/fruit/caracal elf/flower/orc
warg/flower/remusian elf/tree/fruit ox/deer/fruit flower/grass/elf deer/ox/fruit orc/warg/flower tree/caracal/fruit
ox/grass/caracal elf/flower/warg elf/ox/grass deer/grass/fruit orc/tree/caracal tree/deer/warg deer/flower/grass
caracal/orc/grass fruit/ox/flower warg/fruit/tree elf/orc/warg elf/orc/grass ox/tree/warg deer/flower/remusian
caracal/fruit/ox tree/fruit/orc deer/ox/caracal warg/deer/ox flower/grass/caracal deer/warg/flower elf/fruit/tree
grass/caracal/elf orc/elf/deer flower/tree/ox orc/grass/ox elf/fruit/orc caracal/orc/fruit tree/deer/ox warg/orc/elf
tree/ox/fruit grass/deer/warg warg/tree/caracal warg/orc/grass flower/caracal/remusian flower/tree/caracal
deer/fruit/elf tree/caracal/deer flower/grass/warg grass/orc/fruit elf/ox/flower elf/grass/warg flower/fruit/orc
caracal/ox/tree grass/deer/ox warg/deer/elf orc/elf/caracal ox/flower/grass fruit/tree/deer warg/tree/flower
caracal/warg/deer fruit/flower/tree elf/orc/fruit grass/tree/orc warg/grass/remusian deer/orc/caracal
caracal/elf/tree ox/fruit/orc elf/warg/ox flower/elf/fruit deer/flower/tree orc/fruit/ox fruit/grass/caracal
caracal/deer/grass ox/deer/flower elf/grass/fruit orc/flower/warg warg/ox/flower caracal/warg/elf orc/grass/deer
caracal/tree/ox ox/deer/elf warg/fruit/flower
"""

FACES: tuple[Face, ...] = tuple((a, b, c) for a, b, c in (face.split("/") for face in _FACES.split()))
