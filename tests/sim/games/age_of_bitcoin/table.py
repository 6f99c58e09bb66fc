"""A game laid out by hand."""

from sim.games.age_of_bitcoin.moves import Kind, detail_of, kind_of, move_of
from sim.games.age_of_bitcoin.play.actions import move_worker
from sim.games.age_of_bitcoin.play.market import move_global_trust
from sim.games.age_of_bitcoin.play.portfolio import add_investment
from sim.games.age_of_bitcoin.state import OFF_BOARD, Asset
from tests.support import start_game

NAME = "age-of-bitcoin"
BITCOIN, GOLD, INVESTMENT, LEARNING, MACHINE = Asset
BOTTOM, MIDDLE, TOP = range(3)
# Tests of rules fix the boards, so that they do not follow the stand-ins.
BOARD = {
    "bitcoin_fees": "3 3 3 2 2 2 1 1 1 0 0 0",
    "bitcoin_price": 8,
    "gold_price": 8,
    "fomo_tracks": "6 6 6 8",
    "bitcoin_price_icons": "3 4",
    "gold_price_icons": "3",
    "global_trust_levels": "2 4 6 8",
    "global_trust_top": 10,
    "rest_cash": "1 2 3 4",
    "machine_prices": "4 5 6 7",
}


class Table:
    """Everyone is an Investor with $50 and trust 4 in everything. News and FOMO cards do nothing."""

    def __init__(self, changes=None, players=4, seats=None, quiet=True):
        self.play = start_game(NAME, seats or players, BOARD | (changes or {}), ["Investor"] * players)
        self.state, self.rules, self.ruleset = self.play.state, self.play.rules, self.play.match.ruleset
        self.seats = self.state.seats[:players]
        self.me, self.market = self.seats[0], self.state.market
        for seat in self.seats:
            seat.cash, seat.trust[:] = 50, 4
        if quiet:
            self.rules.fomo_cards[:] = 0
            self.rules.mining_faces[:] = 0
            for news in self.rules.news:
                news.count = 0

    def card(self, name):
        return self.ruleset.names("investments").index(name)

    def give(self, *names, seat=0):
        for name in names:
            add_investment(self.state, self.rules, self.seats[seat], self.card(name))

    def offer(self, name, slot=BOTTOM):
        if name in self.ruleset.names("learning"):
            self.state.learning.slots[slot] = card = self.ruleset.names("learning").index(name)
            return move_of(Kind.LEARN, card, slot)
        self.state.investments.slots[slot] = self.card(name)
        return move_of(Kind.BUY_INVESTMENT, self.card(name), slot)

    def trust_space(self, space):
        self.state.global_trust = 0
        move_global_trust(self.state, self.rules, space)

    def near_crash(self, *tracks):
        for track in tracks:
            self.state.fomo[track] = self.rules.fomo_top[track] - 1

    def do(self, *moves):
        for move in moves:
            self.play.apply(move)

    def trade(self, kind, tokens=1):
        self.do(kind)
        if Kind.AMOUNT in self.kinds():
            self.do(move_of(Kind.AMOUNT, tokens))

    def again(self):
        """Hand the turn back to the first seat, with its worker off the board."""
        self.state.place = self.state.active = 0
        move_worker(self.state, OFF_BOARD)

    def end_round(self, times=1):
        for _ in range(times):
            self.do(*[Kind.REST] * (len(self.seats) - self.state.rested))

    def kinds(self):
        return {kind_of(move) for move in self.play.legal()}

    def details(self):
        return [detail_of(move) for move in self.play.legal()]

    def rows(self):
        return self.play.result()[1]
