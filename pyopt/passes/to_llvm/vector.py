"""The pass that lowers the vector dialect to the llvm dialect."""

from __future__ import annotations

from typing import Literal

from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.rewrite.greedy import rewrite_greedily
from pyopt.transforms.conversion.expansion.vector import vector_lowerings
from pyopt.transforms.conversion.to_llvm.conversion import convert_to_llvm
from pyopt.transforms.conversion.to_llvm.types import Options


def convert_vector(
    op: Operation,
    context: Context,
    *,
    reassociate_fp_reductions: bool = False,
    force_32bit_vector_indices: bool = True,
    use_vector_alignment: bool = False,
    vector_contract_lowering: Literal["dot", "llvmintr", "outerproduct", "parallelarith"] = "dot",
    vector_transpose_lowering: Literal[
        "eltwise", "llvmintr", "shuffle1d", "shuffle16x16"
    ] = "eltwise",
    enable_amx: bool = False,
    enable_arm_bf16: bool = False,
    enable_arm_i8mm: bool = False,
    enable_arm_neon: bool = False,
    enable_arm_sve: bool = False,
    enable_x86vector: bool = False,
) -> None:
    """Lower the vector dialect to 1-D ops, and those to the llvm dialect.

    reassociate-fp-reductions: let LLVM sum or multiply the lanes in any order
    force-32bit-vector-indices: compute masks in 32 bits
    use-vector-alignment: promise that each access is aligned as a whole vector would be
    vector-contract-lowering: what vector.contract becomes
    vector-transpose-lowering: what vector.transpose becomes
    enable-amx: accepted for mlir-opt's sake; pyopt has no vendor dialects
    enable-arm-bf16: likewise
    enable-arm-i8mm: likewise
    enable-arm-neon: likewise
    enable-arm-sve: likewise
    enable-x86vector: likewise
    """
    transpose: Literal["eltwise", "shuffle_1d"]
    transpose = "eltwise" if vector_transpose_lowering == "eltwise" else "shuffle_1d"
    patterns = vector_lowerings(vector_contract_lowering, transpose, force_32bit_vector_indices)
    rewrite_greedily(op, context, patterns)
    options = Options(
        reassociate_reductions=reassociate_fp_reductions, vector_alignment=use_vector_alignment
    )
    convert_to_llvm(op, context, ["vector", "ub"], options)
