"""A score is kept as a float, yet a game with whole scores may index or shift by one."""

from typing import Any

from numba.core import ir, ir_utils, types
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.extending import overload


def _whole(score: Any) -> Any:
    """A float as a whole number, and anything else as it is."""


@overload(_whole, strict=False)
def _whole_of(score: Any) -> Any:
    def checked(score: Any) -> Any:
        if score != int(score):
            raise TypeError("a score with a fraction is used as a whole number")
        return int(score)

    return checked if isinstance(score, types.Float) else lambda score: score


@register_pass(mutates_CFG=False, analysis_only=False)
class WholeScores(FunctionPass):
    """Turns each `x.score` into `_whole(x.score)`."""

    _name = "bitbalance_whole_scores"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for read in list(block.find_insts(ir.Assign)):
                if getattr(read.value, "op", None) == "getattr" and read.value.attr == "score":
                    score, whole = (block.scope.make_temp(read.loc) for _ in range(2))
                    at = next(index for index, statement in enumerate(block.body) if statement is read)
                    block.body[at : at + 1] = [
                        ir.Assign(read.value, score, read.loc),
                        ir.Assign(ir.Global("_whole", _whole, read.loc), whole, read.loc),
                        ir.Assign(ir.Expr.call(whole, [score], (), read.loc), read.target, read.loc),
                    ]
        state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
        return True
