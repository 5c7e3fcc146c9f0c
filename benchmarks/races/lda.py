"""LDA at k = 20 and 100, against tomotopy's Gibbs sampler and topica's CVB0."""

from collections.abc import Iterator, Sequence
from statistics import median
from typing import Any

from benchmarks import ours
from benchmarks.bench import Bench
from benchmarks.judging import Split, median_nmi, npmi
from benchmarks.lda_peers import ALPHA, BETA, CVB0_PASSES, SWEEPS, Topics, tomotopy_lda, topica_cvb0
from benchmarks.table import Cell, Table
from benchmarks.timing import Timed, median_cpu, repeated


def race(bench: Bench) -> Iterator[Table]:
    data = bench.main.reference
    split = Split.of(data.counts)
    counts, classes = split.training, data.labels[split.trained_rows]
    ours.warm_up(counts, "lda")

    def fits(k: int, **priors: Any) -> list[Timed[Topics]]:
        runs = repeated(lambda seed: ours.fit(counts, "lda", k, seed=seed, **priors))
        return [Timed(Topics(run.value.topic_word, run.value.labels), run.cpu, run.wall) for run in runs]

    def quality(runs: Sequence[Timed[Topics]]) -> list[Cell]:
        found = [run.value for run in runs]
        return [
            median(split.perplexity(topics.words) for topics in found),
            median(npmi(topics.words, counts) for topics in found),
            median_nmi(classes, [topics.labels for topics in found]),
        ]

    for k in (20, 100):
        tools = {
            "topictk": fits(k, alpha=ALPHA, beta=BETA),
            "topictk, learned priors": fits(k),
            f"topica, CVB0, {CVB0_PASSES} passes": [topica_cvb0(counts, k)],
            f"tomotopy, {SWEEPS} sweeps": [tomotopy_lda(counts, k)],
        }
        base = median_cpu(tools["topictk"])
        yield Table(
            f"LDA, k = {k}",
            f"{bench.main.name}: {data}; a tenth of the documents is held out for perplexity by completion. "
            f"One thread, alpha {ALPHA}, beta {BETA}. topictk's figures are medians of up to 3 seeds.",
            ["Tool", "CPU seconds", "Over topictk", "Perplexity", "NPMI", "NMI"],
            [
                [name, median_cpu(runs), median_cpu(runs) / base, *quality(runs)]
                for name, runs in tools.items()
            ],
        )
