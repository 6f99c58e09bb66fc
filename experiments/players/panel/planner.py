"""The options of a study that rests on a panel, and their planner. `seating` chooses the tables."""

import functools
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated, ClassVar, TypeVar

from experiments.planning.flags import Flag, Words
from experiments.planning.options import Options, listed
from experiments.planning.plan import Plan
from experiments.planning.planner import Planner
from experiments.players.panel.tables import PanelTable
from sim.catalog import is_file
from sim.interface.strategy import Player
from sim.support.errors import InputError, fold, pick, quote
from strategies.catalog import RANDOM, default_player, strategies_of, untuned_player
from strategies.learned.training.costs import slowness_of

# What each effort multiplies a study's budget by.
EFFORTS = {"quick": 0.25, "standard": 1.0, "deep": 8.0}
# The training effort for a trial. It need not wait for good players.
_TRIAL_TRAINING = 0.3
# Among the values of `--panel`, this stands for the tables that are chosen by play.
_DEFAULT_PANEL = "default"
# A suggested command line carries `--panel` and `--effort` over only to the commands that take them.
_COMMANDS_WITH_A_PANEL = ("report", "balance", "impact", "compare", "sweep", "meta")
_COMMANDS_WITH_ONE_TABLE_BY_DEFAULT = ("compare", "sweep")
_COMMANDS_WITH_AN_EFFORT = (*_COMMANDS_WITH_A_PANEL, "ladder", "train")


@dataclass(frozen=True, kw_only=True)
class PanelOptions(Options):
    """The options that choose a panel."""

    panel: Annotated[
        Words, Flag("A table of this strategy, as one of the panel. Repeat for more; or say default.", "SPEC")
    ] = ()
    effort: Annotated[str, Flag("How much to train and play.", "|".join(EFFORTS))] = "standard"


AnyPanelOptions = TypeVar("AnyPanelOptions", bound=PanelOptions, covariant=True)


class PanelPlanner(Planner[AnyPanelOptions]):
    """Plans a study that plays at several tables.

    `plans` seat the players of `--strategy`, or the default one. `Panel.at` turns each into the tables' plans.
    """

    panel_by_default: ClassVar[bool] = True
    """Whether the default panel plays when the user names neither a strategy nor a panel."""

    @property
    def depth(self) -> str:
        """The effort under its proper name."""
        return pick(self.options.effort, EFFORTS, "effort")

    @property
    def scale(self) -> float:
        """What the effort multiplies a budget by."""
        return EFFORTS[self.depth]

    @functools.cached_property
    def work_scale(self) -> float:
        """What a budget of decisions is multiplied by. It is less in a game with slow code, so the effort holds."""
        plan = self.main_plan
        script = self.scripts[0] if self.scripts else untuned_player(RANDOM)
        return self.scale / slowness_of(plan.with_lone(script, script).match).deciding

    @property
    def is_trial(self) -> bool:
        """Whether so few games were asked for that they only show that the command works."""
        return False

    @property
    def training(self) -> str | float:
        """The effort for learned players that are not shipped, or that meet changed rules."""
        return _TRIAL_TRAINING if self.is_trial else self.depth

    @property
    def main_plan(self) -> Plan:
        """The plan at the usual player count if that was asked for, and else at the largest."""
        return next((plan for plan in self.plans if plan.count == self.definition.default_players), self.plans[-1])

    @property
    def uses_default_panel(self) -> bool:
        """Whether the tables are chosen by play, beside any that `--panel` names."""
        if listed(self.options.panel):
            return any(fold(str(spec)) == _DEFAULT_PANEL for spec in listed(self.options.panel))
        return self.panel_by_default and not listed(self.options.strategy)

    @property
    def trains_new_players(self) -> bool:
        """Whether the default panel needs learned players that are not shipped."""
        return self.uses_default_panel and is_file(self.source)

    @functools.cached_property
    def named_players(self) -> list[Player]:
        """The players that `--panel` names."""
        given = listed(self.options.panel)
        for spec in given:
            if not isinstance(spec, str | os.PathLike):
                raise InputError(f"panel: found {quote(spec)}; allowed: a name, or the path of a .toml or .py file.")
        specs = [os.fspath(spec) for spec in given if fold(str(spec)) != _DEFAULT_PANEL]
        players = list(self.told_apart(specs).values())
        if len({player.label for player in players}) < len(specs):
            raise InputError(f"A table is named twice among --panel {', '.join(specs)}.")
        return players

    @functools.cached_property
    def scripts(self) -> list[Player]:
        """The game's own scripts, the default first."""
        known = strategies_of(self.source).values()
        return [default_player(self.source, strategy) for strategy in known if strategy.script]

    def tables_of(self, players: Iterable[Player], first_place: int = 0) -> list[PanelTable]:
        """Returns a table for each player, with the bans of `--forbid`."""
        bans = tuple(listed(self.options.forbid))
        return [PanelTable(player.label, player, place, bans) for place, player in enumerate(players, first_place)]

    def at_named_tables(self, plans: Iterable[Plan]) -> list[Plan]:
        """Returns the plans as `--panel` seats them, or as they are if it names no table."""
        tables = self.tables_of(self.named_players)
        return [table.at(plan) for plan in plans for table in tables] if tables else list(plans)

    def all_plans(self) -> Iterable[Plan]:
        """Returns the plans to check before play, at each table that `--panel` names."""
        return self.at_named_tables(super().all_plans())

    def check(self) -> None:
        """Raises InputError for an unknown effort, or if both a strategy and a panel are named."""
        pick(self.options.effort, EFFORTS, "effort")
        if listed(self.options.panel) and listed(self.options.strategy):
            raise InputError("--strategy seats one table and --panel several, so give only one of the two.")
        super().check()

    def untuned_caveats(self) -> Iterator[str]:
        """Yields none for the default panel, whose players have learned these rules or held their own on them."""
        if not self.uses_default_panel:
            yield from super().untuned_caveats()

    def suggestion(self, name: str, **changed: object) -> str:
        """Returns the line of another command, with this panel and effort where it takes them."""
        carried: dict[str, object] = {}
        # When `meta` weighs routes, it seats them itself.
        weighs_routes = name == "meta" and (len(listed(self.options.strategy)) > 1 or not self.definition.builds)
        if name in _COMMANDS_WITH_A_PANEL and not weighs_routes:
            carried["panel"] = self.options.panel
            if name in _COMMANDS_WITH_ONE_TABLE_BY_DEFAULT and self.uses_default_panel:
                carried["panel"] = self.options.panel or _DEFAULT_PANEL
        if name in _COMMANDS_WITH_AN_EFFORT:
            carried["effort"] = self.options.effort
        return super().suggestion(name, **carried | changed)
