"""Research: which plans to take, where to put them, and when to turn one face down."""

from sim.games.skymines.cards import open_slots
from sim.games.skymines.components import Plan, Rules
from sim.games.skymines.research import last_screen_for, meets, reach
from sim.games.skymines.state import Seat, State
from sim.games.skymines.terms import FACE_DOWN, NOTHING, Category, Gain, Kind, Move, PlanRewards, kind_of, subject_of
from sim.kernels import bit_count, clear_record, copy_record, kernel, lowest_bit
from sim.records import Array, Record
from strategies.skymines.forecast import (
    Batch,
    Strength,
    add_hand,
    add_rows_and_slots,
    cards_for,
    further_cards_for,
    join,
)
from strategies.skymines.outlook import WORTHLESS, Outlook, plans_waiting, price_shares, reward_worth
from strategies.skymines.params import Style

# A need for any resource is easier than one for a named resource, by this part of a card.
_FREE_CHOICE = 0.4


class _Queue(Record):
    """The last run of waiting plans that one upload could cover, which a new plan would join."""

    hand: Strength
    owned: Strength
    batch: Batch
    room: int
    is_first: bool


@kernel
def _line_up(state: State, rules: Rules, seat: Seat, start: int, end: int, queue: _Queue) -> None:
    """The plans after screen `start`, of which those taken this turn will lie last, up to screen `end`."""
    add_hand(rules, seat, queue.hand)
    copy_record(queue.owned, queue.hand)
    add_rows_and_slots(rules, seat, queue.owned)
    queue.room, queue.is_first = bit_count(open_slots(rules, seat)) - 1, True
    for screen in range(start + 1, end + 1):
        taken = state.turn.plans_taken - 1 - (end - screen)
        plan = seat.screens[screen] if taken < 0 else state.turn.plans[taken]
        if plan >= 0:
            join(queue.owned, queue.batch, rules.plans[plan])
            if queue.batch.cards > queue.room:
                clear_record(queue.batch)
                join(queue.owned, queue.batch, rules.plans[plan])
                queue.is_first = False


@kernel
def _cards_tied_up(style: Style, queue: _Queue, plan: Plan) -> float:
    """Needs that the plans before it share come almost free."""
    alone, further, missing = 0.0, 0, 0
    for need in range(plan.need_count):
        alone += cards_for(queue.owned, plan, need) - _FREE_CHOICE * (plan.need[need] == Category.ANY_RESOURCE)
        further += further_cards_for(queue.owned, queue.batch, plan, need)
        missing += queue.hand.two[plan.need[need]] < plan.amount[need]
    joining = style.fit * (further - alone) + style.readiness * missing * queue.is_first
    return alone + (style.overspill if queue.batch.cards + further > queue.room else joining)


@kernel
def would_run_out(rules: Rules, seat: Seat) -> bool:
    """Whether an upload now would be stopped by an empty screen."""
    end = reach(rules, seat, seat.uploaded)
    return end < rules.screens and seat.screens[end + 1] == NOTHING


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
    turn, queue = state.turn, _Queue()
    screen = min(rules.screens, seat.uploaded + plans_waiting(state, rules, seat))
    uploads = _uploads_left(rules, seat)
    demand = max(0.0, min(1.0, outlook.wanted_plans + uploads))
    reached = reach(rules, seat, seat.uploaded) if uploads else int(seat.uploaded)
    is_next = uploads > 0 and reached + turn.plans_taken >= screen
    if demand > 0:
        price_shares(state, rules, seat, style, outlook)
        _line_up(state, rules, seat, reached, screen, queue)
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
                chance = 1.0 - style.ease * _cards_tied_up(style, queue, plan)
                if is_next and meets(rules, seat, plan):
                    chance = max(chance, 0.5) + style.timing
                entered = outlook.screen + reward_worth(state, seat, outlook, plan.reward)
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
    owned = Strength()
    add_hand(rules, seat, owned)
    add_rows_and_slots(rules, seat, owned)
    best, hardest = moves[0], 0
    for move in moves:
        plan, cards = seat.screens[subject_of(move)], 0
        for need in range(0 if plan == FACE_DOWN else rules.plans[plan].need_count):
            cards += cards_for(owned, rules.plans[plan], need)
        if cards >= hardest:
            best, hardest = move, cards
    return best


@kernel
def furthest_upload(moves: Array) -> int:
    best = moves[0]
    for move in moves:
        if kind_of(move) == Move.UPLOAD and (kind_of(best) != Move.UPLOAD or move > best):
            best = move
    return best


@kernel
def choose_upload(state: State, rules: Rules, seat: Seat, moves: Array, style: Style, outlook: Outlook) -> int:
    """Upload as far as possible, after turning down the plan in the way if the screens behind it repay that."""
    blocked = reach(rules, seat, seat.uploaded) + 1
    for move in moves:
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
    return furthest_upload(moves)
