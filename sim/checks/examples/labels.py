"""The labels of moves: those that are legal now, and whether a label could ever be one of the game's.

A move that an example excludes is not among the legal ones whether it is spelt rightly or not. So its label is held
against the labels in the game's source, such as "Buy {card} for {card.cost}", and then against those of random games.
"""

import ast
import difflib
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from sim.catalog import files_of, is_file
from sim.checks.examples.reach import untraced
from sim.play.labels import label_of
from sim.play.playthrough import Playthrough
from sim.play.seated import Seated
from sim.rules.ruleset import RuleSet
from sim.stepping.moment import Moment
from sim.stepping.moves import Labeller
from sim.support.errors import InputError, fold, quote

_FIELD = re.compile(r"\{(\w+)(?:\.(\w+))?(?::[^}]*)?\}")
_NUMBER = re.compile(r"\b\d+\b")
_NUMBER_SEAT_OR_FLAG = r"\d+|seat \d+|yes|no"
_GAP = "\0"
"""Marks where a field stood while the words of a template are folded."""
_SAMPLED_GAMES = 20
_SAMPLED_DECISIONS = 2000


def legal_labels(moment: Moment) -> dict[str, int]:
    """Returns the legal moves by their labels, as the seat to move reads them."""
    if not moment.play.running:
        return {}
    labeller, moves = Labeller(moment, int(moment.state.active)), moment.play.legal()
    with untraced():
        return {labeller.label(move): move for move in moves}


def check_possible(label: str, moment: Moment, game_file: Path) -> None:
    """Raises InputError unless some move of the game could have this label."""
    ruleset, wanted = moment.match.ruleset, fold(label)
    templates, names = _words_in_source(game_file)
    readings = [reading for template in templates for reading in _readings(template, wanted, names, ruleset)]
    if wanted in map(fold, readings):
        return
    seen: dict[str, None] = {}
    for offered in itertools.chain(legal_labels(moment), _labels_of_random_games(moment.match)):
        if offered not in seen:
            # Where the source says how the label reads, other numbers will not do.
            if fold(offered) == wanted or (not readings and _shape(offered, ruleset) == _shape(label, ruleset)):
                return
            seen[offered] = None
    for kind in map(fold, moment.game.kinds):
        # Of a move that is this rare, and not labelled in the source, only the name of its kind is known.
        if not any(fold(known).startswith(kind) for known in (*templates, *seen)):
            if wanted == kind or any(_readings(kind + " {option}", wanted, names, ruleset)):
                return
    closest = difflib.get_close_matches(label, readings or [*seen, *_with_each_row(templates, ruleset)], n=1)
    hint = f" Did you mean {closest[0]!r}?" if closest else ""
    raise InputError(f"found no move of the game with a label like {quote(label)}.{hint}")


def _with_each_row(templates: list[str], ruleset: RuleSet) -> Iterator[str]:
    """Yields the labels of the templates that name a row and its cells, as in "Buy {card} for {card.cost}"."""
    for template, row in itertools.product(templates, itertools.chain(*ruleset.tables.values())):
        columns = [column or "name" for _, column in _FIELD.findall(template)]
        if columns.count("name") == 1 and all(column in row for column in columns):
            yield _FIELD.sub("{}", template).format(*(row[column] for column in columns))


def _labels_of_random_games(match: Seated) -> Iterator[str]:
    decisions = 0
    for number in range(_SAMPLED_GAMES):
        play = Playthrough(match, number)
        while play.running and decisions < _SAMPLED_DECISIONS:
            labels = [label_of(match, play.state, move) for move in play.legal()]
            # Moves that share their words are told apart only by the slower labels that a seat reads.
            yield from labels if len(set(labels)) == len(labels) else legal_labels(Moment(play))
            play.apply(play.choose())
            decisions += 1


def _shape(label: str, ruleset: RuleSet) -> str:
    """Returns the label with each row's name and each number blanked out."""
    shape = fold(label)
    names = [fold(name) for table in ruleset.tables for name in ruleset.names(table)]
    for name in sorted(names, key=len, reverse=True):
        shape = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", "<row>", shape)
    return _NUMBER.sub("<number>", shape)


def _words_in_source(game_file: Path) -> tuple[list[str], set[str]]:
    """Returns the texts that a game's code passes as labels, and the names of the members of its enums."""
    templates, names = [], set()
    for file in filter(lambda file: is_file(file.name), files_of(game_file)):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Call):
                given = [*node.args[:1], *(word.value for word in node.keywords if word.arg in ("label", "or_else"))]
                if _names_a_move(node):
                    templates += [text.value for text in given if isinstance(text, ast.Constant) and text.value]
            elif isinstance(node, ast.ClassDef):
                targets = [target for line in node.body if isinstance(line, ast.Assign) for target in line.targets]
                names |= {
                    fold(name.id) for target in targets for name in ast.walk(target) if isinstance(name, ast.Name)
                }
    return [template for template in templates if isinstance(template, str)], names


def _names_a_move(call: ast.Call) -> bool:
    name = ast.unparse(call.func).rpartition(".")[2]
    return name in ("move", "may") or "choose" in name or "one_of" in name


def _readings(template: str, label: str, names: set[str], ruleset: RuleSet) -> Iterator[str]:
    """Yields the template filled in with the label's own rows and numbers, and with those rows' true cells."""
    rows = {
        fold(name): row
        for table in ruleset.tables
        for name, row in zip(ruleset.names(table), ruleset.tables[table], strict=True)
    }
    fields = _FIELD.findall(template)
    value = "|".join([*map(re.escape, [*rows, *names]), _NUMBER_SEAT_OR_FLAG])
    pattern, *words_after_fields = map(re.escape, fold(_FIELD.sub(_GAP, template)).split(_GAP))
    for (_, column), words in zip(fields, words_after_fields, strict=True):
        pattern += ("(.+)" if column else f"({value})") + words
    if not (found := re.fullmatch(pattern, label)):
        return
    written = dict(zip(fields, found.groups(), strict=True))

    def filled(field: re.Match[str]) -> str:
        name, column = field[1], field[2] or ""
        row = rows.get(written.get((name, ""), ""), {})
        return str(row.get(column or "name", written[name, column]))

    yield _FIELD.sub(filled, template)
