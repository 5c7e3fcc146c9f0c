"""topictk replaces only what it wrote, and only while that is unchanged."""

import csv
import errno
import io
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import topictk
from tests.support import cli, everything_in, planted_rows, run_in, table, tables_of, write_experiment
from topictk.export import build
from topictk.store.corpus import corpus_parts
from topictk.store.folder import EDITED
from topictk.store.forget import _has_more
from topictk.store.format import write_bundle

QUICK = {"models": [{"backend": "kmeans", "k": [3, 4]}], "seeds": 1, "scores": ["ch"], "select": "ch"}
GONE = {"id": "gone", "text": "ship harbour withdrawnconsent withdrawnconsent withdrawnconsent"}
FORMAT_1 = Path(__file__).parent / "format-1" / "text"


@pytest.fixture(autouse=True)
def plain_page(monkeypatch):
    """The page and the figures take most of the time, and have tests of their own."""

    def page(results, path, with_text=True, **_):
        path.write_text(f"{results.names} {list(results.corpus.texts or ())}", "utf-8")

    monkeypatch.setattr("topictk.report.page.build.write_report", page)
    monkeypatch.setattr(build, "write_report", page)
    monkeypatch.setattr(build, "sweep_figures", lambda *arguments: {})


@pytest.fixture
def run(tmp_path):
    return run_in(tmp_path, **QUICK)


def save(path, rows, encoding="utf-8-sig", separator=",", start=""):
    writer = csv.DictWriter(text := io.StringIO(), list(rows[0]), delimiter=separator)
    writer.writeheader()
    writer.writerows(rows)
    path.write_bytes((start + text.getvalue()).encode(encoding, "replace"))


def typed(run, names, **how):
    rows = table(run / "kmeans" / "topics.csv")
    for topic, name in names.items():
        rows[topic]["name"] = name
    if how.get("separator") == ";":
        rows = [row | {"share": row["share"].replace(".", ",")} for row in reversed(rows)]
    save(run / "kmeans" / "topics.csv", rows, **how)


def names(run):
    return [row["name"] for row in table(run / "kmeans" / "topics.csv")]


@pytest.mark.parametrize(
    "how",
    [
        {},
        {"encoding": "utf-8"},
        {"encoding": "cp1252"},
        {"encoding": "cp1252", "separator": ";"},
        {"encoding": "utf-16", "separator": "\t"},
    ],
    ids=str,
)
def test_names_typed_into_the_table_are_taken_as_names(run, how):
    typed(run, {1: "Cafés; prices, “value”", 2: "NA"}, **how)
    assert "Took 2 names" in cli("name", run, "kmeans", 0, "First").err
    assert names(run) == ["First", "Cafés; prices, “value”", "NA"]
    assert not (run / EDITED).exists()


@pytest.mark.parametrize("command", ["run", "show", "export", "report"])
def test_any_command_takes_them(run, command):
    typed(run, {1: "Farming"})
    cli(command, run.with_name("experiment.yaml") if command == "run" else run)
    assert "Farming" in (run / "edits.json").read_text()
    assert names(run)[1] == "Farming"


def test_they_stay_with_their_fit_when_the_next_command_changes_it(run):
    typed(run, {1: "Farming"})
    cli("choose", run, "kmeans", 4)
    assert names(run) == [""] * 4
    assert topictk.load(run).model(k=3).names == {1: "Farming"}


def test_a_name_that_was_taken_can_be_changed_again(run):
    typed(run, {1: "Farming"})
    topictk.load(run).name("kmeans", 1, "Fields")
    cli("report", run)
    assert names(run)[1] == "Fields"


def test_saving_in_a_code_page_spoils_no_name(run):
    cli("name", run, "kmeans", 0, "Море")
    typed(run, {1: "Farming", 2: "Музыка"}, encoding="cp1252")
    assert "save the table as CSV UTF-8" in cli("report", run).err
    assert names(run) == ["Море", "Farming", ""]


def test_a_table_of_other_topics_gives_no_names_and_is_kept(run):
    rows = table(run / "kmeans" / "topics.csv")
    cli("choose", run, "kmeans", 4)
    save(run / "kmeans" / "topics.csv", [row | {"name": "Mine"} for row in rows])
    assert "none of the run's present topics" in cli("report", run).err
    assert names(run) == [""] * 4
    assert table(run / EDITED / "kmeans" / "topics.csv")[0]["name"] == "Mine"


@pytest.mark.parametrize("name", ["kmeans/topics.csv", "kmeans/documents.csv", "scores.csv"])
def test_any_other_change_is_kept_and_its_place_is_said(run, name):
    ours = (run / name).read_bytes()
    for kept in (run / EDITED / name, run / EDITED / name.replace(".csv", "-2.csv")):
        save(run / name, [row | {"remark": kept.name} for row in table(run / name)])
        assert f"kept as {kept}" in cli("report", run).err
        assert table(kept)[0]["remark"] == kept.name
        assert (run / name).read_bytes() == ours
    assert "kept as" not in cli("report", run).err


def test_a_changed_page_and_a_file_that_a_new_table_would_replace_are_kept(run):
    (run / "report.html").write_text("my page")
    (run / "kmeans" / "effects.csv").write_text("my effects")
    run_in(run.parent, corpus={"groups": ["theme"]}, **QUICK)
    assert (run / EDITED / "report.html").read_text() == "my page"
    assert (run / EDITED / "kmeans" / "effects.csv").read_text() == "my effects"


@pytest.mark.parametrize("lost", ["store", ".topictk-outputs.json"])
def test_a_folder_without_its_store_or_its_list_still_knows_its_outputs(run, lost):
    (shutil.rmtree if lost == "store" else os.unlink)(run / lost)
    run_in(run.parent, rows=planted_rows(50), **QUICK)
    assert not (run / EDITED).exists()


def test_a_folder_of_format_1_keeps_only_what_was_changed(tmp_path):
    run = shutil.copytree(FORMAT_1, tmp_path / "run")
    typed(run, {0: "Typed in format 1"})
    rows = table(run / "lda" / "documents.csv")
    save(run / "lda" / "documents.csv", [rows[0] | {"topic": "7"}, *rows[1:]])
    cli("report", run)
    assert names(run) == ["Typed in format 1", "Named in format 1"]
    assert list(tables_of(run / EDITED)) == ["lda/documents.csv"]


def test_a_prediction_that_was_corrected_or_is_another_runs_table_is_kept(run, tmp_path):
    predict = ("predict", run, tmp_path / "data.jsonl", "--output")
    cli(*predict, out := tmp_path / "out.csv")
    cli(*predict, out, "--k", 4)
    save(out, [row | {"topic": "1"} for row in table(out)])
    other = shutil.copytree(run, tmp_path / "other") / "kmeans" / "documents.csv"
    before = tables_of(tmp_path)
    assert "has been changed since it was written" in cli(*predict, out, status=2).err
    assert "would be lost" in cli(*predict, other, status=2).err
    assert tables_of(tmp_path) == before


def test_two_data_files_of_one_name_keep_their_own_results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sizes = {"2023/answers.csv": 30, "2024/answers.csv": 40, "answers.tsv": 50}
    for name, size in sizes.items():
        Path(name).parent.mkdir(exist_ok=True)
        save(Path(name), planted_rows(size), separator="\t" if name.endswith("tsv") else ",")
    for name in (*sizes, "./2024/../2024/answers.csv", tmp_path / "2023" / "answers.csv"):
        topictk.run({"corpus": str(name), **QUICK}, progress=False)
    found = {run.name: len(table(run / "kmeans" / "documents.csv")) for run in Path("runs").iterdir()}
    assert found == {"answers": 30, "answers-2024": 40, "answers-2": 50}
    cli("init", "2024/answers.csv")
    assert "\noutput: runs/answers-2024 " in Path("answers.yaml").read_text()


def test_an_export_stays_when_documents_are_only_added_or_split(run):
    cli("export", run, "--with-text")
    before = everything_in(run / "export")
    run_in(run.parent, rows=[*planted_rows(), GONE], corpus={"passages": 8}, **QUICK)
    assert everything_in(run / "export") == before


def test_removed_text_leaves_the_export_the_fits_and_the_names(tmp_path):
    seeded = {"backend": "lda", "k": 3, "params": {"seed_words": {"Sea": ["ship"]}}}
    settings = QUICK | {"text": {"min_df": 1}, "models": [{"backend": "kmeans", "k": 20}, seeded]}
    run = run_in(tmp_path, rows=[*planted_rows(30), GONE], **settings)
    typed(run, dict.fromkeys(range(20), "Named"))
    cli("export", run, "--with-text")
    earlier = set((run / "store" / "fits").iterdir())
    assert all(
        b"withdrawnconsent" in text
        for text in (everything_in(run / "export"), (run / "edits.json").read_bytes())
    )
    run_in(tmp_path, rows=planted_rows(30), **settings)
    assert b"withdrawnconsent" not in everything_in(run)
    [named] = earlier & set((run / "store" / "fits").iterdir())
    assert {path.stem for path in named.iterdir()} == {"labels", "order", "record"}
    rows = [*planted_rows(30), GONE]
    assert "damaged" not in cli("run", write_experiment(tmp_path, rows=rows, **settings)).err
    assert names(run) == ["Named"] * 20


@pytest.mark.parametrize("kind", ["table", "counts"])
def test_a_row_that_another_replaced_under_its_number_has_left(tmp_path, kind):
    def corpus(rows):
        if kind == "table":
            return topictk.Corpus.from_table([[n, "abc"[m]] for n, m in rows], columns=["n", "c"]).record
        return topictk.Corpus.from_counts(np.array(rows), ["ship", "barn"]).record

    write_bundle(tmp_path / "earlier", *corpus_parts(corpus([[1, 2], [5, 1], [7, 1]])))
    assert not _has_more(tmp_path / "earlier", corpus([[1, 2], [5, 1], [7, 1], [9, 0]]))
    assert _has_more(tmp_path / "earlier", corpus([[1, 2], [7, 1], [9, 0]]))


def test_changed_files_that_may_hold_removed_text_stay_and_are_named(run):
    cli("export", run, "--with-text")
    (page := run / "export" / "report.html").write_text("my page")
    said = cli("run", write_experiment(run.parent, rows=planted_rows()[1:], **QUICK)).err
    assert f"may hold removed text: {page}" in said
    assert [path.name for path in (run / "export").glob("[!.]*")] == ["report.html"]


def held_open(monkeypatch, is_open, calls):
    """As on Windows, where a file that is open or mapped can be neither removed nor replaced."""

    def refusing(call):
        def refuse(*paths, **options):
            if any(is_open(Path(path)) for path in paths):
                raise PermissionError(errno.EACCES, "Access is denied", str(paths[0]), None, str(paths[-1]))
            return call(*paths, **options)

        return refuse

    for name in calls:
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))


@pytest.mark.parametrize("folder_too", [False, True])
def test_a_store_file_that_is_still_mapped_is_named_and_goes_later(tmp_path, monkeypatch, folder_too):
    run = run_in(tmp_path, rows=[*planted_rows(), GONE], **QUICK)
    [bundle] = (run / "store" / "corpus").iterdir()
    with monkeypatch.context() as windows:
        held_open(windows, lambda path: path.name == "texts.values.npy", ["unlink"])
        held_open(windows, lambda path: folder_too and path == bundle, ["rename"])
        for _ in range(2):
            assert "another program has" in cli("run", write_experiment(tmp_path, **QUICK)).err
        run_in(tmp_path, rows=[*planted_rows(), GONE], **QUICK)
    assert "another program has" not in cli("run", write_experiment(tmp_path, **QUICK)).err
    assert b"withdrawnconsent" not in everything_in(run)


def test_a_table_that_is_open_in_excel_holds_up_no_other_file(run, monkeypatch):
    config, scores = write_experiment(run.parent, rows=[*planted_rows(), GONE], **QUICK), run / "scores.csv"
    before = scores.read_bytes()
    with monkeypatch.context() as windows:
        held_open(windows, scores.__eq__, ["unlink", "rename", "replace"])
        cli("name", run, "kmeans", 0, "It needn't change")
        said = cli("run", config, status=2).err
    assert f"{scores} can't be replaced" in said
    assert f"Close it, and run `topictk report {run}`" in said
    assert "withdrawnconsent" in (run / "report.html").read_text()
    cli("report", run)
    assert scores.read_bytes() != before
    assert not (run / EDITED).exists()


def test_names_typed_into_a_table_that_is_still_open_are_taken_once(run, monkeypatch):
    typed(run, {1: "Farming", 2: "Music"})
    with monkeypatch.context() as windows:
        held_open(windows, (run / "kmeans" / "topics.csv").__eq__, ["unlink", "rename", "replace"])
        cli("name", run, "kmeans", 1, "Fields", status=2)
    cli("report", run)
    assert names(run) == ["", "Fields", "Music"]
