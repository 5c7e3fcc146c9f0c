"""What gets sent to others: the report, a workbook, tables for a paper, and figures."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path

import numpy as np

from topictk.core.corpus import CorpusRecord
from topictk.core.dates import time_text
from topictk.export import paper_tables
from topictk.export.allowed import shareable
from topictk.export.figures import load_vega, pages, write_figure
from topictk.export.latex import latex_document, latex_figure, latex_table
from topictk.export.processes import Pools, started_pools
from topictk.export.table import PaperTable, markdown_text
from topictk.export.word import WordDocument
from topictk.export.workbook import write_workbook
from topictk.report import tables
from topictk.report.charts.catalogue import sweep_figures
from topictk.report.charts.views import table_cells
from topictk.report.csvfile import Columns, write_csv
from topictk.report.methods import write_methods
from topictk.report.page.build import write_report
from topictk.report.topics import Topics
from topictk.report.validation import Findings
from topictk.store.folder import inside
from topictk.store.outputs import Outputs
from topictk.store.results import Results, Sweep

_REPORT, _WORKBOOK = "report.html", "topics.xlsx"
_PRINTED = ("differences", "curves", "counts", "growth", "trends", "quality")
"""The kinds of figure that go into paper.docx and paper.tex."""
_MOST_SENT = 100_000_000
"""Roughly the bytes of tables that another process may be sent, as that takes several copies of them."""


def export_run(results: Results, folder: Path, *, with_text: bool = False) -> list[Path]:
    """Write the files in place of an earlier export's, and list them. The user's own are left alone."""
    outputs = Outputs.of_export(folder)
    with outputs.staging() as staged, started_pools(load_vega) as pools:
        results = shareable(results, with_text)
        papers = {name: _paper_tables(results, sweep) for name, sweep in results.sweeps.items()}
        # The workbook and the figures go first, to be made by other processes while the rest is written.
        sheets = _sheets(results, papers, with_text)
        last_steps = [_start_workbook(results, sheets, with_text, staged / _WORKBOOK, pools)]
        for name, sweep in results.sweeps.items():
            last_steps.append(_write_model(results, sweep, papers[name], inside(staged, name), pools))
        write_report(results, staged / _REPORT, with_text=with_text)
        if len(results.sweeps) > 1:
            _write_table(paper_tables.comparison_table(results), staged / "models")
        for step in last_steps:
            step()
        return outputs.deliver(staged, set_aside=False, with_text=with_text)


def _start_workbook(
    results: Results, sheets: Iterator[tuple[str, str, Columns]], with_text: bool, path: Path, pools: Pools
) -> Callable[[], None]:
    """Gives the step that finishes it. A large one is written by that step, one table at a time."""
    corpus = results.corpus
    text = len(corpus.texts.values) if with_text and corpus.texts is not None else 0
    columns = len(corpus.documents.columns) + (0 if corpus.table is None else len(corpus.table.columns))
    # A share is a float32, and the id, the topic and each other cell a Python object.
    size = sum(corpus.rows * (4 * sweep.k + 50 * (columns + 5)) + text for sweep in results.sweeps.values())
    if size > _MOST_SENT:
        return partial(write_workbook, path, sheets)
    return pools.processes.submit(write_workbook, path, list(sheets)).result


def _sheets(
    results: Results, papers: Mapping[str, Mapping[str, PaperTable]], with_text: bool
) -> Iterator[tuple[str, str, Columns]]:
    corpus = results.corpus
    for name, sweep in results.sweeps.items():
        topics = Topics.of(results, sweep)
        for stem, make in tables.model_tables(topics).items():
            table = make()
            if stem == "documents":
                table = tables.with_columns(table, _metadata(corpus))
            if with_text and stem == ("passages" if corpus.has_passages else "documents"):
                table = tables.with_columns(table, _content(corpus))
            yield name, stem, table
        yield from ((name, stem, make()) for stem, make in Findings(results, sweep).tables.items())
    yield "", "scores", tables.score_table(results)
    for name, own in papers.items():
        yield from ((name, f"paper {stem}", table.data()) for stem, table in own.items())


def _metadata(corpus: CorpusRecord) -> Columns:
    documents = corpus.documents
    columns: Columns = dict(documents.groups)
    if documents.label is not None and documents.label not in documents.groups.values():
        columns = tables.with_columns(columns, {"label": documents.label})
    if documents.time is not None:
        times = [None if math.isnan(time) else time for time in documents.time.tolist()]
        dates = [time and time_text(time, True) for time in times] if documents.time_kind == "date" else times
        columns = tables.with_columns(columns, {"time": dates})
    kept = {name: own.cells() for name, own in documents.columns.items() if own.role and name not in columns}
    return tables.with_columns(columns, kept)


def _content(corpus: CorpusRecord) -> Columns:
    """The rows' texts, or a table's own columns."""
    if (table := corpus.table) is None:
        return {} if corpus.texts is None else {"text": list(corpus.texts)}
    return {
        name: values.tolist() if levels is None else [None if np.isnan(v) else levels[int(v)] for v in values]
        for name, levels, values in zip(table.columns, table.levels, table.values.T, strict=True)
    }


def _write_model(
    results: Results, sweep: Sweep, papers: Mapping[str, PaperTable], folder: Path, pools: Pools
) -> Callable[[], None]:
    """Each table and figure has files of its own. paper.docx and paper.tex hold those that papers print.

    Gives the step that writes the figures and those two, which must wait for the drawings.
    """
    topics_at = cache(partial(Topics.of, results, sweep))
    topics, word, latex = topics_at(sweep.k), WordDocument(), []
    paragraph, cited = write_methods(results, sweep.name)
    listed = ["", "## References", "", *(f"- {markdown_text(each)}" for each in cited)] if cited else []
    _write(folder / "methods.md", "\n".join(["# Methods", "", markdown_text(paragraph), *listed, ""]))
    word.section("Methods", [paragraph])
    if cited:
        word.section("References", cited)
    word.section("Tables and figures")
    for name, table in papers.items():
        _write_table(table, folder / "tables" / name)
        write_csv(folder / "tables" / f"{name}.csv", table.data())
        word.table(table)
        latex.append(rf"\input{{tables/{name}}}")
    _write_views(topics, folder / "tables")
    captions, drawings, places = [], [], {kind: at for at, kind in enumerate(_PRINTED)}
    figures = sweep_figures(results, sweep, topics_at)
    for name in sorted(figures, key=lambda name: places.get(name.partition("-")[0], len(places))):
        figure = figures[name]()
        for number, page in enumerate(pages(figure) if figure else (), 1):
            stem = folder / "figures" / (f"{name}-{number}" if number > 1 else name)
            drawings.append((stem, page.title, page.caption, write_figure(page, stem, pools)))
            captions.append(
                f"`{stem.name}`: **{markdown_text(page.title)}.** {markdown_text(page.caption)}\n"
            )
    _write(folder / "figures" / "captions.md", "\n".join(captions))

    def finish() -> None:
        for stem, title, caption, write in drawings:
            size = write()
            if stem.name.partition("-")[0] in _PRINTED:
                word.figure(stem.with_suffix(".png"), size, title, caption)
                latex.append(latex_figure(f"figures/{stem.name}.pdf", size, f"{title}. {caption}"))
        _write(folder / "paper.tex", latex_document(latex))
        word.save(folder / "paper.docx")

    return finish


def _paper_tables(results: Results, sweep: Sweep) -> dict[str, PaperTable]:
    makers = paper_tables.model_tables(Topics.of(results, sweep))
    makers["scores"] = partial(paper_tables.score_table, sweep)
    return {name: table for name, make in makers.items() if (table := make())} | {
        name: PaperTable(f"{found.title}.", found.columns, found.alignment, found.caption)
        for name, found in Findings(results, sweep).printed.items()
    }


def _write_views(topics: Topics, folder: Path) -> None:
    for view in topics.model.views:
        write_csv(folder / f"view-{view.name}.csv", tables.view_table(topics.corpus, view, topics.names))
        if view.chart == "table":
            columns = table_cells(view, topics)
            _write_table(PaperTable(view.title, columns, "l" * len(columns)), folder / f"view-{view.name}")


def _write_table(table: PaperTable, stem: Path) -> None:
    _write(stem.with_suffix(".md"), table.markdown())
    _write(stem.with_suffix(".tex"), latex_table(table))


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(errors="replace"))
