"""Chooses the levers and their bounds: from `--adjust`, or by default from what the game declares."""

import fnmatch
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from experiments.planning.flags import Changes
from experiments.planning.options import assignments
from experiments.planning.plan import Plan
from experiments.players.lone import characters_at
from experiments.studies.balance.levers import Lever, Owner, column_of, naming_cells, value_of
from sim.rulefiles.draft import resolve_key, split_key
from sim.rules.columns import Whole, Wholes
from sim.rules.ruleset import RuleSet
from sim.support.errors import InputError, fold, quote

MOST_LEVERS = 1000  # The search plays a few hundred batches, which can say nothing of more.
_MOST_UNDECLARED = 100  # A table that the game did not offer is left out if it would bring the levers above this.
_LEAST_RADIUS = 2  # Half of a small value would leave it no room.
# A seat's compensation often starts from nothing, so its value says little of how far it must go.
_SEAT_RADIUS_FACTOR = 4

# Words in a list's name or description that show it to have a place for each seat.
_BY_SEAT = re.compile(r"\b(seats?|turn order|player order|positions?)\b")
_PLUS_OR_MINUS = re.compile(r"(?:±|\+-|\+/-)([0-9]{1,6})")
_LOW_TO_HIGH = re.compile(r"(-?[0-9]{1,6})(?:\.\.|:)(-?[0-9]{1,6})")
_KEY_WITH_PLACE = re.compile(r"(.+)\[([0-9]{1,3})\]")


def adjusted_levers(plans: Sequence[Plan], adjust: Changes) -> list[Lever]:
    """Returns the levers that `--adjust` names. Where two patterns match a lever, the later gives its bounds."""
    plan, absent = plans[-1], _absent_characters(plans)
    levers: dict[tuple[str, int | None], Lever] = {}
    for pattern, bounds in assignments(adjust, plan.game.tables, once=True).items():
        matching = _levers_matching(plan, pattern, bounds)
        present = [lever for lever in matching if lever.owner not in absent]
        if not present:
            character = next(lever.owner[1] for lever in matching if lever.owner)
            raise InputError(f"{pattern} can change nothing, since {character} is never dealt.")
        levers |= {(lever.key, lever.place): lever for lever in present}
    if len(levers) > MOST_LEVERS:
        raise InputError(f"adjust: found {len(levers):,} values that may move; allowed: at most {MOST_LEVERS:,}.")
    return list(levers.values())


def default_levers(plans: Sequence[Plan], group: str) -> list[Lever]:
    """Returns the game's knobs that suit the group, or failing those, whatever is a whole number."""
    plan, absent = plans[-1], _absent_characters(plans)
    knobs = [lever for lever in _knobs(plan) if lever.owner not in absent]
    if group == "character":
        levers = [lever for lever in knobs if lever.owner] or knobs
    else:
        levers = [lever for lever in knobs if not lever.owner]
    if group == "seat":
        levers += _movable_levers(plan, [name for name in plan.ruleset.settings if _is_by_seat(plan.ruleset, name)])
    if not levers:
        levers = [lever for lever in _undeclared_levers(plans, group) if lever.owner not in absent] or knobs
    if group == "seat":
        # A card is the same for every seat. To reprice it for a seat's sake would make another game.
        levers = [lever for lever in levers if split_key(lever.key)[1] not in plan.match.cards]
    return [_with_sign_kept(_widened(lever, levers)) for lever in levers[:MOST_LEVERS]]


def _widened(lever: Lever, levers: Sequence[Lever]) -> Lever:
    """Returns a character's lever with bounds that reach the other characters' values, however far off it lies.

    The most extreme value does not count, or the others could be lifted to a broken character.
    """
    if not lever.owner or lever.owner[0] != "character":
        return lever
    column = split_key(lever.key)[::2]
    values = [other.now for other in levers if split_key(other.key)[::2] == column and other.place == lever.place]
    usual = sorted(values)[1:-1] or values
    is_far_off = lever.low > max(usual) or lever.high < min(usual)
    if not is_far_off:
        return replace(lever, low=min(lever.low, *usual), high=max(lever.high, *usual))
    # Among such values a small step changes nothing, so a search from there would see no way to go.
    start = min(usual, key=lambda value: abs(value - lever.now))
    return replace(lever, low=min(lever.low, *values), high=max(lever.high, *values), start=start)


def _with_sign_kept(lever: Lever) -> Lever:
    """Returns the lever with bounds that turn no gain into a loss, and no loss into a gain."""
    if lever.now < 0:
        return replace(lever, high=min(lever.high, 0))
    if lever.now > 0 or lever.high > 0:
        return replace(lever, low=max(lever.low, 0))
    return lever


def bounds_text(bounds: object) -> str:
    """Returns bounds as they are typed in a command. In Python they may also be a range or a pair."""
    if isinstance(bounds, range) and bounds:
        bounds = (bounds[0], bounds[-1])
    if isinstance(bounds, list | tuple):
        return "..".join(map(str, bounds))
    return str(bounds).replace(" ", "")


def _parse_bounds(key: str, column: Whole, now: int, bounds: object) -> tuple[int, int]:
    """Returns the bounds `LOW..HIGH`, or `+-N` around today's value, cut to what the column allows."""
    text = bounds_text(bounds)
    if found := _PLUS_OR_MINUS.fullmatch(text):
        low, high = now - int(found[1]), now + int(found[1])
    elif found := _LOW_TO_HIGH.fullmatch(text):
        low, high = int(found[1]), int(found[2])
    else:
        raise InputError(f"{key}: found {quote(text)}; allowed: a range such as 2..5, or +-1.")
    low, high = max(low, column.low), min(high, column.high)
    if low > high or low == high == now:
        raise InputError(f"{key}: {quote(text)} leaves no room to move; the value must be {column.allowed}.")
    return low, high


def _levers_matching(plan: Plan, pattern: str, bounds: object) -> list[Lever]:
    """Returns the levers of one pattern of `--adjust`, in which `key[2]` is the second place of a list."""
    with_place = _KEY_WITH_PLACE.fullmatch(pattern)
    name, place = with_place.groups() if with_place else (pattern, None)
    levers = [lever for key in _keys_matching(plan.ruleset, name) for lever in _levers_of(plan, key, bounds)]
    if place is not None:
        levers = [lever for lever in levers if lever.place == int(place) - 1]
    if not levers:
        raise InputError(f"{pattern}: {name} is not a list with a place {place or 1} in use.")
    return levers


def _keys_matching(ruleset: RuleSet, pattern: str) -> list[str]:
    """Returns the keys that a pattern stands for. `*` is any text, unless a row is named exactly so."""
    keys = list(ruleset.values())
    if "*" not in pattern or pattern.casefold() in map(str.casefold, keys):
        return [resolve_key(ruleset, pattern)]
    escaped = pattern.lower().replace("[", "[[]")
    matching = [key for key in keys if fnmatch.fnmatchcase(key.lower(), escaped)]
    numbers = [key for key in matching if isinstance(column_of(ruleset, key), Whole)]
    # The later choices lead to the error that says what is wrong: no number, or no such key.
    return numbers or matching or [resolve_key(ruleset, pattern)]


def _levers_of(plan: Plan, key: str, bounds: object | None) -> Iterator[Lever]:
    """Yields a key's lever, or one for each place of a list. Without bounds, a number may move by half its value."""
    ruleset = plan.ruleset
    column = column_of(ruleset, key)
    if not isinstance(column, Whole):
        raise InputError(f"{key} is not a whole number, so a patch cannot move it.")
    value = value_of(ruleset, key)
    places: list[tuple[int | None, int]] = list(enumerate(value)) if isinstance(column, Wholes) else [(None, value)]
    radius = max([_LEAST_RADIUS, *(abs(now) // 2 for _, now in places)])
    is_by_seat = _is_by_seat(ruleset, key)
    if is_by_seat:
        radius *= _SEAT_RADIUS_FACTOR
        places = places[: plan.count]
    cells = naming_cells(ruleset, key)
    for seat, (place, now) in enumerate(places, start=1):
        owner: Owner | None = None
        if cells and cells[0] in plan.match.cast.names:
            owner = ("character", cells[0])
        elif is_by_seat:
            owner = ("seat", str(seat))
        low, high = _parse_bounds(key, column, now, bounds or f"+-{radius}")
        yield Lever(key, now, low, high, owner, place)


def _is_by_seat(ruleset: RuleSet, key: str) -> bool:
    """Returns whether a key is a list with a place for each seat."""
    column = column_of(ruleset, key)
    return isinstance(column, Wholes) and bool(_BY_SEAT.search(fold(f"{column.name} {column.about}")))


def _absent_characters(plans: Sequence[Plan]) -> set[Owner]:
    """Returns the characters that none of the plans deals."""
    names = set(plans[0].match.cast.names).difference(*map(characters_at, plans))
    return {("character", name) for name in names}


def _knobs(plan: Plan) -> Iterator[Lever]:
    """Yields the levers that the game declares, except for those with no room to move."""
    for knob in plan.game.knobs(plan.ruleset):
        if knob.low < knob.high:
            owner = ("character", knob.character) if knob.character else None
            yield Lever(knob.key, value_of(plan.ruleset, knob.key), knob.low, knob.high, owner)


def _movable_levers(plan: Plan, keys: Iterable[str]) -> list[Lever]:
    """Returns the levers of those keys that are whole numbers with room to move."""
    levers: list[Lever] = []
    for key in keys:
        column = column_of(plan.ruleset, key)
        if isinstance(column, Whole) and column.low < column.high:
            levers += _levers_of(plan, key, None)
    return levers


def _undeclared_levers(plans: Sequence[Plan], group: str) -> list[Lever]:
    """Returns the levers of the settings in use, and then those of each table that is small enough."""
    plan = plans[-1]
    ruleset = plan.ruleset
    unused = set.intersection(*(set(each.game.unused(ruleset, each.count)) for each in plans))
    levers = _movable_levers(plan, [name for name in ruleset.settings if name not in unused])
    for name, table in ruleset.declared_tables.items():
        if name in unused:
            continue
        rows = [f"{name}.{row}" for row in ruleset.names(name)]
        columns = table.columns[table.key_columns :]
        keys = [f"{row}.{column.name}" for row in rows if row not in unused for column in columns]
        table_levers = _movable_levers(plan, keys)
        if group != "character":
            table_levers = [lever for lever in table_levers if not lever.owner]
        if len(levers) + len(table_levers) <= _MOST_UNDECLARED:
            levers += table_levers
    return levers
