"""The course of a kit game: how it starts, which moves it offers and how it makes them, with or without flows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sim.interface.game import Game
from sim.kit.derived import spending
from sim.kit.flow import entries, redealing
from sim.kit.flow.building import Flows
from sim.kit.flow.wording import Wording
from sim.kit.layout import Layout
from sim.kit.making import apply_of
from sim.kit.moves import Kind, Moves
from sim.kit.offers import Offers, offer_nothing


@dataclass(frozen=True)
class Course:
    moves: Moves
    setup: Any
    apply: Any
    apply_and_list: Any
    wording: Wording
    redeal_frames: Any
    """The kernel that deals again what waiting flows hold, or None."""
    secret_fields: list[str]
    """The fields that it may change."""
    reseal: Any
    """The kernel that draws the other seats' sealed moves again, or None."""
    rewritten: list[Any]
    """The flows, as they are played."""
    move_spends: Any
    flow_of: Callable[[Any], Any]
    """Gives one of the game's kernels as it is played if it may ask for a choice, and otherwise None."""


def course_of(
    layout: Layout,
    declared: Sequence[Kind],
    use: Any,
    setup: Any,
    legal: Any,
    flow: Any,
    *,
    max_moves: int,
    max_depth: int,
) -> Course:
    """Returns the course of a game that has either `flow`, or `setup` and `legal`. `use` carries out an ability."""
    if not isinstance(max_depth, int) or not 2 <= max_depth <= 1000:
        raise TypeError("max_depth must be a whole number from 2 to 1000")
    legal, apply = legal or offer_nothing, apply_of(declared)
    outermost = entries.whole_game(flow, setup) if flow else entries.one_step(setup, apply)
    flows = Flows(layout, [outermost, use], use, declared, max_depth)
    layout.state._use = entries.use_without_asking(flows, use)
    ways_in = entries.Entries(setup, legal, apply)
    if rewritten := flows.kernel_of(outermost):
        ways_in = entries.entries_of(rewritten, legal, max_moves)

    last_resort, wording = entries.last_resort_of(flows), Wording(flows)
    spent_tables = spending.spent_tables(flows.program)
    kinds = [*declared, *flows.choices.kinds.values()]
    moves = Moves(kinds, layout, Offers(ways_in.legal, last_resort, max_moves, len(kinds)), wording.label, spent_tables)
    reseal = moves.reseal(entries.sealed_offers(flows, legal, max_moves)) if moves.sealed else None
    move_spends = spending.move_spends_of(layout, moves, ways_in.apply) if spent_tables else Game.move_spends
    kernels = [flows.kernel_of(function.source) for function in flows.flows]
    return Course(
        moves,
        ways_in.setup,
        ways_in.apply,
        ways_in.apply_and_list,
        wording,
        *redealing.redeal_of(flows),
        reseal,
        kernels,
        move_spends,
        flows.kernel_of,
    )
