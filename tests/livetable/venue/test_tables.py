import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from livetable.venue.addressing import Broker, VenueError, read_broker, read_topic, topic
from livetable.venue.tables import MOST_TABLES, Tables

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=60)


def test_broker_addresses():
    assert read_broker("mqtt://127.0.0.1:1999") == Broker("127.0.0.1", 1999)
    assert read_broker("pi.local") == Broker("pi.local", 1883)
    secured = read_broker("MQTTS://bar:p%40ss@[::1]")
    assert (secured, str(secured)) == (Broker("::1", 8883, True, "bar", "p@ss"), "[::1]:8883")
    assert "p@ss" not in repr(secured)


@pytest.mark.parametrize(
    "url", ["http://u:hunter2@h:1", "mqtt://u:hunter2@", "mqtt://u:hunter2/x@h", "mqtt://h:0", "a..b"]
)
def test_a_wrong_address_is_refused_without_its_password(url):
    with pytest.raises(VenueError, match="mqtt://HOST:PORT") as refusal:
        read_broker(url)
    assert "hunter2" not in str(refusal.value)


@SEEDED
@given(st.text(st.sampled_from("/+#%$\0\n é🎲a2F\uffff"), min_size=1, max_size=20))
def test_any_name_is_one_level_of_a_topic(name):
    made = topic(name, "state")
    assert read_topic(made) == (name, "state")
    assert made.isprintable()
    assert not set(made) & set("+#")


def test_an_ordinary_name_is_left_as_it_is():
    assert topic("Café 2", "event") == "tableside/Café 2/event"


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["cut", "Ann", "\ud800", "x" * 999]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["Ann", "\udfff"]), inner),
    max_leaves=5,
)


@SEEDED
@given(st.fixed_dictionaries(dict.fromkeys(["game", "scores", "turn", "out", "winners", "over", "text"], ANY_JSON)))
def test_whatever_a_table_publishes_becomes_short_text_and_whole_numbers(fields):
    tables = Tables()
    for leaf in ("state", "event", "status"):
        tables.hear("a", leaf, json.dumps(fields).encode())
    (table,) = tables.all()
    assert all(len(text.encode()) <= 600 for text in (table.game or "", table.news, *(s.name for s in table.seats)))
    assert all(type(seat.score) is int for seat in table.seats)


def test_junk_changes_nothing_and_an_empty_message_retires_a_table():
    tables = Tables()
    assert tables.hear("a", "state", b'{"game":"cut","scores":{"Ann":1}}')
    for junk in (b"\xff", b"[" * 100_000, b"[]", b'{"game":"%s"}' % (b"x" * 2**20)):
        assert not tables.hear("a", "state", junk)
    assert tables.hear("a", "status", b"")
    assert tables.all() == []


def test_a_flood_of_names_does_not_push_out_a_live_table():
    tables = Tables()
    tables.hear("real", "status", b"online")
    for number in range(500):
        tables.hear(str(number), "status", b"offline")
    assert (len(tables.all()), tables.all()[0].name) == (MOST_TABLES, "real")
