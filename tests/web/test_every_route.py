"""What must hold on every page and form, including any that is added later."""

from urllib.parse import quote, urlencode

import pytest

from livetable.views import HOST
from tests.web.routes import routes_for, some_path

NAME = """<img src=x>'"{{7}}"""
FIELDS = ("before", "from", "player", "play", "name", "game", "period", "night", "sphere", "request", "after", "next")
#: These would use up the allowance of wrong tries, or shut the host out of the routes that follow.
WAYS_IN_AND_OUT = ("/join", "/join/<code>", "/pin", "/wall/pair", "/host/leave")


@pytest.fixture
def played(server):
    server.start("high-score", [NAME, "Bo"], rounds=1)
    server.throw(red="red")
    server.throw()
    server.table.house.join_queue(HOST, NAME + "!")
    server.table.house.save_rules(HOST, NAME, "cut", {})
    return server


def asked(server, method):
    return [rule for rule in routes_for(server, method) if not rule.rule.endswith(("/events", *WAYS_IN_AND_OUT))]


def test_a_name_stays_text_on_every_page_and_out_of_every_header(played):
    host, naming = played.host(), []
    for path in map(some_path, asked(played, "GET")):
        _, page = host.get(path, headers={"Accept": "text/html"})
        assert "img" not in str(host.last_headers).replace("img-src", ""), path
        if host.last_headers.get_content_type() == "text/html":
            assert "<img src=x" not in page and "'\"{{7}}" not in page, path
            naming += [path] * ("&lt;img src=x" in page)
    assert {"/wall", "/history", "/history/1/1", "/league", "/players/1", "/venue", "/host"} <= set(naming)


@pytest.mark.parametrize("value", ["", "9" * 30, "-" + "9" * 30, "é\x00%"], ids=["empty", "huge", "negative", "odd"])
def test_a_senseless_value_is_never_the_servers_error(played, value, caplog):
    host, failed = played.host(), []
    number, word = value if value.isdigit() else 1, quote(value) or "cut"
    for rule in asked(played, "GET"):
        for path in {some_path(rule, number, word), some_path(rule)}:
            for fields in (FIELDS[:3], FIELDS):
                status, answer = host.get(f"{path}?{urlencode(dict.fromkeys(fields, value))}")
                failed += [("GET", path, status)] * (status == 500 or "database failed" in str(answer))
    for rule in asked(played, "POST"):
        status, answer = host.post(some_path(rule, number, word), form=dict.fromkeys(FIELDS, value))
        failed += [("POST", rule.rule, status)] * (status == 500 or "database failed" in str(answer))
    assert (failed, caplog.messages) == ([], [])
