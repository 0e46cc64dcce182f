"""The routes for scripts, over real HTTP."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from livetable.calls import Cue
from livetable.store import StoreError
from web import limits

BLUE_IN_WHITE = {"do": "throw", "holes": {"white": "blue"}}


def test_with_no_match(server):
    anyone = server.stranger()
    assert anyone.get("/api/state") == (200, {"game": None})
    assert anyone.get("/healthz")[1]["ok"] is True
    assert 'href="/wall"' in anyone.get("/")[1]
    assert server.script.post("/api/actions", BLUE_IN_WHITE)[0] == 409
    assert server.script.post("/api/undo")[0] == 409


def test_a_match_is_started_played_undone_and_exported(server):
    header = {"game": "apts-eye", "players": ["Zoë", "Ann"], "options": {"order_roll": False}}
    status, standing = server.script.post("/api/match", header)
    assert (status, standing["game"], standing["players"]) == (201, "apts-eye", ["Zoë", "Ann"])
    assert server.act(BLUE_IN_WHITE)["scores"] == {"Zoë": 5, "Ann": 0}
    assert server.throw(red="green")["turn"] == "Ann"
    assert server.script.post("/api/undo")[1]["turn"] == "Zoë"
    lines = [json.loads(line) for line in server.stranger().get("/api/match.jsonl")[1].splitlines()]
    assert [lines[0]["format"], lines[0]["players"], lines[1]["holes"]] == [1, ["Zoë", "Ann"], {"white": "blue"}]
    assert len(lines) == 2


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"", 400),
        (b"{not json", 400),
        (b"\xff\xfe\xfd", 400),
        (b"[" * 50_000, 400),
        ([BLUE_IN_WHITE], 400),
        ({}, 400),
        ({"do": "throw", "holes": {"pink": "red"}}, 400),
        ({"do": "accept"}, 409),
        (b" " * (limits.BODY_BYTES + 1), 413),
        (iter([b" " * limits.BODY_BYTES, b"{}"]), 413),
    ],
    ids=lambda value: repr(value)[:14],
)
def test_a_bad_action_is_explained_and_changes_nothing(server, body, status):
    before = server.start("high-score", ["Ann"])
    found, answer = server.script.post("/api/actions", body)
    assert (found, list(answer)) == (status, ["error"])
    assert server.state() == before


def test_a_huge_body_is_refused_without_waiting_for_it(server):
    assert server.script.post("/api/actions", b" " * 8_000_000)[0] == 413
    promised = {"Content-Length": str(10**10)}
    assert server.script.post("/api/actions", b"{", headers=promised)[0] == 413
    assert server.stranger().post("/api/actions", b"{", headers=promised)[0] == 401


def test_each_stated_limit_is_allowed_and_one_more_is_refused_with_its_number(server):
    def start(players, name="", key="k"):
        header = {"game": "free-play", "players": [name.ljust(1, "x")] + [str(n) for n in range(players - 1)]}
        return server.script.post("/api/match", header, headers={"Idempotency-Key": key})

    assert start(100, "x" * 100, "k" * 200)[0] == 201
    for (status, answer), limit in ((start(101), 100), (start(1, "x" * 101), 100), (start(1, key="k" * 201), 200)):
        assert status == 400 and f"at most {limit} " in answer["error"]
    assert server.script.get("/api/state", headers={"X-Padding": "x" * limits.HEADER_BYTES})[0] == 413
    assert len(server.state()["players"]) == 100


def test_unknown_routes_and_methods_answer_in_json(server):
    assert server.script.get("/api/nothing") == (404, {"error": "there is no such page"})
    assert server.script.get("/api/actions")[0] == 405
    assert "POST" in server.script.last_headers["Allow"]


def test_a_repeated_key_counts_once_even_at_once_and_across_a_restart(serve):
    first = serve()
    first.start("free-play", ["Ann"])

    def send(server):
        return server.script.post("/api/actions", BLUE_IN_WHITE, headers={"Idempotency-Key": "one"})

    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(send, [first] * 6))
    first.stop()
    second = serve(data=first.data)
    assert {(status, answer["scores"]["Ann"]) for status, answer in [*answers, send(second)]} == {(200, 5)}
    assert second.state()["scores"] == {"Ann": 5}


def test_a_failed_disk_is_a_503(server, monkeypatch):
    def full(*_):
        raise StoreError("the disk is full")

    monkeypatch.setattr(server.table, "act", full)
    assert server.script.post("/api/actions", BLUE_IN_WHITE) == (503, {"error": "the disk is full"})


def test_the_feed_has_one_event_on_connecting_and_one_for_each_change(server):
    with server.stranger().stream("/api/events") as feed:
        assert feed.next() == {"game": None}
        expected = [server.start("free-play", ["Ann"])]
        server.table.show_cue(Cue.READING)
        expected += [server.throw(), server.throw(), server.act(BLUE_IN_WHITE), server.act({"do": "end"})]
        assert [feed.next() for _ in expected] == expected
    with server.stranger().stream("/api/events") as late:
        assert late.next() == expected[-1]
