"""The ops of the bufferization dialect."""

from __future__ import annotations

from typing import Final

from pyopt.dialects.common.shapes import Sized, check_dynamic_sizes, fill_shape, shaped_type
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import define
from pyopt.ir.diagnostics import error
from pyopt.ir.fields import (
    ALLOCATE,
    READ,
    WRITE,
    Flag,
    Operand,
    Operands,
    OptionalAttr,
    OptionalOperand,
    OptionalResult,
    Result,
    Results,
)
from pyopt.ir.interfaces import DestinationStyle
from pyopt.ir.types import I1, MemRefType, TensorType, Type, compatible_shapes
from pyopt.syntax.index_lists import Index

_TENSOR_LIKE: Final = c.instance(TensorType, "TensorLikeType instance")
_BUFFER_LIKE: Final = c.instance(MemRefType, "BufferLikeType instance")


# Tensors with memory of their own


class AllocTensorOp(Sized):
    dynamic_sizes = Operands(c.INDEX)
    copy = OptionalOperand(c.TENSOR)
    size_hint = OptionalOperand(c.INDEX)
    memory_space = OptionalAttr(c.ANY_ATTR)
    result = Result(c.TENSOR)

    @property
    def result_sizes(self) -> list[Index]:
        """Only for an op that is no `copy`."""
        return fill_shape(shaped_type(self.result).shape, self.dynamic_sizes)


ALLOC_TENSOR = define(
    "bufferization.alloc_tensor",
    AllocTensorOp,
    "`(` $dynamic_sizes `)` (`copy` `(` $copy^ `)`)? (`size_hint` `` `=` `` $size_hint^)?"
    " attr-dict `:` type($result)",
    traits.Trait(links=lambda _: [("copy", "result", traits.same_type)]),
)


@ALLOC_TENSOR.type_verifier
def verify_alloc_tensor(op: AllocTensorOp) -> None:
    if op.copy is None:
        check_dynamic_sizes(op, op.dynamic_sizes)
    elif op.dynamic_sizes:
        raise error(op.loc, "dynamic sizes not needed when copying a tensor")
    elif op.copy.type is not op.result.type:
        raise error(op.loc, "expected that `copy` and return type match")


class DeallocTensorOp(Operation):
    tensor = Operand(c.TENSOR)


DEALLOC_TENSOR = define(
    "bufferization.dealloc_tensor", DeallocTensorOp, "$tensor attr-dict `:` type($tensor)"
)


# From memrefs to tensors, and back


class ToTensorOp(Operation):
    buffer = Operand(_BUFFER_LIKE, READ)
    restrict = Flag()
    writable = Flag()
    result = Result(_TENSOR_LIKE)


class ToBufferOp(Operation):
    tensor = Operand(_TENSOR_LIKE)
    read_only = Flag()
    buffer = Result(_BUFFER_LIKE)


TO_TENSOR = define(
    "bufferization.to_tensor",
    ToTensorOp,
    "$buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict"
    " `:` type($buffer) `to` type($result)",
)
TO_BUFFER = define(
    "bufferization.to_buffer",
    ToBufferOp,
    "$tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($buffer)",
    traits.PURE,
)


@TO_TENSOR.type_verifier
@TO_BUFFER.type_verifier
def verify_same_contents(op: Operation) -> None:
    source, result = shaped_type(op.operands[0]), shaped_type(op.result)
    if source.shape != result.shape:
        fault = "shapes do not match"
    elif source.element is not result.element:
        fault = "element types do not match"
    else:
        return
    failure = error(op.loc, fault)
    failure.diagnostics += op.error(
        "failed to verify that specified tensor and buffer types match"
    ).diagnostics
    raise failure


class MaterializeInDestinationOp(DestinationStyle):
    source = Operand(c.TENSOR)
    dest = Operand(c.SHAPED, WRITE)
    restrict = Flag()
    writable = Flag()
    materialized = OptionalResult(c.TENSOR)

    @property
    def destinations(self) -> list[Value]:
        return [self.dest]


MATERIALIZE_IN_DESTINATION = define(
    "bufferization.materialize_in_destination",
    MaterializeInDestinationOp,
    "$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest attr-dict"
    " `:` functional-type(operands, results)",
    traits.holds(
        lambda op: op.source.type.element is op.dest.type.element,
        "all of {source, dest} have same element type",
    ),
)


@MATERIALIZE_IN_DESTINATION.type_verifier
def verify_materialize(op: MaterializeInDestinationOp) -> None:
    source, dest = shaped_type(op.source), shaped_type(op.dest)
    is_memref = isinstance(dest, MemRefType)
    if not (is_memref or isinstance(dest, TensorType)):
        raise op.error("'dest' must be a tensor or a memref")
    if is_memref and op.results:
        raise op.error("memref 'dest' implies zero results")
    if not is_memref and not op.results:
        raise op.error("tensor 'dest' implies exactly one tensor result")
    if not is_memref and op.result.type is not dest:
        raise op.error("result and 'dest' types must match")
    if op.restrict and not is_memref:
        raise op.error("'restrict' is valid only for memref destinations")
    if op.writable != is_memref:
        raise op.error(
            "'writable' must be specified if and only if the destination is of memref type"
        )
    if source.has_rank == dest.has_rank and source.rank != dest.rank:
        raise op.error("rank mismatch between source and destination shape")
    if source.has_rank != dest.has_rank or not compatible_shapes(source, dest):
        raise op.error("source/destination shapes are incompatible")


# Who owns a memref


class CloneOp(Operation):
    input = Operand(c.RANKED_OR_UNRANKED_MEMREF, READ)
    output = Result(c.RANKED_OR_UNRANKED_MEMREF, WRITE, ALLOCATE)


CLONE = define(
    "bufferization.clone", CloneOp, "$input attr-dict `:` type($input) `to` type($output)"
)


class DeallocOp(Operation):
    """Frees each of the `memrefs` whose condition holds, unless a `retained` one aliases it."""

    memrefs = Operands(c.RANKED_OR_UNRANKED_MEMREF)
    conditions = Operands(c.I1)
    retained = Operands(c.RANKED_OR_UNRANKED_MEMREF)
    updated_conditions = Results(c.I1)


DEALLOC = define(
    "bufferization.dealloc",
    DeallocOp,
    "(` ` `(` $memrefs^ `:` type($memrefs) `)` `if` ` ` `(` $conditions `)`)?"
    " (`retain` ` ` `(` $retained^ `:` type($retained) `)`)? attr-dict",
)


@DEALLOC.result_types
def one_condition_each(op: DeallocOp) -> list[Type]:
    return [I1] * len(op.retained)


@DEALLOC.type_verifier
def verify_dealloc(op: DeallocOp) -> None:
    if len(op.memrefs) != len(op.conditions):
        raise op.error("must have the same number of conditions as memrefs to deallocate")
    if len(op.retained) != len(op.results):
        raise op.error(
            "must have the same number of updated conditions (results) as retained operands"
        )
