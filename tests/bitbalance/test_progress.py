"""One bar for a whole command, which never goes back, and a time left only where it can be known."""

import itertools

import pytest

import bitbalance
from bitbalance.progress import how_far, receiving
from experiments.execution.progress import Progress, Stage, Status, Step
from tests.support import HARVEST


class Timed:
    """A progress whose clock moves a second for each unit of work."""

    def __init__(self, **works):
        self.now, self.shown = 0.0, []
        self.progress = Progress(self.shown.append, lambda: self.now)
        self.progress.plan({key: Step(key, work) for key, work in works.items()})

    def work(self, key, units):
        self.progress.enter(key)
        for _ in range(units):
            self.now += 1
            self.progress.advance(1, 1.0)
        return self.shown[-1]


def test_work_that_goes_to_plan_has_the_exact_share_and_time():
    status = Timed(first=100, second=300).work("first", 50)
    assert (status.what, status.share, status.seconds_left) == ("first", pytest.approx(50 / 400), 350)


def test_a_skipped_step_moves_no_bar_and_leaves_no_time():
    status = Timed(cached=1000, playing=100).work("playing", 50)
    assert (status.share, status.seconds_left) == (pytest.approx(0.5), 50)


def test_a_step_far_past_its_plan_has_no_time_left_and_a_bar_that_still_moves_short_of_the_end():
    timed = Timed(only=100)
    assert timed.work("only", 1000).seconds_left is None
    shares = [status.share for status in timed.shown[1:]]
    assert all(earlier < later < 1 for earlier, later in itertools.pairwise(shares))


def test_there_is_no_time_left_before_the_pace_or_while_a_step_is_unknown():
    assert Timed(only=100).work("only", 2).seconds_left is None
    assert Timed(training=100, playing=None).work("training", 50).seconds_left is None


def test_compiling_does_not_count_towards_the_pace():
    timed = Timed(only=100)
    timed.work("only", 10)
    timed.progress.interrupt()
    timed.now += 500
    assert timed.work("only", 10).seconds_left == 80


@pytest.mark.parametrize(
    ("share", "seconds", "words"),
    [
        (None, None, "1,200 games so far"),
        (0.999, None, "99% done, 1,200 games so far"),
        (0.5, 20, "50% done, probably under a minute left"),
        (0.5, 200, "50% done, roughly 3 minutes left"),
        (0.5, 1390, "50% done, roughly 25 minutes left"),
        (0.5, 11_000, "50% done, roughly 3 hours left"),
    ],
)
def test_the_time_left_is_rough_and_says_so(share, seconds, words):
    assert how_far(Status("Playing", share, seconds, 1200, Stage("Playing", None), 0)) == words


@pytest.mark.parametrize("command", ["report", "balance", "impact", "run"])
def test_a_command_has_one_rising_bar_and_names_no_player_by_its_spec(command):
    shown, options = [], {"strategy" if command == "run" else "panel": "greedy:care=1"}
    with receiving(shown.append):
        getattr(bitbalance, command)(HARVEST, games=20, players=2, set="characters.Ash.bonus=40", **options)
    shares = [status.share or 0 for status in shown]
    assert shares == sorted(shares) and 0 < shares[-1] < 1
    assert not [status for status in shown if "=" in status.what + status.stage.what]


def test_a_watcher_is_told_each_stages_games():
    seen = []
    with bitbalance.watching(lambda *told: seen.append(told)):
        bitbalance.run(HARVEST, games=20, players=2, strategy="greedy")
    assert seen[-1] == ("Harvest, 2 players", 20, 20)
