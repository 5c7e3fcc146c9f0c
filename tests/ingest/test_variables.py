import pytest

from topictk import Corpus
from topictk.ingest.frames import column_of
from topictk.ingest.variables import read_variable
from topictk.store.corpus import corpus_parts, load_corpus
from topictk.store.format import write_bundle


@pytest.mark.parametrize(
    ("cells", "kind", "values"),
    [
        (["1,5", "NA", "2"], "number", [1.5, None, 2]),
        (["14/03/2020", "", "01/02/2021"], "date", ["2020-03-14", None, "2021-02-01"]),
        (["red", "Red", "red", None], "category", ["red", "red", "red", None]),
        ([True, False], "category", ["true", "false"]),
        (["007", "12"], "category", ["007", "12"]),
        ([12345678901234567, 12345678901234568], "category", ["12345678901234567", "12345678901234568"]),
    ],
)
def test_a_column_has_the_type_of_its_values(cells, kind, values):
    variable = read_variable(column_of("x", cells))
    assert (variable.kind, variable.cells(), variable.fault) == (kind, values, None)


def test_numbers_with_a_stray_word_remember_it():
    variable = read_variable(column_of("age", ["31", "refused", "40"]))
    assert variable.kind == "category"
    assert "'refused'" in variable.fault


@pytest.mark.parametrize(
    ("cells", "separator", "groups"),
    [
        (["Energy; Law", "energy", "Energy;Art"], None, {"Art": [2], "Energy": [0, 1, 2], "Law": [0]}),
        (["Law", "Law", "Law", "law; Art", "Art; law"], None, {"Art": [3, 4], "Law": [0, 1, 2, 3, 4]}),
        ([["a b", "c"], ["c"], []], None, {"a b": [0], "c": [0, 1]}),
        (["ab|cd", "cd"], "|", {"ab": [0], "cd": [0, 1]}),
        (["Yes; always", "No"], None, {"No": [1], "Yes; always": [0]}),
        (["ab; cd", "cd"], "none", {"ab; cd": [0], "cd": [1]}),
    ],
)
def test_a_cell_of_several_values_counts_in_each_group(cells, separator, groups):
    names, members = read_variable(column_of("x", cells), separator=separator).memberships()
    assert {name: members[:, i].nonzero()[0].tolist() for i, name in enumerate(names)} == groups


def test_kept_columns_are_stored_and_can_still_be_the_text(tmp_path):
    rows = {"Title": ["Ships", "Ovens"], "Abstract": ["ship wave", "oven flour"], "Cited": [3, None]}
    corpus = Corpus.from_frame(rows, keep=["Title", "Cited"], min_df=1).with_effects(["Cited"]).record
    assert corpus.texts[0] == "Ships\n\nship wave"
    write_bundle(tmp_path / "c", *corpus_parts(corpus))
    loaded = load_corpus(tmp_path / "c")
    assert {name: own.cells() for name, own in loaded.documents.columns.items()} == {
        "Title": rows["Title"],
        "Cited": rows["Cited"],
    }
    assert loaded.effects == corpus.effects
