"""k-means on sentence embeddings, on TF-IDF and on the two joined. It needs topictk-embeddings."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import topictk
from benchmarks.bench import Bench
from benchmarks.corpora import Dataset
from benchmarks.judging import median_nmi
from benchmarks.table import Cell, Table

_MOST_DOCUMENTS = 2000
_MOST_CHARACTERS = 800_000
_SEEDS = range(3)
_FEATURES: dict[str, dict[str, Any]] = {
    "TF-IDF": {"name": "tfidf"},
    "Sentence vectors alone": {"name": "embeddings", "words": 0},
    "Joined": {"name": "embeddings", "words": 0.5},
}


def race(bench: Bench) -> Iterator[Table]:
    datasets = [data for name in bench.files if (data := bench.dataset(name)).labelled]
    yield Table(
        "Embeddings",
        f"NMI of k-means with the publishers' classes, on a random sample of at most {_MOST_DOCUMENTS:,} "
        f"documents and {_MOST_CHARACTERS:,} characters, with k set to the number of classes. Medians of "
        f"{len(_SEEDS)} seeds. The last column is fitted on the whole corpus, and judged on the sample.",
        ["Corpus", "Documents", "Classes", *_FEATURES, "TF-IDF, whole corpus"],
        [_row(data, bench.folder()) for data in datasets],
    )


def _row(data: Dataset, folder: Path) -> list[Cell]:
    sizes = np.cumsum([len(text) for text in data.texts[:_MOST_DOCUMENTS]])
    count = int(np.searchsorted(sizes, _MOST_CHARACTERS))
    # One run, so that the texts are encoded once.
    models = {f"m{at}": features for at, features in enumerate(_FEATURES.values())}
    config = {
        "corpus": {"path": str(data.write(folder / "sample.jsonl", count)), "text": "text"},
        "models": [
            {"name": name, "backend": "kmeans", "k": data.k, "features": models[name]} for name in models
        ],
        "seeds": list(_SEEDS),
    }
    run = topictk.run(config, output=folder / "run", progress=False)
    fits = [[run.model(name, seed=seed) for seed in _SEEDS] for name in models]
    fits.append([topictk.fit(data.corpus, "kmeans", data.k, seed=seed) for seed in _SEEDS])
    scores = [median_nmi(data.labels[:count], (fit.labels[:count] for fit in seeds)) for seeds in fits]
    return [data.name, count, data.k, *scores]
