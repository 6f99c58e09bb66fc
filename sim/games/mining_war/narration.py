"""A game in words, hidden cards included."""

from collections.abc import Iterator
from itertools import groupby

from sim.games.mining_war.audit import slots_in
from sim.games.mining_war.components import EmptyDeck
from sim.games.mining_war.moves import Action, action_of, seat_of, slot_of, source_of
from sim.games.mining_war.ruleset.tables import deck_lists, held_cards
from sim.games.mining_war.ruleset.vocabulary import Target, What
from sim.games.mining_war.state import (
    FIGHTERS,
    FIREWALLS,
    FIRST_BONUS_CARD,
    FIRST_TABLE_CARD,
    MIDDLE,
    NOBODY,
    POOL_SLOT,
    Event,
    Phase,
)
from sim.interface.game import Step

_BASE_CARDS = ("Mining Pool", "Firewall", "Neutrino")
_PLACEMENTS = ("", ", face down for a turn", ", face down for two turns")
_EMPTY_DECK = {
    EmptyDeck.LOSE: "loses",
    EmptyDeck.RESHUFFLE: "shuffles the landfill into a new one",
    EmptyDeck.FATIGUE: "takes fatigue damage",
}


def narrate(step: Step) -> Iterator[str]:
    if step.move is None:
        decks = list(deck_lists(step.ruleset))
        for seat in range(step.rules.players):
            yield f"{step.names[seat]} plays the deck {decks[step.after.seats[seat].deck]}."
    else:
        yield from _tell_move(step, step.move)
    for drawer, events in groupby(step.events, lambda heard: heard[1] if heard[0] == Event.DRAW else NOBODY):
        if drawer == NOBODY:
            for heard in events:
                yield from _tell_event(step, *heard)
        else:
            yield f"  {step.names[drawer]} draws {', '.join(_kind_name(step, drawer, kind) for *_, kind in events)}."


def _card_name(step: Step, number: int) -> str:
    if number >= FIRST_TABLE_CARD:
        return str(held_cards(step.ruleset)[number - FIRST_TABLE_CARD]["name"])
    if number >= FIRST_BONUS_CARD:
        return str(step.ruleset.tables["bonuses"][number - FIRST_BONUS_CARD]["name"])
    return _BASE_CARDS[number]


def _kind_name(step: Step, seat: int, kind: int) -> str:
    return _card_name(step, step.rules.decks[step.after.seats[seat].deck].card[kind])


def _owned(step: Step, seat: int, number: int) -> str:
    owner = "the" if seat == MIDDLE else f"{step.names[seat]}'s"
    return f"{owner} {_card_name(step, number)}"


def _tell_move(step: Step, move: int) -> Iterator[str]:
    seat, action, source = step.before.active, action_of(move), source_of(move)
    player, aimed_at = step.before.seats[seat], step.before.seats[seat_of(move)].units[slot_of(move)]
    target = f"{_owned(step, seat_of(move), aimed_at.card)} ({aimed_at.health})"
    if action in (Action.ATTACK, Action.MULTI):
        multi = ", using MULTI" if action == Action.MULTI else ""
        deed = f"attacks {target} with {_card_name(step, player.units[source].card)}{multi}"
    elif action == Action.HACK:
        deed = f"hacks a resource from {step.names[seat_of(move)]}"
    elif action == Action.PASS:
        declined = {Phase.DRAW: "the double draw", Phase.DISCARD: "to discard the last card"}
        deed = f"declines {declined.get(step.before.phase, 'to hack')}"
    else:
        card = _kind_name(step, seat, source)
        speed = step.rules.cards[step.rules.decks[player.deck].card[source]].speed
        deed = {
            Action.END: "ends the turn",
            Action.LAY: f"lays {card} and has {step.after.funds} to spend",
            Action.DEPLOY: f"deploys {card}{_PLACEMENTS[speed]}",
            Action.CAST: f"casts {card}",
            Action.AIM: f"casts {card} at {target}",
            Action.DOUBLE_DRAW: "takes the double draw",
            Action.STASH: f"puts {card} face down as a resource for the next turn",
            Action.DISCARD: f"discards the last card, {card}",
        }[Action(action)]
    yield f"  {step.names[seat]} {deed}."


def _tell_event(step: Step, event: int, *facts: int) -> Iterator[str]:
    if event == Event.TURN:
        player = step.after.seats[facts[0]]
        firewalls = "+".join(str(player.units[slot].health) for slot in slots_in(player.in_play & FIREWALLS))
        army = ", ".join(_card_name(step, player.units[slot].card) for slot in slots_in(player.in_play & FIGHTERS))
        base = f"Pool {player.units[POOL_SLOT].health}, Firewalls {firewalls or 'none'}"
        yield f"Round {facts[1]}, {step.names[facts[0]]}: {base}, fighters {army or 'none'}."
    elif event in (Event.FREE_SHOTS, Event.EXCHANGE):
        yield from _tell_blows(step, event, *facts)
    elif event == Event.EFFECT:
        number, what, amount, target = facts
        size = "" if what == What.DESTROY else f" {amount}"
        is_group = Target.YOU < target < Target.ANY_ENEMY
        group = f" to {Target(target).name.lower().replace('_', ' ')}" if is_group else ""
        yield f"    {_card_name(step, number)}: {What(what).name.lower()}{size}{group}."
    elif event == Event.COMPENSATED:
        yield f"  {step.names[facts[0]]} has one more resource for not going first."
    elif event == Event.REVEAL:
        yield f"    {_card_name(step, facts[1])} enters the battlefield."
    elif event == Event.SACRIFICE:
        yield f"    {_card_name(step, facts[1])} pays for MULTI."
    elif event == Event.DESTROYED:
        yield f"    Destroyed: {_owned(step, *facts)}."
    elif event == Event.BONUS:
        yield f"  {step.names[facts[0]]} wins the bonus {_card_name(step, FIRST_BONUS_CARD + facts[1])}."
    elif event == Event.ELIMINATED:
        yield f"{step.names[facts[0]]} is eliminated."
    elif event == Event.EMPTY_DECK:
        yield f"  {step.names[facts[0]]} has no deck left and {_EMPTY_DECK[step.rules.empty_deck]}."
    else:
        yield "Nothing changes any more: the game is drawn."


def _tell_blows(step: Step, event: int, *facts: int) -> Iterator[str]:
    assert step.move is not None
    attacker = step.before.seats[step.before.active].units[source_of(step.move)]
    defender = step.before.seats[seat_of(step.move)].units[slot_of(step.move)]
    hurt = [
        f"{_card_name(step, unit.card)} is down to {max(health, 0)}"
        for unit, health in zip((defender, attacker), reversed(facts), strict=True)
        if health < unit.health
    ]
    if hurt:
        yield f"    {'At range' if event == Event.FREE_SHOTS else 'They meet'}: {' and '.join(hurt)}."
