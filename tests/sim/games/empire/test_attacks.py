import pytest

from sim.games.empire import Action, Phase, action_of, card_of, rival_of
from tests.sim.games.empire.table import EXCHANGE, HACK, HUNTER, LAWSUIT, MELTDOWNS, SATOSHI, SKULL, SMEAR, Table

FOUR = ("Carl", "Vernon", "Robert", "Bruce")


def opening_attacks(attacker, **settings):
    order = [attacker, *(name for name in FOUR if name != attacker)]
    table = Table(*order, **settings).give(0, LAWSUIT, HACK, SMEAR)
    attacks = [move for move in table.play.legal() if action_of(move) == Action.ATTACK]
    return {(table.names[card_of(move)], order[rival_of(move)]) for move in attacks}


def test_an_attack_needs_strictly_more_of_the_cards_skill():
    assert (LAWSUIT, "Carl") in opening_attacks("Bruce")
    assert opening_attacks("Carl") == {(HACK, "Vernon"), (LAWSUIT, "Robert"), (SMEAR, "Bruce")}
    assert opening_attacks("Robert") == {(HACK, "Vernon"), (SMEAR, "Bruce")}


def test_totals_are_compared_under_the_other_ruling():
    assert opening_attacks("Carl", more_skills="total") == {(card, "Robert") for card in (LAWSUIT, HACK, SMEAR)}


def test_a_learned_skill_opens_attacks_and_shuts_them_out():
    table = Table("Carl", "Vernon").give(0, LAWSUIT, LAWSUIT).give(1, SMEAR).teach(0, SMEAR).do(Action.LEARN, LAWSUIT)
    assert table.seats[0].skills.tolist() == [2, 1, 2]
    assert not table.do(Action.DRAW).can(Action.ATTACK, SMEAR, rival=0)
    assert table.do(Action.PASS).do(Action.DRAW).can(Action.ATTACK, LAWSUIT, rival=1)


def raid(*hand, target=1, **settings):
    """Bruce sues Carl, who holds `hand`. Carl's full Character mines nothing that would blur the result."""
    table = Table("Bruce", "Robert", "Carl", **settings).give(0, LAWSUIT).give(2, *hand).store(2, 3).exchange(2, 2)
    return table.store(0, 2).exchange(0, 1).do(Action.ATTACK, LAWSUIT, target, 2)


def test_an_attack_on_an_exchange_discards_its_bitcoins_and_captures_it():
    table = raid(HACK).do(Action.ALLOW)
    assert (table.coins(2), table.seats[2].lost_count) == ([3], 2)
    assert (table.hand(0), table.discards(), table.state.active) == ([EXCHANGE], [LAWSUIT], 1)


def test_an_attack_on_a_character_discards_only_its_bitcoins():
    table = raid(target=0)
    assert (table.coins(2), table.hand(0)) == ([0, 2], [])


def test_skullduggery_blocks_and_both_cards_are_discarded():
    table = raid(SKULL, SKULL).do(Action.BLOCK, SKULL)
    assert (table.coins(2), table.hand(2), table.discards()) == ([3, 2], [SKULL], [LAWSUIT, SKULL])
    assert table.state.active == 1


def test_blocking_is_optional():
    assert raid(SKULL).do(Action.ALLOW).coins(2) == [3]


def test_stored_skullduggery_cannot_block():
    table = Table("Bruce", "Carl").give(0, LAWSUIT).give(1, HACK).store(1, [SKULL]).do(Action.ATTACK, LAWSUIT, 0, 1)
    assert table.actions() == {Action.ALLOW}


def test_a_locked_exchange_cannot_be_attacked_but_an_empty_holder_can():
    table = Table("Bruce", "Carl").give(0, LAWSUIT).exchange(1, 3, locked=True).exchange(1)
    assert [table.can(Action.ATTACK, LAWSUIT, place, 1) for place in range(3)] == [True, False, True]


def test_later_exchanges_keep_their_locks_when_one_is_captured():
    table = Table("Bruce", "Robert", "Carl").give(0, LAWSUIT).exchange(2, 1).exchange(2, 3, locked=True).exchange(2, 2)
    table.do(Action.ATTACK, LAWSUIT, 1, 2)
    assert table.coins(2) == [0, 3, 2] and table.is_locked(2, 1) and not table.is_locked(2, 2)


@pytest.mark.parametrize("card", [HACK, MELTDOWNS[0], SATOSHI])
def test_head_hunter_captures_any_learned_card_without_more_skill(card):
    table = Table("Robert", "Carl").give(0, HUNTER).teach(1, card).do(Action.HUNT, HUNTER, card, 1)
    assert (table.hand(0), table.learned(1), table.discards()) == ([card], [], [HUNTER])
    assert table.seats[1].skills.tolist() == [1, 1, 1]


def test_head_hunter_takes_neither_printed_skills_nor_ones_own_cards():
    assert Action.HUNT not in Table("Robert", "Carl").give(0, HUNTER).teach(0, HACK).actions()


def hunt(*hand, **settings):
    table = Table("Robert", "Carl", **settings).give(0, HUNTER).give(1, *hand).teach(1, HACK)
    return table.do(Action.HUNT, HUNTER, HACK, 1)


def test_skullduggery_blocks_head_hunter():
    assert hunt(SKULL).do(Action.BLOCK, SKULL).learned(1) == [HACK]


def test_satoshi_discards_every_learned_meltdown_and_no_other():
    table = Table("Carl", "Vernon").give(0, SATOSHI).teach(0, MELTDOWNS[2]).teach(1, MELTDOWNS[0], HACK)
    table.give(1, MELTDOWNS[1]).do(Action.LEARN, SATOSHI)
    assert (table.learned(0), table.learned(1), table.hand(1)) == ([SATOSHI], [HACK], [MELTDOWNS[1]])
    assert table.discards() == sorted([MELTDOWNS[0], MELTDOWNS[2]])
    assert table.seats[0].skills.tolist() == [2, 2, 2]


@pytest.mark.parametrize(("ruling", "kept"), [("every-time", []), ("first-time", [MELTDOWNS[0]])])
def test_satoshi_learned_again_after_a_theft(ruling, kept):
    table = Table("Carl", "Vernon", satoshi_purge=ruling).give(0, SATOSHI).give(1, MELTDOWNS[0], HUNTER)
    table.do(Action.LEARN, SATOSHI).do(Action.DRAW).do(Action.LEARN, MELTDOWNS[0]).skip_turn()
    table.do(Action.DRAW).do(Action.HUNT, HUNTER, SATOSHI, 0).do(Action.ALLOW).skip_turn()
    assert table.do(Action.DRAW).do(Action.LEARN, SATOSHI).learned(1) == [*kept, SATOSHI]


def test_satoshi_bans_meltdowns_under_the_other_ruling():
    table = Table("Carl", "Vernon", satoshi_purge="lasting-ban").give(0, SATOSHI).give(1, MELTDOWNS[0])
    assert not table.do(Action.LEARN, SATOSHI).do(Action.DRAW).can(Action.LEARN, MELTDOWNS[0])


def test_there_is_no_counter_attack_without_knives_out():
    assert raid(SMEAR, SKULL).actions() == {Action.ALLOW, Action.BLOCK}


def test_a_counter_attack_needs_more_skill_and_aims_at_the_attacker():
    table = raid(SMEAR, HACK, HUNTER, knives_out=True)
    counters = [table.move(Action.COUNTER, SMEAR, place, 0) for place in (0, 1)]
    assert table.play.legal() == [table.move(Action.ALLOW), *counters]


def test_a_counter_attack_cancels_the_attack():
    table = raid(SMEAR, knives_out=True).do(Action.COUNTER, SMEAR, 1, 0)
    assert (table.coins(0), table.coins(2), table.hand(2)) == ([2], [3, 2], [EXCHANGE])
    assert table.state.active == 1


def test_attacks_chain_and_only_the_last_resolves():
    table = raid(SMEAR, knives_out=True).give(0, LAWSUIT).do(Action.COUNTER, SMEAR, 1, 0)
    table.do(Action.COUNTER, LAWSUIT, 0, 2)
    assert (table.coins(0), table.coins(2), table.discards()) == ([2, 1], [0, 2], [LAWSUIT, LAWSUIT, SMEAR])


def test_a_plain_block_ends_a_chain_harmlessly():
    table = raid(SMEAR, knives_out=True).give(0, SKULL).do(Action.COUNTER, SMEAR, 1, 0).do(Action.BLOCK, SKULL)
    assert (table.coins(0), table.coins(2)) == ([2, 1], [3, 2])


def test_head_hunter_cannot_be_countered():
    assert hunt(LAWSUIT, SKULL, knives_out=True).actions() == {Action.ALLOW, Action.BLOCK}


def test_every_attack_of_a_chain_resolves_under_the_other_ruling():
    table = raid(SMEAR, knives_out=True, counter_attack="all-resolve").exchange(2, 1).exchange(2).give(0, LAWSUIT)
    table.do(Action.COUNTER, SMEAR, 1, 0).do(Action.COUNTER, LAWSUIT, 2, 2)
    assert (table.coins(0), table.coins(2)) == ([2], [3, 0])
    assert (table.hand(0), table.hand(2)) == ([EXCHANGE] * 2, [EXCHANGE])


def test_skullduggery_stops_only_the_last_attack_when_all_resolve():
    table = raid(SMEAR, knives_out=True, counter_attack="all-resolve").give(0, SKULL)
    table.do(Action.COUNTER, SMEAR, 1, 0).do(Action.BLOCK, SKULL)
    assert (table.coins(0), table.coins(2)) == ([2, 1], [3])


def test_a_counter_attack_needs_no_skill_under_the_other_ruling():
    assert raid(LAWSUIT, knives_out=True, counter_attack="no-skill-test").can(Action.COUNTER, LAWSUIT, 0, 0)


def test_skullduggery_counter_attacks_with_no_skill():
    table = raid(SKULL, knives_out=True).do(Action.COUNTER, SKULL, 0, 0)
    assert (table.coins(0), table.coins(2)) == ([0, 1], [3, 2])


@pytest.mark.parametrize("answer", [SKULL, LAWSUIT])
def test_a_counter_attack_by_skullduggery_can_be_countered(answer):
    table = raid(SKULL, knives_out=True).give(0, answer).do(Action.COUNTER, SKULL, 0, 0)
    table.do(Action.COUNTER, answer, 0, 2)
    assert (table.coins(0), table.coins(2)) == ([2, 1], [0, 2])


def test_skullduggery_cancels_the_attack_even_when_all_resolve():
    table = raid(SKULL, knives_out=True, counter_attack="all-resolve").do(Action.COUNTER, SKULL, 0, 0)
    assert (table.coins(0), table.coins(2)) == ([0, 1], [3, 2])


def with_meltdowns(**settings):
    return Table("Carl", "Vernon", **settings).give(0, *MELTDOWNS[:2]).store(1, 3).give(1, SKULL)


def test_three_meltdowns_in_hand_or_learned_obliterate():
    table = with_meltdowns(nakamoto_obliterate=True).teach(0, MELTDOWNS[2]).do(Action.OBLITERATE)
    assert table.state.over and table.wins() == [1, 0] and table.scores() == [4, 3]


def test_a_stored_meltdown_does_not_count():
    assert not with_meltdowns(nakamoto_obliterate=True).store(0, [MELTDOWNS[2]]).can(Action.OBLITERATE)


def test_obliterate_needs_its_bonus_rule():
    assert not with_meltdowns().give(0, MELTDOWNS[2]).can(Action.OBLITERATE)


def test_obliterate_wins_one_token_of_a_match():
    table = with_meltdowns(nakamoto_obliterate=True, to_the_moon=True).give(0, MELTDOWNS[2]).do(Action.OBLITERATE)
    assert not table.state.over and table.scores() == [1, 0]


def test_anarchy_builds_a_captured_exchange_at_once_and_empty():
    table = raid(anarchy=True).give(0, HACK)
    assert table.actions() == {Action.PASS, Action.BUILD}
    table.do(Action.BUILD, EXCHANGE)
    assert (table.coins(0), table.hand(0), table.state.active) == ([2, 1, 0], [HACK], 1)


def test_anarchy_is_optional():
    assert raid(anarchy=True).do(Action.PASS).hand(0) == [EXCHANGE]


def test_anarchy_learns_a_captured_attack_card_but_does_not_attack_with_it():
    table = hunt(anarchy=True)
    assert table.actions() == {Action.PASS, Action.LEARN}
    assert table.do(Action.LEARN, HACK).learned(0) == [HACK]


def test_a_captured_satoshi_purges_under_anarchy():
    table = Table("Carl", "Vernon", anarchy=True).give(0, HUNTER).teach(1, SATOSHI, MELTDOWNS[0])
    assert table.do(Action.HUNT, HUNTER, SATOSHI, 1).do(Action.LEARN, SATOSHI).learned(1) == []


def test_anarchy_applies_to_a_counter_attack_out_of_turn():
    table = raid(SMEAR, knives_out=True, anarchy=True).do(Action.COUNTER, SMEAR, 1, 0)
    assert (table.state.active, table.state.phase) == (2, Phase.SPOILS)
    assert table.do(Action.BUILD, EXCHANGE).coins(2) == [3, 2, 0] and table.state.active == 1
