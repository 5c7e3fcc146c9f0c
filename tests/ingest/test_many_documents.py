"""The ids, labels and groups of a large corpus, which are arrays."""

import pickle
import sys
from pathlib import Path

import numpy as np
import pytest

import topictk
from tests.support import cli, planted_rows, run_in, tables_of, write_rows
from tests.text.making import make_large
from topictk.core.mapped import Spool, pieces
from topictk.core.sequences import Coded, Numbers, Strings
from topictk.store.corpus import corpus_parts, load_corpus
from topictk.store.format import DamagedError, write_bundle

CORPUS = {
    "label": "theme",
    "groups": ["theme", "side"],
    "time": "year",
    "where": {"year": [2001, 2003, 2004]},
}


def documents():
    rows = [
        row | {"side": ["Left", "left", None, "right"][at % 4]} for at, row in enumerate(planted_rows(90))
    ]
    rows[3]["id"], rows[4]["id"], rows[6]["id"] = "é 3", None, 6
    return rows


@pytest.mark.parametrize(
    ("compact", "plain"),
    [
        (Strings.of(["a", "", "é字", "a"]), ["a", "", "é字", "a"]),
        (Numbers(4), ["1", "2", "3", "4"]),
        (Coded.of(["x", None, "x", 1]), ["x", None, "x", 1]),
    ],
)
def test_they_act_as_lists(compact, plain):
    assert compact == plain == list(pickle.loads(pickle.dumps(compact))) != plain[::-1]
    for index in (0, -1, np.int32(2), slice(1, 3), slice(None, None, -2), slice(9, None)):
        assert compact[index] == plain[index]
    assert compact.index(plain[1]) == 1
    with pytest.raises(IndexError):
        compact[4]


def test_equal_cells_of_other_types_stay_apart():
    assert list(map(repr, Coded.of([1, 1.0, True, [1]]))) == ["1", "1.0", "True", "[1]"]


def test_a_run_gives_the_tables_that_lists_give(tmp_path, monkeypatch):
    settings = {"rows": documents(), "corpus": CORPUS, "models": [{"backend": "kmeans", "k": 3}], "seeds": 1}
    ordinary = run_in(tmp_path / "lists", **settings)
    make_large(monkeypatch)
    large = run_in(tmp_path / "arrays", **settings)
    assert tables_of(large) == tables_of(ordinary)
    (folder,) = (large / "store" / "corpus").iterdir()
    assert "d17" not in (folder / "record.json").read_text()
    opened = topictk.load(large).corpus
    assert isinstance(opened.ids, Strings)
    assert opened.ids[2:7] == ["d2", "é 3", "row 5", "d5", "6"]
    cli("export", large)
    assert "a sample of" in (large / "report.html").read_text()


def test_a_repeated_id_is_named_with_both_its_places(tmp_path, monkeypatch):
    make_large(monkeypatch)
    rows = planted_rows(40)
    rows[30]["id"] = rows[35]["id"] = " d7"
    write_rows(tmp_path / "data.jsonl", rows)
    with pytest.raises(topictk.InputError, match=r"'d7' is in both .*record 8 and .*record 31\."):
        topictk.Corpus.read(tmp_path / "data.jsonl")


@pytest.mark.parametrize(
    "damage",
    [
        {"label.codes": np.full(30, 3, np.int32)},
        {"label.codes": None},
        {"ids.values": None},
        {"ids.values": np.zeros(3, np.uint8)},
    ],
)
def test_stored_arrays_that_do_not_fit_are_damage(tmp_path, monkeypatch, damage):
    make_large(monkeypatch)
    rows = planted_rows(30)
    corpus = topictk.Corpus.from_texts([row["text"] for row in rows], label=[row["theme"] for row in rows])
    fields, arrays = corpus_parts(corpus.record)
    write_bundle(tmp_path / "corpus", fields, arrays | damage)
    with pytest.raises(DamagedError):
        load_corpus(tmp_path / "corpus")


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_a_spooled_array_is_read_and_stored_without_staying_in_memory(tmp_path):
    def resident():
        return int(Path("/proc/self/statm").read_text().split()[1]) * 4096

    spool = Spool(np.int64, tmp_path)
    for start in range(0, 10**7, 10**5):
        spool.extend(np.arange(start, start + 10**5))
    values, before = spool.finish(), resident()
    assert sum(int(piece.sum()) for piece in pieces(values)) == 10**7 * (10**7 - 1) // 2
    write_bundle(tmp_path / "bundle", {}, {"values": values})
    assert resident() - before < values.nbytes / 4
    np.testing.assert_array_equal(np.load(tmp_path / "bundle" / "values.npy"), np.arange(10**7))
