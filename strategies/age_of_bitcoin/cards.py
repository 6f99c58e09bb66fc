"""What cards and machines are worth, in final WP, going by what the rules record says they do."""

import numpy as np

from sim.games.age_of_bitcoin.abilities import count
from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.scoring import mining_chance
from sim.games.age_of_bitcoin.state import MAX_PERKS, Asset, Lesson, Seat, State, room
from sim.games.age_of_bitcoin.vocabulary import Count, Gain, Perk, Trigger
from sim.kernels import kernel
from sim.rules.effects import NONE, Effect, passes
from strategies.age_of_bitcoin.outlook import Outlook, clamp, larger
from strategies.age_of_bitcoin.style import Style

_TOKENS_IN_A_TRADE = 2


# How often each trigger comes up in a round, and how many dollars each unit of a perk saves in one.
_TIMES_A_ROUND = np.full(len(Trigger), 0.4)
_TIMES_A_ROUND[[Trigger.INCOME, Trigger.REST, Trigger.BUY_INVESTMENT, Trigger.LEARN, Trigger.ANY_CRASH]] = 1
_TIMES_A_ROUND[Trigger.RIVAL_BUYS_BITCOIN : Trigger.BITCOIN_CRASH] = 1
_TIMES_A_ROUND[[Trigger.RIVAL_BUYS_INVESTMENT, Trigger.RIVAL_LEARNS]] = 2.5
_SAVED_A_ROUND = np.full(MAX_PERKS, 0.3)
_SAVED_A_ROUND[: Perk.MINING_ROLL] = 0.9
_SAVED_A_ROUND[Perk.MACHINE_DISCOUNT] = 0.4


@kernel
def trust_worth(rules: Rules, seat: Seat, style: Style, outlook: Outlook, asset: int, steps: int) -> float:
    """New spaces count as far as the money left will fill them, after those already free."""
    if asset == Asset.INVESTMENT:
        weight, points = style.investment_trust, rules.typical_points
    else:
        weight, points = style.bitcoin_trust if asset == Asset.BITCOIN else style.gold_trust, outlook.token[asset]
    price = outlook.price[asset]
    if outlook.later == 0:
        weight = larger(0.0, points - price * outlook.dollar)
    fillable = (0.6 * outlook.budget / price) - room(seat, asset)
    return weight * clamp(fillable, 0.0, min(steps, rules.max_trust - seat.trust[asset]))


@kernel
def global_trust_worth(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, steps: int) -> float:
    steps *= state.global_trust < rules.locked_from
    rivals = 0.5 * (outlook.first[Asset.BITCOIN] + outlook.second[Asset.BITCOIN])
    return style.global_trust * steps * (0.5 * (seat.held[Asset.BITCOIN] + seat.trust[Asset.BITCOIN]) + 1 - rivals)


@kernel
def lesson_worth(
    state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, lesson: int, steps: int
) -> float:
    if lesson != Lesson.BITCOIN_AND_GLOBAL:
        return trust_worth(rules, seat, style, outlook, lesson, steps)
    own = trust_worth(rules, seat, style, outlook, Asset.BITCOIN, steps)
    return own + global_trust_worth(state, rules, seat, style, outlook, steps)


@kernel
def experience_worth(rules: Rules, seat: Seat, style: Style, outlook: Outlook, steps: int) -> float:
    """In the last round only the level reached counts. Before, each step is a share of the way to the top."""
    sheet = rules.characters[seat.character]
    to_top = sheet.top_experience - seat.experience
    steps = min(steps, to_top)
    level = sheet.level_at[seat.experience + (to_top if outlook.later else steps)]
    worth = sheet.points[level] - sheet.points[seat.level]
    gain = worth + (sheet.income[level] - sheet.income[seat.level]) * outlook.income
    return style.experience * gain * (steps * (1 / max(1, to_top)) if outlook.later else 1.0)


@kernel
def _mined_worth(state: State, rules: Rules, seat: Seat, outlook: Outlook) -> float:
    """Of a sure token in every round left. It needs a space, which a bought token could have filled."""
    token = larger(outlook.token[Asset.BITCOIN], outlook.price[Asset.BITCOIN] * outlook.late_dollar)
    return token * (0.75 * outlook.later + (0.8 if room(seat, Asset.BITCOIN) > 0 else 0.0))


@kernel
def machine_worth(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook) -> float:
    bonus = seat.perks[Perk.MINING_ROLL]
    better = mining_chance(rules, seat.machines + 1, bonus) - mining_chance(rules, seat.machines, bonus)
    to_buy = rules.machines_for_sale - seat.machines
    set_share = rules.machine_points / to_buy if to_buy <= 1 + outlook.later else 0.0
    return style.machines * (better * _mined_worth(state, rules, seat, outlook) + set_share)


@kernel
def _expected_amount(state: State, rules: Rules, seat: Seat, outlook: Outlook, effect: Effect, joining: int) -> float:
    """`joining` holds the tags of a card about to be bought, or is 0."""
    share = 1.0
    if effect.test != NONE and not passes(effect, _count(state, rules, seat, effect.test, joining)):
        share = 0.1 * outlook.later
    if effect.per == NONE:
        return share * effect.amount
    counted = _count(state, rules, seat, effect.per, joining)
    for other in range(effect.other_count):
        counted = min(counted, _count(state, rules, seat, effect.others[other], joining))
    groups = float(counted // effect.each)
    if outlook.later:
        growth = rules.tag_share[effect.per - Count.TAG] if effect.per >= Count.TAG else 0.3
        groups = 0.5 * (groups + (counted + growth * (1 + outlook.later)) / effect.each)
    return share * clamp(effect.amount * groups, -effect.limit, effect.limit)


@kernel
def _count(state: State, rules: Rules, seat: Seat, counter: int, joining: int) -> int:
    counted = count(state, rules, seat, counter, _TOKENS_IN_A_TRADE)
    return counted + (joining >> (counter - Count.TAG) & 1 if counter >= Count.TAG else 0)


@kernel
def _unit_worth(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, effect: Effect) -> float:
    """Of each unit of an effect's amount, over the rest of the game."""
    what = effect.what
    if effect.trigger == Trigger.ALWAYS:
        if what == Perk.MINING_ROLL:
            return -_mined_worth(state, rules, seat, outlook) / rules.die_sides
        return _SAVED_A_ROUND[what] * (outlook.later + 0.3) * outlook.late_dollar
    if what == Gain.POINTS:
        return style.investments
    if what == Gain.CASH and effect.trigger == Trigger.INCOME:
        return style.income * outlook.income
    times = 1.0 if effect.trigger == Trigger.GAINED else _TIMES_A_ROUND[effect.trigger] * (outlook.later + 0.7)
    if effect.once:
        times = min(times, outlook.later + 0.7)
    if what == Gain.CASH:
        return times * (outlook.late_dollar if outlook.later else outlook.dollar)
    if what == Gain.BITCOIN or what == Gain.GOLD:
        return times * outlook.token[what - Gain.BITCOIN] * (0.9 if room(seat, what - Gain.BITCOIN) > 0 else 0.3)
    if what <= Gain.INVESTMENT_TRUST:
        return times * trust_worth(rules, seat, style, outlook, what - Gain.BITCOIN_TRUST, 1)
    if what == Gain.EXPERIENCE:
        return times * experience_worth(rules, seat, style, outlook, 1)
    if what == Gain.GLOBAL_TRUST:
        return times * global_trust_worth(state, rules, seat, style, outlook, 1)
    return times * 0.3 * seat.held[what - Gain.BITCOIN_PRICE] * outlook.dollar


@kernel
def _tags_worth(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, card: int, tags: int) -> float:
    """What the tags add to the seat's other cards, taken as if each tag paid its share of a group."""
    worth = 0.0
    for place in range(seat.held[Asset.INVESTMENT] + 1):
        other = rules.cards[seat.cards[place]]
        if other.counted_tags & tags and seat.cards[place] != card:
            for clause in range(other.ability.count):
                effect = other.ability.effects[clause]
                if effect.per >= Count.TAG and tags >> (effect.per - Count.TAG) & 1:
                    gain = effect.amount / (effect.each + effect.other_count)
                elif effect.test >= Count.TAG and tags >> (effect.test - Count.TAG) & 1:
                    gain = effect.amount / effect.low if effect.low > 0 else -float(effect.amount)
                else:
                    continue
                worth += gain * _unit_worth(state, rules, seat, style, outlook, effect)
    return worth


@kernel
def investment_worth(
    state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, index: int, is_owned: bool
) -> float:
    """Of keeping the card to the end, without its part in the majority."""
    card = rules.cards[index]
    worth = style.investments * card.points + style.income * card.income * outlook.income
    worth -= 0.25 * (outlook.later + 1) * card.maintenance * outlook.spare_dollar
    for clause in range(card.ability.count):
        effect = card.ability.effects[clause]
        if not (is_owned and effect.trigger == Trigger.GAINED):
            amount = _expected_amount(state, rules, seat, outlook, effect, 0 if is_owned else card.tags)
            worth += amount * _unit_worth(state, rules, seat, style, outlook, effect)
    if card.tags & seat.counted_tags:
        worth += _tags_worth(state, rules, seat, style, outlook, index, card.tags)
    return worth
