"""The words that abilities are written in."""

from enum import IntEnum

from sim.games.hackers.state import MAX_NUMBER
from sim.rules.effects import EffectTerm, Term, Vocabulary


class Trigger(IntEnum):
    ALWAYS = 0
    FIREWALL = 1
    RIVAL_ACCESS = 2
    ACCESS = 3
    BACKDOOR = 4
    MASTER_CODE = 5


class Counter(IntEnum):
    CARDS_IN_HAND = 0
    ACCESS_CARDS = 1


MAX_ATTACK = 20
MAX_FACTOR = 10


class Code(IntEnum):
    """The effects of coded cards."""

    MALICIOUS = 0
    ALTERATION = 1
    BACKDOOR = 2


class Arrow(IntEnum):
    NONE = 0
    BOTH = 1
    RIGHT = 2
    LEFT = 3


class Power(IntEnum):
    """The effects of skills."""

    IMMUNE = 0
    DISCARD = 1
    ATTACK_FACTOR = 2
    LEEWAY = 3
    BACKDOOR_DRAW = 4
    PLAY_AGAIN = 5
    DRAW_FEWER = 6
    SET = 7
    SEE_NEIGHBOURS = 8


def _power(words: str, code: Power, about: str, high: int = 1, trigger: Trigger = Trigger.ALWAYS) -> EffectTerm:
    return EffectTerm(words, code, about, triggers=(trigger,), low=1, high=high, counted=False)


CARD_WORDS = Vocabulary(
    effects=(
        EffectTerm(
            "malicious code",
            Code.MALICIOUS,
            "The target draws this many cards, unless a firewall stops it",
            aliases=("malicious", "attack"),
            targets=(Arrow.BOTH, Arrow.RIGHT, Arrow.LEFT),
            low=1,
            high=MAX_ATTACK,
            counted=False,
        ),
        EffectTerm(
            "alteration",
            Code.ALTERATION,
            "May be played under another card, which then complies as if it were this much higher or lower",
            aliases=("code alteration", "alter"),
            low=1,
            high=MAX_NUMBER - 1,
            counted=False,
        ),
        EffectTerm(
            "backdoor above",
            Code.BACKDOOR,
            "With more than this many cards in hand, may swap the hand for one of half the size",
            aliases=("backdoor", "backdoor >"),
            low=1,
            high=100,
            counted=False,
        ),
    ),
    targets=(
        Term("both neighbours", Arrow.BOTH, "The players on either side", ("both", "both neighbors")),
        Term("right neighbour", Arrow.RIGHT, "The next seat", ("right", "right neighbor")),
        Term("left neighbour", Arrow.LEFT, "The previous seat", ("left", "left neighbor")),
    ),
)

SKILL_WORDS = Vocabulary(
    effects=(
        _power("immune to malicious code", Power.IMMUNE, "Never draws for malicious code, and so never firewalls"),
        EffectTerm(
            "discard",
            Power.DISCARD,
            "May discard up to this many cards",
            triggers=(Trigger.RIVAL_ACCESS, Trigger.FIREWALL),
            low=1,
            high=10,
        ),
        _power("malicious code times", Power.ATTACK_FACTOR, "Victims draw this many times the cards", MAX_FACTOR),
        _power("alteration leeway", Power.LEEWAY, "An alteration may be this much larger or smaller", MAX_NUMBER),
        _power("draw only", Power.BACKDOOR_DRAW, "May draw this many cards instead of half", 20, Trigger.BACKDOOR),
        _power("play again", Power.PLAY_AGAIN, "Stays the active player", 1, Trigger.MASTER_CODE),
        _power("draw fewer", Power.DRAW_FEWER, "May take a new hand this much smaller", 20, Trigger.ACCESS),
        _power("access for a set of", Power.SET, "May give up a hand with this many of a number for access", 20),
        _power("see neighbours' hands", Power.SEE_NEIGHBOURS, "Always sees the hands on either side"),
    ),
    triggers=(
        Term("always", Trigger.ALWAYS, "A standing ability; the word may be left out"),
        Term("on firewall", Trigger.FIREWALL, "After the first pair shown against a malicious code"),
        Term("on rival access", Trigger.RIVAL_ACCESS, "When another player gets an access card"),
        Term("on access", Trigger.ACCESS, "When the player gets an access card"),
        Term("on backdoor", Trigger.BACKDOOR, "When the player uses a backdoor"),
        Term("on master code", Trigger.MASTER_CODE, "When the player plays a master code"),
    ),
    counters=(
        Term("cards in hand", Counter.CARDS_IN_HAND, "The size of the player's hand", ("card in hand", "cards")),
        Term("access cards", Counter.ACCESS_CARDS, "The player's access cards"),
    ),
)
