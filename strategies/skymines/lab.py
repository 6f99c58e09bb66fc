"""Research: which plans to take, where to put them, and when to turn one face down."""

from typing import Annotated

from sim.games.skymines.components import Plan, Rules
from sim.games.skymines.research import last_screen_for, meets, reach
from sim.games.skymines.state import Seat, State
from sim.games.skymines.terms import (
    FACE_DOWN,
    NOTHING,
    RESOURCES,
    SLOTS,
    Category,
    Gain,
    Kind,
    Move,
    PlanRewards,
    kind_of,
    subject_of,
)
from sim.kernels import kernel, lowest_bit
from sim.records import Array, Record
from strategies.skymines.outlook import WORTHLESS, Outlook, plans_waiting, reward_worth
from strategies.skymines.params import Style

_OUT_OF_REACH = 4.0


class _Strength(Record):
    """The player's best card of each category, and best two together."""

    one: Annotated[Array, "i2", (len(Category),)]
    two: Annotated[Array, "i2", (len(Category),)]


@kernel
def _count_in(rules: Rules, strength: _Strength, card: int) -> None:
    category, counts = rules.cards[card].category, rules.cards[card].counts
    if category != NOTHING:
        strength.two[category] = max(strength.two[category], strength.one[category] + counts)
        strength.one[category] = max(strength.one[category], counts)


@kernel
def _size_up(rules: Rules, seat: Seat, strength: _Strength) -> None:
    for place in range(seat.hand_size):
        _count_in(rules, strength, seat.hand[place])
    for row in range(SLOTS):
        for place in range(seat.row_size[row]):
            _count_in(rules, strength, seat.rows[row, place])
        if seat.played[row] != NOTHING:
            _count_in(rules, strength, seat.played[row])
    for resource in range(RESOURCES):
        strength.one[Category.ANY_RESOURCE] = max(strength.one[Category.ANY_RESOURCE], strength.one[resource])
        strength.two[Category.ANY_RESOURCE] = max(strength.two[Category.ANY_RESOURCE], strength.two[resource])


@kernel
def _cards_tied_up(rules: Rules, strength: _Strength, plan: Plan, neighbour: int, fit: float) -> float:
    """Needs that the plan before it shares come almost free."""
    total = 0.0
    for need in range(plan.need_count):
        category, amount = plan.need[need], plan.amount[need]
        cards = 1.0 if amount <= strength.one[category] else 2.0 if amount <= strength.two[category] else _OUT_OF_REACH
        if category == Category.ANY_RESOURCE:
            cards -= 0.4
        elif neighbour >= 0:
            for other in range(rules.plans[neighbour].need_count):
                if rules.plans[neighbour].need[other] == category:
                    cards -= fit
        total += cards
    return total


@kernel
def _uploads_left(rules: Rules, seat: Seat) -> int:
    """A research scientist who is still face up can upload a new plan this very round."""
    count, places = 0, seat.face_up
    while places:
        count += rules.cards[seat.played[lowest_bit(places)]].kind == Kind.RESEARCH
        places &= places - 1
    return count


@kernel
def choose_offer(state: State, rules: Rules, seat: Seat, moves: Array, style: Style, outlook: Outlook) -> int:
    turn, strength = state.turn, _Strength()
    screen = min(rules.screens, seat.uploaded + plans_waiting(state, rules, seat))
    neighbour = seat.screens[screen] if screen > seat.uploaded else NOTHING
    if turn.plans_taken:
        neighbour = turn.plans[turn.plans_taken - 1]
    uploads = _uploads_left(rules, seat)
    demand = max(0.0, min(1.0, outlook.wanted_plans + uploads))
    is_next = uploads > 0 and reach(rules, seat, seat.uploaded) + turn.plans_taken >= screen
    if demand > 0:
        _size_up(rules, seat, strength)
    best, best_worth, offer = moves[0], WORTHLESS, 0
    for move in moves:
        worth = 0.0
        if kind_of(move) == Move.TAKE_PLAN:
            # Moves usually come in the order of the display, so the search goes on where it stopped.
            while state.offers[offer] != subject_of(move):
                offer = offer + 1 if offer + 1 < state.offer_count else 0
            plan = rules.plans[subject_of(move)]
            coins = state.supplement[offer] - rules.plan_points[plan.stack] * rules.point_coins
            worth = coins * outlook.gain[Gain.COINS] - 0.01
            if demand > 0 and screen < last_screen_for(rules, subject_of(move)):
                entered = outlook.screen + reward_worth(state, seat, outlook, plan.reward)
                chance = 1.0 - style.ease * _cards_tied_up(rules, strength, plan, neighbour, style.fit)
                if is_next and meets(rules, seat, plan):
                    chance = max(chance, 0.5) + style.timing
                worth += demand * max(entered * chance, 0.3 * (outlook.screen - rules.flip_cost))
        if worth > best_worth:
            best, best_worth = move, worth
    return best


@kernel
def choose_screen(state: State, rules: Rules, seat: Seat, moves: Array) -> int:
    """The first empty screen; with none, cover the plan that is hardest to meet."""
    for move in moves:
        if seat.screens[subject_of(move)] == NOTHING:
            return move
    strength = _Strength()
    _size_up(rules, seat, strength)
    best, hardest = moves[0], 0.0
    for move in moves:
        plan = seat.screens[subject_of(move)]
        cards = 0.0 if plan == FACE_DOWN else _cards_tied_up(rules, strength, rules.plans[plan], NOTHING, 0.0)
        if cards >= hardest:
            best, hardest = move, cards
    return best


@kernel
def choose_upload(state: State, rules: Rules, seat: Seat, moves: Array, style: Style, outlook: Outlook) -> int:
    """Upload as far as possible, after turning down the plan in the way if the screens behind it repay that."""
    blocked = reach(rules, seat, seat.uploaded) + 1
    best, best_worth = moves[0], WORTHLESS
    for move in moves:
        worth = float(subject_of(move)) if kind_of(move) == Move.UPLOAD else -1.0
        if kind_of(move) == Move.FLIP and subject_of(move) == blocked:
            end = reach(rules, seat, blocked)
            gained = (end - blocked + 1) * outlook.screen
            if outlook.rounds_left == 0:
                gained = rules.research_coins[end] - rules.research_coins[blocked - 1]
            for screen in range(blocked + 1 if rules.plan_rewards == PlanRewards.EVERY else end + 1, end + 1):
                if seat.screens[screen] != FACE_DOWN:
                    gained += reward_worth(state, seat, outlook, rules.plans[seat.screens[screen]].reward)
            if gained > rules.flip_cost * outlook.gain[Gain.COINS] + style.reluctance * outlook.rounds_left:
                return move
        if worth > best_worth:
            best, best_worth = move, worth
    return best
