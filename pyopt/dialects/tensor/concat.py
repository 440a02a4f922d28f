"""`tensor.concat`."""

from __future__ import annotations

from functools import reduce

from pyopt.dialects.common.shapes import add, tensor_type
from pyopt.dialects.tensor.pad import promises_nothing
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.fields import Attr, Operands, Result
from pyopt.ir.types import DYNAMIC, TensorType, compatible_shapes


class ConcatOp(Operation):
    dim = Attr(c.I64_ATTR)
    inputs = Operands(c.RANKED_TENSOR)
    result = Result(c.RANKED_TENSOR)

    @property
    def joined_shape(self) -> list[int]:
        """All that the inputs' types tell of the result's shape."""
        columns = list(zip(*[tensor_type(input).shape for input in self.inputs]))
        # `DYNAMIC` is below every size, so `max` finds a static one.
        return [
            reduce(add, sizes) if dim == self.dim.value else max(sizes)
            for dim, sizes in enumerate(columns)
        ]


CONCAT = define(
    "tensor.concat",
    ConcatOp,
    "`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)",
    traits.NO_EFFECTS,
    traits.Named("concat"),
)


@CONCAT.speculatable
def has_matching_inputs(op: ConcatOp) -> bool:
    shapes = [tensor_type(input).shape for input in op.inputs]
    others = [size for shape in shapes for dim, size in enumerate(shape) if dim != op.dim.value]
    return DYNAMIC not in others and promises_nothing(op.result, op.joined_shape)


@CONCAT.type_verifier
def verify_concat(op: ConcatOp) -> None:
    inputs, result = [tensor_type(input) for input in op.inputs], tensor_type(op.result)
    if not inputs:
        raise op.error("requires at least one input")
    if any(input.rank != result.rank for input in inputs):
        raise op.error("rank of concatenated inputs must match result rank")
    if any(input.element is not result.element for input in inputs):
        raise op.error("inputs and result element type must match")
    if not 0 <= op.dim.value < result.rank:
        raise op.error("concatenation dim must be less than the tensor rank")
    for dim in range(result.rank):
        if dim != op.dim.value and len({input.shape[dim] for input in inputs} - {DYNAMIC}) > 1:
            raise op.error(
                f"static concatenation size mismatch along non-concatenated dimension {dim}"
            )
    inferred = TensorType.get(op.joined_shape, result.element)
    if not compatible_shapes(inferred, result):
        raise op.error(
            f"result type '{result}'does not match inferred shape '{inferred}' static sizes"
        )
