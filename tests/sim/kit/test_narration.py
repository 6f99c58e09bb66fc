from sim.play.telling import narration
from tests.sim.kit.table import start

PLAYER = "class Player(bb.Seat):\n    hand: bb.Hand[Card]\n    won: bb.Pile[Card]\n    tricks: int"


def told(folder, *statements):
    """Returns the replay's lines for a move that consists of these statements."""
    body = "".join(f"\n    {statement}" for statement in statements)
    play = start(folder, players=2, Player=PLAYER, moves=f"@bb.move()\ndef stop(state, rules):{body}")
    play.state.add(0, play.state.row, 7)
    play.state.add(1, play.state.me.hand)
    before, (move,) = play.state.clone(), play.legal()
    play.apply(move)
    return [line.strip() for line in narration(play, before, move)][1:]


def test_a_last_trick_is_told_before_the_new_deal(tmp_path):
    assert told(
        tmp_path,
        "state.put_all(state.row, state.seats[1].won)",
        "state.seats[1].tricks += 1",
        "bb.announce('New deal')",
        "state.put_all(state.seats[1].won, state.deck)",
        "state.seats[1].tricks = 0",
        "for _ in range(2):",
        "    for player in state.seats:",
        "        state.draw(state.deck, player.hand)",
    ) == [
        "Seat 2 takes A x7 from the row into their won; tricks 0 → 1.",
        "New deal",
        "Seat 2 moves 7 cards from their won to the deck; draws A x2; tricks 1 → 0.",
        "Seat 1 draws A x2.",
    ]


def test_a_card_that_replaces_a_like_one_is_told(tmp_path):
    lines = told(tmp_path, "state.put(0, state.row, state.deck)", "state.add(0, state.row)")
    assert lines == ["The deck gets A; the row gets A."]


def test_hands_that_are_passed_on_are_told_as_they_end_up(tmp_path):
    assert told(tmp_path, "state.pass_on(state.me.hand)") == [
        "Seat 1 now has nothing in their hand.",
        "Seat 2 now has B in their hand.",
    ]


def test_a_number_is_summed_up_until_it_turns_back_or_a_turn_begins(tmp_path):
    gain, draw = "state.me.tricks += 1", "state.draw(state.row, state.me.won)"
    assert told(tmp_path, gain, draw, gain, draw, "state.me.tricks = 1", "state.next_turn()", gain) == [
        "Seat 1 takes A x2 from the row into their won; tricks 0 → 2.",
        "Seat 1's tricks 2 → 1.",
        "Seat 2's tricks 0 → 1.",
    ]
