"""`impact`: what each card, trait and character is worth, by experiment."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from experiments.execution.progress import Step
from experiments.execution.workers import Workers
from experiments.framework.definition import StudyDefinition
from experiments.framework.result import ByCount, Result
from experiments.planning.flags import Flag, games_flag
from experiments.planning.options import Options
from experiments.planning.plan import Plan
from experiments.planning.planner import Planner
from experiments.players.panel.planner import PanelOptions, PanelPlanner
from experiments.players.panel.playing import measure_panel
from experiments.players.panel.seating import panel_context, seat_panel
from experiments.players.panel.steps import seating_steps
from experiments.players.panel.tables import Panel
from experiments.statistics.rows import PanelRow
from experiments.statistics.verdicts import CardVerdict, Verdict
from experiments.studies.impact.allocation import WorthMeasurement
from experiments.studies.impact.items import ItemKind, items_of
from experiments.studies.impact.judging import ImpactRow, impact_rows
from experiments.studies.impact.pairs import PairRow, find_pairs
from experiments.studies.impact.trials import with_trials
from sim.support.errors import InputError

# The work for one player count at the normal effort. Pairs get as much again.
_DECISIONS = 6e8
# A precision stops each item once it is reached, so the work is only a cap then, and this many times higher.
_MULTIPLE_FOR_A_PRECISION = 10
# The share of the work that goes to plain win rates, which judge the characters.
_RATES_SHARE = 0.1
# The share of the cards' work that goes to making players try the idle ones.
_TRIALS_SHARE = 0.3
# A table's win rates are precise enough after this many games.
_MOST_GAMES_FOR_RATES = 40_000
# Cards whose verdicts are clear get no more games, so about this share of the work is done.
_USUAL_SHARE_SPENT = 0.45


@dataclass(kw_only=True)
class ImpactResult(Result):
    """What `impact` found at one player count."""

    rows: list[ImpactRow]
    """What is overpowered comes first, and then the most worth for each copy."""
    is_cooperative: bool = False
    is_for_score: bool = False
    """Whether nobody wins or loses, so that only the worth in points means anything."""
    pairs: list[PairRow] | None = None
    """None if no pairs were looked for."""


@dataclass(frozen=True, kw_only=True)
class ImpactOptions(PanelOptions):
    """Measure what each card and trait is worth.

    Example: bitbalance impact mining-war
    """

    kind = "impact"
    games: Annotated[int | None, games_flag("Games to spend in all, counted at the quickest table.")] = None
    pairs: Annotated[bool, Flag("Also look for two cards that are fine alone and broken together.")] = False


class ImpactPlanner(PanelPlanner[ImpactOptions]):
    """Checks the options of `impact` and makes its plans."""

    def check(self) -> None:
        super().check()
        if self.options.pairs:
            self.require_wins("--pairs")
        if self.options.pairs and len(self.plans[0].match.cards) < 2:
            raise InputError("--pairs needs a game with at least two cards. Declare them with Game(cards=...).")


def perform(planner: ImpactPlanner, workers: Workers, folder: Path) -> ByCount:
    """Seats the panel, and measures the cards, traits and characters at each player count."""
    workers.progress.plan(seating_steps(planner) | {"weighing": _weighing_step(planner, slowness=1.0)})
    panel = seat_panel(planner, workers)
    workers.progress.enter_last(_weighing_step(planner, panel.slowness))
    results: dict[int, Result] = {plan.count: _at_count(planner, panel, plan, workers) for plan in planner.plans}
    return ByCount(results=results, context=panel_context(panel))


def _weighing_step(planner: ImpactPlanner, slowness: float) -> Step:
    """Returns the step of progress after the panel is seated. The search for pairs may take as much again."""
    allowed = sum(_decisions(planner, slowness, plan.cost) for plan in planner.plans)
    return Step("Weighing the cards", _USUAL_SHARE_SPENT * allowed * (2 if planner.options.pairs else 1))


def _at_count(planner: ImpactPlanner, panel: Panel, plan: Plan, workers: Workers) -> ImpactResult:
    """Measures the win rates of the characters, and then the worth of the items, at one player count."""
    costs = sorted(seated.cost for seated in panel.at(plan).values())
    decisions = _decisions(planner, panel.slowness, least_cost=costs[0])
    rates = measure_panel(workers, panel, plan.dealt(), _games_for_rates(decisions, costs), "Win rates", planner.band)
    for_pairs = decisions if planner.options.pairs else 0
    result = measure_impact(planner, panel, plan, workers, decisions * (1 - _RATES_SHARE), for_pairs)
    result.panel = panel.figures([rates], planner.band)
    result.rows = _with_characters(result.rows, _character_rows(result.panel.rows, rates.games))
    return result


def _decisions(planner: ImpactPlanner, slowness: float, least_cost: float) -> float:
    """Returns the work for one player count. `least_cost` is the decisions in a game at the quickest table."""
    if planner.options.games:
        return planner.options.games * least_cost
    decisions = _DECISIONS * planner.work_scale / slowness
    if planner.options.precision:
        return decisions * _MULTIPLE_FOR_A_PRECISION
    return decisions


def _games_for_rates(decisions: float, costs: Sequence[float]) -> int:
    """Returns the games of plain win rates for each table, given the tables' costs in rising order.

    The dearest table may cost far more than the rest, so half of the work is set aside for it, whatever it costs.
    """
    cost_of_the_rest = sum(costs[:-1] or costs)
    games = min(decisions * _RATES_SHARE / cost_of_the_rest / 2, _MOST_GAMES_FOR_RATES)
    return max(int(games), 2)


def measure_impact(
    planner: Planner[Options], panel: Panel, plan: Plan, workers: Workers, decisions: float, for_pairs: float
) -> ImpactResult:
    """Spends `decisions` on the worth of the cards and traits, and `for_pairs` more on pairs of cards."""
    tables = panel.at(plan)
    measurement = WorthMeasurement(workers, tables, items_of(plan), planner.band, planner.half_interval)
    measurement.play(decisions * (1 - _TRIALS_SHARE) if plan.match.cards else decisions)
    judge = measurement.judge()
    judgements = with_trials(workers, tables, measurement.judgements(), judge.band, decisions * _TRIALS_SHARE)
    if not panel.is_proven:
        judgements = [
            replace(one, verdict=CardVerdict.UNPROVEN) if one.verdict == CardVerdict.DEAD else one for one in judgements
        ]
    result = ImpactResult(
        rows=impact_rows(judgements, judge.band),
        is_cooperative=plan.game.is_cooperative(plan.count),
        is_for_score=plan.game.is_for_score(plan.count),
    )
    if result.is_for_score:
        result.rows.sort(key=lambda row: -math.inf if row["points"] is None else row["points"], reverse=True)
    elif for_pairs and any(row["kind"] == ItemKind.CARD for row in result.rows):
        # Two links of one path are meant to be worth more together, and so is a card with the money that buys it.
        places = {card.name for card in plan.game.cards(plan.ruleset) if card.is_place}
        basics = {row["name"] for row in result.rows if row["verdict"] == CardVerdict.BASIC}
        result.pairs = find_pairs(workers, tables, for_pairs, judge.band, left_out=places | basics)
    # Capped games are always worth telling. Another obstacle is told only if it stood in the way of a verdict.
    worth_telling = [Verdict.CAPPED, *(row["verdict"] for row in result.rows)]
    if judge.obstacle and judge.obstacle.verdict in worth_telling:
        result.obstacles.append(judge.obstacle)
    return result


def _character_rows(rates: Sequence[PanelRow], games: int) -> list[ImpactRow]:
    """Returns a row for each character, the weakest first. A lone character has none to be compared with."""
    characters = [rate for rate in rates if rate["group"] == ItemKind.CHARACTER]
    if len(characters) < 2:
        return []
    return [_character_row(rate, games) for rate in sorted(characters, key=lambda rate: rate["win_rate"])]


def _character_row(rate: PanelRow, games: int) -> ImpactRow:
    """Returns a character's win rate as a worth, which is its distance from the fair share."""
    fair = rate["fair"]
    return ImpactRow(
        kind=ItemKind.CHARACTER,
        name=rate["name"],
        against="the average character",
        worth=rate["win_rate"] - fair,
        worth_per_copy=rate["win_rate"] - fair,
        low=rate["low"] - fair,
        high=rate["high"] - fair,
        least=rate["least"] - fair,
        most=rate["most"] - fair,
        least_at=rate["least_at"],
        most_at=rate["most_at"],
        verdict=CardVerdict.OVERPOWERED if rate["verdict"] == Verdict.STRONG else rate["verdict"],
        naive_win_rate=rate["win_rate"],
        use_rate=rate["n"] / games / rate["players"],
        n=rate["n"],
        games=games,
    )


def _with_characters(items: Sequence[ImpactRow], characters: Sequence[ImpactRow]) -> list[ImpactRow]:
    """Returns all rows, with each overpowered character ranked among the overpowered items, and the others last."""
    rows = list(items)
    for character in characters:
        if character["verdict"] == CardVerdict.OVERPOWERED:
            overpowered = [row for row in rows if row["verdict"] == CardVerdict.OVERPOWERED]
            stronger = sum(row["worth_per_copy"] > character["worth"] for row in overpowered)
            rows.insert(stronger, character)
        else:
            rows.append(character)
    return rows


STUDY = StudyDefinition(ImpactOptions, perform, ImpactPlanner)
