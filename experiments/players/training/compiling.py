"""Compiles what training will need in a second process, while this one compiles and checks the game.

The two meet in the cache. Nobody waits for the second: whatever it has not finished, this one compiles when it is due.
"""

import contextlib
import pickle
import sys

from experiments.execution.packed_plans import pack_plan, unpack_plan
from experiments.planning.plan import Plan
from sim.play.seated import script_entry
from sim.support.processes import second_process
from strategies.catalog import RANDOM, untuned_player
from strategies.learned import player
from strategies.learned.compiled.environment import has_environment
from strategies.learned.scripts import scripts_of
from strategies.learned.training import lessons, value_lessons
from strategies.learned.value import wiring as value_wiring
from strategies.search import make_search


def compiling_for_training(plan: Plan) -> contextlib.AbstractContextManager[None]:
    """Returns a block during which the second process runs, unless learned players have played this game before."""
    if has_environment(plan.game):
        return contextlib.nullcontext()
    # A plan with a learned player could not be packed before that player is trained.
    random = untuned_player(RANDOM)
    return second_process(__name__, pickle.dumps(pack_plan(plan.with_lone(random, random))), waits=False)


def _compile(plan: Plan) -> None:
    """Compiles each group in the opposite order to that in which it is needed, so that little is compiled twice."""
    for script in reversed(scripts_of(plan.source)[1:]):
        script_entry(plan.game, script.strategy)
    value_lessons.learning_entry()
    value_lessons.probing_entry()
    value_wiring.choose_entry()
    lessons.practice_entry()
    player.choose_entry()
    # A challenger needs this once the training is over.
    make_search(plan.game, {}).address()


if __name__ == "__main__":
    _compile(unpack_plan(*pickle.load(sys.stdin.buffer)))
