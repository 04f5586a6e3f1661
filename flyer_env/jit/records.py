"""Records declared as annotated classes, so that mypy sees the fields that numba compiles against."""

import math
from typing import Annotated, Any, ClassVar, get_args, get_origin, get_type_hints

import numpy as np

Byte = Annotated[int, np.int8]
Long = Annotated[int, np.int64]
Double = Annotated[float, np.float64]
VECTOR_BYTES = 32
_DEFAULTS = {int: np.int16, float: np.float32, bool: np.bool_}


def _get_field_dtype(hint: Any) -> np.dtype:
    base, detail, *_ = get_args(hint) if get_origin(hint) is Annotated else (hint, "")
    if get_origin(base) is list:
        item = _get_field_dtype(get_args(base)[0])
        return np.dtype((item.base, (detail, *item.shape)))
    if not isinstance(detail, str):
        return np.dtype(detail)
    return np.dtype(_DEFAULTS[base]) if base in _DEFAULTS else base.layout


class Record:
    """A numpy record type declared by annotations.

    `int` is int16, `float` is float32, and `Annotated[list[T], n]` is an array of n. A string at the end of an
    annotation describes the field. A subclass adds fields, and may narrow an inherited one to a subclass.
    """

    dtype: ClassVar[np.dtype]
    layout: ClassVar[np.dtype]  # For nesting: `dtype` forgets its alignment.
    hints: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, include_extras=True)
        cls.hints = {name: hint for name, hint in hints.items() if get_origin(hint) is not ClassVar}
        cls.layout = np.dtype([(name, _get_field_dtype(hint)) for name, hint in cls.hints.items()], align=True)
        cls.dtype = np.dtype((np.record, cls.layout))

    @classmethod
    def zeros(cls, *shape: int) -> np.ndarray:
        """Return a zero-filled array of these records."""
        return np.zeros(shape, cls.dtype)


class AlignedRecord(Record):
    """A record whose fields are aligned for `simd_range`, so that no vector access spans two cache lines."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        formats = [cls.layout[name] for name in cls.hints]
        *offsets, size = np.cumsum([0, *(-(-f.itemsize // VECTOR_BYTES) * VECTOR_BYTES for f in formats)])
        fields = {"names": [*cls.hints], "formats": formats, "offsets": offsets, "itemsize": size}
        cls.layout = np.dtype(fields, align=True)  # type: ignore[call-overload]
        cls.dtype = np.dtype((np.record, cls.layout))

    @classmethod
    def zeros(cls, *shape: int) -> np.ndarray:
        """Return a zero-filled array of these records at an aligned address."""
        size = math.prod(shape) * cls.dtype.itemsize
        memory = np.zeros(size + VECTOR_BYTES, np.uint8)
        return np.ndarray(shape, cls.dtype, memory, offset=-memory.ctypes.data % VECTOR_BYTES)
