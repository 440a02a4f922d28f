"""`vector.transfer_read` and `vector.transfer_write`: a vector from or to a slice of a memref or
tensor, which may be transposed, broadcast, masked, and partly out of bounds."""

from __future__ import annotations

from functools import cache
from typing import Final

from pyopt.dialects.common.shapes import shaped_type
from pyopt.dialects.vector.common import (
    ND_MASK_VECTOR,
    UNIT_DIM,
    Dim,
    MaskableOp,
    dims_of,
    is_vector_element,
    minor_bits,
    rank_of,
    vector_of,
    vector_type,
    verify_index_count,
    verify_updated_tensor,
)
from pyopt.ir import constraints as c
from pyopt.ir.affine_expr import constant_value
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Value
from pyopt.ir.definition import define
from pyopt.ir.elements import DenseArrayAttr
from pyopt.ir.fields import (
    OPERAND_SEGMENTS,
    READ,
    WRITE,
    Attr,
    Operand,
    Operands,
    OptionalOperand,
    OptionalResult,
    Result,
)
from pyopt.ir.interfaces import DestinationStyle
from pyopt.ir.numbers import bool_attr
from pyopt.ir.traits import NO_POISON
from pyopt.ir.types import (
    I1,
    I32,
    INDEX,
    MemRefType,
    ShapedType,
    TensorType,
    Type,
    VectorType,
)
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer
from pyopt.syntax.value_parser import Ref

_TRUE: Final = bool_attr(True)
_NO_VECTOR_MASKS: Final = "does not support masks with vector element type"


class TransferOp(MaskableOp):
    """Result `i` of `permutation_map` is the dimension of `base` along which the vector's
    dimension `i` runs, or 0 if that is broadcast. `vector` is what is read or written."""

    vector: Operand | Result
    base: Operand
    indices: Operands
    mask: OptionalOperand
    permutation_map = Attr(c.AFFINE_MAP)
    in_bounds = Attr(c.BOOL_ARRAY)

    @property
    def vector_type(self) -> VectorType:
        return vector_type(self.vector)

    @property
    def base_type(self) -> ShapedType:
        return shaped_type(self.base)

    @property
    def in_bounds_flags(self) -> list[bool]:
        return [flag is _TRUE for flag in self.in_bounds.items]

    @property
    def may_be_out_of_bounds(self) -> bool:
        return not all(self.in_bounds_flags)

    may_overhang = may_be_out_of_bounds  # its name in the first release

    @property
    def is_masked(self) -> bool:
        """By its own operand, or by a `vector.mask` around it."""
        return self.mask is not None or self.masking_op is not None

    def extents(self) -> tuple[Dim, ...]:
        """How many elements it spans along each dimension of `base`."""
        return _extents(self.vector_type, self.permutation_map)

    def fits_statically(self, dimension: int) -> bool:
        """Whether types and constants show that it stays inside that dimension of `base`."""
        extent, is_scalable = self.extents()[dimension]
        start = constant_int(self.indices[dimension])
        if start is None or is_scalable:
            return False
        return 0 <= start <= self.base_type.shape[dimension] - extent

    def expected_mask_type(self) -> VectorType:
        return transfer_mask_type(self.vector_type, self.permutation_map)


class TransferReadOp(TransferOp):
    base = Operand(c.SHAPED, READ)
    indices = Operands(c.INDEX)
    padding = Operand()
    mask = OptionalOperand(ND_MASK_VECTOR)
    vector: Result = Result(c.VECTOR)

    takes_passthru = True


class TransferWriteOp(TransferOp, DestinationStyle):
    vector: Operand = Operand(c.VECTOR)
    base = Operand(c.SHAPED, WRITE)
    indices = Operands(c.INDEX)
    mask = OptionalOperand(ND_MASK_VECTOR)
    updated = OptionalResult(c.RANKED_TENSOR)

    @property
    def value_to_store(self) -> Value:
        return self.vector

    @property
    def destinations(self) -> list[Value]:
        return [self.base]


TRANSFER_READ = define("vector.transfer_read", TransferReadOp, "", NO_POISON)
TRANSFER_WRITE = define("vector.transfer_write", TransferWriteOp, "", NO_POISON)


@cache
def _extents(vector: VectorType, permutation_map: AffineMap) -> tuple[Dim, ...]:
    dims = dict(zip(permutation_map.dim_positions(), dims_of(vector)))
    return tuple(dims.get(dimension, UNIT_DIM) for dimension in range(permutation_map.num_dims))


def transfer_mask_type(vector: VectorType, permutation_map: AffineMap) -> VectorType:
    """A mask's dimensions are in the order of the base's, and broadcast ones have none."""
    dims = dict(zip(permutation_map.dim_positions(), dims_of(vector)))
    order = sorted(position for position in dims if position is not None)
    return vector_of([dims[position] for position in order] or [UNIT_DIM], I1)


@TRANSFER_READ.speculatable
@TRANSFER_WRITE.speculatable
def cannot_fault(op: TransferOp) -> bool:
    """Along each dimension of a tensor, the access is either checked or known to fit.

    Only the far edge is checked, and a mask may be poison.
    """
    starts = [constant_int(index) for index in op.indices]
    if not isinstance(op.base.type, TensorType) or op.mask is not None:
        return False
    if any(start is None or start < 0 for start in starts):
        return False
    flags = zip(op.permutation_map.dim_positions(), op.in_bounds_flags)
    checked = {dimension for dimension, is_in_bounds in flags if not is_in_bounds}
    return all(d in checked or op.fits_statically(d) for d in range(op.base_type.rank))


# Syntax


@TRANSFER_READ.parser
def parse_read(p: Parser, state: OpState) -> None:
    base, indices = p.operand(), p.operands("[]")
    p.expect(",")
    padding = p.operand()
    mask, at, (base_type, vector) = _parse_ending(p, state)
    base_type = _require_base(p, base_type, at)
    vector = _require_vector(p, vector, at)
    _add_defaults(p, state, base_type, vector, at)
    state.operands = [
        p.resolve(base, base_type),
        *[p.resolve(index, INDEX) for index in indices],
        p.resolve(padding, base_type.element),
    ]
    if mask is not None:
        state.operands.append(_resolve_mask(p, state, mask, base_type, vector, at))
    state.attrs[OPERAND_SEGMENTS] = _segments(1, len(indices), 1, int(mask is not None))
    state.types = [vector]


@TRANSFER_WRITE.parser
def parse_write(p: Parser, state: OpState) -> None:
    value = p.operand()
    p.expect(",")
    base, indices = p.operand(), p.operands("[]")
    mask, at, (vector, base_type) = _parse_ending(p, state)
    vector = _require_vector(p, vector, at)
    base_type = _require_base(p, base_type, at)
    _add_defaults(p, state, base_type, vector, at)
    state.operands = [
        p.resolve(value, vector),
        p.resolve(base, base_type),
        *[p.resolve(index, INDEX) for index in indices],
    ]
    if mask is not None:
        state.operands.append(_resolve_mask(p, state, mask, base_type, vector, at))
    state.attrs[OPERAND_SEGMENTS] = _segments(1, 1, len(indices), int(mask is not None))
    if isinstance(base_type, TensorType):
        state.types = [base_type]


def _parse_ending(p: Parser, state: OpState) -> tuple[Ref | None, int, list[Type]]:
    """`, %mask {attrs} : type, type`, as the mask, the position of the colon, and the types."""
    mask = p.operand() if p.accept(",") else None
    state.attrs = p.attr_dict()
    at = p.pos
    p.expect(":")
    types = p.types()
    if len(types) != 2:
        raise p.error("requires two types", at)
    return mask, at, types


def _is_base(type: Type) -> bool:
    return isinstance(type, (MemRefType, TensorType)) and type.has_rank


def _require_base(p: Parser, type: Type, at: int) -> ShapedType:
    if not (isinstance(type, ShapedType) and _is_base(type)):
        raise p.error("requires memref or ranked tensor type", at)
    return type


def _require_vector(p: Parser, type: Type, at: int) -> VectorType:
    if not isinstance(type, VectorType):
        raise p.error("requires vector type", at)
    return type


def _add_defaults(p: Parser, state: OpState, base: ShapedType, vector: VectorType, at: int) -> None:
    map = state.attrs.get("permutation_map") or default_permutation_map(base, vector)
    if map is None:
        raise p.error(
            "expected a custom permutation_map when rank(source) != rank(destination)", at
        )
    if not isinstance(map, AffineMap):
        raise p.error("expected 'permutation_map' to be an affine map", at)
    state.attrs["permutation_map"] = map
    if "in_bounds" not in state.attrs:
        state.attrs["in_bounds"] = _all_checked(len(map.results))


def _resolve_mask(
    p: Parser, state: OpState, mask: Ref, base: ShapedType, vector: VectorType, at: int
) -> Value:
    map = state.attrs["permutation_map"]
    assert isinstance(map, AffineMap)
    if isinstance(base.element, VectorType):
        raise p.error(_NO_VECTOR_MASKS, mask)
    if vector.rank != len(map.results):
        raise p.error(
            "expected the same rank for the vector and the results of the permutation map", at
        )
    return p.resolve(mask, transfer_mask_type(vector, map))


@cache
def default_permutation_map(base: ShapedType, vector: VectorType) -> AffineMap | None:
    """The vector runs along the last dimensions of the base; None if it has too few."""
    rank = max(vector.rank - rank_of(base.element), 0)
    return AffineMap.minor_identity(base.rank, rank) if rank <= base.rank else None


@cache
def _all_checked(rank: int) -> ArrayAttr:
    return ArrayAttr.get([bool_attr(False)] * rank)


@cache
def _segments(*sizes: int) -> DenseArrayAttr:
    return DenseArrayAttr.get(sizes, I32)


@TRANSFER_READ.printer
def print_read(op: TransferReadOp, p: Printer) -> str:
    base, indices = op.base, op.indices
    padding_and_mask = p.names(op.operands[1 + len(indices) :])
    return (
        f" {p.name(base)}[{p.names(indices)}], {padding_and_mask}{_print_attrs(op, p)}"
        f" : {p.show(base.type)}, {p.show(op.vector.type)}"
    )


@TRANSFER_WRITE.printer
def print_write(op: TransferWriteOp, p: Printer) -> str:
    vector, base, mask = op.vector, op.base, op.mask
    return (
        f" {p.name(vector)}, {p.name(base)}[{p.names(op.indices)}]"
        f"{f', {p.name(mask)}' if mask else ''}{_print_attrs(op, p)}"
        f" : {p.show(vector.type)}, {p.show(base.type)}"
    )


def _print_attrs(op: TransferOp, p: Printer) -> str:
    return p.attr_dict(op.attrs, _implied_attrs(op.permutation_map, op.in_bounds))


@cache
def _implied_attrs(permutation_map: AffineMap, in_bounds: ArrayAttr) -> frozenset[str]:
    implied = {OPERAND_SEGMENTS}
    if permutation_map.is_minor_identity:
        implied.add("permutation_map")
    if _TRUE not in in_bounds.items:
        implied.add("in_bounds")
    return frozenset(implied)


# Verification


@TRANSFER_READ.type_verifier
def verify_read(op: TransferReadOp) -> None:
    verify_index_count(op, op.base, op.indices)
    _verify_transfer(op)
    element, padding = op.base_type.element, op.padding.type
    if isinstance(element, VectorType):
        if padding is not element:
            raise op.error("requires source element type and padding type to match.")
    elif not is_vector_element(padding):
        raise op.error("requires valid padding vector elemental type")
    elif padding is not element:
        raise op.error("requires formal padding and source of the same elemental type")
    _verify_permutation(op)


@TRANSFER_WRITE.type_verifier
def verify_write(op: TransferWriteOp) -> None:
    verify_index_count(op, op.base, op.indices)
    if any(constant_value(result) == 0 for result in op.permutation_map.results):
        raise op.error("should not have broadcast dimensions")
    _verify_transfer(op)
    _verify_permutation(op)
    verify_updated_tensor(op, op.base)


def _verify_transfer(op: TransferOp) -> None:
    map = op.permutation_map
    if "masked" in op.attrs:
        raise op.error("masked attribute has been removed. Use in_bounds instead.")
    if not _is_base(op.base_type):
        raise op.error("requires source to be a memref or ranked tensor type")
    _verify_elements(op)
    if map.num_symbols:
        raise op.error("requires permutation_map without symbols")
    if map.num_dims != op.base_type.rank:
        raise op.error(
            "requires a permutation_map with input dims of the same rank as the source type"
        )
    if op.mask and op.mask.type is not op.expected_mask_type():
        raise op.error(
            f"inferred mask type ('{op.expected_mask_type()}') and "
            f"mask operand type ('{op.mask.type}') don't match"
        )
    if len(map.results) != len(op.in_bounds.items):
        raise op.error(
            f"expects the in_bounds attr of same rank as permutation_map results: {map} "
            f"vs inBounds of size: {len(op.in_bounds.items)}"
        )


def _verify_elements(op: TransferOp) -> None:
    vector, element = op.vector_type, op.base_type.element
    holds_vectors = isinstance(element, VectorType)
    row, unit = minor_bits(vector), minor_bits(element)
    if row and unit and row % unit:
        source = "minor 1-D vector of the source" if holds_vectors else "source element type"
        raise op.error(
            "requires the bitwidth of the minor 1-D vector to be an integral multiple of "
            f"the bitwidth of the {source}"
        )
    if rank_of(element) > vector.rank:
        raise op.error("requires source vector element and vector result ranks to match.")
    if len(op.permutation_map.results) != vector.rank - rank_of(element):
        raise op.error(
            "requires a permutation_map with result dims of the same rank as the vector type"
        )
    if holds_vectors and op.mask:
        raise op.error(_NO_VECTOR_MASKS)


def _verify_permutation(op: TransferOp) -> None:
    seen: set[int] = set()
    map = op.permutation_map
    for result, position in zip(map.results, map.dim_positions()):
        if position is None:
            if constant_value(result) != 0:
                raise op.error(
                    "requires a projected permutation_map (at most one dim or the zero constant "
                    "can appear in each result)"
                )
        elif position in seen:
            raise op.error(
                "requires a permutation_map that is a permutation "
                "(found one dim used more than once)"
            )
        else:
            seen.add(position)
