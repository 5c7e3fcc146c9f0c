"""The files of a run folder that people read. All of them are made from the store."""

import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from itertools import groupby
from operator import call
from pathlib import Path
from typing import Any

from topictk.numerics.threads import Workers, serial_blas, usable_cores
from topictk.report.csvfile import Columns, write_csv
from topictk.report.parquetfile import write_parquet
from topictk.report.tables import model_tables, score_table, vocabulary_table
from topictk.report.topics import Topics
from topictk.report.validation import Findings
from topictk.store.folder import inside
from topictk.store.format import FORMAT, file_sha256
from topictk.store.memo import Memo, edits_to
from topictk.store.outputs import Outputs
from topictk.store.results import Results, Sweep

_OF_THE_FITS = ("scores.csv", "vocabulary.csv")
"""No edit changes these."""
_LARGE = ("documents", "passages")


def write_outputs(results: Results, *, after_edit: bool = False, threads: int | None = None) -> None:
    """The caller holds the folder's lock, and has called `take_edits`.

    After an edit, only what the log's changes bear on is worked out again.
    """
    outputs, memo = Outputs.of_run(results.folder), Memo.of(results, afresh=not after_edit)
    workers = Workers(threads or usable_cores())
    with outputs.staging() as staged, serial_blas():
        tables = run_tables(results)

        def stage(names: list[str]) -> None:
            for name in names:
                _stage_table(results, name, tables[name], inside(staged, name), memo)

        # A model's tables share what they work out, so they stay on one thread.
        by_model = [list(names) for _, names in groupby(tables, lambda name: Path(name).parent)]
        tasks: list[Callable[[], Any]] = [_report_writer, *(partial(stage, names) for names in by_model)]
        write_report = workers.map(call, tasks)[0]
        text = json.dumps(summary(results), indent=2, ensure_ascii=False)
        (staged / "run.json").write_text(text + "\n", "utf-8", "replace")
        write_report(results, staged / "report.html", memo=memo, workers=workers)
        outputs.deliver(staged, set_aside=True)


def _report_writer() -> Any:
    """The charts' libraries are slow to import, and most commands that may write outputs end up not to."""
    from topictk.report.page.build import write_report

    return write_report


def _stage_table(results: Results, name: str, make: Callable[[], Columns], path: Path, memo: Memo) -> None:
    def written() -> str:
        (write_parquet if path.suffix == ".parquet" else write_csv)(path, make())
        return file_sha256(path)

    sweep = results.sweeps.get(name.partition("/")[0])
    edits = () if name in _OF_THE_FITS else results.log if sweep is None else edits_to(results, sweep)
    checked = results.validation if Path(name).stem.startswith("validation") else None
    checksum, present = memo(name, written, edits, checked), inside(results.folder, name)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(OSError):
            shutil.copyfile(present, path)
        if not path.exists() or file_sha256(path) != checksum:
            written()


def run_tables(results: Results) -> dict[str, Callable[[], Columns]]:
    """How to make each table of the run folder, by its file's name."""
    makers: dict[str, Callable[[], Columns]] = {
        "scores.csv": partial(score_table, results),
        "vocabulary.csv": partial(vocabulary_table, results.corpus),
    }
    large = "parquet" if results.config.get("large_tables") == "parquet" else "csv"
    for name, sweep in results.sweeps.items():
        tables = model_tables(Topics.of(results, sweep)) | Findings(results, sweep).tables
        makers |= {
            f"{name}/{stem}.{large if stem in _LARGE else 'csv'}": make for stem, make in tables.items()
        }
    return makers


def summary(results: Results) -> dict[str, Any]:
    """The content of run.json."""
    corpus = results.corpus
    sizes = {"documents": len(corpus.documents), "words": len(corpus.vocabulary), "language": corpus.language}
    return {
        "format": FORMAT,
        "corpus": sizes | ({"passages": corpus.rows} if corpus.has_passages else {}),
        "models": {name: _model_summary(sweep) for name, sweep in results.sweeps.items()},
        "leading": results.leading and asdict(results.leading),
        "notes": results.notes,
        "failures": results.failures,
        "config": results.config,
        "versions": results.versions,
    }


def _model_summary(sweep: Sweep) -> dict[str, Any]:
    reason = sweep.choice.reason
    if sweep.overruled is not None:
        reason = f"You chose k = {sweep.k}. The run's own choice was {sweep.choice.k}. {reason}"
    return {
        **asdict(sweep.method),
        "k": sweep.k,
        "broad_k": sweep.broad_k,
        "seed": sweep.seed,
        "shortlist": sweep.choice.shortlist,
        "reason": reason,
        "overruled": sweep.overruled is not None,
    }
