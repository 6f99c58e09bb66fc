"""Puts the result of `ladder` into words and blocks: dominance, cycles and skill."""

from collections.abc import Iterator

from experiments.storage.study import Row, Study, rows_of
from experiments.studies.ladder.study import LadderResult
from reports.blocks import (
    RATE_COLUMNS,
    Block,
    Chart,
    Headings,
    Section,
    TableBlock,
    distinct,
    fair_share,
    if_several,
    rate_chart,
    share,
    where,
)
from reports.words import percent, rate_words
from strategies.learned.choice import NOVICE

HEADING = "the skill ladder"
# A smaller share of the equilibrium mix would print as 0%, and is left out.
_LEAST_SHARE_TOLD = 0.005


def tell(result: LadderResult) -> Study:
    """Returns the findings and the tables of a ladder."""
    tables = {
        "ladder": rows_of(result.pairings),
        "cycles": [dict(zip(("first", "second", "third"), cycle, strict=True)) for cycle in result.cycles],
        "search": rows_of(result.searches),
        "skills": rows_of(result.rungs),
        "ratings": rows_of(result.ratings),
    }
    if result.skill:
        tables["skill"] = rows_of([result.skill])
    return Study("ladder", list(_findings(result)), tables=tables)


def _findings(result: LadderResult) -> Iterator[str]:
    yield from _dominance_findings(result)
    if result.searches:
        yield _search_sentence(result)
    yield from _skill_findings(result)


def _dominance_findings(result: LadderResult) -> Iterator[str]:
    """Says whether one script beats all others, and if not, which mix of them is stable."""
    if result.unbeaten:
        rivals = ", ".join(result.unbeaten)
        yield f"No script is dominant: {result.best} rates highest, but does not clearly beat {rivals}."
        weights = {row["name"]: row["equilibrium_share"] or 0 for row in result.ratings}
        mix = ", ".join(f"{name} {weight:.0%}" for name, weight in weights.items() if weight >= _LEAST_SHARE_TOLD)
        yield f"The equilibrium mix is {mix}."
    elif result.pairings:
        yield f"{result.best} is dominant: it beats every other script."
    for first, second, third in result.cycles:
        yield f"A cycle: {first} beats {second}, which beats {third}, which beats {first}."


def _search_sentence(result: LadderResult) -> str:
    """Says whether the deepest search beats the best script, and what it wins at each budget."""
    deepest = result.searches[-1]
    outcome = "beats" if deepest["low"] > deepest["fair"] else "is not shown to beat"
    steps = "; ".join(f"{rate_words(row)} at budget {row['budget']}" for row in result.searches)
    return f"One search {outcome} a table of {deepest['field']}: it wins {steps}."


def _skill_findings(result: LadderResult) -> Iterator[str]:
    """Says how much skill matters, among novices and among random players."""
    among_novices = [row for row in result.rungs if row["field"] == NOVICE]
    if among_novices:
        weakest, best = among_novices[0], among_novices[-1]
        yield (
            f"Among novices, the learned player wins {rate_words(best)} at its best and {rate_words(weakest)} at its "
            f"worst; the fair share is {percent(best['fair'])}."
        )
    skill = result.skill
    if skill:
        yield (
            f"Skill against luck: {result.best} wins {percent(skill['win_rate_among_random'])} among random players, "
            f"{percent(skill['skill_share'])} of the way from pure luck to a sure win. The ladder spans "
            f"{result.ratings[0]['rating']:.0f} rating points."
        )


def sections(study: Study) -> Iterator[Section]:
    """Yields the page's one section: charts for each player count, the ratings, and every pairing."""
    blocks: list[Block] = []
    for count in distinct(study.tables.get("ratings", []), "players"):
        blocks.extend(_charts(study, count))
    yield Section("Strategies, skill and luck", [*blocks, _ratings_table(study), _pairings_table(study)])


def _charts(study: Study, count: int) -> Iterator[Chart]:
    """Yields the charts of the round robin, of the skills and of search, at one player count."""

    def rows_in(table: str) -> list[Row]:
        return where(study.tables.get(table, []), players=count)

    ranked_names = [row["name"] for row in rows_in("ratings")]
    pairings = sorted(rows_in("ladder"), key=lambda row: ranked_names.index(row["name"]))
    options = {
        "x": "field",
        "y": "name",
        "value": "win_rate",
        "centre": fair_share(pairings) or 1 / count,
        "axes_names": ("Among these", ""),
    }
    yield Chart(f"ladder_{count}", f"One player's win rate (%) at a table of {count}", "heat", pairings, options)
    among_novices = where(rows_in("skills"), field=NOVICE)
    yield rate_chart(f"skills_{count}", f"One player among novices, at a table of {count}", among_novices, 0)
    yield rate_chart(f"search_{count}", f"One search at a table of {count}", rows_in("search"), 0)


def _ratings_table(study: Study) -> TableBlock:
    ratings = study.tables.get("ratings", [])
    columns: Headings = {
        **if_several(ratings, "players"),
        "Strategy": "name",
        "Rating": lambda row: f"{row['rating']:.0f}",
        "In the equilibrium mix": share("equilibrium_share"),
    }
    note = (
        "A player who is rated 400 higher is ten times as likely to win at one table. The equilibrium mix is how often "
        "to play in each way so that no rival gains by switching."
    )
    return TableBlock("Ratings", ratings, columns, note)


def _pairings_table(study: Study) -> TableBlock:
    round_robin, skills, search = (study.tables.get(name, []) for name in ("ladder", "skills", "search"))
    columns = {**if_several(round_robin, "players"), "One": "name", "Among": "field", **RATE_COLUMNS}
    return TableBlock("Each strategy among each other", round_robin + skills + search, columns, folded=True)
