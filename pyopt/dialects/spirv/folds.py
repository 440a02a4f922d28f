"""Folds of the SPIR-V ops."""

from __future__ import annotations

from pyopt.dialects import spirv
from pyopt.dialects.common.chains import updates
from pyopt.dialects.common.identities import (
    absorbing,
    add_folds,
    equals,
    for_equal_operands,
    neutral,
    zero_for,
)
from pyopt.dialects.common.lanewise import choose_lanes, fold_numbers
from pyopt.dialects.common.semantics.integers import holds_for_equals
from pyopt.dialects.spirv import CompositeExtractOp, SelectOp, UnaryOp
from pyopt.dialects.spirv.constants import flattened
from pyopt.dialects.spirv.meanings import PREDICATES
from pyopt.dialects.spirv.types import ArrayType, Composite, member_count
from pyopt.ir.attributes import ArrayAttr, Attribute
from pyopt.ir.constants import constant_of
from pyopt.ir.constraints import integers_in
from pyopt.ir.definition import assign
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.types import TensorType, Type, VectorType
from pyopt.rewrite.folding import FoldResult

spirv.LOGICAL_NOT_EQUAL.fold(neutral(0))

add_folds(
    {
        spirv.S_NEGATE: [],
        spirv.I_ADD: [neutral(0)],
        spirv.I_SUB: [for_equal_operands(0)],
        spirv.I_MUL: [absorbing(0), neutral(1)],
        spirv.S_DIV: [neutral(1)],
        spirv.U_DIV: [neutral(1)],
        spirv.S_MOD: [zero_for(1)],
        spirv.S_REM: [zero_for(1)],
        spirv.U_MOD: [zero_for(1)],
        spirv.NOT: [],
        spirv.BITWISE_AND: [absorbing(0), neutral(-1)],
        spirv.BITWISE_OR: [neutral(0), absorbing(-1)],
        spirv.BITWISE_XOR: [neutral(0), for_equal_operands(0)],
        spirv.SHIFT_LEFT_LOGICAL: [neutral(0)],
        spirv.SHIFT_RIGHT_LOGICAL: [neutral(0)],
        spirv.SHIFT_RIGHT_ARITHMETIC: [neutral(0)],
        spirv.LOGICAL_NOT: [],
        spirv.LOGICAL_AND: [neutral(1), absorbing(0)],
        spirv.LOGICAL_OR: [absorbing(1), neutral(0)],
    }
)
add_folds(
    {
        comparison: [for_equal_operands(holds_for_equals(predicate))]
        for comparison, predicate in PREDICATES.items()
    },
    last=fold_numbers,
)


@spirv.SELECT.fold
def select_known_side(op: SelectOp) -> FoldResult:
    """c ? x : x and true ? x : y -> x"""
    if op.true_value is op.false_value or equals(op.condition, 1):
        return op.true_value
    return op.false_value if equals(op.condition, 0) else choose_lanes(op)


@spirv.BITCAST.fold
def bitcast_once(op: UnaryOp) -> FoldResult:
    """Bitcast(Bitcast(x)) -> x, or Bitcast(x)"""
    inner = op.operand.defined_by(spirv.BITCAST)
    if inner is None:
        return None
    if inner.operand.type is op.result.type:
        return inner.operand
    assign(op, operand=inner.operand)
    return op


@spirv.COMPOSITE_EXTRACT.fold
def extract_known_member(op: CompositeExtractOp) -> FoldResult:
    """The member that was inserted or constructed there, past insertions elsewhere."""
    path, composite = integers_in(op.indices), op.composite
    for insert in updates(op.composite, spirv.COMPOSITE_INSERT, lambda insert: insert.composite):
        if insert.indices is op.indices:
            return insert.object
        if all(ours == theirs for ours, theirs in zip(path, integers_in(insert.indices))):
            return None  # one member is part of the other
        composite = insert.composite
    construct = composite.defined_by(spirv.COMPOSITE_CONSTRUCT)
    if construct is None or len(path) > 1 or not isinstance(composite.type, Composite):
        return None
    is_one_each = len(construct.constituents) == member_count(composite.type)
    return construct.constituents[path[0]] if is_one_each else None


@spirv.COMPOSITE_EXTRACT.fold
def extract_constant(op: CompositeExtractOp) -> FoldResult:
    constant, type = constant_of(op.composite), op.composite.type
    for position in integers_in(op.indices):
        if constant is None or not isinstance(type, (ArrayType, VectorType)):
            return None
        constant, type = _member(constant, position, type.element), type.element
    return constant


def _member(constant: Attribute, position: int, type: Type) -> Attribute | None:
    """A dense constant holds the scalars of nested arrays in one run."""
    if isinstance(constant, ArrayAttr):
        return constant.items[position]
    if not isinstance(constant, DenseElementsAttr):
        return None
    scalar, count = flattened(type)
    if type is scalar:
        return constant.element(position)
    scalars = constant.scalars()
    run = scalars if constant.is_splat else scalars[position * count : (position + 1) * count]
    shaped = type if isinstance(type, VectorType) else TensorType.get([count], scalar)
    return DenseElementsAttr.of_scalars(shaped, run)
