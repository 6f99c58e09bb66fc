"""A game's own rule set, and small changes to one."""

import csv
import functools
from collections.abc import Mapping
from typing import Any

from sim.interface.game import Game
from sim.rulefiles.draft import Draft
from sim.rules.ruleset import RuleSet


@functools.cache
def default_rules(game: Game) -> RuleSet:
    settings = {setting.name: setting for setting in game.settings}
    draft = Draft(
        RuleSet(
            settings,
            {table.name: table for table in game.tables},
            {name: setting.value for name, setting in settings.items()},
            {name: setting.source for name, setting in settings.items()},
            {table.name: [] for table in game.tables},
        )
    )
    for table in game.tables:
        assert game.data, "a game with tables needs a data folder"
        with (game.data / f"{table.name}.csv").open(encoding="utf-8", newline="") as file:
            draft.replace_table(table.name, list(csv.reader(file)), f"{table.name}.csv")
    ruleset = draft.finish(keep_sources=True)
    ruleset.places.clear()
    return ruleset


def changed(ruleset: RuleSet, changes: Mapping[str, Any]) -> RuleSet:
    """`changes` maps settings and cells (`table.row.column`) to new values."""
    if not changes:
        return ruleset
    draft = Draft(ruleset)
    for key, value in changes.items():
        draft.assign(key, value, f"{key}={value}")
    return draft.finish()
