"""A game in words."""

from collections.abc import Iterator
from typing import Any

from sim.games.age_of_bitcoin.invariants import investments_of
from sim.games.age_of_bitcoin.state import Asset, Kind, Lesson, Phase, State
from sim.games.age_of_bitcoin.tables import TRACK_NAMES
from sim.games.age_of_bitcoin.vocabulary import Gain
from sim.interface.game import Step

_ASSETS = ("Bitcoin", "gold", "investment", "learning")


def narrate(step: Step) -> Iterator[str]:
    if step.move is None:
        yield from _holdings(step)
        yield "Round 1."
    for name, *details in step.events:
        yield _describe(step, name, details)
    board, has_new_round = _board(step.after), step.after.round > step.before.round
    if step.move is None or has_new_round or board != _board(step.before):
        yield board
    if has_new_round or step.after.over:
        yield from _holdings(step)


def _board(state: State) -> str:
    prices = f"Bitcoin is at ${state.market.price}, gold at ${state.gold_price}"
    return f"  {prices}, global trust at level {state.trust_level}."


def _holdings(step: Step) -> Iterator[str]:
    for name, seat in zip(step.names, step.after.seats, strict=False):
        stored = [f"{seat.held[asset]}/{seat.trust[asset]}" for asset in range(len(seat.trust))]
        cards = ", ".join(_card_name(step, card) for card in investments_of(seat))
        yield (
            f"  {name} ({_card_name(step, seat.cards[0])}, level {seat.level + 1}) has ${seat.cash}, "
            f"Bitcoin {stored[Asset.BITCOIN]}, gold {stored[Asset.GOLD]}, machines {seat.machines + 1}, "
            f"investments {stored[Asset.INVESTMENT]}{': ' if cards else ''}{cards}."
        )


def _card_name(step: Step, card: int) -> str:
    return [*step.ruleset.names("investments"), *step.ruleset.names("characters")][card]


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
            return f"{who} buys {_card_name(step, step.before.investments.slots[slot])} for {price}."
        case "lesson", [lesson, steps, experience]:
            trust = "Bitcoin and global" if lesson == Lesson.BITCOIN_AND_GLOBAL else _ASSETS[lesson]
            return f"  {who} gains {f'{steps} {trust} trust and ' if steps else ''}{experience} experience."
        case "card sold", [card, price, phase]:
            verb = f"  {who} has to sell" if phase == Phase.FORCED_SALE else f"{who} sells"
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
