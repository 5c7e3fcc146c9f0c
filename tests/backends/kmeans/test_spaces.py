import numpy as np
import pytest
from scipy.sparse import csr_matrix
from scipy.spatial.distance import cdist

from tests.backends.kmeans.test_kmeans import SPACES, cost_by_hand, random_rows
from topictk.backends.kmeans.search import space_of
from topictk.numerics.threads import Workers


@pytest.mark.parametrize(("form", "spherical"), SPACES)
def test_distances_are_scipys_at_every_vector_width(form, spherical):
    rows, space = random_rows(140, 30), space_of(form(random_rows(140, 30)), spherical)
    for k in range(1, 140, 7):
        expected = cdist(rows[3:], rows[:k], "cosine" if spherical else "sqeuclidean")
        assert np.allclose(space.measure(space.as_centres(np.arange(k)))(3, 140), expected, atol=1e-5)


@pytest.mark.parametrize(("form", "spherical"), SPACES)
def test_a_merge_costs_the_rise_in_cost(form, spherical):
    rows, labels = random_rows(50), np.arange(50, dtype=np.int32) % 4
    space = space_of(form(rows), spherical)
    partition = space.for_merging(space.partition(labels, 4, Workers()), Workers())
    before, after = (
        cost_by_hand(rows, found, spherical) for found in (labels, np.where(labels == 3, 1, labels))
    )
    assert space.costs(partition).sum() == pytest.approx(before, rel=1e-5)
    assert space.merge_costs(partition)[1, 3] == pytest.approx(after - before, rel=1e-3)


def test_directions_survive_values_beyond_float32():
    space = space_of(np.array([[3e200, 4e200], [4e-200, 3e-200]]), spherical=True)
    assert np.allclose(space.as_centres(np.arange(2)), [[0.6, 0.8], [0.8, 0.6]])


def test_wide_indices_are_read():
    matrix = csr_matrix(np.eye(3))
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int64), matrix.indptr.astype(np.int64)
    assert space_of(matrix, spherical=True).nearest(np.eye(3), Workers())[0].tolist() == [0, 1, 2]


@pytest.mark.parametrize(("form", "spherical"), SPACES)
def test_merge_costs_stay_true_through_moves_and_merges(form, spherical):
    rows, workers = random_rows(120), Workers()
    space = space_of(form(rows), spherical)
    partition = space.for_merging(space.partition(np.arange(120, dtype=np.int32) % 10, 10, workers), workers)
    assert space.move(partition, np.arange(60))
    partition = space.merged(partition, np.array([0, 0, 2, 3, 4, 5, 6, 2, 1, 7], np.int32), workers)
    assert space.move(partition, np.arange(120))
    labels, costs = partition.labels, space.merge_costs(partition)
    before = cost_by_hand(rows, labels, spherical)
    assert space.costs(partition).sum() == pytest.approx(before, rel=1e-5)
    for a, b in zip(*np.triu_indices(8, 1), strict=True):
        after = cost_by_hand(rows, np.where(labels == b, a, labels), spherical)
        assert costs[a, b] == pytest.approx(after - before, abs=1e-3)
