"""A numba value holding one number for each of LANES points, so a sum can stay in registers.

numba's loops store an array to memory after every tap. LLVM splits this vector type to suit the
processor, whatever its registers are.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from mdcnn.arrays import Array
from mdcnn.jit import njit

LANES = 32
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


_lanes = _Lanes()


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


@njit(cache=True, nogil=True)
def aligned_rows(rows: int) -> Array:
    """A (rows, LANES) array of zeros that starts on a cache line."""
    room = np.zeros(rows * LANES + 8)
    skip = -np.int64(room.ctypes.data // 8) % 8
    return room[skip : skip + rows * LANES].reshape(rows, LANES)


def _row(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """A pointer to the arguments[1]-th run of LANES numbers in the array arguments[0]."""
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    vector = ir.VectorType(context.get_data_type(signature.args[0].dtype), LANES)
    return builder.gep(builder.bitcast(data, vector.as_pointer()), [arguments[1]])


@intrinsic
def spread(typing: Any, number: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(ir.Undefined), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _lanes(types.float64), code


@intrinsic
def load(typing: Any, array: Any, row: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_row(context, builder, signature, arguments), align=8)

    return _lanes(array, types.intp), code


@intrinsic
def store(typing: Any, array: Any, row: Any, value: Any) -> Any:
    """Into an array of float64, or rounded into one of float32."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = arguments[2]
        if array.dtype == types.float32:
            vector = builder.fptrunc(vector, ir.VectorType(ir.FloatType(), LANES))
        place = _row(context, builder, signature, arguments)
        builder.store(vector, place, align=array.dtype.bitwidth // 8)
        return context.get_dummy_value()

    return types.void(array, types.intp, _lanes), code


@intrinsic
def multiply_add(typing: Any, left: Any, right: Any, addend: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        name = f"llvm.fmuladd.v{LANES}f64"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)

    return _lanes(_lanes, _lanes, _lanes), code


@intrinsic
def relu(typing: Any, value: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        negative = builder.fcmp_ordered("<", arguments[0], _VECTOR(None))  # NaN passes through
        return builder.select(negative, _VECTOR(None), arguments[0])

    return _lanes(_lanes), code


@intrinsic
def multiply(typing: Any, left: Any, right: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fmul(*arguments)

    return _lanes(_lanes, _lanes), code


@intrinsic
def add(typing: Any, left: Any, right: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fadd(*arguments)

    return _lanes(_lanes, _lanes), code


@intrinsic
def where_above(typing: Any, left: Any, right: Any, value: Any) -> Any:
    """`value` where left > right, and 0 elsewhere."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        above = builder.fcmp_ordered(">", arguments[0], arguments[1])
        return builder.select(above, arguments[2], _VECTOR(None))

    return _lanes(_lanes, _lanes, _lanes), code


@intrinsic
def sum_lanes(typing: Any, value: Any) -> Any:
    """Adds halves pairwise, so that the order of the sum is the same on every processor."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector, size = arguments[0], LANES
        while size > 1:
            size //= 2
            pick = ir.VectorType(ir.IntType(32), size)
            halves = (pick(list(range(first, first + size))) for first in (0, size))
            vector = builder.fadd(*(builder.shuffle_vector(vector, vector, h) for h in halves))
        return builder.extract_element(vector, ir.IntType(32)(0))

    return types.float64(_lanes), code
