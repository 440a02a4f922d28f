"""Ops that stand for several nests of loops: softmax, and the steps of a Winograd convolution."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyopt.dialects.linalg.structured import DestinationOp, shape_of, verify_destinations
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.definition import OpDef, define
from pyopt.ir.enums import IntegerEnum
from pyopt.ir.fields import READ, WRITE, Attr, Operand, Result, Results
from pyopt.ir.types import DYNAMIC, I32, TensorType, compatible_shapes, element_type

_OPERANDS: Final = "`ins` `(` $input `:` type($input) `)` `outs` `(` $output `:` type($output) `)`"
_DESTINATION_STYLE: Final = traits.Trait(check_regions=verify_destinations)


def _same_elements(summary: str) -> traits.Trait:
    return traits.holds(lambda op: len(set(map(element_type, op.operand_types))) == 1, summary)


class SoftmaxOp(DestinationOp):
    input = Operand(c.SHAPED, READ)
    output = Operand(c.SHAPED, READ, WRITE)
    dimension = Attr(c.I64_ATTR)
    result_tensors = Results(c.RANKED_TENSOR)

    def can_take(self, shapes: Sequence[Sequence[int]]) -> bool:
        return all(a == b or DYNAMIC in (a, b) for a, b in zip(*shapes))


SOFTMAX = define(
    "linalg.softmax",
    SoftmaxOp,
    f"attr-dict `dimension` `(` $dimension `)` {_OPERANDS} (`->` type($result_tensors)^)?",
    _DESTINATION_STYLE,
    _same_elements("input and output have same element type"),
)


@SOFTMAX.type_verifier
def verify_softmax(op: SoftmaxOp) -> None:
    if not compatible_shapes(op.input.type, op.output.type):
        raise op.error("incompatible output shape")
    if not 0 <= op.dimension.value < len(shape_of(op.input)):
        raise op.error("incorrect dimension specified")


FMR: Final = IntegerEnum("allowed 32-bit signless integer cases: 0, 1, 2", "F_2_3 F_4_3 F_2_5", I32)


class WinogradOp(DestinationOp):
    input = Operand()
    output = Operand()
    fmr = Attr(FMR)
    result = Result()

    @property
    def sizes(self) -> tuple[int, int]:
        """F(m, r) computes m outputs of a filter of size r from a tile of m + r - 1 inputs."""
        _, m, r = FMR.keyword(self.fmr).split("_")
        return int(m), int(r)


def _winograd(step: str, input_name: str, input_rank: int, output_rank: int) -> OpDef[WinogradOp]:
    def tensor(rank: int) -> c.Constraint[TensorType]:
        return c.shaped(TensorType, f"{rank}D tensor", c.ANY, lambda type: type.rank == rank)

    return define(
        f"linalg.winograd_{step}_transform",
        WinogradOp,
        f"attr-dict `fmr` `(` $fmr `)` {_OPERANDS} `->` type($result)",
        _DESTINATION_STYLE,
        _same_elements(f"all of {{{input_name}, output}} have same element type"),
        input=tensor(input_rank),
        output=tensor(output_rank),
        result=tensor(output_rank),
    )


WINOGRAD_FILTER_TRANSFORM = _winograd("filter", "filter", 4, 4)
WINOGRAD_INPUT_TRANSFORM = _winograd("input", "input", 4, 6)
WINOGRAD_OUTPUT_TRANSFORM = _winograd("output", "value", 6, 4)


def _require_output(op: WinogradOp, shape: Sequence[int]) -> None:
    if not compatible_shapes(TensorType.get(shape, I32), op.output.type):
        raise op.error("the output shape is not expected")


@WINOGRAD_FILTER_TRANSFORM.type_verifier
def verify_filter_transform(op: WinogradOp) -> None:
    (m, r), (filters, height, width, channels) = op.sizes, shape_of(op.input)
    for noun, size in [("height", height), ("width", width)]:
        if size not in (r, 1):
            raise op.error(f"expect filter {noun} either equals to r or 1")
    if height == width == 1:
        raise op.error("expect either filter height or width equals to r")
    tile = [m + r - 1 if size == r else 1 for size in (height, width)]
    _require_output(op, [*tile, channels, filters])


@WINOGRAD_INPUT_TRANSFORM.type_verifier
def verify_input_transform(op: WinogradOp) -> None:
    (m, r), (batch, *image, channels) = op.sizes, shape_of(op.input)
    tile, counts = [], []
    for size, given in zip(image, shape_of(op.output)):
        is_transformed = size == DYNAMIC or given != 1
        tile.append(m + r - 1 if is_transformed else 1)
        counts.append((size - r + 1) // m if is_transformed and size != DYNAMIC else size)
    _require_output(op, [*tile, *counts, batch, channels])


@WINOGRAD_OUTPUT_TRANSFORM.type_verifier
def verify_output_transform(op: WinogradOp) -> None:
    (m, r), shape = op.sizes, shape_of(op.input)
    image = []
    for noun, tile, count in zip(["height", "width"], shape[:2], shape[2:4]):
        if DYNAMIC in (tile, count):
            image.append(DYNAMIC)
        elif tile in (1, m + r - 1):
            image.append(count if tile == 1 else m * count)
        else:
            raise op.error(f"expect input {noun} equals to input tile size")
    _require_output(op, [shape[4], *image, shape[5]])
