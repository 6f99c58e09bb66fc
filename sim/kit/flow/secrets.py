"""Finds the variables that hold something hidden while a flow waits: a taint analysis.

A flow's variables are kept in the state, which search and learned players read after a redeal. A card that lies in a
hidden pile is dealt again with that pile. Anything else that was worked out from hidden cards or dice could not be, so
it must not outlive a choice.
"""

import ast
import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from sim.interface.game import NO_CARD
from sim.kit.flow.dataflow import Facts, ForwardAnalysis, Stop, targets_in
from sim.kit.flow.options import is_call_of
from sim.kit.flow.program import Function, Program
from sim.kit.flow.syntax import OURS, FlowCall, HiddenCard, HiddenFace, stops_in

# What everyone knows of a hidden pile, and the methods that tell nothing of it.
_OPEN_MEMBERS = ("size", "_eyes", "roll", "reroll", "remove", "show")
# The members of a board that tell which piece lies on a cell.
_PIECE_READERS = ("piece", "pieces", "side", "region")


@dataclass(frozen=True)
class Taint:
    """A reason why a value may be secret."""

    origin: str
    """The variable that holds the hidden card, or the name of the pile or dice that were read."""
    assignment: HiddenCard | None = None
    """Set if the value is that very card."""


_OPEN = Taint("")
"""Marks a path on which the variable holds something that all may know."""


@dataclass
class Secrets:
    """The secrets that outlive one stop."""

    cards: dict[str, HiddenCard] = field(default_factory=dict)
    others: list[str] = field(default_factory=list)
    """Variables, or the source of arguments, that cannot be dealt again."""


def _argument(call: ast.Call, place: int, keyword: str) -> ast.expr | None:
    named = (each.value for each in call.keywords if each.arg == keyword)
    return call.args[place] if place < len(call.args) else next(named, None)


class Summaries:
    """What each of a game's kernels does with hidden cards, whatever path it takes."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.returning_secrets: set[Function] = set()
        """The flows, of those analysed so far, whose result may be a secret."""
        self.reads_hidden = functools.cache(self._reads_hidden)
        self.puts = functools.cache(lambda *arguments: tuple(self._puts(*arguments)))

    def hidden_reads(self, function: Function, node: ast.AST) -> Iterator[str]:
        """Yields the name of each hidden pile or dice whose contents this one node reads."""
        read: list[ast.expr | None] = []
        match node:
            case ast.Attribute(base, member) if member not in _OPEN_MEMBERS:
                read = [base]
            case ast.Subscript(base) | ast.For(iter=base) | ast.comprehension(iter=base):
                read = [base]
            case ast.Compare(_, operators, others):
                read = [
                    other for op, other in zip(operators, others, strict=True) if isinstance(op, ast.In | ast.NotIn)
                ]
            case ast.Call() if is_call_of(node, "draw") or is_call_of(node, "take"):
                first = 1 if is_call_of(node, "take") else 0
                piles = [_argument(node, first, "source"), _argument(node, first + 1, "target")]
                read = piles[1:] if all(pile and self.program.is_hidden(function, pile) for pile in piles) else []
        if isinstance(node, ast.Attribute) and node.attr in _PIECE_READERS:
            if self.program.hides_pieces(function, node.value):
                yield ast.unparse(node.value)
        for pile in read:
            if pile and self.program.is_hidden(function, pile):
                yield from (site.name for site in self.program.sites(function, pile))

    def _reads_hidden(self, function: Function) -> bool:
        """Returns whether a kernel, or one that it calls, reads hidden cards or dice."""
        reached = [function]
        for each in reached:
            if any(any(self.hidden_reads(each, node)) for node in ast.walk(each.definition)):
                return True
            reached += [callee for callee in each.callees if callee not in reached]
        return False

    def _puts(
        self, function: Function, node: ast.AST, seen: tuple[Function, ...] = ()
    ) -> Iterator[tuple[str, bool, bool]]:
        """Yields each variable that the node may `put`: whether from a hidden pile, and whether for all to see."""
        for call in (inner for inner in ast.walk(node) if isinstance(inner, ast.Call)):
            if known := self.program.call_of(function, call):
                yield from self.puts_of_callee(known.callee, known.arguments, (*seen, function))
            elif is_call_of(call, "place_piece") and len(call.args) > 2 and isinstance(call.args[0], ast.Name):
                from_hidden = self.program.is_hidden(function, call.args[1])
                yield call.args[0].id, from_hidden, not self.program.hides_pieces(function, call.args[2])
            elif is_call_of(call, "put") and isinstance(card := _argument(call, 0, "card"), ast.Name):
                source, target = _argument(call, 1, "source"), _argument(call, 2, "target")
                openly = _argument(call, 3, "openly")
                is_openly = openly is not None and function.constant(openly) is True
                if source and target:
                    is_hidden = functools.partial(self.program.is_hidden, function)
                    yield card.id, is_hidden(source), is_openly or not is_hidden(target)

    def puts_of_callee(
        self, callee: Function, arguments: Mapping[str, ast.expr], seen: tuple[Function, ...] = ()
    ) -> Iterator[tuple[str, bool, bool]]:
        """As `puts`, for the variables that are passed to a kernel."""
        for parameter, from_hidden, in_sight in () if callee in seen else self.puts(callee, callee.definition, seen):
            if isinstance(argument := arguments.get(parameter), ast.Name):
                yield argument.id, from_hidden, in_sight


class TaintAnalysis(ForwardAnalysis[Taint]):
    """Finds the `secrets` at each stop of a lowered function, among the variables that are `live` there."""

    def __init__(
        self, summaries: Summaries, function: Function, body: Sequence[ast.stmt], live: dict[Stop, set[str]]
    ) -> None:
        super().__init__()
        self._summaries, self._function, self._live = summaries, function, live
        self._tests: list[ast.expr] = []
        """The tests around the present statement whose outcome nobody sees."""
        self._at_stops: dict[Stop, Facts[Taint]] = {}
        self._secret_arguments: dict[Stop, list[str]] = {}
        # A card that the function will take out of a hidden pile lies there until then.
        from_hidden = {card for card, is_hidden, _ in summaries.puts(function, function.definition) if is_hidden}
        given = {name: Taint(name) if name in from_hidden else _OPEN for name in function.parameters}
        self.block(body, {name: frozenset([taint]) for name, taint in given.items()})

    def secrets_at(self, stop: Stop) -> Secrets:
        secrets = Secrets(others=self._secret_arguments.get(stop, []))
        for variable in sorted(self._live.get(stop, ())):
            taints = list(self._at_stops[stop].get(variable, ()))
            if len(taints) == 1 and taints[0].assignment:
                secrets.cards[variable] = taints[0].assignment
            elif set(taints) - {_OPEN}:
                secrets.others.append(variable)
        return secrets

    def _taints(self, node: ast.AST, facts: Facts[Taint]) -> set[Taint]:
        """Returns why the value of an expression may be secret."""
        if self._tests_for_no_card(node):
            return set()
        if isinstance(node, ast.Name):
            return {replace(taint, assignment=None) for taint in facts.get(node.id, ()) if taint != _OPEN}
        found = set(map(Taint, self._summaries.hidden_reads(self._function, node)))
        call = self._summaries.program.call_of(self._function, node) if isinstance(node, ast.Call) else None
        if call and self._summaries.reads_hidden(call.callee):
            found.add(Taint(call.callee.source.__name__))
        return found.union(*(self._taints(inner, facts) for inner in ast.iter_child_nodes(node)))

    def _tests_for_no_card(self, node: ast.AST) -> bool:
        """Returns whether this only asks if there is a card at all, which everyone sees."""
        match node:
            case ast.Compare(_, [ast.Eq() | ast.NotEq()], [other]):
                return self._function.constant(other) == NO_CARD
            case ast.Compare(_, [ast.Lt() | ast.GtE()], [ast.Constant(0)]):
                return True
        return False

    def _assign(self, target: ast.Name, taints: set[Taint], facts: Facts[Taint]) -> None:
        taints = taints.union(*(self._taints(test, facts) for test in self._tests))
        facts[target.id] = frozenset(taints or [_OPEN])

    def _reveal(self, origins: set[str], facts: Facts[Taint]) -> None:
        for variable, taints in facts.items():
            facts[variable] = frozenset(_OPEN if taint.origin in origins else taint for taint in taints)

    def simple(self, statement: ast.stmt, facts: Facts[Taint]) -> None:
        match statement:
            case HiddenCard([ast.Name(card)]):
                facts[card] = frozenset([Taint(card, statement)])
            case HiddenFace([ast.Name(face)]):
                facts[face] = frozenset([Taint(face)])
            case ast.Return(ast.expr() as value) if self._taints(value, facts):
                self._summaries.returning_secrets.add(self._function)
            case ast.Assign([ast.Name(card)], value) if self._function.constant(value) == NO_CARD:
                facts[card] = frozenset()
            case ast.Assign([ast.Name(card)], ast.Name(ours)) if ours.startswith(OURS) and not self._tests:
                # The answer to a choice, on its way to the author's variable.
                facts[card] = frozenset(replace(t, origin=card) if t.origin == ours else t for t in facts.get(ours, ()))
            case ast.Assign(_, value) | ast.AugAssign(_, _, value):
                taints = self._taints(statement if isinstance(statement, ast.AugAssign) else value, facts)
                for target in targets_in(statement):
                    self._assign(target, taints, facts)
        self._reveal(self._revealed_by(statement), facts)

    def _revealed_by(self, statement: ast.stmt) -> set[str]:
        """Returns the variables, piles and dice that the statement shows to all."""
        shown = {card for card, _, in_sight in self._summaries.puts(self._function, statement) if in_sight}
        for node in ast.walk(statement):
            if isinstance(node, ast.Call) and is_call_of(node, "show") and len(node.args) + len(node.keywords) <= 1:
                component = node.args[0] if node.args else node.func.value  # type: ignore[attr-defined]
                shown |= {site.name for site in self._summaries.program.sites(self._function, component)}
        return shown

    def next_item(self, loop: ast.For, facts: Facts[Taint]) -> None:
        taints = self._taints(loop.iter, facts) | set(map(Taint, self._summaries.hidden_reads(self._function, loop)))
        for target in targets_in(loop.target):
            self._assign(target, {Taint(target.id)} if taints else set(), facts)

    def branch(self, statement: ast.If, is_taken: bool, facts: Facts[Taint]) -> Facts[Taint] | None:
        match statement.test:
            case ast.Compare(ast.Name(card), [operator]) if self._tests_for_no_card(statement.test):
                if is_taken == isinstance(operator, ast.Eq | ast.Lt):
                    facts[card] = frozenset()
        # Where someone is asked, everyone sees which way the test went.
        if stops_in([statement]):
            return super().branch(statement, is_taken, facts)
        self._tests.append(statement.test)
        after = super().branch(statement, is_taken, facts)
        self._tests.pop()
        return after

    def stop(self, statement: Stop, facts: Facts[Taint]) -> None:
        result: set[Taint] = set()
        if isinstance(statement, FlowCall):
            callee = statement.callee
            parameters = [parameter for parameter in callee.parameters if parameter not in callee.fixed()]
            puts = self._summaries.puts_of_callee(callee, dict(zip(parameters, statement.arguments, strict=True)))
            self._reveal({card for card, _, in_sight in puts if in_sight}, facts)
            secret = [argument for argument in statement.arguments if self._taints(argument, facts)]
            self._secret_arguments[statement] = [ast.unparse(argument) for argument in secret]
            if callee in self._summaries.returning_secrets:
                result = {Taint(statement.target.id)}
        self._at_stops[statement] = dict(facts)
        facts[statement.target.id] = frozenset(result or [_OPEN])
