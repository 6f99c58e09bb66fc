import datetime
import io

import pytest

from sim.sheets import workbook as reader
from sim.sheets.grid import Unreadable, address
from sim.support.errors import InputError
from tests.sim.sheets.making import PNG, as_strict, parts_of, repack, respelt, saved, workbook

CROPS = "name,value\nOats,3\nRye,8\n"
ROWS = [["name", "value"], ["Oats", 3], ["Rye", 8]]


def rows(path, title="crops"):
    with reader.open_workbook(path) as book:
        return [[line.cells[at] for at in sorted(line.cells)] for line in book.read(title).lines]


def test_addresses_are_a_spreadsheets():
    assert [address(7, position) for position in (0, 25, 26, 701, 16383)] == ["A7", "Z7", "AA7", "ZZ7", "XFD7"]


def test_strict_open_xml_reads_like_the_usual_kind(tmp_path):
    assert rows(as_strict(saved(tmp_path / "a.xlsx", crops=CROPS))) == ROWS


def test_a_listed_sheet_that_is_lost_is_named(tmp_path):
    parts = parts_of(saved(tmp_path / "a.xlsx", crops=CROPS, characters="name\n"))
    del parts["xl/worksheets/sheet2.xml"]
    with pytest.raises(InputError, match="lists the sheet 'characters' but has lost it"):
        rows(repack(tmp_path / "a.xlsx", parts))


def test_a_sheet_that_is_cut_off_is_refused(tmp_path):
    parts = parts_of(saved(tmp_path / "a.xlsx", crops=CROPS))
    parts["xl/worksheets/sheet1.xml"] = parts["xl/worksheets/sheet1.xml"].partition(b'<row r="3"')[0]
    with pytest.raises(InputError, match="sheet crops: not a readable"):
        rows(repack(tmp_path / "a.xlsx", parts))


def test_cells_give_what_the_spreadsheet_shows(tmp_path):
    with workbook(tmp_path / "a.xlsx", crops="") as (book, sheet):
        sheet.write_row(0, 0, ["Carl\r\nthe Bold", "_x000D_", True])
        sheet.write_datetime(0, 3, datetime.date(2026, 7, 11), book.add_format({"num_format": "d-mmm"}))
        sheet.write_rich_string(0, 4, "Gain ", book.add_format({"bold": True}), "2")
        sheet.write_formula(0, 5, "=0.1*3*10", value=3.0000000000000004)
        sheet.write_formula(0, 6, "=1+1")
        sheet.embed_image(0, 7, "art.png", {"image_data": io.BytesIO(PNG)})
    *values, formula, picture = rows(tmp_path / "a.xlsx")[0]
    assert values == ["Carl\r\nthe Bold", "_x000D_", True, datetime.datetime(2026, 7, 11), "Gain 2", 3]
    assert "no saved result" in formula.why and picture == Unreadable("found a picture")


def test_a_formula_that_a_spreadsheet_worked_out_may_be_zero(tmp_path):
    path = respelt(saved(tmp_path / "a.xlsx", crops="=1-1"), (b' fullCalcOnLoad="1"', b""))
    assert rows(path) == [[0]]


def test_every_row_under_a_merged_cell_has_its_value(tmp_path):
    with workbook(tmp_path / "a.xlsx", crops="name,value\nOats\nRye\nPeas,1\n") as (_, sheet):
        sheet.merge_range("B2:B3", 4)
    assert rows(tmp_path / "a.xlsx")[1:] == [["Oats", 4], ["Rye", 4], ["Peas", 1]]


def test_limits_count_only_what_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MAX_CELLS", 100)
    monkeypatch.setattr(reader, "MAX_PART_BYTES", 20_000)
    with workbook(tmp_path / "a.xlsx", crops=CROPS, log="1,2\n" * 60, long="1\n" * 1000) as (book, sheet):
        for row in (5, 1_000_000):
            sheet.write_blank(row, 16383, None, book.add_format({"bg_color": "red"}))
    path = repack(tmp_path / "a.xlsx", parts_of(tmp_path / "a.xlsx") | {"xl/media/art.png": bytes(25_000_000)})
    assert rows(path) == ROWS
    for title, message in (("log", "too many filled cells"), ("long", "unpacks to")):
        with pytest.raises(InputError, match=message):
            rows(path, title)
