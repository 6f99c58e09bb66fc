"""Learned players, against games that are solved."""

from dataclasses import replace

import numpy as np
import pytest
from pettingzoo.test import api_test

import bitbalance as bb
from sim.catalog import find_game
from sim.play.match import Match
from sim.rulefiles.defaults import default_rules
from sim.support.errors import InputError
from strategies.learned.compiled.practice import Purpose
from strategies.learned.player import Learned
from strategies.learned.training.lessons import practise
from strategies.learned.weights import Habits, blank_weights, read_weights
from strategies.specs import parse_spec
from tests.solved import kuhn_loss, optimal_pig
from tests.support import PIG, ROOT, edited_pig, win_rates

pytestmark = [pytest.mark.usefixtures("no_figures"), pytest.mark.xdist_group("learned")]
KUHN = str(ROOT / "tests" / "toy" / "kuhn.py")


def seated(game, *players):
    found = find_game(game)
    return Match(found, default_rules(found), [parse_spec(game, p) if isinstance(p, str) else p for p in players])


@pytest.fixture(scope="module")
def pig(tmp_path_factory):
    out = tmp_path_factory.mktemp("pig") / "trained"
    return bb.train(PIG, strategy="random", players=2, effort=20, games=2000, out=out)


@pytest.mark.slow
def test_pig_is_learned_from_nothing_to_near_optimal_play(pig):
    optimal, first_seat = optimal_pig()
    assert first_seat == pytest.approx(0.5306, abs=1e-4)
    # 1.5 points, and three standard errors.
    assert win_rates(seated(PIG, str(pig.folder / "strategy.toml"), optimal), 100_000)[0] > 0.485 - 0.0047


def test_kuhn_poker_is_learned_with_its_bluffs():
    file = bb.train(KUHN, effort=20, games=100)
    assert kuhn_loss(seated(KUHN, str(file.folder / "strategy.toml"), "random")) < 0.05
    assert kuhn_loss(seated(KUHN, "learned:skill=0", "random")) > 0.05


def test_a_strategy_file_gives_the_same_games_on_any_threads_and_a_run_keeps_its_weights(pig):
    one, two = (bb.run(PIG, strategy=pig.folder / "strategy.toml", games=3000, threads=n) for n in (1, 2))
    assert one.players.equals(two.players)
    (kept,) = one.folder.rglob("*.npz")
    assert read_weights(kept).digest == read_weights(pig.folder / "weights.npz").digest


def test_less_skill_wins_less(pig):
    file = pig.folder / "strategy.toml"
    half, none = (win_rates(seated(PIG, f"{file}:skill={skill}", str(file)), 20_000)[0] for skill in (0.5, 0))
    assert none + 0.02 < half < 0.49


def test_training_with_one_seed_repeats():
    first, second = (bb.train(PIG, effort=1, games=10, threads=threads) for threads in (1, 2))
    assert (first.folder / "weights.npz").read_bytes() == (second.folder / "weights.npz").read_bytes()


def test_a_rival_takes_all_seats_but_one_in_practice():
    learner = replace(parse_spec(PIG, "hold"), learned=Learned(blank_weights("pig", Habits())))
    lesson = {"purpose": Purpose.REVIEW, "work": 10**7, "longest": 2000, "script_share": 1.0}
    alone, with_timid = (practise(seated(PIG, learner, other), lesson, 100).counts for other in (learner, "hold:at=2"))
    # A rival who holds after every roll has short turns.
    assert with_timid["all_choices"] / with_timid["all_turns"] < 0.8 * alone["all_choices"] / alone["all_turns"]


def test_training_against_a_rival_gives_another_player_and_refuses_search():
    plain, sparred = (bb.train(PIG, players=2, effort=1, games=10, against=own) for own in ((), "hold:at=10"))
    assert (plain.folder / "weights.npz").read_bytes() != (sparred.folder / "weights.npz").read_bytes()
    with pytest.raises(InputError, match="--against takes a script"):
        bb.train(PIG, against="search")


def test_a_strong_move_that_the_script_never_makes_is_found(tmp_path):
    game = edited_pig(
        tmp_path,
        ("    return 2\n", "    moves[2] = 2\n    return 3\n"),
        ("max_moves=2", "max_moves=3"),
        ("    would_win =", "    if len(moves) < 3:\n        return moves[0]\n    would_win ="),
        ('("roll", "hold")', '("roll", "hold", "pinch")'),
        ("+= state.at_stake\n", "+= state.at_stake + 12 * (move == 2)\n"),
    )
    found = bb.train(game, players=2, effort=4, games=2000)
    assert found.results.filter(name="learned")["win_rate"][0] > 0.83
    assert any(finding.startswith("Used more") and "pinch" in finding for finding in found.findings)


@pytest.mark.parametrize("damage", ["cut", "pickle", "other game"])
def test_a_weight_file_that_does_not_fit_gets_a_message(pig, tmp_path, damage):
    weights = tmp_path / "weights.npz"
    (tmp_path / "strategy.toml").write_text((pig.folder / "strategy.toml").read_text())
    if damage == "pickle":
        np.savez(weights, about=np.array([print], object), steps=[], heads=[])
    else:
        source = ROOT / "strategies/empire/learned/1.npz" if damage == "other game" else pig.folder / "weights.npz"
        weights.write_bytes(source.read_bytes()[: 500 if damage == "cut" else None])
    with pytest.raises(InputError, match="not of pig" if damage == "other game" else "is damaged"):
        bb.run(PIG, strategy=tmp_path / "strategy.toml", games=10)


@pytest.mark.parametrize("game", bb.games().summary["games"], ids=lambda game: game["name"])
def test_the_shipped_players_differ_and_have_learned_the_default_rules(game):
    first, second = (parse_spec(game["name"], f"learned:number={number}") for number in (1, 2))
    assert first.learned.weights.digest != second.learned.weights.digest
    assert first.tuned_on == second.tuned_on == default_rules(find_game(game["name"])).digest()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("game", [KUHN, "hackers"], ids=["kuhn", "hackers"])
def test_the_adapter_passes_the_test_of_pettingzoo(game):
    environment = bb.pettingzoo_env(game)
    api_test(environment, num_cycles=100)
    assert environment.possible_agents
