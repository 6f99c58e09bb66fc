"""What can be wrong with a rule set beyond the limits of single cells."""

from collections.abc import Iterator

from sim.games.empire.moves import KINDS
from sim.games.empire.ruleset.vocabulary import MAX_SKILL, TEACHES, Does, amounts_of
from sim.games.empire.state import MAX_DECK, MAX_EXCHANGES, MAX_STORAGE
from sim.rules.ruleset import Problem, RuleSet
from sim.support.errors import fold


def problems(ruleset: RuleSet, players: int) -> Iterator[Problem]:
    cards = ruleset.tables["cards"]
    size, dealt = sum(row["count"] for row in cards), players * ruleset["starting_hand"]
    if size > MAX_DECK:
        yield Problem("cards", f"found {size} cards in the deck; allowed: at most {MAX_DECK}.")
    if size < dealt + 2:
        yield Problem(
            "cards",
            f"found {size} cards in the deck; {players} players need at least {dealt + 2}: "
            f"{dealt} to deal, one to mine and one to draw.",
        )
    exchanges = 0
    for row in cards:
        key, amounts = f"cards.{row['name']}", amounts_of(ruleset, row)
        exchanges += row["count"] if amounts[Does.STORAGE] else 0
        if fold(row["name"]) in KINDS:
            yield Problem(key, f"found the name of a kind of move; allowed: any name but {', '.join(KINDS)}.")
        for code, most in ((Does.STORAGE, MAX_STORAGE), *((code, MAX_SKILL) for code in TEACHES)):
            if amounts[code] > most:
                found = f"{code.name.lower()} {amounts[code]}"
                yield Problem(f"{key}.ability", f"found {found} in all; allowed: at most {most}.")
    if exchanges > MAX_EXCHANGES:
        yield Problem("cards", f"found {exchanges} cards with storage; allowed: at most {MAX_EXCHANGES}.")
    if not any(row["in_pool"] for row in ruleset.tables["characters"]):
        yield Problem("characters", "found no Character in the pool; set in_pool to yes for at least one.")
