"""Doubting Thoat: a secret throw, a claim, and the next player's answer."""

from dataclasses import dataclass, replace
from typing import Any

from scorer import rulings
from scorer.actions import Action
from scorer.engine import HIDDEN_PLAY
from scorer.game import Game, Handler, Rule
from scorer.ledger import THE_PURSE, hand_out_funds, last_takes_the_purse, pay
from scorer.options import Preset
from scorer.refusals import Illegal
from scorer.scene import Fact, Field, Prompt, Scene
from scorer.state import Draft, State
from scorer.yano.field import FieldView
from scorer.yano.order_roll import ORDER_ROLL, ORDER_RULE, Opening, with_order_roll
from scorer.yano.score import SCORE_OPTIONS, Scoring
from scorer.yano.staging import SCORE_RULES, about_yano, celebrate, funds_option, throw_scene, view_of
from scorer.yano.throws import Throw, read_throw


@dataclass(frozen=True)
class Bluff:
    """A throw that has not been answered yet."""

    thrower: str
    answerer: str
    #: None in a match file that was written while the throw was secret.
    view: FieldView | None
    claim: int | None = None


Thoat = Draft[Bluff | None]


def _start(draft: Draft[Any]) -> Bluff | None:
    hand_out_funds(draft)
    draft.purses[THE_PURSE.name] = 0
    return None


def _due(draft: Thoat) -> Illegal:
    step = "throw" if draft.own is None else "claim a score" if draft.own.claim is None else "accept or doubt"
    return Illegal(f"{draft.player} must {step} first")


def _conceal(draft: Thoat, view: FieldView | None) -> None:
    if draft.own is not None:
        raise _due(draft)
    name = draft.player
    draft.own, draft.secret, draft.last = Bluff(name, draft.after(name), view), name, None
    draft.say("play", f"{name} has thrown in secret.", name)


def _throw(draft: Thoat, action: Action) -> None:
    throw = read_throw(action)
    score = Scoring.of(draft.options).score(throw)
    _conceal(draft, view_of(throw, draft.player, draft.options, score.total, score.terms))


def _claim(draft: Thoat, action: Action) -> None:
    value = action.number("value")
    if draft.own is None or draft.own.claim is not None:
        raise _due(draft)
    draft.say("note", f"{draft.player} claims {value}.", draft.player, value)
    draft.own, draft.turn = replace(draft.own, claim=value), draft.own.answerer


def _answer(draft: Thoat, action: Action) -> None:
    doubts = action.do == "doubt"
    guess = action.number("value") if doubts and action.has("value") else None
    bluff = draft.own
    if bluff is None or bluff.claim is None:
        raise _due(draft)
    if bluff.view is None:
        raise Illegal("the throw was still secret when this match was saved, so the claim cannot be judged")
    draft.own, draft.secret, draft.last = None, None, bluff.view
    truth = bluff.view.total
    answer = "accepts" if not doubts else "doubts it" if guess is None else f"doubts it, and says {guess}"
    verdict = "the truth" if bluff.claim == truth else "a lie"
    draft.say("note", f"{bluff.answerer} {answer}. The throw was {truth}: {verdict}!", bluff.thrower, truth)
    celebrate(draft, Throw(bluff.view.holes), bluff.thrower)
    _settle(draft, bluff, honest=bluff.claim == truth, doubts=doubts, named=guess == truth)


def _settle(draft: Thoat, bluff: Bluff, *, honest: bool, doubts: bool, named: bool) -> None:
    if honest == doubts:
        pay(draft, bluff.answerer, THE_PURSE, 1, "for doubting the truth" if honest else "for believing a lie")
        draft.turn = bluff.thrower
    elif doubts:
        pay(draft, bluff.thrower, THE_PURSE, 1, "for being caught")
        if named:
            pay(draft, bluff.thrower, bluff.answerer, 1, "for naming the true score")
    for name in (bluff.thrower, bluff.answerer):
        if not draft.scores[name]:
            draft.put_out(name, f"{name} has no units left, and is out.")
    last_takes_the_purse(draft)


def _onlookers(still_in: tuple[str, ...], bluff: Bluff) -> list[str]:
    return [name for name in still_in if name not in (bluff.thrower, bluff.answerer)]


def _spoke(draft: Thoat, action: Action) -> None:
    name = rulings.player_still_in(draft, action)
    if draft.own is None:
        raise Illegal("speaking is an offence only between a throw and its answer")
    if name not in _onlookers(draft.still_in, draft.own):
        raise Illegal(f"{name} may speak: only the other players must keep quiet")
    pay(draft, name, THE_PURSE, draft.scores[name], "for speaking")
    draft.put_out(name, f"{name} is out.")


def _scene(state: State[Bluff | None]) -> Scene:
    bluff = state.own
    if bluff is None:
        return throw_scene(state, "The next player must look away. Everyone else, keep quiet.", private_to=state.turn)
    name, facts = state.turn, tuple[Fact, ...]()
    if bluff.claim is None:
        headline, hint = f"{name} to claim a score", f"True or false, as you please. {bluff.answerer} must not look."
        prompts = [Prompt("claim", "Claim", "form", name, fields=(Field("value", "I threw", "number"),), personal=True)]
    else:
        headline, hint = f"{name}: accept or doubt?", "Doubt a lie and name the true score, and you win a unit."
        facts = (Fact("claim", f"{bluff.thrower} claims", str(bluff.claim)),)
        guess = Field("value", "The true score, if you can guess it", "number", optional=True)
        prompts = [
            Prompt("accept", "Accept", player=name, personal=True),
            Prompt("doubt", "Doubt", "form", name, fields=(guess,), personal=True),
        ]
    if onlookers := _onlookers(state.still_in, bluff):
        who = Field("player", "Who spoke?", "choice", {each: each for each in onlookers})
        prompts.append(Prompt("spoke", "Someone spoke", "form", fields=(who,), minor=True))
    board = FieldView(player=bluff.thrower, hidden=True)
    return Scene(headline, hint, tuple(prompts), None, board, facts, private_to=bluff.thrower, private_board=bluff.view)


def _between_throws(handler: Handler[Bluff | None]) -> Handler[Bluff | None]:
    def rule(draft: Thoat, action: Action) -> None:
        if draft.own is not None:
            raise Illegal("that must wait until this throw has been answered")
        handler(draft, action)

    return rule


def _leave(draft: Thoat, action: Action) -> None:
    rulings.leave(draft, action)
    last_takes_the_purse(draft)


_ABOUT = about_yano(
    "doubting-thoat",
    "Doubting Thoat",
    "Throw in secret and claim any score you like; the next player must believe you or call the bluff.",
    ORDER_RULE,
    Rule("Throw while the next player looks away, then claim a score, true or false. They accept or doubt it."),
    Rule(
        "Doubt the truth, or accept a lie: pay 1 to the purse, and the thrower goes again. Otherwise it is your throw."
    ),
    Rule("A liar who is doubted pays 1 to the purse, and 1 more to a doubter who names the true score."),
    Rule("Anyone else who speaks loses all their units. With none you are out; the last one left takes the purse."),
    *SCORE_RULES[1:],
    Rule("A liar with a single unit pays the purse first.", True),
    options=(funds_option(10), ORDER_ROLL, *SCORE_OPTIONS),
    presets=(Preset("Quick: 3 units each", {"funds": 3}),),
    least_players=2,
    unit="units",
)
_RULINGS: dict[str, Handler[Bluff | None]] = {
    "turn": _between_throws(rulings.set_turn),
    "score": lambda draft, action: rulings.set_score(draft, action, least=1),
    "join": _between_throws(rulings.join),
    "leave": _between_throws(_leave),
    HIDDEN_PLAY: lambda draft, action: _conceal(draft, None),
}
_ACTIONS = {"throw": _throw, "claim": _claim, "accept": _answer, "doubt": _answer, "spoke": _spoke}
GAME = with_order_roll(Game(_ABOUT, _start, _ACTIONS, _scene, _RULINGS), Opening())
