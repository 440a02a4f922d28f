"""The few folds that MLIR has for the dialect. The rest is left to LLVM."""

from __future__ import annotations

from typing import Any

from pyopt.dialects import llvm
from pyopt.dialects.llvm.aggregates import origin_of
from pyopt.dialects.llvm.attributes import POISON_ATTR, UNDEF_ATTR, ZERO_ATTR
from pyopt.ir.attributes import ArrayAttr, Attribute
from pyopt.ir.constants import constant_of, uniform
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef, assign
from pyopt.ir.dialects import MATERIALIZERS
from pyopt.ir.elements import DenseElementsAttr, ElementsAttr, SparseElementsAttr
from pyopt.ir.locations import Location
from pyopt.ir.numbers import FloatAttr, IntegerAttr, bool_attr, scalar_attr
from pyopt.ir.types import I1, ComplexType, IntegerType, Type, VectorType
from pyopt.rewrite.folding import FoldResult

_NULLARY: dict[Attribute, OpDef[Any]] = {
    UNDEF_ATTR: llvm.UNDEF,
    POISON_ATTR: llvm.POISON,
    ZERO_ATTR: llvm.ZERO,
}
_ATTRS = {definition: attr for attr, definition in _NULLARY.items()}
_INLINE_INDICES = range(-(2**28), 2**28)  # those that MLIR keeps in the op


def materialize(attr: Attribute, type: Type, loc: Location) -> Operation | None:
    if attr in _NULLARY:
        op: Operation = _NULLARY[attr].build(loc, result=type)
        return op
    if isinstance(attr, (IntegerAttr, FloatAttr, ElementsAttr)) and attr.type is type:
        return llvm.CONSTANT.build(loc, value=attr, result=type)
    return None


MATERIALIZERS["llvm"] = materialize


def _integer(value: Value) -> IntegerAttr | None:
    """A scalar constant, in the type of its value, which its attribute need not have."""
    attr = constant_of(value)
    if not isinstance(attr, IntegerAttr) or not isinstance(value.type, IntegerType):
        return None
    return IntegerAttr.get(attr.unsigned if attr.type is I1 else attr.value, value.type)


@llvm.ICMP.fold
def fold_equality(op: llvm.ICmpOp) -> FoldResult:
    """x == x -> true, and alloca == null -> false"""
    predicate = llvm.ICMP_PREDICATE.keyword(op.predicate)
    if predicate not in ("eq", "ne"):
        return None
    if op.lhs is op.rhs:
        return uniform(op.result.type, bool_attr(predicate == "eq"))
    makers = {operand.op.definition for operand in op.operands if operand.op}
    # In another address space, null may be a valid address.
    if makers == {llvm.ALLOCA, llvm.ZERO} and op.lhs.type is llvm.PTR:
        return bool_attr(predicate == "ne")
    return None


@llvm.OR.fold
def fold_or(op: llvm.OrOp) -> FoldResult:
    lhs, rhs = _integer(op.lhs), _integer(op.rhs)
    return IntegerAttr.get(lhs.value | rhs.value, lhs.type) if lhs and rhs else None


@llvm.SHL.fold
def fold_shift(op: llvm.OverflowingOp) -> FoldResult:
    lhs, rhs = _integer(op.lhs), _integer(op.rhs)
    if not (lhs and rhs) or rhs.unsigned >= rhs.type.width:
        return None
    return IntegerAttr.get(lhs.value << rhs.unsigned, lhs.type)


@llvm.ZEXT.fold
def fold_extension(op: llvm.CastOp) -> FoldResult:
    source = _integer(op.arg)
    return IntegerAttr.get(source.unsigned, op.result.type) if source else None


@llvm.BITCAST.fold
@llvm.ADDRSPACECAST.fold
def fold_cast_chain(op: llvm.CastOp) -> FoldResult:
    """cast (cast x) -> cast x, and a cast to the same type -> x"""
    if op.arg.type is op.result.type:
        return op.arg
    inner = op.arg.defined_by(op.definition)
    if inner is None or inner.arg is op.arg:
        return None
    if inner.arg.type is op.result.type:
        return inner.arg  # type: ignore[no-any-return]
    op.set_operands([inner.arg])
    return op


@llvm.GEP.fold
def fold_address(op: llvm.GEPOp) -> FoldResult:
    """p[0] -> p, and a constant operand becomes an index in the op"""
    indices = op.indices
    for position, index in enumerate(indices):
        known = _integer(index) if isinstance(index, Value) else None
        if known and known.value in _INLINE_INDICES:
            indices[position] = known.value
    if indices == [0] and op.base.type is op.result.type:
        return op.base
    if indices == op.indices:
        return None
    assign(op, **llvm.gep_fields(indices))
    return op


@llvm.SHUFFLE_VECTOR.fold
def fold_single_lane(op: llvm.ShuffleVectorOp) -> FoldResult:
    """shufflevector a, b [1] -> b, for vectors of one lane"""
    type, mask = op.v1.type, op.mask.values
    is_single = isinstance(type, VectorType) and type.size == 1 and not type.is_scalable
    return op.operands[mask[0]] if is_single and mask in ((0,), (1,)) else None


@llvm.EXTRACT_VALUE.fold
def merge_extractions(op: llvm.ExtractValueOp) -> FoldResult:
    """x[a][b] -> x[a, b]"""
    inner = op.container.defined_by(llvm.EXTRACT_VALUE)
    if inner is None or inner is op:
        return None
    assign(op, container=inner.container, position=inner.position.values + op.position.values)
    return op


def _element(attr: ElementsAttr, index: int) -> Attribute | None:
    if isinstance(attr, SparseElementsAttr) and isinstance(attr.values, DenseElementsAttr):
        stored, element = attr.indices.scalars(), attr.type.element
        if index in stored:
            return attr.values.element(stored.index(index))
        return None if isinstance(element, ComplexType) else scalar_attr(0, element)
    return attr.element(index) if isinstance(attr, DenseElementsAttr) else None


@llvm.EXTRACT_VALUE.fold
def extract_from_constant(op: llvm.ExtractValueOp) -> FoldResult:
    attr, type = constant_of(op.container), op.container.type
    if op.container.op and op.container.op.definition in _ATTRS:
        return _ATTRS[op.container.op.definition]
    for index in op.position.values:
        # The elements may be those of nested arrays, laid out flat.
        count = type.size if isinstance(type, llvm.ArrayType) else None
        if isinstance(attr, ElementsAttr) and attr.type.shape == (count,):
            attr = _element(attr, index)
        elif isinstance(attr, ArrayAttr):
            attr = attr.items[index]
        elif attr not in _NULLARY:
            return None
        type = llvm.member_type(type, [index])
    return attr


@llvm.EXTRACT_VALUE.fold
def look_through_insertions(op: llvm.ExtractValueOp) -> FoldResult:
    """(insert v, x[a])[a] -> v, and (insert v, x[a])[b] -> x[b]"""
    container, position = origin_of(op)
    if not position:
        return container
    # MLIR goes into an inserted value only if that leads to the member itself.
    is_constant = container.op is not None and container.op.definition.is_constant
    if container is op.container or not (is_constant or position == op.position.values):
        return None
    assign(op, container=container, position=position)
    return op
