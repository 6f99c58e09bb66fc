import pytest

from sim.sheets.grid import grid_of
from sim.sheets.tidy import tidy

COLUMNS = {"name": ["title"], "count": ["qty", "copies"], "text": []}
TABLE = "name,count,text\nAxe,2,chop\nBow,3,\n"


def sheet_of(text, known=()):
    return tidy(grid_of((line.split(",") for line in text.splitlines()), "a.csv"), COLUMNS, "name", known)


def names(sheet):
    return [sheet.cell(line, "name") for line in sheet.rows]


@pytest.mark.parametrize("line", ["Total,5,", "TOTAL:,9,", "Subtotal,5,-", ",5,", "Deck total,5,", "Summe,5"])
def test_a_line_of_totals_is_skipped_aloud(line):
    sheet = sheet_of(TABLE + line)
    assert names(sheet) == ["Axe", "Bow"] and "row 4" in sheet.remarks[0] and "totals" in sheet.remarks[0]


@pytest.mark.parametrize("line", ["Total,5,win", "Total War,1,", "Club,5,", "#1 Fan,1,", "#N/A,1,", "Sum,1,"])
def test_a_card_that_only_resembles_a_total_or_a_comment_is_kept(line):
    assert names(sheet_of(TABLE + line, known=["sum"]))[2] == line.partition(",")[0]


@pytest.mark.parametrize("line", ["# Club,1,", "#Club,1,", "// Club,1,", "# try more axes"])
def test_a_commented_line_is_left_out_aloud(line):
    sheet = sheet_of(TABLE + line)
    assert names(sheet) == ["Axe", "Bow"] and "commented out" in sheet.remarks[0]


def test_a_colour_in_the_first_column_is_no_comment():
    assert names(sheet_of("colour,name,count\n#FF0000,Axe,2\n# red,Bow,1")) == ["Axe"]


def test_a_columns_own_name_goes_before_another_heading():
    sheet = sheet_of("Title,Name,Qty (each),art\nThe Bold,Carl,2,c.png")
    assert (sheet.columns, sheet.unused) == ({"name": 1, "count": 2}, ["Title", "art"])
    assert sheet.remarks[0] == "a.csv: read the column 'Qty (each)' as count."


def test_a_header_printed_again_is_no_row():
    assert names(sheet_of(TABLE + "name,count,text\nClub,1,")) == ["Axe", "Bow", "Club"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,qty,copies\nAxe,1,2", "count appears twice, as 'qty', 'copies'"),
        ("Axe,2,chop\nname,count,text\nSaw,1,", "'Axe' looks like a row, but stands above the header"),
    ],
)
def test_what_could_be_read_two_ways_is_a_problem(text, message):
    ((_, problem),) = sheet_of(text).problems
    assert message in problem
