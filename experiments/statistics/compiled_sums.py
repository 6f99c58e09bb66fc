"""A tally's sums straight from compiled code, for games whose rows nobody needs."""

import numpy as np

from experiments.planning.plan import Plan
from experiments.statistics.columns import ColumnLayout, plain_measures
from experiments.statistics.tally import Sums, key, sketch_sums
from sim.interface.game import Outcome
from sim.play.summing import Summing, Use


def played_sums(plan: Plan, layout: ColumnLayout, first: int, count: int) -> Sums | None:
    """Play these games, and return what `sums_of(observe(...))` and `repeat_sums` would make of their rows.

    Return None if a game failed or recorded a value that cannot be right. Their rows then tell what went wrong.
    """
    summing = Summing(plan.game, plan.count)
    figures = _want_figures(summing, plan, layout)
    _want_labels_checked(summing, layout)
    fingerprints = plan.match.play_sums(first, count, summing)
    if fingerprints is None or not np.isfinite(summing.sums[figures[key("player", "score")]]).all():
        return None
    moments = [[float(count), *sums] for sums in summing.sums.tolist()]
    # A member of a group that never appeared has no denominator, and no figure.
    sums = {name: moments[place] for name, place in figures.items() if summing.sums[place, 1]}
    return sums | sketch_sums(fingerprints)


def _want_figures(summing: Summing, plan: Plan, layout: ColumnLayout) -> dict[str, int]:
    """Ask for the figures of `observe`, and return the place of each one's sums by its key, in the same order."""
    seats = summing.want(Use.WINS_BY_SEAT, "players", "win")
    figures = {key("seat", str(seat + 1)): place for seat, place in enumerate(seats)}

    strategies, characters, teams = layout["strategies"], layout["characters"], layout.get("teams", [])
    label_of_entrant = [strategies.index(player.label) for player in plan.players]
    places = summing.want(Use.WINS_BY_MEMBER, "players", "strategy", labels=label_of_entrant)
    figures |= {key("strategy", name): places[index] for index, name in enumerate(strategies)}
    places = summing.want(Use.WINS_BY_MEMBER, "players", "character", labels=range(len(characters)))
    figures |= {key("character", name): places[index] for index, name in enumerate(characters)}
    if teams:
        places = summing.want(Use.WINS_BY_TEAM, "players", "own_side", labels=range(len(teams)))
        figures |= {key("team", name): places[index] for index, name in enumerate(teams)}

    if layout.get("cooperative"):
        figures[key("outcome", "success")] = seats[0]
    outcomes = summing.want(Use.SHARES, "games", "outcome", labels=list(Outcome))
    for outcome in (Outcome.TIE, Outcome.CAPPED):
        figures[key("outcome", outcome.name.lower())] = outcomes[outcome]

    for table, per in (("games", "game"), ("players", "player")):
        for name in plain_measures(layout, table):
            (figures[key(per, name)],) = summing.want(Use.MEAN, table, name)
    return figures


def _want_labels_checked(summing: Summing, layout: ColumnLayout) -> None:
    """Have each labelled measure checked, as `columns_of` does."""
    for measure in layout["measures"]:
        if measure["labels"] is not None:
            labels = range(len(measure["labels"]))
            for step in range(len(measure["path"]) if measure["path"] else 1):
                summing.want(Use.CHECK, measure["table"], measure["name"], step=step, labels=labels)
