"""What must hold between any two moves."""

from collections.abc import Iterator

from sim.games.mining_war.components import Rules
from sim.games.mining_war.play.redeal import kinds_in
from sim.games.mining_war.state import FIGHTERS, MIDDLE, POOL, SLOTS, FaceDown, Phase, Seat, State


def slots_in(mask: int) -> list[int]:
    return [slot for slot in range(SLOTS) if int(mask) >> slot & 1]


def audit(state: State, rules: Rules) -> Iterator[str]:
    if state.funds < 0:
        yield "more resources were engaged than the player has"
    yield from (f"the Neutrino {fault}" for fault in _unit_faults(state, rules, MIDDLE))
    for seat, player in enumerate(state.seats[: rules.players]):
        faults = (*_card_faults(player, rules), *_unit_faults(state, rules, seat), *_turn_faults(state, rules, seat))
        yield from (f"seat {seat + 1} {fault}" for fault in faults)


def _card_faults(player: Seat, rules: Rules) -> Iterator[str]:
    deck = rules.decks[player.deck]
    found = player.library[: player.library_size].tolist()
    found += [player.units[slot].kind for slot in slots_in(player.in_play & FIGHTERS)]
    for pile in (player.hand, player.resources, player.landfill, *player.face_down):
        kinds = kinds_in(pile)
        found += kinds
        if pile.size != len(kinds) or pile.kinds != sum(1 << kind for kind in set(kinds)):
            yield "has a pile whose size or mask disagrees with its cards"
    if sorted(found) != deck.contents[: deck.size].tolist():
        yield "has gained or lost a card"
    waiting = player.face_down[FaceDown.UPRIGHT].kinds | player.face_down[FaceDown.SIDEWAYS].kinds
    if player.resources.kinds & ~deck.resources or waiting & ~deck.fighters:
        yield "has laid or deployed a card of the wrong type"


def _unit_faults(state: State, rules: Rules, seat: int) -> Iterator[str]:
    player = state.seats[seat]
    cards = {slot: rules.cards[player.units[slot].card] for slot in slots_in(player.in_play)}
    expected = {
        "attackers": [slot for slot in slots_in(player.in_play & FIGHTERS) if not cards[slot].building],
        "multis": [slot for slot, card in cards.items() if card.multi],
        "recurring": [slot for slot, card in cards.items() if card.acts_each_turn],
        "fragile": [slot for slot, card in cards.items() if card.fragile],
        "wounded": [slot for slot, card in cards.items() if player.units[slot].health < card.health],
    }
    yield from (f"has a wrong mask of {name}" for name in expected if slots_in(getattr(player, name)) != expected[name])
    if player.siege != sum(card.siege for card in cards.values()):
        yield "has a wrong total of siege damage"
    for slot, card in cards.items():
        if not 0 < player.units[slot].health <= card.health:
            yield f"has a card with {player.units[slot].health} of {card.health} health"
        if player.units[slot].damage != card.damage and not (seat == state.active and state.boosted >> slot & 1):
            yield "has kept a boost beyond its turn"
    if player.wounded & ~player.fragile and not state.to_heal >> seat & 1:
        yield "has a card that will not heal"


def _turn_faults(state: State, rules: Rules, seat: int) -> Iterator[str]:
    player, is_alive = state.seats[seat], bool(state.alive >> seat & 1)
    if is_alive != bool(player.in_play & POOL):
        yield "is in the game without a Pool, or out of it with one"
    if seat == state.active and not is_alive and not state.over:
        yield "is to move although eliminated"
    most_cards = max(rules.hand_limit, rules.starting_hand + rules.second_player_cards)
    if is_alive and seat != state.active and player.hand.size > most_cards:
        yield "has ended a turn over the hand limit"
    may_be_hacked = state.has_hacked and seat != state.active and state.phase != Phase.DISCARD
    if player.on_loan > (player.resources.size if may_be_hacked else 0):
        yield "has not got a hacked resource back"
