"""Every game, played at random from the prompts that it offers."""

import random
from contextlib import suppress

import pytest

from livetable.matchfile import read_match, write_match
from scorer.catalogue import GAME_NAMES, game_named, read_header
from scorer.match import Match
from scorer.refusals import Refusal
from scorer.wording import worded
from tableside.demo.answering import NAMES, some_answer

YANO = [name for name in GAME_NAMES if game_named(name).about.board == "yano"]


def some_match(name, rng):
    about = game_named(name).about
    options = {}
    for option in about.options:
        if option.kind == "number":
            options[option.name] = option.least + rng.randrange(4)
        else:
            options[option.name] = rng.choice(list(option.choices) or [True, name == "tri-bones"])
    players = NAMES[: rng.randint(about.least_players, min(about.most_players, 3 if name == "tri-bones" else 5))]
    return Match(read_header({"game": name, "players": players, "options": options}))


def some_action(match, rng):
    prompts = [prompt for prompt in match.scene.prompts if not prompt.minor or rng.random() < 0.05]
    rng.shuffle(prompts)
    return next(filter(None, (some_answer(prompt, rng) for prompt in prompts)))


def some_ruling(match, rng):
    kind, player = rng.choice(["turn", "score", "join", "leave", "give"]), rng.choice(NAMES[:7])
    return {"do": "ruling", "kind": kind, "player": player, "score": rng.randrange(5), "play": some_action(match, rng)}


def units(state):
    return sum(state.scores.values()) + sum(state.purses.values()) + getattr(state.own, "house", 0)


def check(match):
    state, scene = match.state, match.scene
    assert state.turn is None or state.turn in state.still_in
    assert sorted(state.players) == sorted(state.scores)
    assert len(set(state.out)) == len(state.out)
    assert not set(state.winners) & set(state.out)
    assert scene.headline
    assert bool(scene.prompts) != state.over
    if "funds" in state.options:
        assert min([*state.scores.values(), *state.purses.values()]) >= 0


def played(name, seed, rulings=0.0, length=50):
    rng = random.Random(seed)
    match = some_match(name, rng)
    while not match.state.over and len(match.steps) < length:
        if rng.random() < rulings:
            with suppress(Refusal):
                match.act(some_ruling(match, rng))
        else:
            match.act(some_action(match, rng))
        check(match)
    return match


@pytest.mark.parametrize("name", GAME_NAMES)
def test_offered_choices_are_accepted_units_are_conserved_and_a_replay_is_equal(name):
    for seed in range(6):
        match = played(name, seed)
        assert all(step.events for step in match.steps)
        if "funds" in match.state.options:
            joined = len(match.state.players) - len(match.header.players)
            assert units(match.state) == units(match.state_after(0)) + joined * match.state.options["funds"]
        assert read_match(write_match(match).encode()).state.standing() == match.state.standing()


@pytest.mark.parametrize("name", GAME_NAMES)
def test_an_export_with_rulings_replays_to_the_same_standing(name):
    for seed in range(6):
        match = played(name, seed, rulings=0.3, length=30)
        assert read_match(write_match(match).encode()).state.standing() == match.state.standing()


@pytest.mark.parametrize("name", GAME_NAMES)
def test_a_corrected_match_equals_a_clean_replay(name):
    for seed in range(4):
        match, rng = played(name, seed, length=25), random.Random(seed)
        place = rng.randrange(len(match.steps))
        clean = Match(match.header)
        for step in match.steps[:place]:
            clean.act(step.action)
        instead = some_action(clean, rng) if seed else None
        for line in filter(None, [instead, *(step.action for step in match.steps[place + 1 :])]):
            with suppress(Refusal):
                clean.act(line)
        match.commit(match.correcting(match.steps[place].number, instead))
        assert match.state == clean.state


@pytest.mark.parametrize("name", YANO)
def test_no_drink_is_mentioned_where_they_are_forfeits(name):
    match = played(name, seed=1)
    text = repr(worded((match.game.about, match.scene, *(step.events for step in match.steps)), forfeits=True))
    assert not [
        word for word in ("drink", "glass", "buy", "bought", "bill", "⟦") if word in text.replace("_drinks", "")
    ]
