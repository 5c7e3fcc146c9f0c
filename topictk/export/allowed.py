"""What may leave in an export: each field of a run's records, with the way in which it leaves.

An export is made from the copy that `shareable` gives, and from nothing else. A field that `FIELDS` doesn't
list is empty in that copy.
"""

from collections.abc import Callable
from dataclasses import MISSING, Field, fields, is_dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np

from topictk.core.corpus import CorpusRecord, Documents, DroppedWord
from topictk.core.effects import Effects
from topictk.core.fit import View
from topictk.core.model import Method, ModelRecord
from topictk.core.table import Table
from topictk.core.variable import Variable
from topictk.export.holders import SEVERAL
from topictk.export.redact import WITHHELD, Redactor
from topictk.numerics.arrays import Floats
from topictk.report.local_paths import file_name, without_paths
from topictk.report.wording import counted
from topictk.store.edits import Line, Name, Proposal, ever_proposed, proposed
from topictk.store.results import About, Choice, Doubts, Leading, Results, Rule, ScoreRow, Sweep
from topictk.store.validation import Refit, Sheet, ValidationRecord

Way: TypeAlias = Callable[[Redactor, Any], Any]
Record = TypeVar("Record")

_EMPTY = object()
_CODE_FROM = 1e6


def shareable(results: Results, with_text: bool) -> Results:
    """The run as others may see it: no local paths and, without text, nothing that one document holds."""
    redactor = Redactor(results, with_text)
    shared = _record(redactor, results)
    notes = list(shared.notes)
    if not with_text and (rare := int(redactor.holders.rare_terms.sum())):
        notes.append(f"This export leaves out {counted(rare, 'word')} that only one document holds.")
    shown = [name for name, own in shared.corpus.documents.columns.items() if own.role]
    asked = (redactor.settings(name) for name in results.corpus.documents.columns if redactor.keeps(name))
    if not with_text and (left := [name for name in asked if name not in shown]):
        notes.append(f"These columns hold text, so only an export with text has them: {', '.join(left)}.")
    fits = (sweep.key(k) for sweep in results.sweeps.values() for k in {sweep.k, sweep.broad_k})
    if gone := sum(len(proposed(results.log, key)) - len(proposed(shared.log, key)) for key in fits):
        notes.append(
            f"This export leaves out {counted(gone, 'model-written name')} with words that only one document "
            "holds. Rename those topics, or export with text."
        )
    return replace(shared, notes=notes)


def plain(redactor: Redactor, value: Any) -> Any:
    """Numbers, topictk's own words, and names that the user gave in order to publish them."""
    return _each(redactor, value, None)


def sentences(redactor: Redactor, value: Any) -> Any:
    """What topictk or a plugin wrote, which may quote a document."""
    return _each(redactor, value, redactor.sentence)


def method_text(redactor: Redactor, value: str) -> str:
    """What topictk or a plugin wrote from settings and scores alone."""
    return redactor.sentence(value, saw_documents=False)


def words(redactor: Redactor, value: Any) -> Any:
    """Words and phrases from the documents, such as labels."""
    return _each(redactor, value, redactor.words)


def text(redactor: Redactor, value: Any) -> Any:
    """What leaves only with the documents' text."""
    return _each(redactor, value, None) if redactor.with_text else _EMPTY


def _each(redactor: Redactor, value: Any, change: Callable[[str], str] | None) -> Any:
    """The value with every string in it changed, however deep. A record of `FIELDS` goes its own ways."""
    if isinstance(value, str):
        return change(value) if change else value
    if type(value) in FIELDS:
        return _record(redactor, value)
    if isinstance(value, dict):
        return {_each(redactor, key, change): _each(redactor, item, change) for key, item in value.items()}
    if type(value) in (list, tuple, set, frozenset):
        return type(value)(_each(redactor, item, change) for item in value)
    if is_dataclass(value) and not isinstance(value, type):
        given = (field.name for field in fields(value) if field.init)
        return replace(value, **{name: _each(redactor, getattr(value, name), change) for name in given})
    return value


def _record(redactor: Redactor, record: Record) -> Record:
    ways, values = FIELDS[type(record)], {}
    for field in fields(record):  # type: ignore[arg-type]
        value = getattr(record, field.name)
        if value is not None:
            value = ways[field.name](redactor, value) if field.name in ways else _EMPTY
        values[field.name] = _default(field) if value is _EMPTY else value
    return type(record)(**values)


def _default(field: Field[Any]) -> Any:
    if field.default_factory is not MISSING:
        return field.default_factory()
    return None if field.default is MISSING else field.default


def _folder(redactor: Redactor, folder: Path) -> Path:
    return Path(redactor.sentence(folder.absolute().name))


def _versions(redactor: Redactor, versions: dict[str, str]) -> dict[str, str]:
    return {file_name(name): without_paths(version) for name, version in versions.items()}


def _failures(redactor: Redactor, failures: list[str]) -> list[str]:
    """An exception's message may hold anything that the code was handling."""
    return [redactor.sentence(line if redactor.with_text else line.partition(". ")[0]) for line in failures]


def _load(redactor: Redactor, load: Callable[[str], ModelRecord]) -> Callable[[str], ModelRecord]:
    def shared(key: str) -> ModelRecord:
        model = load(key)
        return model.remember("shared", redactor, partial(_record, redactor, model))

    return shared


def _read_vectors(redactor: Redactor, read: Callable[[], Floats | None]) -> Callable[[], Floats | None]:
    """For the map's places: no vector is written."""
    return read


def _other_seeds(redactor: Redactor, loads: tuple[Callable[[], ModelRecord], ...]) -> Any:
    return tuple(partial(lambda load: _record(redactor, load()), load) for load in loads)


def _about_features(redactor: Redactor, about: About) -> About:
    """Its summary was written by the features, from what they learned."""
    return replace(_record(redactor, about), summary=redactor.sentence(about.summary))


def _vocabulary(redactor: Redactor, vocabulary: list[str]) -> list[str]:
    """A rare word keeps its place and its counts, so that every size and distance is the run's own."""
    if redactor.with_text:
        return vocabulary
    return [
        WITHHELD if rare else word for word, rare in zip(vocabulary, redactor.holders.rare_terms, strict=True)
    ]


def _topic_word(redactor: Redactor, weights: Floats) -> Floats:
    """With no weight, a rare word is no topic's, and the next word takes its place."""
    return weights if redactor.with_text else np.where(redactor.holders.rare_terms, np.float32(0), weights)


def _dropped(redactor: Redactor, dropped: list[DroppedWord]) -> list[DroppedWord]:
    # Without texts there is nothing to look a word up in.
    frequent = "max_df" if redactor.results.corpus.texts is None else None
    return [
        _record(redactor, word)
        for word in dropped
        if redactor.with_text or word.reason == frequent or redactor.holders.count(word.word) == SEVERAL
    ]


def _language(language: dict[str, Any]) -> dict[str, Any]:
    """Without the words that were learned from the text."""
    found = {"stop_words": [WITHHELD] * len(language.get("stop_words", ())), "markers": []}
    return language | {"bases": []} | (found if language.get("found") else {})


def _recipe(redactor: Redactor, recipe: dict[str, Any]) -> Any:
    """An export reads no new text, so it needs to count what the recipe learned, but not to hold it."""
    if "text" in recipe and not redactor.with_text:
        rounds = [[[WITHHELD] * 2] * len(pairs) for pairs in recipe["text"].get("phrases", ())]
        hidden: dict[str, Any] = {"phrases": rounds, "terms": None}
        hidden["boilerplate"] = [WITHHELD] * len(recipe["text"].get("boilerplate", ()))
        hidden["languages"] = list(map(_language, recipe["text"].get("languages", ())))
        if negation := recipe["text"].get("negation"):
            hidden["negation"] = negation | {"joined": []}
        recipe = recipe | {"text": recipe["text"] | hidden}
    return redactor.settings(recipe)


def _groups(redactor: Redactor, groups: dict[str, list[str | None]]) -> dict[str, list[str | None]]:
    separators = redactor.results.corpus.documents.separators
    return {name: redactor.levels(cells, separators.get(name)) for name, cells in groups.items()}


def _variables(redactor: Redactor, columns: dict[str, Variable]) -> dict[str, Variable]:
    """Those that the estimates need, and those that the tables show, which alone have a role."""
    corpus, shown = redactor.results.corpus, {}
    needed = [
        *(corpus.effects.columns() if corpus.effects else ()),
        *(corpus.trends.by if corpus.trends else ()),
    ]
    for name, own in columns.items():
        if own.role and (redactor.with_text or own.role == "citations"):
            shown[name] = _variable(redactor, own)
        elif redactor.keeps(name) and (redactor.with_text or not redactor.is_text(name)):
            kept = _variable(redactor, own.as_category() if _has_codes(redactor, own) else own)
            if not _mostly_withheld(kept):
                shown[name] = replace(kept, role="kept")
    shared = {
        name: replace(_variable(redactor, columns[name]), role=None) for name in needed if name in columns
    }
    for name, own in shown.items():
        if name not in shared or own.kind != shared[name].kind:
            name = redactor.settings(name)
            while name in shared:
                name += " (input)"
        shared[name] = own
    return shared


def _variable(redactor: Redactor, own: Variable) -> Variable:
    shown = redactor.shown_levels(own)
    said = {key: sentences(redactor, getattr(own, key)) for key in ("notes", "fault")}
    return replace(own, levels=[shown.get(level) or WITHHELD for level in own.levels], **said)


def _has_codes(redactor: Redactor, own: Variable) -> bool:
    """Whole numbers as long as a telephone number are treated as words."""
    long = own.values[np.abs(own.values) >= _CODE_FROM]
    return not redactor.with_text and own.kind == "number" and bool((long % 1 == 0).any())


def _mostly_withheld(own: Variable) -> bool:
    hidden = np.array([WITHHELD[:-1] in level for level in own.levels], bool)
    return own.kind == "category" and bool(
        2 * hidden[own.codes[own.codes >= 0]].sum() > (own.codes >= 0).sum()
    )


def _effects(redactor: Redactor, effects: Effects) -> Effects:
    return effects.model_copy(update={"reference": redactor.references})


def _categories(redactor: Redactor, columns: list[list[str] | None]) -> list[list[str] | None]:
    if redactor.with_text:
        return columns
    rare, shared = iter(redactor.holders.rare_terms), []
    for levels in columns:
        shown = [WITHHELD if next(rare) else level for level in levels or ("high", "low")]
        shared.append(levels and shown)
    return shared


def _views(redactor: Redactor, views: list[View]) -> list[View]:
    """In a chart, the rows of a withheld word go: they would be drawn as those of one word."""
    shared = []
    for view in (_record(redactor, view) for view in views):
        rows = [row for row in zip(*view.columns.values(), strict=True) if WITHHELD not in row]
        if view.chart != "table" and rows:
            columns = map(list, zip(*rows, strict=True))
            shared.append(replace(view, columns=dict(zip(view.columns, columns, strict=True))))
        else:
            shared.append(view)
    return shared


def _columns(redactor: Redactor, columns: dict[str, list[Any]]) -> dict[str, list[Any]]:
    cell = lru_cache(None)(redactor.cell)
    return {redactor.sentence(name): _each(redactor, cells, cell) for name, cells in columns.items()}


def _change(redactor: Redactor, change: object) -> Any:
    """A language model's words are not the user's, and may repeat a document that it was shown."""
    if not (isinstance(change, Name) and (proposal := change.proposal)):
        return plain(redactor, change)

    def quotes(phrases: tuple[str, ...]) -> bool:
        return not redactor.with_text and any(map(redactor.is_quotation, phrases))

    name = redactor.sentence(change.name)
    # Half a name is no name, so the topic then goes by its label.
    if quotes(proposal.in_name) or WITHHELD in name:
        name = ""
    if quotes(proposal.in_description) or not name:
        proposal = replace(proposal, description=WITHHELD)
    return Name(change.topic, name, _record(redactor, proposal))


def _sheets(redactor: Redactor, sheets: list[Sheet]) -> list[Sheet]:
    """Coders get numbers in place of their names."""
    names = sorted({name for sheet in sheets for name in sheet.answers})
    shown = {name: f"coder {number}" for number, name in enumerate(names, 1)}
    renamed = (replace(s, answers={shown[name]: given for name, given in s.answers.items()}) for s in sheets)
    gone = {own.name for own in ever_proposed(redactor.results.log) if not _change(redactor, own).name}
    return [
        _record(redactor, replace(s, names={t: name for t, name in s.names.items() if name not in gone}))
        for s in renamed
    ]


def _listed(way: Way, names: str) -> dict[str, Way]:
    return dict.fromkeys(names.split(), way)


FIELDS: dict[type, dict[str, Way]] = {
    Results: {
        **_listed(plain, "corpus sweeps scores names log validation corpus_key leading"),
        "folder": _folder,
        "config": Redactor.settings,
        "versions": _versions,
        "notes": sentences,
        "failures": _failures,
        "load": _load,
    },
    Leading: _listed(plain, "name reason found_again reliability"),
    Sweep: {
        **_listed(plain, "name method about keys shown recurrence replicates resampled scores"),
        **_listed(plain, "choice overruled features_key rule pinned"),
        "about_features": _about_features,
    },
    Method: _listed(plain, "backend features") | _listed(Redactor.settings, "params feature_params"),
    About: _listed(plain, "summary version references higher_is_better title") | {"variant": method_text},
    ScoreRow: _listed(plain, "k seed score value per_topic"),
    Choice: _listed(plain, "k shortlist broad_k doubts") | {"reason": method_text},
    Doubts: _listed(plain, "undefined no_structure close at_edge unreplicated unstable"),
    Rule: _listed(plain, "score at_least at_most support factors net_replication searched sample"),
    CorpusRecord: {
        **_listed(plain, "counts documents parents table copy_of language trends"),
        "effects": _effects,
        **_listed(text, "tokens texts vectors"),
        "vocabulary": _vocabulary,
        "recipe": _recipe,
        "dropped": _dropped,
        "notes": sentences,
    },
    Documents: {
        **_listed(plain, "problems time time_kind separators"),
        "ids": Redactor.ids,
        "label": Redactor.levels,
        "groups": _groups,
        "columns": _variables,
    },
    DroppedWord: _listed(plain, "word documents reason"),
    Table: _listed(plain, "values columns scale") | {"levels": _categories},
    ModelRecord: {
        **_listed(plain, "labels doc_topic fitted seen order method seed arrays metric described"),
        **_listed(plain, "edits origins dropped unedited"),
        **_listed(sentences, "info notes"),
        "topic_word": _topic_word,
        "views": _views,
        "other_seeds": _other_seeds,
        "read_vectors": _read_vectors,
    },
    Line: _listed(plain, "model k fit carried step") | {"change": _change, "words": text},
    Proposal: {
        **_listed(text, "in_name in_description"),
        "writer": Redactor.without_paths,
        "description": sentences,
        "documents": plain,
    },
    ValidationRecord: {"sheets": _sheets, "refits": plain},
    Sheet: _listed(plain, "code model k fit codebook task items names answers shortened")
    | {"spellings": text},
    Refit: _listed(plain, "model codebook kind topics documents counterparts") | {"title": sentences},
    View: {
        **_listed(plain, "name chart"),
        **_listed(sentences, "title topic_columns x y color panel caption"),
        "columns": _columns,
    },
}
