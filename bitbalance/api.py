"""The Python functions. Each study has one too, made from its options; see `commands`.

Imports wait inside the functions, because `bitbalance --help` reads this module.
"""

import importlib.util
import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from bitbalance.commands import all_commands, command
from bitbalance.interactive import rates as rates
from bitbalance.interactive import verdicts as verdicts
from bitbalance.interactive import view_rules as view_rules
from bitbalance.progress import show_messages
from bitbalance.progress import watching as watching
from experiments.catalog import planner_for
from experiments.planning.flags import Flag, Location, Words, games_flag
from sim.support.errors import InputError as InputError
from sim.support.errors import PlayError as PlayError
from sim.support.files import check_unused, user_path

if TYPE_CHECKING:
    from bitbalance.results import Results
    from bitbalance.zoo import GameEnv
    from experiments.interactive.live import GameInProgress
    from experiments.interactive.replay import Replay

show_messages()


def _play(kind: str, **options: Any) -> "Results":
    """Checks a study's options and plays it."""
    from bitbalance import running

    planner = planner_for(kind, **options)
    planner.check()
    return running.execute(planner)


@command()
def games() -> "Results":
    """List the built-in games.

    Example: bitbalance games
    """
    from bitbalance.results import Results
    from experiments.interactive import checking

    return Results(checking.games())


@command(says="Wrote {} and its tables. Edit them, then give that file to check, run or report.")
def new(
    name: Location,
    *,
    kind: Annotated[str | None, Flag("cards, with hidden hands, which is the default; dice; or board.", "KIND")] = None,
    example: Annotated[str | None, Flag("Copy an example game, such as hearts.", "EXAMPLE", spelling="--from")] = None,
) -> Path:
    """Start a game of your own. Writes NAME/NAME.py, a working game, with its tables, examples and a guide.

    Example: bitbalance new orchard
    """
    from bitbalance.new_game import copy_example, write_game

    if example is None:
        return write_game(user_path(name), "cards" if kind is None else kind)
    if kind is not None:
        raise InputError("Give a kind of game or an example to copy, but not both.")
    return copy_example(user_path(name), example)


@command("players", "rules", "set")
def describe(game: Location, **options: Any) -> "Results":
    """Show a game's settings, tables and strategies.

    Example: bitbalance describe hackers
    """
    from bitbalance.results import Results
    from experiments.interactive import checking
    from experiments.planning.options import Options
    from experiments.planning.planner import Planner

    return Results(checking.describe(Planner(Options(game, **options))))


@command("rules", "set", says="Wrote {}. Edit it, then pass it to any command with --rules.")
def export(game: Location, path: Location, **options: Any) -> Path:
    """Write the rules as a workbook or a folder to edit. PATH is an .xlsx file, or else a folder.

    To put a patch into your own workbook, give both: --rules mine.xlsx --rules patch.toml. PATH is then a copy of
    the workbook, art and all, with the changed cells marked.

    Example: bitbalance export age-of-bitcoin cards.xlsx
    """
    from experiments.planning.options import Options
    from experiments.planning.planner import Planner
    from sim.rulefiles.export import export_rules

    chosen = Planner(Options(game, **options))
    for remark in chosen.ruleset.remarks:
        logging.getLogger("bitbalance").warning("%s", remark)
    export_rules(chosen.definition, chosen.ruleset, user_path(path))
    return user_path(path)


@command("players", "seed", "strategy", "character", "forbid", "fixed_seats", "tied", "rules", "set")
def check(
    game: Location,
    *,
    games: Annotated[int | None, games_flag("Games to play under the contract checks.  [default: 3]")] = None,
    **options: Any,
) -> "Results":
    """List every problem in your rules, strategy or game.

    Example: bitbalance check age-of-bitcoin --rules cards.xlsx
    """
    from bitbalance.results import Results
    from bitbalance.running import is_command_line
    from experiments.execution.workers import cores
    from experiments.interactive import checking
    from experiments.planning.options import Options
    from experiments.planning.planner import Planner

    # A Python program may have set up what a second process would lack, so only a command starts one.
    side_by_side = is_command_line() and cores() > 1
    return Results(checking.check(Planner(Options(game, games=games, **options)), side_by_side=side_by_side))


def start(
    game: Location,
    players: int | None = None,
    *,
    seed: int = 0,
    rules: Any = (),
    set: Any = (),
    character: Words = (),
    position: dict[str, Any] | None = None,
) -> "GameInProgress":
    """Start a game to step move by move, with `active`, `moves`, `view(seat)`, `play(move)` and `advance(strategy)`."""
    from experiments.interactive.live import start_game

    return start_game(game, position, players=players, seed=seed, rules=rules, set=set, character=character)


def pettingzoo_env(game: Location, players: int | None = None, **options: Any) -> "GameEnv":
    """Return the game as a PettingZoo `AECEnv`. It takes the options of `start`."""
    if not importlib.util.find_spec("pettingzoo"):
        raise InputError("This needs PettingZoo: pip install 'bitbalance[pettingzoo]'")
    from bitbalance.zoo import GameEnv
    from sim.sizing import make_ample

    # An observation has a place for each card that fits, and its size must not change.
    make_ample(start(game, players, **options).plan.game)
    return GameEnv(start(game, players, **options))


@command("threads", says="The studio has stopped.")
def studio(
    game: Annotated[Location | None, Flag(is_argument=True)] = None,
    *,
    port: Annotated[
        int | None, Flag("The port, on this machine only.  [default: a free one]", within=(0, 65535))
    ] = None,
    rules: Annotated[Any, Flag("Your workbook, folder or .toml, to follow as you save it.", "PATH")] = (),
    no_browser: Annotated[bool, Flag("Only print the address.")] = False,
    games: Annotated[int | None, games_flag("The most games for any one figure, for a quick trial.")] = None,
    **options: Any,
) -> None:
    """Edit the rules, play against the bots and read reports, on a local page.

    Example: bitbalance studio empire
    """
    from bitbalance.studio.serving import serve
    from bitbalance.studio.work.budget import Budget

    serve(game, rules, port or 0, Budget(games, **options), opens_browser=not no_browser)


def load(folder: Location) -> "Results":
    """Open the stored results of any command."""
    from bitbalance import running
    from bitbalance.results import Results

    return Results(running.stored_study(user_path(folder)), user_path(folder))


@command()
def replay(
    folder: Annotated[Location, Flag(metavar="DIR")],
    number: Annotated[int, Flag(metavar="GAME_NUMBER", within=(0, 2**62))],
    *,
    game: Annotated[Location | None, Flag("The run's game file, if you have not played it before.", "FILE.py")] = None,
    strategy: Annotated[Words, Flag("The same for each of its strategy files, in order.", "FILE.py")] = (),
    numbered: Annotated[bool, Flag("Number the moves, as `run --start` counts them.")] = False,
) -> "Replay":
    """Tell a stored game move by move. Games are numbered from 0.

    Example: bitbalance replay runs/hackers-run-1 7
    """
    from experiments.interactive.replay import replay_game

    return replay_game(user_path(folder), number, game, strategy, numbered=numbered)


@command("threads", "scheduler")
def batch(
    file: Location,
    *,
    dry_run: Annotated[bool, Flag("Check the file and list what would be played.")] = False,
    games: Annotated[int | None, games_flag("Replace every experiment's games, for a quick trial.")] = None,
    out: Annotated[Location | None, Flag("The batch's folder.  [default: runs/ and the file's name]", "DIR")] = None,
    resume: Annotated[bool, Flag("A batch always resumes.")] = True,
    **options: Any,
) -> "Results":
    """Play a file of experiments, skipping what is done. A game's name plays its shipped example.

    Example: bitbalance batch empire --dry-run
    """
    from bitbalance.batching import run_batch

    if not resume:
        raise InputError("A batch always resumes. To start afresh, give it a new out.")
    if games:
        options["games"] = games
    return run_batch(user_path(file), out, dry_run, options)


@command(name="compare")
def _compare(game: Location, **options: Any) -> "Results":
    """Plays `compare`, or compares stored runs if `game` is one."""
    from bitbalance import stored_results

    if stored_results.has_manifest(game):
        return stored_results.compare_runs(game, options)
    return _play("compare", game=game, **options)


@command(name="report")
def _report(game: Location, **options: Any) -> "Results":
    """Plays `report`, or draws a stored folder if `game` is one. `out` may be a single `.html` file."""
    from bitbalance import stored_results

    page = None
    if options.get("out") and Path(options["out"]).suffix.lower() == ".html":
        page = user_path(options.pop("out"))
        check_unused(page)
    if stored_results.means_folder(game):
        results = stored_results.report_on(game, options, draws=page is None)
    else:
        results = _play("report", game=game, **options)
    if page:
        results.to_html(page)
    return results


COMMANDS = all_commands(_play)
__all__ = ["InputError", "PlayError", "load", "pettingzoo_env", "rates", "start", "verdicts", "view_rules", "watching"]
"""What is public beside the commands and `Results`."""
