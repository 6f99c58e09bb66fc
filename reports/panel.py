"""The panel in words and blocks: who played, who was left out, and who finds what."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from experiments.players.panel.old_players import BEATEN_WORDS
from experiments.players.panel.tables import CHALLENGER, Gain, Incompetence, PanelChoice, PanelFigures
from experiments.storage.study import Row, Study, rows_of
from reports.blocks import RATE_COLUMNS, Block, Cell, Headings, Section, TableBlock, distinct, if_several, named, where
from reports.players import player_name
from reports.words import percent, plain_names, rate_words
from sim.support.names import listing, spaced

_INCOMPETENCE_WORDS = {
    Incompetence.OUTDATED: BEATEN_WORDS,
    Incompetence.RANDOM_PLAY: (
        "Every player chose at random, so these figures need not hold for people. Do not change the game on their word."
    ),
    Incompetence.OUTPLAYED: (
        "These players do no better than random play, and search beats them, so they have not learned the game "
        "and these figures need not hold for people. Run it again with a higher --effort, which trains them further."
    ),
    Incompetence.UNLEARNED: (
        "A script clearly beats the learned players, so they have not learned the game and these figures need not "
        "hold for people. Run it again with a higher --effort, which trains them further."
    ),
}
_GAIN_WORDS = {
    Gain.LITTLE: "little or none",
    Gain.MUCH: "yes",
    Gain.UNKNOWN: "too few games to tell",
    Gain.WORSE: "it plays worse",
}
_RANDOM = "random"
_KINDS_THAT_ADVISE = ("report", "balance", "impact")
# In fewer games than this, random play may be unbeaten only for want of games.
_GAMES_TO_CALL_RANDOM_UNBEATEN = 500
# The name under which the rows of the panel's screening are stored.
_SCREENING_TABLE = "audition"


def add_panel(study: Study, panel: PanelFigures) -> None:
    """Adds the panel's facts, tables and caveats to a study."""
    left_out = [row["name"] for row in panel.screening if row["name"] not in panel.tables]
    study.facts |= {"panel_tables": panel.tables, "left_out": left_out, "competent": not panel.incompetence}
    study.tables |= {
        "panel": rows_of(panel.rows),
        "by_table": rows_of(panel.by_table),
        _SCREENING_TABLE: rows_of(panel.screening),
        "competence": rows_of(panel.challenges),
    }
    study.context["caveats"] = [*study.context.get("caveats", ()), *_caveats(panel)]
    if panel.is_one_script and not panel.incompetence and study.kind in _KINDS_THAT_ADVISE:
        name = player_name(panel.tables[0])
        caveat = f"These figures say how {name} fares. For advice about the game, use the default panel."
        study.context["caveats"].append(caveat)


def _caveats(panel: PanelFigures) -> Iterator[str]:
    """Yields the reasons why the figures of these players may not hold for people."""
    if panel.incompetence:
        yield _INCOMPETENCE_WORDS[panel.incompetence]
        return
    yield from _challenge_caveats(panel)
    for row in panel.screening:
        is_unbeaten = not row["beaten"] and row["n"] >= _GAMES_TO_CALL_RANDOM_UNBEATEN
        if panel.chosen == PanelChoice.DEFAULT and row["name"] == _RANDOM and is_unbeaten:
            yield "No player was found who clearly beats random play."
        elif panel.chosen == PanelChoice.NAMED and row["name"] in panel.tables and row["beaten"]:
            yield (
                f"{player_name(row['name'])} is clearly beaten: it wins {percent(row['win_rate'])} where "
                f"{player_name(row['field'])} wins {percent(row['fair'])}. Its table counts only because it was named."
            )


def _challenger_name(row: Mapping[str, Any]) -> str:
    return (
        "a challenger who looks further ahead" if row["name"] == CHALLENGER else f"a challenger {spaced(row['name'])}"
    )


def _challenge_caveats(panel: PanelFigures) -> Iterator[str]:
    """Yields why nothing is called fair or dead, if the challengers have not shown that the players miss little."""
    if panel.is_proven or panel.chosen != PanelChoice.DEFAULT:
        return
    withheld = "So the findings hold for these players, and nothing is called fair or useless."
    gains = {row["gain"]: row for row in sorted(panel.challenges, key=lambda row: row["win_rate"])}
    if row := gains.get(Gain.MUCH):
        evidence = f"comes out ahead in {rate_words(row)} of games, where an equal would in {percent(row['fair'])}"
        yield f"There is better play than was learned: {_challenger_name(row)} {evidence}. {withheld}"
    elif Gain.WORSE in gains:
        yield f"The challenger's search plays worse here, so it cannot rule out far better play. {withheld}"
    elif Gain.UNKNOWN in gains or all(row["name"] != CHALLENGER for row in panel.challenges):
        yield f"Too few games were played to rule out far better play. {withheld} A higher --effort plays more."
    else:
        yield f"The win rates may change when every player looks further ahead. {withheld}"


def range_words(row: Mapping[str, Any]) -> str:
    """Returns the `Spread` of a pooled rate, as "from 22.0% (Greedy) to 31.5% (Learner 1)"."""
    least = f"{percent(row['least'])} ({player_name(row['least_at'])})"
    most = f"{percent(row['most'])} ({player_name(row['most_at'])})"
    return f"from {least} to {most}"


def who_finds_what(
    rows: Sequence[Row], title: str, *, in_terminal: bool = True, with_intervals: bool = False
) -> TableBlock:
    """Returns rows like those of `by_table` as a grid, with a line for each name and a column for each table."""
    lines: dict[tuple[int, str, str], Row] = {}
    for row in rows:
        line = lines.setdefault((row["players"], row["group"], row["name"]), row | {"rates": {}})
        line["rates"][row["table"]] = rate_words(row) if with_intervals else percent(row["win_rate"])  # type: ignore[arg-type]
    columns: Headings = {**if_several(rows, "players"), " ": named}
    for table in distinct(rows, "table"):
        columns[plain_names(table)] = _rate_at(table)
    note = "Brackets hold the 95% interval." if with_intervals else ""
    return TableBlock(title, list(lines.values()), columns, note, in_terminal)


def _rate_at(table: str) -> Cell:
    return lambda line: line["rates"].get(table, "")


def section(study: Study) -> Section:
    """Returns the section on who played. It is empty where there was one table and no choice of players."""
    names = study.facts["panel_tables"]
    screening = study.tables.get(_SCREENING_TABLE, [])
    blocks: list[Block] = []
    if screening:
        blocks.append(_screening_table(screening, names))
    blocks.append(challenge_table(study.tables.get("competence", [])))
    if len(names) > 1:
        blocks.append(who_finds_what(study.tables["by_table"], "Win rates at each table", in_terminal=False))

    intro = f"Each table seats one kind of player in every seat: {listing(names)}."
    # That random play is beaten goes without saying.
    left_out = [row for row in where(screening, beaten=True) if row["name"] not in (*names, _RANDOM)]
    if beaten := [row["name"] for row in left_out if not row.get("misplays")]:
        intro += f" Left out, as clearly beaten: {listing(beaten)}."
    for row in left_out:
        if row.get("misplays"):
            intro += f" Left out, since it plays {row['misplays']} far worse than the learned players: {row['name']}."
    return Section("Who played", blocks, plain_names(intro))


def challenge_table(rows: Sequence[Row]) -> TableBlock:
    """Returns the table of how each challenger did at the table of the best learned player."""
    columns: Headings = {
        "Challenger": lambda row: "A" + _challenger_name(row).removeprefix("a"),
        **RATE_COLUMNS,
        "With no gain": lambda row: percent(row["fair"]),
        "Finds better play": lambda row: _GAIN_WORDS[row["gain"]],
    }
    return TableBlock("Challengers at the learned players' table", rows, columns, in_terminal=False)


def _screening_table(rows: Sequence[Row], seated: Sequence[str]) -> TableBlock:
    """Returns the table of how each candidate did against the same opponents, and whether it got a table."""
    columns: Headings = {
        "Player": lambda row: plain_names(row["name"]),
        **RATE_COLUMNS,
        "On the panel": lambda row: "yes" if row["name"] in seated else "",
    }
    title = f"How often each comes out ahead against {rows[0]['field']}; an equal does in {percent(rows[0]['fair'])}"
    return TableBlock(title, rows, columns, in_terminal=False)
