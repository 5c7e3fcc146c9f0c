"""Runs that a release stored must open, whole, for ever. Never make the folders format-N/ again.

In format-2, a script wrote the model-written names, and the coder is simulated.
In format-3, the limits were lowered, so that a small corpus is stored, searched and fitted as a large one is.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import topictk
from tests.support import cli, table

STORED = Path(__file__).parent
RUNS = ["format-1/text", "format-1/table", "format-2/codebook", "format-3/large"]
NEW = {
    "text": ["The bus to the station is late.", "Rats in the rubbish bins. Plant trees in the park.", "qqq"],
    "table": {"sleep_hours": [8, 5.5], "study_hours": [11, 30], "lives": ["at home", "on a boat"]},
}
NEW["codebook"] = NEW["large"] = NEW["text"]


@pytest.fixture(params=RUNS)
def run(request, tmp_path):
    return shutil.copytree(STORED / request.param, tmp_path / request.param)


def test_every_fit_opens_and_predicts_as_it_did(run):
    predicted = json.loads((STORED / run.parent.name / "predicted.json").read_text())
    loaded, expected = topictk.load(run), predicted[run.name]
    assert list(loaded.models) == list(expected)
    for name, sweep in loaded.results.sweeps.items():
        for k, seeds in sweep.keys.items():
            assert [loaded.model(name, k, seed).record.original.k for seed in seeds] == [k] * len(seeds)
        assert np.allclose(loaded.model(name).predict(NEW[run.name]), expected[name], atol=0.02)


def test_its_tables_are_made_again_from_the_store(run):
    kept = {path: table(path) for path in [*run.glob("*.csv"), *run.glob("*/*.csv")]}
    for path in kept:
        path.unlink()
    cli("report", run)
    assert len(kept) >= 8
    for path, rows in kept.items():
        for old, new in zip(rows, table(path), strict=True):
            # The table now passes over the corpus's general words, and `top_words` still has them.
            if path.name == "topics.csv" and run.parent.name == "format-1":
                model = topictk.load(run).model(path.parent.name)
                assert old.pop("words").split() == [
                    word.replace(" ", "_") for word in model.top_words(20)[int(old["topic"])]
                ]
            # Intervals are worked out anew, by a method that holds in small groups.
            if run.parent.name == "format-1" and old.pop("low", "") and old.pop("high"):
                assert float(new["low"]) <= float(old["estimate"]) <= float(new["high"])
            assert {key: number(new[key]) for key in old} == pytest.approx(
                {key: number(cell) for key, cell in old.items()}, abs=1e-4
            )


def test_names_choices_and_trees_survive(tmp_path):
    loaded = topictk.load(shutil.copytree(STORED / "format-1/text", tmp_path / "text"))
    assert (loaded.models["kmeans"], loaded.model("kmeans").names) == (2, {1: "Named in format 1"})
    assert len(set(loaded.model("agglomerative").cut(2).labels) - {-1}) == 2


def test_edits_model_written_names_and_answers_survive(tmp_path):
    loaded = topictk.load(shutil.copytree(STORED / "format-2/codebook", tmp_path / "run"))
    edited = loaded.model("kmeans")
    assert (edited.topics, edited.names, edited.labels[0]) == ([0, 1, 2, 4, 6], {4: "Merged in format 2"}, 1)
    assert all(part in loaded.methods("lda") for part in ("first-words", "intru"))
    loaded.undo()
    assert loaded.model("lda").names == {}


def test_ids_in_arrays_and_a_search_in_a_sample_survive(tmp_path):
    loaded = topictk.load(shutil.copytree(STORED / "format-3/large", tmp_path / "run"))
    documents, sweep = loaded.results.corpus.documents, loaded.results.sweep("lda")
    assert (documents.ids[1], documents.label[1], documents.groups["area"][1]) == (
        "002",
        "housing",
        "outskirts",
    )
    assert (sweep.rule.sample, sweep.tried, len(sweep.keys)) == (40, [2, 3, 4, 5, 6], 1)


def number(cell):
    try:
        return float(cell)
    except ValueError:
        return cell
