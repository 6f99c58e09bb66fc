"""One function for each command. Options are the commands' flags, with underscores for dashes."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from bitbalance import running
from bitbalance.progress import show_messages
from bitbalance.results import Results
from experiments.planning.options import Changes, Options, tolerance_fraction, whole_number
from experiments.storage.folder import MANIFEST
from experiments.storage.study import Study
from experiments.studies.catalog import make_experiment, named_options
from sim.catalog import find_game, game_names, is_file
from sim.support.errors import InputError, PlayError, fold
from sim.support.files import check_unused

if TYPE_CHECKING:
    from experiments.replay import Replay

__all__ = [
    "InputError", "PlayError", "Results", "balance", "batch", "check", "compare", "describe", "exploit", "export",
    "games", "impact", "ladder", "load", "replay", "report", "run", "sensitivity", "sweep", "tune",
]  # fmt: skip

Location = str | os.PathLike[str]
show_messages()


class Shared(TypedDict, total=False):
    """The options of everything that plays."""

    games: int | None
    players: int | str | Sequence[int] | None
    seed: int
    strategy: str | Sequence[str]
    character: str | Sequence[str]
    fixed_seats: bool
    rules: Location | Mapping[str, Any] | Sequence[Location | Mapping[str, Any]]
    set: Changes
    forbid: str | Sequence[str]
    precision: float | None
    tolerance: float | str
    threads: int | None
    scheduler: str | None
    out: Location | None
    resume: bool


def _play(kind: str, game: Location, options: Mapping[str, Any], **own: Any) -> Results:
    given = {name: value for name, value in own.items() if value is not None}
    return running.execute(make_experiment(kind, {"game": game, **given, **options}))


def _options(game: Location, options: Mapping[str, Any]) -> Options:
    return Options(**named_options("run", {"game": game, **options}))


def games() -> Results:
    """The built-in games."""
    rows = [
        {
            "name": game.name,
            "title": game.title,
            "players": f"{game.players[0]}-{game.players[-1]}",
            "about": game.about,
        }
        for game in map(find_game, game_names())
    ]
    return Results(Study("games", tables={"games": rows}))


def describe(game: Location, **options: Unpack[Shared]) -> Results:
    """A game's settings, tables, vocabulary and strategies."""
    from experiments import checking

    return Results(checking.describe(_options(game, options)))


def export(game: Location, path: Location, **options: Unpack[Shared]) -> Path:
    """Write the rule set as an `.xlsx` workbook or a folder, to edit and pass back as `rules`."""
    from sim.rulefiles.export import export_rules

    chosen = _options(game, options)
    export_rules(chosen.definition, chosen.ruleset, Path(path))
    return Path(path)


def check(game: Location, **options: Unpack[Shared]) -> Results:
    """Check rules and strategies, and play a few games under the contract. Raises InputError with every problem."""
    from experiments import checking

    return Results(checking.check(_options(game, options)))


def run(game: Location, **options: Unpack[Shared]) -> Results:
    """Play and store games: `run("my_game.py", games=1_000_000).by_seat`."""
    return _play("run", game, options)


def load(folder: Location) -> Results:
    """Open the stored results of any command."""
    return Results(running.stored_study(Path(folder)), Path(folder))


def replay(folder: Location, number: int) -> "Replay":
    """A stored game told move by move, as `lines`. `matches` is false if the code has since changed the game."""
    from experiments.replay import replay_game

    return replay_game(Path(folder), whole_number("the game number", number, 0, 2**62))


def compare(game: Location, variant: Any = None, **options: Unpack[Shared]) -> Results:
    """A baseline against each variant: `"key=value,key=value"`, a mapping of changes, or a rule file."""
    return _play("compare", game, options, variant=variant)


def sweep(game: Location, vary: Changes | None = None, **options: Unpack[Shared]) -> Results:
    """The game over a grid of values: `vary={"goal": range(10, 101, 10)}`."""
    return _play("sweep", game, options, vary=vary)


def batch(
    file: Location,
    *,
    out: Location | None = None,
    dry_run: bool = False,
    games: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
) -> Results:
    """Play a TOML file's experiments, skipping those that are done and unchanged."""
    from bitbalance.batching import run_batch

    given = {"games": games, "threads": threads, "scheduler": scheduler}
    return run_batch(Path(file), out, dry_run, {name: v for name, v in given.items() if v is not None})


def ladder(
    game: Location, *, budgets: int | None = None, search_games: int | None = None, **options: Unpack[Shared]
) -> Results:
    """Every strategy against every other, and search at doubling budgets."""
    return _play("ladder", game, options, budgets=budgets, search_games=search_games)


def tune(
    game: Location,
    *,
    against: str | None = None,
    per_character: bool = False,
    from_scratch: bool = False,
    rounds: int | None = None,
    generations: int | None = None,
    **options: Unpack[Shared],
) -> Results:
    """Optimise a strategy's parameters against a field, and write `strategy.toml`."""
    own = {"against": against, "per_character": per_character, "from_scratch": from_scratch, "generations": generations}
    return _play("tune", game, options, rounds=rounds, **own)


def exploit(game: Location, *, generations: int | None = None, **options: Unpack[Shared]) -> Results:
    """Hunt for the best answer to the table, and write `strategy.toml`."""
    return _play("exploit", game, options, generations=generations)


def impact(game: Location, **options: Unpack[Shared]) -> Results:
    """What each card and trait is worth, by experiment."""
    return _play("impact", game, options)


def sensitivity(game: Location, *, search_games: int | None = None, **options: Unpack[Shared]) -> Results:
    """Whether the verdicts survive other rulings, stand-in numbers and players."""
    return _play("sensitivity", game, options, search_games=search_games)


def balance(
    game: Location,
    *,
    target: str | None = None,
    adjust: Changes | None = None,
    max_changes: int | None = None,
    **options: Unpack[Shared],
) -> Results:
    """Search for the smallest patch that makes the game fair, and write `patch.toml`."""
    return _play("balance", game, options, target=target, adjust=adjust, max_changes=max_changes)


def report(game: Location, *, effort: str | None = None, **options: Unpack[Shared]) -> Results:
    """The full report on a game, or the page of a stored folder. `out` may name one `.html` file."""
    name, out = os.fspath(game), options.get("out")
    page = Path(out) if out and Path(out).suffix.lower() == ".html" else None
    if page:
        check_unused(page)
        out = options["out"] = None
    is_game = is_file(name) or fold(name) in map(fold, game_names())
    if Path(name, MANIFEST).exists() or (not is_game and (Path(name).exists() or os.sep in name)):
        if unused := [key for key in options if key not in ("out", "tolerance")] + ["effort"] * bool(effort):
            raise InputError(f"A stored folder is drawn without playing, so it takes no {', '.join(unused)}.")
        tolerance = tolerance_fraction(options["tolerance"]) if "tolerance" in options else None
        if page:
            results = Results(running.stored_study(Path(name), detailed=True, tolerance=tolerance), Path(name))
        else:
            results = running.redraw(Path(name), Path(out) if out else None, tolerance)
    else:
        results = _play("report", game, options, effort=effort)
    if page:
        results.to_html(page)
    return results
