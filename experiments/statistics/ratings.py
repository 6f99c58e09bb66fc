"""What a table of lone-against-field win rates says about strength."""

import itertools
import math
from collections.abc import Mapping, Sequence

import numpy as np

from experiments.statistics.estimates import Estimate, Ratio, z_for

Pairs = Mapping[tuple[str, str], Ratio]
"""The win rate of one player of the first strategy among players of the second."""
_POINTS_PER_LOG = 400 / math.log(10)


def ratings(pairs: Pairs, names: Sequence[str], players: int) -> dict[str, float]:
    """Elo-like: a player's chance is 10^(rating/400) over the table's total. The last name stands at 0."""
    design, targets = [], []
    for (lone, field), ratio in pairs.items():
        wins, losses = ratio.top + 0.5, ratio.bottom - ratio.top + 0.5
        # Capped, so that one very large sample cannot outvote the rest where the model does not fit.
        weight = min(wins * losses / (wins + losses), 100) ** 0.5
        design.append([weight * ((name == lone) - (name == field)) for name in names[:-1]])
        targets.append(weight * math.log(wins / losses * (players - 1)))
    strengths = np.linalg.lstsq(np.array(design), np.array(targets))[0].tolist() if design else []
    return {name: _POINTS_PER_LOG * strength for name, strength in zip(names, [*strengths, 0.0], strict=True)}


def edge(pairs: Pairs, first: str, second: str) -> Estimate:
    """How much better `first` does among `second` than the other way round, halved."""
    mine, theirs = pairs[first, second], pairs[second, first]
    return Estimate((mine.value - theirs.value) / 2, math.sqrt(mine.variance + theirs.variance) / 2)


def beats(pairs: Pairs, first: str, second: str) -> bool:
    return edge(pairs, first, second).interval(z_for(len(pairs) // 2))[0] > 0


def cycles(pairs: Pairs, names: Sequence[str]) -> list[tuple[str, str, str]]:
    return [
        (a, b, c)
        for a, b, c in itertools.permutations(names, 3)
        if a == min(a, b, c) and beats(pairs, a, b) and beats(pairs, b, c) and beats(pairs, c, a)
    ]


def equilibrium(pairs: Pairs, names: Sequence[str]) -> dict[str, float]:
    """The mix that no strategy has an edge over. Exact for two players; for more it treats edges as pairwise."""
    from scipy.optimize import linprog

    edges = np.array([[edge(pairs, a, b).value if a != b else 0.0 for b in names] for a in names])
    size = len(names)
    mix = linprog(np.zeros(size), A_ub=edges, b_ub=np.full(size, 1e-9), A_eq=np.ones((1, size)), b_eq=[1.0]).x
    return {name: round(max(share, 0.0), 4) for name, share in zip(names, mix.tolist(), strict=True)}
