"""What a Tablero play that the players vouched for says of its photo."""

from livetable.boards.labels import Label, StateBefore
from scorer.actions import Line
from scorer.values.squares import POUR_LEVEL, from_other_end


def label(line: Line, before: StateBefore) -> Label | None:
    """In the camera's squares. Nobody checks how full a full glass is."""
    if "glasses" not in line and "dice" not in line:
        return None
    own = before().own
    if "dice" in line and set(line.get("levels") or own.position.squares) != own.position.squares:
        return None  # The roll was worked out from its move, which the photo shows already made.
    glasses = {square.strip().lower(): state for square, state in line.get("glasses", own.position.to_json()).items()}
    levels = {
        from_other_end(square) if own.swapped else square: POUR_LEVEL if state.strip().lower() == "full" else 0.0
        for square, state in glasses.items()
    }
    return {"glasses": levels, "levels": False, **({"dice": sorted(line["dice"])} if "dice" in line else {})}
