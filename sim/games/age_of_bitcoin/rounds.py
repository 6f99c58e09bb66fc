"""Set-up, and the phases before and after the actions."""

from sim.games.age_of_bitcoin.abilities import amount_of, fire, gain_cash, gain_tokens, grant, review_perks
from sim.games.age_of_bitcoin.components import MAX_TRACK, Rules
from sim.games.age_of_bitcoin.crashes import block_learning_space, has_crashed
from sim.games.age_of_bitcoin.decks import clean_up, deal, draw, fill
from sim.games.age_of_bitcoin.portfolio import era_of, take_up_ability
from sim.games.age_of_bitcoin.scoring import record_round
from sim.games.age_of_bitcoin.state import ASSETS, MAX_TRUST, OFF_BOARD, ROUNDS, Asset, Job, State, room, schedule
from sim.games.age_of_bitcoin.vocabulary import Gain, Perk, Trigger
from sim.language.kernels import announce, kernel
from sim.language.records import Array
from sim.language.streams import below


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
    _open_era(state, rules)
    state.acting, state.workers[OFF_BOARD] = (1 << rules.players) - 1, rules.players
    for player in range(rules.players):
        state.order[player] = player
        _take_character(state, rules, player, characters[player])
    for player in range(rules.players):
        fire(state, rules, player, Trigger.GAINED, 0)
    review_perks(state, rules, state.seats[0])


@kernel
def _take_character(state: State, rules: Rules, player: int, chosen: int) -> None:
    seat, character = state.seats[player], rules.characters[chosen]
    seat.character, seat.action = chosen, OFF_BOARD
    seat.cards[0] = character.card
    take_up_ability(state, rules, seat, rules.cards[character.card])
    seat.cash = character.cash + rules.seat_cash[player]
    for asset in range(ASSETS):
        seat.trust[asset] = character.trust[asset]
        gain_tokens(state, seat, asset, character.tokens[asset])


@kernel
def _open_era(state: State, rules: Rules) -> None:
    deck, era = state.investments.deck, era_of(state, rules)
    deck.left, deck.discarded = rules.era_size[era], 0
    for place in range(rules.era_size[era]):
        deck.cards[place] = rules.era_cards[era, place]
    deal(state.investments)


@kernel
def _prepare_round(state: State, rules: Rules) -> None:
    state.round += 1
    announce("round", state.round)
    if state.round + 1 == rules.era_two_round:
        _open_era(state, rules)
    state.news_card = draw(state.news)
    announce("news", state.news_card)
    schedule(state, Job.OPEN_ROUND)
    for icon in range(rules.news[state.news_card].count - 1, -1, -1):
        schedule(state, Job.NEWS_ICON, icon)


@kernel
def resolve_news_icon(state: State, rules: Rules, icon: int) -> None:
    effect = rules.news[state.news_card].effects[icon]
    for place in range(rules.players if effect.what < Gain.GLOBAL_TRUST else 1):
        seat = state.seats[state.order[place]]
        amount = amount_of(state, rules, seat, effect, 0)
        if effect.what >= Gain.BITCOIN_FOMO:
            schedule(state, Job.RAISE_FOMO, effect.what - Gain.BITCOIN_FOMO, min(amount, MAX_TRACK))
        else:
            grant(state, rules, seat, effect.what, amount)


@kernel
def open_round(state: State, rules: Rules) -> None:
    state.inflation = rules.inflation[state.round]
    block_learning_space(state, rules)
    state.acting = (1 << rules.players) - 1
    state.place = rules.players - 1  # so that the turn passes to the first player


@kernel
def draw_fomo_card(state: State, rules: Rules) -> None:
    card = draw(state.fomo_cards)
    announce("fomo card", card)
    schedule(state, Job.CLOSE_ROUND)
    # The card is read from left to right: learning, Bitcoin, gold, investment.
    for track in (Asset.INVESTMENT, Asset.GOLD, Asset.BITCOIN, Asset.LEARNING):
        schedule(state, Job.RAISE_FOMO, track, rules.fomo_cards[card, track])


@kernel
def close_round(state: State, rules: Rules) -> None:
    for track in range(ASSETS):
        if has_crashed(state, rules, track):
            state.fomo[track] = 0
    for place in range(rules.players):
        _collect_income(state, rules, state.order[place])
    for place in range(rules.players):
        _mine(state, rules, state.order[place])
    record_round(state, rules)
    if state.round == ROUNDS - 1:
        state.over = True
        return
    if state.round + 2 != rules.era_two_round:
        clean_up(state.learning)
        clean_up(state.investments)
    _adjust_turn_order(state, rules)
    _prepare_round(state, rules)


@kernel
def _collect_income(state: State, rules: Rules, player: int) -> None:
    seat = state.seats[player]
    income = rules.characters[seat.character].income[seat.level] + seat.card_income
    gain_cash(seat, income)
    announce("income", player, income)
    fire(state, rules, player, Trigger.INCOME, 0)


@kernel
def _mine(state: State, rules: Rules, player: int) -> None:
    seat = state.seats[player]
    review_perks(state, rules, seat)
    # Rolled even without room, so that one player's storage does not shift the others' rolls.
    roll = 1 + below(state.die, rules.die_sides) + seat.perks[Perk.MINING_ROLL]
    if roll <= rules.mining_faces[seat.machines] and room(seat, Asset.BITCOIN) > 0 and state.market.supply > 0:
        gain_tokens(state, seat, Asset.BITCOIN, 1)
        announce("mined", player)
        fire(state, rules, player, Trigger.MINE, 1)


@kernel
def _adjust_turn_order(state: State, rules: Rules) -> None:
    state.rested = state.actions_alone = 0
    for place in range(rules.players):
        state.order[place] = state.rest_order[place]
        seat = state.seats[place]
        seat.resting, seat.actions_taken = False, 0
        for card in range(MAX_TRUST + 1):
            seat.spent[card] = 0
