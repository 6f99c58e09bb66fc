"""The curve over skill in words and blocks: how win rates and scores move from random play to the strongest."""

from collections.abc import Iterator, Sequence

from experiments.players.panel.tables import Level, PanelFigures, SkillRow
from experiments.report.skill import SkillCurve
from experiments.storage.study import Row, Study, rows_of
from reports.blocks import Block, Chart, Headings, Part, Section, TableBlock, distinct, interval, named, share, where
from reports.panel import who_finds_what
from reports.words import PLURALS, percent
from sim.support.names import listing

_LEVEL_NAMES = {
    Level.RANDOM: "Random",
    Level.BEGINNER: "Beginners",
    Level.SCRIPT: "Default script",
    Level.LEARNED: "Skilled",
    Level.NAMED: "The named players",
    Level.LOOKAHEAD: "Lookahead",
}
# Each follows a figure.
_LEVEL_WORDS = {
    Level.RANDOM: "at random",
    Level.BEGINNER: "among beginners",
    Level.SCRIPT: "by the default script",
    Level.LEARNED: "among skilled players",
    Level.NAMED: "among the named players",
    Level.LOOKAHEAD: "with lookahead",
}
# More curves than these in one chart could not be told apart.
_MOST_CURVES = 8
# A rate whose interval is wider than this stays out of a sentence.
_WIDEST_TOLD = 0.1
# The findings give the target for this success rate. The page has the others.
_TOLD_SUCCESS = 0.5


def tables(curve: SkillCurve, players: int) -> dict[str, list[Row]]:
    """Returns the stored tables of a report's curve over skill."""
    found = {"by_skill": rows_of(curve.rates)}
    if curve.scores:
        found["scores_by_skill"] = [row | {"players": players} for row in rows_of(curve.scores)]
        found["targets"] = [row | {"players": players} for row in rows_of(curve.targets)]
    return found


def well_known(rows: Sequence[SkillRow]) -> list[SkillRow]:
    """Returns the levels whose rates can be told without their intervals. The panel's own interval is told anyway."""
    return [row for row in rows if row["level"] == Level.LEARNED or row["high"] - row["low"] <= _WIDEST_TOLD]


def curve_words(rows: Sequence[SkillRow]) -> str:
    """Returns one rate at each level, as "51.0% at random and 95.2% among skilled players"."""
    return listing(f"{percent(row['win_rate'])} {_LEVEL_WORDS[row['level']]}" for row in rows)


def score_findings(curve: SkillCurve, panel: PanelFigures) -> Iterator[str]:
    """Yields the sentences on the scores of a game in which all play together, unless they never differ."""
    if not curve.targets:
        return
    means = listing(f"{row['mean']:.4g} {_LEVEL_WORDS[row['level']]}" for row in curve.scores)
    yield f"The mean score is {means}."
    for row in curve.targets:
        if row["level"] in (Level.LEARNED, Level.NAMED) and row["success"] == _TOLD_SUCCESS and not panel.incompetence:
            yield f"Half of the games {_LEVEL_WORDS[row['level']]} score {row['target']:g} or better."


def sections(study: Study) -> Iterator[Section]:
    """Yields the sections on win rates and on scores by skill."""
    if weaker := study.tables.get("weaker"):
        # A report of format 2 has only the levels below the panel's.
        yield Section("Among weaker players", [who_finds_what(weaker, "Among weaker players")], part=Part.WHO)
    intro = (
        "The same game at each level of play. Beginners are learners who make slips, and with lookahead they try out "
        "moves before they choose. "
    )
    is_named = bool(where(study.tables.get("by_skill", ()), level=Level.NAMED))
    intro += f"The verdicts rest only on the {'named' if is_named else 'skilled'} players."
    yield Section("By skill", list(_rate_blocks(study)), intro, Part.WHO)
    scores: list[Block] = [_scores_table(study), _targets_table(study.tables.get("targets", []))]
    yield Section("Scores by skill", scores, part=Part.WHO)


def _rate_blocks(study: Study) -> Iterator[Block]:
    """Yields a chart and a table for each group whose rates can differ, if there are several levels."""
    rows = [row | {"table": _LEVEL_NAMES[row["level"]]} for row in study.tables.get("by_skill", ())]
    if len(distinct(rows, "level")) < 2:
        return
    for group in distinct(rows, "group"):
        members = where(rows, group=group)
        if len(distinct(members, "name")) < 2 or (group == "seat" and study.tables.get("scores_by_skill")):
            continue
        title = f"The {PLURALS[group]} at each level of play"
        if len(distinct(members, "name")) <= _MOST_CURVES:
            fair = members[0]["fair"]
            options = {"x": "table", "value": "win_rate", "axes_names": ("", "Win rate (%)"), "line": fair}
            options["band"] = fair * study.context["tolerance"]
            yield Chart(f"{group}_by_skill", title, "curves", [row | {"label": named(row)} for row in members], options)
        yield who_finds_what(members, title, in_terminal=False, with_intervals=True)


def _scores_table(study: Study) -> TableBlock:
    rows = study.tables.get("scores_by_skill", [])
    columns: Headings = {
        "Level": lambda row: _LEVEL_NAMES[row["level"]],
        "Mean": "mean",
        "95% interval": interval(1, ".4g"),
        "A tenth score up to": "tenth",
        "Median": "median",
        "Nine tenths score up to": "ninetieth",
        "Games": "n",
    }
    if rows and rows[0]["success"] is not None:
        columns["Won"] = share("success")
    return TableBlock("The spread of scores", rows, columns)


def _targets_table(rows: Sequence[Row]) -> TableBlock:
    """Returns the targets as a grid, with a line for each wanted success rate and a column for each level."""
    lines = [
        {"success": success} | {row["level"]: row["target"] for row in where(rows, success=success)}
        for success in distinct(rows, "success")
    ]
    columns: Headings = {"To be reached in": lambda line: f"{percent(line['success'])} of games"}
    columns |= {_LEVEL_NAMES[level]: level for level in distinct(rows, "level")}
    note = "These players did not aim at these targets. Players who do may reach them more often."
    return TableBlock("The target that gives a wanted success rate", lines, columns, note)
