"""Fits a net's named inputs to the bytes of one game's state."""

import functools
from dataclasses import dataclass

import numpy as np

from sim.interface.game import Game
from sim.language.records import Array, dtype_of
from sim.language.vectors import BLOCK
from sim.support.errors import InputError
from strategies.learned.compiled.environment import environment_of
from strategies.learned.compiled.records import MAX_CODES, MAX_ROWS, Slot, Style, Watch, Wiring
from strategies.learned.inputs import CARD, CODE, INSTEAD, KIND, RANK, Input, Layout, Leaf, geometry_of

_MOVE_INPUTS = 8


@dataclass(frozen=True)
class Wired:
    record: Array
    held: tuple[Array, ...]
    """What the record has the addresses of."""


def aligned(shape: tuple[int, ...], dtype: type) -> Array:
    """Zeros that begin on a cache line."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    room = np.zeros(size + BLOCK, np.uint8)
    return room[-room.ctypes.data % BLOCK :][:size].view(dtype).reshape(shape)


def _signed(bits: int) -> int:
    return (bits + 2**63) % 2**64 - 2**63


def _slot(leaf: Leaf, offset: int, one: Input, first_row: int) -> tuple[int, ...]:
    bits = min(8 * leaf.dtype.itemsize, one.count) if one.style == Style.MASK else 8 * leaf.dtype.itemsize
    sign = 1 << bits - 1 if leaf.dtype.kind == "i" else 0
    masks = map(_signed, ((1 << bits) - 1, sign))
    usual_row = first_row + one.usual if one.usual >= 0 else -1
    return (*masks, one.low, offset, first_row, one.count - 1, usual_row, one.shift, one.style)


def _found(layout: Layout, game: Game, seat: int, players: int) -> dict[int, tuple[Leaf, Input, int]]:
    found = {}
    for leaf in geometry_of(game.state).leaves:
        names = leaf.names(layout.roles, layout.words.get("cards", ()), seat, players)
        for offset, name in zip(leaf.offsets.ravel().tolist(), names, strict=True):
            one, first_row = layout.placed.get(name, (None, 0))
            if one and (one.style == Style.FLOAT) == (leaf.dtype.kind == "f"):
                found[offset] = (leaf, one, first_row)
    return found


def share_found(layout: Layout, game: Game) -> float:
    """How many of the inputs that come from a state this game has."""
    wanted = {name for name in layout.placed if not name.startswith("(")}
    found = {one.name for _, one, _ in _found(layout, game, 0, 1).values()}
    return len(wanted & found) / len(wanted) if wanted else 1.0


def _move_rows(layout: Layout, name: str, low: int, rows: Array) -> None:
    if name in layout.placed:
        one, first_row = layout.placed[name]
        places = np.arange(len(rows)) + low - one.low
        rows[:] = np.where((places >= 0) & (places < one.count), first_row + places, 0)


def _bits_by_block(flags: Array) -> Array:
    """Returns a number for each block, with a bit for each byte that is flagged."""
    return np.packbits(flags, axis=-1, bitorder="little").view("<i8")


def _watches(watched: Array, is_last: Array) -> tuple[Array, Array]:
    """Returns the offsets of the blocks that hold a slot, and their watches. Most of a state is unused room."""
    slots_by_block = is_last.reshape(-1, BLOCK).sum(1)
    blocks = np.flatnonzero(slots_by_block)
    watches = np.zeros((*watched.shape[:2], len(blocks)), dtype_of(Watch))
    watches["last_bytes"] = _bits_by_block(watched & is_last)[..., blocks]
    watches["other_bytes"] = _bits_by_block(watched & ~is_last)[..., blocks]
    watches["all_last_bytes"] = _bits_by_block(is_last)[blocks]
    watches["first_slot"] = (np.cumsum(slots_by_block) - slots_by_block)[blocks]
    return (blocks * BLOCK).astype(np.int64), watches


@functools.lru_cache(maxsize=64)
def wired(layout: Layout, game: Game, players: int) -> Wired:
    geometry, by_seat = geometry_of(game.state), [_found(layout, game, seat, players) for seat in range(players)]
    offsets = sorted({offset for found in by_seat for offset in found})
    # An empty slot always has the zero row, as its usual one.
    slots = np.zeros((players, len(offsets)), dtype_of(Slot))
    watched = np.zeros((len(game.kinds) + 1, players, geometry.size), bool)
    is_last = np.zeros(geometry.size, bool)
    watches = {kind: place + 1 for place, kind in enumerate(game.kinds)}
    for seat, found in enumerate(by_seat):
        rows = sum(one.count if one.style == Style.MASK else 1 for _, one, _ in found.values())
        if max(rows, len(offsets)) > MAX_ROWS - _MOVE_INPUTS:
            raise InputError(f"A learned player can take in at most {MAX_ROWS:,} numbers of {game.title}'s state.")
        for index, offset in enumerate(offsets):
            if offset in found:
                leaf, one, first_row = found[offset]
                stretch = slice(offset, offset + leaf.dtype.itemsize)
                slots[seat, index] = _slot(leaf, offset, one, first_row)
                watched[:, seat, stretch] = is_last[stretch.stop - 1] = True
                for kind in one.lucky:
                    if kind in watches:
                        watched[watches[kind], seat, stretch] = False
    held = (slots, *_watches(watched, is_last))
    record = np.zeros((), dtype_of(Wiring))
    record["slots"], record["watch_offsets"], record["watches"] = (array.ctypes.data for array in held)
    record["watch_count"] = held[-1].shape[-1]
    record["environment"], record["slot_count"] = environment_of(game).address, len(offsets)
    record["state_size"], record["extras_at"] = geometry.state_size, geometry.extras_at
    record["blocks"], record["players"], record["max_moves"] = geometry.size // BLOCK, players, game.max_moves
    for name, member in ((KIND, "kind_rows"), (INSTEAD, "instead_rows"), (RANK, "rank_rows"), (CODE, "code_rows")):
        _move_rows(layout, name, 0, record[member])
    _move_rows(layout, CARD, -1, record["card_rows"])
    codes = [int(code) for code in layout.words.get("moves", ())]
    record["codes"] = codes + [2**63 - 1] * (MAX_CODES - len(codes))
    record["first_code_step"] = (1 << max(len(codes) - 1, 0).bit_length()) // 2
    return Wired(record, held)
