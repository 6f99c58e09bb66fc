"""The parameters of the Bitcoin Empire script. Worth is measured in Bitcoins at the end of the game."""

from sim.strategy import Params, param


class Style(Params):
    pace: float = param(0.2, -0.5, 1.5, "Cards a turn that Exchanges not yet built are expected to add to mining")
    blur: float = param(2.0, 0.5, 6, "Cards by which the forecast of the last turn may be off")
    timing: float = param(1.0, 0, 3, "Weight of what leaving the deck alone does to the end of the game")
    action_worth: float = param(0.8, 0, 3, "Worth of one more action, when timing the last card")

    haste: float = param(0.15, -0.5, 1, "Extra worth of a Bitcoin stored now over one to be mined later")
    caution: float = param(0.1, 0, 0.5, "Share of an open Exchange written off for each round and likely attacker")
    character_risk: float = param(0.5, 0, 2, "The same risk for the Character, as a multiple")
    building: float = param(1.2, 0, 3, "Weight of what a new Exchange will hold")

    hit_leader: float = param(0.6, 0, 3, "Worth of each Bitcoin by which an attack lowers the best rival's forecast")
    hit_anyone: float = param(0.6, 0, 3, "Worth of each Bitcoin that any rival loses, divided by the number of rivals")
    hit_now: float = param(0.1, 0, 1, "Weight of destroyed Bitcoins that the rival has time to mine again")
    loot: float = param(0.6, 0, 2, "Weight of what a captured Exchange will hold")
    fear_block: float = param(0.8, 0, 2, "Weight of the counted chance that the target holds a blocker")

    defence: float = param(1.0, 0, 6, "Worth of matching a rival's skill, for each attack card they may hold")
    offence: float = param(0.3, 0, 3, "Worth of passing a rival's skill, with an attack card of it in hand")
    offence_later: float = param(0.3, 0, 3, "The same, for each such card that is likely to turn up")
    study: float = param(0.05, 0, 1, "Worth of any skill point, for each action left")
    hunting: float = param(0.7, 0, 3, "Weight of the skill that a Head Hunter takes from a rival")

    keep_exchange: float = param(0.5, 0, 1.5, "Weight of what an Exchange in hand would hold if built next turn")
    keep_attack: float = param(0.4, 0, 3, "Worth of keeping an attack card that has a target")
    keep_skill: float = param(0.15, 0, 1, "Worth of keeping a card, for each skill point on it")
    keep_hunter: float = param(0.1, 0, 2, "Worth of keeping a Head Hunter")
    keep_block: float = param(0.3, 0, 3, "Worth of keeping a blocker")
    keep_block_in_danger: float = param(0.5, 0, 3, "Its extra worth for each likely attacker")
    keep_spare: float = param(0.4, 0, 1, "Share of its worth that a second copy of a card has")
    keep_meltdown: float = param(0.4, 0, 3, "Under Nakamoto Obliterate, worth of a Meltdown for each one held")

    fresh_card: float = param(0.4, -1, 3, "Worth of an unknown card from the deck")
    fresh_action: float = param(1.0, 0, 3, "Worth of the action that such a card is expected to allow")
    block_above: float = param(0.5, 0, 4, "The loss worth a blocker while rivals have turns to come")
