"""What things cost a player, and investments coming and going."""

from sim.games.age_of_bitcoin.abilities import add_up_perks, gain_cash, has_hook
from sim.games.age_of_bitcoin.components import Card, Rules
from sim.games.age_of_bitcoin.decks import discard, row_of
from sim.games.age_of_bitcoin.state import Asset, Market, Seat, State
from sim.games.age_of_bitcoin.vocabulary import Perk, Trigger
from sim.language.kernels import announce, kernel, lowest_bit


@kernel
def bitcoin_cost(rules: Rules, seat: Seat, market: Market) -> int:
    """Of the next token from `market`, which may be a trial copy and must have one."""
    fee = 0 if seat.perks[Perk.NO_BITCOIN_FEES] else rules.bitcoin_fees[market.tokens - 1]
    return max(0, market.price + fee - seat.perks[Perk.BITCOIN_DISCOUNT])


@kernel
def gold_cost(state: State, seat: Seat) -> int:
    return max(0, state.gold_price - seat.perks[Perk.GOLD_DISCOUNT])


@kernel
def machine_cost(rules: Rules, seat: Seat) -> int:
    return max(0, rules.machine_prices[seat.machines] - seat.perks[Perk.MACHINE_DISCOUNT])


@kernel
def learning_markup(rules: Rules, seat: Seat, row: int) -> int:
    return rules.learning_fees[row] - seat.perks[Perk.LEARNING_DISCOUNT]


@kernel
def learning_cost(state: State, rules: Rules, seat: Seat, slot: int) -> int:
    card = rules.learning[state.learning.slots[slot]]
    return max(0, card.price + learning_markup(rules, seat, row_of(slot)))


@kernel
def investment_markup(state: State, rules: Rules, seat: Seat, row: int) -> int:
    return rules.investment_fees[row] + state.inflation - seat.perks[Perk.INVESTMENT_DISCOUNT]


@kernel
def price_for(seat: Seat, card: Card) -> int:
    """The printed price, less the seat's discounts on the card's tags."""
    price, discounted = card.price, card.tags & seat.discounted_tags
    while discounted:
        price -= seat.perks[Perk.TAG_DISCOUNT + lowest_bit(discounted)]
        discounted &= discounted - 1
    return price


@kernel
def investment_cost(state: State, rules: Rules, seat: Seat, slot: int) -> int:
    card = rules.cards[state.investments.slots[slot]]
    return max(0, price_for(seat, card) + investment_markup(state, rules, seat, row_of(slot)))


@kernel
def takes_bitcoin(state: State, rules: Rules, row: int) -> bool:
    return state.trust_level >= rules.bitcoin_payment_levels[row]


@kernel
def sale_price(state: State, rules: Rules, card: int, penalty: int) -> int:
    return max(0, rules.cards[card].price - penalty + state.inflation)


@kernel
def era_of(state: State, rules: Rules) -> int:
    return int(state.round + 1 >= rules.era_two_round)


@kernel
def _tally(seat: Seat, card: Card, sign: int) -> None:
    seat.held[Asset.INVESTMENT] += sign
    seat.card_income += sign * card.income
    seat.card_points += sign * card.points
    seat.card_maintenance += sign * card.maintenance
    tags = card.tags
    while tags:
        seat.tags[lowest_bit(tags)] += sign
        tags &= tags - 1


@kernel
def take_up_ability(state: State, rules: Rules, seat: Seat, card: Card) -> None:
    state.hooks |= card.hooks
    seat.hooks |= card.hooks
    seat.counted_tags |= card.counted_tags
    if has_hook(card.hooks, Trigger.ALWAYS):
        add_up_perks(state, rules, seat)


@kernel
def filled_spaces(seat: Seat) -> int:
    """A bit for each investment trust space that holds a card, and bit 0."""
    spaces = 0
    for place in range(seat.held[Asset.INVESTMENT] + 1):
        spaces |= 1 << seat.spaces[place]
    return spaces


@kernel
def add_investment(state: State, rules: Rules, seat: Seat, card: int) -> None:
    """The card goes to the first empty space, which a crash reaches last."""
    space = lowest_bit(~filled_spaces(seat))
    _tally(seat, rules.cards[card], 1)
    place = seat.held[Asset.INVESTMENT]
    seat.cards[place], seat.spent[place], seat.spaces[place] = card, 0, space
    take_up_ability(state, rules, seat, rules.cards[card])


@kernel
def sell_investment(state: State, rules: Rules, player: int, card: int, is_forced: bool) -> None:
    seat = state.seats[player]
    kept = 0
    seat.hooks = seat.counted_tags = 0
    for place in range(seat.held[Asset.INVESTMENT] + 1):
        if seat.cards[place] != card:
            seat.cards[kept], seat.spent[kept] = seat.cards[place], seat.spent[place]
            seat.spaces[kept] = seat.spaces[place]
            seat.hooks |= rules.cards[seat.cards[kept]].hooks
            seat.counted_tags |= rules.cards[seat.cards[kept]].counted_tags
            kept += 1
    _tally(seat, rules.cards[card], -1)
    if has_hook(rules.cards[card].hooks, Trigger.ALWAYS):
        add_up_perks(state, rules, seat)
    if rules.cards[card].era == era_of(state, rules):
        discard(state.investments.deck, card)
    price = sale_price(state, rules, card, rules.forced_sale_penalty if is_forced else rules.sale_penalty)
    gain_cash(seat, price)
    announce("card sold", player, card, price, is_forced)
