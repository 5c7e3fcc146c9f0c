"""The correlated topic model, against tomotopy's CTModel."""

from collections.abc import Iterator

from benchmarks.bench import Bench
from benchmarks.lda_peers import Topics
from benchmarks.table import Table
from benchmarks.timing import Timed
from benchmarks.tomotopy_peers import compare, trained
from topictk.numerics.arrays import Sparse

_SWEEPS = 400


def race(bench: Bench) -> Iterator[Table]:
    yield compare(bench, "correlated", f"tomotopy, {_SWEEPS} sweeps", _tomotopy)


def _tomotopy(counts: Sparse, k: int) -> Timed[Topics]:
    import tomotopy

    return trained(tomotopy.CTModel(k=k, seed=1), counts, _SWEEPS, lambda row: row.get_topic_dist(), k)
