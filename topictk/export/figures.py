"""Figures as files, at the size at which a journal prints them."""

import math
import re
import signal
import textwrap
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import loky
import vl_convert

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
_MOST_PROCESSES = 4
"""Each holds its own copy of Vega, and more would wait for figures."""
_IDLE_SECONDS = 60
"""After which a process ends, in case ours was killed."""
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


class Converter:
    """Draws figures in other processes, as the library that does so stops Python's threads."""

    def __init__(self, cores: int) -> None:
        count = min(cores, _MOST_PROCESSES)
        ignore_ctrl_c = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
        self.processes = loky.ProcessPoolExecutor(count, timeout=_IDLE_SECONDS, **ignore_ctrl_c)
        self.threads = ThreadPoolExecutor(2 * count, "topictk-figure")
        """Each sees one figure through the processes."""
        for _ in range(count):
            # The first drawing loads Vega, which can happen while the figures are worked out.
            self.to_svg({"mark": "point"})

    def to_svg(self, spec: dict[str, Any]) -> Future[str]:
        drawn: Future[str] = self.processes.submit(vl_convert.vegalite_to_svg, spec, allowed_base_urls=[])
        return drawn

    def close(self) -> None:
        self.threads.shutdown(wait=False, cancel_futures=True)
        self.processes.shutdown(kill_workers=True)


def write_figure(figure: Figure, stem: Path, converter: Converter) -> Callable[[], Size]:
    """Start to draw it. What is returned waits for that, and writes the SVG, PDF and PNG."""
    drawing = converter.threads.submit(_files, figure, converter)

    def write() -> Size:
        contents, size = drawing.result()
        stem.parent.mkdir(parents=True, exist_ok=True)
        for suffix, content in contents.items():
            stem.with_suffix(suffix).write_bytes(content)
        return size

    return write


def _files(figure: Figure, converter: Converter) -> tuple[dict[str, bytes], Size]:
    svg, width, height = _drawn(figure, converter)
    # Only drawing shows how much room the panels' labels take.
    while figure.panels and figure.width > _NARROWEST_PANEL and (excess := width - _PAGE[0] / _SMALLEST) > 0:
        figure = replace(figure, width=max(figure.width - int(excess / COLUMNS) - _SPARE, _NARROWEST_PANEL))
        svg, width, height = _drawn(figure, converter)
    plain = svg.encode(errors="replace")
    scale = max(min(_LARGEST, _PAGE[0] / width, _PAGE[1] / height), _SMALLEST)
    width, height = round(width * scale), round(height * scale)
    # Rounding leaves a sliver at the edge, which would be transparent.
    svg = svg.replace(">", '><rect x="-5%" y="-5%" width="110%" height="110%" fill="white"/>', 1)
    svg = with_fonts(_SIZE.sub(f' width="{width}" height="{height}"', svg, 1))
    # A tree of hundreds of leaves is drawn less finely, or it would take gigabytes.
    ppi = min(_PPI, 72 * math.sqrt(_MOST_PIXELS / (width * height)))
    pdf = converter.processes.submit(vl_convert.svg_to_pdf, svg)
    png = converter.processes.submit(vl_convert.svg_to_png, svg, ppi=ppi)
    return {".svg": plain, ".pdf": pdf.result(), ".png": png.result()}, (width, height)


def _drawn(figure: Figure, converter: Converter) -> tuple[str, float, float]:
    """The SVG, and its size in pixels. A panel's heading wraps, as print has no tooltip for the rest."""
    if figure.panels:
        letters = int((figure.width + OVERHANG) / _HEADING_LETTER)
        headings = {row["panel"] for row in figure.rows}
        wrapped = {heading: textwrap.fill(str(heading), letters) for heading in headings}
        figure = replace(figure, rows=[row | {"panel": wrapped[row["panel"]]} for row in figure.rows])
    svg = converter.to_svg(figure.spec()).result()
    width, height = map(float, _SIZE.findall(svg[:400])[0])
    return svg, width, height
