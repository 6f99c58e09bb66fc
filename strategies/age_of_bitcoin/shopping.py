"""Looking over the investments for sale, affordable or not, to know what to keep or raise cash for."""

from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.play.portfolio import investment_cost
from sim.games.age_of_bitcoin.state import EMPTY, ROWS, Asset, Seat, State, room
from sim.language.kernels import kernel
from strategies.age_of_bitcoin.outlook import Outlook, crash_chance_after_trading, majority
from strategies.age_of_bitcoin.ranking import option_of, rank, worth_of
from strategies.age_of_bitcoin.style import Style
from strategies.age_of_bitcoin.units import part, quotient, share, weighted
from strategies.age_of_bitcoin.worth import further_worth, has_more_worth, printed_worth, promise

_CARD_MAJORITY = share(1.3)  # a lead in cards lasts, unlike one in tokens


@kernel
def browse(state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook) -> None:
    """Value each card. The best that selling every token would pay for becomes the player's wish."""
    spaces = room(player, Asset.INVESTMENT)
    of_any, best = one_more_card(outlook, player.held[Asset.INVESTMENT]), rank(0, 0, True)
    means = player.cash + outlook.in_tokens
    if style.x_wish > 1:
        cost = rules.typical_price if outlook.later < 2 else 11
        best = max(best, rank(int(65536 * style.glance * (1.0 if outlook.later == 0 else 0.6)), cost, cost <= means))
    for slot in range(ROWS * state.investments.columns * (style.x_wish < 2)):
        index = state.investments.slots[slot]
        if index != EMPTY:
            card, cost = rules.cards[index], investment_cost(state, rules, player, slot)
            worth = of_any + printed_worth(outlook.rates, card) + promise(rules, outlook.rates, card)
            if style.x_wish > 0:
                worth += outlook.rates.ability * card.ability.count
            elif has_more_worth(player, card) & (cost <= means):
                worth += further_worth(state, rules, player, style, outlook, index, False)
            best = max(best, rank(worth - cost * outlook.dollar, cost, cost <= means))
    outlook.wish, outlook.wish_cost = worth_of(best) * outlook.has_time, option_of(best)
    outlook.saving = weighted(style.saving, outlook.wish)
    if outlook.later == 0:
        outlook.reserve = spaces * outlook.wish_cost
        outlook.reserved_dollar = quotient(weighted(style.hoarding, outlook.wish), max(1, outlook.wish_cost))


@kernel
def one_more_card(outlook: Outlook, held: int) -> int:
    gain = majority(outlook, Asset.INVESTMENT, held + 1) - majority(outlook, Asset.INVESTMENT, held)
    return part(_CARD_MAJORITY, gain)


@kernel
def card_in_last_space(player: Seat) -> int:
    for place in range(1, player.held[Asset.INVESTMENT] + 1):
        if player.spaces[place] == player.trust[Asset.INVESTMENT]:
            return player.cards[place]
    return EMPTY


@kernel
def last_space_loss(state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook) -> int:
    """What a crash could take from a player with a card in the last space."""
    loss = share(style.card_caution) * (1 + (outlook.later == 0)) * (player.trust[Asset.INVESTMENT] > 1)
    return loss * crash_chance_after_trading(state, rules, Asset.INVESTMENT)
