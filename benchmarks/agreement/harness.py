"""Plays an example game and OpenSpiel's side by side, with the same random moves, and compares them at every step."""

import copy
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyspiel

from bitbalance.shipped import example_games
from sim.catalog import find_game
from sim.interface.game import PlayerRow
from sim.interface.strategy import RANDOM_PLAYER
from sim.play.playthrough import Playthrough
from sim.play.seated import Seated
from sim.rulefiles.loading import load_rules

GAMES = 1000


@dataclass(frozen=True)
class Finding:
    holds: bool
    words: str


def plus_one_for_the_winner(rows: Sequence[PlayerRow]) -> list[float]:
    """Returns OpenSpiel's usual result for two players: 1 for a win, -1 for a loss and 0 for a draw."""
    return [2.0 * row.win - 1.0 for row in rows]


def no_chance(play: Playthrough) -> Iterable[int]:
    return ()


@dataclass(frozen=True)
class Pairing:
    """Says how an example game corresponds to one of OpenSpiel's."""

    example: str
    theirs: str
    """The game as `pyspiel.load_game` takes it, such as `hex(board_size=7)`."""
    action_of: Callable[[Playthrough, int], int]
    """Returns OpenSpiel's action for one of our legal moves."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    deal_of: Callable[[Playthrough], Iterable[int]] = no_chance
    """Returns OpenSpiel's chance outcomes that give the deal with which our game has begun."""
    returns_of: Callable[[Sequence[PlayerRow]], list[float]] = plus_one_for_the_winner
    """Returns our result in OpenSpiel's terms."""


def match_of(example: str, settings: Mapping[str, Any]) -> Seated:
    """Returns an example game with these settings and its usual number of players, to be played as Python."""
    game = find_game(str(example_games()[example]))
    seats = [RANDOM_PLAYER] * game.default_players
    return Seated(game, load_rules(game, [dict(settings)]), seats, fixed_seats=True).dealt()


def after(play: Playthrough, move: int) -> Playthrough:
    """Returns a copy of the game in which this move has been made."""
    branch = copy.copy(play)
    branch.state = play.state.clone()
    branch.apply(move)
    return branch


def agreement(pairing: Pairing, games: int = GAMES) -> Finding:
    """Returns whether the seat to move, the legal moves and the result are the same throughout so many games."""
    match, theirs = match_of(pairing.example, pairing.settings), pyspiel.load_game(pairing.theirs)
    compared = f"{pairing.theirs}, with {dict(pairing.settings) or 'the default settings'}"
    moves = 0
    for number in range(games):
        play = Playthrough(match, number)
        if difference := _first_difference(pairing, play, theirs.new_initial_state(), random.Random(number)):
            return Finding(
                False, f"differs from {compared}, in game {number} after {play.decisions} moves: {difference}"
            )
        moves += play.decisions
    return Finding(True, f"agrees with {compared}, in {games:,} games of {moves:,} moves")


def _first_difference(pairing: Pairing, play: Playthrough, theirs: pyspiel.State, chance: random.Random) -> str | None:
    """Plays one game in both, and returns the first difference in words, or None."""
    for outcome in pairing.deal_of(play):
        if not theirs.is_chance_node() or outcome not in theirs.legal_actions():
            return f"the chance outcome {outcome} is impossible there"
        theirs.apply_action(outcome)
    while play.running and not theirs.is_terminal():
        if play.state.active != theirs.current_player():
            return f"player {play.state.active} moves here, and {theirs.current_player()} there"
        moves = play.legal()
        actions = [pairing.action_of(play, move) for move in moves]
        if sorted(actions) != theirs.legal_actions():
            return f"the legal actions are {sorted(actions)} here, and {theirs.legal_actions()} there"
        place = chance.randrange(len(moves))
        play.apply(moves[place])
        theirs.apply_action(actions[place])
    if not play.state.over or not theirs.is_terminal():
        return "only one of the two games is over"
    returns = pairing.returns_of(play.result()[1])
    if returns != theirs.returns():
        return f"the result is {returns} here, and {theirs.returns()} there"
    return None
