"""The script's parameters. Values are in coins of the final score."""

from sim.strategy import Params, param


class Style(Params):
    shares: float = param(1.05, 0.3, 2.0, "Weight on company shares")
    helium: float = param(1.05, 0.3, 2.5, "Weight on helium")
    research: float = param(1.15, 0.3, 2.5, "Weight on screens of the research track")
    growth: float = param(0.4, 0.0, 1.0, "Part of a station's covered icons that a whole game is expected to uncover")
    loyalty: float = param(0.08, 0.0, 1.5, "Preference for steps with companies that the player is already far along")
    rivalry: float = param(1.09, 0.0, 1.5, "Weight on what an outpost does for the other players' shares")
    track_bonus: float = param(1.28, 0.0, 4.0, "Coins that a track bonus is worth for each round left")
    slot: float = param(0.3, 0.0, 10.0, "Coins that another action slot is worth for each round left")
    thrift: float = param(1.02, 0.0, 2.0, "Extra worth of a coin while cash is short, for tolls and spaces")
    reuse: float = param(0.49, 0.1, 1.0, "Times that a new card is expected to be played for each round left")
    par: float = param(0.5, 0.0, 4.0, "Resource units that the card pushed aside by a new one would have given")
    pile: float = param(0.17, 0.0, 2.0, "Worth in planning of each unit past 2 of one kind, for majorities, in units")
    shopping: float = param(0.1, 0.0, 1.5, "Weight in planning on the purchase that a pile of resources allows")
    pace: float = param(2.49, 0.3, 4.0, "Screens a round that the player hopes to upload, and so takes plans for")
    ease: float = param(0.45, 0.0, 0.6, "Part of a plan's worth lost for each card that it ties up")
    patience: float = param(4.42, 0.0, 15.0, "Coins that a bonus space must be worth to be taken before using cards")
    first_player: float = param(6.5, 0.0, 12.0, "Coins that starting the next round is worth")
    reserve: float = param(
        0.75, 0.1, 1.0, "Weight on a space other than a majority, for the last marker while cards are unused"
    )
    herd: float = param(0.48, 0.0, 1.5, "How much more growth is expected of companies that the players have backed")
    energy: float = param(1.05, 0.3, 2.0, "Weight on energy cards")
    scientists: float = param(1.07, 0.0, 2.5, "Weight on the uploads of a research scientist in a later round")
    plans: float = param(0.05, 0.0, 1.2, "Part of a screen's worth that a research point has while plans are wanted")
    reluctance: float = param(1.26, 0.0, 2.0, "Coins for each round left that turning a plan face down must also repay")
    ousting: float = param(0.35, 0.0, 2.0, "Weight on what an ousted company loses")
