"""The manual's glossary explains every verdict, and every word that the report's own glossary has."""

import re

import pytest

from experiments.statistics import verdicts
from experiments.statistics.drafts import PickVerdict, SeatCause
from experiments.studies.sensitivity.judging import Robustness
from reports.opening import Sureness
from tests.support import ROOT

KINDS_OF_VERDICT = [
    *(kind for name, kind in vars(verdicts).items() if name.endswith("Verdict")),
    PickVerdict,
    SeatCause,
    Robustness,
    Sureness,
]


@pytest.fixture(scope="module")
def explained():
    page = (ROOT / "docs" / "glossary.md").read_text("utf-8")
    entries = re.findall(r"^\| (.+?) \|", page, re.MULTILINE)
    return {word.strip("`").lower() for entry in entries for word in entry.split(", ")}


@pytest.mark.parametrize("kind", KINDS_OF_VERDICT, ids=lambda kind: kind.__name__)
def test_every_verdict_is_explained(kind, explained):
    assert {verdict.value for verdict in kind if verdict.value} - explained == set()


def test_every_word_of_the_reports_own_glossary_is_explained(explained):
    template = (ROOT / "reports" / "templates" / "glossary.html").read_text("utf-8")
    words = {word.lower() for entry in re.findall("<dt>(.+?)</dt>", template) for word in entry.split(", ")}
    assert "win rate" in words
    assert words - explained == set()
