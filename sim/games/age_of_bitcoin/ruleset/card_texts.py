"""What each kind of card says, in words."""

from collections.abc import Iterator

from sim.games.age_of_bitcoin.components import MAX_LEVELS
from sim.interface.faces import ability_text
from sim.rules.ruleset import Row, RuleSet
from sim.support.names import listing

_TRUSTS = {"bitcoin_trust": "Bitcoin", "gold_trust": "gold", "investment_trust": "investment"}
_FOMO_TRACKS = ("learning", "Bitcoin", "gold", "investment")


def character(ruleset: RuleSet, row: Row) -> Iterator[str]:
    yield ability_text(row)
    tokens = [f"{row[name.lower()]} {name}" for name in ("Bitcoin", "gold") if row[name.lower()]]
    yield f"Starts with ${listing([row['cash'], *tokens])}"
    yield f"Starting trust: {', '.join(f'{asset} {row[column]}' for column, asset in _TRUSTS.items())}"
    starts = [0, *(row[f"level_{level}"] for level in range(2, MAX_LEVELS + 1))]
    for level, (experience, income, points) in enumerate(zip(starts, row["income"], row["points"], strict=False), 1):
        reached = f" at {experience} XP" if experience else ""
        yield f"Level {level}{reached}: income ${income}, {points} WP"


def investment(ruleset: RuleSet, row: Row) -> Iterator[str]:
    yield f"Price ${row['price']}"
    yield f"{row['points']} WP, income ${row['income']}"
    yield ability_text(row)
    if row["maintenance"]:
        yield f"Maintenance ${row['maintenance']} in a crash"
    if row["tags"]:
        yield f"Tagged {listing(row['tags'])}"


def learning(ruleset: RuleSet, row: Row) -> Iterator[str]:
    yield f"Price ${row['price']}"
    lessons = [f"{asset} trust +{row[column]}" for column, asset in _TRUSTS.items() if row[column]]
    if row["bitcoin_and_global"]:
        lessons.append(f"Bitcoin trust and global trust +{row['bitcoin_and_global']} each")
    yield f"One of: {'; '.join(lessons)}" if len(lessons) > 1 else "".join(lessons)
    if row["experience"]:
        yield f"Also {row['experience']} XP"


def fomo(ruleset: RuleSet, row: Row) -> Iterator[str]:
    yield ", ".join(f"{track} FOMO +{row[track.lower()]}" for track in _FOMO_TRACKS if row[track.lower()])
