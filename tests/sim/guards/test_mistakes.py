"""Each mistake in a kernel is reported at the author's line, with that line quoted, in a few lines of their terms."""

import shutil

import pytest

import bitbalance
from tests.support import ROOT

TEMPLATE = ROOT / "bitbalance" / "templates" / "cards-game"
SOURCE = (TEMPLATE / "game.py").read_text()
HELPERS = """
import random
import numpy as np
PRICES = {1: 2}
STEPS = [1, 2]
TABLE = np.arange(4)

def plain(number):
    return number

@bb.kernel
def price_of(rules, card: int):
    return rules.cards[card].cost

@bb.kernel
def nothing(state):
    state.round += 0

@bb.kernel
def countdown(number):
    return countdown(number - 1) if number else 0  # recursion

@bb.kernel
def worth(row):
    return row.points  # worth

@bb.kernel
def either(state):
    if state.round:
        return 1
    return state.me  # either
"""
# The lines go at the top of `setup`, which is the first kernel to be typed. The last is the one to be quoted.
IN_A_KERNEL = [
    ("darw(state, rules)", "the name 'darw' is not defined. Did you mean 'draw'?"),
    ("total = 1\nstate.round = totl", "the name 'totl' is not defined. Did you mean 'total'?"),
    ("state.round = state.rond", "State has no field 'rond'. Did you mean 'round'?"),
    ("state.me.pionts = 1", "Player has no field 'pionts'. Did you mean 'points'?"),
    ("state.me.hand.append(1)", "has no field 'append'"),
    ("state.round = bb.NOCARD", "`bb` has no 'NOCARD'. Did you mean 'NO_CARD'?"),
    ("state.round = plain(1)", "`plain` is a plain Python function. Mark it @bb.kernel"),
    ("card = state.deck.top\nstate.round = card.cost", "write `rules.cards[card].cost`"),
    ("state.round = state.active.points", "`state.active` is a whole number, which has no `.points`"),
    ("state.round = state.me.coins + 1", "Its number is `state.me.coins.value`"),
    ("state.over = state.me.coins >= 3", "`>=` does not work here: `state.me.coins` is a Track"),
    ("state.me.coins += 1", "`+=` does not work here"),
    ("state.me.coins = 3", "`state.me.coins` is a Track, and cannot be set to a whole number"),
    ("state.active = state.me", "Its number is `state.me.seat`"),
    ("state.me = state.seats[0]", "`state.me` can be read, but not assigned to"),
    ("state.put(0, state.deck)", "missing a required argument: 'target'"),
    ("state.put(state.deck, state.discards, 0)", "card must be a number, but `state.deck` is a"),
    ("state.put(rules.cards[0], state.deck, state.discards)", "`rules.cards[0]` is a whole Card row"),
    ("state.draw(state.deck, state.me, 1)", "cannot take these arguments"),
    ("state.draw(state.deck, state.me.hand, amount=1)", "unexpected keyword argument 'amount'"),
    ("build.offer(0)", "does not fit `build.offer(moves, card)`"),
    ("build.ofer(TABLE, 0)", "Did you mean 'offer'?"),
    ("draw.offer(TABLE)", "Only a function marked @bb.move"),
    ("draw(state)", "missing a required argument: 'rules'"),
    ("draw(state, rules, state.active, 1)", "player must be a Player, but `state.active` is a whole number"),
    ("state.round = price_of(rules, rules.cards[0])", "card must be a number, but `rules.cards[0]` is a whole"),
    ("state.round = rules.cards[rules.cards[0]].cost", "an index of `rules.cards` must be a whole number"),
    ("state.round = TABLE[state.round / 2]", "Divide with `//`"),
    ("for step in range(state.round / 2): state.round += step", "`range` takes whole numbers"),
    ("for step in range(0, 9, 1.5): state.round += step", "`range` takes whole numbers"),
    ("state.round = TABLE[0, state.round]", "is given 2 indexes"),
    ("state.round = state.round[0]", "cannot be indexed"),
    ("TABLE[0] = 1", "`TABLE` is a constant"),
    ("state.round = 'first'", "cannot be set to text"),
    ("state.over = state.round == 'last'", "a number is compared with text"),
    ("state.round = PRICES[1]", "`PRICES` is a dict"),
    ("state.round = STEPS[state.round]", "tuple or a NumPy array"),
    ("print(f'{state.round:3d}')", "cannot format text"),
    ("try: state.round = 1\nexcept ValueError: pass", "cannot catch errors"),
    ("state.round = max(state.me.hand, key=lambda card: card)", "Write a plain loop"),
    ("state.round = sum(card for card in state.deck)", "holds a generator"),
    ("import math", "cannot import"),
    ("for step in rules.rounds: pass", "To count, write `range(...)`"),
    ("if state.next_turn: state.round = 2", "To call it, write `state.next_turn(...)`"),
    ("state.round = state.deck.top()", "not a function. Leave out the brackets"),
    ("state.round = nothing(state) + 1", "That function returns nothing"),
    ("first, second = state.round", "cannot be unpacked into 2 names"),
    ("best = 0\nif state.round: best = state.me\nstate.active = best", "`best` is a whole number on one path"),
    ("state.me.hand[0] = 1", "cannot be assigned to"),
    ("state.round = state.me[0]", "a Player cannot be indexed"),
    ("state.round = Card(1).cost", "`Card()` takes no arguments"),
    ("with open('scores'): pass", "cannot use `with`"),
    ("seen = []", "nothing shows what this empty list"),
    ("total += 1", "`total` is used before it is given a value"),
    ("state.round = random.randint(1, 6)", "draws from `random`"),
]


@pytest.fixture
def write(tmp_path):
    """Writes the game that `new` writes, with lines added to its `setup` and other edits."""
    shutil.copytree(TEMPLATE, tmp_path, dirs_exist_ok=True)

    def write(lines="pass", *edits):
        opening = "def setup(state: State, rules: Rules) -> None:\n"
        added = "".join(f"    {line}\n" for line in lines.splitlines())
        source = SOURCE
        for old, new in ((opening, opening + added), ("\nGAME = ", f"{HELPERS}\nGAME = "), *edits):
            assert old in source
            source = source.replace(old, new)
        (tmp_path / "game.py").write_text(source)
        return tmp_path / "game.py"

    return write


def refusal(game, **options):
    with pytest.raises((bitbalance.InputError, bitbalance.PlayError)) as caught:
        bitbalance.run(str(game), games=10, threads=1, players=2, **{"strategy": "random"} | options)
    return str(caught.value)


def assert_reported(message, file, ending, cause):
    """`ending` is how the line at fault ends."""
    number, line = next((n, line) for n, line in enumerate(file.read_text().splitlines(), 1) if line.endswith(ending))
    first, quoted, *rest = message.splitlines()
    assert f"{file}, line {number}: " in first and cause in first, message
    assert quoted.strip() == line.strip()
    assert len(rest) <= 2
    assert not any(word in message for word in ("<kit", "<mistake", "numba", "nopython", "int32"))


@pytest.mark.parametrize(("lines", "cause"), IN_A_KERNEL)
@pytest.mark.slow
def test_a_mistake_in_a_kernel(write, lines, cause):
    game = write(lines)
    assert_reported(refusal(game), game, "    " + lines.splitlines()[-1], cause)


@pytest.mark.parametrize(
    ("call", "mark", "cause"),
    [
        ("state.round = countdown(3)", "# recursion", "countdown calls itself"),
        ("state.round = worth(0)", "# worth", "`row` is a whole number, which has no `.points`"),
        ("either(state)", "# either", "either returns a whole number and also a Player"),
    ],
)
def test_the_innermost_kernel_is_named_and_then_its_caller(write, call, mark, cause):
    game = write(call)
    message = refusal(game)
    assert_reported(message, game, mark, cause)
    assert message.endswith(f"is called from here.\n    {call}")


def test_a_mistake_in_a_helper_file_is_reported_there(write, tmp_path):
    helper = tmp_path / "prices.py"
    helper.write_text("import bitbalance as bb\n@bb.kernel\ndef first(rules):\n    return rules.cards[0].cots\n")
    game = write("state.round = prices.first(rules)", ("import random", "import prices"))
    assert_reported(refusal(game), helper, "cots", "Did you mean 'cost'?")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("    state.me.coins.gain(1)", "    state.me.coins.gian(1)", "Did you mean 'gain'?"),
        ("    return player.points", "    return player.coins", "score must return a number, but returns a Track"),
        ("    return player.points", "    total = player.points", "score must return a number, but can end here"),
        ("    points: int\n", "    points: itn\n", "NameError"),
    ],
)
def test_a_mistake_in_what_the_kit_calls(write, old, new, cause):
    game = write("pass", (old, new))
    assert_reported(refusal(game), game, new.rstrip(), cause)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return move[0]", "the name 'move' is not defined. Did you mean 'moves'?"),
        ("best = moves[0]", "choose must return a number, but can end here without one"),
        ("return moves", "choose must return a number, but returns an array"),
    ],
)
def test_a_mistake_in_a_script(tmp_path, body, cause):
    script = tmp_path / "bot.py"
    script.write_text(
        f"import bitbalance as bb\n@bb.kernel\ndef choose(state, rules, moves, params, stream):\n    {body}\n"
    )
    assert_reported(refusal(ROOT / "examples" / "pig.py", strategy=str(script)), script, body, cause)


def test_a_syntax_error_in_a_helper_file_is_reported_there(write, tmp_path):
    (helper := tmp_path / "prices.py").write_text("FIRST = 1\nif FIRST = 2: pass\n")
    assert_reported(refusal(write("pass", ("import random", "import prices"))), helper, "pass", "SyntaxError")


def test_a_return_that_is_missing_on_one_path(write):
    game = write("pass", ("    return player.points", "    if player.points > 3:\n        return player.points"))
    message = refusal(game)
    assert f"{game}, line " in message and "score must return a number" in message


@pytest.mark.parametrize(
    "line",
    [
        "players[seat].score = players[seat].score << 1",
        "players[seat].score = state.banked[players[seat].score]",
        "state.banked[players[seat].score] = 0",
    ],
)
def test_a_score_that_is_used_as_a_whole_number(tmp_path, line):
    scoring = "        players[seat].score = state.banked[seat]\n"
    game = tmp_path / "pig.py"
    game.write_text((ROOT / "examples" / "pig.py").read_text().replace(scoring, f"{scoring}        {line}\n"))
    assert_reported(refusal(game), game, line, "write `int(players[seat].score)`")
