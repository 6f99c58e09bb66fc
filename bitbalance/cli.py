"""The commands. Each calls the Python function of its name; nothing slow is imported until one runs."""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from sim import __version__
from sim.support.errors import InputError, PlayError, fault_in_users_file, printable

Decorator = Callable[[Any], Any]
option = click.option


class _Count(click.ParamType):
    name = "N"

    def convert(self, value: Any, param: Any, ctx: Any) -> int:
        try:
            if (number := float(value)).is_integer():
                return int(number)
        except ValueError:
            pass
        self.fail(f"{value!r} is not a whole number, such as 100000, 100_000 or 1e5.")


GAME = click.argument("game")
JSON = option("--json", "as_json", is_flag=True, help="Print one JSON object instead of tables.")
RULES = [
    option("--rules", metavar="PATH", multiple=True, help="A folder, workbook or .toml of changes. Repeat to stack."),
    option("--set", metavar="KEY=VALUE", multiple=True, help="Change a setting, or a cell table.row.column."),
]
TABLE = [
    option("--players", metavar="N", help="A number, a list such as 2,3,4, or all."),
    option("--seed", type=int, metavar="S", help="The same seed gives the same games.  [default: 0]"),
    option(
        "--strategy",
        metavar="SPEC",
        multiple=True,
        help="name, name:param=value,..., a .toml or a .py. One for all, or one for each player.",
    ),
    option("--character", metavar="NAME", multiple=True, help="Put this character in every game. Repeat for more."),
    option("--forbid", metavar="NAME", multiple=True, help="Deny the first player a kind of move or a card."),
    option("--fixed-seats", is_flag=True, help="Seat strategies and characters in the order given."),
]
MACHINES = [
    option("--threads", type=int, metavar="N", help="How many cores to use.  [default: all]"),
    option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster at tcp://HOST:PORT."),
]
GENERATIONS = option("--generations", type=int, metavar="N", help="Generations of the optimiser.")
SEARCH_GAMES = option("--search-games", type=_Count(), help="Games for each table that holds search.")


def games_option(meaning: str) -> Decorator:
    return option("--games", type=_Count(), help=meaning)


def playing(games_meaning: str, *own: Decorator) -> list[Decorator]:
    return [
        GAME,
        *own,
        games_option(games_meaning),
        *TABLE,
        *RULES,
        option("--precision", type=float, metavar="POINTS", help="Play until rates are known this well; --games caps."),
        option("--tolerance", metavar="PERCENT", help="The fair band, as a share of the fair rate.  [default: 8]"),
        *MACHINES,
        option("--out", metavar="DIR", help="A new folder for the results.  [default: one under runs/]"),
        option("--resume", is_flag=True, help="Go on with the work in --out."),
        JSON,
    ]


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="bitbalance")
def main() -> None:
    """Is this game fair, what is wrong, and what should change? GAME is a built-in game or a .py file.

    \b
    Example:
      bitbalance report empire
    """
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")


def command(name: str, about: str, example: str, decorators: list[Decorator]) -> None:
    def callback(as_json: bool = False, **arguments: Any) -> None:
        given = {
            key: value for key, value in arguments.items() if value is not None and value is not False and value != ()
        }
        try:
            _call(name, given, as_json)
        except (InputError, PlayError) as error:
            _fail(error, 2, as_json)
        except BrokenPipeError:
            raise
        except OSError as error:
            _fail(error, 1, as_json)
        except Exception as error:
            if not (fault := fault_in_users_file(error)):
                raise
            _fail(PlayError(fault), 2, as_json)
        except KeyboardInterrupt:
            # Threads in compiled code cannot be interrupted, and hold nothing that is not played again.
            sys.stderr.flush()
            os._exit(130)

    for decorator in reversed(decorators):
        callback = decorator(callback)
    main.command(
        name, help=about, short_help=about.partition(". ")[0].rstrip(".") + ".", epilog=f"\b\nExample:\n  {example}"
    )(callback)


def _fail(error: Exception, code: int, as_json: bool) -> None:
    click.echo(f"Error: {printable(error)}", err=True)
    if as_json and hasattr(error, "problems"):
        click.echo(json.dumps({"problems": error.problems}, indent=1))
    sys.exit(code)


def _call(name: str, given: dict[str, Any], as_json: bool) -> None:
    # Our own threads fill the cores; idle BLAS threads only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from bitbalance import api, running

    token = running.default_parent.set(Path("runs"))
    try:
        result = getattr(api, name)(**given)
    finally:
        running.default_parent.reset(token)
    if isinstance(result, Path):
        click.echo(f"Wrote {printable(result)}. Edit it, then pass it to any command with --rules.", err=True)
    elif not isinstance(result, api.Results):
        click.echo(json.dumps(vars(result), indent=1) if as_json else printable(result))
    elif as_json:
        click.echo(json.dumps(result.summary, indent=1, allow_nan=False))
    else:
        from reports.terminal import show

        show(result._study)
    if isinstance(result, api.Results) and result.folder:
        out = Path(given.get("out", result.folder))
        files = [out / file for file in ("report.html", "index.html", "patch.toml", "strategy.toml")]
        written = [str(path) for path in (out, *files) if path.is_file()]
        click.echo(printable(f"Saved {', '.join(written)}" if written else f"Saved in {out}"), err=True)


command("games", "List the built-in games.", "bitbalance games", [JSON])
command(
    "describe",
    "Show a game's settings, tables and strategies.",
    "bitbalance describe hackers",
    [GAME, TABLE[0], *RULES, JSON],
)
command(
    "run",
    "Play games and give win rates with verdicts.",
    "bitbalance run hackers --games 1000000 --strategy counter",
    playing("How many games.  [default: 100000, fewer with search]"),
)
command(
    "replay",
    "Tell a stored game move by move. Games are numbered from 0.",
    "bitbalance replay runs/hackers-run-1 7",
    [click.argument("folder", metavar="DIR"), click.argument("number", metavar="GAME_NUMBER", type=int), JSON],
)
command(
    "export",
    "Write the rules as a workbook or a folder to edit. PATH is an .xlsx file, or else a folder.",
    "bitbalance export age-of-bitcoin cards.xlsx",
    [GAME, click.argument("path"), *RULES],
)
command(
    "check",
    "List every problem in your rules, strategy or game.",
    "bitbalance check age-of-bitcoin --rules cards.xlsx",
    [GAME, games_option("Games to play under the contract checks.  [default: 3]"), *TABLE, *RULES, JSON],
)
command(
    "compare",
    "Show what a change does, on the same game numbers.",
    "bitbalance compare empire --variant characters.Robert.storage=3",
    playing(
        "Games for each side.  [default: 100000]",
        option(
            "--variant", metavar="CHANGES", multiple=True, help="KEY=VALUE,KEY=VALUE or a rule file. Repeat for more."
        ),
    ),
)
command(
    "sweep",
    "Play a range of values and find the fair ones.",
    "bitbalance sweep empire --vary characters.Carl.storage=1..5",
    playing(
        "Games for each point.",
        option(
            "--vary",
            metavar="KEY=VALUES",
            multiple=True,
            help="A setting, a cell, players or strategy.PARAM, over 1,2,5 or 1..10 or 0..100:25.",
        ),
    ),
)
command(
    "batch",
    "Play a file of experiments, skipping what is done. A game's name plays its shipped example.",
    "bitbalance batch empire --dry-run",
    [
        click.argument("file"),
        option("--dry-run", is_flag=True, help="Check the file and list what would be played."),
        games_option("Replace every experiment's games, for a quick trial."),
        *MACHINES,
        option("--out", metavar="DIR", help="The batch's folder.  [default: runs/ and the file's name]"),
        option("--resume", is_flag=True, expose_value=False, help="A batch always resumes."),
        JSON,
    ],
)
command(
    "ladder",
    "Rate every strategy against every other, and search. Each --strategy joins the game's own.",
    "bitbalance ladder empire",
    playing(
        "Games for each pairing.",
        option("--budgets", type=int, metavar="N", help="Budgets of search, doubling up to its default.  [default: 3]"),
        SEARCH_GAMES,
    ),
)
command(
    "tune",
    "Optimise a strategy's parameters and write strategy.toml.",
    "bitbalance tune age-of-bitcoin --strategy miner",
    playing(
        "Games for each candidate.",
        option("--against", metavar="SPEC", help="The field.  [default: the game's default strategy]"),
        option("--per-character", is_flag=True, help="Also tune for each character."),
        option("--from-scratch", is_flag=True, help="Leave out the shipped tuning, in the start and the field."),
        option("--rounds", type=int, metavar="N", help="Tune N times, against earlier answers and other scripts too."),
        GENERATIONS,
    ),
)
command(
    "exploit",
    "Hunt for the best answer to the table and write strategy.toml.",
    "bitbalance exploit age-of-bitcoin",
    playing("Games for each candidate.", GENERATIONS),
)
command(
    "report",
    "Write the full report on a game, or draw stored results. GAME may be a results folder, --out an .html file.",
    "bitbalance report empire --effort quick",
    playing(
        "Games for each player count, and the most for any other part.",
        option("--effort", metavar="quick|standard|deep", help="How much to play.  [default: standard]"),
    ),
)
command(
    "impact",
    "Measure what each card and trait is worth.",
    "bitbalance impact mining-war",
    playing("Games to spend in all."),
)
command(
    "sensitivity",
    "Test the verdicts against rulings, stand-ins and other players.",
    "bitbalance sensitivity hackers",
    playing("Games for each scenario.", SEARCH_GAMES),
)
command(
    "balance",
    "Find the smallest patch that makes the game fair, and write patch.toml.",
    "bitbalance balance empire --adjust 'characters.*.storage=2..5'",
    playing(
        "Games for the first look at each candidate.",
        option("--target", metavar="characters|seats|strategies", help="What to make fair.  [default: characters]"),
        option("--adjust", metavar="KEY=RANGE", multiple=True, help="What may move: LOW..HIGH or +-N. * matches any."),
        option("--max-changes", type=int, metavar="N", help="The longest patch.  [default: 16]"),
    ),
)
