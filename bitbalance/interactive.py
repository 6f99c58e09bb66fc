"""The functions for a program that a person is waiting at, such as the studio. None stores anything."""

from collections.abc import Generator
from typing import TYPE_CHECKING, Any, TypeVar

from bitbalance.progress import meter
from experiments.planning.flags import Location, named_options
from sim.support.errors import InputError

if TYPE_CHECKING:
    from experiments.interactive.rule_view import RuleView
    from experiments.interactive.running_rates import Rates
    from experiments.interactive.verdicts import Verdicts
    from experiments.planning.options import Options
    from experiments.planning.planner import Planner

AnyPlanner = TypeVar("AnyPlanner", bound="Planner[Options]")

_RULES = ("players", "rules", "set")
_PLAY = (*_RULES, "games", "seed", "strategy", "tolerance", "threads")


def view_rules(game: Location, **options: Any) -> "RuleView":
    """Return every setting and cell as text, with its source. It takes `players`, `rules` and `set`."""
    from experiments.interactive.rule_view import view_of
    from experiments.planning.options import Options
    from experiments.planning.planner import Planner

    return view_of(_checked(Planner, Options(game, **named_options("view_rules", _RULES, options))))


def rates(game: Location, *, adapt: str | float | None = None, **options: Any) -> Generator["Rates", None, None]:
    """Yield win rates from ever more games, the first almost at once. To cancel, stop reading.

    `adapt` is an effort, as for `train`, on a fifth of which learned players first learn the changed rules.
    """
    from experiments.interactive.running_rates import running_rates
    from experiments.planning.options import Options
    from experiments.planning.planner import Planner
    from sim.sizing import grow
    from sim.support.capacities import Outgrown

    chosen = _checked(Planner, Options(game, **named_options("rates", (*_PLAY, "precision"), options)))
    if adapt and not any(player.learned for player in chosen.plans[0].players):
        raise InputError("adapt needs a learned player, as in strategy='learned'.")

    def metered(planner: "Planner[Options]") -> Generator["Rates", None, None]:
        try:
            with meter() as progress:
                yield from running_rates(planner, progress, adapt)
        except Outgrown as error:
            grow([planner.definition], error)
            yield from metered(_checked(Planner, planner.options))

    return metered(chosen)


def verdicts(game: Location, **options: Any) -> "Verdicts":
    """Return the panel's verdict on each seat, character and team."""
    from experiments.interactive.verdicts import panel_verdicts
    from experiments.players.panel.planner import PanelOptions, PanelPlanner
    from sim.sizing import growing

    given = PanelOptions(game, **named_options("verdicts", (*_PLAY, "panel", "effort"), options))

    @growing
    def judge() -> "Verdicts":
        planner = _checked(PanelPlanner, given)
        planner.require_wins("A verdict")
        with meter() as progress:
            return panel_verdicts(planner, progress)

    return judge()


def _checked(planner_class: type[AnyPlanner], options: "Options") -> AnyPlanner:
    """Returns a planner of these options, once they are found sound and name one player count."""
    from sim.sizing import growing

    @growing
    def checked() -> AnyPlanner:
        planner = planner_class(options)
        planner.check()
        return planner

    planner = checked()
    if len(planner.counts) > 1:
        raise InputError("This takes one number of players.")
    return planner
