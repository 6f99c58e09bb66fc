"""The best attack or spell found so far for one decision."""

from sim.games.mining_war.components import Rules
from sim.games.mining_war.state import State
from sim.language.kernels import kernel
from sim.language.records import Array, Int64, Record
from strategies.mining_war.baskets import best_fighters
from strategies.mining_war.style import Style


class Planning(Record):
    is_restricted: bool  # some legal moves are not on offer, so each must be looked up
    funds: Int64
    fighters: Int64  # the kinds in hand that compete with spells for the funds
    deploying: float  # the gain from spending all the funds on them
    gain: float  # this and the following describe the best plan; with no gain there is none
    first_move: Int64
    cost: Int64


@kernel
def is_offered(moves: Array, wanted: int) -> bool:
    found = False
    for move in moves:
        found |= move == wanted
    return found


@kernel
def propose(state: State, rules: Rules, style: Style, planning: Planning, gain: float, move: int, cost: int) -> None:
    """Keep the plan if it is the best, counting what its cost takes from deployment."""
    if cost and planning.fighters:
        gain += best_fighters(state, rules, style, planning.fighters, planning.funds - cost)[0] - planning.deploying
    if gain > planning.gain:
        planning.gain, planning.first_move, planning.cost = gain, move, cost
