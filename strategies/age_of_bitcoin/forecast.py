"""What a token is worth: a blend of its WP and the price that it will fetch."""

import numpy as np

from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.state import ROUNDS, Asset, State
from sim.language.kernels import kernel
from strategies.age_of_bitcoin.outlook import Outlook, crash_chance, steps_left
from strategies.age_of_bitcoin.style import Style
from strategies.age_of_bitcoin.units import POINT, WHOLE, chances, part, points, share, weighted

_STEPS_SOON = 2  # of a FOMO track; icons this near count twice
# Of ending at the top level of global trust, by the rounds left, and by today's level or else its being locked.
_FULL_TRUST = chances(np.outer(1 + 0.15 * np.arange(ROUNDS), [0, 0.02, 0.08, 0.25, 0.7, 1]))


@kernel
def value_tokens(state: State, rules: Rules, style: Style, outlook: Outlook) -> None:
    bitcoin = share(style.bitcoin) * _bitcoin_points(state, rules, outlook.later)
    gold = points(style.gold) * rules.gold_points
    bitcoin_move = _price_move(state, rules, Asset.BITCOIN, style.bitcoin_rise, style.bitcoin_fear)
    gold_move = _price_move(state, rules, Asset.GOLD, style.gold_rise, style.gold_fear)
    other_crashes = crash_chance(state, rules, Asset.BITCOIN) + crash_chance(state, rules, Asset.INVESTMENT)
    gold_move += weighted(style.safe_haven, other_crashes * rules.crash_price_rise * rules.price_step)
    # Rivals who hold many tokens will sell first, and bring the crash nearer.
    bitcoin_move -= share(style.glut) * outlook.first[Asset.BITCOIN]
    gold_move -= share(style.glut) * outlook.first[Asset.GOLD]
    if outlook.later == 0:
        dollar = int(style.last_trading * rules.points_per_dollar * POINT) * outlook.has_time
        outlook.piece[Asset.BITCOIN] = bitcoin + part(bitcoin_move, dollar)
        outlook.piece[Asset.GOLD] = gold + part(gold_move, dollar)
        return
    bitcoin_move += share(style.bitcoin_hope + style.bitcoin_rebound * (steps_left(state, rules, Asset.BITCOIN) == 0))
    gold_move += share(style.gold_hope + style.gold_rebound * (steps_left(state, rules, Asset.GOLD) == 0))
    # Today's fee says little about the fee on the day of the sale.
    bitcoin_price = WHOLE * (state.market.price + rules.bitcoin_fees[rules.market_start]) + bitcoin_move
    gold_price = WHOLE * state.gold_price + gold_move
    outlook.piece[Asset.BITCOIN] = _blend(bitcoin, part(bitcoin_price, outlook.dollar), style.bitcoin_trading)
    outlook.piece[Asset.GOLD] = _blend(gold, part(gold_price, outlook.dollar), style.gold_trading)


@kernel
def _blend(kept: int, sold: int, trading: float) -> int:
    return kept + weighted(trading, sold - kept)


@kernel
def _price_move(state: State, rules: Rules, asset: int, rise: float, fear: float) -> int:
    """What the icons and the crash ahead on its track will do to a price, with `WHOLE` as a dollar."""
    marker, top, icons = state.fomo[asset], rules.fomo_top[asset], rules.icons_up_to
    ahead = icons[asset, top] + icons[asset, min(top, marker + _STEPS_SOON)] - 2 * icons[asset, marker]
    drop = weighted(fear, rules.crash_price_drop * crash_chance(state, rules, asset))
    return (share(rise) * ahead - drop) * rules.price_step


@kernel
def _bitcoin_points(state: State, rules: Rules, later: int) -> int:
    """The WP to expect of a token, with `WHOLE` as 1."""
    is_locked = state.global_trust >= rules.locked_from
    full_trust = _FULL_TRUST[later, state.trust_level + is_locked]
    return WHOLE * rules.bitcoin_points + (full_trust * (rules.bitcoin_pair_points - 2 * rules.bitcoin_points) >> 1)
