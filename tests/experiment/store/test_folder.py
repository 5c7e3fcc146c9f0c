"""Nothing of the user's is written over."""

import pytest

from tests.support import cli, planted_rows, run_in, tables_of, write_experiment, write_rows


def test_a_folder_that_topictk_did_not_make_is_left_alone(tmp_path):
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / "scores.csv").write_text("my marks")
    assert "topictk didn't make it" in cli("run", write_experiment(tmp_path), status=2).err
    assert [path.read_text() for path in (tmp_path / "run").iterdir()] == ["my marks"]


def test_an_empty_folder_is_taken(tmp_path):
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / ".DS_Store").touch()
    assert (run_in(tmp_path) / "report.html").exists()


def test_no_output_lands_on_an_input(tmp_path):
    run = run_in(tmp_path)
    config = write_experiment(tmp_path, corpus={"path": "run/kmeans/topics.csv", "text": "words"})
    assert "is an input" in cli("run", config, status=2).err
    (tmp_path / "new.csv").write_text("text\nship harbour sail\nwheat barn\n")
    before = tables_of(tmp_path)
    for output in (tmp_path / "new.csv", run / "kmeans" / "documents.csv", run / "edits.json", tmp_path):
        cli("predict", run, tmp_path / "new.csv", "--output", output, status=2)
    assert tables_of(tmp_path) == before


@pytest.mark.parametrize("earlier", [False, True])
def test_bad_data_changes_nothing(tmp_path, earlier):
    config = write_experiment(tmp_path, output="runs/first")
    if earlier:
        cli("run", config)
    write_rows(tmp_path / "data.jsonl", planted_rows() * 2)
    before = set(tmp_path.rglob("*")), tables_of(tmp_path)
    assert "d0" in cli("run", config, status=2).err
    assert (set(tmp_path.rglob("*")), tables_of(tmp_path)) == before


def test_text_that_left_the_data_leaves_the_run_folder(tmp_path):
    run = run_in(tmp_path, rows=[*planted_rows(), {"id": "gone", "text": "ship harbour withdrawnconsent"}])

    def held():
        return any(b"withdrawnconsent" in path.read_bytes() for path in run.rglob("*") if path.is_file())

    assert held()
    run_in(tmp_path)
    assert not held()
