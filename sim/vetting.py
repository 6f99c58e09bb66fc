"""A user's game, checked as it loads and guarded as it plays: the loop trusts a game's numbers as array positions."""

import dis
import functools
import inspect
import itertools
from dataclasses import replace
from types import CodeType
from typing import Any

from sim.interface.game import MAX_CARDS, MAX_PLAYERS, NO_CARD, Game, GameRow, GameRules, GameState, PlayerRow
from sim.language.kernels import kernel
from sim.language.records import Array, dtype_of
from sim.language.sizes import check_size
from sim.support.errors import InputError, PlayError

_RECORDS = {"state": GameState, "rules": GameRules, "game_row": GameRow, "player_row": PlayerRow}
_KERNELS = {
    "setup": ("state", "rules", "characters"),
    "legal": ("state", "rules", "moves"),
    "apply": ("state", "rules", "move"),
    "finish": ("state", "rules", "game_row", "player_rows"),
    "redeal": ("state", "rules", "seat", "stream"),
    "forgo_redeal": ("state",),
    "standing": ("state", "rules", "seat"),
    "move_kind": ("state", "rules", "move"),
    "move_card": ("state", "rules", "move"),
    "move_spends": ("state", "rules", "move", "spent"),
    "team_of": ("state", "rules", "seat"),
}
_NUMBERS = ("legal", "standing", "move_kind", "move_card", "team_of")


@functools.cache
def vetted(game: Game, file: str) -> Game:
    try:
        _check_members(game)
    except (TypeError, NameError) as error:
        raise InputError(f"{file}: {error}.") from error
    return _guarded(game)


def _check_members(game: Game) -> None:
    counts = game.players if isinstance(game.players, range | list | tuple) else ()
    if game.default_players not in counts or not all(count in range(1, MAX_PLAYERS + 1) for count in counts):
        raise TypeError(f"players must be a range within 1 to {MAX_PLAYERS} that includes default_players")
    for name in ("max_moves", "max_decisions"):
        if not isinstance(value := getattr(game, name), int) or value < 1:
            raise TypeError(f"{name} must be a whole number of at least 1")
    for name, base in _RECORDS.items():
        if not isinstance(record := getattr(game, name), type) or not issubclass(record, base):
            raise TypeError(f"{name} must be a subclass of {base.__name__}")
        dtype_of(record)
    check_size(game.state)
    for name, arguments in _KERNELS.items():
        if not _is_kernel_of(getattr(game, name), arguments):
            raise TypeError(f"{name} must be a function of ({', '.join(arguments)}), marked @kernel")
    _check_teams(game)
    for name in _NUMBERS:
        _check_returns(name, getattr(game, name).__code__)


def _check_returns(name: str, code: CodeType) -> None:
    if code.co_flags & inspect.CO_GENERATOR:
        return  # the compiler names the line of its `yield`
    for before, step in itertools.pairwise(dis.get_instructions(code)):
        value = step if step.opname == "RETURN_CONST" else before
        if step.opname.startswith("RETURN_") and (value.argrepr != "None" or (value is before and step.is_jump_target)):
            return
    raise InputError(f"{code.co_filename}, line {code.co_firstlineno}: {name} never returns a number, as it must.")


def _check_teams(game: Game) -> None:
    if bool(game.teams) != (game.team_of is not Game.team_of):
        raise TypeError("teams and team_of go together: give both or neither")
    names = game.team_names
    if game.teams and game.cooperative:
        raise TypeError("a cooperative game has no teams")
    is_named = not isinstance(game.teams, str) and all(isinstance(name, str) and name.isprintable() for name in names)
    if game.teams and not (is_named and 2 <= len(set(names)) == len(names) <= MAX_PLAYERS):
        raise TypeError(f"teams must be 2 to {MAX_PLAYERS} different names, or their number")


def _is_kernel_of(function: Any, arguments: tuple[str, ...]) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    return hasattr(function, "is_kernel")


@kernel
def _check_active(state: Any, rules: Any) -> None:
    if not 0 <= state.active < rules.players and not state.over:
        raise PlayError("state.active must be a seat, from 0 to one less than rules.players")


def _guarded(game: Game) -> Game:
    setup, legal, apply, redeal = game.setup, game.legal, game.apply, game.redeal
    move_kind, move_card, max_moves, kinds = game.move_kind, game.move_card, game.max_moves, len(game.kinds)
    apply_and_list: Any = game.apply_and_list
    team_of, sides = game.team_of, len(game.team_names) or MAX_PLAYERS

    @kernel
    def guarded_setup(state: Any, rules: Any, characters: Array) -> None:
        setup(state, rules, characters)
        _check_active(state, rules)

    @kernel
    def guarded_apply(state: Any, rules: Any, move: int) -> None:
        apply(state, rules, move)
        _check_active(state, rules)

    @kernel
    def guarded_apply_and_list(state: Any, rules: Any, move: int, moves: Array) -> int:
        count = apply_and_list(state, rules, move, moves)
        _check_active(state, rules)
        return count

    @kernel
    def guarded_legal(state: Any, rules: Any, moves: Array) -> int:
        count = legal(state, rules, moves)
        if not 1 <= count <= max_moves:
            raise PlayError("until the game is over, legal must return a count of moves from 1 to max_moves")
        return count

    @kernel
    def guarded_kind(state: Any, rules: Any, move: int) -> int:
        kind = move_kind(state, rules, move)
        if not 0 <= kind < kinds:
            raise PlayError("move_kind gave an undeclared kind; it must return a position in kinds")
        return kind

    @kernel
    def guarded_card(state: Any, rules: Any, move: int) -> int:
        card = move_card(state, rules, move)
        if not NO_CARD <= card < MAX_CARDS:
            raise PlayError("move_card gave an undeclared card; it must return a position in cards, or -1")
        return card

    @kernel
    def guarded_redeal(state: Any, rules: Any, seat: int, stream: Any) -> None:
        redeal(state, rules, seat, stream)
        _check_active(state, rules)

    @kernel
    def guarded_team(state: Any, rules: Any, seat: int) -> int:
        team = team_of(state, rules, seat)
        if not 0 <= team < sides:
            raise PlayError("team_of gave an undeclared team; it must return a position in teams")
        return team

    vars(guarded_redeal)["unguarded"] = redeal
    return replace(
        game,
        team_of=guarded_team,
        setup=guarded_setup,
        apply=guarded_apply,
        apply_and_list=apply_and_list and guarded_apply_and_list,
        legal=guarded_legal,
        move_kind=guarded_kind,
        move_card=guarded_card,
        redeal=redeal if redeal is Game.redeal else guarded_redeal,
    )
