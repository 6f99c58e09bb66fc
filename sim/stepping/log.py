"""The game so far, as one seat may read it. A narrator sees everything, so it serves only where nothing is hidden."""

from collections.abc import Iterator, Sequence

from sim.play.telling import narration, opening, result_lines
from sim.stepping.moment import Moment, conceals
from sim.stepping.secrets import as_told_to
from sim.stepping.views import changes, view_at


def log_lines(moments: Sequence[Moment], seat: int) -> Iterator[str]:
    first, last = moments[0], moments[-1]
    if not conceals(first.game):
        yield from opening(first.play)
    for before, after in zip(moments, moments[1:], strict=False):
        if ("log", seat) not in after.memo:
            after.memo["log", seat] = list(_entry(before, after, seat))
        yield from after.memo["log", seat]
    if not last.play.running:
        yield from result_lines(last.play, with_players=False)


def _entry(before: Moment, after: Moment, seat: int) -> Iterator[str]:
    assert after.move is not None
    if before.game.narrate and not conceals(before.game):
        yield from narration(after.play, before.state, after.move)
        return
    yield f"Seat {before.state.active + 1}: {as_told_to(seat, before, after)}"
    for line in changes(view_at(before, seat), view_at(after, seat), by_card=bool(before.game.scene)):
        yield f"  {line}"
