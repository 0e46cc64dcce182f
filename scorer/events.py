"""What an action did, in sentences for the wall and the caller."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

#: `play` is a throw, roll, move or tile; `moment` is rare enough for a fanfare; `end` is an ending with no winner.
Kind: TypeAlias = Literal["play", "pay", "note", "moment", "out", "win", "end", "ruling"]


@dataclass(frozen=True)
class Event:
    kind: Kind
    #: A whole sentence, fit to be shown and spoken.
    text: str
    player: str | None = None
    #: The points of a play, or the units of a payment.
    amount: int | None = None
    #: The two ends of a payment: a player's name, or "purse:" and a purse's.
    payer: str | None = None
    payee: str | None = None
    #: Shown but not spoken.
    quiet: bool = False
