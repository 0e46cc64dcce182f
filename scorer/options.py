"""House rules: what a game lets the players choose, and what they chose."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from scorer.actions import as_map, as_number, as_word
from scorer.refusals import Malformed, quoted
from scorer.wording import listed

Value: TypeAlias = bool | int | str


@dataclass(frozen=True)
class Option:
    """A switch, a whole number or a choice of words, as its default is."""

    name: str
    label: str
    default: Value
    #: Each word with its plain label.
    choices: Mapping[str, str] = field(default_factory=dict)
    least: int = 1
    most: int = 1_000_000_000
    #: True for one that few tables change, which a form may fold away.
    rare: bool = False

    @property
    def kind(self) -> Literal["switch", "number", "choice"]:
        return "choice" if self.choices else "switch" if isinstance(self.default, bool) else "number"

    def checked(self, value: object) -> Value:
        what = f'the option "{self.name}"'
        if self.kind == "choice":
            return as_word(value, what, self.choices)
        if self.kind == "number":
            return as_number(value, what, self.least, self.most)
        if not isinstance(value, bool):
            raise Malformed(f"{what} must be true or false, not {quoted(value)}")
        return value


@dataclass(frozen=True)
class Preset:
    label: str
    options: Mapping[str, Value]


class Options(dict[str, Value]):
    """Every option of a match, with the defaults filled in."""

    def number(self, name: str) -> int:
        return int(self[name])


def choose_options(offered: Sequence[Option], chosen: object, title: str) -> Options:
    given = {} if chosen is None else as_map(chosen, "the options")
    names = [option.name for option in offered]
    for name in given:
        if name not in names:
            raise Malformed(f"{title} has no option {quoted(name)}; it has {listed(names) or 'none'}")
    return Options({each.name: each.checked(given.get(each.name, each.default)) for each in offered})
