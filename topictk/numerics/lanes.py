"""Eight float32 values as one operand, for kernels whose rows are too short for the compiler to vectorise.

LLVM turns each operation into one AVX instruction, or two on SSE and NEON. Everything here works only
inside a kernel. No index is checked, so rows must be contiguous and padded to a multiple of `LANES`.
A *quad* is four such operands side by side. It takes the same operations, which AVX-512 does two at a time.
Cached kernels are not rebuilt when this file changes, so delete their `__pycache__` after editing it.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any, Protocol, Self, TypeAlias, cast

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike

from topictk.numerics.arrays import Array

LANES = 8
Rows: TypeAlias = tuple[int, int, int, int]


def padded(columns: int) -> int:
    return -(-columns // LANES) * LANES


class Lanes(Protocol):
    def __add__(self, other: Self) -> Self: ...
    def __sub__(self, other: Self) -> Self: ...
    def __mul__(self, other: Self) -> Self: ...
    def __truediv__(self, other: Self) -> Self: ...


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, count: int) -> None:
        super().__init__(name)
        self.vector = ir.VectorType(ir.FloatType(), count)


_lanes, _quad = _LanesType("Lanes", LANES), _LanesType("Quad", 4 * LANES)
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))


def _alike(*kinds: Any) -> bool:
    return isinstance(kinds[0], _LanesType) and len(set(kinds)) == 1


def _whole(vector: Any, bits: int) -> Any:
    return ir.VectorType(ir.IntType(bits), vector.count)


def _shuffled(builder: Any, places: Sequence[int], first: Any, second: Any = None) -> Any:
    mask = ir.VectorType(ir.IntType(32), len(places))(list(places))
    return builder.shuffle_vector(first, first if second is None else second, mask)


def _joined(builder: Any, parts: Sequence[Any]) -> Any:
    """Four operands as a quad."""
    halves = [_shuffled(builder, range(2 * LANES), *pair) for pair in (parts[:2], parts[2:])]
    return _shuffled(builder, range(4 * LANES), *halves)


def _define_operator(function: Callable[[Any, Any], Any], instruction: str) -> None:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return getattr(builder, instruction)(*args, flags=["contract"])

    type_callable(function)(lambda context: lambda a, b: a if _alike(a, b) else None)
    lower_builtin(function, _LanesType, _LanesType)(emit)


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")


def _address(context: Any, builder: Any, signature: Any, args: Any, vector: Any) -> Any:
    """The place of `array[row, column]`, the first three arguments."""
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, args[0])
    place = cgutils.get_item_pointer(context, builder, kind, array, args[1:3])
    return builder.bitcast(place, vector.as_pointer())


def _is_table(array: Any) -> bool:
    return array.ndim == 2 and array.layout == "C" and array.dtype in (types.float32, types.uint16)


def _row_addresses(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    """The places of `array[row, column]` for a tuple of rows."""
    rows = cgutils.unpack_tuple(builder, args[1])
    return [_address(context, builder, signature, (args[0], row, args[2]), _lanes.vector) for row in rows]


def _loader(kind: _LanesType) -> Any:
    def load(typing: Any, array: Any, row: Any, column: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            if array.dtype == types.float32:
                return builder.load(_address(context, builder, signature, args, kind.vector), align=4)
            place = _address(context, builder, signature, args, _whole(kind.vector, 16))
            whole = builder.zext(builder.load(place, align=2), _whole(kind.vector, 32))
            return builder.sitofp(whole, kind.vector)

        return (kind(array, types.intp, types.intp), emit) if _is_table(array) else None

    return intrinsic(load)


def _store(typing: Any, array: Any, row: Any, column: Any, values: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if array.dtype == types.float32:
            builder.store(args[3], _address(context, builder, signature, args, values.vector), align=4)
            return args[3]
        whole, shorts = builder.fptosi(args[3], _whole(values.vector, 32)), _whole(values.vector, 16)
        place = _address(context, builder, signature, args, shorts)
        builder.store(builder.trunc(whole, shorts), place, align=2)
        return builder.sitofp(whole, values.vector)

    suits = _is_table(array) and _alike(values)
    return (values(array, types.intp, types.intp, values), emit) if suits else None


def _load_rows(typing: Any, array: Any, rows: Any, column: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        places = _row_addresses(context, builder, signature, args)
        return _joined(builder, [builder.load(place, align=4) for place in places])

    suits = _is_table(array) and array.dtype == types.float32
    return (_quad(array, types.UniTuple(types.intp, 4), types.intp), emit) if suits else None


def _add_to_rows(typing: Any, array: Any, rows: Any, column: Any, values: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        for i, place in enumerate(_row_addresses(context, builder, signature, args)):
            part = _shuffled(builder, range(i * LANES, (i + 1) * LANES), args[3])
            builder.store(builder.fadd(builder.load(place, align=4), part), place, align=4)

    suits = _is_table(array) and array.dtype == types.float32
    return (types.void(array, types.UniTuple(types.intp, 4), types.intp, _quad), emit) if suits else None


def _prefetch(typing: Any, array: Any, row: Any, column: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        place = _address(context, builder, signature, args, ir.IntType(8))
        read, keep, data = (ir.IntType(32)(flag) for flag in (0, 3, 1))
        kind = ir.FunctionType(ir.VoidType(), [place.type, read.type, keep.type, data.type])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [place, read, keep, data])

    return types.void(array, types.intp, types.intp), emit


def _spreader(kind: _LanesType) -> Any:
    def spread(typing: Any, value: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            first = builder.insert_element(kind.vector(ir.Undefined), args[0], ir.IntType(32)(0))
            return _shuffled(builder, [0] * kind.vector.count, first)

        return kind(types.float32), emit

    return intrinsic(spread)


def _spread_row(typing: Any, array: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = *args, context.get_constant(types.intp, 0)
        place = _address(context, builder, signature, start, ir.VectorType(ir.FloatType(), 4))
        return _shuffled(builder, [lane // LANES for lane in range(4 * LANES)], builder.load(place, align=4))

    return (_quad(array, types.intp), emit) if _is_table(array) and array.dtype == types.float32 else None


def _larger(typing: Any, a: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args), *args)

    return (a(a, a), emit) if _alike(a, b) else None


def _multiply_add(typing: Any, a: Any, b: Any, c: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind, name = ir.FunctionType(a.vector, [a.vector] * 3), f"llvm.fmuladd.v{a.vector.count}f32"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)

    return (a(a, a, a), emit) if _alike(a, b, c) else None


def _summed(builder: Any, sums: Any) -> Any:
    for distance in (4, 2, 1):
        partners = [lane ^ distance for lane in range(sums.type.count)]
        sums = builder.fadd(sums, _shuffled(builder, partners, sums))
    return sums


def _total(typing: Any, values: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.extract_element(_summed(builder, args[0]), ir.IntType(32)(0))

    return types.float32(_lanes), emit


def _largest(typing: Any, values: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        tops = args[0]
        for distance in (4, 2, 1):
            partners = _shuffled(builder, [lane ^ distance for lane in range(LANES)], tops)
            tops = builder.select(builder.fcmp_ordered(">", tops, partners), tops, partners)
        return builder.extract_element(tops, ir.IntType(32)(0))

    return types.float32(_lanes), emit


def _totals(typing: Any, values: Any) -> Any:
    return _quad(_quad), lambda context, builder, signature, args: _summed(builder, args[0])


load = cast(Callable[[Array, int, int], Lanes], _loader(_lanes))
"""`array[row, column : column + LANES]` of a float32 or uint16 table."""
store = cast(Callable[[Array, int, int, Lanes], Lanes], intrinsic(_store))
"""Write there, and return what was written: a uint16 table drops the fractions."""
prefetch = cast(Callable[[Array, int, int], None], intrinsic(_prefetch))
"""Start to bring `array[row, column]` into the cache."""
spread = cast(Callable[[float | np.float32], Lanes], _spreader(_lanes))
"""One number in every lane."""
larger = cast(Callable[[Lanes, Lanes], Lanes], intrinsic(_larger))
"""The maximum, lane by lane."""
multiply_add = cast(Callable[[Lanes, Lanes, Lanes], Lanes], intrinsic(_multiply_add))
"""a x b + c in one instruction, which the compiler won't choose when a x b has several uses."""
total = cast(Callable[[Lanes], np.float32], intrinsic(_total))
"""The sum of the lanes."""
largest = cast(Callable[[Lanes], np.float32], intrinsic(_largest))
"""The largest of the lanes."""

load_quad = cast(Callable[[Array, int, int], Lanes], _loader(_quad))
"""`array[row, column : column + 4 * LANES]`, which may run on into the next rows."""
load_rows = cast(Callable[[Array, Rows, int], Lanes], intrinsic(_load_rows))
"""`array[rows, column : column + LANES]` of a float32 table, as a quad."""
add_to_rows = cast(Callable[[Array, Rows, int, Lanes], None], intrinsic(_add_to_rows))
"""Add a quad there, one row after another, so the same row may come twice."""
spread_quad = cast(Callable[[float | np.float32], Lanes], _spreader(_quad))
"""One number in every lane of a quad."""
spread_row = cast(Callable[[Array, int], Lanes], intrinsic(_spread_row))
"""The four numbers of a float32 row, each in every lane of its part of a quad."""
totals = cast(Callable[[Lanes], Lanes], intrinsic(_totals))
"""The sum of each part of a quad, in every lane of that part."""


def aligned_zeros(rows: int, columns: int, dtype: DTypeLike = np.float32) -> Array:
    """A padded table that starts on a cache line, so that no load straddles two. Call it outside kernels."""
    size = rows * padded(columns) * np.dtype(dtype).itemsize
    space = np.zeros(size + 64, np.uint8)
    start = -space.ctypes.data % 64
    return space[start : start + size].view(dtype).reshape(rows, padded(columns))


def aligned_copy(values: Array) -> Array:
    """The values in a float32 table from `aligned_zeros`."""
    table = aligned_zeros(*values.shape)
    table[:, : values.shape[1]] = values
    return table
