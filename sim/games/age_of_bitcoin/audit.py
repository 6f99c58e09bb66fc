"""What must hold between any two moves."""

from collections.abc import Iterator
from functools import reduce
from operator import or_

from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.play.portfolio import era_of
from sim.games.age_of_bitcoin.state import ACTIONS, ASSETS, EMPTY, ROWS, Asset, Display, Seat, State


def investments_of(player: Seat) -> list[int]:
    return player.cards[1 : player.held[Asset.INVESTMENT] + 1].tolist()


def _cards_in(display: Display) -> list[int]:
    deck = display.deck
    shown = [card for card in display.slots[: ROWS * display.columns].tolist() if card != EMPTY]
    return shown + deck.cards[: deck.left + deck.discarded].tolist()


def audit(state: State, rules: Rules) -> Iterator[str]:
    seats = state.seats[: rules.players]
    yield from (f"not true: {claim}" for claim, holds in _table_claims(state, rules, seats).items() if not holds)
    for number, player in enumerate(seats, 1):
        claims = _seat_claims(state, rules, player)
        yield from (f"not true of seat {number}: {claim}" for claim, holds in claims.items() if not holds)


def _table_claims(state: State, rules: Rules, seats: list[Seat]) -> dict[str, bool]:
    market, era = state.market, era_of(state, rules)
    owned = [card for player in seats for card in investments_of(player)]
    current = _cards_in(state.investments) + [card for card in owned if rules.cards[card].era == era]
    bitcoin = market.tokens + market.supply + sum(player.held[Asset.BITCOIN] for player in seats)
    workers = [sum(player.action == action for player in seats) for action in range(ACTIONS + 1)]
    return {
        "every Bitcoin token is somewhere": bitcoin == rules.bitcoin_tokens and market.supply >= 0,
        "the market has a free space": 0 <= market.tokens < rules.market_size,
        "the Bitcoin price is on its board": _within(market.price, *rules.bitcoin_price_range),
        "the gold price is on its board": _within(state.gold_price, *rules.gold_price_range),
        "global trust is on the ring": 0 <= state.global_trust <= rules.global_trust_top,
        "the trust level fits the space": state.trust_level == rules.trust_level_at[state.global_trust],
        "FOMO markers are on their tracks": all((state.fomo >= 0) & (state.fomo <= rules.fomo_top)),
        "the learning marker is above the blocks": state.fomo[Asset.LEARNING] >= state.blocks_placed,
        "each investment of the era is in one place": sorted(current)
        == rules.era_cards[era, : rules.era_size[era]].tolist(),
        "no investment has two owners": len(set(owned)) == len(owned),
        "each learning card is in one place": sorted(_cards_in(state.learning)) == list(range(rules.learning_count)),
        "workers fit their spaces": workers == state.workers.tolist() and all(workers[:ACTIONS] <= rules.action_spaces),
        "each player has a place in turn order": sorted(state.order[: len(seats)]) == list(range(len(seats))),
        "the resting players are counted": sum(player.resting for player in seats) == state.rested,
    }


def _within(value: int, low: int, high: int) -> bool:
    return low <= value <= high


def _seat_claims(state: State, rules: Rules, player: Seat) -> dict[str, bool]:
    cards = [rules.cards[card] for card in investments_of(player)]
    spaces = player.spaces[1 : len(cards) + 1].tolist()
    tags = [sum(card.tags >> tag & 1 for card in cards) for tag in range(len(player.tags))]
    return {
        "cash is not negative": player.cash >= 0,
        "trust is within its limits": all((player.trust >= 1) & (player.trust <= rules.max_trust)),
        "assets fit their trust": all(0 <= player.held[asset] <= player.trust[asset] for asset in range(ASSETS)),
        "each investment has a space": len(set(spaces) & set(range(1, player.trust[Asset.INVESTMENT] + 1)))
        == len(cards),
        "the level fits the experience": player.level == rules.characters[player.character].level_at[player.experience],
        "the machines exist": 0 <= player.machines <= rules.machines_for_sale,
        "income matches the cards": player.card_income == sum(card.income for card in cards),
        "points match the cards": player.card_points == sum(card.points for card in cards),
        "maintenance matches the cards": player.card_maintenance == sum(card.maintenance for card in cards),
        "tags match the cards": player.tags.tolist() == tags,
        "hooks match the cards": player.hooks
        == reduce(or_, (c.hooks for c in cards), rules.cards[player.cards[0]].hooks),
    }
