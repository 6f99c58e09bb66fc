"""Picks a skill by what it does."""

from sim.games.hackers.components import Rules, Skill
from sim.games.hackers.moves import card_of
from sim.language.kernels import kernel
from sim.language.records import Array
from sim.language.streams import Stream, uniform
from strategies.hackers.style import Style


@kernel
def skill_value(rules: Rules, skill: Skill) -> float:
    """Roughly the points of win rate that the skill adds with four players and the usual deck."""
    value = 1.8 * skill.immune + 10.0 * skill.plays_again + 1.0 * skill.sees_neighbours
    value += 2.0 * skill.firewall_discards + 14.0 * skill.rival_access_discards
    value += 0.7 * (skill.attack_factor - 1) + 1.9 * min(skill.leeway, 2)
    value += 4.5 * (rules.new_hand - skill.short_hand) - 2.0 * skill.extra_first_hand
    if skill.backdoor_draw:
        value += 4.5 / skill.backdoor_draw
    if skill.set_size:
        # Each further card makes a set about eight times rarer.
        value += 80.0 / (1 << min(30, 3 * max(0, skill.set_size - 2)))
    return value


@kernel
def pick_skill(rules: Rules, moves: Array, habits: Style, stream: Stream) -> int:
    best, best_value = moves[0], -1e9
    for move in moves:
        value = skill_value(rules, rules.skills[card_of(move)]) + habits.draft_whim * uniform(stream)
        if value > best_value:
            best, best_value = move, value
    return best
