"""Passes that lower every dialect at once, and the one that cleans up after the others."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import error
from pyopt.rewrite.context import Context
from pyopt.transforms.conversion.to_llvm.conversion import DIALECTS, convert_to_llvm, dialects_in
from pyopt.transforms.conversion.to_llvm.everything import lower_to_llvm, reconcile_all_casts
from pyopt.transforms.conversion.to_llvm.types import Options


def lower_all(
    op: Operation,
    context: Context,
    *,
    index_bitwidth: int = 0,
    use_bare_ptr_memref_call_conv: bool = False,
) -> None:
    """Lower everything to the llvm dialect, through whichever passes that takes.

    index-bitwidth: the width of `index`; 0 is 64
    use-bare-ptr-memref-call-conv: pass a static memref as one pointer
    """
    lower_to_llvm(op, context, Options(index_bitwidth, use_bare_ptr_memref_call_conv))


def convert_all(
    op: Operation,
    context: Context,
    *,
    filter_dialects: tuple[str, ...] = (),
    dynamic: bool = False,
    allow_pattern_rollback: bool = True,
) -> None:
    """Convert the ops that the llvm dialect has a direct counterpart for, in every dialect.

    filter-dialects: only these
    dynamic: accepted for mlir-opt's sake; it makes no difference
    allow-pattern-rollback: likewise
    """
    for dialect in filter_dialects:
        if dialect not in DIALECTS:
            raise error(
                op.loc, f"dialect does not implement ConvertToLLVMPatternInterface: {dialect}"
            )
    present = sorted(dialects_in(op).intersection(DIALECTS))
    convert_to_llvm(op, context, filter_dialects or present, Options())


def reconcile(op: Operation, context: Context) -> None:
    """Erase the chains of unrealized_conversion_cast that lead back to their own types."""
    reconcile_all_casts(op, context)
