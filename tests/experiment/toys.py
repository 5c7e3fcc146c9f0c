"""A local plugin whose backends misbehave on request."""

import os
import signal
import time
from pathlib import Path

import numpy as np

from topictk.plugin import Backend, Fit, Params, Score, View, hookimpl


class ToyParams(Params):
    fail_at: int = 0
    gigabytes: int = 0


class Toy(Backend):
    """Each row goes with its heaviest word."""

    name = "toy"
    params = ToyParams

    def fit(self, task):
        if task.k == task.params.fail_at:
            raise RuntimeError("the toy broke")
        self.misbehave(task)
        labels = (np.asarray(task.matrix.argmax(axis=1)).ravel() + task.seed) % task.k
        sizes = {"topic": list(range(task.k)), "rows": np.bincount(labels, minlength=task.k).tolist()}
        return Fit(labels=labels, views=[View("sizes", "Sizes", sizes, ("topic",))])

    def misbehave(self, task):
        """Set through the environment, so that it is no part of a fit's key."""
        if str(task.k) != os.environ.get("TOY_AT"):
            return
        if os.environ["TOY_DOES"] == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        Path(os.environ["TOY_DOES"]).touch()
        while True:
            time.sleep(1)

    def memory(self, size, k, params):
        return params.gigabytes * 10**9


class Finder(Backend):
    """It finds 2 + seed // 2 clusters, and leaves the first row out."""

    name = "finder"

    def finds_k(self, params):
        return True

    def fit(self, task):
        labels = np.asarray(task.matrix.argmax(axis=1)).ravel() % (2 + task.seed // 2)
        return Fit(labels=np.append(-1, labels[1:]))


class Divided(Toy):
    """Each row goes with its nearest centre, in blocks."""

    name = "divided"
    starts_from = ("kmeans",)

    def in_blocks(self, size, params):
        return True

    def fit(self, task):
        return task.start_from("kmeans")

    def predict(self, fit, task):
        return (task.matrix @ fit.arrays["centres"].T).argmax(axis=1)

    def block_sums(self, fit, task):
        if task.k == task.params.fail_at:
            raise RuntimeError("the toy broke")
        self.misbehave(task)
        return {"rows": np.eye(task.k)[self.predict(fit, task)].T @ task.matrix}

    def block_update(self, fit, sums, task):
        centres = sums["rows"] / np.linalg.norm(sums["rows"], axis=1, keepdims=True).clip(1e-9)
        return Fit(arrays={"centres": centres}), np.allclose(centres, fit.arrays["centres"])


class Fussy(Score):
    """The number of topics, unless that is 3."""

    name = "fussy"

    def compute(self, evidence):
        return evidence.model.k + 0 // (evidence.model.k - 3)


@hookimpl
def topictk_backends():
    return [Toy(), Finder(), Divided()]


@hookimpl
def topictk_scores():
    return [Fussy()]
