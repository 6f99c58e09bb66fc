"""`balance`: the smallest patch that brings characters, seats or strategies inside the tolerance."""

import contextlib
import fnmatch
import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import tomli_w

from experiments.analysis.measuring import measure
from experiments.execution.workers import Workers
from experiments.experiment import Experiment
from experiments.planning.flags import Changes, Flag, games_flag
from experiments.planning.options import assignments
from experiments.planning.plan import Plan
from experiments.searches.patching import AIM, Patch, PatchSearch, undecided_share
from experiments.searches.tuning import Arena, default_games, optimise
from experiments.statistics.tally import GROUPS, Tally, worst_gap
from experiments.storage.study import Row, Study, from_to, percent, points
from experiments.studies.compare import gap_rows, worse_words
from sim.interface.game import Knob
from sim.rulefiles.draft import resolve_key, split_key
from sim.rules.columns import Whole
from sim.rules.ruleset import RuleSet
from sim.support.errors import InputError, pick, quote
from sim.support.files import FORMAT_VERSION
from strategies.catalog import tunable

_TARGETS = dict(zip(("seats", "strategies", "characters", "teams"), GROUPS, strict=True))
_CONFIRMATION_FACTOR = 40
_RETUNING_GENERATIONS = 10
BEFORE, AFTER, RETUNED = "before", "after", "after, retuned players"


def _knob(ruleset: RuleSet, key: str, bounds: object, characters: Sequence[str]) -> Knob:
    """`LOW..HIGH`, or `+-N` around today's value."""
    table, row, name = split_key(key)
    column = ruleset.declared_tables[table].by_name[name] if row else ruleset.declared_settings[key].column
    if type(column) is not Whole:
        raise InputError(f"{key} is not a whole number, so a patch cannot move it.")
    bounds = (bounds[0], bounds[-1]) if isinstance(bounds, range) and bounds else bounds
    text = "..".join(map(str, bounds)) if isinstance(bounds, list | tuple) else str(bounds).replace(" ", "")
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
    target: Annotated[str | None, Flag("What to make fair.  [default: characters]", "characters|seats|strategies")] = (
        None
    )
    adjust: Annotated[Changes, Flag("What may move: LOW..HIGH or +-N. * matches any.", "KEY=RANGE")] = ()
    max_changes: Annotated[int, Flag("The longest patch.", within=(1, 50))] = 16

    @functools.cached_property
    def group(self) -> str:
        has_characters = bool(self.plans[0].match.cast.names)
        target = self.target or ("characters" if has_characters else "seats")
        group = target if target in GROUPS else _TARGETS[pick(target, _TARGETS, "target")]
        if group == "character" and not has_characters:
            raise InputError("With these rules the game has no characters. Use --target seats.")
        if group == "strategy" and len(self.plans[0].labels) < 2:
            raise InputError("To balance strategies, give one --strategy for each player.")
        return group

    @functools.cached_property
    def knobs(self) -> list[Knob]:
        ruleset, names = self.ruleset, self.plans[0].match.cast.names
        values, for_characters, knobs = ruleset.values(), self.group == "character", []
        for pattern, bounds in assignments(self.adjust).items():
            keys = [key for key in values if "*" in pattern and fnmatch.fnmatch(key.lower(), pattern.lower())]
            knobs += [_knob(ruleset, key, bounds, names) for key in keys or [resolve_key(ruleset, pattern)]]
        if not knobs:
            knobs = [knob for knob in self.definition.knobs(ruleset) if knob.low < knob.high]
            knobs = [knob for knob in knobs if (knob.character is not None) == for_characters] or knobs
        for name, setting in ruleset.declared_settings.items() if not knobs else ():
            if type(setting.column) is Whole:
                with contextlib.suppress(InputError):
                    knobs.append(_knob(ruleset, name, f"+-{max(abs(ruleset[name]) // 2, 1)}", names))
        cast = self.plans[0].match.cast
        absent = set(names) - {*self.plans[0].characters, *(names[index] for index in cast.pool or range(len(names)))}
        return [knob for knob in knobs if knob.character not in absent]

    def check(self) -> None:
        super().check()
        if not self.knobs:
            raise InputError(f"Nothing may move a {self.group}'s rate. Name values with --adjust KEY=LOW..HIGH.")

    def perform(self, workers: Workers, folder: Path) -> Study:
        games = int(self.games or self.plans[0].games_within(1.2e6, 1000, 5000))
        search = PatchSearch(workers, self.plans, self.group, self.knobs, self.band, games)
        search.improve(self.max_changes)
        frontier = search.trials([trial.patch for trial in search.trade_off()], 15 * games, "Measuring the trade-off")
        # A longer patch must earn its extra changes.
        good_enough = max((1 + AIM) / 2, min(trial.worst for trial in frontier) * 1.05)
        patch = next(trial.patch for trial in frontier if trial.worst <= good_enough)

        confirming = self.games_or(self.plans[0], 0) if self.precision else _CONFIRMATION_FACTOR * games
        fresh = [plan.reseeded("confirming") for plan in self.plans]
        arms = {BEFORE: fresh, AFTER: search.patched(patch, fresh)}
        if patch and (retuned := self._retuned(search.patched(patch, self.plans), workers, games)):
            arms[RETUNED] = [plan.reseeded("confirming") for plan in retuned]
        tallies = {arm: measure(workers, plans, confirming, "Confirming on fresh games") for arm, plans in arms.items()}

        changes = [self._change_row(key, value) for key, value in patch.items()]
        study = Study(self.kind, files={"patch.toml": self._patch_file(patch, changes)})
        study.tables = {
            "patch": changes,
            "rates": [
                {"variant": arm, "group": self.group, "guessed": False, **row}
                for arm, found in tallies.items()
                for tally in found
                for row in tally.rate_rows(self.group, self.band)
            ],
            "trade_off": [
                {
                    "changes": len(trial.patch),
                    "gap": trial.worst * self.band / self.counts[0],
                    "chosen": trial.patch == patch,
                    "patch": "; ".join(self._change_row(*change)["note"] for change in trial.patch.items()),
                }
                for trial in frontier
            ],
            "player_counts": self._count_rows(search, patch, tallies, confirming // 4),
        }
        gaps = {arm: max(self._gap(tally) / tally.fair for tally in found) for arm, found in tallies.items()}
        study.facts = {"target": self.group, "balanced": gaps[AFTER] <= self.band}
        study.facts |= {f"gap_{arm}": max(map(self._gap, tallies[arm])) for arm in (BEFORE, AFTER)}
        study.findings = list(self._findings(study, tallies, gaps))
        return study

    def _gap(self, tally: Tally) -> float:
        return abs((worst_gap(tally, self.group) or ("", 0.0))[1])

    def _retuned(self, plans: Sequence[Plan], workers: Workers, games: int) -> list[Plan]:
        """Each kind of player, tuned on the patched rules against the table."""
        players = {player.label: player for player in plans[0].players}
        if any(player.search for player in players.values()) or not any(tunable(p.strategy) for p in players.values()):
            return []
        arena, games = Arena(workers, plans), min(games, default_games(plans[0]))
        tuned = {label: optimise(arena, p, games, _RETUNING_GENERATIONS, step=0.08) for label, p in players.items()}
        return [plan.but(players=tuple(tuned[player.label] for player in plan.players)) for plan in plans]

    def _change_row(self, key: str, value: int) -> Row:
        before, (_, row, column) = self.ruleset.values()[key], split_key(key)
        subject = f"{row.replace('.', ', ')}: {column}" if row else key
        return {"key": key, "before": before, "after": value, "note": f"{subject} {before} → {value}"}

    def _patch_file(self, patch: Patch, changes: Sequence[Row]) -> str:
        """It holds the `--set` changes too, so that it replaces them."""
        content = {"format_version": FORMAT_VERSION, "game": self.definition.name}
        values = self.ruleset.values()
        given = {
            key: values[key] for typed in assignments(self.set) if (key := resolve_key(self.ruleset, typed)) in values
        }
        return "".join(f"# {row['note']}\n" for row in changes) + tomli_w.dumps(content | given | dict(patch))

    def _count_rows(self, search: PatchSearch, patch: Patch, tallies: dict[str, list[Tally]], games: int) -> list[Row]:
        pairs = list(zip(tallies[BEFORE], tallies[AFTER], strict=True))
        for plan in self.other_counts() if patch else ():
            with contextlib.suppress(InputError):
                plans = [plan, *search.patched(patch, [plan])]
                before, after = measure(search.workers, plans, max(games, 2), f"Checking {plan.count} players")
                pairs.append((before, after))
        rows = [row for before, after in pairs for row in gap_rows(before, after, self.band)]
        return sorted(rows, key=lambda row: row["players"])

    def _findings(self, study: Study, tallies: dict[str, list[Tally]], gaps: dict[str, float]) -> Iterator[str]:
        notes, facts = [row["note"] for row in study.tables["patch"]], study.facts
        band = points(self.band / self.counts[0])
        if not notes:
            verdict = "No patch is needed" if facts["balanced"] else "Nothing within the bounds helps"
            yield f"{verdict}: the largest {self.group} gap is {points(facts['gap_before'])}, and the tolerance {band}."
            return
        verdict = "This patch brings every" if facts["balanced"] else "Nothing found within the bounds brings every"
        yield (
            f"{verdict} {self.group} within {band} of fair. On fresh games, the largest gap goes "
            f"{from_to(facts['gap_before'], facts['gap_after'])} with these changes:"
        )
        yield from notes
        if RETUNED in gaps:
            verdict = "inside" if gaps[RETUNED] <= self.band else "outside"
            gap = points(max(map(self._gap, tallies[RETUNED])))
            yield f"With players retuned for the patch, the largest gap is {gap}: {verdict} the tolerance."
        before, after = tallies[BEFORE][0], tallies[AFTER][0]
        lengths = [tally.ratio("game", "decisions").value for tally in (before, after)]
        ties = f"{percent(undecided_share(after))} end tied or capped (was {percent(undecided_share(before))})"
        yield f"A game takes {lengths[1]:.0f} decisions (was {lengths[0]:.0f}); {ties}."
        yield from (f"Warning: {worse_words(row)}" for row in study.tables["player_counts"] if row["worse"])
