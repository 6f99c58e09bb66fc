"""Sets up positions of Bitcoin Empire, and plays them by the cards' names."""

from sim.games.empire import Action, Phase, action_of, move_of
from sim.games.empire.play import piles
from sim.interface.game import NO_CARD
from sim.language.kernels import clear_record, has
from tests.support import start_game

EXCHANGE, LAWSUIT, HACK, SMEAR = "Exchange", "Lawsuit", "Hack", "Smear Campaign"
HUNTER, SKULL, SATOSHI = "Head Hunter", "Skullduggery", "Satoshi Nakamoto"
MELTDOWNS = ("Meltdown Law Coding", "Meltdown Law Marketing", "Meltdown Coding Marketing")


class Table:
    """Seat 0 is about to act. Hands and storage are empty, and every card is in the deck."""

    def __init__(self, *characters, strategy="random", cells=None, **settings):
        self.play = start_game("empire", [strategy] * len(characters), settings | (cells or {}), characters)
        self.state, self.rules = self.play.state, self.play.rules
        self.names, self.seats = self.play.match.cards, self.state.seats
        for seat in range(len(characters)):
            printed = self.rules.characters[self.state.tallies[seat].character]
            clear_record(self.seats[seat])
            piles.add_holder(self.seats[seat], NO_CARD, printed.storage)
            self.seats[seat].skills[:] = printed.skills
            piles.compare_skills(self.state, self.rules, seat, seat)
        self.state.deck[:], self.state.deck_size = self.rules.deck, self.rules.deck_size
        self.state.phase = Phase.ACTION

    def _pull(self, seat, name):
        """A card from the deck, by name or else a plentiful one."""
        deck = self.state.deck[: self.state.deck_size].tolist()
        card = self.names.index(name) if name else max(deck, key=deck.count)
        deck.remove(card)
        self.state.deck[: len(deck) + 1] = [*deck, card]
        return piles.top_card(self.state, self.seats[seat])

    def _reveal(self, seat, name):
        self.give(seat, name)
        piles.reveal(self.state, self.seats[seat], self.names.index(name))
        return self.names.index(name)

    def give(self, seat, *names):
        for name in names:
            piles.draw_to_hand(self.seats[seat], self._pull(seat, name))
        return self

    def teach(self, seat, *names):
        for name in names:
            piles.change_learned(self.state, self.rules, seat, self._reveal(seat, name), 1)
        return self

    def store(self, seat, coins, place=0):
        """`coins` is a list of names, or a number."""
        for name in [None] * coins if isinstance(coins, int) else coins:
            piles.add_coin(self.rules, self.seats[seat], place, self._pull(seat, name))
        return self

    def exchange(self, seat, coins=0, locked=False):
        player, card = self.seats[seat], self._reveal(seat, EXCHANGE)
        piles.add_holder(player, card, self.rules.cards[card].storage)
        player.unlocked ^= locked << (player.holder_count - 1)
        return self.store(seat, coins, player.holder_count - 1)

    def deck(self, size):
        """Discard all but `size` cards, keeping plentiful ones."""
        deck = self.state.deck[: self.state.deck_size].tolist()
        deck.sort(key=lambda card: self.names[card] != HUNTER)
        for card in deck[size:]:
            self.state.discards[card] += 1
            self.state.face_up[card] += 1
        self.state.deck[: len(deck)], self.state.deck_size = deck, size
        return self

    def drawing(self):
        self.state.phase = Phase.DRAW
        return self

    def move(self, action, card=None, target=0, rival=0):
        target = self.names.index(target) if isinstance(target, str) else target
        return move_of(action, self.names.index(card) if card else 0, target, rival)

    def can(self, *move, **where):
        return self.move(*move, **where) in self.play.legal()

    def do(self, *move, **where):
        self.play.apply(self.move(*move, **where))
        assert not list(self.play.game.audit(self.state, self.rules))
        return self

    def skip_turn(self):
        return self.do(Action.DRAW).do(Action.PASS)

    def actions(self):
        return {action_of(move) for move in self.play.legal()}

    def _named(self, counts):
        return sorted(name for name, count in zip(self.names, counts, strict=False) for _ in range(count))

    def hand(self, seat):
        return self._named(self.seats[seat].hand)

    def learned(self, seat):
        return self._named(self.seats[seat].learned)

    def discards(self):
        return self._named(self.state.discards)

    def coins(self, seat):
        return [holder.count for holder in self.seats[seat].holders[: self.seats[seat].holder_count]]

    def is_locked(self, seat, place):
        return not has(self.seats[seat].unlocked, place)

    def wins(self):
        return [row.win for row in self.play.result()[1]]

    def scores(self):
        return [row.score for row in self.play.result()[1]]
