"""Server-sent events. What a stream carries is rendered once for each change, however many are listening."""

import json
import threading
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping
from itertools import count
from typing import Any

from flask import Flask, Response, current_app

from web import limits
from web.errors import Refusal

#: Only a write finds a client that has gone, and a page that hears nothing for long says that it is out of date.
HEARTBEAT_S = 2.0
#: How many changes a slow reader of the feed may fall behind before it misses one.
BACKLOG = 256
#: A page's script cannot see a comment, so its heartbeat is an event. The feed's must not look like a change.
PAGE_BEAT = b"event: beat\ndata: 1\n\n"
FEED_BEAT = b": beat\n\n"

Message = Mapping[str, Any]


def _event(message: Message) -> bytes:
    return f"data: {json.dumps(message, separators=(',', ':'))}\n\n".encode()


class Streams:
    def __init__(self) -> None:
        self._changes = threading.Condition()
        self._version = 0
        self._closed = False
        self._open = {False: 0, True: 0}
        self._rendered: dict[Hashable, _Once] = {}
        self._feed: deque[tuple[int, bytes]] = deque(maxlen=BACKLOG)
        self._numbers = count(1)

    @property
    def open(self) -> int:
        return sum(self._open.values())

    def changed(self) -> None:
        """Something that a page shows may have changed."""
        with self._changes:
            self._version += 1
            self._rendered = {}
            self._changes.notify_all()

    def publish(self, message: Message) -> None:
        """Add to the feed, whose readers get every message in order, starting from the latest."""
        with self._changes:
            self._feed.append((next(self._numbers), _event(message)))
            self._changes.notify_all()

    def close(self) -> None:
        """End every stream, so that the server can stop."""
        with self._changes:
            self._closed = True
            self._changes.notify_all()

    def respond(self, key: Callable[[], Hashable], render: Callable[[], Message], *, wall: bool = False) -> Response:
        """A page's stream. Streams with equal keys share one rendering. Neither function may use the request."""
        app: Flask = current_app._get_current_object()  # type: ignore[attr-defined]

        def rendered() -> bytes:
            with app.app_context():
                return _event(render())

        return self._response(self._page_events(key, rendered), wall=wall)

    def respond_with_feed(self) -> Response:
        return self._response(self._feed_events(), wall=False)

    def _page_events(self, key: Callable[[], Hashable], render: Callable[[], bytes]) -> Iterator[bytes]:
        sent = None
        while not self._closed:
            with self._changes:
                version, rendered = self._version, self._rendered
            # The key is worked out afresh at each beat too, so that a new join code shows with no other change.
            event = rendered.setdefault(key(), _Once()).get(render)
            yield PAGE_BEAT if event == sent else event
            sent = event
            self._wait(lambda: self._version != version)  # noqa: B023 (called before the loop goes on)

    def _feed_events(self) -> Iterator[bytes]:
        with self._changes:
            last = self._feed[-1][0] - 1 if self._feed else 0
        while not self._closed:
            with self._changes:
                fresh = [(number, event) for number, event in self._feed if number > last]
            last = fresh[-1][0] if fresh else last
            yield b"".join(event for _, event in fresh) or FEED_BEAT
            self._wait(lambda: bool(self._feed) and self._feed[-1][0] > last)  # noqa: B023

    def _wait(self, news: Callable[[], bool]) -> None:
        with self._changes:
            self._changes.wait_for(lambda: self._closed or news(), HEARTBEAT_S)

    def _response(self, events: Iterator[bytes], *, wall: bool) -> Response:
        """Paired walls have places of their own, so that a crowd of phones cannot blank the screen."""
        with self._changes:
            reserved = wall and self._open[True] < limits.WALL_STREAMS
            if not reserved and self._open[False] >= limits.STREAMS:
                raise Refusal(503, f"too many open streams; the limit is {limits.STREAMS}", retry_s=5)
            self._open[reserved] += 1
        response = Response(events, mimetype="text/event-stream", headers={"X-Accel-Buffering": "no"})

        @response.call_on_close  # A generator's `finally` would never run for a HEAD request.
        def release() -> None:
            with self._changes:
                self._open[reserved] -= 1

        return response


class _Once:
    """The first thread to ask does the work, and the rest wait for it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._value: bytes | None = None

    def get(self, make: Callable[[], bytes]) -> bytes:
        with self._lock:
            if self._value is None:
                self._value = make()
            return self._value
