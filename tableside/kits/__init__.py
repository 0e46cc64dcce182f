"""The subcommands of `tableside print`, one module each, and what they share."""

from pathlib import Path

import click

from calibration.kits.cards import Card
from calibration.kits.kit import Kit
from calibration.kits.paper import PAPERS
from scorer import catalogue
from scorer.wording import worded

output_option = click.option(
    "-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The PDF file to write."
)
paper_option = click.option(
    "--paper",
    type=click.Choice(list(PAPERS), case_sensitive=False),
    default="a4",
    show_default=True,
    help="With `sheet`, a board is one page of its own size, for a print shop.",
)
forfeits_option = click.option("--forfeits", is_flag=True, help="Word the rule cards with forfeits in place of drinks.")


def write_kit(kit: Kit, output: Path) -> None:
    output.write_bytes(kit.finish())
    click.echo(f"Wrote {output}: {kit.pages} pages. Print at 100% (actual size), and measure the bar on each page.")


def rule_cards(board: str, *, forfeits: bool = False) -> list[Card]:
    """A card for each game of a board, in the words that the phones show."""
    cards = []
    for game in catalogue.all_games():
        if game.board == board:
            about = worded(game, forfeits=forfeits)
            points = [f"{rule.text} †" if rule.ours else rule.text for rule in about.card]
            ours = "† Tableside's own ruling. " if any(rule.ours for rule in about.card) else ""
            cards.append(Card(about.title, about.summary, points, f"For {about.players}. {ours}{about.credit}"))
    return cards
