"""Rewrites the casts, loads and stores in which the size of an odd type shows.

    %v = load i24, ptr %p    ->    three loads of i8, shifted into place

Elsewhere such an integer is computed in its container, whose spare bits must not reach memory.
"""

from functools import partial, reduce

from pyopt.ir.core import Value
from pyopt.ir.types import I1, I8, IntegerType, Type
from pyopt.translate.legalize.odd_vectors import is_odd_vector
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.module import Instruction, replace
from pyopt.translate.llvm.types import bit_size, format_type, is_integer, lanes, scalar, width
from pyopt.translate.target import INTEGER_WIDTHS


def has_odd_width(type: Type) -> bool:
    return is_integer(type) and width(type) not in INTEGER_WIDTHS


def rewrite_bitcast(op: Instruction) -> None:
    (source,), type = op.operands, op.result.type
    if any(has_odd_width(t) or is_odd_vector(t) for t in (source.type, type)):
        b = Builder.at(op)
        replace(op, _assemble(b, _take_apart(b, source), type))


def rewrite_access(op: Instruction) -> None:
    type = op.accessed_type
    if type is I1 or not has_odd_width(type):
        return
    if op.orderings:
        raise op.error(f"of '{format_type(type)}' cannot be atomic")
    b = Builder.at(op)
    places = b.places(op.operands[-1], I8, (bit_size(type) + 7) // 8)
    if op.name == "load":
        accesses = [b.add("load", [place], I8) for place in places]
        replace(op, _assemble(b, [load.result for load in accesses], type))
    else:
        pieces = _regroup(b, _take_apart(b, op.operands[0]), I8, len(places))
        accesses = [b.add("store", pair) for pair in zip(pieces, places)]
        op.erase()
    for access in accesses:
        access.flags, access.align = op.flags, 1


def _take_apart(b: Builder, value: Value) -> list[Value]:
    """The bits of each lane."""
    pieces = b.elements(value) if lanes(value.type) else [value]
    return [b.bitcast(piece, IntegerType.get(width(piece.type))) for piece in pieces]


def _assemble(b: Builder, pieces: list[Value], type: Type) -> Value:
    regrouped = _regroup(b, pieces, IntegerType.get(width(type)), lanes(type) or 1)
    elements = [b.bitcast(piece, scalar(type)) for piece in regrouped]
    return b.vector(elements) if lanes(type) else elements[0]


def _regroup(b: Builder, pieces: list[Value], type: IntegerType, count: int) -> list[Value]:
    """The same bits, cut into `count` integers of another width. SPIR is little-endian."""
    old = width(pieces[0].type)

    def moved(piece: Value, left: int) -> Value:
        if left < 0:
            return b.resize(b.binary("lshr", piece, -left), type)
        piece = b.resize(piece, type)
        return b.binary("shl", piece, left) if left else piece

    def bits_from(start: int) -> Value:
        first, last = start // old, (start + type.width - 1) // old
        parts = [moved(p, n * old - start) for n, p in enumerate(pieces[first : last + 1], first)]
        return reduce(partial(b.binary, "or"), parts)

    return [bits_from(n * type.width) for n in range(count)]
