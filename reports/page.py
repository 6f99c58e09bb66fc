"""Writes a result as one self-contained HTML page, with its figures and tables as files beside it."""

import base64
import io
import json
import re
from pathlib import Path

import jinja2
import polars as pl

import sim
from experiments.storage.outputs import write_outputs
from experiments.storage.study import Study, frame_of
from reports.blocks import Part
from reports.figures import draw, encode
from reports.opening import evidence_words, verdict_table
from reports.players import player_name
from reports.studies import caption, cautions, charts_of, heading_of, sections_of, setup_line
from sim.support.files import csv_file
from sim.support.names import listing

PAGE = "report.html"
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["from_json"] = json.loads
_TEMPLATES.filters["base64"] = lambda text: base64.b64encode(text.encode()).decode()


def page_html(study: Study, files: dict[str, bytes] | None = None) -> str:
    """Returns a result's page. If `files` is given, each figure is added to it as SVG and PNG, and its rows as CSV."""
    images = {}
    for name, chart in charts_of(study).items():
        figure = draw(chart, caption(study))
        svg = encode(figure, "svg")
        images[name] = base64.b64encode(svg).decode()
        if files is not None:
            stem = _unused_stem(name, files)
            files[f"figures/{stem}.svg"] = svg
            files[f"figures/{stem}.png"] = encode(figure, "png")
            files[f"figures/{stem}.csv"] = _csv(frame_of(chart.rows))
    is_report = study.kind == "report"
    template = _TEMPLATES.get_template("report.html" if is_report else "result.html")
    return template.render(
        verdicts=verdict_table(study) if is_report else None,
        evidence=evidence_words(study) if is_report else "",
        players=listing(map(player_name, study.context.get("strategies", ()))),
        title=heading_of(study),
        study=study,
        cautions=cautions(study),
        setup=setup_line(study),
        sections=sections_of(study),
        parts=Part,
        images=images,
        version=sim.__version__,
    )


def _unused_stem(name: str, files: dict[str, bytes]) -> str:
    """Returns a file name for a figure that no other has, also on a disk that ignores letter case."""
    taken = {file.casefold() for file in files}
    stem = re.sub(r"\W+", "_", name)
    while f"figures/{stem}.svg".casefold() in taken:
        stem += "_"
    return stem


def _csv(frame: pl.DataFrame) -> bytes:
    return csv_file([frame.columns, *frame.iter_rows()])


def _parquet(frame: pl.DataFrame) -> bytes:
    content = io.BytesIO()
    frame.write_parquet(content)
    return content.getvalue()


def write_pages(study: Study, folder: Path) -> None:
    """Writes the page, the figures and every table that has rows into a results folder."""
    files: dict[str, bytes] = {}
    for name, rows in study.tables.items():
        if rows:
            frame = frame_of(rows)
            files[f"tables/{name}.parquet"] = _parquet(frame)
            files[f"tables/{name}.csv"] = _csv(frame)
    files[PAGE] = page_html(study, files).encode()
    write_outputs(folder, files)


def index_html(batch: Study) -> str:
    """Returns the page that lists a batch's experiments."""
    template = _TEMPLATES.get_template("index.html")
    return template.render(title=batch.context["title"], rows=batch.tables["experiments"], version=sim.__version__)
