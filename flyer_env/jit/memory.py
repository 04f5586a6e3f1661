"""Operations on whole records: zero, copy and prefetch."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

CACHE_LINE = 64
_WORD = ir.IntType(32)


def zero_record(record: Any) -> None:
    """Set every byte of `record` to zero."""
    record[...] = 0


def copy_record(record: Any, source: Any) -> None:
    """Copy `source` over `record` with memcpy. numba's own assignment copies some fields byte by byte."""
    for field in record.dtype.names:
        record[field] = source[field]


def prefetch_record(record: Any) -> None:
    """Start loading `record` into the processor's cache, which a large batch does not fit."""


def _type_record_function(context: Any) -> Any:
    return lambda record: types.none if isinstance(record, types.Record) else None


type_callable(zero_record)(_type_record_function)
type_callable(prefetch_record)(_type_record_function)


@type_callable(copy_record)
def _type_copy_record(context: Any) -> Any:
    return lambda record, source: types.none if isinstance(record, types.Record) and source == record else None


@lower_builtin(zero_record, types.Record)
def _lower_zero_record(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.memset(builder, args[0], context.get_constant(types.intp, signature.args[0].size), 0)
    return context.get_dummy_value()


@lower_builtin(copy_record, types.Record, types.Record)
def _lower_copy_record(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.raw_memcpy(builder, *args, context.get_constant(types.intp, signature.args[0].size), 1)
    return context.get_dummy_value()


@lower_builtin(prefetch_record, types.Record)
def _lower_prefetch_record(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    function_type = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _WORD, _WORD, _WORD])
    intrinsic = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
    read_access, locality, is_data = _WORD(0), _WORD(2), _WORD(1)
    for offset in range(0, signature.args[0].size, CACHE_LINE):
        line = cgutils.pointer_add(builder, values[0], offset, cgutils.voidptr_t)
        builder.call(intrinsic, [line, read_access, locality, is_data])
    return context.get_dummy_value()
