"""The chapter on the computer players that the report names. It plays no games."""

from dataclasses import dataclass
from typing import TypedDict

from experiments.report.chapters import Chapter
from experiments.report.context import ReportContext


class PlayerRow(TypedDict):
    """One computer player."""

    name: str
    """Its label."""
    is_learned: bool
    searches: bool
    script: str
    """What its script does, in its author's words, or "" if it has none."""


@dataclass(kw_only=True)
class PlayersChapter(Chapter):
    """The panel's players, and then the scripts that are not on it."""

    rows: list[PlayerRow]


def build_chapter(context: ReportContext) -> PlayersChapter:
    """Returns a row for each player."""
    seated = [player for plan in context.panel.at(context.plan).values() for player in plan.players]
    rows: dict[str, PlayerRow] = {}
    for player in (*seated, *context.planner.scripts):
        script = player.strategy.about if player.strategy.script else ""
        row = PlayerRow(name=player.label, is_learned=bool(player.learned), searches=bool(player.search), script=script)
        rows.setdefault(player.label, row)
    return PlayersChapter(rows=list(rows.values()))
