"""Finds the components that a state declares, and sizes its seats and its ledger."""

import typing
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sim.kit.boards import sites as board_sites
from sim.kit.boards.board import Board
from sim.kit.boards.declaring import BoardPlan, Cell
from sim.kit.boards.sites import BoardSite
from sim.kit.parts import pieces, piles
from sim.kit.parts.knowledge import MAX_TOKENS, ROW_BITS, eyes_of, ledger_of
from sim.kit.parts.pieces import Dice, Limits, Spaces, Track
from sim.kit.parts.piles import Cards, SeenBy, Shape
from sim.kit.parts.series import series_of
from sim.kit.parts.state import KitState, Seat, Seats, take_places
from sim.kit.rows import Row, base_of, marker, rules_in, tables_in
from sim.language.records import Record
from sim.language.streams import Stream
from sim.language.writing import hints_of, note_of, written
from sim.support.errors import PlayError
from sim.support.names import spoken

_EYES = {
    SeenBy.EVERYONE: "state._ledger.everyone",
    SeenBy.OWNER: "eyes_of(seat)",
    SeenBy.OTHERS: "state._ledger.everyone ^ eyes_of(seat)",
    SeenBy.NOBODY: "0",
}


@dataclass(frozen=True)
class Site:
    """One declared field. `steps` lead to it from the state, or from a seat: field names, and lengths of lists."""

    steps: tuple[str | int, ...]
    owned: bool
    hint: Any
    note: Any

    def holds(self, kind: type) -> bool:
        base = base_of(self.hint)
        return isinstance(base, type) and issubclass(base, kind)

    @property
    def name(self) -> str:
        return ".".join(step for step in self.steps if isinstance(step, str))

    @property
    def field(self) -> str:
        """As `Game.hidden` names it."""
        return "seats.each." * self.owned + self.name

    @property
    def shape(self) -> Shape:
        return marker(self.hint, Shape)

    @property
    def seen_by(self) -> SeenBy:
        return self.note if isinstance(self.note, SeenBy) else self.shape.seen_by if self.shape else SeenBy.EVERYONE

    def source(self, seat: str = "seat") -> str:
        path = "".join(f".{s}" if isinstance(s, str) else f"[i{depth}]" for depth, s in enumerate(self.steps))
        return f"state.seats[{seat}]{path}" if self.owned else f"state{path}"

    def for_each(self, *lines: str, seats: bool = True) -> list[str]:
        """Source that runs the lines for each instance, which they name `{it}`."""
        loops = ["for seat in range(len(state.seats)):"] * (self.owned and seats)
        loops += [f"for i{depth} in range({step}):" for depth, step in enumerate(self.steps) if isinstance(step, int)]
        body = [" " * 4 * len(loops) + line.replace("{it}", self.source()) for line in lines]
        return [" " * 4 * depth + loop for depth, loop in enumerate(loops)] + body

    def instances(self, state: Any) -> list[tuple[str, int | None, Any]]:
        """Each with its name in words and its owner."""
        found: list[Any] = [("", p.seat, p) for p in state.seats] if self.owned else [("", None, state)]
        for step in self.steps:
            if isinstance(step, str):
                found = [(f"{name} {spoken(step)}".strip(), owner, getattr(it, step)) for name, owner, it in found]
            else:
                found = [(f"{name} {n + 1}", owner, it[n]) for name, owner, it in found for n in range(step)]
        return found


def _sites(cls: type, inherited: type, steps: tuple[str | int, ...], owned: bool) -> Iterator[Site]:
    for name in vars(cls).get("__annotations__", ()):
        if name != "seats" and (name in hints_of(inherited) or hasattr(inherited, name)):
            raise TypeError(f"{cls.__name__}.{name}: {inherited.__name__} uses that name; choose another")
    for name, hint in hints_of(cls).items():
        if name in hints_of(inherited):
            continue
        path: tuple[str | int, ...] = (*steps, name)
        if typing.get_origin(base_of(hint)) is list:
            path, hint = (*path, *marker(hint, tuple)), typing.get_args(base_of(hint))[0]
        site = Site(path, owned, hint, note_of(cls, name))
        if site.holds(Row) or site.holds(Seat):
            raise TypeError(f"{cls.__name__}.{name}: the state names a card or a seat by its number, so declare an int")
        if site.holds(Record) and not any(map(site.holds, (Cards, Dice, Track, Spaces, Board, Stream))):
            yield from _sites(base_of(hint), Record, path, owned)
        elif not site.holds(Stream):
            yield site


@dataclass(frozen=True)
class Layout:
    state: Any
    rules: Any
    player: type[Seat]
    tables: dict[str, type[Row]]
    sites: tuple[Site, ...]
    """The declared fields, apart from the boards."""
    boards: tuple[BoardSite, ...]
    unshown: tuple[str, ...] = ()
    """The names of the fields that only the code needs."""

    def shows(self, site: Site) -> bool:
        """Returns whether scenes and replays show a field. One whose name begins with an underscore is private."""
        return site.name not in self.unshown and not any(name.startswith("_") for name in site.name.split("."))

    def board_of(self, hint: type[Cell]) -> BoardSite:
        """Returns the board whose cells a move's field of this type names."""
        found = [site for site in self.boards if hint.board in ("", site.name) and not site.cell_table]
        if len(found) != 1:
            raise TypeError(
                'a Cell needs one grid or track. Of several, name one, as in Cell["board"]. '
                "On a map, a place or a link has the class of its table"
            )
        return found[0]

    def of(self, kind: type) -> list[Site]:
        return [site for site in self.sites if site.holds(kind)]

    def table_of(self, row: type[Row]) -> str:
        names = [name for name, found in self.tables.items() if found is row]
        if len(names) != 1:
            raise TypeError(f"the rules must have exactly one field that is Rows[{row.__name__}]")
        return names[0]


def lay_out(state: Any, rules: Any, players: range, unshown: Sequence[str] = ()) -> Layout:
    if not (isinstance(state, type) and issubclass(state, KitState)):
        raise TypeError("the state must be a subclass of KitState")
    if not (seats := marker(hints_of(state)["seats"], Seats)) or seats.player is Seat:
        raise TypeError(
            f"declare {state.__name__}.seats as Seats[Player], with a Player of your own; a state serves one game"
        )
    sites = (*_sites(state, KitState, (), False), *_sites(seats.player, Seat, (), True))
    boards = tuple(_board_at(site, rules) for site in sites if site.holds(Board))
    others = tuple(_with_defaults(site) for site in sites if not site.holds(Board))
    names = [site.name for site in others]
    if isinstance(unshown, str) or not set(unshown) <= set(names):
        raise TypeError(f"unshown= takes a list of fields; found {unshown!r}; allowed: {', '.join(names)}")
    layout = Layout(state, rules, seats.player, tables_in(rules), others, boards, tuple(unshown))
    for board in boards:
        holder = seats.player if board.owned else state
        holder.__annotations__ = holder.__annotations__ | {board.name: board.record(players)}
    for site in layout.sites:
        _check(site, layout)
    tokens = sum(row.max_cards for row in {site.shape.table for site in layout.of(Cards)})
    if tokens > MAX_TOKENS or any(row.max_rows > 1 << ROW_BITS for row in layout.tables.values()):
        raise TypeError(f"allowed: max_rows up to {1 << ROW_BITS}, and max_cards up to {MAX_TOKENS} in all")
    all_seats = series_of(seats.player, players[-1], "Seats")
    all_seats._constants = {"_size": players[0]} if len(players) == 1 else {}
    state.__annotations__ = state.__annotations__ | {"seats": all_seats, "_ledger": ledger_of(max(1, tokens))}
    state._pass_on = _passing(layout)  # type: ignore[attr-defined]
    return layout


def _board_at(site: Site, rules: Any) -> BoardSite:
    if len(site.steps) != 1:
        raise TypeError(f"{site.name}: a board is a field of the state or of a player, and not of a list or a record")
    if not isinstance(site.note, BoardPlan):
        raise TypeError(f"{site.name}: say which board it is, as in `{site.name}: Board = square_grid(7, 6)`")
    board = BoardSite(site.name, site.owned, site.note, rules)
    board.check()
    return board


def _with_defaults(site: Site) -> Site:
    return replace(site, note=pieces.limits()) if site.holds(Track) and site.note is None else site


def _check(site: Site, layout: Layout) -> None:
    if site.holds(Cards) and not site.shape or site.hint is Spaces:
        raise TypeError(f"{site.name}: name the table in brackets, as in Deck[Card] or Spaces[Space]")
    if site.holds(Cards) or site.holds(Spaces):
        layout.table_of(site.shape.table if site.shape else marker(site.hint, type))
    if not site.owned and site.seen_by in (SeenBy.OWNER, SeenBy.OTHERS):
        raise TypeError(f"{site.name} is seen by {site.seen_by.value}, so it must be a field of the Seat")
    if site.holds(Cards) or site.holds(Dice):
        allowed, fits = "a member of SeenBy", isinstance(site.note, SeenBy)
    elif site.holds(Track):
        allowed, fits = "limits(...)", isinstance(site.note, Limits)
    else:
        allowed = "a number's starting value; keep a secret in cards, dice or a sealed move"
        fits = isinstance(site.note, int | float) and (site.holds(int) or site.holds(float))
    if site.note is not None and not fits:
        raise TypeError(f"{site.name}: found {site.note!r} after the =; allowed: {allowed}")
    for end in vars(site.note).values() if site.holds(Track) else ():
        if isinstance(end, str) and end not in rules_in(layout.rules):
            raise TypeError(f"{site.name}: its limit {end!r} is no setting of {layout.rules.__name__}")


def _passing(layout: Layout) -> Any:
    """Hands move one seat at a time, and are looked at only where they end."""
    lines = []
    for number, site in enumerate(layout.sites):
        if site.owned and site.holds(Cards):
            passing = site.for_each(
                "for _ in range(steps):",
                "    for seat in range(1, len(state.seats)):",
                f"        swap({site.source('0')}, {{it}})",
                "for seat in range(len(state.seats)):",
                "    see_own(state._ledger, {it})",
                seats=False,
            )
            lines += [f"if site == {number}:", *(f"    {line}" for line in passing), "    return"]
    lines.append("raise PlayError('pass_on takes a pile that every player has, such as state.me.hand')")
    return written("pass_on(state, site, steps)", lines, swap=piles.swap, see_own=piles.see_own, PlayError=PlayError)


def takes_spent_cards(site: Site) -> bool:
    """Returns whether a card that comes to this pile from a hand has been spent: if it is shared, or holds discards."""
    return not site.owned or site.name.startswith(("discard", "trash"))


def _setting_up(site: Site, number: int, layout: Layout) -> list[str]:
    if site.holds(Cards):
        table = list(layout.tables).index(layout.table_of(site.shape.table))
        traits = f"{_EYES[site.seen_by]}, {site.shape.ordered}, {takes_spent_cards(site)}"
        return [f"set_up_pile({{it}}, {table}, {number}, {traits})"]
    if site.holds(Dice):
        return [f"{{it}}._eyes = {_EYES[site.seen_by]}"]
    if site.holds(Track):
        ends = (f"rules.{end}" if isinstance(end, str) else str(end) for end in vars(site.note).values())
        return [f"set_up_track({{it}}, {', '.join(ends)})"]
    if site.holds(Spaces):
        row = marker(site.hint, type)
        room = "row.room" if "room" in hints_of(row) else "1"
        rows = f"rules.{layout.table_of(row)}"
        return [f"{{it}}._size = len({rows})", f"for row in {rows}:", f"    {{it}}.room[row.index] = {room}"]
    return [] if site.note is None else [f"{{it}} = {site.note + 0}"]


def setup_of(layout: Layout, setup: Any) -> Any:
    lines = ["take_places(state, rules.players, characters)"]
    for number, site in enumerate(layout.sites):
        if steps := _setting_up(site, number, layout):
            lines += site.for_each(*steps)
    names = {"set_up_pile": piles.set_up, "set_up_track": pieces.set_up_track, "eyes_of": eyes_of}
    lines += [line for board in layout.boards for line in board.set_up_lines()]
    names |= board_sites.KERNELS
    lines.append("setup(state, rules)")
    return written("set_up(state, rules, characters)", lines, take_places=take_places, setup=setup, **names)
