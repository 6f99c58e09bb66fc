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
    parts = re.findall(r"^Seat \d's (?:WP|coins): (.*)", text, re.MULTILINE)
    assert [total(line) for line in parts] == [int(score) for score in re.findall(r"\) scores (\d+)", text)] != []


def test_age_of_bitcoin_tells_what_each_card_scores():
    text = "\n".join(tell(match_of("age-of-bitcoin", ["investor"] * 2), 1))
    seats = re.findall(r"character (\d+), investments (\d+).*\n((?:  .*\n)+?)  Majorities", text)
    assert len(seats) == 2 and any(int(investments) for _, investments, _ in seats)
    for character, investments, cards in seats:
        assert sum(total(line.rpartition(":")[2]) for line in cards.splitlines()) == int(character) + int(investments)
