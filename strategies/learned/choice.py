"""The strategies `learned` and `novice`, and their parameters."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from sim.interface.game import Game
from sim.interface.strategy import Params, Player, param
from sim.support.errors import InputError, fold, quote
from strategies.learned.player import Learned
from strategies.learned.weights import Weights, read_weights
from strategies.learned.wiring import share_found

LEARNED, NOVICE = "learned", "novice"
ABOUT = {
    LEARNED: "Has learned the game by self-play, and builds on a script where that pays.",
    NOVICE: "The learned player at half its skill: it often takes a move that looks nearly as good as the best.",
}
SKILLS = {LEARNED: 1.0, NOVICE: 0.5}


class LearnedParams(Params):
    skill: float = param(1, 0, 1, "1 is its best play; the lower, the larger the slips that it makes")
    number: float = param(1, 1, 1000, "Which of the independently trained players", whole=True)


def learner_label(number: int) -> str:
    """Returns the label of one of a game's independently trained players, which is also its spec."""
    return LEARNED if number == 1 else f"{LEARNED}:number={number}"


def learner_number(label: str) -> int | None:
    """Returns the number of the player that `learner_label` gives this label, or None for any other label."""
    found = re.fullmatch(rf"{LEARNED}(?::number=([0-9]+))?", label)
    return int(found[1] or 1) if found else None


def net_of(player: Player) -> Learned:
    assert isinstance(player.learned, Learned)
    return player.learned


def with_skill(player: Player, skill: float) -> Player:
    return replace(player, learned=replace(net_of(player), skill=float(skill)))


def with_weights(player: Player, weights: Weights, trained_with: str | None = None) -> Player:
    skill = net_of(player).skill if player.learned else 1.0
    return replace(player, learned=Learned(weights, skill, trained_with), tuned_on=weights.rules)


def fitting_weights(path: Path, game: Game) -> Weights:
    weights = read_weights(path)
    if fold(weights.game) != fold(game.name):
        raise InputError(f"{path} holds a player of the game {quote(weights.game)}, not of {game.name}.")
    if (share := share_found(weights.layout, game)) < 0.5:
        raise InputError(
            f"{path} does not fit this version of {game.title}: the game's state has only {share:.0%} of the fields "
            "that the player reads. Train a new one."
        )
    return weights


def net_to_json(player: Player) -> dict[str, Any]:
    net = net_of(player)
    return {"weights": net.weights.digest, "skill": net.skill}


def net_from_json(stored: Mapping[str, Any], known: Mapping[str, Weights]) -> Learned:
    if stored["weights"] not in known:
        raise InputError(f"The weights {quote(stored['weights'])} of its learned player are missing.")
    return Learned(known[stored["weights"]], min(max(float(stored["skill"]), 0.0), 1.0))


def weights_of(players: Any) -> dict[str, Weights]:
    """By digest."""
    return {net_of(player).weights.digest: net_of(player).weights for player in players if player.learned}
