"""The moves and the table in words."""

from collections.abc import Iterator
from dataclasses import replace

from sim.games.common.stacks import listed
from sim.games.common.wording import Entries, Wording, unseen
from sim.games.hackers.moves import Action, action_of, card_of, second_of
from sim.games.hackers.play.redeal import sees_hand
from sim.games.hackers.ruleset.building import printed_cards
from sim.games.hackers.state import ANY_CARD, MASTER, NO_SKILL, Phase, Seat, State
from sim.interface.faces import SEPARATOR, face_of
from sim.interface.scene import Face
from sim.language.kernels import bits

_DECLINED = {Phase.FIREWALL: "Raise no firewall", Phase.DISCARD: "Discard no more", Phase.NEW_HAND: "Take a full hand"}


class Narration(Wording):
    parts = (action_of, card_of, second_of)
    labels = {
        Action.PLAY: "Play {card:card}",
        Action.TAKE_HACK: "Take the hack by {state.hacker:seat}, and draw {penalty}",
        Action.ALTER: "Play {card:card}, altered by {second:card}",
        Action.BACKDOOR: "Discard the hand through {card:card}",
        Action.SHORT_BACKDOOR: "Discard the hand through {card:card}, with the skill's smaller draw",
        Action.SHOW_SET: "Show a set for an access card",
        Action.FIREWALL: "Raise a firewall with {card:card} and {second:card}",
        Action.DISCARD: "Discard {card:card} by the skill",
        Action.SHORT_HAND: "Take a smaller hand by the skill",
        Action.DECLINE: "{declined}",
        Action.DRAFT: "Keep the skill {card:characters}",
    }
    explanations = {Action.PLAY: "{card:aim}", Action.ALTER: "{card:aim}"}
    prompts = {
        Phase.TURN: "{turn_prompt}",
        Phase.FIREWALL: "Malicious code makes you draw {player.attack:#card}. Do you raise a firewall with a pair?",
        Phase.DISCARD: "Your skill lets you discard. Which card, if any?",
        Phase.NEW_HAND: "Your skill lets you take a smaller new hand. Do you?",
        Phase.DRAFT: "Which skill do you keep?",
    }
    secret_labels = {Action.DRAFT: "Keep a skill face down"}
    secret_events = {"{:seat} draws {:card+}.": "{:seat} draws {:#card}."}
    recapped, period = ("skill", "skills offered", "access cards"), "over"
    penalty = property(lambda self: self.rules.penalty[self.state.pile_size])
    declined = property(lambda self: _DECLINED[self.state.phase])

    def label_for_others(self, move: int, after: State) -> str | None:
        # Only a player who holds a pair is asked, so even declining would give the pair away.
        if action_of(move) == Action.DECLINE and self.state.phase == Phase.FIREWALL:
            return None
        return super().label_for_others(move, after)

    def turned_up(self, move: int, after: State) -> Iterator[str]:
        if action_of(move) in (Action.BACKDOOR, Action.SHORT_BACKDOOR, Action.SHOW_SET):
            names = ", ".join(face.name for face in self._hand(self.player))
            yield f"{self.seat(self.state.active)} lays down {names}."
        elif action_of(move) == Action.DRAFT and after.phase != Phase.DRAFT:
            for seat in range(self.rules.players):
                yield self.format("{:seat} reveals the skill {:characters}.", seat, after.seats[seat].skill)

    def sees_cards_of(self, seat: int) -> bool:
        return self.viewer is None or sees_hand(self.state, self.viewer, seat)

    def card(self, card: int) -> Face:
        printed, coded = printed_cards(self.ruleset)[card], card - self.rules.first_coded
        if card == MASTER:
            return Face(printed.name, "Meets any requirement, and clears the pile")
        value, way = (f"{printed.number}+", "right") if printed.sign > 0 else (f"{printed.number}-", "left")
        text = f"The player {printed.number} to the {way} must play {self._need(card)}"
        if coded >= 0:
            text += SEPARATOR + face_of(self.ruleset, "coded", coded, without=("face",)).text
        return Face(printed.name if value in printed.name else f"{printed.name} {value}", text)

    @property
    def turn_prompt(self) -> str:
        if self.state.top == ANY_CARD:
            return "Start a pile with any card."
        return f"Play a card {self._need(self.state.top)}, or else you are hacked."

    def aim(self, card: int) -> str:
        """Returns whom a card hits, if the mover plays it."""
        if card == MASTER:
            return "It clears the pile."
        rules, seat, printed = self.rules, self.state.active, self.rules.cards[card]
        target = printed.next_seat[seat]
        sentences = [f"{'You' if target == seat else self.seat(target)} must then play {self._need(card)}."]
        for victim, cards in ((rules.right_of[seat], printed.attack_right), (rules.left_of[seat], printed.attack_left)):
            if cards:
                sentences.append(f"Its malicious code is aimed at {self.seat(victim)}.")
        return " ".join(sentences)

    def _need(self, top: int) -> str:
        card = self.rules.cards[top]
        return "any card" if top == ANY_CARD else f"{'over' if card.sign > 0 else 'under'} {card.number}"

    def _hand(self, player: Seat) -> list[Face]:
        return [self.card(card) for card in sorted(listed(player.copies), key=lambda c: self.rules.cards[c].number)]

    def aside(self) -> str:
        hand = ", ".join(face.name for face in self._hand(self.player))
        return f"{hand}; needs {self._need(self.state.top)}" if self.state.phase == Phase.TURN else ""

    def table(self) -> Entries:
        state = self.state
        face_up = [self.card(card) for card in state.face_up[: state.discard_size + state.pile_size]]
        pile = face_up[state.discard_size :]
        return {
            "requirement": self._need(state.top),
            "pile": [*pile[:-1], *(replace(top, note="on top") for top in pile[-1:])],
            "discards": face_up[: state.discard_size],
            "deck": unseen(state.deck_size),
        }

    def side(self, seat: int, player: Seat, is_own: bool) -> Entries:
        is_drafting = self.state.phase == Phase.DRAFT
        has_skill = player.skill != NO_SKILL and (is_own or not is_drafting)
        offered = [self.face("characters", skill) for skill in bits(player.offer)]
        return {
            "access cards": f"{player.access} of {self.rules.access_to_win}",
            "cards to draw for malicious code": player.attack or None,
            "skill": [self.face("characters", player.skill)] if has_skill else None,
            "skills offered": offered if is_own and is_drafting else None,
            "hand": self._hand(player) if self.sees_cards_of(seat) else unseen(player.size),
        }
