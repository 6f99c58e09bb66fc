"""Making a move, and playing on to the next decision."""

from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.moves import Kind, detail_of, kind_of, slot_of
from sim.games.age_of_bitcoin.play.abilities import review_perks
from sim.games.age_of_bitcoin.play.actions import (
    buy_machine,
    learn,
    pay,
    place_worker,
    rest,
    sell_card,
    take_investment,
    trade_tokens,
)
from sim.games.age_of_bitcoin.play.crashes import clear_lost_spaces, pay_maintenance, raise_fomo, reset_learning
from sim.games.age_of_bitcoin.play.legal import lessons, most_tokens, payments
from sim.games.age_of_bitcoin.play.portfolio import sell_investment
from sim.games.age_of_bitcoin.play.turns import close_round, draw_fomo_card, open_round, resolve_news_icon
from sim.games.age_of_bitcoin.state import Asset, Cause, Job, Phase, State, schedule
from sim.language.kernels import kernel, lowest_bit


@kernel
def apply(state: State, rules: Rules, move: int) -> None:
    kind, detail = kind_of(move), detail_of(move)
    if state.phase == Phase.TURN:
        _start_action(state, rules, move)
    elif state.phase == Phase.FORCED_SALE:
        sell_investment(state, rules, state.active, detail, True)
        state.phase = Phase.TURN
    else:
        state.options = 1 << (kind - Kind.BITCOIN_TRUST if state.phase == Phase.LESSON else detail)
    # A step of an action that leaves no choice is not a decision.
    while state.phase != Phase.TURN and state.options & (state.options - 1) == 0:
        _continue_action(state, rules, lowest_bit(state.options) if state.options else 0)
    if state.phase != Phase.TURN:
        return
    if state.tasks == 0 and state.rested < rules.players:
        _pass_turn(state, rules)
    else:
        play_on(state, rules)


@kernel
def _start_action(state: State, rules: Rules, move: int) -> None:
    kind = state.pending = kind_of(move)
    if kind == Kind.REST:
        rest(state, rules)
    elif kind <= Kind.SELL_GOLD:
        place_worker(state, rules, Asset.BITCOIN if kind <= Kind.SELL_BITCOIN else Asset.GOLD)
        most = most_tokens(state, rules, state.seats[state.active], kind)
        state.phase, state.options = Phase.AMOUNT, (2 << most) - 2
    elif kind == Kind.SELL_INVESTMENT:
        place_worker(state, rules, Asset.INVESTMENT)
        sell_card(state, rules, detail_of(move))
    elif kind == Kind.BUY_MACHINE:
        place_worker(state, rules, Asset.MACHINE)
        buy_machine(state, rules)
    else:
        place_worker(state, rules, Asset.LEARNING if kind == Kind.LEARN else Asset.INVESTMENT)
        state.slot = slot_of(move)
        state.phase, state.options = Phase.PAYMENT, payments(state, rules)


@kernel
def _continue_action(state: State, rules: Rules, option: int) -> None:
    phase = state.phase
    state.phase = Phase.TURN
    if phase == Phase.AMOUNT:
        trade_tokens(state, rules, option)
    elif phase == Phase.LESSON:
        learn(state, rules, option)
    else:
        pay(state, rules, option)
        if state.pending == Kind.LEARN:
            state.phase, state.options = Phase.LESSON, lessons(state, rules)
        else:
            take_investment(state, rules)


@kernel
def play_on(state: State, rules: Rules) -> None:
    """Work off the agenda and pass the turn, until someone has a decision to make or the game is over."""
    while not state.over:
        if state.tasks == 0:
            if state.rested < rules.players:
                _pass_turn(state, rules)
                return
            draw_fomo_card(state, rules)
        state.tasks -= 1
        task = state.agenda[state.tasks]
        job, subject = task.job, task.subject
        if job == Job.RAISE_FOMO:
            raise_fomo(state, rules, subject, task.steps, Cause.EVENT)
        elif job == Job.CLOSE_ROUND:
            close_round(state, rules)
        elif job == Job.NEWS_ICON:
            resolve_news_icon(state, rules, subject)
        elif job == Job.OPEN_ROUND:
            open_round(state, rules)
        elif job == Job.RESET_LEARNING:
            reset_learning(state, rules)
        elif job == Job.CLEAR_LOST_SPACES:
            clear_lost_spaces(state, rules, subject)
        elif not pay_maintenance(state, subject):
            schedule(state, job, subject)
            state.phase, state.active = Phase.FORCED_SALE, subject
            return


@kernel
def _pass_turn(state: State, rules: Rules) -> None:
    later = state.acting & (-2 << state.place)
    state.place = lowest_bit(later if later else state.acting)
    state.active = state.order[state.place]
    review_perks(state, rules, state.seats[state.active])
