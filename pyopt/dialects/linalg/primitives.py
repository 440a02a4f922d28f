"""`linalg.map`, `reduce`, `transpose` and `broadcast`, whose results follow from their outputs."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Final

from pyopt.dialects.common.slices import without
from pyopt.dialects.linalg import bodies
from pyopt.dialects.linalg.structured import (
    YIELD,
    StructuredOp,
    argument_namer,
    define_structured,
    scalar_type,
    shape_of,
)
from pyopt.dialects.linalg.syntax import parse_operands, print_operands
from pyopt.ir import constraints as c
from pyopt.ir import dialects
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.elements import DenseArrayAttr
from pyopt.ir.enums import EnumAttr
from pyopt.ir.fields import ONE_BLOCK, Attr, Body, Operand, Operands, Results
from pyopt.ir.traits import Named
from pyopt.ir.types import I64, TensorType

if TYPE_CHECKING:
    from pyopt.syntax.op_state import OpState
    from pyopt.syntax.parser import Parser
    from pyopt.syntax.printer import Printer

_TENSOR_OR_MEMREF: Final = c.any_of(c.MEMREF, c.RANKED_TENSOR)


class PrimitiveOp(StructuredOp):
    """Unlike in other structured ops, a size is static in all its operands or in none."""

    result_tensors = Results(c.TENSOR)
    region = Body(ONE_BLOCK)


def _parse_head(p: Parser, state: OpState, array: str = "") -> None:
    """`ins(...) outs(...) array = [0, 1] {attrs}`"""
    _, outs = parse_operands(p, state)
    state.types = [out.type for out in outs if isinstance(out.type, TensorType)]
    if array:
        p.expect(array)
        p.expect("=")
        state.attrs[array] = p.dense_array()
    state.attrs |= p.attr_dict()


def _print_head(op: PrimitiveOp, p: Printer, array: str = "") -> str:
    text, values = print_operands(op, p), op.attrs.get(array)
    if isinstance(values, DenseArrayAttr):
        text += f" {array} = [{values.format_values()}] "
    return text + p.attr_dict(op.attrs, [array])


def _listed(sizes: Iterable[int]) -> str:
    return ", ".join(map(str, sizes))


# Map and reduce. A body that is one op on its arguments is written `{ arith.addf }`.


def _payload_operands(block: Block, owner: OpDef[Any]) -> list[Value]:
    """A reduction's op takes the accumulator first; a map's does not see the output."""
    inputs, init = block.args[:-1], block.args[-1:]
    return init + inputs if owner is REDUCE else inputs


def _parse_with_body(p: Parser, state: OpState, owner: OpDef[Any], array: str = "") -> None:
    if not p.accept("{"):
        _parse_head(p, state, array)
        state.regions = (p.region(p.delimited("()", lambda: p.argument(allow_attrs=True))),)
        return
    name, attrs = p.keyword(), p.attr_dict()
    p.expect("}")
    _parse_head(p, state, array)
    if not state.operands:
        raise p.error("expected operands for the op in braces", state.at)
    block = Block([scalar_type(operand) for operand in state.operands], state.loc)
    operands = _payload_operands(block, owner)
    definition = p.find_op(name) or dialects.unregistered_op(name)
    block.insert(definition.create(state.loc, operands, block.arg_types[-1:], attrs))
    block.insert(YIELD.create(state.loc, block.terminator.results))
    state.regions = (Region(block),)


def _print_with_body(op: PrimitiveOp, p: Printer, array: str = "") -> str:
    block = op.region.entry
    payload = block.first
    if payload and _is_whole_body(payload, _payload_operands(block, op.definition)):
        attrs = payload.attrs
        fastmath = attrs.get("fastmath")
        elided = ["fastmath"] if isinstance(fastmath, EnumAttr) and not fastmath.value else []
        return f" {{ {payload.name}{p.attr_dict(attrs, elided)} }}{_print_head(op, p, array)}"
    text = _print_head(op, p, array)
    outer = p.newline
    p.newline += "  "
    arguments = ", ".join([p.argument(argument) for argument in block.args])
    text += f"{p.newline}({arguments}) {p.region(op.region, args=False)}"
    p.newline = outer
    return text


def _is_whole_body(payload: Operation, operands: list[Value]) -> bool:
    terminator = payload.block.terminator
    if (
        terminator.attrs
        or payload.next is not terminator
        or payload.regions
        or len(payload.results) != 1
    ):
        return False
    return payload.operands == operands != [] and terminator.operands == payload.results


class MapOp(PrimitiveOp):
    inputs = Operands(_TENSOR_OR_MEMREF)
    init = Operand(_TENSOR_OR_MEMREF)
    region = Body(ONE_BLOCK, "mapper")

    def maps(self) -> list[AffineMap]:
        return [AffineMap.identity(len(shape_of(self.init)))] * len(self.operands)


MAP = define_structured("map", MapOp, Named("mapped"))
MAP.parser(lambda p, state: _parse_with_body(p, state, MAP))
MAP.printer(_print_with_body)
MAP.argument_names(argument_namer("init"))


@MAP.verifier
def verify_map(op: MapOp) -> None:
    arguments = op.region.entry.args
    if len(op.operands) != len(arguments):
        raise op.error(
            "expects number of operands to match the arity of mapper, "
            f"but got: {len(op.operands)} and {len(arguments)}"
        )
    for input, argument in zip(op.inputs, arguments):
        if scalar_type(input) is not argument.type:
            raise op.error(
                f"expected element type of input '{scalar_type(input)}' "
                f"to match bbArg type '{argument.type}'"
            )
    for input in op.inputs:
        if shape_of(input) != shape_of(op.init):
            raise op.error(
                f"expected shape of input ({_listed(shape_of(input))}) "
                f"to match shape of output ({_listed(shape_of(op.init))})"
            )


class ReduceOp(PrimitiveOp):
    inputs_and_inits = Operands(_TENSOR_OR_MEMREF)  # as many of each
    dimensions = Attr(
        c.DenseArrayOf(
            I64,
            "i64 dense array attribute should be in increasing order",
            lambda values: all(a < b for a, b in pairwise(values)),
        )
    )
    region = Body(ONE_BLOCK, "combiner")

    @property
    def num_inits(self) -> int:
        return len(self.operands) // 2

    def maps(self) -> list[AffineMap]:
        rank, count = len(shape_of(self.operands[0])), self.num_inits
        kept = AffineMap.selecting(rank, without(range(rank), self.dimensions.values))
        return [AffineMap.identity(rank)] * count + [kept] * count


REDUCE = define_structured("reduce", ReduceOp, Named("reduced"))
REDUCE.parser(lambda p, state: _parse_with_body(p, state, REDUCE, "dimensions"))
REDUCE.printer(lambda op, p: _print_with_body(op, p, "dimensions"))
REDUCE.argument_names(argument_namer("init"))


@REDUCE.type_verifier
def verify_reduced_shapes(op: ReduceOp) -> None:
    if not op.operands or len(op.operands) % 2:
        raise op.error("expects as many inputs as outputs, and at least one")
    for noun, values in [("input", op.ins), ("output", op.destinations)]:
        for index, value in enumerate(values):
            if shape_of(value) != shape_of(values[0]):
                raise op.error(
                    f"expects all {noun}s to have the same shapes. Shape at {noun}-index {index} "
                    f"is not equal to the shape at {noun}-index 0."
                )
    input, init, reduced = shape_of(op.ins[0]), shape_of(op.destinations[0]), op.dimensions.values
    if not all(0 <= axis < len(input) for axis in reduced):
        raise op.error(f"dimensions for reduction should be in the range [0, {len(input) - 1}].")
    kept = tuple(without(input, reduced))
    if len(kept) != len(init):
        raise op.error(
            f"number of dimensions after reduction {len(kept)} "
            f"doesn't match the init rank {len(init)}"
        )
    if kept != init:
        raise op.error(
            f"init dimensions [{_listed(init)}] doesn't match "
            f"input dimensions after reduction [{_listed(kept)}]"
        )


@REDUCE.verifier
def verify_combiner(op: ReduceOp) -> None:
    arguments = op.region.entry.args
    if len(arguments) != len(op.operands):
        raise op.error("mismatching number of operands and block arguments")
    for operand, argument in zip(op.operands, arguments):
        if scalar_type(operand) is not argument.type:
            noun = "input" if argument.index < op.num_inits else "output"
            raise op.error(
                f"{noun} element type '{scalar_type(operand)}' does not match "
                f"corresponding block argument type '{argument.type}'"
            )


# Transpose and broadcast


class RearrangeOp(PrimitiveOp):
    input = Operand(_TENSOR_OR_MEMREF)
    init = Operand(_TENSOR_OR_MEMREF)


def _define_syntax(definition: OpDef[Any], array: str) -> None:
    """The body only yields the input, and is not written."""
    definition.printer(lambda op, p: _print_head(op, p, array))

    @definition.parser
    def parse(p: Parser, state: OpState) -> None:
        _parse_head(p, state, array)
        if len(state.operands) != 2:
            raise p.error(f"expected 2 operands, but found {len(state.operands)}", state.at)
        state.regions = (bodies.build_body(bodies.FORWARD, state.operands, {}, state.loc),)


class TransposeOp(RearrangeOp):
    permutation = Attr(c.DENSE_I64_ARRAY)

    def maps(self) -> list[AffineMap]:
        order = self.permutation.values
        inverse = [order.index(axis) for axis in range(len(order))]
        return [AffineMap.selecting(len(order), inverse), AffineMap.identity(len(order))]


TRANSPOSE = define_structured("transpose", TransposeOp, Named("transposed"))
_define_syntax(TRANSPOSE, "permutation")


@TRANSPOSE.type_verifier
def verify_transpose(op: TransposeOp) -> None:
    order, input, init = op.permutation.values, shape_of(op.input), shape_of(op.init)
    if sorted(order) != list(range(len(order))):
        raise op.error("permutation is not valid")
    if len(input) != len(init):
        raise op.error(f"input rank {len(input)} does not match init rank {len(init)}")
    if len(order) != len(input):
        raise op.error(
            f"size of permutation {len(order)} does not match the argument rank {len(input)}"
        )
    for axis, source in enumerate(order):
        if init[axis] != input[source]:
            raise op.error(
                f"dim(result, {axis}) = {init[axis]} doesn't match "
                f"dim(input, permutation[{axis}]) = {input[source]}"
            )


class BroadcastOp(RearrangeOp):
    dimensions = Attr(c.DENSE_I64_ARRAY)

    @property
    def kept_dims(self) -> list[int]:
        """Where the dimensions of the input are in the output."""
        return without(range(len(shape_of(self.init))), self.dimensions.values)

    def maps(self) -> list[AffineMap]:
        rank = len(shape_of(self.init))
        return [AffineMap.selecting(rank, self.kept_dims), AffineMap.identity(rank)]


BROADCAST = define_structured("broadcast", BroadcastOp, Named("broadcasted"))
_define_syntax(BROADCAST, "dimensions")


@BROADCAST.type_verifier
def verify_broadcast(op: BroadcastOp) -> None:
    added, input, init = op.dimensions.values, shape_of(op.input), shape_of(op.init)
    if len(input) + len(added) != len(init):
        raise op.error(
            "input rank plus added dimensions does not match init rank. "
            f"input rank: {len(input)}, dimensions size: {len(added)}, init rank: {len(init)}"
        )
    for index, axis in enumerate(added):
        if not 0 <= axis < len(init):
            raise op.error(
                f"dimension {index} is out of range. "
                f"expected range: [0, {len(init) - 1}], got: {axis}"
            )
    for source, (size, axis) in enumerate(zip(input, op.kept_dims)):
        if size != init[axis]:
            raise op.error(
                f"input dim {source} should match init dim {axis}. "
                f"input: {size}, init: {init[axis]}"
            )
