"""A reader of a replay can add up each score."""

import re

import pytest

from sim.play.telling import tell
from tests.support import match_of


def total(parts):
    """Of the numbers that stand outside brackets."""
    return sum(map(int, re.findall(r"[-+]?\d+", re.sub(r"\(.*?\)", "", parts))))


@pytest.mark.parametrize("game", ["age-of-bitcoin", "skymines"])
def test_the_parts_add_up_to_the_score(game):
    text = "\n".join(tell(match_of(game, ["balanced"] * 2), 1))
    parts = re.findall(r"^Seat \d's points: (.*)", text, re.MULTILINE)
    assert [total(line) for line in parts] == [int(score) for score in re.findall(r"\) scores (\d+)", text)] != []


def test_age_of_bitcoin_tells_what_each_card_scores():
    text = "\n".join(tell(match_of("age-of-bitcoin", ["investor"] * 2), 1))
    seats = re.findall(r"^    \[Seat \d\] (.*)", text, re.MULTILINE)[-2:]
    parts = re.findall(r"^Seat \d's points: (.*)", text, re.MULTILINE)
    assert "investment" in "".join(parts)
    for cards, points in zip(seats, parts, strict=True):
        scored = re.findall(r"(?:character|investment) (-?\d+)", points)
        assert sum(map(int, re.findall(r"(-?\d+) WP", cards))) == sum(map(int, scored))
