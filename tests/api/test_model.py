import subprocess
import sys

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import topictk
from tests.support import planted_rows, run_in

ROWS = planted_rows()
TEXTS = [row["text"] for row in ROWS]


@pytest.fixture(scope="module")
def corpus():
    return topictk.Corpus.from_texts([*TEXTS, "the"])


@pytest.mark.parametrize("backend", ["kmeans", "agglomerative", "divisive", "mixture", "lda"])
def test_a_text_gets_the_same_shares_alone_twice_or_in_a_batch(corpus, backend):
    model = topictk.fit(corpus, backend, k=3)
    batch = model.predict([*TEXTS, "qqq zzz"])
    assert np.array_equal(model.predict([TEXTS[7]] * 2), batch[[7, 7]])
    assert np.array_equal(model.predict(TEXTS[7]), batch[[7]])
    assert np.allclose(batch.sum(axis=1), [1] * 60 + [0])
    assert batch[:60].argmax(axis=1).tolist() == model.labels[:60].tolist()
    assert not model.predict(["qqq"]).any()


def test_copies_left_out_of_the_fit_take_their_originals_topic():
    model = topictk.fit(topictk.Corpus.from_texts([*TEXTS, *[TEXTS[3]] * 50], duplicates="drop"), "lda", k=3)
    assert model.record.fitted.sum() == 60
    assert (model.doc_topic[60:] == model.doc_topic[3]).all()


def test_a_cluster_of_a_table_is_described_by_its_columns():
    table = {"height": [1, 1.1, 0.9, 5, 5.2], "coat": ["fur", "fur", "fur", "scales", "scales"]}
    model = topictk.fit(topictk.Corpus.from_table(table), "kmeans", k=2)
    assert list(map(set, model.top_words())) == [{"low_height", "coat=fur"}, {"high_height", "coat=scales"}]


def test_distances_between_clusters_by_hand():
    corpus = topictk.Corpus.from_table(np.array([[0.0], [1], [2], [3], [4], [6]]), scale=False)
    model = topictk.Model.from_labels(corpus, list("AABBCC"))
    assert model.distances("single")[np.triu_indices(3, 1)].tolist() == [1, 3, 1]
    assert model.distances("complete")[np.triu_indices(3, 1)].tolist() == [3, 6, 4]


def test_other_tools_results_are_scored_like_our_own(corpus):
    ours = topictk.fit(corpus, "kmeans", k=3)
    theirs = topictk.Model.from_labels(corpus, [*(row["theme"] for row in ROWS), None])
    assert adjusted_rand_score(ours.labels, theirs.labels) == 1
    assert topictk.score("ch", theirs, corpus) == pytest.approx(topictk.score("ch", ours))
    words_only = topictk.Model.from_topic_word(corpus, ours.topic_word)
    assert topictk.score("npmi", words_only) == pytest.approx(topictk.score("npmi", ours))
    assert topictk.score("ch", words_only) is None


@pytest.mark.parametrize("backend", ["kmeans", "agglomerative"])
def test_stability_makes_the_fits_that_it_needs(corpus, backend):
    true, split = (topictk.score("stability", topictk.fit(corpus, backend, k=k)) for k in (3, 9))
    assert true == pytest.approx(1)
    assert split < 0.95


def test_a_drawn_corpus_follows_its_topics_and_a_fit_recovers_them():
    topics = np.array([[0.3, 0.7, 0, 0], [0, 0, 0.8, 0.2]])
    drawn, shares = topictk.draw_corpus(topics, ["cold", "hot", "apple", "pie"], documents=400, length=50)
    assert np.allclose(drawn.counts.sum(axis=0) / drawn.counts.sum(), shares.mean(axis=0) @ topics, atol=0.02)
    assert sorted(topictk.fit(drawn, "lda", k=2).top_words(2)) == [["apple", "pie"], ["hot", "cold"]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"backend": "ldaa", "k": 2}, "Did you mean 'lda'"),
        ({"backend": "lda", "k": 2, "alpah": 0.1}, "Did you mean 'alpha'"),
        ({"backend": "lda"}, "k must be a whole number"),
        ({"backend": "lda", "k": 2.5}, "k must be a whole number"),
        ({"backend": "lda", "k": 61}, "above the number of distinct documents"),
        ({"backend": "lda", "k": 2, "features": "lsa"}, "can't fit 'lsa'"),
        ({"backend": "kmeans", "k": 2, "features": "columns"}, "need a table"),
        ({"backend": "agglomerative", "k": 2, "max_distance": 1}, "finds k itself"),
    ],
)
def test_a_wrong_argument_is_named(corpus, arguments, message):
    with pytest.raises(topictk.InputError, match=message):
        topictk.fit(corpus, **arguments)


def test_a_model_is_not_scored_on_another_corpus(corpus):
    with pytest.raises(topictk.InputError, match="another"):
        topictk.score("ch", topictk.fit(corpus, "kmeans", k=2), topictk.Corpus.from_texts(TEXTS[:9]))


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_tables_come_as_data_frames(corpus, library):
    frame = topictk.fit(corpus, "lda", k=3).frame("documents", library)
    assert list(frame.columns) == ["id", "status", "topic", "share_0", "share_1", "share_2"]
    assert (frame.shape[0], str(frame["topic"].dtype), frame["status"][60]) == (61, "Int64", "empty")


def test_a_script_with_no_main_guard_applies_the_saved_recipe_in_a_new_process(tmp_path):
    texts = [f"{row['text'].replace(' ', 's ')}. New York. {row['text']}." for row in ROWS]
    rows, text = [{"text": text} for text in texts], {"stem": True, "phrases": True}
    run = run_in(tmp_path, rows=rows, models=[{"backend": "lda", "k": 3}], corpus={"passages": 16}, text=text)
    (tmp_path / "script.py").write_text(
        "import numpy, topictk\n"
        f"numpy.save('shares', topictk.run('experiment.yaml', threads=2).model().predict({texts!r}))\n"
    )
    subprocess.run([sys.executable, "script.py"], cwd=tmp_path, check=True)
    fitted = topictk.load(run).model().frame("documents").filter(like="share_")
    assert np.allclose(np.load(tmp_path / "shares.npy"), fitted, atol=0.02)
