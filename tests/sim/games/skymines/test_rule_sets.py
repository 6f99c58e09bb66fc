from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.checks.contract import check_contract
from sim.games.skymines import GAME, Move
from sim.language.records import pack
from sim.language.streams import Stream
from sim.play.match import Match
from sim.play.telling import tell
from sim.rulefiles.defaults import changed, default_rules
from sim.rules.ruleset import RuleError
from strategies.specs import parse_spec
from tests.sim.games.skymines.table import Table
from tests.support import match_of

RULES = default_rules(GAME)
SWITCHED = {"linked_slots": True, "plan_rewards": "every", "research_slot_at": 5, "first_collected": "player"}


def test_the_components_have_the_published_counts():
    decks = Counter(row["deck"] for row in RULES.tables["cards"] for _ in range(row["copies"]))
    assert (sum(decks[letter] for letter in "ABCDE"), decks["start"], decks["tile"]) == (44, 9, 4)
    assert Counter(row["stack"] for row in RULES.tables["plans"]) == {"A": 24, "B": 24, "C": 24, "special": 6}
    assert len(RULES.tables["tokens"]) == 10
    assert Counter(row["board"] for row in RULES.tables["tracks"]) == dict.fromkeys("ABCDE", 2)
    assert all(len(row["icons"]) == 5 and row["icons"][-1] == 2 for row in RULES.tables["stations"])


def test_the_stand_ins_keep_the_rulebooks_facts():
    assert all(row["shares"] <= 1 for row in RULES.tables["cards"])
    for row in RULES.tables["tracks"]:
        assert len(row["tolls"]) in (1, 2) and set(row["threshold_coins"]) <= {1, 2}
        spaces = {space["threshold"] for space in RULES.tables["spaces"] if space["track"] == row["name"]}
        assert (row["first_bonus"] and row["second_bonus"]) or spaces == {1, 2}


def test_every_sector_has_three_to_five_neighbours():
    ends = Counter(row[end] for row in RULES.tables["borders"] for end in ("sector", "neighbour"))
    assert all(3 <= ends[name] <= 5 for name in RULES.names("sectors"))


def test_every_ruling_is_a_stand_in():
    assert {setting.source for setting in GAME.settings if setting.ruling} == {"stand-in"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"cards.Energy 2.copies": 20}, "starting cards"),
        ({f"cards.D {name} Share.copies": 20 for name in ("Astrogo", "Tawac", "Skymine", "Minerva")}
         | {"cards.B Energy 3.copies": 20, "cards.D Energy 4.copies": 20}, "lettered cards"),
        ({"cards.Researcher.shares": 1}, "no company"),
        ({"cards.Researcher.value": 2}, "Use ability"),
        ({"cards.A Researcher.name": "flip"}, "kind of move"),
        ({"tokens.Plato.collected": "Carbon 1, Carbon 1, Energy 2"}, "3 cards of the deck start"),
        ({"plans.A01.needs": "energy; carbon; titanium; minerals"}, "4 requirements"),
        ({"tracks.A1.length": 20}, "up to the length"),
        ({"tracks.A1.tolls": "1"}, "tolls_after has 2"),
        ({"tracks.A1.thresholds_after": "9 9"}, "rising spaces"),
        ({"tracks.A1.second_bonus": "discount 1"}, "at least as good"),
        ({f"tracks.{name}.board": "A" for name in ("B1", "B2", "C1", "C2")}, "3 different boards"),
        ({"companies.Tawac.track": "A1", "companies.Minerva.track": "A2"}, "board another company has"),
        ({"companies.Tawac.station": "Astrogo Station"}, "another company has"),
        ({"borders.S01.S02.neighbour": "S01"}, "adjoins itself"),
        ({"borders.S01.S02.neighbour": "Astrogo Station"}, "border twice"),
        ({"single_border_cost": 3}, "single_border_cost or more"),
        ({"spaces.Field Tile.tile": "Researcher"}, "deck tile"),
    ],
)  # fmt: skip
def test_a_rule_set_that_cannot_be_played_is_refused(changes, message):
    with pytest.raises(RuleError, match=message):
        match_of("skymines", 4, changes)


def test_every_blank_and_every_knob_at_its_limits_plays():
    blanks = {key: value for item in (*GAME.cards(RULES), *GAME.traits(RULES)) for key, value in item.blank.items()}
    knobs = GAME.knobs(RULES)
    for changes in (blanks, {knob.key: knob.low for knob in knobs}, {knob.key: knob.high for knob in knobs}):
        assert not match_of("skymines", ["balanced", "random"], changes).play(0, 20).games["capped"].any()


def test_a_move_names_its_card_or_space():
    table = Table()
    names = [card.name for card in GAME.cards(RULES)]
    assert names[GAME.move_card(table.state, table.rules, table.play.legal()[0])] == table.hand()[0]
    table.reveal()
    assert names[GAME.move_card(table.state, table.rules, table.play.legal()[0])] == table.options(Move.MARKER)[0]


def test_a_plan_can_be_forbidden_and_blanked():
    cards = GAME.cards(RULES)
    plan = [card.name for card in cards].index("A09")
    assert cards[plan].blank == {"plans.A09.reward": ""}
    for spec, is_taken in (("balanced", True), ("balanced:forbid=A09", False)):
        played = Match(GAME, RULES, [parse_spec("skymines", spec)] * 2).play(0, 50, watch=True)
        assert played.card_uses[:, :, plan].any() == is_taken


def test_cards_and_tracks_out_of_play_are_unused():
    assert set(GAME.unused(RULES, 3)) == {"cards.Energy 1 seat 4"}
    unused = set(GAME.unused(Table().ruleset, 4))
    assert {"tracks.A2", "spaces.Small Refinery"} <= unused and not {"tracks.B2", "spaces.Small Laboratory"} & unused
    assert not set(GAME.unused(changed(RULES, {"companies.Tawac.track": "A1"}), 4))


def test_a_tile_that_no_space_gives_is_unused():
    assert set(GAME.unused(changed(RULES, {"spaces.Field Tile.tile": ""}), 4)) == {"cards.Guest Geologist"}


def test_a_redeal_hides_the_others_planned_cards_until_the_reveal():
    table, stream = Table(players=2).do(Move.PLAN, "Titanium 2", "Researcher", "Energy 2"), Stream()

    def worlds(seat):
        return {tuple(table.play.redealt(seat, stream).seats[0].played) for _ in range(8)}

    assert len(worlds(1)) > 1 and len(worlds(0)) == 1
    table.do(Move.LEAVE_EMPTY)
    assert len(worlds(1)) == 1


@pytest.mark.parametrize("changes", [{}, {"linked_slots": True}])
def test_a_redeal_keeps_no_trace_of_planned_cards_or_of_the_order_of_deck_and_stacks(changes):
    full = Table(changes).do(Move.PLAN, "Titanium 2", "Researcher", "Energy 2")
    short = Table(changes).do(Move.PLAN, "Carbon 1")
    while short.state.active == 0:
        short.do(Move.LEAVE_EMPTY)
    state, rules = short.state, short.rules
    piles = [(state.deck, max(state.deck_top, start), end) for start, end in pairwise(rules.letter_start)]
    piles += [(state.plan_stacks, top, end) for top, end in zip(state.stack_top, rules.stack_start[1:], strict=True)]
    for pile, start, end in piles:
        pile[start:end] = pile[start:end][::-1].copy()
    assert pack(full.state).tobytes() != pack(state).tobytes()
    assert pack(full.play.redealt(1, Stream())).tobytes() == pack(short.play.redealt(1, Stream())).tobytes()


@pytest.mark.parametrize("changes", [{}, SWITCHED])
@pytest.mark.parametrize("players", GAME.players)
def test_random_games_keep_the_contract(players, changes):
    assert check_contract(match_of("skymines", players, changes), 1, probe_every=15) == []


_REWARDS = st.sampled_from(
    ["", "steps 20; research 20; helium 20; Tawac 20", "buy card; sell card 20", "coins 20 per energy", "first player"]
)
_EDITS = {
    "rounds": st.integers(1, 3),
    "markers": st.sampled_from(["0 0 0", "8 8 8"]),
    "start_coins": st.sampled_from([0, 50]),
    "surcharges": st.sampled_from(["0", "0 20 0 0 5"]),
    "display_rows": st.sampled_from([1, 6]),
    "plans_per_letter": st.sampled_from([1, 6]),
    "first_crossed_screen": st.sampled_from([1, 99]),
    "helium_slot_at": st.sampled_from([1, 99]),
    "linked_slots": st.booleans(),
    "cards.Energy 2.value": st.sampled_from([0, 20]),
    "cards.Titanium 2.ability": _REWARDS,
    "cards.Researcher.ability": _REWARDS,
    "sectors.S06.reward": _REWARDS,
    "tokens.Plato.astrogo": st.sampled_from([0, 20]),
    "stations.Tawac.1.icons": st.sampled_from(["9", "9 9 9 9 9 9 9 9 9 9"]),
}


@settings(max_examples=6)
@given(st.fixed_dictionaries(_EDITS), st.integers(0, 1000))
def test_extreme_rule_sets_keep_the_invariants(changes, seed):
    match = match_of("skymines", ["balanced", "random"], changes, seed=seed, characters=["Plato"])
    assert check_contract(match, 1, probe_every=40) == []
    assert not match.play(0, 100).games["capped"].any()


def test_a_game_is_told_from_the_tracks_to_the_scores():
    lines = list(tell(match_of("skymines", ["balanced", "random"], {"first_collected": "player"}), 0))
    assert "(Astrogo)" in "".join(lines[:9]) and "scores" in lines[-1]
    assert [line[:7] for line in lines if line.startswith("Round")] == [f"Round {n}" for n in range(1, 8)]
    assert sum("Drop out" in line for line in lines) == 2 * 7
