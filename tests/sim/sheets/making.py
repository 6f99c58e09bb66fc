"""Small workbooks, made as spreadsheets and scripts make them."""

import contextlib
import csv
import io
import zipfile

import xlsxwriter

# One grey pixel.
PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108000000003a7e9b550000000a49444154789c636800000082008177cd72b6"
    "0000000049454e44ae426082"
)


@contextlib.contextmanager
def workbook(path, **sheets):
    """Yields the workbook and its first sheet, for further touches. Each sheet is given as CSV text."""
    with xlsxwriter.Workbook(path, {"strings_to_numbers": True}) as book:
        for title, text in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(csv.reader(io.StringIO(text))):
                sheet.write_row(number, 0, row)
        yield book, book.worksheets()[0]


def saved(path, **sheets):
    with workbook(path, **sheets):
        return path


def parts_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repack(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def respelt(path, *pairs):
    parts = parts_of(path)
    for old, new in pairs:
        assert any(old in content for content in parts.values())
        parts = {name: content.replace(old, new) for name, content in parts.items()}
    return repack(path, parts)


def as_strict(path):
    usual, strict = b"http://schemas.openxmlformats.org/", b"http://purl.oclc.org/ooxml/"
    return respelt(
        path,
        (usual + b"spreadsheetml/2006/main", strict + b"spreadsheetml/main"),
        (usual + b"officeDocument/2006/relationships", strict + b"officeDocument/relationships"),
    )
