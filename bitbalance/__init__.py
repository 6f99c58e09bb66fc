"""A Monte Carlo balance simulator for tabletop games. What this package exports is the public interface.

Names load on first use, so that `bitbalance --help` does not wait for NumPy or Polars.
"""

import importlib
from typing import TYPE_CHECKING, Any

from bitbalance.shadowing import check_packages_are_ours

check_packages_are_ours()

from sim import __version__ as __version__  # noqa: E402

if TYPE_CHECKING:
    from bitbalance.api import *  # noqa: F403
    from bitbalance.authoring import *  # noqa: F403


def _exports(module: str) -> dict[str, Any]:
    found = importlib.import_module(f"bitbalance.{module}")
    return {name: getattr(found, name) for name in found.__all__}


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return [*_exports("authoring"), *_exports("api")]
    for module in () if name.startswith("_") else ("authoring", "api"):
        if name in (exports := _exports(module)):
            return exports[name]
    raise AttributeError(f"module 'bitbalance' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __getattr__("__all__")
