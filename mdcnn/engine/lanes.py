"""A numba value holding one number for each of LANES points, so a sum can stay in registers.

numba's loops store an array to memory after every tap. LLVM splits this vector type to suit the
processor, whatever its registers are. The numbers are all float64 or all float32, as were those
from which the value was made.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

from mdcnn.jit import njit

LANES = 32


class _Lanes(types.Type):
    def __init__(self, number: types.Float) -> None:
        self.number = number
        super().__init__(name=f"Lanes({number})")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        number = manager.lookup(kind.number).get_value_type()
        super().__init__(manager, kind, ir.VectorType(number, LANES))


@njit(cache=True, nogil=True)
def aligned_rows(rows: int, precision: type = np.float64) -> NDArray[Any]:
    """A (rows, LANES) array of zeros that starts on a cache line."""
    room: NDArray[Any] = np.zeros(rows * LANES + 16, precision)
    skip = -np.int64(room.ctypes.data) % 64 // room.itemsize
    return room[skip : skip + rows * LANES].reshape(rows, LANES)


def _row(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """A pointer to the arguments[1]-th run of LANES numbers in the array arguments[0]."""
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    vector = ir.VectorType(context.get_data_type(signature.args[0].dtype), LANES)
    return builder.gep(builder.bitcast(data, vector.as_pointer()), [arguments[1]])


@intrinsic
def spread(typing: Any, number: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        empty = ir.VectorType(arguments[0].type, LANES)(ir.Undefined)
        first = builder.insert_element(empty, arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _Lanes(number)(number), code


@intrinsic
def load(typing: Any, array: Any, row: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_row(context, builder, signature, arguments), align=4)

    return _Lanes(array.dtype)(array, types.intp), code


@intrinsic
def store(typing: Any, array: Any, row: Any, value: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _row(context, builder, signature, arguments), align=4)
        return context.get_dummy_value()

    return types.void(array, types.intp, _Lanes(array.dtype)), code


@intrinsic
def multiply_add(typing: Any, left: Any, right: Any, addend: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(arguments[0].type, [arguments[0].type] * 3)
        name = f"llvm.fmuladd.v{LANES}f{left.number.bitwidth}"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)

    return left(left, left, left), code


@intrinsic
def relu(typing: Any, value: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _at_least(builder, arguments[0], arguments[0].type(None))

    return value(value), code


@intrinsic
def at_least(typing: Any, value: Any, floor: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _at_least(builder, *arguments)

    return value(value, value), code


def _at_least(builder: Any, value: Any, floor: Any) -> Any:
    below = builder.fcmp_ordered("<", value, floor)  # NaN passes through
    return builder.select(below, floor, value)


@intrinsic
def multiply(typing: Any, left: Any, right: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fmul(*arguments)

    return left(left, left), code


@intrinsic
def add(typing: Any, left: Any, right: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fadd(*arguments)

    return left(left, left), code


@intrinsic
def where_above(typing: Any, left: Any, right: Any, value: Any) -> Any:
    """`value` where left > right, and 0 elsewhere."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        above = builder.fcmp_ordered(">", arguments[0], arguments[1])
        return builder.select(above, arguments[2], arguments[2].type(None))

    return left(left, left, left), code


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

    return value.number(value), code
