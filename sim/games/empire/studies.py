"""What the studies may deal, forbid, blank and patch."""

from collections.abc import Iterator

from sim.games.empire.ruleset.building import build_rules
from sim.games.empire.ruleset.vocabulary import MAX_SKILL
from sim.games.empire.state import MAX_STORAGE, SKILL_NAMES
from sim.interface.game import Card, Cast, Knob, Trait
from sim.rules.ruleset import Row, RuleSet

_KNOB_REACH = 2


def _pool(ruleset: RuleSet) -> list[Row]:
    return [row for row in ruleset.tables["characters"] if row["in_pool"]]


def cast(ruleset: RuleSet, players: int) -> Cast:
    rows = ruleset.tables["characters"]
    return Cast(ruleset.names("characters"), [index for index, row in enumerate(rows) if row["in_pool"]])


def cards(ruleset: RuleSet) -> list[Card]:
    return [Card(name, {f"cards.{name}.ability": ""}) for name in ruleset.names("cards")]


def traits(ruleset: RuleSet) -> list[Trait]:
    return [
        Trait(f"{row['name']}'s {skill}", row["name"], {f"characters.{row['name']}.{skill}": 0})
        for row in _pool(ruleset)
        for skill in SKILL_NAMES
        if row[skill]
    ]


def knobs(ruleset: RuleSet) -> list[Knob]:
    limits = {**dict.fromkeys(SKILL_NAMES, (0, MAX_SKILL)), "storage": (1, MAX_STORAGE)}
    return [
        Knob(
            f"characters.{row['name']}.{column}",
            min(row[column], max(least, row[column] - _KNOB_REACH)),
            min(most, row[column] + _KNOB_REACH),
            row["name"],
        )
        for row in _pool(ruleset)
        for column, (least, most) in limits.items()
    ]


def unused(ruleset: RuleSet, players: int) -> Iterator[str]:
    """Characters outside the pool are not listed, since any of them can be asked for by name."""
    yield from (f"cards.{row['name']}" for row in ruleset.tables["cards"] if not row["count"])
    yield from ("stall_rounds", "max_games")  # the simulator's own guards, which say nothing about the game
    if not ruleset["to_the_moon"]:
        yield from ("moon_tokens", "play_for_places")
    if not (ruleset["to_the_moon"] and ruleset["nakamoto_obliterate"]):
        yield "obliterate_wins"
    if not ruleset["nakamoto_obliterate"]:
        yield "meltdowns_to_obliterate"
    rules = build_rules(ruleset, players)
    in_deck = sum(1 << card for card, copies in enumerate(rules.copies) if copies)
    if not (in_deck & rules.purgers and in_deck & rules.meltdowns):
        yield "satoshi_purge"
    if not in_deck & rules.attacks:
        yield from ("more_skills", "discarded_bitcoins")
    if not (ruleset["knives_out"] and in_deck & rules.attacks):
        yield "counter_attack"
    if not ruleset["anarchy"]:
        yield "anarchy_allows"
