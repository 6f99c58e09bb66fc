"""Errors as the page shows them."""

import traceback

from sim.support.errors import InputError, PlayError, fault_in_users_file

TROUBLES = (InputError, PlayError, OSError)
_MOST_PROBLEMS = 50


def problems_of(error: BaseException) -> list[str]:
    if isinstance(error, (*TROUBLES, ValueError)) and type(error) is not ValueError:
        problems = getattr(error, "problems", [str(error)])
        return problems[:_MOST_PROBLEMS] + ["... and more."] * (len(problems) > _MOST_PROBLEMS)
    if isinstance(error, Exception) and (fault := fault_in_users_file(error)):
        return [fault]
    traceback.print_exception(error)
    return [f"bitbalance failed with {type(error).__name__}: {error}. The terminal has the details."]
