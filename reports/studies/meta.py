"""`meta` in words and blocks: the builds, or the routes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict

from experiments.statistics.verdicts import BuildVerdict, InclusionVerdict, Verdict
from experiments.storage.study import Row, Study, rows_of
from experiments.studies.meta.card_trials import InclusionRow
from experiments.studies.meta.routes import RouteFigures, TakersRow
from experiments.studies.meta.standings import GOOD_BUILDS, BuildRow, SearchRow, Standings
from experiments.studies.meta.study import BuildsResult, RoutesResult
from reports.blocks import (
    RATE_COLUMNS,
    Block,
    Chart,
    Headings,
    Section,
    TableBlock,
    distinct,
    if_several,
    interval,
    share,
    signed_points,
    where,
)
from reports.builds import broken_words, confirmation_words, confirmed_table, list_words, lists_table
from reports.words import percent, points, rate_words
from sim.sheets.tidy import some
from sim.support.counting import counted
from sim.support.names import listing

HEADING = "choices before play"

# A list of names in a finding stops after this many.
_MOST_NAMES = 12
# Where the interval of a route's share is wider than this, the games do not fix the mix.
_WIDEST_USEFUL_INTERVAL = 0.5
# Where more tables than this are stable, naming them says nothing.
_MOST_STABLE_TABLES = 3
# The verdicts whose cards are told as a list, each with the words that open it.
_LISTED_VERDICTS = {
    InclusionVerdict.UNPLAYED: "No good build plays",
    InclusionVerdict.UNTESTED: "Untested, since no build tried held them:",
}


def tell(result: BuildsResult | RoutesResult) -> Study:
    """Returns the findings and the tables of one player count."""
    if isinstance(result, RoutesResult):
        return Study("meta", list(_route_findings(result.routes)), tables=asdict(result.routes))
    standings = result.standings
    facts = {
        "searched_by": result.searcher,
        "last_gain": standings.searches[-1]["gain"],
        "settled": _is_settled(standings, result.tolerance),
        "viable": len(_viable_families(standings.builds)),
    }
    tables = asdict(standings) | {"confirmed": rows_of(result.confirmed)}
    return Study("meta", list(_build_findings(result)), facts, tables)


def sections(study: Study) -> Iterator[Section]:
    """Yields the sections of a stored study, whether of routes or of builds."""
    if "routes" in study.tables:
        yield _routes_section(study)
        yield _route_mix_section(study.tables["route_mix"])
    else:
        yield _builds_section(study)
        yield _matchups_section(study)
        yield _cards_section(study.tables["inclusion"])
        yield _searches_section(study.tables["searches"])


def _is_settled(standings: Standings, tolerance: float) -> bool:
    """Returns whether the last search surely gained no more than the tolerance, and so found nothing to keep."""
    last = standings.searches[-1]
    return not last["found"] and last["high"] <= standings.builds[0]["fair"] * tolerance


def _viable_families(builds: Sequence[BuildRow]) -> list[str]:
    return list(dict.fromkeys(row["family"] for row in builds if row["verdict"] in GOOD_BUILDS))


def _mix_words(shares: Mapping[str, float]) -> str:
    return listing(f"{100 * part:.0f}% {name}" for name, part in shares.items() if part)


def _build_findings(result: BuildsResult) -> Iterator[str]:
    """Yields the findings on builds, the gravest first."""
    standings = result.standings
    yield from _broken_card_findings(standings.inclusion, standings.builds[0]["fair"])
    yield _best_build_finding(result)
    mix = _mix_words({row["name"]: row["share"] for row in standings.builds})
    last_search = _last_search_words(standings.searches[-1], _is_settled(standings, result.tolerance))
    yield f"No build found beats the mix of {mix}. {last_search}"
    yield from _variety_findings(standings.builds)
    for verdict, opening in _LISTED_VERDICTS.items():
        if cards := [row["card"] for row in reversed(standings.inclusion) if row["verdict"] == verdict]:
            yield f"{opening} {some(cards, _MOST_NAMES)}."
    if any(not row["stock"] for row in standings.builds):
        yield f"{result.file} adds the new builds to the cast: give it to run as the last --rules."


def _broken_card_findings(cards: Sequence[InclusionRow], fair: float) -> Iterator[str]:
    """Yields a sentence for each card that no build can do without, the worst first."""
    broken = [row for row in cards if row["verdict"] == InclusionVerdict.BROKEN]
    for row in sorted(broken, key=lambda row: row["rate_without"] or 0):
        yield broken_words(row, fair, f"the mix, {100 * row['share']:.0f}% of which plays it")


def _best_build_finding(result: BuildsResult) -> str:
    """Returns the finding on the build that does best against the stock ones, by its rates on confirming games."""
    best = max(result.standings.builds, key=lambda row: row["win_rate"])
    name = best["name"]
    confirmed = [row for row in result.confirmed if row["name"] == name]
    with_searcher = next(row for row in confirmed if row["table"] == result.searcher)
    rivals = "the other stock builds" if best["stock"] else "the stock builds"
    wins = f"wins {rate_words(with_searcher)} against {rivals}, played by {result.searcher}"
    if with_searcher["verdict"] != Verdict.STRONG:
        return f"No build was found that clearly beats the stock builds. The best, {name}, {wins}."
    subject = f"The stock build {name}" if best["stock"] else f"A legal build, {name},"
    cards = f"It holds {list_words(result.standings.lists, name)}."
    return " ".join([f"{subject} {wins}.", *confirmation_words(confirmed, result.searcher), cards])


def _last_search_words(last: SearchRow, is_settled: bool) -> str:
    """Returns a sentence on whether better builds may remain."""
    gain = f"{points(last['gain'], '+')} ({100 * last['low']:+.1f} to {100 * last['high']:+.1f})"
    if last["found"]:
        return f"The last search still gained {gain}, so better builds may remain. More --effort looks further."
    if last["low"] == last["high"]:
        return "The last search found no other legal build."
    if is_settled:
        return f"The last search gained {gain}."
    return f"The last search gained {gain}, in too few games to tell."


def _variety_findings(builds: Sequence[BuildRow]) -> Iterator[str]:
    """Yields a sentence on the dominant build, or else on how many different ones are viable."""
    dominant = [row["name"] for row in builds if row["verdict"] == BuildVerdict.DOMINANT]
    families = _viable_families(builds)
    if dominant:
        yield f"{dominant[0]} is dominant: it beats every build found that is more than a small change of it."
    elif families:
        verb = "is" if len(families) == 1 else "are"
        viable = f"{counted(len(families), 'different build')} of those tried {verb} viable"
        yield f"{viable}, small changes aside: {some(families, _MOST_NAMES)}."


def _route_findings(figures: RouteFigures) -> Iterator[str]:
    """Yields the findings on what each route wins while someone takes another, and on the equilibrium."""
    contested = [row for row in figures.routes if row["takers"] < row["players"]]
    by_route: dict[str, list[TakersRow]] = {}
    for row in contested:
        by_route.setdefault(row["name"], []).append(row)
    rates = "; ".join(_route_words(rows) for rows in by_route.values())
    yield f"{rates}; {percent(contested[0]['fair'])} is fair."
    for name, rows in by_route.items():
        if all(row["verdict"] == Verdict.STRONG for row in rows):
            yield f"{name} is strong however many take it."
    yield from _equilibrium_findings(figures)


def _route_words(rows: Sequence[TakersRow]) -> str:
    """Returns the words for what one route wins, from its rows by rising number of takers."""
    fewest, most = rows[0], rows[-1]
    if len(rows) == 1:
        return f"{fewest['name']} wins {rate_words(fewest)}"
    crowded = f"{percent(most['win_rate'])} when {most['takers']} take it"
    return f"{fewest['name']} wins {percent(fewest['win_rate'])} alone and {crowded}"


def _equilibrium_findings(figures: RouteFigures) -> Iterator[str]:
    """Yields the mix of routes and, if the games fix it, the tables that no player would leave."""
    mix = _mix_words({row["name"]: row["share"] for row in figures.route_mix})
    if max(row["high"] - row["low"] for row in figures.route_mix) > _WIDEST_USEFUL_INTERVAL:
        yield f"No one gains by switching at {mix}, but the routes are too close to fix that mix."
        return
    yield f"No one gains by switching at {mix}."
    stable = list(dict.fromkeys(row["table"] for row in figures.route_tables if row["stable"]))
    if len(stable) <= _MOST_STABLE_TABLES:
        yield f"Tables that no player gains by leaving: {'; '.join(stable) or 'none'}."


def _chart_name(stem: str, count: int, builds: Sequence[Row]) -> str:
    """Returns a chart's name, which holds the player count only if the study has several."""
    return f"{stem}_{count}" if len(distinct(builds, "players")) > 1 else stem


def _builds_section(study: Study) -> Section:
    """Returns the section on the mix: how each build does, what the new ones hold, and who confirms them."""
    builds = study.tables["builds"]
    columns: Headings = {
        **if_several(builds, "players"),
        "Build": "name",
        "Share": share("share"),
        "Against stock": share("win_rate"),
        "95% interval": interval(),
        "Against the mix": share("against_mix"),
        "Verdict": "verdict",
        "Like": lambda row: "" if row["family"] == row["name"] else row["family"],
    }
    blocks: list[Block] = [
        *(_builds_chart(builds, count, study.context["tolerance"]) for count in distinct(builds, "players")),
        TableBlock("The mix", builds, columns),
        lists_table(study.tables["lists"], distinct(where(builds, stock=False), "name")),
        confirmed_table(study.tables["confirmed"]),
    ]
    played_by = f"{study.facts['searched_by']} played the search and these figures, all on fresh games."
    return Section("Builds", blocks, f"The mix is how often to bring each build so that none does better. {played_by}")


def _builds_chart(builds: Sequence[Row], count: int, tolerance: float) -> Chart:
    best_first = sorted(where(builds, players=count), key=lambda row: -row["win_rate"])
    bars = [row | {"label": row["name"]} for row in best_first]
    fair = bars[0]["fair"]
    title = f"Win rate against the stock builds, {counted(count, 'player')}"
    options = {"value": "win_rate", "axis": "Win rate (%)", "line": fair, "band": fair * tolerance}
    return Chart(_chart_name("builds", count, builds), title, "intervals", bars, options)


def _matchups_section(study: Study) -> Section:
    builds, matchups = study.tables["builds"], study.tables["matchups"]
    charts: list[Block] = [_matchups_chart(builds, matchups, count) for count in distinct(builds, "players")]
    return Section("Who beats whom", charts, "With more than two players, at a table split between the two builds.")


def _matchups_chart(builds: Sequence[Row], matchups: Sequence[Row], count: int) -> Chart:
    """Returns the heat map of the duels at one player count, with its rows in the order of the builds."""
    at_count = where(builds, players=count)
    names = distinct(at_count, "name")
    cells = sorted(where(matchups, players=count), key=lambda row: names.index(row["name"]))
    title = f"Row against column (%), {counted(count, 'player')}"
    options = {"x": "opponent", "y": "name", "value": "win_rate", "centre": at_count[0]["fair"], "axes_names": ("", "")}
    return Chart(_chart_name("matchups", count, builds), title, "heat", cells, options)


def _cards_section(rows: Sequence[Row]) -> Section:
    """Returns the section on the pool's cards, with those of the mix apart from the others."""
    first_columns: Headings = {**if_several(rows, "players"), "Card": "card"}
    played_columns: Headings = {
        **first_columns,
        "Share": share("share"),
        "Copies": lambda row: f"{row['copies']:.1f}",
        "Best without it": share("rate_without"),
        "Verdict": "verdict",
    }
    other_columns: Headings = {**first_columns, "With it put in": share("rate_with"), "Verdict": "verdict"}
    blocks: list[Block] = [
        TableBlock("Cards in the mix", [row for row in rows if row["share"]], played_columns),
        TableBlock("The other cards", where(rows, share=0), other_columns, in_terminal=False),
    ]
    intro = (
        "The rates are against the mix. A playable card can be put into the leading build at little loss, and an "
        "unplayed one cannot; it may still suit a build that the search missed."
    )
    return Section("Cards", blocks, intro)


def _searches_section(rows: Sequence[Row]) -> Section:
    columns: Headings = {
        **if_several(rows, "players"),
        "Search": "search",
        "Against": "against",
        "Gain": signed_points("gain"),
        "95% interval": interval(),
        "Kept": "found",
    }
    intro = "The gain is the points above fair that the best build of a search wins."
    return Section("Searches", [TableBlock("Each search", rows, columns)], intro)


def _routes_section(study: Study) -> Section:
    """Returns the section on what each route wins, by its takers and at every table."""
    rows = study.tables["routes"]
    contested = [row for row in rows if row["takers"] < row["players"]]
    columns: Headings = {"Players": "players", "Route": "name", "Takers": "takers", **RATE_COLUMNS}
    split_columns: Headings = {"Table": "table", "Route": "name", **RATE_COLUMNS, "No one gains by switching": "stable"}
    blocks: list[Block] = [
        *(_routes_chart(rows, count, study.context["tolerance"]) for count in distinct(rows, "players")),
        TableBlock("Win rate by how many take a route", contested, columns | {"Verdict": "verdict"}),
        TableBlock("Every table", study.tables["route_tables"], split_columns, in_terminal=False, folded=True),
    ]
    return Section("Routes", blocks, "The other seats are spread evenly over the other routes.")


def _routes_chart(rows: Sequence[Row], count: int, tolerance: float) -> Chart:
    curves = [row | {"label": row["name"]} for row in where(rows, players=count)]
    fair = curves[0]["fair"]
    options = {
        "x": "takers",
        "value": "win_rate",
        "axes_names": ("Players who take the route", "Win rate of each (%)"),
        "shading": "95% interval",
        "line": fair,
        "band": fair * tolerance,
    }
    title = f"Routes by how many take them, {counted(count, 'player')}"
    return Chart(f"routes_{count}", title, "curves", curves, options)


def _route_mix_section(rows: Sequence[Row]) -> Section:
    columns: Headings = {"Players": "players", "Route": "name", "Share": share("share"), "95% interval": interval()}
    intro = "If the others choose their routes with these chances, no route does better than the mix."
    return Section("The mix", [TableBlock("The mix at which no one gains by switching", rows, columns)], intro)
