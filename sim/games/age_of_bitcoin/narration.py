"""A game in words."""

from collections.abc import Iterator
from typing import Any

from sim.games.age_of_bitcoin.audit import investments_of
from sim.games.age_of_bitcoin.moves import Kind
from sim.games.age_of_bitcoin.ruleset.tables import TRACK_NAMES
from sim.games.age_of_bitcoin.ruleset.vocabulary import Count, Gain
from sim.games.age_of_bitcoin.scoring import MAJORITIES, PlayerMeasures, ability_points, majority_points, record_player
from sim.games.age_of_bitcoin.state import EMPTY, ROWS, Asset, Lesson, State
from sim.interface.game import Step
from sim.rules.ruleset import Row

_ASSETS = ("Bitcoin", "gold", "investment", "learning")


def narrate(step: Step) -> Iterator[str]:
    """The boards are told at the start of each round, and again whenever they change."""
    is_new_round = step.move is None or step.after.round > step.before.round
    if step.move is None:
        yield "Round 1."
    for name, *details in step.events:
        yield _describe(step, name, details)
    told = [] if is_new_round else list(_boards(step, step.before))
    yield from (line for line in _boards(step, step.after) if line not in told)
    if is_new_round or step.after.over:
        yield from _holdings(step)
    if step.after.over:
        yield from _scores(step)


def _boards(step: Step, state: State) -> Iterator[str]:
    market, tops = state.market, step.rules.fomo_top
    yield (
        f"  Bitcoin is at ${market.price} with {market.tokens} in the market, gold at ${state.gold_price}, "
        f"inflation at ${state.inflation}, global trust at level {state.trust_level} (space {state.global_trust})."
    )
    yield f"  FOMO: {', '.join(f'{name} {state.fomo[track]}/{tops[track]}' for track, name in enumerate(_ASSETS))}."
    for table, display in (("investments", state.investments), ("learning", state.learning)):
        rows = [step.ruleset.tables[table][card] for card in display.slots[: ROWS * display.columns] if card != EMPTY]
        offers = ", ".join(f"{row['name']} ${row['price']}" for row in rows)
        yield f"  {table.capitalize()} for sale: {offers or 'none'}."


def _holdings(step: Step) -> Iterator[str]:
    for name, player in zip(step.names, step.after.seats, strict=False):
        stored = [f"{player.held[asset]}/{player.trust[asset]}" for asset in range(len(player.trust))]
        by_space = sorted(zip(player.spaces[1:], investments_of(player), strict=False))
        cards = ", ".join(f"{_card_name(step, card)} in space {space}" for space, card in by_space)
        yield (
            f"  {name} ({_card_name(step, player.cards[0])}, level {player.level + 1}) has ${player.cash}, "
            f"Bitcoin {stored[Asset.BITCOIN]}, gold {stored[Asset.GOLD]}, machines {player.machines + 1}, "
            f"investments {stored[Asset.INVESTMENT]}{': ' if cards else ''}{cards}."
        )


def _scores(step: Step) -> Iterator[str]:
    state, rules = step.after, step.rules
    for name, player in zip(step.names, state.seats, strict=False):
        row = PlayerMeasures()
        record_player(state, rules, player, row)
        yield (
            f"{name}'s WP: Bitcoin {row.bitcoin_points}, gold {row.gold_points}, cash {row.cash_points}, "
            f"character {row.character_points}, investments {row.investment_points}, machines {row.machine_points}, "
            f"majorities {row.majority_points}."
        )
        for card in (player.cards[0], *investments_of(player)):
            is_character = card == player.cards[0]
            printed = (
                rules.characters[player.character].points[player.level] if is_character else rules.cards[card].points
            )
            earned = ability_points(state, rules, player, card)
            yield f"  {_card_name(step, card)}{_face(step, card)}: {printed}{f' {earned:+}' if earned else ''}."
        won = [
            f"{Count(counter).name.lower()} {points}"
            for counter in range(MAJORITIES)
            if (points := majority_points(state, rules, player, counter))
        ]
        yield f"  Majorities: {', '.join(won) or 'none'}. Asset value, which breaks ties: ${row.asset_value}."


def _row(step: Step, card: int) -> Row:
    return [*step.ruleset.tables["investments"], *step.ruleset.tables["characters"]][card]


def _face(step: Step, card: int) -> str:
    """The tags and the ability, in brackets."""
    row = _row(step, card)
    ability = row["ability"] if step.rules.cards[card].ability.count else ""
    words = "; ".join(filter(None, (", ".join(row.get("tags", ())), ability)))
    return f" ({words})" if words else ""


def _card_name(step: Step, card: int) -> str:
    return str(_row(step, card)["name"])


def _describe(step: Step, event: str, details: list[Any]) -> str:
    match event, details:
        case "round", [number]:
            return f"Round {number + 1}." + (" Era II begins." if number + 1 == step.rules.era_two_round else "")
        case "news", [card]:
            row = step.ruleset.tables["news"][card]
            return f"Breaking news: {row['name']} ({row['effect'] if step.rules.news[card].count else 'no effect'})."
        case "fomo card", [card]:
            row = step.ruleset.tables["fomo"][card]
            steps = [f"{_ASSETS[track]} +{row[name]}" for track, name in enumerate(TRACK_NAMES) if row[name]]
            return f"The round ends with {row['name']}: {', '.join(steps) or 'no steps'}."
        case "crash", [track]:
            return f"  The {_ASSETS[track]} bubble crashes!"
    return _describe_deed(step, step.names[details[0]], event, details[1:])


def _describe_deed(step: Step, who: str, event: str, details: list[Any]) -> str:
    match event, details:
        case "rest", [cash]:
            return f"{who} rests and takes ${cash}."
        case "tokens bought", [asset, tokens, cost]:
            return f"{who} buys {tokens} {_ASSETS[asset]} for ${cost}."
        case "tokens sold", [asset, tokens, proceeds]:
            return f"{who} sells {tokens} {_ASSETS[asset]} for ${proceeds}."
        case "card bought", [kind, slot, cash, tokens]:
            price = " and ".join([f"{tokens} Bitcoin"] * bool(tokens) + [f"${cash}"] * bool(cash or not tokens))
            if kind == Kind.LEARN:
                return (
                    f"{who} learns from {step.ruleset.names('learning')[step.before.learning.slots[slot]]} for {price}."
                )
            card = step.before.investments.slots[slot]
            return f"{who} buys {_card_name(step, card)}{_face(step, card)} for {price}."
        case "lesson", [lesson, steps, experience]:
            trust = "Bitcoin and global" if lesson == Lesson.BITCOIN_AND_GLOBAL else _ASSETS[lesson]
            return f"  {who} gains {f'{steps} {trust} trust and ' if steps else ''}{experience} experience."
        case "card sold", [card, price, is_forced]:
            verb = f"  {who} has to sell" if is_forced else f"{who} sells"
            return f"{verb} {_card_name(step, card)} for ${price}."
        case "machine", [number, cost]:
            return f"{who} switches on machine {number} for ${cost}."
        case "token lost", [asset, value]:
            return f"  {who} has to sell 1 {_ASSETS[asset]} for ${value}."
        case "maintenance", [due]:
            return f"  {who} pays ${due} maintenance."
        case "income", [income]:
            return f"  {who} has an income of ${income}."
        case "mined", []:
            return f"  {who} mines a Bitcoin."
        case "ability", [card, what, amount]:
            gain = Gain(what).name.lower().replace("_", " ").replace("bitcoin", "Bitcoin")
            return f"  {_card_name(step, card)} of {who}: {gain} {amount:+}."
    raise ValueError(f"unknown event {event}")
