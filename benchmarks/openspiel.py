"""OpenSpiel's speeds, which ours are measured against."""

import random
import time

import pyspiel

from benchmarks.timing import Gauge

_DEALS = 100
_GAMES_TO_MEASURE_LENGTH = 20
_EXPLORATION = 2.0  # OpenSpiel's usual constant for UCT.
_MCTS_MEGABYTES = 100


def mcts_bot(game: pyspiel.Game, simulations: int, seed: int) -> pyspiel.MCTSBot:
    """Returns OpenSpiel's MCTS as its own example sets it up: one random rollout, and solving what it can."""
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(game, evaluator, _EXPLORATION, simulations, _MCTS_MEGABYTES, True, seed, False)


def _play_chance(state: pyspiel.State, chance: random.Random) -> pyspiel.State:
    while state.is_chance_node():
        actions, weights = zip(*state.chance_outcomes(), strict=True)
        state.apply_action(chance.choices(actions, weights)[0])
    return state


def _decisions(start: pyspiel.State, chance: random.Random) -> int:
    """Players' moves in one random game. Chance nodes are left out, as our deals and draws are."""
    state, decisions = start.clone(), 0
    while not _play_chance(state, chance).is_terminal():
        state.apply_action(chance.choice(state.legal_actions()))
        decisions += 1
    return decisions


def _seconds_to_search(states: list[pyspiel.State], rollouts: int, simulations: int) -> float:
    game, evaluator = states[0].get_game(), pyspiel.RandomRolloutEvaluator(rollouts, 0)
    bot = pyspiel.MCTSBot(game, evaluator, 1.4, simulations, 1000, False, 0, False)
    began = time.perf_counter()
    for state in states:
        bot.mcts_search(state)
    return time.perf_counter() - began


def crazy_eights_decisions(rollouts: int = 200) -> Gauge:
    """MCTSBot cannot start at a chance node, so the first deal is made outside the clock, in OpenSpiel's favour."""
    game, chance = pyspiel.load_game("crazy_eights", {"players": 4}), random.Random(0)
    deals = [_play_chance(game.new_initial_state(), chance) for _ in range(_DEALS)]
    decisions = sum(_decisions(deal, chance) for deal in deals for _ in range(_GAMES_TO_MEASURE_LENGTH))
    return lambda: decisions / _GAMES_TO_MEASURE_LENGTH * rollouts / _seconds_to_search(deals, rollouts, 1)


def random_games(name: str, games: int) -> Gauge:
    """Returns a gauge of random games a second. Any opening deal is made outside the clock, in OpenSpiel's favour."""
    game, chance = pyspiel.load_game(name), random.Random(0)
    deals = [_play_chance(game.new_initial_state(), chance) for _ in range(_DEALS)]
    return lambda: games // _DEALS * _DEALS / _seconds_to_search(deals, games // _DEALS, 1)


def pig_games(games: int = 40_000) -> Gauge:
    return lambda: games / _seconds_to_search([pyspiel.load_game("pig").new_initial_state()], games, 1)


def pig_simulations(simulations: int, searches: int = 25) -> Gauge:
    states = [pyspiel.load_game("pig").new_initial_state()] * searches
    return lambda: simulations * searches / _seconds_to_search(states, 1, simulations)
