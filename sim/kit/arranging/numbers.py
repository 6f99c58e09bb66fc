"""Numbers, flags, named values, seats and arrays."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from sim.interface.game import NO_CARD
from sim.kit.arranging.parts import Part, Position, Wish, about, comma_list, items_of, keyed, seat_of
from sim.kit.parts.state import KitState, SeatNumber
from sim.kit.rows import base_of, enum_of, members_of
from sim.support.errors import InputError, pick, quote

NONE = "none"
_NO_SEAT = -1
_LARGEST = 2**63 - 1


def arrange_numbers(position: Position, wishes: Sequence[Wish]) -> None:
    for part, written in wishes:
        with about(part.key):
            setattr(part.holder, str(part.slot), _number_for(position, part, written))


def compare_number(position: Position, part: Part, written: Any) -> Iterator[str]:
    if not is_same(part.value, _number_for(position, part, written)):
        expected = yes_or_no(written) if isinstance(written, bool) else written
        yield f"expected {expected}, found {_in_words(position, part, written)}"


def is_same(found: float, expected: float) -> bool:
    """Returns whether two numbers are equal, allowing for the rounding of fractions."""
    return math.isclose(found, expected, abs_tol=1e-9) if isinstance(found, float) else bool(found == expected)


def yes_or_no(flag: object) -> str:
    return "true" if flag else "false"


def flag_of(written: Any) -> bool:
    if not isinstance(written, bool):
        raise InputError(f"found {quote(written)}; allowed: true or false.")
    return written


def number_of(written: Any, *, fractions: bool) -> float:
    if type(written) is int and abs(written) <= _LARGEST:
        return written
    if fractions and isinstance(written, float) and math.isfinite(written):
        return written
    raise InputError(f"found {quote(written)}; allowed: {'a number' if fractions else 'a whole number'}.")


def _number_for(position: Position, part: Part, written: Any) -> float:
    kind = base_of(part.hint)
    if kind is bool:
        return flag_of(written)
    if kind is SeatNumber:
        return _NO_SEAT if written == NONE else seat_of(written, position.rules.players)
    if enum := enum_of(kind):
        members = members_of(enum)
        return members[pick(written, members, "value")]
    if kind is int and isinstance(written, str) and isinstance(position.state, KitState):
        return _card_named(position, written)[1]
    return number_of(written, fractions=kind is float)


def _card_named(position: Position, name: str) -> tuple[list[str], int]:
    """Returns the rows of the table that has this name, and the row's number. The kit notes a card in an `int`."""
    tables = [position.ruleset.names(table) for table in position.table_names()]
    name = pick(name, [*(row for rows in tables for row in rows), NONE], "card")
    holding = [rows for rows in tables if name in rows]
    if len(holding) > 1:
        raise InputError(f"{quote(name)} is in several tables, so it does not say which number is meant.")
    return (holding[0], holding[0].index(name)) if holding else ([], NO_CARD)


def _in_words(position: Position, part: Part, written: Any) -> str:
    """Returns the part's value in the form in which it was expected."""
    kind, value = base_of(part.hint), part.value
    if kind is bool:
        return yes_or_no(value)
    if kind is SeatNumber:
        return str(value + 1) if value >= 0 else NONE
    if enum := enum_of(kind):
        return next((name for name, member in members_of(enum).items() if member == value), str(value))
    if isinstance(written, str):
        rows = _card_named(position, written)[0]
        return NONE if value == NO_CARD else dict(enumerate(rows)).get(value, str(value))
    return str(value)


def arrange_arrays(position: Position, wishes: Sequence[Wish]) -> None:
    for part, written in wishes:
        with about(part.key):
            if _is_turn_order(part):
                for seat in _turn_order(position, written):
                    position.state.go_last(seat)
            else:
                for place, number in _places(part.value, written):
                    part.value[place] = number


def compare_array(position: Position, part: Part, written: Any) -> Iterator[str]:
    if _is_turn_order(part):
        order = part.value[: position.rules.players]
        if order.tolist() != _turn_order(position, written):
            yield f"expected {comma_list(written)}, found {comma_list((order + 1).tolist())}"
        return
    for place, number in _places(part.value, written):
        if not is_same(found := part.value[place].item(), number):
            yield f"expected {number} at place {'.'.join(str(index + 1) for index in place)}, found {found}"


def _is_turn_order(part: Part) -> bool:
    return isinstance(part.holder, KitState) and part.slot == "turn_order"


def _turn_order(position: Position, written: Any) -> list[int]:
    seats = [seat_of(seat, position.rules.players) for seat in items_of(written)]
    if sorted(seats) != list(range(position.rules.players)):
        raise InputError(f"found {quote(written)}; allowed: a list of all the seats, each once.")
    return seats


def _places(array: Any, written: Any) -> Iterator[tuple[tuple[int, ...], float]]:
    """Yields the indexes and numbers of a list, which fills an array from the front, or of a table by place."""
    if np.ndim(array) == 0:
        yield (), number_of(int(written) if isinstance(written, bool) else written, fractions=array.dtype.kind == "f")
        return
    if isinstance(written, Mapping):
        by_place = keyed(written, [str(place + 1) for place in range(len(array))], "place")
        items = [(int(place) - 1, item) for place, item in by_place.items()]
    elif isinstance(written, list | tuple) and 0 < len(written) <= len(array):
        items = list(enumerate(written))
    else:
        raise InputError(f"found {quote(written)}; allowed: a list of 1 to {len(array)} items, or a table by place.")
    for index, item in items:
        for inner, number in _places(array[index], item):
            yield (index, *inner), number
