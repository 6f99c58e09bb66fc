"""What learners can read: PettingZoo's observation, the gaps that `check` names, and a game with only a score."""

import re

import pytest
from pettingzoo.test import api_test

import bitbalance as bb
from sim.support.errors import InputError
from strategies.learned.sight.comparing import compare_sight
from strategies.learned.value.records import UNKNOWN
from tests.support import PIG, ROOT

pytestmark = [pytest.mark.usefixtures("no_figures"), pytest.mark.xdist_group("sight")]
SHOWCASE = str(ROOT / "tests" / "toy" / "showcase" / "showcase.py")
CARDS = [f"Card {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"]


@pytest.fixture
def environment():
    environment = bb.pettingzoo_env(SHOWCASE, 2)
    environment.reset(seed=1)
    return environment


def observed(environment, seat):
    numbers = environment.observe(f"seat_{seat}")["observation"]
    return dict(zip(environment.observation_names, numbers.tolist(), strict=True))


def counted_cards(numbers, prefix):
    return {card for card in CARDS if numbers[f"{prefix}[{card}]"]}


def cards_in(environment, zone, seat=None):
    return [face.name for face in environment.game.view(seat or 0).zone(zone, seat).cards]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.slow
def test_a_kit_game_passes_the_test_of_pettingzoo(environment):
    api_test(environment, num_cycles=20)
    assert len(set(environment.observation_names)) == len(environment.observation_names)


def test_the_observation_has_the_order_of_a_row_and_owners_counted_from_the_viewer(environment):
    first, second = observed(environment, 0), observed(environment, 1)
    assert [CARDS[int(first[f"row[{place}]"])] for place in range(4)] == cards_in(environment, "row")
    owners = [name for name in first if re.fullmatch(r"towers\.piece_owners\[1,0\](\[1\])?", name)]
    assert [(first[name], second[name]) for name in owners] == [(0, 1), (0, 1)]


def test_what_a_seat_can_only_guess_is_not_in_its_observation(environment):
    numbers = observed(environment, 1)
    assert counted_cards(numbers, "seats[+0].hand.copies") == set(cards_in(environment, "hand", 1))
    for prefix in ("seats[+1].hand.copies", "seats[+1].hand.known", "deck.copies"):
        assert not counted_cards(numbers, prefix)
    assert numbers["deck[-1]"] == numbers["seats[+1].cup[0]"] == UNKNOWN
    assert numbers["seats[+0].cup[0]"] == int(cards_in(environment, "cup", 1)[0])


def test_a_shown_hand_is_known_until_one_of_its_cards_leaves_unseen(environment):
    hand = cards_in(environment, "hand", 0)
    environment.game.play("Show the hand")
    assert counted_cards(observed(environment, 1), "seats[+1].hand.known") == set(hand)
    environment.game.play("Take a point")
    environment.game.play(f"Bury {hand[0]}")
    numbers = observed(environment, 1)
    assert not counted_cards(numbers, "seats[+1].hand.known") | counted_cards(numbers, "seats[+1].hand.copies")
    assert numbers["deck[-1]"] == UNKNOWN
    assert observed(environment, 0)["deck[-1]"] == CARDS.index(hand[0])


def test_check_says_what_it_compared_where_nothing_is_missing():
    sentence = bb.check(SHOWCASE).findings[-1]
    assert re.match(r"In 12 positions with 2 players, and [1-9]\d+ small variations", sentence)


def test_check_names_each_planted_gap():
    # `_mood` is no gap: on the kit, a person at the table is not shown a private field either.
    findings = bb.check(SHOWCASE, set={"gaps": True}).findings
    assert findings[0].startswith("No problems")
    assert set(findings[-1].removesuffix(".").split(": ")[-1].split("; ")) == {
        "the whole order of row",
        "the whole order of seats.cup",
        "every piece on towers",
        "the owner of every piece on land",
    }


@pytest.mark.parametrize(("field", "missing"), [("_busts", ["_busts"]), ("busts", [])])
def test_a_private_field_is_missed_if_a_plain_game_shows_it(tmp_path, field, missing):
    source = (ROOT / PIG).read_text().replace("    busts: int\n", f"    {field}: int\n")
    source = source.replace("state.busts", f"state.{field}")
    source = source.replace("GAME = Game(", f"GAME = Game(\n    view=lambda state, rules, seat: state.{field},")
    (tmp_path / "shown.py").write_text(source)
    assert compare_sight(bb.start(tmp_path / "shown.py").plan.match).missing == missing


@pytest.mark.parametrize("players", [1, 2])
def test_a_run_without_wins_tells_the_score_and_no_win_rate(tmp_path, players):
    results = bb.run(SHOWCASE, players=players, games=500, out=tmp_path / "run")
    mean = results.players["score"].mean()
    (finding,) = results.findings
    assert f"the mean score is {mean:.4g} (" in finding
    assert not hasattr(results, "success")
    bb.report(tmp_path / "run")
    assert not re.search("Win rate|[Pp]layers? wins?|Balanced", (tmp_path / "run" / "report.html").read_text())


def test_training_without_wins_learns_the_best_score(tmp_path):
    results = bb.train(SHOWCASE, players=1, effort=1, games=200, out=tmp_path / "train")
    assert "the learned player's mean score is 6" in results.findings[0]
    assert not re.search("Win rate| wins ", (tmp_path / "train" / "report.html").read_text())


@pytest.mark.parametrize("study", ["balance", "sensitivity", "verdicts"])
def test_studies_of_win_rates_refuse_a_game_without_wins(study):
    with pytest.raises(InputError, match="has only a score"):
        getattr(bb, study)(SHOWCASE)


def test_the_report_on_a_game_without_wins_gives_scores_and_no_win_rate(tmp_path):
    summary = bb.report(SHOWCASE, players=1, games=150, strategy="random", out=tmp_path / "report").summary
    assert not summary["panel"] and not summary["issues"] and not summary["impact"]
    assert summary["scores_by_skill"][0]["success"] is None
    before_the_glossary, _ = (tmp_path / "report" / "report.html").read_text().split('<h2 id="glossary">')
    assert not re.search("Win rate| wins ", before_the_glossary)


def test_nobody_wins_a_game_for_the_score_and_the_score_is_the_reward(environment):
    for _ in range(6):
        environment.step(0)
    result = environment.game.result
    assert (result.scores, result.winners, result.success) == ([6, 6], [], None)
    assert environment.rewards == {"seat_0": 6, "seat_1": 6}
