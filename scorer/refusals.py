"""The two ways in which the rules turn something down."""

from scorer.values.errors import TablesideError


class Refusal(TablesideError):
    """An action or header was turned down, and nothing changed."""


class Malformed(Refusal):
    """It makes no sense at any moment of any match."""


class Illegal(Refusal):
    """It makes sense, but the rules do not allow it now."""


def quoted(value: object) -> str:
    """Someone's input, short enough for a message."""
    if isinstance(value, dict | list):
        return "a map" if isinstance(value, dict) else "a list"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    text = repr(value)
    return text if len(text) <= 40 else f"{text[:39]}…"
