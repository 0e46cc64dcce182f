"""What pages, cameras and scripts may ask of the table. Any thread may call any method."""

import hashlib
import time
from collections.abc import Callable
from typing import Any, TypeAlias

from livetable.calls import Call, Cue, Expectation
from livetable.store import Store, log
from livetable.store.log import Origin
from livetable.table import answers, corrections, lineups
from livetable.table.core import Core, Listener
from livetable.table.corrections import check_manages, check_may_rule
from livetable.table.seating import Seating
from livetable.table.window import Window
from livetable.views import Preview, Viewer
from scorer.actions import Action, as_player
from scorer.refusals import Illegal

Standing: TypeAlias = dict[str, Any]
#: Long enough to settle an argument, and the wall does not stay on an old throw if nobody takes it down.
SHOWN_S = 45.0


class Table(Window):
    def __init__(self, store: Store, monotonic: Callable[[], float] = time.monotonic) -> None:
        super().__init__(Core(store), monotonic)
        self.store, self.house = store, self._core.house

    def close(self) -> None:
        with self._lock:
            self._core.close()

    def listen(self, listener: Listener) -> None:
        """The listener runs under the table's lock, so it must not wait for anything."""
        with self._lock:
            self._core.listeners.append(listener)

    def _once(self, who: Viewer, key: str | None, change: Callable[[str | None], None]) -> Standing:
        """Make a change unless this key already has, and give the standing."""
        with self._core.changes.by(who):
            if key:
                key = hashlib.sha256(repr((who.phone, key)).encode()).hexdigest()[:32]
                if (answer := log.answer_to(self.store, key)) is not None:
                    return answer
            change(key or None)
            self._core.play_on()
            return self._core.standing

    def _check_replaceable(self, who: Viewer) -> None:
        if (book := self._core.book) and not book.match.state.over:
            check_manages(book, who)

    def _check_current(self, prompt_id: str | None) -> None:
        if prompt_id and prompt_id != self._core.open_book.prompt_id:
            raise Illegal("the match has moved on since that was shown; look again")

    def start(self, who: Viewer, header: object, key: str | None = None) -> Standing:
        def change(key: str | None) -> None:
            self._check_replaceable(who)
            self._core.begin(who, header, key)

        return self._once(who, key, change)

    def rematch(self, who: Viewer, key: str | None = None) -> Standing:
        def change(key: str | None) -> None:
            match = self._core.open_book.match
            if match.steps:  # Otherwise another phone has just asked for the same.
                self._check_replaceable(who)
                self._core.begin(who, lineups.rematch(match), key)

        return self._once(who, key, change)

    def winner_stays(self, who: Viewer, key: str | None = None) -> Standing:
        def change(key: str | None) -> None:
            header, queue = lineups.winner_stays(self._core.open_book.match, self.house.queue)
            self._core.begin(who, header, key, queue)

        return self._once(who, key, change)

    def put_away(self, who: Viewer) -> None:
        """Close the match as it stands and leave the table idle."""
        with self._core.changes.by(who):
            self._check_replaceable(who)
            self._core.put_away()

    def reload(self, who: Viewer, change: Callable[[], object]) -> None:
        """Hold up play while `change` rewrites the store, as a restore does, and then go on from what it holds."""
        with self._core.changes.by(who, host=True):
            try:
                change()
            finally:
                self._core.reload()

    def act(self, who: Viewer, action: object, key: str | None = None, prompt_id: str | None = None) -> Standing:
        def change(key: str | None) -> None:
            Action(action)  # Nonsense is malformed whether or not there is a match.
            self._check_current(prompt_id)
            answers.tap(self._core, who, action, key)

        return self._once(who, key, change)

    def undo(self, who: Viewer, key: str | None = None, prompt_id: str | None = None) -> Standing:
        def change(key: str | None) -> None:
            book = self._core.open_book
            check_manages(book, who)
            self._check_current(prompt_id)
            undoing, last = book.match.undoing(), book.match.steps[-1]
            check_may_rule(who, last.action)
            self._core.commit(undoing, Origin("undo", who.actor, target=last.number), key)

        return self._once(who, key, change)

    def preview(self, who: Viewer, number: int, action: object | None, player: str | None = None) -> Preview:
        with self._core.changes.by(who):
            return self._preview(who, corrections.correction(self._core.open_book, who, number, action, player))

    def correct(
        self,
        who: Viewer,
        number: int,
        action: object | None,
        player: str | None = None,
        key: str | None = None,
        revision: str | None = None,
    ) -> Standing:
        def change(key: str | None) -> None:
            book = self._core.open_book
            if revision and revision != book.revision:
                raise Illegal("the match has moved on since that was shown; look at the correction again")
            correcting = corrections.correction(book, who, number, action, player)
            self._core.commit(correcting, Origin("correction", who.actor, target=number), key)

        return self._once(who, key, change)

    def confirm(self, who: Viewer, play: str, action: object | None = None) -> Standing:
        """Make the pending play count, as it was called or as `action` says."""
        return self._once(who, None, lambda key: answers.confirm(self._core, who, play, action))

    def dismiss(self, who: Viewer, play: str) -> Standing:
        return self._once(who, None, lambda key: answers.dismiss(self._core, who, play))

    def overrule(self, who: Viewer, play: str) -> Standing:
        return self._once(who, None, lambda key: answers.overrule(self._core, who, play))

    def pause(self, who: Viewer, paused: bool) -> None:
        with self._core.changes.by(who):
            book = self._core.open_book
            if paused != book.paused:
                book.keep(book.seating, paused=paused)
                self._core.pauses += 1
                self._core.plays.drop_rolling()
                self._core.publish()

    def show(self, who: Viewer, number: int | None) -> None:
        with self._core.changes.by(who):
            match = self._core.open_book.match
            if number is not None and match.place_of(number) == match.secret_from:
                raise Illegal("that throw is secret until it has been answered")
            self._core.shown = None if number is None else (number, self._monotonic() + SHOWN_S)
            self._core.publish()

    def _reseat(self, who: Viewer, change: Callable[[Seating], Seating]) -> Seating:
        with self._core.changes.by(who):
            book = self._core.open_book
            book.keep(change(book.seating), paused=book.paused)
            self._core.publish()
            return book.seating

    def claim_seat(self, who: Viewer, player: str) -> bool:
        """False if the claim waits for approval."""
        with self._core.changes.by(who):
            state = self._core.open_book.match.state
            name = as_player(player, state.players)
            return name in self._reseat(who, lambda seating: seating.claiming(who, name, state)).seats_of(who)

    def answer_seat_request(self, who: Viewer, request_id: str, approve: bool) -> None:
        self._reseat(who, lambda seating: seating.answering(who, request_id, approve))

    def release_seat(self, who: Viewer, player: str) -> None:
        with self._core.changes.by(who):
            if player == self._core.open_book.match.state.secret:
                raise Illegal("that seat cannot be given up until its throw has been answered")
            self._reseat(who, lambda seating: seating.releasing(who, player))

    def expectation(self) -> Expectation:
        return self._core.expectation

    def hear(self, call: Call) -> None:
        with self._lock:
            if not self.closed:
                self._core.hear(call)

    def show_cue(self, cue: Cue | None, notice: str | None = None) -> None:
        if (cue, notice) == (self._core.cue, self._core.notice):
            return
        with self._lock:
            self._core.cue, self._core.notice = cue, notice
            if cue is None:
                self._core.plays.drop_rolling()
            self._core.publish()

    def show_status(self, part: str, trouble: str | None) -> None:
        if self._core.troubles.get(part) == trouble:
            return
        with self._lock:
            self._core.troubles.pop(part, None)
            if trouble is not None:
                self._core.troubles[part] = trouble
            self._core.publish()
