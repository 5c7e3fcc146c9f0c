"""Short ways to build small corpora and to look at them."""

from topictk.text.build import build_corpus
from topictk.text.settings import TextSettings


def build(texts, passages=None, **settings):
    """A corpus with no word dropped for its frequency, unless the settings say so."""
    return build_corpus(texts, TextSettings(**{"min_df": 1, "max_df": 1.0, **settings}), passages=passages)


def make_large(monkeypatch, sample=10_000, batch=4000):
    """From now on, 20 documents are a large corpus."""
    monkeypatch.setattr("topictk.core.corpus.MANY", 19)
    monkeypatch.setattr("topictk.text.large.texts.SAMPLE_DOCUMENTS", sample)
    monkeypatch.setattr("topictk.text.large.texts.BATCH_BYTES", batch)


def rows(corpus):
    """Each row's words, in order."""
    return [[corpus.vocabulary[word] for word in corpus.tokens.row(row)] for row in range(corpus.rows)]


def words(text, **settings):
    """One text's words, joined by spaces. A second text keeps the corpus from being empty."""
    return " ".join(rows(build([text, "filler"], **{"language": "en", **settings}))[0])


def names(count):
    """Distinct made-up words."""
    return ["zq" + "".join("bcdfghjklm"[int(digit)] for digit in str(number)) for number in range(count)]
