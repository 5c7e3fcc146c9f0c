"""Figures as files, at the size at which a journal prints them."""

import math
import re
import textwrap
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import vl_convert

from topictk.export.processes import Pools
from topictk.report.charts.figure import ACCENT, COLUMNS, OVERHANG, Figure
from topictk.report.charts.fonts import with_fonts

Size: TypeAlias = tuple[float, float]
"""A width and a height, in points."""

_PAGE = (510, 652)
"""In points: 180 by 230 mm, the most that two columns of a journal hold."""
_LARGEST, _SMALLEST = 0.75, 0.6
"""Points for a pixel, which make the labels 8.3 and 6.6 points high."""
_PPI = 300
_MOST_PIXELS = 8_000_000
# In pixels.
_TALL = 1000
_PANEL_WIDTH, _NARROWEST_PANEL, _LOWEST_CURVE, _AROUND_PANEL = 215, 90, 72, 58
_HEADING_LETTER, _SPARE = 6.3, 8
_SIZE = re.compile(r' width="([\d.]+)" height="([\d.]+)"')


def pages(figure: Figure) -> list[Figure]:
    """Panels that one page can't hold go on in further figures."""
    if not figure.panels:
        return [figure]
    ranks = sorted({row["rank"] for row in figure.rows})  # type: ignore[type-var]
    lines, height, rows = math.ceil(len(ranks) / COLUMNS), figure.height, figure.rows
    if figure.axes:
        # A topic's own colour says nothing in its own panel, and the pale ones are lost in grey.
        rows = [row | {"colour": ACCENT} if "colour" in row else row for row in rows]
    lowest = _LOWEST_CURVE if figure.axes and figure.axes[1] else height
    count = math.ceil(lines / max(_TALL // (lowest + _AROUND_PANEL), 1))
    lines = math.ceil(lines / count)
    height = max(min(height, _TALL // lines - _AROUND_PANEL), lowest)
    page_of = {rank: at // (COLUMNS * lines) for at, rank in enumerate(ranks)}
    count = max(page_of.values()) + 1
    return [
        replace(
            figure,
            title=figure.title + f" ({page + 1} of {count})" * (count > 1),
            rows=[row for row in rows if page_of[row["rank"]] == page],
            width=min(figure.width, _PANEL_WIDTH),
            height=height,
        )
        for page in range(count)
    ]


def load_vega(processes: Executor) -> None:
    """A process's first drawing loads Vega. That can happen while the figures are worked out."""
    processes.submit(vl_convert.vegalite_to_svg, {"mark": "point"})


def write_figure(figure: Figure, stem: Path, pools: Pools) -> Callable[[], Size]:
    """Start to draw it. What is returned waits for that, and writes the SVG, PDF and PNG."""
    drawing = pools.threads.submit(_files, figure, pools)

    def write() -> Size:
        contents, size = drawing.result()
        stem.parent.mkdir(parents=True, exist_ok=True)
        for suffix, content in contents.items():
            stem.with_suffix(suffix).write_bytes(content)
        return size

    return write


def _files(figure: Figure, pools: Pools) -> tuple[dict[str, bytes], Size]:
    svg, width, height = _drawn(figure, pools)
    # Only drawing shows how much room the panels' labels take.
    while figure.panels and figure.width > _NARROWEST_PANEL and (excess := width - _PAGE[0] / _SMALLEST) > 0:
        figure = replace(figure, width=max(figure.width - int(excess / COLUMNS) - _SPARE, _NARROWEST_PANEL))
        svg, width, height = _drawn(figure, pools)
    plain = svg.encode(errors="replace")
    scale = max(min(_LARGEST, _PAGE[0] / width, _PAGE[1] / height), _SMALLEST)
    width, height = round(width * scale), round(height * scale)
    # Rounding leaves a sliver at the edge, which would be transparent.
    svg = svg.replace(">", '><rect x="-5%" y="-5%" width="110%" height="110%" fill="white"/>', 1)
    svg = with_fonts(_SIZE.sub(f' width="{width}" height="{height}"', svg, 1))
    # A tree of hundreds of leaves is drawn less finely, or it would take gigabytes.
    ppi = min(_PPI, 72 * math.sqrt(_MOST_PIXELS / (width * height)))
    pdf = pools.processes.submit(vl_convert.svg_to_pdf, svg)
    png = pools.processes.submit(vl_convert.svg_to_png, svg, ppi=ppi)
    return {".svg": plain, ".pdf": pdf.result(), ".png": png.result()}, (width, height)


def _drawn(figure: Figure, pools: Pools) -> tuple[str, float, float]:
    """The SVG, and its size in pixels. A panel's heading wraps, as print has no tooltip for the rest."""
    if figure.panels:
        letters = int((figure.width + OVERHANG) / _HEADING_LETTER)
        headings = {row["panel"] for row in figure.rows}
        wrapped = {heading: textwrap.fill(str(heading), letters) for heading in headings}
        figure = replace(figure, rows=[row | {"panel": wrapped[row["panel"]]} for row in figure.rows])
    svg = pools.processes.submit(vl_convert.vegalite_to_svg, figure.spec(), allowed_base_urls=[]).result()
    width, height = map(float, _SIZE.findall(svg[:400])[0])
    return svg, width, height
