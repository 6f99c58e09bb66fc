"""Puts a kit game together."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from sim.interface.game import Game, GameRules
from sim.kit.abilities import Words
from sim.kit.course import course_of
from sim.kit.derived import board_views, hiding, narration, results, room, scenes, studies, witnessing
from sim.kit.layout import lay_out, setup_of
from sim.kit.moves import kind_from, move_kind
from sim.kit.parts.happenings import begins_turn
from sim.kit.parts.knowledge import MAX_SEATS
from sim.kit.parts.state import KitState
from sim.kit.rows import CHARACTERS, lists_in, settings_of, tables_in, tables_of
from sim.language.calls import kernels_reached
from sim.support.errors import fold, pick

_ARGUMENTS = {
    "setup": "state, rules",
    "legal": "state, rules, moves",
    "flow": "state, rules",
    "score": "state, rules, player",
    "tiebreak": "state, rules, player",
    "wins": "state, rules, player",
    "finish": "state, rules, game_row, player_rows",
    "redeal": "state, rules, seat, stream",
    "sealed": "state, rules",
    "effect": "state, rules, player, amount",
    "counter": "state, rules, player",
}


def kit_game(
    title: str,
    state: type[KitState],
    rules: type[GameRules],
    setup: Callable[[Any, Any], None] | None = None,
    legal: Callable[[Any, Any, Any], None] | None = None,
    score: Callable[[Any, Any, Any], float] | None = None,
    *,
    flow: Callable[[Any, Any], None] | None = None,
    players: range,
    tiebreak: Callable[[Any, Any, Any], float | tuple[float, ...]] | None = None,
    wins: Callable[[Any, Any, Any], bool] | None = None,
    max_moves: int = 200,
    max_depth: int = 16,
    piles: Mapping[str, str] | None = None,
    unshown: Sequence[str] = (),
    **members: Any,
) -> Game:
    """Returns the `Game` that `flow` plays, or else the one of `setup`, `legal` and the moves.

    Its moves, effects and counters are in the file that holds `flow` or `legal`, and its tables lie beside that file.
    `piles` gives the piles that card text moves cards between, by role, where their fields have unusual names.
    `unshown` names the fields that only the code needs, which scenes and replays leave out.
    `members` are any further members of `Game`. `finish`, `redeal`, `hidden`, `hidden_at_times`, `view`, `audit` and
    `problems` add to the derived ones; the others replace them.
    """
    finish, redeal = members.pop("finish", None), members.pop("redeal", None)
    given = {"setup": setup, "legal": legal, "flow": flow, "score": score, "tiebreak": tiebreak, "wins": wins}
    given |= {"finish": finish, "redeal": redeal}
    _check_kernels(given)
    _check_frame(rules, players, members)
    file = (flow or legal).__globals__  # type: ignore[union-attr]
    functions = list(dict.fromkeys(filter(inspect.isfunction, file.values())))
    for function in functions:
        _check_marks(function)

    layout = lay_out(state, rules, players, unshown)
    declared = [kind_from(function, layout) for function in functions if hasattr(function, "declared")]
    words = Words(layout, [f for f in functions if hasattr(f, "effect") or hasattr(f, "counter")], piles or {})
    course = course_of(layout, declared, words.use, setup, legal, flow, max_moves=max_moves, max_depth=max_depth)
    moves = course.moves
    hidden, hidden_at_times = hiding.hidden(layout, moves)
    hidden_at_times += course.secret_fields
    own_view = members.pop("view", lambda *_: None)
    kernels = tuple(filter(None, [*given.values(), *filter(_is_marked, functions), *course.rewritten]))
    has_partners = bool(members.get("teams") or members.get("cooperative"))
    own_secrets = (*members.get("hidden", ()), *members.get("hidden_at_times", ()))
    about, *how_to_play = (
        " ".join(part.split()) for part in inspect.cleandoc(file.get("__doc__") or title).split("\n\n")
    )
    derived: dict[str, Any] = {
        "name": fold(title).replace(" ", "-"),
        "about": about,
        "how_to_play": tuple(how_to_play),
        "default_players": min(4, players[-1]) if 4 >= players[0] else players[0],
        "settings": tuple(settings_of(rules)),
        "tables": tuple(tables_of(rules, partial(words.vocabulary_for, course.flow_of))),
        "data": Path(file["__file__"]).parent,
        "build_rules": partial(room.build_fitting_rules, layout),
        "room_for": partial(room.room_needed, layout),
        "problems": _both(partial(studies.problems, layout, moves, kernels), members.pop("problems", None)),
        "max_moves": moves.offers.length,
        "setup": setup_of(layout, course.setup),
        "legal": moves.offers.legal,
        "apply": course.apply,
        "apply_and_list": None if "apply" in members else course.apply_and_list,
        "finish": results.finish_of(score, tiebreak, wins, finish, members.get("lowest_wins", False), has_partners),
        "score_only": wins is None,
        "standing": results.standing_of(score),
        "kinds": tuple(kind.name for kind in moves.kinds),
        "moves": _MovesByName({kind.name: kind.function for kind in moves.kinds}),
        "stand_ins": words.stand_ins_for(course.flow_of),
        "move_kind": move_kind,
        "move_card": moves.move_card(),
        "move_spends": course.move_spends,
        "label": moves.label,
        "prompt": course.wording.prompt,
        "begins_turn": begins_turn,
        "move_spots": partial(board_views.move_spots, layout, moves),
        "narrate": partial(narration.narrate, layout, moves, course.apply),
        "witness": witnessing.Witness(layout, moves, own_secrets, course.wording.declines_in_secret),
        "scene": partial(scenes.scene, layout, moves),
        **({} if members.get("builds") else {"cast": studies.cast}),
        "cards": partial(studies.cards, layout, moves),
        "traits": partial(studies.traits, layout),
        "knobs": partial(studies.knobs, layout),
        "redeal": hiding.redeal_of(layout, course.redeal_frames, redeal, course.reseal),
        "forgo_redeal": hiding.forgo_redeal,
        "hidden": (*hidden, *members.pop("hidden", ())),
        "hidden_at_times": (*hidden_at_times, *members.pop("hidden_at_times", ())),
        "view": lambda state, rules, seat: (hiding.view(layout, state, seat), own_view(state, rules, seat)),
        "audit": _both(lambda state, _: hiding.audit(layout, state), members.pop("audit", None)),
    }
    return Game(title=title, players=players, state=state, rules=rules, **derived | members)


class _MovesByName(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        return self[pick(name, self, "kind of move")]


def _check_kernels(given: dict[str, Any]) -> None:
    if given["score"] is None:
        raise TypeError("kit_game needs score=, a kernel (state, rules, player)")
    if bool(given["flow"]) == bool(given["legal"]) or (given["legal"] and not given["setup"]):
        raise TypeError("give kit_game either flow=, or else setup and legal")
    for role, function in given.items():
        _check_kernel(role, function)
    never_ask = [function for role, function in given.items() if function and role not in ("flow", "setup")]
    for function in kernels_reached(never_ask):
        if hasattr(function, "is_flow") and not given["legal"]:
            raise TypeError(
                f"{function.__name__} is a flow, so only the course of play may call it, and not the scoring"
            )


def _is_marked(function: Any) -> bool:
    return any(hasattr(function, mark) for mark in ("declared", "effect", "counter"))


def _both(derived: Callable[..., Iterable[Any]], own: Callable[..., Iterable[Any]] | None) -> Any:
    def both(*arguments: Any) -> Iterator[Any]:
        yield from derived(*arguments)
        yield from own(*arguments) if own else ()

    return both


def _check_frame(rules: Any, players: Any, members: dict[str, Any]) -> None:
    if not (isinstance(rules, type) and issubclass(rules, GameRules)):
        raise TypeError("kit_game takes the title, then the classes of the state and of the rules")
    if not isinstance(players, range) or not players or not 1 <= players[0] <= players[-1] <= MAX_SEATS:
        raise TypeError(f"players must be a range within 1 to {MAX_SEATS}, such as range(2, 5) for 2 to 4")
    if len(lists_in(rules)) != bool(members.get("builds")) or (lists_in(rules) and CHARACTERS in tables_in(rules)):
        raise TypeError(
            "builds= goes with one field of the rules that is Lists[...], which takes the characters' place"
        )


def _check_marks(function: Any) -> None:
    if hasattr(function, "declared"):
        _check_kernel("sealed", function.declared.sealed)
    for mark in ("effect", "counter"):
        if hasattr(function, mark):
            _check_kernel(mark, function)


def _check_kernel(role: str, function: Any) -> None:
    wanted = _ARGUMENTS[role]
    if function is not None and not (
        hasattr(function, "is_kernel") and len(inspect.signature(function).parameters) == wanted.count(",") + 1
    ):
        name = getattr(function, "__name__", function)
        raise TypeError(f"{role} must be a function of ({wanted}), marked @kernel; found {name}")
