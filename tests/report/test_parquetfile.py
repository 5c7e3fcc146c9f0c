import polars as pl
import pytest

from tests.support import cli, planted_rows, run_in, table, write_experiment


def test_parquet_holds_what_the_csv_file_would_and_takes_its_place(tmp_path, monkeypatch):
    monkeypatch.setattr("topictk.report.page.build.write_report", lambda _, path, **__: path.write_text(""))
    monkeypatch.setattr("topictk.report.parquetfile._GROUP_ROWS", 16)
    rows = planted_rows()
    rows[3]["text"] = "the"
    settings = {"rows": rows, "models": [{"backend": "lda", "k": 3}], "seeds": 1}
    expected = table(run_in(tmp_path, **settings) / "lda/documents.csv")
    run = run_in(tmp_path, **settings, large_tables="parquet")
    assert not (run / "lda/documents.csv").exists()
    found = pl.read_parquet(run / "lda/documents.parquet").to_dicts()
    assert (found[3]["status"], found[3]["topic"], found[3]["share_0"]) == ("empty", None, None)
    for ours, theirs in zip(found, expected, strict=True):
        numbers = {name: float(cell) if cell else None for name, cell in list(theirs.items())[2:]}
        assert ours == pytest.approx(theirs | numbers, abs=1e-6)


def test_another_format_is_refused_before_any_work(tmp_path):
    assert (
        "should be csv or parquet"
        in cli("run", write_experiment(tmp_path, large_tables="xlsx"), status=2).err
    )
    assert not (tmp_path / "run").exists()
