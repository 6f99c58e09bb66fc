"""The script's parameters. Values are in coins of the final score."""

from sim.strategy import Params, param


class Style(Params):
    shares: float = param(1.25, 0.3, 2.0, "Weight on company shares")
    helium: float = param(1.22, 0.3, 2.5, "Weight on helium")
    research: float = param(1.31, 0.3, 2.5, "Weight on screens of the research track")
    growth: float = param(0.41, 0.0, 1.0, "Part of a station's covered icons that a whole game is expected to uncover")
    loyalty: float = param(0.05, 0.0, 1.5, "Preference for steps with companies that the player is already far along")
    rivalry: float = param(1.14, 0.0, 1.5, "Weight on what an outpost does for the other players' shares")
    track_bonus: float = param(1.52, 0.0, 4.0, "Coins that a track bonus is worth for each round left")
    slot: float = param(0.2, 0.0, 10.0, "Coins that another action slot is worth for each round left")
    thrift: float = param(1.1, 0.0, 2.0, "Extra worth of a coin while cash is short, for tolls and spaces")
    reuse: float = param(0.47, 0.1, 1.0, "Times that a new card is expected to be played for each round left")
    par: float = param(0.47, 0.0, 4.0, "Resource units that the card pushed aside by a new one would have given")
    pile: float = param(0.12, 0.0, 2.0, "Worth in planning of each unit past 2 of one kind, for majorities, in units")
    shopping: float = param(0.1, 0.0, 1.5, "Weight in planning on the purchase that a pile of resources allows")
    pace: float = param(2.73, 0.3, 4.0, "Screens a round that the player hopes to upload, and so takes plans for")
    ease: float = param(0.4, 0.0, 0.8, "Part of a plan's worth lost for each card that it ties up")
    patience: float = param(3.92, 0.0, 15.0, "Coins that a bonus space must be worth to be taken before using cards")
    first_player: float = param(8.16, 0.0, 12.0, "Coins that starting the next round is worth")
    reserve: float = param(
        0.78, 0.1, 1.0, "Weight on a space other than a majority, for the last marker while cards are unused"
    )
    herd: float = param(0.57, 0.0, 1.5, "How much more growth is expected of companies that the players have backed")
    energy: float = param(1.12, 0.3, 2.0, "Weight on energy cards")
    scientists: float = param(1.21, 0.0, 2.5, "Weight on the uploads of a research scientist in a later round")
    plans: float = param(0.05, 0.0, 1.2, "Part of a screen's worth that a research point has while plans are wanted")
    reluctance: float = param(1.43, 0.0, 2.0, "Coins for each round left that turning a plan face down must also repay")
    ousting: float = param(0.25, 0.0, 2.0, "Weight on what an ousted company loses")
    timing: float = param(
        0.41, 0.0, 1.5, "Extra worth of a plan that the face-up cards can upload this round, as a part"
    )
    fit: float = param(0.6, 0.0, 1.0, "Part of a card saved by each need that a plan shares with those before it")
    geologists: float = param(1.15, 0.5, 2.5, "Weight on owning a field scientist, whose company may gain deposits")
    tiles: float = param(0.73, 0.3, 2.0, "Weight on bonus tiles")
    majorities: float = param(0.82, 0.5, 2.0, "Weight on majority spaces")
    haste: float = param(5.4, 0, 12, "Energy from which expanding comes before spending resources")
    overspill: float = param(0.3, 0.0, 2.0, "Cards charged to a plan that will need a further upload")
    readiness: float = param(0.5, 0.0, 2.0, "Cards charged for each need of an early plan that the hand cannot meet")
    opening: float = param(1.0, 0.0, 2.5, "Screens that a research point is worth just before an upload")
    recall: float = param(1.2, 0.0, 3.0, "Weight on the uploads that a row allows, when one is taken back")
    guest: float = param(0.5, 0.0, 2.0, "Weight on the uploads that a research scientist's tile adds")
    supply: float = param(0.7, 0.0, 2.5, "Screens that a new card is worth if the next plans lack it")
    saving: float = param(0.7, 0.0, 2.5, "Screens lost by playing a card that the next plans need, with no scientist")
    urgency: float = param(0.5, 0.0, 1.5, "Part of a bargain on display that is lost by placing a marker first")
    splitting: float = param(0.7, 0.0, 1.5, "Weight on a second purchase, made with cards kept back from a pile")
