"""The commands, as Python functions whose signatures and docstrings `cli` turns into flags and help.

A study's function is made from its options. Any other is a function of `api` that is marked with `@command`.
"""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from experiments.catalog import KINDS, docstring_of, find_study
from experiments.planning.flags import checked_values, flag_name, flag_of, named_options, parameters_of, type_of

Function = Callable[..., Any]


@dataclass(frozen=True)
class Command:
    """Describes one command. Its `body` does the work, and is given only options that have been checked."""

    name: str
    body: Function
    shared: Sequence[str] = ()
    """Which of the options of `run` the body takes in its `**options`. For a study it takes all of the study's."""
    says: str = ""
    """What the command line prints in place of the result, which stands at `{}`."""

    @property
    def about(self) -> str:
        """Returns the help. Its first sentence is the summary, and its last paragraph starts with `Example:`."""
        if self.name in KINDS:
            return docstring_of(self.name)
        return inspect.getdoc(self.body) or ""

    @functools.cached_property
    def parameters(self) -> dict[str, inspect.Parameter]:
        """Returns the command's options by name. For a study, this imports it."""
        if self.name in KINDS:
            return parameters_of(find_study(self.name).options)
        declared = {
            name: parameter
            for name, parameter in parameters_of(self.body).items()
            if parameter.kind is not parameter.VAR_KEYWORD
        }
        return declared | {name: parameters_of(find_study("run").options)[name] for name in self.shared}

    @functools.cached_property
    def function(self) -> Function:
        """Returns the public Python function, which checks the options and calls the body."""
        signature = inspect.Signature(
            [parameter.replace(annotation=type_of(parameter)) for parameter in self.parameters.values()],
            return_annotation=inspect.signature(self.body).return_annotation,
        )

        def function(*arguments: Any, **options: Any) -> Any:
            from sim.sizing import growing  # `--help` must not wait for the core.

            named = named_options(self.name, self.parameters, options)
            given = signature.bind(*self._with_surplus_gathered(arguments), **named).arguments
            # The second call drops a None that was given by position.
            checked = checked_values(self.parameters, named_options(self.name, self.parameters, given))
            return growing(self.body)(**checked)

        function.__doc__ = self._docstring()
        function.__name__ = function.__qualname__ = self.name
        function.__module__, function.__signature__ = "bitbalance", signature  # type: ignore[attr-defined]
        return function

    def _with_surplus_gathered(self, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
        """Returns the arguments by position, with any surplus gathered into the last one if that is repeatable."""
        positional = [
            parameter for parameter in self.parameters.values() if parameter.kind is not parameter.KEYWORD_ONLY
        ]
        if positional and positional[-1].default == () and len(arguments) > len(positional):
            last = len(positional) - 1
            return (*arguments[:last], arguments[last:])
        return arguments

    def _docstring(self) -> str:
        """Returns what the command is about, and then a line for each option."""
        flags = {name: flag_of(parameter) for name, parameter in self.parameters.items()}
        options = "".join(
            f"\n{name} ({flag.spelling or flag_name(name)}): {flag.help}" for name, flag in flags.items() if flag.help
        )
        return f"{self.about}\n{options}"


_marked: dict[str, Command] = {}


def command(*shared: str, says: str = "", name: str = "") -> Callable[[Function], Function]:
    """Returns a decorator that marks a function as the body of a command. The arguments are those of `Command`."""

    def mark(body: Function) -> Function:
        _marked[name or body.__name__] = Command(name or body.__name__, body, shared, says)
        return body

    return mark


def all_commands(play: Function) -> Mapping[str, Command]:
    """Returns every command by name. `play(kind, **options)` is the body of each study that has none marked."""
    return {kind: Command(kind, functools.partial(play, kind)) for kind in KINDS} | _marked
