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
    category: Annotated[Array, "i1", (MOST_CARDS,)]
    counts: Annotated[Array, "i1", (MOST_CARDS,)]
    worth: Annotated[Array, "f8", (MOST_CARDS,)]
    resource_pile: Annotated[Array, "f8", (_LARGEST_PILE + 1,)]
    energy_pile: Annotated[Array, "f8", (_LARGEST_PILE + 1,)]
    promise: Annotated[Array, "f8", (MOST_CARDS,)]  # its half of what a second card of its resource would add


class _Offered(Record):
    cards: Annotated[Array, "i1", (MAX_CARD_KINDS,)]


class _BestTwo(Record):
    first: Annotated[Array, "i1", (RESOURCES,)]
    second: Annotated[Array, "i1", (RESOURCES,)]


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
            options.card[option], options.category[option] = card, printed.category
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
        if 0 <= category < RESOURCES:
            best_two.second[category] = max(best_two.second[category], min(best_two.first[category], counts))
            best_two.first[category] = max(best_two.first[category], counts)
    for resource in range(RESOURCES):
        dearest = max(dearest, start.totals[resource] + best_two.first[resource] + best_two.second[resource])
    for space in range(rules.display_size):
        if state.display[space] != NOTHING:
            price = max(1, price_at(state, rules, seat, space))
            if price <= min(dearest, _LARGEST_PILE):
                bargain = owning_worth(state, rules, seat, outlook, values, state.display[space]) - price * unit
                options.resource_pile[price] = max(options.resource_pile[price], bargain)
    best = 0.0
    for total in range(_LARGEST_PILE + 1):
        best = max(best, options.resource_pile[total])
        majority = style.pile * unit * max(0, min(total, 7) - 2)
        options.resource_pile[total], options.energy_pile[total] = style.shopping * best + majority, majority
    for option in range(options.count):
        category, own = options.category[option], min(_LARGEST_PILE, options.counts[option])
        if 0 <= category < RESOURCES:
            partner = best_two.second[category] if own == best_two.first[category] else best_two.first[category]
            pair = min(_LARGEST_PILE, own + partner)
            options.promise[option] = 0.5 * (options.resource_pile[pair] - options.resource_pile[own])


@kernel
def _added_worth(seat: Seat, values: CardValues, options: _Options, draft: _Draft, option: int) -> float:
    category = options.category[option]
    if category == NOTHING or category == Category.SCIENTISTS:
        return options.worth[option]
    before = min(_LARGEST_PILE, draft.totals[category])
    after = min(_LARGEST_PILE, before + options.counts[option])
    if category == Category.ENERGY:
        pile = options.energy_pile[after] - options.energy_pile[before]
    else:
        pile = options.resource_pile[after] - options.resource_pile[before]
    return options.worth[option] + pile + (0.0 if before else seat.perks[category] * values.unit[category])


@kernel
def _pick(seat: Seat, values: CardValues, options: _Options, draft: _Draft, option: int) -> None:
    draft.worth += _added_worth(seat, values, options, draft, option)
    draft.unpicked &= ~(1 << option)
    draft.slots -= 1
    if options.category[option] != NOTHING:
        draft.totals[options.category[option]] += options.counts[option]


@kernel
def _fill(seat: Seat, values: CardValues, options: _Options, draft: _Draft) -> None:
    while draft.slots and draft.unpicked:
        best, best_worth, rest = 0, WORTHLESS, draft.unpicked
        while rest:
            option = lowest_bit(rest)
            worth = _added_worth(seat, values, options, draft, option)
            if draft.slots > 1 and options.promise[option] and not draft.totals[options.category[option]]:
                worth += options.promise[option]
            if worth > best_worth:
                best, best_worth = option, worth
            rest &= rest - 1
        _pick(seat, values, options, draft, best)


@kernel
def _provide(seat: Seat, values: CardValues, options: _Options, draft: _Draft, plan: Plan) -> bool:
    """Pick cards, largest first, until the plan's needs are met. False if hand or slots run out."""
    claimed = 0
    for need in range(plan.need_count):
        wanted = plan.need[need]
        categories = ((1 << RESOURCES) - 1) & ~claimed if wanted == Category.ANY_RESOURCE else 1 << wanted
        while True:
            best, best_total, met = NOTHING, 0, NOTHING
            for category in range(CATEGORIES):
                if categories >> category & 1 and draft.totals[category] >= plan.amount[need]:
                    met = category
            if met != NOTHING:
                claimed |= 1 << met
                break
            rest = draft.unpicked if draft.slots else 0
            while rest:
                option = lowest_bit(rest)
                category = options.category[option]
                if category != NOTHING and categories >> category & 1:
                    if draft.totals[category] + options.counts[option] > best_total:
                        best, best_total = option, draft.totals[category] + options.counts[option]
                rest &= rest - 1
            if best == NOTHING:
                return False
            _pick(seat, values, options, draft, best)
    return True


@kernel
def _draft_uploads(
    state: State,
    rules: Rules,
    seat: Seat,
    outlook: Outlook,
    values: CardValues,
    options: _Options,
    draft: _Draft,
    best: _Draft,
) -> None:
    """With a research scientist in `draft`, provide for one more screen after another and keep the best draft."""
    may_flip = seat.coins >= rules.flip_cost
    trial = _Draft()
    for screen in range(seat.uploaded + 1, rules.screens + 1):
        plan = seat.screens[screen]
        if plan == NOTHING:
            return
        copy_record(trial, draft)
        if plan == FACE_DOWN:
            draft.worth += outlook.screen
        elif _provide(seat, values, options, trial, rules.plans[plan]):
            copy_record(draft, trial)
            draft.worth += outlook.screen + reward_worth(state, seat, outlook, rules.plans[plan].reward)
        elif may_flip:
            may_flip = False
            draft.worth += outlook.screen - rules.flip_cost
        else:
            return
        copy_record(trial, draft)
        _fill(seat, values, options, trial)
        if trial.worth > best.worth:
            copy_record(best, trial)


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
    _price_piles(state, rules, seat, style, outlook, values, options, start)
    copy_record(best, start)
    _fill(seat, values, options, best)
    if not has_scientist:
        scientist = NOTHING
        for option in range(options.count):
            if rules.cards[options.card[option]].kind == Kind.RESEARCH:
                if scientist == NOTHING or options.worth[option] > options.worth[scientist]:
                    scientist = option
        if scientist != NOTHING:
            _pick(seat, values, options, start, scientist)
            has_scientist = True
    if has_scientist:
        _draft_uploads(state, rules, seat, outlook, values, options, start, best)
    return best.unpicked
