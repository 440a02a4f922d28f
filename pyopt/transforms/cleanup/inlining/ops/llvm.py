"""`llvm.call`, of a function that depends on no frame of its own."""

from __future__ import annotations

from typing import Any

from pyopt.dialects import llvm
from pyopt.dialects.llvm import enums
from pyopt.dialects.llvm.memory import AnnotatedAccess
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.rewrite.context import NotApplicable
from pyopt.transforms.cleanup.inlining.callee import Callee
from pyopt.transforms.cleanup.inlining.legality import INLINABLE

# Of a function's own attributes, those that say nothing about how its body runs.
_HARMLESS = frozenset(
    """sym_name sym_visibility function_type arg_attrs res_attrs linkage CConv visibility_ dso_local
    unnamed_addr comdat alignment function_entry_count memory_effects always_inline inline_hint
    no_unwind will_return convergent frame_pointer uwtable_kind""".split()  # noqa: SIM905
)


@INLINABLE.register(llvm.CALL)
def call(op: llvm.CallOp, callee: Callee) -> OpDef[Any]:
    attrs = callee.function.attrs
    if op.no_inline or "no_inline" in attrs:
        raise NotApplicable("it is marked no_inline")
    if op.var_callee_type or op.bundle_operands:
        raise NotApplicable("it has variadic arguments or operand bundles")
    caller = op.enclosing(llvm.FuncOp)
    for name in sorted(attrs.keys() & llvm.FUNC.schema.inherent - _HARMLESS):
        if caller is None or caller.attrs.get(name) is not attrs[name]:
            raise NotApplicable(f"the caller lacks the callee's '{name}'")
    if bound := callee.ops_where(_needs_own_frame):
        raise NotApplicable(f"'{bound[0].name}' depends on the function that it is in")
    return llvm.BR


def _needs_own_frame(op: Operation) -> bool:
    if isinstance(op, llvm.CallOp) and op.tail_call_kind is not enums.NO_TAIL_CALL_KIND:
        return True  # which promises not to touch the stack of the function that it is in
    if isinstance(op, AnnotatedAccess) and (op.alias_scopes or op.noalias_scopes):
        return True  # which hold within one call only
    return isinstance(op, (llvm.BlockTagOp, llvm.InvokeOp, llvm.CallIntrinsicOp))
