"""Turns a call of `choose` and its like into statements: look for an option, stop, and read the answer."""

import ast
import copy
import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from sim.interface.game import NO_CARD
from sim.kit.flow import listing
from sim.kit.flow.choices import Choice, Words, default_prompt
from sim.kit.flow.options import Options, options_of
from sim.kit.flow.program import UNKNOWN
from sim.kit.flow.rewriting import Rewriting
from sim.kit.flow.runtime import come_to_choice
from sim.kit.flow.syntax import (
    MOVES,
    RULES,
    STATE,
    HiddenCard,
    HiddenFace,
    Pause,
    code,
    expression,
    name,
    place_at,
    stored,
    substituted,
)
from sim.kit.moves import Kind
from sim.kit.parts.knowledge import eyes_of
from sim.language.bitsets import WORD

_WORDING = "prompt=None, kind=None, uses_card=True"
SIGNATURES = {
    "choose": f"label, options, where=None, *, {_WORDING}",
    "may_choose": f"label, options, where=None, *, or_else='Pass', {_WORDING}",
    "may": "label, *, or_else='No', prompt=None, kind=None",
    "choose_several": f"label, options, count, where=None, *, {_WORDING}",
    "choose_up_to": f"label, options, count, where=None, *, or_else='Done', {_WORDING}",
    "all_choose": f"label, options, where=None, *, {_WORDING}",
    "do_one_of": "*moves, prompt='What do you do?'",
    "may_do_one_of": "*moves, or_else='Pass', prompt='What do you do?'",
    "of": "*options, where=None",
}
"""The arguments of each method that asks, and of `move.of`."""


class Arguments:
    """The arguments of one call, as expressions, or as their defaults where they are not given."""

    def __init__(self, rewriting: Rewriting, call: ast.Call) -> None:
        assert isinstance(call.func, ast.Attribute)
        self._rewriting, self.call = rewriting, call
        self.method, self.receiver, self.line = call.func.attr, call.func.value, call.lineno
        signature = inspect.signature(eval(f"lambda {SIGNATURES[self.method]}: None"))
        try:
            bound = signature.bind(*call.args, **{keyword.arg or "": keyword.value for keyword in call.keywords})
        except TypeError as error:
            raise rewriting.refusal(call, f"{error}. Write {self.method}{signature}.") from None
        bound.apply_defaults()
        self.given: dict[str, Any] = bound.arguments
        if any(map(rewriting.may_stop, [*call.args, *call.keywords])):
            raise rewriting.refusal(call, "a choice cannot be asked within the arguments of another. Ask it first.")

    def constant(self, argument: str) -> Any:
        """Returns the value of an argument that must be known as the game loads; None if the method has no such one."""
        node = self.given.get(argument)
        value = self._rewriting.function.constant(node) if isinstance(node, ast.expr) else node
        if value is UNKNOWN or not (value is None or isinstance(value, str | bool) or callable(value)):
            fault = f'the {argument} of a choice must be written out. A label is plain text, as in "Play {{card}}".'
            raise self._rewriting.refusal(node, fault)
        return value


@dataclass(frozen=True)
class Offer:
    """One kind of move that a choice offers, with every combination of its fields' options that passes the tests."""

    kind: Kind
    fields: list[Options]
    tests: Callable[[list[str]], list[ast.expr]]
    """Given the variables that hold an option for each field, returns the conditions that they must meet."""


@dataclass(frozen=True)
class Question:
    """A choice that is ready to be asked of the player in the variable `player`."""

    line: int
    player: str
    number: int
    offers: list[Offer]
    is_optional: bool


class Asker:
    def __init__(self, rewriting: Rewriting) -> None:
        self.rewriting, self.scope, self.choices = rewriting, rewriting.scope, rewriting.choices

    # ---- Reading a choice

    def question(self, arguments: Arguments, player: str, gathered: str | None = None) -> Question:
        """Returns the question of `choose`, `may` or a loop of choices. What is in the list `gathered` is left out."""
        rewriting, label = self.rewriting, arguments.constant("label")
        is_sealed = arguments.method == "all_choose"
        fields = [self._options(arguments, player)] if "options" in arguments.given else []
        hint = fields[0].hint if fields else None
        kind, label = self.choices.kind_for(
            rewriting.function,
            arguments.line,
            label,
            hint,
            name=arguments.constant("kind"),
            uses_card=arguments.constant("uses_card") is not False,
            is_sealed=is_sealed,
            is_hidden=any(options.is_hidden for options in fields),
        )

        def tests(variables: list[str]) -> list[ast.expr]:
            found = self._where(arguments, player, variables, takes_player=is_sealed)
            if gathered:
                room = "SOURCE.count(OPTION)" if fields[0].may_repeat else "1"
                source = f"{gathered}.count(OPTION) < {room}"
                found.append(expression(arguments.line, source, SOURCE=fields[0].source, OPTION=variables[0]))
            return found

        prompt = arguments.constant("prompt") or default_prompt(label, hint)
        choice = Choice(rewriting.function, prompt, {kind.function: label}, (gathered, hint) if gathered else None)
        return self._registered(arguments, player, choice, [Offer(kind, fields, tests)])

    def question_of_moves(self, arguments: Arguments, player: str) -> Question:
        """Returns the question of `do_one_of`."""
        offers = [self._offer_of_move(node, player) for node in arguments.given["moves"]]
        choice = Choice(self.rewriting.function, arguments.constant("prompt"))
        return self._registered(arguments, player, choice, offers)

    def _registered(self, arguments: Arguments, player: str, choice: Choice, offers: list[Offer]) -> Question:
        choice.has_hidden_options = any(options.is_hidden for offer in offers for options in offer.fields)
        or_else: Words | None = arguments.constant("or_else")
        if or_else:
            choice.labels[self.choices.decline().function] = or_else
        return Question(arguments.line, player, self.choices.add(choice), offers, "or_else" in arguments.given)

    def _options(self, arguments: Arguments, player: str) -> Options:
        node = arguments.given["options"]
        if arguments.method == "all_choose" and isinstance(node, ast.Lambda):
            node = self._body_of(node, [player], "the player")
        return options_of(self.rewriting.program, self.scope, self.rewriting.function, node)

    def _offer_of_move(self, node: ast.expr, player: str) -> Offer:
        rewriting = self.rewriting
        if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "of"):
            node = expression(node.lineno, "MOVE.of()", MOVE=node)
        assert isinstance(node, ast.Call)
        arguments = Arguments(rewriting, node)
        kind = self.choices.declared(rewriting.function.constant(arguments.receiver))
        if kind is None or kind.declared.sealed:
            fault = "do_one_of takes functions marked @move, and not sealed, as in `build.of(player.hand), rest`."
            raise rewriting.refusal(node, fault)
        fields = [options_of(rewriting.program, self.scope, rewriting.function, n) for n in arguments.given["options"]]
        wanted = [int if hint is bool else hint for hint in kind.fields.values()]
        if [options.hint for options in fields] != wanted:
            move, listing = kind.function.__name__, ", ".join(f"{n}: {h.__name__}" for n, h in kind.fields.items())
            raise rewriting.refusal(node, f"give `{move}.of(...)` the options for each of its fields ({listing}).")
        return Offer(kind, fields, lambda variables: self._where(arguments, player, variables))

    def _where(
        self, arguments: Arguments, player: str, variables: list[str], takes_player: bool = False
    ) -> list[ast.expr]:
        """Returns the test that `where=` stands for, if there is one."""
        where = arguments.given.get("where")
        if where is None:
            return []
        if not isinstance(where, ast.Lambda):
            return [expression(arguments.line, f"TEST({', '.join([STATE, RULES, player, *variables])})", TEST=where)]
        if takes_player:
            return [self._body_of(where, [player, *variables], "the player and the option")]
        return [self._body_of(where, variables, "the option" if len(variables) == 1 else "one option for each field")]

    def _body_of(self, function: ast.Lambda, variables: list[str], wanted: str) -> ast.expr:
        parameters = [parameter.arg for parameter in function.args.args]
        if len(parameters) != len(variables):
            raise self.rewriting.refusal(function, f"this lambda must take {wanted}.")
        return substituted(function.body, dict(zip(parameters, variables, strict=True)))

    # ---- Asking it

    def ask(self, question: Question, on_answer: Callable[[str], list[ast.stmt]], otherwise: list[ast.stmt]) -> Any:
        """Returns statements that ask, and then run `on_answer(the move's variable)`.

        They run `otherwise` instead if the player declines, or if there is no option, in which case nobody is asked.
        """
        line, move, count = question.line, self.rewriting.variable("move"), self.rewriting.variable("count")
        seat = expression(line, "PLAYER.seat", PLAYER=question.player)
        pause = place_at(Pause(seat, self.offering(question), stored(move), question.number), line)
        # Any choice may be declined as a last resort, where a redeal has taken all of its options away.
        source = f"if {self._decline()}.matches({move}): DECLINED\nelse: ANSWERED"
        answered = code(line, source, DECLINED=copy.deepcopy(otherwise), ANSWERED=on_answer(move))
        mark = f"{self.scope.name_of(come_to_choice)}({STATE}, {question.player}.seat)"
        asking = [*self._finishing(question, count), pause, *answered]
        source = f"{mark}\nLOOK\nif {count}: ASK\nelse: NONE"
        return code(line, source, LOOK=self._listing(question, count), ASK=asking, NONE=otherwise)

    def offering(self, question: Question) -> list[ast.stmt]:
        """Returns the statements that list the question's moves."""
        count = self.rewriting.variable("count")
        return self._listing(question, count) + self._finishing(question, count)

    def _decline(self) -> str:
        return self.scope.name_of(self.choices.decline().function)

    def _finishing(self, question: Question, count: str) -> list[ast.stmt]:
        """Returns statements that end the list, with the move that declines if the choice is optional."""
        if question.is_optional:
            count = f"{self.scope.name_of(listing.append)}({MOVES}, {count}, {self._decline()}._code(True), True)"
        return code(question.line, f"{self.scope.name_of(listing.finish)}({MOVES}, {count})")

    def _listing(self, question: Question, count: str) -> list[ast.stmt]:
        """Returns statements that list and count the options. With no array for them, they stop at about the first."""
        statements, kinds = code(question.line, f"{count} = 0"), [offer.kind.function for offer in question.offers]
        for offer in question.offers:
            may_repeat = kinds.count(offer.kind.function) > 1 or any(options.loop_repeats for options in offer.fields)
            listed = self._listing_of(question.line, offer, count, may_repeat)
            statements += code(question.line, f"if len({MOVES}) or not {count}: LIST", LIST=listed)
        return statements

    def _listing_of(self, line: int, offer: Offer, count: str, may_repeat: bool) -> list[ast.stmt]:
        """Returns statements that append one kind of move, for each combination of options that passes the tests."""
        variables = [self.rewriting.variable("option") for _ in offer.fields]
        kind, tests = self.scope.name_of(offer.kind.function), offer.tests(variables)
        if len(variables) == 1 and (cells := offer.fields[0]).masks and not tests and not may_repeat:
            loop = f"""
                for PLACE in range(0, len(SOURCE), {WORD}):
                    SPARE = {kind}._code(True, PLACE)
                    {count} = {self.scope.name_of(listing.append_each)}({MOVES}, {count}, SPARE, {cells.masks})
            """
            return replace(cells, loop=loop).each(line, variables[0], [])

        is_kept = self.rewriting.variable("kept")
        testing = code(line, f"{is_kept} = True")
        for test in [*tests, *(offer.fields[-1].tests(line, variables[-1]) if variables else ())]:
            testing = code(line, "if TEST: BODY", TEST=test, BODY=testing)
        append = self.scope.name_of(listing.append_if_new if may_repeat else listing.append)
        source = f"""
            {is_kept} = False
            TESTS
            {count} = {append}({MOVES}, {count}, {kind}._code({", ".join([is_kept, *variables])}), {is_kept})
        """
        body = code(line, source, TESTS=testing)
        for variable, options in reversed(list(zip(variables, offer.fields, strict=True))):
            for test in options.tests(line, variable) if variable != variables[-1] else ():
                body = code(line, "if TEST: BODY", TEST=test, BODY=body)
            body = options.each(line, variable, body + code(line, f"if not len({MOVES}) and {count}: break"))
        return body

    # ---- Reading the answer

    def field_of(self, offer: Offer, move: str, line: int, place: int = 0) -> ast.expr:
        return expression(line, f"{self.scope.name_of(offer.kind.function)}.{list(offer.kind.fields)[place]}({move})")

    def read_option(self, question: Question, move: str, target: str) -> list[ast.stmt]:
        """Returns statements that put the chosen option into `target`, and note where it lies if that is hidden."""
        (offer,), line = question.offers, question.line
        options, value = offer.fields[0], self.field_of(offer, move, line)
        if not options.is_hidden:
            return code(line, "TARGET = VALUE", TARGET=target, VALUE=value)
        if not options.is_pile:
            return [place_at(HiddenFace([stored(target)], value), line)]
        return self.hidden_card(line, target, value, options.source, options.example, question.player)

    def hidden_card(
        self, line: int, target: str, value: ast.expr, source: ast.expr, example: str, chooser: str | None = None
    ) -> list[ast.stmt]:
        """Returns statements that assign a card which lies in the hidden pile `source`."""
        assignment = place_at(HiddenCard([stored(target)], value), line)
        assignment.pile, assignment.eyes = self.rewriting.variable("pile"), self.rewriting.variable("eyes")
        assignment.example = example
        eyes = self.eyes_on(assignment.pile, chooser)
        return [*code(line, f"{assignment.pile} = SOURCE\n{assignment.eyes} = {eyes}", SOURCE=source), assignment]

    def eyes_on(self, pile: str, chooser: str | None) -> str:
        """Returns the source of the seats that know a card of the pile: those who see the pile, and its chooser."""
        return f"{pile}._eyes | {self.scope.name_of(eyes_of)}({chooser}.seat)" if chooser else f"{pile}._eyes"

    # ---- The choices that are expressions

    def one_option(self, arguments: Arguments, player: str) -> tuple[list[ast.stmt], ast.expr]:
        """Returns the statements and the result of `choose`, `may_choose` or `may`."""
        question, answer, line = self.question(arguments, player), self.rewriting.variable("answer"), arguments.line
        if arguments.method == "may":
            statements = self.ask(question, lambda _: code(line, f"{answer} = True"), code(line, f"{answer} = False"))
        else:
            nothing = code(line, f"{answer} = {NO_CARD}")
            statements = self.ask(question, lambda move: self.read_option(question, move, answer), nothing)
        return statements, name(answer)

    def one_move(
        self, arguments: Arguments, player: str, make: Callable[[Any, list[ast.expr], int], list[ast.stmt]]
    ) -> tuple[list[ast.stmt], ast.expr]:
        """Returns the statements and the result of `do_one_of`. `make(move, its fields, line)` calls a move."""
        question, line = self.question_of_moves(arguments, player), arguments.line
        moved, turn = self.rewriting.variable("moved"), self.rewriting.variable("turn")

        def on_answer(move: str) -> list[ast.stmt]:
            making: list[ast.stmt] = []
            for offer in {offer.kind.function: offer for offer in question.offers}.values():
                fields = [self.field_of(offer, move, line, place) for place in range(len(offer.fields))]
                source = f"if {self.scope.name_of(offer.kind.function)}.matches({move}): MAKE\nelse: OTHERS"
                making = code(line, source, MAKE=make(offer.kind.function, fields, line), OTHERS=making)
            # The mover is `state.me` within the move. If it is their own turn, the move may pass the turn on.
            source = f"""
                {turn} = {STATE}.active if {STATE}.active != {player}.seat else -1
                {STATE}.active = {player}.seat
                MAKING
                if {turn} >= 0:
                    {STATE}.active = {turn}
                {moved} = True
            """
            return code(line, source, MAKING=making)

        return self.ask(question, on_answer, code(line, f"{moved} = False")), name(moved)
