"""Nothing that one document holds leaves without its text. The marked texts are model-written."""

from dataclasses import dataclass, field, fields, replace

import numpy as np
import pytest

import topictk
from tests.export.figures import write_figures_as_data
from tests.labelling.test_labelling import label
from tests.report import made
from tests.support import everything_in, planted_rows, results_of
from topictk.core.fit import View
from topictk.export import build
from topictk.export.allowed import FIELDS, shareable
from topictk.export.paper_tables import TABLES
from topictk.plugin import Label
from topictk.report import tables
from topictk.report.topics import Topics
from topictk.store.edits import Line, Name, Proposal
from topictk.store.results import Choice

MARK = "zqxjv"
"""Too long to turn up by chance in compressed files."""
PHRASE = "mast plough violin tide barn"
"""Of words that many documents hold."""
PHONE = 5550199000


@pytest.mark.parametrize("record", FIELDS)
def test_every_field_is_listed(record):
    assert {part.name for part in fields(record)} == set(FIELDS[record]), (
        "Say in FIELDS of topictk/export/allowed.py how each field leaves: plain, sentences, words or text."
    )


@pytest.mark.parametrize("with_text", [False, True])
def test_a_field_that_nobody_listed_stays_out(monkeypatch, with_text):
    @dataclass(frozen=True)
    class Later(Choice):
        quotes: list[str] = field(default_factory=list)

    monkeypatch.setitem(FIELDS, Later, FIELDS[Choice])
    sweep = replace(made.rich().sweeps["soft"], choice=Later(3, [3], "So.", quotes=[made.SECRET]))
    assert shareable(replace(made.rich(), sweeps={"soft": sweep}), with_text).sweep().choice == Later(
        3, [3], "So."
    )


@pytest.fixture(autouse=True)
def figures_as_their_data(monkeypatch):
    write_figures_as_data(monkeypatch)


def marked_rows(seed):
    """Each row has a word of its own, often enough to lead a topic, and again in every other column."""
    random, rows = np.random.default_rng(seed), planted_rows(24, seed)
    for row in rows:
        mark = MARK + "".join(random.choice(list("bcdfghklmnp"), 5))
        row["text"] = f"{mark} {mark.title()} {row['text']}. {mark} {mark.upper()}!"
        row |= {"mark": mark, "title": f"On {mark}", "other": f"{mark}ish" if random.random() < 0.3 else "no"}
        row |= {"authors": f"{mark.title()}, A.", "doi": f"10/{mark}", "journal": row["other"]}
        row |= {"cited by": int(random.integers(1, 90)), "phone": PHONE + int(random.integers(1000))}
        row["text"] += " lantern" * 9 * (row["other"] != "no")
    rows[0]["text"] += f" {PHRASE}"
    return [*rows, *(row | {"title": f"{row['title']} again", "id": f"{row['id']}b"} for row in rows[:4])]


def quoting(results, rows):
    """The run, with a plugin that quotes documents wherever it can."""
    marks, excerpts = [row["mark"] for row in rows[:3]], [row["text"][:40] for row in rows[:3]]
    said = [f"Odd words: {', '.join(marks)}.", f"Best is {excerpts[0]!r}.", f"Worst is {PHRASE}"]
    columns = {
        "topic": [0, 1, 1],
        "word": marks,
        "quote": excerpts,
        marks[0]: [1, 2, 3],
        "more": [PHRASE] * 3,
    }
    views = [
        View("quotes", said[0], columns, ("topic",), caption=said[2]),
        View("bars", "Bars", {"word": [*marks, "ship"], "n": [1, 2, 3, 4]}, (), "bars", "word", "n"),
    ]
    return replace(
        results,
        notes=[*results.notes, *said],
        failures=[f"m: a fit failed. KeyError: {excerpts[1]}"],
        load=lambda key: replace(results.load(key), views=views, notes=said, info={"best": excerpts}),
    )


@pytest.mark.parametrize(
    ("seed", "corpus", "text"),
    [
        (
            0,
            {"text": ["title", "text"], "id": "Title", "groups": ["theme", "other"], "keep": "all"},
            {"min_df": 1},
        ),
        (1, {"passages": 8, "label": "mark", "time": "year"}, {"min_df": 1, "phrases": True, "stem": True}),
        (
            2,
            {"id": "title", "groups": ["title"], "keep": ["text", "mark"]},
            {"min_df": 3, "duplicates": "drop"},
        ),
    ],
)
def test_no_file_has_a_word_or_phrase_of_one_document(tmp_path, seed, corpus, text):
    rows = marked_rows(seed)
    lists = {"extra_stop_words": [rows[5]["mark"]], "protected_words": [rows[6]["mark"]]}
    seeded = {"seed_words": {"Sea": ["ship", rows[7]["mark"]]}} if text["min_df"] == 1 else {}
    models = [{"backend": "lda", "k": 3, "params": seeded}, {"backend": "agglomerative", "k": [3, 12]}]
    lone = next(row["other"] for row in rows[4:24] if row["other"] != "no")
    effects = {"terms": ["theme", "other", "year"], "reference": {"other": lone}, "cluster": "authors"}
    more = {"effects": None if seed else effects, "seeds": 1, "scores": ["npmi"]}
    run = results_of(tmp_path, rows=rows, corpus=corpus, text=text | lists, models=models, **more)
    run = quoting(replace(run, folder=tmp_path / "elsewhere"), rows)
    build.export_run(run, tmp_path / "without")
    sent = everything_in(tmp_path / "without").lower()
    assert MARK.encode() not in sent, sent[sent.find(MARK.encode()) - 200 :][:300]
    assert PHRASE.encode() not in sent
    assert str(PHONE // 1000).encode() not in sent
    assert b"harbour" in sent
    if not seed:
        # The search covers whatever an export can hold, so a new table or figure must be made here too.
        assert {path.stem for path in (tmp_path / "without/lda/tables").glob("*.tex")} >= set(TABLES)
        kinds = {path.stem.partition("-")[0] for path in (tmp_path / "without/lda/figures").glob("*.json")}
        assert kinds >= {"differences", "curves", "wording", "quality", "counts", "growth"}
        build.export_run(run, tmp_path / "with", with_text=True)
        assert all(row["mark"].encode() in everything_in(tmp_path / "with").lower() for row in rows[:3])
        for table in ("topics", "most_cited"):
            assert MARK in (tmp_path / f"with/lda/tables/{table}.csv").read_text("utf-8").lower()


def test_the_copy_has_the_runs_numbers_and_no_text():
    results = made.rich()
    shared = shareable(results, with_text=False)
    assert (shared.corpus.texts, shared.corpus.tokens) == (None, None)
    for make in (tables.document_table, tables.effect_table, tables.trend_table, tables.distance_table):
        ours, theirs = (make(run.corpus, run.load("soft-3")) for run in (results, shared))
        np.testing.assert_equal(ours | {"id": None}, theirs | {"id": None})


@pytest.mark.parametrize("kind", ["counts", "table"])
def test_counts_and_tables_keep_their_rare_words_and_categories(tmp_path, kind):
    if kind == "counts":
        counts = [[1, 2, 0, 9], [2, 1, 1, 0], [0, 1, 2, 0], [1, 0, 2, 0]]
        corpus = topictk.Corpus.from_counts(np.array(counts), ["ship", "sail", "barn", MARK])
    else:
        corpus = topictk.Corpus.from_table(
            [[1, MARK], [2, "sail"], [3, "sail"], [4, "sail"]], columns=["n", "c"]
        )
    results = made.results_of(corpus, {"m": [made.labelled(corpus, [0, 1, 1, 1])]})
    assert MARK in tables.topic_table(Topics(results.corpus, results.load("m-2"), {}))["words"][0]
    build.export_run(results, tmp_path)
    assert MARK.encode() not in everything_in(tmp_path)
    assert b"sail" in everything_in(tmp_path)


def test_a_model_written_description_does_not_give_away_a_rows_cells():
    corpus = topictk.Corpus.from_table([[4217], [3100], [3300], [3500]], columns=["mass"])
    results = made.results_of(corpus, {"m": [made.labelled(corpus, [0, 1, 1, 1])]})
    said = Proposal("tiny-1", "One has mass 4217.", 1, ("high mass",), ("mass 4217",))
    [line] = shareable(replace(results, log=(Line("m", Name(0, "High mass", said), 2, "m-2"),)), False).log
    assert (line.change.name, line.proposal.description) == ("High mass", "[withheld]")


def test_edits_names_and_validation_bring_no_word_of_one_document(tmp_path, monkeypatch):
    monkeypatch.setattr("topictk.api.codebook.write_outputs", lambda *_, **__: None)
    rows = marked_rows(3)
    settings = {"corpus": {"id": "title", "groups": ["other"]}, "text": {"min_df": 1}, "seeds": 1}
    results_of(tmp_path, rows=rows, models=[{"backend": "kmeans", "k": 4}], **settings)
    run = topictk.load(tmp_path / "run")
    run.merge("kmeans", [1, 2])
    run.split("kmeans", 0)
    run.assign("kmeans", rows[5]["title"], 3)
    label(run, *[lambda prompt: Label(prompt.split("\n")[1][:30], prompt)] * 4, k=4)
    run.validate("kmeans", refit=False)
    assert MARK in " ".join(run.results.names_of(run.results.sweep().key()).values()).lower()
    topictk.load(run.folder).export()
    sent = everything_in(run.folder / "export").lower()
    assert b"we merged 2 topics into 1" in sent
    assert MARK.encode() not in sent, sent[sent.find(MARK.encode()) - 200 :][:300]
