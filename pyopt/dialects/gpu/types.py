"""The types of the GPU dialect: tokens, handles of sparse libraries, and matrix fragments."""

from __future__ import annotations

from pyopt.dialects.common.named_types import named_type
from pyopt.ir import constraints as c
from pyopt.ir.attributes import Show, intern, quote
from pyopt.ir.types import DYNAMIC, F16, F32, F64, I32, IntegerType, Type
from pyopt.syntax.parser import Parser
from pyopt.syntax.type_parser import DIALECT_PARSERS

TOKEN, IS_TOKEN = named_type("gpu.async.token", "async token type")
DENSE_TENSOR, IS_DENSE_TENSOR = named_type("gpu.sparse.dntensor_handle", "dense tensor handle type")
SPARSE_MATRIX, IS_SPARSE_MATRIX = named_type("gpu.sparse.spmat_handle", "sparse matrix handle type")
SPGEMM, IS_SPGEMM = named_type("gpu.sparse.spgemmop_handle", "SpGEMM operation handle type")

SI8 = IntegerType.get(8, "s")
UI8 = IntegerType.get(8, "u")


class MmaMatrixType(Type):
    """A matrix that the lanes of a subgroup hold together. `role` is "AOp", "BOp" or "COp"."""

    __slots__ = ("shape", "element", "role")

    def __init__(self, shape: tuple[int, ...], element: Type, role: str) -> None:
        self.shape = shape
        self.element = element
        self.role = role

    def to_text(self, show: Show) -> str:
        rows, columns = self.shape
        return f"!gpu.mma_matrix<{rows}x{columns}x{show(self.element)}, {quote(self.role)}>"


def _parse_mma_matrix(p: Parser) -> Type:
    at = p.pos
    p.expect("<")
    shape = p.dimensions()
    if DYNAMIC in shape:
        raise p.syntax_error("expected static shape", at)
    element = p.type()
    p.expect(",")
    role = p.string()
    p.expect(">")
    if role not in ("AOp", "BOp", "COp"):
        raise p.syntax_error("operand expected to be one of AOp, BOp or COp", at)
    if len(shape) != 2:
        raise p.syntax_error("MMAMatrixType must have exactly two dimensions", at)
    if element not in (SI8, UI8, I32, F16, F32, F64):
        raise p.syntax_error("MMAMatrixType elements must be SI8, UI8, I32, F16, F32, or F64", at)
    return intern(MmaMatrixType, tuple(shape), element, role)


DIALECT_PARSERS["!gpu.mma_matrix"] = _parse_mma_matrix
MMA_MATRIX = c.instance(MmaMatrixType, "MMAMatrix type")
INTEGER_OR_FLOAT = c.any_of(c.SIGNLESS_INTEGER, c.FLOAT, summary="Integer or Float")
