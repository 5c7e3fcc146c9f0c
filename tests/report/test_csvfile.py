import numpy as np
import pytest

from tests.support import table
from topictk.report.csvfile import write_csv


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-x", "@SUM(1)", "\t=1", "\r=1", "'quoted", "-1+2", "-inf"])
def test_a_formula_gets_one_apostrophe(tmp_path, text):
    write_csv(tmp_path / "t.csv", {text: [text], "other": [-1.5]})
    assert table(tmp_path / "t.csv") == [{f"'{text}": f"'{text}", "other": "-1.5"}]


@pytest.mark.parametrize("text", ["-5", "+1.5e3", "007", "a=b", 'say "so",\nthen\r\nstop', "猫"])
def test_other_text_comes_back_as_written(tmp_path, text):
    write_csv(tmp_path / "t.csv", {"id": [text], "share_0": np.ones(1, np.float32)})
    assert table(tmp_path / "t.csv") == [{"id": text, "share_0": "1.000000"}]


def test_shares_are_written_as_python_would_format_them(tmp_path):
    shares = np.random.default_rng(0).dirichlet([0.2] * 3, 9000).astype(np.float32)
    shares[5] = np.nan
    write_csv(
        tmp_path / "t.csv", {"id": list(range(9000)), "a": shares[:, 0], "b": shares[:, 1], "c": shares[:, 2]}
    )
    expected = [["" if np.isnan(share) else f"{share:.6f}" for share in row] for row in shares.tolist()]
    assert [[row["a"], row["b"], row["c"]] for row in table(tmp_path / "t.csv")] == expected
