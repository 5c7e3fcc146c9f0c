"""Learning the priors by Minka's (2000) fixed point for the Dirichlet-multinomial:

    alpha_k  <-  sum_d T(N_dk, alpha_k)  /  sum_d [psi(N_d + A) - psi(A)],    A = sum of alpha
    beta     <-  sum_wk T(N_wk, beta)  /  V sum_k [psi(N_k + V beta) - psi(V beta)]

where T(n, a) = a [psi(n + a) - psi(a)] is how many of n tokens the prior, not another token, accounts for.
"""

import numpy as np
from scipy.special import digamma

from topictk.backends.lda.job import Job
from topictk.backends.lda.params import LdaParams
from topictk.backends.lda.tables import Priors, Tables
from topictk.numerics.arrays import Floats, Ints

# The likelihood can rise without end in either direction, for instance when the data has no topics.
_RANGE = 1e-3, 10.0
# On a handful of short texts, priors that outweigh the counts would make all the topics the same.
_MOST_WEIGHT = 0.25


def given_or(start: Priors, params: LdaParams) -> Priors:
    """The priors that the user fixed, and those of `start` for the rest."""
    alpha = start.alpha if params.alpha == "auto" else np.full(len(start.alpha), params.alpha)
    return Priors(alpha, start.beta if params.beta == "auto" else params.beta)


def sample_rows(rows: int, k: int, rng: np.random.Generator) -> Ints:
    """Enough rows of a table to estimate from, so that the work between passes doesn't grow with it."""
    return np.sort(rng.choice(rows, min(rows, max(2000, 20 * k)), replace=False))


class PriorLearner:
    def __init__(self, tables: Tables, job: Job, *, expected: bool) -> None:
        """`expected` says that the tables hold expectations, not the counts of one sample."""
        self._tables, self._job, self._expected = tables, job, expected
        self._documents = sample_rows(len(tables.by_document), tables.k, job.rng)
        self._words = sample_rows(len(tables.by_word), tables.k, job.rng)

    def step(self) -> None:
        params, priors = self._job.params, self._tables.priors
        if "auto" in (params.alpha, params.beta):
            learned = self._job.workers.map(lambda update: update(priors), [self._alpha, self._beta])
            alpha, beta = (np.clip(prior, *_RANGE) for prior in self._outweighed(*learned))
            self._tables.priors = given_or(Priors(alpha, float(beta)), params)

    def _outweighed(self, alpha: Floats, beta: Floats) -> tuple[Floats, Floats]:
        """The priors, scaled down if need be to a share of an average document's and topic's tokens."""
        tables = self._tables
        weight = _MOST_WEIGHT * float(tables.sizes.sum())
        alpha = alpha * min(weight / len(tables.by_document) / alpha.sum(), 1)
        return alpha, np.minimum(beta, weight / tables.k / len(tables.by_word))

    def _alpha(self, priors: Priors) -> Floats:
        counts = self._tables.by_document[self._documents, : self._tables.k]
        chances = _chances(counts.sum(axis=1), priors.alpha.sum())
        return prior_draws(counts, priors.alpha, self._expected) / chances

    def _beta(self, priors: Priors) -> Floats:
        counts = self._tables.by_word[self._words, : self._tables.k]
        chances = len(counts) * _chances(self._tables.sizes, len(self._tables.by_word) * priors.beta)
        return np.asarray(prior_draws(counts, priors.beta, self._expected).sum() / chances)

    def finish(self) -> None:
        """Catch up with the final counts: clear topics can settle in fewer passes than their priors do."""
        for _ in range(20):
            before = self._tables.priors
            self.step()
            after = self._tables.priors
            if np.allclose([*after.alpha, after.beta], [*before.alpha, before.beta], rtol=0.02):
                return


def prior_draws(counts: Floats, prior: Floats | float, expected: bool) -> Floats:
    """Each column's sum of T.

    T is concave, so T of an expected count overstates the expectation of T. As in Teh, Kurihara and Welling
    (2008), take the chance that the count is not 0, times T of its mean in that case. Here that chance is
    binomial, as if the row's tokens were alike.
    """
    a, counts = np.asarray(prior, np.float32), np.maximum(counts, 1e-6)
    present = np.minimum(counts, 1)
    if expected:
        tokens = np.maximum(counts.sum(axis=1, keepdims=True), 1)
        absent = np.exp(tokens * np.log(np.maximum(1 - counts / tokens, 1e-7)))
        # The bounds hold in exact arithmetic, and mend the rounding of tiny counts in long rows.
        present = np.clip(1 - absent, counts / (1 + counts), present)
    # The first token always comes from the prior. After it, psi(x) is close to ln(x - 1/2).
    draws = present * (1 + a * np.log((counts / present + (a - 0.5)) / (a + 0.5)))
    return np.asarray(draws.sum(axis=0), np.float64)


def _chances(totals: Floats, prior_sum: float) -> float:
    gaps = digamma(np.maximum(totals, 0, dtype=np.float64) + prior_sum) - digamma(prior_sum)
    return max(float(gaps.sum()), 1e-30)
