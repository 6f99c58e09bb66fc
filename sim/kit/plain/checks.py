"""Short ways to say what a rule set and a state must keep to."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from sim.rules.ruleset import Problem, RuleSet
from sim.support.errors import fold

Claims = Mapping[str, object]
"""What should be so, in words, and whether it is."""


def outside(key: str, found: int, what: str, *, low: int = 0, high: int | None = None) -> Iterator[Problem]:
    if found < low or (high is not None and found > high):
        allowed = f"at least {low}" if high is None else f"{low} to {high}" if low else f"at most {high}"
        yield Problem(key, f"found {found} {what}; allowed: {allowed}.")


def name_clashes(ruleset: RuleSet, kinds: Iterable[str], *tables: str) -> Iterator[Problem]:
    """Cards and kinds of move are forbidden by name, so no two may share one."""
    taken = set(map(fold, kinds))
    for table in tables:
        for name in ruleset.names(table):
            if fold(name) in taken:
                yield Problem(f"{table}.{name}", "found a name that another card or a kind of move has; rename it.")
            taken.add(fold(name))


def audit_by(
    table_claims: Callable[[Any, Any], Claims], seat_claims: Callable[[Any, Any, int], Claims]
) -> Callable[[Any, Any], Iterator[str]]:
    def audit(state: Any, rules: Any) -> Iterator[str]:
        yield from (f"not true: {claim}" for claim, holds in table_claims(state, rules).items() if not holds)
        for seat in range(rules.players):
            claims = seat_claims(state, rules, seat)
            yield from (f"not true of seat {seat + 1}: {claim}" for claim, holds in claims.items() if not holds)

    return audit
