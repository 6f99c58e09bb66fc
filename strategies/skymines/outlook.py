"""What things are worth to the active player, in coins of the final score."""

from typing import Annotated

from sim.games.skymines.cards import open_slots
from sim.games.skymines.components import Rules
from sim.games.skymines.rewards import amount_of
from sim.games.skymines.state import Seat, State
from sim.games.skymines.terms import COMPANIES, GAINS, NOTHING, RESOURCES, THRESHOLDS, Category, Gain, Kind, Perk
from sim.games.skymines.tracks import track_of
from sim.kernels import bit_count, kernel
from sim.records import Array, Record
from sim.rules.effects import NONE, Ability
from strategies.skymines.params import Style

WORTHLESS = -1e9
_SHORT_OF_CASH = 4
_ENERGY_PER_OUTPOST = 1.7
_NEXT_PLANS = 3


class Outlook(Record):
    rounds_left: int  # after this one
    price: Annotated[Array, "f8", (COMPANIES,)]  # of a share, at the end
    gain: Annotated[Array, "f8", (GAINS,)]  # one unit of each
    screen: float
    wanted_plans: float  # more than already wait on the screens


@kernel
def price_coins(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook) -> None:
    """Comes before all other pricing."""
    outlook.rounds_left = rules.rounds - state.round
    is_short = (seat.coins < _SHORT_OF_CASH) & (outlook.rounds_left > 0)
    outlook.gain[Gain.COINS] = 1.0 + style.thrift * is_short


@kernel
def price_shares(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook) -> None:
    """Fill in the worth of shares and steps."""
    growth = style.growth * (outlook.rounds_left + 0.3) / rules.rounds
    best, all_steps = 0.0, 1
    for company in range(COMPANIES):
        all_steps += state.companies[company].steps
    for_each_step = style.herd * COMPANIES / all_steps
    for company in range(COMPANIES):
        holder = state.companies[company]
        backing = max(0.0, 1.0 - style.herd + for_each_step * holder.steps)
        uncovered = min(1.0, growth * backing)
        expected = holder.value + uncovered * (rules.stations[company].all_icons - holder.value)
        outlook.price[company] = style.shares * expected
        outlook.gain[company] = _step_worth(state, rules, seat, style, outlook, company)
        best = max(best, outlook.gain[company])
    outlook.gain[Gain.STEPS] = best


@kernel
def _step_worth(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, company: int) -> float:
    """The mean over the stretch of track that the player can still hope to cover."""
    track, position = track_of(state, rules, company), seat.position[company]
    end = min(track.length, position + 5 + outlook.rounds_left)
    worth = (track.shares[end] - track.shares[position]) * outlook.price[company]
    worth -= track.tolls_paid[end] - track.tolls_paid[position]
    for level in range(THRESHOLDS):
        is_crossed = (position <= track.threshold_after[level]) & (track.threshold_after[level] < end)
        bonus = style.track_bonus * track.upgrades[level] * outlook.rounds_left
        worth += is_crossed * (track.threshold_coins[level] + bonus)
    worth = max(0.0, worth) / max(1, end - position)
    return worth if track.toll[position] <= seat.coins else 0.3 * worth


@kernel
def price_lab(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook) -> None:
    """Fill in the worth of helium, research and the first turn."""
    slot = style.slot * outlook.rounds_left
    helium = float(rules.overflow_coins)
    if seat.helium < rules.tank_end:
        end = min(rules.tank_end, seat.helium + 4 + 4 * outlook.rounds_left)
        helium = style.helium * (rules.tank_coins[end] - rules.tank_coins[seat.helium]) / (end - seat.helium)
        if seat.helium < rules.helium_slot_at:
            helium += slot / (rules.helium_slot_at + 4)
    outlook.gain[Gain.HELIUM] = helium

    if seat.uploaded < rules.screens:
        end = min(rules.screens, seat.uploaded + 2 + 2 * outlook.rounds_left)
        coins = rules.research_coins[end] - rules.research_coins[seat.uploaded]
        outlook.screen = style.research * coins / (end - seat.uploaded)
        if seat.uploaded < rules.research_slot_at:
            outlook.screen += slot / (rules.research_slot_at + 2)
        uploads = outlook.rounds_left * style.pace
        outlook.wanted_plans = min(rules.screens - seat.uploaded, uploads) - plans_waiting(state, rules, seat)
    in_demand = max(0.0, min(1.0, 0.3 * outlook.wanted_plans))
    outlook.gain[Gain.RESEARCH] = (
        rules.point_coins * outlook.gain[Gain.COINS] + style.plans * in_demand * outlook.screen
    )
    outlook.gain[Gain.FIRST_PLAYER] = style.first_player if outlook.rounds_left else 0.0


@kernel
def plans_waiting(state: State, rules: Rules, seat: Seat) -> int:
    screen = seat.uploaded
    while screen < rules.screens and seat.screens[screen + 1] != NOTHING:
        screen += 1
    return screen - seat.uploaded + state.turn.plans_taken - state.turn.plans_placed


@kernel
def reward_worth(state: State, seat: Seat, outlook: Outlook, reward: Ability) -> float:
    worth = 0.0
    for clause in range(reward.count):
        effect = reward.effects[clause]
        is_fixed = effect.test == NONE and effect.per == NONE
        worth += outlook.gain[effect.what] * (effect.amount if is_fixed else amount_of(state, seat, effect))
    return worth


@kernel
def outpost_worth(state: State, rules: Rules, style: Style, company: int) -> float:
    """What one more outpost of the company on the map adds to the player's lead."""
    holder, station = state.companies[company], rules.stations[company]
    track = track_of(state, rules, company)
    mine = state.seats[state.active].shares[company]
    everyone = most = 0
    for other in range(rules.players):
        if other != state.active:
            everyone += state.seats[other].shares[company]
            most = max(most, state.seats[other].shares[company])
    lead = mine - style.rivalry * 0.5 * (most + everyone / (rules.players - 1))
    # Shares are few in the first rounds, so the markers show better who will own the company.
    part_earned = state.seats[state.active].position[company] * track.shares[track.length] / track.length
    lead += (part_earned + 0.5) * (rules.rounds - state.round) / rules.rounds
    return style.shares * lead * (station.all_icons - holder.value + 1) / (holder.in_station + 1)


class CardValues(Record):
    """What `play_worth` and `owning_worth` need beyond the outlook."""

    unit: Annotated[Array, "f8", (len(Kind),)]
    bonus: Annotated[Array, "f8", (len(Kind),)]  # from the tracks, for each card played
    upload: Annotated[Array, "f8", (len(Kind),)]
    plays: float
    geologist: float
    par: float
    needed: Annotated[Array, "i1", (len(Kind),)]  # the most that one of the next plans asks for
    lacking: Annotated[Array, "i1", (len(Kind),)]  # the same, or 0 if a hand card meets it
    supply: float


@kernel
def price_cards(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, values: CardValues) -> None:
    step = max(0.5, outlook.gain[Gain.STEPS])
    for resource in range(RESOURCES):
        values.unit[resource] = step
    values.unit[Kind.BOOST] = step
    sector = 0.0
    for what in range(Gain.RESEARCH + 1):
        sector += rules.mean_sector_reward[what] * outlook.gain[what]
    stake = 0
    for company in range(COMPANIES):
        stake = max(stake, seat.shares[company] if state.companies[company].in_station else 0)
    values.unit[Kind.ENERGY] = style.energy * (sector + style.shares * (0.5 + 0.3 * stake)) / _ENERGY_PER_OUTPOST
    values.bonus[Kind.FIELD] = seat.perks[Perk.HELIUM] * outlook.gain[Gain.HELIUM]
    values.bonus[Kind.RESEARCH] = seat.perks[Perk.RESEARCH] * outlook.gain[Gain.RESEARCH]
    values.upload[Kind.RESEARCH] = style.scientists * outlook.screen
    values.geologist = style.geologists
    values.plays = style.reuse * (outlook.rounds_left + 0.5) if outlook.rounds_left else 0.0
    # Rows come back one a round, so filling n slots every round takes n + n(n + 1)/2 cards.
    slots = bit_count(open_slots(rules, seat))
    values.par = style.par * step * min(1.0, seat.cards_owned / (slots + slots * (slots + 1) / 2))


@kernel
def note_needs(rules: Rules, seat: Seat, style: Style, outlook: Outlook, values: CardValues) -> None:
    """The resources and energy that an upload in a later round will want."""
    if outlook.rounds_left == 0 or outlook.screen == 0:
        return
    values.supply = style.supply * outlook.screen
    for screen in range(seat.uploaded + 1, min(seat.uploaded + _NEXT_PLANS, rules.screens) + 1):
        if seat.screens[screen] >= 0:
            plan = rules.plans[seat.screens[screen]]
            for need in range(plan.need_count):
                kind = plan.need[need]
                if kind <= Category.ENERGY:
                    values.lacking[kind] = values.needed[kind] = max(values.needed[kind], plan.amount[need])
    for place in range(seat.hand_size):
        card = rules.cards[seat.hand[place]]
        values.lacking[card.kind] *= card.counts < values.lacking[card.kind]


@kernel
def play_worth(state: State, rules: Rules, seat: Seat, outlook: Outlook, values: CardValues, card: int) -> float:
    """One play of the card, leaving out uploads."""
    printed = rules.cards[card]
    worth = printed.value * values.unit[printed.kind] + values.bonus[printed.kind]
    return worth + reward_worth(state, seat, outlook, printed.reward) if printed.reward.count else worth


@kernel
def card_worth(state: State, rules: Rules, seat: Seat, outlook: Outlook, values: CardValues, card: int) -> float:
    """One play of the card in a later round."""
    return play_worth(state, rules, seat, outlook, values, card) + values.upload[rules.cards[card].kind]


@kernel
def owning_worth(state: State, rules: Rules, seat: Seat, outlook: Outlook, values: CardValues, card: int) -> float:
    printed = rules.cards[card]
    edge = max(0.0, card_worth(state, rules, seat, outlook, values, card) - values.par)
    edge *= values.geologist if printed.kind == Kind.FIELD else 1.0
    supply = values.supply * ((0 < values.lacking[printed.kind]) & (values.lacking[printed.kind] <= printed.counts))
    return values.plays * edge + supply + printed.shares * outlook.price[printed.company]
