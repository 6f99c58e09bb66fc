"""The report's words and layout for where winners play."""

from collections.abc import Iterator, Sequence

from experiments.report.chapters.boards import BoardsChapter
from experiments.storage.study import Row, Study, rows_of
from reports.blocks import Block, BoardsBlock, Headings, Part, Section, TableBlock, distinct, where
from reports.boards.picture import Heat, Picture, draw_board, spot_key
from sim.interface.scene import BoardView
from sim.play.boards import boards_from_json
from sim.support.counting import counted

ORDER = 45
# The figures are the moves that one player would make in this many games.
_PER_GAMES = 100
# The players who are counted apart, by the name of their column.
_GROUPS = {"winners": "Winners", "others": "Other players"}
_BOARD_TITLES = {"shared": "On the {}", "own": "On their own {}", "other": "On another player's {}"}


def tell(chapter: BoardsChapter) -> Study:
    """Returns the counts, each also as moves in a hundred games, and the empty boards to draw them on."""
    spots = rows_of(chapter.spots)
    for row in spots:
        for group, players in (("winners", chapter.winners), ("others", chapter.others)):
            row[group] = _PER_GAMES * row[f"{group}_moves"] / players if players else None
    sample = {"games": chapter.games, "winners": chapter.winners, "others": chapter.others}
    return Study("report", facts={"spots_sample": sample}, tables={"spots": spots, "boards": rows_of(chapter.outlines)})


def sections(study: Study) -> Iterator[Section]:
    """Yields one section, with a heat map for the winners and one for the others on each board that moves name."""
    if not study.tables.get("spots"):
        return
    sample = study.facts["spots_sample"]
    groups = [group for group in _GROUPS if sample[group]]
    blocks: list[Block] = []
    for outline in study.tables["boards"]:
        (board,) = boards_from_json(outline["outline"])
        on_board = where(study.tables["spots"], board=outline["board"])
        for whose in distinct(on_board, "whose"):
            title, rows = _BOARD_TITLES[whose].format(board.name), where(on_board, whose=whose)
            blocks += [BoardsBlock(title, _heat_maps(board, rows, groups)), _table(rows, groups)]
    intro = (
        f"Each figure is how often one player makes a move there in {_PER_GAMES} games, and darker is more. "
        f"They come from {counted(sample['games'], 'game')} with {counted(study.facts['main_players'], 'player')}, "
        f"which had {counted(sample['winners'], 'winner')} and {counted(sample['others'], 'other player')}. "
        "Tied and unfinished games are left out. This is no verdict: small differences may be chance, "
        "and a winner may play on a spot without winning because of it."
    )
    yield Section("Where winners play", blocks, intro, Part.COURSE)


def _heat_maps(board: BoardView, rows: Sequence[Row], groups: Sequence[str]) -> list[tuple[str, Picture]]:
    """Returns a picture for each group of players, all on one scale."""
    most = max(row[group] for row in rows for group in groups)
    pictures = []
    for group in groups:
        values = {spot_key(row["label"], row["is_link"]): row[group] for row in rows}
        pictures.append((_GROUPS[group], draw_board(board, Heat(values, most))))
    return pictures


def _table(rows: Sequence[Row], groups: Sequence[str]) -> TableBlock:
    columns: Headings = {"Spot": "label"}
    for group in groups:
        columns[f"{_GROUPS[group]}, in {_PER_GAMES} games"] = group
        columns[f"{_GROUPS[group]}, moves counted"] = f"{group}_moves"
    most_played_first = sorted(rows, key=lambda row: -row[groups[0]])
    return TableBlock("The figures as a table", most_played_first, columns, folded=True)
