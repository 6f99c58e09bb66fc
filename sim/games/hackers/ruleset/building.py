"""Fills the rules record from a rule set that has no problems."""

from dataclasses import dataclass

from sim.games.hackers.components import Card, Rules, Skill
from sim.games.hackers.ruleset.vocabulary import MAX_ATTACK, Arrow, Code, Power, Trigger
from sim.games.hackers.state import ANY_CARD, MASTER, MAX_DECK, MAX_NUMBER, MIN_SEATS, NO_SKILL
from sim.language.kernels import copy_record, has
from sim.rules.effects import Ability, Effect
from sim.rules.ruleset import Row, RuleSet


@dataclass(frozen=True)
class Printed:
    """What is printed on a card, and how many such cards there are."""

    name: str
    number: int
    sign: int
    copies: int
    effects: tuple[Effect, ...] = ()

    def is_met_by(self, value: int) -> bool:
        return (value - self.number) * self.sign > 0


def clauses(ability: Ability) -> tuple[Effect, ...]:
    return tuple(ability.effects[: ability.count])


def coded_rows(ruleset: RuleSet) -> list[Row]:
    return [] if ruleset["mode"] == "basic" else ruleset.tables["coded"]


def skill_rows(ruleset: RuleSet) -> list[Row]:
    return ruleset.tables["characters"] if ruleset["mode"] == "expert" else []


def skill_pool(ruleset: RuleSet, players: int) -> list[int]:
    return [position for position, row in enumerate(skill_rows(ruleset)) if players >= row["min_players"]]


def has_draft(ruleset: RuleSet) -> bool:
    return ruleset["draft"] and ruleset["mode"] == "expert"


def printed_cards(ruleset: RuleSet) -> list[Printed]:
    """In the order of `Rules.cards`: the master code, the plain cards, the coded cards."""
    if Printed not in ruleset.memo:
        ruleset.memo[Printed] = _read_cards(ruleset)
    return ruleset.memo[Printed]


def _read_cards(ruleset: RuleSet) -> list[Printed]:
    plain = {}
    for row in ruleset.tables["cards"]:
        copies = row["copies"] - sum(coded["copies"] for coded in coded_rows(ruleset) if coded["face"] == row["name"])
        plain[row["name"]] = Printed(row["name"], row["number"], 1 if row["sign"] == "+" else -1, copies)
    cards = [Printed("master code", 0, 0, ruleset["master_codes"]), *plain.values()]
    for row in coded_rows(ruleset):
        face = plain[row["face"]]
        effects = clauses(ruleset.ability("coded", row))
        cards.append(Printed(row["name"], face.number, face.sign, row["copies"], effects))
    return cards


def build_rules(ruleset: RuleSet, players: int) -> Rules:
    rules = Rules()
    ruleset.copy_settings(rules)
    rules.players = players
    rules.draft = has_draft(ruleset)
    rules.offer_size = ruleset["skills_offered"][players - MIN_SEATS]
    rules.pair_cancels_all = ruleset["firewall_cancels"] == "whole draw"
    rules.backdoor_needs_pile = ruleset["backdoor_threshold"] == "pile"
    rules.master_expert_leads = ruleset["master_expert"] == "leads"
    for seat in range(players):
        rules.right_of[seat], rules.left_of[seat] = (seat + 1) % players, (seat - 1) % players
    _fill_draws(rules, ruleset)
    _fill_deck(rules, ruleset)
    rules.skill_pool = sum(1 << position for position in skill_pool(ruleset, players))
    for skill, row in zip(rules.skills, skill_rows(ruleset), strict=False):
        _fill_skill(skill, ruleset, row)
    unskilled = rules.skills[NO_SKILL]
    unskilled.attack_factor = 1
    unskilled.new_hand = unskilled.short_hand = ruleset["new_hand"]
    return rules


def _divided(cards: int, divisor: int, rounds_up: bool) -> int:
    return -(-cards // divisor) if rounds_up else cards // divisor


def _fill_draws(rules: Rules, ruleset: RuleSet) -> None:
    for size in range(1, MAX_DECK + 1):
        rules.penalty[size] = _divided(size, ruleset["hack_divisor"], True)
        counted = size if ruleset["backdoor_counts_itself"] else size - 1
        rules.backdoor_draw[size] = max(
            1, _divided(counted, ruleset["backdoor_divisor"], ruleset["backdoor_rounds_up"])
        )


def _fill_deck(rules: Rules, ruleset: RuleSet) -> None:
    printed = printed_cards(ruleset)
    deck = [position for position, card in enumerate(printed) for _ in range(card.copies)]
    rules.deck[: len(deck)] = deck
    rules.deck_size, rules.card_count = len(deck), len(printed)
    rules.first_coded = len(printed) - len(coded_rows(ruleset))
    rules.cards[ANY_CARD].answered_by = (1 << len(printed)) - 1
    for position, (card, face) in enumerate(zip(rules.cards, printed, strict=False)):
        card.number, card.sign = face.number, face.sign
        card.floor, card.ceiling = (face.number, MAX_NUMBER) if face.sign > 0 else (0, max(0, face.number - 1))
        rules.of_number[face.number] += face.copies
        for effect in face.effects:
            _add_code(card, effect)
        for seat in range(rules.players):
            card.next_seat[seat] = (seat + face.sign * face.number) % rules.players
        _relate(rules, position, printed)
        misses = sum(not has(card.answered_by, other) for other in deck) / len(deck)
        card.sharpness = misses * misses * misses * misses
        _fill_altered_answers(rules, position, printed, range(ruleset["lowest_value"], ruleset["highest_value"] + 1))
        bit = 1 << position
        rules.plus_cards |= bit * (face.sign > 0)
        rules.returning |= bit * (position != MASTER and face.number % rules.players == 0)
        rules.malicious |= bit * (card.attack_right + card.attack_left > 0)
        rules.alterations |= bit * (card.alteration > 0)
        rules.backdoors |= bit * (card.backdoor > 0)
    rules.lowest_backdoor = min((card.backdoor for card in rules.cards if card.backdoor), default=0)
    rules.eventful = rules.malicious | 1 << MASTER


def _add_code(card: Card, effect: Effect) -> None:
    if effect.what == Code.ALTERATION:
        card.alteration = effect.amount
    elif effect.what == Code.BACKDOOR:
        card.backdoor = effect.amount
    else:
        card.attack_right = min(MAX_ATTACK, card.attack_right + effect.amount * (effect.target != Arrow.LEFT))
        card.attack_left = min(MAX_ATTACK, card.attack_left + effect.amount * (effect.target != Arrow.RIGHT))


def _relate(rules: Rules, position: int, printed: list[Printed]) -> None:
    card, face = rules.cards[position], printed[position]
    for place, other in enumerate(printed):
        bit = 1 << place
        card.answered_by |= bit * (place == MASTER or face.is_met_by(other.number))
        card.same_number |= bit * (other.number == face.number)
        card.twins |= bit * (other.number == face.number and other.sign != face.sign)
        card.meets |= bit * (place != MASTER and (position == MASTER or other.is_met_by(face.number)))


def _fill_altered_answers(rules: Rules, requirement: int, printed: list[Printed], values: range) -> None:
    wanted = {value for value in values if printed[requirement].is_met_by(value)}
    by_number = dict.fromkeys(range(1, MAX_NUMBER + 1), 0)
    for place, card in enumerate(printed):
        if place != MASTER:
            by_number[card.number] |= 1 << place
    for amount in range(1, MAX_NUMBER):
        rules.altered_answers[requirement, amount] = sum(
            cards for number, cards in by_number.items() if number + amount in wanted or number - amount in wanted
        )


def _fill_skill(skill: Skill, ruleset: RuleSet, row: Row) -> None:
    effects = clauses(ruleset.ability("characters", row))
    amounts = {effect.what: effect.amount for effect in effects}
    skill.immune = Power.IMMUNE in amounts
    skill.plays_again = Power.PLAY_AGAIN in amounts
    skill.sees_neighbours = Power.SEE_NEIGHBOURS in amounts and ruleset["information_sees_hands"]
    skill.attack_factor = amounts.get(Power.ATTACK_FACTOR, 1)
    skill.leeway = amounts.get(Power.LEEWAY, 0)
    skill.backdoor_draw = amounts.get(Power.BACKDOOR_DRAW, 0)
    skill.set_size = amounts.get(Power.SET, 0)
    skill.extra_first_hand = row["extra_first_hand"]
    skill.new_hand = max(1, ruleset["new_hand"] + row["extra_new_hand"])
    skill.short_hand = max(1, skill.new_hand - amounts.get(Power.DRAW_FEWER, 0))
    for effect in effects:
        if effect.what == Power.DISCARD:
            copy_record(skill.discards.effects[skill.discards.count], effect)
            skill.discards.count += 1
            skill.firewall_discards += effect.amount * (effect.trigger == Trigger.FIREWALL)
            skill.rival_access_discards += effect.amount * (effect.trigger == Trigger.RIVAL_ACCESS)
