"""Eight-lane SIMD loops: `for index in simd_range(count): gap[index] = sqrt(...)`.

In plain Python `simd_range` is `range`. Compiled, `array[index]` is a vector of eight floats, and arithmetic,
comparisons, `&`, `|`, `min`, `max`, `abs`, `sqrt` and `where` act on all lanes. LLVM does not vectorise loops
this short. The last iteration may run past `count`, so array lengths must be multiples of eight.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model, type_callable

from .decorators import ZERO, inlined

SIMD_WIDTH = 8


def simd_range(count: int) -> range:
    """Iterate over `count` items, `SIMD_WIDTH` at a time."""
    return range(count)


def shift_lanes(lane: int, offset: int) -> int:
    """Return the lane index `lane` advanced by `offset` items."""
    return lane + offset


def where(condition: bool, then: float, otherwise: float) -> float:
    """Select `then` or `otherwise` in each lane, without a branch."""
    return then if condition else otherwise


def reduce_min(value: float) -> float:
    """Return the minimum over the lanes."""
    return value


def reduce_sum(value: float) -> float:
    """Return the sum over the lanes, added in the same order on every processor."""
    return value


class _Vector(types.Type):
    def __init__(self, item: Any, llvm_item: Any) -> None:
        self.item, self.llvm = item, ir.VectorType(llvm_item, SIMD_WIDTH)
        super().__init__(f"lanes({item})")


class _LaneIndex(types.Type):
    """The index of the first of eight lanes."""


class _SimdRange(types.SimpleIteratorType):
    """Its value is a pointer to the next index and the count."""


_FLOATS, _MASK = _Vector(types.float32, ir.FloatType()), _Vector(types.boolean, ir.IntType(1))
_LANE_INDEX = _LaneIndex("lane step")
_SIMD_RANGE = _SimdRange("lanes", _LANE_INDEX)
_INDEX = ir.IntType(64)
_RANGE = ir.LiteralStructType([_INDEX, _INDEX])
for _kind, _llvm in ((_Vector, None), (_LaneIndex, _INDEX), (_SimdRange, _RANGE.as_pointer())):
    register_model(_kind)(
        lambda manager, numba_type, llvm=_llvm: models.PrimitiveModel(manager, numba_type, llvm or numba_type.llvm)
    )


def _broadcast(context: Any, builder: Any, value: Any, value_type: Any, expected_type: _Vector) -> Any:
    if value_type == expected_type:
        return value
    first = builder.insert_element(
        expected_type.llvm(None), context.cast(builder, value, value_type, expected_type.item), _INDEX(0)
    )
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), SIMD_WIDTH)(None))


def _define_vector_operation(
    function: Any, result: _Vector | Any, operands: tuple[_Vector, ...], emit: Callable[..., Any]
) -> None:
    """Overload `function` for vectors. Scalar arguments are broadcast."""

    def infer_type(*arguments: Any) -> Any:
        is_match = all(
            value_type == expected_type or isinstance(value_type, types.Number | types.Boolean)
            for value_type, expected_type in zip(arguments, operands, strict=True)
        )
        return result if is_match and any(isinstance(value_type, _Vector) for value_type in arguments) else None

    def lower_call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arguments = zip(values, signature.args, operands, strict=True)
        return emit(builder, *(_broadcast(context, builder, *operand) for operand in arguments))

    typers = (lambda a: infer_type(a), lambda a, b: infer_type(a, b), lambda a, b, c: infer_type(a, b, c))
    type_callable(function)(lambda context: typers[len(operands) - 1])
    for first in range(len(operands)):  # One overload for each position of the first vector argument.
        scalars = [types.Boolean if expected_type == _MASK else types.Number for expected_type in operands[:first]]
        lower_builtin(function, *scalars, _Vector, *[types.Any] * (len(operands) - first - 1))(lower_call)


def _make_intrinsic_call(name: str, returns: Any = _FLOATS.llvm) -> Callable[..., Any]:
    def call(builder: Any, value: Any) -> Any:
        value_type = ir.FunctionType(returns, [value.type])
        return builder.call(
            cgutils.get_or_insert_function(builder.module, value_type, f"llvm.{name}.v{SIMD_WIDTH}f32"), [value]
        )

    return call


def _make_comparison(predicate: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.fcmp_ordered(predicate, a, b)


def _add_lanes(builder: Any, vector: Any) -> Any:
    for stride in (4, 2, 1):
        partners = ir.VectorType(ir.IntType(32), SIMD_WIDTH)([lane ^ stride for lane in range(SIMD_WIDTH)])
        vector = builder.fadd(vector, builder.shuffle_vector(vector, vector, partners))
    return builder.extract_element(vector, _INDEX(0))


_PAIR = (_FLOATS, _FLOATS)
for _name, _method in (("add", "fadd"), ("sub", "fsub"), ("mul", "fmul"), ("truediv", "fdiv")):
    for _prefix in ("", "i"):
        _define_vector_operation(getattr(operator, _prefix + _name), _FLOATS, _PAIR, getattr(ir.IRBuilder, _method))
for _name, _sign in (("lt", "<"), ("le", "<="), ("gt", ">"), ("ge", ">="), ("eq", "==")):
    _define_vector_operation(getattr(operator, _name), _MASK, _PAIR, _make_comparison(_sign))
_define_vector_operation(operator.and_, _MASK, (_MASK, _MASK), ir.IRBuilder.and_)
_define_vector_operation(operator.or_, _MASK, (_MASK, _MASK), ir.IRBuilder.or_)
_define_vector_operation(operator.neg, _FLOATS, (_FLOATS,), ir.IRBuilder.fneg)
_define_vector_operation(
    min, _FLOATS, _PAIR, lambda builder, a, b: builder.select(_make_comparison("<")(builder, a, b), a, b)
)
_define_vector_operation(
    max, _FLOATS, _PAIR, lambda builder, a, b: builder.select(_make_comparison(">")(builder, a, b), a, b)
)
_define_vector_operation(abs, _FLOATS, (_FLOATS,), _make_intrinsic_call("fabs"))
_define_vector_operation(math.sqrt, _FLOATS, (_FLOATS,), _make_intrinsic_call("sqrt"))
_define_vector_operation(
    reduce_min, types.float32, (_FLOATS,), _make_intrinsic_call("vector.reduce.fmin", ir.FloatType())
)
_define_vector_operation(reduce_sum, types.float32, (_FLOATS,), _add_lanes)
_define_vector_operation(where, _FLOATS, (_MASK, *_PAIR), ir.IRBuilder.select)


@type_callable(where)
def _type_scalar_where(context: Any) -> Any:
    return lambda flag, a, b: a if isinstance(flag, types.Boolean) and a == b == types.float32 else None


@lower_builtin(where, types.Boolean, types.Number, types.Number)
def _lower_scalar_where(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.select(*values)


@type_callable(simd_range)
def _type_simd_range(context: Any) -> Any:
    return lambda count: _SIMD_RANGE if isinstance(count, types.Integer) else None


@lower_builtin(simd_range, types.Integer)
def _lower_simd_range(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    count = context.cast(builder, values[0], signature.args[0], types.int64)
    return cgutils.alloca_once_value(builder, builder.insert_value(_RANGE(None), count, 1))


@lower_builtin("iternext", _SIMD_RANGE)
@iternext_impl(RefType.UNTRACKED)
def _lower_simd_next(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    index_pointer, count = (cgutils.gep_inbounds(builder, values[0], 0, field) for field in range(2))
    step = builder.load(index_pointer)
    result.set_valid(builder.icmp_signed("<", step, builder.load(count)))
    result.yield_(step)
    builder.store(builder.add(step, _INDEX(SIMD_WIDTH)), index_pointer)


type_callable(shift_lanes)(
    lambda _: lambda lane, offset: _LANE_INDEX if (lane, offset) == (_LANE_INDEX, types.int64) else None
)
lower_builtin(shift_lanes, _LaneIndex, types.int64)(lambda context, builder, signature, values: builder.add(*values))


def _is_vector_access(array: Any, index: Any) -> bool:
    return index == _LANE_INDEX and (array.dtype, array.ndim, array.layout) == (types.float32, 1, "C")


def _get_vector_address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, builder.add(values[1], _INDEX(SIMD_WIDTH - 1)), array.nitems)
    return builder.bitcast(builder.gep(array.data, [values[1]]), _FLOATS.llvm.as_pointer())


type_callable(operator.getitem)(lambda _: lambda array, index: _FLOATS if _is_vector_access(array, index) else None)
type_callable(operator.setitem)(
    lambda _: lambda array, index, value: types.none if _is_vector_access(array, index) else None
)


@lower_builtin(operator.getitem, types.Array, _LaneIndex)
def _load_vector(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_get_vector_address(context, builder, signature, values), align=4, typ=_FLOATS.llvm)


@lower_builtin(operator.setitem, types.Array, _LaneIndex, types.Any)
def _store_vector(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    vector = _broadcast(context, builder, values[2], signature.args[2], _FLOATS)
    # Unfenced, `a[i] = max(a[i], b)` becomes a masked store, which is very slow on AMD processors.
    vector = _make_intrinsic_call("arithmetic.fence")(builder, vector)
    builder.store(vector, _get_vector_address(context, builder, signature, values), align=4)
    return context.get_dummy_value()


@inlined
def compute_dot_product(row: Any, weights: Any) -> float:
    """Return the dot product of two float32 arrays, accumulated in eight partial sums."""
    vector_length, total = len(row) & -SIMD_WIDTH, ZERO
    for lane in simd_range(SIMD_WIDTH):
        partial = row[lane] * weights[lane]
        for start in range(SIMD_WIDTH, vector_length, SIMD_WIDTH):
            partial += row[shift_lanes(lane, start)] * weights[shift_lanes(lane, start)]
        total += reduce_sum(partial)
    for feature in range(vector_length, len(row)):
        total += row[feature] * weights[feature]
    return total
