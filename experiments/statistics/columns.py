"""Played games as named columns: what is stored, and what every estimate is made from."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from experiments.planning.plan import Plan
from sim.interface.game import Measure, Outcome
from sim.language.records import Array, fields_of
from sim.play.match import Chunk
from sim.support.errors import InputError, PlayError

Layout = Mapping[str, Any]
_RESERVED = ("game", "seat", "players")
_OWN_COLUMNS = {"games": ("decisions", "outcome"), "players": ("strategy", "character", "score", "win")}


@dataclass(frozen=True)
class Columns:
    """A players' column has the shape (games, seats). A labelled one holds positions in its labels, or -1."""

    games: dict[str, Array]
    players: dict[str, Array]

    def __len__(self) -> int:
        return len(self.games["game"])


def layout_of(plan: Plan) -> Layout:
    """What the columns mean. A run stores this, so that it can be read without the game's code."""
    measures = []
    for table, row in (("games", plan.game.game_row), ("players", plan.game.player_row)):
        for field in fields_of(row):
            if not isinstance(field.note, Measure):
                continue
            is_taken = field.name in _RESERVED or (plan.game.teams and field.name == "team")
            if is_taken or field.record or len(field.shape) > 1:
                raise InputError(f"The measure {field.name} must be a number or a flat array, with a name of its own.")
            path = [f"{field.name}_{step + 1}" for step in range(field.shape[0])] if field.shape else None
            labels = list(field.note.labels(plan.ruleset)) if field.note.labels else None
            described = {"about": field.note.about, "points": field.note.points, "offers": field.note.offers}
            measures.append({"table": table, "name": field.name, "path": path, "labels": labels, **described})
    cast, is_bound = plan.match.cast, bool(plan.start) or (plan.tied and len(plan.labels) > 1)
    if cast.is_picked and not plan.start:
        measures += _pick_measures(plan.count)
    _check_names(measures)
    return {
        "title": plan.game.title,
        "name": plan.game.name,
        "strategies": plan.labels,
        "characters": list(cast.names),
        "guessed": sorted(cast.guessed),
        "drafted": bool(cast.names) and not cast.pool or plan.is_drafted,
        "measures": measures,
        "fixed": fixed_groups(plan.fixed_seats, plan.labels, plan.characters) + ["character"] * is_bound,
        "lowest_wins": plan.game.lowest_wins,
        "cooperative": plan.game.is_cooperative(plan.count),
        "teams": plan.game.team_names if plan.count > 1 else [],
    }


def _pick_measures(players: int) -> list[dict[str, Any]]:
    shared = {"table": "players", "path": None, "points": False}
    positions = [str(position + 1) for position in range(players)]
    return [
        {**shared, "name": "pick_position", "about": "When the player picked", "labels": positions, "offers": False},
        {**shared, "name": "pick_offer", "about": "The characters on offer", "labels": None, "offers": True},
    ]


def _check_names(measures: Sequence[Mapping[str, Any]]) -> None:
    for table, ours in _OWN_COLUMNS.items():
        names = [*ours, *(name for m in measures if m["table"] == table for name in m["path"] or [m["name"]])]
        if taken := [name for name, count in Counter(names).items() if count > 1]:
            raise InputError(f"Two columns of the {table} table would be called {taken[0]}. Rename that measure.")


def fixed_groups(fixed_seats: bool, strategies: Sequence[str], characters: Sequence[str]) -> list[str]:
    """The groups whose members always sit alike, so that their effects cannot be told apart."""
    held = ["strategy"] * (len(strategies) > 1) + ["character"] * bool(characters)
    return ["seat", "team", *held] if fixed_seats and held else []


def labels_of(layout: Layout, table: str) -> dict[str, list[str]]:
    if table == "games":
        outcomes = [outcome for outcome in Outcome if outcome != Outcome.LOSS or layout.get("cooperative")]
        labels = {"outcome": [outcome.name.lower() for outcome in outcomes]}
    else:
        labels = {"strategy": layout["strategies"], "character": layout["characters"]}
        labels |= {"team": layout["teams"]} if layout.get("teams") else {}
    for measure in layout["measures"]:
        if measure["table"] == table and measure["labels"] is not None:
            labels |= dict.fromkeys(measure["path"] or [measure["name"]], measure["labels"])
    return labels


def plain_measures(layout: Layout, table: str) -> list[str]:
    """The measures that are one number, so have a mean."""
    own = [m for m in layout["measures"] if m["table"] == table]
    names = [m["name"] for m in own if not (m["path"] or m["offers"]) and m["labels"] is None]
    return ["decisions" if table == "games" else "score", *names]


def _whole_if_possible(scores: Array) -> Array:
    with np.errstate(invalid="ignore"):
        whole = scores.astype(np.int32)
    if np.array_equal(whole, scores):
        return whole
    if not np.isfinite(scores).all():
        raise PlayError(f"The game recorded a score of {scores[~np.isfinite(scores)][0]}.")
    return scores


def columns_of(plan: Plan, layout: Layout, chunk: Chunk) -> Columns:
    label_of_entrant = np.array([plan.labels.index(player.label) for player in plan.players], np.int8)
    rows = {"games": chunk.games, "players": chunk.players}
    columns: dict[str, dict[str, Array]] = {
        "games": {"game": chunk.numbers, "decisions": chunk.games["decisions"], "outcome": chunk.games["outcome"]},
        "players": {
            "strategy": label_of_entrant[chunk.players["strategy"]],
            "character": chunk.players["character"],
            "score": _whole_if_possible(chunk.players["score"]),
            "win": chunk.players["win"],
            **({"team": chunk.players["own_side"]} if layout.get("teams") else {}),
        },
    }
    for measure in layout["measures"]:
        table, values = measure["table"], rows[measure["table"]][measure["name"]]
        if measure["path"]:
            columns[table] |= {name: values[..., step] for step, name in enumerate(measure["path"])}
        else:
            columns[table][measure["name"]] = values
    games, players = ({name: np.ascontiguousarray(v) for name, v in table.items()} for table in columns.values())
    for table, named in (("games", games), ("players", players)):
        for name, labels in labels_of(layout, table).items():
            if not -1 <= named[name].min() <= named[name].max() < len(labels):
                raise PlayError(f"The game recorded a {name} outside -1 to {len(labels) - 1}.")
    return Columns(games, players)
