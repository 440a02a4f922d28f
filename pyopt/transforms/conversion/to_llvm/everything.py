"""Lowers a whole module to the llvm dialect, by running each lowering that it needs.

linalg.matmul ins(...) outs(...)    ->    scf.for ...    ->    cf.br ...    ->    llvm.br ...

A step is imported only if the module has ops for it, since a small run is mostly start-up.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyopt.dialects import builtin
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import error
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.types import TensorType
from pyopt.rewrite.casts import reconcile_casts
from pyopt.rewrite.context import Context
from pyopt.rewrite.conversion import apply_conversion
from pyopt.rewrite.greedy import rewrite_greedily
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.conversion.to_llvm.conversion import DIALECTS, convert_to_llvm, dialects_in
from pyopt.transforms.conversion.to_llvm.types import Options

_Step = Callable[[Operation, Context], None]


def lower_to_llvm(root: Operation, context: Context, options: Options | None = None) -> None:
    """What cannot be lowered is an error at the first such op."""
    names = _op_names(root)
    for prefixes, step in _STEPS:
        if any(name.startswith(prefixes) for name in names):
            step(root, context)
            names = _op_names(root)
    options = (options or Options())._replace(unaligned_vector_elements=True)
    dialects = sorted(dialects_in(root).intersection(DIALECTS) | {"arith"})
    convert_to_llvm(root, context, dialects, options, must_convert=True)
    reconcile_all_casts(root, context)
    left = [op for op in root.walk()[1:] if op.definition.dialect != "llvm" and _is_code(op)]
    for op in sorted(left, key=lambda op: op.definition is builtin.UNREALIZED_CONVERSION_CAST):
        raise error(op.loc, f"cannot lower '{op.name}' to the llvm dialect")


def reconcile_all_casts(root: Operation, context: Context) -> None:
    reconcile_casts(root.find(builtin.UnrealizedCastOp), Rewriter(context))


def _op_names(root: Operation) -> set[str]:
    """Any op on tensors counts as one of the tensor dialect."""
    ops = root.walk()
    types = {result.type for op in ops for result in op.results}
    for function in root.find(FunctionLike):
        types.update(function.function_type.inputs, function.function_type.results)
    has_tensors = any(isinstance(type, TensorType) for type in types)
    return {op.name for op in ops}.union(["tensor."] * has_tensors)


def _is_code(op: Operation) -> bool:
    """A transform script may stay beside the code."""
    return op.definition is not builtin.MODULE and op.definition.dialect != "transform"


def _spirv(root: Operation, context: Context) -> None:
    from pyopt.transforms.conversion.spirv_to_standard import convert_spirv_to_standard

    convert_spirv_to_standard(root, context)


def _tensors(root: Operation, context: Context) -> None:
    from pyopt.transforms.bufferization.pipeline import bufferize_module

    bufferize_module(root, context)


def _reallocs(root: Operation, context: Context) -> None:
    from pyopt.transforms.bufferization.deallocation.realloc import expand_reallocs

    expand_reallocs(root, context, emit_deallocs=True)


def _linalg(root: Operation, context: Context) -> None:
    from pyopt.transforms.conversion.expansion.linalg_loops import convert_linalg_to_loops

    convert_linalg_to_loops(root, context)


def _complex(root: Operation, context: Context) -> None:
    from pyopt.transforms.conversion.complex_to_standard import convert_complex_to_standard

    convert_complex_to_standard(root, context, divides_safely=True)


def _affine(root: Operation, context: Context) -> None:
    from pyopt.transforms.conversion.lower_affine import lower_affine

    lower_affine(root, context)


def _math(root: Operation, context: Context) -> None:
    from pyopt.transforms.conversion.to_llvm.libm import WITHOUT_INTRINSIC, libm_patterns
    from pyopt.transforms.conversion.to_llvm.powers import EXPAND_POWERS

    apply_conversion(root, context, libm_patterns(WITHOUT_INTRINSIC) + EXPAND_POWERS)


def _small_floats(root: Operation, context: Context) -> None:
    from pyopt.dialects import arith
    from pyopt.transforms.conversion.expansion.arith_ops import EXPAND_ARITH
    from pyopt.transforms.conversion.expansion.small_floats import EXPAND_E2M1, EXPAND_E8M0

    scaling = {kind: EXPAND_ARITH[kind] for kind in (arith.SCALING_EXTF, arith.SCALING_TRUNCF)}
    apply_conversion(root, context, (EXPAND_E8M0 + EXPAND_E2M1) | scaling)


def _vectors(root: Operation, context: Context) -> None:
    from pyopt.transforms.conversion.expansion.vector import vector_lowerings

    rewrite_greedily(root, context, vector_lowerings("outerproduct", "shuffle_1d"))


def _views(root: Operation, context: Context) -> None:
    from pyopt.transforms.conversion.expansion.strided_metadata import EXPAND_METADATA

    rewrite_greedily(root, context, EXPAND_METADATA)


def _scopes(root: Operation, context: Context) -> None:
    """`memref.alloca_scope` has a single block, so it must be inlined before scf-to-cf."""
    from pyopt.dialects import memref
    from pyopt.transforms.conversion.to_llvm.memory import lower_alloca_scope

    apply_conversion(root, context, {memref.ALLOCA_SCOPE: [lower_alloca_scope]})


def _loops(root: Operation, context: Context) -> None:
    from pyopt.transforms.conversion.scf_to_cf import lower_scf_to_cf
    from pyopt.transforms.conversion.to_llvm.loop_stacks import free_stack_in_loops

    free_stack_in_loops(root)
    lower_scf_to_cf(root, context)


# The steps in order, each with the prefixes of the op names that make it necessary.
_STEPS: Final[list[tuple[tuple[str, ...], _Step]]] = [
    (("spirv.",), _spirv),
    (("tensor.", "bufferization."), _tensors),
    (("memref.realloc",), _reallocs),
    (("linalg.",), _linalg),
    (("complex.",), _complex),
    (("affine.vector_",), _affine),
    (("math.",), _math),
    (("arith.extf", "arith.truncf", "arith.scaling_"), _small_floats),
    (("vector.",), _vectors),
    (("memref.subview", "memref.expand_shape", "memref.collapse_shape"), _views),
    (("affine.",), _affine),
    (("memref.alloca_scope",), _scopes),
    (("scf.",), _loops),
]
