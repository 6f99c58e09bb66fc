"""Writes a rule set as a folder or a workbook that `load_rules` reads back."""

import io
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomli_w

from sim.interface.game import Game
from sim.rulefiles.sources import source_text
from sim.rules.columns import Column, Words
from sim.rules.effects import CONDITIONS, GRAMMAR, EffectTerm, Term, Vocabulary
from sim.rules.ruleset import RuleSet
from sim.rules.schema import GUIDE, SETTING_COLUMNS, SETTINGS, YOURS
from sim.support.errors import InputError
from sim.support.files import check_unused, csv_file, names_in, write_whole
from sim.support.formats import FORMAT_VERSION

Grid = list[list[Any]]


def export_rules(game: Game, ruleset: RuleSet, path: Path) -> None:
    if not path.is_dir() or names_in(path):
        check_unused(path)
    tables = {name: table_grid(ruleset, name) for name in ruleset.tables}
    if path.suffix.lower() == ".xlsx":
        write_whole(path, _workbook({GUIDE: guide_grid(ruleset), SETTINGS: settings_grid(ruleset), **tables}))
    elif path.suffix.lower() in (".xls", ".ods", ".csv", ".toml"):
        raise InputError(f"{path}: export writes an .xlsx workbook or a folder.")
    else:
        write_whole(path / "settings.toml", _settings_toml(game, ruleset))
        for name, grid in {**tables, GUIDE: guide_grid(ruleset)}.items():
            write_whole(path / f"{name}.csv", csv_file(grid))


def _cell(column: Column, value: Any) -> Any:
    return value if type(value) in (int, float) else column.show(value)


def table_grid(ruleset: RuleSet, name: str) -> Grid:
    table = ruleset.declared_tables[name]
    rows = [
        [*(_cell(column, row[column.name]) for column in table.columns), source_text(ruleset, table, row)]
        for row in ruleset.tables[name]
    ]
    return [list(table.by_name), *rows]


def settings_grid(ruleset: RuleSet) -> Grid:
    columns = [setting.column for setting in ruleset.declared_settings.values()]
    rows = [[c.name, _cell(c, ruleset[c.name]), ruleset.sources[c.name], c.allowed, c.about] for c in columns]
    return [list(SETTING_COLUMNS), *rows]


def guide_grid(ruleset: RuleSet) -> Grid:
    grid: Grid = [["where", "name", "allowed", "about"]]
    vocabularies = []
    for name, table in ruleset.declared_tables.items():
        grid.append([name, "", f"{table.min_rows} to {table.max_rows} rows", table.about])
        for column in table.by_name.values():
            grid.append([name, column.name, column.allowed, column.about])
            if isinstance(column, Words):
                vocabularies.append((f"{name}.{column.name}", ruleset.vocabulary(column)))
    if vocabularies:
        grid.append(["abilities", "grammar", GRAMMAR, "Up to four clauses; the parts in brackets are optional."])
        grid.append(["abilities", "conditions", CONDITIONS, "What may follow 'if'."])
    rows: dict[tuple[str, ...], list[str]] = {}
    for where, vocabulary in vocabularies:
        for row in _vocabulary_rows(vocabulary):
            rows.setdefault(row, []).append(where)
    return grid + [[f"{kind} in {', '.join(places)}", *row] for (kind, *row), places in rows.items()]


def _vocabulary_rows(vocabulary: Vocabulary) -> Iterator[tuple[str, ...]]:
    def allowed(term: Term) -> str:
        parts = [f"also written {', '.join(term.aliases)}"] if term.aliases else []
        if isinstance(term, EffectTerm):
            parts.append(f"amount {term.low} to {term.high}")
            for kind, codes in (("triggers", term.triggers), ("targets", term.targets)):
                if words := [other.words for other in getattr(vocabulary, kind) if other.code in codes]:
                    parts.append(f"{kind}: {', '.join(words)}")
        return "; ".join(parts)

    for kind in ("effect", "trigger", "target", "counter"):
        for term in getattr(vocabulary, f"{kind}s"):
            yield kind, term.words, allowed(term), term.about


def _settings_toml(game: Game, ruleset: RuleSet) -> str:
    declared = ruleset.declared_settings
    confirmed = [name for name, setting in declared.items() if ruleset.sources[name] == YOURS != setting.source]
    parts = [
        tomli_w.dumps({"format_version": FORMAT_VERSION, "game": game.name}),
        "# The stand-in settings that you have checked against the real game.\n"
        + tomli_w.dumps({"confirmed": confirmed}),
    ]
    for name, setting in declared.items():
        note = f"{setting.column.about.rstrip('.')}. Allowed: {setting.column.allowed}. ({ruleset.sources[name]})"
        comment = "".join(f"# {line}\n" for line in textwrap.wrap(note, 100))
        value = ruleset[name]
        parts.append(comment + (f"{name} = {list(value)}\n" if type(value) is tuple else tomli_w.dumps({name: value})))
    return "\n".join(parts)


def _workbook(sheets: dict[str, Grid]) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as workbook:
        heading = workbook.add_format({"bold": True, "bg_color": "#DDE6F0"})
        # As text cells, so that a spreadsheet does not turn "+1 cash" or "3-4" into a formula or a date.
        text = workbook.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        number = workbook.add_format({"valign": "top", "align": "left"})
        for name, grid in sheets.items():
            sheet = workbook.add_worksheet(name)
            sheet.freeze_panes(1, 1)
            for position, cells in enumerate(zip(*grid, strict=True)):
                is_text = all(isinstance(cell, str) for cell in cells)
                width = min(max(len(str(cell)) for cell in cells) + 3, 70)
                sheet.set_column(position, position, width, text if is_text else number)
                for row, cell in enumerate(cells):
                    if isinstance(cell, str):
                        sheet.write_string(row, position, cell, text if row else heading)
                    else:
                        sheet.write_number(row, position, cell, number)
    return content.getvalue()
