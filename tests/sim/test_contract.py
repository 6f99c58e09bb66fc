"""The one contract, over every game, player count, mode and strategy; and proof that it can fail."""

import itertools

import pytest

from sim.catalog import find_game, game_names
from sim.checks.contract import check_contract
from sim.rulefiles.defaults import default_rules
from sim.rules.columns import Choice, Flag
from sim.support.errors import InputError, PlayError
from strategies.catalog import strategies_of
from tests.support import HARVEST, PIG, edited_pig, match_of


def cases():
    for name in [*game_names(), PIG, HARVEST]:
        game, strategies = find_game(name), itertools.cycle(strategies_of(name))
        changes = [{}]
        for setting in game.settings:
            options = (True, False) if isinstance(setting.column, Flag) else getattr(setting.column, "choices", ())
            assert options or not isinstance(setting.column, Choice)
            changes += [{setting.name: option} for option in options if option != default_rules(game)[setting.name]]
        tables = [(count, {}) for count in game.players] + [(game.default_players, change) for change in changes]
        for count, change in tables:
            seats = list(itertools.islice(strategies, count))
            yield pytest.param(
                name, seats, change, id=f"{game.name}-{count}-{change}", marks=pytest.mark.xdist_group(game.name)
            )


@pytest.mark.parametrize(("game", "seats", "changes"), list(cases()))
def test_every_game_keeps_the_contract(game, seats, changes):
    try:
        match = match_of(game, seats, changes)
    except InputError as error:
        # A ruling may outlaw the stand-in components; it must then say so, and never be the default.
        assert changes and "allowed" in str(error).lower()
        return
    assert check_contract(match, games=1 if changes else 2, probe_every=12) == []
    many = match.play(0, 300, watch=True)
    assert many.players["win"].sum(axis=1) == pytest.approx(1)
    assert (many.games["decisions"] < match.game.max_decisions).all()
    assert (many.kind_uses.sum(axis=(1, 2)) == many.games["decisions"]).all()


HIDE_BUSTS = ("    narrate=narrate,", '    narrate=narrate,\n    hidden=("busts",),')


def redealing(line):
    kernel = f"@kernel\ndef redeal(state, rules, seat, stream):\n    {line}\n\n\nSTRATEGIES ="
    return [("STRATEGIES =", kernel), ("    setup=setup,", "    setup=setup,\n    redeal=redeal,")]


@pytest.mark.parametrize(
    ("edits", "breach"),
    [
        ([("return HOLD if", "return 7 if")], "illegal move 7"),
        ([("would_win or state.at_stake >= params.at", "state.die.counter % 2")], "peeks"),
        ([("    would_win =", "    state.busts += 1\n    would_win =")], "changed the state"),
        ([("    return 2", "    return 1 + state.die.counter % 2")], "legal moves depend on"),
        (
            [("    busts: int\n    die", '    busts: Annotated[int, "i1"]\n    die'), ("busts += 1", "busts += 99")],
            "hold",
        ),
        (
            [("state.over = state.banked", "_ = state.banked"), ("max_moves=2", "max_moves=2, max_decisions=50")],
            "not end",
        ),
        ([("    narrate=narrate,", '    audit=lambda s, r: ["a card is lost"] * int(s.busts > 0),')], "a card is lost"),
        ([HIDE_BUSTS], "No redeal changed the hidden field busts"),
        (redealing("state.at_stake = below(stream, 99)"), "changed public fields"),
        ([HIDE_BUSTS, *redealing("state.busts += 1 + below(stream, 9)")], "depends on what seat"),
        (
            [("    narrate=narrate,", "    view=lambda s, r, seat: s.busts,"), *redealing("state.busts = 99")],
            "changed what seat",
        ),
    ],
)
def test_the_contract_catches(tmp_path, edits, breach):
    (found,) = check_contract(match_of(edited_pig(tmp_path, *edits), ["hold"] * 2), 2, probe_every=2, compiled=False)
    assert breach in found


def test_a_failure_in_compiled_code_names_the_users_line(tmp_path):
    game = edited_pig(tmp_path, ("would_win = state.banked[state.active]", "would_win = state.banked[state.busts]"))
    with pytest.raises(PlayError, match=r"Game \d failed: .*pig.py, line \d+: IndexError"):
        match_of(game, ["hold"] * 2).play(0, 10)


def test_a_capped_game_is_split_and_counted(tmp_path):
    chunk = match_of(edited_pig(tmp_path, ("max_moves=2", "max_moves=2, max_decisions=5")), 3).play(0, 4)
    assert chunk.games["capped"].all() and (chunk.players["win"] == 1 / 3).all()
