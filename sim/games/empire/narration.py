"""A game in words. The narrator sees every card."""

from collections.abc import Iterator

from sim.games.empire.moves import Action, action_of, card_of, rival_of, target_of
from sim.games.empire.state import CHARACTER, SKILL_NAMES, Ending, Event, Phase
from sim.interface.game import Step
from sim.language.kernels import has

_ENDINGS = {
    Ending.MINED: "The last card is mined: the game is over.",
    Ending.DRAWN: "The last card is drawn: the game is over.",
    Ending.OBLITERATED: "The game is over.",
}


def narrate(step: Step) -> Iterator[str]:
    narrator = _Narrator(step)
    if step.move is not None:
        yield from narrator.move(step.move)
    for event in step.events:
        yield from narrator.event(*event)


def _holder(place: int) -> str:
    return "the Character" if place == CHARACTER else f"Exchange {place}"


def _bitcoins(count: int) -> str:
    return f"{count} Bitcoin{'' if count == 1 else 's'}"


class _Narrator:
    def __init__(self, step: Step) -> None:
        self.step, self.names, self.cards = step, step.names, step.ruleset.names("cards")

    def _skills(self, seat: int) -> str:
        skills = self.step.after.seats[seat].skills
        return ", ".join(f"{name} {level}" for name, level in zip(SKILL_NAMES, skills, strict=True))

    def move(self, move: int) -> Iterator[str]:
        before, target = self.step.before, target_of(move)
        name, card, rival = self.names[before.active], self.cards[card_of(move)], rival_of(move)
        match action := action_of(move):
            case Action.TAKE:
                yield f"  {name} takes {card} from {_holder(target)}."
            case Action.STORE:
                yield f"  {name} stores {card} on {_holder(target)}."
            case Action.PASS if before.phase == Phase.SPOILS:
                yield f"  {name} keeps it."
            case Action.PASS:
                yield f"  {name} passes."
            case Action.ALLOW:
                yield f"  {name} does not defend."
            case Action.OBLITERATE:
                yield f"  {name} declares Nakamoto Obliterate."
            case Action.BUILD:
                yield f"  {name} builds {card}."
            case Action.LEARN:
                is_same_game = self.step.after.games == before.games
                yield f"  {name} learns {card}{f': {self._skills(before.active)}' if is_same_game else ''}."
            case Action.HUNT:
                yield f"  {name} plays {card} on the learned {self.cards[target]} of {self.names[rival]}."
            case Action.BLOCK:
                yield f"  {name} blocks with {card}."
            case Action.ATTACK | Action.COUNTER:
                verb = "attacks" if action == Action.ATTACK else "counter-attacks"
                stake = _bitcoins(before.seats[rival].holders[target].count)
                yield f"  {name} {verb} {_holder(target)} of {self.names[rival]} ({stake}) with {card}."

    def event(self, *event: int) -> Iterator[str]:
        names, cards = self.names, self.cards
        match event:
            case (Event.DEALT, game, dealer):
                yield from self._deal(game, dealer)
            case (Event.TURN, seat, deck):
                yield f"{names[seat]}'s turn, with {deck} in the deck."
            case (Event.MINED, seat, card, place, count):
                yield f"  {names[seat]} mines {cards[card]} onto {_holder(place)}, which now holds {count}."
            case (Event.DREW, seat, card):
                yield f"  {names[seat]} draws {cards[card]}."
            case (Event.LOCKED, seat, places):
                for place in range(int(places).bit_length()):
                    if has(places, place):
                        yield f"  {_holder(place)} of {names[seat]} locks."
            case (Event.WIPED, seat, count):
                yield f"  {names[seat]} loses {_bitcoins(count)}."
            case (Event.CAPTURED, seat, card):
                yield f"  {names[seat]} captures {cards[card]}."
            case (Event.PURGED, seat, card):
                yield f"  {names[seat]} discards the learned {cards[card]}."
            case (Event.STALLED,):
                yield "The deck has stood still for too long: from now on everyone draws from it."
            case (Event.ENDED, ending):
                yield _ENDINGS[Ending(ending)]
            case (Event.TOKEN, seat, bitcoins, tokens):
                yield f"{names[seat]}, with {_bitcoins(bitcoins)}, takes a Moon Token and has {tokens}."
            case (Event.NO_TOKENS,):
                yield "There are more winners than Moon Tokens, so nobody takes one."

    def _deal(self, game: int, dealer: int) -> Iterator[str]:
        state, characters = self.step.after, self.step.ruleset.names("characters")
        yield f"{self.names[dealer]} deals{f' game {game}' if self.step.rules.to_the_moon else ''}."
        for seat, name in enumerate(self.names):
            player = state.seats[seat]
            hand = [card for card, copies in zip(self.cards, player.hand, strict=False) for _ in range(copies)]
            printed = f"{self._skills(seat)}, storage {player.holders[CHARACTER].capacity}"
            character = characters[state.tallies[seat].character]
            yield f"  {name} is {character} ({printed}) and holds {', '.join(hand) or 'nothing'}."
