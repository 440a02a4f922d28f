"""Ops that make masks, and `vector.mask`, which applies one to the op inside it."""

from __future__ import annotations

from pyopt.dialects.vector.common import MASK_VECTOR, MaskableOp, MaskingOp, dims_of, vector_type
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.core import Block, Operation
from pyopt.ir.definition import define
from pyopt.ir.diagnostics import error
from pyopt.ir.field_checks import check_signature
from pyopt.ir.fields import ONE_BLOCK, Attr, Body, Operands, OptionalOperand, Result, Results
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer


class ConstantMaskOp(Operation):
    """The size for a scalable dimension is scaled with it."""

    mask_dim_sizes = Attr(c.DENSE_I64_ARRAY)
    result = Result(MASK_VECTOR)


class CreateMaskOp(Operation):
    sizes = Operands(c.INDEX)
    result = Result(MASK_VECTOR)


class MaskOp(MaskingOp):
    passthru = OptionalOperand()
    masked_results = Results()
    mask_region = Body(ONE_BLOCK, "maskRegion")

    @property
    def masked_op(self) -> Operation | None:
        first = self.mask_region.entry.first
        return None if first is self.mask_region.entry.last else first


class YieldOp(Operation):
    values = Operands()


CONSTANT_MASK = define(
    "vector.constant_mask",
    ConstantMaskOp,
    "$mask_dim_sizes attr-dict `:` type(results)",
    traits.TOTAL,
)
CREATE_MASK = define(
    "vector.create_mask", CreateMaskOp, "$sizes attr-dict `:` type(results)", traits.TOTAL
)
MASK = define(
    "vector.mask",
    MaskOp,
    "",
    traits.ImplicitTerminator("vector.yield"),
    traits.RECURSIVE_EFFECTS,
    traits.NO_REGION_ARGUMENTS,
    traits.SAME_THREAD,
)
YIELD = define(
    "vector.yield",
    YieldOp,
    "attr-dict ($values^ `:` type($values))?",
    traits.PURE,
    traits.RETURN_LIKE,
)


@CONSTANT_MASK.type_verifier
def verify_constant_mask(op: ConstantMaskOp) -> None:
    sizes, dims = op.mask_dim_sizes.values, dims_of(op.result.type)
    if not dims:
        if len(sizes) != 1:
            raise error(op.loc, "array attr must have length 1 for 0-D vectors")
        if sizes[0] not in (0, 1):
            raise error(op.loc, "mask dim size must be either 0 or 1 for 0-D vectors")
        return
    if len(sizes) != len(dims):
        raise op.error("must specify array attr of size equal vector result rank")
    for size, (whole, is_scalable) in zip(sizes, dims):
        if not 0 <= size <= whole:
            raise op.error("array attr of size out of bounds of vector result dimension size")
        if is_scalable and size not in (0, whole):
            raise op.error("only supports 'none set' or 'all set' scalable dimensions")
    if any(sizes) and not all(sizes):
        raise op.error(
            "expected all mask dim sizes to be zeros, as a result of conjunction with zero mask dim"
        )


@CREATE_MASK.type_verifier
def verify_create_mask(op: CreateMaskOp) -> None:
    rank = vector_type(op.result).rank
    if rank == 0 and len(op.sizes) != 1:
        raise op.error("must specify exactly one operand for 0-D create_mask")
    if rank > 0 and len(op.sizes) != rank:
        raise op.error("must specify an operand for each result vector dimension")


@MASK.parser
def parse_mask(p: Parser, state: OpState) -> None:
    mask = p.operand()
    passthru = p.operand() if p.accept(",") else None
    region = p.region()
    block = region.entry if region.blocks else region.insert(Block())
    only = block.first
    if only is not None and only is block.last and not only.definition.is_terminator:
        block.insert(YIELD.build(state.loc, only.results))
    state.regions = (region,)
    state.attrs = p.attr_dict()
    mask_type = p.colon_type()
    state.types = p.optional_arrow_types()
    state.operands = [p.resolve(mask, mask_type)]
    if passthru is not None:
        if not state.types:
            raise p.error("expects a result if passthru operand is provided", state.at)
        state.operands.append(p.resolve(passthru, state.types[0]))


@MASK.printer
def print_mask(op: MaskOp, p: Printer) -> str | None:
    if op.masked_op and op.mask_region.entry.terminator.attrs:
        return None
    inner = p.unnamed_operation(op.masked_op or op.mask_region.entry.terminator)
    text = f" {p.names(op.operands)} {{ {inner} }}{p.attr_dict(op.attrs)} : {p.show(op.mask.type)}"
    return text + p.optional_arrow_types(op.result_types)


@MASK.verifier
def verify_mask(op: MaskOp) -> None:
    *masked, terminator = op.mask_region.entry.ops
    if len(masked) > 1:
        raise op.error("expects only one operation to mask")
    if terminator.definition is not YIELD:
        raise op.error("expects a terminator within the mask region")
    if len(terminator.operands) != len(op.results):
        raise op.error("expects number of results to match mask region yielded values")
    if masked:
        _verify_masked_op(op, masked[0], terminator)


def _verify_masked_op(op: MaskOp, masked: Operation, terminator: Operation) -> None:
    if not isinstance(masked, MaskableOp):
        raise op.error("expects a MaskableOpInterface within the mask region")
    if len(masked.results) != len(op.results):
        raise op.error("expects number of results to match maskable operation number of results")
    if masked.results != terminator.operands:
        raise op.error(
            "expects all the results from the MaskableOpInterface to match "
            "all the values returned by the terminator"
        )
    if masked.result_types != op.result_types:
        raise op.error("expects result type to match maskable operation result type")

    check_signature(masked)  # only a valid op knows its mask
    expected = masked.expected_mask_type()
    if op.mask.type is not expected:
        raise op.error(f"expects a '{expected}' mask for the maskable operation")
    if op.passthru is not None:
        if not masked.takes_passthru:
            raise op.error("doesn't expect a passthru argument for this maskable operation")
        if op.passthru.type is not masked.result.type:
            raise op.error("expects passthru type to match result type")
