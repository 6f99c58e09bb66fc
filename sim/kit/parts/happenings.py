"""What the components `announce` of themselves, so that a replay can tell a move's results in order."""

from enum import IntEnum

from sim.language.kernels import Event


class Happening(IntEnum):
    """The first item of a component's announcement. The comments name the further items."""

    CARRYING = 0  # the source, the card's place in it, and the target
    ADDING = 1  # the card, the pile, and the number of copies
    SWAPPED = 2  # the two piles
    ROLLING = 3
    TURN = 4  # a seat's turn begins


def begins_turn(event: Event) -> bool:
    """Returns whether an announcement says that a seat's turn begins."""
    return bool(event) and event[0] is Happening.TURN
