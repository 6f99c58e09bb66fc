"""The kinds of move, and how a move is written as a number."""

from enum import IntEnum

from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.state import MAX_COLUMNS, MAX_TRUST, ROWS, State
from sim.interface.game import NO_CARD
from sim.language.kernels import kernel

MAX_MOVES = 7 + MAX_TRUST + 2 * ROWS * MAX_COLUMNS


class Kind(IntEnum):
    REST = 0
    BUY_BITCOIN = 1
    SELL_BITCOIN = 2
    BUY_GOLD = 3
    SELL_GOLD = 4
    BUY_INVESTMENT = 5
    SELL_INVESTMENT = 6
    LEARN = 7
    BUY_MACHINE = 8
    AMOUNT = 9
    PAY_CASH = 10
    PAY_BITCOIN = 11
    BITCOIN_TRUST = 12  # these four are in the order of `Lesson`
    GOLD_TRUST = 13
    INVESTMENT_TRUST = 14
    GLOBAL_TRUST = 15
    FORCED_SALE = 16


_KIND_BITS = 5
_SLOT_BITS = 4


@kernel
def move_of(kind: int, detail: int, slot: int = 0) -> int:
    """A move is a `Kind`, a detail (a card's row in its table, or a number of tokens) and a bought card's slot."""
    return kind + (slot << _KIND_BITS) + (detail << (_KIND_BITS + _SLOT_BITS))


@kernel
def kind_of(move: int) -> int:
    return move & ((1 << _KIND_BITS) - 1)


@kernel
def detail_of(move: int) -> int:
    return move >> (_KIND_BITS + _SLOT_BITS)


@kernel
def slot_of(move: int) -> int:
    return (move >> _KIND_BITS) & ((1 << _SLOT_BITS) - 1)


KINDS = tuple(kind.name.lower().replace("_", "-") for kind in Kind)


@kernel
def move_kind(state: State, rules: Rules, move: int) -> int:
    return kind_of(move)


@kernel
def move_card(state: State, rules: Rules, move: int) -> int:
    """Only buying counts as using a card."""
    if kind_of(move) == Kind.BUY_INVESTMENT:
        return detail_of(move)
    return rules.investment_count + detail_of(move) if kind_of(move) == Kind.LEARN else NO_CARD
