"""A seat's view, as zones, numbers and boards, and in words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sim.interface.game import NO_CHARACTER
from sim.interface.scene import BoardView, Gauge, Scene, Zone
from sim.play.board_text import board_lines, printed_lines, title_of
from sim.stepping.boards import common_boards, plain_seat
from sim.stepping.fields import UNKNOWN, scene_of_fields
from sim.stepping.moment import Moment, agreed, conceals
from sim.support.names import capitalised

_WORLDS_FOR_A_SCENE, _WORLDS_FOR_FIELDS = 6, 24


@dataclass(frozen=True, repr=False)
class View:
    """All that `seat` may see. `active` is None once the game is over."""

    seat: int
    active: int | None
    zones: tuple[Zone, ...]
    numbers: tuple[Gauge, ...]
    boards: tuple[BoardView, ...] = ()

    def zone(self, name: str, owner: int | None = None) -> Zone:
        return {(zone.name, zone.owner): zone for zone in self.zones}[name, owner]

    def number(self, name: str, owner: int | None = None) -> Any:
        return {(gauge.name, gauge.owner): gauge.value for gauge in self.numbers}[name, owner]

    def board(self, name: str, owner: int | None = None) -> BoardView:
        return {(board.name, board.owner): board for board in self.boards}[name, owner]

    @property
    def text(self) -> str:
        lines = ["The game is over." if self.active is None else f"Seat {self.active + 1} is to move."]
        parts: list[Zone | Gauge] = [*self.numbers, *self.zones]
        for owner in sorted({part.owner for part in parts}, key=lambda owner: -1 if owner is None else owner):
            lines.append("Table" if owner is None else f"Seat {owner + 1}" + " (you)" * (owner == self.seat))
            lines += [f"  {part.name}: {part}" for part in parts if part.owner == owner]
        faces = [face for zone in self.zones for face in zone.cards]
        for board in self.boards:
            title = title_of(board)
            lines += [capitalised(title), *(f"  {line}" for line in board_lines(board))]
            lines += [f"    {line}" for line in printed_lines(board)]
            faces += [piece.face for spot in (*board.cells, *board.links) for piece in spot.pieces if piece.face]
        texts = {face.name: face.text for face in faces if face.text}
        return "\n".join(lines + ["Cards"] * bool(texts) + [f"  {name}: {text}" for name, text in texts.items()])

    def __repr__(self) -> str:
        return self.text


def view_at(moment: Moment, seat: int) -> View:
    if ("view", seat) not in moment.memo:
        scene, active = _scene(moment, seat), int(moment.state.active) if moment.play.running else None
        moment.memo["view", seat] = View(seat, active, tuple(scene.zones), tuple(scene.numbers), tuple(scene.boards))
    return moment.memo["view", seat]


def true_scene(moment: Moment, state: Any, seat: int) -> Scene:
    """Returns the game's own scene of a state, in the form of a view. Nothing checks it for secrets."""
    assert moment.game.scene
    scene = _common([moment.game.scene(state, moment.match.rules, moment.match.ruleset, seat)])
    return Scene(tuple(scene.zones), tuple(scene.numbers), tuple(scene.boards))


def _scene(moment: Moment, seat: int) -> Scene:
    game, match = moment.game, moment.match
    if game.scene:
        worlds = moment.worlds(seat, _WORLDS_FOR_A_SCENE if conceals(game) else 1)
        return _common([game.scene(world, match.rules, match.ruleset, seat) for world in worlds])
    scene = scene_of_fields(game, moment.worlds(seat, _WORLDS_FOR_FIELDS if conceals(game) else 1), match.rules, seat)
    # Where anything is hidden, characters may be too.
    characters = [
        Gauge("character", match.cast.names[character], owner)
        for owner, character in enumerate(moment.play.seating.character[: len(match.players)].tolist())
        if character != NO_CHARACTER and not conceals(game)
    ]
    places = {(gauge.name, gauge.owner) for gauge in characters}
    return Scene(scene.zones, [*characters, *(g for g in scene.numbers if (g.name, g.owner) not in places)])


def _common(scenes: Sequence[Scene]) -> Scene:
    """What all the scenes show, in plain Python numbers."""
    zones, numbers = [], []
    for zone in scenes[0].zones:
        if versions := _in_each([scene.zones for scene in scenes], zone):
            known = zone.cards if agreed(Counter(version.cards) for version in versions) is not None else ()
            unseen = int(zone.unseen) + len(zone.cards) - len(known)
            zones.append(Zone(zone.name, tuple(known), unseen, plain_seat(zone.owner)))
    for gauge in scenes[0].numbers:
        if versions := _in_each([scene.numbers for scene in scenes], gauge):
            value = agreed(version.value for version in versions)
            value = UNKNOWN if value is None else value.item() if hasattr(value, "item") else value
            numbers.append(replace(gauge, value=value, owner=plain_seat(gauge.owner)))
    return Scene(zones, numbers, common_boards(scenes))


def _in_each(lists: Sequence[Sequence[Any]], part: Zone | Gauge) -> list[Any]:
    found = [next((p for p in parts if (p.name, p.owner) == (part.name, part.owner)), None) for parts in lists]
    return [] if None in found else found
