"""A numba pipeline that gives LLVM two facts about our compiled code which it cannot infer.

No array index is negative. And two records alias only if one contains the other, so writing a preview
does not invalidate loads from the game state.
"""

from functools import cache
from typing import Any

from numba import types
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering


@cache
def _find_contained_types(numba_type: Any) -> frozenset[Any]:
    """Return the record types and array item types that a value of `numba_type` is or contains."""
    if isinstance(numba_type, types.Record):
        return frozenset([numba_type]).union(*(_find_contained_types(member) for _, member in numba_type.members))
    if isinstance(numba_type, types.Array):
        return _find_contained_types(numba_type.dtype) or frozenset([numba_type.dtype])
    return frozenset().union(*map(_find_contained_types, numba_type if isinstance(numba_type, types.BaseTuple) else ()))


def _may_overlap(record: Any, other: Any) -> bool:
    if isinstance(other, types.BaseTuple):
        return any(_may_overlap(record, item) for item in other)
    is_memory = isinstance(other, types.Record | types.Array)
    item = other.dtype if isinstance(other, types.Array) else other
    return is_memory and (item in _find_contained_types(record) or record in _find_contained_types(other))


def _make_index_unsigned(signature: Any) -> Any:
    array, index, *value = signature.args
    if isinstance(array, types.Array) and isinstance(index, types.Integer):
        return signature.replace(args=(array, types.uintp, *value))
    return signature


class _NoAliasLower(Lower):
    def setup_function(self, fndesc: Any) -> None:
        super().setup_function(fndesc)
        llvm_arguments = {argument.name: argument for argument in self.function.args}
        argument_types = dict(zip(fndesc.args, fndesc.argtypes, strict=True))
        for name, numba_type in argument_types.items():
            if isinstance(numba_type, types.Record):
                attributes = llvm_arguments[f"arg.{name}"].attributes
                attributes.dereferenceable = numba_type.size
                if not any(
                    _may_overlap(numba_type, argument_types[other]) for other in argument_types if other != name
                ):
                    attributes.add("noalias")

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        return super().lower_getitem(resty, expr, value, index, _make_index_unsigned(signature))

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        return super().lower_setitem(target, index, value, _make_index_unsigned(signature))


@register_pass(mutates_CFG=True, analysis_only=False)
class _NoAliasLowering(NativeLowering):
    _name = "flyer_env_lowering"
    lowering_class = _NoAliasLower


class NoAliasCompiler(CompilerBase):
    """numba's nopython pipeline, with `noalias` record arguments and unsigned indices."""

    def define_pipelines(self) -> list[Any]:
        """Return the default pipeline with its lowering pass replaced."""
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_NoAliasLowering if compiler_pass is NativeLowering else compiler_pass, description)
            for compiler_pass, description in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]
