"""Cut: black removes the other spheres one by one, and whoever is handed black alone is out."""

from typing import TypeAlias

from scorer.actions import Action
from scorer.game import Game, Rule
from scorer.rulings import leave_a_rival
from scorer.scene import Fact, Scene
from scorer.state import Draft, State
from scorer.values.spheres import HOLES, Colour, ThrowExpected
from scorer.yano.field import Term
from scorer.yano.score import where
from scorer.yano.staging import OPEN_RULINGS, about_yano, announce, throw_scene
from scorer.yano.throws import read_throw

#: The spheres in play besides black.
Left: TypeAlias = tuple[Colour, ...]


def _throw(draft: Draft[Left], action: Action) -> None:
    throw, name = read_throw(action, (*draft.own, Colour.BLACK)), draft.player
    hole = throw.black_hole
    if hole is None or hole not in draft.own:
        why = "Black is in no hole" if hole is None else f"{hole.title()} has already gone"
        announce(draft, throw, f"{why}, so {name} removes nothing.")
    else:
        term = Term(f"{where(hole, Colour.BLACK)} removes {hole}", "1", hole, Colour.BLACK)
        announce(draft, throw, f"{name} removes {hole}. Set it aside.", 1, (term,))
        draft.scores[name] += 1
        draft.own = tuple(sphere for sphere in draft.own if sphere is not hole)
    draft.pass_turn()
    if not draft.own:
        _cut(draft)


def _cut(draft: Draft[Left]) -> None:
    draft.put_out(draft.player, f"Only black is left: {draft.player} is cut!")
    if len(draft.still_in) == 1:
        draft.finish(draft.still_in)
    else:
        draft.own = HOLES
        draft.pass_turn()
        draft.say("note", "All the spheres come back.")


def _scene(state: State[Left]) -> Scene:
    last = len(state.own) == 1
    hint = f"Black in {state.own[0]} cuts the next player." if last else "Black in a hole removes that colour's sphere."
    expected = ThrowExpected(frozenset({*state.own, Colour.BLACK}))
    facts = (Fact("spheres", "Spheres to remove", str(len(state.own))),)
    return throw_scene(state, hint, expected=expected, marked=state.own, facts=facts)


GAME: Game[Left] = Game(
    about_yano(
        "cut",
        "Cut",
        "Black knocks out the other spheres one by one; do not be the one who is handed the last.",
        Rule("Throw once each, in turn. When black lands in a hole, set aside the sphere of that hole's colour."),
        Rule("When only black is left, the next player is cut from the game."),
        Rule("All the spheres then come back, and the player after them throws. The last one left wins."),
        Rule("The number beside your name counts the spheres that you have removed. It decides nothing.", True),
        least_players=2,
        unit="spheres removed",
    ),
    lambda draft: HOLES,
    {"throw": _throw},
    _scene,
    {**OPEN_RULINGS, "leave": leave_a_rival},
)
