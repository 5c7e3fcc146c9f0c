"""The manifest, which says what the last finished run consists of, and opening a run through it."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter

from topictk.analysis.editing import edited
from topictk.core.corpus import CorpusRecord
from topictk.core.edits import Edit
from topictk.core.errors import InputError
from topictk.core.model import ModelRecord
from topictk.store.cache import Cache
from topictk.store.corpus import load_corpus
from topictk.store.edits import FILE, Log, choices, damaged, edits_of, forget_words, names_by_fit, read_log
from topictk.store.fits import StoredVectors, load_model
from topictk.store.folder import OWN_ENTRIES, inside, require_run
from topictk.store.format import DamagedError, damage_errors, read_checked_json, require, write_checked_json
from topictk.store.links import write_links
from topictk.store.results import About, Leading, Results, Sweep
from topictk.store.validation import read_validation

_FOLDER_NAME = re.compile(r"[^./\\:\x00-\x1f][^/\\:\x00-\x1f]*")
_HELD_BYTES, _FEWEST_HELD = 200_000_000, 4
"""About so much of the fits stays in memory once it is read, with all that they remember. So do each
model's two levels."""


@dataclass(frozen=True)
class Manifest:
    corpus: str
    """The corpus's key."""
    sweeps: list[Sweep]
    scores: dict[str, About]
    config: dict[str, Any]
    versions: dict[str, str]
    notes: list[str]
    failures: list[str]
    leading: Leading | None = None


class _Select(BaseModel):
    score: str = "auto"
    at_least: dict[str, float] = {}
    at_most: dict[str, float] = {}


class _Model(BaseModel):
    select: _Select | None = None


class _Score(BaseModel):
    name: str = ""
    label: str = ""


class _Corpus(BaseModel):
    path: list[str] | None = None
    text: list[str] | None = None
    id: str | None = None
    label: str | None = None


class _Config(BaseModel):
    """The parts of the config that a report reads."""

    corpus: _Corpus = _Corpus()
    models: list[_Model] = []
    scores: list[_Score] = []
    select: _Select | None = None


def manifest_path(folder: Path) -> Path:
    return inside(folder, "store", "manifest.json")


def write_manifest(folder: Path, manifest: Manifest, corpus: CorpusRecord) -> None:
    """The edited fits that leave the run are first linked to its corpus, while their own is still there."""
    if leaving := names_by_fit(read_log(folder)).keys() - _sizes(manifest).keys():
        with suppress(DamagedError):
            last = _read_manifest(folder)
            write_links(Cache(folder), leaving, _sizes(last), last.corpus, manifest.corpus, corpus)
    write_checked_json(manifest_path(folder), asdict(manifest))
    forget_words(folder, corpus.vocabulary)


def refuse_newer(folder: Path) -> None:
    """A damaged manifest will be written again, but a newer release's must be left alone."""
    try:
        read_checked_json(manifest_path(folder))
    except DamagedError:
        return


def open_run(folder: Path, corpus: CorpusRecord | None = None) -> Results:
    """Read a finished run. Nothing in it is executed, and no plugin is needed."""
    require_run(folder)
    if not manifest_path(folder).exists():
        raise InputError(f"The run in {folder} has not finished. Run its experiment again to resume it.")
    return _results(folder, _read_manifest(folder), corpus)


def open_again(results: Results) -> Results:
    """The run as its folder has it now. The corpus and the fits are read again only if they have changed."""
    manifest = _read_manifest(results.folder)
    corpus = results.corpus if manifest.corpus == results.corpus_key else None
    return _results(results.folder, manifest, corpus, results.load)


def _read_manifest(folder: Path) -> Manifest:
    with damage_errors(path := manifest_path(folder)):
        manifest = TypeAdapter(Manifest).validate_python(read_checked_json(path))
        sound = [_is_sound(sweep, manifest.scores) for sweep in manifest.sweeps]
        require(sound and all(sound), "a model's entry is inconsistent")
        _Config.model_validate(manifest.config, strict=True)
    return manifest


def _sizes(manifest: Manifest) -> dict[str, int]:
    """Each fit's key -> its k."""
    return {key: k for sweep in manifest.sweeps for k, seeds in sweep.keys.items() for key in seeds.values()}


@dataclass(frozen=True)
class _Loader:
    """`Results.load`. The fits outlast a change to the log, with all that has been worked out from them."""

    manifest: Manifest
    read: Callable[[str, tuple[Edit, ...]], ModelRecord]
    log: Log

    def __call__(self, key: str) -> ModelRecord:
        return self.read(key, tuple(edits_of(self.log, key)))


def _reader(
    folder: Path, manifest: Manifest, corpus: CorpusRecord
) -> Callable[[str, tuple[Edit, ...]], ModelRecord]:
    cache, sizes = Cache(folder), _sizes(manifest)
    by_seed = [seeds.values() for sweep in manifest.sweeps for seeds in sweep.keys.values()]
    vectors: dict[str, StoredVectors] = {}
    for sweep in manifest.sweeps:
        own = StoredVectors(partial(cache.path, "features", sweep.features_key), corpus)
        vectors |= {key: own for seeds in sweep.keys.values() for key in seeds.values()}

    usual_bytes = 4 * (sum(sizes.values()) // len(sizes) + 2) * (corpus.rows + len(corpus.vocabulary))

    @lru_cache(maxsize=max(_HELD_BYTES // usual_bytes, _FEWEST_HELD, 2 * len(manifest.sweeps)))
    def read(key: str, edits: tuple[Edit, ...]) -> ModelRecord:
        if edits:
            model = read(key, ())
            try:
                return edited(corpus, model, edits)
            except InputError as error:
                raise damaged(folder, str(error)) from None
        model = load_model(cache.path("fits", key), corpus)
        if model.k != sizes.get(key):
            raise DamagedError(manifest_path(folder), f"the fit {key} has another k than it says")
        seeds = dict.fromkeys(other for keys in by_seed if key in keys for other in keys)
        others = (partial(load_model, cache.path("fits", other), corpus) for other in seeds if other != key)
        return replace(model, other_seeds=tuple(others), read_vectors=vectors[key])

    return read


def _results(
    folder: Path, manifest: Manifest, corpus: CorpusRecord | None, earlier: object = None
) -> Results:
    log = read_log(folder)
    stored = corpus or load_corpus(Cache(folder).path("corpus", manifest.corpus))
    if isinstance(earlier, _Loader) and earlier.manifest == manifest:
        load = replace(earlier, log=log)
    else:
        load = _Loader(manifest, _reader(folder, manifest, stored), log)
    first = manifest.leading and manifest.leading.name
    ordered = sorted(manifest.sweeps, key=lambda sweep: sweep.name != first)
    sweeps = {sweep.name: _overruled(sweep, log) for sweep in ordered}
    return Results(
        folder=folder,
        corpus=stored,
        sweeps=sweeps,
        scores=manifest.scores,
        config=manifest.config,
        versions=manifest.versions,
        notes=[*manifest.notes, *_notes_on(log, sweeps)],
        failures=manifest.failures,
        names=names_by_fit(log),
        load=load,
        log=log,
        corpus_key=manifest.corpus,
        leading=manifest.leading,
        validation=read_validation(folder),
    )


def _is_sound(sweep: Sweep, scores: Collection[str]) -> bool:
    named = _FOLDER_NAME.fullmatch(sweep.name) and sweep.name.casefold() not in OWN_ENTRIES
    return bool(
        named
        and all(sweep.shown.get(k) in seeds for k, seeds in sweep.keys.items())
        and {sweep.choice.k, *sweep.choice.shortlist, *sweep.recurrence} <= sweep.keys.keys()
        and (sweep.rule is None or sweep.rule.support.keys() <= set(sweep.tried))
        and all(len(counts) == k for k, counts in sweep.recurrence.items())
        and all(0 <= count <= sweep.replicates for counts in sweep.recurrence.values() for count in counts)
        and all(row.score in scores for row in sweep.scores)
        and (len(sweep.tried) == len(sweep.keys) or (sweep.rule and sweep.rule.sample))
        and all(row.per_topic is None or len(row.per_topic) == row.k for row in sweep.scores)
    )


def _overruled(sweep: Sweep, log: Log) -> Sweep:
    chosen = choices(log).get(sweep.name)
    return replace(sweep, overruled=chosen if chosen in sweep.keys else None)


def _notes_on(log: Log, sweeps: dict[str, Sweep]) -> list[str]:
    """Where the user's work is, when this run doesn't show it."""
    notes = [
        f"{name}: you chose k = {k}, which this run doesn't have. Your choice applies again once it does."
        for name, k in choices(log).items()
        if name in sweeps and k not in sweeps[name].keys
    ]
    worked_on = names_by_fit(log)
    shown = {sweep.key(k) for sweep in sweeps.values() for k in sweep.keys}
    earlier = {line.model for line in log if line.fit in worked_on and line.fit not in shown}
    for name, sweep in sweeps.items():
        # Work on the broad fit shows in the themes.
        unseen = [k for k in sweep.keys if not k == sweep.broad_k < sweep.k]
        others = ", ".join(str(k) for k in unseen if sweep.key(k) in worked_on)
        if sweep.key() not in worked_on and (others or name in earlier):
            place = f"at k = {others}, not {sweep.k}" if others else f"of an earlier fit, and wait in {FILE}"
            notes.append(
                f"{name}: the topics that you named or edited are {place}. "
                "`topictk carry` moves your work to the topics that clearly match."
            )
    if gone := sorted(earlier - sweeps.keys()):
        notes.append(
            f"Your names and edits of {', '.join(gone)}, which this run doesn't have, are in {FILE}."
        )
    return notes
