import json
import lzma
import math

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from typer.testing import CliRunner

from benchmarks.bench import Bench
from benchmarks.command import app, find_races
from benchmarks.corpora import Dataset
from benchmarks.judging import Split, nmi, npmi
from benchmarks.races import text
from benchmarks.races.million import resample
from benchmarks.races.ten_million import write_short
from benchmarks.table import Table
from benchmarks.timing import isolated
from tests.support import planted_rows, write_rows


@pytest.fixture
def folder(tmp_path):
    plain = write_rows(tmp_path / "plain", [{**row, "label": row["theme"]} for row in planted_rows(210)])
    (tmp_path / "themes.jsonl.xz").write_bytes(lzma.compress(plain.read_bytes()))
    return str(tmp_path)


def test_every_race_has_help_and_a_function():
    races = find_races()
    assert {"kmeans", "lda", "million"} <= set(races)
    assert all(race.__doc__ and callable(race.race) for race in races.values())


def test_a_race_prints_quality_and_a_failed_one_stops_no_other(folder, monkeypatch):
    monkeypatch.setattr(text, "race", lambda bench: 1 / 0)
    result = CliRunner().invoke(app, [folder, "text", "quality", "--backend", "kmeans"])
    assert result.exit_code == 1
    assert "text failed" in result.output
    assert "Hardware: " in result.stdout
    assert "| `kmeans` | 1.00 |" in result.stdout


def test_a_misspelt_race_is_refused_before_any_work(folder):
    result = CliRunner().invoke(app, [folder, "kmean"])
    assert result.exit_code == 2
    assert "kmeans" in result.output
    assert "Hardware" not in result.output


def test_shared_work_is_done_once(tmp_path):
    bench, calls = Bench({}, "", "", tmp_path), []
    for argument in (1, 2, 1):
        bench.once(calls.append, argument)
    assert calls == [1, 2]


def test_a_table_as_markdown():
    table = Table("Title", "How.", ["Tool", "Figure"], [["a|b", 1234.56], ["c", 0.5], ["d", None]])
    rows = "| Tool | Figure |\n| --- | --: |\n| a\\|b | 1,235 |\n| c | 0.500 |\n| d | – |"
    assert table.markdown() == f"### Title\n\nHow.\n\n{rows}"


def test_npmi_by_hand():
    counts = csr_matrix([[2, 1, 0], [1, 1, 0], [1, 0, 0], [0, 0, 1]])
    first_pair = math.log(0.5 / (0.75 * 0.5)) / -math.log(0.5)
    assert npmi(np.ones((1, 3)), counts) == pytest.approx((first_pair - 2) / 3)


def test_uniform_topics_have_the_vocabularys_size_as_perplexity():
    counts = csr_matrix(np.random.default_rng(0).poisson(3, (40, 7)))
    split = Split.of(counts)
    assert split.training.sum() + split.shown.sum() + split.hidden.sum() == counts.sum()
    assert split.perplexity(np.ones((3, 7))) == pytest.approx(7)


def test_nmi_leaves_out_documents_with_no_class():
    assert nmi(np.array(["a", "b", ""]), np.array([0, 1, 1])) == 1
    assert nmi(np.array([""]), np.array([0])) is None


def test_resampled_documents_lose_about_a_tenth_and_differ(tmp_path):
    source = " ".join(f"w{number:03}" for number in range(200))
    lines = resample([source], 20, tmp_path / "more.jsonl").read_text().splitlines()
    assert all(178 <= line.count("w") <= 182 for line in lines)
    assert len({line.partition('"text"')[2] for line in lines}) > 15


def test_short_documents_are_stretches_of_one_text_with_its_label(tmp_path):
    texts = [" ".join(f'{name}"é{number}' for number in range(200)) for name in "ab"]
    source = Dataset("two", texts, np.array(["a", "b"]), np.arange(2))
    rows = list(
        map(json.loads, write_short([source], 300, tmp_path / "short.jsonl").read_text().splitlines())
    )
    assert len({row["id"] for row in rows}) == len({row["text"] for row in rows}) == 300
    for row in rows:
        words = [word for word in row["text"].split(" ") if not word.startswith("u")]
        assert 20 <= len(words) <= 30
        assert set(words) <= set(texts["ab".index(row["label"])].split())


def test_a_peak_is_the_childs_own():
    ballast = np.ones(40_000_000)
    value, peak = isolated(math.sqrt, 4)
    assert value == 2
    assert 0 < peak < ballast.nbytes / 1e9
