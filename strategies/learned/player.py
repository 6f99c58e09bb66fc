"""A learned player in a seat: its net takes the place of its script, and calls that."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from sim.interface.game import Game
from sim.language.records import Array, dtype_of
from sim.language.streams import Stream, next_bits
from sim.native.digest import reaches
from sim.native.entry import Entry, entry_point
from sim.play.seated import Seated
from strategies.learned.compiled import choosing
from strategies.learned.compiled.records import SCORE_UNIT, Binding, Option, Workspace
from strategies.learned.inputs import Layout, Vocabulary, carried, geometry_of, words_of
from strategies.learned.value import wiring as value_wiring
from strategies.learned.value.net import ValueNet
from strategies.learned.weights import Shortlist, Weights
from strategies.learned.wiring import aligned, wired


class Pending(Protocol):
    """Weights that are trained only once a game needs them."""

    def __call__(self) -> Weights: ...


@dataclass(frozen=True)
class Installed:
    """All that compiled play has the addresses of."""

    workspace: Array
    options: Array
    held: tuple[Any, ...]
    choose: Entry
    judge: Callable[[], Entry]
    """It is compiled only if it is needed."""


@dataclass(frozen=True)
class Learned:
    source: Weights | Pending
    skill: float = 1.0
    trained_with: str | None = None
    """The version of the code that a strategy file's player was trained with, or "" if the file does not say.

    It is None for a player that is shipped with today's code, or was trained with it just now.
    """

    @property
    def weights(self) -> Weights:
        return self.source if isinstance(self.source, Weights) else self.source()

    @property
    def looks_ahead(self) -> bool:
        """Whether it searches by alpha-beta. Going deeper then gains far more than rollouts of the same cost."""
        return bool(self.weights.values and self.weights.values.play.depth > 1)

    def install(self, match: Seated, entrant: Array) -> Installed:
        """Rewire an entrant that holds this player's script, for one thread."""
        params = entrant["params"].copy()
        if self.weights.values:
            installed = self._value_player(match, self.weights.values, int(entrant["script"]))
            if self.looks_ahead and (budget := float(entrant["search_params"]["budget"])):
                installed.workspace["depth"] = self.weights.values.play.deepened(budget).depth
        else:
            installed = self._rollout_player(match, int(entrant["script"]))
        bindings = entrant["params"]["values"].view(np.int64)
        bindings[:, 0], bindings[:, 2] = installed.workspace.ctypes.data, np.arange(len(params)) - 1
        bindings[:, 1] = params.ctypes.data + params.itemsize * np.arange(len(params))
        entrant["script"] = installed.choose.address
        if entrant["search"]:
            entrant["judge"] = installed.judge().address
        return replace(installed, held=(*installed.held, params))

    def _temperature(self) -> int:
        habits = self.weights.habits
        return round(max(habits.temperature, (1 - self.skill) * habits.slip) * SCORE_UNIT)

    def _value_player(self, match: Seated, net: ValueNet, script: int) -> Installed:
        thinker, habits = value_wiring.thinker_for(match, net), self.weights.habits
        mind = thinker.mind
        mind["script"], mind["temperature"] = script, self._temperature()
        mind["win_worth"], mind["point_worth"] = habits.win_worth, habits.point_worth
        if self.skill < 1:
            mind["depth"] = 1
        options = thinker.arrays["options"]
        return Installed(mind, options, (thinker,), value_wiring.choose_entry(), value_wiring.judge_entry)

    def _rollout_player(self, match: Seated, script: int) -> Installed:
        game, weights, players = match.game, self.weights, len(match.players)
        layout, table = _table(weights, tuple(words_of(match).items()))
        wiring, habits = wired(layout, game, players), weights.habits
        positions = aligned((2 + players, geometry_of(game.state).size), np.uint8)
        options, moves = np.zeros(game.max_moves, dtype_of(Option)), np.zeros(game.max_moves, np.int64)
        workspace, changed_blocks = np.zeros((), dtype_of(Workspace)), np.zeros(wiring.record["watch_count"], np.int64)
        seen_rows = np.zeros((players, wiring.record["slot_count"]), np.int16)
        workspace["wiring"], workspace["table"], workspace["script"] = (
            wiring.record.ctypes.data,
            table.ctypes.data,
            script,
        )
        workspace["script_uses_chance"] = any(_uses_chance(player.strategy.script) for player in match.players)
        addresses = positions.ctypes.data + positions.strides[0] * np.arange(len(positions))
        workspace["next_view"], workspace["after"], workspace["seen"][:players] = *addresses[:2], addresses[2:]
        workspace["options"], workspace["spare_moves"], workspace["changed_blocks"], workspace["seen_rows"] = (
            own.ctypes.data for own in (options, moves, changed_blocks, seen_rows)
        )
        workspace["value_head"], workspace["move_head"] = weights.heads
        workspace["win_worth"], workspace["point_worth"], workspace["follow"] = (
            habits.win_worth,
            habits.point_worth,
            habits.follow,
        )
        workspace["value_bias"], workspace["caution"] = (
            round(habits.value_bias * SCORE_UNIT),
            round(habits.caution * SCORE_UNIT),
        )
        workspace["temperature"] = self._temperature()
        _fill_shortlist(workspace["shortlist"], habits.shortlist if self.skill == 1 else None, game)
        held = (table, wiring, positions, moves, changed_blocks, seen_rows)
        return Installed(workspace, options, held, choose_entry(), judge_entry)


@functools.cache
def _uses_chance(script: Callable[..., int] | None) -> bool:
    return reaches(script, next_bits)


def choose_entry() -> Entry:
    return entry_point(choosing.choose, (int, int, ("i8",), Binding, Stream), "the learned player")


def judge_entry() -> Entry:
    return entry_point(choosing.judge, (int, int, Binding, int, Stream), "the learned value")


@functools.lru_cache(maxsize=64)
def _reworded(layout: Layout, words: tuple[tuple[Vocabulary, tuple[str, ...]], ...]) -> Layout:
    return layout if all(layout.words.get(name) == own for name, own in words) else layout.reworded(dict(words))


@functools.lru_cache(maxsize=32)
def _table(weights: Weights, words: tuple[tuple[Vocabulary, tuple[str, ...]], ...]) -> tuple[Layout, Array]:
    layout = _reworded(weights.layout, words)
    rows = weights.rows if layout is weights.layout else carried(weights.rows, weights.layout, layout)
    table = aligned(rows.shape, np.int16)
    table[:] = rows
    return layout, table


def _fill_shortlist(masks: Array, shortlist: Shortlist | None, game: Game) -> None:
    if shortlist is None:
        masks[:] = -1
        return
    bits = {kind: 1 << place for place, kind in enumerate(game.kinds)}
    for place, kind in enumerate(game.kinds):
        for rank, others in enumerate(shortlist.get(kind, ()), 1):
            masks[place, rank] = sum(bits.get(other, 0) for other in set(others))
