"""From a logged play to what can be counted. What the log does not say stays unknown."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from experiments.playlogs.plays import Person, Play
from sim.interface.game import Game
from sim.sheets.grid import narrow
from sim.support.counting import counted
from sim.support.errors import fold

_DUMMIES = re.compile(r"(the )?(dummy|automa|bot|ai|npc|game|board)( player)?( ?[0-9])?")


@dataclass(frozen=True)
class Outcome:
    """Each list has an entry for each player."""

    wins: list[float]
    seats: list[int | None]
    characters: list[str | None]
    teams: list[str | None]
    scores: list[float | None]
    names: list[str]
    minutes: float | None

    @property
    def count(self) -> int:
        return len(self.wins)


class LeftOut(Exception):
    """With the reason."""


def outcome_of(play: Play, game: Game, casts: Mapping[int, Sequence[str]]) -> Outcome:
    """`casts` has the characters at each player count that is compared."""
    people = [p for p in play.people if not (p.is_dummy or _is_dummy_name(p.name, game))]
    is_together = game.is_cooperative(len(people)) and len(people) in casts
    faults = {
        play.left_out: play.left_out,
        "no players": not people,
        "played against a dummy": len(people) < len(play.people) and not is_together,
        counted(len(people), "player"): len(people) not in casts,
        "played in teams": play.in_teams and not (game.teams or is_together),
    }
    if reason := next((reason for reason, holds in faults.items() if holds), ""):
        raise LeftOut(reason)
    teams = _all_or_none(game.team_names, people)
    if is_together:
        if all(person.won is None for person in people):
            raise LeftOut("no result")
        wins = [float(any(person.won for person in people))] * len(people)
    else:
        won = _winners(play, people, game)
        sides = {team for team, has_won in zip(teams, won, strict=True) if has_won}
        wins = [has_won / (len(sides) if game.teams else sum(won)) for has_won in won]
    characters = _all_or_none(casts[len(people)], people)
    scores, names = [person.score for person in people], [person.name for person in people]
    return Outcome(wins, _seats(people), characters, teams, scores, names, play.minutes)


def _is_dummy_name(name: str, game: Game) -> bool:
    return bool(_DUMMIES.fullmatch(fold(name))) or fold(name) == fold(game.title)


def _winners(play: Play, people: Sequence[Person], game: Game) -> list[bool]:
    """A marked winner goes before a rank. Scores decide only where the log has no place for either."""
    ranks, scores = [person.rank for person in people], [person.score for person in people]
    if any(person.won for person in people):
        return [bool(person.won) for person in people]
    if 1 in ranks:
        return [rank == 1 for rank in ranks]
    if play.is_tie and len(people) == 2:
        return [True, True]
    known = [game.score_sign * score for score in scores if score is not None]
    if len(known) == len(people) and (play.is_tie or all(person.won is None for person in people)):
        if not play.is_tie:
            play.remarks.append("no winner is named, so the best score won")
        if not play.is_tie or known.count(max(known)) > 1:
            return [score == max(known) for score in known]
    raise LeftOut("a tie that does not say between whom" if play.is_tie else "no winner")


def _among(known: Mapping[str, str], person: Person) -> str | None:
    for text in map(narrow, (person.role, person.colour, person.team)):
        parts = [text] if fold(text) in known else re.split(r"[/,;]|\.$", text)
        if len(found := {known[fold(part)] for part in parts if fold(part) in known}) == 1:
            return found.pop()
    return None


def _all_or_none(names: Sequence[str], people: Sequence[Person]) -> list[str | None]:
    """A log that names only the winner's character would make every character win."""
    known = {fold(narrow(name)): name for name in names}
    found = [_among(known, person) for person in people]
    return found if all(found) else [None] * len(found)


def _seats(people: Sequence[Person]) -> list[int | None]:
    """All of them, or else only who began. The last one follows from the others."""
    count, seats = len(people), [person.seat for person in people]
    if set(seats) == set(range(count)):
        seats = [(seat or 0) + 1 for seat in seats]
    if any(person.starts and seat not in (None, 0, 1) for person, seat in zip(people, seats, strict=True)):
        return [None] * count
    seats = [1 if person.starts else seat or None for person, seat in zip(people, seats, strict=True)]
    known = [seat for seat in seats if seat]
    if len(set(known)) < len(known) or max(known, default=0) > count:
        return [None] * count
    if len(known) == count - 1:
        seats[seats.index(None)] = (set(range(1, count + 1)) - set(known)).pop()
    return seats if all(seats) else [seat if seat == 1 else None for seat in seats]
