"""What a user's own game or strategy imports."""

import functools
from types import ModuleType

from sim.catalog import game_module
from sim.interface.builds import Budget, Builds, Count, Share, builds_in
from sim.interface.drafting import with_draft
from sim.interface.game import (
    NO_CARD,
    Card,
    Cast,
    Game,
    GameRow,
    GameRules,
    GameState,
    Knob,
    PlayerRow,
    Step,
    Trait,
    measure,
)
from sim.interface.scene import BoardView, CellView, Face, Gauge, LinkView, PieceView, Scene, Seen, Spot, Zone
from sim.interface.strategy import Params, Strategy, param
from sim.kit.abilities import counter, effect
from sim.kit.assembly import kit_game
from sim.kit.boards.board import UNREACHABLE, Board, Ties
from sim.kit.boards.declaring import Cell, growing_grid, hex_grid, map_of, square_grid, track_of
from sim.kit.boards.grids import Direction
from sim.kit.boards.spots import ANYONE, NO_CELL, NOBODY
from sim.kit.flow.entries import flow
from sim.kit.lists import Lists
from sim.kit.moves import move
from sim.kit.parts.pieces import Dice, Spaces, Track, limits
from sim.kit.parts.piles import Bag, Deck, Hand, Pile, SeenBy
from sim.kit.parts.state import KitState, Seat, SeatNumber, Seats
from sim.kit.rows import Row, Rows, column, rule
from sim.language.kernels import announce, bit_count, bits, clear_record, copy_record, kernel, lowest_bit, tell_all
from sim.language.records import Array, Int8, Int16, Int64, Record
from sim.language.streams import Stream, below, shuffle, sort, uniform
from sim.rules.columns import Choice, Flag, Number, Reference, References, Text, Whole, Wholes
from sim.rules.ruleset import Problem, RuleSet
from sim.rules.schema import Table, read_settings, setting
from sim.rules.steps import Ability

__all__ = [
    # docs/kit.md
    "kit_game", "KitState", "Seat", "Seats", "SeatNumber", "Row", "Rows", "column", "rule", "Ability", "NO_CARD",
    "Deck", "Pile", "Hand", "Bag", "SeenBy", "Dice", "Track", "limits", "Spaces", "move", "effect", "counter",
    # docs/boards.md
    "Board", "square_grid", "hex_grid", "growing_grid", "track_of", "map_of", "Cell", "Direction", "Ties", "NO_CELL",
    "NOBODY", "ANYONE", "UNREACHABLE",
    # docs/flow.md
    "flow",
    # docs/choices.md
    "with_draft", "Builds", "Share", "Count", "Budget", "Lists", "builds_in",
    # docs/reference.md
    "Game", "setting", "read_settings", "Table", "Text", "Whole", "Number", "Wholes", "Flag", "Choice", "Reference",
    "References", "RuleSet", "Problem", "Cast", "Card", "Trait", "Knob", "GameRow", "PlayerRow", "measure", "Step",
    "Scene", "Zone", "Face", "Gauge", "Strategy", "Params", "param", "game_kit", "kernel", "Record", "GameState",
    "GameRules", "Array", "Int8", "Int16", "Int64", "Stream", "copy_record", "clear_record", "below", "uniform",
    "shuffle", "sort", "bits", "lowest_bit", "bit_count", "announce", "tell_all", "Seen",
    "BoardView", "CellView", "LinkView", "PieceView", "Spot",
]  # fmt: skip


@functools.cache
def game_kit(game: str) -> ModuleType:
    """A built-in game's `State`, `Rules`, enums and kernels, for writing a strategy."""
    module = game_module(game)
    kit = ModuleType(f"bitbalance.kit.{game}")
    public = [name for name, value in vars(module).items() if name[0] != "_" and not isinstance(value, ModuleType)]
    names = getattr(module, "__all__", public)
    vars(kit).update({name: getattr(module, name) for name in names})
    return kit
