"""The rows that several studies share. Rates run from 0 to 1, and `low` and `high` are a 95% interval."""

from typing import NotRequired, TypedDict


class Bounds(TypedDict):
    """None where too few games give no interval."""

    low: float | None
    high: float | None


class Rate(TypedDict):
    n: int
    win_rate: float
    low: float
    high: float


class SuccessRow(Rate):
    players: int


class RateRow(Rate):
    name: str
    verdict: str
    fair: float
    players: int
    guessed: NotRequired[bool]
    """Whether a character's own rule is a guess."""


class GroupRateRow(RateRow):
    group: str


class Spread(TypedDict):
    """The least and the most over a panel's tables, and the table of each."""

    least: float
    most: float
    least_at: str
    most_at: str


class PanelRow(GroupRateRow, Spread):
    """`win_rate` is the mean over the tables."""


class TableRateRow(GroupRateRow):
    table: str


class VariantRateRow(GroupRateRow):
    variant: str


class MeanRow(Bounds):
    per: str
    name: str
    mean: float
    about: str
    players: int


class GapRow(TypedDict):
    """Who is furthest from fair, and how far, before and after a change."""

    players: int
    group: str
    worst_before: str
    gap_before: float
    worst_after: str
    gap_after: float
    worse: bool
