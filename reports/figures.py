"""Matplotlib figures, narrow enough for a phone, in colours that colour-blind readers can tell apart."""

import contextlib
import functools
import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from noto_cjk_sans_jp_regular import FONT_PATH

from experiments.storage.study import Row
from reports.blocks import GUESS_NOTE, Chart, distinct, has_range, plain, where

# Okabe and Ito's palette. Markers and dashes differ too, for print.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999", "#F0E442")
_MARKERS = "osD^vPX<>*"
_VERDICT_STYLES = {
    "strong": (1, ">"),
    "overpowered": (1, ">"),
    "weak": (0, "<"),
    "harmful": (0, "<"),
    "depends": (3, "D"),
}
_RANGE_NOTES = {"intervals": "Pale bars:", "heat": "Small figures:"}
_INTERVAL = ("low", "high")
_WIDTH = 5.2
_STYLE: Any = {
    "text.parse_math": False,
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E4E4E4",
    "legend.frameon": False,
    "legend.fontsize": 9,
    # An SVG keeps its text as text, which the reader's own fonts can show in any script.
    "svg.fonttype": "none",
    "font.family": ["DejaVu Sans", "Noto Sans CJK JP", "sans-serif"],
    "font.sans-serif": ["Helvetica", "Arial", "DejaVu Sans"],
    "svg.hashsalt": "bitbalance",
}


@functools.cache
def _add_cjk_font() -> None:
    """It has Japanese, Chinese and Korean. It has no bold, which Matplotlib would remark on at every title."""
    font_manager.fontManager.addfont(str(FONT_PATH))
    regular = font_manager.fontManager.ttflist[-1]
    font_manager.fontManager.ttflist.append(replace(regular, weight=700))


@contextlib.contextmanager
def _styled() -> Iterator[None]:
    _add_cjk_font()
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def draw(chart: Chart, caption: str = "") -> Figure:
    with _styled():
        figure = Figure(figsize=(_WIDTH, 3.3), layout="constrained")
        _KINDS[chart.kind](figure.subplots(), chart.rows, **chart.options)
        figure.suptitle(textwrap.fill(chart.title, 56), fontsize=11, fontweight="bold")
        if any(row.get("guessed") for row in chart.rows):
            caption = f"{caption} {GUESS_NOTE}"
        if has_range(chart.rows) and chart.kind in _RANGE_NOTES:
            caption = f"{_RANGE_NOTES[chart.kind]} the least to the most over the tables. {caption}"
        if caption:
            figure.set_figheight(figure.get_figheight() + 0.2)
            figure.supxlabel(textwrap.fill(caption, 85), fontsize=7.5, color="#555555")
    return figure


def encode(figure: Figure, file_format: str) -> bytes:
    content = io.BytesIO()
    with _styled():
        figure.savefig(content, format=file_format, dpi=150, metadata={"Date": None} if file_format == "svg" else None)
    # Laying out costs as much as drawing, and serves every format.
    figure.set_layout_engine(None)
    return content.getvalue()


def _short(label: Any, width: int = 26) -> str:
    text = plain(label)
    return text if len(text) <= width else f"{text[: width - 11]}…{text[-10:]}"


def _name_rows(axes: Axes, labels: Sequence[Any]) -> None:
    """From the top down. A long name takes two lines of smaller type."""
    names = [_short(label, 48) for label in labels]
    axes.set_yticks(range(len(names)), [textwrap.fill(name, 28, max_lines=2, placeholder="…") for name in names])
    for tick in axes.get_yticklabels():
        if "\n" in tick.get_text():
            tick.set(size=8.5, linespacing=0.85)
    axes.set_ylim(len(names) - 0.5, -0.5)


def _set_height(axes: Axes, inches: float) -> None:
    assert isinstance(axes.figure, Figure)
    axes.figure.set_figheight(inches)


def _legend(axes: Axes, handles: Sequence[Any], labels: Sequence[Any]) -> None:
    assert isinstance(axes.figure, Figure)
    texts = [_short(label, 50) for label in labels]
    columns = max(1, min(len(texts), 52 // (max(map(len, texts)) + 6)))
    # A leading space keeps a name that starts with an underscore from being dropped.
    legend = axes.legend(handles, [f" {text}" for text in texts], ncols=columns, loc="lower right", handletextpad=0.2)
    legend.set_bbox_to_anchor((1, 1))
    _set_height(axes, axes.figure.get_figheight() + 0.22 * -(-len(texts) // columns))


def _style(index: int) -> dict[str, Any]:
    return {"color": _COLOURS[index % len(_COLOURS)], "marker": _MARKERS[index % len(_MARKERS)]}


def _mark_reference(axes: Axes, line: float | None, band: float, *, vertical: bool) -> None:
    draw_line, draw_span = (axes.axvline, axes.axvspan) if vertical else (axes.axhline, axes.axhspan)
    if line is not None:
        draw_line(100 * line, color="#555555", linewidth=0.8)
        if band:
            draw_span(100 * (line - band), 100 * (line + band), color="#000000", alpha=0.07, linewidth=0)


def intervals(
    axes: Axes, rows: Sequence[Row], value: str, axis: str, line: float, band: float = 0, series: str | None = None
) -> None:
    """A dot and a whisker for each row, in percent, with a reference line and its band."""
    labels, groups = distinct(rows, "label"), distinct(rows, series) if series else [None]
    _set_height(axes, 1.1 + len(labels) * (0.14 + 0.12 * len(groups)))
    handles = {}
    for row in rows:
        group = groups.index(row[series]) if series else 0
        colour, marker = _VERDICT_STYLES.get(row.get("verdict", ""), (6, "o"))
        style = _style(group) if series else {"color": _COLOURS[colour], "marker": marker}
        height = labels.index(row["label"]) + 0.7 * ((group + 0.5) / len(groups) - 0.5)
        if has_range([row]):
            ends, width = [100 * row["least"], 100 * row["most"]], 8 if len(groups) == 1 else 5
            axes.plot(ends, [height] * 2, color=style["color"], linewidth=width, alpha=0.25, solid_capstyle="butt")
        if row["low"] is not None:
            axes.plot([100 * row["low"], 100 * row["high"]], [height] * 2, color=style["color"], linewidth=1.4)
        (handles[groups[group]],) = axes.plot([100 * row[value]], [height], markersize=5, linestyle="", **style)
    _mark_reference(axes, line, band, vertical=True)
    _name_rows(axes, labels)
    axes.set(xlabel=axis)
    axes.grid(axis="y")
    if series:
        _legend(axes, list(handles.values()), list(handles))


def heat(
    axes: Axes, rows: Sequence[Row], x: str, y: str, value: str, centre: float | None, axes_names: Sequence[str]
) -> None:
    """Percentages on a grid: orange above `centre` and purple below it, or shades of blue without one."""
    across, down = distinct(rows, x), distinct(rows, y)
    across = sorted(across, key=down.index) if set(across) <= set(down) else across
    grid, is_ranged = np.full((len(down), len(across)), np.nan), has_range(rows)
    for row in rows:
        grid[down.index(row[y]), across.index(row[x])] = 100 * row[value]
    if centre is None:
        image = axes.imshow(grid, cmap="Blues", vmin=0, vmax=1.5 * np.nanmax(grid) + 1e-9, aspect="auto")
    else:
        reach = 2.1 * max(np.nanmax(np.abs(grid - 100 * centre)), 3)
        image = axes.imshow(grid, cmap="PuOr_r", vmin=100 * centre - reach, vmax=100 * centre + reach, aspect="auto")
    if len(across) <= 12 and len(down) <= 30:
        form = ".1f" if len(across) <= 8 else ".0f"
        for row in rows:
            at, height = across.index(row[x]), down.index(row[y])
            axes.text(at, height - 0.16 * is_ranged, f"{100 * row[value]:{form}}", ha="center", va="center", size=8)
            if has_range([row]):
                ends = f"{100 * row['least']:.0f}–{100 * row['most']:.0f}"
                axes.text(at, height + 0.24, ends, ha="center", va="center", size=6 if len(across) <= 8 else 5)
    else:
        axes.figure.colorbar(image)
    is_wordy = sum(len(plain(label)) for label in across) > 30
    for side, labels in ((axes.xaxis, across), (axes.yaxis, down)):
        step = -(-len(labels) // 24)
        side.set_ticks(range(0, len(labels), step), [_short(label, 22) for label in labels[::step]], size=9)
    if is_wordy:
        axes.tick_params(axis="x", labelrotation=45, labelrotation_mode="xtick")
    axes.set(xlabel=axes_names[0], ylabel=axes_names[1])
    axes.spines[:].set_visible(False)
    _set_height(axes, 1.2 + 0.8 * is_wordy + (0.36 if is_ranged else 0.28) * min(len(down), 20))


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
    """A line for each `label`, shaded over its spread. `shading` says in the key what that is."""
    if spread == _INTERVAL and has_range(rows):
        spread, shading = ("least", "most"), "range over the tables"
    labels, places = distinct(rows, "label"), distinct(rows, x)
    is_numeric = all(type(place) in (int, float) for place in places)
    handles: list[Any] = []
    for index, label in enumerate(labels):
        own = sorted(where(rows, label=label), key=lambda row: row[x] if is_numeric else places.index(row[x]))
        at = [row[x] if is_numeric else places.index(row[x]) for row in own]
        values = [scale * row[value] for row in own]
        handles += axes.plot(at, values, markersize=4, markevery=len(at) // 15 + 1, linewidth=1.4, **_style(index))
        if spread and all(row.get(spread[0]) is not None for row in own):
            low, high = ([scale * row[end] for row in own] for end in spread)
            axes.fill_between(at, low, high, color=_style(index)["color"], alpha=0.18, linewidth=0)
    if not is_numeric:
        axes.set_xticks(range(len(places)), [_short(place, 16) for place in places])
    elif all(place == int(place) for place in places):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, nbins=8, min_n_ticks=1))
    _mark_reference(axes, line, band, vertical=False)
    axes.set(xlabel=axes_names[0], ylabel=axes_names[1])
    axes.grid(axis="y")
    if shading and spread:
        handles.append(Patch(color="#000000", alpha=0.18, linewidth=0))
        labels = [*labels, shading]
    if len(labels) > 1:
        _legend(axes, handles, labels)


def histogram(axes: Axes, rows: Sequence[Row], value: str, weight: str, axis: str) -> None:
    """An outline for each `label`. The longest half percent is left off, so that it cannot squash the rest."""
    values, weights = (np.array([row[column] for row in rows]) for column in (value, weight))
    top = np.quantile(values, 0.995, weights=weights, method="inverted_cdf")
    width = max(int(top - values.min()) // 40, 1)
    edges, labels, handles = np.arange(values.min() - 0.5, top + width, width), distinct(rows, "label"), []
    for index, label in enumerate(labels):
        own = np.array([row["label"] == label for row in rows])
        shares = 100 * np.histogram(values[own], edges, weights=weights[own])[0] / weights[own].sum()
        style = {"color": _style(index)["color"], "linestyle": ("-", "--", "-.", ":")[index % 4]}
        handles.append(axes.stairs(shares, edges, fill=len(labels) == 1, linewidth=1.5, **style))
    axes.set(xlabel=axis, ylabel="Share of games (%)")
    if len(labels) > 1:
        _legend(axes, handles, labels)


def stacks(axes: Axes, rows: Sequence[Row], part: str, value: str, axis: str) -> None:
    labels, parts = distinct(rows, "label"), distinct(rows, part)
    _set_height(axes, 1.1 + 0.28 * len(labels))
    ends, handles = np.zeros((2, len(labels))), []
    for index, name in enumerate(parts):
        sizes = np.array([sum(row[value] for row in where(rows, label=label, **{part: name})) for label in labels])
        side = (sizes < 0).astype(int), np.arange(len(labels))
        style = {"color": _style(index)["color"], "hatch": "//" * (index // len(_COLOURS)), "edgecolor": "white"}
        handles.append(axes.barh(range(len(labels)), sizes, left=ends[side], **style))
        ends[side] += sizes
    _name_rows(axes, labels)
    axes.set(xlabel=axis)
    _legend(axes, handles, [name.replace("_", " ") for name in parts])


_KINDS: dict[str, Any] = {kind.__name__: kind for kind in (intervals, heat, curves, histogram, stacks)}
