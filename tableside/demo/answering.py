"""Answering any game's prompt at random, as a player who knows no better would."""

from random import Random
from typing import Any

from scorer.actions import Line
from scorer.scene import Field, Prompt
from scorer.values.spheres import HOLES, SPHERES, ThrowExpected

NAMES = ("Dejah", "Tars", "Sola", "Kantos", "Thuvia", "Woola", "Tara", "Gahan", "Llana", "Carthoris")
_HOLED = 0.55
_STRAY = 0.8


def some_throw(expected: ThrowExpected, rng: Random) -> Line:
    spheres = [sphere.value for sphere in SPHERES if sphere in expected.in_play]
    rng.shuffle(spheres)
    holes = {hole.value: spheres.pop() for hole in rng.sample(HOLES, len(HOLES)) if spheres and rng.random() < _HOLED}
    return {"holes": holes, "strays": [sphere for sphere in spheres if rng.random() < _STRAY]}


def _some_value(field: Field, rng: Random, known: int | None) -> Any:
    if field.kind == "name":
        return f"{rng.choice(NAMES)} {rng.randrange(2, 10_000)}"
    if field.kind != "number":
        return rng.choice(list(field.choices))
    if field.least is not None and field.most is not None:
        return rng.randint(field.least, max(field.least, (field.most + 1) // 2))
    return known if known is not None and rng.random() < 0.5 else rng.randrange(25)


def some_answer(prompt: Prompt, rng: Random, known: int | None = None) -> Line | None:
    """A whole action, or None if a board's prompt has no legal answer. A free number is `known` half of the time."""
    if prompt.kind == "board":
        example: Line | None = prompt.data.example(rng.choice)
        return example
    action = {"do": prompt.do, **prompt.fixed}
    if prompt.kind == "throw":
        return {**action, **some_throw(prompt.data, rng)}
    if prompt.kind == "dice":
        return {**action, "dice": [rng.randint(1, 6), rng.randint(1, 6)]}
    fields = [field for field in prompt.fields if not field.optional or rng.random() < 0.5]
    return action | {field.name: _some_value(field, rng, known) for field in fields}
