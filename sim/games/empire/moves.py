"""The kinds of move, and how a move is written as a number."""

from enum import IntEnum

from sim.games.empire.components import Rules
from sim.games.empire.state import MAX_CARD_ROWS, MAX_EXCHANGES, MAX_SEATS, State
from sim.interface.game import NO_CARD
from sim.language.kernels import kernel


class Action(IntEnum):
    DRAW = 0  # from the deck
    TAKE = 1  # `card` from one's own holder `target`
    STORE = 2  # `card` on one's own holder `target`
    PASS = 3
    ALLOW = 4  # let an attack through
    OBLITERATE = 5
    # The rest reveal `card`.
    BUILD = 6
    LEARN = 7
    ATTACK = 8  # the holder `target` of `rival`
    HUNT = 9  # the learned card `target` of `rival`
    BLOCK = 10
    COUNTER = 11  # against the holder `target` of `rival`


CARD_SHIFT, TARGET_SHIFT, _RIVAL_SHIFT, _PART = 6, 12, 18, 63
PAIR, FEW, SEVERAL = 2, 3, 4  # batch sizes for `_offer`
# A card may be built, learned, stored on or played against each holder, or played against each learned card.
MAX_MOVES = 2 + SEVERAL + MAX_CARD_ROWS * (2 + MAX_SEATS + MAX_EXCHANGES + (MAX_SEATS - 1) * MAX_CARD_ROWS)


@kernel
def move_of(action: int, card: int = 0, target: int = 0, rival: int = 0) -> int:
    return action | card << CARD_SHIFT | target << TARGET_SHIFT | rival << _RIVAL_SHIFT


@kernel
def action_of(move: int) -> int:
    return move & _PART


@kernel
def card_of(move: int) -> int:
    return move >> CARD_SHIFT & _PART


@kernel
def target_of(move: int) -> int:
    return move >> TARGET_SHIFT & _PART


@kernel
def rival_of(move: int) -> int:
    return move >> _RIVAL_SHIFT & _PART


@kernel
def move_kind(state: State, rules: Rules, move: int) -> int:
    return action_of(move)


@kernel
def move_card(state: State, rules: Rules, move: int) -> int:
    """A card that is only stored or taken back is not used: a blank one would do as well."""
    return card_of(move) if action_of(move) >= Action.BUILD else NO_CARD


KINDS = tuple(action.name.lower() for action in Action)
