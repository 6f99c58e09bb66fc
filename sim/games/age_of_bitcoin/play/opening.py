"""The set-up."""

from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.play.abilities import fire, gain_tokens, review_perks
from sim.games.age_of_bitcoin.play.piles import deal, fill
from sim.games.age_of_bitcoin.play.portfolio import take_up_ability
from sim.games.age_of_bitcoin.play.turns import open_era
from sim.games.age_of_bitcoin.ruleset.vocabulary import Trigger
from sim.games.age_of_bitcoin.state import ASSETS, OFF_BOARD, State
from sim.language.kernels import kernel
from sim.language.records import Array


@kernel
def setup(state: State, rules: Rules, characters: Array) -> None:
    market = state.market
    market.price, state.gold_price = rules.bitcoin_price, rules.gold_price
    market.tokens, market.supply = rules.market_start, rules.bitcoin_tokens - rules.market_start
    state.inflation = rules.inflation[0]
    fill(state.news, rules.news_count)
    fill(state.fomo_cards, rules.fomo_count)
    fill(state.learning.deck, rules.learning_count)
    state.learning.columns, state.investments.columns = rules.learning_columns, rules.investment_columns
    deal(state.learning)
    open_era(state, rules)
    state.acting, state.workers[OFF_BOARD] = (1 << rules.players) - 1, rules.players
    for seat in range(rules.players):
        state.order[seat] = seat
        _take_character(state, rules, seat, characters[seat])
    for seat in range(rules.players):
        fire(state, rules, seat, Trigger.GAINED, 0)
    review_perks(state, rules, state.seats[0])


@kernel
def _take_character(state: State, rules: Rules, seat: int, chosen: int) -> None:
    player, character = state.seats[seat], rules.characters[chosen]
    player.character, player.action = chosen, OFF_BOARD
    player.cards[0] = character.card
    take_up_ability(state, rules, player, rules.cards[character.card])
    player.cash = character.cash + rules.seat_cash[seat]
    for asset in range(ASSETS):
        player.trust[asset] = character.trust[asset]
        gain_tokens(state, player, asset, character.tokens[asset])
