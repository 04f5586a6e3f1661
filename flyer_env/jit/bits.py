"""Bitsets in an int64: `for index in iterate_bits(first & second)`."""

from collections.abc import Iterator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model, type_callable

from .decorators import f32, i64, inlined


@inlined
def make_bit(index: int) -> int:
    """Return the bitset that holds only `index`."""
    return i64(1) << index  # Called from Python, a plain int would not fit a record's field.


@inlined
def has_bit(bitset: int, index: int) -> bool:
    """Return whether `bitset` holds `index`."""
    return (bitset >> index) & 1 != 0


@inlined
def get_bit_float(bitset: int, index: int) -> float:
    """Return bit `index` of `bitset` as 1.0 or 0.0."""
    return f32((bitset >> index) & 1)


def iterate_bits(bitset: int) -> Iterator[int]:
    """Yield the indices of the set bits, lowest first, with no branch for an unset bit."""
    remaining = int(bitset) % 2**64
    while remaining:
        yield (remaining & -remaining).bit_length() - 1
        remaining &= remaining - 1


def count_bits(bitset: int) -> int:
    """Return the population count of `bitset`."""
    return len([*iterate_bits(bitset)])


@inlined
def find_lowest_bit(bitset: int) -> int:
    """Return the lowest index in a non-empty `bitset`."""
    return count_bits((bitset & -bitset) - 1)


@type_callable(count_bits)
def _type_count_bits(context: Any) -> Any:
    return lambda bitset: types.int64 if bitset == types.int64 else None


@lower_builtin(count_bits, types.int64)
def _lower_count_bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ctpop(args[0])


class _BitIteratorType(types.SimpleIteratorType):
    """Its value is a pointer to the remaining bits."""


_BIT_ITERATOR = _BitIteratorType("members", types.int64)
register_model(_BitIteratorType)(models.OpaqueModel)


@type_callable(iterate_bits)
def _type_iterate_bits(context: Any) -> Any:
    return lambda bitset: _BIT_ITERATOR if isinstance(bitset, types.Integer) else None


@lower_builtin(iterate_bits, types.Integer)
def _lower_iterate_bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    bitset = context.cast(builder, args[0], signature.args[0], types.int64)
    return builder.bitcast(cgutils.alloca_once_value(builder, bitset), cgutils.voidptr_t)


@lower_builtin("iternext", _BIT_ITERATOR)
@iternext_impl(RefType.UNTRACKED)
def _lower_next_bit(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    pointer = builder.bitcast(args[0], context.get_value_type(types.int64).as_pointer())
    remaining = builder.load(pointer)
    result.set_valid(builder.icmp_unsigned("!=", remaining, remaining.type(0)))
    result.yield_(builder.cttz(remaining, cgutils.false_bit))
    builder.store(builder.and_(remaining, builder.sub(remaining, remaining.type(1))), pointer)
