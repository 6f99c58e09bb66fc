"""A game as a log has it, whatever the file. Any field may be missing."""

import datetime
import re
from dataclasses import dataclass, field

from sim.sheets.grid import clean, narrow

MAX_BYTES = 50_000_000
UNFINISHED, IGNORED = "unfinished", "marked as not counting"
_NUMBER = r"[0-9]{1,9}(?:[.,][0-9]{1,2})?"
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_LONGEST_GAME_HOURS = 12


@dataclass
class Person:
    name: str = ""
    role: str = ""
    """It may name the character, as `colour` and `team` may."""
    colour: str = ""
    team: str = ""
    seat: int | None = None
    starts: bool = False
    won: bool | None = None
    """None where the log has no such field."""
    rank: int | None = None
    score: float | None = None
    is_dummy: bool = False


@dataclass
class Play:
    title: str | None
    """None where the file names no game."""
    people: list[Person]
    ids: tuple[str, ...] = ()
    """Two plays that share one are the same play."""
    minutes: float | None = None
    left_out: str = ""
    """Why the log itself rules it out."""
    in_teams: bool = False
    is_tie: bool = False
    """It says so, but not between whom."""
    place: str = ""
    remarks: list[str] = field(default_factory=list)


def score_of(raw: object) -> float | None:
    """A number or a sum such as `12+30-5`. Free text is no score."""
    text = narrow(clean(raw)).replace(" ", "")
    if re.fullmatch(r"[+-]?[0-9](?:[.,][0-9]+)?[eE][+-]?[0-9]{1,2}", text):
        raw = float(text.replace(",", "."))
    if isinstance(raw, float) and text:
        return raw if abs(raw) < 1e15 else None
    if not re.fullmatch(rf"[+-]?{_NUMBER}(?:[+-]{_NUMBER}){{0,99}}", text):
        return None
    return sum(float(term.replace(",", ".")) for term in re.findall(rf"[+-]?{_NUMBER}", text))


def place_of(raw: object) -> int | None:
    """`2`, `2nd`, `second` or `Seat 2`."""
    text = narrow(clean(raw)).casefold()
    if text in _ORDINALS:
        return _ORDINALS.index(text) + 1
    found = re.fullmatch(r"(?:seat|#)? ?([0-9]{1,2})(?:[.,]0*|st|nd|rd|th)?", text)
    return int(found[1]) if found else None


def minutes_of(raw: object, unit: float = 1) -> float | None:
    """`45`, `45 min`, `1.5 h`, `1h30` or `1:30`. 0 is unknown. `unit` is the minutes of a bare 1."""
    text = narrow(clean(raw)).casefold().replace(",", ".").lstrip("~ ")
    number = r"([0-9]{1,5}(?:\.[0-9]+)?)"
    if isinstance(raw, datetime.timedelta):
        text = "{}:{:02}".format(*divmod(round(raw.total_seconds() / 60), 60))
    if found := re.fullmatch(r"([0-9]{1,2}):([0-5][0-9])(?::([0-5][0-9]))?", text):
        # `45:00` is more likely minutes and seconds, but nothing says so.
        minutes = 60 * int(found[1]) + int(found[2]) + int(found[3] or 0) / 60
        return minutes if 0 < minutes <= 60 * _LONGEST_GAME_HOURS else None
    if re.fullmatch(number, text):
        return float(text) * unit or None
    found = re.fullmatch(rf"(?:{number} ?h(?:ours?|rs?)?\.? ?)?(?:{number} ?(?:m|mins?|minutes?)?\.?)?", text)
    return (60 * float(found[1] or 0) + float(found[2] or 0) or None) if found else None
