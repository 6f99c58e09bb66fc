"""Turns a rule set into the rules record."""

from sim.games.mining_war.components import CardRules, Deck, Rules
from sim.games.mining_war.ruleset.tables import (
    FIGHTER,
    RESOURCE,
    SPEEDS,
    DeckList,
    deck_lists,
    held_cards,
    played_cards,
    possible_bonuses,
)
from sim.games.mining_war.ruleset.vocabulary import ENEMY_SLOTS, OWN_SLOTS, Target, Trigger, What
from sim.games.mining_war.ruleset.worth import bonus_worth, card_worth, pool_damage
from sim.games.mining_war.state import (
    FIREWALL_CARD,
    FIRST_BONUS_CARD,
    FIRST_TABLE_CARD,
    MAX_COST,
    MAX_RANGE,
    NEUTRINO_CARD,
    POOL_CARD,
)
from sim.rules.effects import Ability
from sim.rules.ruleset import Row, RuleSet


def build_rules(ruleset: RuleSet, players: int) -> Rules:
    rules = Rules()
    ruleset.copy_settings(rules)
    rules.firewalls = ruleset["firewalls" if players == 2 else "multiplayer_firewalls"]
    _build_base_cards(ruleset, rules)
    _build_bonuses(ruleset, rules)
    numbers = {row["name"]: number for number, row in enumerate(held_cards(ruleset), FIRST_TABLE_CARD)}
    for listed, row in enumerate(played_cards(ruleset)):
        card = rules.cards[numbers[row["name"]]]
        card.listed = listed
        _build_card(card, row, ruleset.ability("cards", row), rules.cards[POOL_CARD].range)
    for deck, deck_list in zip(rules.decks, deck_lists(ruleset).values(), strict=False):
        _build_deck(deck, deck_list, numbers, rules)
    return rules


def _build_base_cards(ruleset: RuleSet, rules: Rules) -> None:
    for number, name in ((POOL_CARD, "pool"), (FIREWALL_CARD, "firewall"), (NEUTRINO_CARD, "neutrino")):
        card = rules.cards[number]
        card.health = ruleset[f"{name}_health"]
        card.fragile = number == NEUTRINO_CARD or not ruleset["bases_heal"]
        card.damage = ruleset["base_damage"] if ruleset["base_combat"] == "retaliate" else 0
        # Nothing outranges the longest range, so an attacker lands exactly one blow.
        card.range = MAX_RANGE if ruleset["base_combat"] == "one hit" else ruleset["base_range"]


def _build_bonuses(ruleset: RuleSet, rules: Rules) -> None:
    possible = possible_bonuses(ruleset)
    rules.bonus_count = len(possible)
    rules.bonuses[: len(possible)] = possible
    for index in possible:
        bonus = rules.cards[FIRST_BONUS_CARD + index]
        _give_ability(bonus, ruleset.ability("bonuses", ruleset.tables["bonuses"][index]))
        bonus.worth = bonus_worth(bonus)
        rules.bonus_worth += bonus.worth / len(possible)


def _give_ability(card: CardRules, ability: Ability) -> None:
    effects = ability.effects[: ability.count]
    whats, triggers = {effect.what for effect in effects}, {effect.trigger for effect in effects}
    card.ability = ability
    card.fragile, card.building = What.FRAGILE in whats, What.BUILDING in whats
    card.multi, card.hack = What.MULTI in whats, What.HACK in whats
    card.acts_when_played, card.acts_each_turn = Trigger.PLAYED in triggers, Trigger.EACH_TURN in triggers


def _build_card(card: CardRules, row: Row, ability: Ability, base_range: int) -> None:
    card.cost, card.health, card.damage, card.range = row["cost"], row["health"], row["damage"], row["range"]
    card.speed = SPEEDS.index(row["speed"])
    _give_ability(card, ability)
    card.siege = 0 if card.building else card.damage * (1 + max(0, card.range - base_range))
    card.worth = card_worth(card)


def _outward_look(row: Row) -> tuple[int, str, str]:
    """What opponents learn of a card that is deployed face down. As a sort key it puts the dearest first."""
    return -row["cost"], row["type"], row["speed"]


def _build_deck(deck: Deck, deck_list: DeckList, numbers: dict[str, int], rules: Rules) -> None:
    # The name breaks ties so that the order of the rows changes no game.
    kinds = sorted(deck_list, key=lambda entry: (_outward_look(entry[0]), entry[0]["name"]))
    looks = [_outward_look(row) for row, _ in kinds]
    for kind, (row, count) in enumerate(kinds):
        deck.card[kind] = numbers[row["name"]]
        deck.contents[deck.size : deck.size + count] = kind
        deck.size += count
        deck.pool_damage += count * pool_damage(rules.cards[deck.card[kind]])
        deck.affordable[row["cost"] : MAX_COST + 1] |= 1 << kind
        deck.lookalikes[kind] = sum(1 << other for other, look in enumerate(looks) if look == looks[kind])
        if row["type"] == RESOURCE:
            deck.resources |= 1 << kind
        elif row["type"] == FIGHTER:
            deck.fighters |= 1 << kind
        else:
            _add_spell(deck, kind, rules.cards[deck.card[kind]])


def _add_spell(deck: Deck, kind: int, spell: CardRules) -> None:
    deck.spells |= 1 << kind
    if pool_damage(spell):
        deck.burn |= 1 << kind
    target = max(effect.target for effect in spell.ability.effects)
    if target < Target.ANY_ENEMY:
        deck.unaimed |= 1 << kind
    else:
        deck.aims[kind] = ENEMY_SLOTS[target] | OWN_SLOTS[target]
        deck.at_opponents |= bool(ENEMY_SLOTS[target]) << kind
