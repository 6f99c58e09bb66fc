"""The parameters of the scripts. Values are in cards shed."""

from sim.interface.strategy import Params, param


class Impulse(Params):
    give_up: float = param(0, 0, 1, "Chance of taking a hack, or declining, where another move is open")


class Style(Params):
    counting: float = param(1, 0, 1, "1 remembers the cards shown since the last shuffle", whole=True, tunable=False)
    free_lead: float = param(1.2, 0, 6, "Value of hacking a rival, apart from the cards they draw")
    harm: float = param(0.3, 0, 2, "Value of each card that a rival must draw")
    leader: float = param(1.5, 0, 8, "How much more a rival matters who needs only one more access card")
    block: float = param(0.6, 0, 6, "Extra value of malicious code against a rival with one card; less with more")
    cover: float = param(0.22, 0, 1, "Value of each requirement that only this card of the hand meets")
    cover_pile: float = param(0.014, 0, 0.1, "What each card on the pile adds to cover")
    second_cover: float = param(0.3, 0, 1, "The part of cover that counts where one other card meets it too")
    keep_sharp: float = param(1.9, -2, 12, "Value of saving a card that is hard to answer for a better moment")
    keep_link: float = param(2.3, 0, 6, "Value of being the hand's only answer to one of its self-returning cards")
    keep_returning: float = param(1.5, -2, 4, "Value of saving a self-returning card that the hand can follow")
    spare: float = param(2.1, -2, 5, "Value of playing a self-returning card while holding another of its number")
    keep_master: float = param(1.4, -2, 6, "Value of saving a master code, beyond its cover")
    keep_alteration: float = param(2.9, -2, 6, "Value of saving an alteration")
    keep_reach: float = param(0.2, -1, 1, "Added for each of an alteration's first three steps, leeway included")
    pair_up: float = param(-1.8, -5, 3, "Value of playing an alteration under another card now, rather than later")
    keep_backdoor: float = param(1.4, -2, 6, "Value of saving a backdoor that is open; less the more cards it lacks")
    keep_pair: float = param(1.2, -2, 4, "Value of saving a firewall pair, for each card more that a skill discards")
    keep_set: float = param(1.3, 0, 10, "Value of a set that is one card short, with a skill that rewards sets")
    fish: float = param(2, 0, 10, "Value of each card drawn towards a set, with such a skill")
    swap: float = param(2.4, 0, 5, "Value of each card that a backdoor sheds")
    bait: float = param(4.3, 0, 8, "Value of each card that a hack and the backdoor it opens would shed")
    dread: float = param(2.5, 0, 5, "Cost of each card drawn for a hack")
    lost_turn: float = param(4, 0, 6, "Cost of a hack, apart from the cards drawn")
    self_hack: float = param(-0.5, -4, 6, "Cost of playing into a self-hack, apart from the cards drawn")
    draft_whim: float = param(4, 0, 50, "Most points of win rate added at random to a skill on offer", tunable=False)
