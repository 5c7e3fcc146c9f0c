"""The kmeans backend."""

from topictk.backends.kmeans.params import KMeansParams, sample_size, surplus
from topictk.core.backend import Backend, Setting, Size, Sums, Task
from topictk.core.fit import Fit
from topictk.numerics.arrays import Ints


class KMeans(Backend[KMeansParams]):
    """k-means: spherical on text and embeddings, Euclidean on tables."""

    name = "kmeans"
    title = "k-means"
    params = KMeansParams
    version = "3"
    references = (
        "Hartigan (1975). Clustering algorithms. Wiley.",
        "Dhillon and Modha (2001). Concept decompositions for large sparse text data using clustering. "
        "Machine Learning, 42(1–2), 143–175.",
    )

    def variant(self, params: KMeansParams, setting: Setting) -> str:
        spherical = _metric(params, setting.features.name) == "cosine"
        form = "spherical (Dhillon and Modha 2001)" if spherical else "Euclidean"
        step = "moved one point at a time" if params.method == "moves" else "reassigned all points at once"
        several, merged = params.restarts != 1, "began with surplus clusters that were then merged"
        count = "1 to 10" if params.restarts == "auto" else params.restarts
        starts = f"kept the best result of {count} starts" if several else "had one start"
        if surplus(2, params):
            starts += f", {'of which at least one' if several else 'which'} {merged}"
        return f"The clustering was {form} and {step}. Each fit {starts}."

    def fit(self, task: Task[KMeansParams]) -> Fit:
        from topictk.backends.kmeans.search import find_clusters, space_of

        metric = _metric(task.params, task.features)
        space = space_of(task.matrix, spherical=metric == "cosine")
        found = find_clusters(space, task.k, task.seed, task.params, task.workers)
        unsettled = f"k-means had not settled after {task.params.max_passes} passes. Raise max_passes."
        return Fit(
            labels=found.labels,
            arrays={"centres": found.centres.copy(order="C")},
            info={"cost": found.cost, "restarts": found.restarts, "converged": found.converged},
            metric=metric,
            notes=[] if found.converged else [unsettled],
        )

    def predict(self, fit: Fit, task: Task[KMeansParams]) -> Ints:
        from topictk.backends.kmeans.search import space_of

        space = space_of(task.matrix, spherical=fit.metric == "cosine")
        centres = fit.array("centres", space.dtype, (task.k, task.matrix.shape[1]))
        return space.nearest(centres, task.workers)[0]

    def in_blocks(self, size: Size, params: KMeansParams) -> bool:
        return params.form == "blocks" or (params.form == "auto" and size.large)

    def block_sums(self, fit: Fit, task: Task[KMeansParams]) -> Sums:
        from topictk.backends.kmeans.passes import block_sums

        return block_sums(fit, task)

    def block_update(self, fit: Fit, sums: Sums, task: Task[KMeansParams]) -> tuple[Fit, bool]:
        from topictk.backends.kmeans.passes import block_update

        return block_update(fit, sums, task)

    def check(self, params: KMeansParams, setting: Setting) -> None:
        if params.metric not in ("auto", "cosine", "euclidean"):
            raise ValueError(
                f"kmeans can't use the metric {params.metric!r}: a mean is only the best centre under cosine "
                "or euclidean. Use one of those, or the agglomerative backend with average linkage."
            )

    def memory(self, size: Size, k: int, params: KMeansParams) -> int:
        sampled = min(size.rows, sample_size(k))
        sample = 12 * size.entries * sampled // max(size.rows, 1)
        widened = 8 * size.entries if size.dense and params.metric != "auto" else 0
        widest = min(k + surplus(k, params), sampled) + 8
        # Two starts run at once, each with its sums before and after a merge and its table of merge costs.
        starts = 2 * (8 * widest * size.columns + 32 * widest**2)
        return sample + widened + starts + 100 * size.rows


def _metric(params: KMeansParams, features: str) -> str:
    if params.metric != "auto":
        return params.metric
    return "euclidean" if features == "columns" else "cosine"
