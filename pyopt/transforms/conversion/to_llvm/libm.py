"""Turns math ops into calls of C's math library, one for each lane.

%r = math.erf %x : f16    ->    %w = arith.extf %x : f16 to f32
                                %e = func.call @erff(%w)
                                %r = arith.truncf %e : f32 to f16
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product
from typing import Any, Final

from pyopt.dialects import arith, func, math
from pyopt.ir.attributes import UNIT, SymbolRefAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import BF16, F16, F32, F64, FunctionType, Type, VectorType, element_type
from pyopt.rewrite.context import NotApplicable
from pyopt.transforms.conversion.expansion.small_floats import require_constants
from pyopt.transforms.conversion.to_llvm.build import Builder, find_member, symbol_table

# By op, the name of the function for doubles. That for floats ends in `f`.
FUNCTIONS: Final[dict[OpDef[Any], str]] = {
    **{definition: name for name, definition in math.FLOAT_UNARY.items() if name != "rsqrt"},
    math.FLOAT_UNARY["absf"]: "fabs",
    math.FLOAT_BINARY["atan2"]: "atan2",
    math.FLOAT_BINARY["powf"]: "pow",
    math.FMA: "fma",
}
# Those for which LLVM has no intrinsic, or only a formula that is less exact.
WITHOUT_INTRINSIC: Final = [
    math.FLOAT_UNARY[name]
    for name in ("acosh", "asinh", "atanh", "cbrt", "erf", "erfc", "expm1", "log1p")
]


def libm_patterns(definitions: Iterable[OpDef[Any]] = FUNCTIONS) -> PatternSet:
    patterns = PatternSet()
    patterns.add(*definitions)(call_libm)
    return patterns


# C has no `rsqrt`, though MLIR calls one.
EXPAND_FOR_LIBM: Final = PatternSet()


@EXPAND_FOR_LIBM.add(math.FLOAT_UNARY["rsqrt"])
def expand_rsqrt(op: Operation, b: Builder) -> Value:
    one = b.constant(1, require_constants(op.result.type))
    return b.value(arith.DIVF, one, b.value(math.FLOAT_UNARY["sqrt"], *op.operands))


@EXPAND_FOR_LIBM.add(math.SINCOS)
def expand_sincos(op: Operation, b: Builder) -> list[Value]:
    return [b.value(math.FLOAT_UNARY[name], *op.operands) for name in ("sin", "cos")]


def call_libm(op: Operation, b: Builder) -> Value:
    type = op.result.type
    element = element_type(type)
    is_fixed_vector = isinstance(type, VectorType) and not type.is_scalable
    if element not in (F16, BF16, F32, F64) or not (type is element or is_fixed_vector):
        raise NotApplicable(f"C has no function on '{type}'")
    wide = F64 if element is F64 else F32
    if element is not wide and op.definition is math.FMA:
        raise NotApplicable("in a wider type it would round twice")
    callee = _declare(b, FUNCTIONS[op.definition] + "f" * (wide is F32), len(op.operands), wide)

    def call(operands: list[Value]) -> Value:
        if element is not wide:
            operands = [b.value(arith.EXTF, operand, result=wide) for operand in operands]
        result = b.value(func.CALL, operands, callee=callee, outputs=[wide])
        return result if element is wide else b.value(arith.TRUNCF, result, result=element)

    if not isinstance(type, VectorType):
        return call(op.operands)
    from pyopt.dialects import vector

    result = b.constant(0, type)
    for at in product(*map(range, type.shape)):
        lanes = [
            b.value(vector.EXTRACT, v, static_position=at, result=element) for v in op.operands
        ]
        result = b.value(vector.INSERT, call(lanes), result, static_position=at, result=type)
    return result


def _declare(b: Builder, name: str, arity: int, scalar: Type) -> SymbolRefAttr:
    table, type = symbol_table(b), FunctionType.get([scalar] * arity, [scalar])
    found = find_member(table, name)
    if found is None:
        with b.insertion_guard():
            b.at_start(table.regions[0].entry)
            new = b.create(func.FUNC, sym_name=name, function_type=type, sym_visibility="private")
        new.set_attr("llvm.readnone", UNIT)
    elif not (isinstance(found, func.FuncOp) and found.is_external and found.function_type is type):
        kind = "function" if isinstance(found, FunctionLike) else "symbol"
        raise NotApplicable(f"the module's own {kind} '{name}' shadows the C function")
    return SymbolRefAttr.get(name)
