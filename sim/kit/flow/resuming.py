"""Writes a lowered function again so that it can stop at a choice, and later find its way back there.

On stopping, each function on the way out saves its live variables and its `step` in its frame. To go on, the outermost
is called again. While `step` is not 0 it skips all that comes before that stop, takes the branches that lead to it, and
there restores its variables. If it was called only to list the choice's moves, it does so and stops again.
"""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sim.kit.flow import runtime
from sim.kit.flow.dataflow import Stop
from sim.kit.flow.program import Function, Whole
from sim.kit.flow.rewriting import Rewriting
from sim.kit.flow.secrets import Secrets
from sim.kit.flow.syntax import MOVES, OURS, RULES, STATE, FlowCall, Pause, code, expression, name, place_at, stops_in
from sim.language.frames import IN_PYTHON, no_result, restore_locals, save_locals, takes_unset
from sim.language.kernels import clear_record
from sim.support.errors import PlayError

STEP = OURS + "step"
FRAME = OURS + "frame"
DEPTH = OURS + "depth"
_SHOWN_TO_LEARNERS = ("loop", "player", "seats", "items")
"""Those of our variables whose fields are public. The others only help us, so their fields begin with `_`."""


def field_name(variable: str) -> str:
    """Returns the name of the field that keeps a variable. Learned players know their inputs by these names."""
    if not variable.startswith(OURS):
        return "step_" if variable == "step" else variable
    short = variable.removeprefix(OURS)
    return short if short.startswith(_SHOWN_TO_LEARNERS) else f"_{short}"


@dataclass(eq=False)
class Flow:
    """A function that may ask, lowered and analysed."""

    rewriting: Rewriting
    body: list[ast.stmt]
    kept: dict[Stop, list[str]]
    """For each stop, in order, the variables that are saved there."""
    secrets: dict[Stop, Secrets]
    old_names: dict[str, str]
    """The author's name for each variable."""
    field: str = ""
    """The name of its frame in the state."""
    depths: int = 0
    """If it can be inside itself, it has a frame for each depth, and this is their number."""

    @property
    def function(self) -> Function:
        return self.rewriting.function

    @property
    def variables(self) -> list[str]:
        """Returns the variables that have a slot in the frame, in the order of the slots."""
        return sorted({variable for kept in self.kept.values() for variable in kept})

    def step_of(self, stop: Stop) -> int:
        return list(self.kept).index(stop) + 1

    def path(self, variable: str = "") -> str:
        """Returns the way from the state to the frame, or to the list of this name, but for any depth."""
        return f"flow_frames.{self.field}" + (f"_{field_name(variable)}" if variable else "")


class Resuming:
    """Writes one flow. `callee_name(function)` is the name of another, and `goes_deeper(function)` marks recursion."""

    def __init__(
        self, flow: Flow, callee_name: Callable[[Function], str], goes_deeper: Callable[[Function], bool]
    ) -> None:
        self.flow, self.rewriting, self.helper = flow, flow.rewriting, flow.rewriting.scope.name_of
        self._callee_name, self._goes_deeper = callee_name, goes_deeper
        self._arguments: list[str] = []
        # The compiler must know the result of a function that calls itself before it has read the function.
        self._stopped = "0" if flow.depths else f"{self.helper(no_result)}()"

    def kernel(self) -> Any:
        """Returns the kernel `(state, rules, moves, depth, the other parameters)`."""
        flow, function = self.flow, self.flow.function
        line, fixed = function.source.__code__.co_firstlineno, function.fixed()
        parameters = [parameter for parameter in function.parameters if parameter not in fixed]
        body = self._block(flow.body)
        if flow.depths:
            body = [_ReturnZero().visit(statement) for statement in body]
            body += code(function.definition.end_lineno or line, "return 0")

        at_depth = f"[{DEPTH}]" if flow.depths else ""
        start = [f"{parameter} = {STATE if whole == Whole.STATE else RULES}" for parameter, whole in fixed.items()]
        start += [f"{each.variable} = {STATE}.{flow.path(each.variable)}{at_depth}" for each in self.rewriting.lists]
        start.append(f"{FRAME} = {STATE}.{flow.path()}{at_depth}")
        start.append(f"{STEP} = {FRAME}.step if {STATE}._flow.is_waiting else 0")
        if unset := [variable for variable in (*flow.variables, *self._arguments) if variable not in parameters]:
            start.append(f"if {IN_PYTHON}: {' = '.join(unset)} = None")
        kernel = self.rewriting.scope.define(
            function.source, [STATE, RULES, MOVES, DEPTH, *parameters], code(line, "\n".join(start)) + body
        )
        if flow.depths:
            vars(kernel)["may_recurse"] = True
        return takes_unset(kernel)

    # ---- Finding the way back

    def _last_step(self, statements: Sequence[ast.stmt]) -> int:
        stops = stops_in(statements)
        return self.flow.step_of(stops[-1]) if stops else 0

    def _block(self, statements: Sequence[ast.stmt]) -> list[ast.stmt]:
        """Returns the statements, each guarded so that it is skipped on the way to a later stop."""
        written: list[ast.stmt] = []
        skipped: list[ast.stmt] = []
        last_in_block = self._last_step(statements)
        for statement in statements:
            last = self._last_step([statement])
            if not last:
                skipped.append(statement)
                continue
            if skipped:
                written += code(skipped[0].lineno, f"if {STEP} == 0: BODY", BODY=skipped)
            resumable, skipped = self._resumable(statement), []
            if last < last_in_block:
                resumable = code(statement.lineno, f"if {STEP} <= {last}: BODY", BODY=resumable)
            written += resumable
        return written + skipped

    def _resumable(self, statement: ast.stmt) -> list[ast.stmt]:
        if isinstance(statement, Pause):
            return self._pause(statement)
        if isinstance(statement, FlowCall):
            return self._call(statement)
        assert isinstance(statement, ast.If | ast.While)
        last_in_body = self._last_step(statement.body)
        if not self._last_step(statement.orelse):
            source = f"{STEP} != 0 or TEST"
        elif not last_in_body:
            source = f"{STEP} == 0 and TEST"
        else:
            source = f"{STEP} <= {last_in_body} and ({STEP} != 0 or TEST)"
        test = expression(statement.lineno, source, TEST=statement.test)
        rewritten = type(statement)(test, self._block(statement.body), self._block(statement.orelse))
        return [place_at(rewritten, statement.lineno)]

    # ---- The stops

    def _pause(self, pause: Pause) -> list[ast.stmt]:
        source = f"""
            if {STEP} == 0:
                SAVE
                {self.helper(runtime.wait_for)}({STATE}, SEAT, {pause.choice})
                return {self._stopped}
            RESTORE
            if {STATE}._flow.is_listing:
                OFFERS
                return {self._stopped}
            {self.helper(clear_record)}({FRAME})
            {STEP} = 0
            {pause.target.id} = {self.helper(runtime.take_answer)}({STATE})
        """
        parts = {"SAVE": self._saving(pause), "RESTORE": self._restoring(pause), "OFFERS": pause.offers}
        return code(pause.lineno, source, SEAT=pause.seat, **parts)

    def _call(self, call: FlowCall) -> list[ast.stmt]:
        """Returns a call. On the way back its arguments have no values: the callee restores its own variables."""
        line, variables = call.lineno, [self.rewriting.variable("argument") for _ in call.arguments]
        self._arguments += variables
        evaluating: list[ast.stmt] = []
        for variable, argument in zip(variables, call.arguments, strict=True):
            # Unlike a plain copy, the tuple makes compiled code check that the author's variable has a value.
            evaluating += code(line, f"{variable} = (ARGUMENT,)[0]", ARGUMENT=argument)
        depth = DEPTH
        if self._goes_deeper(call.callee):
            depth = f"{self.helper(runtime.deeper)}({DEPTH}, {self.flow.depths})"
        source = f"""
            if {STEP} == 0:
                EVALUATE
            else:
                RESTORE
                {STEP} = 0
                if not {STATE}._flow.is_listing:
                    {self.helper(clear_record)}({FRAME})
            {call.target.id} = CALLEE({", ".join([STATE, RULES, MOVES, depth, *variables])})
            if {STATE}._flow.is_waiting:
                if not {STATE}._flow.is_listing:
                    SAVE
                return {self._stopped}
        """
        parts = {"EVALUATE": evaluating, "SAVE": self._saving(call), "RESTORE": self._restoring(call)}
        return code(line, source, CALLEE=name(self._callee_name(call.callee)), **parts)

    def _slots(self, stop: Stop) -> str:
        slots = [f"{self.flow.variables.index(variable)}, {variable}" for variable in self.flow.kept[stop]]
        return ", ".join([STATE, RULES, FRAME, *slots])

    def _saving(self, stop: Stop) -> list[ast.stmt]:
        lines = self._refusals(stop)
        if self.flow.kept[stop]:
            lines.append(f"{self.helper(save_locals)}({self._slots(stop)})")
        return code(stop.lineno, "\n".join([*lines, f"{FRAME}.step = {self.flow.step_of(stop)}"]))

    def _restoring(self, stop: Stop) -> list[ast.stmt]:
        if not self.flow.kept[stop]:
            return []
        variables = ", ".join(self.flow.kept[stop])
        return code(stop.lineno, f"{variables}, = {self.helper(restore_locals)}({self._slots(stop)})")

    def _refusals(self, stop: Stop) -> list[str]:
        """Returns lines that refuse to wait with a secret that no redeal could hide."""
        secrets, error, lines = self.flow.secrets[stop], self.helper(PlayError), []
        for variable, assignment in secrets.cards.items():
            fault = (
                f"{self._in_words(variable)} is needed after a choice, but its card has left the hidden pile that it "
                "came from. Move it with state.put, naming the variable, or finish with it before the choice"
            )
            lines.append(f"if {variable} >= 0 and {variable} not in {assignment.pile}: raise {error}({fault!r})")
        if secrets.others:
            fault = (
                f"{self._in_words(secrets.others[0])} comes from hidden cards or dice, and keeping it during a choice "
                "would give them away. Put the card face up first, or work the value out after the choice. If "
                "everyone may know it, keep it in the state"
            )
            if isinstance(stop, Pause):
                raise self.rewriting.refusal(stop, f"{fault}.")
            lines.append(f"raise {error}({fault!r})")
        return lines

    def _in_words(self, variable: str) -> str:
        return "a value on this line or of a loop around it" if OURS in variable else f"`{self._old(variable)}`"

    def _old(self, variable: str) -> str:
        return self.flow.old_names.get(variable, variable)


class _ReturnZero(ast.NodeTransformer):
    def visit_Return(self, node: ast.Return) -> ast.Return:
        return node if node.value else place_at(ast.Return(ast.Constant(0)), node.lineno)
