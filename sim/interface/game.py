"""The game interface: all that the engine and the studies know about a game."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from sim.interface.builds import Builds, builds_in
from sim.interface.scene import Scene, Seen, Spot
from sim.language.kernels import Event, kernel
from sim.language.records import Array, Int8, Int16, Int64, Record
from sim.language.streams import Stream
from sim.rules.ruleset import Problem, RuleSet
from sim.rules.schema import Setting, Table

# The play loop is compiled with arrays of fixed sizes, so every game must keep within these.
MAX_PLAYERS = 12  # Seats at one table.
MAX_CHARACTERS = 64  # Characters, factions or decks to choose from.
MAX_KINDS = 48  # Kinds of move.
MAX_CARDS = 1024  # Different cards whose use is counted.
NO_CHARACTER = NO_CARD = -1
PICK_ORDERS = ("turn", "reverse", "random")


class GameState(Record):
    active: Int8  # the seat that decides next, from 0, whether or not it is that seat's turn
    over: bool


class GameRules(Record):
    players: Int8
    _has_handicaps: bool
    _handicaps: Annotated[Array, "i2", (MAX_PLAYERS + MAX_CHARACTERS,)]  # points for each seat, then each character


@kernel
def left_of(rules: GameRules, seat: int) -> int:
    """Returns the next seat clockwise."""
    return seat + 1 if seat + 1 < rules.players else 0


@dataclass(frozen=True)
class Measure:
    """What a recorded field means. An array field is a path, with one column for each round."""

    about: str
    points: bool = False
    """One of the categories that add up to the score."""
    labels: Callable[[RuleSet], Sequence[str]] | None = None
    """The field is a position in this list, or -1 for none."""
    offers: bool = False
    """The field is a bit mask of the characters that a draft offered the player."""


def measure(
    about: str,
    *,
    points: bool = False,
    labels: Callable[[RuleSet], Sequence[str]] | None = None,
    offers: bool = False,
) -> Any:
    return Measure(about, points, labels, offers)


class Outcome(IntEnum):
    WIN = 0
    TIE = 1
    CAPPED = 2
    LOSS = 3  # only where the players win or lose together


class GameRow(Record):
    """One stored row for each game. `finish` sets `capped` and the game's own measures."""

    decisions: int
    outcome: Int8
    capped: bool


class PlayerRow(Record):
    """One stored row for each player. `finish` sets `score`, `wins`, `out` and the game's own measures."""

    win: float
    score: float  # stored and shown as a whole number where it is one
    pick_offer: Int64  # where the cast is picked: a bit mask of the characters that the player had to choose from
    character: Int16  # filled in before `finish`; a game with a draft overwrites it
    pick_position: Int8
    strategy: Int8
    own_side: Int8  # the team, or the seat where there are none
    wins: bool  # several winners tie, and none is a tie of all who are not out
    out: bool  # eliminated, so without a share of a capped game

    def __init__(self) -> None:
        super().__init__()
        self.score = 0  # not 0.0, so that a sum of whole points stays whole in Python


@dataclass(frozen=True)
class Cast:
    """The characters. They are dealt or picked from `pool`, without repeats until it runs out."""

    names: Sequence[str] = ()
    pool: Sequence[int] = ()
    """Empty where the game hands out characters itself, or has none; `setup` then gets NO_CHARACTER."""
    guessed: Collection[str] = ()
    """Those whose own rule is still a guess."""
    order: str | None = None
    """One of PICK_ORDERS if the players pick; None deals."""
    offered: int = 0
    """A player picks among this many, drawn from those left; 0 offers them all."""
    drafted: Sequence[int] = ()
    """In place of `pool`, those that a draft within the game offers. A seat that `setup` gets one for must keep it."""

    def __post_init__(self) -> None:
        if self.order not in (None, *PICK_ORDERS) or not 0 <= self.offered <= MAX_CHARACTERS:
            raise TypeError(f"Cast: order is one of {', '.join(PICK_ORDERS)}, and offered 0 to {MAX_CHARACTERS}")

    @property
    def is_picked(self) -> bool:
        """Returns whether the engine has the players pick their characters, before play."""
        return bool(self.order and self.pool)

    def dealt(self) -> "Cast":
        """Returns the same characters with no choice."""
        return Cast(self.names, self.pool or self.drafted, self.guessed)


@dataclass(frozen=True)
class Card:
    """Something that a move can use. `blank` holds the changes that leave it in play with no effect."""

    name: str
    blank: Mapping[str, Any] = field(default_factory=dict)
    is_place: bool = False
    """Whether it is a cell or a link of a board, which is meant to be worth more beside its neighbours."""


@dataclass(frozen=True)
class Trait:
    """Something that a player has without choosing it: those whose `column` holds `label` have it."""

    name: str
    label: str
    blank: Mapping[str, Any]
    column: str = "character"


@dataclass(frozen=True)
class Knob:
    """A whole number that a patch may move from `low` to `high`, and the character it belongs to, if any."""

    key: str
    low: int
    high: int
    character: str | None = None


@dataclass(frozen=True)
class Step:
    """One move, or the set-up (`move` is None), for the narrator."""

    before: Any
    after: Any
    move: int | None
    events: Sequence[Event]
    rules: Any
    ruleset: RuleSet
    names: Sequence[str]


@kernel
def _nothing_hidden(state: Any, rules: Any, seat: int, stream: Stream) -> None:
    """Redeals nothing. The engine has already reseeded the streams."""


@kernel
def _nothing_to_spare(state: Any) -> None:
    """Does nothing. Most games keep nothing just for their redeal."""


@kernel
def _level_standing(state: Any, rules: Any, seat: int) -> float:
    return 0.0


@kernel
def _one_kind(state: Any, rules: Any, move: int) -> int:
    return 0


@kernel
def _no_card(state: Any, rules: Any, move: int) -> int:
    return NO_CARD


@kernel
def _spends_nothing(state: Any, rules: Any, move: int, spent: Any) -> None:
    """Most moves use only the card that `move_card` names."""


@kernel
def _each_alone(state: Any, rules: Any, seat: int) -> int:
    return seat


def _none(*_: Any) -> tuple[()]:
    return ()


def _no_cast(ruleset: RuleSet, players: int) -> Cast:
    return Cast()


def _cast_of(builds: Callable[[RuleSet], Builds], ruleset: RuleSet, players: int) -> Cast:
    names = list(builds_in(ruleset, builds(ruleset).table))
    return Cast(names, range(len(names)))


@dataclass(frozen=True, kw_only=True, eq=False)
class Game:
    """`docs/game-interface.md` explains each member."""

    name: str
    title: str
    about: str
    how_to_play: Sequence[str] = ()
    players: range
    default_players: int
    why_not_players: Mapping[int, str] = field(default_factory=dict)

    settings: Sequence[Setting] = ()
    tables: Sequence[Table] = ()
    data: Path | None = None
    problems: Callable[[RuleSet, int], Iterable[Problem]] = _none
    unused: Callable[[RuleSet, int], Iterable[str]] = _none
    build_rules: Callable[[RuleSet, int], Any] | None = None
    room_for: Callable[[RuleSet], Mapping[str, int]] | None = None
    """Only the kit gives it: the sizes that its records need for a rule set. See `sim.support.capacities`."""

    state: type[GameState]
    rules: type[GameRules]
    game_row: type[GameRow] = GameRow
    player_row: type[PlayerRow] = PlayerRow
    max_moves: int
    max_decisions: int = 100_000
    lowest_wins: bool = False
    cooperative: bool = False
    score_only: bool = False
    teams: Sequence[str] | int = ()

    setup: Callable[[Any, Any, Any], None]
    legal: Callable[[Any, Any, Any], int]
    apply: Callable[[Any, Any, int], None]
    apply_and_list: Callable[[Any, Any, int, Any], int] | None = None
    """Only the kit gives it. It does the work of `apply` and then of `legal`, or only of `apply` and returns 0."""
    finish: Callable[[Any, Any, Any, Any], None]
    redeal: Callable[[Any, Any, int, Stream], None] = _nothing_hidden
    forgo_redeal: Callable[[Any], None] = _nothing_to_spare
    standing: Callable[[Any, Any, int], float] = _level_standing
    move_kind: Callable[[Any, Any, int], int] = _one_kind
    move_card: Callable[[Any, Any, int], int] = _no_card
    move_spends: Callable[[Any, Any, int, Any], None] = _spends_nothing
    team_of: Callable[[Any, Any, int], int] = _each_alone
    stand_ins: Callable[[RuleSet], Iterable[tuple[Any, Any]]] = _none

    kinds: Sequence[str] = ("move",)
    moves: Mapping[str, Any] = field(default_factory=dict)
    cast: Callable[[RuleSet, int], Cast] = _no_cast
    builds: Callable[[RuleSet], Builds] | None = None
    cards: Callable[[RuleSet], Sequence[Card]] = _none
    traits: Callable[[RuleSet], Sequence[Trait]] = _none
    knobs: Callable[[RuleSet], Sequence[Knob]] = _none
    search: Mapping[str, float] = field(default_factory=dict)

    label: Callable[[Any, Any, RuleSet, int], str] | None = None
    prompt: Callable[[Any, Any, RuleSet], str] | None = None
    explain: Callable[[Any, Any, RuleSet, int], str] | None = None
    begins_turn: Callable[[Event], bool] | None = None
    scene: Callable[[Any, Any, RuleSet, int], Scene] | None = None
    move_spots: Callable[[Any, Any, RuleSet, int], Sequence[Spot]] = _none
    narrate: Callable[[Step], Iterable[str]] | None = None
    witness: Callable[[Step, int], Seen] | None = None
    audit: Callable[[Any, Any], Iterable[str]] = _none
    hidden: Sequence[str] = ()
    hidden_at_times: Sequence[str] = ()
    view: Callable[[Any, Any, int], Any] | None = None

    def __post_init__(self) -> None:
        if self.builds is not None and not callable(self.builds):
            raise TypeError("builds is a function of the rule set, as in builds=lambda ruleset: Builds(...)")
        if self.builds and self.cast is _no_cast:
            object.__setattr__(self, "cast", partial(_cast_of, self.builds))

    @property
    def team_names(self) -> list[str]:
        return [f"Team {n + 1}" for n in range(self.teams)] if isinstance(self.teams, int) else list(self.teams)

    def is_cooperative(self, players: int) -> bool:
        """Returns whether the players win or lose together, as a lone player does."""
        return self.cooperative or players == 1

    def is_for_score(self, players: int) -> bool:
        """Returns whether there is neither an opponent nor a goal, so that the score is the only result."""
        return self.score_only and self.is_cooperative(players)

    @property
    def score_sign(self) -> int:
        """Returns 1, or -1 if the lowest score wins, so that a score times it is the higher the better."""
        return -1 if self.lowest_wins else 1
