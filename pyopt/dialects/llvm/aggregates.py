"""Reading and replacing the parts of structs, arrays and vectors."""

from __future__ import annotations

from pyopt.dialects.llvm import constraints as lc
from pyopt.dialects.llvm.types import is_compatible, is_vector, member_type
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import define
from pyopt.ir.elements import DenseArrayAttr
from pyopt.ir.fields import Attr, Operand, Result
from pyopt.ir.types import Type, VectorType, element_type
from pyopt.syntax.format_elements import DIRECTIVES, Directive
from pyopt.syntax.parser import Parser


def _parse_member_type(p: Parser, container: list[Type], position: DenseArrayAttr) -> list[Type]:
    if not is_compatible(container[0]):
        raise p.error(f"expected LLVM IR Dialect type, got '{container[0]}'", p.op_start)
    try:
        return [member_type(container[0], position.values)]
    except LookupError as fault:
        raise p.error(str(fault), p.op_start) from None


def _shuffled(type: Type, mask: DenseArrayAttr) -> Type:
    assert isinstance(type, VectorType)
    return VectorType.get([len(mask.values)], type.element, type.scalable)


def _parse_shuffled_type(p: Parser, source: list[Type], mask: DenseArrayAttr) -> list[Type]:
    if not is_vector(source[0]):
        raise p.error("expected an LLVM compatible vector type", p.op_start)
    if not mask.values:
        raise p.error("expected a mask with at least one element", p.op_start)
    return [_shuffled(source[0], mask)]


DIRECTIVES["MemberType"] = Directive(_parse_member_type, lambda *_: "")
DIRECTIVES["ShuffledType"] = Directive(_parse_shuffled_type, lambda *_: "")


class ExtractValueOp(Operation):
    container = Operand(lc.AGGREGATE)
    position = Attr(c.DENSE_I64_ARRAY)
    result = Result(lc.ANY)


class InsertValueOp(Operation):
    container = Operand(lc.AGGREGATE)
    value = Operand(lc.PRIMITIVE)
    position = Attr(c.DENSE_I64_ARRAY)
    result = Result(lc.AGGREGATE)


_MEMBER = (
    "$container `` $position attr-dict `:` type($container) "
    "custom<MemberType>(type({}), ref(type($container)), ref($position))"
)
EXTRACT_VALUE = define("llvm.extractvalue", ExtractValueOp, _MEMBER.format("$result"), t.PURE)
INSERT_VALUE = define(
    "llvm.insertvalue",
    InsertValueOp,
    f"$value `,` {_MEMBER.format('$value')}",
    t.PURE,
    t.all_types_match("container", "result", summary="all of {container, res} have same type"),
)


def _member(op: ExtractValueOp | InsertValueOp) -> Type:
    if not is_compatible(op.container.type):
        raise op.error(f"expected LLVM IR Dialect type, got '{op.container.type}'")
    try:
        return member_type(op.container.type, op.position.values)
    except LookupError as fault:
        raise op.error(str(fault)) from None


EXTRACT_VALUE.result_types(lambda op: [_member(op)])


def origin_of(op: ExtractValueOp) -> tuple[Value, tuple[int, ...]]:
    """Where the member comes from, past the insertions before it: a value and a position in it."""
    container, position, seen = op.container, op.position.values, set()
    while position and (insertion := container.defined_by(INSERT_VALUE)):
        if insertion in seen:  # in unreachable code, a value may depend on itself
            return op.container, op.position.values
        seen.add(insertion)
        written = insertion.position.values
        if position[: len(written)] == written:
            container, position = insertion.value, position[len(written) :]
        elif written[: len(position)] == position:
            break
        else:
            container = insertion.container
    return container, position


@EXTRACT_VALUE.type_verifier
def verify_extract_value(op: ExtractValueOp) -> None:
    if op.result.type is not _member(op):
        raise op.error(
            f"Type mismatch: extracting from '{op.container.type}' should produce "
            f"'{_member(op)}' but this op returns '{op.result.type}'"
        )


@INSERT_VALUE.type_verifier
def verify_insert_value(op: InsertValueOp) -> None:
    if op.value.type is not _member(op):
        raise op.error(f"Type mismatch: cannot insert '{op.value.type}' into '{op.container.type}'")


class ExtractElementOp(Operation):
    vector = Operand(lc.VECTOR)
    position = Operand(c.SIGNLESS_INTEGER)
    result = Result(lc.ANY)


class InsertElementOp(Operation):
    vector = Operand(lc.VECTOR)
    value = Operand(lc.PRIMITIVE)
    position = Operand(c.SIGNLESS_INTEGER)
    result = Result(lc.VECTOR)


_ELEMENT = "$vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)"
EXTRACT_ELEMENT = define(
    "llvm.extractelement",
    ExtractElementOp,
    _ELEMENT,
    t.PURE,
    t.type_follows("result", "vector", element_type, "result type matches vector element type"),
)
INSERT_ELEMENT = define(
    "llvm.insertelement",
    InsertElementOp,
    f"$value `,` {_ELEMENT}",
    t.PURE,
    t.type_follows("value", "vector", element_type, "argument type matches vector element type"),
    t.all_types_match("result", "vector", summary="all of {res, vector} have same type"),
)


class ShuffleVectorOp(Operation):
    """A lane whose `mask` is -1 is poison."""

    v1 = Operand(lc.VECTOR)
    v2 = Operand(lc.VECTOR)
    mask = Attr(c.DENSE_I32_ARRAY)
    result = Result(lc.VECTOR)


SHUFFLE_VECTOR = define(
    "llvm.shufflevector",
    ShuffleVectorOp,
    "$v1 `,` $v2 $mask attr-dict `:` type($v1) "
    "custom<ShuffledType>(ref(type($v1)), type($result), ref($mask))",
    t.PURE,
    t.all_types_match("v1", "v2"),
)
SHUFFLE_VECTOR.result_types(lambda op: [_shuffled(op.v1.type, op.mask)])


@SHUFFLE_VECTOR.type_verifier
def verify_shuffle(op: ShuffleVectorOp) -> None:
    if isinstance(op.v1.type, VectorType) and op.v1.type.is_scalable and any(op.mask.values):
        raise op.error("expected a splat operation for scalable vectors")
