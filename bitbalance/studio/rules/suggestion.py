"""Searches for a patch that balances the edited rules, which the designer can try with one click."""

from typing import NamedTuple

from bitbalance.studio.rules.editor import Editor
from bitbalance.studio.rules.edits import SETTING_COLUMN, Edit
from bitbalance.studio.rules.files import FileStamps
from bitbalance.studio.work import jobs
from bitbalance.studio.work.budget import Budget
from bitbalance.studio.work.jobs import SuggestedPatch
from bitbalance.studio.work.worker import JobView, Worker
from sim.rulefiles.draft import split_key
from sim.rules.schema import SETTINGS
from sim.support.errors import InputError


class SuggestionView(JobView):
    """The search, and its patch once it has found one."""

    found: SuggestedPatch | None


class _SearchedRules(NamedTuple):
    """All that a patch depends on."""

    digest: str | None
    players: int
    code_stamps: FileStamps


class PatchSuggester:
    """Runs `bitbalance.balance`. A patch is for the rules it was found on, so an edit cancels or hides it."""

    def __init__(self, editor: Editor, budget: Budget) -> None:
        self._editor = editor
        self._budget = budget
        self._worker = Worker()
        self._searched: _SearchedRules | None = None
        self._patch: SuggestedPatch | None = None

    def view(self) -> SuggestionView | dict[str, object]:
        """Returns the search for the current rules, or an empty object if there is none."""
        job = self._worker.job
        if not job or self._searched != self._current_rules():
            self.cancel()
            return {}
        view: SuggestionView = {**job.view(self._editor.rules.plainly), "found": self._patch}
        return view

    def start(self) -> None:
        """Starts a search on the edited rules, which must be free of errors."""
        rules = self._editor.rules
        rules.playable()
        self.cancel()
        self._searched = self._current_rules()
        self._patch = None
        self._worker.start(jobs.suggest, self._keep, options={**rules.options(), **self._budget.options})

    def cancel(self) -> None:
        self._worker.stop()

    def apply(self) -> None:
        """Makes the patch's changes as edits, in one step that can be undone."""
        patch = self._patch
        if not patch or self._searched != self._current_rules():
            raise InputError("The rules have changed since this patch was found. Ask for another.")
        self._editor.edit([self._as_edit(change["key"], str(change["after"])) for change in patch["changes"]])

    def _current_rules(self) -> _SearchedRules:
        rules = self._editor.rules
        return _SearchedRules(rules.edited.digest if rules.edited else None, rules.base.players, rules.code_stamps)

    def _keep(self, patch: SuggestedPatch) -> None:
        self._patch = patch

    def _as_edit(self, key: str, text: str) -> Edit:
        """Returns a change of the patch as an edit. The patch calls a row by its edited name, an edit by its id."""
        if "." not in key:
            return Edit(SETTINGS, key, SETTING_COLUMN, text)
        edits = self._editor.rules.edits
        table, name, column = split_key(key)
        row_by_name = {edits.name(table, row).casefold(): row for row in edits.kept_rows(table)}
        return Edit(table, row_by_name[name.casefold()], column, text)
