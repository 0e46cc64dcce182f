"""What the start page and the idle wall take from the history."""

import json

from livetable.store.database import Store
from livetable.views import Best
from scorer.catalogue import all_games
from scorer.yano.patterns import PATTERNS

_TONIGHT = """
    FROM matches JOIN seats ON seats.match = matches.id JOIN players ON players.id = seats.player
    {} WHERE matches.night = ? AND NOT imported AND players.key IS NOT NULL"""
_THROWS = _TONIGHT.format("JOIN throws ON throws.match = matches.id AND throws.name = seats.name")
_MOST_WINS = f"""
    SELECT players.name, count(*) AS wins {_TONIGHT.format("")}
    AND won AND matches.game IN (SELECT value FROM json_each(?))
    GROUP BY players.id ORDER BY wins DESC, max(matches.id) LIMIT 1"""
_BEST_THROW = f"SELECT players.name, points {_THROWS} AND points > 0 ORDER BY points DESC, matches.id, number LIMIT 1"
_BEST_PATTERN = f"""
    SELECT players.name, pattern {_THROWS} AND pattern IS NOT NULL
    ORDER BY (SELECT key FROM json_each(?) WHERE value = pattern) DESC, matches.id, number LIMIT 1"""


def regulars(store: Store, limit: int) -> tuple[str, ...]:
    """Those who played most lately."""
    query = "SELECT name FROM players WHERE key IS NOT NULL ORDER BY last_match DESC, id LIMIT ?"
    return tuple(name for (name,) in store.rows(query, limit))


def tonights_best(store: Store) -> tuple[Best, ...]:
    night = store.tonight()
    ranked_games = json.dumps([about.name for about in all_games() if not about.counts_drinks])
    rising_patterns = json.dumps([pattern.title for pattern in PATTERNS])
    found = {
        "Most wins": store.rows(_MOST_WINS, night, ranked_games),
        "Best throw": store.rows(_BEST_THROW, night),
        "Best pattern": store.rows(_BEST_PATTERN, night, rising_patterns),
    }
    return tuple(Best(label, name, str(figure)) for label, rows in found.items() for name, figure in rows)
