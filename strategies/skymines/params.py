"""The script's parameters. Values are in coins of the final score."""

from sim.strategy import Params, param


class Style(Params):
    shares: float = param(1.0, 0.3, 2.0, "Weight on company shares")
    helium: float = param(1.0, 0.3, 2.5, "Weight on helium")
    research: float = param(1.0, 0.3, 2.5, "Weight on screens of the research track")
    growth: float = param(0.55, 0.0, 1.0, "Part of a station's covered icons that a whole game is expected to uncover")
    loyalty: float = param(0.3, 0.0, 1.5, "Preference for steps with companies that the player is already far along")
    rivalry: float = param(0.8, 0.0, 1.5, "Weight on what an outpost does for the other players' shares")
    track_bonus: float = param(0.8, 0.0, 4.0, "Coins that a track bonus is worth for each round left")
    slot: float = param(3.0, 0.0, 10.0, "Coins that another action slot is worth for each round left")
    thrift: float = param(0.3, 0.0, 2.0, "Extra worth of a coin while cash is short, for tolls and spaces")
    reuse: float = param(0.4, 0.1, 1.0, "Times that a new card is expected to be played for each round left")
    par: float = param(1.6, 0.0, 4.0, "Resource units that the card pushed aside by a new one would have given")
    pile: float = param(0.3, 0.0, 2.0, "Worth in planning of each unit past 2 of one kind, for majorities, in units")
    shopping: float = param(0.7, 0.0, 1.5, "Weight in planning on the purchase that a pile of resources allows")
    pace: float = param(2.0, 0.5, 4.0, "Screens that a research scientist is expected to upload")
    ease: float = param(0.25, 0.0, 0.6, "Part of a plan's worth lost for each card that it ties up")
    patience: float = param(4.0, 0.0, 15.0, "Coins that a bonus space must be worth to be taken before using cards")
    first_player: float = param(1.0, 0.0, 6.0, "Coins that starting the next round is worth")
    reserve: float = param(
        0.8, 0.1, 1.0, "Weight on a space other than a majority, for the last marker while cards are unused"
    )
