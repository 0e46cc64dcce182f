"""What a person's tap does to the match, and to the play that the camera is following."""

from livetable.store.log import Origin
from livetable.table.book import Book
from livetable.table.core import Core
from livetable.table.corrections import check_manages, check_may_rule
from livetable.table.plays import OpenPlay
from livetable.table.sight import overruling
from livetable.views import NotAllowed, Viewer
from scorer.actions import Action
from scorer.match import Change
from scorer.refusals import Illegal


def _check_acts_for(book: Book, who: Viewer, player: str | None) -> None:
    if not book.seating.may_act_for(who, player):
        raise NotAllowed(f"only {player}'s phone can do that")


def _acting(book: Book, who: Viewer, action: object) -> Change:
    check_may_rule(who, action)
    verb, change = Action(action).do, book.match.acting(action)
    if verb == "end":
        check_manages(book, who)
    if any(prompt.personal and prompt.do == verb for prompt in book.scene.prompts):
        _check_acts_for(book, who, change.steps[0].player)
    return change


def tap(core: Core, who: Viewer, action: object, key: str | None) -> None:
    book, play = core.open_book, core.plays.first
    change = _acting(book, who, action)
    line = change.steps[0].action
    if play is not None and line["do"] in book.match.game.wagers:
        raise Illegal("bets are closed until this throw has been scored")
    core.commit(change, Origin(actor=who.actor), key, play if book.match.is_play(line) else None)


def _pending(core: Core, who: Viewer, name: str) -> OpenPlay | None:
    """None if someone else has answered first."""
    book, play = core.open_book, core.plays.first
    if play is None or play.call.play != name:
        return None
    _check_acts_for(book, who, book.scene.private_to)
    return play


def confirm(core: Core, who: Viewer, name: str, action: object | None) -> None:
    if (play := _pending(core, who, name)) is None:
        if action is not None and name != core.plays.last_answered:
            raise Illegal("that has been settled already; if it is wrong, correct it")
        return
    if action is None and play.call.action is None:
        raise Illegal("there is no reading to confirm; tap in what happened")
    change = _acting(core.open_book, who, play.call.action if action is None else action)
    core.commit(change, Origin(actor=who.actor, source=play.call.source if action is None else "tap"), play=play)
    core.plays.last_answered = name


def dismiss(core: Core, who: Viewer, name: str) -> None:
    if play := _pending(core, who, name):
        core.plays.settle(play)


def overrule(core: Core, who: Viewer, name: str) -> None:
    if play := _pending(core, who, name):
        book = core.open_book
        check_manages(book, who)
        if (ruling := overruling(book, play)) is None:
            raise Illegal("this cannot be overruled; put it back, or tap in what happened")
        core.commit(book.match.acting(ruling), Origin(actor=who.actor, source=play.call.source), play=play)
