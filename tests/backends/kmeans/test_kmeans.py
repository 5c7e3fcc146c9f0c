import threading
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, make_blobs
from sklearn.metrics import adjusted_rand_score

import topictk
from tests.support import planted_rows
from topictk.backends.kmeans import search
from topictk.backends.kmeans.euclidean_space import PointSpace
from topictk.backends.kmeans.params import KMeansParams
from topictk.backends.kmeans.search import find_clusters, space_of
from topictk.numerics.threads import Stopped, Workers
from topictk.testing import check_backend

WAYS = [
    {"method": method, "start": start}
    for method, start in product(("moves", "lloyd"), ("partition", "points", "kmeans++"))
]
SPACES = list(product((np.asarray, csr_matrix), (True, False)))


def clusters(matrix, k, spherical=False, seed=0, workers=None, **params):
    return find_clusters(space_of(matrix, spherical), k, seed, KMeansParams(**params), workers or Workers())


def random_rows(count, features=12, seed=0):
    rng = np.random.default_rng(seed)
    rows = rng.random((count, features)) * (rng.random((count, features)) < 0.4)
    rows[np.arange(count), rng.integers(features, size=count)] = 1
    return rows


def cost_by_hand(rows, labels, spherical):
    if spherical:
        rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    groups = [rows[labels == label] for label in set(labels)]
    if spherical:
        return sum(len(group) - np.linalg.norm(group.sum(axis=0)) for group in groups)
    return sum(np.square(group - group.mean(axis=0)).sum() for group in groups)


@pytest.mark.parametrize("params", [{}, {"method": "lloyd"}, {"metric": "euclidean"}])
def test_it_conforms(params):
    check_backend("kmeans", **params)


def test_four_points_on_a_line():
    model = topictk.fit(topictk.Corpus.from_table([[0], [2], [10], [12]], scale=False), "kmeans", k=2)
    assert model.labels.tolist() == [0, 0, 1, 1]
    assert sorted(model.record.arrays["centres"].ravel()) == [1, 11]
    assert (model.record.info["cost"], model.record.metric) == (4, "euclidean")


@pytest.mark.parametrize("way", WAYS)
def test_planted_themes_are_found(way):
    rows = planted_rows(90)
    model = topictk.fit(topictk.Corpus.from_texts([row["text"] for row in rows]), "kmeans", k=3, **way)
    assert adjusted_rand_score([row["theme"] for row in rows], model.labels) == 1
    assert model.record.metric == "cosine"


@pytest.mark.parametrize("way", WAYS)
def test_iris_has_scikit_learns_optimum(way):
    points = load_iris().data
    best = KMeans(3, n_init=20, random_state=0).fit(points).inertia_
    # Lloyd's method can rest at a second optimum, one flower away, which a single move would leave.
    assert clusters(points, 3, **way).cost == pytest.approx(
        best, rel=1e-4 if way["method"] == "lloyd" else 1e-9
    )


@pytest.mark.parametrize(("form", "spherical"), SPACES)
def test_the_best_of_all_partitions_is_found(form, spherical):
    rows = random_rows(9)
    splits = (np.array([0, *rest]) for rest in product((0, 1), repeat=8))
    best = min(cost_by_hand(rows, labels, spherical) for labels in splits)
    assert clusters(form(rows), 2, spherical).cost == pytest.approx(best, rel=1e-5)


@pytest.mark.parametrize(("form", "spherical"), SPACES)
def test_no_single_move_lowers_the_cost(form, spherical):
    rows = random_rows(60)
    found = clusters(form(rows), 5, spherical, tolerance=0, restarts=1, merge=False)
    assert found.cost == pytest.approx(cost_by_hand(rows, found.labels, spherical), rel=1e-5)
    for row, target in product(range(60), range(5)):
        moved = np.where(np.arange(60) == row, target, found.labels)
        assert cost_by_hand(rows, moved, spherical) > found.cost - 1e-4


def test_lloyds_method_ends_where_scikit_learns_would_stay():
    rows = random_rows(300)
    found = clusters(rows, 6, method="lloyd", tolerance=0)
    peer = KMeans(6, init=found.centres, n_init=1).fit(rows)
    assert np.array_equal(peer.labels_, found.labels)
    assert np.allclose(peer.cluster_centers_, found.centres)


@pytest.mark.parametrize(("form", "spherical"), SPACES)
def test_lloyds_method_can_merge(form, spherical):
    truth = np.arange(90) % 3
    rows = 5 * np.eye(12)[truth] + random_rows(90) / 2
    found = clusters(form(rows), 3, spherical, method="lloyd", merge=True, restarts=1)
    assert adjusted_rand_score(truth, found.labels) == 1


def test_merging_finds_many_blobs_that_plain_starts_miss():
    centres = np.array(list(product(range(7), repeat=2))) * 10
    points, truth = make_blobs(980, centers=centres, random_state=0)
    merged, plain = (clusters(points, 49, start="points", restarts=2, merge=merge) for merge in (True, False))
    assert adjusted_rand_score(truth, merged.labels) > 0.96 > adjusted_rand_score(truth, plain.labels)


@pytest.mark.parametrize("seed", range(24))
def test_labels_are_the_nearest_centres_and_copies_share_one(seed):
    rng = np.random.default_rng(seed)
    (form, spherical), way = SPACES[seed % 4], WAYS[seed // 4]
    distinct = random_rows(rng.integers(2, 30), seed=seed)
    picks = np.concatenate(
        [np.arange(len(distinct)), np.zeros(50, int), rng.integers(len(distinct), size=20)]
    )
    k = int(rng.choice([1, 2, len(distinct) // 2, len(distinct)]))
    matrix = form(distinct[picks])
    found = clusters(matrix, k, spherical, seed, max_passes=rng.choice([1, 50]), **way)
    assert set(found.labels) == set(range(k))
    assert np.array_equal(found.labels, found.labels[picks])
    assert np.array_equal(space_of(matrix, spherical).nearest(found.centres, Workers())[0], found.labels)


@pytest.mark.parametrize("form", [np.asarray, csr_matrix])
def test_a_row_of_zeros_has_no_direction_but_is_a_point(form):
    matrix = form(np.array([[1.0, 0], [0, 0], [2, 0], [0, 3]]))
    found = clusters(matrix, 2, spherical=True)
    assert found.labels[1] == -1
    assert found.labels[0] == found.labels[2] != found.labels[3]
    assert found.cost == pytest.approx(0, abs=1e-6)
    assert clusters(matrix, 2).labels.min() == 0


def test_a_new_row_that_shares_no_word_with_a_centre_is_unassigned():
    model = topictk.fit(topictk.Corpus.from_counts(np.eye(3)[:2]), "kmeans", k=2)
    assert model.predict(np.eye(3)).sum(axis=1).tolist() == [1, 1, 0]


def test_too_few_directions_are_named():
    with pytest.raises(topictk.InputError, match="can tell apart, which is 2"):
        clusters(np.array([[1.0, 0], [2, 0], [0, 1], [0, 4]]), 3, spherical=True)


def test_an_offset_and_a_wild_value_cost_no_accuracy():
    points, truth = make_blobs(300, centers=[(0, 0), (9, 0), (0, 9)], random_state=0)
    found = clusters(np.vstack([points + 1e12, [0, -1e13]]), 4)
    assert adjusted_rand_score([*truth, 3], found.labels) == 1


def test_values_too_large_to_square_are_refused():
    with pytest.raises(topictk.InputError, match="Scale the columns"):
        clusters(np.array([[0], [1e200], [3]]), 2)


@pytest.mark.parametrize("spherical", [True, False])
def test_rows_outside_the_sample_are_fitted_too(monkeypatch, spherical):
    monkeypatch.setattr(search, "sample_size", lambda k: 40)
    rows = random_rows(600)
    found = clusters(rows, 4, spherical, tolerance=0)
    assert found.cost == pytest.approx(cost_by_hand(rows, found.labels, spherical), rel=1e-5)
    lone = clusters(np.vstack([np.tile([1.0, 0], (5000, 1)), [0, 1]]), 2, spherical)
    assert sorted(np.bincount(lone.labels)) == [1, 5000]


@pytest.mark.parametrize("method", ["moves", "lloyd"])
def test_the_seed_changes_the_result_and_the_threads_do_not(method):
    matrix = csr_matrix(random_rows(2000, 40))
    one, three, other = (
        clusters(matrix, 9, True, seed, Workers(threads), method=method, restarts=3)
        for seed, threads in ((0, 1), (0, 3), (1, 1))
    )
    assert np.array_equal(one.centres, three.centres)
    assert adjusted_rand_score(one.labels, other.labels) < 0.9


def test_a_stop_signal_is_heard_inside_a_start(monkeypatch):
    stop, calls = threading.Event(), []

    def move(space, partition, rows):
        calls.append(stop.set())
        return len(rows)

    monkeypatch.setattr(PointSpace, "move", move)
    with pytest.raises(Stopped):
        clusters(random_rows(200), 5, workers=Workers(stop=stop))
    assert len(calls) == 1


def test_other_metrics_are_refused():
    with pytest.raises(topictk.InputError, match="can't use the metric 'manhattan'"):
        topictk.fit(topictk.Corpus.from_table(np.eye(3)), "kmeans", k=2, metric="manhattan")


def test_a_fit_cut_short_says_so():
    corpus = topictk.Corpus.from_table(random_rows(500))
    assert "max_passes" in topictk.fit(corpus, "kmeans", k=8, max_passes=1, merge=False).notes[0]


def test_stored_centres_of_the_wrong_shape_never_reach_a_kernel():
    model = topictk.fit(topictk.Corpus.from_table(random_rows(20)), "kmeans", k=2)
    model.record = replace(model.record, arrays={"centres": np.zeros((2, 3))})
    with pytest.raises(topictk.InputError, match="centres"):
        model.predict(random_rows(2))


def test_parameters_are_read_from_a_configs_strings():
    params = KMeansParams(restarts="3", merge="false", tolerance="1e-3")
    assert (params.restarts, params.merge, params.tolerance) == (3, False, 0.001)


@pytest.mark.parametrize(
    ("many", "rate", "params", "starts"),
    [(300, 1.5, {}, 1), (301, 1.5, {}, 2), (300, 0.2, {}, 2), (300, 1.5, {"merge": False}, 2)],
    ids=["many long ones", "too few", "short ones", "no merging"],
)
def test_only_many_long_texts_have_a_single_start(many, rate, params, starts, monkeypatch):
    monkeypatch.setattr(search, "_RESTART_WORK", 1)
    monkeypatch.setattr(search, "_MANY", many)
    rng, truth = np.random.default_rng(0), np.arange(300) % 3
    rows = csr_matrix(rng.poisson(rate * (np.arange(240) % 3 == truth[:, None])), dtype=np.float32)
    found = clusters(rows, 3, spherical=True, **params)
    assert found.restarts == starts
    assert adjusted_rand_score(truth, found.labels) == 1


def test_starts_on_text_stop_early_only_where_they_agree():
    rng, truth = np.random.default_rng(0), np.arange(300) % 3
    clear = csr_matrix(rng.poisson(0.05 + 0.8 * (np.arange(60) % 3 == truth[:, None])), dtype=np.float32)
    found = clusters(clear, 3, spherical=True)
    assert found.restarts == 2
    assert adjusted_rand_score(truth, found.labels) == 1
    assert clusters(clear, 3, spherical=True, restarts=6).restarts == 6
    assert clusters(csr_matrix(random_rows(300, 60)), 8, spherical=True).restarts == 10
