"""The half of the table that only looks."""

from collections.abc import Callable

from livetable import matchfile
from livetable.calls import Cue
from livetable.store import log
from livetable.table.book import standing_of
from livetable.table.core import Core
from livetable.table.sight import Sight
from livetable.views import EntryView, Preview, Snapshot, Viewer
from scorer.catalogue import all_games
from scorer.game import About
from scorer.match import Change
from scorer.refusals import Illegal
from scorer.wording import worded

_ONLOOKER = "onlooker"


class Window:
    def __init__(self, core: Core, monotonic: Callable[[], float]) -> None:
        self._core, self._lock, self._monotonic = core, core.changes.lock, monotonic
        self._snapshots: dict[Viewer, Snapshot] = {}
        self._snapshots_version = -1

    @property
    def version(self) -> int:
        return self._core.changes.version

    @property
    def closed(self) -> bool:
        return self._core.changes.closed

    def wait(self, version: int, timeout_s: float) -> int:
        """The current version, as soon as it is another, or the time is up, or the table is closed."""
        self._core.changes.wait(version, timeout_s)
        with self._lock:
            self._take_down_when_due()
            return self.version

    def _take_down_when_due(self) -> None:
        if (shown := self._core.shown) and self._monotonic() >= shown[1]:
            self._core.shown = None
            self._core.publish()

    def _sight(self, who: Viewer) -> Sight:
        return Sight(self._core.store, self._core.open_book, who)

    def stand_in(self, who: Viewer) -> Viewer:
        """One viewer for all the phones that the match knows nothing of. It is for looking, never for acting."""
        book = self._core.book
        return who if who.phone is None or (book and book.seating.knows(who)) else Viewer(_ONLOOKER, who.host)

    def snapshot(self, who: Viewer) -> Snapshot:
        with self._lock:
            who = self.stand_in(who)
            self._take_down_when_due()
            if self._snapshots_version != self.version:
                self._snapshots, self._snapshots_version = {}, self.version
            if who not in self._snapshots:
                self._snapshots[who] = worded(self._snapshot(who), forfeits=self._core.changes.forfeits)
            return self._snapshots[who]

    def _snapshot(self, who: Viewer) -> Snapshot:
        core, play = self._core, self._core.plays.first
        sight = self._sight(who) if core.book else None
        sees_table = sight is None or sight.sees_table
        return Snapshot(
            version=self.version,
            standing=core.standing,
            match=sight.match(in_play=play is not None) if sight else None,
            pending=sight.pending(play, core.plays.waiting) if sight and play else None,
            shown=self._shown(who),
            cue=core.cue,
            # A notice may name a sphere, unless it is about the camera.
            notice=core.notice if sees_table or core.cue in (Cue.LOST, Cue.BLOCKED) else None,
            troubles=dict(core.troubles),
            paused=bool(core.book and core.book.paused),
            house=core.house.switches,
            queue=core.house.queue,
            may_see_table=sees_table,
        )

    def _shown(self, who: Viewer) -> EntryView | None:
        try:
            return self.entry(who, self._core.shown[0]) if self._core.shown else None
        except Illegal:  # A correction has struck it out.
            return None

    def entries(self, who: Viewer, before: int | None = None, limit: int = 30) -> tuple[EntryView, ...]:
        """Newest first, from the one before the entry of that number."""
        with self._lock:
            if self._core.book is None:
                return ()
            steps = self._core.book.match.steps
            end = len(steps) if before is None else sum(step.number < before for step in steps)
            return worded(self._sight(who).entries(range(end)[::-1][:limit]), forfeits=self._core.changes.forfeits)

    def entry(self, who: Viewer, number: int) -> EntryView:
        with self._lock:
            (entry,) = self._sight(who).entries([self._core.open_book.match.place_of(number)])
            return worded(entry, forfeits=self._core.changes.forfeits)

    def photo(self, who: Viewer, number: int, overlay: bool = False) -> bytes | None:
        with self._lock:
            try:
                book = self._core.open_book
                visible = self._sight(who).sees_step(book.match.place_of(number))
            except Illegal:
                return None
            return log.photo(self._core.store, book.id, number, overlay=overlay) if visible else None

    def pending_photo(self, who: Viewer, play: str, overlay: bool = False) -> bytes | None:
        with self._lock:
            first = self._core.plays.first
            if first is None or first.call.play != play or not self._sight(who).sees_table:
                return None
        photo = first.photo
        return None if photo is None else photo.overlay if overlay else photo.plain

    def export(self) -> str:
        with self._lock:
            return matchfile.write_match(self._core.open_book.match)

    def games(self) -> tuple[About, ...]:
        return worded(all_games(), forfeits=self._core.changes.forfeits)

    def _preview(self, who: Viewer, change: Change) -> Preview:
        book, sight = self._core.open_book, self._sight(who)
        match = book.match
        places = {step.number: place for place, step in enumerate(match.steps)}
        corrected = [step for step in change.steps[:1] if places[step.number] == change.kept]
        moved = [
            (step, step.player)
            for step in change.steps[len(corrected) :]
            if step.player is not None and step.player != match.steps[places[step.number]].player
        ]
        voided, moved_views = (
            tuple(
                zip(sight.entries([places[step.number] for step, _ in pairs]), (text for _, text in pairs), strict=True)
            )
            for pairs in (change.voided, moved)
        )
        after = standing_of(match, match.state_with(change))
        events = corrected[0].events if corrected else ()
        preview = Preview(book.revision, book.standing, after, events, voided, moved_views)
        return worded(preview, forfeits=self._core.changes.forfeits)
