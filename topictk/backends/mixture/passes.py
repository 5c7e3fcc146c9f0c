"""A mixture over blocks. A pass is a step of EM for multinomials. Other families keep the sample's fit."""

from dataclasses import replace

import numpy as np

from topictk.backends.kmeans.dot_kernels import dot_rows
from topictk.backends.mixture import kernels
from topictk.backends.mixture.params import TOLERANCES, MixtureParams
from topictk.core.backend import Sums, Task
from topictk.core.errors import InputError
from topictk.core.fit import Fit
from topictk.numerics.arrays import frozen
from topictk.numerics.lanes import aligned_copy, aligned_zeros


def block_sums(fit: Fit, task: Task[MixtureParams]) -> Sums:
    counts = task.matrix
    if fit.info["family"] != "multinomial":
        return {}
    if counts.data.min(initial=0) < 0:
        raise InputError(f"A multinomial mixture needs counts, but {task.features!r} has negative values.")
    entries = (
        frozen(counts.data, np.float32),
        frozen(counts.indices, np.int32),
        frozen(counts.indptr, np.int64),
    )
    k, rows = task.k, np.arange(counts.shape[0])
    shares, words = aligned_zeros(len(rows), k), aligned_zeros(counts.shape[1], k)
    dot_rows(*entries, True, rows, aligned_copy(fit.arrays["log_words"]), shares)
    likelihood = kernels.to_shares(shares, fit.arrays["log_weights"], np.empty(len(rows), np.int32))
    kernels.add_shared(*entries, rows, shares, words)
    return {
        "words": words[:, :k],
        "sizes": np.einsum("rk->k", shares, dtype=np.float64)[:k],
        "likelihood": np.array(likelihood),
    }


def block_update(fit: Fit, sums: Sums, task: Task[MixtureParams]) -> tuple[Fit, bool]:
    if not sums:
        return replace(fit, info=fit.info | {"form": "blocks"}), True
    params, sizes = task.params, np.maximum(sums["sizes"], 1e-30)
    words = sums["words"] + np.float32(params.smoothing)
    log_words = np.log(words / words.sum(axis=0, dtype=np.float64).astype(np.float32))
    log_weights = np.log(sizes / sizes.sum())
    # What the step adds to the objective at the least, which is known without another pass.
    change = log_words - fit.arrays["log_words"]
    gain = float(np.einsum("wk,wk->", words, change, dtype=np.float64))
    gain += float(sizes @ (log_weights - fit.arrays["log_weights"]))
    if params.tolerance == "auto":
        settled = gain <= TOLERANCES["multinomial"] * float(sums["words"].sum(dtype=np.float64))
    else:
        settled = gain <= params.tolerance * float(sizes.sum())
    likelihood = float(sums["likelihood"]) + gain - params.smoothing * float(change.sum(dtype=np.float64))
    info = fit.info | {"log_likelihood": likelihood, "converged": settled, "form": "blocks"}
    return replace(fit, arrays={"log_weights": log_weights, "log_words": log_words}, info=info), settled
