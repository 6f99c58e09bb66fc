"""A game in words."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from sim.games.hackers.moves import MAX_MOVES, Action, action_of, card_of, second_of
from sim.games.hackers.play.legal import legal
from sim.games.hackers.ruleset.building import printed_cards, skill_rows
from sim.games.hackers.state import ANY_CARD, MASTER, NO_SKILL, Event, Phase
from sim.interface.game import Step
from sim.language.kernels import has


def narrate(step: Step) -> Iterator[str]:
    return _Narrator(step).lines()


def _cards(count: int) -> str:
    return f"{count} card" + "s" * int(count != 1)


class _Narrator:
    def __init__(self, step: Step) -> None:
        self.step, self.names, self.rules = step, step.names, step.rules
        self.printed = printed_cards(step.ruleset)
        self.skills = [row["name"] for row in skill_rows(step.ruleset)]

    def lines(self) -> Iterator[str]:
        step = self.step
        if step.move is not None:
            yield self.move(step.move)
        if step.after.phase != Phase.DRAFT and (step.move is None or step.before.phase == Phase.DRAFT):
            for name, player in zip(self.names, step.after.seats, strict=False):
                if player.skill != NO_SKILL:
                    yield f"{name} has the skill {self.skills[player.skill]}."
        indent = "" if step.move is None else "  "
        for (news, subject), events in itertools.groupby(step.events, key=lambda event: event[:2]):
            yield indent + self.news(news, subject, [event[-1] for event in events])

    def card(self, card: int) -> str:
        printed = self.printed[card]
        face = f"{printed.number}{'+' if printed.sign > 0 else '-'}"
        return printed.name if card == MASTER or face in printed.name else f"{printed.name} {face}"

    def listing(self, cards: Iterable[int]) -> str:
        in_order = sorted(cards, key=lambda card: (self.printed[card].number, self.printed[card].sign))
        return ", ".join(map(self.card, in_order))

    def hand(self, player: Any) -> str:
        return self.listing(card for card, copies in enumerate(player.copies) for _ in range(copies))

    def move(self, move: int) -> str:
        before = self.step.before
        name, player = self.names[before.active], before.seats[before.active]
        if before.phase == Phase.DRAFT:
            offer = ", ".join(skill for position, skill in enumerate(self.skills) if has(player.offer, position))
            return f"{name} is offered {offer}, and secretly keeps {self.skills[card_of(move)]}."
        if before.phase != Phase.TURN:
            return f"  {name} {self.reaction(move)}."
        top = self.printed[MASTER if before.top == ANY_CARD else before.top]
        need = f"needs {'over' if top.sign > 0 else 'under'} {top.number}" if before.pile_size else "leads"
        return f"{name} ({self.hand(player)}) {need}: {self.turn(move)}."

    def turn(self, move: int) -> str:
        before, action, card = self.step.before, action_of(move), card_of(move)
        if action == Action.PLAY:
            return f"plays {'a ' * (card == MASTER)}{self.card(card)}"
        if action == Action.ALTER:
            return f"plays {self.card(card)}, altered by {self.card(second_of(move))}"
        if action == Action.SHOW_SET:
            return "shows a set, discards the hand and starts a new pile"
        if action == Action.TAKE_HACK:
            could_answer = self.could_answer()
            hack = "a self-hack" if before.hacker == before.active else f"a hack by {self.names[before.hacker]}"
            return f"{'chooses' if could_answer else 'suffers'} {hack}, with {_cards(before.pile_size)} on the pile"
        smaller = ", for the skill's smaller draw" * (action == Action.SHORT_BACKDOOR)
        return f"discards the hand through {self.card(card)}{smaller}"

    def could_answer(self) -> bool:
        moves = np.zeros(MAX_MOVES, np.int64)
        count = legal(self.step.before, self.rules, moves)
        return any(action_of(move) in (Action.PLAY, Action.ALTER) for move in moves[:count])

    def reaction(self, move: int) -> str:
        action, card = action_of(move), card_of(move)
        if action == Action.FIREWALL:
            return f"raises a firewall with {self.card(card)} and {self.card(second_of(move))}"
        if action == Action.DISCARD:
            return f"uses the skill to discard {self.card(card)}"
        if action == Action.SHORT_HAND:
            return "uses the skill to take a smaller hand"
        declined = {Phase.FIREWALL: "raises no firewall", Phase.DISCARD: "discards nothing"}
        return declined.get(self.step.before.phase, "takes a full hand")

    def news(self, news: Event, subject: int, details: list[int]) -> str:
        if news == Event.RESHUFFLE:
            return f"The discards are shuffled into a new deck of {_cards(subject)}."
        name = self.names[subject]
        if news == Event.ACCESS:
            return f"{name} gets access card {details[0]} of {self.rules.access_to_win}."
        if news == Event.ATTACK:
            return f"The malicious code hits {name} for {_cards(details[0])}."
        if news == Event.REVEAL:
            return f"{name} reveals {', then '.join(map(self.card, details))}."
        if news in (Event.DRAW, Event.PUT_BACK):
            return f"{name} {'draws' if news == Event.DRAW else 'discards at random'} {self.listing(details)}."
        return {
            Event.IMMUNE: f"{name} is immune to the malicious code.",
            Event.NOTHING_TO_REVEAL: f"No numbered card is left to reveal, so {name} leads.",
            Event.OUT_OF_CARDS: f"No card is left for the new hand of {name}, so the game stops.",
        }[news]
