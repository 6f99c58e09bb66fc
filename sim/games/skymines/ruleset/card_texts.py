"""What each kind of card, token, plan, track, sector and space says, in words."""

from collections.abc import Iterator

from sim.games.skymines.state import COMPANY_NAMES
from sim.interface.faces import ability_text, explained_ability, listed_in_words
from sim.rules.ruleset import Row, RuleSet
from sim.support.counting import counted

_KINDS = {
    "energy": "{value} energy, to expand a company",
    "research": "Research scientist: uploads your plans",
    "field": "Field scientist",
    "boost": "Adds {value} to any resource action",
    "none": "Has no action",
}
_RESOURCE = "{value} {kind}, to buy a card and to advance on tracks"


def card(ruleset: RuleSet, row: Row) -> Iterator[str]:
    yield _KINDS.get(row["kind"], _RESOURCE).format_map(row)
    if row["ability"]:
        yield f"When used, gain: {explained_ability(ruleset, 'cards', row, 'ability')}"
    if row["shares"]:
        yield f"Counts as {counted(row['shares'], row['company'] + ' share')}"
    yield f"Printed cost {row['cost']}"


def token(ruleset: RuleSet, row: Row) -> Iterator[str]:
    gifts = [counted(row[name.lower()], f"{name} step") for name in COMPANY_NAMES if row[name.lower()]]
    if row["helium"]:
        gifts.append(f"{row['helium']} helium")
    if row["coins"]:
        gifts.append(counted(row["coins"], "coin"))
    if gifts:
        yield f"Starts with {listed_in_words(gifts)}"
    if row["collected"]:
        yield f"Starts the rows with {listed_in_words(row['collected'])}"
    yield from needs_and_reward(ruleset, "tokens", row)


def plan(ruleset: RuleSet, row: Row) -> Iterator[str]:
    return needs_and_reward(ruleset, "plans", row)


def needs_and_reward(ruleset: RuleSet, table: str, row: Row) -> Iterator[str]:
    yield f"To upload, have face up: {ability_text(row, 'needs') or 'anything'}"
    yield f"Reward: {explained_ability(ruleset, table, row, 'reward') or 'none'}"


def track(ruleset: RuleSet, row: Row) -> Iterator[str]:
    if row["shares_at"]:
        yield f"A share on each of the spaces {listed_in_words(row['shares_at'])}"
    for space, toll in zip(row["tolls_after"], row["tolls"], strict=False):
        yield f"Leaving space {space} costs {counted(toll, 'coin')}"
    thresholds = zip(row["thresholds_after"], row["threshold_coins"], ("first_bonus", "second_bonus"), strict=False)
    for level, (space, coins, bonus) in enumerate(thresholds, 1):
        gains = [ability_text(row, bonus)] if row[bonus] else []
        unlocked = (other for other in ruleset.tables["spaces"] if other["track"] == row["name"])
        gains += [f"the space {other['name']}" for other in unlocked if other["threshold"] == level]
        unlocks = f", and unlocks {listed_in_words(gains)}" if gains else ""
        yield f"Leaving space {space} pays {counted(coins, 'coin')} to all who are past it{unlocks}"
    yield f"Ends on space {row['length']}"


def sector(ruleset: RuleSet, row: Row) -> Iterator[str]:
    yield explained_ability(ruleset, "sectors", row, "reward")
    if row["deposits"]:
        yield counted(row["deposits"], "deposit")


def space(ruleset: RuleSet, row: Row) -> Iterator[str]:
    if row["majority"]:
        yield f"Only if nobody has more {row['majority']} face up"
    if row["cost"]:
        yield f"Costs {counted(row['cost'], 'coin')}"
    if row["ability"]:
        yield f"Gain: {explained_ability(ruleset, 'spaces', row, 'ability')}"
    if row["tile"]:
        tile = next(other for other in ruleset.tables["cards"] if other["name"] == row["tile"])
        *does, _cost = card(ruleset, tile)
        yield f"Next round you also play {row['tile']} ({'. '.join(does)})"
