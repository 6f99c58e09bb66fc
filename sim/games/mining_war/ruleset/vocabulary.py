"""The words in which cards and Neutrino bonuses are written."""

from enum import IntEnum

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


# For each target: the player's own slots that it covers, the others' slots, and its meaning.
_TARGETS = {
    Target.YOU: (0, 0, "The card's owner"),
    Target.OWN_POOL: (POOL, 0, "Your Mining Pool"),
    Target.ENEMY_POOLS: (0, POOL, "Every opponent's Mining Pool"),
    Target.ALL_POOLS: (POOL, POOL, "Every Mining Pool, yours too"),
    Target.ALL_OWN_FIGHTERS: (FIGHTERS, 0, "Each of your revealed fighters"),
    Target.ALL_ENEMY_FIGHTERS: (0, FIGHTERS, "Each revealed fighter of every opponent"),
    Target.ALL_FIGHTERS: (FIGHTERS, FIGHTERS, "Each revealed fighter, yours too"),
    Target.ANY_ENEMY: (0, POOL | FIREWALLS | FIGHTERS | NEUTRINO, "Spells: one opposing card, or the Neutrino"),
    Target.ENEMY_FIGHTER: (0, FIGHTERS, "Spells: one opposing fighter"),
    Target.ENEMY_BASE: (0, POOL | FIREWALLS, "Spells: one opposing Mining Pool or Firewall"),
    Target.ENEMY_FIREWALL: (0, FIREWALLS, "Spells: one opposing Firewall"),
    Target.OWN_FIGHTER: (FIGHTERS, 0, "Spells: one of your fighters"),
    Target.OWN_CARD: (POOL | FIREWALLS | FIGHTERS, 0, "Spells: your Mining Pool, or one of your Firewalls or fighters"),
}
OWN_SLOTS = np.array([_TARGETS[target][0] for target in Target], np.int64)
ENEMY_SLOTS = np.array([_TARGETS[target][1] for target in Target], np.int64)

_GROUPS = (Target.ALL_ENEMY_FIGHTERS, Target.ALL_FIGHTERS)
_POOLS = (Target.ENEMY_POOLS, Target.ALL_POOLS, Target.OWN_POOL)


def _words(member: IntEnum) -> str:
    return member.name.lower().replace("_", " ")


def _effect(what: What, about: str, targets: tuple[Target, ...] = (Target.YOU,), high: int = 99) -> EffectTerm:
    triggers = (Trigger.PLAYED, Trigger.EACH_TURN)
    return EffectTerm(_words(what), what, about, triggers=triggers, targets=targets, low=1, high=high)


def _keyword(what: What, about: str) -> EffectTerm:
    return EffectTerm(_words(what), what, about, triggers=(Trigger.ALWAYS,), low=1, high=1, counted=False)


VOCABULARY = Vocabulary(
    effects=(
        _effect(
            What.DAMAGE,
            "Deals damage, whatever protects the target",
            (Target.ANY_ENEMY, Target.ENEMY_FIGHTER, Target.ENEMY_BASE, Target.ENEMY_FIREWALL, *_GROUPS, *_POOLS),
        ),
        _effect(What.DESTROY, "Destroys the target", (Target.ENEMY_FIGHTER, Target.ENEMY_FIREWALL, *_GROUPS), high=1),
        _effect(What.REPAIR, "Restores health, up to the printed value", (Target.OWN_POOL, Target.OWN_CARD)),
        _effect(What.BOOST, "Adds to damage until the turn ends", (Target.OWN_FIGHTER, Target.ALL_OWN_FIGHTERS)),
        _effect(What.DRAW, "Draws cards, as far as the deck lasts", high=20),
        _effect(What.MINE, "Gives extra resources for this turn", high=20),
        _effect(What.FIREWALL, f"Adds new Firewalls, up to {MAX_FIREWALLS} in play", high=MAX_FIREWALLS),
        _keyword(What.FRAGILE, "Fighters: does not heal at the end of a turn"),
        _keyword(What.BUILDING, "Fighters: cannot attack, but hits back"),
        _keyword(What.MULTI, "Fighters: may attack with double damage, and is then sacrificed as the turn ends"),
        _keyword(What.HACK, "Fighters: when revealed, may borrow an opponent's resource for the turn"),
    ),
    triggers=(
        Term("played", Trigger.PLAYED, "When the spell is cast, the fighter revealed or the bonus won", ("revealed",)),
        Term("each turn", Trigger.EACH_TURN, "Fighters and bonuses: after the draw in each of the owner's turns"),
        Term("always", Trigger.ALWAYS, "The four keywords; it need not be written"),
    ),
    targets=tuple(Term(_words(target), target, about) for target, (_, _, about) in _TARGETS.items()),
    counters=(
        Term("own fighters", Counter.OWN_FIGHTERS, "Your revealed fighters, buildings included", ("fighters",)),
        Term("enemy fighters", Counter.ENEMY_FIGHTERS, "The revealed fighters of all opponents"),
        Term("firewalls", Counter.FIREWALLS, "Your Firewalls"),
        Term("resources", Counter.RESOURCES, "The resource cards that you have laid", ("bitcoins",)),
        Term("cards in hand", Counter.CARDS_IN_HAND, "The cards in your hand", ("card in hand",)),
    ),
)
