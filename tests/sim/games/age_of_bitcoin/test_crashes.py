import pytest

from sim.games.age_of_bitcoin.audit import investments_of
from sim.games.age_of_bitcoin.moves import Kind, move_of
from tests.sim.games.age_of_bitcoin.table import BITCOIN, GOLD, INVESTMENT, LEARNING, Table


def crash(table, track):
    """Set it off with the round's FOMO card, with no income to muddle the cash."""
    table.near_crash(track)
    table.rules.fomo_cards[:, track] = 1
    table.rules.rest_cash[:] = 0
    table.rules.characters[table.me.character].income[:] = 0
    table.end_round()


def sell(table, name):
    table.do(move_of(Kind.FORCED_SALE, table.card(name)))


@pytest.mark.parametrize("players", [3, 4])
def test_a_bitcoin_crash_moves_prices_trust_and_global_trust(players):
    table = Table(players=players)
    table.trust_space(7)
    crash(table, BITCOIN)
    assert (table.market.price, table.state.gold_price, table.state.global_trust) == (6, 9, 7 - (players - 1))
    assert [seat.trust.tolist() for seat in table.seats] == [[3, 4, 4]] * players


def test_full_bitcoin_storage_forces_a_sale_in_turn_order():
    table = Table()
    table.market.tokens = 11
    table.seats[0].held[BITCOIN], table.seats[1].held[BITCOIN], table.seats[2].held[BITCOIN] = 4, 4, 3
    crash(table, BITCOIN)
    # The first sale fills the market, which lowers the price again.
    assert [seat.cash for seat in table.seats] == [50 + 6 + 0 - 2, 50 + 4 + 1 - 2, 50, 50]
    assert [seat.held[BITCOIN] for seat in table.seats] == [3, 3, 3, 0]


def test_a_gold_crash_lowers_price_and_trust_but_trust_1_is_safe():
    table = Table()
    table.me.held[GOLD] = 4
    table.seats[1].held[GOLD] = table.seats[1].trust[GOLD] = 1
    crash(table, GOLD)
    assert (table.state.gold_price, table.me.cash, table.me.held[GOLD], table.me.trust[GOLD]) == (6, 54, 3, 3)
    assert (table.seats[1].held[GOLD], table.seats[1].trust[GOLD]) == (1, 1)


@pytest.mark.parametrize(("ruling", "space", "end"), [("last space", 9, 6), ("last space", 10, 10), ("level 4", 8, 8)])
def test_switch_global_trust_lock(ruling, space, end):
    table = Table({"global_trust_lock": ruling})
    table.trust_space(space)
    crash(table, BITCOIN)
    assert table.state.global_trust == end


@pytest.mark.parametrize(("ruling", "space", "price"), [("once", 8, 9), ("twice", 8, 10), ("twice", 7, 8)])
def test_switch_investment_crash_bitcoin(ruling, space, price):
    table = Table({"investment_crash_bitcoin": ruling})
    table.trust_space(space)
    crash(table, INVESTMENT)
    assert (table.market.price, table.state.gold_price, table.me.trust[INVESTMENT]) == (price, 9, 3)


def with_cards():
    cells = {"price": (14, 10), "maintenance": (3, 2), "income": (0, 0)}
    return Table(
        {
            f"investments.{name}.{cell}": both[n]
            for cell, both in cells.items()
            for n, name in enumerate(("Mall", "Duplex"))
        }
    )


def test_the_card_in_the_lost_space_is_sold_and_the_rest_are_maintained():
    table = with_cards()
    table.give("Duplex", "Mall", seat=2)
    table.seats[2].trust[INVESTMENT] = 2
    crash(table, INVESTMENT)
    assert investments_of(table.seats[2]) == [table.card("Duplex")]
    assert (table.seats[2].cash, table.state.round, table.state.fomo[INVESTMENT]) == (50 + 10 - 2, 1, 0)


@pytest.mark.parametrize("newcomers", [[], ["Coffee Shop"]])
def test_a_card_stays_in_its_space_when_an_earlier_one_is_sold(newcomers):
    table = with_cards()
    table.give("Duplex", "Mall")
    table.me.trust[INVESTMENT] = 2
    table.do(move_of(Kind.SELL_INVESTMENT, table.card("Duplex")))
    table.give(*newcomers)
    crash(table, INVESTMENT)
    assert investments_of(table.me) == [table.card(name) for name in newcomers]


def test_a_loss_of_two_spaces_takes_both_cards():
    table = Table({"crash_trust_loss": 2})
    table.give("Duplex", "Mall", "Coffee Shop")
    table.me.trust[INVESTMENT] = 3
    crash(table, INVESTMENT)
    assert investments_of(table.me) == [table.card("Duplex")]


def test_unpaid_maintenance_forces_a_sale_and_the_sold_card_owes_nothing():
    table = with_cards()
    table.give("Mall", "Duplex")
    table.me.cash = 4
    crash(table, INVESTMENT)
    sell(table, "Duplex")
    assert (table.me.cash, table.me.held[INVESTMENT]) == (4 + 6 - 3, 1)


def test_the_turn_passes_on_after_a_forced_sale_out_of_turn():
    table = with_cards()
    table.give("Mall", "Duplex", seat=3)
    table.seats[3].cash = 0
    table.near_crash(INVESTMENT)
    table.do(table.offer("Coffee Shop"))
    sell(table, "Mall")
    assert table.state.active == 1 and Kind.REST in table.kinds()


def test_a_learning_crash_sets_off_the_others_in_order_then_blocks_and_resets():
    table = Table()
    table.near_crash(BITCOIN, GOLD, INVESTMENT, LEARNING)
    table.do(table.offer("Mentor"), Kind.GOLD_TRUST)
    assert [event[1] for event in table.play.events if "crashes" in event[0]] == [LEARNING, BITCOIN, GOLD, INVESTMENT]
    assert (table.state.blocks_placed, table.state.fomo[LEARNING]) == (1, 1)


def test_learning_can_crash_again_in_the_same_round_and_keeps_two_open_spaces():
    table = Table({"fomo_tracks": "6 6 6 2"})
    for _ in range(4):
        table.do(table.offer("Podcast"), Kind.GOLD_TRUST)
        table.again()
    assert (table.state.crashes[LEARNING], table.state.blocks_placed) == (3, 1)


@pytest.mark.parametrize("ruling", ["open", "closed"])
def test_switch_crashed_action(ruling):
    table = Table({"crashed_action": ruling})
    table.near_crash(GOLD)
    table.trade(Kind.BUY_GOLD)
    assert (Kind.BUY_GOLD in table.kinds()) == (ruling == "open")
    table.end_round()
    assert Kind.BUY_GOLD in table.kinds()


def test_a_track_crashes_once_in_a_round():
    table = Table()
    table.near_crash(GOLD)
    table.trade(Kind.BUY_GOLD)
    table.trade(Kind.BUY_GOLD)
    assert (table.state.crashes[GOLD], table.state.gold_price) == (1, 6)


@pytest.mark.parametrize(
    ("ruling", "kind", "price"), [("up", Kind.SELL_GOLD, 9), ("down", Kind.SELL_GOLD, 7), ("down", Kind.BUY_GOLD, 9)]
)
def test_switch_selling_moves_price(ruling, kind, price):
    table = Table({"selling_moves_price": ruling})
    table.state.fomo[GOLD], table.me.held[GOLD] = 2, 1
    table.trade(kind)
    assert table.state.gold_price == price


@pytest.mark.parametrize(("ruling", "by_card"), [("every space", 10), ("final space", 9), ("trading only", 8)])
def test_switch_price_icons(ruling, by_card):
    table = Table({"price_icons": ruling})
    table.rules.fomo_cards[:, BITCOIN], table.state.fomo[GOLD] = 4, 2
    table.trade(Kind.BUY_GOLD)
    table.end_round()
    assert (table.market.price, table.state.gold_price) == (by_card, 9)


def test_fomo_card_005_as_in_the_rulebook():
    table = Table(quiet=False)
    table.rules.fomo_cards[:] = table.rules.fomo_cards[table.ruleset.names("fomo").index("FOMO 005")]
    for news in table.rules.news:
        news.count = 0
    table.trust_space(5)
    table.state.fomo[:] = 5, 2, 6, 3
    table.end_round()
    assert (table.state.crashes.tolist(), table.state.fomo.tolist()) == ([1, 0, 0, 0], [0, 2, 0, 4])
    assert (table.market.price, table.state.gold_price, table.state.global_trust) == (6, 9, 2)
    assert table.me.trust.tolist() == [3, 4, 4]
