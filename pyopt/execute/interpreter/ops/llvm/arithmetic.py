"""The llvm ops and intrinsics that compute what an op of arith or math does."""

from __future__ import annotations

from typing import Any, Final

from pyopt.dialects import arith, llvm, math
from pyopt.execute.interpreter.combining import combiner
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.ops.arith import run_select
from pyopt.execute.interpreter.program import ELEMENTWISE, RUN
from pyopt.execute.interpreter.rules import Rule, rule_like, with_fast_math
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.values import Datum
from pyopt.ir.attributes import UNIT, Attribute
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.enums import EnumAttr
from pyopt.ir.types import FloatType, IntegralType, element_type

_UNARY: Final = "ceil cos exp exp2 floor log log10 log2 round roundeven sin sqrt trunc"
_SAME_AS: Final[dict[OpDef[Any], OpDef[Any]]] = {
    llvm.ADD: arith.ADDI,
    llvm.SUB: arith.SUBI,
    llvm.MUL: arith.MULI,
    llvm.SHL: arith.SHLI,
    llvm.UDIV: arith.DIVUI,
    llvm.SDIV: arith.DIVSI,
    llvm.UREM: arith.REMUI,
    llvm.SREM: arith.REMSI,
    llvm.LSHR: arith.SHRUI,
    llvm.ASHR: arith.SHRSI,
    llvm.AND: arith.ANDI,
    llvm.OR: arith.ORI,
    llvm.XOR: arith.XORI,
    llvm.FADD: arith.ADDF,
    llvm.FSUB: arith.SUBF,
    llvm.FMUL: arith.MULF,
    llvm.FDIV: arith.DIVF,
    llvm.FREM: arith.REMF,
    llvm.FNEG: arith.NEGF,
    llvm.ICMP: arith.CMPI,
    llvm.FCMP: arith.CMPF,
    llvm.SEXT: arith.EXTSI,
    llvm.ZEXT: arith.EXTUI,
    llvm.TRUNC: arith.TRUNCI,
    llvm.FPEXT: arith.EXTF,
    llvm.FPTRUNC: arith.TRUNCF,
    llvm.SITOFP: arith.SITOFP,
    llvm.UITOFP: arith.UITOFP,
    llvm.FPTOSI: arith.FPTOSI,
    llvm.FPTOUI: arith.FPTOUI,
    llvm.intrinsic("smax"): arith.MAXSI,
    llvm.intrinsic("smin"): arith.MINSI,
    llvm.intrinsic("umax"): arith.MAXUI,
    llvm.intrinsic("umin"): arith.MINUI,
    llvm.intrinsic("maximum"): arith.MAXIMUMF,
    llvm.intrinsic("minimum"): arith.MINIMUMF,
    llvm.intrinsic("maxnum"): arith.MAXNUMF,
    llvm.intrinsic("minnum"): arith.MINNUMF,
    llvm.intrinsic("fabs"): math.FLOAT_UNARY["absf"],
    llvm.intrinsic("pow"): math.FLOAT_BINARY["powf"],
    llvm.intrinsic("copysign"): math.FLOAT_BINARY["copysign"],
    llvm.intrinsic("ctpop"): math.CTPOP,
    llvm.intrinsic("fma"): math.FMA,
    **{llvm.intrinsic(name): math.FLOAT_UNARY[name] for name in _UNARY.split()},
}
_FASTMATH_FLAGS: Final = ("reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn")
# By the name of the intrinsic, the kind of `vector.reduction`.
_REDUCTIONS: Final = {
    llvm.intrinsic(f"vector.reduce.{name}"): kind
    for name, kind in [
        *[(name, name) for name in ("add", "mul", "and", "or", "xor")],
        ("smax", "maxsi"),
        ("smin", "minsi"),
        ("umax", "maxui"),
        ("umin", "minui"),
        ("fadd", "add"),
        ("fmul", "mul"),
        ("fmax", "maxnumf"),
        ("fmin", "minnumf"),
        ("fmaximum", "maximumf"),
        ("fminimum", "minimumf"),
    ]
}


def _flags(op: Operation) -> dict[str, Attribute]:
    """As arith writes them."""
    if {"isDisjoint", "nonNeg"} & op.attrs.keys():
        raise Unsupported(f"this flag of '{op.name}'")
    attrs: dict[str, Attribute] = {"isExact": UNIT} if "isExact" in op.attrs else {}
    if overflow := getattr(op.attrs.get("overflowFlags"), "value", 0):
        attrs["overflowFlags"] = arith.OVERFLOW.get(overflow)
    if isinstance(flags := op.attrs.get("fastmathFlags"), EnumAttr) and flags.value:
        attrs["fastmath"] = arith.FASTMATH.get(
            sum([1 << k for k, name in enumerate(_FASTMATH_FLAGS) if flags.has(name)])
        )
    if isinstance(op, llvm.ICmpOp):
        attrs["predicate"] = arith.INT_PREDICATE.get(op.predicate.value)
    if isinstance(op, llvm.FCmpOp):
        attrs["predicate"] = arith.FLOAT_PREDICATE.get(op.predicate.value)
    return attrs


@ELEMENTWISE.register(*_SAME_AS)
def same_as(op: Operation) -> Rule:
    if not all(
        isinstance(element_type(type), (IntegralType, FloatType)) for type in op.operand_types
    ):
        raise Unsupported(f"'{op.name}' on pointers")
    return rule_like(_SAME_AS[op.definition], *op.operand_types, op.result.type, **_flags(op))


@ELEMENTWISE.register(llvm.intrinsic("fmuladd"))
def multiply_and_add(op: Operation) -> Rule:
    """LLVM may round the product or not."""
    fused = rule_like(math.FMA, *op.operand_types, op.result.type, **_flags(op))
    return fused._replace(label=(fused.label, "fused or not"), is_inexact=True)


@RUN.register(llvm.SELECT)
def select(op: Operation, machine: Machine) -> Datum:
    """Its fast-math flags are about the value that it picks."""
    chosen, flags, type = run_select(op, machine), _flags(op).get("fastmath"), op.result.type
    if not isinstance(flags, EnumAttr):
        return chosen
    if not isinstance(element := element_type(type), FloatType):
        raise Unsupported(f"fast-math flags on a '{type}'")
    same = Rule(lambda x: x, (op.name, element, flags), element, is_opaque=True, sources=(element,))
    return machine.map(with_fast_math(same, flags), chosen)


@RUN.register(*_REDUCTIONS)
def reduction(op: Operation, machine: Machine) -> Datum:
    rule, _ = combiner(_REDUCTIONS[op.definition], op.result.type, **_flags(op))
    total, *rest = machine.scalars(op.operands[:-1]) + machine.grid(op.operands[-1]).items
    for scalar in machine.paced(rest):
        total = machine.apply(rule, total, scalar)
    return total
