"""An op's properties, which bytecode stores without their names.

The attributes come in the order of their names, and then whatever MLIR does not keep as an
attribute, such as the sizes of segments.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, Final

from pyopt.bytecode.codecs import ATTRIBUTE, BOOL, OPTIONAL, VARINT, Codec, converted
from pyopt.bytecode.encoding import NATIVE_SEGMENT_SIZES, Input, Output
from pyopt.ir.attributes import UNIT
from pyopt.ir.definition import OpDef
from pyopt.ir.elements import DenseArrayAttr
from pyopt.ir.fields import OPERAND_SEGMENTS, RESULT_SEGMENTS
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.twos_complement import to_signed
from pyopt.ir.types import I32

_FLAG: Final = converted(BOOL, lambda is_set: UNIT if is_set else None, lambda attr: attr is UNIT)
_BITS: Final = converted(VARINT, lambda bits: IntegerAttr.get(bits, I32), lambda attr: attr.value)

# Where MLIR's storage does not follow from the op's fields. A test holds this to MLIR's headers.
NATIVE: Final = {
    ("affine.linearize_index", "disjoint"): _FLAG,
    ("llvm.getelementptr", "noWrapFlags"): _BITS,
    **{(f"llvm.{op}", "overflowFlags"): _BITS for op in ("add", "sub", "mul", "shl", "trunc")},
}
_EXCEPTIONS: Final[dict[tuple[str, str], Codec | None]] = {
    ("linalg.contract", "indexing_maps"): ATTRIBUTE,
    **{(f"llvm.mlir.{op}", "linkage"): ATTRIBUTE for op in ("alias", "global", "ifunc")},
    **{
        (f"llvm.{op}", "op_bundle_sizes"): ATTRIBUTE
        for op in ("call", "call_intrinsic", "intr.assume", "invoke")
    },
    **{
        (f"spirv.INTEL.SubgroupBlock{op}", key): None
        for op in ("Read", "Write")
        for key in ("alignment", "memory_access")
    },
}


@cache
def layout(definition: OpDef[Any], version: int) -> list[tuple[str, Codec]]:
    """The op's properties in the order of their bytes."""
    schema, name = definition.schema, definition.name
    counts = {OPERAND_SEGMENTS: len(schema.operands), RESULT_SEGMENTS: len(schema.results)}
    attributes: list[tuple[str, Codec]] = []
    others: list[tuple[str, Codec]] = []
    for key in sorted(schema.inherent):
        usual = ATTRIBUTE if key in counts or schema.attrs[key].is_required else OPTIONAL
        if key in counts and version >= NATIVE_SEGMENT_SIZES:
            others.append((key, _segment_sizes(counts[key])))
        elif (name, key) in NATIVE:
            others.append((key, NATIVE[name, key]))
        elif codec := _EXCEPTIONS.get((name, key), usual):
            attributes.append((key, codec))
    return attributes + others


def _segment_sizes(count: int) -> Codec:
    """All the sizes, or else those that are not zero, each with its position in its low bits."""

    def read(r: Input, _: object) -> DenseArrayAttr:
        given, is_sparse = r.flagged()
        width = r.varint() if is_sparse and given else 0
        if given > count or width > 8:
            raise r.error("size mismatch for operand/result_segment_size")
        sizes = [0] * count
        for index in range(given):
            size, position = divmod(r.varint(), 1 << width) if is_sparse else (r.varint(), index)
            if position >= count:
                raise r.error(f"invalid segment index: {position}")
            sizes[position] = to_signed(size, 32)
        return DenseArrayAttr.get(sizes, I32)

    def write(w: Output, _: object, attr: DenseArrayAttr) -> None:
        sizes: Sequence[int] = attr.values
        w.flagged(len(sizes), False)
        for size in sizes:
            w.varint(size)

    return Codec(read, write)
