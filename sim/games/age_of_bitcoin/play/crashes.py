"""The FOMO tracks and their bubble crashes."""

from sim.games.age_of_bitcoin.components import PriceIcons, Rules
from sim.games.age_of_bitcoin.play.abilities import fire, gain_cash, review_perks
from sim.games.age_of_bitcoin.play.market import move_global_trust, move_price, return_token
from sim.games.age_of_bitcoin.play.portfolio import sell_investment
from sim.games.age_of_bitcoin.ruleset.vocabulary import Perk, Trigger
from sim.games.age_of_bitcoin.state import TOP_TRUST_LEVEL, Asset, Cause, Job, State, room, schedule
from sim.language.kernels import announce, kernel

_FEWEST_OPEN_SPACES = 2


@kernel
def has_crashed(state: State, rules: Rules, track: int) -> bool:
    return state.fomo[track] == rules.fomo_top[track]


@kernel
def raise_fomo(state: State, rules: Rules, track: int, steps: int, cause: int) -> None:
    """Steps beyond the top are lost, and a marker already there stays put."""
    start, top = state.fomo[track], rules.fomo_top[track]
    end = state.fomo[track] = min(top, start + steps)
    if rules.price_icons != PriceIcons.TRADING_ONLY or cause != Cause.EVENT:
        passed = max(start, end - 1) if rules.price_icons == PriceIcons.FINAL_SPACE else start
        icons = rules.icons_up_to[track, end] - rules.icons_up_to[track, passed]
        if track <= Asset.GOLD:
            move_price(state, rules, track, -icons if cause == Cause.SALE and rules.selling_lowers_price else icons)
    if (start < top) & (end == top):
        _crash(state, rules, track)


@kernel
def _crash(state: State, rules: Rules, track: int) -> None:
    announce("The {:asset} bubble crashes.", track)
    state.crashes[track] += 1
    for place in range(rules.players):
        fire(state, rules, state.order[place], Trigger.BITCOIN_CRASH + track, 0)
        fire(state, rules, state.order[place], Trigger.ANY_CRASH, 0)
        review_perks(state, rules, state.seats[state.order[place]])
    if track == Asset.BITCOIN:
        _bitcoin_crash(state, rules)
    elif track == Asset.GOLD:
        _gold_crash(state, rules)
    elif track == Asset.INVESTMENT:
        _investment_crash(state, rules)
    else:
        _learning_crash(state)


@kernel
def _bitcoin_crash(state: State, rules: Rules) -> None:
    move_price(state, rules, Asset.BITCOIN, -rules.crash_price_drop)
    move_price(state, rules, Asset.GOLD, rules.crash_price_rise)
    _lose_token_trust(state, rules, Asset.BITCOIN)
    move_global_trust(state, rules, -rules.crash_global_trust_loss * (rules.players - 1))


@kernel
def _gold_crash(state: State, rules: Rules) -> None:
    move_price(state, rules, Asset.GOLD, -rules.crash_price_drop)
    _lose_token_trust(state, rules, Asset.GOLD)


@kernel
def _investment_crash(state: State, rules: Rules) -> None:
    move_price(state, rules, Asset.GOLD, rules.crash_price_rise)
    if state.trust_level == TOP_TRUST_LEVEL:
        move_price(state, rules, Asset.BITCOIN, rules.crash_price_rise * rules.investment_crash_bitcoin_rises)
    for place in range(rules.players):
        _lose_trust(state, rules, place, Asset.INVESTMENT)
    for place in range(rules.players - 1, -1, -1):
        schedule(state, Job.PAY_MAINTENANCE, state.order[place])
    for place in range(rules.players - 1, -1, -1):
        schedule(state, Job.CLEAR_LOST_SPACES, state.order[place])


@kernel
def _learning_crash(state: State) -> None:
    schedule(state, Job.RESET_LEARNING)
    for track in (Asset.INVESTMENT, Asset.GOLD, Asset.BITCOIN):
        schedule(state, Job.RAISE_FOMO, track, 1)


@kernel
def _lose_trust(state: State, rules: Rules, seat: int, asset: int) -> None:
    player = state.seats[seat]
    lowered = max(1, player.trust[asset] - rules.crash_trust_loss)
    if lowered != player.trust[asset] and not player.perks[Perk.KEEP_BITCOIN_TRUST + asset]:
        announce("{:seat}'s {:asset} trust falls from {} to {}.", seat, asset, player.trust[asset], lowered)
        player.trust[asset] = lowered


@kernel
def _lose_token_trust(state: State, rules: Rules, asset: int) -> None:
    for place in range(rules.players):
        player = state.seats[state.order[place]]
        _lose_trust(state, rules, state.order[place], asset)
        while room(player, asset) < 0:
            player.held[asset] -= 1
            value = return_token(state.market, rules) if asset == Asset.BITCOIN else state.gold_price
            value = max(0, value - rules.forced_token_penalty)
            gain_cash(player, value)
            announce("{:seat} has to sell 1 {:asset} for ${}.", state.order[place], asset, value)


@kernel
def clear_lost_spaces(state: State, rules: Rules, seat: int) -> None:
    """A card in a lost trust space is sold, even if an earlier space is empty."""
    player = state.seats[seat]
    for place in range(player.held[Asset.INVESTMENT], 0, -1):
        if player.spaces[place] > player.trust[Asset.INVESTMENT]:
            sell_investment(state, rules, seat, player.cards[place], True)


@kernel
def pay_maintenance(state: State, seat: int) -> bool:
    """False, with nothing paid, if the player must sell a card first."""
    player = state.seats[seat]
    if player.held[Asset.INVESTMENT] == 0:
        return True
    due = player.card_maintenance - player.perks[Perk.MAINTENANCE_DISCOUNT]
    if due > player.cash:
        return False
    if due > 0:
        player.cash -= due
        announce("{:seat} pays ${} maintenance.", seat, due)
    return True


@kernel
def block_learning_space(state: State, rules: Rules) -> None:
    """Block the lowest open space, and push up a marker that stands there."""
    open_spaces = rules.fomo_top[Asset.LEARNING] + 1 - state.blocks_placed
    if state.blocks_placed < rules.learning_blocks and open_spaces > _FEWEST_OPEN_SPACES:
        state.blocks_placed += 1
        state.fomo[Asset.LEARNING] = max(state.fomo[Asset.LEARNING], state.blocks_placed)


@kernel
def reset_learning(state: State, rules: Rules) -> None:
    block_learning_space(state, rules)
    state.fomo[Asset.LEARNING] = state.blocks_placed
