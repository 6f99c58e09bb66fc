"""Whatever a designer does, the grid shows what is expected, and that is what plays and what downloads."""

import contextlib
import copy
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

import bitbalance
from bitbalance.studio.rules import downloads
from bitbalance.studio.rules.editor import Editor
from bitbalance.studio.rules.edits import Edit
from sim.catalog import find_game
from sim.support.files import write_whole
from tests.support import HARVEST

PLACES = st.integers(0, 4)
"""Only the first few rows are used, so that edits often meet."""
NUMBERS = st.integers(1, 4).map(str)
FORMS = st.sampled_from(["workbook", "patch"])


class EditedTable(RuleBasedStateMachine):
    """`expected` is the model: the cells of each row that the grid should show, in any order."""

    def __init__(self, game, table, keys, number, spare_name):
        super().__init__()
        self.game, self.table, self.keys, self.number, self.spare_name = game, table, keys, number, spare_name
        self.max_rows = next(declared.max_rows for declared in find_game(game).tables if declared.name == table)
        self.cleanup = contextlib.ExitStack()
        self.folder = Path(self.cleanup.enter_context(tempfile.TemporaryDirectory()))
        self.cleanup.enter_context(contextlib.chdir(self.folder))
        self.restart()
        self.expected = list(self.grid().values())
        self.past, self.future = [], []

    def teardown(self):
        self.cleanup.close()

    def grid(self):
        """The cells of the rows that are not struck out, by the rows' ids."""
        sheet = next(sheet for sheet in self.editor.view()["sheets"] if sheet["name"] == self.table)
        columns = [heading["name"] for heading in sheet["headings"][:-1]]
        kept = [row for row in sheet["rows"] if row["fate"] != "removed"]
        return {row["id"]: {name: row["cells"][at]["text"] for at, name in enumerate(columns)} for row in kept}

    def row_at(self, place):
        """Added rows come last in the grid, so the last row is always among those used."""
        rows = list(self.grid())
        return rows[(place - 1) % len(rows)]

    def loaded(self, view):
        rows = view.tables[self.table].rows.values()
        return [{column: value.text for column, value in row.items() if column != "source"} for row in rows]

    def expect(self, grid):
        self.past.append(self.expected)
        self.expected, self.future = list(grid.values()), []

    def type_in(self, cells):
        """Does nothing where the cells hold these texts already."""
        before = self.grid()
        after = copy.deepcopy(before)
        for row, column, text in cells:
            after[row][column] = text
        if after != before:
            self.editor.edit([Edit(self.table, *cell) for cell in cells])
            self.expect(after)

    def files_changed(self, grid):
        """The model does not say what Undo gives after this, only that it plays as shown."""
        self.expected, self.past, self.future = list(grid.values()), [], []

    def is_playable(self):
        return self.editor.rules.edited is not None

    @rule(place=PLACES, text=NUMBERS)
    def edit_a_number(self, place, text):
        self.type_in([(self.row_at(place), self.number, text)])

    @rule(place=PLACES, data=st.data())
    def rename(self, place, data):
        column = data.draw(st.sampled_from(self.keys))
        rows = self.loaded(bitbalance.view_rules(self.game))
        names = dict.fromkeys(row[column] for row in [*rows[:4], rows[-1]])
        self.type_in([(self.row_at(place), column, data.draw(st.sampled_from([self.spare_name[column], *names])))])

    @rule(first=PLACES, second=PLACES)
    def exchange_names(self, first, second):
        grid, rows = self.grid(), [self.row_at(first), self.row_at(second)]
        pairs = zip(rows, reversed(rows), strict=True)
        self.type_in([(row, key, grid[other][key]) for row, other in pairs for key in self.keys])

    @rule(place=PLACES)
    def add_a_row(self, place):
        grid, like = self.grid(), self.row_at(place)
        row = self.editor.add_row(self.table, like)
        name = {key: self.grid()[row][key] for key in self.keys}
        self.expect(grid | {row: grid[like] | name})

    @precondition(lambda self: len(self.expected) > 3)
    @rule(place=PLACES)
    def remove_a_row(self, place):
        grid, row = self.grid(), self.row_at(place)
        self.editor.remove_row(self.table, row)
        del grid[row]
        self.expect(grid)

    @rule()
    def undo(self):
        if self.past:
            self.editor.undo()
            self.future.append(self.expected)
            self.expected = self.past.pop()
        else:
            self.editor.undo()
            self.files_changed(self.grid())

    @precondition(lambda self: self.future)
    @rule()
    def redo(self):
        self.editor.redo()
        self.past.append(self.expected)
        self.expected = self.future.pop()

    @rule()
    def restart(self):
        self.editor = Editor(self.game, self.folder / "home")

    def download(self, form):
        name, content = getattr(downloads, form)(self.editor.rules)
        path = Path(tempfile.mkdtemp(dir=self.folder), name)
        path.write_bytes(content)
        return path

    @precondition(is_playable)
    @rule(form=FORMS)
    def load_a_download(self, form):
        grid, digest, path = self.grid(), self.editor.rules.edited.digest, self.download(form)
        beneath = self.editor.rules.draft.files if form == "patch" else []
        assert bitbalance.view_rules(self.game, rules=[*beneath, path]).digest == digest
        self.editor.take_upload(path)
        assert self.editor.rules.playable().digest == digest
        self.files_changed(grid)

    @precondition(is_playable)
    @rule(place=PLACES, text=NUMBERS, is_running=st.booleans())
    def save_a_followed_file(self, place, text, is_running):
        """Changes one number in the last of the files, or in a new workbook if there is none."""
        if not self.editor.rules.draft.files:
            self.editor.use_files([bitbalance.export(self.game, self.folder / "mine.xlsx")])
        grid, row, rules = self.grid(), self.row_at(place), self.editor.rules
        in_files = rules.base.tables[self.table].rows
        if row not in in_files or in_files[row][self.number].text == text:
            return
        key, path = f"{self.table}.{row}.{self.number}", rules.draft.files[-1]
        if path.suffix == ".toml":
            others = [line for line in path.read_text().splitlines() if not line.startswith(f'"{key}"')]
            end = next((at for at, line in enumerate(others) if line.startswith("[[")), len(others))
            write_whole(path, "\n".join([*others[:end], f'"{key}" = {text}', *others[end:]]))
        else:
            saved = Path(tempfile.mkdtemp(dir=self.folder), path.name)
            bitbalance.export(self.game, saved, rules=path, set={key: text}).replace(path)
        if not is_running:
            self.restart()
        grid[row][self.number] = text
        self.files_changed(grid)

    @invariant()
    def the_grid_is_as_expected_and_is_what_plays(self):
        shown = list(self.grid().values())
        assert in_one_order(shown) == in_one_order(self.expected)
        if self.is_playable():
            sent_to_a_worker = json.loads(json.dumps(self.editor.rules.options()))
            assert in_one_order(self.loaded(bitbalance.view_rules(**sent_to_a_worker))) == in_one_order(shown)
        elif len(shown) > self.max_rows:
            errors = self.editor.view()["errors"]
            assert any(f"found {len(shown)} rows; allowed:" in error["message"] for error in errors)
        else:
            names = {tuple(row[key] for key in self.keys) for row in shown}
            assert len(names) < len(shown), "only too many rows, or two of one name, may stop these rules"


def in_one_order(rows):
    return sorted(tuple(row.values()) for row in rows)


def check(*table, examples):
    # Each step reloads the rules, so shrinking a failure would take minutes.
    limits = settings(max_examples=examples, stateful_step_count=20, phases=[Phase.generate])
    run_state_machine_as_test(lambda: EditedTable(*table), settings=limits)


def test_a_table_with_one_name_for_each_row():
    check(HARVEST, "crops", ["name"], "value", {"name": "Dr. Oak = 1"}, examples=15)


def test_one_row_too_many_stops_the_rules_until_it_is_undone():
    table = EditedTable(HARVEST, "crops", ["name"], "value", {})
    with table.cleanup:
        while len(table.expected) <= table.max_rows:
            assert table.is_playable()
            table.add_a_row(0)
        assert not table.is_playable()
        table.the_grid_is_as_expected_and_is_what_plays()
        table.undo()
        assert table.is_playable()
        table.the_grid_is_as_expected_and_is_what_plays()


@pytest.mark.parametrize("field", ['bb.Text("field", "")', 'bb.Whole("field", "", low=0, high=99)'])
def test_a_table_whose_rows_are_named_by_two_cells_as_in_a_list_of_decks(harvest, field):
    columns = f'({field}, bb.Reference("crop", "", table="crops"), bb.Whole("count", "", low=0, high=9))'
    table = f'bb.Table("plots", "", {columns}, 40, key_columns=2, order_matters=False),'
    Path(harvest).write_text(Path(harvest).read_text().replace("tables=[", f"tables=[{table}"))
    Path("plots.csv").write_text("field,crop,count\n1,Oats,1\n1,Rye,2\n2,Oats,3\n2,Rye,3\n3,Peas,5\n")
    check(harvest, "plots", ["field", "crop"], "count", {"field": "7", "crop": "Beans"}, examples=8)
