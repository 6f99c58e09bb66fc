"""`balance`: small patches that bring characters, seats, strategies or teams inside the tolerance, or cut ties."""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import tomli_w

from experiments.execution.progress import Step
from experiments.execution.workers import Workers
from experiments.framework.definition import StudyDefinition
from experiments.framework.sample_sizes import precise_games
from experiments.planning.flags import Changes, Flag, games_flag
from experiments.players.lone import characters_at
from experiments.players.panel.planner import PanelOptions, PanelPlanner
from experiments.players.panel.playing import measure_panel
from experiments.players.panel.seating import panel_context, seat_panel
from experiments.players.panel.steps import LEARNERS, cost_at_all_tables, seating_steps
from experiments.players.panel.tables import Panel
from experiments.players.training.learners import with_retrained
from experiments.statistics.pooling import JUDGED
from experiments.statistics.rows import PanelRow
from experiments.studies.balance.adapting import (
    retraining_effort,
    retraining_work,
    with_retrained_players,
    with_retuned_scripts,
)
from experiments.studies.balance.budget import BUDGET_PER_GAME_ASKED, DEFAULT_BUDGET, RETUNED_SHARE, games_by_table
from experiments.studies.balance.confirming import tolerance_as_rate
from experiments.studies.balance.evaluation import TablePlans, Tallies, at_counts, by_count
from experiments.studies.balance.handicaps import HANDICAPPED_GROUPS
from experiments.studies.balance.lever_choice import adjusted_levers, bounds_text, default_levers
from experiments.studies.balance.levers import Lever, Values
from experiments.studies.balance.metrics import TIES, gap_of
from experiments.studies.balance.patching import Patcher
from experiments.studies.balance.player_counts import CheckedOutcome, check_counts, protecting
from experiments.studies.balance.prices import Pricing, patch_of
from experiments.studies.balance.results import (
    AFTER,
    BEFORE,
    PATCH_FILES,
    RETUNED,
    BalanceResult,
    PricesResult,
    TableGap,
)
from experiments.studies.impact.costs import priced_cards
from experiments.studies.impact.items import ItemKind
from sim.rulefiles.draft import resolve_key
from sim.support.errors import InputError, fold, pick
from sim.support.formats import FORMAT_VERSION
from strategies.specs import parse_spec

# The group that each value of `--target` stands for.
TARGETS = {
    "characters": "character",
    "seats": "seat",
    "strategies": "strategy",
    "teams": "team",
    "ties": TIES,
    "cards": ItemKind.CARD,
}
_USUAL_BUDGETS = 1.4  # With its further looks and patches, a search plays about this many times its budget.
_USUAL_FINALISTS = 4  # The learned players adapt to about this many patches.
_PROBE_GAMES = 20  # Enough to see whether a game hands out characters.
_PRICING_DECISIONS = 1.2e9  # The budget of `--target cards`. It is larger than a patch's, as each card is played apart.
_PRICING_GAMES_PER_GAME_ASKED = 126  # With `--games`, pricing gets what one patch would take at the quickest table.
_PRICING_GAMES_PER_RATE_GAME = 500  # The win rates beside the prices are only context, and get few games.


@dataclass(frozen=True, kw_only=True)
class BalanceOptions(PanelOptions):
    """Find small patches that make the game fair at every table, and write patch.toml.

    Example: bitbalance balance empire --adjust 'characters.*.storage=2..5'
    """

    kind = "balance"
    games: Annotated[int | None, games_flag("The unit of work: each table plays some 200 times as many.")] = None
    target: Annotated[str | None, Flag("What to mend.  [default: characters]", "|".join(TARGETS))] = None
    adjust: Annotated[Changes, Flag("What may move: LOW..HIGH or +-N. * matches any.", "KEY=RANGE")] = ()
    max_changes: Annotated[int, Flag("The longest patch.", within=(1, 50))] = 16


class BalancePlanner(PanelPlanner[BalanceOptions]):
    """Checks the options of `balance` and makes its plans."""

    @functools.cached_property
    def has_characters(self) -> bool:
        """Whether the players have characters under these rules."""
        plan = self.plans[0]
        if plan.match.cast.pool:
            return True
        if not plan.match.cast.names:
            return False
        # A game that hands out its characters itself may hand out none.
        probe = plan.but(players=(parse_spec(self.source, "random"),) * plan.count)
        return bool((probe.match.play(0, _PROBE_GAMES).players["character"] >= 0).any())

    @functools.cached_property
    def group(self) -> str:
        """The group to balance. Without `--target` it is the characters, or else the teams, or else the seats."""
        target = self.options.target
        if target:
            return target if target in TARGETS.values() else TARGETS[pick(target, TARGETS, "target")]
        if self.has_characters:
            return "character"
        return "team" if self.definition.teams else "seat"

    @functools.cached_property
    def levers(self) -> list[Lever]:
        """The numbers that a patch may move."""
        if self.options.adjust:
            return adjusted_levers(self.plans, self.options.adjust)
        return default_levers(self.plans, self.group)

    def change_text(self, option: str, value: object) -> str:
        return bounds_text(value) if option == "adjust" else super().change_text(option, value)

    def check(self) -> None:
        super().check()
        game, plan = self.definition, self.plans[0]
        if self.group == ItemKind.CARD:
            return self._check_prices()
        if self.group == "character" and not self.has_characters:
            raise InputError(
                "With these rules the game has no characters. Use --target seats, choose rules that deal characters, "
                "or declare them with Game(cast=...)."
            )
        if self.group == "character" and len(characters_at(plan)) < 2:
            raise InputError("Only one character can be dealt, so there is none to balance it against.")
        if self.group == "strategy" and len(plan.labels) < 2:
            raise InputError("To balance strategies, give one --strategy for each player.")
        if self.group == "team" and not game.teams:
            raise InputError("This game has no teams. Declare them with Game(teams=..., team_of=...).")
        if self.group == "seat" and any(map(game.is_cooperative, self.counts)):
            raise InputError("The players win or lose together, so no seat has an edge. Set the difficulty with sweep.")
        if self.group == TIES and any(map(game.is_cooperative, self.counts)):
            raise InputError("The players win or lose together, so no game is tied.")
        if not self.levers and not self._takes_a_handicap():
            raise InputError(
                "Nothing may move. Name whole numbers with --adjust KEY=LOW..HIGH; if the game has none, declare a "
                "setting(...) or a table column for each, and the default ones with Game(knobs=...)."
            )

    def _takes_a_handicap(self) -> bool:
        """Returns whether a handicap in points could even the group, as far as the rules alone tell."""
        return self.group in HANDICAPPED_GROUPS and not (self.definition.teams or self.definition.cooperative)

    def _check_prices(self) -> None:
        """Refuses to price a game without costs, or with options that pricing would ignore."""
        if not priced_cards(self.plans[0]):
            raise InputError(
                "No card has a cost to set. Give the cards' table a whole-number column `cost` or `price`."
            )
        if self.options.adjust or len(self.counts) > 1 or self.options.precision:
            raise InputError("Cards are priced at one player count, with no --adjust and no --precision.")


def perform(planner: BalancePlanner, workers: Workers, folder: Path) -> BalanceResult | PricesResult:
    """Seats the panel, and then prices the cards or searches for patches."""
    workers.progress.plan(seating_steps(planner) | {"searching": _search_step(planner, None)})
    panel = seat_panel(planner, workers)
    workers.progress.enter_last(_search_step(planner, panel))
    if planner.group == ItemKind.CARD:
        return _price_cards(planner, panel, workers)
    return _patch_rules(planner, panel, workers)


def _search_step(planner: BalancePlanner, panel: Panel | None) -> Step:
    """Returns the step of progress after the panel is seated. Until then, the panel is taken to be the usual one."""
    plan, games = planner.main_plan, planner.options.games
    if planner.group == ItemKind.CARD:
        work = _PRICING_GAMES_PER_GAME_ASKED * games * plan.cost if games else _PRICING_DECISIONS * planner.work_scale
        return Step("Pricing the cards", work / (panel.slowness if panel and not games else 1))
    if panel:
        tables = panel.at(plan)
        budget = sum(count * tables[name].cost for name, count in _budgeted_games(planner, panel).items())
        learners = sum(any(player.learned for player in table.players) for table in tables.values())
    else:
        cost, learners = cost_at_all_tables(planner, None), LEARNERS
        usual = max(DEFAULT_BUDGET.decisions * LEARNERS**0.5, DEFAULT_BUDGET.fewest_games * cost) * planner.work_scale
        budget = BUDGET_PER_GAME_ASKED * games * cost if games else usual
    retraining = retraining_work(planner.scale, games)
    work = _USUAL_BUDGETS * budget * len(planner.plans) + _USUAL_FINALISTS * learners * retraining
    return Step("Looking for a patch", work)


def _patch_rules(planner: BalancePlanner, panel: Panel, workers: Workers) -> BalanceResult:
    """Searches for patches, and returns them with the figures before and after the best."""
    patcher = _patcher(planner, panel, workers)
    checked, is_held_back = _search(planner, panel, patcher)
    outcome = checked.outcome
    before = at_counts(outcome.tallies, planner.counts)
    after = at_counts(outcome.tallies_after, planner.counts)
    # The first file is written even without an offer, and then changes nothing.
    patches = [offer.values for offer in outcome.offers] or [{}]
    result = BalanceResult(
        group=planner.group,
        band=tolerance_as_rate(before, planner.group, planner.band),
        outcome=outcome,
        rates={BEFORE: _rates(planner, before), AFTER: _rates(planner, after)},
        table_gaps=list(_table_gaps(planner.group, before, after)),
        player_counts=checked.gaps,
        is_held_back=is_held_back,
        is_retrained=patcher.tables.has_learners,
        obstacles=[obstacle for tally in by_count(after) for obstacle in tally.obstacles(planner.band)],
        panel=panel.figures(by_count(before), planner.band),
        files={name: _patch_file(planner, patch) for name, patch in zip(PATCH_FILES, patches, strict=False)},
        context=panel_context(panel),
    )
    # Learned players have already adapted to the patch. A panel of scripts does so here.
    if outcome.offers and not patcher.tables.has_learners:
        retuned = with_retuned_scripts(patcher.tables, patches[0])
        if retuned:
            tallies = patcher.confirm(retuned, RETUNED_SHARE, looks=1)
            result.retuned = patcher.assess(tallies)
            result.rates[RETUNED] = _rates(planner, tallies)
    return result


def _patcher(planner: BalancePlanner, panel: Panel, workers: Workers) -> Patcher:
    """Returns the `Patcher`, which finds and confirms rule changes, with the options' target, band and games."""
    tables = TablePlans.of(workers, panel, planner.plans, _budgeted_games(planner, panel), planner.group)
    games_for_precision = precise_games(planner, planner.plans[0])
    effort = retraining_effort(planner.scale, planner.options.games)
    return Patcher(
        tables=tables,
        target=planner.group,
        tolerance=planner.band,
        counts=planner.counts,
        adapted=functools.partial(with_retrained_players, effort=effort),
        has_named_levers=bool(planner.options.adjust),
        trusts_repeats=panel.trusts_repeats,
        precise_share=games_for_precision / min(tables.games.values()) if games_for_precision else None,
    )


def _budgeted_games(planner: BalancePlanner, panel: Panel) -> dict[str, float]:
    """Returns the games of the whole budget at each table."""
    if planner.options.games:
        return dict.fromkeys(panel.names, BUDGET_PER_GAME_ASKED * planner.options.games)
    # The effort scales the games and not the decisions, so that it also moves the budget's limits.
    at_usual_effort = games_by_table(panel, planner.main_plan, DEFAULT_BUDGET)
    return {table: planner.work_scale / panel.slowness * games for table, games in at_usual_effort.items()}


def _search(planner: BalancePlanner, panel: Panel, patcher: Patcher) -> tuple[CheckedOutcome, bool]:
    """Returns the outcome of the search, and whether its patch was held back for the sake of other player counts.

    Unless the user named the counts, a patch that harms another is searched for again, with that count protected.
    """
    if not panel.is_competent:
        return check_counts(patcher.assess_unpatched(), [], planner.band), False
    others = list(_other_counts(planner, panel, patcher.tables.workers))
    outcome = patcher.find_patches(planner.levers, planner.options.max_changes, len(PATCH_FILES))
    checked = check_counts(outcome, others, planner.band)
    if planner.options.players is None and checked.harms_counts_outside(planner.counts):
        careful = protecting(patcher, others)
        outcome = careful.find_patches(planner.levers, planner.options.max_changes, len(PATCH_FILES))
        if outcome.offers:
            return check_counts(outcome, [], planner.band), True
    return checked, False


def _other_counts(planner: BalancePlanner, panel: Panel, workers: Workers) -> Iterator[TablePlans]:
    """Yields the tables at each player count that is not being balanced, if they can play the rules there."""
    for plan in planner.other_counts():
        with contextlib.suppress(InputError):
            tables = TablePlans.of(workers, panel, [plan], _budgeted_games(planner, panel), planner.group)
            playable = tables.patched({})
            if playable:
                yield playable


def _rates(planner: BalancePlanner, tallies: Tallies) -> list[PanelRow]:
    """Returns the target's win rates. Ties have none, so for them it returns those of all judged groups."""
    groups = JUDGED if planner.group == TIES else [planner.group]
    return [row for tally in by_count(tallies) for row in tally.rows(planner.band, groups)]


def _table_gaps(group: str, before: Tallies, after: Tallies) -> Iterator[TableGap]:
    """Yields the group's largest gap at each table and player count."""
    for (table, count), tally in before.items():
        gap_after = gap_of(after[table, count], group)
        yield TableGap(table=table, players=count, gap_before=gap_of(tally, group), gap_after=gap_after)


def _price_cards(planner: BalancePlanner, panel: Panel, workers: Workers) -> PricesResult:
    """Finds each card's fair cost, and returns those with a patch for the mispriced cards."""
    plan = planner.main_plan.dealt()
    all_tables = panel.at(plan)
    # Search is too slow to try each card, so it is asked only if there is no other table.
    tables = {name: seated for name, seated in all_tables.items() if not seated.searches} or all_tables
    least_cost = min(seated.cost for seated in tables.values())
    if planner.options.games:
        decisions = _PRICING_GAMES_PER_GAME_ASKED * planner.options.games * least_cost
    else:
        decisions = _PRICING_DECISIONS * planner.work_scale / panel.slowness
    rate_games = max(int(decisions / least_cost / _PRICING_GAMES_PER_RATE_GAME), 2)
    rates = measure_panel(workers, panel, plan, rate_games, "Win rates", planner.band)

    prices = []
    if panel.is_competent:
        effort = retraining_effort(planner.scale, planner.options.games)
        adapted = functools.partial(with_retrained, workers=workers, effort=effort)
        voting = {name: seated for name, seated in tables.items() if name in rates.voting} or tables
        prices = Pricing(workers, voting, adapted, panel.is_proven).price(decisions, planner.options.max_changes)
    return PricesResult(
        prices=prices,
        files={PATCH_FILES[0]: _patch_file(planner, patch_of(prices))},
        panel=panel.figures([rates], planner.band),
        context=panel_context(panel),
    )


def _patch_file(planner: BalancePlanner, patch: Values) -> str:
    """Returns a patch as the text of a change file. It holds the `--set` changes too, so that it replaces them."""
    ruleset = planner.ruleset
    heading = {"format_version": FORMAT_VERSION, "game": planner.definition.name}
    # Where the game has a setting of the same name, a line of the heading would be read as a change to it.
    settings = {fold(name) for name in ruleset.settings}
    heading = {key: value for key, value in heading.items() if fold(key) not in settings}
    values = ruleset.values()
    set_keys = [resolve_key(ruleset, typed) for typed in planner.set_values]
    set_by_user = {key: values[key] for key in set_keys if key in values}
    return tomli_w.dumps(heading | set_by_user | dict(patch))


STUDY = StudyDefinition(BalanceOptions, perform, BalancePlanner)
