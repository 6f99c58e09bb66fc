"""Users' rules, from folders, workbooks, change files, frames and stored runs."""

import contextlib
import csv
import difflib
import io
import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from sim.interface.game import Game
from sim.rulefiles.defaults import default_rules
from sim.rulefiles.draft import Draft, find_header
from sim.rules.columns import clean
from sim.rules.ruleset import RuleError, RuleSet
from sim.rules.schema import CONFIRMED, SOURCE, STAND_IN
from sim.support.errors import InputError, did_you_mean, fold, pick, quote
from sim.support.files import read_text, read_toml, unguard

log = logging.getLogger("bitbalance")
SETTINGS, GUIDE = "settings", "guide"
SETTING_COLUMNS = ("setting", "value", "source", "allowed", "about")
_TEXT_TABLES = (".csv", ".tsv")
RuleSource = str | os.PathLike[str] | Mapping[str, Any]


def load_rules(
    game: Game,
    sources: Iterable[RuleSource] = (),
    changes: Mapping[str, Any] | None = None,
    *,
    base: RuleSet | None = None,
    players: Sequence[int] = (),
) -> RuleSet:
    """Each source edits what came before it. With `players`, a failure lists the game's own objections too."""
    draft = Draft(base or default_rules(game))
    for source in sources:
        try:
            if isinstance(source, Mapping):
                _apply_changes(draft, source, "rules", game)
            elif _is_frame(source):
                raise InputError("Say which table a frame replaces, as in rules={'characters': frame}.")
            elif isinstance(source, str | os.PathLike):
                _read_path(draft, Path(source), game)
            else:
                raise InputError(f"rules: found {quote(source)}; allowed: a path, or a table of changes.")
        except InputError as error:
            draft.problems.append(str(error))
    for key, value in (changes or {}).items():
        draft.assign(key, value, f"{key}={clean(value)}")
    try:
        return draft.finish()
    except RuleError as error:
        problems = error.problems
        with contextlib.suppress(RuleError):
            rest = draft.without_faults()
            problems += [rest.locate(problem) for count in players for problem in game.problems(rest, count)]
        raise RuleError(problems) from None


def _read_path(draft: Draft, path: Path, game: Game) -> None:
    suffix = path.suffix.lower()
    if path.is_dir():
        files = [file for file in sorted(path.iterdir()) if not file.name.startswith((".", "~"))]
        tables = {file.name: file.stem for file in files if file.suffix.lower() in _TEXT_TABLES}
        changes = [file for file in files if file.suffix.lower() == ".toml"]
        if not tables and not changes:
            raise InputError(f"{path} holds no settings.toml and no .csv table.")
        for file_name, name in _tables_among(draft, tables, str(path)).items():
            with draft.at(None):
                _read_text_table(draft, path / file_name, name)
        for file in changes:
            if fold(file.stem) != SETTINGS:
                raise InputError(f"{file}: a folder's settings go in settings.toml. Give a change file on its own.")
            _apply_changes(draft, read_toml(file), file.name, game)
    elif not path.exists():
        raise InputError(f"{path}: no such file or folder.")
    elif suffix == ".toml":
        _apply_changes(draft, read_toml(path), path.name, game)
    elif suffix in _TEXT_TABLES:
        _read_text_table(draft, path, pick(path.stem, [*draft.tables, SETTINGS], "table (the file's name)"))
    elif suffix in (".xlsx", ".xlsm"):
        from sim.rulefiles.workbook import read_workbook

        sheets = read_workbook(path)
        for title, name in _tables_among(draft, {title: title for title in sheets}, path.name).items():
            grid, broken = sheets[title]
            draft.problems += broken
            _apply_grid(draft, name, grid, f"{path.name}, sheet {title}")
    else:
        raise InputError(f"{path}: rules come as a folder, or as an .xlsx, .csv or .toml file.")


def _tables_among(draft: Draft, titles: Mapping[str, str], place: str) -> dict[str, str]:
    """Which table each sheet or file holds. A near miss is a mistake; anything else is the designer's own."""
    known = {fold(name): name for name in (*draft.tables, SETTINGS)}
    found = {key: known[fold(title)] for key, title in titles.items() if fold(title) in known}
    absent = [folded for folded, name in known.items() if name not in found.values()]
    if len(set(found.values())) < len(found):
        raise InputError(f"{place}: a table is given twice among {', '.join(found)}.")
    for key, title in titles.items():
        if key in found or fold(title) == GUIDE:
            continue
        if not found or difflib.get_close_matches(fold(title), absent) or any(name in fold(title) for name in absent):
            draft.problems.append(f"{place}: unknown table {quote(key)}. {did_you_mean(title, known.values())}")
        else:
            log.warning("%s: %s is not one of this game's tables, so it was not read.", place, quote(key))
    return found


def _read_text_table(draft: Draft, path: Path, name: str) -> None:
    text = read_text(path)
    names = SETTING_COLUMNS if name == SETTINGS else list(draft.base.declared_tables[name].by_name)

    def split(separator: str, strict: bool) -> list[list[str]]:
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=strict)
        try:
            return [[unguard(cell) for cell in row] for row in reader]
        except csv.Error as error:
            raise InputError(f"{path.name}, line {reader.line_num}: {error}. Look for an unmatched quote.") from error

    # The separator is the one under which the header names the most columns.
    separator = max(",;\t|", key=lambda separator: find_header(split(separator, False), names)[1])
    _apply_grid(draft, name, split(separator, True), path.name)


def _apply_grid(draft: Draft, name: str, grid: Sequence[Sequence[Any]], place: str) -> None:
    if name != SETTINGS:
        draft.replace_table(name, grid, place)
        return
    top, hits = find_header(grid, SETTING_COLUMNS)
    header = [fold(clean(cell)) for cell in grid[top]] if hits else []
    if not {"setting", "value"} <= set(header):
        raise InputError(f"{place}: found no header row with the columns setting and value.")
    draft.check_headings(grid[top], SETTING_COLUMNS, f"{place}, row {top + 1}")
    seen = set()
    for number, cells in enumerate(grid[top + 1 :], top + 2):
        row, here = dict(zip(header, cells, strict=False)), f"{place}, row {number}"
        key = clean(row.get("setting"))
        if not key and not clean(row.get("value")):
            continue
        if fold(key) in seen:
            draft.problems.append(f"{here}: {quote(key)} is a duplicate.")
        seen.add(fold(key))
        draft.assign(key, row.get("value"), f"{here}, column value")
        with draft.at(f"{here}, column source"):
            source = SOURCE.parse(row.get("source"))
            name = next((name for name in draft.settings if fold(name) == fold(key)), "")
            if name and source not in ("", STAND_IN, draft.base.sources[name]):
                draft.confirm(name, here)


def _apply_changes(draft: Draft, content: Mapping[str, Any], place: str, game: Game) -> None:
    """Whole tables and added rows come first, so that other entries can refer to them."""
    entries = sorted(content.items(), key=lambda entry: not (_is_frame(entry[1]) or _is_rows(entry[1])))
    for key, value in sorted(entries, key=lambda entry: fold(entry[0]) == CONFIRMED):
        items = value if isinstance(value, list) else [value]
        with draft.at(place):
            if _is_frame(value):
                name = pick(key, [*draft.tables, SETTINGS], "table")
                _apply_grid(draft, name, _frame_grid(value), f"the frame {name}")
            elif _is_rows(value):
                name = pick(key, draft.tables, "table")
                draft.add_rows(name, value, f"{place}, [[{name}]]")
            elif fold(key) == CONFIRMED:
                for item in items:
                    draft.confirm(str(item), f"{place}, confirmed")
            elif fold(key) == "remove":
                for item in items:
                    draft.remove_row(str(item), f"{place}, remove")
            elif fold(key) == "game" and "game" not in draft.settings:
                if fold(value) != fold(game.name):
                    raise InputError(f"these rules are for the game {quote(value)}, not {game.name}.")
            else:
                for dotted, cell in flatten(value if fold(key) == SETTINGS else {key: value}).items():
                    draft.assign(dotted, cell, f"{place}, {dotted}")


def flatten(nested: Any, prefix: str = "") -> dict[str, Any]:
    if not isinstance(nested, Mapping):
        return {prefix.removesuffix("."): nested}
    return {key: value for name, inner in nested.items() for key, value in flatten(inner, f"{prefix}{name}.").items()}


def _is_rows(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, Mapping) for item in value)


def _is_frame(value: Any) -> bool:
    return hasattr(value, "columns")


def _frame_grid(frame: Any) -> list[list[Any]]:
    if hasattr(frame, "iter_rows"):
        return [frame.columns, *map(list, frame.iter_rows())]
    frame = frame.reset_index() if any(frame.index.names) else frame
    return [list(frame.columns), *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()]


def restore_rules(game: Game, stored: Mapping[str, Any]) -> RuleSet:
    """The rule set of `RuleSet.to_json`. A setting or table that it lacks takes today's default."""
    draft = Draft(default_rules(game))
    for name, value in stored["settings"].items():
        draft.assign(name, value, f"the stored setting {name}")
    draft.sources |= stored["sources"]
    for name, rows in stored["tables"].items():
        name = pick(name, draft.tables, "stored table")
        draft.tables[name] = []
        draft.add_rows(name, rows, f"the stored table {name}")
    return draft.finish(keep_sources=True)
