"""Matrix multiplication by a whole subgroup, on `!gpu.mma_matrix` values."""

from __future__ import annotations

from pyopt.dialects.common.shapes import memref_type
from pyopt.dialects.gpu.attributes import bare_enum
from pyopt.dialects.gpu.collectives import read_other_lanes
from pyopt.dialects.gpu.types import INTEGER_OR_FLOAT, MMA_MATRIX, SI8, UI8, MmaMatrixType
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import define
from pyopt.ir.diagnostics import error
from pyopt.ir.fields import READ, WRITE, Attr, Flag, Operand, Operands, Result
from pyopt.ir.layouts import has_unit_last_stride
from pyopt.ir.types import F16, F32, F64, I8, I32, FloatType, MemRefType, Type, VectorType

_NOUNS: dict[Type, str] = {
    SI8: "8-bit signed integer",
    UI8: "8-bit unsigned integer",
    I8: c.I8.summary,
    I32: c.I32.summary,
}


def _one_of(*types: Type) -> c.Constraint[Type]:
    nouns = [f"{x.width}-bit float" if isinstance(x, FloatType) else _NOUNS[x] for x in types]
    return c.Constraint(" or ".join(nouns), types.__contains__)


def _matrix_of(*elements: Type) -> c.Constraint[MmaMatrixType]:
    summary = f"gpu.mma_matrix of {_one_of(*elements).summary} values"
    return c.instance(MmaMatrixType, summary, lambda matrix: matrix.element in elements)


def _matrix(value: Value) -> MmaMatrixType:
    assert isinstance(value.type, MmaMatrixType)
    return value.type


def _is_element(value: str, matrix: str) -> t.Trait:
    summary = "value type matches element type of mma_matrix"
    return t.type_follows(value, matrix, lambda type: type.element, summary)


_STORED = _one_of(I8, I32, F16, F32, F64)
_ROW = c.shaped(VectorType, "vector", _STORED, lambda vector: vector.rank == 1, " of ranks 1")
_MEMREF = c.shaped(MemRefType, "memref", c.any_of(_STORED, _ROW), lambda m: m.has_rank)


class MmaLoadOp(Operation):
    memref = Operand(_MEMREF, READ)
    indices = Operands(c.INDEX)
    lead_dimension = Attr(c.INDEX_ATTR, "leadDimension")
    transpose = Flag()
    result = Result(MMA_MATRIX)


MMA_LOAD = define(
    "gpu.subgroup_mma_load_matrix",
    MmaLoadOp,
    "$memref `[` $indices `]` attr-dict `:` type($memref) `->` type($result)",
    t.CONVERGENT,
)


@MMA_LOAD.type_verifier
def verify_load(op: MmaLoadOp) -> None:
    if not has_unit_last_stride(memref_type(op.memref)):
        raise error(op.loc, "expected source memref most minor dim must have unit stride")


class MmaStoreOp(Operation):
    matrix = Operand(_matrix_of(SI8, UI8, I32, F16, F32, F64))
    memref = Operand(_MEMREF, WRITE)
    indices = Operands(c.INDEX)
    lead_dimension = Attr(c.INDEX_ATTR, "leadDimension")
    transpose = Flag()


MMA_STORE = define(
    "gpu.subgroup_mma_store_matrix",
    MmaStoreOp,
    "$matrix `,` $memref `[` $indices `]` attr-dict `:` type($matrix) `,` type($memref)",
    t.CONVERGENT,
)


@MMA_STORE.type_verifier
def verify_store(op: MmaStoreOp) -> None:
    if not has_unit_last_stride(memref_type(op.memref)):
        raise error(op.loc, "expected destination memref most minor dim must have unit stride")
    if _matrix(op.matrix).role != "COp":
        raise error(op.loc, "expected the operand matrix being stored to have 'COp' operand type")


class MmaComputeOp(Operation):
    """a * b + acc"""

    a = Operand(_matrix_of(SI8, UI8, F16, F32, F64))
    b = Operand(_matrix_of(SI8, UI8, F16, F32, F64))
    acc = Operand(_matrix_of(I32, F16, F32, F64))
    a_transpose = Flag()
    b_transpose = Flag()
    result = Result(MMA_MATRIX)


MMA_COMPUTE = define(
    "gpu.subgroup_mma_compute",
    MmaComputeOp,
    "$a `,` $b `,` $acc attr-dict `:` type($a) `,` type($b) `->` type($result)",
    t.all_types_match("acc", "result", summary="all of {opC, res} have same type"),
    t.CONVERGENT,
)
MMA_COMPUTE.effects(read_other_lanes)


@MMA_COMPUTE.type_verifier
def verify_compute(op: MmaComputeOp) -> None:
    a, b, acc = map(_matrix, op.operands)
    if (a.role, b.role, acc.role) != ("AOp", "BOp", "COp"):
        raise error(op.loc, "operands must be in the order AOp, BOp, COp")
    if a.shape[1] != b.shape[0] or acc.shape != (a.shape[0], b.shape[1]):
        raise error(op.loc, "operand shapes do not satisfy matmul constraints")


class MmaConstantOp(Operation):
    value = Operand(_one_of(SI8, UI8, I32, F16, F32))
    res = Result(MMA_MATRIX)


MMA_CONSTANT = define(
    "gpu.subgroup_mma_constant_matrix",
    MmaConstantOp,
    "$value attr-dict `:` type($res)",
    _is_element("value", "res"),
    t.PURE,
)


class MmaExtractOp(Operation):
    matrix = Operand(MMA_MATRIX)
    indices = Operands(c.INDEX)
    result = Result(INTEGER_OR_FLOAT)


MMA_EXTRACT = define(
    "gpu.subgroup_mma_extract_thread_local",
    MmaExtractOp,
    "$matrix `[` $indices `]` attr-dict `:` type($matrix) `->` type($result)",
    _is_element("result", "matrix"),
    t.PURE,
)


class MmaInsertOp(Operation):
    value = Operand(INTEGER_OR_FLOAT)
    matrix = Operand(MMA_MATRIX)
    indices = Operands(c.INDEX)
    result = Result(MMA_MATRIX)


MMA_INSERT = define(
    "gpu.subgroup_mma_insert_thread_local",
    MmaInsertOp,
    "$value `,` $matrix `[` $indices `]` attr-dict "
    "`:` type($value) `,` type($matrix) `->` type($result)",
    _is_element("value", "matrix"),
    t.PURE,
)

ELEMENTWISE_KIND = bare_enum(
    "mma_element_wise",
    "MMAElementwiseOp",
    "elementwise operation to apply to mma matrix",
    "addf mulf subf maxf minf divf addi muli subi divs divu negatef negates extf",
)


class MmaElementwiseOp(Operation):
    args = Operands(MMA_MATRIX)
    kind = Attr(ELEMENTWISE_KIND, "opType")
    result = Result(MMA_MATRIX)


MMA_ELEMENTWISE = define(
    "gpu.subgroup_mma_elementwise",
    MmaElementwiseOp,
    "$kind $args attr-dict `:` functional-type($args, $result)",
    t.NO_EFFECTS,
)
MMA_ELEMENTWISE.speculatable(lambda op: op.kind.keyword not in ("divs", "divu"))
