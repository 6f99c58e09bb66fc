"""The games that are stored in words: few and short, but with every game and every option of play among them."""

from dataclasses import dataclass, field
from pathlib import Path

from sim.catalog import find_game
from sim.play.match import Match
from sim.play.telling import tell
from sim.rulefiles.defaults import changed, default_rules
from strategies.catalog import default_player, strategies_of

FOLDER = Path(__file__).with_name("told")


@dataclass(frozen=True)
class Mode:
    game: str
    name: str
    players: int
    changes: dict = field(default_factory=dict)
    number: int = 0

    @property
    def file(self):
        return FOLDER / f"{self.game}.{self.name}.txt"

    def told(self):
        """The default script plays every seat, as Python."""
        game = find_game(self.game)
        player = default_player(self.game, next(iter(strategies_of(self.game).values())))
        match = Match(game, changed(default_rules(game), self.changes), [player] * self.players)
        heading = f"{game.title}, game {self.number}, changes: {self.changes or 'none'}"
        return "\n".join([heading, *tell(match, self.number), ""])


_BONUS_RULES = {"knives_out": True, "nakamoto_obliterate": True, "anarchy": True}
_SHORT_MATCH = {"to_the_moon": True, "moon_tokens": 3}
_TRADING_HOUSE_RULES = {"seller_fee": "subtracted", "selling_moves_price": "down", "mining_roll": "at most"}
_COMPENSATION = {"second_player_cards": 1, "second_player_resources": 1}

MODES = [
    Mode("age-of-bitcoin", "standard", 3),
    Mode("age-of-bitcoin", "first-game", 2, {"mode": "first game", "draft": True} | _TRADING_HOUSE_RULES),
    Mode("empire", "standard", 4),
    Mode("empire", "bonus-rules", 3, _BONUS_RULES | {"draft": True}),
    Mode("empire", "to-the-moon", 2, _SHORT_MATCH),
    Mode("empire", "for-places", 2, _SHORT_MATCH | {"play_for_places": True, "lock_timing": "at-once"}),
    Mode("hackers", "basic", 3, {"mode": "basic"}),
    Mode("hackers", "advanced", 3, {"mode": "advanced"}),
    Mode("hackers", "expert", 4),
    Mode("hackers", "draft", 3, {"draft": True}),
    Mode("mining-war", "duel", 2),
    Mode("mining-war", "compensated", 2, _COMPENSATION | {"neutrino_bonus": "none"}),
    Mode("mining-war", "three-players", 3, {"neutrino_bonus": "chosen", "pool_health": 8, "firewall_health": 3}),
    Mode("skymines", "standard", 2),
    Mode("skymines", "linked-slots", 2, {"linked_slots": True, "rounds": 3}),
]
