"""Which cards to plan."""

from typing import Annotated

from sim.games.skymines.cards import open_slots, price_at
from sim.games.skymines.components import Plan, Rules
from sim.games.skymines.state import Seat, State
from sim.games.skymines.terms import (
    CATEGORIES,
    FACE_DOWN,
    MAX_CARD_KINDS,
    NOTHING,
    PLACES,
    RESOURCES,
    Category,
    Kind,
    Move,
    kind_of,
    move_of,
    subject_of,
)
from sim.kernels import bit_count, copy_record, kernel, lowest_bit
from sim.records import Array, Record
from strategies.skymines.outlook import (
    WORTHLESS,
    CardValues,
    Outlook,
    owning_worth,
    play_worth,
    reward_worth,
)
from strategies.skymines.params import Style
from strategies.skymines.rows import MOST_CARDS, card_for_linked_slot

_LARGEST_PILE = 11


class _Options(Record):
    """The hand cards on offer, and what a pile of one resource could buy."""

    count: int
    card: Annotated[Array, "i1", (MOST_CARDS,)]
    category: Annotated[Array, "i1", (MOST_CARDS,)]  # a boost is a scientist who counts 0
    counts: Annotated[Array, "i1", (MOST_CARDS,)]
    worth: Annotated[Array, "f8", (MOST_CARDS,)]
    bargain: Annotated[Array, "f8", (_LARGEST_PILE + 1,)]  # by price
    pile: Annotated[Array, "f8", (CATEGORIES, _LARGEST_PILE + 1)]
    bonus: Annotated[Array, "f8", (CATEGORIES,)]  # from the tracks, for the first card
    promise: Annotated[Array, "f8", (MOST_CARDS,)]  # its half of what a second card of its resource would add


class _Offered(Record):
    cards: Annotated[Array, "i1", (MAX_CARD_KINDS,)]


class _BestTwo(Record):
    first: Annotated[Array, "i1", (CATEGORIES,)]
    second: Annotated[Array, "i1", (CATEGORIES,)]


class _Draft(Record):
    """A way to fill the slots that are left."""

    unpicked: Annotated[int, "i8"]  # a mask over the options
    slots: int
    worth: float
    totals: Annotated[Array, "i2", (CATEGORIES,)]


@kernel
def _list_options(
    state: State, rules: Rules, seat: Seat, moves: Array, outlook: Outlook, values: CardValues, options: _Options
) -> None:
    offered = _Offered().cards
    for move in moves:
        if kind_of(move) == Move.PLAN:
            offered[subject_of(move)] = True
    for place in range(seat.hand_size):
        card, option = seat.hand[place], options.count
        printed = rules.cards[card]
        if offered[card] and printed.kind != Kind.NONE and option < MOST_CARDS:
            options.card[option], options.category[option] = card, min(printed.kind, CATEGORIES - 1)
            options.counts[option] = printed.counts
            options.worth[option] = play_worth(state, rules, seat, outlook, values, card)
            options.count += 1


@kernel
def _price_piles(
    state: State,
    rules: Rules,
    seat: Seat,
    style: Style,
    outlook: Outlook,
    values: CardValues,
    options: _Options,
    start: _Draft,
) -> None:
    """What a total of one kind is worth beyond its units: a purchase, and the hope of a majority."""
    unit, best_two, dearest = values.unit[Kind.TITANIUM], _BestTwo(), 0
    for option in range(options.count):
        category, counts = options.category[option], options.counts[option]
        best_two.second[category] = max(best_two.second[category], min(best_two.first[category], counts))
        best_two.first[category] = max(best_two.first[category], counts)
    for resource in range(RESOURCES):
        dearest = max(dearest, start.totals[resource] + best_two.first[resource] + best_two.second[resource])
    for space in range(rules.display_size):
        if state.display[space] != NOTHING:
            price = max(1, price_at(state, rules, seat, space))
            if price <= min(dearest, _LARGEST_PILE):
                bargain = owning_worth(state, rules, seat, outlook, values, state.display[space]) - price * unit
                options.bargain[price] = max(options.bargain[price], bargain)
    best = 0.0
    for total in range(_LARGEST_PILE + 1):
        best = max(best, options.bargain[total])
        options.pile[Category.ENERGY, total] = majority = style.pile * unit * max(0, min(total, 7) - 2)
        for resource in range(RESOURCES):
            options.pile[resource, total] = style.shopping * best + majority
    for category in range(Category.SCIENTISTS):
        options.bonus[category] = seat.perks[category] * values.unit[category]
    for option in range(options.count):
        category, own = options.category[option], min(_LARGEST_PILE, options.counts[option])
        partner = best_two.second[category] if own == best_two.first[category] else best_two.first[category]
        gain = options.pile[category, min(_LARGEST_PILE, own + partner)] - options.pile[category, own]
        options.promise[option] = 0.5 * gain * (category < RESOURCES)


@kernel
def _save_for_plans(style: Style, outlook: Outlook, values: CardValues, options: _Options) -> None:
    """With no upload this round, the smallest card that meets each coming need had better stay in the hand."""
    for kind in range(Kind.ENERGY + 1):
        kept = NOTHING
        for option in range(options.count if values.needed[kind] else 0):
            if options.category[option] == kind and options.counts[option] >= values.needed[kind]:
                if kept == NOTHING or options.counts[option] < options.counts[kept]:
                    kept = option
        if kept != NOTHING:
            options.worth[kept] -= style.saving * outlook.screen


@kernel
def _added_worth(options: _Options, draft: _Draft, option: int) -> float:
    category = options.category[option]
    before = min(_LARGEST_PILE, draft.totals[category])
    after = min(_LARGEST_PILE, before + options.counts[option])
    pile = options.pile[category, after] - options.pile[category, before]
    return options.worth[option] + pile + options.bonus[category] * (before == 0)


@kernel
def _pick(options: _Options, draft: _Draft, option: int) -> None:
    draft.worth += _added_worth(options, draft, option)
    draft.unpicked &= ~(1 << option)
    draft.slots -= 1
    draft.totals[options.category[option]] += options.counts[option]


@kernel
def _fill(options: _Options, draft: _Draft) -> None:
    while draft.slots and draft.unpicked:
        best, best_worth, rest = 0, WORTHLESS, draft.unpicked
        while rest:
            option = lowest_bit(rest)
            worth = _added_worth(options, draft, option)
            worth += options.promise[option] * ((draft.slots > 1) & (draft.totals[options.category[option]] == 0))
            if worth > best_worth:
                best, best_worth = option, worth
            rest &= rest - 1
        _pick(options, draft, best)


@kernel
def _provide(options: _Options, draft: _Draft, plan: Plan) -> bool:
    """Pick cards, largest first, until the plan's needs are met. False if hand or slots run out."""
    claimed = 0
    for need in range(plan.need_count):
        wanted = plan.need[need]
        categories = ((1 << RESOURCES) - 1) & ~claimed if wanted == Category.ANY_RESOURCE else 1 << wanted
        while True:
            met = 0
            for category in range(CATEGORIES):
                met |= (draft.totals[category] >= plan.amount[need]) << category
            if met & categories:
                claimed |= 1 << lowest_bit(met & categories)
                break
            best, best_total, rest = NOTHING, 0, draft.unpicked if draft.slots else 0
            while rest:
                option = lowest_bit(rest)
                category, counts = options.category[option], options.counts[option]
                total = (draft.totals[category] + counts) * (categories >> category & (counts > 0))
                if total > best_total:
                    best, best_total = option, total
                rest &= rest - 1
            if best == NOTHING:
                return False
            _pick(options, draft, best)
    return True


@kernel
def _draft_uploads(
    state: State,
    rules: Rules,
    seat: Seat,
    outlook: Outlook,
    options: _Options,
    draft: _Draft,
    best: _Draft,
) -> None:
    """With a research scientist in `draft`, provide for one more screen after another and keep the best draft."""
    may_flip = seat.coins >= rules.flip_cost
    trial, filled = _Draft(), _Draft()
    filled_from, filling = NOTHING, 0.0
    for screen in range(seat.uploaded + 1, rules.screens + 1):
        plan = seat.screens[screen]
        if plan == NOTHING:
            return
        copy_record(trial, draft)
        if plan == FACE_DOWN:
            draft.worth += outlook.screen
        elif _provide(options, trial, rules.plans[plan]):
            copy_record(draft, trial)
            draft.worth += outlook.screen + reward_worth(state, seat, outlook, rules.plans[plan].reward)
        elif may_flip:
            may_flip = False
            draft.worth += outlook.screen - rules.flip_cost
        else:
            return
        # A plan that took no new card leaves the other slots as they were filled.
        if draft.unpicked != filled_from:
            copy_record(filled, draft)
            _fill(options, filled)
            filled_from, filling = draft.unpicked, filled.worth - draft.worth
        if draft.worth + filling > best.worth:
            best.unpicked, best.worth = filled.unpicked, draft.worth + filling


@kernel
def is_whole_hand_played(state: State, rules: Rules, seat: Seat, move: int) -> bool:
    """With a slot for every card and no links, this move will do if it plans a card that has an action."""
    if rules.linked_slots or kind_of(move) != Move.PLAN or rules.cards[subject_of(move)].kind == Kind.NONE:
        return False
    return seat.hand_size <= bit_count(open_slots(rules, seat) >> state.slot)


@kernel
def choose_plan(
    state: State, rules: Rules, seat: Seat, moves: Array, style: Style, outlook: Outlook, values: CardValues
) -> int:
    """Choose cards for all the slots that are left, and play one of them."""
    options = _Options()
    _list_options(state, rules, seat, moves, outlook, values, options)
    if options.count == 0:
        return moves[len(moves) - 1]
    slots = open_slots(rules, seat) >> state.slot << state.slot
    picked = (1 << options.count) - 1
    if options.count > bit_count(slots):
        picked &= ~_best_left_out(state, rules, seat, style, outlook, values, options, bit_count(slots))
    if rules.linked_slots:
        cards = options.card[: options.count]
        option = card_for_linked_slot(state, rules, seat, outlook, values, cards, picked, slots)
    else:
        option = lowest_bit(picked)
    return move_of(Move.PLAN, options.card[option])


@kernel
def _best_left_out(
    state: State,
    rules: Rules,
    seat: Seat,
    style: Style,
    outlook: Outlook,
    values: CardValues,
    options: _Options,
    slots: int,
) -> int:
    """Draft with and without an upload in mind, and return the options that the best draft leaves in the hand."""
    start, best = _Draft(), _Draft()
    start.unpicked, start.slots = (1 << options.count) - 1, slots
    has_scientist = False
    for place in range(PLACES):
        if seat.played[place] != NOTHING:
            card = rules.cards[seat.played[place]]
            has_scientist |= card.kind == Kind.RESEARCH
            if card.category != NOTHING:
                start.totals[card.category] += card.counts
    scientist = NOTHING
    for option in range(0 if has_scientist else options.count):
        if rules.cards[options.card[option]].kind == Kind.RESEARCH:
            if scientist == NOTHING or options.worth[option] > options.worth[scientist]:
                scientist = option
    _price_piles(state, rules, seat, style, outlook, values, options, start)
    if not has_scientist and scientist == NOTHING:
        _save_for_plans(style, outlook, values, options)
    copy_record(best, start)
    _fill(options, best)
    if scientist != NOTHING:
        _pick(options, start, scientist)
    if has_scientist or scientist != NOTHING:
        _draft_uploads(state, rules, seat, outlook, options, start, best)
    return best.unpicked
