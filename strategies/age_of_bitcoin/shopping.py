"""What to keep or raise cash for, and what the investment spaces are worth."""

from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.state import EMPTY, Asset, Seat, State, room
from sim.language.kernels import kernel
from strategies.age_of_bitcoin.outlook import Outlook, crash_chance_after_trading, majority
from strategies.age_of_bitcoin.style import Style
from strategies.age_of_bitcoin.units import part, points, quotient, share, weighted

_CARD_MAJORITY = share(1.3)  # a lead in cards lasts, unlike one in tokens


@kernel
def wish(rules: Rules, player: Seat, style: Style, outlook: Outlook) -> None:
    """For a typical card. Valuing those on the board at every decision would slow it by a third, and win no more."""
    spaces, cost = room(player, Asset.INVESTMENT), rules.typical_price >> (outlook.later > 1)
    is_in_reach = (cost <= player.cash + outlook.in_tokens) & outlook.has_time
    outlook.wish = points(style.early_wish if outlook.later else style.last_wish) * is_in_reach
    outlook.wish_cost = cost * is_in_reach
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
