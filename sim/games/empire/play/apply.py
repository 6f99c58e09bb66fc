"""What each move does: the Draw and Action phases, attacks and the answers to them."""

from sim.games.empire.components import CounterAttack, Rules, SatoshiPurge
from sim.games.empire.moves import Action, action_of, card_of, rival_of, target_of
from sim.games.empire.play.piles import (
    add_holder,
    capture,
    change_learned,
    discard_coins,
    draw_to_hand,
    remove_coin,
    remove_empty_holder,
    reveal,
    reveal_and_discard,
    store,
    top_card,
)
from sim.games.empire.play.turns import end_game, end_turn
from sim.games.empire.state import CHARACTER, Ending, Phase, Seat, State
from sim.language.kernels import announce, has, kernel, lowest_bit


@kernel
def apply(state: State, rules: Rules, move: int) -> None:
    player, action, card = state.seats[state.active], action_of(move), card_of(move)
    if state.phase == Phase.DRAW:
        _draw(state, rules, player, move)
        return
    if action == Action.OBLITERATE:
        state.obliterator = state.active
        end_game(state, rules, Ending.OBLITERATED)
        return
    tally = state.tallies[state.active]
    if action == Action.STORE:
        store(rules, player, card, target_of(move))
    elif action == Action.BUILD:
        reveal(state, player, card)
        add_holder(player, card, rules.cards[card].storage)
        tally.exchanges_built += 1
    elif action == Action.LEARN:
        reveal(state, player, card)
        if has(rules.purgers, card):
            _purge_meltdowns(state, rules)
        change_learned(state, rules, state.active, card, 1)
        tally.cards_learned += 1
    elif action == Action.BLOCK:
        reveal_and_discard(state, player, card)
        tally.blocks += 1
    elif action == Action.ALLOW:
        player.untested = 0
        _land_attack(state)
    elif action != Action.PASS:
        _attack(state, rules, player, move)
        # Whether the defender is asked depends only on what all can see, so being asked gives nothing away.
        if state.seats[state.active].hand_size > 0:
            return
        _land_attack(state)
    if state.phase == Phase.ACTION or _resolve_attacks(state, rules):
        end_turn(state, rules)


@kernel
def _draw(state: State, rules: Rules, player: Seat, move: int) -> None:
    card = card_of(move)
    if action_of(move) == Action.TAKE:
        remove_coin(rules, player, target_of(move), card)
    else:
        card = top_card(state, player)
        announce("{:seat} draws {:cards}.", state.active, card)
    draw_to_hand(player, card)
    state.phase = Phase.ACTION
    if state.deck_size == 0:
        end_game(state, rules, Ending.DRAWN)


@kernel
def _purge_meltdowns(state: State, rules: Rules) -> None:
    if state.purged and rules.satoshi_purge == SatoshiPurge.FIRST_TIME:
        return
    state.purged = True
    for seat in range(rules.players):
        player = state.seats[seat]
        while player.any_learned & rules.meltdowns:
            card = lowest_bit(player.any_learned & rules.meltdowns)
            change_learned(state, rules, seat, card, -1)
            state.discards[card] += 1
            announce("{:seat} discards the learned {:cards}.", seat, card)


@kernel
def _attack(state: State, rules: Rules, player: Seat, move: int) -> None:
    """An attack, a Head Hunt or a counter-attack. Under every ruling, Skullduggery cancels what it answers."""
    cancels = rules.counter_attack != CounterAttack.ALL_RESOLVE or has(rules.blockers, card_of(move))
    if action_of(move) == Action.COUNTER and not cancels:
        _land_attack(state)
    reveal_and_discard(state, player, card_of(move))
    state.tallies[state.active].attacks += 1
    attack = state.attack
    attack.attacker, attack.defender = state.active, rival_of(move)
    attack.is_hunt, attack.target = action_of(move) == Action.HUNT, target_of(move)
    state.active, state.phase = attack.defender, Phase.DEFENCE


@kernel
def _land_attack(state: State) -> None:
    state.seats[state.attack.defender].doomed |= 1 << state.attack.target


@kernel
def _resolve_attacks(state: State, rules: Rules) -> bool:
    """Carry out the attacks that have landed. False if that pauses for a decision under Anarchy."""
    attack = state.attack
    while True:
        victim, raider = attack.defender, attack.attacker
        if not state.seats[victim].doomed:
            victim, raider = raider, victim
        player = state.seats[victim]
        if not player.doomed:
            return True
        target = lowest_bit(player.doomed)
        player.doomed &= player.doomed - 1
        if attack.is_hunt:
            card = target
            change_learned(state, rules, victim, card, -1)
        else:
            card = player.holders[target].card
            state.tallies[victim].bitcoins_lost += player.holders[target].count
            announce("{:seat} loses {:#Bitcoin}.", victim, player.holders[target].count)
            discard_coins(player, target)
            if target == CHARACTER:
                continue
            remove_empty_holder(player, target)
        capture(state, state.seats[raider], card)
        announce("{:seat} captures {:cards}.", raider, card)
        if rules.anarchy:
            state.active, state.phase, state.spoils = raider, Phase.SPOILS, card
            return False
