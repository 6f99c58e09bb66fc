"""A kit game's records fit its tables, and grow when they are outgrown."""

import pytest

import bitbalance as bb
from experiments.planning.plan import Plan
from sim.catalog import find_game
from sim.language.records import dtype_of
from sim.support import modules
from tests.sim.kit.table import write_game
from tests.support import start_game

PARTS = {
    "Card": "class Card(bb.Row):\n    copies: int",
    "Rules": """
        class Rules(bb.GameRules):
            minted: int = bb.rule(0, "Cards that each move makes", high=5000)
            cards: bb.Rows[Card]
    """,
    "Player": "class Player(bb.Seat):\n    hand: bb.Pile[Card]",
    "State": "class State(bb.KitState):\n    seats: bb.Seats[Player]\n    deck: bb.Pile[Card]\n    turns: int",
    "setup": "@bb.kernel\ndef setup(state, rules):\n    state.fill(state.deck, rules.cards)",
    "moves": """
        @bb.move()
        def draw(state, rules, count: int):
            state.draw(state.deck, state.me.hand, count)
            state.add(0, state.me.hand, rules.minted)
            state.turns += 1
            state.over = state.turns == 4
            state.next_turn()
    """,
    "legal": "@bb.kernel\ndef legal(state, rules, moves):\n    draw.offer(moves, 1)\n    draw.offer(moves, 2)",
    "score": "@bb.kernel\ndef score(state, rules, player):\n    return len(player.hand)",
    "game": 'GAME = bb.kit_game("Mint", State, Rules, setup, legal, score, players=range(2, 3))',
}


def cards(rows, copies=1):
    return "name,copies\n" + "".join(f"Card {row},{copies}\n" for row in range(rows))


def mint(folder, rows=8, copies=1, **parts):
    return write_game(folder, {"cards": cards(rows, copies)}, **PARTS | parts)


def room_of(file):
    deck = find_game(file).state().deck
    return len(deck.copies), len(deck._cards)


@pytest.fixture
def unchecked(monkeypatch):
    """Spares the compilation by which a game is checked before it is stepped through."""
    monkeypatch.setattr(Plan, "admit", lambda plan: None)


def as_in_a_new_process():
    modules._current.clear()


@pytest.mark.parametrize(
    ("rows", "copies", "room"), [(8, 2, (16, 32)), (13, 2, (16, 32)), (52, 1, (64, 64)), (300, 3, (512, 1024))]
)
def test_the_records_fit_the_tables_in_coarse_steps(tmp_path, rows, copies, room):
    assert room_of(mint(tmp_path, rows, copies)) == room


def test_a_small_game_has_a_small_state(tmp_path):
    assert dtype_of(find_game(mint(tmp_path, 8, 2)).state).itemsize < 1800


def test_sizes_that_the_author_sets_are_kept(tmp_path):
    assert room_of(mint(tmp_path, Card=PARTS["Card"] + "\n    max_rows, max_cards = 9, 70")) == (9, 70)


def test_the_cards_that_the_set_up_makes_are_found_before_anything_is_compiled(tmp_path):
    setup = "@bb.kernel\ndef setup(state, rules):\n    state.add(0, state.deck, 100 * rules.players)"
    assert room_of(mint(tmp_path, setup=setup)) == (16, 256)


def test_a_later_process_loads_the_file_once_and_shrinks_it_with_its_tables(tmp_path, capsys):
    file = mint(tmp_path, 40, game=PARTS["game"] + '\nprint("loaded")')
    find_game(file)
    capsys.readouterr()
    as_in_a_new_process()
    assert room_of(file) == (64, 64) and capsys.readouterr().out == "loaded\n"
    (tmp_path / "cards.csv").write_text(cards(5))
    for _ in range(2):
        as_in_a_new_process()
        room = room_of(file)
    assert room == (16, 32)


def test_a_game_in_progress_grows_with_its_rules_and_with_its_cards(tmp_path, unchecked):
    file = mint(tmp_path / "game")
    earlier = bb.start(file)
    earlier.advance("random")
    (tmp_path / "cards.csv").write_text(cards(70))
    game = bb.start(file, rules=tmp_path / "cards.csv", set="minted=100")
    while not game.over:
        game.play(game.moves[0])
    assert game.result.scores == [202, 202] and room_of(file) == (128, 512)
    before = earlier.log(0)
    earlier.advance("random")
    assert earlier.decisions == 2 and earlier.log(0)[: len(before)] == before


def test_a_run_that_outgrows_its_records_plays_the_same_games_in_larger_ones(tmp_path):
    file = mint(tmp_path / "game")
    options = {"games": 50, "strategy": "random"}
    plain = bb.run(file, **options).players["score"]
    grown = bb.run(file, set="minted=30", out=tmp_path / "run", **options).players["score"]
    assert (grown - plain == 60).all() and room_of(file) == (16, 256)
    as_in_a_new_process()
    assert room_of(file) == (16, 256)


def test_there_is_a_limit(tmp_path, unchecked):
    game = bb.start(mint(tmp_path), set="minted=5000")
    with pytest.raises(bb.PlayError, match="more than 4,096 cards"):
        game.play(game.moves[0])
    with pytest.raises(bb.InputError, match="at most 4096"):
        bb.start(mint(tmp_path / "many", rows=10, copies=500))


def test_one_table_cannot_take_the_room_of_another(tmp_path):
    parts = {
        "Card": PARTS["Card"] + "\n    max_cards = 20\n\nclass Coin(bb.Row):\n    max_cards = 50",
        "Rules": PARTS["Rules"] + "        coins: bb.Rows[Coin]",
        "State": PARTS["State"] + "\n    bank: bb.Pile[Coin]",
    }
    file = write_game(tmp_path, {"cards": cards(8), "coins": "name\nPenny\n"}, **PARTS | parts)
    play = start_game(file, 2, {"minted": 10})
    play.apply(play.legal()[0])
    with pytest.raises(bb.PlayError, match="raise max_cards"):
        play.apply(play.legal()[0])
