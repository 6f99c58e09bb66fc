"""The script's parameters. Worths are on the scale of coins, but rank the options rather than forecast the score."""

from sim.interface.strategy import Params, param


class Style(Params):
    shares: float = param(1.53, 0.3, 2.5, "Weight on company shares")
    helium: float = param(1.58, 0.3, 3.0, "Weight on helium")
    research: float = param(1.41, 0.3, 3.0, "Weight on screens of the research track")
    thrift: float = param(1.5, 0.0, 3.5, "Extra worth of a coin to a player who has none")
    step: float = param(1.51, 0.5, 3.5, "Worth of a step by rule of thumb, before the weight on shares")
    momentum: float = param(1.27, 0.0, 2.0, "Part by which a share's value is expected to grow over a whole game")
    resource_bonus: float = param(3.5, 0.0, 7.0, "Worth of a permanent extra resource, for each round left")
    discount_bonus: float = param(5.0, 0.0, 9.0, "Worth of a permanent discount, for each round left")
    track_bonus: float = param(1.59, 0.0, 4.0, "Worth of any other permanent bonus, for each round left")
    ripening: float = param(1.89, 0.0, 2.7, "How much the worth of helium rises from the first round to the last")
    slack: float = param(0.84, 0.0, 1.0, "Part of a screen's worth lost when there is ample time to reach the last")
    slot: float = param(2.6, 0.0, 8.0, "Extra worth of an early screen, until research unlocks its slot")
    pace: float = param(2.8, 0.5, 6.0, "Screens a round that the player hopes to upload, and so takes plans for")
    plans: float = param(1.06, 0.0, 1.5, "Screens that a research point is worth while plans are wanted")
    energy: float = param(0.65, 0.1, 1.3, "Sectors that a unit of energy is expected to enter")
    rest: float = param(2.6, 0.0, 4.0, "Screens charged for playing a research scientist before the last round")
    reuse: float = param(0.17, 0.0, 0.8, "Plays of a new card for each round left after its first")
    par: float = param(0.23, 0.0, 0.6, "Resource units charged to each play of a new card, for each spare card in hand")
    generators: float = param(1.61, 0.0, 9.0, "Charge on each play of a new energy card")
    geologists: float = param(1.48, 0.0, 3.0, "Extra helium expected from each play of a new field scientist")
    scientists: float = param(1.81, 0.0, 3.5, "Screens expected from each play of a new research scientist")
    size: float = param(2.6, 0.0, 8.0, "Extra worth of each play of a new card of 3 or more units")
    bulk: float = param(1.46, 0.0, 2.5, "Screens that such a play also brings, by meeting large needs")
    supply: float = param(0.98, 0.0, 3.0, "Screens that a new card is worth if the next plans lack it")
    patience: float = param(13.0, 0.0, 22.0, "What a bonus space must be worth to come before spending resources")
    lab_patience: float = param(24.0, 0.0, 32.0, "What it must be worth to come before an upload")
    energy_patience: float = param(3.7, 0.0, 14.0, "What it must be worth to come before an expansion")
    reserve: float = param(
        0.83, 0.3, 1.3, "Weight on a space other than a majority, for the last marker while cards are unused"
    )
    majorities: float = param(0.88, 0.3, 2.0, "Weight on majority spaces")
    last_call: float = param(3.6, 0.0, 7.0, "Extra worth of a majority whose cards are about to be spent")
    purchases: float = param(1.23, 0.3, 2.0, "Weight on buying a card with coins")
    poverty: float = param(3, 0, 9, "Coins below which a card is sold before the others are played", whole=True)
    first_player: float = param(23.0, 0.0, 35.0, "Worth of starting a round other than the last")
    head_start: float = param(2.4, 0.0, 4.0, "Screens that starting such a round is also worth")
    opening: float = param(
        3.2, 0.0, 5.0, "Screens that a research point is worth just before an upload that would run out"
    )
    unblocking: float = param(0.64, 0.0, 1.5, "Screens that it is worth if a plan would stop that upload")
    research_tile: float = param(3.0, 0.0, 5.0, "Screens that a research scientist's tile is always worth")
    guest: float = param(1.15, 0.0, 2.0, "Weight on the uploads that this tile is seen to add")
    energy_tile: float = param(1.84, 0.3, 2.7, "Weight on an energy tile")
    field_tile: float = param(1.15, 0.3, 2.5, "Weight on a field scientist's tile")
    boost_tile: float = param(0.38, 0.0, 2.0, "Weight on a resource boost's tile")
    splitting: float = param(0.55, 0.0, 1.5, "Weight on a second purchase, made with cards kept back from a pile")
    rivalry: float = param(1.12, 0.0, 2.0, "Weight on what an outpost does for the other players' shares")
    ambition: float = param(0.48, 0.0, 1.5, "Shares that a lead of one step is expected to become over a whole game")
    ousting: float = param(0.41, 0.0, 1.5, "Icons that an ousted company is expected to lose")
    surveying: float = param(
        3.8, 0.0, 8.0, "Helium that a deposit gives over a whole game, for each field scientist who counts it"
    )
    fuel: float = param(3.0, 0.0, 8.0, "Worth of a unit of energy that is left during an expansion")
    drive: float = param(2.4, 0.5, 3.2, "Weight on energy cards in planning")
    pile: float = param(3.5, 0.0, 6.0, "Worth in planning of each unit past 2 of one resource, for majorities")
    shopping: float = param(0.15, 0.0, 0.6, "Weight in planning on the purchase that a pile of resources allows")
    saving: float = param(2.3, 0.0, 4.5, "Screens lost by playing a card that the next plans need, with no scientist")
    caution: float = param(4.1, 0.0, 6.0, "Weight in planning on the cost of turning a plan face down")
    recall: float = param(3.3, 0.0, 5.0, "Weight on the uploads that a row allows, when one is taken back")
    appetite: float = param(4.0, 1.0, 5.5, "Screens that a wanted plan is worth before its needs are charged")
    rewards: float = param(0.31, 0.0, 1.3, "Weight on the reward of a plan that must wait")
    ease: float = param(0.12, 0.0, 0.7, "Screens charged for each card that a plan ties up")
    daring: float = param(
        0.17, 0.0, 0.4, "Screens credited for each unit that a plan needs, since such plans pay better"
    )
    fit: float = param(0.3, 0.0, 0.9, "Screens charged for each of those that the plans before it do not share")
    overspill: float = param(1.15, 0.0, 2.2, "Screens charged instead to a plan that will need a further upload")
    readiness: float = param(
        0.64, 0.0, 1.5, "Screens charged for each need of an early plan that the next round cannot meet"
    )
    timing: float = param(6.6, 0.0, 10.0, "Screens that a plan is worth if the face-up cards can upload it this round")
    scarcity: float = param(
        2.0, 0.0, 3.0, "Screens charged for a plan's second research point, while more plans are wanted"
    )
    reluctance: float = param(2.5, 0.0, 5.0, "Coins for each round left that turning a plan face down must also repay")
