"""The layouts of the studies of changed rules: compare, sweep, impact, sensitivity and balance."""

from collections.abc import Iterator, Sequence
from typing import Any

from experiments.statistics.tally import GROUPS
from experiments.storage.study import Row, Study, who
from reports.blocks import (
    GUESS_NOTE,
    RATE_COLUMNS,
    Block,
    Cell,
    Chart,
    Headings,
    Section,
    Table,
    distinct,
    fair_share,
    if_several,
    interval,
    named,
    plain,
    rate_chart,
    share,
    signed_points,
    where,
)

_MOST_BARS = 24
_POINTS = "Points of win rate"
CHANGE_COLUMNS: Headings = {"Change": "change", "What": "key", "Before": "before", "After": "after"}


def _groups(rows: Sequence[Row]) -> Iterator[tuple[str, list[Row]]]:
    """The groups that have more than one member, characters first."""
    for group in reversed(GROUPS):
        if len(distinct(own := where(rows, group=group), "name")) > 1:
            yield group, own


def _arm_charts(group: str, rows: Sequence[Row], tolerance: float) -> list[Block]:
    return [
        rate_chart(f"{group}_{n}", f"Win rate by {group}, {n} players", where(rows, players=n), tolerance, "variant")
        for n in distinct(rows, "players")
    ]


def _player_counts(study: Study) -> Section:
    rows = study.tables["player_counts"]

    def gap(side: str) -> Cell:
        return lambda row: f"{100 * row[f'gap_{side}']:.1f} ({who(row['group'], row[f'worst_{side}'])})"

    several = if_several(rows, "variant") if rows and "variant" in rows[0] else {}
    columns: Headings = {
        "Players": "players",
        "Among": "group",
        "Before": gap("before"),
        "After": gap("after"),
        "Worse": "worse",
    }
    return Section("Player counts", [Table("The largest gap from fair, in points", rows, {**several, **columns})])


def _before_and_after(study: Study, group: str, rates: Sequence[Row]) -> Section:
    def rate(row: Row, variant: str) -> Row:
        return where(rates, variant=variant, players=row["players"], name=row["name"])[0]

    rows = [rate(row, row["variant"]) | row for row in where(study.tables["differences"], measure=f"{group}_win_rate")]
    columns: Headings = {
        **if_several(rows, "players", "variant"),
        group.capitalize(): named,
        "Before": lambda row: f"{100 * row['before']:.1f}% {rate(row, 'baseline')['verdict']:9}",
        "After": lambda row: f"{100 * row['after']:.1f}% {row['verdict']:9}",
        "Difference": signed_points("difference"),
        "95% interval": interval(form="+.1f"),
        "n": "n",
    }
    note = f"Differences are {'paired' if study.tables['pairing'] else 'between independent games'}, in points. "
    note += GUESS_NOTE * any(row["guessed"] for row in rows)
    table = Table(f"Win rate by {group}", rows, columns, note)
    return Section(f"By {group}", [*_arm_charts(group, rates, study.context["tolerance"]), table])


def compare(study: Study) -> Iterator[Section]:
    tables = study.tables
    changes, pairing = tables["changes"], tables["pairing"]
    yield Section("Changes", [Table("Changed cells", changes, {**if_several(changes, "variant"), **CHANGE_COLUMNS})])
    for group, rates in _groups(tables["rates"]):
        if where(tables["differences"], measure=f"{group}_win_rate"):
            yield _before_and_after(study, group, rates)
    rows = [row for row in tables["differences"] if not row["measure"].endswith("win_rate")]
    means: Headings = {
        **if_several(rows, "players", "variant"),
        "Measure": lambda row: f"{row['name']} ({row['measure'].replace('_', ' ')})",
        **{name.capitalize(): name for name in ("before", "after", "difference")},
        "95% interval": interval(1, "+.3g"),
    }
    moved = [row for row in rows if row["moved"] or row["name"] in ("decisions", "success")]
    every = Table("All measures", rows, means, in_terminal=False, folded=True)
    yield Section("Length and other measures", [Table("Length, and the measures that moved", moved, means), every])
    yield _player_counts(study)
    saved: Headings = {"Games a side": "games", "Unpaired, it would take": "unpaired_games"}
    saved["Saved"] = lambda row: (
        "all: the games are the same" if row["games_saved"] is None else plain(row["games_saved"])
    )
    yield Section(
        "Pairing", [Table("What pairing saved", pairing, {**if_several(pairing, "players", "variant"), **saved})]
    )


def sweep(study: Study) -> Iterator[Section]:
    keys, tables = study.facts["keys"], study.tables
    successes = [row | {"label": ""} for row in tables.get("success", ())]
    axes = {"x": keys[0], "value": "win_rate", "axes_names": (keys[0], "Success (%)")}
    curve = Chart("sweep_success", "How often the players win", "curves", successes if len(keys) == 1 else [], axes)
    listed = Table("Success at each point", successes, {**{key: key for key in keys}, **RATE_COLUMNS})
    yield Section("Success", [curve, listed])
    for group, rates in _groups(tables["rates"]):
        points, fairs = where(tables["points"], group=group), {round(fair_share([row]), 9) for row in rates}
        if not points:
            continue
        blocks: list[Block] = []
        if len(keys) == 1:
            options: dict[str, Any] = {"x": keys[0], "value": "win_rate", "axes_names": (keys[0], "Win rate (%)")}
            if len(fairs) == 1:
                options |= {"line": fair_share(rates), "band": study.context["tolerance"] * fair_share(rates)}
            rows = [row | {"label": named(row)} for row in rates]
            blocks.append(Chart(f"sweep_{group}", f"Win rate by {group}", "curves", rows, options))
        elif len(keys) == 2:
            options = {"x": keys[0], "y": keys[1], "value": "size", "centre": None, "axes_names": keys}
            rows = [row | {"size": abs(row["gap"])} for row in points]
            blocks.append(Chart(f"sweep_{group}", f"The largest {group} gap from fair (points)", "heat", rows, options))
        columns: Headings = {
            "Furthest from fair": lambda row: who(row["group"], row["worst"]),
            "Gap": signed_points("gap"),
            "Verdict": "verdict",
            "Games": "games",
        }
        values: Headings = {key: key for key in keys}
        blocks.append(Table(f"The largest {group} gap, in points", points, values | columns, folded=len(points) > 15))
        yield Section(f"By {group}", blocks)
    rows = [row | {"label": ""} for row in where(tables["measures"], per="game", name="decisions") if len(keys) == 1]
    options = {"x": keys[0], "value": "mean", "axes_names": (keys[0], "Decisions in a game"), "scale": 1}
    yield Section("Length", [Chart("sweep_length", "Game length", "curves", rows, options)])


def impact(study: Study) -> Iterator[Section]:
    rows, blocks = study.tables["impact"], list[Block]()
    for count in distinct(rows, "players"):
        for kind in distinct(rows, "kind"):
            own = [
                row | {"label": row["name"]} for row in where(rows, players=count, kind=kind) if row["low"] is not None
            ]
            shown = own if len(own) <= _MOST_BARS else own[: _MOST_BARS - 8] + own[-8:]
            title = f"What each {kind} is worth, {count} players" + " (top and bottom)" * (len(shown) < len(own))
            options = {"value": "worth", "axis": _POINTS, "line": 0, "band": study.context["tolerance"] / count}
            blocks.append(Chart(f"impact_{kind}_{count}", title, "intervals", shown, options))
    columns: Headings = {
        **if_several(rows, "players", "kind"),
        "Name": "name",
        "Worth": lambda row: f"{100 * row['worth']:+.1f}" if row["low"] is not None else "",
        "95% interval": interval(),
        "Naive win rate": share("naive_win_rate"),
        "Had by": share("use_rate"),
        "n": "n",
        "Verdict": "verdict",
    }
    note = "Worth is in points of win rate for a player who has it. The naive rate flatters what leaders take."
    blocks.append(Table("Worth by experiment", rows, columns, note, folded=study.kind != "impact"))
    intro = "Games are played again with a card denied to one of its users, or with a trait blanked."
    yield Section("Cards and traits", blocks, intro)


def sensitivity(study: Study) -> Iterator[Section]:
    rows, unknowns = study.tables["verdicts"], study.tables["unknowns"]

    def depends(row: Row) -> str:
        names = row["depends_on"].split("; ")
        return "; ".join(names[:3]) + f" and {len(names) - 3} more" * (len(names) > 3)

    columns: Headings = {**if_several(rows, "players"), "Who": named, **RATE_COLUMNS, "Verdict": "verdict"}
    yield Section("Verdicts", [Table("Do the verdicts hold?", rows, columns | {"Status": "status", "On": depends})])
    real = [row | {"label": row["name"]} for row in unknowns if row["real"]][:_MOST_BARS]
    options = {
        "value": "shift",
        "axis": _POINTS,
        "line": 0,
        "series": "players" if if_several(rows, "players") else None,
    }
    columns = {
        **if_several(rows, "players"),
        "Scenario": "scenario",
        "Moves most": "moves",
        "By": signed_points("shift"),
    }
    columns |= {"95% interval": interval(form="+.1f"), "Verdicts changed": "verdicts_changed"}
    blocks: list[Block] = [
        Chart("unknowns", "The largest shift from each unknown", "intervals", real, options),
        Table("The unknowns that matter, most first", real, columns),
        Table("All unknowns", unknowns, columns, in_terminal=False, folded=True),
    ]
    yield Section("What is worth looking up", blocks)


def balance(study: Study) -> Iterator[Section]:
    tables, group = study.tables, study.facts["target"]
    rates = tables["rates"]
    wide = [
        row | {own["variant"]: own for own in where(rates, players=row["players"], name=row["name"])}
        for row in where(rates, variant="before")
    ]

    def arm(name: str) -> Cell:
        return lambda row: f"{100 * row[name]['win_rate']:.1f}% ±{50 * (row[name]['high'] - row[name]['low']):.1f}"

    arms = {name.capitalize(): arm(name) for name in distinct(rates, "variant")}
    verdict: dict[str, Cell] = {"Verdict after": lambda row: row["after"]["verdict"]}
    table = Table(
        "On fresh games", wide, {**if_several(wide, "players"), group.capitalize(): named, **arms, "n": "n", **verdict}
    )
    yield Section("Before and after", [*_arm_charts(group, rates, study.context["tolerance"]), table])
    rows = [row | {"label": ""} for row in tables["trade_off"]]
    options = {"x": "changes", "value": "gap", "axes_names": ("Changes", "Largest gap (points)"), "spread": None}
    options |= {"line": study.context["tolerance"] / study.context["player_counts"][0]}
    columns: Headings = {"Changes": "changes", "Largest gap": lambda row: f"{100 * row['gap']:.1f}"}
    blocks: list[Block] = [
        Chart("trade_off", "More changes, smaller gap", "curves", rows if len(rows) > 1 else [], options),
        Table("The best patch of each size", rows, columns | {"Chosen": "chosen", "Patch": "patch"}),
    ]
    yield Section("The trade-off", blocks)
    yield _player_counts(study)
