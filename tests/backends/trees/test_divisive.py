import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, is_monotonic, is_valid_linkage, to_tree

import topictk
from tests.backends.trees.samples import assert_same_model, planted_counts, same_partition, table, text, tfidf

COUNTS, TOPICS = planted_counts(120, topics=4)
# The pairs have an RSS of 2 and 18, and their means are 102 apart.
LINE = table([0, 2, 100, 106])


def tree(corpus, k=None, **params):
    return topictk.fit(corpus, "divisive", k=k, **params)


def rss(rows):
    return ((rows - rows.mean(axis=0)) ** 2).sum()


def test_the_cluster_of_highest_rss_is_split():
    model = tree(LINE, 3)
    assert model.labels.tolist() == [0, 0, 1, 2]
    assert model.linkage[:, 2].tolist() == [0, 18, 2 + 18 + 4 * 51**2]


@pytest.mark.parametrize("full_tree", [False, True])
def test_max_rss(full_tree):
    assert [tree(LINE, max_rss=limit, full_tree=full_tree).k for limit in (0, 2, 17, 18, 1e5)] == [
        4,
        3,
        3,
        2,
        1,
    ]
    assert tree(LINE, max_rss=18, full_tree=full_tree).cut(3).labels.tolist() == [0, 0, 1, 2]


def test_planted_topics_are_found():
    assert same_partition(tree(text(COUNTS), 4).labels, TOPICS)


@pytest.mark.parametrize("on_text", [False, True])
def test_the_full_trees_heights_are_each_clusters_rss(on_text):
    counts = COUNTS[np.arange(40) % 30]
    corpus, rows = (text(counts), tfidf(counts)) if on_text else (table(counts), counts)
    model = tree(corpus, 4, full_tree=True)
    assert is_valid_linkage(model.linkage)
    assert is_monotonic(model.linkage)
    for node in to_tree(model.linkage, rd=True)[1]:
        assert node.dist == pytest.approx(rss(rows[node.pre_order()]), rel=1e-5, abs=1e-9)
    assert same_partition(model.cut(30).labels, np.arange(40) % 30)
    assert same_partition(model.labels, tree(corpus, 4).labels)


@pytest.mark.parametrize("seed", range(2))
def test_a_cut_to_any_k_is_the_fit_at_that_k(seed):
    corpus = text(COUNTS)
    model = tree(corpus, 6, seed=seed, threads=1)
    assert same_partition(model.labels, fcluster(model.linkage, 6, "maxclust"))
    for k in (1, 3, 6, 9):
        cut = model.cut(k)
        assert_same_model(cut, tree(corpus, k, seed=seed, threads=2))
        assert len(set(zip(cut.labels, model.labels, strict=True))) == max(k, 6)


def test_rows_that_two_means_cannot_tell_apart_still_give_k_clusters():
    proportional = np.outer([1, 2, 4, 8], [1, 1, 2])
    assert len(set(tree(text(proportional), 4, features="counts").labels)) == 4
