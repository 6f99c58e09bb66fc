"""Carries out the designer's actions on the rules, and reloads the rules whenever one of their files is saved."""

import contextlib
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import pydantic

import bitbalance
from bitbalance.studio.errors import error_messages
from bitbalance.studio.rules import files
from bitbalance.studio.rules.change_file import ChangeFile
from bitbalance.studio.rules.draft import Draft
from bitbalance.studio.rules.edited_rules import EditedRules
from bitbalance.studio.rules.edits import NEW_ROW, WHOLE_ROW, Edit, Edits
from bitbalance.studio.rules.faults import without_folders
from bitbalance.studio.rules.files import FileStamps
from bitbalance.studio.rules.new_rows import drafts_of_row, unused_row_id
from bitbalance.studio.rules.references import carried_through, followers, without_row
from bitbalance.studio.rules.uploads import Uploads, original_of
from bitbalance.studio.rules.views import EditorView, FileView
from bitbalance.studio.saved import SavedFile
from bitbalance.studio.work.options import ChangeEntries
from experiments.interactive.rule_view import RuleView
from sim.rules.columns import MAX_TEXT
from sim.rules.ruleset import Fault, RuleError
from sim.support.errors import InputError, pick, quote
from sim.support.files import stamp_of
from strategies.learned.choice import LEARNED, NOVICE

_MAX_CELLS_AT_ONCE = 5000
"""Bounds the work of one paste."""


class Editor:
    """Edits one game's rules. Every action is saved at once, so it outlives a crash and another studio sees it."""

    def __init__(self, source: str, state_folder: Path) -> None:
        self.source = source
        self.uploads = Uploads(state_folder / "uploads")
        self._lock = threading.RLock()
        self._saved = SavedFile(state_folder / "rules.json", Draft)

        # The base, and the stamps and number of players for which it was last loaded.
        self._base = bitbalance.view_rules(source)
        self._own: RuleView | None = None
        self._strategies: list[str] = []
        self._file_errors: list[str] = []
        self._file_faults: list[Fault] = []
        self._base_loaded_for: tuple[FileStamps, int | None] | None = None

        # The edited rules, and the stamps of the draft and the files that they were loaded from.
        self._rules: EditedRules | None = None
        self._rules_loaded_for: tuple[tuple[int, ...], FileStamps] | None = None

    @property
    def rules(self) -> EditedRules:
        """Returns the rules, up to date with every file and with another studio's edits."""
        with self._lock:
            if self._rules and self._rules_loaded_for == (stamp_of(self._saved.path), self._stamps(self._rules.draft)):
                return self._rules
            with self._saved.changing() as draft:
                # Taken before loading, so that a save during the load is noticed next time.
                stamps = self._stamps(draft)
                self._refresh_base(draft)
                rules = self._apply_edits(draft)
            self._rules = rules
            self._rules_loaded_for = (self._saved.stamp, stamps)
            return rules

    def view(self) -> EditorView:
        """Returns the grid and all that surrounds it."""
        rules = self.rules
        loaded = rules.edited or rules.base
        draft = rules.draft
        return EditorView(
            title=loaded.title,
            about=loaded.about,
            player_counts=loaded.player_counts,
            players=loaded.players,
            characters=loaded.characters,
            vocabulary=loaded.vocabulary,
            notice=[rules.plainly(line) for line in loaded.notice],
            caveats=[rules.plainly(line) for line in loaded.caveats],
            digest=rules.edited.digest if rules.edited else None,
            strategies=rules.strategies,
            strategy=rules.strategy,
            sheets=rules.sheets,
            changes=rules.changes,
            errors=list(rules.grid.errors()),
            broken=[rules.plainly(message) for message in rules.file_errors],
            overruled=[
                f"{rules.edits.title(table, row)} · {column}: {text or 'empty'}"
                for table, row, column, text in draft.overruled
            ],
            files=[FileView(name=path.name, is_followed=not self.uploads.holds(path)) for path in draft.files],
            can_undo=bool(draft.earlier),
            can_redo=bool(draft.undone),
        )

    # Actions on the grid

    def edit(self, cells: Annotated[list[Edit], pydantic.Field(max_length=_MAX_CELLS_AT_ONCE)]) -> None:
        """Types texts into cells, as one step. A text that the rules refuse is kept, and marked at its cell."""
        with self._changing() as draft:
            edits = Edits.of(self._base, draft.edits)
            for table, row, column, text in cells:
                if column == WHOLE_ROW or not edits.has_cell(table, row, column):
                    raise InputError(f"The rules have no cell {quote(f'{table}.{row}.{column}')} now.")
                if len(text) > MAX_TEXT:
                    raise InputError(f"Found {len(text):,} characters in one cell; allowed: at most {MAX_TEXT}.")
            self._carry_through(draft, edits.then(cells))

    def add_row(self, table: str, like: str | None = None) -> str:
        """Adds a copy of a row, by default the last, under a free name, and returns its id."""
        with self._changing() as draft:
            edits = Edits.of(self._base, draft.edits)
            table = pick(table, self._base.tables, "table")
            new_row = unused_row_id(edits, table)
            if like not in edits.rows(table):
                # In an empty table, copying the new row itself gives empty cells.
                like = (edits.kept_rows(table) or [new_row])[-1]
            drafts = [edits.then(cells) for cells in drafts_of_row(edits, table, new_row, like)]
            faults_before = len(self._load_edits(draft, edits)[1])
            accepted = (one for one in drafts if len(self._load_edits(draft, one)[1]) <= faults_before)
            draft.replace_edits(next(accepted, drafts[0]))
            return new_row

    def remove_row(self, table: str, row: str) -> None:
        """Strikes out a row of the base, or takes an added row away altogether. Either goes from all that names it."""
        with self._changing() as draft:
            edits = Edits.of(self._base, draft.edits)
            if table in self._base.tables and row in edits.rows(table):
                self._carry_through(draft, without_row(edits, table, row))

    def revert(self, table: str, row: str, column: str) -> None:
        """Takes back the edit of one cell, with what followed from it. An added row goes with all its cells."""
        with self._changing() as draft:
            edits = Edits.of(self._base, draft.edits)
            if row.startswith(NEW_ROW):
                reverted = [edit for edit in edits if (edit.table, edit.row) == (table, row)]
            else:
                reverted = [edit for edit in edits if edit.cell == (table, row, column)]
            reverted += [follower for edit in reverted if edit.removes_row for follower in followers(edits, edit)]
            self._carry_through(draft, Edits.of(self._base, [edit for edit in edits if edit not in reverted]))

    def revert_all(self) -> None:
        with self._changing() as draft:
            draft.replace_edits([])

    def undo(self) -> None:
        with self._changing() as draft:
            draft.undo()

    def redo(self) -> None:
        with self._changing() as draft:
            draft.redo()

    def choose(self, players: int | None = None, strategy: str | None = None) -> None:
        """Sets the number of players or the strategy for the win rates."""
        with self._changing() as draft:
            if strategy is not None:
                draft.strategy = pick(strategy, self._strategies, "strategy")
            if players is not None:
                # Raises InputError if the rules do not allow this number.
                bitbalance.view_rules(self.source, players=players, rules=draft.files)
                draft.players = players

    # Actions on the files

    def nearby_files(self) -> list[str]:
        """Returns the names that `follow` accepts."""
        return list(files.nearby())

    def follow(self, name: str) -> None:
        """Uses a file of the current folder, and from now on reloads it whenever it is saved."""
        nearby = files.nearby()
        self._add_file(nearby[pick(name, nearby, "file")])

    def take_upload(self, path: Path) -> None:
        """Uses an uploaded file, or its original if that lies in the current folder."""
        original = original_of(path)
        self._add_file(original)
        if original != path:
            self.uploads.discard(path)

    def drop_file(self, name: str) -> None:
        """Stops using a file."""
        with self._lock:
            self.use_files([path for path in self.rules.draft.files if path.name != name])

    def use_files(self, paths: Sequence[Path]) -> None:
        """Makes these the files in use, and removes the uploads that are no longer among them."""
        with self._changing() as draft:
            dropped = set(draft.files) - set(paths)
            draft.files = [path.absolute() for path in paths]
        for path in dropped:
            self.uploads.discard(path)

    def _add_file(self, path: Path) -> None:
        """Uses a file if it loads. A workbook replaces all files so far, and any other file replaces its namesake."""
        with self._lock:
            draft = self.rules.draft
            if files.is_workbook(path):
                paths = [path]
            else:
                paths = [*(old for old in draft.files if old.name != path.name), path]
            try:
                # Refused, before anything is saved, if the files do not load together.
                self._load(draft.model_copy(update={"files": paths}))
            except InputError as error:
                raise RuleError(without_folders(message, paths) for message in error_messages(error)) from error
            self.use_files(paths)

    # Loading and saving

    @contextlib.contextmanager
    def _changing(self) -> Iterator[Draft]:
        """Yields the saved draft, once it is up to date with the files, and saves it again."""
        with self._lock, self._saved.changing() as draft:
            self._rules = None
            self._refresh_base(draft)
            yield draft

    def _carry_through(self, draft: Draft, edits: Edits) -> None:
        """Makes these the edits, with what follows from them in the cells that name a row, as one step."""
        history = [Edits(self._base, {edit.cell: edit.text for edit in past}) for past in [*draft.earlier, draft.edits]]
        draft.replace_edits(carried_through(edits, history[::-1]))

    def _stamps(self, draft: Draft) -> FileStamps:
        """Returns the stamps of every file that the base depends on, or would if it were created beside the code."""
        code_folders = {file.parent for file in self._base.code_files}
        settings_files = [file for folder in code_folders for file in folder.glob("*.toml")]
        return files.stamps([*self._base.code_files, *self._base.data_files, *settings_files, *draft.files])

    def _load(self, draft: Draft, *changes: ChangeEntries) -> RuleView:
        """Loads the game with the draft's files, and any changes on top."""
        players = draft.players if draft.players in self._base.player_counts else None
        return bitbalance.view_rules(self.source, players=players, rules=[*draft.files, *changes])

    def _refresh_base(self, draft: Draft) -> None:
        """Reloads the base if a file has changed, and carries the draft's edits over to it."""
        wanted = (self._stamps(draft), draft.players)
        if self._base_loaded_for != wanted:
            self._base_loaded_for = wanted
            self._file_errors = []
            self._file_faults = []
            try:
                self._strategies = _strategies(self.source)
                self._base = self._load(draft)
                self._own = self._own_rules() if draft.files else self._base
            except Exception as error:
                self._file_faults = error.faults if isinstance(error, RuleError) else []
                self._file_errors = error_messages(error)
        if not self._file_errors:
            draft.rebase(self._base)

    def _own_rules(self) -> RuleView | None:
        """Returns the game without the designer's files, if it can be played so by the base's number of players."""
        try:
            return bitbalance.view_rules(self.source, players=self._base.players)
        except InputError:
            return None

    def _load_edits(self, draft: Draft, edits: Edits) -> tuple[RuleView | None, list[Fault]]:
        """Returns the base with these edits, or None while that cannot be played, and the faults of the edits."""
        if self._file_errors:
            return None, []
        try:
            # Loaded even while a name is faulty, to find the faults of the other cells too.
            changes = ChangeFile(edits.with_valid_names()).entries
            loaded = self._load(draft, changes) if changes else self._base
        except RuleError as error:
            return None, error.faults
        except Exception as error:
            return None, [Fault(message) for message in error_messages(error)]
        return None if edits.name_errors() else loaded, []

    def _apply_edits(self, draft: Draft) -> EditedRules:
        """Returns the base with the draft's edits, or with the faults that stop them from being played."""
        edits = Edits.of(self._base, draft.edits)
        edited, faults = self._load_edits(draft, edits)
        return EditedRules(
            source=self.source,
            draft=draft,
            edits=edits,
            edited=edited,
            strategies=self._strategies,
            code_stamps=files.stamps(self._base.code_files),
            data_stamps=files.stamps(self._base.data_files),
            faults=faults,
            file_errors=self._file_errors,
            file_faults=self._file_faults,
            own=self._own,
        )


def _strategies(source: str) -> list[str]:
    """Returns the names of a game's strategies, the learned players first."""
    names = bitbalance.describe(source).strategies["name"].to_list()
    return sorted(names, key=lambda name: (name != LEARNED, name != NOVICE))
