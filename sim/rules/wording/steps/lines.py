"""Steps as values: the tree that text is read into, and the list that fills the record."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, cast

from sim.rules.effects import NO_LIMIT, NONE
from sim.rules.steps import Ability, Count, Do, Rank, Scale, Verb, Who
from sim.rules.wording.printing import Clause, ability_of


class Line(NamedTuple):
    """What a `Step` has beyond an `Effect`, with the card's own words for it."""

    do: int = Do.EFFECT
    end: int = 0
    by_target: bool = False
    who: int = Who.A_RIVAL
    rank: int = Rank.ANY
    scale: int = Scale.ONCE
    optional: bool = False
    prices: int = 0
    verb: int = Verb.PUT
    how_many: int = Count.EXACTLY
    blind: bool = False
    source: int = NONE
    destination: int = NONE
    from_other: bool = False
    to_other: bool = False
    to_bottom: bool = False
    card: int = NONE
    kinds: int = 0
    other_kinds: bool = False
    least_cost: int = -NO_LIMIT
    most_cost: int = NO_LIMIT
    above_last: bool = False
    words: str = ""


_RECORDED = Line._fields[:-1]
NO_CLAUSE = Clause(trigger=0, what=NONE, target=0, amount=0)


@dataclass(frozen=True)
class Node:
    """A step with those that it governs. Two nodes that play alike are equal, whatever their words."""

    line: Line
    clause: Clause = NO_CLAUSE
    body: tuple["Node", ...] = ()
    otherwise: tuple["Node", ...] = ()
    words: str = field(default="", compare=False)
    counts: str = field(default="", compare=False)
    """What the text says that a scaled step counts, such as `discarded`, if it says."""

    def changed(self, **fields: Any) -> "Node":
        """Gives this node with other values in its line."""
        return replace(self, line=self.line._replace(**fields))


Nodes = tuple[Node, ...]


def every_node(nodes: Nodes) -> Iterator[Node]:
    for node in nodes:
        yield node
        yield from every_node((*node.body, *node.otherwise))


def flattened(nodes: Nodes, first: int = 0) -> list[tuple[Clause, Line]]:
    """Lists the steps of a tree, given the number of the first."""
    steps: list[tuple[Clause, Line]] = []
    for node in nodes:
        inside = first + len(steps) + 1
        governed = flattened(node.body, inside)
        others = []
        if node.otherwise:
            others = flattened(node.otherwise, inside + len(governed) + 1)
            skip = Line(Do.SKIP, end=inside + len(governed) + 1 + len(others))
            governed.append((NO_CLAUSE._replace(trigger=node.clause.trigger), skip))
        steps += [(node.clause, node.line._replace(end=inside + len(governed), words=node.words)), *governed, *others]
    return steps


def steps_of(clauses: Sequence[Clause], lines: Sequence[Line]) -> Ability:
    ability = cast(Ability, ability_of(clauses, Ability))
    ability.has_steps = bool(lines)
    for step, line in zip(ability.effects, lines, strict=False):
        for name in _RECORDED:
            value = getattr(line, name)
            setattr(step, name, value if isinstance(value, bool) else int(value))
    return ability
