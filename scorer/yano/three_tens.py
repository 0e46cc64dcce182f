"""Three Tens: the first ten picks, the second buys and the third drinks."""

from scorer.actions import Action
from scorer.game import Game, Rule
from scorer.scene import Fact, Scene
from scorer.state import Draft, State
from scorer.wording import either
from scorer.yano.score import SCORE_OPTIONS
from scorer.yano.staging import OPEN_RULINGS, SCORE_RULES, about_yano, scored_throw, throw_scene

_DUTIES = (
    either("picks the drink", "picks the forfeit"),
    either("buys it", "performs it"),
    either("drinks it", "judges it"),
)
_ORDINALS = ("First", "Second", "Third")


def _throw(draft: Draft[tuple[str, ...]], action: Action) -> None:
    name = draft.player
    if scored_throw(draft, action) == 10:
        draft.say("moment", f"The {_ORDINALS[len(draft.own)].lower()} ten! {name} {_DUTIES[len(draft.own)]}.", name)
        draft.scores[name] += 1
        draft.own += (name,)
    if len(draft.own) == len(_DUTIES):
        draft.finish([name])
    else:
        draft.pass_turn()


def _scene(state: State[tuple[str, ...]]) -> Scene:
    made = dict(enumerate(state.own))
    facts = tuple(Fact("ten", f"{_ORDINALS[n]} ten {duty}", made.get(n, "–")) for n, duty in enumerate(_DUTIES))
    return throw_scene(state, "Throw exactly 10.", facts=facts)


GAME: Game[tuple[str, ...]] = Game(
    about_yano(
        "three-tens",
        "Three Tens",
        f"The first to throw 10 {_DUTIES[0]}, the second {_DUTIES[1]} and the third {_DUTIES[2]}.",
        Rule(f"Throw in turn. The first exact 10 {_DUTIES[0]}, the second {_DUTIES[1]}, the third {_DUTIES[2]}."),
        Rule("The third ten wins the game. One player may make more than one of them.", True),
        *SCORE_RULES,
        options=SCORE_OPTIONS,
        unit="tens",
        counts_drinks=True,
    ),
    lambda draft: (),
    {"throw": _throw},
    _scene,
    OPEN_RULINGS,
)
