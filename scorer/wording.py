"""Sentences that read one way in a bar and another where drinks are plain forfeits."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar, cast

T = TypeVar("T")
#: No name may hold these, so that no name is ever reworded.
MARKS = "⟦¦⟧"
_EITHER = re.compile("⟦([^⟦¦⟧]*)¦([^⟦¦⟧]*)⟧")


def either(drinks: str, forfeits: str) -> str:
    """Both wordings, for use inside any text that a game gives out. `worded` picks one."""
    return f"⟦{drinks}¦{forfeits}⟧"


def worded(value: T, *, forfeits: bool) -> T:
    """The same text, or dataclass, tuple or dict of texts, in one wording. Parts with no choice are not copied."""
    return cast(T, _worded(value, r"\2" if forfeits else r"\1"))


def _worded(value: Any, pick: str) -> Any:
    if isinstance(value, str):
        return _EITHER.sub(pick, value) if "⟦" in value else value
    if type(value) is tuple:
        changes = _changes(dict(enumerate(value)), pick)
        return tuple(changes.get(index, item) for index, item in enumerate(value)) if changes else value
    if isinstance(value, dict):
        changes = _changes(value, pick)
        return value | changes if changes else value
    if is_dataclass(value) and not isinstance(value, type):
        changes = _changes({field.name: getattr(value, field.name) for field in fields(value)}, pick)
        return replace(value, **changes) if changes else value
    return value


def _changes(parts: Mapping[Any, Any], pick: str) -> dict[Any, Any]:
    return {key: new for key, old in parts.items() if (new := _worded(old, pick)) is not old}


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def listed(words: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)
