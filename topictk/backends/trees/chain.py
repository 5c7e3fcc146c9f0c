"""Complete, average, centroid and Ward linkage, over a cache of rows of distances.

A point's row is computed when a merge first needs it, and two rows become one with each merge, so far
fewer rows are held than there are points. Where the clusters' means give their distances, the work
runs in stages, each of which takes the means of the last one's clusters as its points. Rows then
shorten as clusters merge, and any of them can be dropped and computed again, which bounds the cache.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topictk.backends.trees.chain_kernels import CLUSTER, MERGE, RULES, advance, compact
from topictk.backends.trees.limits import BLOCK_ROWS, cached_distances
from topictk.backends.trees.merges import by_height, merge_list
from topictk.backends.trees.pairs import Measure, Pairs
from topictk.numerics.arrays import Floats, Ints, Matrix
from topictk.numerics.products import group_sums
from topictk.numerics.threads import Workers, blocks

_MERGES_PER_CALL = 512
# A stage ends once it has merged this share of its points, or this many if that is more.
_STAGE_SHARE = 0.25
_STAGE_MERGES = 1000


def chain_merges(points: Matrix, sizes: Floats, measure: Measure, linkage: str, workers: Workers) -> Floats:
    """The merges in order, for points that each stand for `sizes` rows."""
    count = len(sizes)
    memory = np.empty(cached_distances(count, measure.of_means), np.float32)
    stage = _Stage(_Job(measure, linkage, memory, workers), points, sizes)
    if stage.job.closest_first:
        stage.search_all()
    found = []
    while True:
        possible = len(stage.log)
        goal = max(_STAGE_SHARE * possible, _STAGE_MERGES) if measure.of_means else possible
        while stage.done < min(goal, possible) and stage.step():
            workers.progress(1 - (possible - stage.done) / count)
        log = stage.log[: stage.done]
        found.append(merge_list(stage.names[log["a"]], stage.names[log["b"]], log["height"]))
        if stage.done == possible:
            merges = np.concatenate(found)
            return merges if stage.job.closest_first else by_height(merges, count)
        stage = stage.following()


@dataclass(frozen=True)
class _Job:
    measure: Measure
    linkage: str
    memory: Floats
    workers: Workers

    @property
    def rule(self) -> int:
        return RULES.index(self.linkage)

    @property
    def closest_first(self) -> bool:
        return self.linkage == "centroid"


class _Stage:
    """Merges among fixed points. A cluster is known by its first point, which is its column in each row."""

    def __init__(self, job: _Job, points: Matrix, sizes: Floats) -> None:
        count = len(sizes)
        self.job, self.points, self.point_sizes = job, points, sizes
        self.names = np.arange(count)
        """Each point's first point in the first stage."""
        self.rows = job.memory[: min(len(job.memory) // count, count) * count].reshape(-1, count)
        self.clusters = np.zeros(count, CLUSTER)
        self.clusters["slot"], self.clusters["nearest"], self.clusters["into"] = -1, -1, self.names
        self.sizes = sizes.astype(np.float32)
        self.bounds = np.zeros(count, np.float32)
        """Each cluster's distance from its nearest, when it last looked."""
        self.log, self.done = np.zeros(count - 1, MERGE), 0
        self.walkers = np.zeros(1, np.int64)

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs(self.points, self.point_sizes, self.job.measure, self.job.workers)

    def search_all(self) -> None:
        """Find every point's nearest, and keep no row."""
        for start, stop in blocks(len(self.sizes), BLOCK_ROWS):
            self._compute(np.arange(start, stop), np.arange(stop - start))
            rows = self.rows[: stop - start]
            self.clusters["nearest"][start:stop] = rows.argmin(axis=1)
            self.bounds[start:stop] = rows.min(axis=1)

    def step(self) -> bool:
        """Merge what the cached rows allow, and compute some more. False if there is no room for them."""
        wants, log = np.full((len(self.walkers), 2), -1), self.log[: self.done + _MERGES_PER_CALL]
        state = self.rows, self.clusters, self.sizes, self.bounds
        self.done = advance(self.job.rule, *state, log, self.done, self.walkers, wants)
        if self.done == len(log):
            return True
        wanted = np.unique(wants[:, 0])
        chosen = np.concatenate([wanted, self._likeliest(wanted, leader=wants[0, 1])])
        slots = self._make_room(len(chosen), keep=wants[:, 1])
        if len(slots) < len(wanted):
            return False
        chosen = chosen[: len(slots)]
        self._compute(chosen, slots)
        for field, value in (("slot", slots), ("read", 0), ("nearest", -1)):
            self.clusters[field][chosen] = value
        self.walkers = chosen[:1] if self.job.closest_first else chosen
        return True

    def following(self) -> "_Stage":
        """The next stage, which takes over the memory and the rows in it."""
        old, into = self.clusters, self.clusters["into"]
        while (into != into[into]).any():
            into = into[into]
        kept, place = np.unique(into, return_inverse=True)
        sizes = np.bincount(place, self.point_sizes).astype(np.float64)
        weights = (self.point_sizes / sizes[place]).astype(self.points.dtype)
        stage = _Stage(self.job, group_sums(self.points, place, len(kept), weights), sizes)
        cached = np.flatnonzero(old["slot"] >= 0)
        cached = cached[np.argsort(old["slot"][cached])]
        log, columns = self.log[: self.done], kept.astype(np.uint32)
        compact(self.job.rule, self.rows, old, self.sizes, log, cached, columns, stage.rows)
        stale = (old["nearest"] < 0) | (old["changed"][old["nearest"]] > old["read"])
        stage.clusters["slot"][place[cached]] = np.arange(len(cached))
        stage.clusters["nearest"] = np.where(stale, -1, place[old["nearest"]])[kept]
        stage.names, stage.bounds, stage.walkers = self.names[kept], self.bounds[kept], place[self.walkers]
        return stage

    def _likeliest(self, wanted: Ints, leader: int) -> Ints:
        """More points to fill out a block, as rows cost less together: those nearest to a waiting cluster."""
        slots = self.clusters["slot"]
        uncached = (slots < 0) & (self.clusters["changed"] == 0)
        uncached[wanted] = False
        idle = np.flatnonzero(uncached)
        apart = self.rows[slots[leader], idle] if slots[leader] >= 0 else self.bounds[idle]
        if self.job.closest_first:
            apart = np.minimum(apart, self.bounds[idle])
        return idle[_least(apart, BLOCK_ROWS - len(wanted))]

    def _make_room(self, needed: int, keep: Ints) -> Ints:
        """Up to `needed` free slots, after dropping rows if need be."""
        slots = self.clusters["slot"]
        free = np.ones(len(self.rows), bool)
        free[slots[slots >= 0]] = False
        if (short := needed - int(free.sum())) > 0:
            # Only a point of this stage can be measured again.
            droppable = (slots >= 0) & (self.clusters["changed"] == 0)
            droppable[keep] = False
            spare = np.flatnonzero(droppable)
            # Drop the rows that will be needed last or, if that is unknown, the cheapest to get back.
            dropped = spare[
                _least(-self.bounds[spare] if self.job.closest_first else self.sizes[spare], short)
            ]
            free[slots[dropped]], slots[dropped] = True, -1
        return np.flatnonzero(free)[:needed]

    def _compute(self, chosen: Ints, slots: Ints) -> None:
        self.pairs.fill(chosen, self.rows, slots)
        self.rows[slots, chosen] = np.inf


def _least(values: Floats, count: int) -> Ints:
    """The positions of the `count` least values, with ties going to the earlier, without a full sort."""
    if count >= len(values):
        return np.arange(len(values))
    limit = np.partition(values, count)[count]
    below = np.flatnonzero(values < limit)
    return np.concatenate([below, np.flatnonzero(values == limit)[: count - len(below)]])
