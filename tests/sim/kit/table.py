"""Small kit games, written into a folder and played as Python."""

import textwrap

from tests.support import start_game

HEAD = """
from enum import IntEnum
from typing import Annotated

import bitbalance as bb
"""
PARTS = {
    "Card": "class Card(bb.Row):\n    copies: int\n    max_cards = 20",
    "Rules": "class Rules(bb.GameRules):\n    cards: bb.Rows[Card]",
    "Player": """
        class Player(bb.Seat):
            hand: bb.Hand[Card]
            stash: bb.Hand[Card]
    """,
    "State": """
        class State(bb.KitState):
            seats: bb.Seats[Player]
            deck: bb.Deck[Card]
            other_deck: bb.Deck[Card]
            bag: bb.Bag[Card]
            row: bb.Pile[Card]
    """,
    "setup": "@bb.kernel\ndef setup(state, rules):\n    pass",
    "moves": "@bb.move()\ndef stop(state, rules):\n    state.over = True",
    "legal": "@bb.kernel\ndef legal(state, rules, moves):\n    stop.offer(moves)",
    "score": "@bb.kernel\ndef score(state, rules, player):\n    return 0",
    "game": 'GAME = bb.kit_game("Test", State, Rules, setup, legal, score, players=range(2, 11))',
}
CARDS = "name,copies\n" + "".join(f"{name},1\n" for name in "ABCDEFGH")


def write_game(folder, tables=None, **parts):
    """`parts` replace the pieces of source of those names."""
    folder.mkdir(exist_ok=True)
    (folder / "game.py").write_text("\n\n".join([HEAD, *map(textwrap.dedent, (PARTS | parts).values())]))
    for name, text in ({"cards": CARDS} | (tables or {})).items():
        (folder / f"{name}.csv").write_text(text)
    return str(folder / "game.py")


def start(folder, players=3, changes=None, **parts):
    return start_game(write_game(folder, **parts), players, changes)


def labels(play):
    return [play.game.label(play.state, play.rules, play.match.ruleset, move) for move in play.legal()]


def make(play, *wanted):
    for label in wanted:
        play.apply(play.legal()[labels(play).index(label)])
