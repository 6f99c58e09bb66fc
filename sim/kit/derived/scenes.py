"""What a seat sees, as named zones and numbers."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from sim.interface.faces import face_of
from sim.interface.scene import Face, Gauge, Scene, Zone
from sim.kit.derived.board_views import board_views
from sim.kit.derived.hiding import Sight
from sim.kit.layout import Layout, Site
from sim.kit.moves import Moves
from sim.kit.parts.pieces import Dice, Spaces, Track, hides_from
from sim.kit.parts.piles import Cards
from sim.kit.parts.state import SeatNumber
from sim.kit.rows import CHARACTERS, enum_of, marker
from sim.rules.ruleset import RuleSet
from sim.support.names import spoken


def reading(site: Site, value: Any) -> int | float | str:
    if site.holds(Track):
        return int(value.value)
    if site.holds(bool):
        return "yes" if value else "no"
    if isinstance(value, np.ndarray):
        return " / ".join(" ".join(map(str, line)) for line in value.reshape(-1, value.shape[-1]).tolist())
    if site.hint is SeatNumber:
        return f"seat {value + 1}" if value >= 0 else "none"
    if enum_of(site.hint):
        return next((spoken(member.name) for member in site.hint if member == value), "none")
    return float(value) if site.holds(float) else int(value)


def _card_face(layout: Layout, ruleset: RuleSet, table: str, card: int) -> Face:
    """Returns the face of a card in a pile, with its sides if it is a tile for one of the boards."""
    face = face_of(ruleset, table, card)
    for board in layout.boards:
        if board.side_columns and board.plan.stacks and board.plan.stacks.table is layout.tables[table]:
            return replace(face, sides=tuple(str(ruleset.tables[table][card][side]) for side in board.side_columns))
    return face


def scene(
    layout: Layout, moves: Moves, state: Any, rules: Any, ruleset: RuleSet, seat: int, without: Collection[str] = ()
) -> Scene:
    """Returns what the seat sees, leaving out the fields in `without` and all that lies within them."""
    sight = Sight(state, seat)
    zones: list[Zone] = []
    numbers: list[Gauge] = []
    for player in state.seats if CHARACTERS in layout.tables else ():
        if player.character >= 0:
            zones.append(Zone("character", [face_of(ruleset, CHARACTERS, player.character)], owner=player.seat))
    for site in filter(layout.shows, layout.sites):
        if any(f"{site.field}.".startswith(f"{field}.") or field.startswith(f"{site.field}.") for field in without):
            continue
        for name, owner, it in site.instances(state):
            if site.holds(Cards):
                table = layout.table_of(site.shape.table)
                faces = [_card_face(layout, ruleset, table, card) for card in sight.cards_in(it)]
                zones.append(Zone(name, faces, len(it) - len(faces), owner))
            elif site.holds(Dice):
                faces = [] if hides_from(it, sight.eyes) else [Face(str(face)) for face in it]
                zones.append(Zone(name, faces, len(it) - len(faces), owner))
            elif site.holds(Spaces):
                table = layout.table_of(marker(site.hint, type))
                faces = [face_of(ruleset, table, space) for space in range(it._size)]
                zones.append(Zone(f"free {name}", [f for n, f in enumerate(faces) if it.is_free(n)], owner=owner))
                for other in range(rules.players):
                    taken = [face for n, face in enumerate(faces) for _ in range(it.count(n, other))]
                    whose = "" if owner is None else f" of seat {owner + 1}"
                    zones.append(Zone(f"workers on {name}{whose}", taken, owner=other))
            else:
                numbers.append(Gauge(name, reading(site, it), owner))
    for player in state.seats:
        if player.sealed:
            own = player.seat == seat and moves.label(state, rules, ruleset, player.sealed - 1)
            numbers.append(Gauge("sealed choice", own or "made", player.seat))
        if player.out or player.passed:
            numbers.append(Gauge("status", "out" if player.out else "passed", player.seat))
    return Scene(zones, numbers, board_views(layout, state, ruleset, sight))
