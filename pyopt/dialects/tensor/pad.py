"""`tensor.pad`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from pyopt.dialects.common.shapes import add, tensor_type
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.constants import constant_of
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import define
from pyopt.ir.diagnostics import error
from pyopt.ir.effects import is_effect_free
from pyopt.ir.fields import ONE_BLOCK, Attr, Body, Flag, Operand, Operands, Result
from pyopt.ir.types import DYNAMIC, INDEX, TensorType
from pyopt.syntax.index_lists import Index, merge_indices


class PadOp(Operation):
    source = Operand(c.RANKED_TENSOR)
    low = Operands(c.INDEX)
    high = Operands(c.INDEX)
    static_low = Attr(c.DENSE_I64_ARRAY)
    static_high = Attr(c.DENSE_I64_ARRAY)
    nofold = Flag()
    region = Body(ONE_BLOCK)
    result = Result(c.RANKED_TENSOR)

    @property
    def mixed_low(self) -> list[Index]:
        return merge_indices(self.low, self.static_low)

    @property
    def mixed_high(self) -> list[Index]:
        return merge_indices(self.high, self.static_high)

    @property
    def uniform_padding(self) -> Value | None:
        """What every new element holds, if the body only yields one value for all of them."""
        if not is_effect_free(self):
            return None
        value = self.region.entry.terminator.operands[0]
        return value if constant_of(value) is not None or not self.defines(value) else None


PAD = define(
    "tensor.pad",
    PadOp,
    "$source (`nofold` $nofold^)?"
    " `low` `` custom<DynamicIndexList>($low, $static_low)"
    " `high` `` custom<DynamicIndexList>($high, $static_high)"
    " $region attr-dict `:` type($source) `to` type($result)",
    traits.RECURSIVE_EFFECTS,
    traits.RECURSIVELY_SPECULATABLE,
    traits.ImplicitTerminator("tensor.yield"),
    traits.Named("padded"),
)


def padded_shape(shape: Sequence[int], low: Sequence[int], high: Sequence[int]) -> list[int]:
    return [reduce(add, parts) for parts in zip(shape, low, high)]


def promises_nothing(result: Value, known: Sequence[int]) -> bool:
    """A size that only the result's type states is a promise, on which patterns rely."""
    return all(size in (sure, DYNAMIC) for size, sure in zip(tensor_type(result).shape, known))


@PAD.speculatable
def has_implied_sizes(op: PadOp) -> bool:
    """A dynamic amount, which counts as negative here, may be anything."""
    low, high = op.static_low.values, op.static_high.values
    known = padded_shape(tensor_type(op.source).shape, low, high)
    return min([*low, *high], default=0) >= 0 and promises_nothing(op.result, known)


@PAD.type_verifier
def verify_pad(op: PadOp) -> None:
    source, result = tensor_type(op.source), tensor_type(op.result)
    low, high = op.static_low.values, op.static_high.values
    if not len(low) == len(high) == source.rank:
        raise error(
            op.loc,
            f"failed to infer expectedType from sourceType '{source}', "
            f"specified resultType is '{result}'",
        )
    shape = padded_shape(source.shape, low, high)
    if result.rank != source.rank or any(
        expected not in (DYNAMIC, size) for expected, size in zip(shape, result.shape)
    ):
        inferred = TensorType.get(shape, source.element)
        raise error(
            op.loc, f"specified type '{result}' does not match the inferred type '{inferred}'"
        )
    if (low.count(DYNAMIC), high.count(DYNAMIC)) != (len(op.low), len(op.high)):
        raise op.error("expected one operand for each dynamic padding")


@PAD.region_verifier
def verify_pad_body(op: PadOp) -> None:
    body, type = op.region.entry, tensor_type(op.result)
    if len(body.args) != type.rank:
        raise error(op.loc, f"expected the block to have {type.rank} arguments")
    for argument in body.args:
        if argument.type is not INDEX:
            raise op.error(f"expected block argument {argument.index + 1} to be an index")
    if body.terminator.operands[0].type is not type.element:
        raise op.error("expected yield type to match shape element type")
