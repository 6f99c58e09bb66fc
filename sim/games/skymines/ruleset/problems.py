"""What can be wrong with a rule set beyond the limits of single cells."""

from collections import Counter
from collections.abc import Iterator

from sim.games.skymines.moves import KINDS
from sim.games.skymines.ruleset.building import cards_of, perks_of
from sim.games.skymines.ruleset.tables import SEAT_DECKS, START, TILE
from sim.games.skymines.state import (
    CARD_LETTERS,
    COMPANIES,
    COMPANY_NAMES,
    MAX_COLUMNS,
    MAX_DECK,
    MAX_NEEDS,
    MAX_START_CARDS,
    MAX_TILES,
    MIDDLE_ROWS,
    RESOURCES,
    Perk,
)
from sim.rules.ruleset import Problem, Row, RuleSet
from sim.support.errors import fold

_MOST_PER_PERK = 20


def problems(ruleset: RuleSet, players: int) -> Iterator[Problem]:
    for check in (_cards, _tokens, _plans, _companies, _map, _spaces, _names):
        yield from check(ruleset)
    for row in ruleset.tables["tracks"]:
        yield from _track(ruleset, row)


def _cards(ruleset: RuleSet) -> Iterator[Problem]:
    deck, display = len(cards_of(ruleset, *CARD_LETTERS)), ruleset["display_rows"] * len(ruleset["surcharges"])
    if not display <= deck <= MAX_DECK:
        yield Problem("cards", f"found {deck} lettered cards; allowed: {display} (one display) to {MAX_DECK}.")
    for player in SEAT_DECKS:
        if not MIDDLE_ROWS <= (count := len(cards_of(ruleset, START, player))) <= MAX_START_CARDS:
            allowed = f"{MIDDLE_ROWS} to {MAX_START_CARDS}"
            yield Problem("cards", f"found {count} starting cards for {player}; allowed: {allowed}.")
    for row in ruleset.tables["cards"]:
        key = f"cards.{row['name']}"
        if row["shares"] and not row["company"]:
            yield Problem(f"{key}.company", "found shares of no company; name the company, or set shares to 0.")
        if row["shares"] and row["deck"] == TILE:
            yield Problem(f"{key}.shares", "found shares on a tile, which nobody keeps; allowed: 0.")
        if row["value"] and row["kind"] in ("research", "field", "none"):
            yield Problem(f"{key}.value", f"found a value on a card of kind {row['kind']}; allowed: 0. Use ability.")


def _tokens(ruleset: RuleSet) -> Iterator[Problem]:
    if ruleset["first_collected"] != "token":
        return
    names = ruleset.names("cards")
    starting = Counter(names[card] for card in cards_of(ruleset, START))
    for row in ruleset.tables["tokens"]:
        collected: Counter[str] = Counter(row["collected"])
        if collected.total() != MIDDLE_ROWS or collected - starting:
            yield Problem(
                f"tokens.{row['name']}.collected",
                f"found {', '.join(row['collected'])}; allowed: {MIDDLE_ROWS} cards of the deck {START}.",
            )


def _plans(ruleset: RuleSet) -> Iterator[Problem]:
    for table in ("plans", "tokens"):
        for row in ruleset.tables[table]:
            if (count := ruleset.ability(table, row, "needs").count) > MAX_NEEDS:
                key = f"{table}.{row['name']}.needs"
                yield Problem(key, f"found {count} requirements; allowed: at most {MAX_NEEDS}.")


def _track(ruleset: RuleSet, row: Row) -> Iterator[Problem]:
    key, length = f"tracks.{row['name']}", row["length"]
    if max(row["shares_at"], default=0) > length:
        yield Problem(f"{key}.shares_at", f"found space {max(row['shares_at'])}; allowed: up to the length, {length}.")
    for column in ("tolls_after", "thresholds_after"):
        spaces = list(row[column])
        if spaces != sorted(set(spaces)) or max(spaces, default=0) >= length:
            found = " ".join(map(str, spaces))
            yield Problem(f"{key}.{column}", f"found {found}; allowed: rising spaces below the length, {length}.")
    if len(row["tolls"]) != len(row["tolls_after"]):
        yield Problem(f"{key}.tolls", f"found {len(row['tolls'])} tolls; tolls_after has {len(row['tolls_after'])}.")
    first, second = (perks_of(ruleset, row, column) for column in ("first_bonus", "second_bonus"))
    if max(*first, *second) > _MOST_PER_PERK:
        yield Problem(key, f"found a bonus of {max(*first, *second)}; allowed: at most {_MOST_PER_PERK}.")
    # Taking the better of each would then use both bonuses in one action.
    if any(
        (first[kind] - second[kind]) * (first[Perk.DISCOUNT] - second[Perk.DISCOUNT]) < 0 for kind in range(RESOURCES)
    ):
        yield Problem(
            f"{key}.second_bonus",
            "found one bonus with more of a resource and the other with more discount; "
            "allowed: one of them at least as good in both.",
        )


def _companies(ruleset: RuleSet) -> Iterator[Problem]:
    board_of = {row["name"]: row["board"].casefold() for row in ruleset.tables["tracks"]}
    if (boards := len(set(board_of.values()))) < COMPANIES:
        yield Problem("tracks", f"found {boards} different boards; allowed: at least {COMPANIES}.")
    companies = ruleset.tables["companies"]
    presets = Counter(board_of[row["track"]] for row in companies if row["track"])
    stations = Counter(row["station"] for row in companies)
    for row in companies:
        if row["track"] and presets[board_of[row["track"]]] > 1:
            yield Problem(
                f"companies.{row['company']}.track", f"found {row['track']}, whose board another company has."
            )
        if stations[row["station"]] > 1:
            yield Problem(f"companies.{row['company']}.station", f"found {row['station']}, which another company has.")
    for company in COMPANY_NAMES:
        if not any(row["company"] == company for row in ruleset.tables["stations"]):
            yield Problem("stations", f"found no column for {company}; allowed: 1 to {MAX_COLUMNS}.")


def _map(ruleset: RuleSet) -> Iterator[Problem]:
    if ruleset["double_border_cost"] < ruleset["single_border_cost"]:
        yield Problem(
            "double_border_cost", f"found {ruleset['double_border_cost']}; allowed: single_border_cost or more."
        )
    seen = set()
    for row in ruleset.tables["borders"]:
        key, ends = f"borders.{row['sector']}.{row['neighbour']}", frozenset((row["sector"], row["neighbour"]))
        if len(ends) == 1:
            yield Problem(key, "found a sector that adjoins itself; allowed: two different sectors.")
        elif ends in seen:
            yield Problem(key, "found this border twice; one row serves both directions.")
        seen.add(ends)


def _spaces(ruleset: RuleSet) -> Iterator[Problem]:
    tiles = {row["name"] for row in ruleset.tables["cards"] if row["deck"] == TILE}
    tile_spaces = [row for row in ruleset.tables["spaces"] if row["tile"]]
    if len(tile_spaces) > MAX_TILES:
        yield Problem("spaces", f"found {len(tile_spaces)} tile spaces; allowed: at most {MAX_TILES}.")
    for row in tile_spaces:
        if row["tile"] not in tiles:
            yield Problem(f"spaces.{row['name']}.tile", f"found {row['tile']}; allowed: a card of the deck {TILE}.")


def _names(ruleset: RuleSet) -> Iterator[Problem]:
    """Cards, spaces, plans and kinds of move are forbidden by name, so no two may share one."""
    taken = set(map(fold, KINDS))
    for table in ("cards", "spaces", "plans"):
        for name in ruleset.names(table):
            if fold(name) in taken:
                yield Problem(
                    f"{table}.{name}.name", "found the name of a card, space, plan or kind of move; choose another."
                )
            taken.add(fold(name))
