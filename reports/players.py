"""The computer players under plain names, as a report shows them. Data and commands keep their specs."""

import re
from dataclasses import replace

from experiments.storage.study import Row, Study
from sim.support.names import capitalised
from strategies.learned.choice import NOVICE, learner_number

# The columns that hold a player in any table that has them.
_PLAYER_COLUMNS = ("table", "field", "strategy", "best", "least_at", "most_at")
# The tables in which further columns do.
_FURTHER_COLUMNS = {
    "cycles": ("first", "second", "third"),
    **dict.fromkeys(("by_strategy", "ladder", "ratings", "search", "audition", "who_played"), ("name",)),
}


def player_name(label: str) -> str:
    """Returns a player's name, such as "Learner 2" for `learned:number=2` and "Greedy (care 0.8)" for its spec."""
    if ", " in label:
        # A table of several strategies is named after them all.
        return ", ".join(map(player_name, label.split(", ")))
    if number := learner_number(label):
        return f"Learner {number}"
    if label == NOVICE:
        return "Beginner"
    name, _, parameters = label.partition(":")
    name = capitalised(re.sub("[-_]", " ", name))
    if parameters:
        name += f" ({re.sub('[=_:]', ' ', parameters).replace(',', ', ')})"
    return name


def with_plain_names(study: Study) -> Study:
    """Returns a report in which every player has its plain name."""
    tables = {name: [_renamed(row, name) for row in rows] for name, rows in study.tables.items()}
    facts = dict(study.facts)
    if "panel_tables" in facts:
        facts["panel_tables"] = [player_name(label) for label in facts["panel_tables"]]
    return replace(study, tables=tables, facts=facts)


def _renamed(row: Row, table: str) -> Row:
    columns = [*_PLAYER_COLUMNS, *_FURTHER_COLUMNS.get(table, ())]
    if row.get("group") == "strategy":
        columns.append("name")
    return row | {column: player_name(row[column]) for column in columns if row.get(column)}
