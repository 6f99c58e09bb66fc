"""What an ability is made of: the words that a game supplies, and the record that its rules read.

`sim.rules.wording` turns text into the record and back.
"""

import functools
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import IntEnum
from typing import Annotated, Literal

from sim.language.kernels import kernel
from sim.language.records import Array, Int8, Int16, Record

MAX_CLAUSES = 4  # The effects that one ability has room for in the rules record.
MAX_SET = 4  # The counters in one set, of which the least counts.
MAX_NUMBER = 999  # The largest number that an ability may hold.
NONE = -1
NO_LIMIT = 9999  # The limit of an effect that has none. It is above any number in an ability.
STEP = "step"


@dataclass(frozen=True)
class Term:
    """A trigger, a target or a counter. `aliases` are other names for it."""

    words: str
    code: int
    about: str
    aliases: tuple[str, ...] = ()
    _: KW_ONLY
    phrases: tuple[str, ...] = ()
    """Longer ways to say it, in the patterns of `sim.rules.wording.patterns`."""
    stated: Literal["always", "optional", "never"] = "optional"
    """Whether a card must name this trigger even where it is the default, and whether we do."""
    after: tuple[int, ...] = ()
    """The triggers at which this counter has a value, if not all."""


@dataclass(frozen=True)
class EffectTerm(Term):
    """`triggers` and `targets` list the codes that it can go with; the first of each is the default."""

    triggers: tuple[int, ...] = (0,)
    targets: tuple[int, ...] = (0,)
    low: int = -20
    high: int = 20
    counted: bool = True
    """False refuses `per` and `if`, for an effect that the game reads as a plain number."""
    _: KW_ONLY
    owned: bool = True
    """It is something that one can gain, lose, raise or lower, as opposed to a deed."""
    optional: bool = False
    """The game leaves it to the player, so that a card can say `may` and cannot say `must`."""
    unit: str = ""
    """STEP for a track, which does not move by dollars."""
    reminders: tuple[str, ...] = ()
    """Patterns for what a card may add about this effect without changing it."""
    fleeting: bool = False
    """It wears off, so a sentence has to say when it happens or add a reminder. Else it would seem to last."""
    shown: str = ""
    """How we print it, if the amount does not go last: `draw # fewer`."""
    payable: bool = False
    """It can be a price, in a game that reads `Effect.deal`."""
    deferred: bool = False
    """It leaves the player a choice that is made after the whole ability, so no effect can be said to follow it."""
    personal: bool = False
    """It is a number or a track that each player has, so that it can be stolen or given."""
    bookkeeping: bool = False
    """It is a number that the game keeps for itself, such as the turns taken. Only the plain form can change it."""
    is_key_word: bool = False
    """Its name does not say what it does, so a card's text adds `about`."""


@dataclass(frozen=True)
class PileTerm:
    """A pile that text can name. `owned` says that each player has one."""

    words: str
    owned: bool
    ordered: bool
    seen_by_owner: bool
    seen_by_all: bool


@dataclass(frozen=True)
class CardWords:
    """What a game that plays `sim.rules.steps` lets text say about its cards. Codes are places in these lists."""

    piles: Sequence[PileTerm] = ()
    roles: Mapping[str, int] = field(default_factory=dict)
    """The pile that is the hand, the deck, the discards, the trash, the supply, the market or the cards in play."""
    names: Sequence[str] = ()
    kinds: Sequence[str] = ()
    kind_of_one: Sequence[str] = ()
    """The kinds whose only card has the kind's own name, so that the word has one meaning."""
    has_costs: bool = False
    is_on_a_card: bool = False
    """The text is printed on one of these cards, and so can say `this card`."""


@dataclass(frozen=True)
class Vocabulary:
    effects: Sequence[EffectTerm]
    triggers: Sequence[Term] = ()
    targets: Sequence[Term] = ()
    counters: Sequence[Term] = ()
    once_per_round: tuple[int, ...] = ()
    """The triggers that may be limited to `once per round`, for a game that reads `Effect.once`."""
    sets: bool = False
    """Allows `per set of A + B`, for a game that reads `Effect.others`."""
    _: KW_ONLY
    groups: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """Patterns that name several effects at once, such as `all skills`."""
    alternatives: tuple[int, ...] = ()
    """The effects that are each a way of their own to play a card, and so can be joined by `or`."""
    early_conditions: bool = False
    """Allows one condition to govern several effects, for a game that reads `Effect.asked_early`."""
    changes: Mapping[int, tuple[int, ...]] | None = None
    """The counters that each effect can change, where that is known. An effect that is left out changes none.

    A condition that no effect before it can change has the same answer whenever it is asked, so every game plays it.
    """
    cards: CardWords | None = None
    """Allows choices, targets and moving cards, for a game that plays `sim.rules.steps`."""

    @functools.cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()


class Deal(IntEnum):
    """A clause's part in a purchase: a run of prices, followed by a run of what they buy."""

    FREE = 0
    PRICE = 1
    BOUGHT = 2


class Effect(Record):
    trigger: Int8
    what: Int8
    target: Int8
    amount: Int16
    per: Int16  # a counter, or NONE
    each: Int16
    limit: Int16
    test: Int16  # a counter that must lie in low..high, or NONE
    low: Int16
    high: Int16
    once: bool
    asked_early: Int8  # the condition is asked this many clauses before its own
    deal: Int8  # a `Deal`
    other_count: Int8
    others: Annotated[Array, "i2", (MAX_SET - 1,)]  # with `per`, the counters of a set: the least of them counts


class Ability(Record):
    count: Int8
    effects: Annotated[list[Effect], (MAX_CLAUSES,)]


@kernel
def passes(effect: Effect, counted: int) -> bool:
    """Returns whether the condition holds, given the value of its counter `effect.test`."""
    return effect.low <= counted <= effect.high


@kernel
def scaled(effect: Effect, counted: int) -> int:
    """Returns the amount, given the value of the counter `effect.per`."""
    return max(-effect.limit, min(effect.limit, effect.amount * (counted // effect.each)))
