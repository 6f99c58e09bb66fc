"""Piles of cards: what a designer may write of one, and where the cards of an arrangement come from."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sim.kit.arranging.ledger import replace_cards
from sim.kit.arranging.parts import Part, Position, Wish, about, comma_list, items_of, keyed, parts_in, tree_of, whole
from sim.kit.parts.piles import Cards
from sim.support.errors import InputError, pick

_GIVEN_KEYS = ("top", "includes", "size")
_EXPECTED_KEYS = (*_GIVEN_KEYS, "excludes")


def compare_cards(position: Position, part: Part, written: Any) -> Iterator[str]:
    pile, names = part.value, _names(position, part)
    held = [names[card] for card in pile]
    found = comma_list(held)
    if not isinstance(written, Mapping):
        expected = _cards_named(written, names)
        if Counter(expected) != Counter(held):
            yield f"expected {comma_list(expected)}, found {found}"
        return
    entries = _entries(part, written, _EXPECTED_KEYS)
    if "size" in entries and whole(entries["size"], 0, len(pile._cards)) != len(held):
        yield f"expected a size of {entries['size']}, found {len(held)}"
    top, includes, excludes = (_cards_named(entries.get(key, []), names) for key in ("top", "includes", "excludes"))
    if (on_top := held[::-1][: len(top)]) != top:
        yield f"expected {comma_list(top)} on top, found {comma_list(on_top)}"
    if Counter(includes) - Counter(held):
        yield f"expected it to include {comma_list(includes)}, found {found}"
    if unwanted := [name for name in excludes if name in held]:
        yield f"expected no {' or '.join(unwanted)}, found {found}"


def _names(position: Position, part: Part) -> list[str]:
    return position.ruleset.names(position.table_names()[part.value._table])


def _cards_named(written: Any, names: Sequence[str]) -> list[str]:
    return [pick(name, names, "card") for name in items_of(written)]


def _entries(part: Part, written: Mapping[str, Any], keys: Sequence[str]) -> dict[str, Any]:
    entries = keyed(written, keys)
    if "top" in entries and not part.value._ordered:
        raise InputError("a hand or a bag has no top. Give all its cards as a list, or some with includes.")
    if empty := [key for key, value in entries.items() if not items_of(value)]:
        raise InputError(f"{empty[0]} names no card. For an empty pile, write {part.key} = [].")
    return entries


@dataclass(eq=False)
class _Draft:
    """A pile while it is being arranged. Cards are listed from the bottom up."""

    part: Part
    rest: list[int]
    """The cards that nobody has asked for, which lie beneath the named ones."""
    named: list[int] = field(default_factory=list)
    size: int | None = None
    is_given: bool = False

    @property
    def cards(self) -> list[int]:
        return self.rest + self.named

    @property
    def is_face_down(self) -> bool:
        return bool(self.part.value._eyes == 0)


def arrange_cards(position: Position, wishes: Sequence[Wish]) -> None:
    piles = [part for part in parts_in(tree_of(position, (Cards,))) if isinstance(part.value, Cards)]
    written = {part.key: value for part, value in wishes}
    for table in dict.fromkeys(part.value._table for part, _ in wishes):
        drafts = [_Draft(part, list(part.value)) for part in piles if part.value._table == table]
        for draft in drafts:
            if draft.part.key in written:
                with about(draft.part.key):
                    _read_wish(position, draft, written[draft.part.key])
        _Dealer(drafts, position.state._ledger.everyone).deal()
        changed = [draft for draft in drafts if draft.is_given or draft.cards != list(draft.part.value)]
        replace_cards(position, [(draft.part.value, draft.cards) for draft in changed])


def _read_wish(position: Position, draft: _Draft, written: Any) -> None:
    pile, names, key = draft.part.value, _names(position, draft.part), draft.part.key
    if isinstance(written, Mapping):
        entries = _entries(draft.part, written, _GIVEN_KEYS)
        named = _cards_named(entries.get("includes", []), names) + _cards_named(entries.get("top", []), names)[::-1]
        if "size" in entries:
            draft.size = whole(entries["size"], len(named), len(pile._cards), "a size")
    else:
        named = _cards_named(written, names)
        draft.size = len(named)
        if pile._ordered and pile._eyes != position.state._ledger.everyone and len(set(named)) > 1:
            raise InputError(
                f"a list does not say which card is on top. Write {key}.top = [...] with the top card first, "
                f"and {key}.size = {len(named)} if nothing lies beneath."
            )
    draft.named, draft.is_given = [names.index(name) for name in named], True


class _Dealer:
    """Moves the cards of one table between drafts, so that no card is made while a copy lies anywhere."""

    def __init__(self, drafts: Sequence[_Draft], everyone: int) -> None:
        self._drafts, self._everyone = drafts, everyone
        self._sizes_before = {draft: len(draft.rest) for draft in drafts}
        self._spare: list[tuple[int | None, int]] = []
        """The cards that had to make room, each with the seat that held it."""

    def deal(self) -> None:
        missing = {draft: self._keep_named(draft) for draft in self._drafts}
        for draft in self._drafts:
            while draft.size is not None and len(draft.cards) > draft.size:
                self._spare.append((draft.part.owner, draft.rest.pop(0)))
        for draft, cards in missing.items():
            for card in cards:
                self._fetch(card, draft.part.owner)
        for draft in self._drafts:
            self._fill(draft)
        for owner, card in self._spare:
            if stock := self._stock(owner):
                stock.rest.insert(0, card)

    def _keep_named(self, draft: _Draft) -> list[int]:
        """Sets aside the named cards that the pile holds already, and returns the others."""
        missing = []
        for card in draft.named:
            if card in draft.rest:
                draft.rest.remove(card)
            else:
                missing.append(card)
        return missing

    def _fetch(self, card: int, owner: int | None) -> None:
        """Takes a copy away from where it is least missed. If there is none, the named card is a new one."""
        if spare := [entry for entry in self._spare if entry[1] == card]:
            self._spare.remove(min(spare, key=lambda entry: entry[0] != owner))
        elif sources := [draft for draft in self._drafts if card in draft.rest]:
            min(sources, key=lambda draft: self._reluctance(draft, owner)).rest.remove(card)

    def _reluctance(self, source: _Draft, owner: int | None) -> tuple[bool, ...]:
        """Ranks the piles to take from: a rival's last, and face-down ones before hands and face-up ones."""
        is_rivals = source.part.owner not in (None, owner)
        return is_rivals, self._is_face_up(source), not source.is_face_down, source.part.owner != owner

    def _is_face_up(self, draft: _Draft) -> bool:
        return bool(draft.part.value._eyes == self._everyone)

    def _stock(self, owner: int | None) -> _Draft | None:
        """Returns the draw pile: the seat's fullest face-down pile, or else the table's, unless its size is given."""
        face_down = [draft for draft in self._drafts if draft.is_face_down]
        mine = [draft for draft in face_down if draft.part.owner == owner]
        shared = [draft for draft in face_down if draft.part.owner is None]
        stock = max(mine or shared, key=self._sizes_before.__getitem__, default=None)
        return stock if stock and stock.size is None and (self._sizes_before[stock] or stock.named) else None

    def _fill(self, draft: _Draft) -> None:
        """Brings a pile up to its given size. One that lost a card to the arrangement gets another, if one is free."""
        stock = self._stock(draft.part.owner)
        if draft is stock:
            return
        size = self._sizes_before[draft] if draft.size is None else draft.size
        # A face-up supply would become another one if it were filled up with the cards of a hand.
        takes_spare = draft.size is not None or not self._is_face_up(draft)
        while len(draft.cards) < size:
            if self._spare and takes_spare:
                draft.rest.insert(0, self._spare.pop()[1])
            elif stock and stock.rest:
                draft.rest.insert(0, stock.rest.pop(0))
            elif draft.size is None:
                return
            else:
                raise InputError(f"{draft.part.key}: too few cards are free to make up {size}. Name its cards.")
