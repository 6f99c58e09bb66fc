"""An export gives the designer's sheets back, with the changes in them."""

import csv
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bitbalance
from sim.catalog import find_game
from sim.rulefiles.export import export_rules
from sim.rulefiles.loading import load_rules
from sim.sheets.editing import MARK_COLOUR
from tests.sim.sheets.making import PNG, as_strict, parts_of, respelt, saved, workbook
from tests.support import HARVEST

TOY, EMPIRE = find_game(HARVEST), find_game("empire")
CROPS = 'id,Title,Value,flavour\n007x,Oats,3,"Plain,\nbut filling"\n8x,Rye,8,Dark\n9x,# Kale,1,Later\n,Total,11\n'


def given_back(game, original, changes, name="new.xlsx"):
    """The path of the export, which must load as the rules that were exported."""
    ruleset, path = load_rules(game, [original, changes]), original.with_name(name)
    export_rules(game, ruleset, path)
    assert load_rules(game, [path]) == ruleset
    return path


def marked(path):
    return {
        f"{sheet.title}!{cell.coordinate}": cell.value
        for sheet in openpyxl.load_workbook(path)
        for row in sheet.iter_rows()
        for cell in row
        if cell.fill.fgColor.rgb == f"FF{MARK_COLOUR}"
    }


def test_a_patch_goes_into_a_copy_of_the_workbook_and_all_else_stays(tmp_path, capsys):
    with workbook(tmp_path / "mine.xlsx", crops=CROPS, Story="Once,=1+1") as (book, sheet):
        sheet.embed_image("E2", "oats.png", {"image_data": io.BytesIO(PNG)})
        sheet.insert_image("F3", "rye.png", {"image_data": io.BytesIO(PNG)})
        sheet.insert_textbox("H1", "Keep me")
        sheet.write("C3", 8, book.add_format({"bold": True}))
    (tmp_path / "patch.toml").write_text("crops.Rye.value = 6\ndie = 3\n")
    original, rules = (tmp_path / "mine.xlsx").read_bytes(), [tmp_path / "mine.xlsx", tmp_path / "patch.toml"]
    path = bitbalance.export(HARVEST, tmp_path / "new.xlsx", rules=rules)
    assert (tmp_path / "mine.xlsx").read_bytes() == original and load_rules(TOY, [path]) == load_rules(TOY, rules)
    assert marked(path) == {"crops!C3": 6, "settings!B2": 3} and "crops!C3" in capsys.readouterr().err
    before, after = parts_of(tmp_path / "mine.xlsx"), parts_of(path)
    touched = {name.rpartition("/")[2] for name in before if after[name] != before[name]}
    assert touched == {"sheet1.xml", "styles.xml", "workbook.xml", "workbook.xml.rels", "[Content_Types].xml"}
    sheet = openpyxl.load_workbook(path)["crops"]
    assert sheet["C3"].font.bold and sheet["D2"].value == "Plain,\nbut filling"
    assert b'vm="1"' in after["xl/worksheets/sheet1.xml"] and b"<drawing" in after["xl/worksheets/sheet1.xml"]


def test_rows_are_added_below_renamed_in_place_and_removed_by_a_comment(tmp_path):
    changes = {"remove": "crops.Oats", "crops": [{"name": "=Corn", "value": 2}], "crops.Rye.name": "Spelt"}
    path = given_back(TOY, saved(tmp_path / "mine.xlsx", crops=CROPS), changes)
    found = {cell[6:]: value for cell, value in marked(path).items()}
    assert found == {"B2": "# Oats", "B3": "Spelt", "B6": "=Corn", "C6": 2}
    assert openpyxl.load_workbook(path)["crops"]["B6"].data_type == "s"


@pytest.mark.parametrize("row", ["Oats", "Rye"])
def test_a_change_under_a_merged_cell_changes_that_row_alone(tmp_path, row):
    with workbook(tmp_path / "mine.xlsx", crops="name,value\nOats\nRye\n") as (_, sheet):
        sheet.merge_range("B2:B3", 4)
    assert list(marked(given_back(TOY, tmp_path / "mine.xlsx", {f"crops.{row}.value": 9})).values()) == [9]


def test_formulas_filled_down_from_a_changed_cell_still_work(tmp_path):
    path = respelt(
        saved(tmp_path / "mine.xlsx", crops="name,value,base\nOats,=C2+1,2\nRye,=C3+1,2\n"),
        (b"<f>C2+1</f><v>0", b'<f t="shared" ref="B2:B3" si="0">C2+1</f><v>3'),
        (b"<f>C3+1</f><v>0", b'<f t="shared" si="0"/><v>3'),
    )
    sheet = openpyxl.load_workbook(given_back(TOY, path, {"crops.Oats.value": 9}))["crops"]
    assert (sheet["B2"].value, sheet["B3"].value) == (9, "=C3+1")


def test_a_strict_workbook_and_an_unnamed_sheet_are_given_back_too(tmp_path):
    given_back(TOY, as_strict(saved(tmp_path / "mine.xlsx", Sheet1=CROPS)), {"crops.Rye.value": 1})


def test_a_table_from_a_later_file_replaces_the_workbooks_own(tmp_path):
    (tmp_path / "crops.csv").write_text("name,value\nOats,3\nRye,2\n")
    original = saved(tmp_path / "mine.xlsx", crops=CROPS, settings="setting,value\ndie,4")
    assert marked(given_back(TOY, original, tmp_path / "crops.csv")) == {"crops!C3": 2}


def test_extra_columns_of_a_text_file_survive(tmp_path):
    (tmp_path / "crops.csv").write_text(CROPS)
    folder = given_back(TOY, tmp_path / "crops.csv", {"crops.Rye.value": 6}, "new")
    assert [row[:4] for row in csv.reader(io.StringIO((folder / "crops.csv").read_text()))] == [
        ["id", "Title", "Value", "flavour"],
        ["007x", "Oats", "3", "Plain,\nbut filling"],
        ["8x", "Rye", "6", "Dark"],
        ["9x", "# Kale", "1", "Later"],
    ]
    assert marked(given_back(TOY, tmp_path / "crops.csv", {"crops.Rye.value": 6})) == {"crops!C3": 6}


CHANGES = [
    {"characters.Carl.in_pool": False},
    {"characters.Dave.in_pool": True},
    {"characters.Carl.storage": 9},
    {"characters.Carl.source": "unmodelled"},
    {"characters": [{"name": "#Eve", "law": 1, "coding": 1, "marketing": 1, "storage": 1}]},
    {"remove": "characters.Carl"},
    {"confirmed": ["characters.Dave.law", "satoshi_purge"]},
    {"knives_out": True, "cards.Hack.count": 5},
]


@settings(max_examples=30)
@given(
    marks=st.sampled_from([("in_pool", "X", ""), ("in_pool", "", "no"), ("in_pool", "", ""), ("art", "a", "b")]),
    changes=st.lists(st.sampled_from(range(len(CHANGES))), unique=True),
    name=st.sampled_from(["new.xlsx", "new"]),
)
def test_whatever_is_given_back_loads_as_the_rules_that_were_exported(tmp_path_factory, marks, changes, name):
    text = "name,law,coding,marketing,storage,{}\nCarl,1,1,1,3,{}\nDave,1,2,1,2,{}\n".format(*marks)
    original = saved(tmp_path_factory.mktemp("sheets") / "mine.xlsx", characters=text, settings="setting,value")
    given_back(EMPIRE, original, {key: value for at in sorted(changes) for key, value in CHANGES[at].items()}, name)
