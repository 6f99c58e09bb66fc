"""Each way to ask, by example."""

import pytest

import bitbalance
from sim.checks.contract import check_contract
from sim.support.errors import InputError, PlayError
from tests.sim.kit.flow.table import names, prompt, start, write_flow
from tests.sim.kit.table import labels, make
from tests.support import match_of


@pytest.mark.parametrize(
    ("choice", "question", "offered", "answer"),
    [
        ('choose("Bid {coins}", range(1, 3))', "Bid how many?", ["Bid 1", "Bid 2"], 2),
        ('choose("Call {suit}", Suit)', "Call which suit?", ["Call red", "Call blue"], 2),
        ('choose("Go {steps}", (5, -3), prompt="Where to?")', "Where to?", ["Go 5", "Go -3"], -3),
        ('choose("Rob {rival}", state.rivals_of(you))', "Rob which rival?", ["Rob seat 3", "Rob seat 1"], 0),
        ('choose("Name {card}", rules.cards, where=lambda c: c > 5)', "Name which card?", ["Name G", "Name H"], 7),
        ('may_choose("Bid {coins}", range(1), or_else="Fold")', "Bid how many?", ["Bid 0", "Fold"], -1),
        ('may("Roll again", or_else="Hold")', "Roll again?", ["Roll again", "Hold"], 0),
    ],
)
def test_a_choice_has_a_prompt_and_labels_and_gives_its_answer(tmp_path, choice, question, offered, answer):
    play = start(tmp_path, f"me.points = you.{choice}")
    assert (play.state.active, prompt(play), labels(play)) == (1, question, offered)
    make(play, offered[-1])
    assert (play.state.seats[0].points, play.state.over, prompt(play)) == (answer, True, "")


def test_nobody_is_asked_where_there_is_no_option(tmp_path):
    play = start(tmp_path, 'me.points = me.choose("Take {card}", state.row) + me.may_choose("Bid {n}", range(0))')
    assert (play.state.over, play.state.seats[0].points) == (True, -2)


def test_the_turn_stays_with_its_player_while_another_is_asked(tmp_path):
    body = """
        for player in state.take_turns():
            player.points = me.choose("Give {n}", range(state.me.seat + 1, state.me.seat + 2)) + 10 * state.me.seat
            you.passed = True
    """
    play = start(tmp_path, body)
    make(play, "Give 1", "Give 3")
    assert [player.points for player in play.state.seats] == [1, 0, 23]


def test_several_are_gathered_one_by_one_and_no_copy_is_picked_twice(tmp_path):
    body = """
        state.add(0, state.row, 2)
        state.add(1, state.row)
        for card in me.choose_several("Mark {card}", state.row, 2):
            state.log = 10 * state.log + card + 1
        for seat in me.choose_up_to("Visit {seat}", state.seats, 3):
            state.log = 10 * state.log + seat + 1
    """
    play = start(tmp_path, body)
    make(play, "Mark B")
    assert (prompt(play), labels(play)) == ("Mark which card? Chosen so far: B.", ["Mark A"])
    make(play, "Mark A", "Visit seat 3")
    assert labels(play) == ["Visit seat 1", "Visit seat 2", "Done"]
    make(play, "Done")
    assert play.state.log == 213


def test_a_choice_by_all_at_once_stays_secret_until_all_have_chosen(tmp_path):
    body = """
        for player, coins in state.all_choose("Bid {coins}", lambda player: range(player.seat + 2)):
            player.points = coins
    """
    game = bitbalance.start(write_flow(tmp_path, body), players=2)
    game.play("Bid 1")
    assert "Bid" not in " ".join(game.log(1)) and game.view(1).number("points", 0) == 0
    game.play("Bid 2")
    assert list(game.result.scores) == [1, 2] and "  Seat 1 chose: Bid 1" in game.log(1)


MOVES = """
    @bb.move("Lay {card}")
    def lay(state, rules, card: Card):
        state.put(card, state.me.hand, state.row)
        state.me.points += state.me.choose("Score {points}", range(3, 5))

    @bb.move("Give {points} to {seat}")
    def give(state, rules, points: int, seat: bb.SeatNumber):
        state.seats[seat].points += points

    @bb.move()
    def rest(state, rules):
        state.me.points -= 1
"""


def test_one_decision_may_offer_moves_of_several_kinds(tmp_path):
    body = """
        while you.may_do_one_of(
            lay.of(you.hand), give.of(range(1, 3), state.seats, where=lambda n, seat: n == seat), rest, or_else="Stop"
        ):
            state.log += 1 + state.active
    """
    play = start(tmp_path, body, MOVES)
    first, second = names(play.state.me.hand)
    assert labels(play) == [f"Lay {first}", f"Lay {second}", "Give 1 to seat 2", "Give 2 to seat 3", "Rest", "Stop"]
    make(play, f"Lay {second}", "Score 4", "Rest", "Give 2 to seat 3", "Stop")
    assert ([player.points for player in play.state.seats], names(play.state.row), play.state.log) == (
        [0, 3, 2],
        second,
        3,
    )


DIG = """
    @bb.flow
    def dig(state, rules, player, depth):
        below = dig(state, rules, player, depth + 1) if player.may("Dig") else 0
        return 10 * below + depth
"""


def test_flows_nest_to_the_stated_depth(tmp_path):
    play = start(tmp_path, "me.points = dig(state, rules, me, 1)", DIG)
    make(play, "Dig", "Dig", "Dig", "No")
    assert play.state.seats[0].points == 4321
    with pytest.raises(PlayError, match="nest too deeply"):
        make(start(tmp_path, "me.points = dig(state, rules, me, 1)", DIG), *["Dig"] * 4)


def test_a_script_reads_the_moves_of_a_choice_by_its_kind(tmp_path):
    play = start(tmp_path, 'me.may_choose("Bid {coins} coins", range(4, 5))')
    bid, (bidding, declining) = play.game.moves["bid"], play.legal()
    assert (bid.matches(bidding), bid.coins(bidding), play.game.moves["decline"].matches(declining)) == (True, 4, True)
    with pytest.raises(InputError, match="Did you mean 'bid'"):
        play.game.moves["bit"]


def test_an_effect_may_ask_in_a_game_that_is_written_as_moves(tmp_path):
    parts = {
        "Card": "class Card(bb.Row):\n    ability: bb.Ability",
        "tables": {"cards": "name,ability\nA,wager 2; +1 point\nB,\n"},
        "legal": "@bb.kernel\ndef legal(state, rules, moves):\n    pick.offer(moves, 0)\n    pick.offer(moves, 1)",
        "game": 'GAME = bb.kit_game("Test", State, Rules, setup, legal, score, players=range(2, 4))',
    }
    helpers = """
        @bb.effect("wager")
        def wager(state, rules, player, most):
            player.points = 10 * player.choose("Wager {points}", range(most + 1))

        @bb.kernel
        def end(state, rules):
            state.over = True

        @bb.move("Pick {card}", sealed=end)
        def pick(state, rules, card: Card):
            state.use(rules, rules.cards[card].ability, state.me)
            state.me.points *= 2
    """
    play = start(tmp_path, "pass", helpers, **parts)
    make(play, "Pick A", "Pick B", "Pick A", "Wager 2", "Wager 1")
    assert ([player.points for player in play.state.seats], play.state.over) == ([42, 0, 22], True)
    assert check_contract(match_of(str(tmp_path / "game.py"), 3), 5, probe_every=1, compiled=False) == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('me.choose("Pick one", me.hand)', "must name the option in braces"),
        ('me.choose("Pick {card.cots}", me.hand)', "allowed: card, card.copies"),
        ('me.choose(f"Pick {me.points}", me.hand)', "must be written out"),
        ('me.choose("Pick {card}", [c for c in me.hand])', "cannot tell what"),
        ('me.choose("Call {side}", ("heads", "tails"))', "as an IntEnum"),
        ('me.choose("Pick {card}", me.hand, optional=True)', "unexpected keyword argument 'optional'"),
        ('me.choose("Pick {card}", me.hand, where=lambda a, b: True)', "must take the option"),
        ('state.choose("Pick {card}", me.hand)', "asked of a player"),
        ('cards = me.choose_several("Pick {card}", me.hand, 2)', "write `for ... in`"),
        ('for card in me.choose("Pick {card}", me.hand): pass', "takes no loop"),
        ('me.choose("Pick {card}", me.hand); me.choose("Pick {n}", range(2))', 'kind="..."'),
        ('for a, b in zip(me.hand, you.hand): me.may("Swap")', "loop over a `range`"),
        ('for p, n in state.all_choose("Bid {n}", range(me.points)): pass', "cannot depend on the variable `me`"),
        ("me.do_one_of(setup)", "functions marked @move"),
    ],
)
def test_a_mistake_in_a_choice_is_told_at_its_line(tmp_path, line, message):
    game = write_flow(tmp_path, line)
    number = [text.strip() for text in (tmp_path / "game.py").read_text().splitlines()].index(line) + 1
    with pytest.raises(InputError) as refusal:
        bitbalance.describe(game)
    told = str(refusal.value)
    assert told.startswith(f"{game}, line {number}: ") and told.count(", line ") == 1 and message in told


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('if me.may("Go"): me.pionts += 1', "no field 'pionts'"),
        ('me.points = me.choose("Bid {n}", range(2)) // me.points', "ZeroDivisionError"),
        ('row = state.marks; me.may("Go"); row[0] = 1', "Keep an array in the state"),
    ],
)
def test_a_mistake_that_only_compiling_or_playing_shows_is_told_at_its_line(tmp_path, line, message):
    game = write_flow(tmp_path, line)
    with pytest.raises((InputError, PlayError)) as refusal:
        bitbalance.run(game, strategy="random", games=10)
    assert (
        line in str(refusal.value)
        and message in str(refusal.value)
        and "_flow" not in str(refusal.value).replace(game, "")
    )


def test_an_option_that_comes_up_twice_is_offered_once(tmp_path):
    body = """
        state.add(1, state.row, 2)
        state.add(0, state.row)
        me.choose("Take {card}", state.row)
        me.choose("Go {steps}", (2, 3, 2))
        me.do_one_of(bid.of(range(1, 3)), bid.of(range(2, 4)))
        state.dice.roll(2, 1)
        me.choose("Use {face}", state.dice)
    """
    play = start(tmp_path, body, '@bb.move("Bid {coins}")\ndef bid(state, rules, coins: int):\n    pass')
    for offered in (["Take B", "Take A"], ["Go 2", "Go 3"], ["Bid 1", "Bid 2", "Bid 3"], ["Use 1"]):
        assert labels(play) == offered
        make(play, offered[0])


def test_cards_whose_rows_lie_a_word_of_bits_apart_are_each_offered_once(tmp_path):
    body = """
        for card in (1, 65, 1, 65):
            state.add(card, state.row)
        me.choose("Take {card}", state.row)
    """
    game = write_flow(tmp_path, body, Card="class Card(bb.Row):\n    copies: int")
    (tmp_path / "cards.csv").write_text("name,copies\n" + "".join(f"Card {row},1\n" for row in range(70)))
    assert [move.label for move in bitbalance.start(game, players=2).moves] == ["Take Card 1", "Take Card 65"]
