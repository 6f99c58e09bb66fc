"""Learning the value of positions by temporal differences. It is far better than rollouts at tactics and dice.

Each stage ends in a trial, which also decides whether the player relies on this method or on rollouts.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sim.interface.strategy import Player
from sim.language.records import Array
from sim.language.vectors import WIDTH
from strategies.learned.compiled.records import SCORE_UNIT
from strategies.learned.training import habits, rollouts
from strategies.learned.training.efforts import WORK_PER_UNIT, CurveRow
from strategies.learned.training.lessons import Job, results
from strategies.learned.training.terms import Stage, Term
from strategies.learned.training.value_lessons import learn_values, probe_values
from strategies.learned.training.value_survey import blank_net, surveyed
from strategies.learned.value.declarations import has_secrets, is_on_the_kit
from strategies.learned.value.net import ValueNet
from strategies.learned.value.records import DEEPEST, How
from strategies.learned.value.self_play import EVALUATIONS_FOR_A_STEP
from strategies.learned.value.wiring import declared_readings, in_the_words_of
from strategies.learned.weights import Habits, Weights, blank_weights

_JOBS = 2  # They learn side by side from the same weights, which are then averaged.
_ROUNDS = 12  # How often that is done in a stage.
_AVERAGED_ROUNDS = 4  # A stage's candidate is the mean of its last rounds, which takes out much of their noise.
_FIRST_RATE = 0.4  # The share of its error that one step of learning corrects.
_LAST_RATE = 0.02  # The rate falls by the same factor in each round.
_WARM_PROGRESS = 0.5  # A player that has learned already joins the schedule here.
_FIRST_TEMPERATURE = 0.1  # In rewards, whose spread is about 1.
_FIRST_RANDOM_SHARE = 0.08  # So many of the moves in self-play are random at first,
_LAST_RANDOM_SHARE = 0.02  # and so many at the end.
_OPENING_SHARE = 0.12  # Of a game's choices, up to so many at its start are random. Self-play would else narrow.
_REPLAY_SHARE = 0.35  # Experience replay gets this share of the work that playing and learning a choice takes,
_MOST_REPLAYS = 4  # up to so many steps for each new afterstate. With more, the net learns their luck by heart.
_SCRIPT_SHARE = 0.125  # Of the seats in self-play, which the script takes.
_FORCED_SHARE = 0.04  # Of the seats, which make one kind of move or use one card whenever they may.
_SHORT_MEMORY = 0.5  # The lambda of TD(lambda) in a short game. In a long one it rises,
_CHOICES_REMEMBERED = 0.05  # so that a return looks about this share of a seat's choices ahead.
_VARIETY = 0.25  # The temperature in play, times a seat's choices in a game. It varies the games at little cost.
_MOST_TEMPERATURE = 0.04
_SLIP = 8.0  # The temperature at skill 0, times a seat's choices in a game.
_RARE_WINS = 0.05  # Players who all win or lose together play for the score if a win is this rare, or this sure.
_GAMES_FOR_WORTHS = 500  # They set the scale of the reward.

# The counted work of making one move on a copy and valuing it, as a base and for each byte of state and each input.
_EVALUATION_WORK = 700
_WORK_PER_BYTE = 0.05
_WORK_PER_INPUT = 3
_CONNECTION_WORK = 1500  # What the distances across a hex grid add to that.
_SURVEY_SHARE = 0.03  # Of a stage's work.
_TRIAL_SHARE = 0.1
_PILOT_EVALUATIONS = 20_000  # Spent on finding what a player's games cost.
_FEWEST_GAMES = 100  # For each pairing of a trial.
_MOST_GAMES = 5000
_MOST_SHARE_OF_A_PAIRING = 0.25  # Of a stage's work, for its fewest games.
_SCRIPT_DECISION_WORK = 400  # The counted work of a script's decision, which is the unit of a plan's cost.

_MOST_EVALUATIONS_FOR_A_CHOICE = 200  # It looks as far ahead as this allows.
_BREADTH = 4  # So many of a position's best moves are searched deeper.
_FAR_AHEAD = 0.4  # Values that lead by this much in rewards end the race. In a duel, that is winning about 70%.
_FAR_BEHIND = 0.15  # They learn fastest at first, so this much behind they will not catch up.
_SHORT_GAME = 45  # Choices of one seat. In a longer game, rollouts start slowly and may yet catch up.
_CLEAR_LEAD = 2  # Standard errors.
# Rollouts mix their moves more safely, which games between the two cannot show. So a slight lead is not enough.
# The size was set by Kuhn poker alone, where values can lead slightly and yet be easier to exploit.
_LEAST_LEAD_WITH_SECRETS = 0.05


@dataclass(frozen=True)
class Cost:
    """What the games of one player take."""

    game_work: float
    choices: float
    """Of one seat in one game."""
    evaluations_for_a_choice: float


@dataclass(frozen=True)
class _Trial:
    """The results of several entrants on the same games, by entrant, field and game."""

    wins: Array
    rewards: Array

    def gain(self, entrant: int, over: int) -> tuple[float, float]:
        """Returns by how much one entrant's reward is higher than another's, and the standard error of that."""
        gains = (self.rewards[entrant] - self.rewards[over]).mean(axis=0)
        return float(gains.mean()), float(gains.std()) / math.sqrt(len(gains))


def _net_of(weights: Weights) -> ValueNet:
    assert weights.values
    return weights.values


def _playing(weights: Weights, **changes: int) -> Weights:
    """Returns the weights with these changes to how their values become moves."""
    net = _net_of(weights)
    return replace(weights, values=replace(net, play=replace(net.play, **changes)))


def _without_values(stage: Stage) -> Stage:
    return replace(stage, learns_values=False, value_candidate=None, value_champion=None)


class ValueTerm(Term):
    purpose = "values"

    @property
    def work(self) -> float:
        return WORK_PER_UNIT * self.course.effort.seconds / self.course.effort.stages

    def _evaluation_work(self, weights: Weights) -> float:
        net = _net_of(weights)
        work = _EVALUATION_WORK * self.course.slowness.moving + _WORK_PER_INPUT * len(net.inputs)
        if self._reads(net, How.CONNECTION):
            work += _CONNECTION_WORK
        return work + _WORK_PER_BYTE * self.course.state_bytes

    def _reads(self, net: ValueNet, how: How) -> bool:
        return any(reading.how == how for reading in declared_readings(self.course.match, net).values())

    def _table(self, weights: Weights, count: int | None = None) -> tuple[Player, ...]:
        return (self._seated(weights),) * (count or self.players)

    def pilot(self, weights: Weights) -> Cost:
        """Returns the cost of these weights' games, from a few in which nothing is learned."""
        settings = {"evaluations": _PILOT_EVALUATIONS, "temperature": round(_MOST_TEMPERATURE * SCORE_UNIT)}
        (found,) = self._run([Job(learn_values, self._table(weights), self._seed(), (settings,))])
        games, choices, evaluations = (max(found.counts[name], 1) for name in ("games", "choices", "evaluations"))
        game_work = evaluations / games * self._evaluation_work(weights)
        return Cost(game_work, max(choices / games / self.players, 1), evaluations / choices)

    # ---- Learning

    def _first_weights(self, random: np.random.Generator) -> Weights:
        table = (self._script(),) * self.players
        (played,) = self._run([Job(results, table, self._seed(), (_GAMES_FOR_WORTHS,))])
        worths, wins = habits.worths(played), float(played["win"].mean())
        if self.game.is_cooperative(self.players) and min(wins, 1 - wins) < _RARE_WINS and played["lead"].std() > 0:
            worths = {"win_worth": 0.0, "point_worth": float(f"{1 / played['lead'].std():.6g}")}
        blank = blank_weights(self.game.name, Habits(worths["win_worth"], worths["point_worth"]))
        layout = blank.layout if is_on_the_kit(self.game) else self.stage.candidate.layout
        rows = np.zeros((layout.row_count, WIDTH), np.int16)
        return replace(blank, layout=layout, rows=rows, values=blank_net(random, layout))

    def _surveyed(self) -> Weights:
        """Returns the weights to go on from, with inputs for whatever better play has made vary."""
        random = np.random.default_rng(self._seed())
        weights = self.stage.value_candidate or self._first_weights(random)
        counts = [self.players, *self.other_counts]
        evaluations = _SURVEY_SHARE * self.work / self._evaluation_work(weights) / len(counts)
        settings = self._exploring(progress=0.0, choices=1.0) | {"evaluations": max(evaluations, _PILOT_EVALUATIONS)}
        weights = _playing(weights, depth=1)
        found = self._run([Job(probe_values, self._table(weights, n), self._seed(), (settings,)) for n in counts])
        match = self.course.match
        fullest = match.reseated((match.players[0],) * max(counts), 0, (), False, False)
        net = in_the_words_of(fullest, _net_of(weights))
        return replace(weights, values=surveyed(net, found, declared_readings(fullest, net), random))

    def _exploring(self, progress: float, choices: float) -> dict[str, float]:
        """Returns the settings of self-play, when this share of the course is done."""
        temperature = _between(_FIRST_TEMPERATURE, _temperature(choices), progress)
        return {
            "rate": _between(_FIRST_RATE, _LAST_RATE, progress),
            "memory": max(_SHORT_MEMORY, 1 - 1 / (_CHOICES_REMEMBERED * choices)),
            "temperature": round(temperature * SCORE_UNIT),
            "random_share": _between(_FIRST_RANDOM_SHARE, _LAST_RANDOM_SHARE, progress),
            "script_share": _SCRIPT_SHARE if self.players > 1 else 0.0,
            "forced_share": _FORCED_SHARE,
        }

    def _counts(self, round_number: int) -> list[int]:
        """Returns each job's number of players. The other counts take turns in the last job of every second round."""
        counts = [self.players] * _JOBS
        if self.other_counts and round_number % 2:
            counts[-1] = self.other_counts[(self.stage.number + round_number // 2) % len(self.other_counts)]
        return counts

    def _learned(self, weights: Weights, cost: Cost) -> Weights:
        net, tables, choices = _net_of(weights), [], cost.choices
        sampling = {
            "replays": min(_REPLAY_SHARE * cost.evaluations_for_a_choice / EVALUATIONS_FOR_A_STEP, _MOST_REPLAYS),
            "longest_opening": round(_OPENING_SHARE * choices * self.players),
        }
        work = self.work * (1 - _SURVEY_SHARE - _TRIAL_SHARE) / _ROUNDS / _JOBS
        for number in range(_ROUNDS):
            progress = (self.stage.number + number / _ROUNDS) / self.course.effort.stages
            if self.course.player.learned:
                progress = _WARM_PROGRESS + (1 - _WARM_PROGRESS) * progress
            settings = self._exploring(progress, choices) | sampling
            settings["evaluations"] = work / self._evaluation_work(weights)
            jobs = [Job(learn_values, self._table(weights, n), self._seed(), (settings,)) for n in self._counts(number)]
            tables.append(np.mean([found.table for found in self._run(jobs)], axis=0))
            del tables[:-_AVERAGED_ROUNDS]
            weights = replace(weights, values=net.with_floats(tables[-1]))
        weights = weights.with_habits(temperature=_temperature(choices), slip=round(_SLIP / choices, 6))
        return replace(weights, values=net.with_floats(np.mean(tables, axis=0)))

    # ---- Trials

    def game_work(self, weights: Weights) -> float:
        """Returns the counted work of one game with these weights, of either method, in every seat."""
        return self.pilot(weights).game_work if weights.values else rollouts.game_work(self.course, weights)

    def _try(self, entrants: Sequence[Weights], first_field: Player) -> _Trial:
        """Seats each entrant alone among `first_field`, among each entrant and among each rival."""
        players = [self._seated(weights) for weights in entrants]
        is_cooperative = self.game.is_cooperative(self.players)
        fields = [first_field] if is_cooperative else [first_field, *players, *self.course.rivals]
        round_work = sum(map(self.game_work, entrants)) * len(fields)
        games = int(
            np.clip(_TRIAL_SHARE * self.work / round_work / self.course.slowness.deciding, _FEWEST_GAMES, _MOST_GAMES)
        )
        seeds = [self._seed() for _ in fields]
        jobs = [
            Job(results, (player, *(player if is_cooperative else field,) * (self.players - 1)), seed, (games,))
            for player in players
            for field, seed in zip(fields, seeds, strict=True)
        ]
        played = np.array([found[found["first"]] for found in self._run(jobs)]).reshape(len(players), len(fields), -1)
        worths = entrants[0].habits
        return _Trial(played["win"], worths.win_worth * played["win"] + worths.point_worth * played["lead"])

    def _looking_ahead(self, weights: Weights) -> Weights:
        """Returns the weights with the deepest lookahead that is affordable, if that wins more."""
        net, deepest = _net_of(weights), weights
        if has_secrets(self.game) or self._reads(net, How.DICE) or net.play.worlds > 1:
            return weights
        for depth in range(2, DEEPEST + 1):
            deeper = _playing(weights, depth=depth, breadth=_BREADTH)
            if depth > 2 and self.pilot(deeper).evaluations_for_a_choice > _MOST_EVALUATIONS_FOR_A_CHOICE:
                break
            deepest = deeper
        gain, _ = self._try([deepest, weights], self._seated(weights)).gain(0, over=1)
        return deepest if gain > 0 else weights

    def completed(self) -> Stage:
        weights = self._surveyed()
        first_cost = self.pilot(weights)
        learned = replace(self._learned(weights, first_cost), rules=self.course.match.ruleset.digest())
        stage, number = self.stage, self.stage.number + 1
        candidate = self._looking_ahead(learned) if number == self.course.effort.stages else learned
        cost = self.pilot(candidate)
        if stage.learns_by_rollouts and cost.game_work * _FEWEST_GAMES > _MOST_SHARE_OF_A_PAIRING * self.work:
            # Its games drag on, or the state is huge. Even a trial would cost more than the method can be worth.
            stage = replace(stage, number=number, games=self.games, relies_on_values=False)
            return _without_values(stage)
        decision_work = cost.evaluations_for_a_choice * self._evaluation_work(candidate)
        candidate = _playing(candidate, cost=math.ceil(decision_work / _SCRIPT_DECISION_WORK))

        entrants = [candidate]
        if stage.value_champion:
            entrants.append(stage.value_champion)
        if stage.learns_by_rollouts:
            entrants.append(stage.champion)
        trial = self._try(entrants, self._script() if self.has_script else self._seated(stage.player))
        best = 0
        if stage.value_champion:
            # More training seldom does harm, so a candidate is turned down only if it is clearly worse.
            gain, error = trial.gain(0, over=1)
            best = 0 if gain > -_CLEAR_LEAD * error else 1
        champion = replace(entrants[best], rules=learned.rules)
        stage = replace(stage, number=number, games=self.games, value_candidate=learned, value_champion=champion)
        if stage.learns_by_rollouts:
            stage = self._after_the_race(stage, *trial.gain(best, over=len(entrants) - 1), first_cost.choices)
        return self._with_curve(stage, trial, best)

    def _after_the_race(self, stage: Stage, lead: float, error: float, choices: float) -> Stage:
        """Returns the stage with the method that leads. The other is dropped if it is far behind, or at half time."""
        values_lead = lead > max(_CLEAR_LEAD * error, _LEAST_LEAD_WITH_SECRETS if has_secrets(self.game) else 0.0)
        is_half_time = 2 * stage.number >= self.course.effort.stages
        stage = replace(stage, relies_on_values=values_lead)
        if values_lead and (is_half_time or (lead > _FAR_AHEAD and choices <= _SHORT_GAME)):
            return replace(stage, learns_by_rollouts=False)
        if not values_lead and (is_half_time or lead < -max(_FAR_BEHIND, _CLEAR_LEAD * error)):
            return _without_values(stage)
        return stage

    def _with_curve(self, stage: Stage, trial: _Trial, best: int) -> Stage:
        """Returns the stage with this trial in its curve, if the player relies on values."""
        if not stage.relies_on_values:
            return stage
        row: CurveRow = {
            "stage": stage.number,
            "games": self.games,
            "samples": stage.samples,
            "trial_games": trial.wins.shape[2],
            "candidate": float(trial.wins[0, 0].mean()),
            "player": float(trial.wins[best, 0].mean()),
            "promoted": best == 0,
            "self_play": True,
        }
        return replace(stage, curve=(*stage.curve[: stage.number - 1], row))


def _between(first: float, last: float, progress: float) -> float:
    """Returns the number that lies this share of the way from one to the other, on a logarithmic scale."""
    return float(first * (last / first) ** progress)


def _temperature(choices: float) -> float:
    return round(min(_MOST_TEMPERATURE, _VARIETY / choices), 6)
