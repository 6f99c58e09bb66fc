"""Learned players: `python -m benchmarks.learned [PART]... [GAME]...`.

The parts are `wins`, `speedup`, `strength`, `search`, `capped` and `vectors`.
"""

import re
import sys
from functools import partial

import tomli_w

import bitbalance
from benchmarks import ROOT, earlier
from benchmarks.timing import in_turns
from benchmarks.win_rates import FRESH_SEED, GAMES, alone_against
from sim.catalog import find_game
from sim.support.files import write_whole
from strategies.catalog import strategies_of
from strategies.specs import default_spec

# For a searcher at the learned table. The long games take seconds each.
SEARCHED_GAMES = {"hackers": 2000, "empire": 600, "mining-war": 400, "age-of-bitcoin": 200, "skymines": 200}
SHIPPED = ("learned", "learned:number=2", "learned:number=3")
EARLIER = "04a99b8"  # The commit whose learned players `speedup` and `strength` compare with.


def wins(games: list[str]) -> None:
    """Prints the win rate of one learned player among each script."""
    print("| Game | Fair | Among the default script | Among each other script |\n|---|--:|---|---|")
    for game in games:
        default = default_spec(game)
        others = [name for name, strategy in strategies_of(game).items() if strategy.script and name != default]
        rest = ", ".join(alone_against(game, "learned", field, GAMES[game] // 10).split()[0] for field in others)
        rate = alone_against(game, "learned", default, GAMES[game] // 2)
        print(f"| `{game}` | {1 / find_game(game).default_players:.0%} | {rate} | {rest} |", flush=True)


def speedup(games: list[str]) -> None:
    """Prints the speed of a table of learned players against that of the same table at the earlier commit."""
    print(f"| Game | A table of `learned`, games/s | At {EARLIER} | Ratio | Target |\n|---|--:|--:|--:|--:|")
    for game in games:
        ours, theirs = (
            partial(earlier.games_per_second, tree, game, GAMES[game] // 10, "learned")
            for tree in (ROOT, earlier.tree(EARLIER))
        )
        found = in_turns(ours, theirs, rounds=3)
        print(f"| `{game}` | {found.ours:,.0f} | {found.theirs:,.0f} | {found} | 2× |", flush=True)


def _earlier_player(game: str) -> str:
    """Returns a strategy file that seats the earlier commit's first weights on today's script, in today's game."""
    tree = earlier.tree(EARLIER)
    weights = tree / "strategies" / game.replace("-", "_") / "learned" / "1.npz"
    content = {"name": f"learned at {EARLIER}", "strategy": default_spec(game), "weights": str(weights)}
    write_whole(file := tree.with_name(f"{game}.toml"), tomli_w.dumps(content))
    return str(file)


def strength(games: list[str]) -> None:
    """Prints the win rate of today's learned player alone among the earlier commit's, and the other way round."""
    print(f"| Game | Fair | Today's among {EARLIER}'s | {EARLIER}'s among today's |\n|---|--:|---|---|")
    for game in games:
        old, count = _earlier_player(game), GAMES[game] // 2
        rates = (alone_against(game, "learned", old, count), alone_against(game, old, "learned", count))
        print(f"| `{game}` | {1 / find_game(game).default_players:.0%} | {' | '.join(rates)} |", flush=True)


def search(games: list[str]) -> None:
    """Prints what search on top of the learned player wins at that player's table."""
    print("| Game | `search:script=learned` among `learned` |\n|---|---|")
    for game in games:
        print(
            f"| `{game}` | {alone_against(game, 'search:script=learned', 'learned', SEARCHED_GAMES[game])} |",
            flush=True,
        )


def capped(games: list[str]) -> None:
    """Prints the share of games that reach the cap, at the table of each shipped player."""
    for game in games:
        runs = [bitbalance.run(game, strategy=one, games=GAMES[game] // 5, seed=FRESH_SEED).summary for one in SHIPPED]
        print(f"`{game}`:", ", ".join(f"{run['capped'] / run['games']:.2%}" for run in runs), flush=True)


def vectors(_: list[str]) -> None:
    """Prints how many wide vector instructions the compiled learned player has."""
    import llvmlite.binding as llvm

    from sim.native import cache
    from sim.native.machine import target_machine
    from strategies.learned.player import choose_entry

    assembly = target_machine().emit_assembly(llvm.parse_bitcode(cache.recall(f"{choose_entry().name}.bc")))
    for instruction in ("vpaddw", "vpsubw", "vpmaddwd"):
        print(f"{instruction} on wide registers: {len(re.findall(instruction + r'.*%[yz]mm', assembly))}")


def main(names: list[str]) -> None:
    tables = (wins, speedup, strength, search, capped, vectors)
    for table in [table for table in tables if table.__name__ in names] or tables:
        table([game for game in GAMES if game in names] or list(GAMES))
        print()


if __name__ == "__main__":
    main(sys.argv[1:])
