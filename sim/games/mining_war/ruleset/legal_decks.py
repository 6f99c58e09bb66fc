"""The rulebook's rules for building a deck, with the simulator's limits."""

from sim.games.mining_war.ruleset.tables import FIGHTER, RESOURCE, SPELL
from sim.games.mining_war.state import MAX_DECK_SIZE, MAX_DECKS, MAX_FIGHTERS
from sim.interface.builds import Builds, Count, Share
from sim.rules.ruleset import RuleSet


def builds(ruleset: RuleSet) -> Builds:
    fewest = max(ruleset["min_deck_size"], ruleset["starting_hand"] + ruleset["second_player_cards"])
    return Builds(
        "decks",
        size=(fewest, MAX_DECK_SIZE),
        copies=lambda card: MAX_DECK_SIZE if card["type"] == RESOURCE else ruleset["max_copies"],
        limits=[
            Share("type", RESOURCE, 1 / ruleset["resources_one_in"], ruleset["max_resource_percent"] / 100),
            Count("type", (FIGHTER, SPELL), ruleset["min_fighters_and_spells"] * (ruleset["deck_rule"] == "strict")),
            Count("type", FIGHTER, most=MAX_FIGHTERS),
        ],
        room=MAX_DECKS,
    )
