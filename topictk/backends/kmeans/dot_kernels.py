"""Kernels that compare rows with clusters through dot products, in float32.

The rows are CSR. A dense matrix passes as CSR too, with one row of `indices` that all rows share.
A row stands for its values times its entry in `scales`. A table of cluster sums is (features, width),
where width is k rounded up to a multiple of `LANES`, so one word's weights are a few whole vectors.
"""

import math
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from topictk.numerics.arrays import Floats, Ints
from topictk.numerics.compiled import kernel
from topictk.numerics.lanes import LANES, larger, largest, load, spread

_PIECE = 2 * LANES
_WIDEST = 8 * LANES
# The table outgrows the inner caches, so its rows are asked for this many entries early.
_AHEAD = 16
# A move must gain this share of the terms that its gain comes from, or rounding could cause a cycle.
_ROUNDING = 1e-6
# The row of `lines` that holds one row's dot products.
_DOTS = 3


def _emit_prefetch(builder: Any, address: Any) -> None:
    flag = ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, flag, flag, flag])
    prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(prefetch, [builder.bitcast(address, cgutils.voidptr_t), flag(0), flag(3), flag(1)])


def _emit_strip(builder: Any, lanes: int, row: Any, table: Any, width: Any, out: Any) -> None:
    """out[:lanes] = Σ value × table[column, :lanes], with the running totals held in registers."""
    values, columns, count, stored = row
    integer = width.type
    # LLVM keeps a vector in registers only if its length is a power of two.
    pieces = {at: ir.VectorType(ir.FloatType(), min(_PIECE, lanes - at)) for at in range(0, lanes, _PIECE)}
    # Entries take turns with several sets of narrow totals, or each addition would wait for the last.
    totals = [
        {at: cgutils.alloca_once_value(builder, vector(None)) for at, vector in pieces.items()}
        for _ in range(min(_WIDEST // lanes, 4))
    ]
    has_room = builder.icmp_signed("<=", builder.add(count, integer(_AHEAD)), stored)
    ahead = builder.select(has_room, integer(_AHEAD), integer(0))

    def weights(entry: Any) -> Any:
        column = builder.zext(builder.load(builder.gep(columns, [entry])), integer)
        return builder.gep(table, [builder.mul(column, width)])

    def piece(start: Any, at: int) -> Any:
        return builder.bitcast(builder.gep(start, [integer(at)]), pieces[at].as_pointer())

    def add(entry: Any, sums: dict[int, Any]) -> None:
        if lanes > _PIECE:
            soon = weights(builder.add(entry, ahead))
            for lane in sorted({*pieces, lanes - LANES} if lanes % _PIECE else pieces):
                _emit_prefetch(builder, builder.gep(soon, [integer(lane)]))
        start, value = weights(entry), builder.load(builder.gep(values, [entry]))
        for at, vector in pieces.items():
            first = builder.insert_element(vector(None), value, ir.IntType(32)(0))
            factor = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), vector.count)(None))
            product = builder.fmul(factor, builder.load(piece(start, at), align=4), flags=["contract"])
            builder.store(builder.fadd(builder.load(sums[at]), product, flags=["contract"]), sums[at])

    even = builder.sub(count, builder.urem(count, integer(len(totals))))
    with cgutils.for_range_slice(builder, integer(0), even, integer(len(totals))) as (entry, _):
        for offset, sums in enumerate(totals):
            add(builder.add(entry, integer(offset)), sums)
    with cgutils.for_range_slice(builder, even, count, integer(1)) as (entry, _):
        add(entry, totals[0])
    for at in pieces:
        builder.store(
            reduce(builder.fadd, [builder.load(sums[at]) for sums in totals]), piece(out, at), align=4
        )


@intrinsic  # type: ignore[untyped-decorator]
def _row_dots(
    typing: Any, data: Any, indices: Any, start: Any, first: Any, count: Any, table: Any, out: Any
) -> Any:
    """out = data[start:][:count] @ table[indices[first:][:count]].

    Written as LLVM vectors because a loop over a width that is only known at run time keeps its totals
    in memory, and is several times slower.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data, indices, table, out = (
            context.make_array(signature.args[i])(context, builder, args[i]) for i in (0, 1, 5, 6)
        )
        start, first, count = args[2:5]
        stored = builder.sub(indices.nitems, first)
        row = builder.gep(data.data, [start]), builder.gep(indices.data, [first]), count, stored
        width = builder.extract_value(table.shape, 1)
        integer = width.type
        with cgutils.for_range_slice(builder, integer(0), width, integer(_WIDEST)) as (at, _):
            left = builder.sub(width, at)
            for lanes in range(LANES, _WIDEST + 1, LANES):
                fits = builder.icmp_signed(">=" if lanes == _WIDEST else "==", left, integer(lanes))
                with builder.if_then(fits):
                    strip, target = builder.gep(table.data, [at]), builder.gep(out.data, [at])
                    _emit_strip(builder, lanes, row, strip, width, target)

    return types.void(data, indices, types.intp, types.intp, types.intp, table, out), emit


@kernel(reorder=True)
def square_rows(data: Floats, indptr: Ints, out: Floats) -> None:
    for row in range(len(out)):
        total = 0.0
        for at in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            total += np.float64(data[at]) * data[at]
        out[row] = total


@kernel
def square_columns(table: Floats, out: Floats) -> None:
    for feature in range(len(table)):
        for column in range(len(out)):
            out[column] += np.float64(table[feature, column]) * table[feature, column]


@kernel
def add_rows(
    data: Floats, indices: Ints, indptr: Ints, sparse: bool, scales: Floats,
    labels: Ints, sums: Floats, begin: int, end: int,
) -> None:  # fmt: skip
    for row in range(begin, end):
        start, scale, label = indptr[row], scales[row], np.uint32(labels[row])
        first = start if sparse else 0
        for j in range(indptr[row + 1] - start):
            sums[np.uint32(indices[np.uint64(first + j)]), label] += scale * data[np.uint64(start + j)]


@kernel
def move_columns(table: Floats, sources: Ints, targets: Ints, held: Floats) -> None:
    """Empty the `sources` into the `targets`, all at once. `held` is scratch."""
    for feature in range(len(table)):
        for i in range(len(sources)):
            held[i], table[feature, np.uint32(sources[i])] = table[feature, np.uint32(sources[i])], 0
        for i in range(len(sources)):
            table[feature, np.uint32(targets[i])] += held[i]


@kernel
def dot_rows(
    data: Floats, indices: Ints, indptr: Ints, sparse: bool, rows: Ints, table: Floats, out: Floats
) -> None:
    for i, row in enumerate(rows):
        start, stop = indptr[row], indptr[row + 1]
        _row_dots(data, indices, start, start if sparse else 0, stop - start, table, out[i])


@kernel
def _set_line(spherical: bool, size: int, square: float, lines: Floats, cluster: int) -> None:
    """The gain from adding x to a cluster of sum S is at most l0 x·S + l1 x·x + l2.

    Spherical: ‖S + x‖ − ‖S‖ ≤ (2 x·S + x·x) / 2‖S‖. Euclidean, exactly: −n / (n + 1) ‖x − S / n‖².
    """
    if spherical:
        lines[0, cluster] = 1 / math.sqrt(max(square, 1e-12))
        lines[1, cluster] = lines[0, cluster] / 2
        lines[2, cluster] = 0
    else:
        lines[0, cluster] = 2 / (size + 1)
        lines[1, cluster] = -size / (size + 1)
        lines[2, cluster] = -square / (size * (size + 1))


@kernel
def move_rows(
    data: Floats, indices: Ints, indptr: Ints, sparse: bool, scales: Floats, own: Floats, spherical: bool,
    labels: Ints, sizes: Ints, sums: Floats, squares: Floats, margins: Floats, overlaps: Floats,
    rows: Ints, lines: Floats,
) -> int:  # fmt: skip
    """Hartigan's method: move a row if another cluster gains more by it than its own loses.

    The spherical objective is Σ ‖S‖ over clusters (Dhillon, Guan and Kogan 2002); the Euclidean one is
    −RSS (Hartigan 1975). `own` holds each row's x·x; `lines` is a padded table of four rows, for scratch.
    """
    k, moved, dots = len(sizes), 0, lines[_DOTS]
    lines[2] = -np.inf
    for cluster in range(k):
        _set_line(spherical, sizes[cluster], squares[cluster], lines, cluster)
    for row in rows:
        home = labels[row]
        size = sizes[home]
        if size == 1:
            continue
        start, count = indptr[row], indptr[row + 1] - indptr[row]
        first, scale, xx = start if sparse else 0, scales[row], own[row]
        _row_dots(data, indices, start, first, count, sums, dots)

        shrinkage = 2.0 * scale * dots[home] - xx
        rest = max(squares[home] - shrinkage, 0.0)
        if spherical:
            loss = shrinkage / (math.sqrt(max(squares[home], 1e-12)) + math.sqrt(rest))
        else:
            loss = (shrinkage - squares[home] / size) / (size - 1) - xx
        bounds, at_home, lines[2, home] = spread(-np.inf), lines[2, home], -np.inf
        for at in range(0, k, LANES):
            slope = spread(scale) * load(lines, _DOTS, at) * load(lines, 0, at)
            bounds = larger(bounds, slope + spread(xx) * load(lines, 1, at) + load(lines, 2, at))
        rival, lines[2, home] = largest(bounds), at_home
        margins[row] = loss - rival
        if rival <= loss:
            continue

        best, target = loss + _ROUNDING * (abs(loss) + (0.0 if spherical else xx)), home
        for cluster in range(k):
            gain = scale * dots[cluster] * lines[0, cluster] + xx * lines[1, cluster] + lines[2, cluster]
            if gain > best and cluster != home:
                if spherical:
                    grown = max(squares[cluster] + 2.0 * scale * dots[cluster] + xx, 0.0)
                    gain = math.sqrt(grown) - math.sqrt(squares[cluster])
                if gain > best:
                    best, target = gain, cluster
        if target == home:
            continue
        for j in range(count):
            column, value = np.uint32(indices[np.uint64(first + j)]), scale * data[np.uint64(start + j)]
            sums[column, np.uint32(home)] -= value
            sums[column, np.uint32(target)] += value
        if len(overlaps):
            for cluster in range(k):
                overlaps[home, cluster] -= scale * dots[cluster]
                overlaps[target, cluster] += scale * dots[cluster]
            overlaps[home, target] -= xx
        squares[home] = rest
        squares[target] = max(squares[target] + 2.0 * scale * dots[target] + xx, 0.0)
        sizes[home] -= 1
        sizes[target] += 1
        _set_line(spherical, sizes[home], squares[home], lines, home)
        _set_line(spherical, sizes[target], squares[target], lines, target)
        labels[row] = target
        moved += 1
    return moved
