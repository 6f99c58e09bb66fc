"""From a position's bytes to rows of the net, and to the sums of its first layer."""

import numpy as np

from sim.language.kernels import bit_count, kernel, lowest_bit
from sim.language.memory import address_of, array_at, copy_bytes, record_at
from sim.language.records import Array
from sim.language.vectors import BLOCK, changed_bytes, exchange_rows
from strategies.learned.compiled.environment import Ask
from strategies.learned.compiled.records import (
    ALWAYS,
    FLOAT_STEPS,
    NO_ROW,
    Binding,
    Extras,
    Slot,
    Style,
    Watch,
    Wiring,
    Workspace,
    ask,
)

LARGEST_FLOAT = 1e12
_AT_ONCE = 4  # The slots that `_list_slots` writes between two looks at whether any are left.


@kernel
def _bits_of(slot: Slot, position: int) -> int:
    return array_at(np.int64, position + slot.offset, 1)[0] & slot.mask


@kernel
def _row_of(slot: Slot, position: int, seat: int, players: int) -> int:
    value = (_bits_of(slot, position) ^ slot.sign) - slot.sign
    if slot.style == Style.FLOAT:
        number = array_at(np.float64, position + slot.offset, 1)[0]
        value = int(number * FLOAT_STEPS) if abs(number) < LARGEST_FLOAT else 0
    elif slot.style == Style.SEAT and 0 <= value < players:
        value += players - seat if value < seat else -seat
    return slot.first_row + max(0, min((value - slot.low) >> slot.shift, slot.last))


@kernel
def list_rows(wiring: Wiring, position: int, seat: int, rows: Array) -> int:
    """All the rows of a position. That of an input's usual value is zero, so it is left out."""
    slots = array_at(Slot, wiring.slots, wiring.players * wiring.slot_count)[seat * wiring.slot_count :]
    rows[0], count = ALWAYS, 1
    for index in range(wiring.slot_count):
        slot = slots[index]
        if slot.style == Style.MASK:
            bits = _bits_of(slot, position)
            while bits:
                rows[count] = slot.first_row + lowest_bit(bits)
                count += 1
                bits &= _wrapping_sum(bits, -1)
        else:
            rows[count] = _row_of(slot, position, seat, wiring.players)
            count += rows[count] != slot.usual_row
    return count


@kernel
def _wrapping_sum(one: int, other: int) -> int:
    """The compiler assumes that a signed sum does not overflow, and these masks use the top bit."""
    return int(np.int64(np.uint64(one) + np.uint64(other)))


@kernel
def _touched_slots(changed: int, watch: Watch) -> int:
    """A changed byte carries through its slot's other bytes into the last, which stops it."""
    return (_wrapping_sum(changed & watch.other_bytes, watch.other_bytes) | changed) & watch.last_bytes


@kernel
def _find_changed_blocks(workspace: Workspace, old: int, new: int) -> int:
    """Fills `changed_blocks`. Each step writes first and counts after, so that no branch waits on the data."""
    wiring = record_at(Wiring, workspace.wiring)
    offsets = array_at(np.int64, wiring.watch_offsets, wiring.watch_count)
    changed, count = array_at(np.int64, workspace.changed_blocks, wiring.watch_count), 0
    for block in range(len(offsets)):
        offset, changed[count] = offsets[block], block
        count += changed_bytes(old + offset, new + offset) != 0
    return count


@kernel
def _list_lowest_slot(workspace: Workspace, place: int, touched: int, first_slot: int, all_last_bytes: int) -> int:
    """Writes the lowest of the touched slots to a place of `changed_slots`, and returns the others."""
    less_one = _wrapping_sum(touched, -1)
    workspace.changed_slots[place] = first_slot + bit_count(all_last_bytes & less_one & ~touched)
    return touched & less_one


@kernel
def _list_slots(workspace: Workspace, count: int, touched: int, watch: Watch) -> int:
    """Adds a block's touched slots to the `count` in `changed_slots`, and returns the new count.

    It writes past the end, since a loop that stopped at the last slot would be mispredicted in most blocks.
    """
    first, all_last, total = watch.first_slot, watch.all_last_bytes, count + bit_count(touched)
    while True:
        touched = _list_lowest_slot(workspace, count, touched, first, all_last)
        touched = _list_lowest_slot(workspace, count + 1, touched, first, all_last)
        touched = _list_lowest_slot(workspace, count + 2, touched, first, all_last)
        touched = _list_lowest_slot(workspace, count + 3, touched, first, all_last)
        if not touched:
            return total
        count += _AT_ONCE


@kernel
def _find_changed_slots(workspace: Workspace, old: int, new: int, watches_at: int) -> int:
    """Fills `changed_slots`, and returns their number."""
    wiring = record_at(Wiring, workspace.wiring)
    watches = array_at(Watch, wiring.watches, watches_at + wiring.watch_count)
    offsets = array_at(np.int64, wiring.watch_offsets, wiring.watch_count)
    count = 0
    for block in array_at(np.int64, workspace.changed_blocks, _find_changed_blocks(workspace, old, new)):
        watch, offset = watches[watches_at + block], offsets[block]
        count = _list_slots(workspace, count, _touched_slots(changed_bytes(old + offset, new + offset), watch), watch)
    return count


@kernel
def list_changes(workspace: Workspace, new: int, seat: int, watch: int) -> int:
    """Fills the workspace's `gained` and `lost` with the rows by which a position differs from the seat's view.

    `watch` is a kind of move + 1, or 0 for the position that becomes the seat's view.
    """
    wiring = record_at(Wiring, workspace.wiring)
    players, old, first, count = wiring.players, workspace.seen[seat], seat * wiring.slot_count, 0
    slots = array_at(Slot, wiring.slots, players * wiring.slot_count)
    seen_rows = array_at(np.int16, workspace.seen_rows, len(slots))
    for place in range(_find_changed_slots(workspace, old, new, (watch * players + seat) * wiring.watch_count)):
        index = first + workspace.changed_slots[place]
        slot = slots[index]
        if slot.style == Style.MASK:
            now = _bits_of(slot, new)
            flipped = now ^ _bits_of(slot, old)
            while flipped:
                row, is_set = slot.first_row + lowest_bit(flipped), now >> lowest_bit(flipped) & 1
                workspace.gained[count], workspace.lost[count] = (row, NO_ROW) if is_set else (NO_ROW, row)
                count += 1
                flipped &= _wrapping_sum(flipped, -1)
        else:
            row = _row_of(slot, new, seat, players)
            workspace.gained[count], workspace.lost[count] = row, seen_rows[index]
            count += 1
            if watch == 0:
                seen_rows[index] = row
    workspace.work += 6 * workspace.counted_bytes // BLOCK + 14 * count
    return count


@kernel
def add_changes(workspace: Workspace, sums: Array, count: int) -> None:
    """Adds so many of the workspace's `gained` rows to the sums, and subtracts as many `lost` ones."""
    exchange_rows(sums, array_at(np.int16, workspace.table, 1), workspace.gained[:count], workspace.lost[:count])


@kernel
def _list_first_view(workspace: Workspace, view: int, seat: int) -> int:
    """Does what `list_changes` does, for a seat that has seen nothing yet."""
    wiring = record_at(Wiring, workspace.wiring)
    slots = array_at(Slot, wiring.slots, wiring.players * wiring.slot_count)
    seen_rows = array_at(np.int16, workspace.seen_rows, len(slots))
    for index in range(seat * wiring.slot_count, (seat + 1) * wiring.slot_count):
        seen_rows[index] = _row_of(slots[index], view, seat, wiring.players)
    count = list_rows(wiring, view, seat, workspace.gained)
    for place in range(count):
        workspace.lost[place] = NO_ROW
    return count


@kernel
def look(binding: Binding, state: int, rules: int, seat: int, stream: int) -> None:
    """Make the workspace's view and the seat's sums those of `state`, redealt first unless `stream` is 0."""
    workspace = record_at(Workspace, binding.workspace)
    wiring = record_at(Wiring, workspace.wiring)
    view, players = workspace.next_view, wiring.players
    copy_bytes(view, state, wiring.state_size)
    if stream:
        ask(wiring, Ask.REDEAL, view, rules, seat, stream)
    extras = record_at(Extras, view + wiring.extras_at)
    own, best, total = 0.0, -LARGEST_FLOAT, 0.0
    for other in range(players):
        # `standing` is the first field.
        ask(wiring, Ask.STANDING, view, rules, other, address_of(extras))
        if other == seat:
            own = extras.standing
        else:
            best, total = max(best, extras.standing), total + extras.standing
    extras.standing, extras.players, extras.seat, extras.character = own, players, seat, binding.character
    if players > 1:
        extras.lead, extras.edge = own - best, own - total / (players - 1)
    workspace.work += 100 * players + workspace.counted_bytes // (2 if stream else 16)

    # Only what has changed since the seat last looked is added, which gives exactly the sums of a fresh start.
    if workspace.primed[seat]:
        count = list_changes(workspace, view, seat, 0)
    else:
        count, workspace.primed[seat] = _list_first_view(workspace, view, seat), True
    add_changes(workspace, workspace.sums[seat], count)
    workspace.next_view = workspace.seen[seat]
    workspace.before = workspace.seen[seat] = view
