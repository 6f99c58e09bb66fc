"""The set-up."""

from sim.games.empire.components import Rules
from sim.games.empire.play.turns import start_game
from sim.games.empire.state import State
from sim.language.kernels import kernel
from sim.language.records import Array


@kernel
def setup(state: State, rules: Rules, characters: Array) -> None:
    for seat in range(rules.players):
        state.tallies[seat].character = characters[seat]
    state.tokens_left = rules.moon_tokens
    # The last seat deals, so that seat numbers are the order of play.
    state.dealer = rules.players - 1
    start_game(state, rules)
