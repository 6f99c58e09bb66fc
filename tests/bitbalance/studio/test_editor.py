"""Edits, files and what is kept, without a server."""

import json
import os
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bitbalance
from bitbalance.studio.rules import downloads
from bitbalance.studio.rules.editor import Editor
from bitbalance.studio.rules.edits import Edit
from sim.support.files import write_whole
from tests.support import HARVEST


@pytest.fixture
def editor(harvest, tmp_path):
    return Editor(harvest, tmp_path / "home")


def cell(editor, table, row, column):
    sheet = next(sheet for sheet in editor.view()["sheets"] if sheet["name"] == table)
    names = [heading["name"] for heading in sheet.get("headings", [{"name": "value"}])]
    return next(line for line in sheet["rows"] if line["id"] == row)["cells"][names.index(column)]


def rewrite(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def test_the_patch_and_the_workbook_give_the_edited_rules(editor, harvest, tmp_path):
    added = editor.add_row("characters", "Ash")
    editor.remove_row("characters", "Elm")
    editor.edit([Edit("characters", "Ash", "name", "Dr. Ash = 1"), Edit("characters", "Ash", "bonus", "7")])
    editor.edit([Edit("characters", added, "name", "007"), Edit("settings", "bonus_counts_twice", "value", "yes")])
    edited = editor.rules.playable()
    assert list(edited.tables["characters"].rows) == ["Dr. Ash = 1", "Birch", "Cedar", "007"]
    assert edited.tables["characters"].rows["Dr. Ash = 1"]["bonus"].text == "7"
    for name, content in (downloads.patch(editor.rules), downloads.workbook(editor.rules)):
        (tmp_path / name).write_bytes(content)
        assert bitbalance.view_rules(harvest, rules=name).digest == edited.digest


def test_a_row_that_takes_anothers_name_keeps_its_values(tmp_path):
    editor = Editor("empire", tmp_path)
    for row, column, text in [("Carl", "storage", "8"), ("Vernon", "name", "Vera"), ("Carl", "name", "Vernon")]:
        editor.edit([Edit("characters", row, column, text)])
    played = editor.rules.playable().tables["characters"].rows
    assert (played["Vernon"]["storage"].text, played["Vera"]["storage"].text) == ("8", "3")


def test_a_name_that_is_taken_or_refused_is_marked_at_its_cell_and_hides_no_other_error(editor):
    editor.edit([Edit("characters", "Ash", "name", "elm"), Edit("characters", "Birch", "name", "")])
    editor.edit([Edit("characters", "Ash", "bonus", "61")])
    assert "another row is named" in cell(editor, "characters", "Ash", "name")["error"]
    assert "empty cell" in cell(editor, "characters", "Birch", "name")["error"]
    assert "'61'" in cell(editor, "characters", "Ash", "bonus")["error"]
    assert not editor.rules.edited and len(editor.view()["errors"]) == 3


def test_a_number_shows_as_it_plays_and_a_thousands_separator_is_refused(editor):
    editor.edit([Edit("characters", "Ash", "bonus", "$7.0")])
    assert cell(editor, "characters", "Ash", "bonus")["text"] == "7"
    editor.edit([Edit("characters", "Ash", "bonus", "1,000")])
    assert "thousands separator" in cell(editor, "characters", "Ash", "bonus")["error"]


@pytest.mark.parametrize("saves", [(5, 2), (5, 10), (2,)])
def test_a_value_saved_after_an_edit_is_the_one_that_plays(editor, tmp_path, saves):
    (tmp_path / "mine.toml").write_text("die = 30")
    editor.follow("mine.toml")
    editor.edit([Edit("characters", "Ash", "bonus", "5"), Edit("characters", "Elm", "bonus", "6")])
    for bonus in saves:
        write_whole(tmp_path / "mine.toml", f'"characters.Ash.bonus" = {bonus}')
        played = editor.rules.playable().tables["characters"].rows
        assert (played["Ash"]["bonus"].text, played["Elm"]["bonus"].text) == (str(bonus), "6")


def test_an_edit_that_a_save_overrules_is_named_and_can_be_brought_back(editor, harvest, tmp_path):
    editor.edit([Edit("characters", "Ash", "bonus", "5")])
    rewrite("characters.csv", "Ash,10", "Ash,2")
    restarted = Editor(harvest, tmp_path / "home")
    assert cell(restarted, "characters", "Ash", "bonus")["text"] == "2"
    assert restarted.view()["overruled"] == ["Ash · bonus: 5"]
    restarted.undo()
    assert cell(restarted, "characters", "Ash", "bonus")["text"] == "5" and not restarted.view()["overruled"]


def test_a_downloaded_workbook_with_an_added_row_loads_again_and_later_edits_stay(editor, tmp_path):
    editor.add_row("characters", "Ash")
    editor.edit([Edit("characters", "Elm", "name", "Oak")])
    name, content = downloads.workbook(editor.rules)
    (tmp_path / name).write_bytes(content)
    editor.edit([Edit("characters", "Elm", "bonus", "7")])
    before = editor.rules.playable().digest
    editor.follow(name)
    assert editor.rules.playable().digest == before
    assert [change["what"] for change in editor.view()["changes"]] == ["Oak · bonus"]


def test_rows_of_equal_values_do_not_exchange_names_again_when_their_download_is_loaded(editor, tmp_path):
    editor.edit([Edit("characters", "Ash", "name", "Birch"), Edit("characters", "Birch", "name", "Ash")])
    name, content = downloads.workbook(editor.rules)
    (tmp_path / name).write_bytes(content)
    editor.follow(name)
    assert list(editor.rules.playable().tables["characters"].rows)[:2] == ["Birch", "Ash"]


def test_edits_that_were_saved_in_format_2_open(editor, tmp_path):
    added = [["characters", "\t1", column, text] for column, text in [("name", "Oak"), ("bonus", "3"), ("", "added")]]
    edits = [["characters", "Ash", "bonus", "5"], *added]
    saved = {"format_version": 2, "files": [], "players": 2, "strategy": None, "edits": edits, "earlier": [edits[:1]]}
    (tmp_path / "home" / "rules.json").write_text(json.dumps(saved | {"undone": []}))
    assert [change["how"] for change in editor.view()["changes"]] == ["10 → 5", "added"]
    editor.undo()
    assert [change["how"] for change in editor.view()["changes"]] == ["10 → 5"]


@given(st.lists(st.tuples(st.sampled_from(["Ash", "Elm"]), st.sampled_from(["name", "bonus"]), st.text(max_size=6))))
def test_whatever_is_typed_plays_or_is_marked_at_a_cell_and_can_be_undone(tmp_path_factory, typed):
    editor = Editor(HARVEST, tmp_path_factory.mktemp("home"))
    for row, column, text in typed:
        editor.edit([Edit("characters", row, column, text)])
    cells = [cell(editor, "characters", row, column) for row in ("Ash", "Elm") for column in ("name", "bonus")]
    assert bool(editor.rules.edited) != any("error" in found for found in cells)
    for _ in typed:
        editor.undo()
    assert editor.rules.edited.digest == editor.rules.base.digest and not editor.view()["changes"]


def test_an_error_stands_at_its_cell_also_in_a_renamed_or_added_row(editor):
    added = editor.add_row("characters")
    editor.edit([Edit("characters", "Ash", "name", "Oak"), Edit("characters", "Ash", "bonus", "61")])
    editor.edit([Edit("characters", added, "bonus", "lots"), Edit("settings", "die", "value", "0")])
    assert cell(editor, "characters", "Ash", "bonus")["error"] == "found '61'; allowed: a whole number from 0 to 60."
    assert "'lots'" in cell(editor, "characters", added, "bonus")["error"]
    assert "from 1 to 100" in cell(editor, "settings", "die", "value")["error"]
    assert [error["where"] for error in editor.view()["errors"]] == [
        "characters: Elm (2) · bonus",
        "characters: Oak · bonus",
        "settings: die",
    ]
    with pytest.raises(bitbalance.InputError, match="have errors"):
        downloads.patch(editor.rules)


def test_an_edit_makes_a_stand_in_yours(editor):
    assert cell(editor, "settings", "die", "value")["source"] == "stand-in"
    editor.edit([Edit("settings", "die", "value", "6")])
    assert cell(editor, "settings", "die", "value") == {"text": "6", "was": "30", "source": "yours", "understood": ""}


def test_the_games_own_tables_are_followed_and_an_edit_of_a_lost_row_is_named(editor):
    editor.edit([Edit("characters", "Elm", "bonus", "5")])
    rewrite("characters.csv", "Elm", "Oak")
    assert list(editor.rules.playable().tables["characters"].rows)[-1] == "Oak"
    assert "not applied" in editor.view()["changes"][0]["how"]
    assert "characters.Elm.bonus" not in tomllib.loads(downloads.patch(editor.rules)[1].decode())


def test_a_broken_file_is_named_and_the_edits_wait_for_it(editor, harvest):
    editor.edit([Edit("characters", "Ash", "bonus", "5")])
    rewrite(harvest, "ROUNDS = 4", "ROUNDS = = 4")
    assert "SyntaxError" in editor.view()["broken"][0] and not editor.rules.edited
    rewrite(harvest, "ROUNDS = = 4", "ROUNDS = 4")
    assert editor.rules.playable().tables["characters"].rows["Ash"]["bonus"].text == "5"


def test_a_followed_file_that_is_gone_can_be_dropped(editor, harvest, tmp_path):
    bitbalance.export(harvest, "mine.xlsx", set="die=6")
    editor.follow("mine.xlsx")
    os.remove("mine.xlsx")
    restarted = Editor(harvest, tmp_path / "home")
    assert "mine.xlsx: no such file" in restarted.view()["broken"][0]
    restarted.drop_file("mine.xlsx")
    assert restarted.rules.playable().settings["die"][1].text == "30"


def test_two_studios_keep_each_others_edits(editor, harvest, tmp_path):
    other = Editor(harvest, tmp_path / "home")
    assert not other.view()["changes"]
    editor.edit([Edit("characters", "Ash", "bonus", "5")])
    other.edit([Edit("characters", "Elm", "bonus", "6")])
    assert [change["row"] for change in editor.view()["changes"]] == ["Ash", "Elm"]


def test_damaged_edits_are_set_aside(editor, tmp_path):
    (tmp_path / "home" / "rules.json").write_text('{"edits": [["charac')
    assert not editor.view()["changes"]
    assert (tmp_path / "home" / "damaged rules.json").read_text() == '{"edits": [["charac'
