"""`run` in words and blocks: win rates, and the closer looks at a run."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace

from experiments.statistics.verdicts import UNFAIR
from experiments.storage.study import Row, Study, merged, rows_of
from experiments.studies.run.study import CountFigures, RunResult
from reports.blocks import (
    RATE_COLUMNS,
    Block,
    Chart,
    Headings,
    Part,
    Section,
    TableBlock,
    distinct,
    fair_share,
    if_several,
    interval,
    mean_with_interval,
    range_column,
    rate_chart,
    rate_table,
    share,
    where,
)
from reports.drafts import draft_findings, draft_section
from reports.words import percent, rate_words, who
from sim.support.counting import counted
from sim.support.names import spaced

HEADING = "win rates"
_VERDICTS_NOTE = (
    "The shaded band is the tolerance around the fair share. Strong and weak mean clearly outside it, and fair means "
    "clearly inside."
)
_ONE_TABLE_NOTE = "These verdicts are for this one table of players. For verdicts about the game, report asks a panel."
_AHEAD_COLUMN: Headings = {"Finishes ahead": share("ahead")}
_MEAN_COLUMNS: Headings = {"Mean": "mean", "95% interval": interval(1, ".4g")}
# Repeats are told once fewer than this share of the games differ.
_NOTABLY_FEW_DISTINCT = 0.5
# More shaded bands than these would hide the lines of a chart.
_MOST_BANDS = 3
# Of two characters that are even, each finishes ahead half the time.
_EVEN_MATCHUP = 0.5


def tell(result: RunResult) -> Study:
    """Returns the result as findings and stored tables, with those of all player counts merged."""
    counts = result.counts
    study = merged(list(map(_tell_one, counts)), [count.players for count in counts])
    study.facts = {
        "games": sum(count.games for count in counts),
        "ties": sum(count.ties for count in counts),
        "capped": sum(count.capped for count in counts),
        "partial": any(count.is_partial for count in counts),
    }
    distinct_games = [count.distinct_games for count in counts if count.distinct_games is not None]
    study.facts["distinct_games"] = sum(distinct_games) if len(distinct_games) == len(counts) else None
    study.facts["score"] = {name: study.tables["scores"][-1][name] for name in ("mean", "low", "high")}
    if any(count.is_for_score for count in counts):
        study.facts["for_score"] = True
    if result.is_unfinished and not study.facts["partial"]:
        study.facts["partial"] = True
        study.findings.insert(0, "This run is partial: some player counts have not been played.")
    if successes := study.tables.get("success_by_players"):
        study.facts["success"] = successes[-1]
    return study


def _tell_one(count: CountFigures) -> Study:
    """Returns the findings and tables of one player count."""
    tables = {f"by_{group}": rows_of(rows) for group, rows in count.rates.items() if rows or group != "team"}
    tables |= {
        "measures": rows_of(count.measures),
        "scores": [_score_row(count)],
        "length": rows_of(count.length),
        "character_by_seat": rows_of(count.character_by_seat),
        "outcomes": [{"games": count.games, "ties": count.ties, "capped": count.capped}],
    }
    if count.success:
        tables["success_by_players"] = rows_of([count.success])
    if count.opponents is not None:
        tables["opponents"] = rows_of(count.opponents)
    if count.draft:
        tables |= asdict(count.draft)
    if count.breakdowns:
        tables |= asdict(count.breakdowns)
    return Study("run", list(_findings(count)), tables=tables)


def _score_row(count: CountFigures) -> Row:
    """Returns a player's mean score with its interval."""
    (score,) = where(rows_of(count.measures), per="player", name="score")
    return {name: score[name] for name in ("players", "mean", "low", "high")}


def score_words(count: CountFigures) -> Iterator[str]:
    """Yields the sentence on the mean score, where the players have no opponent and their scores differ."""
    score = _score_row(count)
    if count.is_for_score or (count.success and score["low"] != score["high"]):
        yield f"With {counted(count.players, 'player')}, the mean score is {mean_with_interval(score)}."


def success_words(count: CountFigures) -> Iterator[str]:
    """Yields the sentence on the success rate, where the players win or lose together."""
    if count.success:
        subject = "The players win" if count.players > 1 else "The player wins"
        yield f"{subject} {rate_words(count.success)}."


def _findings(count: CountFigures) -> Iterator[str]:
    """Yields the findings of one player count. Teams come first among the groups."""
    if count.is_partial:
        yield f"This run is partial: {count.games:,} of {count.games_asked:,} games."
    yield from success_words(count)
    yield from score_words(count)
    if count.distinct_games and count.distinct_games < count.games * _NOTABLY_FEW_DISTINCT:
        differ = "differs" if count.distinct_games == 1 else "differ"
        yield f"Only {count.distinct_games:,} of the {count.games:,} games {differ}, and copies of a game count once."
    if count.ties == count.games > 1:
        yield "Every game was a tie. If the players win or lose together, declare cooperative=True."
    groups = sorted(count.rates, key=lambda group: group != "team")
    if count.draft:
        yield from draft_findings(count.draft)
        if count.draft.dealt_characters:
            # The draft's findings have told these.
            groups = [group for group in groups if group not in ("seat", "character")]
    for group in groups:
        yield from _unfair_rates(count, group)


def _unfair_rates(count: CountFigures, group: str) -> Iterator[str]:
    """Yields a sentence for each strong or weak member of a group, the furthest from fair first."""
    unfair = [row for row in count.distinct_rates(group) if row["verdict"] in UNFAIR]
    standard = "the usual" if count.success else "a fair"
    for row in sorted(unfair, key=lambda row: -abs(row["win_rate"] - row["fair"])):
        evidence = f"it wins {rate_words(row)} against {standard} {percent(row['fair'])}"
        yield f"{who(group, row['name'])} is {row['verdict']}: {evidence}."


def sections(study: Study) -> Iterator[Section]:
    """Yields all the sections of a run."""
    yield from rate_sections(study)
    yield length_section(study)


def rate_sections(study: Study) -> Iterator[Section]:
    """Yields the sections on who wins, and how. `report` shows them too."""
    successes = study.tables.get("success_by_players", [])
    columns: Headings = {"Players": "players", **RATE_COLUMNS, **range_column(successes)}
    yield Section("Success", [TableBlock("How often the players win", successes, columns)], part=Part.WHO)
    scores = study.tables.get("scores", [])
    columns = {**if_several(scores, "players"), **_MEAN_COLUMNS}
    yield Section("Scores", [TableBlock("A player's final score", scores, columns)])
    yield Section("Teams", _rate_blocks(study, "team"), part=Part.WHO)
    yield _characters_section(study)
    # Players who win or lose together have the same rate in every seat.
    if len(successes) < len(study.context["player_counts"]):
        yield Section("Seats", _rate_blocks(study, "seat"), part=Part.WHO)
    yield draft_section(study)
    yield _routes_section(study)
    yield _characters_by_seat_section(study)
    yield _matchups_section(study)
    # At each of a panel's tables, one strategy takes every seat.
    if len(study.facts.get("panel_tables", ())) < 2:
        yield Section("Strategies", _rate_blocks(study, "strategy"))
    yield _points_section(study)
    yield _paths_section(study)
    yield _setups_section(study)


def _main_rows(study: Study, table: str) -> list[Row]:
    """Returns a table's rows for the main player count, which is the only one that the closer looks show."""
    count = study.facts.get("main_players", study.context["player_counts"][-1])
    return where(study.tables.get(table, ()), players=count)


def _rate_blocks(study: Study, group: str) -> list[Block]:
    """Returns a group's win rates as a chart for each player count and one table, unless it has only one member."""
    rows: list[Row] = [row | {"group": group} for row in study.tables.get(f"by_{group}", ())]
    if group == "seat":
        rows = [row for row in rows if row["players"] > 1]
    if len(distinct(rows, "name")) < 2:
        return []
    counts = distinct(rows, "players")
    if group != "seat":
        rows.sort(key=lambda row: (row["players"], -row["win_rate"]))
    blocks: list[Block] = []
    for count in counts:
        name = f"by_{group}_{count}" if len(counts) > 1 else f"by_{group}"
        title = f"Win rate by {group}, {counted(count, 'player')}"
        blocks.append(rate_chart(name, title, where(rows, players=count), study.context["tolerance"]))
    table = rate_table(f"Win rate by {group}", rows, group.capitalize(), folded=len(counts) > 1)
    if study.kind == "run" and group != "strategy":
        table = replace(table, note=f"{table.note} {_ONE_TABLE_NOTE}".strip())
    return [*blocks, table]


def _heat_map_blocks(name: str, title: str, rows: Sequence[Row], across: str, value: str, centre: float) -> list[Block]:
    """Returns a heat map of `value` by character and `across`, and its figures, unless it would have one column."""
    if len(distinct(rows, across)) < 2:
        return []
    options = {"x": across, "y": "name", "value": value, "centre": centre, "axes_names": ("", "")}
    chart = Chart(name, f"{title} (%), {counted(rows[0]['players'], 'player')}", "heat", rows, options)
    columns: Headings = {"Character": "name", across.capitalize(): across, **RATE_COLUMNS}
    if value == "ahead":
        columns |= _AHEAD_COLUMN
    return [chart, TableBlock(f"{title}: the figures", rows, columns, in_terminal=False, folded=True)]


def _characters_section(study: Study) -> Section:
    opponents = study.tables.get("opponents", [])
    columns: Headings = {
        **if_several(opponents, "players"),
        "Character": "name",
        "Opponent": "opponent",
        **RATE_COLUMNS,
        **_AHEAD_COLUMN,
    }
    blocks = [*_rate_blocks(study, "character"), TableBlock("Against each opponent", opponents, columns)]
    intro = _VERDICTS_NOTE
    if study.tables.get("dealt_characters"):
        intro += " These are the games in which they were picked, so the rates differ from those when they are dealt."
    return Section("Characters", blocks, intro, Part.WHO)


def _routes_section(study: Study) -> Section:
    """Returns each character's win rate under each strategy, and under the one that suits it best."""
    rows = _main_rows(study, "routes")
    title = "Win rate by character and strategy"
    blocks = _heat_map_blocks("routes", title, rows, "strategy", "win_rate", fair_share(rows))
    if blocks:
        best = [max(where(rows, name=name), key=lambda row: row["win_rate"]) for name in distinct(rows, "name")]
        columns: Headings = {"Character": "name", "Best route": "strategy", **RATE_COLUMNS}
        chart, figures = blocks
        blocks = [chart, TableBlock("Each character on its best route", best, columns, in_terminal=False), figures]
    intro = "A character can look weak only because the usual strategy does not suit it."
    if rows and "field" in rows[0]:
        intro += (
            f" Here it alone follows a script, and {rows[0]['field']} plays all other seats. So these rates differ "
            "from those of a table at which everyone plays alike."
        )
    return Section("Routes", blocks, intro)


def _characters_by_seat_section(study: Study) -> Section:
    rows = _main_rows(study, "character_by_seat")
    title = "Win rate by character and seat"
    blocks = _heat_map_blocks("character_by_seat", title, rows, "seat", "win_rate", fair_share(rows))
    return Section("Characters by seat", blocks)


def _matchups_section(study: Study) -> Section:
    rows = _main_rows(study, "matchups")
    blocks = _heat_map_blocks("matchups", "Row finishes ahead of column", rows, "opponent", "ahead", _EVEN_MATCHUP)
    return Section("Match-ups", blocks, "In the games that hold both. Finishing level counts as half.")


def _points_section(study: Study) -> Section:
    """Returns the points by category for each way to split the players, without the categories that never score."""
    rows = _main_rows(study, "points")
    scoring = {row["category"] for row in rows if row["mean"]}
    rows = [row for row in rows if row["category"] in scoring]
    blocks: list[Block] = []
    for group in distinct(rows, "group"):
        bars = [row | {"label": row["name"]} for row in where(rows, group=group)]
        if len(distinct(bars, "name")) > 1:
            options = {"part": "category", "value": "mean", "axis": "Mean points"}
            blocks.append(Chart(f"points_by_{group}", f"Points by {group}", "stacks", bars, options))
    return Section("Where points come from", blocks)


def _paths_section(study: Study) -> Section:
    """Returns a chart for each measure that is taken round by round, and each way to split the players."""
    # Rows that an earlier release stored have no group, since they were all split by result.
    rows = [{"group": "result", "label": row["name"]} | row for row in _main_rows(study, "paths")]
    blocks: list[Block] = [
        _path_chart(measure, group, where(rows, measure=measure, group=group))
        for measure, group in dict.fromkeys((row["measure"], row["group"]) for row in rows)
    ]
    return Section("Round by round", blocks, "A line is the mean; its shading holds the middle 80% of games.")


def _path_chart(measure: str, group: str, rows: Sequence[Row]) -> Chart:
    axis = spaced(measure).capitalize()
    options = {
        "x": "round",
        "value": "mean",
        "axes_names": ("Round", axis),
        "spread": ("tenth", "ninetieth") if len(distinct(rows, "name")) <= _MOST_BANDS else None,
        "scale": 1,
        "shading": "middle 80% of games",
    }
    name = f"path_{measure}"
    title = f"Mean {axis.lower()} by round"
    if group != "result":
        name += f"_by_{group}"
        title += f" and {group}"
    return Chart(name, title, "curves", rows, options)


def _setups_section(study: Study) -> Section:
    """Returns the game's means under each set-up, and the win rate with each holding."""
    setups = _main_rows(study, "setups")
    blocks: list[Block] = [_setup_table(setup, where(setups, setup=setup)) for setup in distinct(setups, "setup")]
    holdings = _main_rows(study, "holdings")
    columns: Headings = {"": lambda row: spaced(row["name"]), **RATE_COLUMNS, **range_column(holdings)}
    for holding in distinct(holdings, "holding"):
        rows = where(holdings, holding=holding)
        blocks.append(TableBlock(f"Win rate by {spaced(holding)}", rows, columns, in_terminal=False))
    return Section("Set-ups and holdings", blocks)


def _setup_table(setup: str, rows: Sequence[Row]) -> TableBlock:
    """Returns a table with a row for each label of a set-up such as `red_board`.

    Its columns are the measures that start with the same word, or else the length.
    """
    first_word = setup.partition("_")[0]
    measures = [name for name in distinct(rows, "measure") if name.startswith(f"{first_word}_")] or ["decisions"]
    wide_rows = []
    for label in distinct(rows, "name"):
        means = where(rows, name=label)
        cells = {row["measure"]: mean_with_interval(row) for row in means}
        wide_rows.append({"name": spaced(label), "n": means[0]["n"], **cells})
    columns: Headings = {"": "name", "Games": "n"}
    columns |= {f"{spaced(name).capitalize()} (95% interval)": name for name in measures}
    return TableBlock(f"Means by {spaced(setup)}", wide_rows, columns, in_terminal=False)


def length_section(study: Study) -> Section:
    """Returns the section on how long games last and how they end, with the means of all measures."""
    lengths = study.tables.get("length", [])
    columns: Headings = {
        **if_several(lengths, "players"),
        "In": "name",
        "Mean": "mean",
        "Median": "median",
        "95th percentile": "p95",
        "Longest": "longest",
    }
    blocks: list[Block] = [
        length_chart(study),
        TableBlock("Length", lengths, columns),
        _outcomes_table(study),
        *mean_tables(study),
    ]
    return Section("Length, ties and stalls", blocks)


def length_chart(study: Study) -> Chart:
    """Returns the histogram of the moves in a game, at each player count."""
    histogram = [row | {"label": counted(row["players"], "player")} for row in study.tables.get("lengths", ())]
    options = {"value": "decisions", "weight": "games", "axis": "Moves in a game, by all players"}
    return Chart("lengths", "Game length", "histogram", histogram, options)


def _outcomes_table(study: Study) -> TableBlock:
    """Returns the counts of ties and capped games, with a note on how a capped one counts if there are any."""
    rows = study.tables["outcomes"]
    if not any(row["capped"] for row in rows):
        note = ""
    elif study.facts.get("for_score"):
        note = "Where there is only a score, a capped game counts with the score that it had reached."
    elif "success" in study.facts:
        note = "A capped game is lost where the players have no opponent; otherwise those left split it."
    else:
        note = "A capped game is split among the players left."
    columns = {"Players": "players", "Games": "games", "Ties": "ties", "Capped": "capped"}
    return TableBlock("Ties and capped games", rows, columns, note)


def mean_tables(study: Study) -> list[TableBlock]:
    """Returns the means of the game's measures, of all measures, and of each character's."""
    measures = study.tables["measures"]
    habits = where(_main_rows(study, "habits"), group="character")
    measure: Headings = {"Measure": lambda row: spaced(row.get("measure") or row["name"])}
    game_columns: Headings = {**if_several(measures, "players"), **measure, **_MEAN_COLUMNS}
    all_columns: Headings = {"Players": "players", "Per": "per", **measure, **_MEAN_COLUMNS, "What": "about"}
    habit_columns: Headings = {"Character": "name", **measure, **_MEAN_COLUMNS}
    return [
        TableBlock("Means of a game", where(measures, per="game"), game_columns, folded=True),
        TableBlock("All means", measures, all_columns, in_terminal=False, folded=True),
        TableBlock("Means by character", habits, habit_columns, in_terminal=False, folded=True),
    ]
