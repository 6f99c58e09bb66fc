"""`balance` in words and blocks: the patch, and what it does."""

from collections.abc import Iterator

from experiments.statistics.verdicts import OBSTACLES
from experiments.storage.study import Study, rows_of
from experiments.studies.balance import PATCH_FILE, BalanceResult, Change
from reports.blocks import (
    Block,
    Cell,
    Chart,
    Headings,
    Section,
    Table,
    distinct,
    fair_share,
    if_several,
    named,
    where,
)
from reports.layouts import player_count_section, variant_charts
from reports.words import PLURALS, from_to, percent, points, worse_words
from sim.rulefiles.draft import split_key

HEADING = "a balance patch"


def _note(change: Change) -> str:
    _, row, column = split_key(change["key"])
    subject = f"{row.replace('.', ', ')}: {column}" if row else change["key"]
    return f"{subject} {change['before']} → {change['after']}"


def tell(result: BalanceResult) -> Study:
    facts = {"target": result.group, "balanced": result.after.verdict == "fair", "verdict": result.after.verdict}
    facts |= {"gap_before": result.before.gap, "gap_after": result.after.gap}
    tables = {
        "patch": [{**change, "note": _note(change)} for change in result.patch],
        "rates": rows_of(result.rates),
        "trade_off": [
            {
                "changes": len(offer.patch),
                "gap": offer.gap,
                "chosen": offer.patch == result.patch,
                "patch": "; ".join(map(_note, offer.patch)),
            }
            for offer in result.trade_off
        ],
        "player_counts": rows_of(result.player_counts),
    }
    content = "".join(f"# {_note(change)}\n" for change in result.patch) + result.files[PATCH_FILE]
    return Study("balance", list(_findings(result)), facts, tables, {PATCH_FILE: content})


def _without_a_patch(result: BalanceResult) -> str:
    group, verdict = result.group, result.before.verdict
    if verdict in OBSTACLES:
        return f"No patch is offered, since these games cannot show whether the {PLURALS[group]} are fair."
    sizes = f"the largest {group} gap is {points(result.before.gap)}, and the tolerance {points(result.band)}"
    if verdict == "undecided":
        return f"No patch is offered, since no {group} is shown to be unfair: {sizes}. More --games may settle it."
    return f"{'No patch is needed' if verdict == 'fair' else 'Nothing within the bounds helps'}: {sizes}."


def _findings(result: BalanceResult) -> Iterator[str]:
    before, after = result.before, result.after
    if not result.patch:
        yield _without_a_patch(result)
        return
    claims = {"fair": "This patch brings", "unfair": "Nothing found within the bounds brings"}
    yield (
        f"{claims.get(after.verdict, 'This patch is not shown to bring')} every {result.group} within "
        f"{points(result.band)} of fair. On fresh games, the largest gap goes {from_to(before.gap, after.gap)} with "
        "these changes:"
    )
    yield from map(_note, result.patch)
    if retuned := result.retuned:
        side = {"fair": "inside", "unfair": "outside"}.get(retuned.verdict, "not shown to be inside")
        yield f"With players retuned for the patch, the largest gap is {points(retuned.gap)}: {side} the tolerance."
    ties = f"{percent(after.unwon)} end tied or capped (was {percent(before.unwon)})"
    yield f"A game takes {after.decisions:.0f} decisions (was {before.decisions:.0f}); {ties}."
    if before.success is not None and after.success is not None:
        yield f"The success rate is {percent(after.success)} (was {percent(before.success)})."
    yield from (f"Warning: {worse_words(row)}" for row in result.player_counts if row["worse"])


def sections(study: Study) -> Iterator[Section]:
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
    yield Section("Before and after", [*variant_charts(group, rates, study.context["tolerance"]), table])
    rows = [row | {"label": ""} for row in tables["trade_off"]]
    options = {"x": "changes", "value": "gap", "axes_names": ("Changes", "Largest gap (points)"), "spread": None}
    options |= {"line": study.context["tolerance"] * fair_share(rates)}
    columns: Headings = {"Changes": "changes", "Largest gap": lambda row: f"{100 * row['gap']:.1f}"}
    blocks: list[Block] = [
        Chart("trade_off", "More changes, smaller gap", "curves", rows if len(rows) > 1 else [], options),
        Table("The best patch of each size", rows, columns | {"Chosen": "chosen", "Patch": "patch"}),
    ]
    yield Section("The trade-off", blocks)
    yield player_count_section(study)
