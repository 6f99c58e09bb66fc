"""What a player can work out from the table: how long the game has left, and what the rivals may hold."""

from typing import Annotated

from sim.games.empire.moves import skill_total, usable_attacks
from sim.games.empire.state import MAX_SEATS, MAX_STORAGE, SKILLS, MoreSkills, Rules, State
from sim.games.empire.zones import left_of
from sim.kernels import kernel, lowest_bit
from sim.records import Array, Int64, Record
from strategies.empire.style import Style


class Forecast(Record):
    mine_phases: float
    actions: float
    bitcoins: float  # at the end, if nobody interferes


class Outlook(Record):
    seats: Annotated[list[Forecast], (MAX_SEATS,)]
    best: float  # the highest forecast among the rivals
    runner_up: float
    rival_actions: float  # the average over the rivals
    per_rival: float
    per_unseen: float  # the chance that a hidden card is one given unseen card
    attack_share: Annotated[Array, "f8", (SKILLS,)]  # of the unseen cards
    usable_attacks: Int64  # the attack cards that have a target
    danger: float  # the number of rivals likely to be able to attack


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return least(high, most(low, value))


# Unlike `min` and `max`, these need not care about NaN, so each compiles to one instruction.
@kernel
def least(first: float, second: float) -> float:
    return first if first < second else second


@kernel
def most(first: float, second: float) -> float:
    return first if first > second else second


@kernel
def forecast(state: State, rules: Rules, style: Style, outlook: Outlook, deck_size: int) -> None:
    """Walk through the turns after this one, with everyone mining and drawing until the deck is empty."""
    for seat in range(rules.players):
        future = outlook.seats[seat]
        future.mine_phases = future.actions = 0.0
        future.bitcoins = state.seats[seat].bitcoins
    left, sharpness, seat = float(deck_size), 1.0 / style.blur, state.turn
    draws = 1.0
    for turn in range(MAX_STORAGE):
        for _ in range(rules.players):
            seat = left_of(rules, seat)
            future, mined = outlook.seats[seat], float(state.seats[seat].mining[turn])
            reached = clamp(0.5 + (left - 0.5) * sharpness, 0.0, 1.0)
            future.mine_phases += reached
            future.bitcoins += reached * least(mined, most(left, 1.0))
            future.actions += clamp(0.5 + (left - mined - 1.0) * sharpness, 0.0, 1.0)
            left -= mined + draws
        if left <= 0.0:
            break
        draws = 1.0 + style.pace

    outlook.per_rival = 1.0 / (rules.players - 1)
    best = runner_up = actions = 0.0
    seat = state.active
    for _ in range(rules.players - 1):
        seat = left_of(rules, seat)
        bitcoins = outlook.seats[seat].bitcoins
        best, runner_up = most(best, bitcoins), most(runner_up, least(best, bitcoins))
        actions += outlook.seats[seat].actions
    outlook.best, outlook.runner_up, outlook.rival_actions = best, runner_up, actions * outlook.per_rival


@kernel
def unseen_share(state: State, rules: Rules, outlook: Outlook, cards: int) -> float:
    """The chance that a card which the active player has not seen is one of `cards`."""
    copies = 0
    while cards:
        card = lowest_bit(cards)
        copies += rules.copies[card] - state.face_up[card] - state.seats[state.active].held[card]
        cards &= cards - 1
    return copies * outlook.per_unseen


@kernel
def lead(state: State, rules: Rules, rival: int, skill: int) -> int:
    """By how much the active player is ahead of a rival for attacks with this skill."""
    player, other = state.seats[state.active], state.seats[rival]
    if rules.more_skills == MoreSkills.TOTAL:
        return skill_total(player) - skill_total(other)
    return player.skills[skill] - other.skills[skill]


@kernel
def reach(state: State, outlook: Outlook, rival: int) -> float:
    """How many cards a rival can choose from in their next action, if they have one."""
    other = state.seats[rival]
    return least(1.0, outlook.seats[rival].actions) * (other.hand_size + 1 + 0.5 * other.bitcoins)


@kernel
def count_cards(state: State, rules: Rules, outlook: Outlook) -> None:
    unseen, rival = state.deck_size, state.active
    for _ in range(rules.players - 1):
        rival = left_of(rules, rival)
        other = state.seats[rival]
        unseen += other.hand_size + other.bitcoins + other.lost_count
    outlook.per_unseen = 1.0 / unseen
    for skill in range(SKILLS):
        outlook.attack_share[skill] = unseen_share(state, rules, outlook, rules.attacks_by_skill[skill])
    rival = state.active
    for _ in range(rules.players - 1):
        rival = left_of(rules, rival)
        share = 0.0
        for skill in range(SKILLS):
            share += outlook.attack_share[skill] * (lead(state, rules, rival, skill) < 0)
        outlook.danger += least(1.0, share * reach(state, outlook, rival))
        outlook.usable_attacks |= usable_attacks(rules, state.seats[state.active], state.seats[rival])
