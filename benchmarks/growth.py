"""How a report grows with the game: `python -m benchmarks.growth`. Needs Linux and two idle cores.

The game is the card template of `bitbalance new`, as it is, with ten times the cards, and with ten times the rounds.
"""

import csv
import tempfile
from collections.abc import Callable
from pathlib import Path

import bitbalance
from benchmarks.report_times import ReportTimes, timed_report
from benchmarks.timing import seconds
from bitbalance.new_game import write_game

TIMES = 10
PLAYERS = 3
_TIMED_GAMES = 200_000


def unchanged(game: Path) -> None:
    """Leaves the template as it is."""


def more_cards(game: Path) -> None:
    """Gives each card nine variants, whose cost and points rise together."""
    table = game.with_name("cards.csv")
    rows = list(csv.DictReader(table.read_text("utf-8").splitlines()))
    with table.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        for number in range(TIMES):
            for row in rows:
                cost, points = int(row["cost"]) + number // 2, int(row["points"]) + (number + 1) // 2
                writer.writerow(row | {"name": f"{row['name']} {number}", "cost": cost, "points": points})


def more_rounds(game: Path) -> None:
    usual = 'bb.rule(8, "Turns that each player takes", low=1, high=30)'
    source = game.read_text("utf-8")
    if usual not in source:
        raise SystemExit("This benchmark edits the template's setting `rounds`, which has changed.")
    longer = f'bb.rule({8 * TIMES}, "Turns that each player takes", low=1, high={30 * TIMES})'
    game.write_text(source.replace(usual, longer), "utf-8")


def measure(change: Callable[[Path], None]) -> tuple[float, ReportTimes]:
    """Returns the seconds that random games take, and the times of a quick report from an empty cache."""
    with tempfile.TemporaryDirectory() as folder:
        game = write_game(Path(folder, "grown"), "cards")
        change(game)
        bitbalance.run(game, games=1, players=PLAYERS)
        playing = seconds(lambda: bitbalance.run(game, games=_TIMED_GAMES, players=PLAYERS))
        options = {"effort": "quick", "players": PLAYERS, "out": str(Path(folder, "report"))}
        return playing, timed_report(game, Path(folder, "cache"), **options)


def main() -> None:
    print("| Game | A random game's time | The report's time | Its peak memory |\n|---|--:|--:|--:|")
    usual_playing, usual = measure(unchanged)
    print(f"| The template | 1× | {usual.whole.wall:.0f} s | {usual.megabytes:.0f} MB |", flush=True)
    for title, change in (("Ten times the cards", more_cards), ("Ten times the rounds", more_rounds)):
        playing, found = measure(change)
        ratios = (playing / usual_playing, found.whole.wall / usual.whole.wall, found.megabytes / usual.megabytes)
        print(f"| {title} | {' | '.join(f'{ratio:.1f}×' for ratio in ratios)} |", flush=True)


if __name__ == "__main__":
    main()
