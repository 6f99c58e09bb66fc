"""A move's preview says what the move then does, and nothing that its seat cannot know."""

import random
import re

import pytest

import bitbalance
from bitbalance.shipped import example_games
from sim.catalog import game_names
from sim.stepping import preview
from sim.stepping.moment import Moment
from sim.stepping.preview import Previewer
from sim.stepping.turns import apply_until_next_turn
from tests.support import start_game

GAMES = [*game_names(), "meadows", "guilds", "letters"]
MOVES = 14


@pytest.fixture(autouse=True)
def fewest_worlds(monkeypatch):
    monkeypatch.setattr(preview, "_TRIALS", 0)


def begin(name, players=3):
    return Moment(start_game(str(example_games().get(name, name)), players))


def then(moment, move):
    play = moment.branch()
    play.apply(move)
    return Moment(play, move)


def steps_of(name):
    now, choices = begin(name), random.Random(4)
    while now.play.running and now.play.decisions < MOVES:
        move = choices.choice(now.play.legal())
        yield now, move
        now = then(now, move)


def previews_by_label(moment):
    match, previewer = moment.match, Previewer(moment)
    labels = {match.game.label(moment.state, match.rules, match.ruleset, move): move for move in moment.play.legal()}
    return {label: previewer.preview(move) for label, move in labels.items()}


def true_scene_as_the_turn_ends(moment, move):
    state = moment.state.clone()
    apply_until_next_turn(moment.game, state, moment.match.rules, move)
    return moment.game.scene(state, moment.match.rules, moment.match.ruleset, moment.state.active)


@pytest.mark.parametrize("name", GAMES)
def test_what_a_preview_says_comes_true_and_rests_on_nothing_hidden(name):
    checked = 0
    for now, move in steps_of(name):
        seat, told = int(now.state.active), Previewer(now).preview(move)
        scene = true_scene_as_the_turn_ends(now, move)
        for change in told.changes:
            if found := re.fullmatch(r"your (.+) [+−]\d+ \(-?\d+ → (-?\d+)\)", change):
                assert (found[1], seat, int(found[2])) in [(it.name, it.owner, it.value) for it in scene.numbers]
                checked += 1
            elif found := re.fullmatch(r"(\D[^,]*?)(?: x\d+)? to your (.+)", change):
                (zone,) = (zone for zone in scene.zones if (zone.name, zone.owner) == (found[2], seat))
                assert found[1] in [face.name for face in zone.cards]
                checked += 1
            elif found := re.fullmatch(r"requirement: .* → (?:(?:over|under) )?(.*)", change):
                assert scene.numbers[0].value.endswith(found[1])
                checked += 1
        if now.play.decisions % 3 == 0:
            # Other hidden cards, and other luck to come.
            twin = now.branch()
            twin.state = now.world(seat, 99)
            assert Previewer(Moment(twin)).preview(move) == told
    assert checked >= 3


def test_a_purchase_says_what_it_costs_and_gives_and_what_is_asked_next():
    game = bitbalance.start("age-of-bitcoin", 2, character=["Investor", "Banker"])
    machine = next(move for move in game.moves if move.label.startswith("Switch on"))
    assert {"your cash −4 (29 → 25)", "your machines +1 (1 → 2)"} <= set(machine.preview.changes)
    gold = next(move for move in game.moves if move.label.startswith("Buy gold"))
    assert gold.preview.next_prompt == "Buy how much gold?" and "1 for $5, 2 for $10" in gold.explanation
    game.play(gold)
    assert {"your gold +2 (0 → 2)", "gold FOMO: 0 → 1 of 5"} <= set(game.moves[1].preview.changes)


def test_a_preview_ends_with_the_turn_and_counts_cards_that_are_drawn_blind():
    start = begin("guilds")
    changes = previews_by_label(start)["End the turn"].changes
    assert "your hand changes, and then holds 5 cards" in changes
    assert not [change for change in changes if "Seat" in change]
    assert "1 card to your hand" in previews_by_label(begin("empire"))["Draw from the deck"].changes


def test_the_last_to_rest_is_not_promised_the_income_that_follows_a_hidden_card():
    game = bitbalance.start("age-of-bitcoin", 2)
    game.play(game.moves[0])
    rest, cash = game.moves[0], game.view(game.active).number("cash", game.active)
    taken = int(rest.label.rpartition("$")[2])
    assert f"your cash +{taken} ({cash} → {cash + taken})" in rest.preview.changes


def test_a_roll_is_called_uncertain_and_no_win_is_promised_on_hidden_dice():
    roll = Previewer(begin("pig")).preview(0)
    assert roll.is_uncertain and roll.uses_chance and roll.changes == ()
    start = begin("liars-dice", 2)
    boldest = then(start, max(start.play.legal()))
    assert previews_by_label(boldest)["Call it a lie"].changes == ("the game ends",)


def test_a_move_on_a_board_tells_the_cells_that_it_changes():
    sown = previews_by_label(begin("kalah", 2))["Sow South 3"]
    assert sown.changes == (
        "board: South 3 (empty), South 4 (5 counters), South 5 (5 counters), South 6 (5 counters), "
        "South store (1 counter)",
    )
    assert sown.next_prompt == "Sow which pit?"
