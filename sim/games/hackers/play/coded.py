"""The coded cards: malicious code and the firewall, alterations, and backdoors."""

from sim.games.hackers.components import Rules, skill_of
from sim.games.hackers.play.access import allow_discards, gain_access, may_discard
from sim.games.hackers.play.piles import discard, discard_hand, draw, put_on_pile, take
from sim.games.hackers.ruleset.vocabulary import Trigger
from sim.games.hackers.state import MAX_NUMBER, Seat, State
from sim.language.kernels import announce, bits, has, kernel


@kernel
def spread_malicious_code(state: State, rules: Rules, seat: int, card: int) -> None:
    factor = skill_of(state, rules, seat).attack_factor
    hit_right = _attack(state, rules, rules.right_of[seat], factor * rules.cards[card].attack_right)
    hit_left = _attack(state, rules, rules.left_of[seat], factor * rules.cards[card].attack_left)
    state.seats[seat].skill_uses += factor > 1 and (hit_right or hit_left)


@kernel
def _attack(state: State, rules: Rules, seat: int, cards: int) -> bool:
    victim = state.seats[seat]
    if cards == 0:
        return False
    if skill_of(state, rules, seat).immune:
        announce("{:seat} is immune to the malicious code.", seat)
        victim.skill_uses += 1
        return False
    announce("The malicious code hits {:seat} for {:#card}.", seat, cards)
    victim.attack, victim.has_firewalled = cards, False
    return True


@kernel
def can_firewall(rules: Rules, player: Seat) -> bool:
    twins = 0
    for card in bits(player.held & rules.plus_cards):
        twins |= rules.cards[card].twins
    return twins & player.held != 0 and may_discard(rules, player, 2)


@kernel
def raise_firewall(state: State, rules: Rules, seat: int, card: int, twin: int) -> None:
    victim = state.seats[seat]
    discard(state, rules, victim, card)
    discard(state, rules, victim, twin)
    victim.attack = 0 if rules.pair_cancels_all else victim.attack - 1
    if victim.size == 0:
        gain_access(state, rules, seat)
    elif not victim.has_firewalled:
        allow_discards(state, rules, seat, Trigger.FIREWALL)
    victim.has_firewalled = True


@kernel
def suffer_attack(state: State, rules: Rules, seat: int) -> None:
    draw(state, rules, seat, state.seats[seat].attack)
    state.seats[seat].attack = 0


@kernel
def altered_answers(rules: Rules, requirement: int, alteration: int, leeway: int) -> int:
    """The cards that comply once the alteration has changed them by its full amount, give or take `leeway`."""
    printed = rules.cards[alteration].alteration
    if leeway == 0:
        return rules.altered_answers[requirement, printed]
    cards = 0
    for amount in range(max(1, printed - leeway), min(MAX_NUMBER, printed + leeway + 1)):
        cards |= rules.altered_answers[requirement, amount]
    return cards


@kernel
def lay_alteration(state: State, rules: Rules, seat: int, alteration: int, partner: int) -> None:
    player = state.seats[seat]
    player.skill_uses += not has(altered_answers(rules, state.top, alteration, 0), partner)
    take(player, alteration)
    put_on_pile(state, rules, alteration)


@kernel
def backdoor_is_open(state: State, rules: Rules, player: Seat, card: int) -> bool:
    hand = player.size if rules.backdoor_counts_itself else player.size - 1
    counted = state.pile_size if rules.backdoor_needs_pile else hand
    may_be_played = not rules.backdoor_must_comply or has(rules.cards[state.top].answered_by, card)
    return counted > rules.cards[card].backdoor and player.size > 1 and may_be_played


@kernel
def use_backdoor(state: State, rules: Rules, seat: int, card: int, short: bool) -> None:
    player = state.seats[seat]
    cards = skill_of(state, rules, seat).backdoor_draw if short else rules.backdoor_draw[player.size]
    player.skill_uses += short
    if rules.backdoor_must_comply:
        take(player, card)
        put_on_pile(state, rules, card)
        state.hacker = seat
    discard_hand(state, rules, player)
    draw(state, rules, seat, cards)
    state.mid_turn = True
