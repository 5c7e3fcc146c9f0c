import csv
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import normalized_mutual_info_score

import topictk

SURVEY = Path(__file__).parents[3] / "corpora" / "survey.csv"


@pytest.mark.parametrize("count", [13, 20, 30, 50])
@pytest.mark.parametrize("seed", range(3))
def test_a_few_short_answers_get_distinct_topics(count, seed):
    with SURVEY.open(newline="") as file:
        rows = np.random.default_rng(seed).permutation([row for row in csv.DictReader(file) if row["answer"]])
    corpus = topictk.Corpus.from_texts([row["answer"] for row in rows[:count]])
    two, six = (topictk.fit(corpus, "lda", k=k, seed=seed) for k in (2, 6))
    assert two.doc_topic.max(axis=1).mean() > 0.7
    assert normalized_mutual_info_score([row["theme"] for row in rows[:count]], six.labels) > 0.6
