"""The pick of characters before a game, in which a person has one seat and bots have the others."""

from dataclasses import dataclass

from experiments.planning.plan import Plan
from sim.interface.game import NO_CHARACTER
from sim.language.kernels import bits
from sim.language.streams import Stream, start
from sim.play.picking import Picks, pick_characters
from sim.play.playthrough import Playthrough


@dataclass(frozen=True)
class CharacterDraft:
    """A draft that has come to the person's seat. The bots pick as they do in a run."""

    seat: int
    taken: dict[int, str]
    """The characters of the seats that have picked before, in the order of picking."""
    offer: list[str]
    _play: Playthrough

    @classmethod
    def up_to(cls, plan: Plan, seat: int) -> "CharacterDraft":
        """Lets the plan's players pick until it is the seat's turn."""
        play = Playthrough(plan.but(fixed_seats=True).match)
        names, picks = play.match.cast.names, play.seating.picks
        order = sorted(range(plan.count), key=lambda other: picks.position[other])
        taken = {other: names[play.seating.character[other]] for other in order[: order.index(seat)]}
        return cls(seat, taken, [names[character] for character in bits(int(picks.offer[seat]))], play)

    def finished_with(self, character: str) -> list[str]:
        """Returns every seat's character, once the person has picked this one and the other bots theirs."""
        match, seating = self._play.match, self._play.seating.clone()
        names, players = list(match.cast.names), len(match.players)
        for seat in range(players):
            if seat not in self.taken:
                seating.character[seat] = names.index(character) if seat == self.seat else NO_CHARACTER
        stream = Stream()
        start(stream, match.lineup.seed, self._play.number)
        pick_characters(match.lineup.picking, players, seating.entrant, seating.character, Picks(), stream)
        return [names[picked] for picked in seating.character[:players]]
