"""What every game has: seats, a turn, scores and purses. The rest is the game's `own`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from scorer.events import Event, Kind
from scorer.options import Options
from scorer.refusals import Illegal
from scorer.wording import listed

Own = TypeVar("Own")


@dataclass(frozen=True, slots=True)
class State(Generic[Own]):
    options: Options
    #: Everyone who has been in the match, in the order of play.
    players: tuple[str, ...]
    out: tuple[str, ...]
    turn: str | None
    scores: Mapping[str, int]
    purses: Mapping[str, int]
    over: bool
    winners: tuple[str, ...]
    #: The one player who may know the latest play, for as long as it is secret.
    secret: str | None
    #: The latest public play, for the board's drawing.
    last: Any
    own: Own

    @property
    def still_in(self) -> tuple[str, ...]:
        return tuple(name for name in self.players if name not in self.out)

    def standing(self) -> dict[str, Any]:
        return {
            "turn": self.turn,
            "scores": dict(self.scores),
            "out": list(self.out),
            "over": self.over,
            "winners": list(self.winners),
        }


class Draft(Generic[Own]):
    """A state being changed by one action. If the action is refused the draft is dropped, so nothing has changed."""

    def __init__(self, state: State[Own]) -> None:
        self.options = state.options
        self.players = state.players
        self.out = state.out
        self.turn = state.turn
        self.scores = dict(state.scores)
        self.purses = dict(state.purses)
        self.over = state.over
        self.winners = state.winners
        self.secret = state.secret
        self.last = state.last
        self.own = state.own
        self.events: list[Event] = []

    def frozen(self) -> State[Own]:
        seats = (self.options, self.players, self.out, self.turn, self.scores, self.purses)
        return State(*seats, self.over, self.winners, self.secret, self.last, self.own)

    @property
    def still_in(self) -> tuple[str, ...]:
        return tuple(name for name in self.players if name not in self.out)

    @property
    def player(self) -> str:
        """Whose turn it is."""
        if self.turn is None:
            raise Illegal("it is nobody's turn")
        return self.turn

    def say(
        self, kind: Kind, text: str, player: str | None = None, amount: int | None = None, *, quiet: bool = False
    ) -> None:
        self.events.append(Event(kind, text, player, amount, quiet=quiet))

    def after(self, name: str, among: Sequence[str] | None = None) -> str:
        """The next player round the table who is still in, or is one of `among`. It may be `name` again."""
        among = self.still_in if among is None else among
        place = self.players.index(name) + 1
        return next(other for other in self.players[place:] + self.players[:place] if other in among)

    def pass_turn(self) -> None:
        self.turn = self.after(self.player)

    def put_out(self, name: str, text: str) -> None:
        self.out += (name,)
        self.say("out", text, name)

    def leaders(self, best: Callable[[list[int]], int] = max, among: Sequence[str] | None = None) -> tuple[str, ...]:
        among = self.still_in if among is None else among
        scores = [self.scores[name] for name in among]
        return tuple(name for name in among if self.scores[name] == best(scores))

    def finish(self, winners: Sequence[str] = (), text: str | None = None) -> None:
        self.over, self.turn, self.winners, self.secret = True, None, tuple(winners), None
        if not winners:
            self.say("end", text or "The game ends with no winner.")
        elif len(winners) == 1:
            self.say("win", text or f"{winners[0]} wins!", winners[0])
        else:
            self.say("win", text or f"{listed(winners)} share the win!")
