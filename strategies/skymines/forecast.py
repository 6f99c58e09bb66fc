"""Which of the waiting plans a set of cards could upload in one round. Rough, since it is asked often."""

from typing import Annotated

from sim.games.skymines.components import Plan, Rules
from sim.games.skymines.play.piles import open_slots
from sim.games.skymines.state import FACE_DOWN, NOTHING, RESOURCES, SLOTS, Category, Kind, Seat
from sim.language.kernels import bit_count, copy_record, kernel, lowest_bit
from sim.language.records import Array, Record

_OUT_OF_REACH = SLOTS + 1


class Strength(Record):
    """Of some cards: the best of each category, and the best two together."""

    one: Annotated[Array, "i2", (len(Category),)]
    two: Annotated[Array, "i2", (len(Category),)]
    can_upload: bool
    has_guest: bool  # a research scientist who needs no slot


class Batch(Record):
    """The cards that a run of plans ties up between them."""

    cards: int
    of: Annotated[Array, "i2", (len(Category),)]


@kernel
def _count_in(rules: Rules, strength: Strength, card: int) -> None:
    # A card of no category counts 0, so any will do for it.
    category, counts = max(0, rules.cards[card].category), rules.cards[card].counts
    strength.two[category] = max(strength.two[category], strength.one[category] + counts)
    strength.one[category] = max(strength.one[category], counts)
    strength.can_upload |= rules.cards[card].kind == Kind.RESEARCH


@kernel
def _pool_resources(strength: Strength) -> None:
    for resource in range(RESOURCES):
        strength.one[Category.ANY_RESOURCE] = max(strength.one[Category.ANY_RESOURCE], strength.one[resource])
        strength.two[Category.ANY_RESOURCE] = max(strength.two[Category.ANY_RESOURCE], strength.two[resource])


@kernel
def add_hand(rules: Rules, player: Seat, strength: Strength) -> None:
    for place in range(player.hand_size):
        _count_in(rules, strength, player.hand[place])
    _pool_resources(strength)


@kernel
def add_rows(rules: Rules, player: Seat, strength: Strength) -> None:
    for row in range(SLOTS):
        for place in range(player.row_size[row]):
            _count_in(rules, strength, player.rows[row, place])
    _pool_resources(strength)


@kernel
def add_slots(rules: Rules, player: Seat, strength: Strength) -> None:
    for slot in range(SLOTS):
        if player.played[slot] != NOTHING:
            _count_in(rules, strength, player.played[slot])
    _pool_resources(strength)


@kernel
def add_claimed_tiles(rules: Rules, player: Seat, strength: Strength) -> None:
    spaces = player.occupied
    while spaces:
        tile = rules.spaces[lowest_bit(spaces)].tile
        if tile != NOTHING:
            _count_in(rules, strength, tile)
            strength.has_guest |= rules.cards[tile].kind == Kind.RESEARCH
        spaces &= spaces - 1


@kernel
def cards_for(strength: Strength, plan: Plan, need: int) -> int:
    category, amount = plan.need[need], plan.amount[need]
    return 1 + (amount > strength.one[category]) + (_OUT_OF_REACH - 2) * (amount > strength.two[category])


@kernel
def further_cards_for(strength: Strength, batch: Batch, plan: Plan, need: int) -> int:
    category = plan.need[need]
    # The scientist who uploads is one already, and a card serves only one need of a plan.
    spare = batch.of[category] + (category == Category.SCIENTISTS)
    spare -= (category == Category.ANY_RESOURCE) & plan.needs_compete
    return max(0, cards_for(strength, plan, need) - max(0, spare))


@kernel
def join(strength: Strength, batch: Batch, plan: Plan) -> None:
    for need in range(plan.need_count):
        cards = further_cards_for(strength, batch, plan, need)
        batch.of[plan.need[need]] += cards
        batch.of[Category.ANY_RESOURCE] += cards * (plan.need[need] < RESOURCES)
        batch.cards += cards


@kernel
def uploads_with_row(rules: Rules, player: Seat, at_hand: Strength, row: int) -> int:
    """Plans that the next round should meet, if this row joins the cards at hand and one plan may be turned down."""
    strength, batch, before = Strength(), Batch(), Batch()
    copy_record(strength, at_hand)
    for place in range(player.row_size[row]):
        _count_in(rules, strength, player.rows[row, place])
    if not (strength.can_upload or strength.has_guest):
        return 0
    _pool_resources(strength)
    room = bit_count(open_slots(rules, player)) - (0 if strength.has_guest else 1)
    screen, flips = player.uploaded, 0
    while screen < rules.screens and player.screens[screen + 1] != NOTHING:
        if player.screens[screen + 1] != FACE_DOWN:
            copy_record(before, batch)
            join(strength, batch, rules.plans[player.screens[screen + 1]])
            if batch.cards > room:
                if flips:
                    break
                copy_record(batch, before)
                flips = 1
        screen += 1
    return screen - player.uploaded - flips


@kernel
def uploads_from_guest(rules: Rules, player: Seat) -> int:
    """Screens that a research scientist's tile would add to the next round, if the longest row comes back."""
    if player.uploaded == rules.screens or player.screens[player.uploaded + 1] == NOTHING:
        return 0
    at_hand, longest = Strength(), 0
    for row in range(SLOTS):
        if player.row_size[row] > player.row_size[longest]:
            longest = row
    add_hand(rules, player, at_hand)
    add_claimed_tiles(rules, player, at_hand)
    without = uploads_with_row(rules, player, at_hand, longest)
    at_hand.has_guest = True
    return uploads_with_row(rules, player, at_hand, longest) - without
