"""The kinds of chart. Each function draws a `Chart`'s rows on some axes, and its other arguments are the options.

Arguments such as `value`, `x` and `series` are the names of columns. All heights are in inches.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from experiments.statistics.verdicts import CardVerdict, Verdict
from experiments.storage.study import Row
from reports.blocks import distinct, has_range, plain, where
from reports.figures.parts import (
    BLACK,
    BLUE,
    PALETTE,
    PURPLE,
    VERMILION,
    add_legend,
    figure_of,
    mark_reference,
    name_rows,
    series_colour,
    series_marker,
    shortened,
)
from sim.support.names import spaced

# The height that a title and an axis take, in a chart with a line for each row.
_FRAME_HEIGHT = 1.1
# The height of a bar, or of a row of a heat map.
_ROW_HEIGHT = 0.28

# A dot's colour and marker. The key in `templates/report.html` shows the same.
_VERDICT_MARKS: dict[str, tuple[str, str]] = {
    Verdict.STRONG: (VERMILION, ">"),
    CardVerdict.OVERPOWERED: (VERMILION, ">"),
    Verdict.WEAK: (BLUE, "<"),
    CardVerdict.HARMFUL: (BLUE, "<"),
    Verdict.DEPENDS: (PURPLE, "D"),
}
_PLAIN_MARK = (BLACK, "o")
# The height between the dots of one label and those of the next.
_LABEL_SPACING = 0.14
# The height of each dot.
_DOT_HEIGHT = 0.12
# The dots of one label are spread over this part of its line, so that they read as a group.
_DOTS_SPREAD = 0.7


def intervals(
    axes: Axes, rows: Sequence[Row], value: str, axis: str, line: float, band: float = 0, series: str | None = None
) -> None:
    """Draws a dot and a whisker for each row, in percent, beside a reference line and its band.

    Rows with one `label` share a line. They are coloured by their `series` if one is given, and else by their verdict.
    """
    labels = distinct(rows, "label")
    series_names = distinct(rows, series) if series else [None]
    figure_of(axes).set_figheight(_FRAME_HEIGHT + len(labels) * (_LABEL_SPACING + _DOT_HEIGHT * len(series_names)))
    range_width = 8 if len(series_names) == 1 else 5
    dots = {}
    for row in rows:
        if series:
            index = series_names.index(row[series])
            colour, marker = series_colour(index), series_marker(index)
        else:
            index = 0
            colour, marker = _VERDICT_MARKS.get(row.get("verdict", ""), _PLAIN_MARK)
        y = labels.index(row["label"]) + _DOTS_SPREAD * ((index + 0.5) / len(series_names) - 0.5)
        if has_range([row]):
            ends = [100 * row["least"], 100 * row["most"]]
            axes.plot(ends, [y, y], color=colour, linewidth=range_width, alpha=0.25, solid_capstyle="butt")
        if row["low"] is not None:
            axes.plot([100 * row["low"], 100 * row["high"]], [y, y], color=colour, linewidth=1.4)
        (dot,) = axes.plot([100 * row[value]], [y], markersize=5, linestyle="", color=colour, marker=marker)
        dots[series_names[index]] = dot
    mark_reference(axes, line, band, vertical=True)
    name_rows(axes, labels)
    axes.set(xlabel=axis)
    axes.grid(axis="y")
    if series:
        add_legend(axes, list(dots.values()), list(dots))


# The colours reach well past the data, so that black figures can be read on the darkest cell.
_BLUES_HEADROOM = 1.5
_DIVERGING_HEADROOM = 2.1
# In points. Where all cells are closer to the centre than this, they stay pale.
_LEAST_DEVIATION = 3
# With more columns or more rows than these, the figures do not fit in the cells, and a colour bar takes their place.
_MOST_WRITTEN_COLUMNS = 12
_MOST_WRITTEN_ROWS = 30
# With more columns than this, the cells have no room for a decimal.
_MOST_WIDE_COLUMNS = 8
# An axis with more labels than this shows every second one, or fewer.
_MOST_TICKS = 24
# A longer label would leave too little room for the cells.
_TICK_CHARACTERS = 22
# Column labels that are together longer than this would overlap, so they are slanted.
_MOST_LEVEL_CHARACTERS = 30
# The height that a heat map's title and axis take.
_HEAT_FRAME_HEIGHT = 1.2
# The height that slanted labels add.
_SLANTED_LABELS_HEIGHT = 0.8
# The height of a row whose cells show a range under their figure.
_RANGED_ROW_HEIGHT = 0.36
# With more rows than this, the rows get thinner and the figure no taller.
_MOST_FULL_ROWS = 20


def heat(
    axes: Axes, rows: Sequence[Row], x: str, y: str, value: str, centre: float | None, axes_names: Sequence[str]
) -> None:
    """Draws percentages on a grid: orange above `centre` and purple below it, or shades of blue without one."""
    across, down = distinct(rows, x), distinct(rows, y)
    if set(across) <= set(down):
        # Match-ups have the same names on both axes, so they get the same order.
        across.sort(key=down.index)
    grid = np.full((len(down), len(across)), np.nan)
    for row in rows:
        grid[down.index(row[y]), across.index(row[x])] = 100 * row[value]

    if centre is None:
        image = axes.imshow(grid, cmap="Blues", vmin=0, vmax=_BLUES_HEADROOM * np.nanmax(grid) + 1e-9, aspect="auto")
    else:
        reach = _DIVERGING_HEADROOM * max(np.nanmax(np.abs(grid - 100 * centre)), _LEAST_DEVIATION)
        image = axes.imshow(grid, cmap="PuOr_r", vmin=100 * centre - reach, vmax=100 * centre + reach, aspect="auto")
    if len(across) <= _MOST_WRITTEN_COLUMNS and len(down) <= _MOST_WRITTEN_ROWS:
        cells = [(across.index(row[x]), down.index(row[y])) for row in rows]
        _write_in_cells(axes, rows, cells, value, is_wide=len(across) <= _MOST_WIDE_COLUMNS)
    else:
        axes.figure.colorbar(image)

    for side, labels in ((axes.xaxis, across), (axes.yaxis, down)):
        step = math.ceil(len(labels) / _MOST_TICKS)
        texts = [shortened(label, _TICK_CHARACTERS) for label in labels[::step]]
        side.set_ticks(range(0, len(labels), step), texts, size=9)
    frame_height = _HEAT_FRAME_HEIGHT
    if sum(len(plain(label)) for label in across) > _MOST_LEVEL_CHARACTERS:
        axes.tick_params(axis="x", labelrotation=45, labelrotation_mode="xtick")
        frame_height += _SLANTED_LABELS_HEIGHT
    axes.set(xlabel=axes_names[0], ylabel=axes_names[1])
    axes.spines[:].set_visible(False)
    row_height = _RANGED_ROW_HEIGHT if has_range(rows) else _ROW_HEIGHT
    figure_of(axes).set_figheight(frame_height + row_height * min(len(down), _MOST_FULL_ROWS))


def _write_in_cells(
    axes: Axes, rows: Sequence[Row], cells: Sequence[tuple[int, int]], value: str, *, is_wide: bool
) -> None:
    """Writes each row's percentage in its cell of a heat map, and under it the range over the tables if it has one."""
    form = ".1f" if is_wide else ".0f"
    range_size = 6 if is_wide else 5
    lift = 0.16 if has_range(rows) else 0
    for row, (x, y) in zip(rows, cells, strict=True):
        axes.text(x, y - lift, f"{100 * row[value]:{form}}", ha="center", va="center", size=8)
        if has_range([row]):
            ends = f"{100 * row['least']:.0f}–{100 * row['most']:.0f}"
            axes.text(x, y + 0.24, ends, ha="center", va="center", size=range_size)


_INTERVAL = ("low", "high")
# A curve with many points marks at most this many of them.
_MOST_MARKERS = 15
# The opacity of the shading around a curve.
_SHADING_ALPHA = 0.18
# Names along the axis of a curve stand side by side, so they are kept short.
_PLACE_CHARACTERS = 16


def curves(
    axes: Axes,
    rows: Sequence[Row],
    x: str,
    value: str,
    axes_names: Sequence[str],
    spread: tuple[str, str] | None = _INTERVAL,
    scale: float = 100,
    line: float | None = None,
    band: float = 0,
    shading: str = "",
) -> None:
    """Draws a curve for each `label`, shaded between the two columns of `spread`.

    `shading` says in the legend what that is. Values of `x` that are not numbers are evenly spaced, in their order.
    """
    if spread == _INTERVAL and has_range(rows):
        spread, shading = ("least", "most"), "range over the tables"
    labels, places = distinct(rows, "label"), distinct(rows, x)
    # A bool is an int too, but is shown as yes or no.
    is_numeric = all(type(place) in (int, float) for place in places)

    def position(row: Row) -> float:
        return row[x] if is_numeric else places.index(row[x])

    handles: list[Artist] = []
    for index, label in enumerate(labels):
        points = sorted(where(rows, label=label), key=position)
        positions = [position(row) for row in points]
        colour = series_colour(index)
        handles += axes.plot(
            positions,
            [scale * row[value] for row in points],
            color=colour,
            marker=series_marker(index),
            markersize=4,
            markevery=len(points) // _MOST_MARKERS + 1,
            linewidth=1.4,
        )
        if spread and all(row.get(spread[0]) is not None for row in points):
            lower = [scale * row[spread[0]] for row in points]
            upper = [scale * row[spread[1]] for row in points]
            axes.fill_between(positions, lower, upper, color=colour, alpha=_SHADING_ALPHA, linewidth=0)

    if not is_numeric:
        axes.set_xticks(range(len(places)), [shortened(place, _PLACE_CHARACTERS) for place in places])
    elif all(place == int(place) for place in places):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, nbins=8, min_n_ticks=1))
    mark_reference(axes, line, band, vertical=False)
    axes.set(xlabel=axes_names[0], ylabel=axes_names[1])
    axes.grid(axis="y")
    if shading and spread:
        handles.append(Patch(color=BLACK, alpha=_SHADING_ALPHA, linewidth=0))
        labels.append(shading)
    if len(labels) > 1:
        add_legend(axes, handles, labels)


# The values above this quantile are left off a histogram, so that a few very long games cannot squash the rest.
_SHOWN_QUANTILE = 0.995
# Bins are a whole number wide, and widen only as far as leaves this many of them.
_FEWEST_BINS = 40
# Outlines differ in their dashes too, for print.
_DASHES = ("-", "--", "-.", ":")


def histogram(axes: Axes, rows: Sequence[Row], value: str, weight: str, axis: str) -> None:
    """Draws the distribution of whole numbers for each `label`. The column `weight` counts the games with a value."""
    values = np.array([row[value] for row in rows])
    weights = np.array([row[weight] for row in rows])
    top = np.quantile(values, _SHOWN_QUANTILE, weights=weights, method="inverted_cdf")
    bin_width = max(int(top - values.min()) // _FEWEST_BINS, 1)
    edges = np.arange(values.min() - 0.5, top + bin_width, bin_width)
    labels = distinct(rows, "label")
    outlines = []
    for index, label in enumerate(labels):
        has_label = np.array([row["label"] == label for row in rows])
        games, _ = np.histogram(values[has_label], edges, weights=weights[has_label])
        outline = axes.stairs(
            100 * games / weights[has_label].sum(),
            edges,
            fill=len(labels) == 1,
            linewidth=1.5,
            color=series_colour(index),
            linestyle=_DASHES[index % len(_DASHES)],
        )
        outlines.append(outline)
    axes.set(xlabel=axis, ylabel="Share of games (%)")
    if len(labels) > 1:
        add_legend(axes, outlines, labels)


def stacks(axes: Axes, rows: Sequence[Row], part: str, value: str, axis: str) -> None:
    """Draws a stacked bar for each `label`. Positive parts stack to the right of zero, and negative ones leftwards."""
    labels, parts = distinct(rows, "label"), distinct(rows, part)
    figure_of(axes).set_figheight(_FRAME_HEIGHT + _ROW_HEIGHT * len(labels))
    right_ends, left_ends = np.zeros(len(labels)), np.zeros(len(labels))
    bars = []
    for index, name in enumerate(parts):
        part_rows = where(rows, **{part: name})
        sizes = np.array([sum(row[value] for row in where(part_rows, label=label)) for label in labels])
        starts = np.where(sizes < 0, left_ends, right_ends)
        # Each time that the palette starts again, the hatching gets denser.
        hatch = "//" * (index // len(PALETTE))
        colour = series_colour(index)
        bars.append(axes.barh(range(len(labels)), sizes, left=starts, color=colour, hatch=hatch, edgecolor="white"))
        right_ends += np.maximum(sizes, 0)
        left_ends += np.minimum(sizes, 0)
    name_rows(axes, labels)
    axes.set(xlabel=axis)
    add_legend(axes, bars, [spaced(name) for name in parts])


KINDS: dict[str, Callable[..., None]] = {
    "intervals": intervals,
    "heat": heat,
    "curves": curves,
    "histogram": histogram,
    "stacks": stacks,
}
