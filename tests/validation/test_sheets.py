"""Every coder here is simulated: it goes by the first letters of the words that its sheet shows."""

import csv
import math
import shutil
from collections import Counter

import numpy as np
import openpyxl
import pytest

import topictk
from tests.support import cli, everything_in, table
from tests.validation.conftest import fitted, themed_rows
from topictk.report.write import write_outputs

FIRST = 6
"""The first item's row."""


def cells(path, tab=0):
    return [list(row) for row in openpyxl.load_workbook(path).worksheets[tab].iter_rows(values_only=True)]


def simulated_rows(blank, name=None, wrong=()):
    """Right, except at the positions in `wrong`. In topic intrusion it can only pick some other theme."""
    rows = cells(blank)
    rows[2][1] = name
    for at, row in enumerate(rows[FIRST - 1 :]):
        if "words" in blank.name:
            letters = Counter(word[0] for word in row[1:7])
            row[-1] = next(word for word in row[1:7] if (letters[word[0]] == 1) != (at in wrong))
        elif "topics" in blank.name:
            row[-1] = next("ABCD"[i] for i in range(4) if (row[2 + i][0] != row[1][0]) != (at in wrong))
        else:
            own = next(title for title, words in cells(blank, 1)[1:] if words[0] == row[1][0])
            row[-1] = "None of these" if at in wrong else own
    return rows


def saved(path, rows, separator=","):
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=separator).writerows(rows)
    else:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    return path


def measures(found):
    frame = found.frame()
    return {row.measure: row for row in frame[frame["coder"].isna()].itertuples()}


@pytest.fixture
def blanks(run):
    return run.validate("lda", sample=20, refit=False).sheets


def test_the_sheets_are_blind_and_show_the_edited_topics(run):
    run.split("lda", 0)
    run.drop("lda", 4)
    run.name_all("lda", {1: "=Same", 2: "=same"})
    model = run.model("lda")
    words, topics, coding = run.validate("lda", refit=False).sheets
    for path in (words, topics, coding):
        book = openpyxl.load_workbook(path)
        tab = book.worksheets[0]
        assert len(book.worksheets) == 1 + (path == coding)
        assert {row[-1] for row in cells(path)[FIRST - 1 :]} == {None}
        assert len(tab.data_validations.dataValidation) == tab.max_row - FIRST + 1
        assert all(cell.data_type != "f" for each in book for row in each for cell in row)
    assert len(cells(words)) - FIRST + 1 == len(model.topics) == 5
    categories = [row[0] for row in cells(coding, 1)[1:]]
    assert categories[:2] == ["=Same", "=same (2)"]
    assert len(categories) == 6
    shown, coded = ([row[1] for row in cells(path)[FIRST - 1 :]] for path in (topics, coding))
    texts = [row["text"] for row in themed_rows()]
    labels = model.labels[[texts.index(text) for text in coded]]
    assert not {*shown} & {*coded}
    assert 4 not in labels
    assert np.count_nonzero(np.diff(labels)) > len(labels) / 2
    sheets = run.results.validation.sheets
    assert all(len({item.choices.index(item.right) for item in s.items}) > 2 for s in sheets[:2])
    assert not any(
        word.encode() in (run.folder / "validation.json").read_bytes() for word in cells(words)[-1][1:7]
    )


def test_scores_are_those_worked_out_by_hand(run, blanks, tmp_path):
    files = [
        saved(tmp_path / f"{name}-{blank.name}", simulated_rows(blank, name, wrong))
        for blank in blanks
        for name, wrong in (("simulated A", ()), ("simulated B", (0, 1)))
    ]
    found = run.validate("lda", files, refit=False)
    said = measures(found)
    assert said["model precision"].estimate == 0.8
    assert said["model precision"].chance == 0.1667
    assert said["agreement with the model"].estimate == 0.95
    assert 0.8 < said["alpha between coders"].estimate < said["kappa with the model"].estimate < 0.95
    answers, model = found.frame("validation_answers"), run.model("lda")
    intrusion = answers[answers["task"] == "topic intrusion"]
    shares = np.maximum(model.doc_topic[[int(id[1:]) for id in intrusion["id"]]], 1e-4)
    pairs = zip(shares, intrusion["expected"], intrusion["answer"], strict=True)
    expected = np.mean([math.log(row[intruder] / row[given]) for row, intruder, given in pairs])
    assert said["topic log odds"].estimate == pytest.approx(expected, abs=1e-3)
    assert expected < -0.05
    assert all(row.low <= row.estimate <= row.high for row in said.values())
    by_topic = found.frame("validation_topics")
    assert by_topic["coded"].sum() == 20
    assert set(by_topic["coded_instead"].dropna()) == {"none"}
    assert sorted(by_topic["precision"]) == [0.5, 0.5, 1, 1, 1]
    methods = run.methods("lda")
    assert "model precision was 0.80" in methods
    assert all(
        part in methods for part in ("item pooled", "on the 20 documents that two", "Bayesian bootstrap")
    )
    assert "Chang" not in run.methods("kmeans")
    assert run.validate("lda", files, refit=False).coders == found.coders


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
def test_a_sheet_as_people_save_it_gives_the_same_answers(run, blanks, tmp_path, suffix):
    rows = simulated_rows(blanks[2], wrong=(3,))
    rows[FIRST][-1], rows[-1][-1] = None, f"  {rows[-1][-1].upper()} "
    top, items = rows[: FIRST - 1], sorted(rows[FIRST - 1 :], key=lambda row: row[1])
    moved = [["a remark", *row[::-1]] for row in [top[0][::-1], *top[3:], *items[:5], [None] * 3, *items[5:]]]
    found = run.validate("lda", saved(tmp_path / f"simulated{suffix}", moved, ";"), refit=False)
    agreement = measures(found)["agreement with the model"]
    assert (agreement.estimate, agreement.items) == (pytest.approx(18 / 19, abs=1e-4), 19)
    assert found.coders == {"coding": ["simulated"]}
    assert "1 answer left blank" in found.notes[0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda rows: rows[FIRST].__setitem__(-1, "tpyo"),
            "row 7 has 'tpyo', which is not one of its choices",
        ),
        (
            lambda rows: rows[FIRST].__setitem__(0, None),
            "row 7 has an answer, but its item's code is missing",
        ),
        (
            lambda rows: rows.append([*rows[-1][:-1], min({*rows[-1][1:7]} - {rows[-1][-1]})]),
            "another answer",
        ),
        (lambda rows: rows.pop(FIRST - 2), "one column headed"),
        (
            lambda rows: [row.__setitem__(0, "bbbbbb-001") for row in rows[FIRST - 1 :]],
            "no sheet of this run",
        ),
        (lambda rows: [row.__setitem__(-1, None) for row in rows[FIRST - 1 :]], "has no answers"),
    ],
)
def test_a_fault_is_named_and_nothing_is_kept(run, blanks, tmp_path, change, message):
    change(rows := simulated_rows(blanks[0]))
    with pytest.raises(topictk.InputError, match=message):
        run.validate("lda", saved(tmp_path / "simulated.csv", rows), refit=False)
    assert sorted(blanks[0].parent.glob("[!.]*")) == blanks


def test_no_coder_is_counted_twice(run, blanks, tmp_path):
    def score(file, name=None, wrong=()):
        (tmp_path / file).parent.mkdir(exist_ok=True)
        path = saved(tmp_path / file, simulated_rows(blanks[0], name, wrong))
        return run.validate("lda", path, refit=False).coders["word intrusion"]

    assert score("one.csv") == ["one"]
    for file, wrong, message in (
        ("one (1).csv", (), "very same answers"),
        ("again/one.csv", (1,), "both have"),
    ):
        with pytest.raises(topictk.InputError, match=message):
            score(file, wrong=wrong)
    assert score("a/same.csv", "A", (2,)) == score("copy.xlsx", "A", (2,)) == ["A", "one"]
    assert score("b/same.csv", "B", (2,)) == ["A", "B", "one"]
    (blanks[0].parent / "filled-in" / "one.csv").unlink()
    found = run.validate("lda", refit=False)
    assert found.coders["word intrusion"] == ["A", "B"]
    assert "one are no longer" in found.notes[0]
    with pytest.raises(topictk.InputError, match="a sheet of lda, not of kmeans"):
        run.validate("kmeans", tmp_path / "one.csv", refit=False)


def test_results_go_stale_with_an_edit_and_filled_in_sheets_stay(run, blanks, tmp_path):
    late = saved(tmp_path / "late.xlsx", simulated_rows(blanks[0]))
    filled = saved(blanks[2], simulated_rows(blanks[2], "simulated")).read_bytes()
    run.name("lda", 0, "Renamed")
    found = run.validate("lda", refit=False)
    assert measures(found)["agreement with the model"].estimate == 1
    assert found.sheets[2] != blanks[2]
    assert "renamed after this coding" in run.methods("lda")
    run.merge("lda", [0, 1])
    found = run.validate("lda", late, refit=False)
    assert not found.coders
    assert "not those of these topics: model precision 1.00" in found.notes[0]
    assert "Agreement" not in run.methods("lda")
    assert "1 other version of the topics" in run.methods("lda")
    assert not blanks[0].exists()
    assert blanks[2].read_bytes() == filled
    run.undo()
    assert "model precision was 1.00" in run.methods("lda")


def test_removed_text_leaves_the_blank_sheets_and_filled_ones_are_named(tmp_path, run, blanks, caplog):
    saved(blanks[2], simulated_rows(blanks[2], "simulated"))
    run.validate("lda", refit=False)
    again = fitted(tmp_path, themed_rows()[1:])
    assert [path.exists() for path in blanks] == [False, False, True]
    assert blanks[2].name in caplog.text
    assert "Coders checked 1 other version" in again.methods("lda")


def test_the_command_puts_results_in_every_output_and_no_text_in_the_export(
    run, blanks, tmp_path, monkeypatch
):
    monkeypatch.setattr("topictk.api.run.write_outputs", write_outputs)
    monkeypatch.setattr("topictk.export.build.sweep_figures", lambda *_: {})
    (tmp_path / "back").mkdir()
    for blank in blanks:
        saved(tmp_path / "back" / blank.name, simulated_rows(blank, "Simulated Zqxjv"))
    assert "model precision" in cli("validate", run.folder, "lda", tmp_path / "back").out
    assert table(run.folder / "lda" / "validation.csv")[0]["estimate"] == "1.0"
    assert "What the coders found" in (run.folder / "report.html").read_text("utf-8")
    topictk.load(run.folder).export()
    exported = everything_in(run.folder / "export")
    assert b"lda/tables/validation-topics.tex" in exported
    assert b"coder 1" in exported
    assert b"Zqxjv" not in exported
    assert cells(blanks[2])[-1][1].encode() not in exported


def test_the_keys_outlive_the_store_and_damage_is_named(run, blanks, tmp_path):
    path = saved(tmp_path / "simulated.csv", simulated_rows(blanks[0]))
    shutil.rmtree(run.folder / "store")
    assert fitted(tmp_path).validate("lda", path, refit=False).coders
    (run.folder / "validation.json").write_text("{}")
    with pytest.raises(topictk.InputError, match="keys to the coders' sheets, is damaged"):
        topictk.load(run.folder)
