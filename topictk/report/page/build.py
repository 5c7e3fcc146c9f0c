"""report.html: one file, with its data, styles and scripts inside it."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from itertools import zip_longest
from operator import call
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from topictk.core.corpus import CorpusRecord
from topictk.core.files import replacing
from topictk.numerics.threads import Workers
from topictk.report import overview
from topictk.report.charts.figure import THEME
from topictk.report.comparison import compare
from topictk.report.methods import write_methods
from topictk.report.page import documents
from topictk.report.page.counts import group_counts
from topictk.report.page.rendering import assets, compact, packed, packed_list, render, vega_script
from topictk.report.page.sections import Budget, Section, candidate_rows, section
from topictk.report.page.topics import spellings
from topictk.report.rows import mapped_rows
from topictk.report.scores import coherences, medians, replicate_noun, rule_of
from topictk.report.topics import PALETTE, document_noun, row_noun
from topictk.report.validation import Findings
from topictk.store.memo import NO_MEMO, Memo
from topictk.store.results import Results

_PAGE_BYTES = 9_800_000
_TEXT_BYTES = 6_500_000
_ROOM_STEP = 100_000
"""So that a longer name seldom changes the room for the texts, which are slow to pack."""
STYLES = ("base.css", "topics.css", "documents.css")
SCRIPTS = (
    *("text.js", "source.js", "dom.js", "route.js", "charts.js"),
    *("choosing.js", "topic.js", "map.js", "documents.js", "main.js"),
)


def write_report(
    results: Results,
    path: Path,
    *,
    with_text: bool = True,
    memo: Memo = NO_MEMO,
    workers: Workers | None = None,
) -> None:
    """Without text the page names the documents, and gives their topics, but quotes none of them."""
    corpus, count = results.corpus, max(len(results.sweeps), 1)
    workers, budget = workers or Workers(), Budget.among(count)

    @cache
    def packed_texts(rows: tuple[int, ...], room: int) -> str:
        piece = "texts" if room == _TEXT_BYTES else "texts in less room"
        return memo(piece, partial(documents.packed_texts, corpus, np.array(rows), room), rows, room)

    tasks: list[Callable[[], Any]] = [
        partial(section, results, sweep, Budget.among(count), memo) for sweep in results.sweeps.values()
    ]
    if with_text and corpus.rows <= budget.listed and workers.threads > 1:
        # These will be the rows, and most likely the room. Unlike the sections, compressing needs no GIL.
        tasks.append(partial(packed_texts, tuple(range(corpus.rows)), _TEXT_BYTES))
    parts: list[Section] = workers.map(call, tasks)[: len(results.sweeps)]
    sections = dict(zip(results.sweeps, parts, strict=True))

    def by_model(piece: str, make: Callable[..., Any], *more: Any) -> list[Any]:
        """What follows from each model's chosen fit, whatever its topics are named."""
        fits = {part.sweep.name: (part.sweep.k, part.chosen.model) for part in parts}
        return [
            memo(f"{piece} of {name}", partial(make, corpus, model, *more), k, model.edits, *more)
            for name, (k, model) in fits.items()
        ]

    outliers = by_model("outliers", documents.outlier_notes)
    typical = [
        row for ranked in zip_longest(*(part.typical for part in parts)) for row in ranked if row is not None
    ]
    wanted = np.array([*typical, *(row for found in outliers for row, _ in found)], int)
    rows = np.unique(
        np.r_[documents.sampled_rows(corpus, budget.listed), mapped_rows(corpus, budget.mapped), wanted]
    )
    # These are what source.js reads. A list has an item for each model.
    data = {
        "run": run_data(corpus, parts, budget, with_text),
        "fits": [part.fits for part in parts],
        "figures": [part.figures for part in parts],
        "outliers": outliers,
    }
    blocks = {name: packed(value) for name, value in data.items()}
    blocks["listing"] = memo("listing", lambda: packed(documents.listing(corpus, rows)), rows)
    # As text, so that an edit doesn't parse and write again every row of the other models.
    assignments = partial(by_model, "assignment text", lambda *of: compact(documents.assignments(*of)), rows)
    edits = [(part.sweep.k, part.chosen.model.edits) for part in parts]
    blocks["assignments"] = memo("assignments", lambda: packed_list(assignments()), edits, rows)
    texts = {
        "body": body(results, sections, with_text),
        "styles": assets(*STYLES),
        "scripts": assets(*SCRIPTS),
        "vega": vega_script(),
    }
    blocks["spellings"] = packed([])
    if with_text:
        taken = sum(len(text.encode(errors="replace")) for text in (blocks | texts).values())
        room = min((_PAGE_BYTES - taken) // _ROOM_STEP * _ROOM_STEP, _TEXT_BYTES)
        spelled = partial(spellings, corpus, dict.fromkeys(typical), memo)
        # The spellings are too small to need room, so they are found while the texts are compressed.
        tasks = [
            partial(packed_texts, tuple(rows.tolist()), room),
            lambda: packed(memo("spellings", spelled, typical)),
        ]
        blocks["texts"], blocks["spellings"] = workers.map(call, tasks)
    page = render("page.html", title=overview.run_title(results), blocks=blocks, **texts)
    with replacing(path) as file:
        file.write_bytes(page.encode(errors="replace"))


def body(results: Results, sections: Mapping[str, Section], with_text: bool, *, served: bool = False) -> str:
    """`served` is for the app, which has all of the run, and edits it."""
    corpus = results.corpus
    chosen = {name: part.chosen for name, part in sections.items()}
    findings = {name: Findings(results, part.sweep) for name, part in sections.items()}
    return render(
        "body.html",
        results=results,
        sections=sections,
        with_text=with_text,
        served=served,
        title=overview.run_title(results),
        facts=overview.facts(corpus),
        unused=overview.unused_documents(corpus, next((topics.model for topics in chosen.values()), None)),
        dropped=overview.dropped_words(corpus),
        comparison=compare(results, chosen) if len(chosen) > 1 else None,
        findings=findings,
        validated=[name for name, found in findings.items() if found],
        row_noun=row_noun(corpus),
        document_noun=document_noun(corpus),
        coherences=coherences,
        group_counts=group_counts,
        medians=medians,
        rule_of=partial(rule_of, results),
        write_methods=write_methods,
        settings=yaml.safe_dump(
            results.config | {"versions": results.versions}, allow_unicode=True, sort_keys=False
        ),
    )


def run_data(corpus: CorpusRecord, parts: list[Section], budget: Budget, with_text: bool) -> dict[str, Any]:
    among = candidate_rows(corpus, budget.listed)
    return {
        "palette": PALETTE,
        "theme": THEME,
        "isTable": corpus.table is not None,
        "hasText": with_text,
        "hasPassages": corpus.has_passages,
        "rows": {"noun": row_noun(corpus), "total": corpus.rows},
        "whole": {"noun": document_noun(corpus), "total": len(corpus.documents)},
        "timeKind": None if corpus.documents.time is None else corpus.documents.time_kind,
        "typicalAmong": None if among is None else len(among),
        "models": [
            {
                "name": part.sweep.name,
                "k": part.sweep.k,
                "broadK": part.sweep.broad_k,
                "ks": sorted(part.fits),
                "shortlist": part.sweep.choice.shortlist,
                "replicates": f"{part.sweep.replicates} {replicate_noun(part.sweep)}s",
                "coherence": (coherences(part.sweep, part.sweep.k) or [None])[0],
            }
            for part in parts
        ],
    }
