"""Every history page with ten busy years stored, from request to HTML: `python -m benchmarks.history`."""

import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

import click

from benchmarks.store import fill
from livetable.store import Store
from livetable.store.database import DATABASE
from livetable.table import Table
from web.access.door import Door
from web.access.keys import KeyFile
from web.app import create_app
from web.site import Site

LIMIT_MS = 200
TIMES = 5


def pages(store: Store) -> list[str]:
    """The hardest of each kind: all time, the oldest matches, a game never played, and the keenest player."""
    ((keenest,),) = store.rows("SELECT player FROM seats GROUP BY player ORDER BY count(*) DESC LIMIT 1")
    periods = ("tonight", "month", "all")
    return [
        *("/history", "/history?before=100", "/history?game=cut", "/history?period=month&game=patterns"),
        *(f"/history?player={keenest}", "/history/100", "/history/100/20"),
        *(f"/league?period={period}{game}" for period in periods for game in ("", "&game=high-score")),
        *("/players", f"/players/{keenest}", "/level"),
    ]


def measure(folder: Path) -> dict[str, float]:
    """The median CPU time in ms. The first request, which compiles the template, is one of those taken."""
    keys = KeyFile(folder)
    keys.ensure()
    with closing(Table(Store.open(folder))) as table:
        client = create_app(Site(table, Door(keys, None), address=lambda: "http://localhost")).test_client()

        def taken_ms(path: str) -> float:
            began = time.process_time()
            if (status := client.get(path).status_code) != 200:
                raise click.ClickException(f"{path} answered {status}")
            return 1000 * (time.process_time() - began)

        ((matches, throws),) = table.store.rows("SELECT (SELECT count(*) FROM matches), (SELECT count(*) FROM throws)")
        click.echo(f"{matches:,} matches, {throws:,} throws")
        return {path: statistics.median(taken_ms(path) for _ in range(TIMES)) for path in pages(table.store)}


@click.command()
@click.option("--matches", default=50_000, show_default=True, help="The history's size. 50,000 take about 1.2 GB.")
@click.option("--keep", type=click.Path(path_type=Path), help="Keep the history in this folder, for the next run.")
def main(matches: int, keep: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        if not (folder / DATABASE).exists():
            fill(folder, matches)
        figures = measure(folder)
    for path, figure in figures.items():
        click.echo(f"{figure:7.1f} ms CPU  {path}")
    if max(figures.values()) > LIMIT_MS:
        raise click.ClickException(f"a page takes longer than {LIMIT_MS} ms")


if __name__ == "__main__":
    main()
