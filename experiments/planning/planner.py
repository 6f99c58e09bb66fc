"""Checks options and turns them into plans."""

import contextlib
import functools
import itertools
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Generic, TypeVar

from experiments.planning.command_lines import command_line
from experiments.planning.flags import checked_values, parameters_of, whole_number
from experiments.planning.options import (
    Options,
    assignments,
    denied,
    listed,
    precision_rate,
    tolerance_fraction,
    values_of,
)
from experiments.planning.plan import Plan
from experiments.planning.stored import Size
from experiments.planning.version import may_predate_code
from sim.catalog import find_game, is_file
from sim.interface.game import Game
from sim.interface.strategy import Player
from sim.rulefiles.defaults import plays_as
from sim.rulefiles.loading import load_rules
from sim.rulefiles.provenance import notice
from sim.rules.columns import clean
from sim.rules.ruleset import RuleSet
from sim.support.counting import counted
from sim.support.errors import InputError, pick, quote
from sim.support.files import user_path
from sim.support.paths import without_paths
from strategies.learned.choice import net_of
from strategies.specs import default_spec, parse_spec

_NARROWING_THE_TABLE = ("character", "forbid", "fixed_seats", "tied")
# These commands refuse options that narrow the table, so a suggestion leaves those out.
_SEAT_THEIR_OWN_TABLES = ("train", "meta")
# Every other study judges by wins. What is no study, such as `check`, has no kind.
_NEED_NO_WINS = ("run", "train", "report", "impact", None)
# Lines of a notice that share so many first characters say the same thing about different plans.
_NOTICE_PREFIX = 12

AnyOptions = TypeVar("AnyOptions", bound=Options, covariant=True)


class Planner(Generic[AnyOptions]):
    """Reads the game, rules and players that the options name, checks them, and makes the plans.

    It trains no player and writes no file. A study whose options need checks or plans of their own has a subclass,
    which usually overrides `check` and `all_plans`.
    """

    def __init__(self, options: AnyOptions) -> None:
        self.options = options

    # What the options name

    @functools.cached_property
    def source(self) -> str:
        """The name of a built-in game, or the absolute path of a user's."""
        name = os.fspath(self.options.game)
        return str(user_path(name).resolve()) if is_file(name) else find_game(name).name

    @functools.cached_property
    def definition(self) -> Game:
        """The game, loaded."""
        return find_game(self.source)

    @functools.cached_property
    def counts(self) -> list[int]:
        """The player counts that were asked for, in rising order."""
        game, players, strategies = self.definition, self.options.players, len(self.specs())
        if players is None:
            has_one_for_each_seat = strategies > 1 and strategies in game.players
            return [strategies if has_one_for_each_seat else game.default_players]
        if not isinstance(players, str):
            return sorted({whole_number("players", count, 0, 99) for count in listed(players) or [None]})
        if players.strip().lower() == "all":
            return list(game.players)
        if not re.fullmatch(r"\s*[0-9]{1,2}(\s*,\s*[0-9]{1,2})*\s*", players):
            raise InputError(f"players: found {quote(players)}; allowed: a number, a list such as 2,3,4, or all.")
        return sorted({int(count) for count in players.split(",")})

    @functools.cached_property
    def ruleset(self) -> RuleSet:
        """The game's rules after `--rules` and `--set`."""
        counts = [count for count in self.counts if count in self.definition.players]
        return load_rules(self.definition, listed(self.options.rules), self.set_values, players=counts)

    @property
    def set_values(self) -> dict[str, Any]:
        """The changes of `--set`, by their keys as they were typed."""
        return assignments(self.options.set, self.definition.tables)

    @property
    def band(self) -> float:
        """The tolerance as a fraction of the fair share."""
        return tolerance_fraction(self.options.tolerance)

    @property
    def half_interval(self) -> float | None:
        """The precision as a rate, if one was asked for."""
        return precision_rate(self.options.precision)

    def specs(self) -> list[str]:
        """Returns each `--strategy` as text, or else the game's default."""
        given = listed(self.options.strategy)
        for spec in given:
            if not isinstance(spec, str | os.PathLike):
                raise InputError(f"strategy: found {quote(spec)}; allowed: a name, or the path of a .toml or .py file.")
        return [os.fspath(spec) for spec in given] or [default_spec(self.source)]

    def told_apart(self, specs: Sequence[str]) -> dict[str, Player]:
        """Returns the player of each spec. Where players share a label, those from a file go by the file's name."""
        parsed = {spec: parse_spec(self.source, spec) for spec in specs}
        players = {}
        for spec, file_name in zip(specs, without_paths(list(specs), from_here=False), strict=True):
            player = parsed[spec]
            shares_label = any(other.label == player.label and other != player for other in parsed.values())
            players[spec] = replace(player, label=file_name) if "." in spec and shares_label else player
        return players

    # Plans

    @functools.cached_property
    def plans(self) -> list[Plan]:
        """One plan for each player count that was asked for."""
        return [self.plan_for(count) for count in self.counts]

    def all_plans(self) -> Iterable[Plan]:
        """Returns every table that the options name. They are checked, and their players trained, before any play."""
        return self.plans

    @property
    def trains_new_players(self) -> bool:
        """Whether the study itself may train players from nothing, beside those that its plans seat."""
        return False

    def other_counts(self) -> Iterator[Plan]:
        """Yields the same table at each player count that was not asked for, where it can be played."""
        for count in self.definition.players:
            if count not in self.counts:
                with contextlib.suppress(ValueError):
                    yield self.plan_for(count)

    def plan_for(self, count: int, ruleset: RuleSet | None = None) -> Plan:
        """Returns the plan for so many players, or raises InputError if it cannot be played."""
        options = self.options
        plan = Plan(self.source, self.definition, ruleset or self.ruleset, self.players_for(count), options.seed)
        cast = plan.but(players=(parse_spec(self.source, "random"),) * count).match.cast.names
        players = tuple(_with_characters_spelt(player, cast) for player in plan.players)
        characters = tuple(pick(name, cast, "character") if cast else name for name in listed(options.character))
        plan = plan.but(players=players, characters=characters, fixed_seats=bool(options.fixed_seats))
        if options.tied:
            if not characters:
                raise InputError("--tied needs a --character for at least the first strategy.")
            plan = plan.but(tied=True)
        plan.check()
        return plan

    def players_for(self, count: int) -> tuple[Player, ...]:
        """Returns a player for each place. The strategies take the places in turn, and `--forbid` binds the first."""
        specs = self.specs()
        parsed = self.told_apart(specs)
        if len(specs) > count:
            raise InputError(f"Found {len(specs)} strategies for {count} players. Give one for all, or one for each.")
        if len(specs) not in (1, count) and self.options.players is None:
            raise InputError(f"Found {len(specs)} strategies for {count} players. To fill the seats, give --players.")
        players = [parsed[spec] for spec in itertools.islice(itertools.cycle(specs), count)]
        if banned := listed(self.options.forbid):
            players[0] = denied(players[0], banned)
        return tuple(players)

    def check(self) -> None:
        """Raises InputError for any bad option, before a game is played."""
        options = self.options
        checked_values(parameters_of(type(options)), values_of(options))
        tolerance_fraction(options.tolerance)
        precision_rate(options.precision)
        if options.precision is not None:
            self.require_wins("--precision")
        if getattr(options, "kind", None) not in _NEED_NO_WINS:
            self.require_wins(options.kind)
        for plan in self.all_plans():
            plan.check()
        if options.resume and options.out is None:
            raise InputError("--resume needs --out, the folder to go on with.")

    def require_wins(self, what: str) -> None:
        """Raises InputError if the game is played only for the score at one of the player counts."""
        game = self.definition
        for count in filter(game.is_for_score, self.counts):
            if count in game.players:
                raise InputError(
                    f"{what} rests on win rates, but with {counted(count, 'player')} {game.title} has only a score. "
                    "Use run, train, report or impact, or give the game wins=, such as a target score."
                )

    # Caveats

    def caveats(self) -> list[str]:
        """Returns whatever qualifies a result of these options. It is stored and shown with the result."""
        found = [remark for plan in self.all_plans() for remark in plan.ruleset.remarks]
        found += [*self.table_caveats(), *self.untuned_caveats(), *self.old_player_caveats()]
        return list(dict.fromkeys(found))

    def table_caveats(self) -> Iterator[str]:
        """Yields what the user may not expect about how the strategies filled the seats."""
        usual, strategies = self.definition.default_players, len(self.specs())
        if self.options.players is None and self.counts == [strategies] and strategies != usual:
            caveat = f"Played with {strategies} players, one for each strategy; the usual number is {usual}."
            if usual > strategies:
                caveat += f" --players {usual} fills the seats from these strategies."
            yield caveat
        for plan in self.plans:
            if 1 < strategies < plan.count:
                seated = Counter(player.label for player in plan.players)
                table = ", ".join(f"{taken} {label}" for label, taken in seated.items())
                yield f"The {plan.count} seats were filled from the strategies in turn: {table}."

    def untuned_caveats(self) -> Iterator[str]:
        """Yields a warning for each player that was tuned or trained on other rules."""
        specs = {parse_spec(self.source, spec).label: spec for spec in self.specs()}
        # A sweep's varied player has the tuning of the one that it is varied from.
        tuned = {(p.strategy, p.tuned_on): p for plan in reversed(list(self.all_plans())) for p in plan.players}
        for player in tuned.values():
            if player.tuned_on is None or plays_as(self.definition, self.ruleset, player.tuned_on):
                continue
            if player.learned:
                command = self.suggestion("train", strategy=specs.get(player.label, "learned"))
                yield f"{player.label} was trained on other rules. To teach it these: {command}"
            else:
                spec = player.strategy.name if player.search else specs.get(player.label, player.strategy.name)
                command = self.suggestion("tune", strategy=spec)
                yield f"{player.label} was tuned on other rules. To tune it on these: {command}"

    def old_player_caveats(self) -> Iterator[str]:
        """Yields a warning for each learned player that may predate the game's code."""
        return map(self.old_player_words, self.old_players())

    def old_players(self) -> list[Player]:
        """Returns the learned players that may predate the game's code."""
        learned = {player.label: player for plan in self.all_plans() for player in plan.players if player.learned}
        return [player for player in learned.values() if may_predate_code(self.source, player)]

    def old_player_words(self, player: Player) -> str:
        """Says that the player may predate the game's code, and how to train it again."""
        specs = {named.label: spec for spec, named in self.told_apart(self.specs()).items() if not named.search}
        command = self.suggestion(
            "train", strategy=specs.get(player.label, ()), forbid=(), character=(), fixed_seats=False, tied=False
        )
        if net_of(player).trained_with:
            fact = "was trained on another version of the game's code"
        else:
            fact = "does not record which version of the game's code it was trained on"
        return f"{player.label} {fact}, so it may play this one badly. To train it again: {command}"

    # Command lines

    def command(self) -> str:
        """Returns the command line that gives this result again."""
        return self._command_line(self.options.kind, values_of(self.options))

    def suggestion(self, name: str, **changed: Any) -> str:
        """Returns the line of another command on the same table, less `games`, which each counts in its own way."""
        shared = values_of(self.options, Options)
        if self.options.players is None and self.counts != [self.definition.default_players]:
            shared["players"] = self.counts
        left_out = {"games", *changed}
        if name in _SEAT_THEIR_OWN_TABLES:
            left_out.update(_NARROWING_THE_TABLE)
        return self._command_line(name, {key: value for key, value in shared.items() if key not in left_out} | changed)

    def change_text(self, option: str, value: Any) -> str:
        """Returns the value of a KEY=VALUE option, given from Python, as the command line takes it."""
        return clean(value)

    def _command_line(self, name: str, values: dict[str, Any]) -> str:
        return command_line(name, values, type(self.options), self.definition.tables, self.change_text)

    # What is stored with a result

    def identity(self) -> dict[str, Any]:
        """Returns what must be the same for a folder's work to be resumed."""
        shared = values_of(self.options, Options)
        particular = {name: repr(value) for name, value in values_of(self.options).items() if name not in shared}
        return {"kind": self.options.kind, "plans": [plan.stored for plan in self.plans], "options": particular}

    def stored_identity(self) -> dict[str, Any]:
        """Returns the identity without the paths of this machine."""
        identity = self.identity()
        if "options" in identity:
            return identity | {"options": without_paths(identity["options"], from_here=False)}
        return identity

    def size(self) -> Size:
        """Returns the options that may change when the work is resumed."""
        games, precision = self.options.games, self.options.precision
        return {"games": games and int(games), "precision": precision and float(precision), "tolerance": self.band}

    def noted(self) -> dict[str, Any]:
        """Returns what a stored run needs, beside its plan, to be summarised."""
        return {"tolerance": self.band, "command": self.command(), "caveats": self.caveats()}

    def context(self, plans: Sequence[Plan]) -> dict[str, Any]:
        """Returns what a reader must know of a result that rests on these plans."""
        return {
            "game": self.definition.name,
            "title": self.definition.title,
            "player_counts": sorted({plan.count for plan in plans}),
            "strategies": list(dict.fromkeys(label for plan in plans for label in plan.labels)),
            "seed": plans[0].seed,
            "notice": _notice_of(plans),
            **self.noted(),
        }


def _with_characters_spelt(player: Player, cast: Sequence[str]) -> Player:
    """Returns the player with its values for single characters under the names that the cast has."""
    if not (player.by_character and cast):
        return player
    spelt = {pick(name, cast, "character"): values for name, values in player.by_character.items()}
    return replace(player, by_character=spelt)


def _notice_of(plans: Iterable[Plan]) -> list[str]:
    """Returns the plans' notices of stand-in values. Of lines that start alike, it keeps the last plan's."""
    lines = [line for plan in plans for line in notice(plan.game, plan.ruleset, plan.count)]
    return list({line[:_NOTICE_PREFIX]: line for line in lines}.values())
