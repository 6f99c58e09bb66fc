"""The options of a study that rests on a panel, and the choice of its tables."""

import functools
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, ClassVar, TypeVar

from experiments.execution.workers import Workers
from experiments.experiment import Experiment
from experiments.panel.audition import audition, lone_rates
from experiments.panel.tables import DEFAULT, NAMED, OUTPLAYED, RANDOM_PLAY, Panel, Table
from experiments.planning.flags import Flag, Words
from experiments.planning.options import Options, listed
from experiments.planning.plan import Plan
from sim.interface.strategy import Player
from sim.support.errors import InputError, fold, pick, quote
from strategies.catalog import RANDOM, default_player, strategies_of
from strategies.search import make_search
from strategies.specs import SEARCH

EFFORTS = {"quick": 0.25, "standard": 1.0, "deep": 8.0}
_AUDITION_GAMES = 2000
_PROBE_GAMES, _PROBE_BUDGET = 200, 32
Part = TypeVar("Part", bound=Experiment)


@dataclass(frozen=True, kw_only=True)
class PanelStudy(Experiment):
    """`plans` seat the players of `--strategy`, or the default one. `Panel.at` turns each into the tables' plans."""

    panel_by_default: ClassVar[bool] = True
    panel: Annotated[
        Words, Flag("A table of this strategy, as one of the panel. Repeat for more; or say default.", "SPEC")
    ] = ()
    effort: Annotated[str, Flag("How much to train and play.", "|".join(EFFORTS))] = "standard"

    @property
    def depth(self) -> str:
        return pick(self.effort, EFFORTS, "effort")

    @property
    def scale(self) -> float:
        """What the effort multiplies a budget by."""
        return EFFORTS[self.depth]

    @property
    def main_plan(self) -> Plan:
        """At the usual player count if it was asked for, and else at the largest."""
        return next((plan for plan in self.plans if plan.count == self.definition.default_players), self.plans[-1])

    @property
    def uses_default_panel(self) -> bool:
        if listed(self.panel):
            return any(fold(str(spec)) == DEFAULT for spec in listed(self.panel))
        return self.panel_by_default and not listed(self.strategy)

    @functools.cached_property
    def named_players(self) -> list[Player]:
        for spec in listed(self.panel):
            if not isinstance(spec, str | os.PathLike):
                raise InputError(f"panel: found {quote(spec)}; allowed: a name, or the path of a .toml or .py file.")
        specs = [os.fspath(spec) for spec in listed(self.panel) if fold(str(spec)) != DEFAULT]
        players = list(self.told_apart(specs).values())
        if len({player.label for player in players}) < len(specs):
            raise InputError(f"A table is named twice among --panel {', '.join(specs)}.")
        return players

    @functools.cached_property
    def scripts(self) -> list[Player]:
        """The game's own, the default first."""
        known = strategies_of(self.source).values()
        return [default_player(self.source, strategy) for strategy in known if strategy.script]

    def check(self) -> None:
        pick(self.effort, EFFORTS, "effort")
        if listed(self.panel) and listed(self.strategy):
            raise InputError("--strategy seats one table and --panel several, so give only one of the two.")
        super().check()

    def all_plans(self) -> Iterable[Plan]:
        return self.at_named_tables(super().all_plans())

    def at_named_tables(self, plans: Iterable[Plan]) -> list[Plan]:
        """For `check`: the plans as `--panel` seats them."""
        tables = self._tables(self.named_players)
        return [table.at(plan) for plan in plans for table in tables] if tables else list(plans)

    def _tables(self, players: Iterable[Player]) -> list[Table]:
        bans = tuple(listed(self.forbid))
        return [Table(player.label, player, place, bans) for place, player in enumerate(players)]

    def seat_panel(self, workers: Workers) -> Panel:
        """The first call may train players, and plays the games that choose among them."""
        if "_seated" not in self.__dict__:
            self.__dict__["_seated"] = self._seat(workers)
        return self.__dict__["_seated"]

    def _seat(self, workers: Workers) -> Panel:
        plan, players = self.main_plan, self.named_players
        if not (players or self.uses_default_panel):
            doubt = RANDOM_PLAY if all(map(_is_random, plan.players)) else ""
            return Panel([Table(", ".join(plan.labels))], doubt=doubt)
        if self.uses_default_panel:
            return self._default_panel(workers)
        if all(map(_is_random, players)):
            return Panel(self._tables(players), NAMED, doubt=RANDOM_PLAY)
        # A table that the user names always plays. The audition only tells whether it is beaten.
        quick = [player for player in players if not player.search]
        rows = audition(workers, plan, quick, self._audition_games()) if len(quick) > 1 else []
        return Panel(self._tables(players), NAMED, [row for row in rows if row["name"] in (p.label for p in quick)])

    def _audition_games(self) -> int:
        return min(int(_AUDITION_GAMES * self.scale**0.5), max(self.games or _AUDITION_GAMES, 2))

    def _default_panel(self, workers: Workers) -> Panel:
        plan, candidates = self.main_plan, self.scripts
        if not candidates:
            return Panel([Table(", ".join(plan.labels))], DEFAULT, doubt=RANDOM_PLAY)
        rows = audition(workers, plan, candidates, self._audition_games())
        beaten = {row["name"] for row in rows if row["beaten"]}
        best = next(player for player in candidates if player.label == rows[0]["field"])
        players = [best, *(player for player in candidates if player is not best and player.label not in beaten)]
        if self.depth == "deep":
            players.append(replace(best, label=SEARCH, search=make_search(plan.game, {})))
        players += [player for player in self.named_players if player.label not in (p.label for p in players)]
        is_outplayed = RANDOM.name not in beaten and self._search_beats(workers, best)
        return Panel(self._tables(players), DEFAULT, rows, OUTPLAYED if is_outplayed else "")

    def _search_beats(self, workers: Workers, player: Player) -> bool:
        """Tells a game of pure luck from players who have not learned it."""
        plan = self.main_plan
        searcher = replace(player, label=SEARCH, search=make_search(plan.game, {"budget": _PROBE_BUDGET}))
        rates, fair = lone_rates(workers, plan, [searcher, player], player, min(_PROBE_GAMES, self._audition_games()))
        return rates[SEARCH].rate_interval(3)[0] > fair

    def part(self, study: type[Part], **own: Any) -> Part:
        """Another study with the same shared options, and this one's panel if it takes one."""
        base = PanelStudy if issubclass(study, PanelStudy) else Options
        shared = {option.name: getattr(self, option.name) for option in fields(base)}
        part = study(**shared | {"precision": None} | own)
        if "_seated" in self.__dict__:
            part.__dict__["_seated"] = self.__dict__["_seated"]
        return part

    def context(self, plans: Sequence[Plan]) -> dict[str, Any]:
        panel: Panel | None = self.__dict__.get("_seated")
        is_seated = panel and panel.tables[0].player
        return super().context(plans) | ({"strategies": panel.names} if panel and is_seated else {})

    def _untuned_caveats(self) -> Iterator[str]:
        """The default panel holds only scripts that have held their own on these rules."""
        return iter(()) if self.uses_default_panel else super()._untuned_caveats()

    def suggestion(self, name: str, **changed: Any) -> str:
        takes_panel = name in ("report", "balance", "impact", "compare", "sweep", "meta")
        return super().suggestion(name, **({"panel": self.panel} if takes_panel else {}) | changed)


def _is_random(player: Player) -> bool:
    return player.strategy is RANDOM and not player.search
