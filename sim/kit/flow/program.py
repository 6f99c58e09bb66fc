"""What can be told from the source of a game's kernels: who calls whom, who may ask, and what an expression names."""

import ast
import builtins
import enum
import functools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from types import FunctionType, ModuleType
from typing import Any

from sim.kit.boards.board import CELL_LISTS
from sim.kit.boards.maps import LINK_LISTS
from sim.kit.flow.syntax import closure_of, definition_of, stored
from sim.kit.layout import Layout, Site
from sim.kit.parts.pieces import Dice
from sim.kit.parts.piles import Cards, SeenBy
from sim.kit.parts.state import KitState, Seat
from sim.language.records import kernels_of

ONE_CHOICE = ("choose", "may_choose", "may", "do_one_of", "may_do_one_of")
LOOPS_OF_CHOICES = ("choose_several", "choose_up_to", "all_choose")
UNKNOWN = object()
"""The value of an expression that is not a constant."""


class Whole(enum.Enum):
    """The things that an expression may name, beside a pile, dice or a table."""

    STATE = enum.auto()
    RULES = enum.auto()
    SEATS = enum.auto()
    OTHER = enum.auto()


@dataclass(frozen=True)
class TableRows:
    name: str


@dataclass(frozen=True)
class Component:
    """A pile or dice, by its position among the layout's sites. With `is_list`, it is a whole list of them."""

    site: int
    is_list: bool = False


@dataclass(frozen=True)
class BoardPart:
    """The cells or the links of a board, by its position in the layout. With `is_list`, some that a query gave."""

    board: int
    is_links: bool = False
    is_list: bool = False


Thing = Whole | TableRows | Component | BoardPart
Meaning = frozenset[Thing]
"""All that an expression may name."""
_OTHER: Meaning = frozenset([Whole.OTHER])
_STATE: Meaning = frozenset([Whole.STATE])
_RULES: Meaning = frozenset([Whole.RULES])


@dataclass(eq=False)
class Function:
    """A kernel that the game reaches."""

    source: Any
    definition: ast.FunctionDef
    meanings: dict[str, Meaning] = field(default_factory=dict)
    """Of its parameters and variables, over all of its calls."""
    callees: dict["Function", None] = field(default_factory=dict)
    asks_itself: bool = False
    """Whether it holds a choice, or is a flow by its mark or by a loop that only a flow can have."""

    @property
    def parameters(self) -> list[str]:
        return [each.arg for each in (*self.definition.args.posonlyargs, *self.definition.args.args)]

    def is_local(self, identifier: str) -> bool:
        return identifier in self.source.__code__.co_varnames or identifier in self.source.__code__.co_cellvars

    def constant(self, node: ast.expr) -> Any:
        """Returns the value of a literal, a global, or an attribute or tuple of such; otherwise UNKNOWN."""
        match node:
            case ast.Constant(value):
                return value
            case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
                return -value
            case ast.Name(identifier) if not self.is_local(identifier):
                for scope in (closure_of(self.source), self.source.__globals__, vars(builtins)):
                    if identifier in scope:
                        return scope[identifier]
            case ast.Attribute(base, attribute) if isinstance(self.constant(base), ModuleType | type):
                return getattr(self.constant(base), attribute, UNKNOWN)
            case ast.Tuple(items) | ast.List(items):
                values = tuple(map(self.constant, items))
                return UNKNOWN if any(value is UNKNOWN for value in values) else values
        return UNKNOWN

    @functools.cached_property
    def _assigned(self) -> set[str]:
        return {n.id for n in ast.walk(self.definition) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}

    def fixed(self) -> dict[str, Whole]:
        """Returns the parameters that are the game's state or rules in every call. They need never be kept."""
        return {
            parameter: Whole.STATE if self.meanings[parameter] == _STATE else Whole.RULES
            for parameter in self.parameters
            if self.meanings.get(parameter) in (_STATE, _RULES) and parameter not in self._assigned
        }


@dataclass(frozen=True)
class Call:
    """A call of a kernel, with an expression for each of its parameters that the caller fills."""

    callee: Function
    arguments: Mapping[str, ast.expr]


class Program:
    """The kernels that some roots reach. Each root takes `(state, rules, ...)`, and `use` stands for `state.use`."""

    def __init__(self, layout: Layout, roots: Iterable[Any], use: Any) -> None:
        self.layout, self._use = layout, use
        self.functions: dict[Any, Function] = {}
        self._methods = _added_methods(layout.player, Seat) | _added_methods(layout.state, KitState)
        self._has_grown = True
        for root in roots:
            if function := self._function(root):
                self._pass_state_and_rules(function)
        while self._has_grown:
            self._has_grown = False
            for function in list(self.functions.values()):
                self._read(function)

    # ---- Calls

    def _function(self, source: Any) -> Function | None:
        """Returns the entry of a kernel that may matter. The kit's parts ask nobody."""
        if not (isinstance(source, FunctionType) and hasattr(source, "is_kernel")):
            return None
        if source not in self.functions and not source.__module__.startswith(("sim.kit.parts", "sim.kit.boards")):
            if definition := definition_of(source):
                function = Function(source, definition, asks_itself=hasattr(source, "is_flow"))
                self.functions[source], self._has_grown = function, True
        return self.functions.get(source)

    def call_of(self, caller: Function, node: ast.Call) -> Call | None:
        """Returns which kernel a call runs, and with what; None if the source does not show it."""
        source, given = caller.constant(node.func), list(node.args)
        if source is UNKNOWN and isinstance(node.func, ast.Attribute):
            given.insert(0, node.func.value)
            is_use = node.func.attr == "use" and self.meaning(caller, node.func.value) == _STATE
            source = self._methods.get(node.func.attr, self._use if is_use else None)
        callee = self._function(source)
        if callee is None or len(given) > len(callee.parameters):
            return None
        named = {keyword.arg or "": keyword.value for keyword in node.keywords}
        return Call(callee, dict(zip(callee.parameters, given, strict=False)) | named)

    def choice_called(self, caller: Function, node: ast.AST) -> str | None:
        """Returns `choose`, `may` and so on if this is a call of such a method, and the game has none of that name."""
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            method = node.func.attr
            is_ours = method not in self._methods and caller.constant(node.func) is UNKNOWN
            if is_ours and method in (*ONE_CHOICE, *LOOPS_OF_CHOICES):
                return method
        return None

    def asking(self, never: Iterable[Function] = ()) -> set[Function]:
        """Returns the functions that may ask, themselves or through others, if those in `never` do not."""
        candidates = set(self.functions.values()) - set(never)
        found = {function for function in candidates if function.asks_itself}
        while more := {function for function in candidates - found if found.intersection(function.callees)}:
            found |= more
        return found

    # ---- What expressions name

    def meaning(self, function: Function, node: ast.expr) -> Meaning:
        match node:
            case ast.Name(identifier):
                return function.meanings.get(identifier, frozenset() if function.is_local(identifier) else _OTHER)
            case ast.Attribute(base, attribute):
                return self._member(self.meaning(function, base), attribute)
            case ast.Subscript(base):
                return self._items(function, base)
            case ast.Call(ast.Attribute(base, method)) if method in (*CELL_LISTS, *LINK_LISTS):
                boards = [each for each in self.meaning(function, base) if isinstance(each, BoardPart)]
                return frozenset(BoardPart(each.board, method in LINK_LISTS, is_list=True) for each in boards)
            case ast.IfExp(_, first, second):
                return self.meaning(function, first) | self.meaning(function, second)
            case ast.NamedExpr(_, value):
                return self.meaning(function, value)
        return _OTHER

    def _member(self, base: Meaning, attribute: str) -> Meaning:
        found: set[Thing] = set()
        for owner in base:
            if owner == Whole.RULES:
                found.add(TableRows(attribute) if attribute in self.layout.tables else Whole.OTHER)
            elif attribute == "seats":
                found.add(Whole.SEATS)
            elif isinstance(owner, BoardPart):
                found.add(BoardPart(owner.board, is_links=True) if attribute == "links" else Whole.OTHER)
            else:
                found.update(list(self._components_named(attribute, of_state=owner == Whole.STATE)) or _OTHER)
        return frozenset(found)

    def _components_named(self, attribute: str, of_state: bool) -> Iterator[Component | BoardPart]:
        for number, board in enumerate(self.layout.boards):
            if board.name == attribute and board.owned != of_state:
                yield BoardPart(number)
        for number, site in enumerate(self.layout.sites):
            names = [step for step in site.steps if isinstance(step, str)]
            is_of_state = not site.owned and len(names) == 1
            if names[-1] == attribute and is_of_state == of_state and (site.holds(Cards) or site.holds(Dice)):
                yield Component(number, is_list=isinstance(site.steps[-1], int))

    def _items(self, function: Function, sequence: ast.expr) -> Meaning:
        """Returns what an item of the sequence may be."""
        if isinstance(sequence, ast.Tuple):
            return frozenset().union(*(self.meaning(function, item) for item in sequence.elts))
        return frozenset(
            Component(each.site) if isinstance(each, Component) and each.is_list else Whole.OTHER
            for each in self.meaning(function, sequence)
        )

    def sites(self, function: Function, node: ast.expr, kind: type = object) -> list[Site]:
        """Returns the declarations of the piles or dice that an expression may be."""
        numbers = [m.site for m in self.meaning(function, node) if isinstance(m, Component) and not m.is_list]
        return [self.layout.sites[number] for number in sorted(numbers) if self.layout.sites[number].holds(kind)]

    def board_part(self, function: Function, node: ast.expr) -> BoardPart | None:
        """Returns the cells or links that an expression is, if it is sure to be some of one board."""
        meaning = list(self.meaning(function, node))
        return meaning[0] if len(meaning) == 1 and isinstance(meaning[0], BoardPart) else None

    def hides_pieces(self, function: Function, node: ast.expr) -> bool:
        """Returns whether an expression is a board, or a map's links, with pieces that some seat cannot see."""
        part = self.board_part(function, node)
        plan = self.layout.boards[part.board].plan if part else None
        stacks = plan and part and (plan.link_stacks if part.is_links else plan.stacks)
        return bool(stacks and stacks.seen_by != SeenBy.EVERYONE)

    def is_hidden(self, function: Function, node: ast.expr) -> bool:
        """Returns whether an expression may be a pile or dice that some seat cannot see."""
        return any(site.seen_by != SeenBy.EVERYONE for site in self.sites(function, node))

    # ---- Following values through assignments and calls

    def _read(self, function: Function) -> None:
        for node in ast.walk(function.definition):
            match node:
                case ast.Assign(targets, value):
                    for target in targets:
                        self._assign(function, target, value)
                case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
                    self._assign(function, target, value)
                case ast.For(ast.Name(identifier), sequence):
                    self._widen(function, identifier, self._items(function, sequence))
                case ast.For(target):
                    self._assign(function, target, ast.Constant(0))
                case ast.Call():
                    self._read_call(function, node)

    def _read_call(self, function: Function, node: ast.Call) -> None:
        if self.choice_called(function, node):
            function.asks_itself = True
            self._read_choice(function, node)
        elif isinstance(node.func, ast.Attribute) and node.func.attr == "take_turns":
            function.asks_itself = True
        elif call := self.call_of(function, node):
            function.callees[call.callee] = None
            for parameter in call.callee.parameters:
                argument = call.arguments.get(parameter, ast.Constant(0))
                self._widen(call.callee, parameter, self.meaning(function, argument))

    def _read_choice(self, function: Function, node: ast.Call) -> None:
        """Notes the moves that a choice may make."""
        for argument in node.args:
            is_of = isinstance(argument, ast.Call) and isinstance(argument.func, ast.Attribute)
            move = function.constant(argument.func.value if is_of else argument)  # type: ignore[attr-defined]
            if hasattr(move, "declared") and (callee := self._function(move)):
                function.callees[callee] = None
                self._pass_state_and_rules(callee)

    def _pass_state_and_rules(self, function: Function) -> None:
        meanings = [_STATE, _RULES, *[_OTHER] * len(function.parameters)]
        for parameter, meaning in zip(function.parameters, meanings, strict=False):
            self._widen(function, parameter, meaning)

    def _assign(self, function: Function, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Name):
            self._widen(function, target.id, self.meaning(function, value))
        elif isinstance(target, ast.Tuple):
            is_paired = isinstance(value, ast.Tuple) and len(value.elts) == len(target.elts)
            values = value.elts if isinstance(value, ast.Tuple) and is_paired else [stored("")] * len(target.elts)
            for item, item_value in zip(target.elts, values, strict=True):
                self._assign(function, item, item_value)

    def _widen(self, function: Function, identifier: str, meaning: Meaning) -> None:
        known = function.meanings.get(identifier, frozenset())
        if not meaning <= known:
            function.meanings[identifier], self._has_grown = known | meaning, True


def _added_methods(cls: type, base: type) -> dict[str, Any]:
    """Returns the kernels that the author's class has and the kit's base has not."""
    inherited = kernels_of(base)
    methods = kernels_of(cls).items()
    return {name: method for name, method in methods if inherited.get(name) is not method and name[0] != "_"}
