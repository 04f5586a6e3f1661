"""Compile each member of this project's `IntEnum` classes as an integer literal.

numba's own enum types cannot index an array or unify with an integer.
"""

from enum import IntEnum
from typing import Any

from numba.core import ir
from numba.core.rewrites import Rewrite, register_rewrite

OWN_PACKAGES = ("flyer_env", "flyer_agents")


def _is_own_enum(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, IntEnum) and value.__module__.startswith(OWN_PACKAGES)


@register_rewrite("before-inference")
class _FoldEnumMembers(Rewrite):
    def match(self, func_ir: Any, block: Any, typemap: Any, calltypes: Any) -> bool:
        self.block, self.constants, enums = block, [], {}
        for assignment in block.find_insts(ir.Assign):
            value = assignment.value
            if isinstance(value, ir.Global) and _is_own_enum(value.value):
                enums[assignment.target.name] = value.value
                self.constants.append((assignment, None))
            elif isinstance(value, ir.Expr) and value.op == "getattr" and value.value.name in enums:
                self.constants.append((assignment, enums[value.value.name][value.attr].value))
        return bool(self.constants)

    def apply(self) -> Any:
        for assignment, constant in self.constants:
            assignment.value = ir.Const(constant, assignment.loc)
        return self.block


def list_labels(enum: type[IntEnum], stop: int | None = None, separator: str = " ") -> tuple[str, ...]:
    """Return the lower-case names of the members of `enum` before `stop`, with `separator` between words."""
    return tuple(member.name.lower().replace("_", separator) for member in enum)[:stop]
