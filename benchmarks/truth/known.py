"""What is known of the example games, as checks of a report. Each yields what the report says that is false."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

Summary = dict[str, Any]
Check = Callable[[Summary], Iterator[str]]


def _seat(summary: Summary, number: int) -> dict[str, Any]:
    return next(row for row in summary["panel"] if (row["group"], row["name"]) == ("seat", str(number)))


def seat_is_never(number: int, *verdicts: str) -> Check:
    """Returns the check that neither a seat's row nor a finding says this of it, even for some kinds of player."""

    def check(summary: Summary) -> Iterator[str]:
        if (verdict := _seat(summary, number)["verdict"]) in verdicts:
            yield f"Seat {number} is {verdict}"
        for row in summary["issues"]:
            if (row["about"], row["name"]) == ("seat", str(number)):
                yield from (row["finding"] for verdict in verdicts if f"too {verdict}" in row["finding"])

    return check


def never_balanced(summary: Summary) -> Iterator[str]:
    if summary["verdict"] == "fair":
        yield "Balanced"


def no_finding_on(*cards: str) -> Check:
    """Returns the check that no finding is about these cards, which the game is built on."""

    def check(summary: Summary) -> Iterator[str]:
        for row in summary["issues"]:
            if row["about"] in ("card", "pair") and any(card in row["name"] for card in cards):
                yield row["finding"]

    return check


def card_is_never(card: str | None, *verdicts: str) -> Check:
    """Returns the check that a card, or with None every card, has none of these verdicts on its worth or price."""

    def check(summary: Summary) -> Iterator[str]:
        for row in (*summary["impact"], *summary["prices"]):
            name = row.get("name") or row["card"]
            if card in (None, name) and row["verdict"] in verdicts:
                yield f"{name} is {row['verdict']}"

    return check


def no_pairs(summary: Summary) -> Iterator[str]:
    yield from (row["finding"] for row in summary["issues"] if row["about"] == "pair")


def _patches(summary: Summary) -> dict[str, str]:
    changes = [change for row in summary["issues"] for change in row["patch"].split(",") if change]
    return dict(change.split("=") for change in changes)


def handicap_within(name: str, least: int, most: int) -> Check:
    """Returns the check that a patch, if it gives this handicap, gives so many points, and no other handicap."""

    def check(summary: Summary) -> Iterator[str]:
        for key, points in _patches(summary).items():
            if key.startswith("handicap_") and not (key == name and least <= int(points) <= most):
                yield f"{key} = {points}"

    return check


def mean_score_at_most(best: float) -> Check:
    def check(summary: Summary) -> Iterator[str]:
        yield from (f"{row['level']} scores {row['mean']}" for row in summary["scores_by_skill"] if row["low"] > best)

    return check


def _names_the_first_seat(summary: Summary) -> bool:
    return bool(_seat(summary, 1)["verdict"] == "strong")


def _calls_the_seats_fair(summary: Summary) -> bool:
    return bool(_seat(summary, 1)["verdict"] == "fair")


def _gives_the_second_seat_a_handicap(summary: Summary) -> bool:
    return "handicap_seat_2" in _patches(summary)


def _puts_hexer_first(summary: Summary) -> bool:
    return bool(next(row["name"] for row in summary["impact"] if row.get("family") == "cards: action") == "Hexer")


@dataclass(frozen=True)
class Known:
    players: int
    checks: tuple[Check, ...]
    useful: tuple[Callable[[Summary], bool], ...] = ()
    """What a report at the standard effort should say."""


_FIRST_SEAT_WINS = (seat_is_never(1, "fair", "weak"), seat_is_never(2, "strong"), never_balanced)
_SHIRES_BASICS = ("Penny", "Shilling", "Sovereign", "Croft", "Manor", "Shire", "Blight")
KNOWN = {
    "kalah": Known(
        2,
        (*_FIRST_SEAT_WINS, handicap_within("handicap_seat_2", 5, 11)),
        (_names_the_first_seat, _gives_the_second_seat_a_handicap),
    ),
    "four-in-a-row": Known(2, _FIRST_SEAT_WINS),
    "hex": Known(2, _FIRST_SEAT_WINS, (_names_the_first_seat,)),
    # 51.5% lies inside the band of 46% to 54%, and 44.4% below it.
    "ur": Known(2, (seat_is_never(1, "strong", "weak"),), (_calls_the_seats_fair,)),
    "liars-dice": Known(2, (seat_is_never(1, "strong", "fair"), never_balanced)),
    "yacht": Known(1, (never_balanced, card_is_never(None, "dead", "overpowered"), mean_score_at_most(245.9))),
    "shires": Known(
        2,
        (
            seat_is_never(1, "weak"),
            no_finding_on(*_SHIRES_BASICS),
            card_is_never("Hexer", "fair", "dead", "too dear", "harmful"),
        ),
        (_names_the_first_seat, _puts_hexer_first),
    ),
    "routes": Known(3, (no_pairs,)),
    # The deal decides who leads, so the seats are alike.
    "hearts": Known(4, tuple(seat_is_never(seat, "strong", "weak", "depends") for seat in range(1, 5))),
    "letters": Known(4, (card_is_never(None, "dead"),)),
    "meadows": Known(2, (no_pairs,)),
}
