"""The rules as they stand in the editor at one moment."""

import functools
from dataclasses import dataclass

from bitbalance.studio.rules.change_file import ChangeFile
from bitbalance.studio.rules.draft import Draft
from bitbalance.studio.rules.edits import Edits
from bitbalance.studio.rules.faults import as_in_the_grid, faults_of_edits, faults_of_files, without_folders
from bitbalance.studio.rules.files import FileStamps
from bitbalance.studio.rules.grid import Grid
from bitbalance.studio.rules.views import ChangeView, SheetView
from bitbalance.studio.work.options import RuleOptions, RuleSource
from experiments.interactive.rule_view import RuleView
from sim.rules.ruleset import Fault
from sim.support.errors import InputError


@dataclass(frozen=True)
class EditedRules:
    """The base, the edits and the result of loading both. It never changes, so any thread may read it."""

    source: str
    """The name of a built-in game or the path of a game's file."""
    draft: Draft
    edits: Edits
    edited: RuleView | None
    """The base with the edits applied. None while that cannot be played."""
    strategies: list[str]
    code_stamps: FileStamps
    """Changes with the game's code."""
    data_stamps: FileStamps
    """Changes with the game's default tables."""
    faults: list[Fault]
    """What is wrong with the edits."""
    file_errors: list[str]
    """What is wrong with the files. The base is then the last one that loaded."""
    file_faults: list[Fault]
    """The same with their places, where they are faults of the rules."""
    own: RuleView | None
    """The game's own rules, without the designer's files. None if they cannot be played by as many."""

    @property
    def base(self) -> RuleView:
        return self.edits.base

    @property
    def strategy(self) -> str:
        """Returns the strategy that plays for the win rates: the designer's choice, or else the first."""
        return self.draft.strategy if self.draft.strategy in self.strategies else self.strategies[0]

    @functools.cached_property
    def grid(self) -> Grid:
        faults = [*faults_of_edits(self.edits, self.faults), *faults_of_files(self.base, self.file_faults)]
        return Grid(self.edits, self.edited, [one._replace(message=self.plainly(one.message)) for one in faults])

    @functools.cached_property
    def changes(self) -> list[ChangeView]:
        return list(self.grid.changes())

    @functools.cached_property
    def sheets(self) -> list[SheetView]:
        return self.grid.sheets()

    def in_words(self) -> list[str]:
        """Returns the names of the files, then the edits."""
        changes = [self.plainly(f"{change['what']}: {change['how']}") for change in self.changes]
        return [path.name for path in self.draft.files] + changes

    def plainly(self, message: str) -> str:
        """Returns a message without the folders of the game's files, and with names as the grid spells them."""
        files = [*self.base.code_files, *self.base.data_files, *self.draft.files]
        return as_in_the_grid(without_folders(message, files), self.base)

    def playable(self) -> RuleView:
        """Returns the edited rules, or raises InputError if they have errors."""
        if not self.edited:
            raise InputError("The rules have errors. Mend or undo them on the Rules screen first.")
        return self.edited

    def options(self, *, edited: bool = True) -> RuleOptions:
        """Returns the arguments with which a function of `bitbalance` plays the edited rules, or else the base."""
        sources: list[RuleSource] = [str(path) for path in self.draft.files]
        if edited and (changes := ChangeFile(self.edits).entries):
            sources.append(changes)
        return RuleOptions(game=self.source, players=self.base.players, rules=sources)
