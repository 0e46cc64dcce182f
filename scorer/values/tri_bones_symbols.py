"""The drawings of the Tri-bones symbols, shared by the printed set, the reader and the pages.

Each is a few SVG paths (M, L, Q, C and Z only) within 50 units of the origin, y downwards, white on its own colour.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple


class Stroke(NamedTuple):
    path: str
    #: White, or else cut back to the symbol's colour.
    white: bool = True
    #: A line of this width with round ends, or a filled shape if 0.
    width: float = 0


class Symbol(NamedTuple):
    #: All are dark enough to carry white, and to read alike when printed in grey.
    colour: str
    strokes: tuple[Stroke, ...]


def _mirrored(*strokes: Stroke) -> tuple[Stroke, ...]:
    """Each stroke and its mirror image. Half shapes reach to x=-1, so that no seam shows."""
    both = []
    for stroke in strokes:
        flipped = re.sub(r"(-?[\d.]+),", lambda x: f"{-float(x[1]):g},", stroke.path)
        both += [stroke, stroke._replace(path=flipped)]
    return tuple(both)


def _dot(x: float, y: float, radius: float, white: bool = False) -> Stroke:
    return Stroke(f"M{x:g},{y:g} L{x + 0.1:g},{y:g}", white, 2 * radius)


def _cut(path: str, width: float = 0) -> Stroke:
    return Stroke(path, False, width)


_DEER = _mirrored(
    Stroke("M-1,49 C7,49 10,43 11,35 C13,26 19,18 18,6 C16,-3 7,-6 -1,-6 Z"),
    Stroke("M15,6 Q27,-7 44,-1 Q36,15 16,14 Z"),
    Stroke("M8,-3 Q12,-15 24,-18 Q35,-21 35,-30 M14,-13 Q5,-24 9,-43 M24,-18 Q18,-28 22,-38", width=5),
    _cut("M22,8 Q29,2 37,2 Q31,10 22,8 Z"),
    _cut("M6,19 Q7,12 14,12 Q14,19 6,19 Z"),
    _cut("M-1,38 Q6,37 6,40 Q4,45 -1,45 Z"),
)
_WARG = (
    Stroke(
        "M-40,47 Q-34,40 -33,30 L-42,30 Q-33,21 -31,9 L-39,8 Q-29,1 -25,-11 Q-28,-25 -22,-39 Q-12,-34 -7,-25 "
        "Q-6,-36 0,-43 Q10,-33 11,-20 Q20,-17 23,-9 L44,-1 Q48,3 41,10 L37,10 L34,17 L31,10 L10,12 L23,19 L26,15 "
        "L28,21 L37,22 Q35,29 27,29 L12,28 Q9,37 15,47 Z"
    ),
    _cut("M1,-10 L15,-5 Q5,2 1,-10 Z"),
    _cut("M-19,-15 Q-21,-23 -19,-30 Q-14,-26 -12,-20 Z"),
    _cut("M-10,4 L-17,15 L-8,16 L-13,28 L-3,27", 2.6),
)
_OX = _mirrored(
    Stroke("M-1,47 Q17,47 17,36 Q17,30 14,26 Q24,10 22,-10 Q13,-21 -1,-19 Z"),
    Stroke("M18,-17 C34,-16 35,-26 27,-39 C50,-26 48,-2 21,-4 Z"),
    Stroke("M20,2 Q33,-1 42,7 Q32,17 20,11 Z"),
    _cut("M17,-18 Q22,-12 21,-3", 2.2),
    _cut("M7,8 Q9,1 17,2 Q16,9 7,8 Z"),
    _cut("M0,26 Q9,26 14,30", 2.6),
    _dot(7, 37, 3.2),
)
_CARACAL = _mirrored(
    Stroke("M-1,45 Q10,45 17,38 Q31,32 36,19 L31,17 Q34,8 31,0 Q36,-16 28,-32 Q14,-24 10,-10 L-1,-12 Z"),
    Stroke("M28,-29 Q26,-35 22,-41", width=3.4),
    _cut("M17,-8 Q19,-17 26,-22 Q29,-12 26,-3 Z"),
    _cut("M7,17 Q9,6 24,7 Q22,19 7,17 Z"),
    _dot(15.5, 11.5, 2, True),
    _cut("M-1,25 L6,25 L0,32 L-1,31 Z"),
    _cut("M0,31 Q2,39 10,35", 2.4),
)
_TREE = _mirrored(
    Stroke("M-1,-45 L0,-47 Q8,-30 19,-21 L10,-20 Q18,-6 30,1 L17,3 Q26,19 41,27 Q20,35 6,31 L8,47 L-1,47 Z"),
    _cut("M0,-16 Q5,-19 11,-20 M0,7 Q9,3 18,3", 2.6),
)
_FLOWER = _mirrored(
    Stroke("M-1,14 Q26,13 27,-12 Q27,-24 24,-35 Q15,-31 11,-25 Q7,-38 0,-45 L-1,-44 Z"),
    Stroke("M0,12 L0,46", width=5.5),
    Stroke("M2,46 Q8,19 39,17 Q36,45 2,46 Z"),
    _cut("M12,-26 Q2,-16 0,2", 3),
    _cut("M10,40 Q18,30 29,25", 2.4),
)
_FRUIT = (
    *_mirrored(Stroke("M-1,-11 C16,-24 36,-12 35,10 C34,32 20,51 6,46 Q2,44 -1,44 Z")),
    Stroke("M0,-10 Q0,-26 -9,-36", width=5),
    Stroke("M3,-24 Q4,-44 27,-40 Q26,-22 3,-24 Z"),
    _cut("M-17,-5 Q-27,1 -25,15", 4.5),
    _dot(-22, 24, 2.4),
)
_GRASS = _mirrored(
    Stroke("M0,47 L0,-24", width=4),
    Stroke("M-1,-23 Q13,-33 0,-48 L-1,-46 Z"),
    *(Stroke(f"M2,{y} Q2,{y - 16} 18,{y - 19} Q20,{y - 2} 2,{y} Z") for y in (-13, 3, 19)),
    Stroke("M4,47 Q14,16 43,8 Q24,25 15,47 Z"),
)
_ELF = _mirrored(
    Stroke("M-1,46 Q13,43 20,24 Q24,10 23,-4 Q23,-28 0,-46 L-1,-45 Z"),
    Stroke("M22,4 Q32,-8 46,-13 Q41,12 21,23 Z"),
    _cut("M25,13 Q30,3 38,-3", 2.4),
    _cut("M0,2 Q10,-8 24,-6", 3.4),
    _cut("M-1,-13 L0,-12 L6,-20 L0,-30 L-1,-28 Z"),
    _cut("M4,16 Q7,8 18,8 Q15,17 4,16 Z"),
    _cut("M0,33 Q4,33 7,30", 2.6),
)
_ORC = _mirrored(
    Stroke("M-1,46 L16,46 Q33,40 31,20 L28,-8 Q26,-30 6,-33 L0,-47 L-1,-45 Z"),
    Stroke("M27,-3 L47,-7 Q42,11 29,14 Z"),
    _cut("M0,-11 L29,-15", 3.4),
    _dot(8, -21, 2.2),
    _dot(19, -21, 2),
    _cut("M4,4 L22,-5 Q23,9 4,4 Z"),
    _dot(4, 15, 2.4),
    _cut("M-1,26 L11,25 L21,11 Q28,25 24,33 Q14,39 -1,38 Z"),
    Stroke("M10,39 Q13,27 20,19 Q24,30 20,39 Z"),
)
_KORAYA = (
    *_mirrored(
        Stroke(
            "M-1,47 L21,47 Q15,39 16,32 Q32,35 31,25 L30,21 L34,18 L29,15 L35,12 L33,7 L42,3 L32,-11 Q34,-16 31,-21 "
            "L-1,-21 Z"
        ),
        Stroke("M-1,-25 L29,-25 L30,-39 L19,-32 L14,-44 L7,-34 L0,-48 L-1,-46 Z"),
        _cut("M16,-7 Q21,-13 27,-8 Q22,-3 16,-7 Z"),
    ),
    _cut("M0,-21 C-9,-8 9,2 0,14 C-9,26 6,36 0,48", 3),
)
_REMUSIAN = _mirrored(
    Stroke("M-1,22 L8,22 L9,48 L28,35 Q24,18 27,0 Q27,-28 -1,-31 Z"),
    Stroke("M20,-19 Q32,-22 29,-38 Q49,-16 26,-3 Z"),
    Stroke("M-1,-28 L5,-28 L0,-47 L-1,-44 Z"),
    _cut("M3,4 L21,-4 L20,8 L10,13 L10,23 L-1,23 L3,17 Z"),
    _dot(18, 22, 1.9),
    _dot(18, 31, 1.9),
)

DRAWINGS: Mapping[str, Symbol] = {
    "deer": Symbol("#8a5a2b", _DEER),
    "warg": Symbol("#2c5fae", _WARG),
    "ox": Symbol("#5f6b76", _OX),
    "caracal": Symbol("#d9660f", _CARACAL),
    "tree": Symbol("#1f7a3a", _TREE),
    "flower": Symbol("#cc3f8d", _FLOWER),
    "fruit": Symbol("#c5232b", _FRUIT),
    "grass": Symbol("#7d8c14", _GRASS),
    "elf": Symbol("#0c8c99", _ELF),
    "orc": Symbol("#6a3d9e", _ORC),
    "koraya": Symbol("#c08a00", _KORAYA),
    "remusian": Symbol("#1c1719", _REMUSIAN),
}
