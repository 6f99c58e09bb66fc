import json

import openpyxl
import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from sim.catalog import find_game
from sim.rulefiles.loading import load_rules, restore_rules
from sim.rulefiles.provenance import differences, notice
from sim.rules.columns import Whole
from sim.support.errors import InputError
from tests.support import HARVEST

GAME = find_game(HARVEST)
CLEAN = "name,value\nOats,3\nMaïs,8\n"
EXPECTED = [("Oats", 3), ("Maïs", 8)]


def crops(ruleset):
    return [(row["name"], row["value"]) for row in ruleset.tables["crops"]]


def load(tmp_path, content, name="crops.csv"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return load_rules(GAME, [tmp_path / name])


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        " NAME , Value \n Oats , 3 \nMaïs,8",
        "name;value\nOats;3,0\nMaïs;$8\n",
        'name,value\nOats,3.0\n"Maïs","8,00 €"\n',
        "My crops, second draft\n\nname,value\n\nOats,3\n,\nMaïs,8\n,\n",
        "name,value\nOats\u200b,3E+00\nMai\u0308s,8\n",
        "name,value\nOats,３\nMaïs,８\n",
        "sep=;\nname;value\nOats;3\nMaïs;8\n",
        'value,Notes,name,\n3,"cheap, dull",Oats,\n8,,Maïs,\n,check these,,\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    assert crops(load(tmp_path, content)) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,valeu\nOats,3\nRye,8\n", "row 1: unknown column 'valeu'. Did you mean 'value'"),
        ("name,value,value\nOats,3,4\nRye,8,9\n", "appears twice"),
        ("name,value\nOats,3\nRye,2.5\n", "row 3, column value: found '2.5'; allowed: a whole number from 0 to 60"),
        ("name,value\nOats,3\nRye,\n", "row 3, column value: found an empty cell"),
        ("name,value\nOats,3\nRye,3,5\n", "row 3: found '5' in column 3, which has no heading"),
        ("name,value\nOats,3\noats,4\nRye,1\n", "row 3: 'oats' is a duplicate"),
        ('name,value\nOats,3\n"Rye,4\nPeas,1\n', "unmatched quote"),
        ("name,value\nOats,3\n\x1b[31m,4\n", "control character"),
        ("name,value\nOats,3\n", "found 1 rows; allowed: 2 to 16"),
        ("name,value\n" + "x,1\n" * 50_000, "found 50000 rows"),
        ("x" * 2_000_001, "allowed: at most 2,000,000"),
        ("", "no header row"),
    ],
    ids=range(12),
)
def test_a_bad_table_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, content)


def test_a_remark_under_a_table_does_not_become_a_row(tmp_path):
    (tmp_path / "characters.csv").write_text("name,ability\nPlain,none\nAsk about these\n")
    with pytest.raises(InputError, match="row 3: found only 'Ask about these'"):
        load_rules(find_game("hackers"), [tmp_path])


def test_a_thousands_separator_is_not_guessed():
    with pytest.raises(InputError, match="may mean 1000 or 1"):
        Whole("cash", "", low=0, high=5000).parse("1,000")


def test_every_problem_is_listed_at_once(tmp_path):
    (tmp_path / "crops.csv").write_text("name,value\nOats,99\nRye,x\n")
    (tmp_path / "charcters.csv").write_text("name,bonus\nAsh,1\n")
    (tmp_path / "settings.toml").write_text("dye = 3\ndie = 0\n")
    with pytest.raises(InputError) as caught:
        load_rules(GAME, [tmp_path], {"characters.Asch.bonus": 1})
    expected = ("'characters'", "'99'", "'x'", "Did you mean 'die'", "'0'", "Did you mean 'Ash'")
    assert [word in problem for word, problem in zip(expected, caught.value.problems, strict=True)] == [True] * 6


def test_a_change_file_edits_adds_removes_and_confirms(tmp_path):
    changes = """
        confirmed = ["die", "characters.Birch"]
        remove = ["crops.Oats"]
        characters.ash.bonus = 11
        [[crops]]
        name = "Kale"
        value = 9
    """
    ruleset = load(tmp_path, changes, "mine.toml")
    found = [(row["change"], row["key"]) for row in differences(load_rules(GAME), ruleset)]
    assert found == [("changed", "characters.Ash.bonus"), ("added", "crops.Kale"), ("removed", "crops.Oats")]
    assert [row["source"] for row in ruleset.tables["characters"]] == ["yours", "yours", "stand-in", "rulebook"]
    assert "1 of 4 rows of characters; 1 of 6 rows of crops." in notice(GAME, ruleset, 4)[0]
    assert restore_rules(GAME, json.loads(json.dumps(ruleset.to_json()))) == ruleset


def test_the_notice_goes_once_everything_is_confirmed():
    assert "bonus_counts_twice" in notice(GAME, load_rules(GAME), 4)[1]
    confirmed = {"confirmed": ["die", "bonus_counts_twice", "characters", "crops"]}
    assert notice(GAME, load_rules(GAME, [confirmed]), 4) == []


@pytest.mark.parametrize("content", ["a = " + "[" * 5000, "a" + ".a" * 100_000 + " = 1"], ids=["brackets", "dots"])
def test_deep_nesting_is_refused(tmp_path, content):
    with pytest.raises(InputError, match="nested too deeply"):
        load(tmp_path, content, "mine.toml")


@pytest.mark.parametrize("frame", [pl.DataFrame, pd.DataFrame, lambda data: pd.DataFrame(data).set_index("Name")])
def test_frames_are_tables(frame):
    table = frame({"Name": ["Oats", "Maïs"], "value": [3.0, 8.0], "source": [None, None]})
    assert crops(load_rules(GAME, [{"crops": table}])) == EXPECTED


def test_a_workbook_gives_its_formulas_results(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "mine.xlsx") as workbook:
        sheet = workbook.add_worksheet("Crops ")
        for number, row in enumerate([["A title"], [], ["Name", "Value"], ["Oats", "3"], ["Maïs"]]):
            sheet.write_row(number, 1, row)
        sheet.write_formula(4, 2, "=2*4", value=8)
        workbook.add_worksheet("doodles").write(0, 0, "anything")
    assert crops(load_rules(GAME, [tmp_path / "mine.xlsx"])) == EXPECTED


@pytest.mark.parametrize(("cell", "message"), [("=2*4", "no saved result"), ("#DIV/0!", "the error #DIV/0!")])
def test_a_formula_without_a_result_is_named(tmp_path, cell, message):
    workbook = openpyxl.Workbook()
    workbook.active.title = "crops"
    for row in (["name", "value"], ["Oats", 3], ["Rye", cell]):
        workbook.active.append(row)
    workbook.save(tmp_path / "mine.xlsx")
    with pytest.raises(InputError, match=f"cell B3: .*{message}"):
        load_rules(GAME, [tmp_path / "mine.xlsx"])


def test_a_workbook_that_is_damaged_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a readable"):
        load(tmp_path, "plain text", "mine.xlsx")
