"""Who plays next: a rematch, or the winner against the queue."""

from collections.abc import Sequence

from scorer.actions import Line, name_key
from scorer.match import Match
from scorer.refusals import Illegal


def _still_here(match: Match) -> list[str]:
    left = {step.player for step in match.steps if step.action["do"] == "ruling" and step.action["kind"] == "leave"}
    return [name for name in match.state.scores if name not in left]


def rematch(match: Match) -> Line:
    about, players = match.game.about, _still_here(match)
    fits = about.least_players <= len(players) <= about.most_players
    return {**match.header.to_line(), "players": players if fits else list(match.header.players)}


def winner_stays(match: Match, queue: Sequence[str]) -> tuple[Line, list[str]]:
    """The next header, and the queue with the losers at its back."""
    state, about = match.state, match.game.about
    if not state.over:
        raise Illegal("this match is not over yet")
    played = {name_key(name) for name in state.players}
    waiting = [name for name in queue if name_key(name) not in played]
    if not waiting:
        raise Illegal("nobody is in the queue; join it, or play a rematch")
    waiting += [name for name in _still_here(match) if name not in state.winners]
    seats = min(max(len(match.header.players), len(state.winners) + 1), about.most_players)
    players = [*state.winners[: seats - 1], *waiting][:seats]
    return {**match.header.to_line(), "players": players}, [name for name in waiting if name not in players]
