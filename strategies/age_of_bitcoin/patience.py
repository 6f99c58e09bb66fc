"""What it is worth to stay in the round. Resting is final, so a small trade can serve as a way to wait."""

from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.play.legal import is_open
from sim.games.age_of_bitcoin.state import Asset, Seat, State
from sim.language.kernels import kernel
from strategies.age_of_bitcoin.outlook import Outlook, steps_left
from strategies.age_of_bitcoin.style import Style
from strategies.age_of_bitcoin.units import points, weighted


@kernel
def staying_worth(state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook) -> int:
    worth = weighted(style.eagerness, outlook.wish) * (not is_open(state, rules, player, Asset.INVESTMENT))
    moving_markets = int(steps_left(state, rules, Asset.BITCOIN) > 0) + (steps_left(state, rules, Asset.GOLD) > 0)
    worth += points(style.lingering) * moving_markets + points(style.company) * (state.rested == 0)
    # The player's own worker bars the market where it stands.
    asset = int(player.action == Asset.GOLD)
    sale = player.held[asset] * (outlook.price[asset] * outlook.dollar - outlook.piece[asset])
    worth += weighted(style.holding_on, max(0, sale)) * (player.action <= Asset.GOLD)
    return worth * (player.actions_taken < style.patience) * outlook.has_time
