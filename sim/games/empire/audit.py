"""What must hold between any two moves."""

from collections.abc import Iterable, Iterator

import numpy as np

from sim.games.empire.components import Rules
from sim.games.empire.play.piles import skill_lead
from sim.games.empire.state import CHARACTER, MAX_CARD_ROWS, MAX_STORAGE, SKILLS, Seat, State
from sim.language.kernels import has
from sim.language.records import Array


def _counts(cards: Iterable[int]) -> Array:
    return np.bincount(np.fromiter(cards, np.int64), minlength=MAX_CARD_ROWS)


def _mask(counts: Array) -> int:
    return sum(1 << card for card in np.flatnonzero(counts).tolist())


def audit(state: State, rules: Rules) -> Iterator[str]:
    face_up, face_down = state.discards.copy(), _counts(state.deck[: state.deck_size])
    for seat, player in enumerate(state.seats[: rules.players]):
        exchanges = player.holders[CHARACTER + 1 : player.holder_count]
        face_up += player.learned + _counts(exchange.card for exchange in exchanges)
        face_down += player.held
        printed = rules.characters[state.tallies[seat].character].skills
        for claim, holds in _claims(rules, player, printed).items():
            if not holds:
                yield f"seat {seat + 1}: it is not true that {claim}"
        for other, rival in enumerate(state.seats[: rules.players]):
            leads = np.array([skill_lead(rules, player, rival, skill) for skill in range(SKILLS)])
            attacks = np.bitwise_or.reduce(rules.attacks_by_skill[leads > 0])
            if player.attacks_on[other] != attacks or (player.leads[other] != leads).any():
                yield f"the attacks open to seat {seat + 1} against seat {other + 1} do not follow from the skills"
    if (face_up != state.face_up).any():
        yield "the count of face-up cards is off"
    if (face_up + face_down != rules.copies).any():
        yield f"found {(face_up + face_down)[: rules.card_rows]} of the cards {rules.copies[: rules.card_rows]}"
    if state.tokens_left < 0 or state.tokens_left + sum(tally.tokens for tally in state.tallies) != rules.moon_tokens:
        yield "Moon Tokens were lost or made"
    if state.deck_size == 0 and not state.over:
        yield "play goes on with an empty deck"


def _claims(rules: Rules, player: Seat, printed: Array) -> dict[str, object]:
    holders = player.holders[: player.holder_count]
    coins = np.sum([holder.coins for holder in holders], axis=0)
    lost = player.held - player.hand - coins
    suspected = player.hand - player.shown + (lost if player.lost_suspects else 0)
    suspected += sum(holder.coins for holder in holders if holder.suspects)
    learned_skills = sum(player.learned[card] * rules.cards[card].skills for card in np.flatnonzero(player.learned))
    locked = [holder for place, holder in enumerate(holders) if not has(player.unlocked, place)]
    room = np.array([holder.capacity - holder.count for holder in holders])
    return {
        "no count is negative": min(player.hand.min(), player.learned.min(), coins.min(), lost.min()) >= 0,
        "the hand's totals are right": (player.in_hand, player.hand_size) == (_mask(player.hand), player.hand.sum()),
        "Bitcoins are counted right": (player.bitcoins, player.lost_count) == (coins.sum(), lost.sum()),
        "storage is within capacity": all(holder.suspects <= holder.count <= holder.capacity for holder in holders),
        "free room is listed right": (player.with_room, player.capacity) == (_mask(room), room.sum() + coins.sum()),
        "stored faces are listed right": all((h.faces, h.count) == (_mask(h.coins), h.coins.sum()) for h in holders),
        "what may lock is listed right": player.ripe == _mask(np.array([h.count >= rules.lock_at for h in holders])),
        "the mining schedule is right": player.mining.tolist() == [(room > turn).sum() for turn in range(MAX_STORAGE)],
        "locked Exchanges keep their Bitcoins": all(holder.count >= rules.lock_at for holder in locked),
        "the Character is unlocked": has(player.unlocked, CHARACTER),
        "skills are printed plus learned": (player.skills == printed + learned_skills).all(),
        "learned cards are listed right": player.any_learned == _mask(player.learned),
        "shown cards are in the hand": (player.shown <= player.hand).all() and player.any_shown == _mask(player.shown),
        "traced cards are where they can be": (player.traced <= suspected).all(),
        "traced cards are counted right": player.traced_count == player.traced.sum(),
    }
