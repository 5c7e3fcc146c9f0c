"""With no range of k, a run searches for the detailed one."""

from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import topictk
from tests.support import table
from topictk.config.load import load_experiment
from topictk.experiment import plan, search
from topictk.experiment.jobs import FitJob
from topictk.experiment.progress import Progress
from topictk.experiment.runner import run_experiment
from topictk.registry import installed
from topictk.selection.detail import Replicated
from topictk.store.results import ScoreRow


def planted_run(folder, topics, documents, **keys):
    rng = np.random.default_rng(topics)
    words = np.array([f"w{chr(97 + i // 26)}{chr(97 + i % 26)}x" for i in range(12 * topics)])
    texts = [" ".join(rng.choice(words[i % topics :: topics], 15)) for i in range(documents)]
    (folder / "texts.csv").write_text("text\n" + "\n".join(texts))
    config = {"corpus": {"path": str(folder / "texts.csv")}, "models": ["kmeans"], "scores": [], **keys}
    return topictk.run(config, output=folder / "run", threads=1, progress=False)


@pytest.fixture
def short_ladder(monkeypatch):
    for module in (plan, search):
        monkeypatch.setattr(module, "LADDER", (2, 5, 8, 12, 16, 20, 25))
    monkeypatch.setattr(plan, "_MOST_BEFORE_SEARCHING", 8)


def test_the_range_grows_and_narrows_to_the_planted_k(tmp_path, short_ladder):
    sweep = planted_run(tmp_path, 14, 420).results.sweep()
    assert sweep.k == 14
    assert {13, 15, 16} <= set(sweep.keys)
    assert 25 not in sweep.keys
    assert sweep.rule.searched
    assert (len(sweep.keys[14]), len(sweep.keys[2])) == (3, 1)
    assert sweep.recurrence[14] == [3] * 14

    fits = {path: path.stat().st_mtime_ns for path in (tmp_path / "run/store/fits").iterdir()}
    assert planted_run(tmp_path, 14, 420).results.sweep() == sweep
    assert {path: path.stat().st_mtime_ns for path in (tmp_path / "run/store/fits").iterdir()} == fits


def test_a_written_range_is_fitted_in_full_and_no_further(tmp_path):
    sweep = planted_run(tmp_path, 6, 120, models=[{"backend": "kmeans", "k": [2, 4]}]).results.sweep()
    assert {k: len(seeds) for k, seeds in sweep.keys.items()} == {2: 3, 4: 3}
    assert not sweep.rule.searched


@pytest.mark.parametrize("topics", [3, 7, 17])
def test_a_coarse_search_finds_the_planted_k_with_fewer_fits(tmp_path, monkeypatch, topics):
    monkeypatch.setattr(plan, "_COARSE_FROM", 0)
    sweep = planted_run(tmp_path, topics, 600).results.sweep()
    assert (sweep.k, sweep.broad_k) == (topics, topics)
    assert len(sweep.keys) <= 15
    assert sweep.rule.net_replication[topics] == pytest.approx(0.75 * topics)


def test_a_coarse_search_of_few_distinct_texts_tries_what_they_allow(tmp_path, monkeypatch):
    monkeypatch.setattr(plan, "_COARSE_FROM", 0)
    (tmp_path / "texts.csv").write_text("text\n" + "ship sail\nplough barn\nviolin flute\n" * 9)
    config = {"corpus": {"path": str(tmp_path / "texts.csv")}, "models": ["kmeans"], "scores": []}
    run = topictk.run(config, output=tmp_path / "run", progress=False)
    assert list(run.results.sweep().keys) == [2, 3]


def with_net(nets):
    """Each topic adds r² − ¼."""
    return {k: Replicated([(net / k + 0.25) ** 0.5] * k) for k, net in nets.items()}


@pytest.mark.parametrize(
    ("nets", "confirmed"),
    [({20: 6, 30: 9, 40: 5}, True), ({20: 6, 30: 9, 40: 3}, False), ({20: 6, 30: 9}, False)],
    ids=["it alone keeps 40 out", "20 would too", "nothing is larger"],
)
def test_a_peak_gets_more_splits_only_where_they_could_let_a_larger_k_in(nets, confirmed):
    assert search._keeps_out_larger(30, with_net(nets)) == confirmed


@pytest.mark.parametrize(("nets", "halved"), [({12: 3, 20: 6, 30: 7}, []), ({12: 3, 20: 7, 30: 6}, [16])])
def test_a_k_between_two_with_halves_gets_its_own_only_beside_the_peak(nets, halved):
    planned = SimpleNamespace(ks=(12, 16, 20, 30), halved=tuple(nets))
    assert search._coarser(with_net(nets), planned, 12) == halved


@pytest.mark.parametrize(
    ("below", "above", "added"),
    [(0.92, 0.92, []), (0.8, 0.92, [10]), (0.92, 0.8, [16]), (0.8, 0.8, [10, 16])],
)
def test_the_themes_are_narrowed_only_on_a_side_where_support_falls(below, above, added):
    scores = [ScoreRow(k, 0, "alignment", value) for k, value in {8: below, 12: 1, 20: above}.items()]
    # Only the leader has its seeds, which is no evidence against its neighbours.
    scores.append(ScoreRow(12, None, "stability", 0.8))
    assert search._beside(12, scores, (8, 12, 20), {}) == added


def test_a_gap_is_entered_from_a_sharp_neighbour_of_the_peak():
    # Of 9 topics, 8 joins two, and 12 cuts up three.
    levels = {8: Replicated([1.0] * 5 + [0.5] * 3), 12: Replicated([1.0] * 6 + [0.7] * 3 + [0.0] * 3)}
    assert search._nearer(levels, SimpleNamespace(halved=(8, 12, 20))) == [10]


@pytest.mark.parametrize(
    ("reliability", "runs_out"),
    [
        ({12: 0.9, 20: 0.9, 30: 0.9 * 24 / 30, 40: 0.9 * 24 / 40}, True),
        ({12: 0.9, 20: 0.6, 30: 0.55, 40: 0.51}, False),
        ({20: 0.6, 21: 0.55, 30: 0.53}, False),
        ({12: 0.7, 20: 0.6}, True),
    ],
    ids=["24 topics", "ever finer ones", "a poor fit beside the peak", "nothing tried beyond it"],
)
def test_an_exact_number_is_sought_unless_reliability_falls_slowly_past_the_peak(reliability, runs_out):
    sweep = SimpleNamespace(scores=[ScoreRow(k, 0, "reliability", value) for k, value in reliability.items()])
    assert search._runs_out(sweep, tuple(reliability), 20) == runs_out


def test_the_values_that_a_limit_leaves_get_their_halves(tmp_path, monkeypatch):
    monkeypatch.setattr(plan, "_COARSE_FROM", 0)
    monkeypatch.setattr(search, "_nearer", lambda *_: [])
    rng, texts = np.random.default_rng(0), []
    words = np.array([f"w{chr(97 + i // 26)}{chr(97 + i % 26)}x" for i in range(400)])
    for topic in np.arange(400) % 20:
        # 20 topics, in 8 branches of 4 themes.
        theme, branch, own = words[topic % 4 * 20 :], words[100 + topic % 8 * 10 :], words[200 + topic * 10 :]
        drawn = [*rng.choice(theme[:20], 20), *rng.choice(branch[:10], 7), *rng.choice(own[:10], 6)]
        texts.append(" ".join(rng.permutation(drawn)))
    (tmp_path / "texts.csv").write_text("text\n" + "\n".join(texts))
    config = {"corpus": {"path": str(tmp_path / "texts.csv")}, "models": ["kmeans"], "scores": []}
    experiment = load_experiment(config | {"select": {"at_least": {"ch": 22}}}, output=tmp_path / "run")
    sweep = run_experiment(experiment, 1, None, Progress(), lambda results: results).sweep()
    assert (sweep.k, sweep.broad_k) == (8, 4)


def test_the_halves_are_neither_stored_nor_fitted_again(tmp_path, monkeypatch):
    results = planted_run(tmp_path, 4, 120).results
    assert {path.name for path in (tmp_path / "run/store/fits").iterdir()} == results.fits
    monkeypatch.delattr(FitJob, "run")
    again = planted_run(tmp_path, 4, 120, scores=["ch"])
    assert not again.failures
    assert again.results.sweep().rule == results.sweep().rule


@pytest.mark.parametrize("backend", ["kmeans", "lda", "agglomerative"])
def test_a_large_corpus_is_searched_in_a_sample_and_then_fitted_whole(tmp_path, monkeypatch, backend):
    monkeypatch.setattr("topictk.fitting.scoring._ENOUGH_ROWS", (120, 120))
    sizes, fit = [], type(installed().backends[backend]).fit
    monkeypatch.setattr(
        type(installed().backends[backend]),
        "fit",
        lambda self, task: sizes.append(task.matrix.shape[0]) or fit(self, task),
    )
    run = planted_run(tmp_path, 4, 400, models=[backend], scores=["npmi", "perplexity"])
    sweep, model = run.results.sweep(), topictk.load(run.folder).model()
    assert not run.failures
    assert ([size for size in sizes if size > 120], list(sweep.keys), sweep.tried) == (
        [400],
        [4],
        [*range(2, 11)],
    )
    assert adjusted_rand_score(np.arange(400) % 4, model.labels) == 1
    assert sweep.recurrence[4] == [3] * 4
    assert [row["found_again"] for row in table(run.folder / backend / "topics.csv")] == ["yes"] * 4
    assert "a random sample of 120 documents" in run.methods()
    with pytest.raises(topictk.InputError, match="only tried in a sample"):
        run.model(k=5)
