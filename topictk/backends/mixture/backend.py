"""The mixture backend."""

from dataclasses import replace
from types import MappingProxyType

import numpy as np

from topictk.backends.kmeans.backend import KMeans
from topictk.backends.kmeans.params import KMeansParams
from topictk.backends.mixture.params import (
    GAUSSIAN_SAMPLE,
    JOINT_PASSES,
    MOST_COLUMNS_FOR_FULL,
    MixtureParams,
)
from topictk.core.backend import Backend, Setting, Size, Sums, Task
from topictk.core.fit import Fit
from topictk.numerics.arrays import Floats


class Mixture(Backend[MixtureParams]):
    """A mixture fitted by EM, with soft shares: of words, of numbers, or of words and sentence vectors."""

    name = "mixture"
    title = "a mixture model"
    params = MixtureParams
    version = "4"
    features = "counts"
    # It models the words itself.
    feature_defaults = MappingProxyType({"embeddings": {"words": 0}})
    references = (
        "Dempster, Laird and Rubin (1977). Maximum likelihood from incomplete data via the EM algorithm. "
        "Journal of the Royal Statistical Society, Series B, 39(1), 1–38.",
        "Nigam, McCallum, Thrun and Mitchell (2000). Text classification from labeled and unlabeled "
        "documents using EM. Machine Learning, 39(2–3), 103–134.",
    )

    def variant(self, params: MixtureParams, setting: Setting) -> str:
        fitted = "fitted by expectation-maximisation (Dempster et al. 1977) from a k-means start"
        if _is_joint(params, setting.features.semantic):
            return (
                "Each component was joint: a multinomial over a document's words (Nigam et al. 2000), and a "
                "Gaussian over its vector, with one shared covariance. Each part's log-likelihood had the "
                "weight, of at most one half, at which it best predicted the components on its own; words "
                "had none if there were several languages. We fitted it by expectation-maximisation "
                "(Dempster et al. 1977), leaving each document out of the components that judged it, from "
                "k-means on the vectors and from a mixture of the words alone, for at most "
                f"{min(params.max_passes, JOINT_PASSES)} passes, and kept the better result."
            )
        if setting.features.dense:
            return f"Its components were Gaussian, {fitted}."
        return (
            f"Its components were multinomial (Nigam et al. 2000), {fitted}, after cross-validated "
            "relabelling unless the texts were very short or that emptied a component."
        )

    def fit(self, task: Task[MixtureParams]) -> Fit:
        if _is_joint(task.params, task.semantic):
            from topictk.backends.mixture import joint

            fit = joint.fit(task)
        elif isinstance(task.matrix, np.ndarray):
            from topictk.backends.mixture import gaussian

            fit = gaussian.fit(task)
        else:
            from topictk.backends.mixture import multinomial

            fit = multinomial.fit(task)
        return replace(fit, notes=[*fit.notes, *_cautions(fit, task)])

    def predict(self, fit: Fit, task: Task[MixtureParams]) -> Floats:
        if fit.info.get("family") == "joint":
            from topictk.backends.mixture import joint

            return joint.predict(fit, task)
        if isinstance(task.matrix, np.ndarray):
            from topictk.backends.mixture import gaussian

            return gaussian.predict(fit, task)
        from topictk.backends.mixture import multinomial

        return multinomial.predict(fit, task)

    def in_blocks(self, size: Size, params: MixtureParams) -> bool:
        return params.form == "blocks" or (params.form == "auto" and size.large)

    def block_sums(self, fit: Fit, task: Task[MixtureParams]) -> Sums:
        from topictk.backends.mixture.passes import block_sums

        return block_sums(fit, task)

    def block_update(self, fit: Fit, sums: Sums, task: Task[MixtureParams]) -> tuple[Fit, bool]:
        from topictk.backends.mixture.passes import block_update

        return block_update(fit, sums, task)

    def check(self, params: MixtureParams, setting: Setting) -> None:
        name, dense = setting.features.name, setting.features.dense
        if params.family == "joint" and not setting.features.semantic:
            raise ValueError(
                f"The family joint needs sentence vectors, not {name!r}. Use features: embeddings."
            )
        if params.family == "joint" and params.covariance != "auto":
            raise ValueError("A joint mixture has no choice of covariance. Use family: gaussian.")
        if dense and params.family == "multinomial":
            raise ValueError(f"A multinomial mixture needs word counts, not {name!r}. Use family: gaussian.")
        if not dense and (params.family == "gaussian" or params.covariance != "auto"):
            raise ValueError(f"A Gaussian mixture needs dense features, not {name!r}. Use features: lsa.")
        if name == "tfidf":
            raise ValueError(
                "A mixture can't model 'tfidf'. Use features: counts (multinomial) or lsa (Gaussian)."
            )

    def memory(self, size: Size, k: int, params: MixtureParams) -> int:
        start, shares = KMeans().memory(size, k, KMeansParams()), 8 * k * size.rows
        if not size.dense:
            return start + shares + 12 * size.entries + 80 * k * size.columns
        matrices = {"full": k, "tied": 1, "auto": k * (size.columns <= MOST_COLUMNS_FOR_FULL)}
        rows = min(size.rows, GAUSSIAN_SAMPLE)
        return (
            start
            + shares
            + 48 * size.columns**2  # a joint mixture's principal axes
            + 80 * (rows * (size.columns + k) + matrices.get(params.covariance, 0) * size.columns**2)
        )

    def smaller(self, params: MixtureParams) -> str:
        if params.covariance in ("full", "tied"):
            return "Use covariance: diag, or a smaller k."
        return super().smaller(params)


def _is_joint(params: MixtureParams, semantic: bool) -> bool:
    return semantic and params.family in ("auto", "joint") and params.covariance == "auto"


def _cautions(fit: Fit, task: Task[MixtureParams]) -> list[str]:
    assert fit.doc_topic is not None
    notes = []
    # The joint family has a limit of its own, which max_passes doesn't raise and its variant states.
    at_own_limit = _is_joint(task.params, task.semantic) and task.params.max_passes >= JOINT_PASSES
    if not (fit.info["converged"] or at_own_limit):
        notes.append(f"EM had not settled after {task.params.max_passes} passes. Raise max_passes.")
    if (used := len(np.unique(fit.doc_topic.argmax(axis=1)))) < task.k:
        notes.append(f"Only {used} of the {task.k} clusters are some document's likeliest. Try a smaller k.")
    return notes
