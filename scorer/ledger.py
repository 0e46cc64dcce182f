"""Units move only by transfer between players and purses, so none is made or lost and nobody goes below zero."""

from dataclasses import dataclass
from typing import Any

from scorer.events import Event
from scorer.state import Draft
from scorer.wording import counted


@dataclass(frozen=True)
class Purse:
    name: str = "purse"

    def __str__(self) -> str:
        return "the purse" if self.name == "purse" else f"the {self.name} purse"


THE_PURSE = Purse()


def _book(draft: Draft[Any], account: str | Purse) -> tuple[dict[str, int], str, str]:
    if isinstance(account, Purse):
        return draft.purses, account.name, f"purse:{account.name}"
    return draft.scores, account, account


def pay(
    draft: Draft[Any], payer: str | Purse, payee: str | Purse, units: int, why: str = "", *, quiet: bool = False
) -> int:
    """Move as many of the units as the payer has, say so, and return how many that was."""
    (source, source_key, source_id), (target, target_key, target_id) = _book(draft, payer), _book(draft, payee)
    paid = min(units, source[source_key])
    if paid:
        source[source_key] -= paid
        target[target_key] += paid
        amount, reason = counted(paid, "unit"), f" {why}" if why else ""
        if isinstance(payer, Purse):
            player, text = str(payee), f"{payee} takes {amount} from {payer}{reason}."
        else:
            player, text = payer, f"{payer} pays {amount} to {payee}{reason}."
        draft.events.append(Event("pay", text, player, paid, source_id, target_id, quiet))
    return paid


def hand_out_funds(draft: Draft[Any]) -> None:
    draft.scores = dict.fromkeys(draft.players, draft.options.number("funds"))


def last_takes_the_purse(draft: Draft[Any]) -> bool:
    """End the game if one player is left."""
    if len(draft.still_in) == 1:
        pay(draft, THE_PURSE, draft.still_in[0], draft.purses[THE_PURSE.name], "as the last one left")
        draft.finish(draft.still_in)
    return draft.over


def highest_wins(draft: Draft[Any]) -> None:
    draft.finish(draft.leaders())
