"""Picks a skill by what it does."""

from sim.games.hackers.state import Rules, Skill, card_of
from sim.kernels import kernel
from sim.records import Array
from sim.streams import Stream, uniform
from strategies.hackers.habits import Habits


@kernel
def skill_value(rules: Rules, skill: Skill) -> float:
    """Roughly the points of win rate that the skill adds with four players and the usual deck."""
    value = 2.0 * skill.immune + 12.0 * skill.plays_again + 2.0 * skill.sees_neighbours
    value += 2.0 * skill.firewall_discards + 15.0 * skill.rival_access_discards
    value += 2.0 * (skill.attack_factor - 1) + 2.0 * min(skill.leeway, 2)
    value += 6.0 * (rules.new_hand - skill.short_hand) - 3.0 * skill.extra_first_hand
    if skill.backdoor_draw:
        value += 2.0 / skill.backdoor_draw
    if skill.set_size:
        value += 100.0 / (1 << min(30, 4 * max(0, skill.set_size - 2)))
    return value


@kernel
def pick_skill(rules: Rules, moves: Array, habits: Habits, stream: Stream) -> int:
    best, best_value = moves[0], -1e9
    for move in moves:
        value = skill_value(rules, rules.skills[card_of(move)]) + habits.draft_whim * uniform(stream)
        if value > best_value:
            best, best_value = move, value
    return best
