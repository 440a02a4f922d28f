"""What the vector ops share: constraints, the combining kinds, and arithmetic on vector types."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final

from pyopt.dialects.common.shapes import shaped_type
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.core import Operation, Value
from pyopt.ir.enums import Enum, EnumAttr
from pyopt.ir.fields import Operand
from pyopt.ir.types import (
    I1,
    FloatType,
    IntegralType,
    OpaqueType,
    TensorType,
    Type,
    VectorType,
    element_type,
)

# The position that selects poison, in `extract`, `insert` and `shuffle`.
POISON_INDEX: Final = -1

# The size of a dimension, and whether it is scalable.
Dim = tuple[int, bool]
UNIT_DIM: Final[Dim] = (1, False)

ND_VECTOR: Final = c.shaped(VectorType, "vector", c.ANY, lambda t: t.rank > 0)
FIXED_VECTOR: Final = c.shaped(
    VectorType, "fixed-length vector", c.ANY, lambda t: not t.is_scalable
)
MASK_VECTOR: Final = c.shaped(VectorType, "vector", c.I1)
ND_MASK_VECTOR: Final = c.shaped(VectorType, "vector", c.I1, lambda t: t.rank > 0)

COMBINING_KIND: Final = Enum(
    "vector.kind",
    "Kind of combining function for contractions and reductions",
    "add mul minui minsi minnumf maxui maxsi maxnumf and or xor maximumf minimumf",
    cpp_name="::mlir::vector::CombiningKind",
    def_name="Vector_CombiningKindAttr",
)
ADD: Final = COMBINING_KIND.get("add")


def can_combine(kind: EnumAttr, element: Type) -> bool:
    if kind.keyword in ("add", "mul"):
        return isinstance(element, (IntegralType, FloatType))
    return isinstance(element, FloatType if kind.keyword.endswith("f") else IntegralType)


class MaskingOp(Operation):
    """Confines the one op inside it to the lanes that are set in `mask`."""

    mask = Operand(ND_MASK_VECTOR)


class MaskableOp(Operation):
    """An op that `vector.mask` may wrap."""

    takes_passthru = False

    @property
    def masking_op(self) -> MaskingOp | None:
        parent = self.parent_op
        return parent if isinstance(parent, MaskingOp) else None

    def expected_mask_type(self) -> VectorType:
        raise NotImplementedError


def same_element(first: str, second: str, summary: str) -> traits.Trait:
    """The two fields have one element type."""

    def agree(op: Operation) -> bool:
        one: Value = getattr(op, first)
        other: Value = getattr(op, second)
        return element_type(one.type) is element_type(other.type)

    return traits.holds(agree, f"{summary} have same element type")


def vector_type(value: Value) -> VectorType:
    """The type of a value that is known to be a vector."""
    assert isinstance(value.type, VectorType)
    return value.type


def rank_of(type: Type) -> int:
    """A scalar has the rank 0, like a 0-D vector."""
    return type.rank if isinstance(type, VectorType) else 0


def dims_of(type: Type) -> list[Dim]:
    """A scalar has no dimensions, like a 0-D vector."""
    return list(zip(type.shape, type.scalable)) if isinstance(type, VectorType) else []


def vector_of(dims: Sequence[Dim], element: Type) -> VectorType:
    return VectorType.get([size for size, _ in dims], element, [scaled for _, scaled in dims])


def vector_or_scalar(dims: Sequence[Dim], element: Type) -> Type:
    return vector_of(dims, element) if dims else element


def mask_type_of(value: Value) -> VectorType:
    return vector_type(value).with_element(I1)


def inverse_permutation(permutation: Iterable[int]) -> list[int]:
    return [place for _, place in sorted((item, place) for place, item in enumerate(permutation))]


def format_dim(dim: Dim) -> str:
    size, is_scalable = dim
    return f"[{size}]" if is_scalable else str(size)


def is_vector_element(type: Type) -> bool:
    return isinstance(type, (IntegralType, FloatType, OpaqueType))


def minor_bits(type: Type) -> int | None:
    """The bits in a scalar or in a vector's last dimension; None if they are not numbers."""
    element = element_type(type)
    if not isinstance(element, (IntegralType, FloatType)):
        return None
    size, _ = [UNIT_DIM, *dims_of(type)][-1]
    return size * element.width


def verify_index_count(op: Operation, base: Value, indices: Sequence[Value]) -> None:
    type = shaped_type(base)
    if type.has_rank and len(indices) != type.rank:
        raise op.error(f"requires {type.rank} indices")


def verify_updated_tensor(op: Operation, base: Value) -> None:
    """A write to a tensor returns the new tensor, and a write to a memref nothing."""
    expected = int(isinstance(base.type, TensorType))
    if len(op.results) != expected:
        raise op.error(
            f"expected the number of tensor results ({len(op.results)}) to be equal to "
            f"the number of output tensors ({expected})"
        )
    if expected and op.result.type is not base.type:
        raise op.error(
            f"expected type of operand #{op.operands.index(base)} ('{base.type}') to match "
            f"type of corresponding result ('{op.result.type}')"
        )
