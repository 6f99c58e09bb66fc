"""A game of Skymines set to a chosen position, with moves made by name."""

import functools

from sim.games.skymines import Move, Phase, kind_of, move_of, subject_of
from sim.games.skymines.play.piles import acquire, add_to_row, sort_by_price, take_from_hand, turn_face_up
from sim.games.skymines.play.tracks import unlock_bonuses
from sim.games.skymines.state import COMPANY_NAMES, NOTHING
from sim.play.playthrough import Playthrough
from tests.support import match_of

ASTROGO, TAWAC, SKYMINE, MINERVA = range(4)
TRACKS = dict(zip(COMPANY_NAMES, ("A1", "B2", "C2", "D1"), strict=True))
# Four seats with the same token and no head start, so that every marker starts on 0.
PLAIN = {f"companies.{name}.track": track for name, track in TRACKS.items()} | {"tokens.Aristarchus.astrogo": 0}
_TABLE_OF = {
    **dict.fromkeys((Move.SET_ASIDE, Move.PLAN, Move.RESOURCES, Move.RESEARCH, Move.FIELD), "cards"),
    **{Move.BUY: "cards", Move.SELL: "cards", Move.MARKER: "spaces", Move.ENTER: "sectors", Move.TAKE_PLAN: "plans"},
}


@functools.cache
def _match(changes, players, strategy, token, style):
    seats, tokens = [(strategy, dict(style))] * players, [token] * players
    return match_of("skymines", seats, PLAIN | dict(changes), characters=tokens, fixed_seats=True)


class Table:
    def __init__(self, changes=None, players=4, strategy="random", token="Aristarchus", **style):
        self.play = Playthrough(_match(tuple((changes or {}).items()), players, strategy, token, tuple(style.items())))
        self.state, self.rules, self.ruleset = self.play.state, self.play.rules, self.play.match.ruleset
        self.seats = self.state.seats[:players]
        self.me = self.seats[0]

    def id(self, table, name):
        return self.ruleset.names(table).index(name)

    def cards(self, ids):
        return [self.ruleset.names("cards")[card] for card in ids if card != NOTHING]

    def hand(self, seat=0):
        return self.cards(self.seats[seat].hand[: self.seats[seat].hand_size])

    def row(self, row, seat=0):
        return self.cards(self.seats[seat].rows[row, : self.seats[seat].row_size[row]])

    def _subject(self, kind, subject):
        return self.ruleset.names(_TABLE_OF[kind])[subject] if kind in _TABLE_OF else subject

    def options(self, kind):
        return [self._subject(kind, subject_of(move)) for move in self.play.legal() if kind_of(move) == kind]

    def do(self, kind, *subjects):
        for subject in subjects or (0,):
            self.play.apply(move_of(kind, self.id(_TABLE_OF[kind], subject) if kind in _TABLE_OF else subject))
        return self

    def choice(self):
        move = self.play.choose()
        return kind_of(move), self._subject(kind_of(move), subject_of(move))

    def reveal(self, *played):
        """Start the action phase with these cards face up, one list for each seat from the first."""
        for seat, names in zip(self.seats, played, strict=False):
            for place, name in zip((1, 2, 3, 0, 4), names, strict=False):
                card = self.id("cards", name)
                acquire(self.rules, seat, card)
                take_from_hand(seat, card)
                seat.played[place] = card
                turn_face_up(self.rules, seat, place)
        self.state.phase = Phase.ACTION
        return self

    def again(self, seat=0):
        """Skip the others' turns."""
        assert self.state.phase == Phase.ACTION
        self.state.active = seat
        return self

    def give(self, *names, row=None):
        for name in names:
            acquire(self.rules, self.me, self.id("cards", name))
            if row is not None:
                take_from_hand(self.me, self.id("cards", name))
                add_to_row(self.me, row, self.id("cards", name))

    def put_marker(self, company, position, seat=0):
        track, player = self.rules.tracks[self.state.companies[company].track], self.seats[seat]
        player.shares[company] += track.shares[position] - track.shares[player.position[company]]
        player.position[company] = position
        unlock_bonuses(self.state, self.rules, player)

    def show(self, *names):
        """Fill the card display in the order of dealing; the other spaces are empty."""
        self.state.display[: self.rules.display_size] = NOTHING
        self.state.display[: len(names)] = [self.id("cards", name) if name else NOTHING for name in names]
        sort_by_price(self.state, self.rules)

    def lay_plans(self, *names):
        for screen, name in enumerate(names, 1):
            self.me.screens[screen] = self.id("plans", name) if name else NOTHING

    def offered(self, letter):
        return [name for name in self.options(Move.TAKE_PLAN) if name.startswith(letter)]

    def end_round(self):
        """Everyone plans nothing more and drops out."""
        number = self.state.round
        while self.state.round == number and not self.state.over:
            self.play.apply(self.play.legal()[-1])
        return self

    def rows(self):
        return self.play.result()[1]
