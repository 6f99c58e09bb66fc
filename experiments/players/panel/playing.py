"""Measures the win rates at every table of a panel."""

from experiments.execution.measuring import chunk_size, measure
from experiments.execution.tallies import tally_arm
from experiments.execution.workers import Workers, ranges
from experiments.planning.plan import Plan
from experiments.players.panel.stopping import EarlyStopping
from experiments.players.panel.tables import Panel
from experiments.statistics.pooling import PanelTally
from experiments.statistics.tally import Tally

# Search is so slow that its table plays only one game for so many of another's.
_SEARCH_DIVISOR = 4
# A standard error needs two games.
_FEWEST_GAMES = 2


def games_at(plan: Plan, games: int) -> int:
    """Returns the games of this table, where the panel's other tables play `games`."""
    if not plan.searches:
        return games
    return max(games // _SEARCH_DIVISOR, min(games, _FEWEST_GAMES))


def measure_panel(
    workers: Workers, panel: Panel, plan: Plan, games: int, what: str, band: float | None = None
) -> PanelTally:
    """Plays `games` at each table and returns the tallies. With a `band`, a table stops once its verdicts settle."""
    tallies: dict[str, Tally] = {}
    for name, seated in panel.at(plan).items():
        most_games = games_at(seated, games) if len(panel.tables) > 1 else games
        stopping = EarlyStopping(most_games, band, len(panel.tables), tallies.values()) if band else None
        tallies[name] = _measure_table(workers, seated, most_games, what, stopping)
    return PanelTally(tallies)


def _measure_table(workers: Workers, plan: Plan, games: int, what: str, stopping: EarlyStopping | None) -> Tally:
    """Returns the tally of one table after `games`, or after fewer if the stopping rule says so."""
    arm = tally_arm([plan], ranges(0, games, chunk_size(plan, games)))
    measure(workers, [arm], what, games, until=lambda total: stopping is not None and stopping(total.first))
    return arm.total.first
