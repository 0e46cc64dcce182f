import pytest

from scorer.tablero.formations import arrangement_fault, formation
from scorer.values.squares import SETUP, Position

at = Position.from_text


@pytest.mark.parametrize(
    ("glasses", "rule", "shape"),
    [
        ("A2 B2 C2 d2 E2 F2 G2", "seven", "line"),
        ("G1 G2 G3 g4 G5 G6 G7", "seven", "line"),
        ("A7 B6 C5 d4 E3 F2 G1", "seven", "diagonal"),
        ("A7 B6 C5 d4 E5 F6 G7", "seven", "short chevron"),
        ("B1 C2 D3 e4 D5 C6 B7", "seven", "short chevron"),
        ("G1 E2 C3 a4 C5 E6 G7", "seven", "long chevron"),
        ("a1 b1 c1 d1 e1 F2 G2", "seven", None),
        ("A2 b2 c2 d2 e2 f2 g2", "seven-empty", None),
        ("a2 b2 c2 d2 e2 f2 g2", "seven-empty", "line"),
        ("b2 c2 d2 e2 f2 g2 A7", "empties", "line"),
        ("a5 b4 c3 d2 e1 G7 G6", "empties", "diagonal"),
        ("a1 b3 c5 d3 e1 G7 G6", "empties", "long chevron"),
        ("g1 f2 e3 f4 g5 A1 A2", "empties", "short chevron"),
        ("a1 b2 c3 d4 e3 f2 G1", "empties", None),
        ("a1 b1 c1 d1 E1 F1 G1", "empties", None),
        ("a1 b1 c1 d1 e1 g7 G6", "empties", None),
    ],
)
def test_winning_shapes(glasses, rule, shape):
    assert formation(at(glasses), rule) == shape


@pytest.mark.parametrize(
    "glasses", [str(SETUP), "A1 G1 B3 F3 D7 D6 d4", "A1 A7 C2 C6 B4 G4 d4", "A7 A1 G7 B1 G6 C5 d4"]
)
def test_any_symmetry_may_open_a_round(glasses):
    assert arrangement_fault(at(glasses)) is None


@pytest.mark.parametrize(
    ("glasses", "why"),
    [("A7 B7 C7 d4 E1 F1 G2", "half turn"), ("A7 B7 c7 d4 e1 F1 G1", "one empty"), ("A4 B4 C4 d4 E4 F4 G4", "line")],
)
def test_other_arrangements_are_faulted(glasses, why):
    assert why in arrangement_fault(at(glasses))
