import pytest

from sim.games.mining_war import GAME
from sim.games.mining_war.ruleset.tables import deck_lists
from sim.play.seated import build_rules
from sim.rulefiles.defaults import changed, default_rules
from sim.rulefiles.loading import load_rules
from sim.support.errors import InputError
from tests.sim.games.mining_war.table import deck_rows, match_on, with_tables

DEFAULTS = default_rules(GAME)
POOL = {row["name"]: row for row in DEFAULTS.tables["cards"]}
OTHERS = [name for name in POOL if name != "Bitcoin"]


def faults(ruleset):
    return " ".join(f"{problem.key}: {problem.message}" for problem in GAME.problems(ruleset, 2))


def deck_of(resources, others, **changes):
    counts = {"Bitcoin": resources} | dict.fromkeys(OTHERS[:others], 1)
    return changed(with_tables(DEFAULTS, decks=deck_rows("Mine", counts)), changes)


@pytest.mark.parametrize(("resources", "others"), [(10, 20), (12, 18), (12, 20)])
def test_legal_decks(resources, others):
    assert faults(deck_of(resources, others)) == ""


@pytest.mark.parametrize(
    ("resources", "others", "rule"),
    [(9, 21, "at least 1/3 must be"), (13, 17, "at most 40% may be"), (10, 19, "29 cards; a deck needs at least 30")],
)
def test_an_illegal_deck_is_refused_with_the_rule_that_it_breaks(resources, others, rule):
    with pytest.raises(InputError, match=f"'Mine'.*{rule}"):
        build_rules(GAME, deck_of(resources, others), 2)


def test_switch_deck_rule_strict_needs_twenty_fighters_and_spells():
    assert "at least 20" in faults(deck_of(12, 18, deck_rule="strict"))
    assert faults(deck_of(10, 20, deck_rule="strict")) == faults(changed(DEFAULTS, {"deck_rule": "strict"})) == ""


def test_five_copies_are_illegal_except_for_resources():
    assert faults(deck_of(12, 18, **{"decks.Mine.Miner.count": 4})) == ""
    assert "5 copies of 'Miner'; allowed: at most 4" in faults(deck_of(12, 18, **{"decks.Mine.Miner.count": 5}))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"cards.Miner.health": 0}, "a fighter needs at least 1"),
        ({"cards.Miner.ability": "damage 2"}, "one chosen card"),
        ({"cards.Miner.type": "spell"}, "a spell has no health"),
        ({"cards.Bitcoin.ability": "draw 1"}, "a resource can have none"),
        ({"cards.Airdrop.ability": "multi"}, "they are for fighters"),
        ({"cards.Airdrop.ability": "each turn: draw 1"}, "'each turn' on a spell"),
        ({"cards.Airdrop.ability": "damage 1; boost 1"}, "two different chosen targets"),
        ({"bonuses.Radiation.ability": "destroy"}, "one chosen card"),
        ({"neutrino_bonus": "chosen", "bonuses.Block Reward.chosen": "no"}, "no bonus marked as chosen"),
    ],
)
def test_a_card_that_cannot_work_is_refused(changes, message):
    assert message in faults(changed(DEFAULTS, changes))


def test_a_deck_too_small_to_deal_or_too_large_to_hold_is_refused():
    assert "too few to deal" in faults(deck_of(2, 4, min_deck_size=1))
    assert "holds at most 80" in faults(deck_of(60, 30))


def test_rows_with_a_new_deck_name_make_a_new_character():
    old = [[row["deck"], row["card"], row["count"]] for row in DEFAULTS.tables["decks"]]
    header, *new = deck_rows("Mine", {"Bitcoin": 10} | dict.fromkeys(OTHERS[:5], 4))
    match = match_on(with_tables(DEFAULTS, decks=[header, *old, *new]), ["random"] * 2)
    assert list(match.cast.names) == [*deck_lists(DEFAULTS), "Mine"]
    assert set(match.play(0, 200).players["character"].ravel().tolist()) == set(range(6))


def test_the_order_of_the_cards_changes_no_game():
    rows = [list(DEFAULTS.tables["cards"][0]), *(list(row.values()) for row in reversed(DEFAULTS.tables["cards"]))]
    played = [match_on(rules, ["balanced"] * 2).play(0, 200) for rules in (DEFAULTS, with_tables(DEFAULTS, cards=rows))]
    assert played[0].players.tolist() == played[1].players.tolist()


def test_the_stand_ins_keep_the_rulebooks_facts():
    miner, hacker, bugs = POOL["Miner"], POOL["Hacker"], POOL["Bugs"]
    assert (miner["health"], miner["range"]) == (6, 1)
    assert (hacker["damage"], hacker["range"], bugs["damage"], bugs["range"]) == (2, 2, 1, 2)
    assert bugs["health"] <= miner["damage"] < hacker["health"]


def test_every_card_of_the_pool_is_in_a_deck():
    assert [card.name for card in GAME.cards(DEFAULTS)] == OTHERS


def test_a_blank_card_keeps_its_cost_and_is_worth_nothing():
    blanks = {key: value for card in GAME.cards(DEFAULTS) for key, value in card.blank.items()}
    blanks |= {key: value for trait in GAME.traits(DEFAULTS) for key, value in trait.blank.items()}
    blank, real = build_rules(GAME, changed(DEFAULTS, blanks), 2), build_rules(GAME, DEFAULTS, 2)
    assert [card.cost for card in blank.cards] == [card.cost for card in real.cards]
    assert {card.worth for card in blank.cards} == {0}


def test_every_deck_has_knobs_that_can_move_it_both_ways():
    values, knobs = DEFAULTS.values(), GAME.knobs(DEFAULTS)
    assert all(knob.low <= values[knob.key] <= knob.high for knob in knobs)
    for deck in deck_lists(DEFAULTS):
        knob = next(k for k in knobs if k.character == deck and k.key.endswith(".health"))
        assert knob.low < values[knob.key] < knob.high
        assert faults(changed(DEFAULTS, {knob.key: knob.low})) == ""


def test_unused_names_only_what_exists_and_plays_no_part():
    unused = set(GAME.unused(deck_of(10, 20, neutrino_bonus="chosen"), 2))
    assert {"multiplayer_firewalls", "fatigue_damage", f"cards.{OTHERS[-1]}", "bonuses.Radiation"} <= unused
    assert not {"firewalls", "cards.Miner", "bonuses.Block Reward"} & unused
    assert {key for key in unused if "." not in key} <= set(DEFAULTS.settings)


def test_the_simulators_own_guards_stay_out_of_the_notice():
    assert {"stall_rounds", "max_rounds"} <= set(GAME.unused(default_rules(GAME), 2))


def test_a_large_pool_changes_nothing_while_no_deck_holds_its_cards():
    spares = [{"name": f"Spare {n}", "type": "fighter", "cost": 1, "health": 1, "damage": 1} for n in range(600)]
    large = load_rules(GAME, [{"cards": spares}])
    assert match_on(large, ["random"] * 2).packed_rules == match_on(DEFAULTS, ["random"] * 2).packed_rules
