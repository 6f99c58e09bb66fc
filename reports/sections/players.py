"""The layouts of the studies of players: ladder, tune and exploit."""

from collections.abc import Iterator

from experiments.storage.study import Study
from reports.blocks import (
    RATE_COLUMNS,
    Block,
    Chart,
    Headings,
    Section,
    Table,
    distinct,
    if_several,
    rate_chart,
    share,
    signed_points,
    where,
)


def ladder(study: Study) -> Iterator[Section]:
    rows, ratings, search = (study.tables.get(name, []) for name in ("ladder", "ratings", "search"))
    blocks: list[Block] = []
    for count in distinct(ratings, "players"):
        order = [row["name"] for row in where(ratings, players=count)]
        own = sorted(where(rows, players=count), key=lambda row: order.index(row["name"]))
        options = {"x": "field", "y": "name", "value": "win_rate", "centre": 1 / count}
        title = f"One player's win rate (%) at a table of {count}"
        blocks.append(Chart(f"ladder_{count}", title, "heat", own, options | {"axes_names": ("Among these", "")}))
        own = where(search, players=count)
        blocks.append(rate_chart(f"search_{count}", f"One search at a table of {count}", own, 0))
    rating_columns: Headings = {"Strategy": "name", "Rating": lambda row: f"{row['rating']:.0f}"}
    blocks += [
        Table(
            "Ratings",
            ratings,
            {**if_several(ratings, "players"), **rating_columns, "In the equilibrium mix": share("equilibrium_share")},
            "400 rating points are ten times the chance to win at one table.",
        ),
        Table(
            "Each strategy among each other",
            rows + search,
            {**if_several(rows, "players"), "One": "name", "Among": "field", **RATE_COLUMNS},
            folded=True,
        ),
    ]
    yield Section("Strategies, skill and luck", blocks)


def _parameters(study: Study) -> Table:
    rows = study.tables["parameters"]
    columns = {"Parameter": "name", "Start": "start", "Found": "tuned", "What": "about"}
    moved = [row for row in rows if row["start"] != row["tuned"]]
    return Table("Parameters that moved", moved, {**if_several(rows, "character"), **columns})


def tune(study: Study) -> Iterator[Section]:
    rows = study.tables["results"]
    blocks: list[Block] = [
        rate_chart(f"tuning_{count}", f"On fresh games, {count} players", where(rows, players=count), 0)
        for count in distinct(rows, "players")
    ]
    table = Table("On fresh games", rows, {**if_several(rows, "players"), "Values": "name", **RATE_COLUMNS})
    blocks.append(table)
    if challengers := study.tables.get("challengers"):
        columns = {**if_several(challengers, "players"), "Strategy": "name", **RATE_COLUMNS}
        blocks.append(Table("Other scripts, alone at a table of the result", challengers, columns))
    yield Section("Tuning", [*blocks, _parameters(study)])


def exploit(study: Study) -> Iterator[Section]:
    rows = study.tables["exploits"]
    moves = where(study.tables["moves"], character=rows[0]["name"])
    blocks: list[Block] = [
        rate_chart(
            f"exploits_{n}", f"The best answers, {n} players", where(rows, players=n), study.context["tolerance"]
        )
        for n in distinct(rows, "players")
    ]
    columns = {"Character": "name", "Family": "strategy", **RATE_COLUMNS, "Usual play": share("usual_win_rate")}
    table = Table("On fresh games", rows, {**if_several(rows, "players"), **columns, "Gain": signed_points("gain")})
    yield Section("The best answers", [*blocks, table])
    columns = {
        "Kind of move": "name",
        "Its uses a game": "per_game",
        "The field's": "field_per_game",
        "Differs": "differs",
    }
    yield Section(
        "How it plays", [Table("Moves", moves, {**if_several(moves, "players"), **columns}), _parameters(study)]
    )
