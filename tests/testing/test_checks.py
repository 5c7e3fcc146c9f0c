"""Each check passes a sound plugin, and catches one with a single fault."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist

from topictk.plugin import (
    Backend,
    Features,
    FeatureState,
    Fit,
    InputError,
    Metric,
    Params,
    Reader,
    Score,
    Scored,
    Tokenizer,
)
from topictk.testing import (
    check_backend,
    check_features,
    check_metric,
    check_reader,
    check_score,
    check_tokenizer,
)

ticks = itertools.count()


def faulty(sound, **changes):
    return type("Faulty", (sound,), {"__doc__": "A fault.", **changes})()


def caught(check, said, *arguments):
    with pytest.raises(AssertionError) as failure:
        check(*arguments)
    assert said in str(failure.value)


class Tree(Backend):
    """Ward's tree, by SciPy."""

    name = "tree"
    accepts = ("tfidf",)
    seeded = False

    def fit(self, task):
        return self.cut(Fit(arrays={"linkage": hierarchy.ward(task.matrix.toarray())}), task)

    def cut(self, fit, task):
        labels = hierarchy.fcluster(fit.arrays["linkage"], task.k, "maxclust") - 1
        return replace(fit, labels=labels, topic_word=np.eye(task.k)[labels].T @ task.counts)

    def predict(self, fit, task):
        likeness = task.matrix @ (fit.topic_word / fit.topic_word.sum(axis=1, keepdims=True)).T + 1e-3
        return likeness / likeness.sum(axis=1, keepdims=True)


def then(change):
    """A fit that is sound until `change(self, task, fit)`, which returns the fields to replace."""

    def fit(self, task):
        sound = Tree.fit(self, task)
        return replace(sound, **(change(self, task, sound) or {}))

    return fit


def scale_input(self, task, fit):
    task.matrix.data[:] = np.round(task.matrix.data, 2)


def divide_by_word_totals(self, task, fit):
    return {"info": {"rarest": 1 / int(task.counts.sum(axis=0).min())}}


def by_batch(self, fit, task):
    shares = Tree.predict(self, fit, task) ** np.log(2 + task.matrix.shape[0])
    return shares / shares.sum(axis=1, keepdims=True)


def unnested(self, fit, task):
    sound = Tree.cut(self, fit, task)
    return replace(sound, labels=np.arange(len(sound.labels)) % 2) if task.k == 2 else sound


BACKEND_FAULTS = {
    "no docstring": {"__doc__": None},
    "needs a name": {"name": ""},
    "not a Fit": {"fit": lambda self, task: [0]},
    "with the shape": {"fit": then(lambda self, task, fit: {"topic_word": fit.topic_word.T})},
    "they run from -1 to 2": {"fit": then(lambda self, task, fit: {"labels": fit.labels + 1})},
    "must follow task.vocabulary": {
        "fit": then(lambda self, task, fit: {"topic_word": fit.topic_word[:, np.argsort(task.vocabulary)]})
    },
    "numbered as in labels": {"fit": then(lambda self, task, fit: {"labels": (fit.labels + 1) % task.k})},
    "two results": {"fit": then(lambda self, task, fit: {"info": {"at": next(ticks)}})},
    "global random state": {"fit": then(lambda self, task, fit: np.random.seed(next(ticks)))},  # noqa: NPY002
    "on 3 threads": {"fit": then(lambda self, task, fit: {"info": {"blocks": task.workers.threads}})},
    "the seed changes its result": {"fit": then(lambda self, task, fit: {"info": {"start": task.seed}})},
    "never uses task.seed": {"seeded": True},
    "changed its input": {"fit": then(scale_input)},
    "an unused word raised ZeroDivisionError": {"fit": then(divide_by_word_totals)},
    "Fitting k = 1": {"fit": then(lambda self, task, fit: {"info": {"spread": 1 / (task.k - 1)}})},
    "declare `metadata = ('time',)`": {"fit": then(lambda self, task, fit: {"arrays": {"time": task.time}})},
    "can't be saved as JSON": {"fit": then(lambda self, task, fit: {"info": {"tool": object()}})},
    "alone than in a batch": {"predict": by_batch},
    "other topics than fit did": {
        "predict": lambda self, fit, task: np.roll(Tree.predict(self, fit, task), 1, 1)
    },
    "not nested": {"cut": unnested},
    "differs from its fit": {"fit": then(lambda self, task, fit: {"labels": np.append(-1, fit.labels[1:])})},
    "not on self": {
        "fit": then(lambda self, task, fit: setattr(self, "last", fit)),
        "predict": lambda self, fit, task: Tree.predict(self, self.last, task),
    },
    "list those that it takes in `accepts`": {"accepts": None},
    "name that topictk uses": {"params": type("P", (Params,), {"__annotations__": {"seed": int}, "seed": 0})},
}


def test_a_sound_backend_passes():
    assert check_backend(Tree()) is None


def test_a_backend_may_find_k_and_read_metadata():
    def fit(self, task):
        assert (task.k, len(task.time), len(task.groups["side"])) == (0, *[task.matrix.shape[0]] * 2)
        return Tree.fit(Tree(), replace(task, k=3))

    changes = {"fit": fit, "cut": Backend.cut, "finds_k": lambda self, params: True}
    assert check_backend(faulty(Tree, metadata=("time", "groups"), **changes)) is None


@pytest.mark.parametrize("said", BACKEND_FAULTS)
def test_a_faulty_backend_is_caught(said):
    caught(check_backend, said, faulty(Tree, **BACKEND_FAULTS[said]))


class Sizes(Score):
    """The largest topic's share."""

    name = "sizes"

    def compute(self, evidence):
        return Scored(evidence.model.shares.max(), list(evidence.model.shares))


SCORE_FAULTS = {
    "not a number": lambda self, evidence: "high",
    "2 values for 3 topics": lambda self, evidence: Scored(1, [1, 2]),
    "undefined": lambda self, evidence: float("nan"),
    "from call to call": lambda self, evidence: next(ticks),
    "on 3 threads": lambda self, evidence: evidence.workers.threads,
    "renumbered": lambda self, evidence: evidence.model.shares[0],
    "don't follow the model's topics": lambda self, evidence: Scored(1, sorted(evidence.model.shares)),
    "changed its input": lambda self, evidence: evidence.model.topic_word.sort() or 1,
    "k = 1": lambda self, evidence: 1 / (evidence.model.k - 1),
    "without a topic": lambda self, evidence: np.bincount(
        evidence.model.labels[evidence.corpus.active]
    ).max(),
    "add 'label' to `requires`": lambda self, evidence: len(evidence.corpus.documents.label),
    "add 'tokens' to `requires`": lambda self, evidence: len(evidence.corpus.tokens),
}


def test_a_sound_score_passes():
    assert check_score(Sizes()) is None


@pytest.mark.parametrize("said", SCORE_FAULTS)
def test_a_faulty_score_is_caught(said):
    caught(check_score, said, faulty(Sizes, compute=SCORE_FAULTS[said]))


class Centred(Features):
    """Counts, less their mean."""

    name = "centred"
    dense = True

    def fit(self, task):
        return FeatureState({"mean": task.corpus.counts.toarray().mean(axis=0)})

    def transform(self, state, task):
        return task.corpus.counts.toarray() - state.arrays["mean"]


def learning(info):
    return lambda self, task: replace(Centred.fit(self, task), info={"also": info(self, task)})


FEATURE_FAULTS = {
    "Declare `dense = True`": {"dense": False},
    "NaN": {"transform": lambda self, state, task: np.full((task.corpus.rows, 2), np.nan)},
    "for a corpus of 150 rows": {"transform": lambda self, state, task: np.ones((3, 2))},
    "rows beside it": {"transform": lambda self, state, task: Centred.transform(self, self.fit(task), task)},
    "two results": {"fit": learning(lambda self, task: next(ticks))},
    "on 3 threads": {"fit": learning(lambda self, task: task.workers.threads)},
    "changed its input": {"fit": learning(lambda self, task: task.corpus.counts.data.fill(1))},
    "not on self": {
        "fit": learning(lambda self, task: setattr(self, "state", Centred.fit(self, task))),
        "transform": lambda self, state, task: Centred.transform(self, self.state, task),
    },
}


def test_sound_features_pass():
    assert check_features(Centred()) is None


@pytest.mark.parametrize("said", FEATURE_FAULTS)
def test_faulty_features_are_caught(said):
    caught(check_features, said, faulty(Centred, **FEATURE_FAULTS[said]))


def measure(a, b, name="chebyshev"):
    return cdist(*(rows.toarray() if sp.issparse(rows) else rows for rows in (a, b)), name)


class Largest(Metric):
    """The largest difference."""

    name = "largest"

    def distances(self, a, b):
        return measure(a, b)


METRIC_FAULTS = {
    "Measuring sparse rows": lambda self, a, b: cdist(a, b),
    "with the shape": lambda self, a, b: measure(b, a),
    "all zeros": lambda self, a, b: measure(a, b, "cosine"),
    "negative": lambda self, a, b: -measure(a, b),
    "similarity": lambda self, a, b: 1 / (1 + measure(a, b)),
    "from b to a": lambda self, a, b: measure(a, b) * np.arange(b.shape[0]),
    "other rows in the block": lambda self, a, b: measure(a, b) / a.shape[0],
    "than for dense": lambda self, a, b: measure(a, b) * (1 + sp.issparse(a)),
}


def test_a_sound_metric_passes():
    assert check_metric(Largest()) is None


@pytest.mark.parametrize("said", METRIC_FAULTS)
def test_a_faulty_metric_is_caught(said):
    caught(check_metric, said, faulty(Largest, distances=METRIC_FAULTS[said]))


class Spaces(Tokenizer):
    """Splits at white space."""

    name = "spaces"

    def split(self, text):
        return text.split()


TOKENIZER_FAULTS = {
    "finds no token": lambda self, text: [],
    "one string": lambda self, text: text,
    "empty or blank": lambda self, text: text.split(" "),
    "UnicodeEncodeError": lambda self, text: text.encode("ascii").decode().split(),
    "other tokens later": lambda self, text: [str(next(ticks))],
}


def test_a_sound_tokenizer_passes():
    assert check_tokenizer(Spaces()) is None


@pytest.mark.parametrize("said", TOKENIZER_FAULTS)
def test_a_faulty_tokenizer_is_caught(said):
    caught(check_tokenizer, said, faulty(Spaces, split=TOKENIZER_FAULTS[said]))


class Pairs(Reader):
    """Lines of id=text."""

    name = "pairs"
    suffixes = (".pairs",)

    def read(self, source):
        for number, line in enumerate(source.lines(), 1):
            if "=" not in line:
                raise InputError(f"{source.name}, line {number}, has no `=`.")
            yield dict(zip(("id", "text"), line.split("=", 1), strict=True))


READER_FAULTS = {
    "begin with the dot": {"suffixes": ("PAIRS",)},
    "must return a string": {"holds": "document"},
    "refuses the sample": {"recognises": lambda self, source: False},
    "finds nothing": {"read": lambda self, source: []},
    "Yield a mapping": {"read": lambda self, source: source.lines()},
    "gives bytes": {"read": lambda self, source: [{"text": b"a"}]},
    "again and again": {"read": lambda self, source: [{"text": "a"}] * 2},
    "second reading": {"read": lambda self, source: [{"id": next(ticks)}]},
    "compressed copy": {"read": lambda self, source: [{"text": source.path.read_text("latin-1")}]},
    "Raise InputError": {
        "read": lambda self, source: [{"text": line.split("=")[1]} for line in source.lines()]
    },
}


@pytest.fixture
def pairs(tmp_path):
    (tmp_path / "sample.pairs").write_text("a=one text\nb=another\n")
    return tmp_path / "sample.pairs"


def test_a_sound_reader_passes(pairs):
    assert check_reader(Pairs(), pairs) is None


@pytest.mark.parametrize("said", READER_FAULTS)
def test_a_faulty_reader_is_caught(said, pairs):
    caught(check_reader, said, faulty(Pairs, **READER_FAULTS[said]), pairs)
