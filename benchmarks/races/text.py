"""Text to a matrix of counts, against CountVectorizer."""

from collections.abc import Iterator

from sklearn.feature_extraction.text import CountVectorizer

import topictk
from benchmarks import ours
from benchmarks.bench import Bench
from benchmarks.judging import nmi
from benchmarks.table import Cell, Table
from benchmarks.timing import median_cpu, repeated


def race(bench: Bench) -> Iterator[Table]:
    data = bench.main
    topictk.Corpus.from_texts(data.texts[:200])
    tools = {
        "topictk": repeated(lambda _: topictk.Corpus.from_texts(data.texts, min_df=5).counts),
        "CountVectorizer": repeated(
            lambda _: CountVectorizer(stop_words="english", min_df=5).fit_transform(data.texts)
        ),
    }
    rows: list[list[Cell]] = []
    for name, runs in tools.items():
        counts, seconds = runs[0].value, median_cpu(runs)
        quality = nmi(data.labels, ours.fit(counts, "kmeans", data.k).labels)
        rows.append(
            [
                name,
                seconds,
                seconds / median_cpu(tools["topictk"]),
                counts.shape[1],
                int(counts.sum()),
                quality,
            ]
        )
    yield Table(
        "Text to matrix",
        f"{data.name}: {len(data.texts):,} documents, with stop words dropped and `min_df` 5. Medians of up "
        "to 3 runs. topictk also detects the language, removes markup and keeps the order of tokens.",
        ["Tool", "CPU seconds", "Over topictk", "Words", "Tokens", "NMI of topictk's k-means on it"],
        rows,
    )
