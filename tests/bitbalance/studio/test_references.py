"""Adding, renaming and removing a row that other cells name, and where each error then stands."""

import pytest

import bitbalance
from bitbalance.studio.rules import downloads
from bitbalance.studio.rules.editor import Editor
from bitbalance.studio.rules.edits import Edit
from tests.support import ROOT


@pytest.fixture
def editor_of(tmp_path):
    return lambda game: Editor(str(ROOT / game) if game.endswith(".py") else game, tmp_path / "home")


def played(editor, table):
    return editor.rules.playable().tables[table].rows


def rename(editor, table, row, name):
    editor.edit([Edit(table, row, "name", name)])


def places(editor):
    return [(error["table"], error["row"], error["column"]) for error in editor.view()["errors"]]


def test_a_renamed_card_is_renamed_in_its_decks_as_one_change_that_can_be_taken_back(editor_of):
    editor = editor_of("mining-war")
    rename(editor, "cards", "Worms", "Wyrms")
    assert played(editor, "decks")["Botnet.Wyrms"]["count"].text == "4"
    (change,) = editor.view()["changes"]
    assert (change["what"], change["also"]) == ("Worms · name", "Carried through to 1 row of decks.")
    editor.revert("cards", "Worms", "name")
    assert not editor.rules.draft.edits


def test_the_decks_follow_a_card_through_a_refused_name_and_an_exchange_of_names(editor_of):
    editor = editor_of("mining-war")
    rename(editor, "cards", "Worms", "Wyrms")
    rename(editor, "cards", "Worms", "Quantum Rig")
    assert places(editor) == [("cards", "Worms", "name")]
    rename(editor, "cards", "Quantum Rig", "Worms")
    decks = played(editor, "decks")
    assert (decks["Botnet.Quantum Rig"]["count"].text, decks["Tycoon.Worms"]["count"].text) == ("4", "2")


def test_a_download_with_a_renamed_card_loads_again_as_the_same_rules(editor_of, tmp_path):
    editor = editor_of("mining-war")
    rename(editor, "cards", "Worms", "Wyrms")
    digest, (name, content) = editor.rules.playable().digest, downloads.workbook(editor.rules)
    (tmp_path / name).write_bytes(content)
    editor.use_files([tmp_path / name])
    assert editor.rules.playable().digest == digest and not editor.view()["changes"]


def test_a_renamed_tag_is_renamed_in_lists_and_abilities(editor_of):
    editor = editor_of("age-of-bitcoin")
    rename(editor, "tags", "Business", "Firm")
    before, after = editor.rules.base.tables["investments"].rows, played(editor, "investments")
    for name, cells in before.items():
        assert after[name]["tags"].text == cells["tags"].text.replace("Business", "Firm")
    assert "firm" in after["Holding Company"]["ability"].understood.lower()
    assert len(editor.view()["changes"]) == 1


def test_a_name_that_is_only_a_word_of_the_abilities_leaves_them_alone(editor_of):
    editor = editor_of("mining-war")
    rename(editor, "cards", "Bugs", "multi")
    rename(editor, "cards", "Bugs", "Beetles")
    assert played(editor, "cards")["Worms"]["ability"].text == "multi"


def test_a_removed_place_takes_its_links_with_it_and_brings_them_back(editor_of):
    editor = editor_of("examples/routes/routes.py")
    editor.remove_row("places", "Glen")
    for table in ("links", "goals"):
        rows = editor.rules.base.tables[table].rows
        kept = [name for name, cells in rows.items() if "Glen" not in (cells["start"].text, cells["end"].text)]
        assert list(played(editor, table)) == kept and len(kept) < len(rows)
    editor.revert("places", "Glen", "")
    assert not editor.rules.draft.edits


def test_an_added_card_is_offered_to_the_decks_and_takes_its_rows_with_it(editor_of):
    editor = editor_of("mining-war")
    card, row = editor.add_row("cards", "Worms"), editor.add_row("decks", "Botnet.Worms")
    decks = next(sheet for sheet in editor.view()["sheets"] if sheet["name"] == "decks")
    assert "Worms (2)" in decks["headings"][1]["choices"]
    editor.edit([Edit("decks", row, "card", "Worms (2)")])
    rename(editor, "cards", card, "Maggots")
    assert "Botnet.Maggots" in played(editor, "decks")
    editor.remove_row("cards", card)
    assert not editor.rules.draft.edits


@pytest.mark.parametrize(
    ("game", "table"), [("mining-war", "decks"), ("skymines", "borders"), ("skymines", "tank"), ("empire", "cards")]
)
def test_a_new_row_does_not_begin_as_an_error(editor_of, game, table):
    editor = editor_of(game)
    editor.add_row(table)
    assert len(played(editor, table)) == len(editor.rules.base.tables[table].rows) + 1


def test_an_error_of_a_whole_deck_stands_at_the_row_that_was_edited(editor_of):
    editor = editor_of("mining-war")
    editor.edit([Edit("decks", "Tycoon.Quantum Rig", "count", "0")])
    assert places(editor) == [("decks", "Tycoon.Quantum Rig", "deck")]
    assert "(max resource percent)" in editor.view()["errors"][0]["message"]


def test_a_card_that_the_code_names_is_marked_when_it_is_renamed_without_a_path(editor_of):
    editor = editor_of("examples/letters/letters.py")
    rename(editor, "cards", "Censor", "Critic")
    editor.edit([Edit("cards", "Poet", "copies", "2")])
    assert places(editor) == [("cards", "Censor", "name")]
    assert editor.view()["errors"][0]["message"].startswith("letters.py, line ")


def test_an_error_in_a_followed_file_stands_at_its_cell(editor_of, tmp_path):
    editor, folder = editor_of("mining-war"), bitbalance.export("mining-war", tmp_path / "mine")
    editor.use_files([folder])
    assert editor.rules.edited
    cards = folder / "cards.csv"
    cards.write_text(cards.read_text("utf-8").replace("boost 1", "frobnicate 1", 1), "utf-8")
    assert places(editor) == [("cards", "Botmaster", "ability")]
    assert str(tmp_path) not in str(editor.view())
