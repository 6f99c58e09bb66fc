"""Who picks which character, and what a place in the order of picking is worth."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from experiments.statistics.columns import Columns, Layout
from experiments.statistics.estimates import Estimate, Ratio, z_for
from experiments.statistics.rows import Bounds, RateRow
from experiments.statistics.tally import Sums, Tally, key, sums_of
from experiments.statistics.verdicts import UNFAIR, verdict

FAVOURITE, UNPICKED, MIXED = "favourite", "unpicked", "mixed"
PICKING, MOVING, BOTH = "picking", "moving", "both"
# Taken, or passed over, less than this share of the times that blind picks would be.
_RARELY = 0.1
# Of a seat's edge, the least share that counts as one of its causes.
_A_CAUSE = 0.25


class PickRow(Bounds):
    """Over the `n` times that it was on offer beside another."""

    name: str
    n: int
    pick_rate: float
    blind_rate: float
    verdict: str


class PositionRow(RateRow):
    position: int


class CauseRow(TypedDict):
    """A seat's edge is `moving`, which it has with dealt characters too, plus `picking`."""

    name: str
    win_rate: float
    dealt_rate: float
    fair: float
    moving: float
    picking: float
    verdict: str
    cause: str
    """Empty unless the seat is strong or weak."""


@dataclass(frozen=True)
class DraftFigures:
    picks: list[PickRow]
    pick_positions: list[RateRow]
    character_by_pick: list[PositionRow]
    dealt_characters: list[RateRow]
    """These and the causes need games with the characters dealt."""
    seat_causes: list[CauseRow]


def draft_sums(layout: Layout, columns: Columns) -> Sums:
    """Where the game runs its own draft, the players pick in the order of their seats."""
    offers = next((measure["name"] for measure in layout["measures"] if measure["offers"]), None)
    if not layout["drafted"]:
        return {}
    players, names = columns.players, layout["characters"]
    character, win = players["character"].astype(np.intp), players["win"]
    if "pick_position" in players:
        offers, by_position = "pick_offer", np.argsort(players["pick_position"], axis=1)
        wins = np.take_along_axis(win, by_position, 1)
        sums = by_place(names, np.take_along_axis(character, by_position, 1), wins, "at pick")
    else:
        sums, wins = by_place(names, character, win, "at pick"), win
    terms = {key("pick position", str(place + 1)): (wins[:, place].copy(), 1.0) for place in range(win.shape[1])}
    if offers:
        masks = players[offers].astype(np.int64).view(np.uint64)
        sizes = np.bitwise_count(masks)
        for code, name in enumerate(names):
            if (on_offer := (masks >> np.uint64(code) & 1 > 0) & (sizes > 1)).any():
                times = on_offer.sum(axis=1) * 1.0
                sums |= sums_of({key("pick", name): ((on_offer & (character == code)).sum(axis=1) * 1.0, times)})
                sums[key("blind picks", name)] = [float((1 / sizes[on_offer]).sum())]
    return sums | sums_of(terms)


def by_place(names: list[str], character: np.ndarray, win: np.ndarray, measure: str) -> Sums:
    """Each character's wins in each column. A column holds one player a game, so counts give all the moments."""
    sums = {}
    for place in range(win.shape[1]):
        codes, own = character[:, place].astype(np.intp) + 1, win[:, place]
        sat, won, squared = (np.bincount(codes, w, len(names) + 1)[1:].tolist() for w in (None, own, own * own))
        for code in np.flatnonzero(sat).tolist():
            moments = [len(win), won[code], sat[code], squared[code], won[code], sat[code]]
            sums[key(f"{measure} {place + 1}", names[code])] = moments
    return sums


def draft_figures(tally: Tally, dealt: Tally | None, tolerance: float) -> DraftFigures:
    """`tally` holds `draft_sums`; `dealt` is the same table with no draft."""
    positions = {name: tally.ratio("pick position", name) for name in tally.names("pick position")}
    cells = {
        (name, int(position)): ratio
        for name in tally.names("character")
        for position in positions
        if (ratio := tally.ratio(f"at pick {position}", name)).bottom
    }
    return DraftFigures(
        picks=list(_pick_rows(tally)),
        pick_positions=[_judged(tally, name, ratio, len(positions), tolerance) for name, ratio in positions.items()],
        character_by_pick=[
            {**_judged(tally, name, ratio, len(cells), tolerance), "position": position}
            for (name, position), ratio in cells.items()
        ],
        dealt_characters=dealt.rate_rows("character", tolerance) if dealt else [],
        seat_causes=list(_cause_rows(tally, dealt, tolerance)) if dealt and not tally.cooperative else [],
    )


def _judged(tally: Tally, name: str, ratio: Ratio, rows: int, tolerance: float) -> RateRow:
    found = verdict(*ratio.rate_interval(z_for(rows)), tally.fair, tolerance, tally.obstacle("character", tolerance))
    return {"name": name, **ratio.rate(), "verdict": found, "fair": tally.fair, "players": tally.seats}


def _pick_rows(tally: Tally) -> Iterator[PickRow]:
    offered = [name for name in tally.layout["characters"] if name in tally.names("pick")]
    for name in offered:
        ratio = tally.ratio("pick", name)
        blind = float(tally.sums[key("blind picks", name)][0]) / ratio.bottom
        low, high = ratio.rate_interval(z_for(len(offered)))
        least, most = _RARELY * blind, 1 - _RARELY * (1 - blind)
        found = MIXED if least <= low and high <= most else "undecided"
        found = UNPICKED if high < least else FAVOURITE if low > most else found
        low, high = ratio.rate_interval()
        yield PickRow(
            name=name, n=int(ratio.bottom), pick_rate=ratio.value, low=low, high=high, blind_rate=blind, verdict=found
        )


def _cause_rows(tally: Tally, dealt: Tally, tolerance: float) -> Iterator[CauseRow]:
    for row in tally.rate_rows("seat", tolerance):
        played, unpicked = tally.ratio("seat", row["name"]), dealt.ratio("seat", row["name"])
        moving = Estimate(unpicked.value - dealt.fair, unpicked.mean.error)
        picking = Estimate(played.value - unpicked.value, (played.variance + unpicked.variance) ** 0.5)
        edge, cause = played.value - tally.fair, ""
        if row["verdict"] in UNFAIR:
            parts = {MOVING: moving, PICKING: picking}
            causes = [n for n, part in parts.items() if part.value / edge > _A_CAUSE and part.differs_from(0)]
            cause = BOTH if len(causes) > 1 else causes[0] if causes else "undecided"
        yield CauseRow(
            name=row["name"],
            win_rate=played.value,
            dealt_rate=unpicked.value,
            fair=tally.fair,
            moving=moving.value,
            picking=picking.value,
            verdict=row["verdict"],
            cause=cause,
        )
