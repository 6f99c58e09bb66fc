"""The options that every command that plays shares, checked and turned into plans."""

import functools
import math
import os
import re
import shlex
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields, replace
from numbers import Real
from typing import Annotated, Any

from experiments.planning.flags import (
    Changes,
    Flag,
    Location,
    Words,
    checked_values,
    flag_name,
    games_flag,
    parameters_of,
    whole_number,
)
from experiments.planning.plan import Plan
from sim.catalog import find_game, is_file
from sim.interface.game import Game
from sim.interface.strategy import Player
from sim.rulefiles.loading import flatten, load_rules
from sim.rules.columns import clean
from sim.rules.ruleset import RuleSet
from sim.support.errors import InputError, pick, quote
from sim.support.files import user_path
from sim.support.paths import without_paths
from strategies.specs import default_spec, parse_spec


def listed(value: Any) -> list[Any]:
    """One value where several may be given is a list of one."""
    if hasattr(value, "columns") or not isinstance(value, Collection) or isinstance(value, str | bytes | Mapping):
        return [] if value is None else [value]
    return list(value)


def assignments(given: Changes) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for item in listed(given):
        if isinstance(item, Mapping):
            found |= flatten(item)
            continue
        key, equals, value = str(item).partition("=")
        if not equals or not key.strip():
            raise InputError(f"Expected KEY=VALUE; found {quote(item)}.")
        found[key.strip()] = value.strip()
    return found


def tolerance_fraction(tolerance: float | str) -> float:
    """8, "8%" and 0.08 all mean 8% of the fair share."""
    text = str(tolerance).strip()
    value = float(text.rstrip("% ")) if re.fullmatch(r"[0-9]*\.?[0-9]+ ?%?", text) else math.nan
    fraction = value if value < 1 and not text.endswith("%") else value / 100
    if not 0 < fraction < 1:
        raise InputError(f"tolerance: found {quote(text)}; allowed: a percentage above 0 and below 100.")
    return fraction


def precision_rate(precision: float | None) -> float | None:
    if precision is None:
        return None
    if not isinstance(precision, Real) or not 0.001 <= precision <= 50:
        raise InputError(f"precision: found {precision!r}; allowed: 0.001 to 50 points.")
    return float(precision) / 100


@dataclass(frozen=True, kw_only=True)
class Options:
    game: Location = field(kw_only=False)
    games: Annotated[int | None, games_flag("How many games.  [default: 100000, fewer with search]")] = None
    players: Annotated[int | str | Sequence[int] | None, Flag("A number, a list such as 2,3,4, or all.", "N")] = None
    seed: Annotated[int, Flag("The same seed gives the same games.", "S", within=(0, 2**63 - 1))] = 0
    strategy: Annotated[
        Words, Flag("name, name:param=value,..., a .toml or a .py. One for all, or one for each player.", "SPEC")
    ] = ()
    character: Annotated[Words, Flag("Put this character in every game. Repeat for more.", "NAME")] = ()
    forbid: Annotated[Words, Flag("Deny the first player a kind of move or a card.", "NAME")] = ()
    fixed_seats: Annotated[bool, Flag("Seat strategies and characters in the order given.")] = False
    rules: Annotated[Any, Flag("A folder, workbook or .toml of changes. Repeat to stack.", "PATH")] = ()
    set: Annotated[Changes, Flag("Change a setting, or a cell table.row.column.", "KEY=VALUE")] = ()
    precision: Annotated[float | None, Flag("Play until rates are known this well; --games caps.", "POINTS")] = None
    tolerance: Annotated[float | str, Flag("The fair band, as a share of the fair rate.", "PERCENT")] = 8
    threads: Annotated[int | None, Flag("How many cores to use.  [default: all]", within=(1, 1024))] = None
    scheduler: Annotated[str | None, Flag("Play on the Dask cluster at tcp://HOST:PORT.", "ADDRESS")] = None
    out: Annotated[Location | None, Flag("A new folder for the results.  [default: one under runs/]", "DIR")] = None
    resume: Annotated[bool, Flag("Go on with the work in --out.")] = False

    @functools.cached_property
    def source(self) -> str:
        name = os.fspath(self.game)
        return str(user_path(name).resolve()) if is_file(name) else find_game(name).name

    @functools.cached_property
    def definition(self) -> Game:
        return find_game(self.source)

    @functools.cached_property
    def counts(self) -> list[int]:
        game, seated = self.definition, len(self.specs())
        if self.players is None:
            return [seated if seated > 1 and seated in game.players else game.default_players]
        if not isinstance(self.players, str):
            return sorted({whole_number("players", count, 0, 99) for count in listed(self.players) or [None]})
        if self.players.strip().lower() == "all":
            return list(game.players)
        if not re.fullmatch(r"\s*[0-9]{1,2}(\s*,\s*[0-9]{1,2})*\s*", self.players):
            raise InputError(f"players: found {quote(self.players)}; allowed: a number, a list such as 2,3,4, or all.")
        return sorted({int(count) for count in self.players.split(",")})

    @functools.cached_property
    def ruleset(self) -> RuleSet:
        counts = [count for count in self.counts if count in self.definition.players]
        return load_rules(self.definition, listed(self.rules), assignments(self.set), players=counts)

    @property
    def band(self) -> float:
        return tolerance_fraction(self.tolerance)

    @property
    def half_interval(self) -> float | None:
        """The precision as a rate."""
        return precision_rate(self.precision)

    @functools.cached_property
    def plans(self) -> list[Plan]:
        return [self.plan_for(count) for count in self.counts]

    def all_plans(self) -> Iterable[Plan]:
        """Every table that the options name, for `check`."""
        return self.plans

    def plan_for(self, count: int, ruleset: RuleSet | None = None) -> Plan:
        """Raises InputError unless the plan can be played."""
        plan = Plan(self.source, self.definition, ruleset or self.ruleset, self._players(count), self.seed)
        names = plan.but(players=(parse_spec(self.source, "random"),) * count).match.cast.names
        players = [
            replace(player, by_character={pick(name, names, "character"): own for name, own in by.items()})
            if (by := player.by_character) and names
            else player
            for player in plan.players
        ]
        characters = tuple(pick(name, names, "character") if names else name for name in listed(self.character))
        plan = plan.but(players=tuple(players), characters=characters, fixed_seats=bool(self.fixed_seats))
        plan.check()
        return plan

    def specs(self) -> list[str]:
        for spec in listed(self.strategy):
            if not isinstance(spec, str | os.PathLike):
                raise InputError(f"strategy: found {quote(spec)}; allowed: a name, or the path of a .toml or .py file.")
        return [os.fspath(spec) for spec in listed(self.strategy)] or [default_spec(self.source)]

    def _players(self, count: int) -> tuple[Player, ...]:
        specs = self.specs()
        parsed = {spec: parse_spec(self.source, spec) for spec in specs}
        if len(specs) not in (1, count):
            raise InputError(f"Found {len(specs)} strategies for {count} players. Give one for all, or one for each.")
        short = dict(zip(specs, without_paths(specs, from_here=False), strict=True))
        by_label: dict[str, Player] = {}
        for spec, player in parsed.items():
            if by_label.setdefault(player.label, player) != player and (player.file or "." in spec):
                parsed[spec] = replace(player, label=short[spec])
        players = [parsed[spec] for spec in specs * (count // len(specs))]
        if banned := listed(self.forbid):
            label = f"{players[0].label} without {', '.join(banned)}"
            players[0] = replace(players[0], label=label, forbidden=(*players[0].forbidden, *banned))
        return tuple(players)

    def check(self) -> None:
        """Raises InputError for any bad option, before a game is played."""
        checked_values(parameters_of(type(self)), {option.name: getattr(self, option.name) for option in fields(self)})
        tolerance_fraction(self.tolerance)
        precision_rate(self.precision)
        for plan in self.all_plans():
            plan.check()
        if self.resume and self.out is None:
            raise InputError("--resume needs --out, the folder to go on with.")

    def command(self, name: str, *extra: str, keep: Iterable[str] | None = None) -> str:
        """The command line with these options, or only those in `keep`."""
        words = ["bitbalance", name, os.fspath(self.game)]
        for option in fields(self)[1:]:
            value, flag = getattr(self, option.name), flag_name(option.name)
            is_default = (
                option.default is not MISSING and type(value) is type(option.default) and value == option.default
            )
            skipped = option.name in ("threads", "scheduler", "out", "resume") or (keep and option.name not in keep)
            if is_default or skipped:
                continue
            if option.name == "players":
                value = ",".join(map(str, listed(value)))
            elif option.name in ("set", "vary", "adjust"):
                value = [f"{key}={clean(cell)}" for key, cell in assignments(value).items()]
            for item in listed(value):
                words += [flag] if item is True else [flag, typed(item)]
        return shlex.join([*words, *extra])


def typed(item: Any) -> str:
    if isinstance(item, Mapping):
        return ",".join(f"{key}={'<frame>' if hasattr(v, 'columns') else clean(v)}" for key, v in flatten(item).items())
    return ",".join(map(typed, item)) if isinstance(item, list | tuple) else str(item)
