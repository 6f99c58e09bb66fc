"""How each kind of result is laid out."""

from collections.abc import Callable, Iterator

from experiments.storage.study import Study
from reports.blocks import Chart, Section
from reports.sections import changes, players, rules, runs

_LAYOUTS: dict[str, Callable[[Study], Iterator[Section]]] = {
    "run": runs.run,
    "report": runs.report,
    "compare": changes.compare,
    "sweep": changes.sweep,
    "impact": changes.impact,
    "sensitivity": changes.sensitivity,
    "balance": changes.balance,
    "ladder": players.ladder,
    "tune": players.tune,
    "exploit": players.exploit,
    "games": rules.games,
    "describe": rules.describe,
    "check": rules.check,
    "batch": rules.batch,
}


def sections_of(study: Study) -> list[Section]:
    return [section for section in _LAYOUTS[study.kind](study) if section.blocks]


def charts_of(study: Study) -> dict[str, Chart]:
    return {block.name: block for section in sections_of(study) for block in section.blocks if isinstance(block, Chart)}


def cautions(study: Study) -> list[str]:
    """What stands above any showing of a result."""
    return [*study.context.get("notice", ()), *study.context.get("caveats", ())]


def caption(study: Study) -> str:
    """A figure may travel without its page."""
    rests_on = " Rests on stand-in values or guessed rules." * bool(study.context["notice"])
    rests_on += " See the caveats in its report." * bool(study.context["caveats"])
    return f"{study.context['title']}, played by {', '.join(study.context['strategies'])}.{rests_on}"


def setup_line(study: Study) -> str:
    """Who played, and how much: the players are a result's largest error."""
    context = study.context
    if "strategies" not in context:
        return ""
    counts = ", ".join(map(str, context["player_counts"]))
    played = f"{context['games_played']:,} games"
    return f"{played}, {counts} players, played by {', '.join(context['strategies'])}; seed {context['seed']}."
