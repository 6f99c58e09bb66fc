"""Invariants: no card is lost, and every running total and mask agrees with the cards."""

from collections.abc import Iterator

from sim.games.mining_war.redeal import kinds_in
from sim.games.mining_war.state import FIGHTERS, MIDDLE, POOL, SLOTS, FaceDown, Phase, Rules, Seat, State


def slots_in(mask: int) -> list[int]:
    return [slot for slot in range(SLOTS) if int(mask) >> slot & 1]


def audit(state: State, rules: Rules) -> Iterator[str]:
    if state.funds < 0:
        yield "more resources were engaged than the player has"
    yield from (f"the Neutrino {fault}" for fault in _unit_faults(state, rules, MIDDLE))
    for player, seat in enumerate(state.seats[: rules.players]):
        faults = (*_card_faults(seat, rules), *_unit_faults(state, rules, player), *_turn_faults(state, rules, player))
        yield from (f"seat {player + 1} {fault}" for fault in faults)


def _card_faults(seat: Seat, rules: Rules) -> Iterator[str]:
    deck = rules.decks[seat.deck]
    found = seat.library[: seat.library_size].tolist()
    found += [seat.units[slot].kind for slot in slots_in(seat.in_play & FIGHTERS)]
    for pile in (seat.hand, seat.resources, seat.landfill, *seat.face_down):
        kinds = kinds_in(pile)
        found += kinds
        if pile.size != len(kinds) or pile.kinds != sum(1 << kind for kind in set(kinds)):
            yield "has a pile whose size or mask disagrees with its cards"
    if sorted(found) != deck.contents[: deck.size].tolist():
        yield "has gained or lost a card"
    waiting = seat.face_down[FaceDown.UPRIGHT].kinds | seat.face_down[FaceDown.SIDEWAYS].kinds
    if seat.resources.kinds & ~deck.resources or waiting & ~deck.fighters:
        yield "has laid or deployed a card of the wrong type"


def _unit_faults(state: State, rules: Rules, player: int) -> Iterator[str]:
    seat = state.seats[player]
    cards = {slot: rules.cards[seat.units[slot].card] for slot in slots_in(seat.in_play)}
    expected = {
        "attackers": [slot for slot in slots_in(seat.in_play & FIGHTERS) if not cards[slot].building],
        "multis": [slot for slot, card in cards.items() if card.multi],
        "recurring": [slot for slot, card in cards.items() if card.acts_each_turn],
        "fragile": [slot for slot, card in cards.items() if card.fragile],
        "wounded": [slot for slot, card in cards.items() if seat.units[slot].health < card.health],
    }
    yield from (f"has a wrong mask of {name}" for name in expected if slots_in(getattr(seat, name)) != expected[name])
    if seat.siege != sum(card.siege for card in cards.values()):
        yield "has a wrong total of siege damage"
    for slot, card in cards.items():
        if not 0 < seat.units[slot].health <= card.health:
            yield f"has a card with {seat.units[slot].health} of {card.health} health"
        if seat.units[slot].damage != card.damage and not (player == state.active and state.boosted >> slot & 1):
            yield "has kept a boost beyond its turn"
    if seat.wounded & ~seat.fragile and not state.to_heal >> player & 1:
        yield "has a card that will not heal"


def _turn_faults(state: State, rules: Rules, player: int) -> Iterator[str]:
    seat, is_alive = state.seats[player], bool(state.alive >> player & 1)
    if is_alive != bool(seat.in_play & POOL):
        yield "is in the game without a Pool, or out of it with one"
    if player == state.active and not is_alive and not state.over:
        yield "is to move although eliminated"
    most_cards = max(rules.hand_limit, rules.starting_hand + rules.second_player_cards)
    if is_alive and player != state.active and seat.hand.size > most_cards:
        yield "has ended a turn over the hand limit"
    may_be_hacked = state.has_hacked and player != state.active and state.phase != Phase.DISCARD
    if seat.on_loan > (seat.resources.size if may_be_hacked else 0):
        yield "has not got a hacked resource back"
