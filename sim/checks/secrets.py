"""Finds the secrets that no redeal changes, and that search would therefore see."""

import contextlib
import copy
from collections.abc import Collection, Iterator
from typing import Any

from sim.checks.comparing import differing, plain
from sim.interface.strategy import RANDOM_PLAYER
from sim.language.records import fields_of, pack
from sim.language.streams import Stream, below, start
from sim.play.match import Match
from sim.play.playthrough import Playthrough
from sim.rulefiles.defaults import changed
from sim.rules.columns import Choice, Flag, Whole
from sim.support.errors import InputError, PlayError

_DECISIONS = 1500
_DECISIONS_UNDER_OTHER_RULES = 100
_LONGEST_GAME = 5000


def at_random(match: Match) -> Match:
    return Match(match.game, match.ruleset, [RANDOM_PLAYER] * len(match.players), seed=match.lineup.seed)


def idle_redeals(match: Match, names: Collection[str]) -> list[str]:
    """`names` are the fields that no redeal has changed so far. Further games may clear them."""
    game = match.game
    hunt = _Hunt([name for name in names if not _is_the_kits(game.state, name)])
    hunt.play(at_random(match), _DECISIONS)
    if any(player.strategy.script for player in match.players) and not any(player.search for player in match.players):
        hunt.play(match, _DECISIONS)
    # A field that is secret at times may be open, or unused, under these rules.
    hunt.unchanged &= hunt.secret.union(game.hidden)
    always = hunt.unchanged.intersection(game.hidden)
    hunt.unchanged -= always
    for other in _under_other_rules(match) if hunt.unchanged else ():
        hunt.play(other, _DECISIONS_UNDER_OTHER_RULES)
        if not hunt.unchanged:
            break
    advice = "so search would see it. Give the game a `redeal` that deals it anew"
    return [f"No redeal changed the hidden field {name}, {advice}." for name in sorted(always)] + [
        f"No redeal changed the field {name} of hidden_at_times while it was secret, {advice}, or a `view` that "
        "shows it while it is open."
        for name in sorted(hunt.unchanged)
    ]


def _is_the_kits(record: Any, name: str) -> bool:
    """The kit deals its own parts anew, and rightly leaves alone whatever a seat can count out."""
    first, _, rest = name.partition(".")
    if rest:
        inner = next((field.record for field in fields_of(record) if field.name == first), None)
        return inner is not None and _is_the_kits(inner, rest)
    return any(base.__module__.startswith("sim.kit.") and first in vars(base) for base in record.__mro__)


def _under_other_rules(match: Match) -> Iterator[Match]:
    game, count = match.game, len(match.players)
    tables: list[tuple[int, dict[str, Any]]] = []
    for setting in game.settings:
        column, value = setting.column, match.ruleset[setting.name]
        if isinstance(column, Flag | Choice):
            options: tuple[Any, ...] = column.choices if isinstance(column, Choice) else (False, True)
        else:
            # A number that can be 0 may be a switch.
            options = (0, 1) if type(column) is Whole and column.low == 0 else ()
        tables += [(count, {setting.name: option}) for option in options if option != value]
    tables += [(other, {}) for other in sorted({min(game.players), max(game.players)} - {count})]
    for players, change in tables:
        # Rules that cannot be played are a matter for the run that asks for them.
        with contextlib.suppress(InputError, PlayError):
            other = Match(game, changed(match.ruleset, change), [RANDOM_PLAYER] * players)
            other.play(0, _DECISIONS_UNDER_OTHER_RULES)
            yield other


def _copy_field(target: Any, source: Any, path: list[str]) -> None:
    if isinstance(target, list):
        for mine, theirs in zip(target, source, strict=True):
            _copy_field(mine, theirs, path)
    elif path[1:]:
        _copy_field(getattr(target, path[0]), getattr(source, path[0]), path[1:])
    else:
        setattr(target, path[0], copy.copy(getattr(source, path[0])))


class _Hunt:
    def __init__(self, names: Collection[str]) -> None:
        self.unchanged = set(names)
        self.secret: set[str] = set()
        """The fields that could have held another value without a seat seeing it."""
        self._earlier: list[Any] = []
        self._stream = Stream()
        start(self._stream, 2, 0)

    def play(self, match: Match, decisions: int) -> None:
        """Whole games, so that a secret of the last round is met too."""
        number = spent = 0
        while self.unchanged and spent < decisions:
            play = Playthrough(match, number)
            while self.unchanged and play.running and play.decisions < _LONGEST_GAME:
                for seat in {play.state.active, below(self._stream, play.rules.players)}:
                    self._probe(play, seat)
                self._earlier.append(play.state.clone())
                play.apply(play.choose())
            number, spent = number + 1, spent + play.decisions + 1

    def _probe(self, play: Playthrough, seat: int) -> None:
        packed, view = pack(play.state), play.game.view
        self.unchanged -= differing(packed, pack(play.redealt(seat, self._stream)))
        if not self._earlier or self.unchanged <= self.secret:
            return
        other = self._earlier[below(self._stream, len(self._earlier))]
        for name in (self.unchanged - self.secret) & differing(packed, pack(other)):
            twin = play.state.clone()
            _copy_field(twin, other, name.split("."))
            # A view that trips over the strange value has read it.
            with contextlib.suppress(Exception):
                if not view or plain(view(twin, play.rules, seat)) == plain(view(play.state, play.rules, seat)):
                    self.secret.add(name)
