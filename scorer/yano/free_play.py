"""Free Play: Yano as dice."""

from scorer import rulings
from scorer.actions import Action
from scorer.game import Game, Rule
from scorer.ledger import highest_wins
from scorer.state import Draft
from scorer.yano.score import SCORE_OPTIONS
from scorer.yano.staging import OPEN_RULINGS, SCORE_RULES, about_yano, scored_throw, throw_scene


def _throw(draft: Draft[None], action: Action) -> None:
    draft.scores[draft.player] += scored_throw(draft, action)
    draft.pass_turn()


GAME: Game[None] = Game(
    about_yano(
        "free-play",
        "Free Play",
        "Just keep score, for practice or for duels in Jetan.",
        *SCORE_RULES,
        Rule("Throw in turn for as long as you like. When you end the game, the highest total wins.", True),
        options=SCORE_OPTIONS,
    ),
    start=lambda draft: None,
    actions={"throw": _throw},
    scene=lambda state: throw_scene(state, "Every throw adds to your total. End the game when you have had enough."),
    rulings={**OPEN_RULINGS, "score": rulings.set_score},
    end=highest_wins,
)
