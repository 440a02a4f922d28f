"""Lowers `vector.print` of a scalar or a string to calls of MLIR's runtime library.

vector.print %x : f32    ->    llvm.call @printF32(%x)
                               llvm.call @printNewline()
"""

from __future__ import annotations

from typing import Final

from pyopt.dialects import llvm, vector
from pyopt.ir.core import Value
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import BF16, F16, F32, F64, I16, I64, INDEX, IntegralType
from pyopt.rewrite.context import NotApplicable
from pyopt.transforms.conversion.to_llvm import build
from pyopt.transforms.conversion.to_llvm.build import Builder

PRINTING: Final = PatternSet()


@PRINTING.add(vector.PRINT)
def lower_print(op: vector.PrintOp, b: Builder) -> bool:
    if op.source is not None:
        _print_scalar(op.source, b)
    if op.string_literal is not None:
        text = build.global_string(b, "vector_print_str", op.string_literal.value)
        build.call_runtime(b, "printString", text)
    elif op.punctuation.keyword != "no_punctuation":
        build.call_runtime(b, f"print{op.punctuation.keyword.capitalize()}")
    b.erase(op)
    return True


def _print_scalar(source: Value, b: Builder) -> None:
    type = source.type
    if type in (F16, BF16, F32, F64):
        value = b.converted(source)
        bits = b.value(llvm.BITCAST, value, result=I16) if type in (F16, BF16) else value
        build.call_runtime(b, f"print{str(type).upper()}", bits)
    elif isinstance(type, IntegralType) and type.width <= 64:
        is_unsigned, value = type is INDEX or type.signedness == "u", b.converted(source)
        value = build.resize(b, value, I64, is_signed=not is_unsigned and type.width > 1)
        build.call_runtime(b, "printU64" if is_unsigned else "printI64", value)
    else:
        raise NotApplicable(f"the runtime library cannot print a '{type}'")
