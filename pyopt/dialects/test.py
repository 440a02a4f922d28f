"""Of MLIR's test dialect, the ops that do not behave as unknown ones would in other tests."""

from __future__ import annotations

from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import StringAttr
from pyopt.ir.core import Operation
from pyopt.ir.definition import NUMBERED, define
from pyopt.ir.fields import Attr, Flag, Operand, Operands, OptionalAttr, Result, Results
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import INDEX, ShapedType


class ConstantOp(Operation):
    value = Attr(c.ANY_ATTR)
    result = Result()


CONSTANT = define("test.constant", ConstantOp, "", traits.CONSTANT, traits.NO_POISON)


class ElementwiseMappableOp(Operation):
    inputs = Operands()
    outputs = Results()


ELEMENTWISE_MAPPABLE = define(
    "test.elementwise_mappable", ElementwiseMappableOp, "", traits.ELEMENTWISE
)


class NormRetOp(Operation):
    source = Operand(c.MEMREF)
    y = Result(c.MEMREF)
    z = Result(c.MEMREF)


OP_NORM_RET = define("test.op_norm_ret", NormRetOp, "", traits.Named("Y", "Z"))


class TilingNoDpsOp(Operation):
    lhs = Operand(c.RANKED_TENSOR)
    rhs = Operand(c.RANKED_TENSOR)
    result = Result(c.RANKED_TENSOR)


TILING_NO_DPS_OP = define("test.tiling_no_dps_op", TilingNoDpsOp, "", traits.PURE)


class AsmInterfaceOp(Operation):
    first = Result()
    middle_results = Results()
    last = Result()


ASM_INTERFACE_OP = define("test.asm_interface_op", AsmInterfaceOp, "")


@ASM_INTERFACE_OP.result_names
def name_groups(op: AsmInterfaceOp) -> list[str]:
    middle = ["" if index else "middle_results" for index in range(len(op.middle_results))]
    return ["first", *middle, NUMBERED]


class ReifyBoundOp(Operation):
    """Asks for a bound of an index, or of one dimension of a shaped value."""

    var = Operand()
    dim = OptionalAttr(c.I64_ATTR)
    kind = Attr(c.STRING_ATTR, "type", default=StringAttr.get("EQ"))
    constant = Flag()
    scalable = Flag()
    vscale_min = OptionalAttr(c.I64_ATTR)
    vscale_max = OptionalAttr(c.I64_ATTR)
    result = Result(c.INDEX)


REIFY_BOUND = define("test.reify_bound", ReifyBoundOp, "", traits.TOTAL)


@REIFY_BOUND.verifier
def verify_reify_bound(op: ReifyBoundOp) -> None:
    if isinstance(op.var.type, ShapedType):
        if op.dim is None:
            raise op.error("expected 'dim' attribute for shaped type variable")
    elif op.var.type is not INDEX:
        raise op.error("expected index-typed variable or shape type variable")
    elif op.dim is not None:
        raise op.error("unexpected 'dim' attribute for index variable")
    if op.constant and op.scalable:
        raise op.error("'scalable' and 'constant' are mutually exlusive")  # MLIR's own typo
    for name in ("vscale_min", "vscale_max"):
        if op.scalable != (name in op.attrs):
            raise op.error(f"expected '{name}' if and only if 'scalable'")


class CompareOp(Operation):
    """Asks how two maps compare, the first on the first operands and the second on the rest."""

    var_operands = Operands(c.INDEX)
    cmp = Attr(c.STRING_ATTR, default=StringAttr.get("EQ"))
    lhs_map = Attr(c.AFFINE_MAP, fallback=AffineMap.identity(1))
    rhs_map = Attr(c.AFFINE_MAP, fallback=AffineMap.identity(1))
    compose = Flag()


COMPARE = define("test.compare", CompareOp, "")


@COMPARE.verifier
def verify_compare(op: CompareOp) -> None:
    expected = op.lhs_map.num_inputs + op.rhs_map.num_inputs
    if len(op.operands) != expected:
        raise op.error(f"expected {expected} operands, but got {len(op.operands)}")


_BOUND = c.instance(IntegerAttr, "arbitrary integer attribute")


class WithBoundsOp(Operation):
    """Stands for any value in a range."""

    umin = Attr(_BOUND)
    umax = Attr(_BOUND)
    smin = Attr(_BOUND)
    smax = Attr(_BOUND)
    result = Result()


WITH_BOUNDS = define("test.with_bounds", WithBoundsOp, "attr-dict `:` type($result)", traits.TOTAL)


class ReflectBoundsOp(Operation):
    """Its operand, whose range `--int-range-optimizations` writes into the attributes."""

    value = Operand()
    umin = OptionalAttr(_BOUND)
    umax = OptionalAttr(_BOUND)
    smin = OptionalAttr(_BOUND)
    smax = OptionalAttr(_BOUND)
    result = Result()


REFLECT_BOUNDS = define(
    "test.reflect_bounds",
    ReflectBoundsOp,
    "attr-dict $value `:` type($result)",
    traits.all_types_match("value", "result"),
)
