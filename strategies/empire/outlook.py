"""What a player can work out from the table: how long the game has left, and what the rivals may hold.

A branch that the processor guesses wrong costs dozens of sums, so most conditions here are factors of 0 or 1.
"""

from typing import Annotated

from sim.games.empire.moves import meltdowns_of
from sim.games.empire.state import MAX_SEATS, SKILLS, Phase, Rules, State
from sim.games.empire.zones import left_of
from sim.kernels import bit_count, kernel, lowest_bit
from sim.records import Array, Record
from strategies.empire.style import Style

_HORIZON = 3.0  # actions beyond which more time adds nothing to a skill or a card


class Forecast(Record):
    mine_phases: float
    bitcoins: float  # at the end, if nobody interferes
    choice: float  # the cards to choose from in the next action, weighted by the chance that it comes
    deck_size: int  # when the next turn begins


class Outlook(Record):
    """All from the side of the active player."""

    seats: Annotated[list[Forecast], (MAX_SEATS,)]
    mine_phases: float
    actions: float  # after this turn
    best_rival: float  # the highest forecast
    block_chance: float  # that an unseen card is a blocker
    attack_chance: float  # that an unseen card is a given kind of attack, and aimed at this player
    exposure: float  # the share of attacks that would get through
    danger: float  # the number of likely attackers
    blocker_worth: float
    meltdown_worth: float
    skill_worth: Annotated[Array, "f8", (SKILLS,)]


# Unlike `min` and `max`, these two need not care about NaN, so each compiles to one instruction.
@kernel
def least(first: float, second: float) -> float:
    return first if first < second else second


@kernel
def most(first: float, second: float) -> float:
    return first if first > second else second


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return least(high, most(low, value))


@kernel
def flag(condition: bool) -> float:
    return 1.0 * condition


@kernel
def forecast(state: State, rules: Rules, style: Style, outlook: Outlook) -> None:
    """Who gets how many more turns. The next round is walked seat by seat; later ones go at an average rate."""
    deck_size = state.deck_size - (state.phase == Phase.DRAW)
    left, seat, later_mining = deck_size, state.turn, 0
    for _ in range(rules.players):
        seat = left_of(rules, seat)
        mining = state.seats[seat].mining
        outlook.seats[seat].deck_size = left
        left -= mining[0] + 1
        later_mining += mining[1] + mining[2]

    per_card, rounds_per_card = 1.0 / style.blur, 1.0 / (rules.players + 0.5 * later_mining)
    at_no_cards = 0.5 - (style.pessimism + 0.5) * per_card
    next_round, best = deck_size - left + style.pessimism, 0.0
    for seat in range(MAX_SEATS):
        player, future = state.seats[seat], outlook.seats[seat]
        has_turn = clamp(at_no_cards + future.deck_size * per_card, 0.0, 1.0)
        later_cards = future.deck_size - next_round
        future.mine_phases = has_turn + most(0.0, 0.5 + least(later_cards * rounds_per_card, later_cards * per_card))
        future.choice = has_turn * (player.hand_size + 2)
        future.bitcoins = least(float(player.capacity), player.bitcoins + player.mining[0] * future.mine_phases)
        best = most(best, future.bitcoins * flag(seat != state.active))

    own = outlook.seats[state.active]
    to_spare = own.deck_size - state.seats[state.active].mining[0] - 1 - style.pessimism
    outlook.actions = least(clamp(0.5 + to_spare * per_card, 0.0, 1.0) + most(0.0, own.mine_phases - 1.0), _HORIZON)
    outlook.mine_phases, outlook.best_rival = own.mine_phases, best


@kernel
def _unseen_copies(state: State, rules: Rules, cards: int) -> int:
    copies = 0
    while cards:
        card = lowest_bit(cards)
        copies += rules.copies[card] - state.face_up[card] - state.seats[state.active].held[card]
        cards &= cards - 1
    return copies


@kernel
def count_cards(state: State, rules: Rules, style: Style, outlook: Outlook) -> None:
    """From the cards not yet seen: how likely an attack is, and what a blocker is worth."""
    me, player = state.active, state.seats[state.active]
    unseen, openings = state.deck_size - player.hand_size - player.bitcoins - player.lost_count, 0.0
    for seat in range(MAX_SEATS):
        other = state.seats[seat]
        unseen += other.hand_size + other.bitcoins + other.lost_count
        openings += outlook.seats[seat].choice * bit_count(other.attacks_on[me])
    fear = clamp(1.0 + style.lead_fear * (outlook.seats[me].bitcoins - outlook.best_rival), 0.2, 2.0)
    outlook.block_chance = _unseen_copies(state, rules, rules.blockers) / unseen
    attacks = _unseen_copies(state, rules, rules.attacks) / (unseen * max(1, bit_count(rules.attacks)))
    outlook.attack_chance = fear * attacks
    outlook.danger = outlook.attack_chance * openings
    outlook.exposure = 1.0 - style.shield * flag(player.in_hand & rules.blockers != 0)
    open_bitcoins = player.bitcoins - rules.lock_at * (player.holder_count - bit_count(player.unlocked))
    outlook.blocker_worth = style.keep_block * least(1.0, outlook.mine_phases)
    outlook.blocker_worth += style.keep_block_stake * outlook.danger * open_bitcoins
    if rules.nakamoto_obliterate:
        outlook.meltdown_worth = style.keep_meltdown * meltdowns_of(rules, player)


@kernel
def price_skills(state: State, rules: Rules, style: Style, outlook: Outlook) -> None:
    """One more point of a skill is worth the attacks that it shuts out and those that it opens."""
    leads = state.seats[state.active].leads
    defence = style.defence * outlook.attack_chance * outlook.exposure
    for skill in range(SKILLS):
        shut = 0.0
        for seat in range(MAX_SEATS):
            shut += outlook.seats[seat].choice * flag(leads[seat, skill] == -1)
        outlook.skill_worth[skill] = defence * shut + style.study * outlook.actions
    offence = style.offence + style.offence_only_rival * flag(rules.players == 2)
    if offence:
        for skill in range(SKILLS):
            for seat in range(rules.players):
                if leads[seat, skill] == 0 and seat != state.active:
                    outlook.skill_worth[skill] += offence * outlook.actions
