import json
import random
from pathlib import Path

import pytest
from click.testing import CliRunner

from livetable.matchfile import LARGEST_FILE_BYTES, LineError, read_match, write_match
from scorer.catalogue import GAME_NAMES
from scorer.refusals import Malformed
from tableside.cli import tableside
from tests.scorer.test_random_play import played

SAMPLE = Path(__file__).parents[1] / "formats" / "match-1.jsonl"
TEXT = SAMPLE.read_text(encoding="utf-8")
STANDING = {"turn": "Bo", "scores": {"Zoë": 15, "Bo": 4, "Cy": 0}, "out": [], "over": False, "winners": []}


def shouted(text):
    return text.upper().replace("ZOË", "Zoë").replace('"BO"', '"Bo"').replace('"CY"', '"Cy"')


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-be"),
        TEXT.replace("\n", "\r\n").encode("utf-16-le"),
        TEXT.replace("\n", "\r").encode(),
        ("\n" + TEXT.replace("\n", " \n\t\n")).encode(),
        TEXT.rstrip().encode(),
        shouted(TEXT).encode(),
    ],
    ids=range(9),
)
def test_the_sample_opens_however_it_was_saved(data):
    assert read_match(data).state.standing() == STANDING


@pytest.mark.parametrize(
    ("data", "line", "why"),
    [
        (b"", 1, "empty"),
        (TEXT.encode("cp1252"), 1, "save the file again as UTF-8"),
        (TEXT.encode()[:-9], 7, "one whole JSON object"),
        (TEXT.encode() + b'\n{"do":"pass"}', 9, "no 'pass' in Apt's Eye"),
        (TEXT.encode() + b'{"do":"throw","holes":{"red":"red","red":"blue"}}', 8, "given twice"),
        (TEXT.encode() + b"[" * 100_000, 8, "too deep"),
        (TEXT.encode() + b"9" * 5000, 8, "too long"),
        (b'{"do":"throw"}', 1, "starts with a header"),
    ],
    ids=range(8),
)
def test_a_bad_line_is_named(data, line, why):
    with pytest.raises(LineError, match=why) as caught:
        read_match(data)
    assert caught.value.line == line


def test_a_huge_file_is_refused_unread():
    with pytest.raises(Malformed, match="at most 16 MB"):
        read_match(bytes(LARGEST_FILE_BYTES + 1))
    with pytest.raises(LineError, match="at most 100,000 actions"):
        read_match(b"{}\n" * 100_002)


ODD = [None, True, -1, 0, 1.5, 1e400, 10**30, "", "x", "\ud800", "red", [], [[]], [1, 2], {}, {"a": {}}, {"do": "end"}]


def spoiled(value, rng):
    """The same JSON with one part swapped for something odd."""
    if not isinstance(value, dict | list) or not value or rng.random() < 0.1:
        return rng.choice(ODD)
    copy = value.copy()
    key = rng.choice(list(value)) if isinstance(value, dict) else rng.randrange(len(value))
    copy[key] = spoiled(value[key], rng)
    return copy


@pytest.mark.parametrize("name", GAME_NAMES)
def test_a_spoiled_file_is_read_or_refused_at_or_after_the_spoiled_line(name):
    rng, refused = random.Random(name), 0
    lines = write_match(played(name, seed=2, rulings=0.2, length=10)).splitlines()
    for attempt in range(50):
        place = rng.randrange(len(lines))
        if attempt % 3:
            bad = json.dumps(spoiled(json.loads(lines[place]), rng))
        else:
            cut = rng.randrange(4, len(lines[place]))
            bad = lines[place][:cut] + rng.choice('"{}[],:\\0é ') + lines[place][cut + rng.randrange(3) :]
        try:
            read_match("\n".join([*lines[:place], bad, *lines[place + 1 :]]).encode())
        except LineError as error:
            assert error.line > place
            refused += 1
    assert refused > 25


def test_replay_reports_each_file_in_its_place(tmp_path):
    bad = tmp_path / "bad.jsonl"
    bad.write_text(TEXT + '{"do":"throw","holes":{"red":"pink"}}', encoding="utf-8")
    result = CliRunner().invoke(tableside, ["replay", str(bad), str(tmp_path / "none"), str(SAMPLE), "--json"])
    refused, missing, good = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, refused["line"], good) == (1, 8, {"file": str(SAMPLE), **STANDING})
    assert "error" in missing
    assert "bad.jsonl: line 8: a sphere cannot be 'pink'" in result.stderr
    assert "Zoë 15, Bo 4, Cy 0. Bo is next." in CliRunner().invoke(tableside, ["replay", str(SAMPLE)]).stdout
