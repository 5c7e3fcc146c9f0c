"""A run with nothing to do reads no document, and any change ends that."""

import os
import shutil

import pytest

from tests.support import cli, write_experiment
from topictk.experiment import runner

NOTHING = "Nothing has changed"


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "topictk.report.page.build.write_report", lambda _, path, **__: path.write_text("page")
    )
    (tmp_path / "stop.txt").write_text("zebra\n")
    models, text = [{"backend": "kmeans", "k": 3}], {"stop_words": "stop.txt"}
    cli("run", config := write_experiment(tmp_path, models=models, seeds=1, text=text))
    return config


def test_the_same_command_reads_nothing_and_says_the_same(config, monkeypatch):
    shutil.rmtree(config.parent / "run/store/memo")
    first = cli("run", config)
    monkeypatch.delattr(runner, "read_study")
    second = cli("run", config)
    assert (NOTHING in first.err, NOTHING in second.err, second.out) == (False, True, first.out)


@pytest.mark.parametrize(
    "pattern",
    ["data.*", "stop.txt", "run/report.html", "run/kmeans/documents.csv", "run/store/fits/*/labels.npy"],
)
def test_one_changed_byte_is_seen_though_the_size_and_the_time_are_the_same(config, pattern):
    (path,) = config.parent.glob(pattern)
    before, content = path.stat(), path.read_bytes()
    path.write_bytes(content.replace(b"a", b"o", 1))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert NOTHING not in cli("run", config).err
    assert pattern[:4] != "run/" or path.read_bytes() == content


def test_an_override_a_missing_table_and_another_installation_are_seen(config, monkeypatch):
    assert NOTHING not in cli("run", config, "--set", "models.kmeans.k=4").err
    cli("run", config)
    (config.parent / "run/scores.csv").unlink()
    assert NOTHING not in cli("run", config).err
    monkeypatch.setattr("topictk.experiment.unchanged._installation", list)
    assert NOTHING not in cli("run", config).err
