"""What cards and machines are worth, going by what the rules record says they do."""

import numpy as np

from sim.games.age_of_bitcoin.components import Card, Rules
from sim.games.age_of_bitcoin.moves import Kind
from sim.games.age_of_bitcoin.play.abilities import count
from sim.games.age_of_bitcoin.ruleset.vocabulary import Count, Gain, Perk, Trigger
from sim.games.age_of_bitcoin.state import MAX_PERKS, MAX_TAGS, Asset, Seat, State, room
from sim.language.kernels import has, kernel
from sim.rules.effects import NONE, Effect, passes
from strategies.age_of_bitcoin.lessons import (
    experience_worth,
    global_step_worth,
    space_worth,
    spaces_wanted,
    step_worth,
)
from strategies.age_of_bitcoin.outlook import CardRates, Outlook
from strategies.age_of_bitcoin.style import Style
from strategies.age_of_bitcoin.units import POINT, WHOLE, clamp, part, points, quotient, share, weighted

_TOKENS_IN_A_TRADE = 2
_CARDS_IN_SIGHT = 5  # new investments that a player can pick from in a round
_MOST_FOR_AN_ABILITY = 1e5 * POINT  # so that a `rank` cannot overflow

_ACTIONS = {
    Kind.BUY_BITCOIN: (Asset.BITCOIN, Trigger.BUY_BITCOIN),
    Kind.SELL_BITCOIN: (Asset.BITCOIN, Trigger.SELL_BITCOIN),
    Kind.BUY_GOLD: (Asset.GOLD, Trigger.BUY_GOLD),
    Kind.SELL_GOLD: (Asset.GOLD, Trigger.SELL_GOLD),
    Kind.BUY_INVESTMENT: (Asset.INVESTMENT, Trigger.BUY_INVESTMENT),
    Kind.SELL_INVESTMENT: (Asset.INVESTMENT, Trigger.SELL_INVESTMENT),
    Kind.LEARN: (Asset.LEARNING, Trigger.LEARN),
    Kind.BUY_MACHINE: (Asset.MACHINE, Trigger.BUY_MACHINE),
}
# By the kind of action.
ASSET_OF, TRIGGER_OF = np.array([_ACTIONS.get(kind, (0, 0)) for kind in Kind]).T.copy()

# How often each trigger comes up in a round, and how many dollars each unit of a perk saves in one.
_TIMES_A_ROUND = np.full(len(Trigger), 0.4)
_TIMES_A_ROUND[[Trigger.INCOME, Trigger.REST, Trigger.BUY_INVESTMENT, Trigger.LEARN]] = 1
_TIMES_A_ROUND[Trigger.RIVAL_BUYS_BITCOIN : Trigger.BITCOIN_CRASH] = 1
_TIMES_A_ROUND[[Trigger.RIVAL_BUYS_INVESTMENT, Trigger.RIVAL_LEARNS, Trigger.ANY_CRASH]] = 3
_SAVED_A_ROUND = np.full(MAX_PERKS, 0.2)
_SAVED_A_ROUND[: Perk.KEEP_BITCOIN_TRUST] = 1.2
_SAVED_A_ROUND[Perk.LEARNING_DISCOUNT] = 1.8
_SAVED_A_ROUND[Perk.KEEP_BITCOIN_TRUST : Perk.MINING_ROLL] = 0.9
# How much of today's count to expect at the end: tokens and cash come and go.
_LASTING = np.ones(Count.TAG + MAX_TAGS)
_LASTING[[Count.BITCOIN, Count.GOLD, Count.CASH, Count.MOST_BITCOIN, Count.MOST_GOLD, Count.MOST_CASH]] = 0.3


@kernel
def _mined_worth(player: Seat, outlook: Outlook) -> int:
    """Of a sure token in every round left. It needs a space, which a bought token could have filled."""
    token = max(outlook.piece[Asset.BITCOIN], outlook.price[Asset.BITCOIN] * outlook.late_dollar)
    return part(share(0.75) * outlook.later + share(0.8) * (room(player, Asset.BITCOIN) > 0), token)


@kernel
def lucky_faces(rules: Rules, player: Seat, machines: int) -> int:
    return clamp(rules.mining_faces[machines] - player.perks[Perk.MINING_ROLL], 0, rules.die_sides)


@kernel
def machine_worth(rules: Rules, player: Seat, style: Style, outlook: Outlook) -> int:
    better = lucky_faces(rules, player, player.machines + 1) - lucky_faces(rules, player, player.machines)
    to_buy = rules.machines_for_sale - player.machines
    set_share = quotient(POINT * rules.machine_points, to_buy) * (to_buy <= 1 + outlook.later)
    mined = part(quotient(WHOLE, rules.die_sides) * better, _mined_worth(player, outlook))
    return weighted(style.machines, mined) + weighted(style.machine_set, set_share)


@kernel
def _expected_amount(state: State, rules: Rules, player: Seat, outlook: Outlook, effect: Effect, joining: int) -> float:
    """`joining` holds the tags of a card about to be bought, or is 0."""
    chance, is_at_end = 1.0, effect.trigger == Trigger.GAME_END
    if effect.test != NONE:
        chance = _LASTING[effect.test] if is_at_end else 1.0
        if not passes(effect, _count(state, rules, player, effect.test, joining)):
            chance *= 0.13 * outlook.later
    if effect.per == NONE:
        return chance * effect.amount
    counted = _count(state, rules, player, effect.per, joining)
    for other in range(effect.other_count):
        counted = min(counted, _count(state, rules, player, effect.others[other], joining))
    groups = float(quotient(counted, effect.each))
    # Further cards with the tag will come along.
    growth = 0.4 * rules.tag_share[effect.per - Count.TAG] if effect.per >= Count.TAG else 0.0
    if outlook.later:
        groups = 0.5 * (groups + (counted + growth * (1 + outlook.later)) / effect.each)
    else:
        groups += growth * outlook.has_time * (1 + room(player, Asset.INVESTMENT)) / effect.each
    chance *= _LASTING[effect.per] if is_at_end else 1.0
    return chance * max(-effect.limit, min(effect.limit, effect.amount * groups))


@kernel
def _count(state: State, rules: Rules, player: Seat, counter: int, joining: int) -> int:
    counted = count(state, rules, player, counter, _TOKENS_IN_A_TRADE)
    return counted + (joining >> (counter - Count.TAG) & 1 if counter >= Count.TAG else 0)


@kernel
def _unit_worth(state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook, effect: Effect) -> float:
    """Of each unit of an effect's amount, over the rest of the game."""
    what = effect.what
    if effect.trigger == Trigger.ALWAYS:
        if what == Perk.MINING_ROLL:
            return -_mined_worth(player, outlook) / rules.die_sides
        return style.abilities * _SAVED_A_ROUND[what] * (outlook.later + 0.3) * outlook.late_dollar
    if what == Gain.POINTS:
        return style.bonuses * outlook.rates.point
    if what == Gain.CASH and effect.trigger == Trigger.INCOME:
        return style.income * outlook.income
    times = 1.0 if effect.trigger == Trigger.GAINED else _TIMES_A_ROUND[effect.trigger] * (outlook.later + 0.7)
    if effect.once:
        times = min(times, outlook.later + 0.7)
    times *= style.abilities
    if what == Gain.CASH:
        return times * (outlook.late_dollar if outlook.later else outlook.dollar)
    return times * _gain_worth(state, rules, player, style, outlook, what)


@kernel
def _gain_worth(state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook, what: int) -> float:
    """Of one unit, received now."""
    if what == Gain.CASH:
        return float(outlook.dollar)
    if what == Gain.BITCOIN or what == Gain.GOLD:
        return outlook.piece[what - Gain.BITCOIN] * (0.9 if room(player, what - Gain.BITCOIN) > 0 else 0.3)
    if what <= Gain.INVESTMENT_TRUST:
        asset = what - Gain.BITCOIN_TRUST
        wanted = min(WHOLE, spaces_wanted(rules, player, style, outlook, asset))
        return float(part(wanted, space_worth(style, outlook, asset)))
    if what == Gain.EXPERIENCE:
        return float(experience_worth(rules, player, style, outlook, 1, step_worth(rules, player, style, outlook)))
    if what == Gain.GLOBAL_TRUST:
        return float(global_step_worth(state, rules, player, style, outlook))
    return 0.3 * player.held[what - Gain.BITCOIN_PRICE] * outlook.dollar


@kernel
def payout(state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook, kind: int) -> int:
    """What the character and the cards give for taking this kind of action now."""
    return _triggered(state, rules, player, style, outlook, kind) if has(player.hooks, TRIGGER_OF[kind]) else 0


@kernel
def _triggered(state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook, kind: int) -> int:
    worth = 0.0
    for place in range(player.held[Asset.INVESTMENT] + 1):
        card = rules.cards[player.cards[place]]
        for clause in range(card.ability.count * has(card.hooks, TRIGGER_OF[kind])):
            effect = card.ability.effects[clause]
            if effect.trigger == TRIGGER_OF[kind] and not has(player.spent[place], clause):
                amount = _expected_amount(state, rules, player, outlook, effect, 0)
                worth += amount * _gain_worth(state, rules, player, style, outlook, effect.what)
    return _bounded(worth)


@kernel
def _bounded(worth: float) -> int:
    return int(max(-_MOST_FOR_AN_ABILITY, min(_MOST_FOR_AN_ABILITY, worth)))


@kernel
def _tags_worth(
    state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook, card: int, tags: int
) -> float:
    """What the tags add to the seat's other cards, taken as if each tag paid its share of a group."""
    worth = 0.0
    for place in range(player.held[Asset.INVESTMENT] + 1):
        other = rules.cards[player.cards[place]]
        if other.counted_tags & tags and player.cards[place] != card:
            for clause in range(other.ability.count):
                effect = other.ability.effects[clause]
                if effect.per >= Count.TAG and tags >> (effect.per - Count.TAG) & 1:
                    gain = effect.amount / (effect.each + effect.other_count)
                elif effect.test >= Count.TAG and tags >> (effect.test - Count.TAG) & 1:
                    gain = effect.amount / effect.low if effect.low > 0 else -float(effect.amount)
                else:
                    continue
                worth += gain * _unit_worth(state, rules, player, style, outlook, effect)
    return worth


@kernel
def find_rates(rules: Rules, style: Style, outlook: Outlook) -> None:
    rates, later = outlook.rates, outlook.later
    rates.point = points(style.investments)
    rates.income = weighted(style.income, outlook.income)
    # An ordinary card only takes the space of another, so its WP count for less than those of a prize.
    rates.typical_points, rates.prize_point = int(rules.typical_points), points(style.prizes)
    rates.maintenance = weighted(style.maintenance, (later + 1) * outlook.dollar)
    # Tokens can wait for a later round, but the income of an early card cannot.
    head_start = style.head_start if later > 1 else style.late_start if later else style.last_start
    rates.head_start = points(head_start) * outlook.has_time
    cards_in_sight = _CARDS_IN_SIGHT * (outlook.has_time + (later > 0))
    rates.tag_appeal = points(0.01 * style.tags) * cards_in_sight
    # An early card can be sold when its income has dried up.
    rates.resale, rates.price = share(style.resale) * (later > 1), points(rules.points_per_dollar)


@kernel
def printed_worth(rates: CardRates, card: Card) -> int:
    """Of keeping the card to the end, without its ability, its tags and its part in the majority."""
    for_points = rates.point * card.points + rates.prize_point * max(0, card.points - rates.typical_points)
    return for_points + rates.income * card.income - rates.maintenance * card.maintenance


@kernel
def promise(rules: Rules, rates: CardRates, card: Card) -> int:
    """What a card is worth beyond its text: as a use of money, as something to sell, and for the cards to come."""
    resale = (card.price - rules.sale_penalty) * rates.price - POINT * card.points
    yields = card.points + card.income + card.ability.count > 0
    return (rates.head_start + rates.tag_appeal * card.tag_appeal) * yields + part(rates.resale, max(0, resale))


@kernel
def has_more_worth(player: Seat, card: Card) -> bool:
    return (card.hooks | card.tags & player.counted_tags) != 0


@kernel
def further_worth(
    state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook, index: int, is_owned: bool
) -> int:
    """Of the card's ability and its tags."""
    card, worth = rules.cards[index], 0.0
    for clause in range(card.ability.count):
        effect = card.ability.effects[clause]
        if not (is_owned and effect.trigger == Trigger.GAINED):
            amount = _expected_amount(state, rules, player, outlook, effect, 0 if is_owned else card.tags)
            worth += amount * _unit_worth(state, rules, player, style, outlook, effect)
    if card.tags & player.counted_tags:
        worth += _tags_worth(state, rules, player, style, outlook, index, card.tags)
    return _bounded(worth)
