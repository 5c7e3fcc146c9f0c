import shutil
from unittest import mock

import pytest

import topictk
from tests.export.figures import write_figures_as_data
from tests.support import cli, everything_in, planted_rows, run_in, table, tables_of
from topictk.report import write

MODELS = [{"backend": "lda", "k": [3, 4]}, {"backend": "agglomerative", "k": 4}]


@pytest.fixture
def no_outputs():
    """In place of conftest's."""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    corpus, effects = {"groups": ["theme"], "time": "year"}, {"terms": ["year"]}
    top = {"models": MODELS, "seeds": 2, "scores": ["npmi"], "select": "npmi", "effects": effects}
    return run_in(tmp_path_factory.mktemp("outputs"), corpus=corpus, **top)


@pytest.fixture
def run(original, tmp_path):
    return topictk.load(shutil.copytree(original, tmp_path / "run"))


def outputs(run):
    return tables_of(run.folder) | {
        name: (run.folder / name).read_bytes() for name in ("report.html", "run.json")
    }


@pytest.mark.parametrize("model", ["lda", "agglomerative"])
def test_edits_leave_the_outputs_that_writing_all_afresh_gives(run, model):
    folder = run.folder
    cli("choose", folder, model, 4)
    cli("merge", folder, model, 3, 1, "--name", "Both")
    cli("split", folder, model, 0)
    assert "holds the remaining" in cli("drop", folder, model, 2).out
    cli("assign", folder, model, planted_rows()[0]["id"], 4)
    after_edits = outputs(run)
    topictk.load(folder).report()
    assert outputs(run) == after_edits
    for name in ("topics", "effects", "trends", "distances", "regression"):
        assert {row["topic"] for row in table(folder / model / f"{name}.csv")} == {"0", "1", "4"}, name
    assert "merge topics 1 and 3" in cli("history", folder).out


def test_an_edit_leaves_other_models_alone_and_mends_what_a_kill_left(run, monkeypatch):
    with (
        mock.patch("topictk.report.page.build.write_report", side_effect=SystemExit),
        pytest.raises(SystemExit),
    ):
        run.name("agglomerative", 0, "Saved")
    topictk.load(run.folder).name("lda", 0, "Later")
    assert table(run.folder / "agglomerative" / "topics.csv")[0]["name"] == "Saved"
    written, write_csv = [], write.write_csv
    monkeypatch.setattr(
        write, "write_csv", lambda path, table: (written.append(path), write_csv(path, table))
    )
    run.name("lda", 1, "Again")
    assert {path.parent.name for path in written} == {"lda"}


def test_a_run_that_is_open_reads_no_fit_again_for_an_edit(run, monkeypatch):
    run.merge("agglomerative", [0, 1])
    run.name("lda", 0, "First")
    monkeypatch.setattr("topictk.store.manifest.load_model", mock.Mock(side_effect=AssertionError))
    run.merge("lda", [0, 1])
    run.undo()


def test_an_export_holds_the_edits(run, monkeypatch):
    write_figures_as_data(monkeypatch)
    run.merge("agglomerative", [0, 3], name="Both")
    run.split("agglomerative", 1)
    run.drop("agglomerative", 2)
    run.export()
    lines = (run.folder / "export" / "agglomerative" / "tables" / "topics.md").read_text("utf-8").splitlines()
    assert [line.split()[1] for line in lines[4:] if line.startswith("|")] == ["0", "1", "4"]
    assert b"we merged 2 topics into 1" in everything_in(run.folder / "export")
