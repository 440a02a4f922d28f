"""Lowers the cf dialect. A branch keeps its attributes, among them a loop's hints.

cf.br ^loop(%i : index)    ->    llvm.br ^loop(%i : i64)
"""

from __future__ import annotations

from typing import Any, Final

from pyopt.dialects import cf, llvm
from pyopt.ir.core import Block, Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.patterns import PatternSet
from pyopt.transforms.conversion.to_llvm import build
from pyopt.transforms.conversion.to_llvm.build import Builder
from pyopt.transforms.conversion.to_llvm.types import llvm_types

CF: Final = PatternSet()

# The fields of the two dialects' branches are the same.
_BRANCHES: Final[dict[OpDef[Any], OpDef[Any]]] = {
    cf.BR: llvm.BR,
    cf.COND_BR: llvm.COND_BR,
    cf.SWITCH: llvm.SWITCH,
}
_LOOP_ANNOTATION: Final = "loop_annotation"


@CF.add(*_BRANCHES)
def lower_branch(op: Operation, b: Builder) -> Operation:
    for successor in op.successors:
        b.convert_block(successor)
    attrs = dict(op.attrs)
    if f"llvm.{_LOOP_ANNOTATION}" in attrs and op.definition is not cf.SWITCH:
        attrs[_LOOP_ANNOTATION] = attrs.pop(f"llvm.{_LOOP_ANNOTATION}")
    target = _BRANCHES[op.definition]
    new: Operation = target.create(op.loc, b.operands(op), (), attrs, (), op.successors)
    return b.insert(new)


@CF.add(cf.ASSERT)
def lower_assert(op: cf.AssertOp, b: Builder) -> bool:
    """Prints the message and aborts."""
    condition, head = op.arg, op.block
    rest = b.split_block(op)
    failure = head.region.insert(Block())
    b.at_end(head).create(llvm.COND_BR, condition, true_dest=rest, false_dest=failure)
    b.at_end(failure)
    message = build.global_string(b, "assert_msg", op.msg.value)
    build.call_runtime(b, llvm_types(b).options.assertion_handler, message)
    build.call_runtime(b, "abort")
    b.create(llvm.UNREACHABLE)
    b.erase(op)
    return True
