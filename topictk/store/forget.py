"""Text that the user has taken out of the data must not live on in the run folder."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from topictk.core.corpus import CorpusRecord
from topictk.core.files import PARTIAL
from topictk.core.ragged import Texts
from topictk.core.sequences import Strings
from topictk.store.cache import EMPTIED, Cache
from topictk.store.corpus import load_corpus
from topictk.store.edits import ever_proposed, names_by_fit, read_log, without_proposals, write_log
from topictk.store.folder import EDITED, inside, remove
from topictk.store.format import (
    RECORD,
    DamagedError,
    damage_errors,
    read_bundle,
    read_checked_json,
    write_bundle,
)
from topictk.store.outputs import Outputs
from topictk.store.validation import SHEETS, blank_sheets, read_validation, write_validation

_CONTENT = ("texts.values", "table", "counts.values")
_MEMBERSHIPS = ("labels", "doc_topic", "order")

_log = logging.getLogger("topictk")


def forget_earlier_data(cache: Cache, key: str, corpus: CorpusRecord) -> bool:
    """For the end of a run, whose corpus has this key, and whose outputs are written again after it.

    False if some of the data had to stay.
    """
    earlier = [path for path in cache.entries("corpus") if path.name != key]
    other = [path for path in earlier if _content(path) != _content(cache.path("corpus", key))]
    # Much of a text can be recovered from its embedding.
    going = cache.unused("features") if other else []
    if any(_has_more(path, corpus) for path in other):
        _forget_proposals(cache.folder)
        _forget_fits(cache)
        _forget_outputs(cache.folder)
    # The corpora go last: after a crash, they tell the next run what is left to do.
    going += [*(path for path in cache.entries("links") if path.name != key), *earlier]
    for path in going:
        remove(path)
    if held := [*filter(Path.exists, going), *inside(cache.folder, "store").glob(f"*/{PARTIAL}*")]:
        _log.warning(
            "The earlier data is still in %s, which another program has open, such as a notebook that has "
            "loaded this run. Close it, and run again.",
            ", ".join(map(str, held)),
        )
    return not held


def _content(corpus: Path) -> object:
    """The checksum of the texts, or for want of them of the cells or the counts."""
    try:
        with damage_errors(corpus):
            arrays = read_checked_json(corpus / RECORD)["arrays"]
            return next((arrays[name] for name in _CONTENT if name in arrays), None)
    except DamagedError:
        return None


def _has_more(earlier: Path, current: CorpusRecord) -> bool:
    """Whether a document of an earlier corpus is gone or changed. If that can't be told, one may be."""
    try:
        before = load_corpus(earlier)
        kept = np.sort(np.fromiter(chain(_documents(current, before), [_fingerprint(b"")]), np.uint64))
        had = np.sort(np.fromiter(_documents(before, current), np.uint64))
        return bool((kept.take(np.searchsorted(kept, had), mode="clip") != had).any())
    except DamagedError:
        return True


def _documents(corpus: CorpusRecord, other: CorpusRecord) -> Iterator[int]:
    """A fingerprint of each text, however it is split into passages."""
    if corpus.texts is None:
        yield from (_fingerprint(ascii(content).encode()) for content in _contents(corpus, other))
        return
    firsts = np.searchsorted(corpus.parents, np.arange(len(corpus.documents) + 1))
    for text in Strings(Texts(corpus.texts.values, corpus.texts.offsets[firsts])):
        yield _fingerprint(text.encode())


def _contents(corpus: CorpusRecord, other: CorpusRecord) -> Iterator[object]:
    """Each row's id, and its cells or counts in the columns or words that the other corpus has too.

    The id alone may be only the row's number, which the next row inherits.
    """
    if (table := corpus.table) is not None:
        shared = sorted(set(table.columns) & set(other.table.columns if other.table else ()))
        places = [table.columns.index(name) for name in shared]
        columns = [(table.levels[at], table.values[:, at].tolist()) for at in places]
        cells = ([levels[int(v)] if levels and v == v else v for v in values] for levels, values in columns)
        yield from zip(corpus.documents.ids, *cells, strict=True)
        return
    words, counts = set(other.vocabulary), corpus.counts
    for row, (start, stop) in enumerate(pairwise(counts.indptr.tolist())):
        held = map(corpus.vocabulary.__getitem__, counts.indices[start:stop].tolist())
        pairs = zip(held, map(float, counts.data[start:stop]), strict=True)
        yield corpus.documents.ids[corpus.parents[row]], sorted(pair for pair in pairs if pair[0] in words)


def _fingerprint(text: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(b"".join(text.split()), digest_size=8).digest())


def _forget_proposals(folder: Path) -> None:
    """A language model may have repeated any text that it was shown."""
    log, answers, checked = read_log(folder), inside(folder, "store", "labels"), read_validation(folder)
    names = {each.name for each in ever_proposed(log)}
    # A coders' sheet may have a name that has since been undone.
    for path in answers.glob("*.json"):
        with suppress(DamagedError), damage_errors(path):
            names.add(read_checked_json(path)["name"])
    sheets = [
        replace(sheet, names={topic: name for topic, name in sheet.names.items() if name not in names})
        for sheet in checked.sheets
    ]
    if sheets != checked.sheets:
        write_validation(folder, replace(checked, sheets=sheets))
    if len(kept := without_proposals(log)) < len(log):
        write_log(folder, kept)
        _log.warning(
            "Documents have left the data, so the model-written names, which may quote them, are removed. "
            "`topictk label` gets new ones."
        )
    remove(answers)


def _forget_fits(cache: Cache) -> None:
    """A fit's own tables and notes may quote a document. An edited fit keeps what `carry` needs."""
    edited = names_by_fit(read_log(cache.folder))
    for path in cache.unused("fits"):
        kept = None
        if path.name in edited:
            with suppress(DamagedError):
                # Copies, as a mapped file can't be removed on Windows.
                kept = {
                    name: array.copy() for name, array in read_bundle(path)[1].items() if name in _MEMBERSHIPS
                }
        remove(path)
        if kept and not path.exists():
            write_bundle(path, EMPTIED, kept)


def _forget_outputs(folder: Path) -> None:
    """What the user has changed is theirs to remove."""
    export = Outputs.of_export(inside(folder, "export"))
    staying, theirs = export.withdraw(), [inside(folder, EDITED)]
    for model in sorted({sheet.model for sheet in read_validation(folder).sheets}):
        theirs.append(inside(folder, model, SHEETS))
        blank_sheets(theirs[-1]).withdraw()
    staying += [path for place in theirs for path in sorted(place.rglob("[!.]*")) if path.is_file()]
    if export.listed.files:
        _log.warning("Documents have left the data, so the export that had them is removed. Export again.")
    if staying:
        _log.warning(
            "These files stay, as you changed them or have them open, and may hold removed text: %s.",
            ", ".join(map(str, staying)),
        )
