"""The parameters of the script. Gains and prices are in resources, the unit of a card's `worth`."""

from sim.strategy import Params, param

NO_MOVE = -1
DECISIVE = 1000.0  # the gain of eliminating an opponent
SOFTENING = 0.5  # the share of a fighter's worth that goes with lasting damage short of a kill


class Style(Params):
    face: float = param(0.35, 0.02, 2, "Gain from a point of damage to a Pool or Firewall")
    focus: float = param(2.0, 0, 4, "How much that gain rises as the opponent's Pool runs down")
    breach: float = param(1.0, 0, 6, "Gain from finishing a Firewall, in points of damage")
    thrift: float = param(0.5, 0, 1, "Share of the damage beyond that which counts as wasted")
    kill: float = param(1.25, 0.3, 2.5, "Gain from destroying a fighter, as a multiple of its worth")
    crowd: float = param(1.0, 0, 3, "How much each further opponent, who profits as well, lowers that gain")
    clear: float = param(0.08, 0, 1, "Further gain for each point of own attack that the fighter was holding up")
    press: float = param(0.5, 0, 2, "The same once the deck has run out, when waiting brings nothing more")
    hold: float = param(0.4, 0, 1.5, "Price of using up a spell, as a multiple of its worth")
    tempo: float = param(0.3, 0, 2, "Worth that a fighter loses for each turn that it lies face down")
    body: float = param(0.8, 0, 3, "Gain from deploying any fighter, beyond its worth")
    draw: float = param(1.0, 0, 3, "Gain from drawing a card")
    refill: float = param(1.8, 0, 5, "Gain from emptying the hand for the double draw")
    repair: float = param(0.2, 0, 1, "Gain from a point of lasting repair")
    neutrino: float = param(0.6, 0, 4, "Gain from the Neutrino, as a multiple of the mean bonus's worth")
    chip: float = param(0.5, 0, 2, "Share of that gain credited to damage that does not yet destroy it")
    caution: float = param(
        5, 0, 12, "Health that a damaged Neutrino must keep beyond what opponents can be seen to deal"
    )
    enough: float = param(6, 2, 12, "Resources beyond which another is the first card to discard")
