"""Reads the cells of a workbook."""

import warnings
import zipfile
from pathlib import Path
from typing import Any

import openpyxl

from sim.support.errors import InputError
from sim.support.files import check_size

MAX_BYTES = 10_000_000
MAX_UNPACKED_BYTES = 20_000_000
MAX_ROWS, MAX_COLUMNS = 10_000, 200
Grid = list[list[Any]]


def read_workbook(path: Path) -> dict[str, tuple[Grid, list[str]]]:
    """Each sheet's cells, and a line for each formula in it that has no usable result."""
    check_size(path, MAX_BYTES)
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > MAX_UNPACKED_BYTES:
            raise InputError(f"{path} unpacks to {unpacked:,} bytes; allowed: at most {MAX_UNPACKED_BYTES:,}.")
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            results, formulas = (openpyxl.load_workbook(file, read_only=True, data_only=only) for only in (True, False))
            return {sheet.title: _read_sheet(sheet, formulas[sheet.title], path) for sheet in results.worksheets}
    except InputError:
        raise
    except Exception as error:
        # A damaged file can fail anywhere in the zip, XML or spreadsheet layers.
        raise InputError(f"{path}: not a readable .xlsx workbook ({error}).") from error


def _read_sheet(results: Any, formulas: Any, path: Path) -> tuple[Grid, list[str]]:
    grid: Grid = []
    broken = []
    for sheet in (results, formulas):
        # The size that a file states is often wrong.
        sheet.reset_dimensions()
    for number, (cells, typed) in enumerate(zip(results.iter_rows(), formulas.iter_rows(), strict=True), 1):
        values = [cell.value for cell in cells]
        if any(value is not None for value in values[MAX_COLUMNS if number <= MAX_ROWS else 0 :]):
            raise InputError(f"{path}, sheet {results.title}: allowed: {MAX_ROWS:,} rows and {MAX_COLUMNS} columns.")
        for cell, formula in zip(cells, typed, strict=True):
            place = f"{path.name}, sheet {results.title}, cell {getattr(formula, 'coordinate', '')}"
            if cell.data_type == "e":
                broken.append(f"{place}: found the error {cell.value}.")
            elif formula.data_type == "f" and cell.value is None and cell.data_type == "n":
                broken.append(f"{place}: this formula has no saved result. Open the workbook and save it again.")
        if number <= MAX_ROWS:
            grid.append(values[:MAX_COLUMNS])
    return grid, broken
