"""Learned players on the example games: `python -m benchmarks.classics [GAME]... [--seeds N] [--effort E]`.

Each player is trained from nothing, and then meets a measure from outside. Players are kept in the cache, so the
benchmark resumes, but a time of training holds only if the cache did not have the player.
"""

import argparse
import functools
import itertools
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyspiel

import bitbalance
from benchmarks.agreement import four_in_a_row, kalah
from benchmarks.agreement import hex as hex_game
from benchmarks.agreement.harness import after
from benchmarks.openspiel import mcts_bot
from benchmarks.win_rates import FRESH_SEED
from bitbalance.shipped import example_games
from experiments.planning.plan import Plan
from experiments.statistics.estimates import Z95
from sim.catalog import find_game
from sim.interface.strategy import Player
from sim.language.records import Array, pack
from sim.play.match import Match
from sim.play.playthrough import Playthrough
from sim.rulefiles.defaults import default_rules
from strategies.learned.appraisal import Appraiser
from strategies.learned.choice import net_of, with_weights
from strategies.learned.store import LocalRunner
from strategies.learned.training.course import Course
from strategies.learned.training.efforts import effort_of
from strategies.search import with_search
from strategies.specs import learned_player, parse_spec

GAMES = 10_000
NEW_GAMES = Path(__file__).with_name("games")  # Nothing in the learner was chosen on these.
WARM_UP_EFFORT = "4"  # The least at which both methods run, and so are compiled.
GAMES_AGAINST_MCTS = 100
GAMES_AGAINST_A_RULE = 100  # For each seat.
SURE_GUESSES = 200
TUNING_GAMES = 300  # For each candidate.
SEARCH_BUDGET = 64
SEARCH_HORIZON = 10
LOOKAHEAD_BUDGET = 16  # It takes a player who looks ahead two moves deeper.
SEARCH_DECISIONS = 4e7
SEARCHED_SEED = 1  # Search is slow, so only this seed's player meets it.
SIMULATIONS = 1000
SIDES = 6
DRAWS = 100  # A learned player's mix of moves in a position is estimated from so many of its choices.


def source(example: str) -> str:
    return str(example_games().get(example) or NEW_GAMES / f"{example}.py")


def table(example: str, players: list[Player]) -> Match:
    game = find_game(source(example))
    return Match(game, default_rules(game), players, seed=FRESH_SEED)


def against_mcts(theirs: str, action_of: Callable[[Playthrough, int], int], example: str, player: Player) -> str:
    """Plays OpenSpiel's MCTS with random rollouts, from each seat in turn."""
    match, game = table(example, [player] * 2), pyspiel.load_game(theirs)
    appraiser, won, their_seconds = Appraiser(match, player), 0.0, []
    for number in range(GAMES_AGAINST_MCTS):
        bot = mcts_bot(game, SIMULATIONS, number)
        play, state, seat = Playthrough(match, number), game.new_initial_state(), number % 2
        while play.running:
            moves = {action_of(play, move): move for move in play.legal()}
            if play.state.active == seat:
                chosen = appraiser.choice(play.state, list(moves.values()), -1, 1000 * number + play.decisions)
                action = action_of(play, chosen)
            else:
                began = time.process_time()
                action = bot.step(state)
                their_seconds.append(time.process_time() - began)
            play.apply(moves[action])
            state.apply_action(action)
        won += play.result()[1][seat].win
    match.compile()
    began = time.process_time()
    own_table = match.play(0, GAMES // 10)
    our_seconds = (time.process_time() - began) / own_table.games["decisions"].sum()
    return (
        f"wins {won / GAMES_AGAINST_MCTS:.0%} against MCTS, in 1/{np.mean(their_seconds) / our_seconds:.0f} of its "
        f"time; at its own table seat 1 wins {own_table.players['win'][:, 0].mean():.0%}"
    )


def mean_score(example: str, player: Player) -> str:
    return f"scores {table(example, [player]).play(0, GAMES).players['score'].mean():.1f}"


def first_seat(example: str, player: Player) -> str:
    rows = table(example, [player] * 2).play(0, GAMES).players
    return f"at its own table seat 1 wins {rows['win'][:, 0].mean():.1%}"


def alone_among(example: str, player: Player, field: Player, games: int) -> str:
    """Returns what one player wins at a table of `field`, with the 95% interval."""
    players = find_game(source(example)).default_players
    rows = table(example, [player, *[field] * (players - 1)]).play(0, games).players
    wins = rows["win"][rows["strategy"] == 0]
    return f"{wins.mean():.1%} ± {100 * Z95 * wins.std() / games**0.5:.1f}"


def among(script: str, example: str, player: Player) -> str:
    return f"wins {alone_among(example, player, parse_spec(source(example), script), GAMES // 2)} among `{script}`"


@functools.cache
def tuned_script(example: str) -> Player:
    with tempfile.TemporaryDirectory() as folder:
        players = find_game(source(example)).default_players
        tuned = bitbalance.tune(
            source(example), players=players, games=TUNING_GAMES, generations=10, out=Path(folder, "t")
        )
        return parse_spec(source(example), str(tuned.folder / "strategy.toml"))


def among_tuned(example: str, player: Player) -> str:
    return f"wins {alone_among(example, player, tuned_script(example), GAMES // 10)} among the tuned script"


def letters(example: str, player: Player) -> str:
    """Returns the wins among the script, and how often the player names a card that it is sure a rival holds."""
    script = parse_spec(source(example), "sensible")
    match = table(example, [script] * 4)
    appraiser, guess, made = Appraiser(match, player), match.game.moves["guess"], []
    random, numbers = np.random.default_rng(FRESH_SEED), itertools.count()
    while len(made) < SURE_GUESSES:
        number = next(numbers)
        play = Playthrough(match, number)
        while play.running:
            state, moves = play.state, play.legal()
            guesses = [move for move in moves if guess.matches(move)]
            sure = [move for move in guesses if state.surely_in(guess.card(move), state.seats[guess.seat(move)].hand)]
            if sure:
                made.append(appraiser.choice(state, moves, -1, number) in sure)
            play.apply(int(random.choice(moves)))
    return f"{among('sensible', example, player)}; makes {np.mean(made):.0%} of sure guesses"


def against_rule(rule: Callable[[Playthrough], int], name: str, example: str, player: Player) -> str:
    """Returns the player's wins from each seat, against an opponent who is a function of the position."""
    match = table(example, [player] * 2)
    appraiser, wins = Appraiser(match, player), np.zeros(2)
    for number, seat in itertools.product(range(GAMES_AGAINST_A_RULE), range(2)):
        play = Playthrough(match, number)
        while play.running:
            if play.state.active == seat:
                play.apply(appraiser.choice(play.state, play.legal(), -1, 1000 * number + play.decisions))
            else:
                play.apply(rule(play))
        wins[seat] += play.result()[1][seat].win / GAMES_AGAINST_A_RULE
    return f"wins {wins[0]:.0%} as seat 1 and {wins[1]:.0%} as seat 2 against {name}"


def perfect_heaps(play: Playthrough) -> int:
    """Returns a move after which the heaps' Grundy values cancel, which wins, or else any move."""
    moves = play.legal()
    winning = [move for move in moves if not np.bitwise_xor.reduce(after(play, move).state.heaps % 4)]
    return int(np.random.default_rng((play.number, play.decisions)).choice(winning or moves))


def bid_the_prize(play: Playthrough) -> int:
    labels = {play.game.label(play.state, play.rules, play.match.ruleset, move): move for move in play.legal()}
    return labels[f"Bid {play.state.prize}"]


def challenged(example: str, player: Player, decisions: float) -> str:
    """Returns how a search on top of the player does at the player's table, in games of about so much work."""
    game = find_game(source(example))
    budget = LOOKAHEAD_BUDGET if net_of(player).looks_ahead else SEARCH_BUDGET
    challenger = with_search(game, player, budget, SEARCH_HORIZON)
    seats = (challenger, *[player] * (game.default_players - 1))
    games = Plan(source(example), game, default_rules(game), seats).games_within(decisions, 100, GAMES)
    if game.default_players > 1:
        return alone_among(example, challenger, player, games)
    scores = table(example, [challenger]).play(0, games).players["score"]
    return f"scores {scores.mean():.1f} ± {Z95 * scores.std() / games**0.5:.1f}"


def best_response(example: str, player: Player) -> str:
    """Returns what a best response gains over the value of `liars-dice`, as the mean of the two seats."""
    match = table(example, [player] * 2)
    appraiser, mixes = Appraiser(match, player), {}

    def mix(play: Playthrough, face: int) -> Counter[int]:
        play.state.seats[play.state.active].dice.faces[0] = face + 1
        packed, moves = pack(play.state), play.legal()
        if (key := packed.tobytes()) not in mixes:
            mixes[key] = Counter(appraiser.choice(packed, moves, -1, seed) for seed in range(DRAWS))
        return mixes[key]

    def wins(play: Playthrough, seat: int, reach: Array) -> Array:
        """Returns the responder's chance of winning by its die, where the learner comes here so often by its own."""
        moves, is_responder = play.legal(), play.state.active == seat
        mixed = [] if is_responder else [mix(play, face) if reach[face] else Counter() for face in range(SIDES)]
        by_move = []
        for move in moves:
            onward = reach if is_responder else reach * [counts[move] / DRAWS for counts in mixed]
            if not onward.any():
                continue
            if play.game.moves["call"].matches(move):
                by_move.append(outcomes(play, move, seat) @ onward)
            else:
                by_move.append(wins(after(play, move), seat, onward))
        return np.max(by_move, axis=0) if is_responder else np.sum(by_move, axis=0)

    calls: dict[tuple[int, ...], Array] = {}

    def outcomes(play: Playthrough, call: int, seat: int) -> Array:
        """Returns whether the responder wins a call, by its die and the learner's."""
        state = play.state
        if (key := (seat, state.active, state.bid_count, state.bid_face)) not in calls:
            calls[key] = np.zeros((SIDES, SIDES))
            for faces in np.ndindex(SIDES, SIDES):
                state.seats[seat].dice.faces[0], state.seats[1 - seat].dice.faces[0] = faces[0] + 1, faces[1] + 1
                calls[key][faces] = after(play, call).result()[1][seat].win
        return calls[key]

    chances = [wins(Playthrough(match, 0), seat, np.full(SIDES, 1 / SIDES)).mean() for seat in range(2)]
    return f"a best response gains {100 * (np.mean(chances) - 0.5):.1f} points"


MEASURES: dict[str, Callable[[str, Player], str]] = {
    "kalah": functools.partial(against_mcts, "mancala", kalah.action_of),
    "four-in-a-row": functools.partial(against_mcts, "connect_four", four_in_a_row.action_of),
    "hex": functools.partial(against_mcts, "hex(board_size=7)", hex_game.action_of),
    "yacht": mean_score,
    "liars-dice": best_response,
    "ur": first_seat,
    "letters": letters,
    "shires": functools.partial(among, "curser"),
    "routes": among_tuned,
    "meadows": among_tuned,
    "heaps": functools.partial(against_rule, perfect_heaps, "perfect play"),
    "bids": functools.partial(against_rule, bid_the_prize, "bidding the prize"),
}


def trained(example: str, number: int, effort: str, has_scripts: bool) -> tuple[Player, float]:
    """Returns the player that `train --seed NUMBER` gives, and the seconds that training took without compiling."""
    _ = net_of(learned_player(source(example), 1, WARM_UP_EFFORT)).weights
    began = time.perf_counter()
    if has_scripts:
        start = learned_player(source(example), number, effort)
        weights = net_of(start).weights
    else:
        start = parse_spec(source(example), "random")
        match = table(example, [start] * 2)
        course = Course(match, start, [], effort_of(effort), number, LocalRunner(match))
        weights = [*course.after(course.start())][-1].player
    return replace(with_weights(start, weights), label="learned"), time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(MEASURES))
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--effort", default="standard")
    parser.add_argument("--no-scripts", action="store_true", help="Train two-player games without their scripts.")
    options = parser.parse_args()
    print("| Game | Seed | Training | Relies on | Result | A search at its table |\n|---|--:|--:|---|---|---|")
    for example in options.games:
        for seed in options.seeds:
            player, seconds = trained(example, seed, options.effort, has_scripts=not options.no_scripts)
            values = net_of(player).weights.values
            method = f"values, {values.play.depth} deep" if values else "rollouts"
            result = MEASURES[example](example, player)
            search = challenged(example, player, SEARCH_DECISIONS) if seed == SEARCHED_SEED else ""
            print(f"| `{example}` | {seed} | {seconds:.0f} s | {method} | {result} | {search} |", flush=True)


if __name__ == "__main__":
    main()
