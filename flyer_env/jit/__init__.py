"""Writing compiled code: every use of numba's and LLVM's internals. It knows nothing of the game."""

from .bits import count_bits, find_lowest_bit, get_bit_float, has_bit, iterate_bits, make_bit
from .compiler import NoAliasCompiler
from .decorators import HALF, JIT_OPTIONS, ONE, ZERO, compiled, expanded, f32, i64, inlined
from .enums import list_labels
from .kernels import announce_compilation, build_kernel, get_entry_point, kernel
from .memory import copy_record, prefetch_record, zero_record
from .records import AlignedRecord, Byte, Double, Long, Record
from .simd import SIMD_WIDTH, compute_dot_product, reduce_min, reduce_sum, simd_range, where

__all__ = [
    "HALF",
    "JIT_OPTIONS",
    "ONE",
    "SIMD_WIDTH",
    "ZERO",
    "AlignedRecord",
    "Byte",
    "Double",
    "Long",
    "NoAliasCompiler",
    "Record",
    "announce_compilation",
    "build_kernel",
    "compiled",
    "compute_dot_product",
    "copy_record",
    "count_bits",
    "expanded",
    "f32",
    "find_lowest_bit",
    "get_bit_float",
    "get_entry_point",
    "has_bit",
    "i64",
    "inlined",
    "iterate_bits",
    "kernel",
    "list_labels",
    "make_bit",
    "prefetch_record",
    "reduce_min",
    "reduce_sum",
    "simd_range",
    "where",
    "zero_record",
]
