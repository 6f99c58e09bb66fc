from sim.games.skymines import Move, Phase
from sim.games.skymines.play.expansion import occupy
from tests.sim.games.skymines.table import ASTROGO, MINERVA, TAWAC, Table

# Astrogo's station adjoins S01, S05 and S06. S06 has a single border with S12 and a double one with S07.


def enter(table, sector, column=0):
    table.do(Move.ENTER, sector)
    return table.do(Move.TAKE_OUTPOST, column) if table.state.phase == Phase.TAKING_OUTPOST else table


def with_tawac_on_s06(vacant, last_vacant=(0, 0, 0), value=0):
    table = Table().reveal(["Energy 2"])
    occupy(table.state, table.rules, TAWAC, table.id("sectors", "S06"))
    tawac = table.state.companies[TAWAC]
    tawac.vacant[:3], tawac.last_vacant[:3], tawac.value = vacant, last_vacant, value
    return table.do(Move.EXPAND, ASTROGO), tawac


def test_all_energy_cards_and_the_track_bonus_expand_one_company():
    table = Table().reveal(["Energy 2", "B Energy 3", "Carbon 1"])
    table.put_marker(MINERVA, 8)
    table.do(Move.EXPAND, ASTROGO)
    assert (table.state.turn.units, table.options(Move.ENTER)) == (6, ["S01", "S05", "S06"])
    assert not table.do(Move.STOP).again().options(Move.EXPAND)


def test_new_outposts_extend_the_reach_and_a_double_border_costs_two():
    table = enter(Table().reveal(["B Energy 3"]).do(Move.EXPAND, ASTROGO), "S06")
    assert table.options(Move.ENTER) == ["S01", "S05", "S07", "S12"]
    assert enter(table, "S07").state.active == 1


def test_a_sector_beyond_the_energy_left_cannot_be_entered():
    table = enter(Table().reveal(["Energy 2"]).do(Move.EXPAND, ASTROGO), "S06")
    assert table.options(Move.ENTER) == ["S01", "S05", "S12"]


def test_the_cheapest_border_counts():
    table = enter(enter(Table().reveal(["B Energy 3"]).do(Move.EXPAND, ASTROGO), "S06"), "S01")
    assert "S07" in table.options(Move.ENTER)


def test_rewards_come_after_all_placements():
    table = enter(Table().reveal(["B Energy 3"]).do(Move.EXPAND, ASTROGO), "S06")
    enter(table, "S01")
    assert (table.me.helium, table.me.coins) == (0, 1)
    table.do(Move.STOP)
    assert (table.me.helium, table.me.coins) == (1, 2)


def test_outposts_uncover_a_columns_icons_from_the_top():
    table = Table({"stations.Astrogo.2.icons": "1 0 2"}).reveal(["D Energy 4"]).do(Move.EXPAND, ASTROGO)
    values = [enter(table, sector, 1).state.companies[ASTROGO].value for sector in ("S01", "S05", "S06")]
    assert values == [1, 1, 3]
    assert table.do(Move.ENTER, "S12").options(Move.TAKE_OUTPOST) == [0, 2]


def test_an_empty_station_cannot_expand():
    changes = {f"stations.Astrogo.{column}.icons": "2" for column in (1, 2, 3)}
    table = Table(changes).reveal(["D Energy 4"]).do(Move.EXPAND, ASTROGO)
    for column, sector in enumerate(("S01", "S05", "S06")):
        enter(table, sector, column)
    assert (table.state.turn.units, table.options(Move.ENTER)) == (1, [])


def test_ousting_costs_one_more_and_covers_the_deepest_vacant_space_of_a_chosen_column():
    table, tawac = with_tawac_on_s06(vacant=(3, 0, 1), value=1)
    enter(table, "S06")
    assert (table.state.turn.units, table.options(Move.RETURN_OUTPOST)) == (0, [0, 2])
    table.do(Move.RETURN_OUTPOST, 0)
    assert (tawac.value, tawac.vacant[0], table.state.owner[table.id("sectors", "S06")]) == (0, 2, ASTROGO)
    assert not tawac.across_single >> table.id("sectors", "S12") & 1


def test_a_columns_last_space_is_never_covered_again():
    table, tawac = with_tawac_on_s06(vacant=(4, 0, 0), last_vacant=(1, 0, 0), value=3)
    enter(table, "S06")
    assert (tawac.value, tawac.vacant[0], tawac.last_vacant[0]) == (3, 3, 1)


def test_an_ousted_outpost_with_no_space_leaves_the_game():
    table, tawac = with_tawac_on_s06(vacant=(0, 0, 0), last_vacant=(1, 0, 0), value=2)
    enter(table, "S06")
    assert (tawac.value, tawac.lost) == (2, 1)


def test_an_outpost_needs_no_link_to_its_station_and_no_station_can_be_entered():
    table = Table().reveal(["D Energy 4"])
    occupy(table.state, table.rules, TAWAC, table.id("sectors", "S06"))
    entries = table.do(Move.EXPAND, TAWAC).options(Move.ENTER)
    assert "S01" in entries and "Astrogo Station" not in entries


def test_a_field_scientist_gives_helium_coins_and_helium_for_its_companys_deposits():
    table = Table().reveal(["A Astrogo Geologist", "B Tawac Geologist"])
    for sector in ("S02", "S13", "S14"):
        occupy(table.state, table.rules, ASTROGO, table.id("sectors", sector))
    table.do(Move.FIELD, "A Astrogo Geologist")
    assert (table.me.helium, table.me.coins) == (2 + 3 // 2, 2)
    assert table.again().do(Move.FIELD, "B Tawac Geologist").me.helium == 5


def test_helium_past_the_end_of_the_tank_pays_two_coins_each():
    table = Table().reveal(["B Tawac Geologist"])
    table.me.helium = 27
    table.do(Move.FIELD, "B Tawac Geologist")
    assert (table.me.helium, table.me.coins) == (28, 1 + 1 + 2)


def test_track_bonuses_strengthen_scientists():
    table = Table({"companies.Minerva.track": "E1"}).reveal(["B Tawac Geologist", "Researcher"])
    table.put_marker(MINERVA, 7)
    assert table.do(Move.FIELD, "B Tawac Geologist").me.helium == 3
    assert table.again().do(Move.RESEARCH, "Researcher").do(Move.UPLOAD, 0).state.turn.points == 3
