"""The report's words and layout for seats, characters and teams."""

from collections.abc import Iterator

from experiments.report.chapters import Chapter
from experiments.report.chapters.fairness import UnfairRate, relative_gap
from experiments.report.issues import Topic
from experiments.statistics.verdicts import Verdict
from experiments.storage.study import Study
from reports import skill
from reports.advice import effects_words, to_strengthen, to_weaken
from reports.blocks import Section
from reports.chapters import IssueWords, issue_words
from reports.panel import range_words
from reports.studies import run
from reports.words import PLURALS, interval_words, percent, who
from sim.support.counting import counted
from sim.support.names import listing

ORDER = 10


def tell(chapter: Chapter) -> Study:
    """Returns no tables, since the rates are in those of `run`."""
    return Study("report")


@issue_words.register
def _unfair_rate(issue: UnfairRate) -> IssueWords:
    evidence = "" if issue.verdict == Verdict.DEPENDS else interval_words(issue.worst)
    return IssueWords(finding=_finding(issue), size=_size(issue), change=_advice(issue), evidence=evidence)


def _finding(issue: UnfairRate) -> str:
    """Returns who is too strong or too weak, at which player counts, and what that follows from."""
    name = who(issue.about, issue.name)
    counts = "1 player" if list(issue.counts) == [1] else f"{listing(issue.counts, 'or')} players"
    if issue.verdict != Verdict.DEPENDS:
        finding = f"{name} is too {issue.verdict} with {counts}."
    elif issue.is_strong_and_weak:
        finding = f"{name} is too strong for some kinds of player and too weak for others, with {counts}."
    else:
        direction = "strong" if relative_gap(issue.worst) > 0 else "weak"
        finding = f"{name} is too {direction} for some kinds of player, with {counts}."

    if issue.follows and _follows_from_a_pick(issue):
        finding += f" That follows from who can pick {_cause(issue)}."
    elif issue.follows and issue.about != Topic.CHARACTER:
        finding += f" That is the other side of the finding on {_cause(issue)}."
    elif issue.follows:
        finding += f" That follows from {_cause(issue)}."
    if issue.worst.get("guessed"):
        finding += " What it does is our guess, and is not confirmed against the published game."
    return finding


def _size(issue: UnfairRate) -> str:
    """Returns the worst rate beside the fair share, with the rates that put it in proportion."""
    row = issue.worst
    fair = percent(row["fair"])
    if issue.verdict == Verdict.DEPENDS:
        size = f"wins {range_words(row)} with {counted(row['players'], 'player')}, where {fair} is fair"
    else:
        size = f"wins {percent(row['win_rate'])} with {counted(row['players'], 'player')}, where {fair} is fair"
    if issue.is_from_picks and issue.about == Topic.CHARACTER:
        size = f"dealt at random, it {size}"
    if len(levels := skill.well_known(issue.by_skill)) > 1:
        size += f". By skill, it wins {skill.curve_words(levels)}"
    if opposite := issue.opposite:
        size += f". {who(Topic.SEAT, opposite['name'])} wins {percent(opposite['win_rate'])}"
    return size


def _advice(issue: UnfairRate) -> str:
    """Returns what the designer might do, for where no change has been tried."""
    if issue.follows:
        return f"See the finding on {_cause(issue)}."
    if issue.verdict == Verdict.DEPENDS:
        return "Playtest it before you change it: what helps one kind of player may harm another."
    name = who(issue.about, issue.name)
    if issue.is_reversed_elsewhere:
        return f"Make what {name} has depend on the number of players: one change would help here and harm elsewhere."
    is_strong = relative_gap(issue.worst) > 0
    if issue.about == Topic.CHARACTER:
        return (to_weaken if is_strong else to_strengthen)(name, issue.values)
    if own := effects_words(issue.values):
        return f"Give {name} {'less' if is_strong else 'more'} at the start. It now has {own}."
    helped = f"the other {PLURALS[issue.about]}" if is_strong else name
    return f"Add a rule that gives {helped} something extra."


def _follows_from_a_pick(issue: UnfairRate) -> bool:
    """Returns whether the issue is a seat's, and follows from a character that the seat can pick."""
    return issue.is_from_picks and issue.about == Topic.SEAT


def _cause(issue: UnfairRate) -> str:
    """Returns the name of what the issue follows from, as a reader knows it."""
    group = Topic.CHARACTER if _follows_from_a_pick(issue) else issue.about
    return who(group, issue.follows)


def sections(study: Study) -> Iterator[Section]:
    """Yields the sections of `run` on win rates, and then those on how the figures move with skill."""
    yield from run.rate_sections(study)
    yield from skill.sections(study)
