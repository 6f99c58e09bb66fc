"""Gives piles new cards, and keeps the record of who knows what true.

Nobody watches an arrangement. Afterwards a seat knows the cards in its sight, and of the other cards in the changed
piles only which they are, all taken together. What it knew of cards that had nothing to do with those piles stays.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from sim.interface.game import NO_CARD
from sim.kit.arranging.parts import Position, parts_in, tree_of
from sim.kit.boards.board import Board
from sim.kit.boards.maps import Map
from sim.kit.boards.pieces import eyes_on
from sim.kit.parts import knowledge, piles
from sim.kit.parts.knowledge import LANE, eyes_of, label
from sim.kit.parts.piles import Cards
from sim.support.capacities import Outgrown
from sim.support.errors import InputError, PlayError

Place = tuple[Any, int, int]
"""Where a piece stands: the cells or links of a board, the spot, and the level in its stack."""


def replace_cards(position: Position, contents: Sequence[tuple[Any, Sequence[int]]]) -> None:
    """Gives each pile in `contents`, all of one table, the listed cards from the bottom up."""
    state = position.state
    ledger, changed = state._ledger, [pile for pile, _ in contents]
    old_tokens = {token for pile in changed for token in _tokens(pile)}
    forgotten = [_forget(ledger, old_tokens, seat) - old_tokens for seat in range(len(state.seats))]
    for pile in changed:
        pile.size, pile.top = 0, NO_CARD
        pile.copies[:], pile._cards[:], pile._tokens[:] = 0, 0, 0
    renumbered = remove_from_game(position, old_tokens)
    try:
        for pile, cards in contents:
            for card in cards:
                piles.add(ledger, card, pile, 1)
    except Outgrown:
        raise
    except PlayError as error:
        raise InputError(f"{error}.") from None
    for seat, tokens in enumerate(forgotten):
        unseen = [token for pile in changed if not pile._eyes & eyes_of(seat) for token in _tokens(pile)]
        unseen += [renumbered[token] for token in sorted(tokens)]
        knowledge.mix(ledger, np.array(unseen, np.int64), eyes_of(seat))


def hide_among_themselves(state: Any, places: Sequence[Place]) -> None:
    """Makes each seat unable to tell apart those of these pieces that it does not see."""
    for seat in range(len(state.seats)):
        unseen = [
            spots._tokens[spot, level]
            for spots, spot, level in places
            if not eyes_on(state._ledger, spots, spots.piece_owners[spot, level]) & eyes_of(seat)
        ]
        knowledge.mix(state._ledger, np.array(unseen, np.int64), eyes_of(seat))


def _tokens(pile: Any) -> list[int]:
    return list(pile._tokens[: pile.size].tolist())


def _forget(ledger: Any, tokens: set[int], seat: int) -> set[int]:
    """Clears the seat's labels of these tokens, and of all that a shared label links to them. Returns them all."""
    lane = LANE * seat
    labels = [[label(word, lane) for word in words[: ledger.size].tolist()] for words in (ledger.pools, ledger.groups)]
    linked, count = set(tokens), 0
    while len(linked) > count:
        count = len(linked)
        for by_token in labels:
            shared = {by_token[token] for token in linked} - {0}
            linked |= {token for token, found in enumerate(by_token) if found in shared}
    for words in (ledger.pools, ledger.groups):
        for token in linked:
            words[token] ^= label(words[token], lane) << lane
    return linked


def remove_from_game(position: Position, removed: set[int]) -> dict[int, int]:
    """Closes the gaps that these tokens leave in the ledger. Returns the new number of each other token."""
    ledger = position.state._ledger
    kept = [token for token in range(ledger.size) if token not in removed]
    renumbered = {token: number for number, token in enumerate(kept)}
    for words in (ledger.faces, ledger.pools, ledger.groups):
        words[: len(kept)] = words[kept]
        words[len(kept) :] = 0
    ledger.size = len(kept)
    for tokens in _tokens_in_play(position):
        tokens[:] = [renumbered[token] for token in tokens.tolist()]
    return renumbered


def _tokens_in_play(position: Position) -> Iterator[Any]:
    """Yields, as an array that can be written to, the tokens of each pile and of each stack on a board."""
    for part in parts_in(tree_of(position, (Cards, Board))):
        if isinstance(part.value, Cards):
            yield part.value._tokens[: part.value.size]
        elif isinstance(part.value, Board):
            board: Any = part.value
            for spots in (board, board.links) if isinstance(board, Map) else (board,):
                for spot in range(len(spots)):
                    if spots.height(spot):
                        yield spots._tokens[spot, : spots.height(spot)]
