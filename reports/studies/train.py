"""Puts the result of `train` into words and blocks: how strong the player is, and how it got there."""

from collections.abc import Iterator, Sequence

from experiments.players.training.departures import UseRow
from experiments.players.training.yardsticks import Kind, OpponentRow
from experiments.statistics.rows import RateRow
from experiments.storage.study import Row, Study, rows_of
from experiments.studies.train.study import TrainResult
from reports.blocks import RATE_COLUMNS, Chart, Headings, Section, Story, TableBlock, fair_share, if_several, share
from reports.training_scores import score_section, told_by_score
from reports.words import percent, rate_words
from sim.support.counting import counted
from sim.support.names import capitalised, listing

HEADING = "a learned player"
# The findings name so many of the largest changes in each direction. The page has them all.
_CHANGES_TOLD = 5
# And they tell so many of the positions in which the player overruled its script.
_OVERRULES_TOLD = 3
# A challenger that may win this multiple of the fair share may well be the better player.
_NOTABLE_GAIN = 1.2
_AGAINST_THE_BEST = "against the best player so far"
_METHOD_NAMES = {"rollouts": "Comparing moves", "values": "Judging positions"}
_KIND_WORDS: dict[Kind, str] = {
    "earlier self": "its earlier selves",
    "another seed": "a player from another seed",
    "challenger": "a challenger that searches",
}


def tell(result: TrainResult) -> Study:
    """Returns the findings, the facts and the tables of a training."""
    facts: dict[str, object] = {
        "start": result.start,
        "warm": result.warm,
        "field": result.field,
        "improved": result.improved,
    }
    facts |= {
        "script": result.script,
        "cooperative": result.cooperative,
        "method": result.method,
        "lookahead": result.lookahead,
        "stopped": result.stopped,
        "planned_stages": result.planned_stages,
        "unaffordable": result.unaffordable,
    }
    tables = {
        "results": rows_of([*result.before, *result.after]),
        "opponents": rows_of(result.opponents),
        "curve": rows_of(result.curve),
        "uses": rows_of(result.uses),
        "overrules": rows_of(result.overrules),
    }
    if result.scores:
        return told_by_score(result, facts, tables, _findings)
    return Study("train", list(_findings(result)), facts, tables)


def _findings(result: TrainResult) -> Iterator[str]:
    among_field = [_strength_sentence(result, *pair) for pair in zip(result.before, result.after, strict=True)]
    among_opponents = list(_opponent_sentences(result))
    if result.script != "random" or result.warm or result.cooperative:
        yield from (*among_field, *among_opponents)
    elif among_opponents:
        yield from (*among_opponents, *among_field)
    else:
        yield "How strong the learned player is remains open: it was measured only against random play."
        yield from among_field
    if not result.improved:
        yield f"No candidate beat {result.start} on fresh games, so strategy.toml plays as {result.start} does."
    else:
        yield _method_sentence(result)
    yield _stopping_sentence(result)
    if result.unaffordable:
        left_out = listing([_KIND_WORDS[kind] for kind in result.unaffordable])
        yield f"A larger --effort would also pay for a comparison with {left_out}."
    changed = [row for row in result.uses if row["differs"]]
    used_more = [row for row in changed if row["learned"] > row["script"]]
    used_less = [row for row in changed if row["learned"] <= row["script"]]
    for direction, rows in (("more", used_more), ("less", used_less)):
        if rows:
            yield f"Used {direction} often in a game than by {result.script}: {_changes_words(rows)}."
    for row in result.overrules[:_OVERRULES_TOLD]:
        yield f"Once, {result.script} would play: {row['script']}. The learned player chose: {row['learned']}."


def _strength_sentence(result: TrainResult, before: RateRow, after: RateRow) -> str:
    """Says what the learned player wins at one player count, and what that is to be compared with."""
    if after["players"] == 1:
        setting = "Alone, on fresh games"
    else:
        company = "together" if result.cooperative else f"at a table of {result.field}"
        setting = f"With {counted(after['players'], 'player')}, on fresh games {company}"
    clauses = [f"{setting}, the learned player wins {rate_words(after)}"]
    # Otherwise the start is the field itself, and wins the fair share.
    if result.warm or result.cooperative:
        clauses.append(f"{result.start}, its start, won {rate_words(before)}")
    if not result.cooperative:
        clauses.append(f"the fair share is {percent(after['fair'])}")
    return f"{'; '.join(clauses)}."


def _opponent_sentences(result: TrainResult) -> Iterator[str]:
    """Yields a sentence for each kind of opponent, the most telling first."""

    def of_kind(kind: Kind) -> list[OpponentRow]:
        return [row for row in result.opponents if row["kind"] == kind]

    # The strongest script comes first, and of the earlier selves only the latest is told.
    scripts = sorted(of_kind("script"), key=lambda row: row["win_rate"], reverse=result.cooperative)
    groups = [scripts, of_kind("challenger"), of_kind("another seed"), of_kind("earlier self")[-1:]]
    for place, rows in enumerate(groups):
        if not rows:
            continue
        first = rows[0]
        if result.cooperative:
            won = listing([f"{row['name']} wins {rate_words(row)}" for row in rows])
            yield f"In its place, {won}."
            continue
        setting, fair = f"With {counted(first['players'], 'player')}", f"the fair share is {percent(first['fair'])}"
        if first["kind"] == "challenger":
            won = f"{first['name']} wins {rate_words(first)} of {counted(first['n'], 'game')}"
            yield f"{setting}, at the learned player's table, {won}; {fair}. {_challenger_verdict(first)}"
        else:
            won = listing([f"{rate_words(row)} against {row['name']}" for row in rows])
            is_first = not any(groups[:place])
            yield (
                f"{setting}, the learned player wins {won}; {fair}." if is_first else f"The learned player wins {won}."
            )


def _challenger_verdict(row: OpponentRow) -> str:
    if row["low"] > row["fair"]:
        return "So there is better play than it has learned."
    if row["high"] < row["fair"]:
        return "This short search does harm in this game, so it says nothing of how good the player is."
    if row["high"] > _NOTABLE_GAIN * row["fair"]:
        return "These games are too few to tell whether search plays better."
    return "So this short search gains little or nothing, though a longer one may gain more."


def _method_sentence(result: TrainResult) -> str:
    """Says what the player relies on, and how far it looks ahead."""
    if result.method == "values":
        way = "It has learned to judge positions, and moves towards the best one"
    elif result.script == "random":
        way = "It has learned to compare moves, by playing games on after each"
    else:
        way = f"It has learned to compare moves, and follows {result.script} unless another move looks better"
    return f"{way}. It looks {counted(result.lookahead, 'move')} ahead."


def _stopping_sentence(result: TrainResult) -> str:
    stages = len(result.curve)
    if result.stopped == "effort spent":
        return f"Training stopped because the effort was spent, after {counted(stages, 'stage')}."
    return f"Training stopped after {stages} of {result.planned_stages} stages, because it no longer gained."


def _changes_words(rows: Sequence[UseRow]) -> str:
    """Lists the first few changes, each with its uses in a game after learning and before."""
    return listing(
        [f"{row['name']} ({row['learned']:.2g} against {row['script']:.2g})" for row in rows[:_CHANGES_TOLD]]
    )


def sections(study: Study) -> Iterator[Section]:
    """Yields the page's sections: how good the player is, how it learned, and what it learned."""
    rows = study.tables["results"]
    title = "On fresh games" if study.facts.get("cooperative", True) else f"At a table of {study.facts['field']}"
    rates = TableBlock(title, rows, {**if_several(rows, "players"), "Player": "name", **RATE_COLUMNS})
    opponents = list(_opponent_tables(study))
    is_among_random = study.facts["field"] == "random" and not study.facts.get("cooperative")
    yield Section("How good it is", [*opponents, rates] if is_among_random else [rates, *opponents])
    yield Section("Learning", [_learning_curve(study), _stages_table(study)])
    stories = [
        Story(f"{row['learned']}, and not {row['script']}", row["position"].splitlines())
        for row in study.tables["overrules"]
    ]
    yield score_section(study)
    yield Section("What it learned", [_uses_table(study), *stories])


def _opponent_tables(study: Study) -> Iterator[TableBlock]:
    """Yields the results against other players. Studies of formats 1 and 2 have none."""
    rows: list[Row] = [
        row | {"name": capitalised(row["name"])} if row["kind"] != "script" else row
        for row in study.tables.get("opponents", [])
    ]
    if not rows:
        return
    players = counted(rows[0]["players"], "player")
    if study.facts["cooperative"]:
        note = f"What each wins in the learned player's place, with {players}."
        yield TableBlock("Other players", rows, {"Player": "name", **RATE_COLUMNS}, note)
        return
    fair = f"With {players}, the fair share is {percent(fair_share(rows))}."
    if others := [row for row in rows if row["kind"] != "challenger"]:
        note = f"What the learned player wins, alone at a table of each. {fair}"
        yield TableBlock("Against other players", others, {"Opponent": "name", **RATE_COLUMNS}, note)
    if challengers := [row for row in rows if row["kind"] == "challenger"]:
        note = f"What the challenger wins, alone at a table of the learned player. {fair}"
        yield TableBlock("Against search", challengers, {"Challenger": "name", **RATE_COLUMNS}, note)


def _trial_setting(study: Study) -> str:
    """Says where each stage's candidate played."""
    facts = study.facts
    # Formats 1 and 2 stored neither the script nor whether all play together.
    if "script" not in facts:
        return "in each stage's trial"
    if facts["cooperative"]:
        return "in every seat"
    if facts["script"] == "random":
        return _AGAINST_THE_BEST
    return f"at a table of {facts['script']}"


def _learning_curve(study: Study) -> Chart:
    """Returns a chart of each stage's candidate, and of the player that was kept, over the games of training."""
    points = [
        {"label": label, "games": row["games"], "win_rate": row[column]}
        for label, column in (("The player kept", "player"), ("The stage's candidate", "candidate"))
        for row in study.tables["curve"]
    ]
    options = {
        "x": "games",
        "value": "win_rate",
        "spread": None,
        "line": None if study.facts.get("cooperative") else fair_share(study.tables["results"]),
        "axes_names": ("Games of training", "Win rate (%)"),
    }
    setting = _trial_setting(study)
    title = f"The learning curve: the player {setting}"
    if setting == _AGAINST_THE_BEST:
        # This curve falls as the player improves, since its opponent improves with it.
        title = f"What each stage added: its wins {setting} (the line is no gain)"
    return Chart("learning_curve", title, "curves", points, options)


def _stages_table(study: Study) -> TableBlock:
    columns: Headings = {
        "Stage": "stage",
        "Games": "games",
        "Candidate": share("candidate"),
        "Kept": "promoted",
        "Trial games": "trial_games",
    }
    rows = study.tables["curve"]
    note = f"The win rate is that of the stage's candidate {_trial_setting(study)}."
    if all("method" in row for row in rows):
        columns = {**columns, "Leading method": "method"}
        rows = [row | {"method": _METHOD_NAMES[row["method"]]} for row in rows]
        note += " Games at other tables may also count towards keeping it."
    if any(row.get("method") == "values" for row in study.tables["curve"]):
        note += " One that judges positions is kept unless it is clearly worse."
    return TableBlock("Stages", rows, columns, note)


def _uses_table(study: Study) -> TableBlock:
    script = f"As {study.facts['script']}" if "script" in study.facts else "Its script"
    columns: Headings = {"Name": "name", " ": "kind", "Learned": "learned", script: "script"}
    differing = [row for row in study.tables["uses"] if row["differs"]]
    return TableBlock("Uses in a game", differing, columns, "Only what differs beyond chance.", in_terminal=False)
