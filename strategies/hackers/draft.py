"""Judges a skill by what it does."""

from sim.games.hackers.state import Rules, Trigger
from sim.kernels import kernel
from strategies.hackers.values import discards_on


@kernel
def skill_value(rules: Rules, position: int) -> float:
    """Roughly the points of win rate that the skill adds with four players and the usual deck."""
    skill = rules.skills[position]
    value = 2.0 * skill.immune + 8.0 * skill.plays_again + 4.0 * skill.sees_neighbours
    value += 1.0 * discards_on(skill, Trigger.FIREWALL) + 12.0 * discards_on(skill, Trigger.RIVAL_ACCESS)
    value += 2.0 * (skill.attack_factor - 1) + 2.0 * min(skill.leeway, 2)
    value += 8.0 * (rules.new_hand - skill.short_hand) - 4.0 * skill.extra_first_hand
    if skill.backdoor_draw:
        value += 4.0 / skill.backdoor_draw
    if skill.set_size:
        value += 1000.0 / (skill.set_size * skill.set_size * skill.set_size * skill.set_size)
    return value
