"""Making tensors, and reading or replacing one element."""

from __future__ import annotations

from pyopt.dialects.common.shapes import (
    Sized,
    check_dynamic_sizes,
    fill_shape,
    is_inside,
    tensor_type,
)
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import define
from pyopt.ir.diagnostics import error
from pyopt.ir.fields import ONE_BLOCK, Body, Operand, Operands, Result
from pyopt.ir.interfaces import DestinationStyle
from pyopt.ir.types import INDEX, TensorType, element_type
from pyopt.syntax.index_lists import Index
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser


class NewTensor(Sized):
    """A tensor whose dynamic sizes are operands."""

    dynamic_sizes = Operands(c.INDEX)
    result = Result(c.RANKED_TENSOR)

    @property
    def result_sizes(self) -> list[Index]:
        return fill_shape(tensor_type(self.result).shape, self.dynamic_sizes)


class EmptyOp(NewTensor):
    pass


class _Input(Operation):
    input = Operand()


class SplatOp(NewTensor, _Input):
    pass


class GenerateOp(NewTensor):
    body = Body(ONE_BLOCK)


class YieldOp(Operation):
    value = Operand()


EMPTY = define(
    "tensor.empty", EmptyOp, "`(` $dynamic_sizes `)` attr-dict `:` type($result)", traits.PURE
)
SPLAT = define(
    "tensor.splat",
    SplatOp,
    "$input (`[` $dynamic_sizes^ `]`)? attr-dict `:` type($result)",
    traits.NO_EFFECTS,
    traits.type_follows(
        "input", "result", element_type, "operand type matches element type of result"
    ),
    traits.Named("splat"),
    traits.NO_POISON,
)
# Where a loop does not run, a size that only the loop uses may be negative or huge.
SPLAT.speculatable(lambda op: not op.dynamic_sizes)
GENERATE = define(
    "tensor.generate",
    GenerateOp,
    "$dynamic_sizes $body attr-dict `:` type($result)",
    traits.RECURSIVE_EFFECTS,
    traits.ImplicitTerminator("tensor.yield"),
    traits.Named("generated"),
)
YIELD = define(
    "tensor.yield",
    YieldOp,
    "$value attr-dict `:` type($value)",
    traits.PURE,
    traits.RETURN_LIKE,
    traits.has_parent("tensor.generate", "tensor.pad"),
)


@EMPTY.type_verifier
@SPLAT.type_verifier
@GENERATE.type_verifier
def verify_sizes(op: NewTensor) -> None:
    check_dynamic_sizes(op, op.dynamic_sizes)


@GENERATE.region_verifier
def verify_generate(op: GenerateOp) -> None:
    body, type = op.body.entry, tensor_type(op.result)
    if any(argument.type is not INDEX for argument in body.args):
        raise error(op.loc, "all body arguments must be index")
    if len(body.args) != type.rank:
        raise error(op.loc, "must have one body argument per input dimension")
    if body.terminator.operands[0].type is not type.element:
        raise op.error(
            "body must be terminated with a `yield` operation of the tensor element type"
        )


_STATIC = c.shaped(TensorType, "statically shaped tensor", c.ANY, lambda type: type.is_static)


class FromElementsOp(Operation):
    elements = Operands()
    result = Result(_STATIC)


def _lists_every_element(op: FromElementsOp) -> bool:
    type = tensor_type(op.result)
    return len(op.elements) == type.size and all(e.type is type.element for e in op.elements)


FROM_ELEMENTS = define(
    "tensor.from_elements",
    FromElementsOp,
    "$elements attr-dict `:` type($result)",
    traits.TOTAL,
    traits.holds(_lists_every_element, "operand types match result element type"),
    traits.Named("from_elements"),
)


@FROM_ELEMENTS.parser
def parse_from_elements(p: Parser, state: OpState) -> None:
    at = p.pos
    elements = p.operands()
    state.attrs = p.attr_dict()
    type = p.colon_type()
    if not (isinstance(type, TensorType) and type.is_static):
        raise p.error(f"'result' must be {_STATIC.summary}, but got '{type}'", state.at)
    if len(elements) != type.size:
        raise p.error(
            f"number of operands and types do not match: got {len(elements)} operands "
            f"and {type.size} types",
            at,
        )
    state.operands, state.types = p.resolve_all(elements, type.element), [type]


class ExtractOp(Operation):
    tensor = Operand(c.RANKED_TENSOR)
    indices = Operands(c.INDEX)
    result = Result()


EXTRACT = define(
    "tensor.extract",
    ExtractOp,
    "$tensor `[` $indices `]` attr-dict `:` type($tensor)",
    traits.NO_EFFECTS,
    traits.type_follows(
        "result", "tensor", element_type, "result type matches element type of tensor"
    ),
    traits.Named("extracted"),
    traits.NO_POISON,
)


@EXTRACT.type_verifier
def verify_extract(op: ExtractOp) -> None:
    if len(op.indices) != tensor_type(op.tensor).rank:
        raise op.error("incorrect number of indices for extract_element")


@EXTRACT.speculatable
def extracts_in_bounds(op: ExtractOp) -> bool:
    return is_inside(op.indices, tensor_type(op.tensor).shape)


class InsertOp(DestinationStyle):
    scalar = Operand()
    dest = Operand(c.RANKED_TENSOR)
    indices = Operands(c.INDEX)
    result = Result(c.RANKED_TENSOR)

    @property
    def destinations(self) -> list[Value]:
        return [self.dest]


INSERT = define(
    "tensor.insert",
    InsertOp,
    "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)",
    traits.NO_EFFECTS,
    traits.type_follows("result", "dest", traits.same_type, "result type matches type of dest"),
    traits.type_follows("scalar", "dest", element_type, "scalar type matches element type of dest"),
    traits.Named("inserted"),
    traits.NO_POISON,
)


@INSERT.type_verifier
def verify_insert(op: InsertOp) -> None:
    if len(op.indices) != tensor_type(op.dest).rank:
        raise op.error("incorrect number of indices")


@INSERT.speculatable
def inserts_in_bounds(op: InsertOp) -> bool:
    return is_inside(op.indices, tensor_type(op.dest).shape)
