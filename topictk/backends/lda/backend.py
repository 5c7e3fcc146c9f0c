"""The `lda` backend. Its kernels are imported only when it fits or predicts."""

import numpy as np

from topictk.backends.lda.params import LdaParams, explored_topics
from topictk.core.backend import Backend, Setting, Size, Sums, Task
from topictk.core.errors import InputError
from topictk.core.fit import Fit
from topictk.numerics.arrays import Floats


class Lda(Backend[LdaParams]):
    """Latent Dirichlet allocation: every document is a mixture of topics."""

    name = "lda"
    title = "latent Dirichlet allocation"
    params = LdaParams
    version = "4"
    features = "counts"
    accepts = ("counts", "binary")
    references = (
        "Blei, Ng and Jordan (2003). Latent Dirichlet allocation. Journal of Machine Learning Research, 3, "
        "993–1022.",
        "Asuncion, Welling, Smyth and Teh (2009). On smoothing and inference for topic models. Proceedings "
        "of the 25th Conference on Uncertainty in Artificial Intelligence.",
        "Griffiths and Steyvers (2004). Finding scientific topics. Proceedings of the National Academy of "
        "Sciences, 101(Suppl. 1), 5228–5235.",
    )

    def variant(self, params: LdaParams, setting: Setting) -> str:
        inference = (
            "collapsed variational Bayes (CVB0; Asuncion et al. 2009), which began with surplus topics and "
            "merged them"
        )
        if params.method == "gibbs":
            inference = (
                "collapsed Gibbs sampling (Griffiths and Steyvers 2004), averaging the later half of "
                f"{params.sweeps:,} sweeps. The chain started from a fit by {inference}"
            )
        priors = {
            "an asymmetric prior on topic shares (with mean alpha)": params.alpha,
            "a symmetric prior on words (beta)": params.beta,
        }
        sentences = [f"Inference was by {inference}."]
        if learned := [prior for prior, value in priors.items() if value == "auto"]:
            sentences.append(f"We learned {' and '.join(learned)} from the data.")
        if params.cluster_start and not params.seed_words:
            sentences.append("A second fit, from k-means, was kept unless its perplexity was over 1% higher.")
        if params.seed_words:
            sentences.append("A seeded topic took prior counts from the documents that held its seed words.")
        return " ".join(sentences)

    def fit(self, task: Task[LdaParams]) -> Fit:
        from topictk.backends.lda.fitting import fit

        return fit(task)

    def predict(self, fit: Fit, task: Task[LdaParams]) -> Floats:
        from topictk.backends.lda.fold_in import fold_in

        alpha = fit.array("alpha", np.float64, (None,))
        # The kernel checks no index, and a stored model may be damaged.
        if fit.topic_word is None or fit.topic_word.shape != (len(alpha), task.matrix.shape[1]):
            raise InputError("This model's topics don't match its vocabulary and priors. Fit it again.")
        return fold_in(task.matrix, fit.topic_word.T, alpha, task.workers)

    def in_blocks(self, size: Size, params: LdaParams) -> bool:
        return params.form == "blocks" or (params.form == "auto" and params.method == "cvb0" and size.large)

    def block_sums(self, fit: Fit, task: Task[LdaParams]) -> Sums:
        from topictk.backends.lda.passes import block_sums

        return block_sums(fit, task)

    def block_update(self, fit: Fit, sums: Sums, task: Task[LdaParams]) -> tuple[Fit, bool]:
        from topictk.backends.lda.passes import block_update

        return block_update(fit, sums, task)

    def check(self, params: LdaParams, setting: Setting) -> None:
        if params.form == "blocks" and params.method == "gibbs":
            raise ValueError("Gibbs sampling doesn't go over blocks. Leave out `form` or `method`.")

    def memory(self, size: Size, k: int, params: LdaParams) -> int:
        width, batches = explored_topics(k), params.batches(size.entries, k)
        passes = (size.entries * (2 * width + 32) + size.rows * 12 * width) // batches
        # A pair stands for about two tokens.
        sampling = size.entries * 32 + size.rows * 12 * width if params.method == "gibbs" else 0
        working_blocks = 4_000_000
        return (
            max(passes, sampling, size.rows * 8 * k)
            + 24 * (size.columns * width + size.rows)
            + working_blocks
        )

    def smaller(self, params: LdaParams) -> str:
        return "Leave out `form: full`." if params.form == "full" else super().smaller(params)
