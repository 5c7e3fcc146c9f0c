"""Pachinko allocation, against tomotopy's PAModel."""

from collections.abc import Iterator

from benchmarks.bench import Bench
from benchmarks.lda_peers import Topics
from benchmarks.table import Table
from benchmarks.timing import Timed
from benchmarks.tomotopy_peers import compare, trained
from topictk.numerics.arrays import Sparse

_SWEEPS = 1000


def race(bench: Bench) -> Iterator[Table]:
    yield compare(bench, "pachinko", f"tomotopy, {_SWEEPS} sweeps", _tomotopy)


def _tomotopy(counts: Sparse, k: int) -> Timed[Topics]:
    import tomotopy
    from topictk_models.pachinko import PachinkoParams

    model = tomotopy.PAModel(k1=PachinkoParams().supers(k), k2=k, seed=1)
    return trained(model, counts, _SWEEPS, lambda row: row.get_sub_topic_dist(), k)
