"""How the benchmarks measure a player's strength."""

import bitbalance
from sim.catalog import find_game

GAMES = {"hackers": 100_000, "empire": 100_000, "mining-war": 40_000, "age-of-bitcoin": 20_000, "skymines": 20_000}
FRESH_SEED = 77_001  # nothing was tuned or chosen on it


def alone_against(game: str, lone: str, field: str, games: int | None = None) -> str:
    """Returns, as text with its interval, the win rate of one `lone` player at a table of `field`."""
    table = [lone, *[field] * (find_game(game).default_players - 1)]
    rows = bitbalance.run(game, games=games or GAMES[game], strategy=table, seed=FRESH_SEED).by_strategy
    rate, low, high = rows["win_rate", "low", "high"].row(0)
    return f"{rate:.1%} ({low:.1%} to {high:.1%})"
