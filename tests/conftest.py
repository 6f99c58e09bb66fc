import os

from hypothesis import HealthCheck, settings

# Every compiled kernel in the suite, and in the commands it starts, checks its array bounds.
os.environ["NUMBA_BOUNDSCHECK"] = "1"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=25,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
