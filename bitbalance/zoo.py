"""Any game as a PettingZoo environment, for those who bring a learner of their own."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from experiments.interactive.live import GameInProgress
from sim.language.records import Array
from sim.support.errors import PlayError
from strategies.learned.observation import observer_for


class GameEnv(AECEnv):
    """Plays a game through PettingZoo's turn-based interface.

    An action is a place in the list of legal moves. An observation's `moves` has their codes, in that order.
    """

    def __init__(self, game: GameInProgress) -> None:
        super().__init__()
        self.game = game
        self._next_number = 0
        self._definition = definition = game.plan.game
        self.metadata = {"name": definition.name, "render_modes": ["ansi"], "is_parallelizable": False}
        self.render_mode = "ansi"
        self.possible_agents = [f"seat_{seat}" for seat in range(game.players)]
        self._observer = observer_for(game.plan.match)
        self.observation_names = self._observer.names
        observed_numbers = len(self.observation_names)
        most = definition.max_moves
        code_limits = np.iinfo("i8")
        self.action_spaces = {agent: spaces.Discrete(most) for agent in self.possible_agents}
        parts: dict[str, spaces.Space] = {
            "observation": spaces.Box(-np.finfo("f8").max, np.finfo("f8").max, (observed_numbers,), np.float64),
            "action_mask": spaces.Box(0, 1, (most,), np.int8),
            "moves": spaces.Box(code_limits.min, code_limits.max - 1, (most,), np.int64),
        }
        self.observation_spaces = {agent: spaces.Dict(parts) for agent in self.possible_agents}

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts the first game of this seed, or without one, the next game of the last seed."""
        plan = self.game.plan
        if seed is not None:
            plan = plan.but(seed=seed)
            self._next_number = 0
        self.game = GameInProgress(plan, self._next_number)
        self._next_number += 1
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[0]
        self._follow_game()

    def observe(self, agent: str) -> dict[str, Array]:
        """Returns the numbers that `observation_names` names, and the legal moves."""
        if self.game.plan.game is not self._definition:
            raise PlayError("The game has outgrown its observations. A new environment will have larger ones.")
        seat, most = self.possible_agents.index(agent), self.game.plan.game.max_moves
        codes = [move.number for move in self.game.moves] if seat == self.game.active else []
        return {
            "observation": self._observer.observe(self.game.imagined(seat), seat),
            "action_mask": (np.arange(most) < len(codes)).astype(np.int8),
            "moves": np.array(codes + [0] * (most - len(codes)), np.int64),
        }

    def step(self, action: int | None) -> None:
        """Plays the legal move at this place. Once the game is over, each agent steps with None."""
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= action < len(self.game.moves):
            raise ValueError(f"Found the action {action}; allowed now: 0 to {len(self.game.moves) - 1}.")
        self.game.play(self.game.moves[action])
        self._follow_game()

    def _follow_game(self) -> None:
        """Selects the agent whose turn it is, or pays the rewards if the game is over."""
        if result := self.game.result:
            rewards, game = result.wins, self.game.plan.game
            if game.is_for_score(self.game.players):
                rewards = [game.score_sign * sum(result.scores) / self.game.players] * self.game.players
            self.rewards = dict(zip(self.agents, rewards, strict=True))
            ended = self.truncations if result.capped else self.terminations
            ended.update(dict.fromkeys(self.agents, True))
            self._accumulate_rewards()
        else:
            self.agent_selection = self.agents[self.game.active or 0]

    def render(self) -> str:
        return self.game.view(self.possible_agents.index(self.agent_selection)).text

    def close(self) -> None:
        """Does nothing, since the environment holds only memory."""
