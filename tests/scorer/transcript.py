"""Rule tests as transcripts of play."""

from scorer.catalogue import read_header
from scorer.match import Match
from scorer.wording import worded

NATURAL = "white red orange yellow green blue purple"


def throw(text="", strays=""):
    """`blue>red` is the blue sphere in the red hole, and `red` alone is red in its own."""
    pairs = [(word.split(">")[-1], word.split(">")[0]) for word in text.split()]
    return {"do": "throw", "holes": dict(pairs), "strays": strays.split()}


def do(verb, **fields):
    return {"do": verb, **fields}


def ruling(kind, player, **fields):
    return do("ruling", kind=kind, player=player, **fields)


def play(game, players, *lines, **options):
    """A line that is text is a throw."""
    match = Match(read_header({"game": game, "players": players.split(), "options": options}))
    for line in lines:
        match.act(throw(line) if isinstance(line, str) else line)
    return match


def said(match):
    return " ".join(worded(event.text, forfeits=False) for event in match.steps[-1].events)
