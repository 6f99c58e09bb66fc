"""Which line is the header, and which column each heading names."""

import re
from collections.abc import Mapping, Sequence

from sim.sheets.grid import Line, clean

HEADER_WITHIN_LINES = 20
Columns = Mapping[str, Sequence[str]]
"""The wanted columns, each with the other headings that people give it."""


def bare(heading: object) -> str:
    """The letters and digits of a heading, so that `In Pool?`, `inPool` and `in_pool` agree."""
    return re.sub(r"[\W_]+", "", clean(heading).casefold())


def _loose(heading: object) -> str:
    """Also without a plural or a unit: `Costs ($)`."""
    return bare(re.sub(r"(?<=\w) ?[(\[][^()\[\]]*[)\]]$", "", clean(heading)[:100])).removesuffix("s")


def candidates(line: Line, columns: Columns) -> dict[str, list[int]]:
    """The positions that may hold each column. Its own name goes before any other heading."""
    found: dict[str, list[int]] = {}
    free = dict(line.cells)
    for spell, with_others in ((clean, False), (bare, False), (_loose, False), (_loose, True)):
        wanted = {
            spell(heading): name
            for name, others in columns.items()
            if name not in found or spell is bare
            for heading in (others if with_others else [name])
        }
        for position, cell in list(free.items()):
            if (spelling := spell(cell)) and spelling in wanted:
                found.setdefault(wanted[spelling], []).append(position)
                del free[position]
    return found


def header_fit(line: Line, columns: Columns) -> tuple[int, int]:
    """How many columns the line names, and how many of those by their own names."""
    found = candidates(line, columns)
    return len(found), sum(bare(line.cells[positions[0]]) == bare(name) for name, positions in found.items())


def find_header(lines: Sequence[Line], columns: Columns) -> Line | None:
    """The early line that names the most columns."""
    best = max(lines[:HEADER_WITHIN_LINES], key=lambda line: header_fit(line, columns), default=None)
    return best if best and candidates(best, columns) else None
