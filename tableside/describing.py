"""A reading or an event of any board, as a line for a person."""

from collections.abc import Mapping
from typing import Any

_FLAGS = ("file", "event", "t", "blocked", "sure", "trouble")


def describe_seen(seen: Mapping[str, Any]) -> str:
    if seen.get("trouble"):
        return str(seen["trouble"])
    if seen.get("blocked"):
        return "a hand is in the way"
    parts = [
        f"{name.replace('_', ' ')}: {text}"
        for name, value in seen.items()
        if name not in _FLAGS and (text := _text(value))
    ]
    return "; ".join(parts or ["nothing on the board"]) + ("" if seen.get("sure") else " (not sure)")


def _text(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{name}={_text(part)}" for name, part in value.items() if part is not None)
    if isinstance(value, list | tuple):
        return (" | " if any(isinstance(part, Mapping) for part in value) else " ").join(map(_text, value))
    return "" if value is None else str(value)
