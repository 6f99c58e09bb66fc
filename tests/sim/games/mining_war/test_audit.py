import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.checks.contract import check_contract
from sim.games.mining_war import GAME, Action, FaceDown
from sim.games.mining_war.moves import MAX_MOVES
from sim.language.streams import Stream
from sim.play.telling import tell
from sim.rulefiles.defaults import changed, default_rules
from tests.sim.games.mining_war.table import ANY_DECK, HEADER, Table, deck_rows, match_on, with_tables
from tests.support import match_of

SWITCHES = {
    "bases_heal": st.booleans(),
    "base_combat": st.sampled_from(["passive", "one hit", "retaliate"]),
    "empty_deck": st.sampled_from(["nothing", "lose", "reshuffle", "fatigue"]),
    "pool_health": st.sampled_from([1, 20, 999]),
    "firewalls": st.integers(0, 6),
    "hand_limit": st.sampled_from([2, 8, 30]),
    "multi_factor": st.sampled_from([1, 5]),
    "empty_hand_draw": st.sampled_from([1, 2, 8]),
}
GROUP_EFFECTS = [
    "draw 20",
    "mine 20 per resource",
    "firewall 2",
    "repair 99",
    "boost 99 to all own fighters per fighter",
    "damage 1 to all fighters",
    "damage 7 to all pools",
    "destroy to all fighters if enemy fighters > 2",
]
LASTING = [*GROUP_EFFECTS, *(f"each turn: {effect}" for effect in GROUP_EFFECTS)]
AIMED = ["", "damage 99 per card in hand", "damage 1", "destroy", "boost 99", "repair 2 to own card"]


def abilities(words):
    return st.lists(st.sampled_from(words), max_size=3).map("; ".join)


FIGHTER = st.tuples(
    st.just("fighter"),
    st.sampled_from([0, 1, 20]),
    st.sampled_from([1, 4, 99]),
    st.sampled_from([0, 2, 99]),
    st.sampled_from([0, 1, 9]),
    st.sampled_from(["fast", "medium", "slow"]),
    abilities([*LASTING, *["multi", "hack", "fragile", "building"] * 3]),
)
SPELL = st.tuples(st.integers(0, 2), st.sampled_from(AIMED), abilities(GROUP_EFFECTS)).map(
    lambda spell: ("spell", spell[0], 0, 0, 1, "fast", f"{spell[1]}; {spell[2]}")
)


def odd_rules(cards, copies, changes):
    rows = [[f"C{number}", *card] for number, card in enumerate(cards)]
    ruleset = with_tables(
        default_rules(GAME),
        cards=[HEADER, ["Coin", "resource"], *rows],
        decks=deck_rows("Odd", {"Coin": 8} | {row[0]: copies for row in rows}),
    )
    return changed(ruleset, ANY_DECK | changes)


@settings(max_examples=20)
@given(st.lists(FIGHTER | SPELL, min_size=2, max_size=6), st.fixed_dictionaries(SWITCHES), st.integers(2, 4))
def test_extreme_cards_keep_the_invariants(cards, switches, players):
    match = match_on(odd_rules(cards, 4, switches | {"max_rounds": 6}), (["balanced", "random"] * 2)[:players])
    assert check_contract(match, 1, probe_every=10**6) == []
    assert (match.play(1, 50).games["decisions"] < GAME.max_decisions).all()


def test_the_largest_battlefield_fits_the_list_of_moves():
    ruleset = odd_rules([("fighter", 0, 99, 0, 1, "fast", "multi; draw 2")], 54, {"max_rounds": 2})
    match = match_on(ruleset, ["balanced"] * 6)
    assert match.play(0, 3).players["deployed"].min() == 54 and 54 * 54 > MAX_MOVES


@pytest.mark.parametrize(("players", "games"), [(["balanced", "random"], 3), (["aggro", "control", "random"], 1)])
def test_the_contract(players, games):
    assert check_contract(match_of("mining-war", players), games) == []


def test_a_redeal_swaps_a_face_down_card_only_for_one_of_the_same_cost_and_speed():
    table = Table().fund(0, 2).give(0, "Walker").do(Action.DEPLOY, "Walker")
    stream = Stream()
    for viewer, possible in ((0, {"Walker"}), (1, {"Walker", "Double"})):
        worlds = [table.play.redealt(viewer, stream) for _ in range(20)]
        assert {table.cards_in(world.seats[0].face_down[FaceDown.UPRIGHT])[0] for world in worlds} == possible


@pytest.mark.parametrize("empty_deck", ["nothing", "reshuffle", "fatigue"])
def test_a_game_is_told_to_its_end(empty_deck):
    match = match_of("mining-war", 3, {"empty_deck": empty_deck, "starting_hand": 30, "max_rounds": 14})
    story = "\n".join(tell(match, 0))
    assert all(words in story for words in ("deck list", "Round 2", "Attack", "face down, as a resource", "scores"))
