"""The words that abilities are written in."""

from enum import IntEnum
from typing import Any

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


def _term(words: str, code: int, about: str, high: int, *phrases: str, **more: Any) -> EffectTerm:
    fixed: dict[str, Any] = {"low": 1, "counted": False, "owned": False, "optional": True, "is_key_word": True}
    return EffectTerm(words, code, about, high=high, phrases=phrases, **fixed | more)


_EITHER_WAY = "(higher or lower|lower or higher|up or down|more or less)"
_HALVED = "(swap|exchange|trade|replace) (hand|it|them) (for|with) ([new] one [of] half size|half as many [card])"

CARD_WORDS = Vocabulary(
    effects=(
        _term(
            "malicious code",
            Code.MALICIOUS,
            "The target draws this many cards, unless a firewall stops it",
            MAX_ATTACK,
            "[make|force] @ [each] [must|to] draw # card [each]",
            "send # malicious code",
            aliases=("malicious", "attack"),
            targets=(Arrow.BOTH, Arrow.RIGHT, Arrow.LEFT),
            reminders=("unless [they|it] (firewall|(show|play|has) firewall|is stopped by firewall)",),
        ),
        _term(
            "alteration",
            Code.ALTERATION,
            "May be played under another card, which then complies as if it were this much higher or lower",
            MAX_NUMBER - 1,
            "[play [this [card]] under another card to] (alter|change|shift|raise or lower) (card|its|it|code) "
            f"[number|value] ([{_EITHER_WAY}] by [±] #|by # {_EITHER_WAY})",
            "[code] alteration ± #",
            aliases=("code alteration", "alter"),
        ),
        _term(
            "backdoor above",
            Code.BACKDOOR,
            "With more than this many cards in hand, may swap the hand for one of half the size",
            100,
            f"(if you (have|hold)|with) (more than #|at least #-1|#-1 or more) card [in hand] [you] [may] {_HALVED}",
            "backdoor [:] [(if you (have|hold)|with)] (more than #|#-1 or more) card [in hand]",
            aliases=("backdoor", "backdoor >"),
        ),
    ),
    targets=(
        Term(
            "both neighbours",
            Arrow.BOTH,
            "The players on either side",
            ("both",),
            phrases=("(both|each) [of] [your] neighbours", "each neighbour", "your neighbours"),
        ),
        *(
            Term(
                f"{side} neighbour",
                arrow,
                about,
                (side,),
                phrases=(f"[the|your] (player|neighbour) (on|to) (your|the) {side}", f"your {side} [hand] neighbour"),
            )
            for side, arrow, about in (
                ("right", Arrow.RIGHT, "The next seat"),
                ("left", Arrow.LEFT, "The previous seat"),
            )
        ),
    ),
)

SKILL_WORDS = Vocabulary(
    effects=(
        _term(
            "immune to malicious code",
            Power.IMMUNE,
            "Never draws for malicious code, and so never firewalls",
            1,
            "(is immune to|ignore [all]|is (not affected|unaffected) by|never draw [card] for) malicious code [card]",
            "malicious code (do not affect|has no effect on|never affect) you",
        ),
        _term(
            "discard",
            Power.DISCARD,
            "May discard up to this many cards",
            10,
            "discard up to # card [from hand]",
            triggers=(Trigger.RIVAL_ACCESS, Trigger.FIREWALL),
            counted=True,
        ),
        _term(
            "malicious code times",
            Power.ATTACK_FACTOR,
            "Victims draw this many times the cards",
            MAX_FACTOR,
            "((victim of|player hit by) malicious code|malicious code make (victim|player)) draw * [as many] card",
            "malicious code [card] (is|count) * [as strong]",
        ),
        _term(
            "alteration leeway",
            Power.LEEWAY,
            "An alteration may be this much larger or smaller",
            MAX_NUMBER,
            f"[code] alteration (may|can) be [up to] # ({_EITHER_WAY}|larger or smaller)",
        ),
        _term(
            "draw only",
            Power.BACKDOOR_DRAW,
            "May draw this many cards instead of half",
            20,
            "draw (only|just) # [new] card [instead of half [hand]]",
            "draw # [new] card instead of half [hand]",
            triggers=(Trigger.BACKDOOR,),
        ),
        _term(
            "play again",
            Power.PLAY_AGAIN,
            "Stays the active player",
            1,
            "(take (another|extra) turn|go again|stay active player)",
            triggers=(Trigger.MASTER_CODE,),
        ),
        _term(
            "draw fewer",
            Power.DRAW_FEWER,
            "May take a new hand this much smaller",
            20,
            "draw # (fewer card|card (fewer|less)) [for new hand]",
            "new hand is # card smaller",
            triggers=(Trigger.ACCESS,),
            shown="draw # fewer",
        ),
        _term(
            "access for a set of",
            Power.SET,
            "May give up a hand with this many of a number for access",
            20,
            "if you (have|hold) # card of same number [you] [may] [give up hand to] (gain|take) access [card]",
        ),
        _term(
            "see neighbours' hands",
            Power.SEE_NEIGHBOURS,
            "Always sees the hands on either side",
            1,
            "[always] (see|look at) ([both] [of] neighbour hand|hand of [both] [of] neighbour) [at any time]",
        ),
    ),
    triggers=(
        Term("always", Trigger.ALWAYS, "A standing ability; the word may be left out", stated="never"),
        Term(
            "on firewall",
            Trigger.FIREWALL,
            "After the first pair shown against a malicious code",
            phrases=("(use|show|play|raise) firewall [against malicious code]",),
        ),
        Term(
            "on rival access",
            Trigger.RIVAL_ACCESS,
            "When another player gets an access card",
            phrases=("rival (gain|take|win) access [card]",),
            stated="always",
        ),
        Term(
            "on access",
            Trigger.ACCESS,
            "When the player gets an access card",
            phrases=("(gain|take|win) access [card]",),
        ),
        Term("on backdoor", Trigger.BACKDOOR, "When the player uses a backdoor", phrases=("(use|play) backdoor",)),
        Term("on master code", Trigger.MASTER_CODE, "When the player plays one", phrases=("(use|play) master code",)),
    ),
    changes={},
    counters=(
        Term("cards in hand", Counter.CARDS_IN_HAND, "The size of the player's hand", ("cards",)),
        Term("access cards", Counter.ACCESS_CARDS, "The player's access cards"),
    ),
)
