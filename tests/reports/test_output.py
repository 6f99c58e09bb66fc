import re

import polars as pl
import pytest

import bitbalance
from sim.support.errors import printable
from strategies.specs import default_spec
from tests.reports.pages import raw_names_in
from tests.support import HARVEST, games_slow_except

NAMES = ["<b>", "=1+1", r"$\x$", "[red]"]


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    characters = pl.DataFrame({"name": NAMES, "bonus": [40, 1, 2, 3]})
    bitbalance.run(HARVEST, games=300, rules={"characters": characters}, out=folder)
    return bitbalance.report(folder)


def test_names_stay_text_in_the_terminal_figures_pages_and_tables(drawn):
    assert all(name in str(drawn) for name in NAMES)
    labels = drawn.plot("by_character").axes[0].get_yticklabels()
    assert {label.get_text() for label in labels} == set(NAMES) and not any(label.get_parse_math() for label in labels)
    page = (drawn.folder / "report.html").read_text()
    assert "<b>" not in page and "&lt;b&gt; is strong" in page
    assert "\n'=1+1," in (drawn.folder / "tables" / "by_character.csv").read_text()
    assert printable("a\x1b[2Jb") == r"a\x1b[2Jb"


def test_a_page_needs_no_other_file_and_opens_with_its_notice(drawn):
    page = (drawn.folder / "report.html").read_text()
    assert {link[:5] for link in re.findall(r'(?:src|href)="([^"#]+)"', page)} == {"data:"}
    assert page.index("played by greedy") < page.index("Stand-in values") < page.index("<h2")


def test_each_figure_is_also_saved_with_its_table(drawn):
    saved = {path.name for path in (drawn.folder / "figures").iterdir()}
    assert saved == {f"{name}.{suffix}" for name in drawn.figures for suffix in ("png", "svg", "csv")}


@pytest.mark.parametrize("game", games_slow_except("hackers", "empire"))
def test_every_game_has_a_whole_report(game):
    players = bitbalance.describe(game).summary["default_players"]
    results = bitbalance.report(game, games=40, players=players, strategy=default_spec(game))
    page = (results.folder / "report.html").read_text()
    assert raw_names_in(page) == []
    headings = set(re.findall(r"<h3[^>]*>([^<]+)", page))
    assert {"Characters", "Routes", "Match-ups", "Seats", "Cards and traits", "Example games"} <= headings
    assert bitbalance.replay(results.folder, results.examples["game"][0]).matches


@pytest.mark.xdist_group("skymines")
def test_the_means_of_each_company_track_come_with_intervals():
    page = bitbalance.run("skymines", games=100, strategy="random").to_html()
    table = page[page.index("Means by ") :].partition("</table>")[0]
    assert "(95% interval)" in table and re.search(r"[\d.]+ \(-?[\d.]+ to [\d.]+\)", table)
