import os
import tempfile

import pytest
from hypothesis import HealthCheck, settings

# Every compiled kernel in the suite, and in the commands it starts, checks its array bounds.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
# The record of played files is the suite's own.
_STATE = tempfile.TemporaryDirectory(prefix="bitbalance-state-")
os.environ["XDG_STATE_HOME"] = _STATE.name

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=25,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def brief_training():
    """The named efforts train only for a moment. A test that needs a good player asks for seconds."""
    from strategies.learned.training.efforts import EFFORTS

    EFFORTS.update(quick=0.3, standard=0.3, deep=0.3)


@pytest.fixture
def no_figures(monkeypatch):
    """Drawing takes most of a small study's time."""
    monkeypatch.setattr("reports.page.draw", lambda *_: None)
    monkeypatch.setattr("reports.page.encode", lambda *_: b"")
