"""Learning which move is best by paired rollouts. It finds what pays off many turns later."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sim.language.records import Array
from strategies.learned.choice import net_of
from strategies.learned.compiled.practice import VIEWS_IN_PROBE, Purpose
from strategies.learned.inputs import words_of
from strategies.learned.training import habits
from strategies.learned.training.efforts import WORK_PER_UNIT, CurveRow
from strategies.learned.training.fitting import MOVE, Examples, Student, joined
from strategies.learned.training.lessons import Job, Practice, practise, results
from strategies.learned.training.survey import survey
from strategies.learned.training.terms import Setting, Stage, Term
from strategies.learned.weights import Habits, Weights, blank_weights

_FOLLOW = 3
_EXPLORING_SHARE = 0.6  # Of the games, which have an exploring start.
_LONGEST_START = 0.7  # Of a game's choices.
_RANDOM_MOVES = 4  # An explorer would make about so many in a whole game,
_MOST_RANDOM_SHARE = 0.5  # but in a very short game no more than this share of its moves.
_OWN_SHARE = 0.5  # Of the exploring starts, in which the explorer follows the net, so that its mistakes are studied.
_STRIDE, _LOOKS = 0.1, 2
"""A rollout looks at the value twice, a tenth of a game apart."""
_LONE_STRIDE, _LONE_MEMORY = 0.05, 0.8
"""In a long game with no script it looks once, and sooner: there many quiet labels beat a few true ones."""
_USUAL_CHOICES, _MOST_STRETCH = 40, 3
_RATE, _LAST_RATE = 0.01, 0.0025
_ROUNDS, _WINDOW, _REUSE = 16, 8, 1
"""Rounds of play and fitting in a stage; how many are remembered; old samples fitted for each new one."""
_STUDY_RATIO = 5
_TRIAL_SHARE, _VALUE_SHARE = 0.12, 0.06
_CURIOSITY, _EXPLORING, _CAUTION = 0.3, 0.3, 0.1
"""In units of a rollout's noise."""
_MIXING, _STEADY_MIXING = 0.05, 0.004
_QUICK_RATE, _DAMPING, _LEAK = 0.015, 0.15, 0.3
"""A patient player's fit must keep up with its play, and leaning towards that fit damps the circles."""
_JOBS = 4
_PROBES, _PROBE_BYTES = 6000, 60_000_000
_LONGEST = 20_000
_SCRIPT_SHARE = 0.125
_LEAST_STUDY_WORK = 25_000
_RIVAL_GAP = 4
"""Rounds from one job at a rival's table to the next. With more of them, it learns to exploit the rival instead."""
_FEWEST_GAMES = 50
"""Of a job that compares players. With fewer, a trial could not tell them apart."""
_PILOT_WORK = 1e7
"""Spent on counting the work of one game, of which at least one is played."""
_MOST_OVERRUN = 4
"""Games are planned from their number of choices. A large state or many moves may multiply their work this much."""


@dataclass(frozen=True)
class Trial:
    """One player against a field, on fresh games."""

    win_rate: float
    games: int
    gain: float
    """In reward, over the reigning player on the same games."""
    error: float


def first_stage(course: Setting) -> Stage:
    """Returns the stage from which learning by rollouts begins."""
    has_script = course.player.strategy.script is not None
    if course.player.learned and not (weights := net_of(course.player).weights).values:
        return Stage(0, weights, weights, self_play=weights.habits.temperature > 0)
    blank = blank_weights(course.match.game.name, Habits(follow=_FOLLOW, temperature=1.0 - has_script))
    blank = blank.with_habits(shortlist={} if has_script else None)
    return Stage(0, blank, blank, self_play=not has_script)


def game_work(course: Setting, weights: Weights) -> float:
    """Returns the counted work of one game with these weights in every seat."""
    return RolloutTerm(replace(course, rivals=()), first_stage(course)).pilot(weights)


def least_units(course: Setting, stage: Stage) -> float:
    """Returns about what the remaining stages cost when each plays as few games as it can."""
    practice_games = _ROUNDS * _JOBS
    trial_games: float
    if stage.self_play:
        trial_games = 2 * _JOBS * _FEWEST_GAMES
    else:
        # Two candidates and the champion each take one seat among the script.
        trial_games = 3 * _JOBS * _FEWEST_GAMES / len(course.match.players)
    games = (practice_games + trial_games) * (course.effort.stages - stage.number)
    return games * game_work(course, stage.candidate.with_habits(shortlist=None)) / WORK_PER_UNIT


class RolloutTerm(Term):
    """One stage of self-play and fitting, which ends in a trial of the candidate on fresh games."""

    def __init__(self, course: Setting, stage: Stage) -> None:
        super().__init__(course, stage)
        self.turn, self.samples = 0, stage.samples

    @property
    def work(self) -> float:
        """A long game with neither a script nor weights to start from has more to learn."""
        is_from_nothing, effort = not (self.has_script or self.course.player.learned), self.course.effort
        stretch = min(max(self.stage.choices / _USUAL_CHOICES, 1), _MOST_STRETCH) if is_from_nothing else 1
        return WORK_PER_UNIT * effort.seconds / effort.stages * stretch / self.course.slowness.deciding

    def _counts(self) -> list[int]:
        """For each job. The other player counts take turns in the last."""
        others = self.other_counts or [self.players]
        self.turn += 1
        return [self.players] * (_JOBS - 1) + [others[(self.stage.number + self.turn) % len(others)]]

    def _practise(
        self, purpose: Purpose, weights: Weights, work: float, notes: int = 0, counts: Sequence[int] = (), **more: float
    ) -> list[Practice]:
        stage, counts = self.stage, counts or self._counts()
        stride = max(2, round(_STRIDE * stage.turns))
        longest = min(_LONGEST, _PROBE_BYTES // self.course.state_bytes, self.game.max_decisions)
        lesson = {
            "purpose": int(purpose),
            "work": int(work / len(counts)),
            "state_bytes": self.course.state_bytes,
            "longest": min(longest, int(200 + 10 * stage.choices * self.players)) if stage.choices else longest,
            "script_share": 1.0 if not stage.self_play else _SCRIPT_SHARE * self.has_script,
            "share": 1.0,
            "study_ratio": _STUDY_RATIO,
            "stride": stride,
            "looks": _LOOKS,
            "repeats": 1,
            "memory": stride / (stride + 1),
            "curiosity": _CURIOSITY * (stage.noise or 1.0),
            "exploring_share": _EXPLORING_SHARE if stage.choices and purpose != Purpose.REVIEW else 0.0,
            "longest_start": max(1, round(_LONGEST_START * stage.choices * self.players)),
            "random_share": min(_RANDOM_MOVES / max(stage.choices, 1), _MOST_RANDOM_SHARE),
            "own_share": _OWN_SHARE if purpose == Purpose.STUDY else 0.0,
        }
        if not self.has_script and stage.choices > _USUAL_CHOICES:
            stride = max(1, round(_LONE_STRIDE * stage.turns))
            lesson |= {"stride": stride, "looks": 1, "memory": max(lesson["memory"], _LONE_MEMORY)}
            lesson["evens_kinds"] = purpose == Purpose.STUDY
        player, arguments = self._seated(weights), (lesson | more, notes // len(counts))
        tables = [(player,) * count for count in counts]
        visit, wait = divmod(self.turn, _RIVAL_GAP)
        if (rivals := self.course.rivals) and not wait and purpose != Purpose.PROBE:
            tables[0] = (player, *(rivals[visit % len(rivals)],) * (counts[0] - 1))
        return self._run([Job(practise, table, self._seed(), arguments) for table in tables])

    def pilot(self, weights: Weights) -> float:
        """Returns the counted work of one game with these weights in every seat."""
        (found,) = self._practise(Purpose.REVIEW, weights, _PILOT_WORK, 1, [self.players], script_share=0.0, share=0.0)
        return found.counts["play_work"] / max(found.counts["games"], 1)

    def _games_within(self, work: float, planned_cost: float, counted_cost: float, most: int) -> int:
        """Returns the games for one job. The costs are those of one game, as its choices suggest and as counted."""
        cost = max(planned_cost, counted_cost / _MOST_OVERRUN)
        return int(np.clip(work / cost, _FEWEST_GAMES, most))

    def _measure(self, found: Sequence[Practice]) -> None:
        counts = found[0].counts
        each = max(counts["games"], 1) * self.players
        self.stage = replace(self.stage, choices=counts["all_choices"] / each, turns=counts["all_turns"] / each)
        if counts["rollouts"]:
            self.stage = replace(self.stage, rollout_work=counts["rollout_work"] / counts["rollouts"])

    def _game_work(self, learners: int) -> float:
        return max(self.stage.choices, 1) * (600 * self.players + 4000 * learners) + 1000

    def _student(self) -> Student:
        """Better play reaches new positions, so self-play surveys the inputs again from time to time."""
        stage, weights = self.stage, self.stage.candidate
        if stage.number and not (stage.self_play and stage.number in (1, 2, 4)):
            return Student(weights, weights.layout, self._seed())
        if not stage.choices:
            # An exploring start is sized by the length of a game.
            self._measure(self._practise(Purpose.REVIEW, weights, _PILOT_WORK, 1, [self.players], share=0.0))
        probes = min(_PROBES, _PROBE_BYTES // (VIEWS_IN_PROBE * self.course.state_bytes))
        counts = [self.players] * max(_JOBS, len(self.other_counts)) + self.other_counts
        found = self._practise(Purpose.PROBE, self._exploring(weights), 4e9, probes, counts, share=0.1, study_ratio=99)
        self._measure(found)
        counted = game_work(self.course, self._exploring(weights)) if stage.self_play else 0.0
        games = self._games_within(2e8, self._game_work(self.players * stage.self_play), counted, 2000)
        table = (self._seated(self._exploring(weights)) if stage.self_play else self._script(),) * self.players
        (played,) = self._run([Job(results, table, self._seed(), (games,))])
        layout = survey(self.game, found, words_of(self.course.match), weights.layout)
        return Student(weights.with_habits(**habits.worths(played)), layout, self._seed())

    def _mixing(self) -> float:
        """Enough chance in its play that a bluff is not given away, at a cost that hardly shows."""
        return round(_MIXING / max(self.stage.choices, 1), 6) if self.stage.self_play else 0.0

    def _patience(self) -> float:
        """Where play is mixed, best answers chase each other in circles, unless the player moves in small steps."""
        return max(self._mixing() / _STEADY_MIXING, 1.0)

    def _exploring(self, weights: Weights) -> Weights:
        if not self.stage.self_play or not self.stage.noise:
            return weights
        left = 1 - self.stage.number / max(self.course.effort.stages - 1, 1)
        temperature = max(self._mixing(), _EXPLORING * left**2 * self.stage.noise / max(self.stage.choices, 1) ** 0.5)
        return weights.with_habits(temperature=temperature, caution=0.0, shortlist=None)

    def _fit(self, student: Student, found: Sequence[Practice], window: list[Examples], progress: float) -> None:
        """Each new sample is fitted once, and as many recent ones again."""
        is_patient = self._patience() > 1
        window[:] = [*window[1 - _WINDOW :] * (not is_patient), joined(found)]
        examples, new = joined(window), len(window[-1].samples)
        if not new:
            return
        again = student.random.integers(len(examples.samples), size=int(_REUSE * new))
        order = student.random.permutation(np.concatenate([np.arange(new) + len(examples.samples) - new, again]))
        batch = int(np.clip(student.layout.row_count / 8, 256, 1024))
        rate = _QUICK_RATE if is_patient else _RATE + (_LAST_RATE - _RATE) * progress
        student.leak = _LEAK * is_patient
        student.learn(examples, order, rate, batch, averaging=min(1.0, batch / len(order) / 3 / self._patience()))
        self.samples += new

    def _learn(self) -> Weights:
        student = self._student()
        rounds = _ROUNDS * math.ceil(self._patience() / 3)
        window: list[Examples] = []
        work, weights = self.work * (1 - _TRIAL_SHARE), student.weights()
        if not self.stage.candidate.heads.any() and not self.stage.self_play:
            # Rollouts end in the value, so that comes first.
            value_work = min(_VALUE_SHARE * WORK_PER_UNIT * self.course.effort.seconds, work / 2)
            for _ in range(rounds // 2):
                found = self._practise(Purpose.VALUE, weights, 2 * value_work / rounds, study_ratio=1.0)
                self._fit(student, found, [], 0.0)
                weights = student.weights(latest=1.0)
            work -= value_work
        for number in range(rounds):
            stage = self.stage
            repeats = 1 if stage.self_play or not stage.rollout_work else round(_LEAST_STUDY_WORK / stage.rollout_work)
            found = self._practise(Purpose.STUDY, self._exploring(weights), work / rounds, repeats=max(repeats, 1))
            self._measure(found)
            self._fit(student, found, window, (stage.number + number / rounds) / self.course.effort.stages)
            self.stage = replace(self.stage, noise=round(math.sqrt(student.errors[MOVE]), 6))
            weights = student.weights(_DAMPING * (self._patience() > 1))
        return weights

    def _candidates(self, weights: Weights) -> list[Weights]:
        """With a script to build on, at two levels of caution: games won decide between them."""
        stage = self.stage
        found = self._practise(Purpose.REVIEW, self._exploring(weights), self.work / 40, 200_000, share=0.3)
        notes = np.concatenate([one.notes for one in found])
        if not len(notes):
            return [weights]
        if stage.self_play:
            slip = habits.slip(notes, 0.0, stage.choices)
            shortlist = habits.fit_shortlist(notes, -3 * self._mixing(), self.game) if self.has_script else None
            return [weights.with_habits(temperature=self._mixing(), caution=0.0, shortlist=shortlist, slip=slip)]
        usual = weights.habits.caution or _CAUTION * stage.noise
        return [
            weights.with_habits(
                caution=caution,
                shortlist=habits.fit_shortlist(notes, caution, self.game),
                slip=habits.slip(notes, caution, stage.choices),
            )
            for caution in (round(usual, 6), round(usual * (0.5 if stage.number % 2 else 2), 6))
        ]

    def _try(self, candidates: Sequence[Weights]) -> tuple[list[Trial], Trial]:
        """Each candidate and then the champion, alone among the script, the champion (in self-play) and each rival."""
        stage, champion = self.stage, self._seated(self.stage.champion)
        fields = [self._script()] * self.has_script + [champion] * stage.self_play + [*self.course.rivals]
        entrants = [*map(self._seated, candidates), champion]
        learners = [self.players if one.learned else 1 for one in fields]
        planned = sum(map(self._game_work, learners)) * len(entrants) * _JOBS
        counted = game_work(self.course, candidates[0]) * sum(learners) / self.players * len(entrants) * _JOBS
        games = self._games_within(self.work * _TRIAL_SHARE, planned, counted, 25_000)
        tables = [(one, count, self._seed()) for one in fields for count in self._counts()]
        jobs = [
            Job(results, (entrant, *(entrant if self.game.cooperative else one,) * (count - 1)), seed, (games,))
            for entrant in entrants
            for one, count, seed in tables
        ]
        own = np.array([played[played["first"]] for played in self._run(jobs)]).reshape(len(entrants), -1)
        worths = candidates[0].habits
        gains = worths.win_worth * own["win"] + worths.point_worth * own["lead"]
        if rivals := len(self.course.rivals):
            gains = _at_the_hardest(gains.reshape(len(entrants), len(fields), -1), rivals)
        gains -= gains[-1]
        shown = games * (_JOBS - 1)
        trials = [_trial(wins[:shown], gain) for wins, gain in zip(own["win"], gains, strict=True)]
        return trials[:-1], trials[-1]

    def completed(self) -> Stage:
        candidates = self._candidates(self._learn())
        trials, reigning = self._try(candidates)
        stage = self.stage
        candidate, trial = max(zip(candidates, trials, strict=True), key=lambda pair: pair[1].gain)
        has_won_before = stage.last_promotion > 0
        promoted = trial.gain > (0.0 if has_won_before else trial.error)
        champion = candidate if promoted else stage.champion
        if not promoted and champion.habits.shortlist == {}:
            # Still the script, move for move, but with the latest value and slips.
            champion = candidate.with_habits(shortlist={})
        champion = replace(champion, rules=self.course.match.ruleset.digest())
        row: CurveRow = {
            "stage": stage.number + 1,
            "games": self.games,
            "samples": self.samples,
            "trial_games": trial.games,
            "candidate": trial.win_rate,
            "player": (trial if promoted else reigning).win_rate,
            "promoted": promoted,
            "self_play": stage.self_play,
        }
        done = replace(stage, number=stage.number + 1, games=self.games, samples=self.samples)
        done = replace(done, curve=(*stage.curve, row), self_play=self._outgrown(trial))
        if promoted:
            done = replace(done, last_promotion=done.number)
        return replace(done, candidate=candidate, champion=champion)

    def _outgrown(self, trial: Trial) -> bool:
        """Once the script is far behind, how to beat it says little about how to play well."""
        is_far_ahead = self.players > 1 and not self.game.cooperative and trial.win_rate > (1 + self._fair()) / 2
        return self.stage.self_play or is_far_ahead

    def _fair(self) -> float:
        return 1 / (len(self.game.team_names) or self.players)


def _at_the_hardest(rewards: Array, rivals: int) -> Array:
    """By entrant, field and game. A rout of one field must not make up for a loss at another."""
    by_field = np.concatenate([rewards[:, :-rivals].mean(1, keepdims=True), rewards[:, -rivals:]], 1)
    return by_field[np.arange(len(by_field)), by_field.mean(2).argmin(1)]


def _trial(wins: Array, gains: Array) -> Trial:
    return Trial(float(wins.mean()), len(wins), float(gains.mean()), float(gains.std()) / math.sqrt(len(gains)))
