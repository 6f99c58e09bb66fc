"""Bounds on rates leave at least four standard errors, which is 0.035 for 2,500 games."""

from itertools import permutations

import numpy as np
import pytest

from sim.catalog import find_game
from sim.checks.contract import check_contract
from sim.games.age_of_bitcoin import Kind, kind_of, slot_of
from sim.games.age_of_bitcoin.moves import move_of
from sim.play.match import Match
from sim.rulefiles.defaults import default_rules
from strategies.age_of_bitcoin import STRATEGIES
from strategies.specs import parse_spec
from tests.sim.games.age_of_bitcoin.table import BITCOIN, BOTTOM, GOLD, INVESTMENT, MIDDLE, NAME, Table
from tests.support import match_of, win_rates

NAMES = [strategy.name for strategy in STRATEGIES]
ROUTES = NAMES[1:]
GAMES = 2500
PUMP_FEES = {"bitcoin_fees": "0 0 0 0 0 0 0 8 8 8 8 8"}


@pytest.fixture(scope="module")
def routes():
    return match_of(NAME, ROUTES).play(0, GAMES, watch=True)


def choice(table, *moves):
    return table.play.choose(moves=moves)


def seated(strategy="balanced", changes=None):
    return Table(changes, seats=[strategy] * 4)


@pytest.mark.parametrize("seats", [ROUTES, ["balanced", "miner", "random"], ["balanced"] * 2])
def test_scripts_keep_the_contract(seats):
    assert check_contract(match_of(NAME, seats), 1, probe_every=20) == []


@pytest.mark.parametrize("name", NAMES)
def test_each_script_beats_three_random_players(name):
    assert win_rates(match_of(NAME, [name, "random", "random", "random"]), 1000)[0] > 0.8


def test_no_route_is_hopeless_and_none_hits_the_cap(routes):
    rows = routes.players
    assert min(rows["win"][rows["strategy"] == route].mean() for route in range(4)) > 0.1
    assert not routes.games["capped"].any()


@pytest.mark.parametrize("name", ROUTES)
def test_no_route_beats_the_fair_share_at_a_table_of_the_shipped_default(name):
    route, default = (parse_spec(NAME, spec) for spec in (name, "balanced"))
    game = find_game(NAME)
    assert win_rates(Match(game, default_rules(game), [route, default, default, default]), GAMES)[0] < 0.25


def test_each_route_makes_the_most_of_its_own_move(routes):
    uses = np.array([routes.kind_uses[routes.players["strategy"] == route].mean(axis=0) for route in range(4)])
    own = [Kind.BUY_BITCOIN, Kind.GOLD_TRUST, Kind.BUY_INVESTMENT, Kind.BUY_MACHINE]
    assert uses[:, own].argmax(axis=0).tolist() == [0, 1, 2, 3]


def test_every_crash_happens_and_full_trust_only_sometimes(routes):
    for track in ("bitcoin", "gold", "investment", "learning"):
        assert routes.games[f"{track}_crashes"].mean() > 0.5
    assert 0.1 < (routes.games["trust_level"] == 4).mean() < 0.9


def pumper(changes, pump=1):
    """The win rate and the Bitcoin sales in a game of one such player among three `balanced`."""
    seats = [("balanced", {"pump": pump, "bitcoin_trust": 1.2}), "balanced", "balanced", "balanced"]
    chunk = match_of(NAME, seats, changes).play(0, GAMES, watch=True)
    own = chunk.players["strategy"] == 0
    return chunk.players["win"][own].mean(), chunk.kind_uses[:, :, Kind.SELL_BITCOIN][own].mean()


def test_the_pump_wins_when_the_fees_let_it_and_not_otherwise():
    wins, sales = pumper(PUMP_FEES)
    assert wins > 0.35 and sales > pumper(PUMP_FEES, pump=0)[1]
    assert pumper({})[0] < 0.25


@pytest.mark.parametrize(
    "gift", [{"points": 9}, {"income": 8}, {"ability": "7 WP"}, {"ability": "when you rest, gain $9"}]
)
def test_a_strong_card_is_wanted_however_it_is_worded(gift):
    table = seated(changes={f"investments.Mall.{column}": value for column, value in gift.items()})
    move = table.offer("Mall", MIDDLE)
    cards = [option for option in table.play.legal() if kind_of(option) == Kind.BUY_INVESTMENT]
    assert len(cards) == 6 and choice(table, Kind.REST, *cards) == move


def test_a_blank_card_is_not_wanted():
    table = seated(
        changes={f"investments.Mall.{column}": 0 for column in ("points", "income")} | {"investments.Mall.ability": ""}
    )
    assert choice(table, Kind.REST, table.offer("Mall")) == Kind.REST


@pytest.mark.parametrize(("price", "kind"), [(3, Kind.BUY_GOLD), (15, Kind.SELL_GOLD)])
def test_the_gold_trader_buys_low_and_sells_high(price, kind):
    table = seated("gold-trader")
    table.state.gold_price, table.me.held[GOLD] = price, 2
    assert choice(table, Kind.REST, Kind.BUY_GOLD, Kind.SELL_GOLD) == kind


@pytest.mark.parametrize(("marker", "kind"), [(1, Kind.BUY_BITCOIN), (4, Kind.SELL_BITCOIN)])
def test_the_bitcoin_trader_buys_ahead_of_price_icons_and_sells_ahead_of_a_crash(marker, kind):
    table = seated("bitcoin-trader", {"bitcoin_price": 7})
    table.state.fomo[BITCOIN], table.me.held[BITCOIN] = marker, 2
    assert choice(table, Kind.REST, Kind.BUY_BITCOIN, Kind.SELL_BITCOIN) == kind


def test_cash_is_spent_down_in_the_last_round():
    table = seated(changes={"gold_price": 12})
    table.state.round, table.me.cash = 4, 150
    assert kind_of(choice(table, Kind.REST, Kind.BUY_GOLD)) == Kind.BUY_GOLD
    table.do(Kind.BUY_GOLD)
    assert choice(table) == move_of(Kind.AMOUNT, 4)


def choices_with_and_without(parameter, arrange, *moves, **others):
    tables = [seated(("balanced", others)), seated(("balanced", others | {parameter: 0}))]
    return [choice(table, *moves, *(arrange(table) or [])) for table in tables]


REASONS_TO_STAY = ("eagerness", "holding_on", "lingering", "company")


@pytest.mark.parametrize("reason", REASONS_TO_STAY)
def test_each_reason_to_stay_makes_a_small_loss_better_than_resting(reason):
    def arrange(table):
        table.state.gold_price, table.me.machines = 8, 3
        table.rules.machine_prices[3], table.rules.machine_points, table.rules.mining_faces[:] = 1, 0, 0
        table.offer("Coffee Shop")
        table.me.action = GOLD if reason == "holding_on" else INVESTMENT
        table.me.held[GOLD] = 3
        table.near_crash(GOLD)

    others = {name: 0 for name in REASONS_TO_STAY if name != reason} | {"early_wish": 3}
    moves = [Kind.BUY_MACHINE, Kind.REST]
    assert choices_with_and_without(reason, arrange, *moves, **others) == moves


def test_the_last_player_does_not_wait_with_the_last_action():
    table = seated()
    table.state.rested = 3
    table.rules.machine_prices[0], table.rules.machine_points = 1, 0
    assert choice(table, Kind.REST, Kind.BUY_MACHINE) == Kind.BUY_MACHINE
    table.state.actions_alone = 1
    assert choice(table, Kind.REST, Kind.BUY_MACHINE) == Kind.REST


def test_tokens_are_bought_before_cards():
    def arrange(table):
        table.state.gold_price = 6
        return [table.offer("Coffee Shop")]

    chosen = choices_with_and_without("tokens_first", arrange, Kind.BUY_GOLD)
    assert [kind_of(move) for move in chosen] == [Kind.BUY_GOLD, Kind.BUY_INVESTMENT]


def test_just_enough_gold_is_sold_to_pay_for_a_fine_card():
    tables = [seated(("balanced", {"saving": weight, "early_wish": 3})) for weight in (1, 0)]
    for table in tables:
        table.me.cash, table.me.held[GOLD], table.state.gold_price = 0, 3, 7
        table.me.trust[GOLD] = 6
        table.offer("Mall")
        table.do(Kind.SELL_GOLD)
    assert [choice(table) for table in tables] == [move_of(Kind.AMOUNT, 2), move_of(Kind.AMOUNT, 1)]


def test_of_two_like_cards_the_one_whose_tag_later_cards_count_is_bought():
    twin = {"price": 6, "points": 1, "income": 0, "maintenance": 0}
    changes = {f"investments.{name}.{key}": twin[key] for name in ("Savings Bond", "Comic Books") for key in twin}

    def chosen(weight):
        table = seated(("balanced", {"tags": weight}), changes)
        return slot_of(choice(table, table.offer("Savings Bond"), table.offer("Comic Books", MIDDLE)))

    # The Collectible lies in the dearer row.
    assert (chosen(2), chosen(0)) == (MIDDLE, BOTTOM)


def test_the_last_investment_space_stays_free_when_filling_it_would_set_off_the_crash():
    def arrange(table):
        table.give("Mall")
        table.me.trust[INVESTMENT], table.state.round = 2, 4
        table.near_crash(INVESTMENT)
        return [table.offer("Beach Villa")]

    chosen = choices_with_and_without("card_caution", arrange, Kind.REST, **dict.fromkeys(REASONS_TO_STAY, 0))
    assert [kind_of(move) for move in chosen] == [Kind.REST, Kind.BUY_INVESTMENT]


def test_a_bitcoin_space_is_left_free_for_the_machines():
    tables = [seated(("balanced", {"mining_room": weight})) for weight in (2, 0)]
    for table in tables:
        table.me.machines, table.me.cash, table.me.trust[BITCOIN] = 4, 40, 2
        table.state.round, table.market.price, table.rules.mining_faces[4] = 3, 4, 5
        table.do(Kind.BUY_BITCOIN)
    assert [choice(table) for table in tables] == [move_of(Kind.AMOUNT, 1), move_of(Kind.AMOUNT, 2)]


def test_a_forced_sale_gives_up_the_weaker_card():
    table = seated()
    table.give("Old Master", "Comic Books", seat=1)
    table.state.round, table.seats[1].cash, table.seats[1].card_maintenance = 4, 0, 3
    table.near_crash(INVESTMENT)
    table.do(table.offer("Mall"))
    assert choice(table) == move_of(Kind.FORCED_SALE, table.card("Comic Books"))


def test_a_card_whose_ability_does_harm_is_sold_however_many_points_it_has():
    table = seated(changes={"investments.Mall.points": 9, "investments.Mall.ability": "-20 WP"})
    table.give("Mall", "Old Master")
    table.state.round = 4
    sales = [move_of(Kind.SELL_INVESTMENT, table.card(name)) for name in ("Mall", "Old Master")]
    assert choice(table, Kind.REST, *sales) == sales[0]


@pytest.mark.parametrize("rounds", [0, 4])
def test_the_choice_is_among_any_two_moves_on_offer_in_either_order(rounds):
    table = seated()
    table.end_round(rounds)
    table.give("Mall", "Old Master")
    table.me.held[BITCOIN] = table.me.held[GOLD] = 1
    for pair in permutations(table.play.legal(), 2):
        assert choice(table, *pair) in pair
