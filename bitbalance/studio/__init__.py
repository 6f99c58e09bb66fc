"""The studio: a local page on which to edit a game's rules, play it and read its reports."""

import sys
from types import ModuleType
from typing import Any


class _AlsoTheCommand(ModuleType):
    """Once imported, this package stands where the function `bitbalance.studio` stood."""

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        from bitbalance.api import COMMANDS

        return COMMANDS["studio"].function(*arguments, **options)


sys.modules[__name__].__class__ = _AlsoTheCommand
