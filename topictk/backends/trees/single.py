"""Single linkage, from one pass over the distances and in linear memory."""

import numpy as np

from topictk.backends.trees.limits import BLOCK_ROWS
from topictk.backends.trees.merges import merge_list
from topictk.backends.trees.pair_kernels import PAIR_BITS, add_to_pointers
from topictk.backends.trees.pairs import Pairs
from topictk.numerics.arrays import Floats
from topictk.numerics.threads import Workers, blocks


def single_merges(pairs: Pairs, workers: Workers) -> Floats:
    """The merges, from lowest to highest."""
    count = pairs.count
    keys, pointers = np.full(count, np.iinfo(np.int64).max), np.arange(count, dtype=np.uint32)
    for start, stop in reversed(blocks(count, BLOCK_ROWS)):
        rows = np.empty((stop - start, count - start), np.float32)
        pairs.fill(np.arange(start, stop), rows, np.arange(stop - start), start)
        add_to_pointers(rows.view(np.int32), start, keys, pointers)
        workers.progress((1 - start / count) ** 2)
    order = 1 + np.argsort(keys[1:], kind="stable")
    return merge_list(pointers[order], order, (keys[order] >> PAIR_BITS).astype(np.int32).view(np.float32))
