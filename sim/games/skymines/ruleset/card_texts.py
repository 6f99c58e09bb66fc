"""What each kind of card, token, plan, track, sector and space says, in words."""

import re
from collections.abc import Iterator

from sim.games.skymines.state import COMPANY_NAMES, Perk
from sim.interface.faces import ability_text, explained_ability, in_brief
from sim.rules.ruleset import Row, RuleSet
from sim.rules.schema import UNMODELLED
from sim.support.counting import counted
from sim.support.names import listing

_KINDS = {
    "energy": "{value} energy, to expand a company",
    "research": "Research scientist: uploads your plans",
    "field": "Field scientist",
    "boost": "Adds {value} to any resource action",
    "none": "Has no action",
}
_RESOURCE = "{value} {kind}, to buy a card and to advance on tracks"
# What the short words of a reward mean, by the pattern of its clause.
_REWARDS = {
    r"sell card (\d+)": r"the sale of a card from your hand, for its printed cost plus \1 in coins",
    "buy card": "the purchase of a displayed card with coins",
    "first player": "the first turn of the next round",
}
_PERKS = {
    Perk.TITANIUM: "+{} titanium in each titanium action",
    Perk.CARBON: "+{} carbon in each carbon action",
    Perk.MINERALS: "+{} minerals in each minerals action",
    Perk.ENERGY: "+{} energy in each expansion",
    Perk.RESEARCH: "+{} research from each research scientist",
    Perk.HELIUM: "+{} helium from each field scientist",
    Perk.DISCOUNT: "{} off the price of each card",
    Perk.MARKER: "+{} to your markers",
}


def perk(what: int, amount: int) -> str:
    """Returns a permanent bonus in words."""
    return _PERKS[Perk(what)].format(amount)


def _bonuses(ruleset: RuleSet, row: Row, column: str) -> list[str]:
    """Returns the permanent bonuses in a track's column, each in words."""
    if row[column] and row["source"] == UNMODELLED:
        return [ability_text(row, column)]
    ability = ruleset.ability("tracks", row, column)
    return [perk(effect.what, effect.amount) for effect in ability.effects[: ability.count]]


def _reward(ruleset: RuleSet, table: str, row: Row, column: str) -> str:
    """Returns a reward as it is written, but with plain words for the clauses that are only a key word."""

    def plainly(clause: str) -> str:
        for pattern, words in _REWARDS.items():
            if found := re.fullmatch(pattern, "".join(in_brief(clause))):
                return found.expand(words)
        return clause

    return "; ".join(map(plainly, explained_ability(ruleset, table, row, column).split("; ")))


def card(ruleset: RuleSet, row: Row) -> Iterator[str]:
    yield _KINDS.get(row["kind"], _RESOURCE).format_map(row)
    if row["ability"]:
        yield f"When used, gain: {_reward(ruleset, 'cards', row, 'ability')}"
    if row["shares"]:
        yield f"Counts as {counted(row['shares'], row['company'] + ' share')}"
    if row["deck"].startswith("seat"):
        yield f"A starting card of {row['deck']}"
    elif row["name"].startswith(f"{row['deck']} "):
        yield f"From deck {row['deck']}"
    yield f"Printed cost {row['cost']}"


def token(ruleset: RuleSet, row: Row) -> Iterator[str]:
    gifts = [counted(row[name.lower()], f"{name} step") for name in COMPANY_NAMES if row[name.lower()]]
    if row["helium"]:
        gifts.append(f"{row['helium']} helium")
    if row["coins"]:
        gifts.append(counted(row["coins"], "coin"))
    if gifts:
        yield f"Starts with {listing(gifts)}"
    if row["collected"]:
        yield f"Starts the rows with {listing(row['collected'])}"
    yield from needs_and_reward(ruleset, "tokens", row)


def plan(ruleset: RuleSet, row: Row) -> Iterator[str]:
    return needs_and_reward(ruleset, "plans", row)


def needs_and_reward(ruleset: RuleSet, table: str, row: Row) -> Iterator[str]:
    yield f"To upload, have face up: {ability_text(row, 'needs') or 'anything'}"
    heading = "Reward, only as the last of an upload" if ruleset["plan_rewards"] == "last" else "Reward"
    yield f"{heading}: {_reward(ruleset, table, row, 'reward')}" if row["reward"] else "Reward: none"


def track(ruleset: RuleSet, row: Row) -> Iterator[str]:
    if row["shares_at"]:
        yield f"A share on each of the spaces {listing(row['shares_at'])}"
    for space, toll in zip(row["tolls_after"], row["tolls"], strict=False):
        yield f"Leaving space {space} costs {counted(toll, 'coin')}"
    thresholds = zip(row["thresholds_after"], row["threshold_coins"], ("first_bonus", "second_bonus"), strict=False)
    for level, (space, coins, bonus) in enumerate(thresholds, 1):
        gains = _bonuses(ruleset, row, bonus)
        unlocked = (other for other in ruleset.tables["spaces"] if other["track"] == row["name"])
        gains += [_own_space(ruleset, other) for other in unlocked if other["threshold"] == level]
        unlocks = f", and unlocks {listing(gains)}" if gains else ""
        yield f"Leaving space {space} pays {counted(coins, 'coin')} to all who are past it{unlocks}"
    yield f"Ends on space {row['length']}"


def _own_space(ruleset: RuleSet, row: Row) -> str:
    return f"your own marker space {row['name']} ({'. '.join(space(ruleset, row))})"


def sector(ruleset: RuleSet, row: Row) -> Iterator[str]:
    yield _reward(ruleset, "sectors", row, "reward")
    if row["deposits"]:
        yield counted(row["deposits"], "deposit")


def space(ruleset: RuleSet, row: Row) -> Iterator[str]:
    if row["majority"]:
        yield f"Only if nobody has more {row['majority']} face up"
    if row["cost"]:
        yield f"Costs {counted(row['cost'], 'coin')}"
    if row["ability"]:
        yield f"Gain: {_reward(ruleset, 'spaces', row, 'ability')}"
    if row["tile"]:
        tile = next(other for other in ruleset.tables["cards"] if other["name"] == row["tile"])
        *does, _cost = card(ruleset, tile)
        yield f"Next round you also play {row['tile']} ({'. '.join(does)})"
