"""The parts of a state, by the names that a designer writes: `market`, `seat2.hand`, `rows.3`."""

import contextlib
import typing
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sim.kit.parts.state import KitState, Seat
from sim.kit.rows import base_of, tables_in
from sim.language.records import Record
from sim.language.streams import Stream
from sim.language.writing import hints_of
from sim.rules.ruleset import RuleSet
from sim.support.errors import InputError, fold, pick, quote

_LISTS_OF_SEATS = ("seats", "players")
_NO_PARTS = ("active", "over", "flow_frames")
_KEPT_BY_THE_KIT = ("seat", "character", "sealed")


@dataclass(frozen=True)
class Position:
    """A game's state, with the rules that give names to its cards."""

    state: Any
    rules: Any
    ruleset: RuleSet

    def table_names(self) -> list[str]:
        """Returns the kit's tables, in the order in which a pile numbers them."""
        return list(tables_in(type(self.rules)))


@dataclass(frozen=True, eq=False)
class Part:
    """One field of the state or of a seat, or one item in a list of components."""

    key: str
    hint: Any
    owner: int | None
    holder: Any
    """The record or the list that holds it."""
    slot: str | int

    @property
    def value(self) -> Any:
        return self.holder[self.slot] if isinstance(self.slot, int) else getattr(self.holder, self.slot)


Tree = dict[str, "Part | Tree"]
Wish = tuple[Part, Any]
"""A part, and what was written for it."""


def tree_of(position: Position, components: tuple[type, ...]) -> Tree:
    """Returns the parts by name. A record of one of the types `components` is one part; any other is opened."""
    tree = _fields(position.state, "", None, components, skipped=(*_NO_PARTS, *_seat_lists(position)))
    for name in _seat_lists(position):
        for seat in range(position.rules.players):
            player = getattr(position.state, name)[seat]
            skipped = _KEPT_BY_THE_KIT if isinstance(player, Seat) else ()
            tree[f"seat{seat + 1}"] = _fields(player, f"seat{seat + 1}.", seat, components, skipped)
    return tree


def _seat_lists(position: Position) -> list[str]:
    """Returns the name of the field that has a record for each seat, if there is one."""
    if isinstance(position.state, KitState):
        return ["seats"]
    lists = [name for name in _LISTS_OF_SEATS if isinstance(getattr(position.state, name, None), list)]
    return [name for name in lists if len(getattr(position.state, name)) >= position.rules.players][:1]


def _fields(
    record: Record, prefix: str, owner: int | None, components: tuple[type, ...], skipped: Sequence[str]
) -> Tree:
    def opened(part: Part) -> Part | Tree:
        if isinstance(part.value, list):
            hint = typing.get_args(base_of(part.hint))[0]
            places = range(len(part.value))
            return {str(n + 1): opened(Part(f"{part.key}.{n + 1}", hint, owner, part.value, n)) for n in places}
        if isinstance(part.value, Record) and not isinstance(part.value, components):
            return _fields(part.value, f"{part.key}.", owner, components, ())
        return part

    return {
        name: opened(Part(prefix + name, hint, owner, record, name))
        for name, hint in hints_of(type(record)).items()
        if not (name.startswith("_") or name in skipped or isinstance(getattr(record, name), Stream))
    }


def parts_in(tree: Tree) -> Iterator[Part]:
    for branch in tree.values():
        if isinstance(branch, Part):
            yield branch
        else:
            yield from parts_in(branch)


def wishes_in(tree: Tree, written: Any, other_keys: Sequence[str] = (), prefix: str = "") -> Iterator[Wish]:
    """Yields each part that `written` names, with its value. `other_keys` are suggested for a misspelt key too."""
    if isinstance(written, list | tuple) and "1" in tree:
        written = dict(enumerate(written, 1))
    with about(prefix.rstrip(".")):
        entries = keyed(written, [*tree, *other_keys])
    for name, value in entries.items():
        branch = tree[name]
        if isinstance(branch, Part):
            yield branch, value
        else:
            yield from wishes_in(branch, value, prefix=f"{prefix}{name}.")


def keyed(written: Any, known: Sequence[str], what: str = "key") -> dict[str, Any]:
    """Returns a table with its keys spelt as in `known`. Refuses an empty one, and an unknown or repeated key."""
    if not isinstance(written, Mapping) or not written:
        raise InputError(f"found {quote(written)}; allowed: a table with any of these: {', '.join(known[:24])}.")
    unspaced = {_unspaced(name): name for name in known}
    found: dict[str, Any] = {}
    for key, value in written.items():
        name = key if key in known else unspaced.get(_unspaced(key)) or pick(key, known, what)
        if name in found:
            raise InputError(f"{name} is given twice.")
        found[name] = value
    return found


def split_off(written: Mapping[str, Any], keys: Sequence[str]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Returns the entries that have one of these keys, and the others."""
    wanted = set(map(_unspaced, keys))
    special = {key: value for key, value in written.items() if _unspaced(key) in wanted}
    others = {key: value for key, value in written.items() if key not in special}
    return keyed(special, keys) if special else {}, others


def _unspaced(key: object) -> str:
    return fold(key).replace(" ", "")


@contextlib.contextmanager
def about(key: str) -> Iterator[None]:
    """Puts the key before the message of any InputError."""
    try:
        yield
    except InputError as error:
        if not key:
            raise
        raise InputError(f"{key}: {error}") from None


def whole(written: Any, low: int, high: int, what: str = "a whole number") -> int:
    if type(written) is not int or not low <= written <= high:
        raise InputError(f"found {quote(written)}; allowed: {what} from {low} to {high}.")
    return written


def seat_of(written: Any, players: int) -> int:
    """Returns the seat, counted from 0, that a designer has counted from 1."""
    return whole(written, 1, players, "a seat") - 1


def items_of(written: Any) -> list[Any]:
    """Returns a list as it is, and a single value as a list of one."""
    return list(written) if isinstance(written, list | tuple) else [written]


def comma_list(items: Sequence[object]) -> str:
    """Returns values as an example lists them, such as "6, 1", or "nothing"."""
    return ", ".join(map(str, items)) or "nothing"
