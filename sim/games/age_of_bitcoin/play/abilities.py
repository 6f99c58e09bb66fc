"""What abilities and news count, and what they do."""

from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.play.market import move_global_trust, move_price
from sim.games.age_of_bitcoin.ruleset.vocabulary import LEVEL_PERK, VARYING_PERK, Count, Gain, Perk, Trigger
from sim.games.age_of_bitcoin.state import MAX_CASH, MAX_PERKS, Asset, Seat, State, room
from sim.games.common.amounts import amounts_by
from sim.games.common.stacks import fill_items
from sim.language.kernels import announce, has, kernel
from sim.rules.amounts import conditions_by, sizes_by

_MAX_PERK = 9999


@kernel
def gain_cash(player: Seat, dollars: int) -> None:
    player.cash = max(0, min(MAX_CASH, player.cash + dollars))


@kernel
def gain_trust(rules: Rules, player: Seat, asset: int, steps: int) -> None:
    player.trust[asset] = min(rules.max_trust, player.trust[asset] + steps)


@kernel
def gain_experience(state: State, rules: Rules, player: Seat, steps: int) -> None:
    character = rules.characters[player.character]
    player.experience = min(character.top_experience, player.experience + steps)
    before, player.level = player.level, character.level_at[player.experience]
    if (player.level != before) & has(player.hooks, LEVEL_PERK):
        add_up_perks(state, rules, player)


@kernel
def gain_tokens(state: State, player: Seat, asset: int, tokens: int) -> None:
    tokens = min(tokens, room(player, asset))
    if asset == Asset.BITCOIN:
        tokens = min(tokens, state.market.supply)
        state.market.supply -= tokens
    player.held[asset] += tokens


@kernel
def holding(player: Seat, counter: int) -> int:
    """One of the first five of `Count`."""
    if counter == Count.CASH:
        return player.cash
    return player.machines + 1 if counter == Count.MACHINES else player.held[counter]


@kernel
def count(state: State, rules: Rules, player: Seat, counter: int, traded: int) -> int:
    if counter >= Count.TAG:
        return player.tags[counter - Count.TAG]
    if counter <= Count.MACHINES:
        return holding(player, counter)
    if counter <= Count.MOST_MACHINES:
        most = 1
        for other in range(rules.players):
            most = max(most, holding(state.seats[other], counter - Count.MOST_BITCOIN))
        return int(holding(player, counter - Count.MOST_BITCOIN) >= most)
    if counter <= Count.INVESTMENT_TRUST:
        return player.trust[counter - Count.BITCOIN_TRUST]
    if counter == Count.LEVEL:
        return player.level + 1
    if counter == Count.GLOBAL_TRUST:
        return state.trust_level
    if counter == Count.DIFFERENT_TAGS:
        different = 0
        for tag in range(rules.tag_count):
            different += player.tags[tag] > 0
        return different
    if counter == Count.TRADED:
        return traded
    if counter == Count.ROUND:
        return state.round + 1
    return state.market.price if counter == Count.BITCOIN_PRICE else state.gold_price


amount_of = amounts_by(count)
size_of = sizes_by(count)
failing_clauses = conditions_by(count)


@kernel
def total(state: State, rules: Rules, player: Seat, trigger: int, what: int) -> int:
    """The sum of one effect over the seat's character and cards."""
    found = 0
    for place in range(player.held[Asset.INVESTMENT] + 1 if has(player.hooks, trigger) else 0):
        card = rules.cards[player.cards[place]]
        if has(card.hooks, trigger):
            for clause in range(card.ability.count):
                effect = card.ability.effects[clause]
                if effect.what == what and effect.trigger == trigger:
                    found += amount_of(state, rules, player, effect, 0)
    return found


@kernel
def add_up_perks(state: State, rules: Rules, player: Seat) -> None:
    player.discounted_tags = 0
    fill_items(player.perks, 0, MAX_PERKS)
    for place in range(player.held[Asset.INVESTMENT] + 1):
        ability = rules.cards[player.cards[place]].ability
        for clause in range(ability.count):
            effect = ability.effects[clause]
            if effect.trigger == Trigger.ALWAYS:
                amount = player.perks[effect.what] + amount_of(state, rules, player, effect, 0)
                player.perks[effect.what] = max(-_MAX_PERK, min(_MAX_PERK, amount))
                if effect.what >= Perk.TAG_DISCOUNT:
                    player.discounted_tags |= 1 << (effect.what - Perk.TAG_DISCOUNT)


@kernel
def review_perks(state: State, rules: Rules, player: Seat) -> None:
    """Perks that count something other than the level are read at the start of a turn, at a crash and before mining."""
    if has(player.hooks, VARYING_PERK):
        add_up_perks(state, rules, player)


@kernel
def grant(state: State, rules: Rules, player: Seat, what: int, amount: int) -> None:
    if what == Gain.CASH:
        gain_cash(player, amount)
    elif what == Gain.BITCOIN or what == Gain.GOLD:
        gain_tokens(state, player, what - Gain.BITCOIN, amount)
    elif what <= Gain.INVESTMENT_TRUST:
        gain_trust(rules, player, what - Gain.BITCOIN_TRUST, amount)
    elif what == Gain.EXPERIENCE:
        gain_experience(state, rules, player, amount)
    elif what == Gain.GLOBAL_TRUST:
        move_global_trust(state, rules, amount)
    else:
        move_price(state, rules, what - Gain.BITCOIN_PRICE, amount)


@kernel
def use_card(state: State, rules: Rules, seat: int, place: int, trigger: int, traded: int) -> None:
    player = state.seats[seat]
    ability = rules.cards[player.cards[place]].ability
    failed = 0
    for clause in range(ability.count):
        effect = ability.effects[clause]
        if effect.trigger != trigger:
            continue
        failed |= failing_clauses(state, rules, player, ability, clause, traded)
        if not has(failed, clause) and not has(player.spent[place], clause):
            amount = size_of(state, rules, player, effect, traded)
            if amount != 0:
                if effect.once:
                    player.spent[place] |= 1 << clause
                announce("{:card} of {:seat}: {:gain} {:signed}.", player.cards[place], seat, effect.what, amount)
                grant(state, rules, player, effect.what, amount)


@kernel
def fire(state: State, rules: Rules, seat: int, trigger: int, traded: int) -> None:
    if has(state.seats[seat].hooks, trigger):
        _use_cards(state, rules, seat, trigger, traded)


@kernel
def _use_cards(state: State, rules: Rules, seat: int, trigger: int, traded: int) -> None:
    player = state.seats[seat]
    for place in range(player.held[Asset.INVESTMENT] + 1):
        if has(rules.cards[player.cards[place]].hooks, trigger):
            use_card(state, rules, seat, place, trigger, traded)
