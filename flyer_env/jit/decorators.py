"""Decorators that make a plain Python function callable from compiled code, typed by its annotations."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit, types
from numba.core.registry import CPUDispatcher
from numba.core.typing.templates import infer_global

from .compiler import NoAliasCompiler

# Float32 arithmetic stays float32 only beside float32 constants: `x * 0.5` would be float64.
f32: Callable[[Any], float] = np.float32  # type: ignore[assignment]
i64: Callable[[Any], int] = np.int64  # type: ignore[assignment]
ZERO, HALF, ONE = f32(0), f32(0.5), f32(1)

# No contraction or reassociation, so that a seed plays the same game on every processor.
JIT_OPTIONS = {"error_model": "numpy", "_nrt": False, "fastmath": {"nnan", "ninf", "nsz"}}
_SCALARS = {int: types.int64, float: types.float32, bool: types.boolean}


class _AnnotatedDispatcher(CPUDispatcher):
    """Casts scalar arguments to their annotated types, so that a function compiles once for all its callers."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        parameters = inspect.signature(self.py_func).parameters.values()
        cast = [
            _SCALARS.get(parameter.annotation, actual_type)
            if isinstance(actual_type, types.Number | types.Boolean)
            else actual_type
            for parameter, actual_type in zip(parameters, args, strict=True)
        ]
        template, *rest = super().get_call_template(tuple(cast), kws)
        # Otherwise numba would also consider the overload for a base record, and warn that this is experimental.
        template.cases = [case for case in template.cases if case.args == tuple(cast)] or template.cases
        return template, *rest


def _register[Function: Callable[..., Any]](function: Function, **options: bool) -> Function:
    internal = {"nopython": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    dispatcher = _AnnotatedDispatcher(function, {}, JIT_OPTIONS | internal | options, NoAliasCompiler)
    # The name stays bound to the plain function: that pickles by name, which numba's cache key needs.
    infer_global(function, types.Dispatcher(dispatcher))
    vars(function)["dispatcher"] = dispatcher  # numba holds it only weakly.
    return function


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` for compiled callers. Arguments are positional; `int` is int64 and `float` is float32."""
    return _register(function)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile like `compiled`, and force LLVM to inline. Use it for a small function on a hot path."""
    return _register(function, forceinline=True)


def expanded[Function: Callable[..., Any]](function: Function) -> Function:
    """Substitute `function` into its compiled callers before type inference, with no argument casts.

    Use it for a wrapper around much code: with `inlined`, LLVM would optimise all of the callees once more.
    """
    return njit(inline="always")(function)
