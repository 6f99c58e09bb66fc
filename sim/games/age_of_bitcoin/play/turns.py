"""The course of a round: the phases before and after the actions."""

from sim.games.age_of_bitcoin.components import MAX_TRACK, Rules
from sim.games.age_of_bitcoin.play.abilities import (
    amount_of,
    fire,
    gain_cash,
    gain_tokens,
    grant,
    review_perks,
    size_of,
)
from sim.games.age_of_bitcoin.play.crashes import block_learning_space, has_crashed
from sim.games.age_of_bitcoin.play.piles import clean_up, deal, draw
from sim.games.age_of_bitcoin.play.portfolio import era_of
from sim.games.age_of_bitcoin.ruleset.vocabulary import Gain, Perk, Trigger
from sim.games.age_of_bitcoin.scoring import record_round
from sim.games.age_of_bitcoin.state import ASSETS, MAX_TRUST, ROUNDS, Asset, Job, State, room, schedule
from sim.games.common.stacks import copy_items, fill_items
from sim.language.kernels import announce, kernel
from sim.language.streams import below


@kernel
def open_era(state: State, rules: Rules) -> None:
    deck, era = state.investments.deck, era_of(state, rules)
    deck.left, deck.discarded = rules.era_size[era], 0
    copy_items(deck.cards, rules.era_cards[era], deck.left)
    deal(state.investments)


@kernel
def _prepare_round(state: State, rules: Rules) -> None:
    state.round += 1
    announce("Round {:nth}", state.round)
    if state.round + 1 == rules.era_two_round:
        announce("Era II begins.")
        open_era(state, rules)
    state.news_card = draw(state.news)
    announce("Breaking news: {0:news} ({0:news.text}).", state.news_card)
    schedule(state, Job.OPEN_ROUND)
    for icon in range(rules.news[state.news_card].count - 1, -1, -1):
        schedule(state, Job.NEWS_ICON, icon)


@kernel
def resolve_news_icon(state: State, rules: Rules, icon: int) -> None:
    effect = rules.news[state.news_card].effects[icon]
    places = rules.players if effect.what < Gain.GLOBAL_TRUST else 1
    # Everyone is asked first, so that what one player gains or loses cannot change who has the most.
    affected = 0
    for place in range(places):
        if amount_of(state, rules, state.seats[state.order[place]], effect, 0) != 0:
            affected |= 1 << place
    for place in range(places):
        player = state.seats[state.order[place]]
        amount = size_of(state, rules, player, effect, 0) if (affected >> place) & 1 else 0
        if effect.what >= Gain.BITCOIN_FOMO:
            schedule(state, Job.RAISE_FOMO, effect.what - Gain.BITCOIN_FOMO, min(amount, MAX_TRACK))
        else:
            grant(state, rules, player, effect.what, amount)


@kernel
def open_round(state: State, rules: Rules) -> None:
    state.inflation = rules.inflation[state.round]
    block_learning_space(state, rules)
    state.acting = (1 << rules.players) - 1
    state.place = rules.players - 1  # so that the turn passes to the first player


@kernel
def draw_fomo_card(state: State, rules: Rules) -> None:
    card = draw(state.fomo_cards)
    announce("The round ends with {0:fomo} ({0:fomo.text})", card)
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
def _collect_income(state: State, rules: Rules, seat: int) -> None:
    player = state.seats[seat]
    income = rules.characters[player.character].income[player.level] + player.card_income
    gain_cash(player, income)
    announce("{:seat} has an income of ${}.", seat, income)
    fire(state, rules, seat, Trigger.INCOME, 0)


@kernel
def _mine(state: State, rules: Rules, seat: int) -> None:
    player = state.seats[seat]
    review_perks(state, rules, player)
    # Rolled even without room, so that one player's storage does not shift the others' rolls.
    roll = 1 + below(state.die, rules.die_sides) + player.perks[Perk.MINING_ROLL]
    if roll <= rules.mining_faces[player.machines] and room(player, Asset.BITCOIN) > 0 and state.market.supply > 0:
        gain_tokens(state, player, Asset.BITCOIN, 1)
        announce("{:seat} mines a Bitcoin.", seat)
        fire(state, rules, seat, Trigger.MINE, 1)


@kernel
def _adjust_turn_order(state: State, rules: Rules) -> None:
    state.rested = state.actions_alone = 0
    for place in range(rules.players):
        state.order[place] = state.rest_order[place]
        player = state.seats[place]
        player.resting, player.actions_taken = False, 0
        fill_items(player.spent, 0, MAX_TRUST + 1)
