"""A seat's log is true, keeps secrets and tells all that is done in the open, in whole games played at random."""

import functools
import itertools
import random
import re
from collections import Counter

import pytest

from sim.catalog import game_names
from sim.language.streams import streams_in
from sim.play.labels import kind_of, label_of
from sim.play.telling import narration
from sim.stepping.log import log_lines
from sim.stepping.moment import Moment
from sim.stepping.turns import apply_until_next_turn
from tests.support import ROOT, start_game

KIT_GAMES = {
    "guilds": ("examples/guilds/guilds.py", 3),
    "harbour": ("examples/harbour/harbour.py", 3),
    "kuhn": ("tests/toy/kuhn.py", 2),
    "leduc": ("tests/toy/leduc.py", 2),
}
GAMES = [*game_names(), *KIT_GAMES]
CHANGES = {"hackers": {"mode": "expert"}, "empire": {"anarchy": True, "knives_out": True}}
# By the rulebooks, the kinds of move that the others do not see in full.
FACE_DOWN = {
    "empire": {"take", "store"},
    "hackers": {"draft", "decline"},
    "mining-war": {"deploy", "stash"},
    "skymines": {"plan", "leave-empty"},
    "harbour": {"pick", "bid"},
    # Only a player who could still play or buy is asked, so to tell it would show something of their hand.
    "guilds": {"decline"},
}
MOST_MOVES = 100


def then(moment, move):
    play = moment.branch()
    play.apply(move)
    return Moment(play, move)


def begin(name, number=0):
    source, players = (str(ROOT / KIT_GAMES[name][0]), KIT_GAMES[name][1]) if name in KIT_GAMES else (name, 3)
    return Moment(start_game(source, players, CHANGES.get(name), number=number))


@functools.cache
def steps_of(name):
    """Each step of one or more random games, with a seat that watches it."""
    choices, steps = random.Random(1), []
    for number in range(12):
        now = begin(name, number)
        while now.play.running and len(steps) < MOST_MOVES:
            after = then(now, choices.choice(now.play.legal()))
            others = [seat for seat in range(now.play.rules.players) if seat != now.state.active]
            steps.append((now, after, choices.choice(others)))
            now = after
    return steps


def entry(before, after, seat):
    """The lines that a move adds to the log, without the result."""
    start = Moment(before.branch())
    start.play.events = []
    lines = list(log_lines([start, after], seat))[len(list(log_lines([start], seat))) :]
    return [line for line in lines if not re.match(r"Seat \d.* scores |The game (hit|is lost)", line)]


def twin_of(moment, seat, number):
    """A game that differs only in what the seat cannot see, with the same luck to come."""
    play = moment.branch()
    play.state = moment.world(seat, number)
    for theirs, ours in zip(streams_in(play.state), streams_in(moment.state), strict=True):
        theirs.counter = ours.counter
    return Moment(play)


def sight(moment, seat):
    return moment.game.scene(moment.world(seat), moment.match.rules, moment.match.ruleset, seat)


def is_face_down(name, before, move):
    return kind_of(before.match, before.state, move) in FACE_DOWN.get(name, ())


@pytest.mark.parametrize("name", GAMES)
def test_a_move_made_in_the_open_is_told_in_full(name):
    open_steps = [step for step in steps_of(name) if not is_face_down(name, step[0], step[1].move)]
    assert len(open_steps) > 5
    for before, after, seat in open_steps:
        label = label_of(before.match, before.state, after.move)
        assert entry(before, after, seat)[0] == f"Seat {before.state.active + 1}: {label}"


@pytest.mark.parametrize("name", GAMES)
def test_games_that_differ_only_in_what_a_seat_cannot_see_give_it_the_same_log(name):
    compared = 0
    for number, (before, after, seat) in enumerate(steps_of(name)):
        twin = twin_of(before, seat, number)
        kind = kind_of(before.match, before.state, after.move)
        moves = [move for move in twin.play.legal() if move == after.move]
        if is_face_down(name, before, after.move):
            moves = [move for move in twin.play.legal() if kind_of(twin.match, twin.state, move) == kind][:3]
        for move in moves:
            other = then(twin, move)
            # A move may turn up what was hidden, and then the two games no longer look alike.
            if other.state.active == after.state.active and looks_alike(name, after, other, seat):
                assert entry(twin, other, seat) == entry(before, after, seat)
                compared += 1
    assert compared > 10


def looks_alike(name, first, second, seat):
    shown_in_passing = [[event for event in it.play.events if "reveals" in str(event[0])] for it in (first, second)]
    return sight(first, seat) == sight(second, seat) and shown_in_passing[0] == shown_in_passing[1]


def names_in(words):
    counted = (re.fullmatch(r"(.*?)(?: x(\d+))?", item) for item in words.split(", "))
    return sum((Counter({found[1]: int(found[2] or 1)}) for found in counted), Counter())


def true_cards(moment, seat, *zones):
    """The cards in a seat's zones, as their owner sees them."""
    scene = moment.game.scene(moment.state, moment.match.rules, moment.match.ruleset, seat)
    own = [zone for zone in scene.zones if zone.owner == seat and zone.name in zones]
    return Counter(face.name for zone in own for face in zone.cards)


def follows_from_the_whole_story(line, story, before, after):
    """Whether a line is the all-seeing narrator's, or one of these with a card left out, or agrees with the table."""
    if line in story:
        return True
    if drawn := re.fullmatch(r"(  Seat \d draws )(a|\d+) cards?\.", line):
        count = 1 if drawn[2] == "a" else int(drawn[2])
        return any(told.startswith(drawn[1]) and len(told.split(", ")) == count for told in story)
    if shown := re.fullmatch(r"  Seat (\d) (lays down|discards the face-down) (.*)\.", line):
        zone = "hand" if shown[2] == "lays down" else "resources for one turn"
        return names_in(shown[3]) == true_cards(before, int(shown[1]) - 1, zone)
    if shown := re.fullmatch(r"  Seat (\d) reveals (?:the skill )?(.*)\.", line):
        return names_in(shown[2]) - Counter(["no card"]) <= true_cards(after, int(shown[1]) - 1, "skill", "action area")
    if line.endswith("Plan in secret"):
        return story[0].startswith(line.removesuffix("in secret"))
    blanked = re.escape(re.sub(r", arriving .*", "", line))
    for words in ("a card face down", "a face-down card", "a face-down fighter", "a skill face down", "a card"):
        blanked = blanked.replace(re.escape(words), ".+")
    return any(re.fullmatch(blanked, told) for told in story)


@pytest.mark.parametrize("name", game_names())
def test_nothing_in_the_log_of_a_built_in_game_is_false(name):
    for before, after, seat in steps_of(name):
        story = [re.sub(r"^(Seat \d) \(.*?\):", r"\1:", it) for it in narration(after.play, before.state, after.move)]
        for line in entry(before, after, seat):
            is_recap = line.startswith("    [Seat")
            assert is_recap or follows_from_the_whole_story(line, story, before, after), (line, story)


def true_pile(moment, owner, name):
    holder = moment.state if owner is None else moment.state.seats[int(owner) - 1]
    pile = getattr(holder, name.replace(" ", "_"), None)
    if not hasattr(pile, "copies"):
        return None
    names = moment.match.ruleset.names(moment.game.tables[pile._table].name)
    return Counter(names[card] for card in pile)


def lines_by_turn(before, after, seats):
    """Each line that the seats read of a move, with the two moments that it compares."""
    between = Moment(before.branch())
    apply_until_next_turn(before.game, between.state, before.match.rules, after.move)
    for seat in seats:
        lines = entry(before, after, seat)
        heading = next((place for place, line in enumerate(lines) if line.endswith("turn begins")), None)
        if heading is None:
            yield from ((line, before, after) for line in lines)
        else:
            yield from ((line, before, between) for line in lines[:heading])
            yield from ((line, between, after) for line in lines[heading:])


def test_a_kit_game_tells_what_the_next_turn_brings_apart_from_the_move():
    told = [entry(*step) for step in steps_of("guilds")]
    split = [lines for lines in told if any(line.endswith("turn begins") for line in lines)]
    assert split
    for lines in split:
        heading = next(line for line in lines if line.endswith("turn begins"))
        next_seat = heading.removesuffix(" turn begins")
        assert not [line for line in lines[: lines.index(heading)] if line.startswith(f"  {next_seat}")]


@pytest.mark.parametrize("name", KIT_GAMES)
def test_nothing_that_a_kit_game_logs_of_its_piles_is_false(name):
    checked = 0
    for before, after, watcher in steps_of(name):
        for line, earlier, later in lines_by_turn(before, after, (watcher, int(before.state.active))):
            told = re.fullmatch(r"  (?:Seat (\d)'s )?([a-z ]+?)(: | (?=gains|loses))(.*)", line)
            if not told or (old := true_pile(earlier, told[1], told[2])) is None:
                continue
            new, checked = true_pile(later, told[1], told[2]), checked + 1
            if told[3] == ": ":
                items = [item for item in told[4].split(", ") if item != "empty"]
                unseen = sum(int(item.split()[0]) for item in items if item.endswith(" unseen"))
                known = sum((names_in(item) for item in items if not item.endswith(" unseen")), Counter())
                assert known <= new and known.total() + unseen == new.total(), line
            else:
                for verb, _, cards in (part.partition(" ") for part in told[4].split("; ")):
                    assert names_in(cards) == (new - old if verb == "gains" else old - new), line
    assert checked or name == "kuhn"


def test_sealed_moves_are_told_once_all_have_chosen():
    waiting, told = [], 0
    for before, after, seat in steps_of("harbour"):
        if is_face_down("harbour", before, after.move):
            waiting.append(
                f"  Seat {before.state.active + 1} chose: {label_of(before.match, before.state, after.move)}"
            )
            chosen = [line for line in entry(before, after, seat) if " chose: " in line]
            if any(player.sealed for player in after.state.seats):
                assert chosen == []
            else:
                assert chosen == sorted(waiting)
                waiting, told = [], told + 1
    assert told > 5


@pytest.mark.parametrize("name", ["empire", "hackers", "mining-war"])
def test_the_deal_names_no_card_of_a_rival(name):
    start = begin(name)
    rivals_lines = [line for line in log_lines([start], 0) if re.match(r" *\[?Seat [23]", line)]
    held = true_cards(start, 1, "hand", "skills offered") + true_cards(start, 2, "hand", "skills offered")
    assert rivals_lines and held
    assert not [card for card in held for line in rivals_lines if re.search(rf"[:,s] {re.escape(card)}([,.;]|$)", line)]


def play_on(moments, pick, until):
    while not until(moments[-1]):
        moments = [*moments, then(moments[-1], pick(moments[-1].play.legal()))]
    return moments


def test_skymines_tells_nothing_of_a_plan_until_all_are_revealed():
    def is_planning(moment):
        return kind_of(moment.match, moment.state, moment.play.legal()[0]) in FACE_DOWN["skymines"]

    start = play_on([begin("skymines")], min, is_planning)
    full, empty = (play_on(start, pick, lambda moment: moment.state.active == 2) for pick in (min, max))
    assert len(full) > len(empty)
    assert list(log_lines(full, 2)) == list(log_lines(empty, 2))
    revealed = list(log_lines(play_on(empty, min, lambda moment: not is_planning(moment)), 2))
    assert "  Seat 1 reveals no card." in revealed


def test_empire_tells_a_stored_card_and_the_next_turn_apart():
    stores = [step for step in steps_of("empire") if kind_of(step[0].match, step[0].state, step[1].move) == "store"]
    assert stores
    for step in stores:
        move, turn, *_ = entry(*step)
        assert re.fullmatch(r"Seat \d: Store a card face down on (the Character|Exchange \d)", move)
        assert re.fullmatch(r"Seat \d's turn, with \d+ in the deck", turn)


def test_hackers_does_not_give_away_a_pair_that_was_kept_back():
    choices = random.Random(2)
    for number in itertools.count():
        moments = [begin("hackers", number)]
        while moments[-1].play.running:
            now = moments[-1]
            labels = {label_of(now.match, now.state, move): move for move in now.play.legal()}
            if "Raise no firewall" in labels:
                victim, declined = int(now.state.active), then(now, labels["Raise no firewall"])
                assert entry(now, declined, victim)[0].endswith("Raise no firewall")
                assert re.match(rf"  Seat {victim + 1} draws ", entry(now, declined, (victim + 1) % 3)[0])
                return
            moments.append(then(now, choices.choice(now.play.legal())))
