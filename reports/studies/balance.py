"""Lays out the result of `balance` as stored tables and as a page. Its sentences are in `patches` and `prices`."""

from collections.abc import Iterator, Sequence

from experiments.statistics.verdicts import PriceVerdict, Verdict
from experiments.storage.study import Row, Study, rows_of
from experiments.studies.balance.levers import Change
from experiments.studies.balance.metrics import TIES
from experiments.studies.balance.patching import Finalist, PatchOutcome
from experiments.studies.balance.prices import is_mispriced, patch_of
from experiments.studies.balance.results import AFTER, BEFORE, PATCH_FILES, BalanceResult, PricesResult
from reports import prices
from reports.blocks import (
    Block,
    Cell,
    Chart,
    Headings,
    Section,
    TableBlock,
    distinct,
    fair_share,
    if_several,
    named,
    where,
)
from reports.layouts import groups_in, player_count_section, variant_charts
from reports.patches import findings_with_a_patch, findings_without_a_patch, note, notes
from sim.support.names import spaced

HEADING = "a balance patch"
NO_ADVICE = "No patch is offered, since these players are not competent. Leave out --strategy, or name a better one."

_FEWEST_POINTS_OF_A_CURVE = 3  # With only no patch and the whole patch, there is no trade-off to show.


def tell(result: BalanceResult | PricesResult) -> Study:
    """Returns the result as findings, facts, tables and patch files."""
    if isinstance(result, PricesResult):
        return _tell_prices(result)
    return _tell_patches(result)


def _tell_patches(result: BalanceResult) -> Study:
    """Returns the study of a search for patches."""
    outcome = result.outcome
    is_competent = not (result.panel and result.panel.incompetence)
    if outcome.offers:
        patch, after = outcome.offers[0].changes, outcome.offers[0].after
        findings = list(findings_with_a_patch(result))
    else:
        patch, after = [], outcome.before
        findings = list(findings_without_a_patch(result)) if is_competent else [NO_ADVICE]
    is_vouched_for = is_competent and (after.verdict != Verdict.FAIR or not result.panel or result.panel.is_proven)
    facts = {
        "target": result.group,
        "balanced": after.verdict == Verdict.FAIR and is_vouched_for,
        "verdict": after.verdict if is_vouched_for else Verdict.UNPROVEN,
        "gap_before": outcome.before.gap,
        "gap_after": after.gap,
    }
    offers = dict(zip(PATCH_FILES, outcome.offers, strict=False))
    tables = {
        "patch": _patch_rows(patch),
        "rates": [{"variant": variant, **row} for variant, rows in result.rates.items() for row in rows],
        "offers": [_offer_row(offer, file) for file, offer in offers.items()],
        "table_gaps": rows_of(result.table_gaps),
        "trade_off": _trade_off_rows(outcome),
        "player_counts": rows_of(result.player_counts),
    }
    files = {file: _with_notes(offer.changes, result.files[file]) for file, offer in offers.items()}
    return Study("balance", findings, facts, tables, files)


def _tell_prices(result: PricesResult) -> Study:
    """Returns the study of the cards' prices."""
    mispriced = [row for row in result.prices if is_mispriced(row)]
    costs = patch_of(result.prices)
    patch = [
        Change(key=row["key"], before=row["cost"], after=costs[row["key"]]) for row in mispriced if row["key"] in costs
    ]
    if not result.prices:
        verdict = Verdict.UNPROVEN
    elif mispriced:
        verdict = Verdict.UNFAIR
    elif all(row["verdict"] == PriceVerdict.FAIR for row in result.prices):
        verdict = Verdict.FAIR
    else:
        verdict = Verdict.UNDECIDED
    findings = list(prices.findings(result.prices)) if result.prices else [NO_ADVICE]
    facts = {"target": "card", "balanced": verdict == Verdict.FAIR, "verdict": verdict}
    tables = {"prices": rows_of(result.prices), "patch": _patch_rows(patch)}
    files = {file: _with_notes(patch, content) for file, content in result.files.items()}
    return Study("balance", findings, facts, tables, files)


def _with_notes(changes: Sequence[Change], content: str) -> str:
    """Returns a patch file's text with a comment at its head for each change."""
    return "".join(f"# {note(change)}\n" for change in changes) + content


def _patch_rows(changes: Sequence[Change]) -> list[Row]:
    return [{**change, "note": note(change)} for change in changes]


def _offer_row(offer: Finalist, file: str) -> Row:
    """Returns what one patch does to the target and to everything else."""
    return {
        "file": file,
        "changes": len(offer.changes),
        "patch": notes(offer.changes),
        "gap": offer.after.gap,
        "verdict": offer.after.verdict,
        **{f"{group}_gap": gap for group, gap in offer.after.other_gaps.items()},
        "decisions": offer.after.decisions,
        "ties": offer.after.unwon,
    }


def _trade_off_rows(outcome: PatchOutcome) -> list[Row]:
    """Returns the gap with no change, with parts of the best patch, and with all of it."""
    if not outcome.offers:
        return []

    def row(changes: Sequence[Change], gap: float, *, chosen: bool = False) -> Row:
        return {"changes": len(changes), "gap": gap, "chosen": chosen, "patch": notes(changes)}

    best = outcome.offers[0]
    return [
        row([], outcome.before.gap),
        *(row(shorter.changes, shorter.gap) for shorter in outcome.shorter),
        row(best.changes, best.after.gap, chosen=True),
    ]


def sections(study: Study) -> Iterator[Section]:
    """Yields the page's sections from a stored study, which an earlier release may have written."""
    if "prices" in study.tables:
        yield prices.section(study.tables["prices"])
        return
    blocks: list[Block] = []
    for group, rates in groups_in(study.tables["rates"]):
        blocks += variant_charts(group, rates, study.context["tolerance"])
        blocks.append(_rates_table(group, rates))
    yield Section("Before and after", blocks)
    yield _offers_section(study)
    yield _trade_off_section(study)
    yield player_count_section(study)


def _rates_table(group: str, rates: list[Row]) -> TableBlock:
    """Returns one group's win rates, with a column for each variant."""
    rows = []
    for row in where(rates, variant=BEFORE):
        variants = where(rates, players=row["players"], name=row["name"])
        rows.append(row | {rate["variant"]: rate for rate in variants})
    columns: Headings = {
        **if_several(rows, "players"),
        group.capitalize(): named,
        **{variant.capitalize(): _rate_cell(variant) for variant in distinct(rates, "variant")},
        "n": "n",
        "Verdict after": lambda row: row[AFTER]["verdict"],
    }
    legend = "In brackets, the least and the most over the tables." if any(map(_tables_differ, rates)) else ""
    return TableBlock("On fresh games", rows, columns, legend)


def _rate_cell(variant: str) -> Cell:
    """Returns the cell that shows a variant's win rate, half its interval, and its range over the tables."""

    def cell(row: Row) -> str:
        rate = row[variant]
        text = f"{100 * rate['win_rate']:.1f}% ±{50 * (rate['high'] - rate['low']):.1f}"
        if _tables_differ(rate):
            text += f" ({100 * rate['least']:.1f} to {100 * rate['most']:.1f})"
        return text

    return cell


def _tables_differ(rate: Row) -> bool:
    return rate.get("least") != rate.get("most")


def _offers_section(study: Study) -> Section:
    """Returns the comparison of the patches, and the best one's gap at each table."""
    offers = study.tables.get("offers", [])
    gaps = study.tables.get("table_gaps", [])
    heading = "Ties, %" if study.facts["target"] == TIES else "Largest gap"
    other_gaps = [name for name in offers[0] if name.endswith("_gap")] if offers else []
    offer_columns: Headings = {
        "File": "file",
        heading: _in_points("gap"),
        "Verdict": "verdict",
        **{spaced(name).capitalize(): _in_points(name) for name in other_gaps},
        "Ties, %": _in_points("ties"),
        "Decisions": lambda row: f"{row['decisions']:.0f}",
        "Patch": "patch",
    }
    gap_columns: Headings = {
        **if_several(gaps, "players"),
        "Table": "table",
        "Before": _in_points("gap_before"),
        "After": _in_points("gap_after"),
    }
    blocks: list[Block] = [
        TableBlock("What each patch does, and what it costs", offers, offer_columns, "Gaps are in points of win rate."),
        TableBlock(f"{heading} at each table", gaps if offers and len(gaps) > 1 else [], gap_columns),
    ]
    return Section("The patches", blocks)


def _trade_off_section(study: Study) -> Section:
    """Returns the curve and the table of the gap against the number of changes."""
    rows = [row | {"label": ""} for row in study.tables["trade_off"]]
    if len(rows) < _FEWEST_POINTS_OF_A_CURVE:
        rows = []
    tolerance = study.context["tolerance"]
    if study.facts["target"] == TIES:
        heading, band = "Ties, %", tolerance
    else:
        heading, band = "Largest gap (points)", tolerance * fair_share(study.tables["rates"])
    options = {"x": "changes", "value": "gap", "axes_names": ("Changes", heading), "spread": None, "line": band}
    columns: Headings = {"Changes": "changes", heading: _in_points("gap"), "Chosen": "chosen", "Patch": "patch"}
    blocks: list[Block] = [
        Chart("trade_off", "More changes, smaller gap", "curves", rows, options),
        TableBlock("The patch with fewer changes", rows, columns),
    ]
    return Section("The trade-off", blocks)


def _in_points(column: str) -> Cell:
    """Returns the cell that shows a rate in this column as points."""
    return lambda row: f"{100 * row[column]:.1f}"
