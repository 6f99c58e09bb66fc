"""What the page is told of a game.

It gets what one seat may see, and the labels of that seat's moves. It never gets a move's number, nor the deal's
number while the game goes on, since those could reveal hidden cards.
"""

from dataclasses import asdict, replace
from typing import NotRequired, TypedDict

from bitbalance.studio.play.moves import MoveView, sides_in_sight, tile_picture
from experiments.interactive.draft import CharacterDraft
from experiments.interactive.live import GameInProgress
from experiments.studies.impact.lookup import rows_named
from reports.boards.picture import draw_board
from sim.interface.faces import row_in_words
from sim.interface.scene import BoardView, Face
from sim.play.board_text import printed_lines
from sim.rules.ruleset import RuleSet


class BoardPicture(TypedDict):
    """A board as the seat sees it. The widths are in pixels."""

    name: str
    owner: int | None
    svg: str
    width: int
    least_width: int
    printed: list[str]
    """The text on its cells, and where its links lead."""


class SettingView(TypedDict):
    """A setting, with the value that this game is played with."""

    name: str
    value: str
    about: str


class ReplayPosition(TypedDict):
    """How many moves of a stored game have been made, and how many it has."""

    at: int
    end: int


class GameView(TypedDict):
    """One position of a game, as one seat sees it."""

    turn: int
    """Identifies this position. The page sends it back with a move, so that a stale click is refused."""
    players: int
    how_to_play: list[str]
    """The game's own summary of its rules, in paragraphs."""
    settings: list[SettingView]
    view: dict[str, object]
    """The fields of `GameInProgress.view`, less its boards."""
    boards: list[BoardPicture]
    tiles: dict[str, str]
    """The SVG of each tile that lies in a zone, by its name."""
    log: list[str]
    moves: list[MoveView]
    result: dict[str, object] | None
    """The fields of `GameInProgress.result`, once the game is over."""
    can_undo: bool
    stored: ReplayPosition | None

    # Only in a game against bots.
    prompt: NotRequired[str]
    """The question that the user is asked."""
    opponent: NotRequired[str]
    deal: NotRequired[int]
    """The deal's number, once the game is over."""
    digest: NotRequired[str]
    rules: NotRequired[list[str]]
    hint: NotRequired[list[float] | None]
    """How far each move falls short of the best, in the learned player's opinion."""

    # Only in a stored game.
    title: NotRequired[str]
    first: NotRequired[int]
    """The earliest position that can be shown, as a count of moves."""
    warning: NotRequired[str]


class DraftView(TypedDict):
    """The pick of characters, when it is the user's turn. Each character has the fields of a `Face`."""

    turn: int
    taken: list[dict[str, object]]
    offer: list[dict[str, object]]


class TaskProgress(TypedDict):
    """How far a long task has come, such as the training of a bot."""

    share: float | None
    how_far: str


class PlayView(TypedDict):
    """The Play screen."""

    game: GameView | None
    draft: NotRequired[DraftView]
    last_deal: NotRequired[int]
    """The number of the deal that the user has left last."""
    doing: NotRequired[str | bool]
    """What the background task is doing, or False once it has ended."""
    progress: NotRequired[TaskProgress | None]
    problems: NotRequired[list[str]]
    has_old_code: NotRequired[bool]
    """Whether the game's code has been saved since this game began."""


def seat_view(game: GameInProgress, seat: int, turn: int) -> GameView:
    """Returns a position as a seat sees it, with nothing to do yet."""
    result, view = game.result, game.view(seat)
    sides = sides_in_sight(view)
    faces = (face for zone in view.zones for face in zone.cards)
    return GameView(
        turn=turn,
        players=game.players,
        how_to_play=list(game.plan.game.how_to_play),
        settings=_settings_of_play(game.plan.ruleset),
        view=asdict(replace(view, boards=())),
        boards=[_board_picture(board, sides) for board in view.boards],
        tiles={face.name: tile_picture(face.sides, view) for face in faces if face.sides},
        log=game.log(seat),
        moves=[],
        result=asdict(result) if result else None,
        can_undo=False,
        stored=None,
    )


def draft_view(game: GameInProgress, draft: CharacterDraft, turn: int) -> DraftView:
    """Returns a draft of this game's characters. The earlier picks are named only if the game shows characters."""
    rows = rows_named(game.plan, [*draft.offer, *draft.taken.values()])

    def card(name: str, note: str = "") -> dict[str, object]:
        return asdict(Face(name, row_in_words(game.plan.ruleset, *rows[name]) if name in rows else "", note))

    in_sight = game.view(draft.seat).text
    is_open = all(character in in_sight for character in game.position().characters)
    taken = [card(name, f"Seat {seat + 1}") for seat, name in draft.taken.items() if is_open]
    return DraftView(turn=turn, taken=taken, offer=[card(name) for name in draft.offer])


def _settings_of_play(ruleset: RuleSet) -> list[SettingView]:
    """Returns the settings, less those of the draft of characters and the handicaps that are not in use."""
    return [
        SettingView(name=name, value=setting.column.show(ruleset[name]), about=setting.column.about)
        for name, setting in ruleset.declared_settings.items()
        if not (setting.before_play or (setting.is_handicap and ruleset[name] == setting.value))
    ]


def _board_picture(board: BoardView, sides: set[str]) -> BoardPicture:
    picture = draw_board(board, other_sides=sides)
    return BoardPicture(
        name=board.name,
        owner=board.owner,
        svg=picture.svg,
        width=picture.width,
        least_width=picture.least_width,
        printed=list(printed_lines(board)),
    )
