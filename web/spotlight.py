"""Which play a screen should be showing, and what it says about it."""

from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import urlencode

from livetable.calls import Cue
from livetable.views import EntryView, MatchView, Pending, Snapshot
from scorer.computer import is_computer
from scorer.events import Event
from web.templating import sentence

CUES = {
    Cue.READY: "Roll",
    Cue.READING: "Reading",
    Cue.PROVISIONAL: "Not final",
    Cue.CLEAR: "Clear the table",
    Cue.BLOCKED: "Hands away",
    Cue.LOST: "Cannot see",
}


@dataclass(frozen=True)
class Spotlight:
    kind: Literal["latest", "rolling", "provisional", "question", "replay"]
    board: Any
    events: tuple[Event, ...]
    headline: str
    hint: str
    #: The large cue's kind, which sets its colour, and its words.
    cue: tuple[str, str]
    photo: str | None = None
    doubtful: tuple[str, ...] = ()


def photo_url(match: MatchView, entry: EntryView, *, overlay: bool = True) -> str | None:
    """The match is in the address so that a browser does not show an earlier match's photo of the same number."""
    query = urlencode({"match": match.id, "overlay": int(overlay)})
    return f"/plays/{entry.number}/photo.jpg?{query}" if entry.has_photo and entry.action is not None else None


def pending_photo_url(pending: Pending) -> str | None:
    query = urlencode({"play": pending.play, "overlay": 1})
    return f"/plays/pending/photo.jpg?{query}" if pending.has_photo and not pending.hidden else None


def spotlight(snap: Snapshot, match: MatchView) -> Spotlight:
    pending, cue, hint = snap.pending, _cue(snap, match), snap.notice or match.hint
    if pending and pending.stage == "question":
        return _question(pending, match, snap.notice)
    if entry := snap.shown:
        photo = photo_url(match, entry)
        whose = f"{entry.player}’s play" if entry.player else "an earlier play"
        return Spotlight(
            "replay", entry.board, entry.events, f"Looking back at {whose}", match.headline, ("replay", "Replay"), photo
        )
    if pending and pending.stage == "provisional" and pending.board is not None:
        return Spotlight("provisional", pending.board, pending.events, match.headline, hint, cue)
    kind: Literal["latest", "rolling"] = "rolling" if pending else "latest"
    return Spotlight(kind, match.board, _latest_events(match), match.headline, hint, cue)


def _question(pending: Pending, match: MatchView, notice: str | None) -> Spotlight:
    cue = ("question", "Your call")
    if pending.hidden:
        headline = f"{pending.player or 'The thrower'}, check your phone"
        return Spotlight("question", match.board, (), headline, "The camera has a question about this throw.", cue)
    headline = sentence(pending.question or pending.refusal or "Is this right?")
    hint = f"Answer on a phone. {notice or ''}".strip()
    hint = sentence(pending.refusal) if pending.question and pending.refusal else hint
    board = match.board if pending.board is None else pending.board
    photo = pending_photo_url(pending)
    return Spotlight("question", board, pending.events, headline, hint, cue, photo, pending.doubtful)


def _latest_events(match: MatchView) -> tuple[Event, ...]:
    """What the last play paid stays up through the ante, bet or pass that follows it."""
    latest = match.announcement.events
    play = next((entry for entry in match.recent if entry.is_play), None)
    follows_play = play is not None and play is not match.recent[0] and latest == match.recent[0].events
    earlier = play.events if play and follows_play else ()
    return (*(event for event in earlier if event.kind != "play"), *latest)


def _cue(snap: Snapshot, match: MatchView) -> tuple[str, str]:
    if match.over:
        return "over", "Winner" if match.winners else "Game over"
    if snap.paused:
        return "paused", "Paused"
    if is_computer(match.turn):
        return "paused", "Wait"
    if snap.cue is None:
        return "tap", "Tap it in"
    if snap.cue is Cue.READY and not match.play_due:
        return "tap", "On your phone"
    return snap.cue.value, CUES[snap.cue]
