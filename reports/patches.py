"""Puts the outcome of a search for patches into sentences: what the best patch does and costs, or why there is none."""

from collections.abc import Iterator, Sequence

from experiments.statistics.verdicts import OBSTACLES, Verdict
from experiments.studies.balance.confirming import Assessment
from experiments.studies.balance.goal import Harm
from experiments.studies.balance.levers import Change
from experiments.studies.balance.metrics import LENGTH, SUCCESS, TIES
from experiments.studies.balance.results import AFTER, PATCH_FILES, BalanceResult
from reports.panel import range_words
from reports.words import PLURALS, from_to, handicap_words, percent, points, who, worse_words
from sim.rulefiles.draft import split_key
from sim.support.counting import counted


def note(change: Change) -> str:
    """Returns one change as a patch note, such as `Cedar: bonus 18 → 12`."""
    if "handicap_for" in change:
        return handicap_words(change)
    _, row, column = split_key(change["key"])
    subject = f"{change.get('row') or row}: {column}" if row else change["key"]
    return f"{subject} {change['before']} → {change['after']}"


def notes(changes: Sequence[Change]) -> str:
    """Returns a patch's notes on one line."""
    return "; ".join(map(note, changes))


def findings_with_a_patch(result: BalanceResult) -> Iterator[str]:
    """Yields what the best patch does, its changes, what it costs, and the alternatives."""
    best, *alternatives = result.outcome.offers
    before, after = result.outcome.before, best.after
    yield _headline(result)
    yield from map(note, best.changes)
    yield from _disagreement(result)
    if result.retuned:
        yield _retuned_words(result.group, result.retuned)
    yield _side_effects(before, after)
    if before.success is not None and after.success is not None:
        yield f"The success rate is {percent(after.success)} (was {percent(before.success)})."
    yield from (f"Warning: {worse_words(row)}" for row in result.player_counts if row["worse"])
    if result.is_held_back:
        yield "A closer patch would harm other player counts. To allow that, name those that matter with --players."
    for file, offer in zip(PATCH_FILES[1:], alternatives, strict=False):
        yield f"Another way, in {file}, leaves {_size(result.group, offer.after.gap)}: {notes(offer.changes)}."


def findings_without_a_patch(result: BalanceResult) -> Iterator[str]:
    """Yields why no patch is offered, and which came closest if one narrowed the gap but did harm."""
    group, before = result.group, result.outcome.before
    sizes = f"{_gap_name(group)} is {_size(group, before.gap)}, and the tolerance {_size(group, result.band)}"
    if before.verdict in OBSTACLES:
        yield f"No patch is offered, since these games cannot show whether the {PLURALS[group]} are fair."
    elif before.verdict == Verdict.UNDECIDED:
        claim = "ties are not shown to be too many" if group == TIES else f"no {group} is shown to be unfair"
        yield f"No patch is offered, since {claim}: {sizes}. More --games may settle it."
    elif before.verdict == Verdict.FAIR:
        is_proven = not result.panel or result.panel.is_proven
        yield f"No patch is needed: {sizes}." if is_proven else f"These players need no patch: {sizes}."
    elif not result.outcome.was_searched:
        yield f"No patch is offered, since some players repeat a handful of games: {sizes}. A higher --effort may help."
    else:
        helps = "helps at all tables" if _has_several_tables(result) else "helps"
        yield f"Nothing within the bounds {helps} without harm to something else: {sizes}."
        yield from _disagreement(result)
    for tried in result.outcome.rejected:
        if line := tried.new_line:
            yield (
                f"{notes(tried.changes)} would narrow the gap, but then another way to play ({line['name']}) wins "
                f"{percent(line['win_rate'])}, where {percent(line['fair'])} is fair."
            )
    closest = next((tried for tried in result.outcome.rejected if tried.harms and tried.narrows), None)
    if closest:
        harm = _harm_words(closest.harms[0], names_table=_has_several_tables(result))
        yield f"{notes(closest.changes)} came closest, but {harm}."


def _headline(result: BalanceResult) -> str:
    """Returns whether the best patch reaches the aim and how far it moves the gap, leading into its changes."""
    group, best = result.group, result.outcome.offers[0]
    if best.after.verdict == Verdict.FAIR:
        claim = "This patch brings"
    elif best.after.verdict in (Verdict.UNFAIR, Verdict.DEPENDS):
        claim = "Nothing found within the bounds brings"
    else:
        claim = "This patch is not shown to bring"

    band = _size(group, result.band)
    before, after = result.outcome.before.gap, best.after.gap
    if group == TIES:
        aim = f"ties under {band}"
        movement = f"{_gap_name(group)} goes from {percent(before)} to {percent(after)}"
    else:
        aim = f"every {group} within {band} of fair"
        movement = f"the largest gap goes {from_to(before, after)}"
    if _has_several_tables(result):
        aim += " at all tables"

    games = "On fresh games"
    if result.is_retrained:
        games += ", with the learned players retrained for it"
    changes = "these changes" if len(best.changes) > 1 else "this change"
    return f"{claim} {aim}. {games}, {movement} with {changes}:"


def _disagreement(result: BalanceResult) -> Iterator[str]:
    """Yields a sentence on the target's win rate that the tables disagree on most, if they disagree on any."""
    rows = [row for row in result.rates[AFTER] if row["verdict"] == Verdict.DEPENDS and row["group"] == result.group]
    if rows:
        row = max(rows, key=lambda row: row["most"] - row["least"])
        wins = "still wins" if result.outcome.offers else "wins"
        yield f"No patch holds for all tables: {who(row['group'], row['name'])} {wins} {range_words(row)}."


def _retuned_words(group: str, retuned: Assessment) -> str:
    """Returns whether the patch holds once the scripts are tuned for it."""
    sides = {Verdict.FAIR: "inside", Verdict.UNFAIR: "outside"}
    side = sides.get(retuned.verdict, "not shown to be inside")
    size = f"{_gap_name(group)} is {_size(group, retuned.gap)}"
    return f"With players retuned for the patch, {size}: {side} the tolerance."


def _side_effects(before: Assessment, after: Assessment) -> str:
    """Returns what the patch does to the length, the ties and the gaps that were not its target."""
    parts = [
        f"A game takes {after.decisions:.0f} decisions (was {before.decisions:.0f})",
        f"{percent(after.unwon)} end tied or capped (was {percent(before.unwon)})",
    ]
    for group, gap in after.other_gaps.items():
        parts.append(f"the largest {group} gap is {points(gap)} (was {100 * before.other_gaps.get(group, 0):.1f})")
    return "; ".join(parts) + "."


def _harm_words(harm: Harm, names_table: bool) -> str:
    """Returns a clause on where a patch does harm, and how much."""
    metric = harm.metric
    place = f"with {counted(metric.players, 'player')}"
    if names_table:
        place += f" and {metric.table}"
    if metric.group == LENGTH:
        return f"{place}, a game takes {harm.after:.0f} decisions (was {harm.before:.0f})"
    if metric.group == TIES:
        subject = "the share of ties is"
    elif metric.group == SUCCESS:
        subject = "the success rate is"
    else:
        subject = f"{who(metric.group, metric.name)} wins"
    return f"{place}, {subject} {percent(harm.after)} (was {percent(harm.before)})"


def _gap_name(group: str) -> str:
    return "the share of tied games" if group == TIES else f"the largest {group} gap"


def _size(group: str, gap: float) -> str:
    return percent(gap) if group == TIES else points(gap)


def _has_several_tables(result: BalanceResult) -> bool:
    return bool(result.panel and len(result.panel.tables) > 1)
