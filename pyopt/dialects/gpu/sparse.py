"""Calls of a device's sparse-matrix library. No pass looks into them, so each is only a row."""

from __future__ import annotations

import re
from typing import Any

from pyopt.dialects.gpu.attributes import bare_enum
from pyopt.dialects.gpu.streams import AsyncOp, async_op
from pyopt.dialects.gpu.types import IS_DENSE_TENSOR, IS_SPARSE_MATRIX, IS_SPGEMM, IS_TOKEN
from pyopt.ir import constraints as c
from pyopt.ir.definition import OpDef
from pyopt.ir.fields import Attr, Field, Operand, Operands, OptionalResult, Result, Results
from pyopt.ir.traits import Named

_TRANSPOSE = bare_enum(
    "mat_transpose_mode",
    "TransposeMode",
    "transpose mode of sparse matrix supported by sparse tensor ops",
    "NON_TRANSPOSE TRANSPOSE CONJUGATE_TRANSPOSE",
)
_PRUNING = bare_enum(
    "prune_2to4_spmat_flag",
    "Prune2To4SpMatFlag",
    "pruning strategy for 2:4 sparse matrix",
    "NONE PRUNE_ONLY PRUNE_AND_CHECK",
)
_PHASE = bare_enum(
    "spgemm_work_estimation_or_compute_kind",
    "SpGEMMWorkEstimationOrComputeKind",
    "choose whether spgemm_work_estimation_or_compute does work estimation or compute",
    "WORK_ESTIMATION COMPUTE",
)


def _fields(field: Field, names: str) -> dict[str, Field]:
    return dict.fromkeys(names.split(), field)


# What each name stands for in the rows below.
_INPUTS = {
    **_fields(Operand(c.INDEX), "rows cols nnz block_rows block_cols size"),
    **_fields(Operand(c.MEMREF), "memref buffer positions coordinates values"),
    **_fields(Operand(IS_SPARSE_MATRIX), "sparse sparse_b sparse_c"),
    **_fields(Operand(IS_DENSE_TENSOR), "dense dense_b"),
    **_fields(Attr(_TRANSPOSE, default=_TRANSPOSE.get("NON_TRANSPOSE")), "modeA modeB"),
    "descriptor": Operand(IS_SPGEMM),
    "dims": Operands(c.INDEX),
    "buffers": Operands(c.MEMREF),
    "computeType": Attr(c.TYPE_ATTR),
    "pruneFlag": Attr(_PRUNING, default=_PRUNING.get("PRUNE_AND_CHECK")),
    "kind": Attr(_PHASE),
}
_OUTPUTS = {
    **_fields(Result(c.INDEX), "bufferSz bufferSzNew rows cols nnz"),
    **_fields(Result(IS_SPARSE_MATRIX), "spmat spMat"),
    "dnTensor": Result(IS_DENSE_TENSOR),
    "desc": Result(IS_SPGEMM),
    "bufferSzs": Results(c.INDEX),
}


def _call(name: str, format: str, results: str = "", first: str = "") -> OpDef[Any]:
    """The operands come in the format's order, but for the one named `first`."""
    inputs = [word for word in [first, *re.findall(r"\$(\w+)", format)] if word in _INPUTS]
    fields = {word: _INPUTS[word] for word in inputs}
    fields |= {word: _OUTPUTS[word] for word in results.split()}
    kind = type("SparseOp", (AsyncOp,), fields | {"token": OptionalResult(IS_TOKEN)})
    return async_op(name, kind, format, *[Named(*results.split(), "asyncToken")] * bool(results))


_SHAPE = "$rows `,` $cols `,` $nnz `,` "
_ARRAYS = (
    "$positions `,` $coordinates `,` $values attr-dict "
    "`:` type($positions) `,` type($coordinates) `,` type($values)"
)
_A, _B = "(`{` $modeA^ `}`)? `,`", "(`{` $modeB^ `}`)? `,`"
_INTO = "`into` $computeType"
_SPMV = f"$sparse {_A} $dense `,` $dense_b"
_SPMM = f"$sparse {_A} $dense {_B} $dense_b"
_SDDMM = f"$dense {_A} $dense_b {_B} $sparse"
_SPGEMM = f"$sparse {_A} $sparse_b {_B} $sparse_c `,` $descriptor"

_call(
    "create_dn_tensor",
    "$memref `,` $dims attr-dict `:` type($dims) `into` type($memref)",
    "dnTensor",
)
_call("destroy_dn_tensor", "$dense attr-dict")

for _layout in ("coo", "csr", "csc"):
    _call(f"create_{_layout}", _SHAPE + _ARRAYS, "spmat")
_call(
    "create_coo_aos",
    _SHAPE + "$coordinates `,` $values attr-dict `:` type($coordinates) `,` type($values)",
    "spmat",
)
_call("create_bsr", f"{_SHAPE} $block_rows `,` $block_cols `,` {_ARRAYS}", "spmat")
_call(
    "create_2to4_spmat",
    "`{` $pruneFlag `}` $rows `,` $cols `,` $memref attr-dict `:` type($memref)",
    "spMat",
)
_call("destroy_sp_mat", "$sparse attr-dict")
_call("spmat_get_size", "$sparse attr-dict", "rows cols nnz")
_call("set_csr_pointers", f"$sparse `,` {_ARRAYS}")

_call("spmv_buffer_size", f"{_SPMV} attr-dict {_INTO}", "bufferSz")
_call("spmv", f"{_SPMV} `,` $buffer attr-dict `:` type($buffer) {_INTO}")
_call("sddmm_buffer_size", f"{_SDDMM} attr-dict {_INTO}", "bufferSz")
_call("sddmm", f"{_SDDMM} `,` $buffer attr-dict `:` type($buffer) {_INTO}")
_call("spmm", f"{_SPMM} `,` $buffers attr-dict `:` type($buffers) {_INTO}")
_SIZES = _call("spmm_buffer_size", f"{_SPMM} attr-dict `:` type($bufferSzs) {_INTO}", "bufferSzs")
_SIZES.result_names(
    lambda op: ["" if n else "bufferSzs" for n in range(len(op.bufferSzs))] + ["asyncToken"]
)

_call("spgemm_create_descr", "attr-dict", "desc")
_call("spgemm_destroy_descr", "$descriptor attr-dict")
_call("spgemm_copy", f"{_SPGEMM} attr-dict `:` $computeType", first="descriptor")
_call(
    "spgemm_work_estimation_or_compute",
    f"`{{` $kind `}}` {_SPGEMM} `,` $size `,` $buffer attr-dict "
    "`:` $computeType `into` type($buffer)",
    "bufferSzNew",
    first="descriptor",
)
