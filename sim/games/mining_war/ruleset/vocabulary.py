"""The words in which cards and Neutrino bonuses are written."""

from enum import IntEnum
from typing import Any

import numpy as np

from sim.games.mining_war.state import FIGHTERS, FIREWALLS, MAX_FIREWALLS, NEUTRINO, POOL
from sim.rules.effects import EffectTerm, Term, Vocabulary


class Trigger(IntEnum):
    PLAYED = 0
    EACH_TURN = 1
    ALWAYS = 2


class What(IntEnum):
    DAMAGE = 0
    DESTROY = 1
    REPAIR = 2
    BOOST = 3
    DRAW = 4
    MINE = 5
    FIREWALL = 6
    FRAGILE = 7
    BUILDING = 8
    MULTI = 9
    HACK = 10


class Target(IntEnum):
    """From ANY_ENEMY on, the player picks one card."""

    YOU = 0
    OWN_POOL = 1
    ENEMY_POOLS = 2
    ALL_POOLS = 3
    ALL_OWN_FIGHTERS = 4
    ALL_ENEMY_FIGHTERS = 5
    ALL_FIGHTERS = 6
    ANY_ENEMY = 7
    ENEMY_FIGHTER = 8
    ENEMY_BASE = 9
    ENEMY_FIREWALL = 10
    OWN_FIGHTER = 11
    OWN_CARD = 12


class Counter(IntEnum):
    OWN_FIGHTERS = 0
    ENEMY_FIGHTERS = 1
    FIREWALLS = 2
    RESOURCES = 3
    CARDS_IN_HAND = 4


_ONE = "(a|one|any|target|a target)"  # How a card names one target.
_ALL = "(all [of] [the]|each [of] [the])"  # How it names all of them.
_POOL = "[mining] pool"
# For each target: the player's own slots that it covers, the others' slots, and how a card says it.
_TARGETS = {
    Target.YOU: (0, 0, "yourself"),
    Target.OWN_POOL: (POOL, 0, f"your [own] {_POOL}"),
    Target.ENEMY_POOLS: (0, POOL, f"({_ALL} rival [mining] (pool|pools)|{_ALL} rivals [mining] pools)"),
    Target.ALL_POOLS: (POOL, POOL, f"{_ALL} [player] [mining] (pool|pools) [, including (yours|your own)]"),
    Target.ALL_OWN_FIGHTERS: (FIGHTERS, 0, f"([{_ALL}] your [own] fighters|{_ALL} (fighter|fighters) you control)"),
    Target.ALL_ENEMY_FIGHTERS: (0, FIGHTERS, f"{_ALL} [your] (rival|rivals) (fighter|fighters)"),
    Target.ALL_FIGHTERS: (FIGHTERS, FIGHTERS, f"{_ALL} (fighter|fighters) [in play] [, including (yours|your own)]"),
    Target.ANY_ENEMY: (0, POOL | FIREWALLS | FIGHTERS | NEUTRINO, f"({_ONE} rival (card|target)|any target)"),
    Target.ENEMY_FIGHTER: (0, FIGHTERS, f"{_ONE} rival fighter [of your choice]"),
    Target.ENEMY_BASE: (0, POOL | FIREWALLS, f"{_ONE} rival ({_POOL} or firewall|firewall or {_POOL})"),
    Target.ENEMY_FIREWALL: (0, FIREWALLS, f"{_ONE} rival firewall [of your choice]"),
    Target.OWN_FIGHTER: (FIGHTERS, 0, f"(one of your [own] fighters|{_ONE} (friendly fighter|fighter you control))"),
    Target.OWN_CARD: (POOL | FIREWALLS | FIGHTERS, 0, f"([any] one of your [own] cards|{_ONE} card you control)"),
}
_ABOUT_TARGETS = (
    "The card's owner",
    "Your Mining Pool",
    "Every opponent's Mining Pool",
    "Every Mining Pool, yours too",
    "Each of your revealed fighters",
    "Each revealed fighter of every opponent",
    "Each revealed fighter, yours too",
    "Spells: one opposing card, or the Neutrino",
    "Spells: one opposing fighter",
    "Spells: one opposing Mining Pool or Firewall",
    "Spells: one opposing Firewall",
    "Spells: one of your fighters",
    "Spells: your Mining Pool, or one of your Firewalls or fighters",
)
OWN_SLOTS = np.array([_TARGETS[target][0] for target in Target], np.int64)
ENEMY_SLOTS = np.array([_TARGETS[target][1] for target in Target], np.int64)

_GROUPS = (Target.ALL_ENEMY_FIGHTERS, Target.ALL_FIGHTERS)
_POOLS = (Target.ENEMY_POOLS, Target.ALL_POOLS, Target.OWN_POOL)


def _words(member: IntEnum) -> str:
    return member.name.lower().replace("_", " ")


def _effect(what: What, about: str, phrase: str, *targets: Target, high: int = 99, **more: Any) -> EffectTerm:
    moments, aims = (Trigger.PLAYED, Trigger.EACH_TURN), targets or (Target.YOU,)
    more["is_key_word"] = what in (What.BOOST, What.MINE, What.FIREWALL)
    return EffectTerm(_words(what), what, about, (), moments, aims, 1, high, phrases=(phrase,), owned=False, **more)


def _keyword(what: What, about: str, phrase: str, optional: bool = False) -> EffectTerm:
    said: dict[str, Any] = {"phrases": (f"[this fighter] ({phrase}|(is|has) {_words(what)})",), "optional": optional}
    return EffectTerm(
        _words(what), what, about, (), (Trigger.ALWAYS,), (0,), 1, 1, False, owned=False, is_key_word=True, **said
    )


_THIS = "this [fighter|spell|bonus]"
_THIS_TURN = "([for] (this|that) turn [only]|until [end of] turn [end])"
_SINGLES = (Target.ANY_ENEMY, Target.ENEMY_FIGHTER, Target.ENEMY_BASE, Target.ENEMY_FIREWALL)

VOCABULARY = Vocabulary(
    effects=(
        _effect(
            What.DAMAGE,
            "Deals damage, whatever protects the target",
            "(@ (take|suffer) # damage|hit @ for # [damage]|this (fighter|spell) deal # damage)",
            *_SINGLES,
            *_GROUPS,
            *_POOLS,
        ),
        _effect(
            What.DESTROY,
            "Destroys the target",
            "(destroy (@|it)|@ is destroyed)",
            Target.ENEMY_FIGHTER,
            Target.ENEMY_FIREWALL,
            *_GROUPS,
            high=1,
        ),
        _effect(
            What.REPAIR,
            "Restores health, up to the printed value",
            "((restore|heal|repair) (# [health|damage] [(to|on|from|of) @]|@ (by|for) # [health])"
            "|@ (regain|recover|heal) # [health])",
            Target.OWN_POOL,
            Target.OWN_CARD,
        ),
        _effect(
            What.BOOST,
            "Adds to damage until the turn ends",
            "((@ [each]|it) (gain|deal) # damage|give @ # damage|boost @ by # [damage])",
            Target.OWN_FIGHTER,
            Target.ALL_OWN_FIGHTERS,
            reminders=(_THIS_TURN,),
            fleeting=True,
        ),
        _effect(What.DRAW, "Draws cards, as far as the deck lasts", "draw # card", high=20),
        _effect(
            What.MINE,
            "Gives extra resources for this turn",
            "(gain|mine|add|have) # (resource|bitcoin)",
            high=20,
            reminders=(f"[to spend] {_THIS_TURN}",),
            fleeting=True,
        ),
        _effect(
            What.FIREWALL,
            f"Adds new Firewalls, up to {MAX_FIREWALLS} in play",
            "((gain|add|build|create|raise) # [new] firewall|put # [new] firewall into play)",
            high=MAX_FIREWALLS,
        ),
        _keyword(
            What.FRAGILE,
            "The fighter does not heal at the end of a turn",
            "(do not|never) heal [at end of [each] turn]",
        ),
        _keyword(
            What.BUILDING,
            "The fighter cannot attack, but hits back",
            "can not attack [but [it] [still] (hit|strike) back]",
        ),
        _keyword(
            What.MULTI,
            "The fighter may attack with double damage, and is then sacrificed as the turn ends",
            "may attack (with|for) double damage [and|but] [is] [then] (sacrificed|sacrifice it) [at end of turn]",
            optional=True,
        ),
        _keyword(
            What.HACK,
            "When revealed, the fighter may borrow an opponent's resource for the turn",
            "[when [this fighter is] revealed] [you] [may] borrow [one of] rival resource [for] [this] turn",
            optional=True,
        ),
    ),
    triggers=(
        Term(
            "played",
            Trigger.PLAYED,
            "When the spell is cast, the fighter revealed or the bonus won",
            ("revealed",),
            phrases=(f"({_THIS} is (revealed|cast|played|won)|(reveal|cast|play|win) {_THIS})",),
        ),
        Term(
            "each turn",
            Trigger.EACH_TURN,
            "Fighters and bonuses: after the draw in each of the owner's turns",
            phrases=("each [of] turn after [you] draw",),
        ),
        Term("always", Trigger.ALWAYS, "The four keywords; it need not be written", stated="never"),
    ),
    targets=tuple(
        Term(_words(target), target, _ABOUT_TARGETS[target], phrases=(_TARGETS[target][2],)) for target in Target
    ),
    counters=(
        Term("own fighters", Counter.OWN_FIGHTERS, "Your revealed fighters, buildings included", ("fighters",)),
        Term("enemy fighters", Counter.ENEMY_FIGHTERS, "The revealed fighters of all opponents"),
        Term("firewalls", Counter.FIREWALLS, "Your Firewalls"),
        Term("resources", Counter.RESOURCES, "The resource cards that you have laid", ("bitcoins", "resource cards")),
        Term("cards in hand", Counter.CARDS_IN_HAND, "The cards in your hand"),
    ),
    early_conditions=True,
    changes={
        What.DAMAGE: tuple(Counter),
        What.DESTROY: tuple(Counter),
        What.DRAW: (Counter.CARDS_IN_HAND,),
        What.FIREWALL: (Counter.FIREWALLS,),
    },
)
