"""Many open streams."""

from contextlib import ExitStack

from tests.waiting import until
from tests.web.live_server import Client
from web import limits
from web.routes import wall


def test_past_the_limit_streams_are_refused_but_the_wall_and_taps_are_served(server):
    server.start("free-play", ["Ann"])
    with ExitStack() as stack:
        feeds = [stack.enter_context(server.stranger().stream("/api/events")) for _ in range(limits.STREAMS)]
        assert {feed.next()["game"] for feed in feeds} == {"free-play"}
        for path in ("/api/events", "/wall/events", "/play/events"):
            status, answer = server.stranger().get(path)
            assert status == 503 and "too many" in answer["error"]
        assert stack.enter_context(Client(server.port).stream("/wall/events")).status == 200
        server.throw(red="red")
        assert {feed.next()["scores"]["Ann"] for feed in feeds} == {2}
    until(lambda: server.throw() and server.site.streams.open == 0)


def test_a_head_request_holds_no_place(server):
    assert server.stranger().request("HEAD", "/api/events")[0] == 200
    until(lambda: server.site.streams.open == 0)


def test_a_change_is_rendered_once_for_all_walls(server, monkeypatch):
    server.start("free-play", ["Ann"])
    renderings, render = [], wall._message
    monkeypatch.setattr(wall, "_message", lambda invitation: renderings.append(1) or render(invitation))
    with ExitStack() as stack:
        walls = [stack.enter_context(server.stranger().stream("/wall/events")) for _ in range(20)]
        assert all(each.next() for each in walls)
        renderings.clear()
        server.throw(white="white")
        assert all("White in" in str(each.next()) for each in walls)
    assert 1 <= len(renderings) <= 2  # A service that is still starting may make one change of its own.
