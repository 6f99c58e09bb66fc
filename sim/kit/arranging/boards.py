"""Boards: who owns a cell or a link, and which counters and pieces lie on it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sim.kit.arranging.ledger import Place, hide_among_themselves, remove_from_game
from sim.kit.arranging.parts import (
    Part,
    Position,
    Wish,
    about,
    comma_list,
    items_of,
    keyed,
    parts_in,
    seat_of,
    tree_of,
    whole,
)
from sim.kit.boards import pieces
from sim.kit.boards.board import Board
from sim.kit.boards.grids import MAX_SIDES
from sim.kit.boards.spots import NOBODY
from sim.kit.parts import piles
from sim.kit.parts.piles import Cards
from sim.support.capacities import Outgrown
from sim.support.errors import InputError, PlayError, fold, pick

_MOST_COUNTERS = 2**15 - 1
_LINKS = "links"
_COUNTERS = "counters"


@dataclass(frozen=True)
class _Spots:
    """The cells of a board, or the links of a map, with the names that a designer writes."""

    position: Position
    board: Any
    are_links: bool = False

    @property
    def record(self) -> Any:
        return self.board.links if self.are_links else self.board

    @property
    def noun(self) -> str:
        return "link" if self.are_links else "cell"

    def numbers(self) -> dict[str, int]:
        """Returns the number of each spot by its label. A board that grows gains labels as tiles are laid."""
        site, ruleset = type(self.board)._site, self.position.ruleset
        if self.are_links:
            return {name: link for link, name in enumerate(ruleset.names(site.plan.links))}
        return {site.label(self.board, ruleset, cell): cell for cell in range(len(self.board)) if cell in self.board}

    def named(self, written: Any) -> list[int]:
        numbers = self.numbers()
        return [numbers[pick(label, numbers, self.noun)] for label in items_of(written)]

    def labels(self, spots: Sequence[int]) -> str:
        return comma_list([label for label, spot in self.numbers().items() if spot in spots])

    def owned_by(self, seat: int) -> list[int]:
        return [spot for spot in self.numbers().values() if self.record.owner(spot) == seat]

    def seat_keys(self) -> dict[str, int]:
        return {f"seat{seat + 1}": seat for seat in range(self.position.rules.players)}

    def piece_names(self) -> list[str]:
        if not self.record._most_height:
            raise InputError("no pieces stand here. Give an owner or counters.")
        return self.position.ruleset.names(self.position.table_names()[self.record._table])

    def entries(self, written: Any) -> Iterator[tuple[str, Any]]:
        """Yields each key in its right spelling, with its value, in the order in which they are written."""
        keys = [*self.seat_keys(), _COUNTERS]
        if type(self.board)._site.plan.links and not self.are_links:
            keys.append(_LINKS)
        if not isinstance(written, Mapping) or not written:
            keyed(written, [*keys, *self.numbers()])
        seen = set()
        for spelt, value in written.items():
            [key] = keyed({spelt: value}, [*keys, *self.numbers()], self.noun)
            if key in seen:
                raise InputError(f"{key} is given twice.")
            seen.add(key)
            yield key, value

    def contents(self, written: Any) -> dict[str, Any]:
        """Returns what is written for one spot."""
        return keyed(written, ["owner", _COUNTERS, *self.seat_keys(), "pieces", "turn"])

    def counts(self, written: Any) -> dict[int, int]:
        """Returns a list of nobody's counters by spot."""
        spots = list(self.numbers().values())
        counts = [whole(count, 0, _MOST_COUNTERS) for count in items_of(written)]
        if len(counts) != len(spots):
            raise InputError(f"found {len(counts)} numbers; allowed: {len(spots)}, one for each in order.")
        return dict(zip(spots, counts, strict=True))

    def owner_of(self, written: Any) -> int:
        if isinstance(written, str) and fold(written) == "none":
            return NOBODY
        return seat_of(written, self.position.rules.players)


def arrange_boards(position: Position, wishes: Sequence[Wish]) -> None:
    for part, written in wishes:
        laid: list[Place] = []
        with about(part.key):
            _arrange(_Spots(position, part.value), written, laid)
        hide_among_themselves(position.state, laid)


def _arrange(spots: _Spots, written: Any, laid: list[Place]) -> None:
    record, seats, claimed = spots.record, spots.seat_keys(), set[int]()
    for key, value in spots.entries(written):
        with about(key):
            if key in seats:
                _give_all_spots(spots, seats[key], value, claimed)
            elif key == _COUNTERS:
                for spot, count in spots.counts(value).items():
                    record.neutral[spot] = count
            elif key == _LINKS:
                _arrange(_Spots(spots.position, spots.board, are_links=True), value, laid)
            else:
                _fill_spot(spots, spots.numbers()[key], spots.contents(value), laid)


def _give_all_spots(spots: _Spots, seat: int, written: Any, claimed: set[int]) -> None:
    """Makes the seat the owner of just these spots. `claimed` are those that the position has given to others."""
    named = spots.named(written)
    if twice := claimed.intersection(named):
        raise InputError(f"{spots.labels(list(twice))} cannot have two owners.")
    claimed.update(named)
    for spot in spots.owned_by(seat):
        if spot not in named:
            _set_owner(spots.record, spot, NOBODY)
    for spot in named:
        _set_owner(spots.record, spot, seat)


def _set_owner(record: Any, spot: int, seat: int) -> None:
    if record.piece_owner(spot) not in (NOBODY, seat):
        raise InputError("a spot belongs to the owner of its top piece, so give its pieces together with its owner.")
    record.claim(spot, seat)


def _fill_spot(spots: _Spots, spot: int, contents: Mapping[str, Any], laid: list[Place]) -> None:
    record = spots.record
    owner = spots.owner_of(contents["owner"]) if "owner" in contents else NOBODY
    if "pieces" in contents:
        _stack(spots, spot, contents, owner, laid)
    elif "turn" in contents:
        raise InputError("give the pieces together with their turn.")
    if "owner" in contents:
        _set_owner(record, spot, owner)
    if _COUNTERS in contents:
        record.neutral[spot] = whole(contents[_COUNTERS], 0, _MOST_COUNTERS)
    for key, seat in spots.seat_keys().items():
        if key in contents:
            record.counters[spot, seat] = whole(contents[key], 0, _MOST_COUNTERS)


def _stack(spots: _Spots, spot: int, contents: Mapping[str, Any], owner: int, laid: list[Place]) -> None:
    """Puts the named pieces on a spot. Those that stood there leave the game."""
    position, record, names = spots.position, spots.record, spots.piece_names()
    ledger = position.state._ledger
    turn = whole(contents.get("turn", 0), 0, MAX_SIDES - 1, "a turn")
    old_tokens = set(record._tokens[spot, : record.height(spot)].tolist())
    while record.height(spot):
        record._drop_top(spot)
    remove_from_game(position, old_tokens)
    try:
        for name in items_of(contents["pieces"]):
            piece = names.index(pick(name, names, "piece"))
            pieces.place(ledger, piece, _source_of(position, record._table, piece, owner), record, spot, owner, turn)
            laid.append((record, spot, record.height(spot) - 1))
    except Outgrown:
        raise
    except PlayError as error:
        raise InputError(f"{error}.") from None


def _source_of(position: Position, table: int, piece: int, owner: int) -> Any:
    """Returns the pile that a piece is taken from: a rival's last, and a face-down one first."""
    parts = [part for part in parts_in(tree_of(position, (Cards, Board))) if isinstance(part.value, Cards)]
    parts = [part for part in parts if part.value._table == table]
    if not parts:
        raise InputError("the game has no pile that such a piece could come from.")
    parts.sort(key=lambda part: (piece not in part.value, part.owner not in (None, owner), part.value._eyes != 0))
    pile = parts[0].value
    if piece not in pile:
        piles.add(position.state._ledger, piece, pile, 1)
    return pile


def compare_board(position: Position, part: Part, written: Any) -> Iterator[str]:
    return _compare(_Spots(position, part.value), written)


def _compare(spots: _Spots, written: Any) -> Iterator[str]:
    seats = spots.seat_keys()
    for key, value in spots.entries(written):
        with about(key):
            if key in seats:
                expected, found = spots.named(value), spots.owned_by(seats[key])
                if set(expected) != set(found):
                    yield f"expected {key} to own {spots.labels(expected)}, found {spots.labels(found)}"
            elif key == _COUNTERS:
                counts = spots.counts(value)
                found = [spots.record.count(spot) for spot in counts]
                if found != list(counts.values()):
                    yield f"expected the counters {comma_list(list(counts.values()))}, found {comma_list(found)}"
            elif key == _LINKS:
                yield from _compare(_Spots(spots.position, spots.board, are_links=True), value)
            else:
                for what, wanted, there in _on_spot(spots, spots.numbers()[key], spots.contents(value)):
                    if wanted != there:
                        yield f"expected {wanted} as the {what} of {key}, found {there}"


def _on_spot(spots: _Spots, spot: int, contents: Mapping[str, Any]) -> Iterator[tuple[str, object, object]]:
    """Yields, for each thing that is written of a spot, what it is, what is expected and what is there."""
    record = spots.record
    if "owner" in contents:
        yield "owner", _seat_name(spots.owner_of(contents["owner"])), _seat_name(record.owner(spot))
    if _COUNTERS in contents:
        yield "counters", whole(contents[_COUNTERS], 0, _MOST_COUNTERS), record.count(spot)
    for key, seat in spots.seat_keys().items():
        if key in contents:
            yield f"{key} counters", whole(contents[key], 0, _MOST_COUNTERS), record.count(spot, seat)
    if "pieces" in contents:
        names = spots.piece_names()
        expected = [pick(name, names, "piece") for name in items_of(contents["pieces"])]
        standing = [names[record.piece(spot, level)] for level in range(record.height(spot))]
        yield "pieces", comma_list(expected), comma_list(standing)
    if "turn" in contents:
        height = record.height(spot)
        turn = int(record.turns[spot, height - 1]) if height else "no piece"
        yield "turn", whole(contents["turn"], 0, MAX_SIDES - 1, "a turn"), turn


def _seat_name(seat: int) -> str:
    return "nobody" if seat == NOBODY else f"seat {seat + 1}"
