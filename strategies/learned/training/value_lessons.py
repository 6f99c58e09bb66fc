"""The pieces of work by which a value net is trained, for threads or a cluster."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.language.records import Array, dtype_of
from sim.native.entry import Entry, entry_point
from sim.play.match import Match
from strategies.learned.training.lessons import Counted, run_kernel
from strategies.learned.value import self_play
from strategies.learned.value.net import ValueNet
from strategies.learned.value.records import BIAS_ROW, BLUR_BITS, SECOND_UNITS, Mind
from strategies.learned.value.replay import ReplayBuffer
from strategies.learned.value.self_play import Choice, Session
from strategies.learned.value.wiring import Thinker, declared_readings, reader_for, thinker_for

_FIRST_LAYER_PACE = 30.0  # The first layer's gradients are small beside the second's, so it takes larger steps.
_MOST_PROBES = 3000
_PROBE_BYTES = 60_000_000
_PROBED_SHARE = 0.25  # Of a game's choices. Spread over more games, the probes are more varied.
_AFTERSTATE_BYTES = 60_000_000  # A longer game is cut off.
_MOST_CHOICES = 20_000
_REPLAY_ROOM = 8000  # Older afterstates have targets from a net that has since moved on.


@dataclass(frozen=True)
class Probes(Counted):
    names: list[str]
    numbers: Array
    """By probe, then by which of two worlds, then by name."""


@dataclass(frozen=True)
class Learning(Counted):
    table: Array
    """The net's weights afterwards, as floats."""


class _Table:
    """The first player of a match in every seat, ready for self-play."""

    def __init__(self, match: Match, settings: Mapping[str, float]) -> None:
        entrants: Any = match.compiled_entrants()
        self.entrants, installed = entrants, entrants.installed[0]
        self.net: ValueNet = installed.held[0].net
        self.thinker = thinker_for(match, self.net, may_learn=True)
        for name in ("script", "win_worth", "point_worth"):
            self.thinker.mind[name] = installed.workspace[name]
        self.state = np.zeros(self.thinker.mind["position_size"], np.uint8)
        self.moves = np.zeros(match.game.max_moves, np.int64)
        self.session = np.zeros((), dtype_of(Session))
        bindings = self.entrants[0]["params"]
        addresses = {"rules": match.packed_rules, "bindings": bindings, "state": self.state, "moves": self.moves}
        given = {"seed": match.lineup.seed, "kinds": len(match.game.kinds), "cards": len(match.cards), **settings}
        for name, value in (given | {name: array.ctypes.data for name, array in addresses.items()}).items():
            self.session[name] = value
        self.session["binding_size"] = bindings.itemsize
        self.session["deal"]["lineup"] = match.packed_lineup.ctypes.data
        room = _AFTERSTATE_BYTES // (8 * int(self.thinker.mind["number_count"]))
        self.longest = min(_MOST_CHOICES, match.game.max_decisions, room)

    def counts(self) -> dict[str, int]:
        counts = {name: int(self.session[name]) for name in ("games", "choices")}
        return counts | {"evaluations": int(self.thinker.mind["evaluations"])}


def learning_entry() -> Entry:
    arguments = (Mind, Session, (Choice,), ("i8",), ReplayBuffer, ("f4",), ("f4",))
    return entry_point(self_play.practise, arguments, "learning values")


def probing_entry() -> Entry:
    return entry_point(self_play.probe, (Mind, Session, Mind, int, ("i8",)), "the survey of values")


def learn_values(match: Match, settings: Mapping[str, float]) -> Learning:
    """Returns the first player's net after self-play. `settings` holds fields of a `Session`."""
    table = _Table(match, settings)
    mind = table.thinker.mind
    choices = np.zeros(table.longest, dtype_of(Choice))
    size = int(mind["number_count"])
    afterstates = np.empty(table.longest * size, np.int64)
    room = max(1, min(_REPLAY_ROOM, _AFTERSTATE_BYTES // (8 * size)))
    kept_numbers, kept_targets = np.empty((room, size), np.int64), np.empty(room)
    replay = np.array((kept_numbers.ctypes.data, kept_targets.ctypes.data, room, 0), dtype_of(ReplayBuffer))
    scratch = np.zeros(SECOND_UNITS, np.float32)
    run_kernel(match, learning_entry(), mind, table.session, choices, afterstates, replay, _paces(table.net), scratch)
    return Learning(table.counts(), table.thinker.arrays["table"])


def _paces(net: ValueNet) -> Array:
    paces = np.zeros(len(net.table), np.float32)
    paces[BIAS_ROW] = 1
    paces[net.first_rows[0] :] = np.repeat([one.pace for one in net.inputs], [one.row_count for one in net.inputs])
    return paces * _FIRST_LAYER_PACE


def probe_values(match: Match, settings: Mapping[str, float]) -> Probes:
    """Returns every declared number after some moves, each made in two worlds, in games of the first player."""
    table = _Table(match, settings)
    names = list(declared_readings(match, table.net))
    reader: Thinker = reader_for(match, table.net, names)
    for name in ("win_worth", "point_worth"):
        reader.mind[name] = table.thinker.mind[name]
    size = 1 + len(names)
    found = np.zeros((max(1, min(_MOST_PROBES, _PROBE_BYTES // (16 * size))), 2, size), np.int64)
    table.session["probed_share"] = _PROBED_SHARE
    run_kernel(match, probing_entry(), reader.mind, table.session, table.thinker.mind, table.longest, found.ravel())
    return Probes(table.counts(), names, (found[: table.session["probes"], :, 1:] >> BLUR_BITS).astype(np.int32))
