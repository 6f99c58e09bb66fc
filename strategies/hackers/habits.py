"""The parameters of the scripts. Values are in cards shed."""

from sim.strategy import Params, param


class Impulse(Params):
    give_up: float = param(0, 0, 1, "Chance of taking a hack, or declining, that could be avoided")


class Habits(Params):
    counting: float = param(1, 0, 1, "1 remembers the cards shown since the last shuffle", whole=True, tunable=False)
    reading: float = param(1, 0, 1, "Belief that a hacked rival had no answer; 0 unless counting")
    free_lead: float = param(1.5, 0, 6, "Value of hacking a rival, apart from the cards they draw")
    harm: float = param(0.3, 0, 3, "Value of each card that a rival must draw")
    leader: float = param(1, 0, 8, "How much more a rival matters who needs only one more access card")
    starve: float = param(1, 0, 8, "Cost of letting a rival with one card play; less with more cards")
    block: float = param(1, 0, 8, "Extra value of malicious code against a rival with one card; less with more")
    cover: float = param(0.05, 0, 0.5, "Value of each requirement that only this card in the hand meets")
    keep_returning: float = param(1, -2, 4, "Value of saving a self-returning card that the hand can follow")
    keep_stranded: float = param(0.3, -2, 4, "Value of saving a self-returning card that it cannot follow")
    keep_master: float = param(0.5, -2, 4, "Value of saving a master code, beyond its cover")
    keep_malicious: float = param(0.2, -2, 4, "Value of saving malicious code, for each card it makes rivals draw")
    keep_alteration: float = param(0.7, -2, 4, "Value of saving an alteration")
    keep_backdoor: float = param(0.5, -2, 4, "Value of saving a backdoor when the hand is near its threshold")
    keep_pair: float = param(0.1, -2, 4, "Value of saving a firewall pair, for each card it would shed")
    keep_set: float = param(1, 0, 8, "Value of a set that is one card short, with a skill that rewards sets")
    fish: float = param(1, 0, 6, "Value of each card drawn towards such a set")
    run_on: float = param(0.8, -2, 4, "Value of the further turn after a self-returning card")
    reveal: float = param(0, -3, 3, "Value of leaving the next player to chance with a master code")
    swap: float = param(0.7, 0, 3, "Value of each card that a backdoor sheds, or would shed after a hack")
    dread: float = param(1, 0, 4, "Cost of each card drawn for a hack")
    draft_whim: float = param(2, 0, 20, "Random points of win rate added to each skill on offer", tunable=False)
