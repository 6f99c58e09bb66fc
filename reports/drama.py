"""Leaders, comebacks and margins as blocks, for the studies that show them."""

from collections.abc import Sequence

from experiments.analysis.drama import LAST, LEADER
from experiments.storage.study import Row
from reports.blocks import RATE_COLUMNS, Block, Chart, Headings, Section, Table, distinct, interval, range_column, where

STANDINGS = {LEADER: "The leader", LAST: "The last player"}
_MOST_LINES = 6


def margin_table(rows: Sequence[Row], first: Headings) -> Table:
    columns: Headings = {
        "Mean": "mean",
        "95% interval": interval(1, ".3g"),
        **range_column(rows, 1, ".3g"),
        "Games": "n",
    }
    return Table("Winning margin", rows, first | columns, "The winner's score less the runner-up's. Ties are left out.")


def drama_section(standings: Sequence[Row], margins: Sequence[Row], first: Headings) -> Section:
    """For several rule sets, which each row's `label` names in a figure and the `first` columns in a table."""
    blocks: list[Block] = []
    rounds, halfway = [row for row in standings if row["round"]], where(standings, round=0)
    for count in distinct(rounds, "players"):
        for name, words in STANDINGS.items():
            rows = where(rounds, name=name, players=count)
            # Of a long sweep, a few points from end to end.
            labels = distinct(rows, "label")
            shown = {labels[round(at * (len(labels) - 1) / (_MOST_LINES - 1))] for at in range(_MOST_LINES) if labels}
            options = {"x": "round", "value": "win_rate", "axes_names": ("After round", "Goes on to win (%)")}
            title = f"How often {words.lower()} wins, {count} players"
            blocks.append(Chart(f"{name}_{count}", title, "curves", [r for r in rows if r["label"] in shown], options))
    rates: Headings = {"Who": lambda row: STANDINGS[row["name"]], **RATE_COLUMNS, **range_column(standings)}
    blocks += [
        Table("Who wins from halfway", halfway, first | rates, folded=len(halfway) > 30),
        Table(
            "Who wins, round by round",
            rounds,
            {**first, "After round": "round", **rates},
            in_terminal=False,
            folded=True,
        ),
        margin_table(margins, first),
    ]
    return Section("Leaders and comebacks", blocks, "Only a sole leader, or a sole last player, is counted.")
