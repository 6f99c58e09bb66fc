"""Research: which plans to take, where to put them, and when to turn one face down."""

from sim.games.skymines.components import Plan, PlanRewards, Rules
from sim.games.skymines.moves import Move, kind_of, subject_of
from sim.games.skymines.play.piles import open_slots
from sim.games.skymines.play.research import last_screen_for, meets, reach
from sim.games.skymines.state import FACE_DOWN, NOTHING, Gain, Kind, Seat, State
from sim.language.kernels import bit_count, clear_record, copy_record, kernel, lowest_bit
from sim.language.records import Array, Record
from strategies.skymines.forecast import (
    Batch,
    Strength,
    add_hand,
    add_rows,
    add_slots,
    cards_for,
    further_cards_for,
    join,
)
from strategies.skymines.outlook import WORTHLESS, Outlook, plans_waiting, price_lab, reward_worth
from strategies.skymines.style import Style

_COVERING = 0.5  # part of its worth that a plan keeps if it covers another


class _Queue(Record):
    """The last run of waiting plans that one upload could cover, which a new plan would join."""

    soon: Strength  # the hand and the rows, since the cards in play miss the next round
    owned: Strength
    batch: Batch
    room: int
    is_first: bool


@kernel
def _line_up(state: State, rules: Rules, player: Seat, start: int, end: int, queue: _Queue) -> None:
    """The plans after screen `start`, of which those taken this turn will lie last, up to screen `end`."""
    add_hand(rules, player, queue.soon)
    add_rows(rules, player, queue.soon)
    copy_record(queue.owned, queue.soon)
    add_slots(rules, player, queue.owned)
    queue.room, queue.is_first = bit_count(open_slots(rules, player)) - 1, True
    for screen in range(start + 1, end + 1):
        taken = state.turn.plans_taken - 1 - (end - screen)
        plan = player.screens[screen] if taken < 0 else state.turn.plans[taken]
        if plan >= 0:
            join(queue.owned, queue.batch, rules.plans[plan])
            if queue.batch.cards > queue.room:
                clear_record(queue.batch)
                join(queue.owned, queue.batch, rules.plans[plan])
                queue.is_first = False


@kernel
def _difficulty(style: Style, queue: _Queue, plan: Plan) -> float:
    """In screens. Needs that the plans before it share come almost free."""
    cards = further = missing = units = 0
    for need in range(plan.need_count):
        cards += cards_for(queue.owned, plan, need)
        units += plan.amount[need]
        further += further_cards_for(queue.owned, queue.batch, plan, need)
        missing += queue.soon.two[plan.need[need]] < plan.amount[need]
    joining = style.overspill if queue.batch.cards + further > queue.room else style.fit * further
    return style.ease * cards - style.daring * units + joining + style.readiness * missing * queue.is_first


@kernel
def screens_for_a_point(rules: Rules, player: Seat, style: Style) -> float:
    """Just before an upload, which a new plan lengthens by filling an empty screen or covering one in the way."""
    end = reach(rules, player, player.uploaded)
    if end == rules.screens:
        return 0.0
    return style.opening if player.screens[end + 1] == NOTHING else style.unblocking


@kernel
def _uploads_left(rules: Rules, player: Seat) -> int:
    """A research scientist who is still face up can upload a new plan this very round."""
    count, places = 0, player.face_up
    while places:
        count += rules.cards[player.played[lowest_bit(places)]].kind == Kind.RESEARCH
        places &= places - 1
    return count


@kernel
def choose_offer(state: State, rules: Rules, player: Seat, moves: Array, style: Style, outlook: Outlook) -> int:
    turn, queue = state.turn, _Queue()
    screen = min(rules.screens, player.uploaded + plans_waiting(state, rules, player))
    uploads = _uploads_left(rules, player)
    demand = max(0.0, min(1.0, outlook.wanted_plans + uploads)) * (screen < rules.screens)
    reached = reach(rules, player, player.uploaded) if uploads else int(player.uploaded)
    is_next = uploads > 0 and reached + turn.plans_taken >= screen and screen < rules.screens
    is_blocked = uploads > 0 and turn.plans_taken == 0 and reached < screen
    if demand > 0:
        _line_up(state, rules, player, reached, screen, queue)
    # A dear plan may cost the player a second one.
    further_point = style.scarcity * outlook.screen * max(0.0, min(1.0, outlook.wanted_plans - 1.0))
    best, best_worth, offer = moves[0], WORTHLESS, 0
    for move in moves:
        worth = 0.0
        if kind_of(move) == Move.TAKE_PLAN:
            # Moves usually come in the order of the display, so the search goes on where it stopped.
            while state.offers[offer] != subject_of(move):
                offer = offer + 1 if offer + 1 < state.offer_count else 0
            plan, last = rules.plans[subject_of(move)], last_screen_for(rules, subject_of(move))
            reward = reward_worth(state, player, outlook, plan.reward)
            if demand > 0 and screen < last:
                screens = style.appetite - _difficulty(style, queue, plan)
                worth = demand * max(0.0, screens * outlook.screen + style.rewards * reward)
            if (is_next or is_blocked) and (screen if is_next else reached) < last and meets(rules, player, plan):
                worth = max(worth, style.timing * (1.0 if is_next else _COVERING) * outlook.screen + reward)
            points = rules.plan_points[plan.stack]
            worth += (state.supplement[offer] - points * rules.point_coins) * outlook.gain[Gain.COINS]
            # Coins win a tie.
            worth -= further_point * max(0, points - 1) + 0.01
        if worth > best_worth:
            best, best_worth = move, worth
    return best


@kernel
def choose_screen(state: State, rules: Rules, player: Seat, moves: Array) -> int:
    """Where this round's upload would stop, if the plan lets it go on; else a gap, or else over the hardest plan."""
    if _uploads_left(rules, player) and meets(rules, player, rules.plans[state.turn.plans[state.turn.plans_placed]]):
        blocked = reach(rules, player, player.uploaded) + 1
        for move in moves:
            if subject_of(move) == blocked:
                return move
    for move in moves:
        if player.screens[subject_of(move)] == NOTHING:
            return move
    owned = Strength()
    add_hand(rules, player, owned)
    add_rows(rules, player, owned)
    add_slots(rules, player, owned)
    best, hardest = moves[0], 0
    for move in moves:
        plan, cards = player.screens[subject_of(move)], 0
        for need in range(0 if plan == FACE_DOWN else rules.plans[plan].need_count):
            cards += cards_for(owned, rules.plans[plan], need)
        if cards >= hardest:
            best, hardest = move, cards
    return best


@kernel
def _furthest_upload(moves: Array) -> int:
    best = moves[0]
    for move in moves:
        if kind_of(move) == Move.UPLOAD and (kind_of(best) != Move.UPLOAD or move > best):
            best = move
    return best


@kernel
def _payout(state: State, rules: Rules, player: Seat, outlook: Outlook, screen: int) -> float:
    plan = player.screens[screen]
    return 0.0 if plan == FACE_DOWN else reward_worth(state, player, outlook, rules.plans[plan].reward)


@kernel
def choose_upload(state: State, rules: Rules, player: Seat, moves: Array, style: Style, outlook: Outlook) -> int:
    """Upload as far as possible, after turning down the plan in the way if the screens behind it repay that."""
    blocked = reach(rules, player, player.uploaded) + 1
    for move in moves:
        if kind_of(move) == Move.FLIP and subject_of(move) == blocked:
            price_lab(state, rules, player, style, outlook)
            end = reach(rules, player, blocked)
            gained = (end - blocked + 1) * outlook.screen
            if outlook.rounds_left == 0:
                gained = rules.research_coins[end] - rules.research_coins[blocked - 1]
            if rules.plan_rewards == PlanRewards.LAST:
                gained += _payout(state, rules, player, outlook, end) if end > blocked else 0.0
                gained -= _payout(state, rules, player, outlook, blocked - 1) if blocked - 1 > player.uploaded else 0.0
            else:
                for screen in range(blocked + 1, end + 1):
                    gained += _payout(state, rules, player, outlook, screen)
            if gained > rules.flip_cost * outlook.gain[Gain.COINS] + style.reluctance * outlook.rounds_left:
                return move
    return _furthest_upload(moves)
