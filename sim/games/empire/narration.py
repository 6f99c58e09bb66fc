"""The moves and the table in words."""

from collections.abc import Iterator

from sim.games.common.stacks import listed
from sim.games.common.wording import Entries, Wording, unseen
from sim.games.empire.moves import Action, action_of, card_of, rival_of, target_of
from sim.games.empire.scoring import ENDINGS
from sim.games.empire.state import CHARACTER, SKILL_NAMES, Phase, Seat, State
from sim.interface.scene import Face
from sim.language.kernels import has
from sim.language.records import Array


class Narration(Wording):
    parts = (action_of, card_of, target_of, rival_of)
    labels = {
        Action.DRAW: "Draw from the deck",
        Action.TAKE: "Take {card:cards} from {target:holder}",
        Action.STORE: "Store {card:cards} on {target:holder}",
        Action.PASS: "Pass",
        Action.ALLOW: "Do not defend",
        Action.OBLITERATE: "Declare Nakamoto Obliterate",
        Action.BUILD: "Build {card:cards}",
        Action.LEARN: "Learn {card:cards}",
        Action.ATTACK: "Attack {target:holder} of {rival:seat} with {card:cards}",
        Action.HUNT: "Capture the learned {target:cards} of {rival:seat} with {card:cards}",
        Action.BLOCK: "Block with {card:cards}",
        Action.COUNTER: "Counter-attack {target:holder} of {rival:seat} with {card:cards}",
    }
    explanations = {
        Action.TAKE: "It stops being a Bitcoin, and you can play it.",
        Action.STORE: "Face down, it is one Bitcoin.",
        Action.ATTACK: "Unless {rival:seat} defends, they lose the Bitcoins there{target:spoils}.",
        Action.HUNT: "Unless {rival:seat} defends, you take that card from them.",
        Action.COUNTER: "Unless {rival:seat} defends in turn, they lose the Bitcoins there{target:spoils}.",
    }
    prompts = {
        Phase.DRAW: "Draw a card from the deck, or take one of your Bitcoins into your hand.",
        Phase.ACTION: "Take one action.",
        Phase.DEFENCE: "{attack}. Do you defend?",
        Phase.SPOILS: "Do you use the captured {state.spoils:cards} at once?",
    }
    secret_labels = {
        Action.TAKE: "Take a face-down card from {target:holder}",
        Action.STORE: "Store a card face down on {target:holder}",
    }
    secret_events = {
        "{:seat} draws {:cards}.": "{:seat} draws a card.",
        "{:seat} mines {:cards} onto {:holder}.": "{0:seat} mines a card onto {2:holder}.",
    }
    recapped, period = ("character", "skills", "Bitcoins", "hand"), "games"

    def turned_up(self, move: int, after: State) -> Iterator[str]:
        if action_of(move) == Action.OBLITERATE and self.player.hand_size:
            yield self.format("{:seat} reveals {:cards+}.", self.state.active, listed(self.player.hand))

    def holder(self, place: int) -> str:
        return "the Character" if place == CHARACTER else f"Exchange {place}"

    def ending(self, ending: int) -> str:
        return ENDINGS[ending]

    def _cards(self, copies: Array) -> list[Face]:
        return [self.face("cards", card) for card in listed(copies)]

    def spoils(self, place: int) -> str:
        return "" if place == CHARACTER else ", and you capture the Exchange"

    @property
    def attack(self) -> str:
        """Returns the attack that waits for an answer."""
        attack = self.state.attack
        aim = "the learned {0.target:cards}" if attack.is_hunt else "{0.target:holder}"
        return self.format("{0.attacker:seat} attacks " + aim + " of {0.defender:seat}", attack)

    def table(self) -> Entries:
        state = self.state
        return {
            "attack": self.attack if state.phase == Phase.DEFENCE else None,
            "Moon Tokens left": state.tokens_left if self.rules.to_the_moon else None,
            "deck": unseen(state.deck_size),
            "discards": unseen(sum(player.lost_count for player in state.seats), self._cards(state.discards)),
        }

    def side(self, seat: int, player: Seat, is_own: bool) -> Entries:
        tally, known = self.state.tallies[seat], self._cards(player.hand if is_own else player.shown)
        entries = {
            "character": [self.face("characters", tally.character)],
            "skills": ", ".join(f"{name} {level}" for name, level in zip(SKILL_NAMES, player.skills, strict=True)),
            "Bitcoins": player.bitcoins,
            "Moon Tokens": tally.tokens if self.rules.to_the_moon else None,
            "hand": unseen(player.hand_size - len(known), known),
            "learned": self._cards(player.learned),
        }
        for place, holder in enumerate(player.holders[: player.holder_count]):
            name, locked = self.holder(place), "" if has(player.unlocked, place) else ", locked"
            entries[f"storage on {name}"] = f"{holder.count} of {holder.capacity}{locked}"
            entries[f"cards on {name}"] = self._cards(holder.coins) if is_own else unseen(holder.count)
        return entries
