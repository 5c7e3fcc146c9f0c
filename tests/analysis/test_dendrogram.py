from dataclasses import replace

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

import topictk
from topictk.analysis.dendrogram import collapse


def tree_model(points, merges, labels):
    model = topictk.Model.from_labels(topictk.Corpus.from_table(points), labels).record
    return replace(model, arrays={"linkage": merges})


def leaves(tree):
    return [position for position, branch in enumerate(tree.branches) if not branch.children]


def test_a_small_tree_is_whole_and_the_cut_lies_between_its_merges():
    points = np.array([[0.0], [1], [2], [3], [4], [6]])
    merges = linkage(points, "complete")
    tree = collapse(tree_model(points, merges, fcluster(merges, 2, "maxclust")), 32)
    assert len(leaves(tree)) == 6
    assert [branch.height for branch in tree.branches if branch.children] == merges[:, 2].tolist()
    assert tree.cut == pytest.approx(merges[-2:, 2].mean())


@pytest.mark.parametrize("method", ["ward", "average", "single"])
@pytest.mark.parametrize("k", [1, 5, 20])
def test_leaves_lie_inside_the_clusters_and_every_cluster_has_one(method, k):
    points = np.random.default_rng(k).normal(size=(400, 3))
    merges = linkage(points, method)
    model = tree_model(points, merges, fcluster(merges, k, "maxclust"))
    tree = collapse(model, 12)
    assert k <= len(leaves(tree)) <= max(k, 12)
    assert {tree.branches[leaf].topic for leaf in leaves(tree)} == set(range(k))
    for leaf in leaves(tree):
        assert (
            model.labels[tree.leaf_of == leaf].tolist()
            == [tree.branches[leaf].topic] * tree.branches[leaf].size
        )
    above = sorted(branch.height for branch in tree.branches if branch.topic is None)
    assert above == merges[400 - k :, 2].tolist()


def test_strays_that_the_cut_attached_are_not_drawn_as_clusters():
    points = np.array([*np.arange(20.0), *np.arange(100.0, 120), 1000, -5000])[:, None]
    tree = collapse(tree_model(points, linkage(points, "single"), [0] * 20 + [1] * 21 + [0]), 2)
    assert [branch.size for branch in tree.branches] == [20, 20, 40]
    assert tree.leaf_of[-2:].tolist() == [-1, -1]
    assert tree.cut is None


def test_a_chain_of_3000_identical_rows_needs_no_recursion():
    merges = np.array([[step + 2999 if step else 0, step + 1, 0, step + 2] for step in range(2999)], float)
    tree = collapse(tree_model(np.ones((3000, 1)), merges, [0] * 2999 + [1]), 32)
    assert [tree.branches[leaf].size for leaf in leaves(tree)] == [1, 2999]
