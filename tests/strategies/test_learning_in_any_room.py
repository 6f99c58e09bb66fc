"""What is learned does not depend on the room that a kit game's records happen to have."""

from dataclasses import replace
from pathlib import Path

from sim.catalog import find_game
from sim.interface.strategy import RANDOM_PLAYER
from sim.language.records import dtype_of
from sim.play.match import Match
from sim.rulefiles.defaults import default_rules
from sim.support.modules import enlarge
from strategies.learned.store import LocalRunner
from strategies.learned.training.course import Course
from strategies.learned.training.efforts import Effort
from strategies.learned.training.rollouts import RolloutTerm
from strategies.learned.training.values import ValueTerm
from tests.sim.kit.table import write_game

PARTS = {
    "Card": "class Card(bb.Row):\n    copies: int",
    "Player": "class Player(bb.Seat):\n    hand: bb.Hand[Card]\n    points: int",
    "State": "class State(bb.KitState):\n    seats: bb.Seats[Player]\n    deck: bb.Deck[Card]\n    row: bb.Pile[Card]",
    "setup": """
        @bb.kernel
        def setup(state, rules):
            state.fill(state.deck, rules.cards)
            state.shuffle(state.deck)
            for player in state.seats:
                state.draw(state.deck, player.hand, 3)
    """,
    "moves": """
        @bb.move()
        def play(state, rules, card: Card):
            state.me.points += card > state.row.top
            state.put(card, state.me.hand, state.row)
            state.over = len(state.row) == 6
            state.next_turn()
    """,
    "legal": """
        @bb.kernel
        def legal(state, rules, moves):
            for card in state.me.hand:
                play.offer(moves, card)
    """,
    "score": "@bb.kernel\ndef score(state, rules, player):\n    return player.points",
    "game": 'GAME = bb.kit_game("Climb", State, Rules, setup, legal, score, players=range(2, 3))',
}


def first_stage(file):
    """Returns the size of the game's state, and what each method has learned after one stage."""
    game = find_game(file)
    match = Match(game, default_rules(game), [RANDOM_PLAYER] * 2)
    course = Course(match, RANDOM_PLAYER, [], Effort(0.2), 1, LocalRunner(match))
    by_rollouts = RolloutTerm(course, course.start()).completed()
    by_values = ValueTerm(course, replace(course.start(), learns_by_rollouts=False)).completed()
    return dtype_of(game.state).itemsize, (by_rollouts.candidate.digest, by_values.value_candidate.digest)


def test_both_methods_learn_the_same_in_larger_records(tmp_path):
    file = write_game(tmp_path, **PARTS)
    small_size, learned_in_small = first_stage(file)
    enlarge(Path(file), {"game.Card.max_rows": 64, "game.Card.max_cards": 256})
    large_size, learned_in_large = first_stage(file)
    assert large_size > 4 * small_size
    assert learned_in_large == learned_in_small
