"""Passes that convert one dialect to the llvm dialect."""

from __future__ import annotations

from typing import Literal

from pyopt.dialects import func
from pyopt.ir.attributes import UNIT
from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.transforms.conversion.to_llvm.c_interface import EMIT_C_INTERFACE
from pyopt.transforms.conversion.to_llvm.conversion import convert_to_llvm
from pyopt.transforms.conversion.to_llvm.types import Options


def convert_arith(op: Operation, context: Context, *, index_bitwidth: int = 0) -> None:
    """Convert the arith dialect to the llvm dialect.

    index-bitwidth: the width of `index`; 0 is 64
    """
    convert_to_llvm(op, context, ["arith"], Options(index_bitwidth))


def convert_cf(op: Operation, context: Context, *, index_bitwidth: int = 0) -> None:
    """Convert the cf dialect, and the arguments of the blocks it branches to, to the llvm dialect.

    index-bitwidth: the width of `index`; 0 is 64
    """
    convert_to_llvm(op, context, ["cf"], Options(index_bitwidth))


def convert_complex(
    op: Operation,
    context: Context,
    *,
    complex_range: Literal["improved", "basic", "none"] = "basic",
) -> None:
    """Convert complex numbers, and their sums, products and quotients, to the llvm dialect.

    complex-range: `improved` divides by Smith's method, which avoids most overflows
    """
    convert_to_llvm(op, context, ["complex"], Options(smith_division=complex_range == "improved"))


def convert_func(
    op: Operation,
    context: Context,
    *,
    index_bitwidth: int = 0,
    use_bare_ptr_memref_call_conv: bool = False,
) -> None:
    """Convert functions, calls and returns to the llvm dialect.

    index-bitwidth: the width of `index`; 0 is 64
    use-bare-ptr-memref-call-conv: pass a static memref as one pointer
    """
    convert_to_llvm(op, context, ["func"], Options(index_bitwidth, use_bare_ptr_memref_call_conv))


def convert_index(op: Operation, context: Context, *, index_bitwidth: int = 0) -> None:
    """Convert the index dialect to the llvm dialect.

    index-bitwidth: the width of `index`; 0 is 64
    """
    convert_to_llvm(op, context, ["index"], Options(index_bitwidth))


def convert_math(op: Operation, context: Context, *, approximate_log1p: bool = True) -> None:
    """Convert the math ops that LLVM has intrinsics for.

    approximate-log1p: take log1p(x) as log(1 + x), and do not leave it for convert-math-to-libm
    """
    convert_to_llvm(op, context, ["math"], Options(approximate_log1p=approximate_log1p))


def convert_ub(op: Operation, context: Context, *, index_bitwidth: int = 0) -> None:
    """Convert the ub dialect to the llvm dialect.

    index-bitwidth: the width of `index`; 0 is 64
    """
    convert_to_llvm(op, context, ["ub"], Options(index_bitwidth))


def finalize_memref(
    op: Operation,
    context: Context,
    *,
    index_bitwidth: int = 0,
    use_aligned_alloc: bool = False,
    use_generic_functions: bool = False,
) -> None:
    """Convert the memref dialect to the llvm dialect. Run expand-strided-metadata first.

    index-bitwidth: the width of `index`; 0 is 64
    use-aligned-alloc: allocate with aligned_alloc instead of malloc
    use-generic-functions: call _mlir_memref_to_llvm_alloc and _free instead of C's functions
    """
    options = Options(
        index_bitwidth, aligned_alloc=use_aligned_alloc, generic_functions=use_generic_functions
    )
    convert_to_llvm(op, context, ["memref"], options)


def request_c_wrappers(op: Operation, context: Context) -> None:
    """Mark every function for an _mlir_ciface_ wrapper, which convert-func-to-llvm then makes."""
    for function in op.find(func.FuncOp):
        function.set_attr(EMIT_C_INTERFACE, UNIT)
