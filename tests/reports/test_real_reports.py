"""What must hold of any report's page. To check stored reports too, name a folder that holds them in `REPORTS`."""

import json
import os
import re
import shlex
from pathlib import Path

import pytest

import bitbalance
from reports.players import player_name
from tests.reports.pages import raw_names_in, text_of
from tests.support import HARVEST, command

pytestmark = pytest.mark.xdist_group("real reports")
STORED = sorted(Path(os.environ["REPORTS"]).glob("*/results.json")) if "REPORTS" in os.environ else []
# The rows of these findings are found by a word, since they have no name.
ROW_WORDS = {"tied": "tied", "capped": "unfinished", "runaway": "halfway leader", "build": "Best found"}


@pytest.fixture(scope="module", params=["planted", *(file.parent for file in STORED)], ids=lambda one: Path(one).name)
def report(request, tmp_path_factory):
    if request.param != "planted":
        return bitbalance.load(request.param)
    planted = {"characters.Birch.bonus": 25, "crops.Rye.value": 30}
    panel = ["greedy", "greedy:care=0.8"]
    results = bitbalance.report(HARVEST, set=planted, panel=panel, games=1500, out=tmp_path_factory.mktemp("report"))
    assert any(issue["patch"] and json.loads(issue["games"]) for issue in results.summary["issues"])
    return results


@pytest.fixture(scope="module")
def page(report):
    return report.to_html()


def figures_in(text):
    """Those with one decimal, apart from a player's parameter."""
    return set(re.findall(r"\d+\.\d\b", re.sub(r"\([a-z ]+ [\d.]+\)", "", text)))


def test_the_first_screen_asks_a_designers_questions_in_order(report, page):
    screen = page.partition('<section class="opening">')[2].partition("</section>")[0]
    questions = [question.split()[0] for question in re.findall(r"<h2>(.*?)</h2>", screen)]
    assert questions == (["Is", "For", "What", "How"] if report.summary["issues"] else ["Is", "How"])


def test_each_figure_of_a_finding_stands_in_a_table_beside_its_name(report, page):
    rows = [text_of(row) for row in re.findall(r"<tr>.*?</tr>", page.partition("<nav")[2], flags=re.DOTALL)]
    fair_shares = {f"{100 * row['fair']:.1f}" for row in report.summary["panel"]}
    for issue in report.summary["issues"]:
        word = ROW_WORDS.get(issue["about"]) or issue["name"].split(" + ")[0]
        word = {"seat": "Seat ", "route": player_name(word)}.get(issue["about"], word)
        in_tables = figures_in(" ".join(row for row in rows if word in row))
        assert figures_in(f"{issue['size']} {issue['how_sure']}") <= in_tables | fair_shares, issue["finding"]


def test_each_verdict_of_unfairness_has_a_finding(report):
    for row in report.summary["verdicts"]:
        if row["verdict"] in ("unfair", "depends"):
            findings = [issue["finding"] for issue in report.summary["issues"] if issue["about"] == row["group"]]
            assert any(re.search(rf"with [\d, or]*\b{row['players']}\b", finding) for finding in findings), row


def test_no_value_is_changed_by_two_findings(report):
    keys = [change.split("=")[0] for issue in report.summary["issues"] for change in issue["patch"].split(",")]
    assert len(set(filter(None, keys))) == len(list(filter(None, keys)))


def test_each_change_has_a_name_and_runs_as_printed(report, tmp_path):
    for number, issue in enumerate(issue for issue in report.summary["issues"] if issue["patch"]):
        assert not re.search(r"(^|; )[-\d ]+→", issue["change"])
        _, *words = shlex.split(issue["patch_command"])
        done = command(*words, "--games", 4, "--json", "--out", tmp_path / str(number))
        assert done.returncode == 0, done.stderr
        assert len(json.loads(done.stdout)["changes"]) == issue["patch"].count("=")


def test_nothing_from_the_code_shows_outside_the_folded_commands(page):
    assert raw_names_in(page) == []


def test_an_example_game_leaves_it_to_its_heading_to_name_the_player(report):
    spec = report.summary["panel_tables"][0]
    assert report.summary["examples"]
    assert not any(f"({spec}" in example["text"] for example in report.summary["examples"])


def test_each_linked_game_shows_its_finding_at_the_table_that_it_names(report):
    for issue in report.summary["issues"]:
        for shown in json.loads(issue["games"]):
            run = bitbalance.load(report.folder / shown["folder"])
            (outcome,) = run.games.filter(game=shown["game"])["outcome"]
            player = run.players.filter(game=shown["game"], seat=shown["seat"]).row(0, named=True)
            assert run.summary["player_counts"] == [issue["players"]]
            assert shown["about"].endswith(player_name(player["strategy"]))
            assert outcome == {"tied": "tie", "capped": "capped"}.get(issue["about"], "win")
            if issue["verdict"] in ("weak", "too dear"):
                assert player["win"] == 0
            elif issue["verdict"] in ("strong", "too cheap", "overpowered", "broken"):
                assert player["win"] > 0
            if issue["about"] in ("seat", "character"):
                assert str(player[issue["about"]]) == issue["name"]
