"""How results are told and laid out. A study has the file of its name here, which defines:

- `HEADING`, for its page;
- `tell(result)`: the typed result as a `Study`, which is findings in words and the tables that are stored;
- `sections(study)`: the layout of a `Study`, which may have been stored by an earlier release.

This is the file for the study `length` that `experiments/framework/definition.py` shows:

    from collections.abc import Iterator

    from experiments.storage.study import Study
    from experiments.studies.length.study import LengthResult
    from reports.blocks import Headings, Section, TableBlock, interval

    HEADING = "the length of a game"

    def tell(result: LengthResult) -> Study:
        row = {"mean": result.decisions.value, **result.decisions.bounds()}
        return Study("length", [f"A game takes {row['mean']:.1f} decisions on average."], tables={"length": [row]})

    def sections(study: Study) -> Iterator[Section]:
        columns: Headings = {"Players": "players", "Mean": "mean", "95% interval": interval(1, ".1f")}
        yield Section("Length", [TableBlock("Decisions in a game", study.tables["length"], columns)])
"""

import importlib
from collections.abc import Callable
from types import ModuleType

from experiments.catalog import KINDS
from experiments.framework.result import ByCount, Result
from experiments.storage.study import Study, merged
from reports import listings, panel
from reports.blocks import Chart, Section
from reports.players import player_name
from reports.words import limits_of, plain_names
from sim.support.counting import counted
from sim.support.errors import pick


def _module(kind: str) -> ModuleType:
    """Returns the module that tells this kind of result."""
    return importlib.import_module(f"reports.studies.{pick(kind, KINDS, 'kind of results')}")


def tell(kind: str, result: Result) -> Study:
    """Returns a typed result as it is stored, with what every study says of its limits and its panel."""
    if isinstance(result, ByCount):
        study = merged([tell(kind, part) for part in result.results.values()], list(result.results))
    else:
        study = _module(kind).tell(result)
    study.findings = [*limits_of(result, _naming(kind)), *study.findings]
    study.files = result.files | study.files
    study.context |= result.context
    if result.panel:
        panel.add_panel(study, result.panel)
    return study


def kind_in_words(kind: str) -> str:
    """Returns what a kind of result is about, such as `win rates`."""
    return str(_module(kind).HEADING)


def heading_of(study: Study) -> str:
    """Returns the heading of a result's page."""
    return f"{study.context['title']}: {kind_in_words(study.kind)}"


def sections_of(study: Study) -> list[Section]:
    """Returns the sections of a result that have something to show, ending with the one on its panel."""
    layout = listings.LAYOUTS.get(study.kind) or _module(study.kind).sections
    sections = list(layout(study))
    # A report has a chapter on its players.
    if "panel_tables" in study.facts and study.kind != "report":
        sections.append(panel.section(study))
    return [section for section in sections if section.blocks]


def charts_of(study: Study) -> dict[str, Chart]:
    """Returns a result's charts by name."""
    return {block.name: block for section in sections_of(study) for block in section.blocks if isinstance(block, Chart)}


def cautions(study: Study) -> list[str]:
    """Returns the notice of stand-in values and the caveats, which stand above any showing of a result."""
    return [*study.context.get("notice", ()), *study.context.get("caveats", ())]


def _naming(kind: str) -> Callable[[str], str]:
    """Returns how this kind of result names a player. A report is sent to readers who know no specs."""
    return player_name if kind == "report" else plain_names


def _players(study: Study) -> str:
    return ", ".join(map(_naming(study.kind), study.context["strategies"]))


def caption(study: Study) -> str:
    """Returns what every figure says of its game, players and cautions, since it may travel without its page."""
    text = f"{study.context['title']}, played by {_players(study)}."
    if study.context["notice"]:
        text += " Rests on stand-in values or guessed rules."
    if study.context["caveats"]:
        text += " See the caveats in its report."
    return text


def setup_line(study: Study) -> str:
    """Returns a line on how many games were played and by whom, since the players are a result's largest error."""
    context = study.context
    if "strategies" not in context:
        return ""
    counts = ", ".join(map(str, context["player_counts"]))
    players = "1 player" if counts == "1" else f"{counts} players"
    games = counted(context["games_played"], "game")
    return f"{games}, {players}, played by {_players(study)}; seed {context['seed']}."
