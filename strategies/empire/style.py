"""The parameters of the Bitcoin Empire script. A worth of 1 is about one Bitcoin at the end of the game."""

from sim.interface.strategy import Params, param


class Style(Params):
    certainty: float = param(0.18, 0.1, 1, "How much likelier a turn is for each card more in the deck")
    pessimism: float = param(0.86, -2, 4, "Cards taken off the deck for that forecast")
    lead_fear: float = param(0.22, 0, 0.6, "Growth of the expected danger with each point of lead in storage")
    shield: float = param(0.63, 0, 1, "Share of the danger that a blocker in hand takes away")

    patience: float = param(0.48, -0.5, 1.5, "Worth of leaving room to mine into, which shows one more card")
    locking: float = param(0.05, -0.5, 1.5, "Extra worth of a Bitcoin on an Exchange, which brings its lock closer")
    building: float = param(2.45, 0, 4, "Weight of what a new Exchange will mine")
    build_risk: float = param(0.33, 0, 1, "Share of that written off when an attack is likely")

    hit_leader: float = param(0.24, 0, 2, "Worth of each Bitcoin that the leader loses")
    hit_falloff: float = param(0.16, 0, 1, "How much less for each Bitcoin by which the target trails the leader")
    head_start: float = param(1.0, -2, 3, "Bitcoins added to one's own forecast when looking for that leader")
    hit_anyone: float = param(0.0, 0, 2, "Worth of each Bitcoin that any rival loses")
    hit_only_rival: float = param(1.4, 0, 2, "Its extra worth with two players")
    overtake: float = param(0.5, 0, 2, "Worth, in the last turn, of each Bitcoin taken off the gap to the best rival")
    overtake_fade: float = param(0.3, 0, 1, "Share of that lost for each action left")
    safe_lead: float = param(1.0, -2, 4, "The lead beyond which that is worth nothing")
    loot: float = param(1.31, 0, 3, "Weight of what a captured Exchange will mine for its new owner")
    fear_block: float = param(0.53, 0, 2, "Weight of the counted chance that the target holds a blocker")

    defence: float = param(0.3, 0, 3, "Worth of drawing level with a likely attacker")
    offence: float = param(0.0, 0, 1.5, "Worth of passing a rival in a skill, for each action left")
    offence_only_rival: float = param(0.12, 0, 1.5, "Its extra worth with two players")
    study: float = param(0.03, 0, 0.5, "Worth of any skill point, for each action left")
    hunting: float = param(1.21, 0, 3, "Worth of taking skills from a rival, as a share of learning them")

    keep_exchange: float = param(2.14, 0, 3, "Weight of what an Exchange in hand would mine if built next turn")
    keep_attack: float = param(0.42, 0, 2, "Worth of keeping an attack card that has a target")
    keep_skill: float = param(0.07, 0, 0.8, "Worth of keeping a card, for each skill point on it")
    keep_hunter: float = param(0.08, 0, 1, "Worth of keeping a Head Hunter")
    keep_block: float = param(0.89, 0, 3, "Worth of keeping a blocker")
    keep_block_stake: float = param(0.09, 0, 1, "Its growth with each open Bitcoin and likely attacker")
    keep_spare: float = param(0.29, 0, 1, "Share of the loss worth a last blocker that is worth a spare one")
    keep_meltdown: float = param(0.2, 0, 3, "Under Nakamoto Obliterate, worth of a Meltdown for each one held")

    fresh_card: float = param(0.67, 0, 3, "Worth of keeping an unknown card from the deck")
    fresh_action: float = param(0.58, 0, 3, "Worth of the action that such a card is expected to allow")
    fresh_early: float = param(0.16, 0, 1.5, "Its growth with each action left")
    take_cost: float = param(0.55, -1, 1.5, "Cost of taking a card from storage, beyond the Bitcoin's worth")
    sure_build: float = param(18.0, 8, 50, "Deck size down to which a stored Exchange is always taken", whole=True)
    build_until: float = param(9.0, 0, 30, "Deck size down to which a card may be taken to get an Exchange", whole=True)
    raid_from: float = param(6.0, 0, 30, "Deck size from which a card may be taken to attack a Character", whole=True)
    block_above: float = param(0.62, 0, 3, "The loss that is worth one's last blocker, for each action left")
