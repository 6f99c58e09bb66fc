"""The parameters of the script. Gains and prices are in resources, the unit of a card's `worth`."""

from sim.interface.strategy import Params, param

NO_MOVE = -1
DECISIVE = 1000.0  # the gain of eliminating an opponent
SOFTENING = 0.5  # the share of a fighter's worth that goes with lasting damage short of a kill


class Style(Params):
    face: float = param(0.27, 0.02, 2, "Gain from a point of damage to a Pool or Firewall")
    focus: float = param(2.0, 0, 4, "How much face rises as the opponent's Pool runs down")
    burn: float = param(0.3, 0, 2, "Gain from a point of damage to a protected Pool, if the deck could finish it so")
    scorch: float = param(1.2, 0, 4, "What burn gains as that Pool runs down")
    breach: float = param(1.0, 0, 6, "Gain from finishing a Firewall, in points of damage")
    thrift: float = param(0.5, 0, 1, "Share of excess damage to a Firewall that counts as a loss")
    kill: float = param(1.1, 0.3, 4, "Gain from destroying a fighter, as a multiple of its worth")
    threat: float = param(0.45, 0, 2, "Worth added to an opposing fighter for each point that it deals in an attack")
    sweep: float = param(0.8, 0, 2, "Share of a kill credited to group damage that lets the ready fighters finish it")
    crowd: float = param(1.4, 0, 3, "How much each further opponent, who profits as well, lowers kill")
    clear: float = param(0.08, 0, 1, "Gain from a kill for each point of own attack that the victim held up")
    press: float = param(1.0, 0, 2, "Replaces clear once the deck has run out, when waiting brings no more")
    hold: float = param(0.5, 0, 3, "Price of using up a spell, as a multiple of its worth")
    tempo: float = param(0.9, 0, 3, "Worth that a fighter loses for each turn that it lies face down")
    body: float = param(0.5, 0, 3, "Gain from deploying any fighter, beyond its worth")
    ranged: float = param(0.8, -0.5, 2, "Further gain from deploying, for each point of damage dealt at range")
    sturdy: float = param(0.3, -0.5, 1, "Further gain from deploying, for each point of health that heals")
    draw: float = param(2.5, 0, 5, "Gain from drawing a card")
    refill: float = param(2.2, 0, 5, "Gain from emptying the hand for the double draw")
    repair: float = param(0.4, 0, 1, "Gain from a point of lasting repair")
    # Not tuned: it hardly moves the win rate, and a script that drifted to 0 would leave the bonuses untested.
    neutrino: float = param(0.6, 0, 4, "Gain from the Neutrino, as a multiple of the mean bonus's worth", tunable=False)
    chip: float = param(0.7, 0, 2, "Share of the Neutrino's gain credited to damage short of destroying it")
    caution: float = param(6, 0, 12, "Health that the Neutrino is left beyond any opponent's visible reach")
    enough: float = param(6, 2, 12, "Resources beyond which another is the first card to discard")
