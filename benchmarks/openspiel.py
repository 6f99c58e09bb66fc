"""OpenSpiel's speeds, which ours are measured against."""

import random
import time

import pyspiel

_GAMES_TO_MEASURE_LENGTH = 3000


def _mean_decisions(game: pyspiel.Game) -> float:
    """Players' moves in a random game. Chance nodes are left out, as our deals and draws are."""
    chance = random.Random(0)
    decisions = 0
    for _ in range(_GAMES_TO_MEASURE_LENGTH):
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                actions, weights = zip(*state.chance_outcomes(), strict=True)
                state.apply_action(chance.choices(actions, weights)[0])
            else:
                state.apply_action(chance.choice(state.legal_actions()))
                decisions += 1
    return decisions / _GAMES_TO_MEASURE_LENGTH


def _seconds_to_search(game: pyspiel.Game, rollouts: int, simulations: int, repeats: int = 1) -> float:
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 0)
    bot = pyspiel.MCTSBot(game, evaluator, 1.4, simulations, 1000, False, 0, False)
    began = time.perf_counter()
    for _ in range(repeats):
        bot.mcts_search(game.new_initial_state())
    return time.perf_counter() - began


def crazy_eights_decisions_per_second(games: int = 20_000) -> float:
    game = pyspiel.load_game("crazy_eights", {"players": 4})
    return games * _mean_decisions(game) / _seconds_to_search(game, games, 1)


def pig_games_per_second(games: int = 100_000) -> float:
    return games / _seconds_to_search(pyspiel.load_game("pig"), games, 1)


def pig_simulations_per_second(simulations: int, repeats: int = 50) -> float:
    return simulations * repeats / _seconds_to_search(pyspiel.load_game("pig"), 1, simulations, repeats)
