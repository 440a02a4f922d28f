"""Lowers complex numbers to structs of their two parts.

%z = complex.create %re, %im : complex<f32>    ->    %z = {%re, %im} : !llvm.struct<(f32, f32)>
"""

from __future__ import annotations

from typing import Final

from pyopt.dialects import complex, llvm
from pyopt.ir.core import Operation, Value
from pyopt.ir.patterns import PatternSet
from pyopt.transforms.conversion.to_llvm import build
from pyopt.transforms.conversion.to_llvm.build import Builder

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
