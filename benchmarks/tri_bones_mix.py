"""How often games with the printed Tri-bones set end blocked, and the search that chose its symbols."""

import random
import textwrap
from collections import Counter
from collections.abc import Sequence

import click

from scorer.tri_bones.laying import plays
from scorer.values.tiles import BEADS, HAND, KORAYA, ORIGIN, REMUSIAN, Cell, Face, Sides
from scorer.values.tri_bones_set import FACES, LARGEST, SMALLEST, SYMBOLS, USUAL

#: A tipsy player overlooks each tile that would fit this often, which blocks far more games than the symbols do.
TIPSY = 0.2
#: Half the promised one in ten, to leave room for the error of a short simulation.
MOST_BLOCKED = 0.05
TILES_A_REMUSIAN = 20
STEP = 10


def take_turn(layout: dict[Cell, Sides], hand: list[Face], beads: int, rng: random.Random, overlooks: float) -> int:
    """Lay tiles at random places until none that was noticed fits. Gives the player's beads afterwards."""
    noticed = [face for face in hand if rng.random() >= overlooks]
    while options := plays(layout, noticed, beads):
        face, cell, sides = rng.choice(options)
        layout[cell] = sides
        beads += BEADS[sides.kind]
        noticed.remove(face)
        hand.remove(face)
    return beads


def ends_blocked(faces: Sequence[Face], players: int, rng: random.Random, overlooks: float) -> bool:
    bag = rng.sample(faces, len(faces))
    hands = [[bag.pop() for _ in range(HAND)] for _ in range(players)]
    layout = {ORIGIN: Sides(*bag.pop())}
    if KORAYA in layout[ORIGIN]:
        return False
    beads, idle, player = [0] * players, 0, 0
    while idle < players:
        hand, before = hands[player], len(layout)
        beads[player] = take_turn(layout, hand, beads[player], rng, overlooks)
        if not hand and not bag:
            return False
        hand.extend(bag.pop() for _ in range(min(HAND - len(hand), len(bag))))
        idle = idle + 1 if len(layout) == before else 0
        player = (player + 1) % players
    return True


def blocked_share(faces: Sequence[Face], players: int, games: int, overlooks: float, seed: str) -> float:
    rng = random.Random(f"{seed} {len(faces)} {players}")
    return sum(ends_blocked(faces, players, rng, overlooks) for _ in range(games)) / games


def table_sizes(tiles: int) -> list[int]:
    """Two players, three, and as many as the set allows, up to six."""
    return sorted({2, 3, min(6, (tiles - 1) // HAND)})


def extended(faces: Sequence[Face], size: int, symbols: Sequence[str], rng: random.Random) -> list[Face]:
    """Add tiles up to `size`, each unlike all the others and made of the symbols used least so far."""
    grown = list(faces)
    while len(grown) < size:
        used = Counter(symbol for face in grown for symbol in face)
        a, b, c = sorted(symbols, key=lambda symbol: used[symbol] + 4 * rng.random())[:3]
        if not grown:
            c = KORAYA
        elif len(grown) % TILES_A_REMUSIAN == 1:
            c = REMUSIAN
        if not {(a, b, c), (b, c, a), (c, a, b)} & set(grown):
            grown.append((a, b, c))
    return grown


def choose(games: int) -> list[Face]:
    """Grow the set ten tiles at a time, with as many symbols as keep the blocked games rare."""
    faces: list[Face] = []
    for size in range(SMALLEST, LARGEST + 1, STEP):
        for variety in range(len(SYMBOLS), 4, -1):
            tried = extended(faces, size, SYMBOLS[:variety], random.Random(size))
            runs = games * SMALLEST // size
            worst = max(blocked_share(tried, players, runs, TIPSY, "choose") for players in table_sizes(size))
            click.echo(f"{size} tiles, {variety} symbols: at worst {worst:.1%} blocked", err=True)
            if worst <= MOST_BLOCKED:
                break
        else:
            raise click.ClickException(f"no mix of {size} tiles is blocked rarely enough")
        faces = tried
    return faces


@click.command(help=__doc__)
@click.option("--games", default=400, help="Games for each number of players with 20 tiles; larger sets play fewer.")
@click.option("--choose", "choosing", is_flag=True, help="Search afresh, and print the faces.")
def main(games: int, choosing: bool) -> None:
    if choosing:
        click.echo(textwrap.fill(" ".join("/".join(face) for face in choose(games)), 116))
        return
    for size in (SMALLEST, 21, 25, 30, USUAL, 60, LARGEST):
        runs = games * SMALLEST // size
        for players in table_sizes(size):
            sharp, tipsy = (blocked_share(FACES[:size], players, runs, miss, "measure") for miss in (0, TIPSY))
            click.echo(f"{size:3} tiles, {players} players, {runs} games: {sharp:5.1%} blocked, {tipsy:5.1%} if tipsy")


if __name__ == "__main__":
    main()
