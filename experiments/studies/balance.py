"""`balance`: the smallest patch that brings characters, seats or strategies inside the tolerance."""

import contextlib
import fnmatch
import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypedDict

import tomli_w

from experiments.analysis.gaps import gap_rows
from experiments.analysis.measuring import measure
from experiments.execution.workers import Workers
from experiments.experiment import Experiment
from experiments.planning.flags import Changes, Flag, games_flag
from experiments.planning.options import assignments
from experiments.planning.plan import Plan
from experiments.result import Result
from experiments.searches.patching import AIM, Patch, PatchSearch, Trial, undecided_share
from experiments.searches.tuning import Arena, characters_at, default_games, optimise
from experiments.statistics.rows import GapRow, VariantRateRow
from experiments.statistics.tally import GROUPS, Tally, worst_gap
from experiments.statistics.verdicts import overall
from sim.interface.game import Knob
from sim.rulefiles.draft import resolve_key, split_key
from sim.rules.columns import Whole
from sim.rules.ruleset import RuleSet
from sim.support.errors import InputError, fold, pick, quote
from sim.support.formats import FORMAT_VERSION
from strategies.catalog import tunable
from strategies.specs import parse_spec

TARGETS = {"characters": "character", "seats": "seat", "strategies": "strategy", "teams": "team"}
PATCH_FILE = "patch.toml"
_CONFIRMATION_FACTOR = 40
_SECOND_LOOK_FACTOR = 4
_PROBE_GAMES = 20
_RETUNING_GENERATIONS = 10
BEFORE, AFTER, RETUNED = "before", "after", "after, retuned players"


class Change(TypedDict):
    key: str
    before: int
    after: int


@dataclass(frozen=True)
class Offer:
    patch: list[Change]
    gap: float


@dataclass(frozen=True)
class Standing:
    """How one set of rules and players does on fresh games, over the player counts."""

    verdict: str
    gap: float
    decisions: float
    unwon: float
    """The share of games that end tied or capped."""
    success: float | None


@dataclass(kw_only=True)
class BalanceResult(Result):
    group: str
    band: float
    patch: list[Change]
    before: Standing
    after: Standing
    retuned: Standing | None
    rates: list[VariantRateRow]
    trade_off: list[Offer]
    player_counts: list[GapRow]


def _bounds_text(bounds: object) -> str:
    bounds = (bounds[0], bounds[-1]) if isinstance(bounds, range) and bounds else bounds
    return "..".join(map(str, bounds)) if isinstance(bounds, list | tuple) else str(bounds).replace(" ", "")


def _knob(ruleset: RuleSet, key: str, bounds: object, characters: Sequence[str]) -> Knob:
    """`LOW..HIGH`, or `+-N` around today's value."""
    table, row, name = split_key(key)
    column = ruleset.declared_tables[table].by_name[name] if row else ruleset.declared_settings[key].column
    if type(column) is not Whole:
        raise InputError(f"{key} is not a whole number, so a patch cannot move it.")
    text = _bounds_text(bounds)
    if found := re.fullmatch(r"(?:±|\+-|\+/-)([0-9]{1,6})", text):
        low, high = (ruleset.values()[key] + sign * int(found[1]) for sign in (-1, 1))
    elif found := re.fullmatch(r"(-?[0-9]{1,6})(?:\.\.|:)(-?[0-9]{1,6})", text):
        low, high = int(found[1]), int(found[2])
    else:
        raise InputError(f"{key}: found {quote(text)}; allowed: a range such as 2..5, or +-1.")
    low, high = max(low, column.low), min(high, column.high)
    if low >= high:
        raise InputError(f"{key}: {quote(text)} leaves no room to move; the value must be {column.allowed}.")
    return Knob(key, low, high, next((name for name in characters if f"{row}.".startswith(f"{name}.")), None))


@dataclass(frozen=True, kw_only=True)
class Balance(Experiment):
    """Find the smallest patch that makes the game fair, and write patch.toml.

    Example: bitbalance balance empire --adjust 'characters.*.storage=2..5'
    """

    kind = "balance"
    games: Annotated[int | None, games_flag("Games for the first look at each candidate.")] = None
    target: Annotated[str | None, Flag("What to make fair.  [default: characters]", "|".join(TARGETS))] = None
    adjust: Annotated[Changes, Flag("What may move: LOW..HIGH or +-N. * matches any.", "KEY=RANGE")] = ()
    max_changes: Annotated[int, Flag("The longest patch.", within=(1, 50))] = 16

    @functools.cached_property
    def has_characters(self) -> bool:
        """A game that hands out its characters itself may hand out none under these rules."""
        plan = self.plans[0]
        if plan.match.cast.pool or not plan.match.cast.names:
            return bool(plan.match.cast.pool)
        probe = plan.but(players=(parse_spec(self.source, "random"),) * plan.count)
        return bool((probe.match.play(0, _PROBE_GAMES).players["character"] >= 0).any())

    @functools.cached_property
    def group(self) -> str:
        target = self.target or ("characters" if self.has_characters else "teams" if self.definition.teams else "seats")
        return target if target in GROUPS else TARGETS[pick(target, TARGETS, "target")]

    @functools.cached_property
    def knobs(self) -> list[Knob]:
        names = self.plans[0].match.cast.names
        absent = set(names).difference(*map(characters_at, self.plans))
        if not self.adjust:
            return [knob for knob in self._default_knobs() if knob.character not in absent]
        knobs = []
        for pattern, bounds in assignments(self.adjust, once=True).items():
            keys = [
                key for key in self.ruleset.values() if "*" in pattern and fnmatch.fnmatch(key.lower(), pattern.lower())
            ]
            found = [_knob(self.ruleset, key, bounds, names) for key in keys or [resolve_key(self.ruleset, pattern)]]
            if not (present := [knob for knob in found if knob.character not in absent]):
                raise InputError(f"{pattern} can change nothing, since {found[0].character} is never dealt.")
            knobs += present
        return knobs

    def _default_knobs(self) -> list[Knob]:
        """Those that the game declares, or else each whole-number setting by half either way."""
        knobs = [knob for knob in self.definition.knobs(self.ruleset) if knob.low < knob.high]
        knobs = [knob for knob in knobs if (knob.character is not None) == (self.group == "character")] or knobs
        for name, setting in self.ruleset.declared_settings.items() if not knobs else ():
            if type(setting.column) is Whole:
                with contextlib.suppress(InputError):
                    knobs.append(_knob(self.ruleset, name, f"+-{max(abs(self.ruleset[name]) // 2, 1)}", ()))
        return knobs

    def _as_typed(self, option: str, value: Any) -> str:
        return _bounds_text(value) if option == "adjust" else super()._as_typed(option, value)

    def check(self) -> None:
        super().check()
        game, plan = self.definition, self.plans[0]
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
        if not self.knobs:
            raise InputError(
                "Nothing may move. Name whole numbers with --adjust KEY=LOW..HIGH; if the game has none, declare a "
                "setting(...) or a table column for each, and the default ones with Game(knobs=...)."
            )

    def perform(self, workers: Workers, folder: Path) -> BalanceResult:
        games = int(self.games or self.plans[0].games_within(1.2e6, 1000, 5000))
        confirming = self.precise_games(self.plans[0]) or _CONFIRMATION_FACTOR * games
        search = PatchSearch(workers, self.plans, self.group, self.knobs, self.band, games)
        tallies = {BEFORE: self._confirmed(workers, self.plans, confirming)}
        # Only a game that is shown to be unfair is patched: a search would otherwise chase its own noise.
        is_unfair = self._standing(tallies[BEFORE]).verdict == "unfair"
        patch, frontier = self._search(search, games) if is_unfair else ({}, [])
        patched = search.patched(patch, self.plans)
        tallies[AFTER] = self._confirmed(workers, patched, confirming) if patch else tallies[BEFORE]
        if patch and (retuned := self._retuned(patched, workers, games)):
            tallies[RETUNED] = self._confirmed(workers, retuned, confirming)
        band = self.band * tallies[BEFORE][0].fair_for(self.group)
        return BalanceResult(
            group=self.group,
            band=band,
            patch=self._changes(patch),
            before=self._standing(tallies[BEFORE]),
            after=self._standing(tallies[AFTER]),
            retuned=self._standing(tallies[RETUNED]) if RETUNED in tallies else None,
            rates=[
                {"variant": arm, **row}
                for arm, found in tallies.items()
                for tally in found
                for row in tally.group_rows([self.group], self.band)
            ],
            trade_off=[Offer(self._changes(trial.patch), trial.worst * band) for trial in frontier],
            player_counts=self._count_rows(search, patch, tallies, confirming // 4),
            obstacles=[found for tally in tallies[AFTER] for found in tally.obstacles(self.band, [self.group])],
            files={PATCH_FILE: self._patch_file(patch)},
        )

    def _search(self, search: PatchSearch, games: int) -> tuple[Patch, list[Trial]]:
        """The chosen patch, and the best one of each size."""
        search.improve(self.max_changes)
        frontier = search.trials([trial.patch for trial in search.trade_off()], 15 * games, "Measuring the trade-off")
        # A longer patch must earn its extra changes.
        good_enough = max((1 + AIM) / 2, min(trial.worst for trial in frontier) * 1.05)
        return next(trial.patch for trial in frontier if trial.worst <= good_enough), frontier

    def _confirmed(self, workers: Workers, plans: Sequence[Plan], games: int) -> list[Tally]:
        """On games that the search never sees, and on more of them if the first leave the verdict open."""
        fresh = [plan.reseeded("confirming") for plan in plans]
        tallies = measure(workers, fresh, games, "Measuring on fresh games")
        if self._standing(tallies).verdict == "undecided" and not self.precision:
            return measure(workers, fresh, _SECOND_LOOK_FACTOR * games, "Measuring on more games")
        return tallies

    def _standing(self, tallies: Sequence[Tally]) -> Standing:
        judged = overall(row["verdict"] for tally in tallies for row in tally.rate_rows(self.group, self.band))
        length = tallies[0].ratio("game", "decisions").value
        success = tallies[0].fair if tallies[0].cooperative else None
        return Standing(judged, max(map(self._gap, tallies)), length, undecided_share(tallies[0]), success)

    def _gap(self, tally: Tally) -> float:
        return abs((worst_gap(tally, self.group) or ("", 0.0))[1])

    def _retuned(self, plans: Sequence[Plan], workers: Workers, games: int) -> list[Plan]:
        """Each kind of player, tuned on the patched rules against the table."""
        players = {player.label: player for player in plans[0].players}
        if any(p.search or p.learned for p in players.values()) or not any(
            tunable(p.strategy) for p in players.values()
        ):
            return []
        arena, games = Arena(workers, plans), min(games, default_games(plans[0]))
        tuned = {label: optimise(arena, p, games, _RETUNING_GENERATIONS, step=0.08) for label, p in players.items()}
        return [plan.but(players=tuple(tuned[player.label] for player in plan.players)) for plan in plans]

    def _changes(self, patch: Patch) -> list[Change]:
        values = self.ruleset.values()
        return [Change(key=key, before=values[key], after=value) for key, value in patch.items()]

    def _patch_file(self, patch: Patch) -> str:
        """It holds the `--set` changes too, so that it replaces them."""
        heading = {"format_version": FORMAT_VERSION, "game": self.definition.name}
        content = {key: value for key, value in heading.items() if fold(key) not in map(fold, self.ruleset.settings)}
        values = self.ruleset.values()
        given = {
            key: values[key] for typed in assignments(self.set) if (key := resolve_key(self.ruleset, typed)) in values
        }
        return tomli_w.dumps(content | given | dict(patch))

    def _count_rows(
        self, search: PatchSearch, patch: Patch, tallies: dict[str, list[Tally]], games: int
    ) -> list[GapRow]:
        pairs = list(zip(tallies[BEFORE], tallies[AFTER], strict=True))
        for plan in self.other_counts() if patch else ():
            with contextlib.suppress(InputError):
                plans = [plan, *search.patched(patch, [plan])]
                before, after = measure(search.workers, plans, max(games, 2), f"Checking {plan.count} players")
                pairs.append((before, after))
        rows = [row for before, after in pairs for row in gap_rows(before, after, self.band)]
        return sorted(rows, key=lambda row: row["players"])
