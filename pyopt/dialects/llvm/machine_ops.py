"""Inline assembly and variable arguments."""

from __future__ import annotations

from pyopt.dialects.llvm import constraints as lc
from pyopt.dialects.llvm import enums
from pyopt.ir import constraints as c
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.effects import Effect
from pyopt.ir.fields import Attr, Flag, Operand, Operands, OptionalAttr, OptionalResult, Result


class InlineAsmOp(Operation):
    args = Operands(lc.ANY)
    asm_string = Attr(c.STRING_ATTR)
    constraints = Attr(c.STRING_ATTR)
    has_side_effects = Flag()
    is_align_stack = Flag()
    tail_call_kind = Attr(enums.TAIL_CALL_KIND, default=enums.NO_TAIL_CALL_KIND)
    asm_dialect = OptionalAttr(enums.ASM_DIALECT)
    operand_attrs = OptionalAttr(c.ARRAY_ATTR)
    output = OptionalResult(lc.ANY)


INLINE_ASM = define(
    "llvm.inline_asm",
    InlineAsmOp,
    "(`has_side_effects` $has_side_effects^)? (`is_align_stack` $is_align_stack^)? "
    "(`tail_call_kind` `=` $tail_call_kind^)? (`asm_dialect` `=` $asm_dialect^)? "
    "(`operand_attrs` `=` $operand_attrs^)? attr-dict $asm_string `,` $constraints "
    "operands `:` functional-type(operands, results)",
)


@INLINE_ASM.effects
def assembly_effects(op: InlineAsmOp) -> list[Effect] | None:
    """It has none, unless it says so or has a constraint on memory, which MLIR overlooks."""
    constraints = op.constraints.value
    return None if op.has_side_effects or "*" in constraints or "{memory}" in constraints else []


@INLINE_ASM.type_verifier
def verify_inline_asm(op: InlineAsmOp) -> None:
    if op.tail_call_kind.keyword == "musttail":
        raise op.error("tail call kind 'musttail' is not supported by this operation")


class VaArgOp(Operation):
    arg = Operand(lc.POINTER)
    result = Result(lc.ANY)


VA_ARG = define("llvm.va_arg", VaArgOp, "$arg attr-dict `:` functional-type($arg, $result)")
