"""The rules record: every number on a board, a card or a character sheet."""

from enum import IntEnum
from typing import Annotated

from sim.games.age_of_bitcoin.state import (
    ACTIONS,
    ASSETS,
    LESSONS,
    MAX_DECK,
    MAX_EXPERIENCE,
    MAX_SEATS,
    MAX_TAGS,
    ROUNDS,
    ROWS,
    TRACKS,
)
from sim.interface.game import MAX_CHARACTERS, GameRules
from sim.language.records import Array, Int8, Int16, Record
from sim.rules.effects import Ability

ERAS = 2
MAX_INVESTMENTS = ERAS * MAX_DECK
MAX_EVENTS = 100
MAX_LEVELS = 8
MAX_MARKET = 40
MAX_MACHINES = 8
MAX_TRACK = 40
MAX_RING = 100


class PriceIcons(IntEnum):
    EVERY_SPACE = 0
    TRADING_ONLY = 1
    FINAL_SPACE = 2


class Card(Record):
    """An investment, or a character's ability."""

    hooks: int  # a bit for each `Trigger` of the ability, and for `VARYING_PERK` and `LEVEL_PERK`
    tags: int  # as bits
    counted_tags: int  # those that its income or points depend on
    price: Int16
    points: Int16
    income: Int16
    maintenance: Int16
    tag_appeal: Int16  # hundredths of a WP that its tags add to an average Era II card, for strategies
    era: Int8  # from 0
    has_drawback: bool  # its ability may do its owner harm
    ability: Ability


class LearningCard(Record):
    price: Int16
    experience: Int8
    lessons: Annotated[Array, "i1", (LESSONS,)]  # 0 where the card lacks the option


class Character(Record):
    card: Int16  # its ability's position in `Rules.cards`
    cash: Int16
    top_experience: Int8
    tokens: Annotated[Array, "i1", (ASSETS,)]
    trust: Annotated[Array, "i1", (ASSETS,)]
    level_at: Annotated[Array, "i1", (MAX_EXPERIENCE + 1,)]  # by experience
    income: Annotated[Array, "i2", (MAX_LEVELS,)]
    points: Annotated[Array, "i2", (MAX_LEVELS,)]


class Rules(GameRules):
    """A field with a setting's name holds that setting, for the side of the boards in use."""

    action_cap: Int16
    last_player_actions: Int8
    era_two_round: Int8
    max_trust: Int8
    seat_cash: Annotated[Array, "i2", (MAX_SEATS,)]
    rest_cash: Annotated[Array, "i2", (MAX_SEATS,)]
    action_spaces: Annotated[Array, "i1", (ACTIONS,)]

    bitcoin_tokens: Int16
    market_start: Int8
    market_refill: Int8
    market_removal: Int8
    market_price_steps: Int8
    market_size: Int8
    bitcoin_fees: Annotated[Array, "i2", (MAX_MARKET,)]
    seller_fees: Annotated[Array, "i2", (MAX_MARKET,)]  # signed
    seller_fees_before: Annotated[Array, "i2", (MAX_MARKET + 1,)]  # their running total
    lowest_seller_fee: Int16
    price_step: Int8
    bitcoin_price: Int16
    bitcoin_price_range: Annotated[Array, "i2", (2,)]
    gold_price: Int16
    gold_price_range: Annotated[Array, "i2", (2,)]

    fomo_top: Annotated[Array, "i1", (TRACKS,)]
    icons_up_to: Annotated[Array, "i1", (TRACKS, MAX_TRACK + 1)]  # price icons on the track, by step
    learning_blocks: Int8
    crash_price_drop: Int8
    crash_price_rise: Int8
    crash_trust_loss: Int8
    crash_global_trust_loss: Int8
    forced_token_penalty: Int16
    forced_sale_penalty: Int16

    global_trust_top: Int8
    locked_from: Int8
    trust_level_at: Annotated[Array, "i1", (MAX_RING + 1,)]
    bitcoin_payment_levels: Annotated[Array, "i1", (ROWS,)]
    lowest_payment_level: Int8

    inflation: Annotated[Array, "i2", (ROUNDS,)]
    sale_penalty: Int16
    investment_columns: Int8
    investment_fees: Annotated[Array, "i2", (ROWS,)]
    learning_columns: Int8
    learning_fees: Annotated[Array, "i2", (ROWS,)]

    machines_for_sale: Int8
    machine_prices: Annotated[Array, "i2", (MAX_MACHINES + 1,)]
    mining_faces: Annotated[Array, "i1", (MAX_MACHINES + 1,)]  # the highest roll that mines, by machines bought
    die_sides: Int8

    bitcoin_points: Int8
    bitcoin_pair_points: Int8
    gold_points: Int8
    cash_per_point: Int16
    machine_points: Int8
    majority_points: Annotated[Array, "i1", (2,)]
    majority_award: Annotated[
        Array, "i1", (MAX_SEATS, MAX_SEATS + 1)
    ]  # by players ahead, and players level, oneself included
    typical_price: Int16  # of an Era II card
    per_typical_price: float
    typical_points: float
    points_per_kept_dollar: float
    points_per_dollar: float  # what spending typically buys, as a yardstick for strategies and the standing

    investment_crash_bitcoin_rises: Int8
    selling_lowers_price: bool
    crash_closes_action: bool
    purchases_raise_global_trust: bool
    price_icons: Int8

    investment_count: Int16
    era_size: Annotated[Array, "i2", (ERAS,)]
    era_cards: Annotated[Array, "i2", (ERAS, MAX_DECK)]
    learning_count: Int16
    news_count: Int8
    fomo_count: Int8
    tag_count: Int8
    tag_share: Annotated[Array, "f8", (MAX_TAGS,)]  # of all investments, for strategies
    learning: Annotated[list[LearningCard], (MAX_DECK,)]
    fomo_cards: Annotated[Array, "i1", (MAX_EVENTS, TRACKS)]
    characters: Annotated[list[Character], (MAX_CHARACTERS,)]
    cards: Annotated[list[Card], (MAX_INVESTMENTS + MAX_CHARACTERS,)]
    news: Annotated[list[Ability], (MAX_EVENTS,)]
