"""Each op of a function's body as an instruction, but for calls and terminators."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, TypeVar

from pyopt.dialects import llvm
from pyopt.dialects.llvm import enums
from pyopt.dialects.llvm.constants import innermost
from pyopt.dialects.llvm.exceptions import clause_keyword
from pyopt.dialects.llvm.types import is_float
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.enums import EnumAttr
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import I32, VectorType
from pyopt.translate.export.attributes import words
from pyopt.translate.export.types import address_space
from pyopt.translate.export.writer import Writer
from pyopt.translate.llvm.types import format_string

F = TypeVar("F", bound=Callable[[Any, Writer], str])

# What follows an instruction's opcode and flags, by the kind of op.
_FORMS: Final[dict[OpDef[Any], Callable[[Any, Writer], str]]] = {}
_FLAGS: Final = {
    "isExact": "exact",
    "isDisjoint": "disjoint",
    "nonNeg": "nneg",
    "inalloca": "inalloca",
    "weak": "weak",
    "volatile_": "volatile",
}


def form(*definitions: OpDef[Any]) -> Callable[[F], F]:
    def add(write: F) -> F:
        _FORMS.update(dict.fromkeys(definitions, write))
        return write

    return add


def fastmath(op: Operation) -> str:
    flags = op.attrs.get("fastmathFlags")
    return flags.keyword.replace(",", "") if isinstance(flags, EnumAttr) and flags.value else ""


def opcode(op: Operation) -> str:
    """With its flags: `add nsw`."""
    attrs, parts = op.attrs, [op.name.removeprefix("llvm.")]
    if isinstance(op, llvm.LoadOrStoreOp) and op.ordering is not enums.NOT_ATOMIC:
        parts.append("atomic")
    parts += [keyword for key, keyword in _FLAGS.items() if key in attrs]
    if isinstance(op, (llvm.OverflowingOp, llvm.TruncOp)) and op.overflow_flags.value:
        parts.append(enums.OVERFLOW.keywords.to_text(op.overflow_flags.value).replace(",", ""))
    if isinstance(op, llvm.GEPOp) and op.no_wrap_flags.value:
        parts.append(enums.NO_WRAP.to_text(op.no_wrap_flags.value).replace("|", " "))
    if not isinstance(op, llvm.SelectOp) or holds_floats(op):
        parts.append(fastmath(op))
    return words(*parts)


def holds_floats(op: Operation) -> bool:
    """Only then may a select or a call have fast-math flags."""
    types = op.result_types
    if types and isinstance(types[0], llvm.StructType) and not types[0].name:
        types = list(set(types[0].members))
    return len(types) == 1 and is_float(innermost(types[0])[0])


def instruction(op: Operation, w: Writer) -> str | None:
    """None if the op is not one of these."""
    write = _FORMS.get(op.definition)
    return words(opcode(op), write(op, w)) if write else None


@form(llvm.FNEG, llvm.FREEZE, llvm.SELECT, llvm.EXTRACT_ELEMENT, llvm.INSERT_ELEMENT)
@form(llvm.RESUME, llvm.UNREACHABLE)
def _plain(op: Operation, w: Writer) -> str:
    return w.listed(op.operands)


@form(llvm.ADD, llvm.SUB, llvm.MUL, llvm.UDIV, llvm.SDIV, llvm.UREM, llvm.SREM)
@form(llvm.SHL, llvm.LSHR, llvm.ASHR, llvm.AND, llvm.OR, llvm.XOR)
@form(llvm.FADD, llvm.FSUB, llvm.FMUL, llvm.FDIV, llvm.FREM)
def _binary(op: Operation, w: Writer) -> str:
    return f"{w.typed(op.operands[0])}, {w.value(op.operands[1])}"


@form(llvm.ICMP, llvm.FCMP)
def _comparison(op: llvm.ICmpOp | llvm.FCmpOp, w: Writer) -> str:
    predicates = enums.ICMP_PREDICATE if isinstance(op, llvm.ICmpOp) else enums.FCMP_PREDICATE
    return f"{predicates.keyword(op.predicate).lstrip('_')} {_binary(op, w)}"


@form(llvm.TRUNC, llvm.ZEXT, llvm.SEXT, llvm.FPTRUNC, llvm.FPEXT, llvm.BITCAST, llvm.ADDRSPACECAST)
@form(llvm.FPTOSI, llvm.FPTOUI, llvm.SITOFP, llvm.UITOFP, llvm.PTRTOINT, llvm.INTTOPTR)
def cast(op: llvm.CastOp, w: Writer) -> str:
    return f"{w.typed(op.arg)} to {w.type(op.result.type)}"


@form(llvm.EXTRACT_VALUE, llvm.INSERT_VALUE)
def _member(op: llvm.ExtractValueOp | llvm.InsertValueOp, w: Writer) -> str:
    return ", ".join([w.listed(op.operands), *map(str, op.position.values)])


@form(llvm.SHUFFLE_VECTOR)
def _shuffle(op: llvm.ShuffleVectorOp, w: Writer) -> str:
    mask, type = op.mask.values, op.result.type
    assert isinstance(type, VectorType)
    lanes = ", ".join([f"i32 {lane if lane >= 0 else 'poison'}" for lane in mask])
    text = f"<{lanes}>" if any(mask) else "zeroinitializer"
    return f"{w.listed(op.operands)}, {w.type(type.with_element(I32))} {text}"


def _aligned(op: llvm.AllocaOp | llvm.AccessOp) -> str:
    return f", align {op.alignment.value}" if op.alignment and op.alignment.value else ""


def _ordered(op: llvm.AccessOp | llvm.FenceOp, *orderings: IntegerAttr) -> str:
    scope = f" syncscope({format_string(op.syncscope.value)})" if op.syncscope else ""
    return scope + "".join([f" {enums.ORDERING.keyword(o)}" for o in orderings if o.value])


@form(llvm.ALLOCA)
def _alloca(op: llvm.AllocaOp, w: Writer) -> str:
    type = op.result.type
    space = address_space(type.address_space if isinstance(type, llvm.PointerType) else 0)
    return f"{w.type(op.elem_type)}, {w.typed(op.array_size)}{_aligned(op)}{space and ','}{space}"


@form(llvm.GEP)
def address(op: llvm.GEPOp, w: Writer) -> str:
    indices = [w.typed(i) if isinstance(i, Value) else f"i32 {i}" for i in op.indices]
    return ", ".join([w.type(op.elem_type), w.typed(op.base), *indices])


@form(llvm.LOAD)
def _load(op: llvm.LoadOp, w: Writer) -> str:
    return f"{w.type(op.result.type)}, {w.typed(op.addr)}{_ordered(op, op.ordering)}{_aligned(op)}"


@form(llvm.STORE)
def _store(op: llvm.StoreOp, w: Writer) -> str:
    return f"{w.listed(op.operands)}{_ordered(op, op.ordering)}{_aligned(op)}"


@form(llvm.ATOMIC_RMW)
def _update(op: llvm.AtomicRMWOp, w: Writer) -> str:
    operation = enums.ATOMIC_OPERATION.keyword(op.bin_op).lstrip("_")
    return f"{operation} {w.listed(op.operands)}{_ordered(op, op.ordering)}{_aligned(op)}"


@form(llvm.CMPXCHG)
def _exchange(op: llvm.CmpXchgOp, w: Writer) -> str:
    orderings = _ordered(op, op.success_ordering, op.failure_ordering)
    return f"{w.listed(op.operands)}{orderings}{_aligned(op)}"


@form(llvm.FENCE)
def _fence(op: llvm.FenceOp, w: Writer) -> str:
    return _ordered(op, op.ordering).lstrip()


@form(llvm.VA_ARG)
def _variable_argument(op: llvm.VaArgOp, w: Writer) -> str:
    return f"{w.typed(op.arg)}, {w.type(op.result.type)}"


@form(llvm.LANDING_PAD)
def _landing_pad(op: llvm.LandingPadOp, w: Writer) -> str:
    clauses = [f"{clause_keyword(clause)} {w.typed(clause)}" for clause in op.clauses]
    return words(w.type(op.result.type), "cleanup" * op.cleanup, *clauses)
