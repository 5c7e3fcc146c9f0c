import numpy as np
import pytest
import scipy.io
import scipy.sparse as sp

from tests.readers.making import noted, read, refusal, save
from topictk import Corpus, InputError

MATRIX = [[2, 0, 1], [0, 0, 0], [0, 5, 1], [0, 0, 0]]
WORDS = ["café", "fig", "null"]
ENTRIES = "1 1 2\n1 3 1\n3 2 5\n3 3 1\n"
BANNER = "%%MatrixMarket matrix coordinate real general\n"
FILES = {
    "d.ldac": "2 2:1 0:2\n0\n3 1:4 2:1 1:1\n0 \n\n",
    "docword.d.txt": "4\n3\n4\n" + ENTRIES,
    "d.mm": BANNER + "% a comment\n4 3 4   \n" + ENTRIES.rstrip(),
    "words by documents.mtx": BANNER + "3 4 4\n1 1 2\n3 1 1\n2 3 5\n3 3 1\n",
}


@pytest.mark.parametrize("name", FILES)
def test_the_fields_formats(tmp_path, name):
    words = save(tmp_path, "words.txt", "\r\n".join(WORDS).encode("utf-8-sig"))
    record = read(save(tmp_path, name, FILES[name].replace("\n", "\r\n")), vocabulary=words, language="auto")
    assert (record.counts.toarray().tolist(), record.vocabulary) == (MATRIX, WORDS)
    assert (record.counts.dtype, record.counts.indices.dtype) == (np.int32, np.int32)


@pytest.mark.parametrize("name", ["d.ldac", "d.uci.gz", "d.mm", "d.mtx.xz"])
def test_what_is_written_reads_back(tmp_path, name):
    matrix = np.random.default_rng(0).poisson(0.3, (30, 12))
    matrix[-1] = matrix[:, -1] = 0
    matrix[0, :-1] = 1
    corpus = Corpus.from_counts(matrix, [f"é{i}" for i in range(12)])
    assert [path.name for path in corpus.write(tmp_path / name)] == [name, f"{name}.vocab"]
    again = Corpus.read(tmp_path / name)
    np.testing.assert_array_equal(again.counts.toarray(), matrix[:, :-1])  # A word in no document is dropped.
    assert again.vocabulary == corpus.vocabulary[:-1]


def test_what_is_written_is_the_format(tmp_path):
    corpus = Corpus.from_counts(MATRIX, WORDS, ids=["a b", "c", "d", "e"], label=["x", None, "y", "y"])
    for format in ("ldac", "uci", "mm", "mallet"):
        corpus.write(tmp_path / format, format)
    assert (tmp_path / "ldac").read_text() == "2 0:2 2:1\n0\n2 1:5 2:1\n0\n"
    assert (tmp_path / "uci").read_text() == FILES["docword.d.txt"]
    assert scipy.io.mmread(tmp_path / "mm").toarray().tolist() == MATRIX
    assert (tmp_path / "mallet").read_text("utf-8").startswith("a_b\tx\tcafé café null\nc\tX\t\n")


def test_writing_replaces_nothing_unasked(tmp_path):
    corpus, mine = Corpus.from_counts(sp.csr_matrix([[0.5]])), save(tmp_path, "d.mm.vocab", "mine")
    with pytest.raises(InputError, match="exists"):
        corpus.write(tmp_path / "d.mm")
    assert (mine.read_text(), list(tmp_path.iterdir())) == ("mine", [mine])
    with pytest.raises(InputError, match="fractions"):
        corpus.write(tmp_path / "d.ldac")
    corpus.write(tmp_path / "d.mm", overwrite=True)
    assert Corpus.read(tmp_path / "d.mm").counts.toarray().tolist() == [[0.5]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("d.ldac", "1 0:1\n2 0:1\n", "line 2 claims 2 words"),
        ("d.ldac", "1 0:1\n1 0:-1\n", "line 2"),
        ("d.ldac", "1 0:1\n\n1 0:1\n", "line 2 is blank"),
        ("d.ldac", "1 999999999:1\n", "The limit"),
        ("d.ldac", "1 0:1e99\n", "document 1 has the count"),
        ("d.uci", "4\n3\n5\n" + ENTRIES, "5 entries, but has 4"),
        ("d.uci", "2\n3\n4\n" + ENTRIES, "line 6"),
        ("d.uci", "99999999999\n3\n4\n" + ENTRIES, "The limit"),
        ("d.mm", BANNER + "4 3 5\n" + ENTRIES, "not valid Matrix Market"),
        ("d.mm", BANNER + "4 3 99999999999\n" + ENTRIES, "fewer entries"),
        ("d.mm", BANNER + "2 2 1\n2 1 -1\n", "document 2 has the count -1"),
    ],
)
def test_a_faulty_file_of_counts_is_named(tmp_path, name, content, message):
    assert message in refusal(save(tmp_path, name, content))


@pytest.mark.parametrize(
    ("words", "message"), [("a\nb\n", "has 2"), ("a\nb\na\n", "lines 1 and 3"), ("a\n\nb\nc\n", "line 2")]
)
def test_a_vocabulary_that_does_not_fit_is_named(tmp_path, words, message):
    save(tmp_path, "vocab.d.txt", words)
    assert message in refusal(save(tmp_path, "docword.d.txt", FILES["docword.d.txt"]))


def test_counts_take_metadata_in_order(tmp_path):
    path = save(tmp_path, "d.ldac", FILES["d.ldac"])
    assert "corpus.metadata" in refusal(path, time="year")
    table = save(tmp_path, "m.csv", "id,year\na,1\nb,2\nc,3\nd,4\n")
    documents = read(path, metadata=table, time="year").documents
    assert (documents.ids, documents.time.tolist()) == (list("abcd"), [1, 2, 3, 4])
    assert "1 rows for 4" in refusal(path, metadata=save(tmp_path, "m.csv", "id,year\na,1\n"))


VIEWS = (
    "id,film,count,year,sex\nbo,Up,2,2001,m\nann,Big Fish,1,2000,\nbo,Up,1,2003,m\nann,Up,4,2000,f\ncy,,,,\n"
)


def test_rows_of_id_item_and_count(tmp_path):
    record = read(save(tmp_path, "d.csv", VIEWS), item="film", time="year", groups="sex", language="auto")
    assert (record.documents.ids, record.vocabulary) == (["bo", "ann", "cy"], ["Big_Fish", "Up"])
    assert record.counts.toarray().tolist() == [[0, 3], [1, 4], [0, 0]]
    np.testing.assert_array_equal(record.documents.time, [2002, 2000, np.nan])
    assert record.documents.groups == {"sex": ["m", "f", None]}
    assert noted(record, "their mean")


def test_without_counts_each_row_counts_once(tmp_path):
    path = save(tmp_path, "d.csv", "patient,code\n1,J45\n1,J45\n2,E11\n")
    assert read(path, id="patient", item="code").counts.toarray().tolist() == [[0, 2], [1, 0]]
    assert "Set corpus.id" in refusal(path, item="code")


@pytest.mark.parametrize("row", ["bo,Up,-1,2001,m", "bo,Up,,2001,m", ",Up,1,2001,m", "bo,Up,1,2001,f"])
def test_a_faulty_row_of_items_is_named(tmp_path, row):
    assert "d.csv, row 7" in refusal(save(tmp_path, "d.csv", VIEWS + row), item="film", groups="sex")
