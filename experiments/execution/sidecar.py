"""Compiles a plan's players in a second process while this one compiles the game. The two meet in the cache."""

import contextlib
import os
import pickle
import subprocess
import sys
import tempfile

from experiments.execution.parcel import pack_plan, unpack_plan
from experiments.planning.plan import Plan
from sim.native.entry import is_compiled
from sim.play.loop import loop_of


def compile_side_by_side(plan: Plan) -> None:
    """Whatever the second process fails to compile, this one compiles later, and reports the fault."""
    loop = loop_of(plan.game)
    has_players_code = any(player.strategy.script or player.search or player.learned for player in plan.players)
    if not has_players_code or is_compiled(loop.play, loop.arguments):
        return
    with tempfile.TemporaryFile() as parcel, contextlib.ExitStack() as stack:
        pickle.dump(pack_plan(plan), parcel)
        parcel.seek(0)
        # It imports from where this process does, and not from the working folder.
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        quiet = subprocess.DEVNULL
        command = [sys.executable, "-P", "-m", __name__]
        second = stack.enter_context(
            subprocess.Popen(command, stdin=parcel, stdout=quiet, stderr=quiet, env=environment)
        )
        stack.callback(second.kill)
        plan.match.loop()
        second.wait()


if __name__ == "__main__":
    unpack_plan(*pickle.load(sys.stdin.buffer)).match.compiled_entrants()
