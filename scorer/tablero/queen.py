"""What follows the Queen's Number: a toast, or else treason."""

from scorer.actions import Action
from scorer.refusals import Illegal
from scorer.tablero.lines import levels_of
from scorer.tablero.state import Match, drink, update
from scorer.tablero.turns import skip_if_stuck
from scorer.values.squares import SQUARES, Position, Square
from scorer.wording import listed


def toast_glasses(position: Position) -> frozenset[Square]:
    """The glasses that a toast may name. The last empty one is never filled."""
    return position.empty if len(position.empty) > 1 else position.full


def toast(match: Match, action: Action) -> None:
    glass = action.word("glass", SQUARES) if action.has("glass") else None
    if not match.own.may_toast:
        raise Illegal("no toast is due: the Queen is toasted once, between rolling her number and moving")
    position = match.own.position
    six_full = len(position.empty) == 1
    if six_full and glass is not None and glass not in position.full:
        raise Illegal("one glass always stays empty, so this toast takes a full glass, or none")
    if not six_full and glass not in position.empty:
        raise Illegal(f"the toast takes one of the empty glasses: {listed(sorted(position.empty), 'or')}")
    match.say("play", f"{match.player} toasts the Queen!", match.player)
    update(match, may_toast=False, levels=levels_of(action) or match.own.levels)
    if glass:
        _pour_toast(match, glass)
    skip_if_stuck(match)


def _pour_toast(match: Match, glass: Square) -> None:
    roller = match.player
    pourer = next((name for name in (match.after(roller), roller) if match.scores[name]), None)
    if pourer is None:
        match.say("note", "Both bottles are dry, so the glasses stay as they are.")
        return
    if glass in match.own.position.full:
        drink(match, roller, 1, f"the glass on {glass}")
    match.scores[pourer] -= 1
    update(match, position=match.own.position.filled([glass]))
    match.say("note", f"{pourer} fills the glass on {glass}.", pourer)


def treason(match: Match, action: Action) -> None:
    spare, traitor, position = action.word("spare", SQUARES), match.own.traitor, match.own.position
    if traitor is None:
        raise Illegal("that was no treason: it is called straight after a move that left the Queen untoasted")
    if spare not in position.empty:
        raise Illegal(f"the glass to spare must be an empty one: {listed(sorted(position.empty), 'or')}")
    poured = sorted(position.empty - {spare})[: match.scores[traitor]]
    match.scores[traitor] -= len(poured)
    update(match, position=position.filled(poured), traitor=None, levels=levels_of(action) or match.own.levels)
    match.say("play", f"{match.after(traitor)} calls treason on {traitor}!", match.after(traitor))
    match.say("note", f"{traitor} fills {listed(poured)}." if poured else f"{traitor} has nothing to fill.", traitor)
