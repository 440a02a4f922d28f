"""Reads old text, verifies it by the rules of its time, and upgrades it to today's IR."""

from __future__ import annotations

from collections.abc import Set
from itertools import count

from pyopt.dialects import gpu, linalg, tensor
from pyopt.dialects.legacy import loops, shaped, standard
from pyopt.dialects.legacy.names import UPGRADES, find_old_op
from pyopt.dialects.legacy.opaque import KeepingParser
from pyopt.ir import constraints as c
from pyopt.ir.affine_expr import constant, dim, symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, Attribute, StringAttr
from pyopt.ir.core import Block, Operation
from pyopt.ir.elements import DenseArrayAttr, DenseElementsAttr
from pyopt.ir.field_checks import check_signature
from pyopt.ir.fields import OPERAND_SEGMENTS
from pyopt.ir.layouts import strides_and_offset
from pyopt.ir.numbers import bool_attr, raw_scalar
from pyopt.ir.types import DYNAMIC, I32, MemRefType, StridedLayout, Type, VectorType
from pyopt.ir.verifier import verify
from pyopt.rewrite.builder import Builder
from pyopt.syntax.document import Document, parse_document
from pyopt.syntax.lexer import Source

__all__ = ["read_old_document", "shaped", "standard"]  # importing those two defines their ops


class _OldParser(KeepingParser):
    def type(self) -> Type:
        """An alias was defined by `!name = type ...`."""
        if self.peek() == "type" and self.peek(-1) == "=":
            self.pos += 1
        type = super().type()
        return _with_strides(type) if isinstance(type, MemRefType) else type

    def attribute(self, type: Type | None = None) -> Attribute:
        """A memref's layout could be `offset: ?, strides: [4, 1]`."""
        if not self.accept("offset"):
            return super().attribute(type)
        self.expect(":")
        offset = self._stride()
        for token in (",", "strides", ":"):
            self.expect(token)
        return StridedLayout.get(self.delimited("[]", self._stride), offset)


def _with_strides(type: MemRefType) -> MemRefType:
    """Strides were kept as the map `offset + d0 * stride0 + ...`, with a symbol for each `?`."""
    layout = strides_and_offset(type) if isinstance(type.layout, AffineMap) else None
    if layout is None:
        return type
    strides, offset = layout
    symbols = count()
    terms = [symbol(next(symbols)) if n == DYNAMIC else constant(n) for n in (offset, *strides)]
    address = sum([dim(axis) * stride for axis, stride in enumerate(terms[1:])], terms[0])
    if type.layout is not AffineMap.get(type.rank, next(symbols), [address]):
        return type
    return MemRefType.get(type.shape, type.element, StridedLayout.get(strides, offset), type.space)


def read_old_document(
    source: Source,
    allow_unregistered: bool,
    implicit_module: bool,
    kept: Set[str],
) -> Document:
    """The result is yet to be verified by today's rules."""
    document = parse_document(
        _OldParser(source, allow_unregistered, find_old_op, kept), implicit_module
    )
    # The top op may be one that is replaced, so it needs a block to stand in.
    holder = Block()
    holder.insert(document.op)
    for op in document.op.walk():
        _upgrade_attributes(op)
        if op.definition is linalg.YIELD and isinstance(op.parent_op, tensor.PadOp):
            Builder().before(op).insert(tensor.YIELD.create(op.loc, op.operands))
            op.erase()
        elif op.definition in UPGRADES:
            _upgrade_form(op)
    document.op = holder.terminator
    document.op.detach()
    verify(document.op)
    loops.upgrade_loops(document.op)
    return document


def _upgrade_form(old: Operation) -> None:
    check_signature(old)
    new = UPGRADES[old.definition](old, Builder().before(old))
    if new is not None:
        new.attrs = old.discardable_attrs() | new.attrs
        for result, successor in zip(old.results, new.results):
            successor.name = result.name
            result.replace_uses(successor)
    old.erase()


def _upgrade_attributes(op: Operation) -> None:
    """What is malformed stays as it is, for the verifier to refuse."""
    schema = op.definition.schema
    sizes = op.attrs.get("operand_segment_sizes")
    segments_type = VectorType.get([len(schema.operands)], I32)
    if isinstance(sizes, DenseElementsAttr) and sizes.type is segments_type:
        op.set_attr("operand_segment_sizes", None)
        op.set_attr(OPERAND_SEGMENTS, DenseArrayAttr.get(map(raw_scalar, sizes.elements()), I32))

    masked = op.attrs.get("masked")
    if "in_bounds" in schema.attrs and isinstance(masked, ArrayAttr):
        op.set_attr("masked", None)
        op.set_attr("in_bounds", ArrayAttr.get([bool_attr(not n) for n in c.integers_in(masked)]))

    axis = op.attrs.get("dimension")
    axes = gpu.DIMENSION.keywords.numbers
    if isinstance(op, gpu.IndexOp) and isinstance(axis, StringAttr) and axis.value in axes:
        op.set_attr("dimension", gpu.DIMENSION.get(axis.value))
