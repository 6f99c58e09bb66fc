"""Turns a `for` loop that may stop into a `while` loop, whose place in the sequence is in variables or in the state."""

import ast
import copy
from dataclasses import dataclass, field

from sim.kit.flow import runtime
from sim.kit.flow.asking import Arguments, Asker, Question
from sim.kit.flow.options import example_pile, is_call_of, is_range
from sim.kit.flow.program import UNKNOWN, TableRows, Whole
from sim.kit.flow.rewriting import Rewriting
from sim.kit.flow.syntax import MOVES, RULES, STATE, code, expression, name, names_in
from sim.kit.parts.pieces import MAX_DICE, Dice
from sim.kit.parts.piles import Cards
from sim.kit.parts.state import first_of, rest_of
from sim.language.frames import save_locals

_ALLOWED = (
    "a loop that may ask goes over a `range`, a pile, open dice, some cells, a table, `state.seats`, "
    "`state.rivals_of(player)`, `state.take_turns()`, an array of the state or the rules, or a choice. "
    "For anything else, loop over a `range`."
)


@dataclass
class Loop:
    """A `for` loop in parts: `START; while TEST: ADVANCE; the body` and then `CLEANUP`."""

    start: list[ast.stmt]
    test: ast.expr
    advance: list[ast.stmt]
    """Sets the loop's variable and moves on, so that a `continue` in the body needs no care."""
    cleanup: list[ast.stmt] = field(default_factory=list)


class Loops:
    def __init__(self, rewriting: Rewriting, asker: Asker) -> None:
        self.rewriting, self.asker, self.scope = rewriting, asker, rewriting.scope
        self.program, self.function = rewriting.program, rewriting.function

    def parts_of(self, target: ast.expr, sequence: ast.expr, line: int) -> Loop:
        program, function = self.program, self.function
        if program.choice_called(function, sequence):
            assert isinstance(sequence, ast.Call)
            return self._of_choices(target, Arguments(self.rewriting, sequence))
        if is_range(function, sequence):
            return self._of_range(target, sequence, line)
        if is_call_of(sequence, "rivals_of") or is_call_of(sequence, "take_turns"):
            return self._of_seats(target, sequence, line)
        part = program.board_part(function, sequence)
        if program.sites(function, sequence, Cards) or (part and part.is_list):
            return self._of_copy(target, sequence, line)
        if program.sites(function, sequence, Dice) and not program.is_hidden(function, sequence):
            return self._of_copy(target, sequence, line)
        match sequence, target:
            case ast.Call(callee, [inner], []), ast.Tuple([index, item]) if function.constant(callee) is enumerate:
                return self._enumerated(index, self.parts_of(item, inner, line), line)
        return self._by_index(target, sequence, line)

    def _of_range(self, target: ast.expr, call: ast.expr, line: int) -> Loop:
        assert isinstance(call, ast.Call)
        if not 1 <= len(call.args) <= 3:
            raise self.rewriting.refusal(call, "range takes one to three numbers.")
        loop = self.rewriting.variable("loop")
        first, stop = call.args[:2] if len(call.args) > 1 else (ast.Constant(0), call.args[0])
        step = call.args[2] if len(call.args) == 3 else ast.Constant(1)
        start = code(line, f"{loop}_next = FIRST\n{loop}_left = len(CALL)", FIRST=first, CALL=call)
        if not all(isinstance(node, ast.Constant | ast.Name) for node in (first, step)):
            source = f"{loop}_next = FIRST\n{loop}_stop = STOP\n{loop}_step = STEP\n"
            source += f"{loop}_left = len(range({loop}_next, {loop}_stop, {loop}_step))"
            start, step = code(line, source, FIRST=first, STOP=stop, STEP=step), name(f"{loop}_step")
        elif isinstance(step, ast.Name):
            start, step = start + code(line, f"{loop}_step = STEP", STEP=step), name(f"{loop}_step")
        source = f"TARGET = {loop}_next\n{loop}_next += STEP\n{loop}_left -= 1"
        return Loop(start, expression(line, f"{loop}_left > 0"), code(line, source, TARGET=target, STEP=step))

    def _of_seats(self, target: ast.expr, call: ast.expr, line: int) -> Loop:
        """Returns the loop of `state.rivals_of(player)` or `state.take_turns()`, with a list of the seats to come."""
        assert isinstance(call, ast.Call)
        seats = self.rewriting.variable("seats")
        advance = code(line, self._next_seat(seats, "TARGET"), TARGET=target)
        if is_call_of(call, "rivals_of") and len(call.args) == 1:
            start = code(line, f"{seats} = {STATE}._rival_seats(PLAYER)", PLAYER=call.args[0])
            return Loop(start, name(seats), advance)
        if call.args or call.keywords or not is_call_of(call, "take_turns"):
            raise self.rewriting.refusal(call, "write `state.rivals_of(player)` or `state.take_turns()`.")
        to_come = f"{self.scope.name_of(runtime.skip_those_not_in)}({STATE}, {seats})"
        begin = code(line, f"{seats} = {to_come}\n{self.scope.name_of(runtime.begin_turn)}({STATE}, {seats})")
        return Loop(code(line, f"{seats} = {STATE}._seats_in_turn()"), expression(line, to_come), begin + advance)

    def _next_seat(self, seats: str, player: str) -> str:
        """Returns source that takes the first player off a list of seats."""
        first, rest = self.scope.name_of(first_of), self.scope.name_of(rest_of)
        return f"{player} = {STATE}.seats[{first}({seats})]\n{seats} = {rest}({seats})"

    def _of_copy(self, target: ast.expr, source: ast.expr, line: int) -> Loop:
        """Returns a loop over the cards, dice or cells that were there when it began."""
        piles = self.program.sites(self.function, source, Cards)
        capacity = max((site.shape.table.max_cards for site in piles), default=MAX_DICE)
        if part := self.program.board_part(self.function, source):
            site = self.program.layout.boards[part.board]
            capacity = self.program.layout.tables[site.plan.links].max_rows if part.is_links else site.capacity
        example = example_pile(self.program, self.function, source) if self._is_hidden(source) else ""
        items, held = self.rewriting.new_list(capacity, example), self.rewriting.variable("source")
        start = code(line, f"{held} = SOURCE\n{items}.copy_from({held})", SOURCE=source)
        if not example:
            return self._of_list(target, items, None, None, start, line)
        return self._of_list(target, items, held, None, start + self._note_pile(items, held, None, line), line)

    def _is_hidden(self, source: ast.expr) -> bool:
        return self.program.is_hidden(self.function, source)

    def _of_list(
        self, target: ast.expr, items: str, pile: str | None, chooser: str | None, start: list[ast.stmt], line: int
    ) -> Loop:
        """Returns a loop that empties a list. If its cards lie in a hidden pile, the variable `pile` holds that."""
        advance = code(line, f"TARGET = {items}.pop()", TARGET=target)
        if pile and isinstance(target, ast.Name):
            example = next(each.example for each in self.rewriting.lists if each.variable == items)
            card = expression(line, f"{items}.pop()")
            advance = self.asker.hidden_card(line, target.id, card, name(pile), example, chooser)
        return Loop(start, expression(line, f"{items}.size"), advance, code(line, f"{items}.clear()"))

    def _note_pile(self, items: str, pile: str, chooser: str | None, line: int) -> list[ast.stmt]:
        """Returns statements that tell a list which hidden pile its cards lie in, for the redeal."""
        saving = f"{self.scope.name_of(save_locals)}({STATE}, {RULES}, {items}, 0, {pile})"
        return code(line, f"{saving}\n{items}._eyes = {self.asker.eyes_on(pile, chooser)}")

    def _enumerated(self, index: ast.expr, inner: Loop, line: int) -> Loop:
        count = self.rewriting.variable("loop") + "_count"
        inner.start += code(line, f"{count} = 0")
        inner.advance += code(line, f"INDEX = {count}\n{count} += 1", INDEX=index)
        return inner

    def _by_index(self, target: ast.expr, sequence: ast.expr, line: int) -> Loop:
        """Returns a loop over a sequence that never changes its length."""
        index, start = self.rewriting.variable("loop") + "_next", list[ast.stmt]()
        meaning = self.program.meaning(self.function, sequence)
        is_series = bool(meaning) and all(each == Whole.SEATS or isinstance(each, TableRows) for each in meaning)
        if self._is_fixed(sequence):
            held = sequence
        elif is_series:
            held = name(self.rewriting.variable("source"))
            start = code(line, "HELD = SEQUENCE", HELD=held, SEQUENCE=sequence)
        elif isinstance(sequence, ast.Attribute) and not self.program.sites(self.function, sequence):
            # An array cannot be kept across a choice, but the record that holds it can.
            holder = self.rewriting.variable("source")
            start = code(line, f"{holder} = RECORD", RECORD=sequence.value)
            held = expression(line, f"{holder}.{sequence.attr}")
        else:
            raise self.rewriting.refusal(sequence, _ALLOWED)
        advance = code(line, f"TARGET = HELD[{index}]\n{index} += 1", TARGET=target, HELD=held)
        return Loop(start + code(line, f"{index} = 0"), expression(line, f"{index} < len(HELD)", HELD=held), advance)

    def _is_fixed(self, node: ast.expr) -> bool:
        """Returns whether an expression is the same sequence whenever it is read."""
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            return node.value.id in self.function.fixed() and not self.program.sites(self.function, node)
        value = self.function.constant(node)
        return value is not UNKNOWN and not isinstance(value, type)

    # ---- Loops over what is chosen

    def _of_choices(self, target: ast.expr, arguments: Arguments) -> Loop:
        if arguments.method == "all_choose":
            return self._of_all(target, arguments)
        if "count" not in arguments.given:
            raise self.rewriting.refusal(arguments.call, f"{arguments.method} gives one answer, so it takes no loop.")
        return self._of_several(target, arguments)

    def _of_several(self, target: ast.expr, arguments: Arguments) -> Loop:
        """Returns a loop that first gathers the picks, one decision for each, and then visits them."""
        rewriting, line, options = self.rewriting, arguments.line, arguments.given["options"]
        is_hidden = self._is_hidden(options)
        if is_hidden and not self.program.sites(self.function, options, Cards):
            raise rewriting.refusal(options, "several hidden dice cannot be chosen at once. Choose one at a time.")
        example = example_pile(self.program, self.function, options) if is_hidden else ""
        items = rewriting.new_list(runtime.MAX_PICKS, example)
        player, left, pile = rewriting.variable("player"), rewriting.variable("loop") + "_left", None
        start = code(line, f"{player} = WHO\n{left} = COUNT", WHO=arguments.receiver, COUNT=arguments.given["count"])
        if is_hidden:
            pile = rewriting.variable("source")
            start += code(line, f"{pile} = SOURCE", SOURCE=options) + self._note_pile(items, pile, player, line)
        question = self.asker.question(arguments, player, gathered=items)

        def keep(move: str) -> list[ast.stmt]:
            return code(line, f"{items}.push(PICK)", PICK=self.asker.field_of(question.offers[0], move, line))

        asking = self.asker.ask(question, keep, code(line, "break"))
        start += code(line, f"while {left} > 0:\n    ASK\n    {left} -= 1\n{items}.reverse()", ASK=asking)
        return self._of_list(target, items, pile, player, start, line)

    def _of_all(self, target: ast.expr, arguments: Arguments) -> Loop:
        """Returns a loop that first has each player who is in seal a move, and then visits them in turn order."""
        rewriting, line, helper = self.rewriting, arguments.line, self.scope.name_of
        if not (isinstance(target, ast.Tuple) and len(target.elts) == 2 and isinstance(target.elts[1], ast.Name)):
            raise rewriting.refusal(target, "write `for player, option in state.all_choose(...)`.")
        player, move = rewriting.variable("player"), rewriting.variable("move")
        seats, to_ask = rewriting.variable("seats"), rewriting.variable("seats")
        question = self.asker.question(arguments, player)
        self._add_sealed_offers(question, arguments)

        def seal(chosen: str) -> list[ast.stmt]:
            return code(line, f"{player}.sealed = {chosen} + 1")

        asking = code(line, self._next_seat(to_ask, player)) + self.asker.ask(question, seal, [])
        source = f"""
            {seats} = {to_ask} = {helper(runtime.begin_sealing)}({STATE}, {question.number})
            while {to_ask}: ASK
            {STATE}._first_to_seal = 0
        """
        to_come = f"{helper(runtime.skip_unsealed)}({STATE}, {seats})"
        advance = code(line, f"{seats} = {to_come}\n{self._next_seat(seats, player)}")
        advance += code(line, f"{move} = {player}.sealed - 1\n{player}.sealed = 0\nWHO = {player}", WHO=target.elts[0])
        advance += self.asker.read_option(question, move, target.elts[1].id)
        cleanup = code(line, f"{helper(runtime.drop_sealed)}({STATE})")
        return Loop(code(line, source, ASK=asking), expression(line, to_come), advance, cleanup)

    def _add_sealed_offers(self, question: Question, arguments: Arguments) -> None:
        """Makes the kernel from which a redeal draws another seat's sealed move. It runs apart from the flow."""
        fixed, line = self.function.fixed(), question.line
        body = self.asker.offering(question)
        for node in (each for statement in body for each in names_in(statement)):
            if self.function.is_local(node.id) and node.id not in fixed:
                fault = f"the options of all_choose cannot depend on the variable `{node.id}`. Keep it in the state."
                raise self.rewriting.refusal(arguments.call, fault)
        given = [f"{parameter} = {STATE if whole == Whole.STATE else RULES}" for parameter, whole in fixed.items()]
        start = code(line, "\n".join([*given, f"{question.player} = {STATE}.me"]))
        kernel = self.scope.define(self.function.source, [STATE, RULES, MOVES], start + copy.deepcopy(body))
        self.rewriting.sealed_offers[question.number] = kernel
