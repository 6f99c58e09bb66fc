"""Leaders, comebacks and winning margins as blocks, for the studies that show them."""

from collections.abc import Iterable, Iterator, Sequence

from experiments.execution.watching import Unfolding
from experiments.statistics.drama import LAST, LEADER
from experiments.storage.study import Row, Study
from reports.blocks import (
    RATE_COLUMNS,
    Block,
    Chart,
    Headings,
    Part,
    Section,
    TableBlock,
    distinct,
    if_several,
    interval,
    range_column,
    where,
)

STANDINGS = {LEADER: "The leader", LAST: "The last player"}
# The options of a chart of how often a standing after each round leads to a win.
STANDINGS_CURVES = {"x": "round", "value": "win_rate", "axes_names": ("After round", "Goes on to win (%)")}
# More curves than this on one chart cannot be told apart.
_MOST_CURVES = 6
# A table of more rows than this is closed until the reader opens it.
_MOST_OPEN_ROWS = 30


def margin_table(rows: Sequence[Row], first: Headings) -> TableBlock:
    """Returns the table of winning margins. `first` are the columns that tell its rows apart."""
    columns: Headings = {
        "Mean": "mean",
        "95% interval": interval(1, ".3g"),
        **range_column(rows, 1, ".3g"),
        "Games": "n",
    }
    note = "The winner's score less the runner-up's. Ties are left out."
    return TableBlock("Winning margin", rows, first | columns, note)


def leaders_section(blocks: list[Block]) -> Section:
    """Returns these blocks under the title and the caution that every showing of the standings has."""
    return Section(
        "Leaders and comebacks", blocks, "Only a sole leader, or a sole last player, is counted.", Part.COURSE
    )


def drama_tables(unfoldings: Iterable[tuple[Row, Unfolding]]) -> dict[str, list[Row]]:
    """Returns the tables to store for several rule sets, each of which comes with the columns that name it."""
    tables: dict[str, list[Row]] = {"standings": [], "margins": []}
    for names, unfolding in unfoldings:
        tables["standings"] += [{**names, **row} for row in unfolding.standings]
        tables["margins"] += [{**names, **row} for row in unfolding.margins]
    return tables


def drama_section(study: Study, keys: Sequence[str]) -> Section:
    """Returns the layout of what `drama_tables` stored. `keys` are the columns that name a rule set."""
    margins = study.tables.get("margins", [])
    standings = [row | {"label": ", ".join(str(row[key]) for key in keys)} for row in study.tables.get("standings", ())]
    halfway = where(standings, round=0)
    by_round = [row for row in standings if row["round"]]

    names: Headings = {**if_several(margins or standings, "players"), **{key: key for key in keys}}
    rates: Headings = {"Who": lambda row: STANDINGS[row["name"]], **RATE_COLUMNS, **range_column(standings)}
    by_round_columns: Headings = {**names, "After round": "round", **rates}
    blocks: list[Block] = [
        *_standings_charts(by_round),
        TableBlock("Who wins from halfway", halfway, names | rates, folded=len(halfway) > _MOST_OPEN_ROWS),
        TableBlock("Who wins, round by round", by_round, by_round_columns, in_terminal=False, folded=True),
        margin_table(margins, names),
    ]
    return leaders_section(blocks)


def _standings_charts(by_round: Sequence[Row]) -> Iterator[Chart]:
    """Yields a chart for the leader and one for the last player at each player count, with a curve per rule set."""
    for count in distinct(by_round, "players"):
        for name, words in STANDINGS.items():
            rows = where(by_round, name=name, players=count)
            shown = _evenly_spaced(distinct(rows, "label"))
            title = f"How often {words.lower()} wins, {count} players"
            curves = [row for row in rows if row["label"] in shown]
            yield Chart(f"{name}_{count}", title, "curves", curves, STANDINGS_CURVES)


def _evenly_spaced(labels: Sequence[str]) -> set[str]:
    """Returns as many of a sweep's labels as one chart can show, from end to end."""
    if not labels:
        return set()
    return {labels[round(step * (len(labels) - 1) / (_MOST_CURVES - 1))] for step in range(_MOST_CURVES)}
