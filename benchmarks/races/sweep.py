"""The whole command for 30 LDA fits, against one fit by tomotopy."""

from collections.abc import Iterator

import topictk
from benchmarks import ours
from benchmarks.bench import Bench
from benchmarks.judging import nmi, npmi
from benchmarks.lda_peers import SWEEPS, tomotopy_lda
from benchmarks.table import Table


def race(bench: Bench) -> Iterator[Table]:
    command, classes = bench.once(ours.lda_sweep, bench, 2), bench.main.labels
    model = topictk.load(command.folder).model("lda", k=20)
    counts, ks = model.corpus.counts, ours.SWEEP_KS
    peer = tomotopy_lda(counts, 20, threads=2)
    yield Table(
        "A whole sweep against one fit",
        f"{bench.main.name}, on two threads, with the same {counts.sum():,} tokens. `topictk run` reads the "
        f"file, fits k = {ks[0]}, {ks[1]} … {ks[-1]} with 3 seeds, scores, chooses k and writes the report, "
        f"in {command.peak:.2f} GB at the peak. tomotopy's time is its training alone.",
        ["Tool", "Fits", "Wall seconds", "NPMI at k = 20", "NMI at k = 20"],
        [
            [
                "topictk",
                3 * len(ks),
                command.wall,
                npmi(model.topic_word, counts),
                nmi(classes, model.labels),
            ],
            [
                f"tomotopy, {SWEEPS} sweeps",
                1,
                peer.wall,
                npmi(peer.value.words, counts),
                nmi(classes, peer.value.labels),
            ],
        ],
    )
