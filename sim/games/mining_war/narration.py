"""The moves and the table in words."""

from collections.abc import Iterator
from typing import Any

from sim.games.common.stacks import listed
from sim.games.common.wording import Entries, Wording, unseen
from sim.games.mining_war.components import Speed
from sim.games.mining_war.moves import Action, action_of, seat_of, slot_of, source_of, target_of
from sim.games.mining_war.play.piles import card_of
from sim.games.mining_war.ruleset.tables import deck_lists, held_cards
from sim.games.mining_war.ruleset.vocabulary import Target, What
from sim.games.mining_war.state import (
    FIGHTERS,
    FIREWALLS,
    FIRST_BONUS_CARD,
    FIRST_TABLE_CARD,
    MIDDLE,
    NEUTRINO_SLOT,
    NO_BONUS,
    FaceDown,
    Phase,
    Pile,
    Seat,
    State,
)
from sim.interface.scene import Face
from sim.language.kernels import bits, has
from sim.rules.effects import Effect
from sim.support.names import spoken

_BASE_CARDS = ("Mining Pool", "Firewall", "Neutrino")
_FACE_DOWN = ("arriving next turn", "arriving in two turns", "resources for one turn")
_DECLINED = {Phase.DRAW: "Draw one card", Phase.DISCARD: "Keep the last card"}


class Narration(Wording):
    parts = (action_of, source_of, target_of, seat_of)
    labels = {
        Action.END: "End the turn",
        Action.PASS: "{declined}",
        Action.LAY: "Lay {source:held}",
        Action.DEPLOY: "Deploy {source:held} for {source:cost}",
        Action.CAST: "Cast {source:held} for {source:cost}",
        Action.AIM: "Cast {source:held} for {source:cost} at {target:target}",
        Action.ATTACK: "Attack {target:target} with {source:fighter}",
        Action.MULTI: "Attack {target:target} with {source:fighter}, using MULTI",
        Action.HACK: "Hack a resource from {seat:seat}",
        Action.DOUBLE_DRAW: "Draw {rules.empty_hand_draw:#card}",
        Action.STASH: "Put {source:held} face down, as a resource for the next turn",
        Action.DISCARD: "Discard the last card, {source:held}",
    }
    explanations = {
        Action.MULTI: "It deals double damage, and is sacrificed as the turn ends.",
        Action.HACK: "You have one of their resources for this turn.",
    }
    prompts = {
        Phase.DRAW: "Your hand is empty. How many cards do you draw?",
        Phase.RESOURCE: "Lay a resource, then deploy fighters, then attack. A later step closes the earlier ones.",
        Phase.DEPLOY: "Deploy fighters, cast spells or attack. After an attack you can deploy no more.",
        Phase.COMBAT: "Attack, cast spells, or end the turn.",
    }
    secret_labels = {
        Action.DEPLOY: "Deploy a face-down fighter for {source:cost}, {source:arrival}",
        Action.STASH: "Put a card face down, as a resource for the next turn",
    }
    secret_events = {"{:seat} draws {:drawn+}.": "{:seat} draws {:#card}."}
    recapped = ("deck list", "base", "fighters")
    declined = property(lambda self: _DECLINED.get(self.state.phase, "Hack nothing"))

    def prompt(self) -> str:
        if self.state.phase == Phase.DISCARD:
            is_too_many = self.player.hand.size > self.rules.hand_limit
            return "You hold too many cards. Which goes?" if is_too_many else "Do you discard your last card?"
        if self.state.hacks and self.state.phase != Phase.DRAW:
            return "Your fighter may hack a resource. From whom?"
        return super().prompt()

    def label_for_others(self, move: int, after: State) -> str | None:
        if action_of(move) == Action.DEPLOY and card_of(self.rules, self.player, source_of(move)).speed == Speed.FAST:
            return self.label(move)
        return super().label_for_others(move, after)

    def turned_up(self, move: int, after: State) -> Iterator[str]:
        stash = self.player.face_down[FaceDown.STASH]
        if action_of(move) == Action.END and stash.size:
            yield self.format("{:seat} discards the face-down {:held+}.", self.state.active, listed(stash.copies))

    def arrival(self, kind: int) -> str:
        is_medium = card_of(self.rules, self.player, kind).speed == Speed.MEDIUM
        return _FACE_DOWN[FaceDown.UPRIGHT if is_medium else FaceDown.SIDEWAYS]

    def card(self, number: int, note: str = "") -> Face:
        if number < FIRST_BONUS_CARD:
            return Face(_BASE_CARDS[number], note=note)
        if number < FIRST_TABLE_CARD:
            return self.face("bonuses", number - FIRST_BONUS_CARD, note)
        row = held_cards(self.ruleset)[number - FIRST_TABLE_CARD]
        return self.face("cards", self.ruleset.tables["cards"].index(row), note)

    def held(self, kind: int, player: Seat | None = None) -> Face:
        return self.card(self.rules.decks[(player or self.player).deck].card[kind])

    def drawn(self, card: tuple[int, int]) -> Face:
        return self.held(card[1], self.state.seats[card[0]])

    def cost(self, kind: int) -> int:
        return card_of(self.rules, self.player, kind).cost

    def effect(self, effect: Effect) -> str:
        group = f" to {spoken(Target(effect.target).name)}" if Target.YOU < effect.target < Target.ANY_ENEMY else ""
        return spoken(What(effect.what).name) + group

    def _unit(self, seat: int, slot: int) -> Face:
        """The slot's number tells like cards apart."""
        unit = self.state.seats[seat].units[slot]
        note, number = f"health {unit.health}", f" {slot}" if has(FIREWALLS, slot) else ""
        if has(FIGHTERS, slot):
            note, number = f"{note}, damage {unit.damage}", f" #{slot - NEUTRINO_SLOT}"
            if seat == self.state.active and has(self.state.engaged, slot):
                note += ", engaged"
        face = self.card(unit.card)
        return Face(face.name + number, face.text, note)

    def fighter(self, slot: int) -> Face:
        return self._unit(self.state.active, slot)

    def owner(self, seat: int) -> str:
        return "the" if seat == MIDDLE else f"{self.seat(seat)}'s"

    def target(self, target: int) -> str:
        return f"{self.owner(seat_of(target))} {self._unit(seat_of(target), slot_of(target))}"

    def table(self) -> Entries:
        return {
            "round": self.state.round,
            "middle": [self._unit(MIDDLE, slot) for slot in bits(self.state.seats[MIDDLE].in_play)],
        }

    def side(self, seat: int, player: Seat, is_own: bool) -> Entries:
        def cards(pile: Pile, is_seen: bool = is_own) -> Any:
            return [self.held(kind, player) for kind in listed(pile.copies)] if is_seen else unseen(pile.size)

        has_bonus = self.state.bonus_owner == seat and self.state.bonus != NO_BONUS
        return {
            "deck list": list(deck_lists(self.ruleset))[player.deck],
            "resources": player.resources.size - player.on_loan,
            "resources to spend": self.state.funds if seat == self.state.active else None,
            "base": [self._unit(seat, slot) for slot in bits(player.in_play & ~FIGHTERS)],
            "fighters": [self._unit(seat, slot) for slot in bits(player.in_play & FIGHTERS)],
            "bonus": [self.card(FIRST_BONUS_CARD + self.state.bonus)] if has_bonus else None,
            **{name: cards(pile) for name, pile in zip(_FACE_DOWN, player.face_down, strict=True)},
            "hand": cards(player.hand),
            "deck": unseen(player.library_size),
            "landfill": cards(player.landfill, True),
        }
