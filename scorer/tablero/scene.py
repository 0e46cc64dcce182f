"""Who does what next in Tablero, and the taps on offer."""

from scorer.scene import Fact, Field, Prompt, Scene
from scorer.state import State
from scorer.tablero.offers import ArrangeOffer, GlassOffer, MoveOffer
from scorer.tablero.queen import toast_glasses
from scorer.tablero.state import Tablero
from scorer.tablero.view import board_view
from scorer.values.squares import MIDDLE, Due, PlayExpected
from scorer.wording import either


def scene(state: State[Tablero]) -> Scene:
    own = state.own
    headline, hint, prompt = _next_play(state)
    return Scene(
        headline,
        hint,
        (prompt, *_queen_prompts(own), *_asides(state)),
        wanted=_wanted(state),
        board=board_view(state),
        facts=(Fact("queen", "Queen's Number", str(own.queen)),) if own.queen else (),
        badges={player: (f"Second: {second}",) for player, second in own.seconds.items()},
    )


def _wanted(state: State[Tablero]) -> PlayExpected:
    own, formation = state.own, str(state.options["formation"])
    treason, players = own.traitor is not None, tuple(state.players)
    return PlayExpected(
        own.due, own.position, own.dice, own.may_toast, treason, own.swapped, formation, own.rolls, players
    )


def _next_play(state: State[Tablero]) -> tuple[str, str, Prompt]:
    own, player = state.own, state.turn
    if own.due == Due.QUEEN:
        hint = "Set the glasses as shown, the full ones half full. Anyone may roll both dice."
        return "Roll the Queen's Number", hint, Prompt("queen", "The Queen's Number", "dice")
    if own.due == Due.FIRST:
        label = "{}'s die, then {}'s".format(*state.players)
        return "Roll one die each", "The higher die begins.", Prompt("first", label, "dice")
    if own.due == Due.ARRANGE:
        hint = f"Six full glasses in any symmetrical pattern, with the empty one on {MIDDLE}."
        return f"{player} to arrange", hint, Prompt("arrange", "Done", "board", player, data=ArrangeOffer())
    if own.due == Due.ROLL or own.dice is None:
        return f"{player} to roll", "A 7, 11 or 12 loses the turn.", Prompt("roll", "Roll", "dice", player)
    one, other = own.dice
    hint = f"One glass {one + other} steps, or two glasses {one} and {other}. Then pick up the dice or tap Done."
    if own.may_toast and state.options["queen_hint"]:
        hint = f"The Queen's Number: toast her first! {hint}"
    return f"{player} to move", hint, Prompt("move", "Done", "board", player, data=MoveOffer(own.position, own.dice))


def _queen_prompts(own: Tablero) -> tuple[Prompt, ...]:
    """Both are always on offer, allowed or not, so that their coming and going hints at nothing."""
    toast = GlassOffer("toast", "glass", tuple(sorted(toast_glasses(own.position))), own.may_toast)
    treason = GlassOffer("treason", "spare", tuple(sorted(own.position.empty)), own.traitor is not None)
    return Prompt("toast", "Toast", "board", data=toast), Prompt("treason", "Treason!", "board", data=treason)


def _asides(state: State[Tablero]) -> tuple[Prompt, ...]:
    player = Field("player", "Player", "choice", {name: name for name in state.players})
    name = Field("name", either("Who drinks for them", "Who takes their forfeits"), "name", optional=True)
    return (
        Prompt("swap-ends", "Swap ends", minor=True),
        Prompt("second", "Name a second", "form", fields=(player, name), minor=True),
        Prompt("concede", "Concede", "form", fields=(player,), minor=True),
    )
