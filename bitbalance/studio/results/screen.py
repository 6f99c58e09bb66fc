"""Lists one game's stored results, and starts, cancels and resumes reports."""

import contextlib
import shutil
import threading
from pathlib import Path

import bitbalance
from bitbalance.studio.results.folders import ExampleGame, findings_in, result_folders, rules_of, runs_in, summary_of
from bitbalance.studio.results.started import ReportChoices, StartedReport, StartedReports
from bitbalance.studio.results.views import FindingEntry, GameEntry, ResultDetails, ResultEntry, RunEntry
from bitbalance.studio.rules.edited_rules import EditedRules
from bitbalance.studio.rules.editor import Editor
from bitbalance.studio.saved import SavedFile
from bitbalance.studio.work import jobs
from bitbalance.studio.work.budget import Budget
from bitbalance.studio.work.options import ReportOptions
from bitbalance.studio.work.worker import Worker
from experiments.planning.flags import whole_number
from experiments.planning.options import unused_name
from experiments.players.panel.planner import EFFORTS
from experiments.storage.folder import holds_work, is_being_written, new_folder
from experiments.storage.runs import StoredRun
from reports.players import player_name
from reports.studies import kind_in_words
from sim.support.errors import InputError, pick
from strategies.specs import default_spec

_RESULTS_FOLDER = "runs"
"""Where the commands store their results, within the current folder."""
_PAGE_FILE = "report.html"


class ResultsScreen:
    """Serves the Results screen. An argument called `report` is the name of any result in its list."""

    def __init__(self, editor: Editor, state_folder: Path, budget: Budget) -> None:
        self._editor = editor
        self._budget = budget
        self._lock = threading.Lock()
        self._saved = SavedFile(state_folder / "reports.json", StartedReports)
        self._worker = Worker()
        self._current: StartedReport | None = None
        """The report of the worker's latest job."""

    def view(self) -> list[ResultEntry]:
        """Returns the list of results: the worker's report first, then the others from the newest."""
        rules = self._editor.rules
        entries = [self._entry(name, folder, rules) for name, folder in self._folders().items()]
        listed = [entry for entry in entries if entry["time"] or entry["job"]]
        return sorted(listed, key=lambda entry: (not entry["job"], -entry["time"]))

    def start(self, effort: str, players: int | None = None) -> str:
        """Starts a report on the edited rules, by default for every number of players, and returns its name.

        Asking again for the report that is being written only returns its name.
        """
        with self._lock:
            rules = self._editor.rules
            playable = rules.playable()
            if players is not None:
                whole_number("players", players, playable.player_counts[0], playable.player_counts[-1])
            effort = pick(effort, EFFORTS, "effort")
            choices = ReportChoices(game=rules.source, players=players, rules=rules.options()["rules"], effort=effort)
            if self._worker.is_busy and self._current and self._current.options == choices:
                return self._name_of(self._current.folder)
            self._check_idle()
            folder = new_folder(Path(_RESULTS_FOLDER).absolute(), f"{Path(rules.source).stem}-report")
            started = StartedReport(
                folder=folder, options=choices, rules_in_words=rules.in_words(), digest=playable.digest
            )
            with self._saved.changing() as saved:
                saved.forget(folder)
                saved.reports.append(started)
            self._run(started)
            return self._name_of(folder)

    def resume(self, report: str) -> None:
        """Goes on with a report that was started here and not finished."""
        with self._lock:
            started = self._started_in(self._folder(report), self._editor.rules)
            if self._worker.is_busy and started == self._current:
                return
            self._check_idle()
            if not started:
                raise InputError("This was started on the command line. Give the same command --resume.")
            self._run(started)

    def cancel(self) -> None:
        """Stops the report. Its finished games are kept to go on from, and a folder without any is removed."""
        with self._lock:
            self._worker.stop()
            if self._current and not holds_work(self._current.folder):
                shutil.rmtree(self._current.folder, ignore_errors=True)
                with self._saved.changing() as saved:
                    saved.forget(self._current.folder)
                self._current = None

    def details(self, report: str) -> ResultDetails:
        """Returns a result's findings and runs, from which the page offers games to replay."""
        folder = self._folder(report)
        runs = []
        for name, path in runs_in(folder).items():
            run = StoredRun(path)
            # A run that was stopped has fewer games than it was asked for, and may have none.
            with contextlib.suppress(InputError):
                games = run.parts[-1].first + run.parts[-1].count
                by = [player_name(label) for label in run.layout["strategies"]]
                runs.append(RunEntry(name=name, players=run.seats, games=games, by=by))
        summary = summary_of(folder)
        findings = [
            FindingEntry(text=one.text, games=[GameEntry(number=game.number, about=game.about) for game in one.games])
            for one in (findings_in(folder) if summary and summary.is_complete and summary.kind == "report" else [])
        ]
        return ResultDetails(findings=findings, runs=runs)

    def run_folder(self, report: str, run: str) -> Path:
        """Returns the folder of one of the runs that `details` lists."""
        runs = runs_in(self._folder(report))
        return runs[pick(run, runs, "run")]

    def example(self, report: str, finding: int, place: int) -> tuple[str, ExampleGame]:
        """Returns a finding's text and one of its example games, both given by their places in `details`."""
        findings = findings_in(self._folder(report))
        chosen = findings[whole_number("finding", finding, 0, len(findings) - 1)]
        return chosen.text, chosen.games[whole_number("place", place, 0, len(chosen.games) - 1)]

    def page(self, report: str) -> bytes | str:
        """Returns a result's page of HTML. That of a run is drawn now, since a run stores none."""
        folder = self._folder(report)
        stored_page = folder / _PAGE_FILE
        if stored_page.is_file() and not stored_page.is_symlink():
            return stored_page.read_bytes()
        return bitbalance.load(folder).to_html()

    def _check_idle(self) -> None:
        if self._worker.is_busy:
            raise InputError("A report is being written. Wait for it, or cancel it.")

    def _run(self, started: StartedReport) -> None:
        """Has the worker write a report, going on from whatever its folder holds."""
        self._current = started
        choices = started.options
        options: ReportOptions = {
            "game": choices.game,
            "players": choices.players,
            "rules": choices.rules,
            "effort": choices.effort,
            "out": str(started.folder),
            "resume": True,
            **self._budget.report_options,
        }
        self._worker.start(jobs.report, lambda findings: None, options=options)

    def _folders(self) -> dict[str, Path]:
        """Returns the folders of this game's results by name. The page can name a folder only by one of these keys."""
        game = Path(self._editor.rules.source).name
        folders = []
        for started in self._saved.read().reports:
            summary = summary_of(started.folder)
            if started.folder.is_dir() and (summary is None or summary.game == game):
                folders.append(started.folder)
        for folder in result_folders(Path(_RESULTS_FOLDER).absolute()):
            summary = summary_of(folder)
            if summary and summary.game == game:
                folders.append(folder)
        by_name: dict[str, Path] = {}
        for folder in dict.fromkeys(folders):
            by_name[unused_name(folder.name, by_name)] = folder
        return by_name

    def _folder(self, report: str) -> Path:
        folders = self._folders()
        return folders[pick(report, folders, "stored result")]

    def _name_of(self, folder: Path) -> str:
        return next(name for name, path in self._folders().items() if path == folder)

    def _started_in(self, folder: Path, rules: EditedRules) -> StartedReport | None:
        """Returns the report that was started in a folder, unless the manifest shows that it now holds other work."""
        started = next((report for report in self._saved.read().reports if report.folder == folder), None)
        summary = summary_of(folder)
        if started is None or summary is None:
            return started
        if summary.kind != "report" or summary.effort != started.options.effort:
            return None
        stored = rules_of(folder, rules)
        if stored and started.digest and started.digest != stored.digest:
            return None
        return started

    def _entry(self, name: str, folder: Path, rules: EditedRules) -> ResultEntry:
        """Describes a result by its manifest. One that was started here also has the names of its files and edits."""
        started = self._started_in(folder, rules)
        stored = rules_of(folder, rules)
        differences = [rules.plainly(line) for line in stored.differences] if stored else None
        entry = ResultEntry(
            name=name,
            folder=str(folder),
            title=kind_in_words("report"),
            choices=[],
            is_complete=False,
            is_running=False,
            time=0,
            rules=differences,
            differences=differences,
            digest=stored.digest if stored else None,
            has_other_code=bool(stored and stored.has_other_code),
            can_resume=started is not None,
            job=None,
        )
        if started:
            entry["effort"] = started.options.effort
            # Without files or edits, the manifest says more: the game's own tables may have changed since.
            if started.digest and (started.rules_in_words or not stored):
                entry["rules"] = started.rules_in_words
            if self._worker.job and started == self._current:
                entry["job"] = self._worker.job.view(rules.plainly)
                entry["is_running"] = self._worker.is_busy
        if summary := summary_of(folder):
            entry["game"] = summary.game
            entry["players"] = summary.players
            entry["effort"] = summary.effort
            entry["title"] = kind_in_words(summary.kind)
            entry["choices"] = summary.choices
            # The default strategy says nothing of a study that chooses its own players.
            if summary.kind == "run" or summary.strategies != [default_spec(rules.source)]:
                entry["choices"] = [f"played by {', '.join(map(player_name, summary.strategies))}", *summary.choices]
            entry["is_running"] = entry["is_running"] or (not summary.is_complete and is_being_written(folder))
            entry["is_complete"] = summary.is_complete
            entry["time"] = summary.time
        return entry
