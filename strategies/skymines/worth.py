"""What cards are worth to the active player, to play and to own."""

from typing import Annotated

from sim.games.skymines.components import Rules
from sim.games.skymines.play.piles import open_slots
from sim.games.skymines.state import RESOURCES, Category, Gain, Kind, Perk, Seat, State
from sim.language.kernels import bit_count, kernel
from sim.language.records import Array, Record
from strategies.skymines.outlook import Outlook, fixed_worth, rest_worth
from strategies.skymines.style import Style

_NEXT_PLANS = 3
_LARGE_CARD = 3  # units
_KINDS = len(Kind)


class CardValues(Record):
    """The arrays are by kind of card."""

    unit: Annotated[Array, "f8", (_KINDS,)]
    bonus: Annotated[Array, "f8", (_KINDS,)]  # for each card played
    plays: float  # of a new card
    owning: Annotated[Array, "f8", (_KINDS,)]  # added to each of those
    bulk: float  # and this, for a large card
    lacking: Annotated[Array, "i1", (_KINDS,)]  # what the next plans need and no hand card meets
    supply: float


@kernel
def price_plays(rules: Rules, player: Seat, style: Style, outlook: Outlook, values: CardValues) -> None:
    step = max(0.5, outlook.gain[Gain.STEPS])
    for resource in range(RESOURCES):
        values.unit[resource], values.bonus[resource] = step, step * player.perks[resource]
    values.unit[Kind.BOOST] = step
    sector = 0.0
    for what in range(Gain.RESEARCH + 1):
        sector += rules.mean_sector_reward[what] * outlook.gain[what]
    values.unit[Kind.ENERGY] = style.energy * sector
    values.bonus[Kind.FIELD] = player.perks[Perk.HELIUM] * outlook.gain[Gain.HELIUM]
    values.bonus[Kind.RESEARCH] = player.perks[Perk.RESEARCH] * outlook.gain[Gain.RESEARCH]
    # A research scientist who has been played is missing for the next upload.
    values.bonus[Kind.RESEARCH] -= style.rest * outlook.screen * (outlook.rounds_left > 0)


@kernel
def price_owning(rules: Rules, player: Seat, style: Style, outlook: Outlook, values: CardValues) -> None:
    """A new card pushes aside one that the player has, and that one is better if the hand is full."""
    if outlook.rounds_left == 0:
        return
    values.plays = 1.0 + style.reuse * (outlook.rounds_left - 1)
    spare_cards = player.hand_size + 1 - bit_count(open_slots(rules, player))
    for kind in range(_KINDS):
        values.owning[kind] = -style.par * spare_cards * values.unit[Kind.TITANIUM]
    values.owning[Kind.ENERGY] -= style.generators
    values.owning[Kind.FIELD] += style.geologists * outlook.gain[Gain.HELIUM]
    values.owning[Kind.RESEARCH] += style.scientists * outlook.screen
    values.bulk = style.size + style.bulk * outlook.screen
    values.supply = style.supply * outlook.screen
    note_needs(rules, player, values.lacking)
    for place in range(player.hand_size):
        card = rules.cards[player.hand[place]]
        values.lacking[card.kind] *= card.counts < values.lacking[card.kind]


@kernel
def note_needs(rules: Rules, player: Seat, needed: Array) -> None:
    """The most of each resource and of energy that one of the next plans asks for."""
    for screen in range(player.uploaded + 1, min(player.uploaded + _NEXT_PLANS, rules.screens) + 1):
        if player.screens[screen] >= 0:
            plan = rules.plans[player.screens[screen]]
            for need in range(plan.need_count):
                kind = plan.need[need]
                needed[kind] = max(needed[kind], plan.amount[need] * (kind <= Category.ENERGY))


@kernel
def play_worth(state: State, rules: Rules, player: Seat, outlook: Outlook, values: CardValues, card: int) -> float:
    """One play of the card, leaving out uploads."""
    printed = rules.cards[card]
    worth = (
        printed.value * values.unit[printed.kind] + values.bonus[printed.kind] + fixed_worth(outlook, printed.reward)
    )
    return worth + rest_worth(state, player, outlook, printed.reward) if printed.reward.rest.count else worth


@kernel
def owning_worth(state: State, rules: Rules, player: Seat, outlook: Outlook, values: CardValues, card: int) -> float:
    printed = rules.cards[card]
    edge = play_worth(state, rules, player, outlook, values, card) + values.owning[printed.kind]
    edge += values.bulk * (printed.counts >= _LARGE_CARD)
    supply = values.supply * ((0 < values.lacking[printed.kind]) & (values.lacking[printed.kind] <= printed.counts))
    return (
        values.plays * max(0.0, edge) * (printed.kind != Kind.NONE)
        + supply
        + printed.shares * outlook.price[printed.company]
    )
