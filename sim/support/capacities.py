"""How many rows and cards the records of a user's game have room for.

Compiled code needs records of a fixed size, and a small state is quick to copy. So a table's class that does not set
`max_rows` or `max_cards` is given them as its file loads. To give it more room, the file is loaded again.
"""

from collections.abc import Mapping

from sim.support.errors import PlayError

Capacities = Mapping[str, int]
"""By a key such as `orchard.Card.max_rows`: the module, the table's class and the size."""
ROWS = "max_rows"
CARDS = "max_cards"
LEAST = {ROWS: 16, CARDS: 32}
"""The room that a table starts with. It grows by doubling, so that an edited sheet seldom compiles anything."""
MOST = {ROWS: 1024, CARDS: 4096}
"""A card's row has ten bits, and a state with more cards is too slow to copy for any learned player."""


class Outgrown(PlayError):
    """A game needs more room than its records have. Whoever catches it loads the game larger, and starts again.

    `needed` is empty where cards came into a game during play, since nobody knows how many more will follow.
    """

    def __init__(self, message: str = "", needed: Capacities | None = None) -> None:
        super().__init__(message)
        self.needed = needed or {}


def key_of(row: type, size: str) -> str:
    """Returns the key of one size of a table's class. It leaves out the package, which is new with each loading."""
    return f"{row.__module__.partition('.')[2]}.{row.__qualname__}.{size}"


def size_in(key: str) -> str:
    """Returns ROWS or CARDS."""
    return key.rpartition(".")[2]


def room_for(count: int, size: str) -> int:
    """Returns the room for so many rows or cards, with some to spare for the copies that a study adds."""
    room = LEAST[size]
    while room <= count + count // 8 and room < MOST[size]:
        room *= 2
    return room
