"""Builds in words and blocks, for `meta`, the report and `compare`."""

from collections.abc import Iterator, Mapping, Sequence

from experiments.statistics.verdicts import Verdict
from experiments.storage.study import Row, Study
from experiments.studies.compare.effects import BASELINE
from experiments.studies.compare.mix_shift import Shift
from experiments.studies.meta.card_trials import InclusionRow
from experiments.studies.meta.standings import ConfirmedRow
from reports.blocks import Headings, Section, TableBlock, distinct, if_several, interval, rate_table, share, where
from reports.words import percent
from sim.support.names import listing

# A card's share of the mix is rough, so a smaller move than this is not told.
_NOTABLE_SHIFT = 0.2
# Only this many of the cards that moved most are named.
_MOST_SHIFTS = 6


def list_words(lists: Sequence[Mapping[str, object]], name: str) -> str:
    """Returns the cards of the named build with their counts, from the rows of the table `lists`."""
    return ", ".join(f"{row['count']} {row['card']}" for row in lists if row["name"] == name)


def broken_words(row: InclusionRow, fair: float, field: str) -> str:
    """Returns the finding on a card that no build can do without. `field` says whom the builds played."""
    unseen = "" if row["in_stock"] else " No stock build holds it."
    without = f"the best build found without it wins {percent(row['rate_without'] or 0)} against {field}"
    return f"{row['card']} is too strong: {without}, where {percent(fair)} is fair.{unseen}"


def confirmation_words(rows: Sequence[ConfirmedRow], searcher: str) -> Iterator[str]:
    """Yields sentences on how other players do with one build, which is strong in the hands of `searcher`."""
    others = [row for row in rows if row["table"] != searcher]
    confirming = [row for row in others if row["verdict"] == Verdict.STRONG]
    if confirming:
        rates = listing(f"{percent(row['win_rate'])} with {row['table']}" for row in confirming)
        yield f"Other players confirm it: {rates}."
    for row in others:
        wins = f"With {row['table']} it wins {percent(row['win_rate'])}"
        if row["verdict"] == Verdict.UNDECIDED:
            yield f"{wins}, so that takes more games to judge."
        elif row["verdict"] != Verdict.STRONG:
            yield f"{wins}, so it may only exploit {searcher}."


def lists_table(lists: Sequence[Row], names: Sequence[str]) -> TableBlock:
    """Returns the table of what each named build holds, at each player count that has it."""
    rows = []
    for players in distinct(lists, "players"):
        for name in names:
            if cards := list_words(where(lists, players=players), name):
                rows.append({"players": players, "name": name, "cards": cards})
    return TableBlock("What the builds hold", rows, {**if_several(rows, "players"), "Build": "name", "Cards": "cards"})


def confirmed_table(rows: Sequence[Row]) -> TableBlock:
    """Returns the table of the best builds' win rates with each kind of player."""
    table = rate_table("Against the stock builds, by kind of player", rows, "Build")
    columns: Headings = {"Played by": "table", **table.columns}
    return TableBlock(table.title, rows, columns)


def shift_words(shift: Shift, variant: str) -> str:
    """Returns the end of a sentence on the cards whose share of the mix a variant moves most."""
    before = {row["card"]: row["share"] for row in shift.inclusion if row["variant"] == BASELINE}
    after = {row["card"]: row["share"] for row in shift.inclusion if row["variant"] == variant}
    distances = {card: abs(after.get(card, 0) - before.get(card, 0)) for card in before | after}
    moved = [card for card, distance in distances.items() if distance >= _NOTABLE_SHIFT]
    if not moved:
        return f"no card's share in the mix of builds moves by {100 * _NOTABLE_SHIFT:.0f} points."
    moved.sort(key=lambda card: -distances[card])
    moves = [f"{card} goes from {before.get(card, 0):.0%} to {after.get(card, 0):.0%}" for card in moved]
    return f"in the mix of builds, {listing(moves[:_MOST_SHIFTS])}."


def shift_sections(study: Study) -> Iterator[Section]:
    """Yields the section on the mix of builds under each variant, if the comparison has one."""
    mix = [row for row in study.tables.get("mix", ()) if row["share"]]
    if not mix:
        return
    cards = sorted((row for row in study.tables["inclusion"] if row["share"]), key=lambda row: row["card"])
    # A comparison's builds belong to no player count, so they all get the same one, which is not shown.
    lists = [row | {"players": 0} for row in study.tables["lists"]]
    mix_columns: Headings = {"Rules": "variant", "Build": "name", "Share": share("share"), "95% interval": interval()}
    card_columns: Headings = {"Card": "card", "Rules": "variant", "Share": share("share")}
    yield Section(
        "Builds",
        [
            TableBlock("The mix that no build found can beat", mix, mix_columns),
            TableBlock("Cards in the mix", cards, card_columns, in_terminal=False),
            lists_table(lists, distinct(mix, "name")),
        ],
    )
