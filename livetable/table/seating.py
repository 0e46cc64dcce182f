"""Which phones stand for which players, and so who may act, manage and see a secret."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from livetable.views import NotAllowed, SeatRequest, Viewer
from scorer.state import State

#: Older requests give way to newer ones, so that nobody can fill the list.
MOST_REQUESTS = 12


@dataclass(frozen=True)
class Seating:
    starter: str | None = None
    #: The phone that is passed round, which stands for every unclaimed seat: the starter's, until it claims one.
    shared: str | None = None
    #: The phones that have claimed each player's seat.
    claims: Mapping[str, Sequence[str]] = field(default_factory=dict)
    #: Claims that wait for approval: an id, the player and the phone.
    requests: Sequence[Sequence[str]] = ()
    asked: int = 0

    def for_next_match(self, who: Viewer, players: Sequence[str]) -> "Seating":
        claims = {name: phones for name, phones in self.claims.items() if name in players}
        shared = who.phone or self.shared
        seated = any(shared in phones for phones in claims.values())
        return Seating(who.phone or self.starter, None if seated else shared, claims)

    def seats_of(self, who: Viewer) -> list[str]:
        return [name for name, phones in self.claims.items() if who.phone in phones]

    def knows(self, who: Viewer) -> bool:
        named = (self.starter, self.shared, *(phone for _, _, phone in self.requests))
        return who.phone in named or bool(self.seats_of(who))

    def stands_for(self, who: Viewer, player: str) -> bool:
        return who.phone is not None and who.phone in (self.claims.get(player) or (self.shared,))

    def may_act_for(self, who: Viewer, player: str | None) -> bool:
        return who.host or player is None or not self.claims.get(player) or self.stands_for(who, player)

    def may_manage(self, who: Viewer) -> bool:
        return who.host or (who.phone is not None and (who.phone == self.starter or bool(self.seats_of(who))))

    def may_see(self, who: Viewer, keeper: str | None, turn: str | None) -> bool:
        """A phone that both players share forgets the secret as soon as it is the other's turn."""
        if keeper is None:
            return True
        return self.stands_for(who, keeper) and (turn is None or turn == keeper or not self.stands_for(who, turn))

    def _seated(self, player: str, phone: str) -> "Seating":
        claims = {**self.claims, player: [*self.claims.get(player, ()), phone]}
        requests = [request for request in self.requests if tuple(request[1:]) != (player, phone)]
        return replace(self, claims=claims, requests=requests, shared=None if phone == self.shared else self.shared)

    def claiming(self, who: Viewer, player: str, state: State[Any]) -> "Seating":
        phone = who.phone
        if phone is None:
            raise NotAllowed("only a joined phone can claim a seat")
        if player in self.seats_of(who) or any(tuple(request[1:]) == (player, phone) for request in self.requests):
            return self
        # Claiming the thrower's free seat must not be a way for a rival to look at the throw.
        prying = player == state.secret and phone != self.shared and bool(self.shared or self.seats_of(who))
        if not self.claims.get(player) and not prying:
            return self._seated(player, phone)
        requests = [*self.requests, (str(self.asked + 1), player, phone)][-MOST_REQUESTS:]
        return replace(self, requests=requests, asked=self.asked + 1)

    def answering(self, who: Viewer, request_id: str, approve: bool) -> "Seating":
        for request in self.requests:
            number, player, phone = request
            if number != request_id:
                continue
            if not (who.host or self.stands_for(who, player) or (who.phone == phone and not approve)):
                raise NotAllowed(f"only {player}'s phone or the host can answer that")
            rest = replace(self, requests=[other for other in self.requests if other is not request])
            return rest._seated(player, phone) if approve else rest
        return self

    def releasing(self, who: Viewer, player: str) -> "Seating":
        """A phone gives up its own claim. The host, with none there, frees the seat."""
        phones = self.claims.get(player, ())
        left = [] if who.host and who.phone not in phones else [phone for phone in phones if phone != who.phone]
        return replace(self, claims={name: held for name, held in {**self.claims, player: left}.items() if held})

    def requests_for(self, who: Viewer) -> tuple[SeatRequest, ...]:
        return tuple(
            SeatRequest(number, player, phone == who.phone, who.host or self.stands_for(who, player))
            for number, player, phone in self.requests
        )
