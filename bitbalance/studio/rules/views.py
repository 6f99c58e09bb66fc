"""What the page is told of the rules."""

from typing import NotRequired, TypedDict


class HeadingView(TypedDict):
    """A column or a setting, and what it may hold."""

    name: str
    about: str
    allowed: str
    kind: str
    choices: list[str]
    """All that a cell may hold, or nothing if it is typed."""
    names: NotRequired[list[str]]
    """Only for a list of another table's rows: those that it may hold."""


class CellView(TypedDict):
    """One value in the grid."""

    text: str
    source: str
    understood: str
    """An ability in the standard words, as it will be played."""
    was: NotRequired[str]
    """The unedited text of an edited cell."""
    error: NotRequired[str]


class RowView(TypedDict):
    """A row of a table, or one setting."""

    id: str
    """The row's name in the base, which stays the same when it is renamed."""
    name: str
    cells: list[CellView]
    fate: NotRequired[str | None]
    """Only in a table: `added`, `removed` or None."""
    heading: NotRequired[HeadingView]
    """Only for a setting."""


class SheetView(TypedDict):
    """A table, or the list of settings, which has neither keys nor headings."""

    name: str
    about: str
    rows: list[RowView]
    keys: NotRequired[int]
    """How many of the first columns name a row."""
    headings: NotRequired[list[HeadingView]]


class ChangeView(TypedDict):
    """One line in the list of changes: the cell to revert, and the change in words."""

    table: str
    row: str
    column: str
    what: str
    how: str
    also: str
    """What has followed from it in other rows, or nothing."""


class ErrorView(TypedDict):
    """One line in the list of errors, with as much of its place as is known."""

    table: str | None
    row: str | None
    column: str | None
    where: str
    message: str


class FileView(TypedDict):
    """A rule file in use. An upload is a copy, so it is not followed as the designer saves it."""

    name: str
    is_followed: bool


class EditorView(TypedDict):
    """The Rules screen without the win rates. The keys up to `caveats` are those of `RuleView`."""

    title: str
    about: str
    player_counts: list[int]
    players: int
    characters: list[str]
    vocabulary: list[list[str]]
    notice: list[str]
    caveats: list[str]
    digest: str | None
    """Identifies the edited rules. None while they cannot be played."""
    strategies: list[str]
    strategy: str
    sheets: list[SheetView]
    changes: list[ChangeView]
    errors: list[ErrorView]
    broken: list[str]
    """What is wrong with the files."""
    overruled: list[str]
    files: list[FileView]
    can_undo: bool
    can_redo: bool
