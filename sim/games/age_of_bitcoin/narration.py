"""The moves and the table in words."""

import numpy as np

from sim.games.age_of_bitcoin.components import PriceIcons
from sim.games.age_of_bitcoin.moves import MAX_MOVES, Kind, detail_of, kind_of, move_of, slot_of
from sim.games.age_of_bitcoin.play import market, portfolio
from sim.games.age_of_bitcoin.play.actions import pending_cost, take_tokens
from sim.games.age_of_bitcoin.play.crashes import has_crashed
from sim.games.age_of_bitcoin.play.legal import is_open, legal, most_tokens, must_rest, payments
from sim.games.age_of_bitcoin.ruleset.building import TOKENS
from sim.games.age_of_bitcoin.ruleset.vocabulary import Gain, Perk
from sim.games.age_of_bitcoin.scoring import (
    MAJORITIES,
    PlayerMeasures,
    ability_points,
    income_of,
    majority_points,
    record_player,
)
from sim.games.age_of_bitcoin.state import (
    EMPTY,
    ROUNDS,
    ROWS,
    TRACKS,
    Asset,
    Display,
    Lesson,
    Phase,
    Seat,
    investments_of,
    room,
)
from sim.games.common.wording import Entries, Wording, points_by_kind, unseen
from sim.interface.faces import SEPARATOR
from sim.interface.scene import Face
from sim.language.kernels import bits
from sim.language.records import Array
from sim.support.names import listing, spoken

_ASSETS = ("Bitcoin", "gold", "investment", "learning", "machine")
_FOMO = [f"{name} FOMO" for name in _ASSETS[:TRACKS]]
# What each majority counts, in the order of `Count`.
_MAJORITIES = ("Bitcoin", "gold", "investments", "cash")
# The move that buys with each action, and its words, in the order of `Asset`.
_PURCHASES = (
    (Kind.BUY_BITCOIN, "buying Bitcoin"),
    (Kind.BUY_GOLD, "buying gold"),
    (Kind.BUY_INVESTMENT, "buying an investment"),
    (Kind.LEARN, "learning"),
    (Kind.BUY_MACHINE, "a machine"),
)


class Narration(Wording):
    parts = (kind_of, detail_of, slot_of)
    labels = {
        Kind.REST: "Rest, and take ${move:dollars}",
        Kind.BUY_BITCOIN: "Buy Bitcoin, from ${move:dollars}",
        Kind.SELL_BITCOIN: "Sell Bitcoin, from ${move:dollars}",
        Kind.BUY_GOLD: "Buy gold at ${move:dollars}",
        Kind.SELL_GOLD: "Sell gold at ${move:dollars}",
        Kind.BUY_INVESTMENT: "Buy {detail:card} for ${move:dollars}{move:bitcoin_needed}",
        Kind.SELL_INVESTMENT: "Sell {detail:card} for ${move:dollars}",
        Kind.LEARN: "Learn from {detail:learning} for ${move:dollars}{move:bitcoin_needed}",
        Kind.BUY_MACHINE: "Switch on a machine for ${move:dollars}",
        Kind.AMOUNT: "{trade} {detail} {player.action:asset} for ${move:dollars}",
        Kind.PAY_CASH: "Pay ${move:dollars} in cash",
        Kind.PAY_BITCOIN: "Pay {detail} Bitcoin and ${move:dollars}",
        Kind.BITCOIN_TRUST: "Gain Bitcoin trust",
        Kind.GOLD_TRUST: "Gain gold trust",
        Kind.INVESTMENT_TRUST: "Gain investment trust",
        Kind.GLOBAL_TRUST: "Gain Bitcoin trust and global trust",
        Kind.FORCED_SALE: "Sell {detail:card} for ${move:dollars}, to pay maintenance",
    }
    explanations = {
        Kind.REST: "You take no more actions this round. The order of resting is the next round's turn order.",
        Kind.BUY_BITCOIN: "Each costs the price plus its market fee, less any discount. {move:later_amount}",
        Kind.SELL_BITCOIN: "Each fetches the price {seller_fee} its market fee. {move:later_amount}",
        Kind.BUY_GOLD: "{move:later_amount}",
        Kind.SELL_GOLD: "{move:later_amount}",
        Kind.BUY_MACHINE: "As each round ends you roll a die, and a low roll mines a Bitcoin if you have room for it.",
    }
    prompts = {
        Phase.TURN: "{turn_prompt}",
        Phase.AMOUNT: "{trade} how much {player.action:asset}?",
        Phase.PAYMENT: "How do you pay ${owed} for {chosen_card}? Bitcoin gives no change.",
        Phase.LESSON: "Which trust do you gain from {chosen_card}?",
        Phase.FORCED_SALE: "You cannot pay the maintenance after the crash. Which investment do you sell?",
    }
    recapped = (*_FOMO, "Bitcoin price", "gold price", "global trust", "investments for sale", "learning for sale")
    recapped += ("character", "cash", "Bitcoin", "gold", "machines", "investments")
    trade = property(lambda self: "Buy" if self.state.pending in (Kind.BUY_BITCOIN, Kind.BUY_GOLD) else "Sell")
    owed = property(lambda self: pending_cost(self.state, self.rules))
    seller_fee = property(lambda self: "plus" if self.ruleset["seller_fee"] == "added" else "less")

    @property
    def turn_prompt(self) -> str:
        """Returns the question of a turn, with the reason for each action or purchase that is not on offer."""
        if must_rest(self.state, self.rules, self.player):
            return "You have had your last action of this round, so you rest."
        moves = np.zeros(MAX_MOVES, np.int64)
        offered = {kind_of(move) for move in moves[: legal(self.state, self.rules, moves)]}
        missing = []
        for action, (kind, purchase) in enumerate(_PURCHASES):
            if reason := self._why_closed(action):
                missing.append(f"the {_ASSETS[action]} action ({reason})")
            elif kind not in offered:
                missing.append(f"{purchase} ({self._why_not_bought(action)})")
        question = "Move your worker to another action, or rest."
        return f"{question} Not open to you: {', '.join(missing)}." if missing else question

    def _why_closed(self, action: int) -> str:
        """Returns why the mover's worker cannot go to an action, or nothing if it can."""
        if is_open(self.state, self.rules, self.player, action):
            return ""
        if self.player.action == action:
            return "your worker is there"
        if self.state.workers[action] >= self.rules.action_spaces[action]:
            return "no space is free"
        return "it has crashed"

    def _why_not_bought(self, action: int) -> str:
        """Returns why the mover can buy nothing with an action that is open."""
        if action <= Asset.INVESTMENT and room(self.player, action) <= 0:
            return "your trust has no room"
        if action == Asset.MACHINE and self.player.machines >= self.rules.machines_for_sale:
            return "you have them all"
        is_sold_out = action == Asset.BITCOIN and self.state.market.tokens == 0
        if is_sold_out or (action == Asset.INVESTMENT and not self._investments_for_sale()):
            return "none is for sale"
        return "you cannot pay"

    @property
    def chosen_card(self) -> str:
        """Returns the name of the card that the mover has chosen, and is now paying for or learning from."""
        state = self.state
        if state.pending == Kind.LEARN:
            return self.face("learning", state.learning.slots[state.slot]).name
        return self.card(state.investments.slots[state.slot]).name

    def later_amount(self, move: int) -> str:
        """Returns how many tokens a trade can be for. With only one, the player is not asked."""
        most = most_tokens(self.state, self.rules, self.player, kind_of(move))
        if most == 1:
            return "You can trade only 1, so that is done at once."
        offers = (f"{tokens} for ${self.dollars(move_of(kind_of(move), tokens))}" for tokens in range(1, most + 1))
        return f"You then choose how many: {', '.join(offers)}."

    def _fomo(self, track: int) -> str:
        crashed = ", crashed" if has_crashed(self.state, self.rules, track) else ""
        return f"{self.state.fomo[track]} of {self.rules.fomo_top[track]}{crashed}"

    def dollars(self, move: int) -> int:
        state, rules, player, detail = self.state, self.rules, self.player, detail_of(move)
        match state.pending if kind_of(move) == Kind.AMOUNT else kind_of(move):
            case Kind.REST:
                return rules.rest_cash[state.rested]
            case Kind.BUY_BITCOIN | Kind.BUY_GOLD as kind:
                asset = Asset.GOLD if kind == Kind.BUY_GOLD else Asset.BITCOIN
                return take_tokens(state, rules, state.market.clone(), asset, detail or 1)
            case Kind.SELL_BITCOIN:
                return market.bitcoin_proceeds(state.market, rules, detail or 1)
            case Kind.SELL_GOLD:
                return state.gold_price * (detail or 1)
            case Kind.BUY_INVESTMENT | Kind.LEARN as kind:
                cost = portfolio.learning_cost if kind == Kind.LEARN else portfolio.investment_cost
                return cost(state, rules, player, slot_of(move))
            case Kind.BUY_MACHINE:
                return portfolio.machine_cost(rules, player)
            case Kind.PAY_CASH | Kind.PAY_BITCOIN:
                return max(0, pending_cost(state, rules) - market.bitcoin_proceeds(state.market, rules, detail))
        penalty = rules.forced_sale_penalty if kind_of(move) == Kind.FORCED_SALE else rules.sale_penalty
        return portfolio.sale_price(state, rules, detail, penalty)

    def bitcoin_needed(self, move: int) -> str:
        """Returns the words for the Bitcoin that a card takes where cash alone will not do.

        With only one way to pay, the player is not asked, so the label has to say it.
        """
        chosen = self.state.clone()
        chosen.pending, chosen.slot = kind_of(move), slot_of(move)
        fewest, *other_ways = bits(payments(chosen, self.rules))
        if fewest == 0:
            return ""
        if other_ways:
            return f", paying at least {fewest} Bitcoin"
        cash = max(0, self.dollars(move) - market.bitcoin_proceeds(self.state.market, self.rules, fewest))
        return f", paying {fewest} Bitcoin and ${cash}"

    def asset(self, asset: int) -> str:
        return _ASSETS[asset]

    def lesson(self, lesson: int) -> str:
        return (
            "Bitcoin trust and global trust each" if lesson == Lesson.BITCOIN_AND_GLOBAL else f"{_ASSETS[lesson]} trust"
        )

    def gain(self, what: int) -> str:
        return spoken(Gain(what).name).replace("bitcoin", "Bitcoin")

    def card(self, card: int, note: str = "") -> Face:
        row = card - self.rules.investment_count
        return self.face("investments", card, note) if row < 0 else self.face("characters", row, note)

    def _for_sale(self, table: str, display: Display, fees: Array) -> list[Face]:
        slots = enumerate(display.slots[: ROWS * display.columns])
        return [self.face(table, card, f"fee ${fees[slot % ROWS]}") for slot, card in slots if card != EMPTY]

    def _investments_for_sale(self) -> list[Face]:
        return self._for_sale("investments", self.state.investments, self.rules.investment_fees)

    def _price_icons(self) -> str:
        """Returns the FOMO steps that raise a price, with any exceptions that the settings make."""
        rules = self.rules
        bitcoin, gold, *_ = (listing(np.diff(icons).nonzero()[0] + 1) for icons in rules.icons_up_to)
        parts = [f"Bitcoin: {bitcoin or 'none'}", f"gold: {gold or 'none'}"]
        if rules.price_icons == PriceIcons.TRADING_ONLY:
            parts.append("only in a trade")
        elif rules.price_icons == PriceIcons.FINAL_SPACE:
            parts.append("only where the marker stops")
        if rules.selling_lowers_price:
            parts.append("a sale lowers it instead")
        return "; ".join(parts)

    def _score_card(self, seat: int, points: PlayerMeasures) -> Face:
        """Returns the parts of a seat's WP, with each majority that pays."""
        state, rules = self.state, self.rules
        parts = [f"{kind.capitalize()}: {wp}" for kind, wp in points_by_kind(points).items() if kind != "majority"]
        awards = (majority_points(state, rules, state.seats[seat], counter) for counter in range(MAJORITIES))
        parts += [f"Majority in {name}: {award}" for name, award in zip(_MAJORITIES, awards, strict=True) if award]
        return Face(f"WP of {self.seat(seat)}", SEPARATOR.join(parts))

    def table(self) -> Entries:
        state, rules = self.state, self.rules
        first, second = rules.majority_points
        return {
            "round": f"{state.round + 1} of {ROUNDS}",
            "turn order": ", ".join(map(self.seat, state.order[: rules.players])),
            "Bitcoin price": state.market.price,
            "Bitcoin in the market": f"{state.market.tokens} of {rules.market_size}",
            "fee on the next Bitcoin": rules.bitcoin_fees[state.market.tokens - 1] if state.market.tokens else None,
            "gold price": state.gold_price,
            "inflation": state.inflation,
            "global trust": f"level {state.trust_level}, space {state.global_trust}",
            **{name: self._fomo(track) for track, name in enumerate(_FOMO)},
            "FOMO steps that raise the price": self._price_icons(),
            f"majorities in {listing(_MAJORITIES)}": (
                f"{first} WP for the most, {second} for the second most; a tie for the most shares both, "
                "and one for second gets none"
            ),
            "investments for sale": self._investments_for_sale(),
            "learning for sale": self._for_sale("learning", state.learning, rules.learning_fees),
            "investment deck": unseen(state.investments.deck.left),
            "news": [self.face("news", state.news_card)] if state.round else None,
        }

    def side(self, seat: int, player: Seat, is_own: bool) -> Entries:
        state, rules = self.state, self.rules
        printed = [rules.characters[player.character].points[player.level]]
        printed += [rules.cards[card].points for card in investments_of(player)]
        notes = [f"level {player.level + 1}", *(f"space {space}" for space in player.spaces[1:])]
        sheet, *investments = (
            self.card(card, f"{note}, {points + ability_points(state, rules, player, card)} WP")
            for card, points, note in zip(player.cards, printed, notes, strict=False)
        )
        scored = PlayerMeasures()
        record_player(state, rules, player, scored)
        return {
            "character": [sheet],
            "WP if the game ended now": scored.score,
            "cash": player.cash,
            "income": income_of(state, rules, player),
            "experience": player.experience,
            **{_ASSETS[asset]: player.held[asset] for asset in TOKENS},
            **{f"{_ASSETS[asset]} trust": player.trust[asset] for asset in (*TOKENS, Asset.INVESTMENT)},
            "machines": player.machines + 1,
            "mining": f"on a roll of up to {rules.mining_faces[player.machines] - player.perks[Perk.MINING_ROLL]}",
            "worker": "resting"
            if player.resting
            else (*(f"on {name}" for name in _ASSETS), "not placed")[player.action],
            "investments": investments,
            "scoring": [self._score_card(seat, scored)],
        }
