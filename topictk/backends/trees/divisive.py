"""Top-down hierarchical clustering."""

import numpy as np
from pydantic import Field

from topictk.backends.trees.cut import Branch
from topictk.backends.trees.merges import merge_list, to_linkage, within_groups
from topictk.backends.trees.rows import first_copies, for_means, is_table, require_rows
from topictk.core.backend import Backend, Setting, Size, Task
from topictk.core.component import Params
from topictk.core.fit import Fit
from topictk.numerics.arrays import Floats


class DivisiveParams(Params):
    max_rss: float | None = Field(
        None, ge=0, description="Split until no cluster's RSS is above this, in place of giving k."
    )
    full_tree: bool = Field(
        False, description="Whether to split down to single documents, rather than only as far as the cut."
    )
    restarts: int = Field(3, ge=1, le=1000, description="How many starts of 2-means each split tries.")


class Divisive(Backend[DivisiveParams]):
    """A tree that splits the cluster of highest RSS in two by 2-means, again and again."""

    name = "divisive"
    title = "divisive clustering"
    params = DivisiveParams
    version = "2"
    references = (
        "Steinbach, Karypis and Kumar (2000). A comparison of document clustering techniques. KDD Workshop "
        "on Text Mining.",
    )

    def variant(self, params: DivisiveParams, setting: Setting) -> str:
        form = "Euclidean" if setting.features.name == "columns" else "spherical"
        return f"Each step bisected the cluster with the largest residual sum of squares, by {form} 2-means."

    def fit(self, task: Task[DivisiveParams]) -> Fit:
        from topictk.backends.trees.bisecting import Bisector

        copies, params = first_copies(task.matrix), task.params
        require_rows(task.k, distinct := len(np.unique(copies)))
        k = distinct if params.full_tree else task.k or distinct
        max_rss = 0.0 if params.full_tree or task.k else params.max_rss or 0.0
        bisector = Bisector(
            for_means(task), copies, not is_table(task), task.seed, params.restarts, task.workers
        )
        labels, splits = bisector.split(k, max_rss)
        return _cut(to_linkage(np.concatenate([within_groups(labels), splits[::-1]])), task)

    def cut(self, fit: Fit, task: Task[DivisiveParams]) -> Fit:
        tree = fit.array("linkage", np.float64, (task.matrix.shape[0] - 1, 4))
        deep_enough = 0 < task.k <= 1 + np.count_nonzero(tree[:, 2])
        return _cut(tree, task) if deep_enough else self.fit(task)

    def finds_k(self, params: DivisiveParams) -> bool:
        return params.max_rss is not None

    def memory(self, size: Size, k: int, params: DivisiveParams) -> int:
        # A few copies of the rows, the lists that build the linkage matrix, and each start's two centres.
        return 48 * size.entries + 600 * size.rows + 256 * size.columns


def _cut(tree: Floats, task: Task[DivisiveParams]) -> Fit:
    """Unless the full tree is wanted, splits past the cut are forgotten, as if they were never made."""
    k = task.k or 1 + int((tree[:, 2] > (task.params.max_rss or 0)).sum())
    branch = Branch.of(tree)
    labels = branch.plain_cut(k, len(branch.rows))
    if not task.params.full_tree:
        top = branch.top(k - 1)
        splits = merge_list(branch.rows[top], branch.rows[top + 1], tree[branch.joins[top], 2])
        # Numbered by first row, the clusters don't depend on how deep the tree was.
        labels = np.unique(np.unique(labels, return_index=True)[1][labels], return_inverse=True)[1]
        tree = to_linkage(np.concatenate([within_groups(labels), splits]))
    return Fit(
        labels.astype(np.int32), arrays={"linkage": tree}, metric="euclidean" if is_table(task) else "cosine"
    )
