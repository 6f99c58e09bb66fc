"""A Bitcoin Hackers table laid out by hand. Cards are given by name, and a master code as `M`."""

from collections import Counter

from sim.games.hackers import ANY_CARD, GAME, Action, Phase, action_of, card_of, second_of
from sim.games.hackers.moves import move_of
from sim.games.hackers.play.piles import give
from sim.games.hackers.ruleset.building import printed_cards
from sim.games.hackers.state import NO_SKILL
from tests.support import start_game

A, S, D = 0, 1, 2  # Alberto, Samuel and Daniela, as the rulebook's examples seat them


class Table:
    """`hands` and `pile` list cards with commas between them; `deck` lists the next cards to be drawn.

    All other cards lie under those of `deck`, or wherever `rest` says: "discards", or "last hand".
    """

    def __init__(
        self, hands, pile="", *, active=0, hacker=None, skills=(), deck="", rest="deck", strategy="random", **changes
    ):
        changes = {**changes.pop("cells", {}), **changes}
        self.play = start_game("hackers", [strategy] * len(hands), changes)
        self.rules = rules = self.play.rules
        self.names = ["M", *(card.name for card in printed_cards(self.play.match.ruleset)[1:])]
        self.state = self.play.state = state = GAME.state()
        self.seats = state.seats
        held, piled, stacked = [self.cards(hand) for hand in hands], self.cards(pile), self.cards(deck)
        left = Counter(rules.deck[: rules.deck_size].tolist())
        left.subtract([*piled, *stacked, *(card for hand in held for card in hand)])
        assert min(left.values()) >= 0, "the deck has too few copies for this table"
        others = {"deck": [], "discards": [], "last hand": [], rest: list(left.elements())}
        held[-1] += others["last hand"]
        for seat, hand in enumerate(held):
            for card in hand:
                give(self.seats[seat], card)
            skill = dict(skills).get(seat)
            self.seats[seat].skill = self.play.match.cast.names.index(skill) if skill else NO_SKILL
            if rules.skills[self.seats[seat].skill].sees_neighbours:
                self.seats[seat].sees = 1 << rules.right_of[seat] | 1 << rules.left_of[seat]
        face_down, face_up = others["deck"] + stacked[::-1], others["discards"] + piled
        state.deck[: len(face_down)], state.face_up[: len(face_up)] = face_down, face_up
        state.deck_size, state.discard_size, state.pile_size = len(face_down), len(others["discards"]), len(piled)
        state.face_down[:] = rules.of_number
        for card in face_up:
            state.face_down[rules.cards[card].number] -= 1
        state.top = piled[-1] if piled else ANY_CARD
        state.active, state.hacker = active, (active - 1) % len(hands) if hacker is None else hacker

    def cards(self, text):
        return [self.names.index(name.strip()) for name in text.split(",") if name.strip()]

    def move(self, action, cards=""):
        return move_of(action, *self.cards(cards))

    def do(self, action, cards=""):
        self.play.apply(self.move(action, cards))
        assert not list(GAME.audit(self.state, self.rules))
        return self

    def plays(self, *cards):
        for card in cards:
            self.do(Action.PLAY, card)
        return self

    def may(self, action, cards=""):
        return self.move(action, cards) in self.play.legal()

    def playable(self):
        return {self.names[card_of(move)] for move in self.play.legal() if action_of(move) == Action.PLAY}

    def partners(self, alteration):
        pairs = [move for move in self.play.legal() if action_of(move) == Action.ALTER]
        return {self.names[card_of(move)] for move in pairs if self.names[second_of(move)] == alteration}

    def chooses(self, action, cards=""):
        return self.play.choose() == self.move(action, cards)

    @property
    def sizes(self):
        return [player.size for player in self.seats[: self.rules.players]]

    @property
    def top(self):
        return self.names[self.state.top] if self.state.pile_size else None

    @property
    def asked(self):
        return self.state.active, Phase(self.state.phase)
