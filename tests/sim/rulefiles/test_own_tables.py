"""The tables beside a user's own game load like those given with --rules, and their faults say where they are."""

from dataclasses import replace

import openpyxl
import pytest

from bitbalance.new_game import write_game
from sim.catalog import find_game
from sim.rulefiles.defaults import default_rules
from sim.rulefiles.export import export_rules
from sim.rulefiles.loading import load_rules
from sim.rules.ruleset import Problem, RuleError
from tests.sim.sheets.making import saved

HEADER = "name,cost,points,copies,ability\n"
CHARACTERS = "name,coins,ability\nAsh,2,\nElm,3,+1 coin\n"
FOR_PRINTING = HEADER + "Forge,2,1,1,+1 coin\nBarn,3,4,1,\nForge,2.0,1,1,+1 coin\nForge,2,1,1,+1 coin\nBarn,3,4,1,-\n"


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    return find_game(str(write_game(tmp_path_factory.mktemp("new") / "village", "cards")))


@pytest.fixture
def own(template, tmp_path):
    """Returns the card game with these files in place of its own."""

    def own(**files):
        folder = tmp_path / "village"
        folder.mkdir()
        for name, text in ({"characters": CHARACTERS} | files).items():
            (folder / f"{name}.csv").write_text(text)
        return replace(template, data=folder)

    return own


@pytest.fixture(params=["own", "given"])
def load(request, template, own):
    """Loads the files as the game's own tables, or through --rules."""

    def load(**files):
        game = own(**files)
        return default_rules(game) if request.param == "own" else load_rules(template, [game.data])

    return load


def column(ruleset, name):
    return {row["name"]: row[name] for row in ruleset.tables["cards"]}


def faults_of(load, *arguments, **options):
    with pytest.raises(RuleError) as caught:
        load(*arguments, **options)
    return caught.value.faults


def cells(faults):
    return {(f.place.file, f.place.line, f.table, f.row, f.column) for f in faults}


@pytest.mark.parametrize("heading", ["", ",Description"])
def test_a_missing_ability_column_is_refused(load, heading):
    (fault,) = faults_of(load, cards=f"Name,Qty,Cost,VP{heading}\nForge,9,1,1{heading and ',Gain 2 coins.'}\n")
    assert cells([fault]) == {("cards.csv", 1, "cards", "", "ability")}
    assert ("'Description'" in fault.message) == bool(heading)


def test_an_empty_ability_column_is_fine(load):
    assert column(load(cards=HEADER + "Forge,1,1,9,\n"), "ability") == {"Forge": ""}


def test_an_optional_column_is_not_taken_for_empty_beside_an_unknown_one(own, template):
    cards, characters = template.tables
    columns = tuple(replace(each, blank=0) if each.name == "points" else each for each in cards.columns)
    game = replace(own(cards=""), tables=(replace(cards, columns=columns), characters))
    (game.data / "cards.csv").write_text("name,cost,Glory,copies,ability\nForge,1,5,9,\n")
    assert [fault.column for fault in faults_of(default_rules, game)] == ["points"]
    (game.data / "cards.csv").write_text("name,cost,copies,ability\nForge,1,9,\n")
    assert default_rules(game).remarks == ("cards.csv: there is no column points, so it is 0 in every row.",)


@pytest.mark.parametrize("dash", ["-", "–", "—", "None"])
def test_a_dash_is_zero(load, dash):
    ruleset = load(cards=HEADER + f"Forge,{dash},2,9,{dash}\nBarn,3,{dash},9,\n")
    assert (column(ruleset, "cost"), column(ruleset, "points")) == ({"Forge": 0, "Barn": 3}, {"Forge": 2, "Barn": 0})


def test_a_dash_is_zero_even_where_an_empty_cell_is_one():
    copies = next(table for table in find_game("skymines").tables if "copies" in table.by_name).by_name["copies"]
    assert (copies.parse(""), copies.parse("-")) == (1, 0)


@pytest.mark.parametrize("cell", ["", "n/a"])
def test_a_number_that_is_not_given_is_still_refused(load, cell):
    assert [fault.column for fault in faults_of(load, cards=HEADER + f"Forge,{cell},2,9,\n")] == ["cost"]


@pytest.mark.parametrize(
    "text",
    [
        FOR_PRINTING,
        "name,cost,points,ability\n" + "Forge,2,1,+1 coin\n" * 3 + "Barn,3,4,\n" * 2,
        HEADER + "Forge,2,1,2,+1 coin\nBarn,3,4,2,\nForge,2,1,1,+1 coin\n",
    ],
    ids=["ones", "no count", "batches"],
)
def test_rows_that_are_alike_are_copies(load, text):
    ruleset = load(cards=text)
    assert column(ruleset, "copies") == {"Forge": 3, "Barn": 2}
    assert "added up as copies" in ruleset.remarks[0]


def test_the_limit_on_rows_counts_copies_once(load):
    rows = "".join(f"Card {number},1,1,1,\n" * 10 for number in range(10))
    assert list(column(load(cards=HEADER + rows), "copies").values()) == [10] * 10


@pytest.mark.parametrize(
    ("rows", "line", "heading", "words"),
    [
        ("Forge,2,1,1,\nForge,3,1,1,\n", 3, "name", "see cards.csv, row 2"),
        ("Forge,2,1,3,\n" * 3, 2, "copies", "may mean 3 copies or 9"),
        ("Forge,2,1,1,\n" * 21, 2, "copies", "21 copies in all"),
        ("Forge,2,1,1,\nForge,2,1,some,\n", 3, "copies", "found 'some'"),
    ],
    ids=["unlike", "totals", "too many", "no number"],
)
def test_repeated_rows_that_cannot_be_added_up_are_refused(load, rows, line, heading, words):
    (fault,) = faults_of(load, cards=HEADER + rows)
    assert cells([fault]) == {("cards.csv", line, "cards", "Forge", heading)} and words in fault.message


def test_an_export_changes_every_copy_of_a_card(template, tmp_path):
    sheet = saved(tmp_path / "mine.xlsx", cards=FOR_PRINTING)
    ruleset = load_rules(template, [sheet], {"cards.Forge.cost": 5, "cards.Barn.copies": 7})
    export_rules(template, ruleset, tmp_path / "back.xlsx")
    rows = openpyxl.load_workbook(tmp_path / "back.xlsx")["cards"].iter_rows(min_row=2, values_only=True)
    expected = [("Forge", 5, 1), ("Barn", 3, 7), ("Forge", 5, 1), ("Forge", 5, 1), ("# Barn", 3, 1)]
    assert [(row[0], row[1], row[3]) for row in rows] == expected


def test_a_workbook_that_an_earlier_release_exported_loads(template, tmp_path):
    text = "name,cost,points,copies,ability,source\nTower,2,10,4,, (yours: cost)\nKeep,2,9,4,, (yours: cost)\n"
    ruleset = load_rules(template, [saved(tmp_path / "old.xlsx", cards=text)])
    assert column(ruleset, "source") == {"Tower": "yours", "Keep": "yours"}


def test_a_second_file_of_a_table_is_named(load):
    ruleset = load(cards=HEADER + "Forge,1,1,9,\n", cards_v3=HEADER + "Forge,2,1,9,\n")
    assert column(ruleset, "cost") == {"Forge": 1}
    assert "'cards_v3.csv' was not read, since 'cards.csv' holds" in ruleset.remarks[0]


def test_a_workbook_beside_a_table_is_named_and_other_files_are_not(own):
    game = own(cards=HEADER + "Forge,1,1,9,\n", playtests="game,winner\n1,Ash\n")
    saved(game.data / "cards.xlsx", cards=HEADER + "Forge,2,1,9,\n")
    (remark,) = default_rules(game).remarks
    assert "'cards.xlsx' was not read" in remark


def test_a_long_table_is_told_of_the_limit_and_of_its_other_faults(load):
    rows = "".join(f"Card {number},1,1,1,\n" for number in range(1099))
    cell, size = faults_of(load, cards=HEADER + rows + "Forge,much,1,1,\n")
    assert cells([cell]) == {("cards.csv", 1101, "cards", "Forge", "cost")}
    assert "found 1100 rows; allowed: 1 to 1024" in size.text


def test_no_fault_hides_another(load):
    cards = "name,cost,copies,ability\nWell,1,6,juggle\nMill,99,6,\nMill,2,6,yodel\nInn,1,1,,stray\n"
    assert cells(faults_of(load, cards=cards, characters="name,coins,ability\nPoet,lots,rhyme\n")) == {
        ("cards.csv", 1, "cards", "", "points"),
        ("cards.csv", 2, "cards", "Well", "ability"),
        ("cards.csv", 3, "cards", "Mill", "cost"),
        ("cards.csv", 4, "cards", "Mill", "name"),
        ("cards.csv", 4, "cards", "Mill", "ability"),
        ("cards.csv", 5, "cards", "Inn", ""),
        ("characters.csv", 2, "characters", "Poet", "coins"),
        ("characters.csv", 2, "characters", "Poet", "ability"),
    }


@pytest.mark.parametrize("files", [{"cards": "a,b\n"}, {"cards_v1": HEADER + "Forge,1,1,9,\n", "cards_v2": HEADER}])
def test_a_table_that_cannot_be_read_hides_no_fault_of_another(load, files):
    faults = faults_of(load, characters="name,coins,ability\nPoet,1,rhyme\n", **files)
    assert [(fault.table, fault.column) for fault in faults] == [("cards", ""), ("characters", "ability")]


def test_a_missing_table_hides_no_fault_of_another(own):
    faults = faults_of(default_rules, own(characters="name,coins,ability\nPoet,1,rhyme\n"))
    assert [(fault.table, fault.column) for fault in faults] == [("cards", ""), ("characters", "ability")]


def test_a_fault_in_an_existing_ability_keeps_its_cell_beside_the_games_own_objection(template, tmp_path):
    rows = "".join(f"Card {number},1,1,20,\n" for number in range(205))
    sheet = saved(tmp_path / "mine.xlsx", cards=HEADER + "Well,1,1,6,juggle\n" + rows)
    setting, ability, objection = faults_of(load_rules, template, [sheet], {"rounds": 0}, players=[2])
    assert (ability.table, ability.row, ability.column, ability.place.cell) == ("cards", "Well", "ability", "E2")
    assert (setting.table, setting.row) == ("settings", "rounds")
    assert "found 4106 cards" in objection.message


@pytest.mark.parametrize(("name", "row"), [("empire", "Lawsuit"), ("mining-war", "Miner")])
def test_a_fault_in_an_existing_ability_of_a_built_in_game_keeps_its_cell(name, row):
    changes = {f"cards.{row}.ability": "juggle", "no_such_setting": 1}
    _, fault = faults_of(load_rules, find_game(name), [], changes, players=[2])
    assert (fault.table, fault.row, fault.column) == ("cards", row, "ability")


def test_an_objection_to_an_own_table_names_its_file_and_row(own):
    ruleset = default_rules(own(cards=HEADER + "Forge,1,1,9,\nBarn,1,1,9,\n"))
    assert str(ruleset.locate(Problem("cards.Barn.cost", "too low.")).place) == "cards.csv, row 3, column cost"


def test_a_fault_in_an_own_table_hides_no_objection_of_the_game(own):
    rows = "".join(f"Card {number},1,1,20,\n" for number in range(205))
    ability, objection = faults_of(load_rules, own(cards=HEADER + "Well,1,1,6,juggle\n" + rows), players=[2])
    assert cells([ability]) == {("cards.csv", 2, "cards", "Well", "ability")}
    assert objection.text.startswith("cards.csv (cards): found 4106 cards")


def test_the_game_does_not_object_to_the_lack_of_a_faulty_row(own):
    def problems(ruleset, players):
        return [Problem("cards", "needs two cards.")] if len(ruleset.tables["cards"]) < 2 else []

    game = replace(own(cards=HEADER + "Well,lots,1,6,\nMill,1,1,6,\n"), problems=problems)
    assert [fault.column for fault in faults_of(load_rules, game, players=[2])] == ["cost"]
