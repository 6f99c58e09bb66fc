"""Every command that we print runs as printed and means the same, whatever the names and paths hold."""

import shlex
import shutil
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import bitbalance
from bitbalance.cli import main
from experiments.catalog import planner_for
from experiments.studies.balance.lever_choice import adjusted_levers
from experiments.studies.balance.levers import changes_of
from reports.patches import note
from reports.words import change_words
from sim.sheets.grid import clean
from sim.support.errors import printable
from sim.support.files import csv_file
from sim.support.paths import without_paths
from strategies.specs import parse_spec
from tests.support import HARVEST, PIG

PIECES = [*"=.,:;*\"'$%&-+[]`\\ aB2é龍", ".bonus=", ",die=", "\N{ZERO WIDTH JOINER}"]
texts = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
# With a letter, so that a sheet does not take the row for an empty one.
names = st.tuples(texts, texts).map(lambda ends: clean("x".join(ends)))


def study_of(kind, game=HARVEST, **options):
    return planner_for(kind, game, **options)


def retyped(line):
    """The study that the command line makes of a printed line. Raises InputError if it is refused."""
    _, kind, *words = shlex.split(printable(line))
    given = main.commands[kind].make_context(kind, words).params
    study = study_of(kind, **{name: value for name, value in given.items() if value not in (None, False, ())})
    study.check()
    return study


@pytest.fixture(scope="module")
def rules_with(tmp_path_factory):
    """Writes tables in which a character and a crop have the name. Another character's name begins it."""

    def write(name):
        folder = tmp_path_factory.mktemp("it's a=b, $c")
        characters = [("name", "bonus"), (name, 1), (f"{name}. Jr", 1), ("Elm", 1)]
        (folder / "characters.csv").write_bytes(csv_file(characters))
        (folder / "crops.csv").write_bytes(csv_file([("name", "value"), (name, 1), ("Rye", 2)]))
        return {"rules": str(folder), "players": 2}

    return write


@given(name=names)
@example(name="=2+2")
@example(name="-x")
def test_a_printed_command_means_the_same(rules_with, name):
    changes = {f"characters.{name}.bonus": 3, f"characters.{name}. Jr.bonus": 2, f"crops.{name}.value": 4}
    study = study_of("report", **rules_with(name), set=changes, character=name, forbid=name, effort="quick")
    for line in (study.command(), study.suggestion("impact"), study.suggestion("run")):
        again = retyped(line)
        assert changes.items() <= again.ruleset.values().items()
        assert again.plans[0].characters == (name,)
        assert again.plans[0].players[0].forbidden == (name,)


@given(name=names)
@example(name="a=b")
def test_a_sweep_varies_the_named_cells(rules_with, name):
    vary = {f"characters.{name}.bonus": [1, 2], f"characters.{name}. Jr.bonus": [3]}
    again = retyped(study_of("sweep", **rules_with(name), vary=vary).command())
    assert [axis.name for axis in again.axes] == list(vary)
    assert [values for values, _ in again.grid] == [(1, 3), (2, 3)]


def test_a_sweep_keeps_the_commas_inside_a_value(rules_with):
    study = study_of("sweep", **rules_with("x"), vary={"crops.Rye.name": ['Rye, "wild"', "Oats"]})
    assert [values for values, _ in retyped(study.command()).grid] == [('Rye, "wild"',), ("Oats",)]


@given(name=names)
@example(name="a,die=2; b")
def test_a_variant_changes_the_named_cells(rules_with, name):
    changes = {f"characters.{name}.bonus": 3, "die": 2, f"crops.{name}.value": 4}
    again = retyped(study_of("compare", **rules_with(name), variant=[changes]).command())
    ((_, ruleset),) = again.variants.values()
    assert changes.items() <= ruleset.values().items()


@given(name=names)
@example(name="*")
@example(name="[E]lm=")
def test_a_patch_moves_the_named_cell_and_says_its_name(rules_with, name):
    study = study_of("balance", **rules_with(name))
    for own in (name, f"{name}. Jr"):
        key = f"characters.{own}.bonus"
        (lever,) = adjusted_levers(study.plans, [f"{key}=0..3"])
        assert (lever.key, lever.owner) == (key, ("character", own))
        (change,) = changes_of(study.plans[0], {key: 3})
        assert change_words(change) == note(change) == f"{own}: bonus 1 → 3"


def test_balance_writes_a_patch_for_a_name_with_an_equals_sign(rules_with, no_figures):
    options = rules_with("=2+2")
    results = bitbalance.balance(HARVEST, **options, set="characters.=2+2.bonus=3", strategy="random", games=2)
    patched = study_of("run", rules=[options["rules"], results.folder / "patch.toml"], players=2)
    assert patched.ruleset.values()["characters.=2+2.bonus"] == 3


def test_a_change_names_its_setting():
    assert change_words({"key": "starting_hand", "before": 2, "after": 4}) == "Starting hand 2 → 4"


def test_a_row_of_two_names_is_said_with_a_comma():
    plan = study_of("run", game="mining-war").plans[0]
    row = plan.ruleset.tables["decks"][0]
    (change,) = changes_of(plan, {f"decks.{row['deck']}.{row['card']}.count": 1})
    assert change_words(change).startswith(f"{row['deck']}, {row['card']}: count ")


@pytest.mark.parametrize("kind", ["balance", "impact", "ladder", "train"])
def test_a_closer_look_keeps_the_effort_and_drops_what_is_refused(rules_with, kind):
    study = study_of("report", **rules_with("x"), effort="quick", forbid="Rye", character="Elm")
    assert retyped(study.suggestion(kind)).options.effort == "quick"


@pytest.mark.parametrize("folder", ["-dash", "O'Neil's games", "a=b,c=d", "v2:x=1", "wide\N{IDEOGRAPHIC SPACE}space"])
def test_a_stored_command_finds_its_files(tmp_path, monkeypatch, folder):
    here = tmp_path / "Ann's"
    (here / folder).mkdir(parents=True)
    monkeypatch.chdir(here)
    game = shutil.copy(PIG, here / folder)
    (here / folder / "mine.toml").write_text('strategy = "hold"\n')
    for place in (here / folder, Path(folder)):
        specs = [f"{place / 'mine.toml'}:at=7", f"search:script={place / 'mine.toml'}"]
        stored = without_paths(study_of("run", place / "pig.py", strategy=specs).command())
        assert tmp_path.name not in stored
        again = retyped(stored)
        assert again.source == str(Path(game).resolve())
        assert again.plans[0].players[0].values["at"] == 7
        assert again.plans[0].players[1].search


def test_a_script_for_search_may_be_on_a_windows_drive(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "C:").mkdir()
    (tmp_path / "C:" / "mine.toml").write_text('strategy = "hold"\nparams.at = 9\n')
    player = parse_spec(PIG, "search:script=C:/mine.toml")
    assert player.search and player.values["at"] == 9


def test_a_spec_forbids_names_with_punctuation():
    player = parse_spec(PIG, "hold:forbid=Act 1: Rise, fall+5++Bank,at=3")
    assert player.forbidden == ("Act 1: Rise, fall", "5+", "Bank") and player.values["at"] == 3
