import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse as sp

from topictk import Corpus, InputError

TEXTS = ["red apples", None, "ripe figs and apples"]
COUNTS = [[1, 0, 1, 0], [0, 0, 0, 0], [1, 1, 0, 1]]
WORDS = ["apples", "figs", "red", "ripe"]
TABLE = {"x": [1.5, None, 3.0], "eye": ["blue", "brown", None], "tall": [True, False, True]}


def dense(corpus):
    return corpus.counts.toarray().tolist()


@pytest.mark.parametrize(
    "kind", [list, iter, pd.Series, pl.Series, lambda texts: pd.Series(texts, dtype="string")]
)
def test_texts_come_in_any_container(kind):
    corpus = Corpus.from_texts(kind(TEXTS), language="en")
    assert (dense(corpus), corpus.vocabulary, corpus.ids) == (COUNTS, WORDS, ["1", "2", "3"])
    assert repr(corpus) == "<Corpus: 3 documents, 4 words, language en, 1 empty or unusable>"


def test_metadata_keeps_its_values_and_its_gaps():
    time = pd.Series([datetime.datetime(2021, 1, 1), None, datetime.datetime(2022, 1, 1)])
    ids = np.array([7, 12345678901234567, 9])
    corpus = Corpus.from_texts(TEXTS, ids, np.array([1, np.nan, 2]), time, pl.Series("arm", ["a", None, "b"]))
    documents = corpus.record.documents
    assert (corpus.ids, documents.label) == (["7", "12345678901234567", "9"], ["1", None, "2"])
    assert (documents.groups, documents.time_kind) == ({"arm": ["a", None, "b"]}, "date")
    np.testing.assert_array_equal(documents.time, [2021, np.nan, 2022])


def test_lists_of_tokens_are_not_split_again():
    assert Corpus.from_texts([["c++", "fig"], ["fig"]], language="en").vocabulary == ["c++", "fig"]


@pytest.mark.parametrize(
    "kind", [dict, pd.DataFrame, pl.DataFrame, lambda data: pl.DataFrame(data).to_dicts()]
)
def test_a_frame_is_read_as_a_file_would_be(kind):
    frame = kind({"ID": ["a", "b", "c"], "Said": TEXTS, "year": [1990, 1991, 1992]})
    corpus = Corpus.from_frame(frame, time="Year", language="en")
    assert (dense(corpus), corpus.ids, corpus.record.documents.time.tolist()) == (
        COUNTS,
        list("abc"),
        [1990, 1991, 1992],
    )
    assert dense(corpus.like(frame)) == COUNTS


@pytest.mark.parametrize(
    "kind", [list, np.array, sp.csr_array, sp.csc_matrix, sp.coo_matrix, np.float32, np.uint8, np.bool_]
)
def test_counts_come_in_any_container(kind):
    corpus = Corpus.from_counts(kind(COUNTS), np.array(WORDS))
    assert (dense(corpus), corpus.vocabulary, corpus.counts.dtype) == (COUNTS, WORDS, np.int32)
    assert isinstance(corpus.counts, sp.csr_matrix)


def test_counts_are_tidied_in_a_copy():
    parts = (np.array([1.0, 0, 2, 0.5]), np.array([2, 1, 0, 2]), np.array([0, 4]))
    matrix = sp.csr_matrix(parts, (1, 3), copy=True)
    counts = Corpus.from_counts(matrix).counts
    assert (counts.data.tolist(), counts.indices.tolist(), counts.dtype) == ([2, 1.5], [0, 2], np.float32)
    assert (matrix.data.tolist(), matrix.indices.tolist()) == (parts[0].tolist(), parts[1].tolist())


def test_a_vocabulary_may_be_a_mapping_or_a_frames_columns():
    assert Corpus.from_counts([[1, 2]], {"b c": 1, "a": 0}).vocabulary == ["a", "b_c"]
    assert Corpus.from_counts([[1, 2]], {1: "b", 0: "a"}).vocabulary == ["a", "b"]
    corpus = Corpus.from_counts(pd.DataFrame(COUNTS, list("xyz"), WORDS))
    assert (dense(corpus), corpus.vocabulary, corpus.ids) == (COUNTS, WORDS, list("xyz"))


@pytest.mark.parametrize(
    "kind", [dict, pd.DataFrame, pl.DataFrame, lambda data: pd.DataFrame(data).convert_dtypes()]
)
def test_tables_come_in_any_container(kind):
    record = Corpus.from_table(kind(TABLE)).record
    np.testing.assert_array_equal(record.table.values, [[1.5, 0, 1], [np.nan, 1, 0], [3, np.nan, 1]])
    assert (record.table.levels, record.active.tolist()) == ([None, ["blue", "brown"], None], [0])


def test_codes_can_be_declared_categories():
    frame = pd.DataFrame({"a": pd.Categorical([2, 1]), "b": [5, 6], "c": [7, 8]})
    table = Corpus.from_table(frame, columns=["a", "b"], categorical=["b"]).record.table
    assert table.levels == [["1", "2"], ["5", "6"]]


def test_an_array_is_copied_exactly():
    array = np.random.default_rng(0).normal(size=(5, 2))
    table = Corpus.from_table(array, scale=False, columns=["x", "y"]).record.table
    np.testing.assert_array_equal(table.values, array)
    assert (table.columns, table.scale, np.shares_memory(table.values, array)) == (["x", "y"], False, False)


def test_like_treats_new_data_as_the_corpus_was(tmp_path):
    corpus = Corpus.from_texts(TEXTS, language="en")
    (tmp_path / "n.txt").write_text("Figs, figs and plums")
    other = Corpus.from_counts([[1, 2]], ["plums", "figs"])
    for data in (
        "figs figs",
        ["figs figs"],
        tmp_path / "n.txt",
        [[0, 2, 0, 0]],
        sp.csr_matrix([[0, 2, 0, 0]]),
        other,
    ):
        assert dense(corpus.like(data)) == [[0, 2, 0, 0]]
    assert dense(corpus.like(Corpus.from_texts(["figs figs plums"]))) == [[0, 2, 0, 0]]
    assert dense(other.like([[5, 1]], vocabulary=["figs", "kiwis"])) == [[0, 5]]


def test_like_aligns_a_tables_rows():
    corpus = Corpus.from_table(TABLE)
    named = {"tall": [False], "eye": ["brown"], "x": [2]}
    for data in ([[2, "brown", False]], named, Corpus.from_table(named)):
        assert corpus.like(data).record.table.values.tolist() == [[2, 1, 0]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Corpus.from_texts("one text"), "list or generator"),
        (lambda: Corpus.from_texts(pd.DataFrame({"text": TEXTS})), "from_frame"),
        (lambda: Corpus.from_texts([]), "no texts"),
        (lambda: Corpus.from_texts(["figs", 3]), r"texts\[1\]"),
        (lambda: Corpus.from_texts(TEXTS, ids=["a", "b"]), "2 values, but there are 3"),
        (lambda: Corpus.from_texts(TEXTS, ids="abc"), "one value for each"),
        (lambda: Corpus.from_texts(TEXTS, ids=["a", "b", "a"]), "'a' is in both"),
        (lambda: Corpus.from_texts(TEXTS, mindf=2), "Did you mean 'min_df'"),
        (lambda: Corpus.from_texts(TEXTS, passages=0), "passages"),
        (lambda: Corpus.from_counts([[1, -1]]), "count -1"),
        (lambda: Corpus.from_counts([[1, np.nan]]), "count nan"),
        (lambda: Corpus.from_counts([[2**31]]), "Counts run"),
        (lambda: Corpus.from_counts([1, 2]), "not a matrix"),
        (lambda: Corpus.from_counts([[1], [1, 2]]), "not a matrix"),
        (lambda: Corpus.from_counts(sp.csr_matrix(([1], [7], [0, 1]), (1, 2))), "not a matrix"),
        (lambda: Corpus.from_counts(COUNTS, ["a", "b", "c"]), "Transpose"),
        (lambda: Corpus.from_counts([[1, 2]], ["a", "a"]), "'a' twice"),
        (lambda: Corpus.from_table([1, 2, 3]), "single column"),
        (lambda: Corpus.from_table({"x": [1, 2], "y": [1]}), "y has 1 values"),
        (lambda: Corpus.from_table(TABLE).like("a text"), "x, eye, tall"),
        (lambda: Corpus.from_counts(COUNTS).like("a text"), "as counts too"),
        (lambda: Corpus.from_counts(COUNTS).like([[1, 2]]), "2 columns"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_pandas_columns_in_different_orders_are_refused():
    frame = pd.DataFrame({"text": TEXTS, "side": ["a", "b", "c"]}, index=["x", "y", "z"])
    assert Corpus.from_texts(frame.text, groups=frame.side).ids == ["x", "y", "z"]
    for keys in ({"groups": {"side": frame.side}}, {"label": frame.side}, {"ids": frame.side}):
        with pytest.raises(InputError, match="different orders"):
            Corpus.from_texts(frame.text[::-1], **keys)


@pytest.mark.parametrize(
    ("make", "given", "mend"),
    [
        (Corpus, TEXTS, "from_texts"),
        (Corpus.from_frame, pd.Series(TEXTS), "from_texts"),
        (Corpus.from_frame, "papers.csv", "Corpus.read"),
        (Corpus.read, pd.DataFrame({"text": TEXTS}), "from_frame"),
    ],
)
def test_the_wrong_constructor_names_the_right_one(make, given, mend):
    with pytest.raises(InputError, match=mend):
        make(given)
