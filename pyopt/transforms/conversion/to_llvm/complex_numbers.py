"""Lowers complex numbers to structs of their two parts.

%z = complex.create %re, %im : complex<f32>    ->    %z = {%re, %im} : !llvm.struct<(f32, f32)>
"""

from __future__ import annotations

from functools import partial
from typing import Final

from pyopt.dialects import complex, llvm
from pyopt.dialects.complex.formulas import FORMULAS, divide_algebraically
from pyopt.ir.core import Operation, Value
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import I32, VectorType
from pyopt.transforms.conversion.complex_to_standard import expand
from pyopt.transforms.conversion.to_llvm import build
from pyopt.transforms.conversion.to_llvm.build import Builder
from pyopt.transforms.conversion.to_llvm.math_ops import MATH
from pyopt.transforms.conversion.to_llvm.scalars import ARITH
from pyopt.transforms.conversion.to_llvm.types import llvm_types

COMPLEX: Final = PatternSet()


@COMPLEX.add(complex.CONSTANT)
def lower_constant(op: complex.ConstantOp, b: Builder) -> Value:
    return b.value(llvm.CONSTANT, value=op.value, result=b.types.convert(op.result.type))


@COMPLEX.add(complex.CREATE)
def lower_create(op: Operation, b: Builder) -> Value:
    return build.aggregate(b, b.types.convert(op.result.type), b.operands(op))


@COMPLEX.add(complex.RE, complex.IM)
def lower_part(op: Operation, b: Builder) -> Value:
    return build.extract(b, b.operands(op)[0], int(op.definition is complex.IM))


@COMPLEX.add(complex.BITCAST)
def lower_bitcast(op: Operation, b: Builder) -> Value:
    """Through a vector of the two parts, since LLVM casts no struct."""
    (value,), type = b.operands(op), b.types.convert(op.result.type)
    lanes = [build.constant(b, lane, I32) for lane in (0, 1)]
    if isinstance(value.type, llvm.StructType):
        parts, value = build.members(b, value), build.poison(b, _pair(value.type))
        for part, lane in zip(parts, lanes):
            value = b.value(llvm.INSERT_ELEMENT, value, part, lane, result=value.type)
    if not isinstance(type, llvm.StructType):
        return b.value(llvm.BITCAST, value, result=type)
    pair = b.value(llvm.BITCAST, value, result=_pair(type))
    parts = [b.value(llvm.EXTRACT_ELEMENT, pair, lane, result=type.members[0]) for lane in lanes]
    return build.aggregate(b, type, parts)


def _pair(type: llvm.StructType) -> VectorType:
    return VectorType.get([2], type.members[0])


@COMPLEX.add(complex.ADD, complex.SUB, complex.MUL, complex.DIV, complex.ABS)
def lower_arithmetic(op: Operation, b: Builder) -> bool:
    """As in MLIR, the other ops need `convert-complex-to-standard` first."""
    formula = FORMULAS[op.definition]
    if op.definition is complex.DIV and not llvm_types(b).options.smith_division:
        formula = divide_algebraically
    return build.lower_through(op, b, partial(expand, formula), _PARTS)


_PARTS: Final = COMPLEX + ARITH + MATH
