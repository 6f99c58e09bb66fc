"""What things cost a player, and investments coming and going."""

from sim.games.age_of_bitcoin.components import Card, Rules
from sim.games.age_of_bitcoin.play.abilities import add_up_perks, gain_cash
from sim.games.age_of_bitcoin.play.piles import discard, row_of
from sim.games.age_of_bitcoin.ruleset.vocabulary import Perk, Trigger
from sim.games.age_of_bitcoin.state import Asset, Market, Seat, State
from sim.language.kernels import announce, bits, has, kernel, lowest_bit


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
def learning_markup(rules: Rules, player: Seat, row: int) -> int:
    return rules.learning_fees[row] - player.perks[Perk.LEARNING_DISCOUNT]


@kernel
def learning_cost(state: State, rules: Rules, seat: Seat, slot: int) -> int:
    card = rules.learning[state.learning.slots[slot]]
    return max(0, card.price + learning_markup(rules, seat, row_of(slot)))


@kernel
def investment_markup(state: State, rules: Rules, player: Seat, row: int) -> int:
    return rules.investment_fees[row] + state.inflation - player.perks[Perk.INVESTMENT_DISCOUNT]


@kernel
def price_for(player: Seat, card: Card) -> int:
    """The printed price, less the seat's discounts on the card's tags."""
    price = card.price
    for tag in bits(card.tags & player.discounted_tags):
        price -= player.perks[Perk.TAG_DISCOUNT + tag]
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
def _tally(player: Seat, card: Card, sign: int) -> None:
    player.held[Asset.INVESTMENT] += sign
    player.card_income += sign * card.income
    player.card_points += sign * card.points
    player.card_maintenance += sign * card.maintenance
    for tag in bits(card.tags):
        player.tags[tag] += sign


@kernel
def take_up_ability(state: State, rules: Rules, player: Seat, card: Card) -> None:
    state.hooks |= card.hooks
    player.hooks |= card.hooks
    player.counted_tags |= card.counted_tags
    if has(card.hooks, Trigger.ALWAYS):
        add_up_perks(state, rules, player)


@kernel
def filled_spaces(player: Seat) -> int:
    """A bit for each investment trust space that holds a card, and bit 0."""
    spaces = 0
    for place in range(player.held[Asset.INVESTMENT] + 1):
        spaces |= 1 << player.spaces[place]
    return spaces


@kernel
def add_investment(state: State, rules: Rules, player: Seat, card: int) -> None:
    """The card goes to the first empty space, which a crash reaches last."""
    space = lowest_bit(~filled_spaces(player))
    _tally(player, rules.cards[card], 1)
    place = player.held[Asset.INVESTMENT]
    player.cards[place], player.spent[place], player.spaces[place] = card, 0, space
    take_up_ability(state, rules, player, rules.cards[card])


@kernel
def sell_investment(state: State, rules: Rules, seat: int, card: int, is_forced: bool) -> None:
    player = state.seats[seat]
    kept = 0
    player.hooks = player.counted_tags = 0
    for place in range(player.held[Asset.INVESTMENT] + 1):
        if player.cards[place] != card:
            player.cards[kept], player.spent[kept] = player.cards[place], player.spent[place]
            player.spaces[kept] = player.spaces[place]
            player.hooks |= rules.cards[player.cards[kept]].hooks
            player.counted_tags |= rules.cards[player.cards[kept]].counted_tags
            kept += 1
    _tally(player, rules.cards[card], -1)
    if has(rules.cards[card].hooks, Trigger.ALWAYS):
        add_up_perks(state, rules, player)
    if rules.cards[card].era == era_of(state, rules):
        discard(state.investments.deck, card)
    price = sale_price(state, rules, card, rules.forced_sale_penalty if is_forced else rules.sale_penalty)
    gain_cash(player, price)
    if is_forced:
        announce("{:seat} has to sell {:card} for ${}.", seat, card, price)
